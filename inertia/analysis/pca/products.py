"""Matrix products on our own threads, over fixed blocks.

BLAS's threads would leave the centring around each product on one core, and let the rounding depend on their number.
"""

from collections.abc import Callable, Iterator
from typing import TypeVar

from inertia.base.threads import map_blocks, serial_blas, thread_count

Value = TypeVar("Value")

PARTIAL_BYTES = 1 << 28  # the most that the blocks' results may hold at once


def each_product(work: Callable[[slice], Value], count: int, block: int, result_bytes: int) -> Iterator[Value]:
    """As `map_blocks`, for work that calls BLAS, with only a few of its results in memory at a time."""
    if count <= block:
        yield work(slice(0, count))
        return
    batch = block * max(min(PARTIAL_BYTES // (result_bytes + 1), 8 * thread_count()), 1)
    for start in range(0, count, batch):

        def shifted(rows: slice, start: int = start) -> Value:
            return work(slice(start + rows.start, start + rows.stop))

        with serial_blas():
            results = map_blocks(shifted, min(batch, count - start), block)
        yield from results
