"""Loops that add up a formula's terms over points or faces. The formulas stand beside their callers."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from inertia.base.arrays import Floats, Ints
from inertia.kernels.compile import Kernel, helper
from inertia.kernels.tiles import TILE, corners, fill_tile, new_tile

Terms = tuple[Any, ...]  # numbers in a twin; in a definition, arrays with an entry for each point or triangle
Formula = Callable[..., Terms]

RUN = 1024  # points that are summed about one anchor; they stay in the fastest cache between the two passes
_ZEROS = (0.0,) * 11  # as many as the longest formula has terms


@helper
def plus(a: Terms, b: Terms) -> Terms:
    """The sums of ten terms. They stay a tuple, which the compiler keeps in registers."""
    return (
        a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3], a[4] + b[4],
        a[5] + b[5], a[6] + b[6], a[7] + b[7], a[8] + b[8], a[9] + b[9],
    )  # fmt: skip


@functools.cache
def point_loop(formula: Formula) -> Kernel:
    """The twin of `mass.moments.sum_points`."""

    def loop(coordinates: Floats, weights: Floats) -> tuple[Floats, Floats, int]:
        runs, negative = -(-len(weights) // RUN), 0
        anchors, rows = np.empty((runs, 3)), np.empty((runs, 10))
        for run in range(runs):
            w = weights[run * RUN : (run + 1) * RUN]
            r = coordinates[3 * run * RUN : 3 * (run + 1) * RUN]
            total = x = y = z = 0.0
            for i in range(len(w)):
                total, x, y, z = total + w[i], x + w[i] * r[3 * i], y + w[i] * r[3 * i + 1], z + w[i] * r[3 * i + 2]
                negative += w[i] < 0
            if total != 0:
                x, y, z = x / total, y / total, z / total
            anchors[run, 0], anchors[run, 1], anchors[run, 2] = x, y, z
            sums = _ZEROS[:10]
            for i in range(len(w)):
                sums = plus(sums, formula(w[i], r[3 * i] - x, r[3 * i + 1] - y, r[3 * i + 2] - z))
            for column in range(10):
                rows[run, column] = sums[column]
        return anchors, rows, negative

    return Kernel(loop, reorder=True, formula=formula)


@functools.cache
def offset_loop(formula: Formula) -> Kernel:
    """The twin of `mass.direct.sum_inertia`."""

    def loop(coordinates: Floats, weights: Floats, origin: Floats) -> Terms:
        x, y, z, r, sums = origin[0], origin[1], origin[2], coordinates, _ZEROS[:10]
        for i in range(len(weights)):
            sums = plus(sums, formula(weights[i], r[3 * i] - x, r[3 * i + 1] - y, r[3 * i + 2] - z))
        return sums

    return Kernel(loop, reorder=True, formula=formula)


@functools.cache
def face_loop(formula: Formula) -> Kernel:
    """The twin of `geometry.integrals.sum_faces`. Zeros follow the formula's own sums, up to eleven."""

    def loop(vertices: Floats, faces: Ints, anchor: Floats, setting: Any) -> Terms:
        origin, tile = (anchor[0], anchor[1], anchor[2]), new_tile()
        sums, last = _ZEROS[:10], 0.0
        for start in range(0, len(faces), TILE):
            for face in range(fill_tile(tile, vertices, faces, start)):
                a, b, c = corners(tile, face, origin)
                terms = formula(a, b, c, setting) + _ZEROS
                sums, last = plus(sums, terms), last + terms[10]
        return (*sums, last)

    return Kernel(loop, reorder=True, formula=formula)
