"""A robot's links, each with the uniform box that its inertial stands for."""

from collections.abc import Sequence
from itertools import combinations, product
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke
from mpl_toolkits.mplot3d.art3d import Line3DCollection

from inertia.base.arrays import Floats
from inertia.base.results import counted, printable
from inertia.mass.tensors import second_moment_of
from inertia.plot.artists import SolidArtist, fill_frame
from inertia.plot.geometry import MAX_TRIANGLES, lightened
from inertia.plot.pieces import Piece
from inertia.plot.style import AXIS_COLORS, ink, new_figure
from inertia.robots.audit import Auditor
from inertia.robots.checks import is_frame
from inertia.robots.findings import Audit
from inertia.robots.model import Link

# The colour, width and dashes of a box's edges, by the worst finding of its link.
LOOKS = {"no finding": (AXIS_COLORS[0], 0.7, "-"), "warning": ("#C98500", 1.6, "--"), "error": ("#C8102E", 1.6, "-")}
MOST_LISTED = 14  # faulty links, which is what fits beside the views
_CORNERS = np.array(list(product((-0.5, 0.5), repeat=3)))
_EDGES = np.array([(i, j) for i, j in combinations(range(8), 2) if (i ^ j).bit_count() == 1])


def audit_figure(auditor: Auditor, audit: Audit) -> Figure:
    """Two views of the robot at rest. One is framed on its geometry, and the other holds every box, however large."""
    links = auditor.model.links
    findings = {link: [each for each in audit.findings if each.link == link.name] for link in links}
    worst = {link: min((each.severity for each in findings[link]), default="no finding") for link in links}
    faulty = sorted((link for link in links if findings[link]), key=worst.__getitem__)
    listed = faulty[:MOST_LISTED]
    shown = [link for link in links if findings[link] or not _is_only_a_frame(auditor, link)]
    boxes = {link: corners for link in shown if (corners := box_corners(link)) is not None}
    pieces = {link: piece for link in links if (piece := _piece(auditor, link))}
    places = {link: (pieces[link].vertices.mean(axis=0) if link in pieces else link.pose[:3, 3]) for link in links}
    near = np.vstack([*places.values(), *(piece.vertices for piece in pieces.values())])
    everything = np.vstack([near, *boxes.values()])

    figure = new_figure(14, 7)
    figure.suptitle(
        printable(f"{Path(audit.path).name}: {len(faulty):,} of {counted(len(links), 'link')} with findings"),
        fontsize="x-large",
        parse_math=False,
    )
    for column, (title, azimuth, frame) in enumerate(
        (("The robot", -55, near), ("Every box, from another side", 35, everything))
    ):
        ax = figure.add_subplot(1, 2, column + 1, projection="3d", elev=18, azim=azimuth, computed_zorder=False)
        ax.set_title(title)
        if pieces:
            SolidArtist(ax, list(pieces.values()), alpha=0.75)
        for link, corners in boxes.items():
            color, width, dashes = LOOKS[worst[link]]
            edges = Line3DCollection(corners[_EDGES], colors=color, linewidths=width, linestyles=dashes)
            ax.add_collection3d(edges, autolim=False).set_zorder(5 if findings[link] else 4)
            ax.plot(*corners.mean(axis=0), ".", color=color, markersize=4 * width, zorder=6)
        frame = frame if pieces else everything
        fill_frame(ax, frame if np.ptp(frame, axis=0).any() else frame[0] + _CORNERS)
        if column == 0:
            _number(ax, [(places[link], LOOKS[worst[link]][0]) for link in listed])

    entries = [("a box with no finding", "no finding")]
    for count, link in enumerate(listed, 1):
        first, *more = dict.fromkeys(each.code for each in sorted(findings[link], key=lambda each: each.severity))
        codes = f"{first} ({worst[link]})" + f" and {len(more)} more" * bool(more)
        entries.append((printable(f"{count}. {link.name}\n{codes}"), worst[link]))
    if others := faulty[MOST_LISTED:]:
        entries.append((f"and {counted(len(others), 'more link')}", worst[others[0]]))
    handles = [Line2D([], [], color=LOOKS[kind][0], lw=LOOKS[kind][1], ls=LOOKS[kind][2]) for _, kind in entries]
    legend = figure.legend(
        handles, [label for label, _ in entries], loc="outside right center", frameon=False, fontsize="medium"
    )
    for text in legend.get_texts():
        text.set_parse_math(False)  # a link's name may hold dollar signs
    figure.supxlabel(
        "Each box is the uniform solid with its link's mass, centre and tensor. It should about match the link.",
        fontsize="medium",
    )
    return figure


def box_corners(link: Link) -> Floats | None:
    """In the robot's frame. A side that an impossible tensor makes imaginary has no length."""
    if not link.inertial or link.inertial.mass <= 0:
        return None
    variances, axes = np.linalg.eigh(second_moment_of(link.inertial.tensor) / link.inertial.mass)
    corners = _CORNERS * np.sqrt(12 * np.maximum(variances, 0)) @ axes.T + link.inertial.center
    return corners @ link.pose[:3, :3].T + link.pose[:3, 3]


def _is_only_a_frame(auditor: Auditor, link: Link) -> bool:
    """A token inertial is not judged, and its box may be metres wide."""
    return bool(link.inertial and is_frame(link.inertial, next(iter(auditor.readings(link)), None)))


def _piece(auditor: Auditor, link: Link) -> Piece | None:
    readings = auditor.geometries.readings(link, [link])
    return lightened(readings[0].best.triangles.placed(link.pose), MAX_TRIANGLES) if readings else None


def _number(ax: Any, marks: Sequence[tuple[Floats, str]]) -> None:
    halo = [withStroke(linewidth=3, foreground=ink(0))]
    for count, (place, color) in enumerate(marks, 1):
        ax.text(*place, str(count), color=color, weight="bold", size="large", ha="center", path_effects=halo, zorder=7)
