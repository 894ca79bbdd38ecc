"""Putting the rays' hits in order, and what they then say of the inside."""

from typing import Any

import numpy as np

from inertia.base.arrays import Floats, Ints
from inertia.kernels.compile import kernel
from inertia.kernels.rays import ROW


def hit_order(rays: Ints, depths: Floats) -> Ints:
    """By ray, then by depth. As numpy.lexsort, but faster: the ray's rank and 40 bits of the depth fit in one key."""
    if not len(rays):
        return np.empty(0, int)
    by_ray = np.argsort(rays)
    rank = np.cumsum(np.diff(rays[by_ray], prepend=rays[by_ray[0]]) != 0)
    fraction = (depths[by_ray] - depths.min()) / (np.ptp(depths) or 1.0)
    return by_ray[np.argsort(rank << 40 | (fraction * (2**40 - 1)).astype(np.int64), kind="stable")]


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


def tally(order: Ints, depths: Floats, steps: Ints, touching: float) -> tuple[float, float, int]:
    """The lengths inside the surface, by the winding number and by its excess over once, and the possible sheets.

    A possible sheet is two hits in open space whose depths differ by no more than `touching`.
    """
    gaps, windings = np.diff(depths[order]), np.append(0, np.cumsum(steps[order]))
    before, winding, after = windings[:-2], windings[1:-1], windings[2:]
    sheets = (gaps <= touching) & (before == 0) & (after == 0)
    return (winding * gaps).sum(), (np.abs(winding - (winding != 0)) * gaps).sum(), int(sheets.sum())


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
