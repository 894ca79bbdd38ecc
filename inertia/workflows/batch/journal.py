"""The rows finished so far, kept beside the output so that an interrupted run resumes."""

import contextlib
import json
import sys
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib import metadata
from pathlib import Path
from typing import Any

import numpy as np

from inertia.base.errors import naming
from inertia.formats.files import digest
from inertia.formats.side_files import side_files
from inertia.workflows.batch.task import Row, Task
from inertia.workflows.catalogue import is_robot

_FILES = "files as they were"  # the key under which a worker sends them with its row
_Files = tuple[tuple[Path, Path | None], ...]


class Journal:
    """One line for each finished file. It counts only while the options, and all that was read and written, hold."""

    def __init__(self, output: Path) -> None:
        self.path = output.with_name(f".{output.name}.resume")
        self._version = metadata.version("inertia")
        self._keys: dict[str, str] = {}
        self._finished: dict[str, tuple[Row, Any]] = {}
        self._written: dict[str, list[str]] = defaultdict(list)  # each output's digests, under any options
        with naming(self.path), contextlib.suppress(FileNotFoundError), self.path.open("rb") as file:
            for line in file:
                with contextlib.suppress(ValueError, TypeError, KeyError):  # cut short, or in another version's form
                    key, target, files, row = json.loads(line)
                    self._written[target] += files["outputs"]
                    self._finished[key] = row, files

    def finished(self, task: Task) -> Row | None:
        """The task's row from an earlier run, if it still holds. Ask before the task runs."""
        options = {name: value for name, value in task.options.items() if name != "overwrite"}
        with np.printoptions(floatmode="unique", threshold=sys.maxsize):
            key = repr((self._version, task.work.__name__, options, task.name, task.path, task.target))
        self._keys[task.name] = key
        if key not in self._finished or is_robot(task.path):  # nothing watches the files that a robot includes
            return None
        row, files = self._finished[key]
        with contextlib.suppress(OSError):
            if files == _read(task.files) | _written(task.files):
                return row
        return None

    def watched(self, task: Task) -> Task:
        """The task, made to report on its files, and told which outputs are its own to replace."""
        own = {"recorded": self._written[str(task.target)]} if task.target else {}
        return replace(task, work=partial(_watching, task.work, task.files), options=task.options | own)

    def record(self, task: Task, row: Row) -> Row:
        """Keep the row of a watched task, and return it without the report on its files."""
        if files := row.pop(_FILES, None):
            with naming(self.path), self.path.open("a", encoding="utf-8") as file:
                file.write("\n" + json.dumps([self._keys[task.name], str(task.target), files, row]))
        return row

    def remove(self) -> None:
        self.path.unlink(missing_ok=True)


def _watching(work: Callable[..., Row], files: _Files, path: Path, target: Path | None, **options: Any) -> Row:
    with naming(path):
        read = _read(files)  # first, so that a change during the work shows later
    return work(path, target, **options) | {_FILES: read | _written(files)}


def _read(files: _Files) -> dict[str, Any]:
    present = [files[0][0], *(path for path, _ in files[1:] if path.exists())]  # the work names any that is missing
    return {"inputs": [_state(file) for path in present for file in (path, *side_files(path))]}


def _written(files: _Files) -> dict[str, Any]:
    targets = [target for _, target in files if target]
    beside = [_state(file) for target in targets for file in side_files(target)]
    return {"outputs": list(map(digest, targets)), "beside": beside}


def _state(path: Path) -> str:
    if sys.platform == "win32":  # it gives the time of creation in place of the time of change
        return f"{path} {digest(path)}"
    # A copy or an unpacked archive may keep the size and the time of modification, but not the time of change.
    status = path.stat()
    return f"{path} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
