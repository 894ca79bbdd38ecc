"""Sums over weighted points in three dimensions. `coordinates` is x, y, z in turn."""

from typing import Any

import numpy as np

from inertia.base.arrays import Floats
from inertia.kernels.compile import helper, summing_kernel
from inertia.kernels.terms import NOTHING, Terms, plus, summed

LARGE = 8_000_000  # points
RUN = 1024  # points that the twin sums about one anchor; they stay in the fastest cache between the two passes


@helper
def moment_terms(w: Any, x: Any, y: Any, z: Any) -> Terms:
    """w, w·r and w·r rᵀ."""
    wx, wy, wz = w * x, w * y, w * z
    return w, wx, wy, wz, wx * x, wx * y, wx * z, wy * y, wy * z, wz * z


@helper
def inertia_terms(m: Any, x: Any, y: Any, z: Any) -> Terms:
    """m, m·r and m (r·r 1 − r rᵀ)."""
    xx, yy, zz = m * (y * y + z * z), m * (x * x + z * z), m * (x * x + y * y)
    return m, m * x, m * y, m * z, xx, -m * x * y, -m * x * z, yy, -m * y * z, zz


@np.errstate(all="ignore")
def sum_points(coordinates: Floats, weights: Floats) -> tuple[Floats, Floats, int]:
    """Anchors at the mean of runs of points, each run's moments about its anchor, and how many weights are negative."""
    positions = coordinates.reshape(-1, 3).T.copy()
    anchor = (positions * weights).sum(axis=1) / (weights.sum() or 1.0)
    sums = summed(moment_terms(weights, *(positions - anchor[:, None])))
    return anchor[None], np.array([sums]), int((weights < 0).sum())


@summing_kernel
def sum_points_compiled(coordinates: Floats, weights: Floats) -> tuple[Floats, Floats, int]:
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
        sums = NOTHING
        for i in range(len(w)):
            sums = plus(sums, moment_terms(w[i], r[3 * i] - x, r[3 * i + 1] - y, r[3 * i + 2] - z))
        for column in range(10):
            rows[run, column] = sums[column]
    return anchors, rows, negative


@np.errstate(all="ignore")
def sum_point_inertia(coordinates: Floats, masses: Floats, origin: Floats) -> Terms:
    """The mass, the first moment and the inertia tensor about `origin`."""
    return summed(inertia_terms(masses, *(coordinates.reshape(-1, 3) - origin).T))


@summing_kernel
def sum_point_inertia_compiled(coordinates: Floats, masses: Floats, origin: Floats) -> Terms:
    r, x, y, z = coordinates, origin[0], origin[1], origin[2]
    sums = NOTHING
    for i in range(len(masses)):
        sums = plus(sums, inertia_terms(masses[i], r[3 * i] - x, r[3 * i + 1] - y, r[3 * i + 2] - z))
    return sums
