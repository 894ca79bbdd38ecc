"""One HTML file that works offline: the tables, the figures, and a 3-D view that plays the spin."""

import html
from collections.abc import Iterable
from dataclasses import replace
from string import Template
from typing import Any

import numpy as np

from inertia import __version__
from inertia.analysis.compare import Comparison
from inertia.base.errors import InertiaError
from inertia.base.results import Table, as_html, number, printable
from inertia.base.units import unit_name
from inertia.bodies.about import About
from inertia.bodies.mesh import Mesh
from inertia.formats.files import StrPath, check_outputs, writing
from inertia.motion.motion import Motion
from inertia.motion.stability import Stability, stability
from inertia.plot import track
from inertia.plot.animate import animate_axes
from inertia.plot.body import comparison_figure
from inertia.plot.ellipsoids import plot_ellipsoids
from inertia.plot.latex import to_latex
from inertia.plot.page import figure_html, page_file, page_kind, script_html
from inertia.plot.polhodes import plot_polhodes
from inertia.plot.style import new_figure
from inertia.plot.viewer import COLORS, body_data

RATE = 4.0  # rad/s, which is easy to follow in real time
_WIDE_ANGLE = 10  # degrees between ω and L, which is more than a nudge seems to explain
_PAGE = page_file("report.html")
# The template's policy allows eval and blob:, which the page does not use. Those opening lines are also how a report
# is recognised, so after any change to them, people's existing reports could be replaced only with --force.
REPORT = page_kind("a report that inertia wrote", _PAGE)
_TENSOR = (
    "I is the inertia tensor, ∫(r²1 − rrᵀ) dm, which turns an angular velocity ω into the angular momentum L = Iω. "
    "Its eigenvectors are the principal axes, and its eigenvalues the moments about them. "
)
_MEANING = {
    "mass": "C is the covariance of the mass, ∫rrᵀ dm / M, with r taken from the centre of mass. It says how far the "
    f"mass spreads in each direction, and PCA finds its eigenvectors. {_TENSOR}Since I = M(tr C·1 − C), the two have "
    "the same axes, and the largest variance goes with the smallest moment.",
    "positions": "C is the covariance of the bare points or vertices, each counted once, and PCA finds its "
    f"eigenvectors. With r taken from the centre of mass, {_TENSOR}The two need share their axes only when C is "
    "weighted by the mass.",
}


def check_report(path: StrPath | None) -> None:
    """Raise an `InertiaError` if `write_report` could not use this name, so that no long work is wasted.

    Parameters
    ----------
    path : str, path or None
        The name, which must end in ``.html``. None is accepted too.

    Examples
    --------
    >>> from inertia import plot
    >>> plot.check_report("part.html")
    """
    if path is not None:
        check_outputs((path, REPORT), inputs=(), overwrite=True)


def write_report(
    comparison: Comparison,
    path: StrPath,
    *,
    title: str,
    about: About | None = None,
    source: str = "",
    inputs: Iterable[StrPath] = (),
    overwrite: bool = False,
) -> None:
    """Write a report on a body as one HTML file that needs no network.

    It holds the covariance C and the inertia tensor I side by side, the stability of each axis, figures, the matrices
    as LaTeX, and a 3-D view that plays the spin about each principal axis. It fits a phone, and prints on A4. On paper,
    and in a browser without WebGL, a picture replaces the view.

    Parameters
    ----------
    comparison : Comparison
        The result of `compare`.
    path : str or path
        A name that ends in ``.html``.
    title : str
        The page's heading.
    about : About, optional
        A result of ``body.about(point)``. The report then shows the tensor about that point too.
    source : str, optional
        The name of the body's file, for the report to show.
    inputs : iterable of paths, optional
        Files that must never be replaced.
    overwrite : bool, optional
        Replace any other file. By default, only an earlier report is replaced.

    Examples
    --------
    >>> from inertia import compare, plot, t_handle
    >>> plot.write_report(compare(t_handle()), "handle.html", title="A T-handle")  # doctest: +SKIP
    """
    inputs = list(inputs)
    check_outputs((path, REPORT), inputs=inputs, overwrite=overwrite)
    if not isinstance(comparison, Comparison):
        raise InertiaError(f"a report is made from compare(body), not from a {type(comparison).__name__}")
    if not isinstance(about, About | None):
        raise InertiaError(f"give `about=body.about(point)`, not a {type(about).__name__}")

    properties = comparison.mass_properties
    verdicts = None if properties.symmetry == "point" else stability(properties, RATE)
    motions = track.three_spins(properties, RATE, track.NUDGE, None) if verdicts else []
    page = Template(_PAGE).substitute(
        title=html.escape(printable(str(title))),
        style=page_file("page.css") + page_file("player.css"),
        version=__version__,
        verdict=html.escape(comparison.verdict),
        tables=as_html(_tables(comparison, verdicts, about, source), "h2"),
        still=_still(comparison, motions) if verdicts else "",
        remarks=as_html(Table("", note=remark) for remark in _remarks(verdicts, motions)) if verdicts else "",
        no_spin="" if verdicts else " hidden",
        figures="\n".join(_figures(comparison)),
        latex=html.escape("\n".join(to_latex(each) for each in (comparison, about) if each)),
        player=page_file("player.html"),
        caption=f"The spin starts at {RATE:g} rad/s with a nudge of {track.NUDGE:.0%}, and plays in real time.",
        script=script_html("report.js", _spins(comparison, verdicts, motions)) if verdicts else "",
    )
    with writing(path, REPORT, inputs=inputs, overwrite=overwrite) as scratch:
        scratch.write_text(page, encoding="utf-8")


def _tables(comparison: Comparison, verdicts: Stability | None, about: About | None, source: str) -> list[Table]:
    def fuller(table: Table) -> Table:
        if table.key == "body":
            return replace(table, rows=[*[("file", source)] * bool(source), *table.rows, *_input_rows(comparison)])
        # Where the check has limits, the verdict says what they are.
        separately = " Each was summed separately here." * (comparison.pca_of == "mass" and not comparison.limits)
        return replace(table, note=_MEANING[comparison.pca_of] + separately) if table.key == "sides" else table

    tables = [*map(fuller, comparison.tables()), *(about.tables() if about else [])]
    still = Table("Stability", note="All the mass is at one point, which has no moment of inertia and so no spin.")
    return [*tables, *(verdicts.tables() if verdicts else [still])]


def _input_rows(comparison: Comparison) -> list[tuple[str, str]]:
    """What the numbers rest on: the unit that was read, the repairs, the material and its density."""
    body, rows = comparison.body, []
    if body.units.length == "m":
        unit = unit_name(body.scale) or number(body.scale, "m")
        rows.append(("input unit", unit.replace("å", "Å") + ("" if body.scale == 1 else "; the results are in metres")))
    if not isinstance(body, Mesh):
        return rows
    if not body.repairs:
        rows.append(("repair", "none was needed"))
    if body.units.per_unit_density:
        return [*rows, ("density", "none was given, so it is taken as 1")]
    unit = ("kg/m³" if body.matter.solid else "kg/m²") if body.units.label(mass=1, length=1) else ""
    densities = dict.fromkeys(number(layer.density, unit) for layer in body.matter.layers)
    density = ("varies, with a mean of " if body.grading else "") + ", ".join(densities)
    return [*rows, ("material", body.material or "not named"), ("density", density)]


def _remarks(verdicts: Stability, motions: list[Motion]) -> Iterable[str]:
    """Why a clip may seem to deny its verdict."""
    end = motions[1].times[-1]
    if verdicts[1].behavior == "flip" and (time := track.late_flip(motions[1], end)):
        yield (
            f"Two of the moments are so nearly equal that the nudge grows slowly. Spun about the middle axis, the body "
            f"first flips at {time:,.0f} s, after the {end:.3g} s that are shown."
        )
    for verdict, motion in zip(verdicts, motions, strict=True):
        if track.is_overwhelmed(verdict, motion):
            yield (
                f"The {verdict.axis} moment is so near the middle one that a nudge of {track.NUDGE:.0%} is not small, "
                "and carries ω far from that axis. A much smaller one would only make it wobble."
            )
    angle = np.degrees(motions[0].omega_momentum_angle[0])
    if angle > _WIDE_ANGLE and verdicts[0].stable:
        ratio = verdicts[2].moment / verdicts[0].moment
        yield (
            f"Spun about the axis of smallest moment, ω lies {angle:.0f}° from L, since the body is slender. The nudge "
            f"is only {track.NUDGE:.0%} of ω, but it is about an axis with {ratio:,.0f} times the moment, so its part "
            f"of L is {track.NUDGE * ratio:,.2f} times that of the spin. The spin is still stable: ω stays near that "
            "axis in the body, while the axis swings around L."
        )


def _still(comparison: Comparison, motions: list[Motion]) -> str:
    """The three spins on paper, halfway through the first flip if there is one."""
    animation = animate_axes(comparison.body, rate=RATE)
    frame = min(int(np.searchsorted(animation.times, motions[1].first_flip)), len(animation.times) - 1)
    animation.show_frame(frame)
    caption = (
        f"Each starts at {RATE:g} rad/s with a nudge of {track.NUDGE:.0%}. Above is the body at the time that the "
        "upright lines mark, and below is ω along each principal axis."
    )
    return figure_html(animation.figure, "Spin about each principal axis", caption)


def _figures(comparison: Comparison) -> Iterable[str]:
    caption = "The dashes are the eigenvectors of C, and the bands those of I."
    yield figure_html(comparison_figure(comparison), "The body with its PCA axes and its axes of inertia", caption)
    if comparison.mass_properties.symmetry in ("point", "linear"):
        return
    figure = new_figure(11, 5)
    plot_ellipsoids(comparison.body, figure.subplots(1, 2, subplot_kw={"projection": "3d"}))
    caption = "They share their axes. The largest variance goes with the smallest moment, so both are longest that way."
    yield figure_html(figure, "The covariance ellipsoid beside the inertia ellipsoid", caption)
    figure = new_figure(7, 6.5)
    plot_polhodes(comparison.mass_properties, figure.add_subplot(projection="3d"))
    caption = (
        "Seen from the body, L keeps its length and the energy, so it stays on one path. "
        "Spin about an axis is stable where no path near it leads away."
    )
    yield figure_html(figure, "Polhodes on the momentum sphere", caption)


def _spins(comparison: Comparison, verdicts: Stability, motions: list[Motion]) -> dict[str, Any]:
    """What report.js plays. It works out the motions again, for the time that the text speaks of."""
    end = float(motions[1].times[-1])
    return {
        "colors": COLORS,
        "body": body_data(comparison.body),
        "rate": RATE,
        "nudge": track.NUDGE,
        "duration": end,
        "names": verdicts.labels,
        "outcomes": [track.outcome(verdict, motion, end) for verdict, motion in zip(verdicts, motions, strict=True)],
    }
