"""Tasks on this machine's cores. A process pool would fail every pending task when one worker dies."""

import contextlib
import multiprocessing
import os
import signal
from collections.abc import Generator, Sequence
from multiprocessing.connection import wait
from typing import Any

from inertia.base.errors import InertiaError
from inertia.base.threads import thread_count
from inertia.geometry.integrals import simplex_terms
from inertia.kernels.sums import face_loop
from inertia.kernels.switch import COMPILING, STARTING, forced_backend
from inertia.workflows.batch.task import Row, Task, died, perform

# What the twins save on each file and on each byte of a mesh, in seconds; and how many of them a mesh calls.
FILE_SAVING, BYTE_SAVING, TWINS = 2e-3, 4e-9, 5


def backend_for(tasks: Sequence[Task], jobs: int | None) -> str:
    """One path for the whole batch, so that no row's last digits depend on what its worker did before."""
    size = 0
    for task in tasks:
        with contextlib.suppress(OSError):  # its row will say what is wrong
            size += task.path.stat().st_size
    saving = (FILE_SAVING * len(tasks) + BYTE_SAVING * size) / (jobs or thread_count())
    price = STARTING + (0 if face_loop(simplex_terms).is_cached else TWINS * COMPILING)  # which every worker pays
    return forced_backend() or ("numba" if saving >= price else "numpy")


def _serve(connection: Any, threads: int, backend: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides when to stop
    os.environ.update(INERTIA_THREADS=str(threads), INERTIA_BACKEND=backend)
    with contextlib.suppress(EOFError, OSError):  # the parent has gone
        connection.send(None)  # it is ready
        while True:
            connection.send(perform(connection.recv()))


def run_locally(tasks: Sequence[Task], jobs: int | None, backend: str) -> Generator[tuple[Task, Row], None, None]:
    """Each task with its row, as they finish. A worker holds one task at a time, and is replaced if it dies."""
    context = multiprocessing.get_context("spawn")
    worker_count = min(jobs or thread_count(), len(tasks))
    waiting = list(reversed(tasks))
    processes: dict[Any, Any] = {}
    busy: dict[Any, Task | None] = {}  # None while a worker starts

    def start_worker() -> Any:
        ours, theirs = context.Pipe()
        threads = max(thread_count() // worker_count, 1)
        process = context.Process(target=_serve, args=(theirs, threads, backend), daemon=True)
        process.start()
        theirs.close()
        processes[ours] = process
        return ours

    def stop_worker(connection: Any) -> None:
        process = processes.pop(connection)
        process.kill()
        process.join()
        connection.close()

    try:
        while waiting or any(busy.values()):
            while waiting and len(busy) < worker_count:
                busy[start_worker()] = None
            connection: Any
            for connection in wait(list(busy)):
                task = busy.pop(connection)
                try:
                    row = connection.recv()
                except (EOFError, OSError):
                    if task is None:
                        raise InertiaError(
                            "a worker process ended before it was ready. Each one imports the calling script, so the "
                            'script must be a file, with its work under `if __name__ == "__main__":`'
                        ) from None
                    row = died(task)
                    stop_worker(connection)
                else:
                    if waiting:
                        busy[connection] = waiting.pop()
                        with contextlib.suppress(OSError):  # a dead worker shows as the end of its pipe
                            connection.send(busy[connection])
                if task:
                    yield task, row
    finally:
        for connection in list(processes):
            stop_worker(connection)
