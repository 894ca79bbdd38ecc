"""Runs serial kernels over fixed blocks on all cores. The blocks never depend on the number of threads."""

import functools
import itertools
import os
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

import numpy as np

from inertia.base.errors import InertiaError

Value = TypeVar("Value")

BLOCK = 1 << 16

# glibc gives the memory of a block's temporary arrays back to the system, and faulting it in again doubles the time of
# a sum. It stops once it has seen a larger array freed (mallopt(3), M_MMAP_THRESHOLD). This one is never touched.
np.empty(1 << 23, np.uint8)

_lock = threading.Lock()
_limits: list[Any] = []  # the first caller's limit, then one entry for each caller who came while it held


def thread_count() -> int:
    """INERTIA_THREADS if it is set, and otherwise the cores that this process may use."""
    setting = os.environ.get("INERTIA_THREADS")
    if not setting:
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if not setting.isdecimal() or int(setting) < 1:
        raise InertiaError(f"INERTIA_THREADS must be a positive whole number, not {setting!r}")
    return int(setting)


@functools.cache
def _pool(process: int, workers: int) -> ThreadPoolExecutor:
    # Keyed by process, because a forked child inherits the pool but not its threads.
    return ThreadPoolExecutor(workers, thread_name_prefix="inertia")


def map_blocks(work: Callable[[slice], Value], count: int, block: int = BLOCK) -> list[Value]:
    """`work(rows)` for each run of `block` rows among `count`, in order. Calls may nest."""
    blocks = [slice(start, min(start + block, count)) for start in range(0, count, block)]
    threads = thread_count() if len(blocks) > 1 else 1
    if threads == 1:
        return [work(rows) for rows in blocks]
    results: list[Any] = [None] * len(blocks)
    errors: dict[int, BaseException] = {}
    tickets = itertools.count()

    def drain() -> None:
        while not errors and (index := next(tickets)) < len(blocks):
            try:
                results[index] = work(blocks[index])
            except BaseException as error:
                errors[index] = error

    pool = _pool(os.getpid(), threads - 1)
    others = [pool.submit(drain) for _ in range(min(threads, len(blocks)) - 1)]
    drain()
    for other in others:
        if not other.cancel():
            other.result()
    if errors:
        raise errors[min(errors)]
    return results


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
