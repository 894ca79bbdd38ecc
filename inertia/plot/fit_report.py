"""The report on a measured spin, as one HTML file."""

from collections.abc import Iterable
from html import escape
from itertools import groupby
from string import Template

from matplotlib.axes import Axes

from inertia import __version__
from inertia.base.errors import InertiaError
from inertia.base.results import Table, as_html, printable
from inertia.formats.files import StrPath, writing
from inertia.gyroscope.flight import Flight, listed_times
from inertia.gyroscope.recording import Recording
from inertia.gyroscope.result import SpinFit
from inertia.plot.fit import draw_path, draw_rates, plot_recording
from inertia.plot.page import figure_html, page_file, page_kind
from inertia.plot.style import new_figure

MOST_FLIGHTS_ON_A_PAGE = 30
DEFAULT_TITLE = "Measured spin"
_WIDTH = 4.2  # inches. Letters of 10 pt are then 12 px on a phone, and 8 pt where two figures share a row of A4.
_PAGE = page_file("fit_report.html")
FIT_REPORT = page_kind("a report that inertia fit wrote", _PAGE)


def write_fit_report(
    fit: SpinFit,
    path: StrPath,
    *,
    title: str = DEFAULT_TITLE,
    model: str = "",
    tables: Iterable[Table] | None = None,
    inputs: Iterable[StrPath] = (),
    overwrite: bool = False,
) -> None:
    """Write a fit's tables, and figures of each log and flight, as one HTML file that needs no network.

    Parameters
    ----------
    fit : SpinFit
        The result of `fit_spin`.
    path : str or path
        A name that ends in ``.html``.
    title : str, optional
        The page's heading.
    model : str, optional
        Words that name the model that the tables compare with, and give its size.
    tables : optional
        The tables to show, such as ``fit.tables() + fit.compare(box).tables()``. By default they are the fit's.
    inputs : paths, optional
        Files that must never be replaced.
    overwrite : bool, optional
        Replace any other file. By default, only an earlier report of a fit is replaced.

    Examples
    --------
    >>> from inertia import fit_spin, plot, simulated_toss
    >>> plot.write_fit_report(fit_spin(simulated_toss()), "toss.html", title="My phone")  # doctest: +SKIP
    """
    if not isinstance(fit, SpinFit):
        raise InertiaError(f"write_fit_report needs the result of fit_spin, not a {type(fit).__name__}")
    sources, figures = [], []
    logs = groupby(enumerate(fit.flights, 1), key=lambda numbered: numbered[1].recording)
    for index, (recording, group) in enumerate(logs, 1):
        flights, name = dict(group), recording.name or "unnamed"
        numbers = f"flight {min(flights)}" if len(flights) == 1 else f"flights {min(flights)} to {max(flights)}"
        sources.append((f"log {index}", f"{name} ({numbers})"))
        if min(flights) <= MOST_FLIGHTS_ON_A_PAGE:
            figures.append(_section(f"Log {index}: {name}", _log_figure(recording, flights, fit)))
        figures += [
            _section(f"Flight {number}: {name}, {flight.start:.2f} to {flight.end:.2f} s", *_flight_figures(flight))
            for number, flight in flights.items()
            if number <= MOST_FLIGHTS_ON_A_PAGE
        ]
    note = f"Only the first {MOST_FLIGHTS_ON_A_PAGE} flights are drawn." * (len(fit.flights) > MOST_FLIGHTS_ON_A_PAGE)
    measured = Table("What was measured", rows=sources + [("model", model)] * bool(model), note=note)
    page = Template(_PAGE).substitute(
        title=escape(printable(str(title))),
        style=page_file("page.css"),
        parts="\n".join([as_html([measured, *(fit.tables() if tables is None else tables)], "h2"), *figures]),
        version=__version__,
    )
    with writing(path, FIT_REPORT, inputs=inputs, overwrite=overwrite) as scratch:
        scratch.write_text(page, encoding="utf-8")


def _section(heading: str, *figures: str) -> str:
    return f'<section><h2>{escape(printable(heading))}</h2><div class="pair">{"".join(figures)}</div></section>'


def _legend_above(ax: Axes) -> None:
    spacing = {"handlelength": 1.2, "columnspacing": 0.8, "handletextpad": 0.4, "borderpad": 0, "borderaxespad": 0.3}
    ax.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=4, frameon=False, **spacing)


def _log_figure(recording: Recording, flights: dict[int, Flight], fit: SpinFit) -> str:
    figure = new_figure(_WIDTH, 2.6)
    ax = figure.subplots()
    plot_recording(recording, ax, fit=fit)
    ax.set_title("", loc="left")  # the heading has the name as text, since the figure's font lacks many scripts
    ax.margins(y=0.18)
    for number, flight in flights.items():
        middle = (flight.start + flight.end) / 2
        ax.text(middle, 0.98, str(number), transform=ax.get_xaxis_transform(), ha="center", va="top", weight="bold")
    _legend_above(ax)
    caption = (
        "The lines are the rates about the sensor's x, y and z. Each shaded stretch is a flight, in which the body "
        "turned freely, and it carries that flight's number. Only the flights are fitted."
    )
    return figure_html(figure, "The whole log", caption)


def _flight_figures(flight: Flight) -> tuple[str, str]:
    rates, path = new_figure(_WIDTH, 5.2), new_figure(_WIDTH, 4.4)
    axes = rates.subplots(3, sharex=True, height_ratios=(2.4, 1, 1))
    draw_rates(flight, axes)
    for ax in axes:
        _legend_above(ax)
    sphere = path.add_subplot(projection="3d")
    draw_path(flight, sphere)
    sphere.set_title("")  # the caption has it
    flips = "The body does not flip in this flight."
    if len(flight.flip_times):
        flips = f"The upright lines mark the flips, measured at {listed_times(flight.flip_times)} s."
    about_rates = (
        "At the top, the dots are measured, the lines are the fit, and the dashes are the same spin without air. "
        f"{flips} In the middle is the data minus the fit, which looks like noise if the fit is good. At the bottom "
        "are the energy and |L|, which stay constant in free spin, and fall slowly in air."
    )
    about_path = (
        "L is worked out from the measured ω and the fitted moments. In free spin it follows a polhode, a curve of "
        "constant energy. The separatrix divides the two families of polhodes, and a body whose L runs near it flips."
    )
    return (
        figure_html(rates, "The rates and their fit", about_rates),
        figure_html(path, "The direction of L, seen from the body", about_path),
    )
