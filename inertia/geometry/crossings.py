"""Where parallel rays cross triangles. A view's rows are three axes, the last along the rays, and their origin."""

import numpy as np

from inertia.base.arrays import Floats, Ints
from inertia.base.ranges import portions, ranges
from inertia.geometry.integrals import all_corners
from inertia.kernels.compile import helper
from inertia.kernels.rays import ROW, Crossings, crossing, straddles
from inertia.kernels.sums import Terms
from inertia.kernels.tiles import Point, dot


@helper
def survey_terms(a: Point, b: Point, c: Point, setting: Floats) -> Terms:
    """A triangle's projected area, its height, a bound on its squared reach, and whether it is far from the origin.

    `setting` is the view's first two axes, and then the distance that counts as far.
    """
    across, up, far = (setting[0], setting[1], setting[2]), (setting[3], setting[4], setting[5]), setting[6]
    ax, bx, cx, ay, by, cy = dot(a, across), dot(b, across), dot(c, across), dot(a, up), dot(b, up), dot(c, up)
    area = abs((bx - ax) * (cy - ay) - (by - ay) * (cx - ax)) / 2
    height = (abs(ay - by) + abs(by - cy) + abs(cy - ay)) / 2
    return area, height, ax * ax + ay * ay + bx * bx + by * by + cx * cx + cy * cy, 1.0 * (dot(a, a) > far * far)


def _ceiling(values: Floats) -> Ints:
    return np.ceil(values).astype(np.int64)


def cast(vertices: Floats, faces: Ints, view: Floats, expected: int) -> Crossings:
    """Where the rays, one at each whole-numbered point of the view, cross the triangles, face by face.

    A step is the change in winding number. The twin makes room for the `expected` number of hits.
    """
    corners = all_corners(vertices, faces, view[3]).swapaxes(0, 1)
    x, y = dot(corners, view[0]), dot(corners, view[1])
    kept = np.flatnonzero(straddles(*x) & straddles(*y))  # most triangles of a fine mesh fall between the rays
    seen = np.stack([x[:, kept], y[:, kept], dot(corners[..., kept], view[2])], axis=1)
    upward = np.argsort(seen[:, 1], axis=0, kind="stable")
    turns = np.where((upward[1] - upward[0]) % 3 == 1, 1, -1).astype(np.int8)
    seen = np.take_along_axis(seen, upward[:, None], axis=0)
    bottom, top = _ceiling(seen[::2, 1])
    found = []
    for some in portions(top - bottom):
        face, row = ranges(bottom[some], top[some])
        face = some[face]
        a, b, c = seen.take(face, axis=2)
        low, high = np.where(row < b[1], [a, b], [b, c])
        (start, near), (end, far) = crossing(low, high, row), crossing(a, c, row)
        span, column = ranges(_ceiling(np.minimum(start, end)), _ceiling(np.maximum(start, end)))
        slope = np.divide(far - near, end - start, out=np.zeros(len(row)), where=end != start)
        depth = near[span] + slope[span] * (column - start[span])
        step = np.where(start > end, -turns[face], turns[face])
        found.append(((row * ROW)[span] + column, depth, kept[face].astype(np.int32)[span], step[span]))
    rays, depths, hit_faces, steps = map(np.concatenate, zip(*found, strict=True))
    return rays, depths, hit_faces, steps


def hit_order(rays: Ints, depths: Floats) -> Ints:
    """By ray, then by depth. As numpy.lexsort, but faster: the ray's rank and 40 bits of the depth fit in one key."""
    if not len(rays):
        return np.empty(0, int)
    by_ray = np.argsort(rays)
    rank = np.cumsum(np.diff(rays[by_ray], prepend=rays[by_ray[0]]) != 0)
    fraction = (depths[by_ray] - depths.min()) / (np.ptp(depths) or 1.0)
    return by_ray[np.argsort(rank << 40 | (fraction * (2**40 - 1)).astype(np.int64), kind="stable")]


def tally(order: Ints, depths: Floats, steps: Ints, touching: float) -> tuple[float, float, int]:
    """The lengths inside the surface, by the winding number and by its excess over once, and the possible sheets.

    A possible sheet is two hits in open space whose depths differ by no more than `touching`.
    """
    gaps, windings = np.diff(depths[order]), np.append(0, np.cumsum(steps[order]))
    before, winding, after = windings[:-2], windings[1:-1], windings[2:]
    sheets = (gaps <= touching) & (before == 0) & (after == 0)
    return (winding * gaps).sum(), (np.abs(winding - (winding != 0)) * gaps).sum(), int(sheets.sum())
