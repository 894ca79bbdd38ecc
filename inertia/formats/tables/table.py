"""A table of numbers and labels, whatever its columns mean and whatever file holds it."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from inertia.base.arrays import Ints
from inertia.base.errors import InertiaError
from inertia.base.results import counted
from inertia.formats.source import quoted
from inertia.formats.tables.cells import MissingValueError, Notation, Row, is_missing, is_number
from inertia.formats.tables.header import find_header
from inertia.formats.tables.layout import Column, find_columns, layout_notes, refuse_data_above, take_count, typical_row
from inertia.formats.tables.summaries import KEPT_ROWS, SummaryCheck

CHUNK_CELLS = 1 << 18

_SUMMARY_WORDS = (
    "total sum mean average avg gesamt somme cent cg σ mittelwert moyenne sd std deviation variance min max median"
)
# A subtotal may be of any rows, so values cannot clear a row that is plainly labelled as one.
_TOTAL = re.compile(r"(grand |sub-?)?(totals?|sum(s|me|a)?|gesamt|somme|σ)\b")
_PLAIN_MEAN = re.compile(r"(grand )?(mean|average|avg)\b(?! [a-z]{3})")
MEAN = re.compile(r"\b(mean|average|avg|mittelwert|moyenne|cent(re|er|roid)|cg)\b")
_RANK = r"median|(?<![(\[/_])(?<!\d )(min|max)(imum)?"  # and not the minutes of "10 min" or "t (min)"
_STATISTIC = rf"mittelwert|moyenne|sd|std\w*|deviation|variance|{_RANK}"
_SUMMARY = re.compile(rf"\b({_TOTAL.pattern}|{_STATISTIC}|cent(re|er) of \w+|centroid)\b")


def mentions_summary(text: str) -> bool:
    """Whether the text may hold a totals row. The plain search comes first, as it is much faster."""
    lower = text.lower()
    return any(word in lower for word in _SUMMARY_WORDS.split()) and bool(_SUMMARY.search(lower) or MEAN.search(lower))


class Chunk(NamedTuple):
    """Some consecutive rows."""

    values: NDArray[Any]  # finite or, with `reads_gaps`, NaN; one column for each that was asked for
    lines: Ints  # each row's line in the file, from 1
    labels: NDArray[np.object_]  # text, one column for each that was asked for


class DataTable(ABC):
    """The columns are known from the head of the file; the rows are read when they are asked for."""

    columns: tuple[Column, ...]
    notes: list[str]  # how the file was read; complete once its rows have been
    preamble = ""  # the titles and comments above the table
    row_word = "line"
    notation = Notation(".")
    is_scan = False  # a scanner's program wrote it, so its other columns say nothing of mass
    stated_rows: int | None = None  # what a count line or a binary header promises
    reads_gaps = False  # whether a missing value becomes NaN, and is not refused

    @property
    def numeric_columns(self) -> list[Column]:
        return [column for column in self.columns if column.kind == "number"]

    @property
    def label_columns(self) -> list[Column]:
        return [column for column in self.columns if column.kind == "label"]

    @property
    def has_header(self) -> bool:
        return any(column.title for column in self.columns)

    def columns_besides(self, used: Iterable[Column]) -> list[Column]:
        """The others that hold anything."""
        indices = {column.index for column in used}
        return [column for column in self.columns if column.index not in indices and column.kind != "blank"]

    def titled(self, name: str) -> list[Column]:
        """The columns with this title, with or without its unit. The letter case decides only among several."""
        found = [c for c in self.columns if name and name.casefold() in (c.name.casefold(), c.title.casefold())]
        return [column for column in found if name in (column.name, column.title)] or found

    @abstractmethod
    def chunks(self, numbers: Sequence[Column], labels: Sequence[Column] = ()) -> Iterator[Chunk]:
        """The rows, in bounded memory. A cell of `numbers` that is no finite number is refused by its line."""

    def _finite_chunk(self, values: NDArray[Any], texts: NDArray[Any], numbers: Sequence[Column], first: int) -> Chunk:
        """A binary file's rows, numbered from `first`. The first value that may not be read is refused."""
        if not (np.isfinite(values.min()) and np.isfinite(values.max())):
            for row, index in np.argwhere(np.isinf(values) if self.reads_gaps else ~np.isfinite(values)):
                value = values[row, index]
                raise (MissingValueError if np.isnan(value) else InertiaError)(
                    f"row {first + row}: {numbers[index]} has {value} (counting both from 1), so it is empty or not "
                    "finite; fill it in"
                )
        lines = np.arange(first, first + len(values))
        if len(values) == self.stated_rows and values.size <= CHUNK_CELLS:  # a larger one would be read much slower
            summaries = SummaryCheck(values[0].astype(float))
            summaries.add(values, lines)
            summaries.refuse(self.row_word)
        return Chunk(values, lines, texts)

    def read(self, numbers: Sequence[Column], labels: Sequence[Column] = ()) -> Chunk:
        """All the rows at once."""
        return Chunk(*map(np.concatenate, zip(*self.chunks(numbers, labels), strict=True)))


class CellTable(DataTable):
    """A table that people typed or a program printed, so that each cell has to be interpreted."""

    def __init__(self, head: list[Row], delimiter: str) -> None:
        """`head` is the file's first rows. `delimiter` is " " for runs of white space, and "" for a workbook."""
        typical, start = typical_row(head)
        header = find_header(head, typical, start, delimiter)
        self.stated_rows = take_count(header, head, typical)
        body = [row for row in head[header.end :] if not row.is_comment]
        if not body:
            raise InertiaError("there are no rows under the header; add some")
        self.first_line = body[0].line
        self.columns = find_columns(header, body, typical)
        captions = [row for row in head[: header.index] if not row.is_comment]
        refuse_data_above(captions, typical)
        self.notation = Notation.of((column.sample for column in self.numeric_columns), delimiter)
        self.notes = layout_notes(captions, header, self.notation)
        self.preamble = " ".join(cell for row in head[: header.index] for cell in row.cells)
        self._least_cells = max((column.index + 1 for column in self.numeric_columns), default=0)
        self._unnamed_blanks = [column.index for column in self.columns if column.kind == "blank" and not column.title]
        self._remark: Row | None = None  # text under the last row so far
        self._comments = 0
        self._named_lines: list[int] = []  # the lines whose labels suggest a statistic or a centre
        self._ranked_lines: list[int] = []  # or a median or an extreme
        self._mean_lines: dict[str, list[int]] = {}  # by label
        self._cells: dict[int, list[str]] = {}  # of the first lines
        self._plain_mean: int | None = None  # the line of a label that is just Mean or the like

    @abstractmethod
    def _chunks(self, numbers: Sequence[Column], labels: Sequence[Column]) -> Iterator[Chunk]: ...

    def chunks(self, numbers: Sequence[Column], labels: Sequence[Column] = ()) -> Iterator[Chunk]:
        self._remark, self._comments, self._named_lines, self._ranked_lines = None, 0, [], []
        count, summaries, self._mean_lines, self._cells, self._plain_mean = 0, None, {}, {}, None
        for chunk in self._chunks(numbers, labels):
            if len(chunk.values):
                count, summaries = count + len(chunk.values), summaries or SummaryCheck(chunk.values[0])
                summaries.add(chunk.values, chunk.lines)
                yield chunk
        if not summaries:
            raise InertiaError("there are no rows of numbers under the header; add some")
        if self.stated_rows not in (None, count):
            raise InertiaError(
                f"the lone number above {self.row_word} {self.first_line} gives a count of {self.stated_rows:,} rows, "
                f"but {count:,} follow; export the file again if it is truncated, or correct or delete that line"
            )
        if numbers:
            summaries.refuse(self.row_word, self._named_lines, self._ranked_lines)
            summaries.refuse_means(self.row_word, self._mean_lines.values(), self._cells)
            if self._plain_mean and count > KEPT_ROWS:
                raise InertiaError(
                    f"{self.row_word} {self._plain_mean} is labelled as a mean, and more than {KEPT_ROWS:,} rows are "
                    "too many to check that; delete it, or rename it if it is data"
                )
        notes = [f"lines skipped as comments among the rows: {self._comments:,}"] if self._comments else []
        if self._remark:
            notes.append(f"the text from {self.row_word} {self._remark.line} on was read as a remark")
        self.notes = [*dict.fromkeys(self.notes + notes)]

    def _interpret(self, rows: Iterable[Row], numbers: Sequence[Column], labels: Sequence[Column]) -> Chunk:
        values, lines, texts = [], [], []
        for row in rows:
            if row.is_comment:
                self._comments += 1
            elif self._is_remark(row):
                self._remark = self._remark or row
            else:
                if self._remark:  # it may have started another table
                    raise InertiaError(
                        f"{self.row_word} {self._remark.line} has the text {quoted(self._remark.text)} among the rows "
                        "of numbers; delete it, or save each table in its own file"
                    )
                cells = self._checked_cells(row)
                values.append([self._number(cells[column.index], row.line, column) for column in numbers])
                texts.append([cells[column.index] for column in labels])
                lines.append(row.line)
        return Chunk(
            np.array(values, float).reshape(len(lines), len(numbers)),
            np.array(lines, int),
            np.array(texts, object).reshape(len(lines), len(labels)),
        )

    def _is_remark(self, row: Row) -> bool:
        """Whether it is a sentence, and not a label whose numbers are missing."""
        filled = [cell for cell in row.cells if cell]
        if all(map(is_missing, filled)) or row.holds_numbers(len(self.numeric_columns) - 1):
            return False
        if any(map(is_number, filled[:1])) or sum(map(is_number, filled)) > (
            self._least_cells > 2 and ":" in filled[0]
        ):
            return False
        text = row.text
        is_sentence = (":" in text or text.count(" ") > 1) and len(filled) != len(self.columns)
        is_summary = _TOTAL.match(text.lower()) or _PLAIN_MEAN.match(text.lower())
        return not is_summary and (is_sentence or (len(filled) == 1 and not self.label_columns))

    def _checked_cells(self, row: Row) -> list[str]:
        place, width = f"{self.row_word} {row.line}", len(self.columns)
        label = next((cell for cell in row.cells if cell and not is_number(cell)), "")
        if _SUMMARY.match(label.lower()) and self._may_be_summary(row, label):
            if _TOTAL.match(label.lower()):
                raise InertiaError(
                    f"{place} looks like a totals row ({quoted(label)}); delete it, or rename it if it is data"
                )
            (self._ranked_lines if re.match(_RANK, label.lower()) else self._named_lines).append(row.line)
        if len(self._cells) < KEPT_ROWS:
            self._cells[row.line] = row.cells
        if label and (name := next((cell for cell in row.cells if MEAN.search(cell.lower())), "")):
            self._mean_lines.setdefault(name, []).append(row.line)
            if _PLAIN_MEAN.match(name.lower()) and self._may_be_summary(row, name):
                self._plain_mean = row.line
        if row.width < self._least_cells or any(row.cells[width:]):
            raise InertiaError(
                f"{place} has {counted(row.width, 'cell')} where the table has {width} columns; use one separator in "
                "all the rows, put quotes around a cell that holds it, and start a remark with #"
            )
        cells = row.cells + [""] * (width - row.width)
        for index in self._unnamed_blanks:
            if is_number(cells[index]):
                raise InertiaError(
                    f"{place} has a number in column {index + 1}, which is empty above; name or clear it"
                )
        return cells

    def _may_be_summary(self, row: Row, label: str) -> bool:
        """A word such as "average" is a category, not a summary, where it recurs in its column."""
        index = row.cells.index(label)
        return index >= len(self.columns) or self.columns[index].sample.count(label) < 2 or "total" in label.lower()

    def _number(self, cell: str, line: int, column: Column) -> float:
        if self.reads_gaps and is_missing(cell):
            return np.nan
        try:
            return self.notation.read(cell)
        except InertiaError as error:
            raise type(error)(f"{self.row_word} {line}: {column} {error}") from None
