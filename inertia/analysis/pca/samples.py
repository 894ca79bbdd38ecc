"""Taking a table of samples from an array or a data frame."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from inertia.base.arrays import is_dask_array, real_array, real_rows
from inertia.base.errors import InertiaError
from inertia.base.results import counted


def column_names(data: Any) -> tuple[str, ...] | None:
    return tuple(map(str, data.columns)) if hasattr(data, "columns") else None


def numbers_of(data: Any, name: str) -> NDArray[Any]:
    """The values, without a copy where possible. A frame's column that is not numbers is refused by its name."""
    if hasattr(data, "toarray"):
        raise InertiaError(f"{name} is sparse, and centring would fill it in; give data.toarray()")
    try:
        return real_array(data, name)
    except InertiaError:
        for column in getattr(data, "columns", ()):
            for row, value in enumerate(data[column]):
                try:
                    float(value)
                except (TypeError, ValueError):
                    raise InertiaError(
                        f"{name} has {value!r} at row {row} (counting from 0), column {column!r}, which is not a "
                        "number; correct it, or leave that column out"
                    ) from None
        raise


def weighted_rows(data: Any, weights: ArrayLike | None) -> tuple[NDArray[Any], NDArray[Any] | None]:
    """The rows and their weights, with their shapes checked. Their values are checked as they are summed.

    Dask arrays stay lazy.
    """
    if isinstance(data, str) or hasattr(data, "__fspath__"):
        raise InertiaError("give the numbers, not a file's name; read a body with load(path), or a table with pandas")
    rows = real_rows(data, "the table") if is_dask_array(data) else numbers_of(data, "the table")
    if rows.size == 0:
        raise InertiaError("the table is empty; give a row for each sample")
    if rows.ndim != 2:
        raise InertiaError(f"the table must have a row for each sample, in the shape (n, d), not {rows.shape}")
    if weights is None:
        return rows, None
    shares = real_rows(weights, "weights")
    if shares.shape != (len(rows),):
        raise InertiaError(f"{counted(len(rows), 'row')} need weights of shape {rows.shape[:1]}, not {shares.shape}")
    return rows, shares


def in_fitted_order(data: Any, columns: tuple[str, ...] | None) -> Any:
    """A frame's columns by the names that were fitted. Anything else is taken in its own order."""
    names = column_names(data)
    if columns is None or names is None or names == columns:
        return data
    for column in columns:
        if names.count(column) != 1:
            raise InertiaError(f"the table must have one column named {column!r}, as the fitted one had; rename it")
    labels = np.fromiter(data.columns, object)
    return data[[labels[names.index(column)] for column in columns]]
