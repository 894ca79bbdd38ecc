"""Work on an array's rows, chunk by chunk: here for NumPy's arrays, and wherever Dask keeps its own."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from inertia.base.arrays import is_dask_array

Value = TypeVar("Value")

CHUNK_ROWS = 1 << 24  # keeps the partial sums of a memory-mapped array from growing with it
FAN_IN = 4


def map_row_chunks(
    work: Callable[[NDArray[Any], NDArray[Any] | None, int], Value],
    rows: Any,
    weights: Any,
    combine: Callable[[Sequence[Value]], Value] | None = None,
) -> list[Value]:
    """`work(rows, weights, first_row)` for each chunk that has rows, in order. `weights` may be None.

    With `combine`, Dask's workers merge neighbouring results, so that few come back however many chunks there are.
    """
    if not (is_dask_array(rows) or is_dask_array(weights)):
        chunks = [slice(start, start + CHUNK_ROWS) for start in range(0, len(rows), CHUNK_ROWS)]
        return [work(rows[chunk], None if weights is None else weights[chunk], chunk.start) for chunk in chunks]
    import dask
    import dask.array

    rows = dask.array.asarray(rows).rechunk({1: -1})
    sizes = rows.chunks[0]
    weight_chunks = (
        [None] * len(sizes) if weights is None else dask.array.asarray(weights).rechunk((sizes,)).to_delayed()
    )
    starts = (np.cumsum(sizes) - sizes).tolist()
    parts = zip(rows.to_delayed().ravel(), weight_chunks, starts, sizes, strict=True)
    results = [dask.delayed(work)(*arguments) for *arguments, size in parts if size]
    while combine and len(results) > FAN_IN:
        results = [dask.delayed(combine)(results[start : start + FAN_IN]) for start in range(0, len(results), FAN_IN)]
    return list(dask.compute(*results))
