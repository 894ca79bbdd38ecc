"""A progress bar for long work."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from inertia.base.results import printable

PATIENCE = 0.5  # seconds; quicker work shows no bar


@contextmanager
def progress(label: str, total: float) -> Iterator[Callable[[float], None]]:
    """Yield a function that takes how much of `total` is done. Nothing is shown unless stderr is a terminal.

    >>> with progress("Counting", 3) as done:
    ...     for count in (1, 2, 3):
    ...         done(count)
    """
    due = time.monotonic() + PATIENCE if sys.stderr is not None and sys.stderr.isatty() else float("inf")
    bar: Any = None

    def done(amount: float) -> None:
        nonlocal bar, due
        if time.monotonic() < due:
            return
        due = time.monotonic() + 0.05
        if bar is None:
            from rich.console import Console
            from rich.markup import escape
            from rich.progress import Progress

            bar = stack.enter_context(Progress(console=Console(stderr=True), transient=True, redirect_stdout=False))
            bar.add_task(escape(printable(label)), total=total, completed=amount)
        bar.update(bar.task_ids[0], completed=amount)

    with ExitStack() as stack:
        yield done
