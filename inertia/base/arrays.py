"""Checks on the numbers that callers pass in."""

from collections.abc import Collection
from functools import partial
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from inertia.base.errors import InertiaError
from inertia.base.threads import map_blocks

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]

EPSILON = float(np.finfo(float).eps)
# Floats lose an integer's last digits past 2⁵³. A column that gets there from under this spreads too widely to mind.
LARGE_INTEGER = 2.0**52
TINY = float(np.finfo(float).tiny)  # added to a divisor that may be 0, it changes no other
SINGLE_ROUNDING = 3e-7  # of a length: how far single precision, which most mesh files have, may move a vertex


def real_array(values: ArrayLike, name: str) -> NDArray[Any]:
    """The values as an array of real numbers, in their own type and without a copy where possible."""
    if values is None:  # NumPy would make it NaN
        raise InertiaError(f"{name} must be numbers, not None")
    if is_dask_array(values):
        values = cast(Any, values).compute()  # NumPy's own conversion would drop a mask
    if _has_masked(values) or (isinstance(values, list | tuple) and any(map(_has_masked, values))):
        raise InertiaError(f"{name} has masked entries; fill them or leave their rows out")
    try:
        array = np.asarray(values)
        if array.dtype.kind in "OUS":
            array = array.astype(float)
    except (TypeError, ValueError) as error:
        if is_symbolic(values):
            raise InertiaError(f"{name} must be numbers; for SymPy's symbols, use inertia.symbolic") from error
        if isinstance(values, str):
            raise InertiaError(f"{name} must be given in numbers alone, not as the text {values!r}") from error
        if not isinstance(values, Collection):
            raise InertiaError(f"{name} must be numbers, not this {type(values).__name__}") from error
        raise InertiaError(f"{name} must be numbers, in rows of equal length ({error})") from error
    if array.dtype.kind not in "biuf":
        raise InertiaError(f"{name} must be real numbers, not {array.dtype}")
    return array


def is_symbolic(values: Any) -> bool:
    """Whether it is SymPy's, or holds something that is. SymPy need not be installed."""
    if isinstance(values, np.ndarray) and values.dtype == object:
        values = values.tolist()
    if isinstance(values, list | tuple):
        return any(map(is_symbolic, values))
    return hasattr(values, "free_symbols")


def _has_masked(values: Any) -> bool:
    return isinstance(values, np.ndarray) and hasattr(values, "mask") and bool(values.mask.any())


def is_dask_array(values: Any) -> bool:
    return type(values).__module__.startswith("dask.array")


def real_rows(values: Any, name: str) -> Any:
    """As `real_array`, but a Dask array stays lazy, with its chunks' sizes known. Each is checked as it is read."""
    if not is_dask_array(values):
        return real_array(values, name)
    if values.dtype.kind not in "biuf":
        raise InertiaError(f"{name} must be real numbers, not {values.dtype}")
    values = values.copy().compute_chunk_sizes() if np.isnan(values.shape).any() else values
    return values.map_blocks(partial(real_array, name=name), meta=np.empty((0,) * values.ndim, values.dtype))


def require_finite(array: NDArray[Any], name: str, first_row: int = 0) -> None:
    """Refuse NaN and infinity, giving the index of the first."""
    finite = np.isfinite(array)
    if not finite.all():
        index = np.unravel_index(finite.argmin(), array.shape)
        place = f" at row {index[0] + first_row}" if index else ""
        place += f", column {index[1]}" if len(index) > 1 else ""
        place += " (counting from 0)" if index else ""
        raise InertiaError(f"{name} has {array[index]}{place}; every value must be finite")


def finite_array(values: ArrayLike, name: str, shape: tuple[int, ...] | None = None) -> Floats:
    """A float64 copy of the values, which must be finite and of the given shape."""
    array = np.array(real_array(values, name), dtype=float, order="C")
    if shape is not None and array.shape != shape:
        raise InertiaError(f"{name} must be {in_words(shape)}, not {in_words(array.shape)}")
    require_finite(array, name)
    return array


def in_words(shape: tuple[int, ...]) -> str:
    """What an array of this shape is, for a reader who does not know NumPy's notation."""
    if len(shape) == 1:
        return f"a list of {shape[0]} number{'s' * (shape[0] != 1)}"
    return f"an array of shape {shape}" if shape else "one number"


def positive_number(value: Any, name: str) -> float:
    number = float(finite_array(value, name, ()))
    if number <= 0:
        raise InertiaError(f"{name} must be positive, not {number:g}")
    return number


def linear_map(vectors: NDArray[Any], matrix: Floats) -> Floats:
    """`vectors @ matrix.T`. Unlike that product, it gives equal vertices equal bits, so no seam opens."""
    flat = vectors.reshape(-1, 3)
    mapped = np.zeros(flat.shape)

    def map_block(rows: slice) -> None:
        x, y, z = flat[rows].T.astype(float, order="C")
        mapped[rows] += (matrix[:, :1] * x + matrix[:, 1:2] * y + matrix[:, 2:] * z).T

    map_blocks(map_block, len(flat), 1 << 13)
    return mapped.reshape(vectors.shape)


def unit_vector(values: ArrayLike, name: str) -> Floats:
    vector = finite_array(values, name, (3,))
    if not vector.any():
        raise InertiaError(f"{name} is a direction, so it cannot be zero")
    vector /= np.abs(vector).max()
    return vector / np.linalg.norm(vector)
