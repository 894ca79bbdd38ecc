"""Tasks on this machine's cores. A process pool would fail every pending task when one worker dies."""

import contextlib
import multiprocessing
import os
import signal
from collections.abc import Generator, Sequence
from multiprocessing.connection import wait
from typing import Any

from inertia.batch.task import Row, Task, died, perform
from inertia.kernels.threads import thread_count


def _serve(connection: Any, threads: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides when to stop
    os.environ["INERTIA_THREADS"] = str(threads)
    with contextlib.suppress(EOFError, OSError):  # the parent has gone
        while True:
            connection.send(perform(connection.recv()))


def run_locally(tasks: Sequence[Task], jobs: int | None) -> Generator[tuple[Task, Row], None, None]:
    """Each task with its row, as they finish. A worker holds one task at a time, and is replaced if it dies."""
    context = multiprocessing.get_context("spawn")
    worker_count = min(jobs or thread_count(), len(tasks))
    waiting = list(reversed(tasks))
    processes: dict[Any, Any] = {}
    busy: dict[Any, Task] = {}

    def start_worker() -> Any:
        ours, theirs = context.Pipe()
        threads = max(thread_count() // worker_count, 1)
        process = context.Process(target=_serve, args=(theirs, threads), daemon=True)
        process.start()
        theirs.close()
        processes[ours] = process
        return ours

    def stop_worker(connection: Any) -> None:
        process = processes.pop(connection)
        process.kill()
        process.join()
        connection.close()

    def hand_over(connection: Any) -> None:
        busy[connection] = waiting.pop()
        with contextlib.suppress(OSError):  # a dead worker shows as the end of its pipe, below
            connection.send(busy[connection])

    try:
        while waiting or busy:
            while waiting and len(busy) < worker_count:
                hand_over(start_worker())
            connection: Any
            for connection in wait(list(busy)):
                task = busy.pop(connection)
                try:
                    row = connection.recv()
                except (EOFError, OSError):
                    row = died(task)
                    stop_worker(connection)
                else:
                    if waiting:
                        hand_over(connection)
                yield task, row
    finally:
        for connection in list(processes):
            stop_worker(connection)
