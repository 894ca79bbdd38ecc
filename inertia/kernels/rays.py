"""The twins of `geometry.crossings`."""

import math
from typing import Any

import numpy as np

from inertia.base.arrays import Floats, Ints
from inertia.kernels.compile import helper, kernel
from inertia.kernels.tiles import SPARE, TILE, Point, corners, dot, fill_tile, new_tile

Crossings = tuple[Ints, Floats, Ints, Ints]  # each hit's ray, depth, face and step

HITS_PER_SECOND = 6e7  # hits, and rows of rays that are searched for them, while a twin saves a second
ROW = 1 << 32  # a ray's number is its row times this, plus its column
STRIDE = 2  # hits are written this many at a time and the spare ones overwritten, which saves guessing at branches
CROSSING_MARGIN = 1e-5  # more than rounding can move a crossing past its edge's ends


@helper
def _row(view: Floats, row: int) -> Point:
    return view[row, 0], view[row, 1], view[row, 2]


@helper
def crossing(low: Point, high: Point, y: Any) -> tuple[Any, Any]:
    """Where an edge meets a row. It starts at its lower end, so its two faces agree to the bit and no ray leaks."""
    share = (y - low[1]) / (high[1] - low[1])
    return low[0] + share * (high[0] - low[0]), low[2] + share * (high[2] - low[2])


@helper
def straddles(a: Any, b: Any, c: Any) -> Any:
    """Whether a whole number lies among the three."""
    low, high = np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)
    return np.ceil(low - CROSSING_MARGIN) <= high + CROSSING_MARGIN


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
                on_a_row = straddles(dot(p, up), dot(q, up), dot(r, up))
                tile[SPARE + face] = on_a_row & straddles(dot(p, across), dot(q, across), dot(r, across))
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
                    (start, near), (end, far) = crossing(low, high, y), crossing(a, c, y)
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


@kernel
def hit_order_compiled(rays: Ints, depths: Floats) -> Ints:
    """A counting sort into cells of the grid, each of one ray unless the scene is sparse, then Shell's sort in each."""
    bottom = left = ROW
    top = right = -ROW
    for hit in range(len(rays)):
        row, column = (rays[hit] + ROW // 2) >> 32, (rays[hit] + ROW // 2) & (ROW - 1)
        bottom, top, left, right = min(bottom, row), max(top, row), min(left, column), max(right, column)
    width, shift = right - left + 1, 0
    last = (top - bottom + 1) * width if len(rays) else 0
    while last >> shift > 4 * len(rays):
        shift += 1
    cells: Any = np.empty(len(rays), np.uint32)
    order: Any = np.empty(len(rays), np.uint32)
    ends: Any = np.empty((last >> shift) + 1, np.uint32)
    ends[:] = 0
    for hit in range(len(rays)):
        row, column = (rays[hit] + ROW // 2) >> 32, (rays[hit] + ROW // 2) & (ROW - 1)
        cells[hit] = ((row - bottom) * width + column - left) >> shift
    for cell in cells:
        ends[cell] += 1
    start = 0
    for cell in range(len(ends)):
        ends[cell], start = start, start + ends[cell]
    for hit in range(len(rays)):
        order[ends[cells[hit]]] = hit
        ends[cells[hit]] += 1
    start = 0
    for end in ends:
        gap = end - start
        if gap == 2 and not shift:  # most rays go in and come out
            near, far, gap = end - np.uint32(2), end - np.uint32(1), 1
            if depths[order[near]] > depths[order[far]]:
                order[near], order[far] = order[far], order[near]
        while gap > 1:
            gap = gap // 3 + 1 if gap > 8 else 1
            for index in range(start + gap, end):
                moved, place = order[np.uint64(index)], index
                while place - gap >= start:
                    other = order[np.uint64(place - gap)]
                    if rays[other] < rays[moved] or (rays[other] == rays[moved] and depths[other] <= depths[moved]):
                        break
                    order[np.uint64(place)] = other
                    place -= gap
                order[np.uint64(place)] = moved
        start = end
    return order


@kernel
def tally_compiled(order: Ints, depths: Floats, steps: Ints, touching: float) -> tuple[float, float, int]:
    inside = excess = 0.0
    before = winding = sheets = 0
    for index in range(len(order) - 1):
        hit, following = order[index], order[index + 1]
        before, winding, gap = winding, winding + steps[hit], depths[following] - depths[hit]
        inside += winding * gap
        excess += abs(winding - (winding != 0)) * gap
        sheets += (gap <= touching) & (before == 0) & (winding + steps[following] == 0)
    return inside, excess, sheets
