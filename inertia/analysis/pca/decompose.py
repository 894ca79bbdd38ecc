"""Principal component analysis of a table of any width, or of a body's mass."""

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
from inertia.analysis.pca.solvers import Wanted, by_covariance, by_gram, by_lanczos, worth_iterating
from inertia.base.arrays import EPSILON, Floats, finite_array, is_dask_array
from inertia.base.errors import InertiaError
from inertia.base.results import counted
from inertia.bodies.body import Body, is_body, mass_properties
from inertia.bodies.point_rows import map_row_chunks
from inertia.bodies.points import PointMasses
from inertia.mass.moments import Moments

__all__ = ["PCA", "pca"]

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
    """Find the principal components of a table, or of a body's mass.

    Parameters
    ----------
    data_or_body : array_like of shape (n, d), or a body
        A table with a row for each sample: an array, a memory-mapped array, a data frame, or a Dask array of up
        to 10,000 columns. A NaN, an infinity or a masked entry is refused.
    weights : array_like of shape (n,), optional
        A weight for each row, none of them negative. A body is weighted by its own mass.
    n_components : int or float, optional
        How many components to keep, or which fraction of the variance, such as 0.99. So 1 keeps one component,
        and 1.0 keeps all that have variance. By default, min(n, d) are kept.
    ddof : float, optional
        The variances are divided by n − ddof, and with weights as in ``numpy.cov`` with ``aweights``. The default
        is 1 for a table without weights, and otherwise 0.
    standardize : bool, default False
        Divide each column by its standard deviation. A constant column is left as it is.

    Returns
    -------
    PCA

    Notes
    -----
    For a very wide table, the result refers to the table and sums `PCA.covariance` only when you ask for it.
    Leave the table unchanged until then.

    Examples
    --------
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
    result = _pca_of_rows(rows, shares, n_components, int(shares is None) if ddof is None else ddof, standardize)
    mean = origin + result.mean
    return replace(result, mean=mean, columns=column_names(data_or_body), _mean_rest=(origin - mean) + result.mean)


def _pca_of_body(body: Body, n_components: float | None, ddof: float, standardize: bool) -> PCA:
    if ddof and not isinstance(body, PointMasses):
        raise InertiaError("this body has no samples to count; leave `ddof=` out")
    properties = mass_properties(body)
    covariance = properties.second_moment / properties.mass
    if ddof and isinstance(body, PointMasses):
        covariance /= _correction(_squared_shares(body.masses, properties.mass), ddof)
    scale = _scale(np.diag(covariance)) if standardize else None
    if scale is not None:
        covariance /= np.outer(scale, scale)
    whole = PCA.from_covariance(properties.center_of_mass.copy(), covariance)
    kept = wanted_components(n_components, 3, 3).among(whole.variances, whole.total_variance)
    return replace(whole, variances=whole.variances[:kept], axes=whole.axes[:kept], scale=scale, ddof=ddof)


def _pca_of_rows(
    rows: NDArray[Any], weights: NDArray[Any] | None, n_components: float | None, ddof: float, standardize: bool
) -> PCA:
    """By iteration or the Gram matrix where they suit the table's shape, and otherwise by its scatter matrix."""
    wanted = wanted_components(n_components, *rows.shape)
    lazy, scatter = is_dask_array(rows) or is_dask_array(weights), None
    iterate = not lazy and worth_iterating(rows.shape, wanted)
    wide = not lazy and len(rows) < rows.shape[1]
    if iterate or wide:
        table, squares = column_sums(rows, weights)
    else:
        moments = _moments_of_chunks(rows, weights) if lazy else table_moments(rows, weights)
        table, scatter = Centred.about(moments, rows, weights), moments.scatter
        squares = np.diag(scatter).copy()
    divisor = _divisor(table, ddof)
    if not lazy:
        _refuse_underflow(table, squares, standardize)
    scale = _scale(squares / divisor) if standardize else None
    if scale is not None:
        table, squares = replace(table, factors=1 / scale), squares / scale / scale
        scatter = None if scatter is None else scatter / scale / scale[:, None]

    pairs = by_lanczos(table, squares, wanted) if iterate else None
    if pairs is None and wide:
        pairs = by_gram(table, squares, wanted)
    if pairs is None:
        scatter = _late_scatter(table, squares) if scatter is None else scatter
        pairs = by_covariance(table, scatter, wanted)
    covariance = partial(_late_scatter, table, squares, divisor) if scatter is None else scatter / divisor
    total = float(squares.sum() / divisor)
    return PCA(table.mean, pairs[0] / divisor, pairs[1], total, covariance, scale, len(rows), ddof)


def _moments_of_chunks(rows: Any, weights: Any) -> Moments:
    """Each chunk is summed where Dask keeps it."""
    if rows.shape[1] > MAX_DASK_COLUMNS:
        raise InertiaError(
            f"each chunk of a Dask array gives a d × d matrix, and d is past the limit of {MAX_DASK_COLUMNS:,}; "
            "give a NumPy array, which may be memory-mapped"
        )
    return Moments.merge(map_row_chunks(table_moments, rows, weights, combine=Moments.merge))


def _refuse_underflow(table: Centred, squares: Floats, standardize: bool) -> None:
    faint = squares < _LEAST_SQUARES * max(table.weight, 1)
    for part in row_blocks(table.rows) if faint.all() or (standardize and faint.any()) else ():
        varies = ~np.isclose(table.rows[part][:, faint], table.mean[faint], rtol=4 * EPSILON, atol=0)
        if (varies if table.weights is None else varies[table.weights[part] > 0]).any():
            raise InertiaError("the squares of the table's values underflow; scale the values or the weights up")


def _divisor(table: Centred, ddof: float) -> float:
    """What turns the table's scatter into its covariance."""
    if table.weight == 0:
        raise InertiaError("every weight is 0; at least one must be positive")
    if not ddof:
        return table.weight
    squared = 1 / table.weight if table.weights is None else _squared_shares(table.weights, table.weight)
    return table.weight * _correction(squared, ddof)


def _squared_shares(weights: NDArray[Any], total: float) -> float:
    """Σw² / (Σw)², which is one over the effective number of rows."""
    parts = [slice(None)] if is_dask_array(weights) else row_blocks(weights)  # Dask makes its own blocks
    return sum(float(np.square(weights[part] / np.float64(total)).sum()) for part in parts)


def _correction(squared_shares: float, ddof: float) -> float:
    """Bessel's correction, which is (n − ddof) / n for equal weights."""
    correction = 1 - ddof * squared_shares
    if correction <= 4 * EPSILON:
        raise InertiaError(
            f"a variance with ddof {ddof:g} needs more than {ddof:g} effective row{'' if ddof == 1 else 's'}, and "
            f"this has {1 / squared_shares:.3g}; give more rows, or `ddof=0`"
        )
    return correction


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


def _late_scatter(table: Centred, squares: Floats, divisor: float = 1.0) -> Floats:
    """The matrix that the first reading did without, over `divisor`."""
    scatter = table_moments(table.rows, table.weights).scatter
    scatter *= table.factors
    scatter *= np.reshape(table.factors, (-1, 1))
    if not np.allclose(np.diag(scatter), squares, rtol=1e-9, atol=0):
        raise InertiaError("the table has changed since its PCA, so the covariance is lost; run pca again")
    scatter /= divisor
    return scatter
