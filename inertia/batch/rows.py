"""Writing one row for each file, as CSV or JSON Lines."""

import csv
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO

from inertia.batch.task import Row
from inertia.errors import InertiaError
from inertia.files import spreadsheet_text

STATUS_COLUMNS = ("file", "status", "message")


@dataclass(frozen=True)
class Layout:
    """The CSV columns of a job, and their values in a row whose status is "ok"."""

    columns: tuple[str, ...]
    values: Callable[[Row], Sequence[Any]]


def is_json_lines(path: Path) -> bool:
    if path.suffix.lower() not in (".csv", ".jsonl", ".ndjson"):
        raise InertiaError(f"{path}: end the name of the rows' file in .csv or .jsonl")
    return path.suffix.lower() != ".csv"


def holds_rows(path: Path) -> bool:
    """Whether an earlier batch wrote this file."""
    with path.open("rb") as file:
        return file.read(30).startswith((",".join(STATUS_COLUMNS).encode(), b'{"file": '))


def write_rows(rows: Sequence[Row], layout: Layout, file: TextIO, *, json_lines: bool) -> None:
    if json_lines:
        file.writelines(json.dumps(row, allow_nan=False) + "\n" for row in rows)
        return
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(STATUS_COLUMNS + layout.columns)
    for row in rows:
        values = layout.values(row) if row["status"] == "ok" else [None] * len(layout.columns)
        cells = [*(row[name] for name in STATUS_COLUMNS), *values]
        writer.writerow(spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in cells)
