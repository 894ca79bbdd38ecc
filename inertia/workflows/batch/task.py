"""The work on one file, and the row that it becomes."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from inertia.base.errors import InertiaError

Row = dict[str, Any]


@dataclass(frozen=True)
class Task:
    """`work(path, target, **options)` returns the row's values. Paths are absolute, so any worker finds them."""

    name: str  # the file as the user would write it
    path: Path
    work: Callable[..., Row]
    options: dict[str, Any]
    target: Path | None = None
    others: tuple[tuple[Path, Path | None], ...] = ()  # further files that it reads, and where it writes each

    @property
    def files(self) -> tuple[tuple[Path, Path | None], ...]:
        return ((self.path, self.target), *self.others)

    def row(self, status: str, message: str = "") -> Row:
        return {"file": self.name, "status": status, "message": message}


def perform(task: Task) -> Row:
    """The task's row. Whatever goes wrong costs this file only."""
    try:
        return task.row("ok") | task.work(task.path, task.target, **task.options)
    except InertiaError as error:
        return task.row("refused", error.said_of(task.path))
    except Exception as error:
        return task.row("crashed", f"{type(error).__name__}: {error}")


def died(task: Task) -> Row:
    return task.row("crashed", "the worker died on this file, perhaps for lack of memory; try it alone")
