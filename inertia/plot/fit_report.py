"""A measured spin as one HTML file, to hand in or print."""

from collections.abc import Iterable
from string import Template

from inertia.base.results import Table, as_html
from inertia.formats.files import StrPath, writing
from inertia.gyroscope.result import SpinFit
from inertia.plot.fit import flight_figure, plot_recording
from inertia.plot.page import check_page_name, figure_html, page_file, page_kind
from inertia.plot.style import new_figure

MOST_FLIGHTS = 30  # that are drawn
_PAGE = page_file("fit_report.html")
FIT_REPORT = page_kind("a report that inertia fit wrote", _PAGE)
check_fit_report = check_page_name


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
    check_page_name(path)
    parts = [as_html(fit.tables() if tables is None else tables, "h2")]
    recording = None
    for number, flight in enumerate(fit.flights[:MOST_FLIGHTS], 1):
        if flight.recording is not recording:
            recording, figure = flight.recording, new_figure(12, 2.5)
            plot_recording(recording, figure.subplots(), fit=fit)
            parts.append(figure_html(figure, "The recording, with its flights shaded"))
        parts.append(figure_html(flight_figure(flight), f"Flight {number} of {len(fit.flights)}"))
    page = Template(_PAGE).substitute(style=page_file("page.css"), parts="\n".join(parts))
    with writing(path, FIT_REPORT, inputs=inputs, overwrite=overwrite) as scratch:
        scratch.write_text(page, encoding="utf-8")
