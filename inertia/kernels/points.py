"""Sums over weighted points in three dimensions."""

import numpy as np

from inertia.arrays import Floats
from inertia.kernels.compile import summing_kernel

RUN = 1024  # points that are summed about one anchor; they stay in the fastest cache between the two passes


@summing_kernel
def sum_points(coordinates: Floats, weights: Floats, sums: Floats) -> int:
    """Fill one row of `sums` for each run: weight, anchor (3), first moment (3) and second moment (9) about it.

    `coordinates` is x, y, z in turn. Returns the number of negative weights.
    """
    negative = 0
    for run in range(len(sums)):
        w = weights[run * RUN : (run + 1) * RUN]
        r = coordinates[3 * run * RUN : 3 * (run + 1) * RUN]
        total = ax = ay = az = 0.0
        for i in range(len(w)):
            total += w[i]
            ax += w[i] * r[3 * i]
            ay += w[i] * r[3 * i + 1]
            az += w[i] * r[3 * i + 2]
            negative += w[i] < 0
        if total != 0:
            ax, ay, az = ax / total, ay / total, az / total
        sx = sy = sz = xx = xy = xz = yy = yz = zz = 0.0
        for i in range(len(w)):
            x, y, z = r[3 * i] - ax, r[3 * i + 1] - ay, r[3 * i + 2] - az
            wx, wy, wz = w[i] * x, w[i] * y, w[i] * z
            sx, sy, sz = sx + wx, sy + wy, sz + wz
            xx, xy, xz = xx + wx * x, xy + wx * y, xz + wx * z
            yy, yz, zz = yy + wy * y, yz + wy * z, zz + wz * z
        values = (total, ax, ay, az, sx, sy, sz, xx, xy, xz, xy, yy, yz, xz, yz, zz)
        for column in range(16):
            sums[run, column] = values[column]
    return negative


@summing_kernel
def sum_point_inertia(coordinates: Floats, weights: Floats, origin: Floats, sums: Floats) -> None:
    """Fill `sums` with the mass, the first moment (3) and the inertia tensor (9) about `origin`."""
    total = sx = sy = sz = xx = xy = xz = yy = yz = zz = 0.0
    for i in range(len(weights)):
        m = np.float64(weights[i])
        x, y, z = coordinates[3 * i] - origin[0], coordinates[3 * i + 1] - origin[1], coordinates[3 * i + 2] - origin[2]
        total, sx, sy, sz = total + m, sx + m * x, sy + m * y, sz + m * z
        xx, yy, zz = xx + m * (y * y + z * z), yy + m * (x * x + z * z), zz + m * (x * x + y * y)
        xy, xz, yz = xy - m * x * y, xz - m * x * z, yz - m * y * z
    values = (total, sx, sy, sz, xx, xy, xz, xy, yy, yz, xz, yz, zz)
    for column in range(13):
        sums[column] = values[column]
