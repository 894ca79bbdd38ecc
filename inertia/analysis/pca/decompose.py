"""Principal component analysis of a table of any width, or of a body's mass."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from inertia.analysis.pca.columns import Centred, column_sums, row_blocks, table_moments
from inertia.analysis.pca.components import PCA
from inertia.analysis.pca.integers import near_origin
from inertia.analysis.pca.samples import column_names, weighted_rows
from inertia.analysis.pca.solvers import Pairs, Wanted, by_covariance, by_gram, by_lanczos, worth_iterating
from inertia.base.arrays import EPSILON, Floats, finite_array, is_dask_array
from inertia.base.errors import InertiaError
from inertia.base.results import counted
from inertia.bodies.body import Body, is_body, mass_properties
from inertia.bodies.point_rows import map_row_chunks
from inertia.bodies.points import PointMasses
from inertia.mass.moments import Moments

__all__ = ["PCA", "pca", "pca_of_moments"]

MAX_DASK_COLUMNS = 10_000
_LEAST_SQUARES = 1e-280  # a smaller sum of squares may have lost terms to underflow


def pca(
    data_or_body: Any,
    *,
    weights: ArrayLike | None = None,
    n_components: float | None = None,
    ddof: float | None = None,
    standardize: bool = False,
) -> PCA:
    """The principal components of an (n, d) array, Dask array or data frame, or of a body's mass.

    `n_components` is a count, or a share of the variance such as 0.99; by default all min(n, d) are kept.
    `ddof` is 1 for unweighted rows and otherwise 0; it acts as in `numpy.cov` with `aweights`.
    `standardize` divides each column by its standard deviation.

    >>> result = pca([[-2, 0], [2, 0], [0, -1], [0, 1], [0, 0]], n_components=0.75)
    >>> result.variances, result.axes, round(result.loss, 9)
    (array([2.]), array([[1., 0.]]), 0.2)
    """
    if ddof is not None and float(finite_array(ddof, "ddof", ())) < 0:
        raise InertiaError(f"`ddof={ddof}` is negative; give 1 to divide by n − 1, or 0 to divide by n")
    if is_body(data_or_body):
        if weights is not None:
            raise InertiaError("a body is weighted by its own mass; leave `weights=` out")
        return _pca_of_body(data_or_body, n_components, ddof or 0, standardize)
    rows, shares = weighted_rows(data_or_body, weights)
    rows, origin = near_origin(data_or_body, rows, shares)
    analyse = _pca_of_chunks if is_dask_array(rows) or is_dask_array(shares) else _pca_of_rows
    result = analyse(rows, shares, n_components, int(shares is None) if ddof is None else ddof, standardize)
    mean = origin + result.mean
    return replace(result, mean=mean, columns=column_names(data_or_body), _mean_rest=(origin - mean) + result.mean)


def pca_of_moments(
    moments: Moments,
    count: int | None,
    squared_weights: float,
    *,
    n_components: float | None = None,
    ddof: float = 0,
    standardize: bool = False,
    reread: Callable[[Floats], Floats] | None = None,
) -> PCA:
    """The PCA of `count` rows (None for a continuous body) from their merged sums and Σw², which only `ddof` uses.

    `reread(directions)` gives the scatter of the centred rows times `directions.T`. It is called only for variances
    under a millionth of the largest, which without it are right only to about 1e-16 of the largest.

    >>> rows = np.array([[0.0], [2.0], [4.0]])
    >>> parts = [table_moments(rows[:1]), table_moments(rows[1:])]
    >>> pca_of_moments(Moments.merge(parts), 3, 3.0, ddof=1).variances
    array([4.])
    """
    width = len(moments.anchor)
    wanted = wanted_components(n_components, count or width, width)
    divisor = _divisor(moments.weight, squared_weights, ddof)
    covariance = moments.scatter / divisor
    scale = _scale(np.diag(covariance)) if standardize else None
    if scale is not None:
        covariance /= np.outer(scale, scale)

    def covariance_along(directions: Floats) -> Floats:
        assert reread is not None
        return reread(directions if scale is None else directions / scale) / divisor

    rank = width if count is None else count - 1
    variances, axes = by_covariance(covariance, wanted, rank, covariance_along if reread else None)
    return PCA(moments.mean, variances, axes, float(np.trace(covariance)), covariance, scale, count, ddof)


def _pca_of_body(body: Body, n_components: float | None, ddof: float, standardize: bool) -> PCA:
    if ddof and not isinstance(body, PointMasses):
        raise InertiaError("this body has no samples to count; leave `ddof=` out")
    properties = mass_properties(body)
    moments = Moments(1.0, properties.center_of_mass.copy(), np.zeros(3), properties.second_moment / properties.mass)
    if n_components is None and not ddof and not standardize:
        return PCA.from_covariance(moments.anchor, moments.second)
    # The sums are central already, so no part of them is residue of the anchor.
    central = replace(moments, anchor=np.zeros(3))
    squared = _squared_shares(body.masses, properties.mass) if ddof and isinstance(body, PointMasses) else 0.0
    result = pca_of_moments(central, None, squared, n_components=n_components, ddof=ddof, standardize=standardize)
    return replace(result, mean=moments.anchor)


def _pca_of_rows(
    rows: NDArray[Any], weights: NDArray[Any] | None, n_components: float | None, ddof: float, standardize: bool
) -> PCA:
    wanted = wanted_components(n_components, len(rows), rows.shape[1])
    for solver, suits in (by_lanczos, worth_iterating(rows.shape, wanted)), (by_gram, len(rows) < rows.shape[1]):
        if suits and (result := _without_covariance(rows, weights, wanted, ddof, standardize, solver)):
            return result
    moments = table_moments(rows, weights)
    weight = moments.weight or 1.0
    table = Centred(rows, weights, moments.weight, moments.anchor, moments.first / weight)
    squared = _checked_shares(table, np.diag(moments.second), ddof, standardize)
    return pca_of_moments(
        Moments(1.0, moments.anchor, table.shift, moments.second / weight),
        len(rows),
        squared,
        n_components=n_components,
        ddof=ddof,
        standardize=standardize,
        reread=lambda directions: table.scatter_along(directions) / weight,
    )


def _pca_of_chunks(rows: Any, weights: Any, n_components: float | None, ddof: float, standardize: bool) -> PCA:
    """Each chunk is summed where Dask keeps it."""
    wanted_components(n_components, *rows.shape)
    if rows.shape[1] > MAX_DASK_COLUMNS:
        raise InertiaError(
            f"each chunk of a Dask array gives a d × d matrix, and d is past the limit of {MAX_DASK_COLUMNS:,}; "
            "give a NumPy array, which may be memory-mapped"
        )

    def sum_chunk(chunk: NDArray[Any], shares: NDArray[Any] | None, first_row: int) -> tuple[Moments, float]:
        moments = table_moments(chunk, shares, first_row=first_row)
        return moments, len(chunk) if shares is None else _squared_shares(shares, 1.0)

    def merge(parts: Sequence[tuple[Moments, float]]) -> tuple[Moments, float]:
        return Moments.merge([moments for moments, _ in parts]), sum(squared for _, squared in parts)

    moments, squared_weights = merge(map_row_chunks(sum_chunk, rows, weights, combine=merge))

    def reread(directions: Floats) -> Floats:
        center = moments.weight, moments.anchor, moments.first / moments.weight

        def along(chunk: NDArray[Any], shares: NDArray[Any] | None, _: int) -> Floats:
            return Centred(chunk, shares, *center).scatter_along(directions)

        return np.sum(map_row_chunks(along, rows, weights, combine=partial(np.sum, axis=0)), axis=0)

    return pca_of_moments(
        moments,
        len(rows),
        squared_weights,
        n_components=n_components,
        ddof=ddof,
        standardize=standardize,
        reread=reread,
    )


def _without_covariance(
    rows: NDArray[Any],
    weights: NDArray[Any] | None,
    wanted: Wanted,
    ddof: float,
    standardize: bool,
    solver: Callable[[Centred, Floats, Wanted], Pairs | None],
) -> PCA | None:
    """By the Gram matrix or by iteration. None where iteration finds that a direct route is faster."""
    table, squares = column_sums(rows, weights)
    divisor = table.weight * _divisor(1.0, _checked_shares(table, squares, ddof, standardize), ddof)
    scale = _scale(squares / divisor) if standardize else None
    if scale is not None:
        table, squares = replace(table, factors=1 / scale), squares / scale / scale
    pairs = solver(table, squares, wanted)
    if pairs is None:
        return None
    covariance, total = partial(_late_covariance, table, squares, divisor), float(squares.sum() / divisor)
    return PCA(table.mean, pairs[0] / divisor, pairs[1], total, covariance, scale, len(rows), ddof)


def _checked_shares(table: Centred, squares: Floats, ddof: float, standardize: bool) -> float:
    """Σw² / (Σw)² where `ddof` needs it, once the sums are known to have lost nothing."""
    if table.weight == 0:
        raise InertiaError("every weight is 0; at least one must be positive")
    faint = squares < _LEAST_SQUARES * max(table.weight, 1)
    for part in row_blocks(table.rows) if faint.all() or (standardize and faint.any()) else ():
        varies = ~np.isclose(table.rows[part][:, faint], table.mean[faint], rtol=4 * EPSILON, atol=0)
        if (varies if table.weights is None else varies[table.weights[part] > 0]).any():
            raise InertiaError("the squares of the table's values underflow; scale the values or the weights up")
    if table.weights is None:
        return 1 / len(table.rows)
    return _squared_shares(table.weights, table.weight) if ddof else 0.0


def _squared_shares(weights: NDArray[Any], total: float) -> float:
    return sum(float(np.square(weights[part] / np.float64(total)).sum()) for part in row_blocks(weights))


def _divisor(weight: float, squared_weights: float, ddof: float) -> float:
    if weight == 0:
        raise InertiaError("every weight is 0; at least one must be positive")
    divisor = weight - ddof * squared_weights / weight
    if divisor <= 4 * EPSILON * weight:
        raise InertiaError(
            f"a variance with ddof {ddof:g} needs more than {ddof:g} effective row{'' if ddof == 1 else 's'}, and "
            f"this has {weight / squared_weights * weight:.3g}; give more rows, or `ddof=0`"
        )
    return divisor


def _scale(variances: Floats) -> Floats:
    """The standard deviations. A constant column is left as it is, and adds no variance."""
    return np.sqrt(np.where(variances > 0, variances, 1.0))


def wanted_components(n_components: Any, rows: int, columns: int) -> Wanted:
    most = min(rows, columns)
    if n_components is None:
        return Wanted(most)
    if isinstance(n_components, Real) and not isinstance(n_components, bool):
        value = float(n_components)
        if 0 < value <= 1 and not isinstance(n_components, Integral):
            return Wanted(most, value)
        if value.is_integer() and value > most:
            limit = counted(rows, "row") if rows < columns else counted(columns, "column")
            raise InertiaError(f"{value:.0f} components cannot come from {limit}; ask for at most {most}")
        if value.is_integer() and value >= 1:
            return Wanted(int(value))
    raise InertiaError(
        f"the components must be a count from 1 to {most}, or a share such as 0.99, not {n_components!r}"
    )


def _late_covariance(table: Centred, squares: Floats, divisor: float) -> Floats:
    scatter = table_moments(table.rows, table.weights).scatter
    scatter *= table.factors
    scatter *= np.reshape(table.factors, (-1, 1))
    if not np.allclose(np.diag(scatter), squares, rtol=1e-9, atol=0):
        raise InertiaError("the table has changed since its PCA, so the covariance is lost; run pca again")
    scatter /= divisor
    return scatter
