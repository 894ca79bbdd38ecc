"""Integers with more digits than a float holds, such as times in nanoseconds, measured from an origin among them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from inertia.base.arrays import LARGE_INTEGER, Floats, is_dask_array
from inertia.bodies.point_rows import map_row_chunks

_LOW_BITS = 2**11 - 1  # without these, a 64-bit integer fits a float's 53


def near_origin(data: Any, rows: Any, weights: Any) -> tuple[Any, Floats]:
    """The `rows` made from `data` less an origin, and that origin. It is 0 but in columns of large integers."""
    origin = np.zeros(rows.shape[1])
    if _is_long(rows) or (rows.dtype == float and _may_hide_integers(data)):
        row = np.asarray(rows[0] if weights is None else _heaviest_row(rows, weights), float)
        large = np.flatnonzero(np.abs(row) >= LARGE_INTEGER).tolist()
        whole = large if _is_long(rows) else [index for index in large if _is_long(_column(data, index))]
        origin[whole] = row[whole]
    return (measured_from(origin, data, rows) if origin.any() else rows), origin


def measured_from(origin: Floats, data: Any, rows: Any) -> Any:
    """`rows − origin`, rounded only after subtracting. A table of integers is not copied."""
    if _is_long(rows):
        return _minus(rows, origin) if is_dask_array(rows) else _Offsets(rows, origin)
    offsets = rows - origin
    for index in np.flatnonzero(np.abs(origin) >= LARGE_INTEGER).tolist() if _may_hide_integers(data) else ():
        if _is_long(column := _column(data, index)):
            offsets[:, index] = _minus(column, origin[index])
    return offsets


class _Offsets:
    """As much of an array as the sums use: its shape, and slices of its rows."""

    dtype, ndim = np.dtype(float), 2

    def __init__(self, rows: NDArray[Any], origin: Floats) -> None:
        self._rows, self._origin, self.shape = rows, origin, rows.shape

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, part: slice) -> Floats:
        return _minus(self._rows[part], self._origin)


def _minus(integers: NDArray[Any], origin: Floats) -> Floats:
    low = integers & _LOW_BITS
    return ((integers - low).astype(float) - origin) + low


def _is_long(values: Any) -> bool:
    return bool(values.dtype.kind in "iu" and values.dtype.itemsize == 8)


def _may_hide_integers(data: Any) -> bool:
    """A frame or a list becomes floats as a whole if any one of its columns is not integers."""
    return hasattr(data, "columns") or isinstance(data, list | tuple)


def _column(data: Any, index: int) -> NDArray[Any]:
    if hasattr(data, "columns"):
        return np.asarray(data.iloc[:, index] if hasattr(data, "iloc") else data[data.columns[index]])
    return np.array([row[index] for row in (data if np.ndim(data[0]) else [data])])


def _heaviest_row(rows: Any, weights: Any) -> NDArray[Any]:
    def heaviest(chunk: NDArray[Any], shares: Any, _: int) -> tuple[float, NDArray[Any]]:
        return shares.max(), chunk[shares.argmax()]

    return max(map_row_chunks(heaviest, rows, weights), key=lambda pair: pair[0])[1]
