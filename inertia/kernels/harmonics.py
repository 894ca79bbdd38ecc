"""Powers of x + iy, summed over simplices."""

import numpy as np

from inertia.base.arrays import Floats
from inertia.kernels.compile import summing_kernel

LARGE_HARMONICS = 50_000_000  # triangles × orders
_AT_ONCE = 256  # triangles, whose terms then stay in the processor's nearest cache
_FLOOR = 1e-200  # keeps high powers from becoming subnormal, which is slow


def sum_harmonics(corners: Floats, weights: Floats, sums: Floats) -> None:
    """Add to `sums[m]` the real and imaginary parts of Σ weight · h(a, b, c), where a, b and c are x + iy at a
    triangle's corners and h is the sum of all products of m of them. `corners` has three rows of x, then three of y.
    """
    places, terms = corners[:3] + 1j * corners[3:], np.tile(weights.astype(complex), (3, 1))
    with np.errstate(under="ignore"):
        for row in sums.view(complex):
            row += terms[2].sum()
            terms *= places
            terms[1] += terms[0]
            terms[2] += terms[1]


@summing_kernel
def sum_harmonics_compiled(corners: Floats, weights: Floats, sums: Floats) -> None:
    n = _AT_ONCE
    work = np.empty(12 * n)  # one array with fixed offsets, so that the compiler sees that its rows do not overlap
    for start in range(0, len(weights), n):
        work[:] = 0.0
        for face in range(min(n, len(weights) - start)):
            for row in range(6):
                work[row * n + face] = corners[row, start + face]
            work[6 * n + face] = work[7 * n + face] = work[8 * n + face] = weights[start + face]
        for order in range(len(sums)):
            real = imaginary = 0.0
            for face in range(n):
                real += work[8 * n + face]
                imaginary += work[11 * n + face]
                u = v = _FLOOR
                for corner in range(3):
                    at = corner * n + face
                    x, y, p, q = work[at], work[at + 3 * n], work[at + 6 * n], work[at + 9 * n]
                    u, v = u + x * p - y * q, v + x * q + y * p
                    work[at + 6 * n], work[at + 9 * n] = u, v
            sums[order, 0] += real
            sums[order, 1] += imaginary
