"""Parallel rays through triangles. A view's rows are three axes, the last along the rays, and their origin."""

import math
from typing import Any

import numpy as np

from inertia.base.arrays import Floats, Ints
from inertia.kernels.compile import helper, kernel, summing_kernel
from inertia.kernels.ranges import portions, ranges
from inertia.kernels.tiles import SPARE, TILE, Point, all_corners, corners, dot, fill_tile, new_tile

Crossings = tuple[Ints, Floats, Ints, Ints]  # each hit's ray, depth, face and step

LARGE = 40_000_000  # hits, and rows of rays that are searched for them
ROW = 1 << 32  # a ray's number is its row times this, plus its column
STRIDE = 2  # hits are written this many at a time and the spare ones overwritten, which saves guessing at branches
MARGIN = 1e-5  # more than rounding can move a crossing past its edge's ends


@helper
def _row(view: Floats, row: int) -> Point:
    return view[row, 0], view[row, 1], view[row, 2]


@helper
def _survey_terms(a: Point, b: Point, c: Point, across: Point, up: Point, far: float) -> tuple[Any, Any, Any, Any]:
    ax, bx, cx, ay, by, cy = dot(a, across), dot(b, across), dot(c, across), dot(a, up), dot(b, up), dot(c, up)
    area = abs((bx - ax) * (cy - ay) - (by - ay) * (cx - ax)) / 2
    height = (abs(ay - by) + abs(by - cy) + abs(cy - ay)) / 2
    return area, height, ax * ax + ay * ay + bx * bx + by * by + cx * cx + cy * cy, 1.0 * (dot(a, a) > far * far)


def survey(vertices: Floats, faces: Ints, view: Floats, far: float) -> tuple[float, ...]:
    """The triangles' projected area, summed heights, bound on squared reach, and number beyond `far`."""
    return tuple(map(np.sum, _survey_terms(*all_corners(vertices, faces, view[3]), view[0], view[1], far)))


@summing_kernel
def survey_compiled(vertices: Floats, faces: Ints, view: Floats, far: float) -> tuple[float, ...]:
    across, up, origin, tile = _row(view, 0), _row(view, 1), _row(view, 3), new_tile()
    area = height = reach = strays = 0.0
    for start in range(0, len(faces), TILE):
        for face in range(fill_tile(tile, vertices, faces, start)):
            a, b, c = corners(tile, face, origin)
            terms = _survey_terms(a, b, c, across, up, far)
            area, height, reach, strays = area + terms[0], height + terms[1], reach + terms[2], strays + terms[3]
    return area, height, reach, strays


@helper
def _crossing(low: Point, high: Point, y: Any) -> tuple[Any, Any]:
    """Where an edge meets a row. It starts at its lower end, so its two faces agree to the bit and no ray leaks."""
    share = (y - low[1]) / (high[1] - low[1])
    return low[0] + share * (high[0] - low[0]), low[2] + share * (high[2] - low[2])


def _ceiling(values: Floats) -> Ints:
    return np.ceil(values).astype(np.int64)


def cast(vertices: Floats, faces: Ints, view: Floats, expected: int) -> Crossings:
    """Where the rays, one at each whole-numbered point of the view, cross the triangles, face by face.

    A step is the change in winding number. The twin makes room for the `expected` number of hits.
    """
    seen = np.array([[dot(corner, axis) for axis in view[:3]] for corner in all_corners(vertices, faces, view[3])])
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
        (start, near), (end, far) = _crossing(low, high, row), _crossing(a, c, row)
        span, column = ranges(_ceiling(np.minimum(start, end)), _ceiling(np.maximum(start, end)))
        slope = np.divide(far - near, end - start, out=np.zeros(len(row)), where=end != start)
        depth = near[span] + slope[span] * (column - start[span])
        step = np.where(start > end, -turns[face], turns[face])
        found.append(((row * ROW)[span] + column, depth, face.astype(np.int32)[span], step[span]))
    rays, depths, hit_faces, steps = map(np.concatenate, zip(*found, strict=True))
    return rays, depths, hit_faces, steps


@helper
def _straddles(a: float, b: float, c: float) -> bool:
    """Whether a whole number lies among the three."""
    return np.ceil(min(a, b, c) - MARGIN) <= max(a, b, c) + MARGIN


@kernel
def cast_compiled(vertices: Floats, faces: Ints, view: Floats, expected: int) -> Crossings:
    across, up, away, origin, tile = _row(view, 0), _row(view, 1), _row(view, 2), _row(view, 3), new_tile()
    room = expected
    while True:  # a second time if there were more hits than room
        rays, depths = np.empty(room + STRIDE, np.int64), np.empty(room + STRIDE)
        hit_faces, steps = np.empty(room + STRIDE, np.int32), np.empty(room + STRIDE, np.int8)
        count = 0
        for first in range(0, len(faces), TILE):
            filled = fill_tile(tile, vertices, faces, first)
            for face in range(filled):  # most triangles of a fine mesh fall between the rays
                p, q, r = corners(tile, face, origin)
                on_a_row = _straddles(dot(p, up), dot(q, up), dot(r, up))
                tile[SPARE + face] = on_a_row & _straddles(dot(p, across), dot(q, across), dot(r, across))
            for face in range(filled):
                if not tile[SPARE + face]:
                    continue
                p, q, r = corners(tile, face, origin)
                a = dot(p, across), dot(p, up), dot(p, away)
                b = dot(q, across), dot(q, up), dot(q, away)
                c = dot(r, across), dot(r, up), dot(r, away)
                turn = 1
                if a[1] > b[1]:
                    a, b, turn = b, a, -turn
                if b[1] > c[1]:
                    b, c, turn = c, b, -turn
                if a[1] > b[1]:
                    a, b, turn = b, a, -turn
                for row in range(math.ceil(a[1]), math.ceil(c[1])):
                    y = float(row)
                    low, high = (a, b) if y < b[1] else (b, c)
                    (start, near), (end, far) = _crossing(low, high, y), _crossing(a, c, y)
                    slope, step = (far - near) / (end - start), -turn if start > end else turn
                    left = math.ceil(min(start, end))
                    length = math.ceil(max(start, end)) - left
                    offset = 0
                    while count + length <= room:  # a `for` would be set up for long runs, and most are of one or two
                        for lane in range(STRIDE):
                            hit, column = np.uint64(count + offset + lane), left + offset + lane
                            rays[hit], depths[hit] = row * ROW + column, near + slope * (column - start)
                            hit_faces[hit], steps[hit] = first + face, step
                        offset += STRIDE
                        if offset >= length:
                            break
                    count += length
        if count <= room:
            return rays[:count], depths[:count], hit_faces[:count], steps[:count]
        room = count
