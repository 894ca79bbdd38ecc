"""Tables in text: CSV with any usual separator, and columns between spaces."""

import csv
import itertools
import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TextIO

import numpy as np
from numpy.typing import NDArray

from inertia.base.arrays import Floats, Ints
from inertia.base.errors import InertiaError
from inertia.base.threads import map_blocks
from inertia.formats.decoding import open_text
from inertia.formats.source import BLOCK_BYTES
from inertia.formats.tables.cells import Row, is_number
from inertia.formats.tables.layout import HEAD_ROWS, Column
from inertia.formats.tables.table import CellTable, Chunk, mentions_summary
from inertia.kernels.rows import BLANK, LABEL, UNUSED_NUMBER, fill_rows, read_rows
from inertia.kernels.switch import choose

HEAD_CHARACTERS = 1 << 19
CHUNK_CHARACTERS = 1 << 20
LINE_LIMIT = 1 << 26
BYTES_PER_SECOND = 1.5e8  # that the compiled reader saves

# A spreadsheet's errors, such as #N/A and #REF!, are cells.
_COMMENT = re.compile(r"\s*(?:#(?!N/A|DIV/0!|[A-Z]+[!?]|[,;\t|])|%|//)+")
_CLOUDCOMPARE = re.compile(r'"?//X\W+Y\W+Z\b|.*\bZ\W+Y\W+?//X\b', re.I)
_NUMBERED = re.compile(r"\s*#\d")
_RULE = re.compile(r"[\s|+:,;]*[-=_]{3}[-=_\s|+:,;]*|```\w*")
_WORD = re.compile(r'"([^"]*)"(?!\S)|(\S+)')
_RUN_TOGETHER = re.compile(r"[-+\d.eE]*\d[\s,;|][-+\d.eE\s,;|]*")

_BLOCKS_AT_ONCE = 16


class TextTable(CellTable):
    def __init__(self, path: Path) -> None:
        self.path = path
        with open_text(path) as file:
            lines = _head(file)
        data = [line[:1000] for line in lines if not _COMMENT.match(line)]
        # "#1" is a label, unless other rows show that the first column holds numbers.
        self._numbered_labels = not any(re.match(r'\s*"?[-+.]?\d', line) for line in data)
        self.delimiter = _find_delimiter([line[:1000] for line in lines if not self._comment(line)])
        self.aligned = False
        head = list(self._rows(lines, 1))
        if self.delimiter == "\t" and _is_aligned(head):
            self.aligned = True
            head = list(self._rows(lines, 1))
        super().__init__(head, self.delimiter)
        self.is_scan = any(_CLOUDCOMPARE.match(line) for line in lines[: self.first_line])

    def _comment(self, line: str) -> re.Match[str] | None:
        return None if self._numbered_labels and _NUMBERED.match(line) else _COMMENT.match(line)

    def _rows(self, lines: list[str], first: int) -> Iterator[Row]:
        remaining = iter(enumerate(lines, first))
        for number, line in remaining:
            comment = self._comment(line)
            if _RULE.fullmatch(line, comment.end() if comment else 0):
                continue
            if comment:
                cells = _split(line[comment.end() :].strip(), self.delimiter)
            elif '"' in line and self.delimiter != " ":
                source = (text + "\n" for text in itertools.chain([line], (text for _, text in remaining)))
                try:
                    cells = next(csv.reader(source, delimiter=self.delimiter, skipinitialspace=True, strict=True))
                except csv.Error:
                    raise InertiaError(
                        f"line {number} has a quotation mark that is not closed at the end of its cell; correct it"
                    ) from None
                cells = [cell.strip() for cell in cells]
            else:
                cells = _split(line, self.delimiter)
            if self.aligned:
                cells = [cell for cell in cells if cell]
            if any(cells):
                yield Row(number, cells, bool(comment), line.count('"') // 2 if line.startswith('"') else 0)

    def _chunks(self, numbers: Sequence[Column], labels: Sequence[Column]) -> Iterator[Chunk]:
        has_twin = numbers and not labels and len(set(numbers)) == len(numbers) and self._has_plain_notation
        saving = self.path.stat().st_size / BYTES_PER_SECOND
        read = self._compiled if has_twin and choose(np.loadtxt, fill_rows, saving) is fill_rows else self._decoded
        return read(self.first_line, numbers, labels)

    def _compiled(self, first: int, numbers: Sequence[Column], labels: Sequence[Column]) -> Iterator[Chunk]:
        """The rows read on all cores. From the first block that needs a closer look, `_decoded` reads the rest."""
        kinds = {"number": UNUSED_NUMBER, "label": LABEL, "blank": BLANK}
        cells = np.array([kinds[column.kind] for column in self.columns], np.int64)
        cells[[column.index for column in numbers]] = range(len(numbers))
        spans = _block_spans(self.path, first)

        def read_block(offset: int, block: slice) -> tuple[Floats, Ints, int] | None:
            start, stop = spans[offset + block.start]
            with self.path.open("rb") as file:
                file.seek(start)
                text = file.read(stop - start)
            if LABEL in cells and mentions_summary(text.decode(errors="replace")):
                return None
            return read_rows(text, self.delimiter, self.notation.decimal or ".", cells)

        if not spans:
            yield from self._decoded(first, numbers, labels)
        for offset in range(0, len(spans), _BLOCKS_AT_ONCE):
            for block in map_blocks(partial(read_block, offset), min(len(spans) - offset, _BLOCKS_AT_ONCE), 1):
                if block is None:
                    yield from self._decoded(first, numbers, labels)
                    return
                values, lines, count = block
                yield Chunk(values.T, first + lines, np.empty((len(lines), 0), object))
                first += count

    def _decoded(self, first: int, numbers: Sequence[Column], labels: Sequence[Column]) -> Iterator[Chunk]:
        with open_text(self.path) as file:
            for _ in range(first - 1):
                file.readline()
            while text := file.read(CHUNK_CHARACTERS):
                text = _to_end_of_row(text, file)
                lines = text.removesuffix("\n").split("\n")
                chunk = self._read_plain(text, lines, first, numbers, labels)
                yield self._interpret(self._rows(lines, first), numbers, labels) if chunk is None else chunk
                first += len(lines)

    @property
    def _has_plain_notation(self) -> bool:
        return not (self.aligned or self.notation.doubts_points or self.notation.decimal == self.delimiter)

    def _is_plain(self, text: str, lines: list[str], *, all_numbers: bool) -> bool:
        """Whether NumPy's parser will either read the text as `_interpret` would, or fail."""
        if not self._has_plain_notation or self._remark or text.isspace() or not text:
            return False
        if self.notation.decimal == "," and "." in text:
            return False
        if '"' in text and self.delimiter != " " and (' "' in text or text.count('"') % 2):
            return False
        if all_numbers:
            return True
        if any(mark in text for mark in ("#", "%", "//")) and (" #" in text or any(map(self._comment, lines))):
            return False
        return not mentions_summary(text)

    def _read_plain(
        self, text: str, lines: list[str], first: int, numbers: Sequence[Column], labels: Sequence[Column]
    ) -> Chunk | None:
        """The rows through NumPy's parser, or None if any of them needs a closer look."""
        kinds = ["U1"] * len(self.columns)
        for columns, kind in ((labels, "O"), (numbers, "f8")):
            for column in columns:
                kinds[column.index] = kind
        if any(kinds[column.index] != "O" for column in labels):
            return None
        if not self._is_plain(text, lines, all_numbers=set(kinds) == {"f8"}):
            return None
        decimal = self.notation.decimal or "."
        # One field for each run of columns, since a table may have thousands.
        runs = [(kind, len(list(run))) for kind, run in itertools.groupby(kinds)]
        try:
            records = np.loadtxt(
                lines if decimal == "." else [line.replace(",", ".") for line in lines],
                [(str(index), kind, (size,)) for index, (kind, size) in enumerate(runs)],
                comments=None,
                delimiter=self.delimiter.strip(" ") or None,
                quotechar='"',
                ndmin=1,
            )
        except ValueError:
            return None

        def pick(kind: str, indices: list[int]) -> NDArray[Any]:
            blocks = [records[str(index)] for index, run in enumerate(runs) if run[0] == kind]
            places = np.cumsum(np.array(kinds) == kind)[indices] - 1
            # Each column stays together in memory, as the checks go down the columns.
            return np.hstack(blocks).T[places].T if indices else np.empty((len(records), 0), kind)

        places = np.arange(first, first + len(lines))
        if len(records) != len(lines):
            places = places[[bool(line.strip()) for line in lines]]
        values = pick("f8", [column.index for column in numbers])
        blanks = pick("U1", [index for index in self._unnamed_blanks if kinds[index] == "U1"])
        if len(records) != len(places) or not np.isfinite(values).all() or (blanks != "").any():
            return None
        as_written = np.frompyfunc(lambda label: label.strip().replace(".", decimal), 1, 1)
        return Chunk(values, places, as_written(pick("O", [column.index for column in labels])))


def _line(file: TextIO) -> str:
    line = file.readline(LINE_LIMIT)
    if len(line) == LINE_LIMIT:
        raise InertiaError(f"a line is longer than the limit of {LINE_LIMIT:,} characters; check that this is a table")
    return line


def _to_end_of_row(text: str, file: TextIO) -> str:
    """The text, read on to the end of a line that is outside quotation marks, since a quoted cell may span lines."""
    lines, quotes = [text], '"' in text and text.count('"')  # searching is much faster than counting
    for _ in range(100):  # an odd mark may also be an inch sign
        lines.append(_line(file))
        quotes += lines[-1].count('"')
        if quotes % 2 == 0:
            break
    return "".join(lines).replace("\u200b", "")  # cells pasted from web pages hold zero-width spaces


def _head(file: TextIO) -> list[str]:
    lines: list[str] = []
    rows = characters = 0
    while rows < HEAD_ROWS and characters < (HEAD_CHARACTERS if rows > 7 else LINE_LIMIT) and (line := _line(file)):
        lines.append(line)
        characters += len(line) + 16
        rows += bool(line.strip(" \t\n,;")) and not _COMMENT.match(line)
    return _to_end_of_row("".join(lines), file).split("\n")


def _split(line: str, delimiter: str) -> list[str]:
    if delimiter == " ":
        return [inside or bare for inside, bare in _WORD.findall(re.sub(r"\s#\s.*", "", line))]
    return [cell.strip().strip('"') for cell in line.split(delimiter)]


def _find_delimiter(lines: list[str]) -> str:
    """The separator that leaves the most numbers whole. `csv.Sniffer` takes decimal commas for separators."""

    def score(delimiter: str) -> int:
        total = 0
        for line in lines:
            # A quoted number is one cell, whatever it holds.
            cells = _split(re.sub(r'"([^"]*)"', lambda m: "0" if is_number(m[1]) else "a", line), delimiter)
            if len(cells) > 1:
                total += sum(1 if is_number(cell) else -2 * bool(_RUN_TOGETHER.fullmatch(cell)) for cell in cells)
        return total

    scores = {delimiter: score(delimiter) for delimiter in "\t;|,"}
    best = max(scores, key=scores.__getitem__)
    # Spaces are also found in titles and labels, so they must do clearly better.
    return " " if score(" ") > 1.5 * scores[best] or scores[best] <= 0 else best


def _is_aligned(head: list[Row]) -> bool:
    """Whether runs of tabs line the columns up, and are not empty cells."""
    rows = [row.cells for row in head if not row.is_comment and sum(map(bool, row.cells)) > 1]
    filled = {tuple(index for index, cell in enumerate(cells) if cell) for cells in rows}
    return len(filled) > 1 and len({len(indices) for indices in filled}) == 1 and len({*map(len, rows)}) > 1


def _block_spans(path: Path, first_line: int) -> list[tuple[int, int]]:
    """The start and end of each block of whole lines. There are none if lines are very long, or end without \\n."""
    with path.open("rb") as file:
        head = b"".join(file.readline(BLOCK_BYTES) for _ in range(first_line - 1))
        if not head.count(b"\n") == len(head.splitlines()) == first_line - 1:
            return []
        cuts, size = [len(head)], path.stat().st_size
        while cuts[-1] < size:
            file.seek(cuts[-1] + BLOCK_BYTES)
            if len(file.readline(BLOCK_BYTES)) == BLOCK_BYTES:
                return []
            cuts.append(file.tell())
    return list(itertools.pairwise(cuts))
