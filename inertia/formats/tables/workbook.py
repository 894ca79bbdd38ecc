"""Tables in Excel workbooks."""

import itertools
import warnings
import zipfile
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.worksheet.formula import ArrayFormula, DataTableFormula

from inertia.base.errors import InertiaError
from inertia.formats.source import quoted, refusing
from inertia.formats.tables.cells import Exact, Row
from inertia.formats.tables.layout import HEAD_CELLS, HEAD_ROWS, Column
from inertia.formats.tables.table import CHUNK_CELLS, CellTable, Chunk

WORKBOOK_LIMIT = 1 << 30  # bytes, unpacked
ROW_LIMIT = 1 << 20  # Excel's own
_DAMAGED = "this is not an xlsx workbook, or is damaged or has a password; save it again"


class WorkbookTable(CellTable):
    """The sheet named `only`, or else the one visible sheet that holds rows of numbers."""

    row_word = "row"

    def __init__(self, path: Path, only: str | None = None) -> None:
        self.path = path
        with _refusing_damage(), _open(path, values=True) as book:
            heads = {sheet.title: _head(_rows(sheet)) for sheet in book.worksheets if only in (None, sheet.title)}
            hidden = [sheet.title for sheet in book.worksheets if sheet.sheet_state != "visible"]
        tables = [name for name, head in heads.items() if any(len(row.numeric) > 1 for row in head)]
        unseen, tables = [name for name in tables if name in hidden], [name for name in tables if name not in hidden]
        if unseen and not tables:
            raise InertiaError(f"only the hidden sheet {quoted(unseen[0])} has rows of numbers; unhide it to use it")
        if len(tables) > 1:
            raise InertiaError(
                f"several sheets hold tables ({', '.join(map(quoted, tables))}); save the one you mean in its own file"
            )
        if not tables:
            raise InertiaError("no sheet has rows of numbers; if they are formulas, save it from a spreadsheet program")
        self.sheet = tables[0]
        head = heads[self.sheet]
        self._width = max(row.width for row in head)
        super().__init__([self._padded(row) for row in head], "")
        if len(heads) > 1:
            self.notes.append(
                f"read sheet {quoted(self.sheet)}, the only {'visible ' * bool(unseen)}one with rows of numbers"
            )

    def _padded(self, row: Row) -> Row:
        return Row(row.line, row.cells + [""] * (self._width - row.width))

    def _chunks(self, numbers: Sequence[Column], labels: Sequence[Column]) -> Iterator[Chunk]:
        with closing(self._data_rows()) as rows:
            while True:
                with _refusing_damage():
                    batch = list(itertools.islice(rows, CHUNK_CELLS // self._width))
                if not batch:
                    return
                yield self._interpret(batch, numbers, labels)

    def _data_rows(self) -> Generator[Row, None, None]:
        """Formulas give their stored values. A row of formulas that has none would otherwise pass for empty."""
        with _open(self.path, values=False) as formulas, _open(self.path, values=True) as values:
            computed, stored = _rows(values[self.sheet], keep_empty=True), Row(0, [])
            for row in _rows(formulas[self.sheet]):
                if any(cell.startswith("=") for cell in row.cells):
                    while stored.line < row.line:
                        stored = next(computed)
                    if not stored.cells and not any('""' in cell for cell in row.cells):
                        raise InertiaError(
                            f"row {row.line} has formulas but not their results; save it from a spreadsheet program"
                        )
                    row = stored
                if row.cells and row.line >= self.first_line:
                    yield self._padded(row)


def sheet_tables(path: Path) -> dict[str, WorkbookTable]:
    """Each visible sheet that holds a table, by its name."""
    tables = {}
    with _refusing_damage(), _open(path, values=True) as book:
        names = book.sheetnames
    for name in names:
        with suppress(InertiaError):
            tables[name] = WorkbookTable(path, name)
    return tables


@contextmanager
def _open(path: Path, *, values: bool) -> Iterator[Any]:
    with zipfile.ZipFile(path) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > WORKBOOK_LIMIT:
            raise InertiaError(f"it unpacks to more than the limit of {WORKBOOK_LIMIT >> 30} GiB; save it as CSV")
    with path.open("rb") as file, closing(openpyxl.load_workbook(file, True, data_only=values)) as book:
        yield book


@contextmanager
def _refusing_damage() -> Iterator[None]:
    """openpyxl lets through whatever its parsers raise. It warns of styles and extensions, which hold no data."""
    with refusing(_DAMAGED, Exception), warnings.catch_warnings(action="ignore"):
        yield


def _rows(sheet: Any, *, keep_empty: bool = False) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs store a range that is too small
    for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
        if line > ROW_LIMIT:
            raise InertiaError(f"the sheet has more than the limit of {ROW_LIMIT:,} rows; save it as CSV")
        cells = [_text(value) for value in values]
        while cells and not cells[-1]:
            cells.pop()
        if cells or keep_empty:
            yield Row(line, cells)


def _text(value: Any) -> str:
    if type(value) in (int, float):
        return Exact(repr(value))
    if isinstance(value, ArrayFormula | DataTableFormula):
        return "="
    return "" if value is None else str(value).strip()


def _head(rows: Iterator[Row]) -> list[Row]:
    head, cells = [], 0
    for row in itertools.islice(rows, HEAD_ROWS):
        head.append(row)
        cells += row.width
        if cells > HEAD_CELLS and len(head) > 7:
            break
    return head
