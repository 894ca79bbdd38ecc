"""The rows finished so far, kept beside the output so that an interrupted run resumes."""

import contextlib
import json
from importlib import metadata
from pathlib import Path

from inertia.batch.task import Row, Task
from inertia.errors import naming


class Journal:
    """One line for each finished file. A line counts only for the same file, unchanged, and the same options."""

    def __init__(self, output: Path) -> None:
        self.path = output.with_name(f".{output.name}.resume")
        self._version = metadata.version("inertia")
        self._rows: dict[str, Row] = {}
        self._keys: dict[str, str] = {}
        with naming(self.path), contextlib.suppress(FileNotFoundError), self.path.open("rb") as file:
            for line in file:
                with contextlib.suppress(ValueError, TypeError):  # a line that the interruption cut short
                    key, row = json.loads(line)
                    self._rows[key] = row

    def finished(self, task: Task) -> Row | None:
        """The task's row from an earlier run, if it still holds. Ask before the task runs."""
        try:
            status = task.path.stat()
        except OSError:
            return None
        identity = (self._version, task.work.__name__, task.options, task.name, task.path, task.target)
        key = self._keys[task.name] = repr((*identity, status.st_size, status.st_mtime_ns))
        row = self._rows.get(key)
        is_complete = row is not None and row["status"] == "ok" and (task.target is None or task.target.exists())
        return row if is_complete else None

    def record(self, task: Task, row: Row) -> None:
        if task.name in self._keys:
            with naming(self.path), self.path.open("a", encoding="utf-8") as file:
                file.write("\n" + json.dumps([self._keys[task.name], row]))

    def remove(self) -> None:
        self.path.unlink(missing_ok=True)
