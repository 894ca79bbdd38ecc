"""The twin of `solids.guesses.cap_winding`."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from inertia.base.arrays import Floats, Ints
from inertia.kernels.compile import Kernel, helper
from inertia.kernels.tiles import Point, dot

LARGE = 40_000_000  # solid angles
FAR = 4.0  # from this many of its radii away, a cap acts as a dipole


@helper
def _seen_from(point: Point, rows: Floats, row: Any, column: int) -> Point:
    return rows[row, column] - point[0], rows[row, column + 1] - point[1], rows[row, column + 2] - point[2]


@functools.cache
def cap_loop(solid_angle: Callable[..., float]) -> Kernel:
    def loop(points: Floats, rims: Floats, offsets: Ints, caps: Floats) -> Floats:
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
                    angle += solid_angle(apex, _seen_from(point, rims, edge, 0), _seen_from(point, rims, edge, 3))
            winding[row] = angle / (4 * np.pi)
        return winding

    return Kernel(loop, reorder=False, formula=solid_angle)
