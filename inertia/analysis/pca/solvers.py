"""Eigenpairs of the scatter XᵀX by three routes, each with the accuracy of an SVD of X."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass

import numpy as np

from inertia.analysis.pca.columns import Centred, gram_of
from inertia.analysis.pca.lanczos import TooSlow, leading_eigenpairs, without
from inertia.base.arrays import Floats
from inertia.base.threads import serial_blas
from inertia.mass.principal import ROUNDING, eigenpairs, group_ties, with_fixed_signs

# Squaring X leaves an eigenvalue this far below the largest with ten digits. Smaller ones are found again from X.
RESOLVED_EIGENVALUE = 1e-6

_LARGEST_COVARIANCE, _LARGEST_GRAM = 1000, 2500  # past these sizes, iterating for a few components is faster
_FEW = 25  # components are few when they are at most one in this many
_DIRECT_CELLS = 1 << 28  # iteration never gives way to a route that holds more numbers than this
_SERIAL_TO = 1000  # up to this size, an eigensolver's threads spend longer waiting than working
_SUBSET_FROM = 400  # below this size, all the eigenpairs cost less than importing SciPy

Pairs = tuple[Floats, Floats]  # descending eigenvalues, and their axes as rows
Solver = Callable[[int, Floats], Pairs]  # that many leading pairs, at right angles to the axes given


@dataclass(frozen=True)
class Wanted:
    """At most `count` components, and no more than it takes to hold `share` of the variance."""

    count: int
    share: float | None = None

    def among(self, values: Floats, total: float) -> int:
        """How many of these leading eigenvalues to keep."""
        if self.share is None:
            return min(self.count, len(values))
        if self.share == 1:
            return max(int(np.count_nonzero(values)), 1)
        return min(int(np.searchsorted(np.cumsum(values), (self.share - ROUNDING) * total)) + 1, len(values))


def worth_iterating(shape: tuple[int, ...], wanted: Wanted) -> bool:
    """Whether Lanczos iteration promises to be cheaper than the covariance or the Gram matrix."""
    rows, columns = shape
    large = rows > _LARGEST_GRAM if rows < columns else columns > _LARGEST_COVARIANCE
    return large and (wanted.count * _FEW <= min(shape) or (wanted.share or 1) < 1)


def by_covariance(table: Centred, scatter: Floats, wanted: Wanted) -> Pairs:
    """From XᵀX itself. The table is read again only for eigenvalues that this does not resolve."""
    squares = np.diag(scatter)
    varying = np.flatnonzero(squares)
    if len(scatter) == 3:  # the same axes as a body has, ties included
        values, axes = eigenpairs(scatter, descending=True)
        count = wanted.among(values, squares.sum())
        needed = wanted.count if wanted.share == 1 else count
        if values[: min(needed, len(varying))].min(initial=np.inf) >= RESOLVED_EIGENVALUE * values[0]:
            return values[:count], axes[:count]

    def solve(count: int, found: Floats) -> Pairs:
        axes = np.zeros((count, len(scatter)))
        if not len(found):
            values, axes[:, varying] = _leading(scatter[np.ix_(varying, varying)], count)
            return values, axes
        rest = np.zeros((len(varying) - len(found), len(scatter)))
        rest[:, varying] = _complement(found[:, varying])
        values, within = _leading(table.scatter_along(rest), count)
        return values, within @ rest

    return _components(solve, wanted, squares, len(table.rows))


def by_gram(table: Centred, squares: Floats, wanted: Wanted) -> Pairs:
    """Through the n × n matrix XXᵀ, which has the same eigenvalues."""
    matrix = table.formed()

    def solve(count: int, found: Floats) -> Pairs:
        for part in np.array_split(matrix, 8) if len(found) else ():
            part -= (part @ found.T) @ found
        values, mixtures = _leading(gram_of(matrix), count)
        if not len(found) and (wanted.share or 1) < 1:
            values = values[: wanted.among(values, squares.sum())]
        axes = mixtures[: np.count_nonzero(values > RESOLVED_EIGENVALUE * values[0])] @ matrix
        return values, _orthonormal(without(axes, found))

    return _components(solve, wanted, squares, len(matrix))


def by_lanczos(table: Centred, squares: Floats, wanted: Wanted) -> Pairs | None:
    """From products with X alone. None where a direct route turns out to be faster."""
    total = squares.sum()
    table = table.in_place_if_near_origin(squares / np.square(table.factors))

    def times(directions: Floats) -> Floats:
        return table.times_scatter(directions) / (total or 1)

    def solve(count: int, found: Floats) -> Pairs:
        values, axes = leading_eigenpairs(times, count, found, _direct_cost(table.rows.shape, count))
        return values * total, axes

    try:
        if wanted.share is not None:
            # Rough eigenvalues are lower bounds, so the count that they give is enough.
            few = min(min(table.rows.shape) // _FEW, 64)
            worth = _direct_cost(table.rows.shape, few)
            shares = leading_eigenpairs(times, few, np.empty((0, len(squares))), worth, tolerance=0.1)[0]
            if shares.sum() < wanted.share:
                return None
            wanted = Wanted(wanted.among(shares, 1.0), wanted.share)
        return _components(solve, wanted, squares, len(table.rows))
    except TooSlow:
        return None


def _direct_cost(shape: tuple[int, ...], count: int) -> float:
    """What squaring the table and solving that costs, in steps of an iteration for `count` components."""
    short, long = sorted(shape)
    return short * (1 + 4 * short / long) / (4 * (count + 12)) if short * shape[1] <= _DIRECT_CELLS else np.inf


def _components(solve: Solver, wanted: Wanted, squares: Floats, rows: int) -> Pairs:
    """Keep what each solution resolves, and solve again for the rest, until only rounding is left."""
    total, spreads = float(squares.sum()), np.sqrt(squares)
    count = min(wanted.count, rows - 1, int(np.count_nonzero(squares)))
    values, axes = np.empty(0), np.empty((0, len(squares)))
    while len(values) < count:
        new_values, new_axes = solve(count - len(values), axes)
        if new_values[0] <= 0:
            break
        if not len(values) and (wanted.share or 1) < 1:
            count = wanted.among(new_values, total)
        kept = min(int(np.count_nonzero(new_values > RESOLVED_EIGENVALUE * new_values[0])), count - len(values))
        real = np.sqrt(new_values[:kept]) > _rounding(new_axes[:kept], spreads)
        values, axes = np.append(values, new_values[:kept][real]), np.vstack([axes, new_axes[:kept][real]])
        if not real.all():
            break
    values = -np.sort(-values)  # two solutions may share a tie
    count = wanted.count if wanted.share is None else max(wanted.among(values, total), 1)
    values, axes = values[:count], axes[:count]
    if missing := count - len(values):
        values, axes = np.append(values, np.zeros(missing)), np.vstack([axes, _spare_axes(axes, missing, squares)])
    return values, with_fixed_signs(_with_fixed_ties(values, axes, spreads))


def _leading(matrix: Floats, count: int) -> Pairs:
    size = len(matrix)
    threads = serial_blas if size <= _SERIAL_TO else nullcontext
    values: np.ndarray = np.empty(0)
    vectors: np.ndarray
    if size >= _SUBSET_FROM and 5 * count <= size:
        from scipy.linalg import eigh

        with threads():
            values, vectors = eigh(matrix, subset_by_index=(size - count, size - 1), check_finite=False)
    if len(values) < count:  # LAPACK's bisection, too, can return too few where the range cuts through a tie
        with threads():
            values, vectors = np.linalg.eigh(matrix)
    return np.maximum(values[::-1][:count], 0), vectors.T[::-1][:count].copy()


def _rounding(axes: Floats, spreads: Floats) -> Floats:
    """How much spread the rounding of the table's values can put along each axis."""
    return ROUNDING * (np.abs(axes) @ spreads)


def _orthonormal(axes: Floats) -> Floats:
    """Rows that are nearly at right angles, made exactly so, each keeping clear of those before it."""
    axes /= np.linalg.norm(axes, axis=1, keepdims=True)
    return np.linalg.inv(np.linalg.cholesky(axes @ axes.T)) @ axes


def _complement(axes: Floats) -> Floats:
    return np.linalg.qr(axes.T, "complete")[0].T[len(axes) :]


def _spare_axes(axes: Floats, count: int, squares: Floats) -> Floats:
    """Directions with no variance. They use as few columns as must contain them, the constant ones first."""
    columns = np.argsort(squares > 0, kind="stable")
    spare = np.zeros((count, len(squares)))
    constant = min(count, int(np.count_nonzero(squares == 0)))
    spare[np.arange(constant), columns[:constant]] = 1
    if constant < count:
        columns = columns[constant : len(axes) + count]
        spare[constant:, columns] = _complement(axes[:, columns])
    return spare


def _with_fixed_ties(values: Floats, axes: Floats, spreads: Floats) -> Floats:
    """Where only rounding picks the axes within a subspace, take those that follow the order of the columns."""
    noise = _rounding(axes, spreads)
    for group in group_ties(-np.diff(np.sqrt(values)) <= noise[:-1] + noise[1:]):
        if len(group) > 1:
            tied = axes[list(group)]
            axes[list(group)] = np.linalg.eigh((tied * np.sqrt(np.arange(len(spreads)))) @ tied.T)[1].T @ tied
    return axes
