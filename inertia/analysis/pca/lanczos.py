"""The leading eigenpairs of a matrix that is known only by its products.

SciPy's solvers do not serve. `eigsh` follows a single vector, so it can miss copies of a repeated eigenvalue and
return smaller ones in their place, and it reads the table about five times as often. `lobpcg` finds every copy, but
takes three to six times as long on a table with a few strong components.
"""

from collections.abc import Callable

import numpy as np

from inertia.base.arrays import EPSILON, Floats
from inertia.base.errors import InertiaError

RESIDUAL_TOLERANCE = (
    1e-11  # each residual, as a share of its eigenvalue; the eigenvalue's own error is about its square
)
_MOST_PRODUCTS = 2000


class TooSlow(Exception):
    """At its rate so far, the iteration needs more products than it is worth."""


def leading_eigenpairs(
    times: Callable[[Floats], Floats], count: int, excluded: Floats, worth: float, tolerance: float = RESIDUAL_TOLERANCE
) -> tuple[Floats, Floats]:
    """Block Lanczos with restarts, on the space at right angles to the orthonormal rows of `excluded`.

    `times(rows)` is rows·XᵀX, scaled to a trace of 1, and the answer is `worth` so many calls of it. A block wider
    than `count` finds every copy of a repeated eigenvalue, which a single vector can miss, and shares one reading of X
    among its vectors.
    """
    width, block = excluded.shape[1], count + 6
    room = min(max(8 * block, 320), (width - len(excluded)) // 2)
    basis, images = np.empty((2, room, width))
    projected, size = np.zeros((room, room)), 0
    fresh = np.random.default_rng(0).normal(size=(block, width))
    misses = []  # after each product, the logarithm of the worst residual over what is allowed
    for done in range(1, _MOST_PRODUCTS + 1):
        # Twice, since a residual near convergence is mostly rounding, which lies in the space already covered.
        for _ in range(2):
            fresh = without(without(fresh, excluded), basis[:size])
            fresh = np.linalg.qr(fresh.T)[0].T
        new = slice(size, size := size + block)
        basis[new], images[new] = fresh, without(times(fresh), excluded)
        projected[new, :size] = images[new] @ basis[:size].T
        values, vectors = np.linalg.eigh(projected[:size, :size], "L")
        values, vectors = np.maximum(values[::-1], 0), vectors.T[::-1].copy()
        axes = vectors[:block] @ basis[:size]
        fresh = vectors[:block] @ images[:size] - values[:block, None] * axes
        allowed = tolerance * values[:count] + 64 * EPSILON * np.sqrt(values[0])
        residuals = np.linalg.norm(fresh[:count], axis=1)
        if (residuals <= allowed).all():
            return values[:count], axes[:count]
        misses.append(np.log(np.max(residuals / (allowed + np.finfo(float).tiny))))
        # A fifth of the way in, the rate shows whether the rest will do. On a flat spectrum it will not.
        if done >= max(worth / 5, 3) and misses[-1] * (done - 1) > (misses[0] - misses[-1]) * (worth - done):
            raise TooSlow
        if size + block > room:
            kept = room // 3
            basis[:kept], images[:kept] = vectors[:kept] @ basis[:size], vectors[:kept] @ images[:size]
            projected[:kept, :kept], size = np.diag(values[:kept]), kept
    raise InertiaError("the leading components did not converge; leave `n_components=` out to find them all directly")


def without(rows: Floats, axes: Floats) -> Floats:
    return rows - (rows @ axes.T) @ axes if len(axes) else rows
