"""Where the rows of a set of points are kept: in arrays, in a file that is read again, or in Dask's chunks."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from inertia.base.arrays import is_dask_array, real_rows
from inertia.base.errors import InertiaError

Value = TypeVar("Value")
Points = tuple[NDArray[Any], NDArray[Any] | None]  # positions and masses
Work = Callable[[NDArray[Any], NDArray[Any] | None, int], Value]  # on a chunk's rows, weights and first row number

# Arrays with more rows than this are read in place, since copying them would cost more than summing them.
COPY_LIMIT = 1_000_000
CHUNK_ROWS = 1 << 24  # keeps the partial sums of a memory-mapped array from growing with it
FAN_IN = 4


class ArrayRows:
    """NumPy arrays, which may be memory-mapped, or Dask arrays."""

    def __init__(self, positions: Any, masses: Any) -> None:
        positions, masses = real_rows(positions, "positions"), None if masses is None else real_rows(masses, "masses")
        if 0 in positions.shape:
            raise InertiaError("there are no points; give at least one")
        if positions.ndim != 2 or positions.shape[1] not in (2, 3):
            raise InertiaError(f"positions must have one row for each point, (n, 2) or (n, 3), not {positions.shape}")
        if masses is not None and masses.shape != positions.shape[:1]:
            raise InertiaError(
                f"masses must have the shape {positions.shape[:1]}, one for each point, not {masses.shape}"
            )
        if positions.size <= 3 * COPY_LIMIT:
            positions, masses = positions.copy(), None if masses is None else masses.copy()
        self._arrays = positions, masses
        self.weighed, self.in_memory = masses is not None, not any(map(is_dask_array, self._arrays))

    def map(self, work: Work[Value]) -> list[Value]:
        return map_row_chunks(work, *self._arrays)


class StreamedRows:
    """Chunks that `read` produces anew for each pass, so that only one is in memory."""

    in_memory = False

    def __init__(self, read: Callable[[], Iterable[Points]], *, weighed: bool) -> None:
        self._read, self.weighed = read, weighed

    def map(self, work: Work[Value]) -> list[Value]:
        results, first_row = [], 0
        for positions, masses in self._read():
            results.append(work(positions, masses, first_row))
            first_row += len(positions)
        return results


def map_row_chunks(
    work: Work[Value],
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
