"""A measured spin as one HTML file, to hand in or print."""

import re
from collections.abc import Iterable
from pathlib import Path

from matplotlib.figure import Figure

from inertia.base.errors import InertiaError
from inertia.base.results import Table
from inertia.formats.files import Kind, StrPath, writing
from inertia.gyroscope.result import SpinFit
from inertia.plot.fit import flight_figure, plot_recording
from inertia.plot.page import STYLE, figure_html, tables_html

MOST_FLIGHTS = 30  # that are drawn

_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="generator" content="inertia fit">
"""
_STYLE = f"""<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<title>Measured spin</title>
<style>
{STYLE}</style>
<h1>Measured spin</h1>
"""
FIT_REPORT = Kind.headed("a report that inertia fit wrote", r"\s+".join(map(re.escape, _HEAD.split())))


def check_fit_report(path: StrPath | None) -> None:
    if path is not None and Path(path).suffix.lower() not in (".html", ".htm"):
        raise InertiaError(f"{path}: end the report's name in .html")


def write_fit_report(
    fit: SpinFit,
    path: StrPath,
    *,
    tables: Iterable[Table] | None = None,
    inputs: Iterable[StrPath] = (),
    overwrite: bool = False,
) -> None:
    """Write the fit's tables, or these, and a figure for each recording and flight. The page works offline.

    >>> from inertia import fit_spin, simulated_toss
    >>> write_fit_report(fit_spin(simulated_toss()), "toss.html")  # doctest: +SKIP
    """
    check_fit_report(path)
    parts = [tables_html(fit.tables() if tables is None else tables)]
    recording = None
    for number, flight in enumerate(fit.flights[:MOST_FLIGHTS], 1):
        if flight.recording is not recording:
            recording, figure = flight.recording, Figure(figsize=(12, 2.5), layout="constrained")
            plot_recording(recording, figure.subplots(), fit=fit)
            parts.append(figure_html(figure, "The recording, with its flights shaded"))
        parts.append(figure_html(flight_figure(flight), f"Flight {number} of {len(fit.flights)}"))
    with writing(path, FIT_REPORT, inputs=inputs, overwrite=overwrite) as scratch:
        scratch.write_text(_HEAD + _STYLE + "\n".join(parts), encoding="utf-8")
