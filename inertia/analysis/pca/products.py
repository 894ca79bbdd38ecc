"""Matrix products on our own threads, over fixed blocks.

BLAS's threads would leave the centring around each product on one core, and let the rounding depend on their number.
"""

import functools
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from inertia.base.threads import map_blocks, thread_count

Value = TypeVar("Value")

PARTIAL_BYTES = 1 << 28  # the most that the blocks' results may hold at once

_lock = threading.Lock()
_limits: list[Any] = []  # the first caller's limit, then one entry for each caller who came while it held


@functools.cache
def _libraries(with_scipy: bool) -> Any:
    """The BLAS libraries that are loaded. SciPy brings its own, so they are listed again once it is there."""
    import threadpoolctl

    return threadpoolctl.ThreadpoolController().select(user_api="blas")


@contextmanager
def serial_blas() -> Iterator[None]:
    """Hold BLAS to one thread. The setting is the whole process's, so the last caller to leave restores it."""
    with _lock:
        _limits.append(None if _limits else _libraries("scipy.linalg" in sys.modules).limit(limits=1))
    try:
        yield
    finally:
        with _lock:
            if (limit := _limits.pop()) is not None:
                limit.restore_original_limits()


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
