"""The search for the smallest box around a convex hull.

Given one axis, calipers find the other two exactly, so the search is for one axis. A side of the least box holds an
edge of the hull (O'Rourke, 1985), so that axis lies on the arc between the normals of the edge's two faces. The arcs
are cut into pieces, whose ends are surveyed. The best pieces are then cut ever finer.

A *line* here is an axis as it is on the body stretched to equal widths. Lines are evenly spaced where it matters, as a
thin body's box changes fastest near its short axis.
"""

import numpy as np

from inertia.base.arrays import Floats, Ints
from inertia.base.ranges import ranges
from inertia.base.threads import serial_blas
from inertia.geometry.integrals import face_areas
from inertia.geometry.topology import label_rows
from inertia.poses.placing.calipers import Calipers
from inertia.poses.placing.outline import Hull, angles, unit

LONGEST_PIECE = 0.12  # radians; within a longer piece, a narrow dip of the cost can go unseen
NO_BEND = 1e-6  # radians; an edge that bends less lies within a flat face, and has no arc
CELLS = (1 / 5, 1 / 15, 1 / 45, 1e-9)  # radians: the width of a cell in each round of the survey
SURVEYED = 450  # the most cells that a round measures, except the first, which measures all
STEEPEST = 1.5  # the share by which the cost may fall in a radian; a cell that cannot reach the least is dropped
FAR_END = 0.2  # pieces rank by their better end and this much of the other, as very many may share the better one
PIECES, CUTS = 40, 4  # each round of narrowing takes this many pieces, and cuts each into this many
MOST_ROUNDS = 14  # the last cuts are under 1e-9 radians apart
CURVATURE = 2  # times the square of a cut's length: the share by which the cost may sag between its ends
SETTLED = 1e-9  # the search ends when no cut can save this share
WORTH_TURNING = 1e-6  # a box that lies on a face stays there, unless turning saves this share
_ODD_LINE = np.array([0.53, 0.31, 0.79])  # along no symmetry


@serial_blas()  # on many small products, its threads only get in the way of ours
def box_frames(hull: Hull, axes: Floats) -> Floats:
    """Frames among which is the best. The hull's length is about 1, and `axes` are those of `Outline.span`."""
    calipers, widths = Calipers(hull), np.ptp(axes @ hull.corners.T, axis=1)
    unstretch = axes / widths[:, None]
    lines, pieces = _arcs(unit(hull.true_normals() @ axes.T * widths), calipers.left, calipers.right)
    # A cell is measured at its largest face, on which a box is likeliest to lie.
    order = np.append(np.argsort(-face_areas(hull.corners, hull.faces)), np.arange(len(hull.faces), len(lines)))
    better, worse = np.sort(_survey(calipers, unstretch, lines, order)[pieces], axis=1).T
    to_beat, frames = calipers.least * (1 - WORTH_TURNING), calipers.best_frames()
    _narrow(calipers, unstretch, lines[pieces[np.argsort(better + FAR_END * worse)[:PIECES]]], to_beat)
    return calipers.best_frames() if calipers.least < to_beat else frames


def _arcs(normals: Floats, left: Ints, right: Ints) -> tuple[Floats, Ints]:
    """The faces' normals followed by lines between them, and which two of all these are the ends of each piece."""
    bends = angles(normals[left], normals[right])
    counts = np.ceil((bends - NO_BEND) / LONGEST_PIECE).astype(int)
    edges, steps = ranges(np.zeros_like(counts), counts)
    pieces, inner = np.column_stack([left[edges], right[edges]]), np.flatnonzero(steps)
    pieces[inner, 0] = pieces[inner - 1, 1] = len(normals) + np.arange(len(inner))
    edges = edges[inner]
    passed = steps[inner] / counts[edges] * bends[edges]
    between = np.sin(bends[edges] - passed) * normals[left[edges]].T + np.sin(passed) * normals[right[edges]].T
    return np.vstack([normals, unit(between.T)]), pieces


def _survey(calipers: Calipers, unstretch: Floats, lines: Floats, waiting: Ints) -> Floats:
    """A cost for each line: its own if it is among the best, and otherwise that of a line nearby.

    The lines are sorted into the cells of a grid, and the first that is `waiting` in a cell is measured for all of it.
    The others in the best cells wait for the next round, which has a finer grid.
    """
    costs, count = np.empty(len(lines)), len(lines)
    lines = lines * np.copysign(1, lines @ _ODD_LINE)[:, None]  # opposite lines are one
    for cell in CELLS:
        labels, firsts = label_rows(np.rint(lines[waiting] / cell).astype(int))
        is_kept = labels < count
        costs[waiting[is_kept]] = calipers.costs(lines[waiting[firsts[:count]]] @ unstretch)[labels[is_kept]]
        is_kept[firsts] = False
        waiting = waiting[is_kept & (costs[waiting] < calipers.least * (1 + STEEPEST * cell))]
        if not len(waiting):
            break
        waiting, count = waiting[np.argsort(costs[waiting], kind="stable")], SURVEYED
    return costs


def _narrow(calipers: Calipers, unstretch: Floats, pieces: Floats, to_beat: float) -> None:
    """Cut the pieces, and go on with the cuts in which the cost might fall below the least so far."""
    shares = np.linspace(0, 1, CUTS + 1)[:, None]
    for _ in range(MOST_ROUNDS):
        spans = pieces[:, 1:] - pieces[:, :1]
        lines = pieces[:, :1] + shares * spans
        costs = calipers.costs(lines.reshape(-1, 3) @ unstretch).reshape(len(pieces), -1)
        # Within a cut, the cost may fall from each end as fast as it changes anywhere in the piece.
        floors = (costs[:, :-1] + costs[:, 1:] - np.abs(np.diff(costs)).max(axis=1, keepdims=True)) / 2
        floors *= 1 - CURVATURE * np.vecdot(spans, spans) / CUTS**2
        best = np.argsort(floors, axis=None)[:PIECES]
        rows, cuts = np.divmod(best[floors.flat[best] < min(to_beat, calipers.least * (1 - SETTLED))], CUTS)
        if not len(rows):
            break
        pieces = lines[rows[:, None], cuts[:, None] + [0, 1]]
