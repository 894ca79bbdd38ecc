"""Writing one row for each file, as CSV or JSON Lines."""

import csv
import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO

from inertia.base.errors import as_flags, naming
from inertia.formats.files import Kind, check_outputs, spreadsheet_text, writing
from inertia.workflows.batch.task import Row

STATUS_COLUMNS = ("file", "status", "message")
_SUFFIXES = (".csv", ".jsonl", ".ndjson")
TELLING_COLUMNS = 14  # these many show whose rows they are; later ones depend on the options and the version


@dataclass(frozen=True)
class RowLayout:
    """The CSV columns of a job, and their values in a row whose status is "ok"."""

    columns: tuple[str, ...]
    values: Callable[[Row], Sequence[Any]]


def earlier_rows(rows: Path | None) -> list[Path]:
    """The rows' file if an earlier batch wrote it, so that a folder's scan passes over it. Any other is an input."""
    if rows is None or not rows.is_file():
        return []
    with naming(rows), rows.open("rb") as file:
        return [rows] if file.read(30).startswith((",".join(STATUS_COLUMNS).encode(), b'{"file": ')) else []


def rows_kind(layout: RowLayout, *, json_lines: bool) -> Kind:
    """The rows of this job, and not those of another."""
    name = "a table of rows that this command wrote"

    def has_layout(path: Path) -> bool:
        with path.open("rb") as file:
            try:
                for row in map(json.loads, file):
                    if tuple(row)[:3] != STATUS_COLUMNS:
                        return False
                    if row["status"] == "ok":
                        layout.values(row)
                        break
            except (ValueError, LookupError, TypeError):
                return False
        return True

    header = re.escape(",".join(STATUS_COLUMNS + layout.columns[:TELLING_COLUMNS])) + r"[,\r\n]"
    return Kind(name, has_layout, suffixes=_SUFFIXES) if json_lines else Kind.headed(name, header)


def check_rows(path: Path, layout: RowLayout, *, inputs: Sequence[Path], overwrite: bool) -> None:
    """Refuse, before the work, a name that `save_rows` would refuse."""
    check_outputs((path, rows_kind(layout, json_lines=_is_json(path))), inputs=inputs, overwrite=overwrite)


def save_rows(rows: Sequence[Row], layout: RowLayout, path: Path, *, inputs: Sequence[Path], overwrite: bool) -> None:
    with (
        writing(path, rows_kind(layout, json_lines=_is_json(path)), inputs=inputs, overwrite=overwrite) as scratch,
        scratch.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file,
    ):
        write_rows(rows, layout, file, json_lines=_is_json(path))


def _is_json(path: Path) -> bool:
    return path.suffix.lower() != ".csv"


def write_rows(rows: Sequence[Row], layout: RowLayout, file: TextIO, *, json_lines: bool) -> None:
    """Messages name options as the command line does."""
    rows = [row | {"message": as_flags(row["message"])} for row in rows]
    if json_lines:
        file.writelines(json.dumps(row, allow_nan=False) + "\n" for row in rows)
        return
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(STATUS_COLUMNS + layout.columns)
    for row in rows:
        values = layout.values(row) if row["status"] == "ok" else [None] * len(layout.columns)
        cells = [*(row[name] for name in STATUS_COLUMNS), *values]
        writer.writerow(spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in cells)
