"""How much of the sky the caps on holes fill."""

from typing import Any

import numpy as np

from inertia.base.arrays import Floats, Ints
from inertia.kernels.compile import helper, kernel
from inertia.kernels.ranges import portions, ranges
from inertia.kernels.tiles import Point, dot

LARGE = 40_000_000  # solid angles
FAR = 4.0  # from this many of its radii away, a cap acts as a dipole


@helper
def _seen_from(point: Point, rows: Floats, row: Any, column: int) -> Point:
    return rows[row, column] - point[0], rows[row, column + 1] - point[1], rows[row, column + 2] - point[2]


@helper
def _solid_angle(a: Point, b: Point, c: Point) -> Any:
    """Of a triangle, from the origin (Van Oosterom and Strackee, IEEE Trans. Biomed. Eng. 30 (1983) 125–126)."""
    la, lb, lc = np.sqrt(dot(a, a)), np.sqrt(dot(b, b)), np.sqrt(dot(c, c))
    triple = dot(a, (b[1] * c[2] - b[2] * c[1], b[2] * c[0] - b[0] * c[2], b[0] * c[1] - b[1] * c[0]))
    return 2 * np.arctan2(triple, la * lb * lc + dot(a, b) * lc + dot(b, c) * la + dot(c, a) * lb)


@np.errstate(all="ignore")
def cap_winding(points: Floats, rims: Floats, offsets: Ints, caps: Floats) -> Floats:
    """The caps' solid angle at each point, over 4π.

    A row of `caps` is an apex (3), a vector area (3) and a radius. Cap h joins its apex to the edges in
    rims[offsets[h] : offsets[h + 1]], each a row of two positions.
    """
    angles = np.empty(len(points))
    for some in portions(np.full(len(points), len(rims))):
        apexes: Any = caps.T[:3, None] - points[some].T[..., None]
        distances = np.sqrt(dot(apexes, apexes))
        far = distances > FAR * caps[:, 6]
        angles[some] = np.where(far, dot(apexes, tuple(caps.T[3:6])) / distances**3, 0).sum(axis=1)
        near, cap = np.nonzero(~far)
        pair, edge = ranges(offsets[cap], offsets[cap + 1])
        point = points[some].T.take(near[pair], axis=1)
        apex: Any = apexes[:, near, cap].take(pair, axis=1)
        ends: Any = rims.take(edge, axis=0).T
        angles[some] += np.bincount(near[pair], _solid_angle(apex, ends[:3] - point, ends[3:] - point), len(some))
    return angles / (4 * np.pi)


@kernel
def cap_winding_compiled(points: Floats, rims: Floats, offsets: Ints, caps: Floats) -> Floats:
    winding = np.empty(len(points))
    for row in range(len(points)):
        point, angle = (points[row, 0], points[row, 1], points[row, 2]), 0.0
        for cap in range(len(caps)):
            apex = _seen_from(point, caps, cap, 0)
            distance = np.sqrt(dot(apex, apex))
            if distance > FAR * caps[cap, 6]:
                angle += dot(apex, (caps[cap, 3], caps[cap, 4], caps[cap, 5])) / distance**3
                continue
            for edge in range(offsets[cap], offsets[cap + 1]):
                angle += _solid_angle(apex, _seen_from(point, rims, edge, 0), _seen_from(point, rims, edge, 3))
        winding[row] = angle / (4 * np.pi)
    return winding
