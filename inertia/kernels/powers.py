"""Powers of a coordinate, real or complex, summed over simplices."""

from functools import partial
from typing import Any

import numpy as np

from inertia.base.arrays import Floats
from inertia.kernels.compile import Kernel, helper

TRIANGLES_PER_SECOND, HARMONICS_PER_SECOND = 8e6, 6e8  # that the twins save; harmonics count once for each triangle
HEIGHTS_AT_ONCE = 1 << 13  # of each corner, so that their powers stay in the processor's cache
_RUN = 256  # triangles, whose harmonics then stay in its nearest cache
_FLOOR = 1e-200  # keeps high powers from becoming subnormal, which is slow


@helper
def _products(a: Any, b: Any, c: Any) -> tuple[Any, ...]:
    # Newton's recurrence, from the elementary symmetric polynomials.
    e1, e2, e3 = a + b + c, a * b + c * (a + b), a * b * c
    h2 = e1 * e1 - e2
    h3 = e1 * (h2 - e2) + e3
    h4 = e1 * h3 - e2 * h2 + e3 * e1
    h5 = e1 * h4 - e2 * h3 + e3 * h2
    return h2, h3, h4, h5, e1 * h5 - e2 * h4 + e3 * h3


def sum_powers(corners: Floats, weights: Floats, directions: Floats, sums: Floats) -> None:
    """Fill `sums[d, k]` with Σ weight · h(a, b, c), where a, b and c are a triangle's heights along direction d.

    h is the sum of all products of k + 2 of them, for k up to 4. `corners` has a row for each of the 9 coordinates.
    """
    at_once = HEIGHTS_AT_ONCE // (len(weights) + 1) + 1
    for row in range(0, len(directions), at_once):
        heights = directions[row : row + at_once] @ corners.reshape(3, 3, -1)
        sums.T[:, row : row + at_once] = [h @ weights for h in _products(*heights)]


@partial(Kernel, reorder=True)
def sum_powers_compiled(corners: Floats, weights: Floats, directions: Floats, sums: Floats) -> None:
    for row in range(len(directions)):
        x, y, z = directions[row, 0], directions[row, 1], directions[row, 2]
        s2 = s3 = s4 = s5 = s6 = 0.0
        for face in range(len(weights)):
            a = x * corners[0, face] + y * corners[1, face] + z * corners[2, face]
            b = x * corners[3, face] + y * corners[4, face] + z * corners[5, face]
            c = x * corners[6, face] + y * corners[7, face] + z * corners[8, face]
            h2, h3, h4, h5, h6 = _products(a, b, c)
            w = weights[face]
            s2, s3, s4, s5, s6 = s2 + w * h2, s3 + w * h3, s4 + w * h4, s5 + w * h5, s6 + w * h6
        sums[row, 0], sums[row, 1], sums[row, 2], sums[row, 3], sums[row, 4] = s2, s3, s4, s5, s6


@np.errstate(under="ignore")
def sum_harmonics(corners: np.ndarray, weights: Floats, sums: np.ndarray) -> None:
    """Add Σ weight · h(a, b, c) to `sums[m]`, where the rows a, b and c of `corners` are x + iy at each triangle's.

    h is the sum of all products of m of them. Row k of `terms` holds that sum for the first k + 1 corners.
    """
    terms = np.tile(weights + 0j, (3, 1))
    for order in range(len(sums)):
        sums[order] += terms[2].sum()
        terms *= corners
        terms[1] += terms[0]
        terms[2] += terms[1]


@partial(Kernel, reorder=True)
def sum_harmonics_compiled(corners: np.ndarray, weights: Floats, sums: np.ndarray) -> None:
    """The corners are x + iy and the terms are p + iq, as real arrays let the processor take several faces at once."""
    shape = 3, _RUN
    for start in range(0, len(weights), _RUN):
        x, y, p, q = np.zeros(shape), np.zeros(shape), np.zeros(shape), np.zeros(shape)  # one array would be slower
        for face in range(min(_RUN, len(weights) - start)):
            for corner in range(3):
                at, place = (corner, face), corners[corner, start + face]
                x[at], y[at], p[at] = place.real, place.imag, weights[start + face]
        for order in range(len(sums)):
            real = imaginary = 0.0
            for face in range(_RUN):
                real, imaginary = real + p[2, face], imaginary + q[2, face]
                u = v = _FLOOR
                for corner in range(3):
                    at = corner, face
                    u, v = u + x[at] * p[at] - y[at] * q[at], v + x[at] * q[at] + y[at] * p[at]
                    p[at], q[at] = u, v
            sums[order] += complex(real, imaginary)
