"""Finding a table's header, columns and first row of data among the first rows of a file."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile
from typing import Any, Literal, NamedTuple

from inertia.base.errors import InertiaError
from inertia.formats.source import quoted
from inertia.formats.tables.cells import Notation, is_missing, is_number, is_quantity, is_unit, role_of, split_unit

# The layout is taken from this many rows, or fewer if they are long.
HEAD_ROWS, HEAD_CELLS = 200, 50_000
_MOST_LISTED = 12

_LABEL_TITLES = {"", "id", "name", "label", "sample", "index", "class", "group", "wavelength", "gene", "feature"}
_YEAR = re.compile(r"(1[89]|20)\d\d")
WELL = re.compile(r"\d{1,3}([A-P])\d\d?")  # plate, row and column; 2D1 and 3E2 also spell numbers


class Row(NamedTuple):
    """A row that is not empty. Its cells have no space around them."""

    line: int
    cells: list[str]
    is_comment: bool = False
    quoted_cells: int = 0  # how many there are, if the first is one


@dataclass(frozen=True)
class Column:
    index: int
    title: str  # as the header has it, or ""
    name: str
    unit: str
    kind: Literal["number", "label", "blank"]
    sample: tuple[str, ...] = ()  # its first cells

    def __str__(self) -> str:
        return f"column {quoted(self.title)}" if self.title else f"column {self.index + 1}"

    @property
    def heading(self) -> str:
        return self.title or f"column {self.index + 1}"

    @property
    def counts_rows(self) -> bool:
        """Whether it starts 0, 1, 2 or 1, 2, 3."""
        return any(self.sample == tuple(map(str, range(first, first + len(self.sample)))) for first in (0, 1))


def sample_of(values: Iterable[Any]) -> tuple[str, ...]:
    """A binary column's first numbers, as a text table would have them."""
    return tuple(f"{value:.0f}" if isinstance(value, float) and value.is_integer() else str(value) for value in values)


def listed(columns: Sequence[Column], most: int = _MOST_LISTED) -> str:
    """The first columns' titles or numbers, for a message."""
    names = [str(column).removeprefix("column ") for column in columns]
    more = len(names) - most
    return ", ".join(names[:most]) + f" and {more:,} more" * (more > 0)


@dataclass(frozen=True)
class Layout:
    columns: tuple[Column, ...]
    first_line: int
    notation: Notation
    notes: tuple[str, ...]
    preamble: str
    stated_rows: int | None  # from a count line under the header


def find_layout(head: list[Row], delimiter: str) -> Layout:
    """`delimiter` is " " for runs of white space, and "" for a workbook."""
    counts = [0 if row.is_comment else sum(map(is_number, row.cells)) for row in head]
    if not any(counts):
        raise InertiaError("no rows of numbers were found at the start of the file; check that it holds a table")
    tally = Counter(counts)
    usual = max(tally, key=lambda count: (tally[count] * count, count))
    start = next(index for index, count in enumerate(counts) if count >= usual)
    model = head[counts.index(usual)]
    short = _header_without_row_names(head, len(model.cells), delimiter)
    if short is None:
        header, titles, start = _find_header(head, model, start, delimiter)
    else:
        header, titles, start = short, ["", *head[short].cells], short + 1
    if header and titles and start < len(head) and _has_two_levels(head[header - 1].cells, titles, head[start].cells):
        header, start = header - 1, start + 1
        titles = [" ".join(filter(None, pair)) for pair in zip(head[header].cells, titles, strict=True)]
    units: list[str] = []
    while titles and start < len(head) and (head[start].is_comment or _is_units_row(head[start].cells)):
        if _is_units_row(head[start].cells):
            units = [cell.strip("()[] ") for cell in head[start].cells]
        start += 1
    stated_rows = None
    if titles and usual > 1 and start < len(head) and _is_count(head[start], head[header]):
        stated_rows, start = int(head[start].cells[0]), start + 1
    body = [row for row in head[start:] if not row.is_comment]
    if not body:
        raise InertiaError("there are no rows under the header; add some")

    widths = Counter(len(row.cells) for row, count in zip(head[start:], counts[start:], strict=True) if count)
    width = max(len(titles), max(widths, key=widths.__getitem__, default=0))
    starts_with_label = _names_axes(titles) and not role_of(split_unit(titles[0])[0])
    if len(titles) == width - 1 > 0 and model.cells[-1] and not (is_number(model.cells[0]) or starts_with_label):
        titles, units = ["", *titles], ["", *units]  # R leaves out the title of the row names
    if 0 < len(titles) < len(body[0].cells) and any(
        map(is_number, body[0].cells[len(_without_trailing_blanks(titles)) :])
    ):
        raise InertiaError(
            f"line {body[0].line} has {len(body[0].cells)} cells but the header has {len(titles)}; name every column, "
            "also one of row names, and do not use the comma both for decimals and between cells"
        )
    columns = tuple(_column(index, titles, units, body) for index in range(width))
    if short is not None:
        columns = (replace(columns[0], kind="label"), *columns[1:])
    skipped = [row for row in head[:header] if not row.is_comment]
    for row in skipped:
        if titles and usual > 1 and [*map(is_number, row.cells)] == [*map(is_number, model.cells)]:
            raise InertiaError(f"line {row.line} looks like data but is above the header; move it below, or delete it")
    notation = Notation.of((column.sample for column in columns if column.kind == "number"), delimiter)
    notes = [f"line {row.line} was read as a title: {quoted(' '.join(filter(None, row.cells)))}" for row in skipped[:3]]
    notes += [f"so were the other lines up to line {skipped[-1].line}"] if skipped[3:] else []
    notes += ["commas were read as decimal marks"] if notation.decimal == "," else []
    notes += ["the header is one cell short, so column 1 was read as row names"] if short is not None else []
    preamble = " ".join(cell for row in head[:header] for cell in row.cells)
    return Layout(columns, body[0].line, notation, tuple(notes), preamble, stated_rows)


def _without_trailing_blanks(cells: list[str]) -> list[str]:
    return cells[: max((index + 1 for index, cell in enumerate(cells) if cell), default=0)]


def _has_two_levels(upper: list[str], lower: list[str], under: list[str]) -> bool:
    """Whether these are pandas' two rows of titles, and then its row that names only the index."""
    levels = len(_without_trailing_blanks(under))
    is_index = not any(upper[:levels] + lower[:levels]) and not any(map(is_number, under))
    return is_index and len(upper) == len(lower) > levels and bool(upper[levels])


def _is_count(row: Row, header: Row) -> bool:
    """Whether it is the number of rows, as CloudCompare writes it, and not a row with gaps."""
    alone = len(row.cells) == 1 or (header.is_comment and not any(row.cells[1:]))
    return alone and bool(re.fullmatch(r"[0-9]{1,15}", row.cells[0]))


def _header_without_row_names(head: list[Row], width: int, delimiter: str) -> int | None:
    """The index of a header as R's `write.table` leaves it, with no cell over the row names, which may be numbers."""
    rows = [row for row in head if not row.is_comment]
    first = next(index for index, row in enumerate(rows) if len(row.cells) == width and any(map(is_number, row.cells)))
    for row, under in pairwise(rows[: first + 2]):
        is_quoted = row.quoted_cells == len(row.cells) > under.quoted_cells > 0
        is_numeric = delimiter and len(row.cells) == len(under.cells) - 1 > 1 and all(map(is_number, row.cells))
        if is_numeric and (is_quoted or _year_steps(row)):
            return head.index(row)
    header, body = rows[first - 1], [row for row in rows[first:] if len(row.cells) == width]
    names = [row.cells[0] for row in body]
    titles = _without_trailing_blanks(header.cells)
    if not (first and delimiter and all(titles)) or len(header.cells) != width - 1:
        return None
    if len(set(names)) < len(names) or not any(row.cells[len(titles)] for row in body):
        return None
    if header.quoted_cells and all(0 < row.quoted_cells < width for row in body):
        return head.index(header)
    if len(titles) < 2 or any(map(is_number, header.cells)) or not all(re.fullmatch(r"[0-9]+", name) for name in names):
        return None
    # Without quotes, the header may be a title or lack its last name, so the numbers have to look like row numbers.
    roles = {role_of(split_unit(title)[0]) for title in header.cells}
    counts = any(names == [str(start + index) for index in range(len(names))] for start in (0, 1))
    if counts and len(names) > (2 if "mass" in roles or not _names_axes(header.cells) else 4):
        return head.index(header)
    if len(names) > (1 if counts else 4) and not _names_axes(header.cells):
        if delimiter != " ":
            return head.index(header)
        raise InertiaError(
            f"line {header.line} is ambiguous: it may be a title, or a header with no cell for the row names in "
            "column 1; start it with # if it is a title, or with the word id if it is a header"
        )
    return None


def _find_header(head: list[Row], model: Row, start: int, delimiter: str) -> tuple[int, list[str], int]:
    """The header's index, its titles (none for a bare table), and the index of the row after it."""
    numeric = [index for index, cell in enumerate(model.cells) if is_number(cell)]
    named = [
        (index, titles)
        for index, row in enumerate(head)
        if (index < start or not row.is_comment) and not any(map(is_number, row.cells))
        for titles in [_titles(row, delimiter)]
        if _names_axes(titles) and (not row.is_comment or len(titles) == len(model.cells))
    ]
    if named:
        above = [entry for entry in named if entry[0] < start]
        fitting = [entry for entry in above if sum(map(bool, entry[1])) >= len(numeric)]
        uncommented = [entry for entry in fitting if not head[entry[0]].is_comment]
        index, titles = (uncommented or fitting or above or named[:1])[-1]
        return index, titles, index + 1
    for index in reversed(range(start)):
        row, titles = head[index], _titles(head[index], delimiter)
        over_numbers = [titles[column] for column in numeric if column < len(titles)]
        numbers, filled = sum(map(is_quantity, over_numbers)), sum(map(bool, over_numbers))
        fits = len(titles) >= len(model.cells) - (numeric[0] > 0) and not any(titles[len(model.cells) + 1 :])
        # "Run,3" and "Lab 4" are titles; "1,,2" and "?,5,2" are damaged data, which is refused when it is read.
        only_numbers = len(row.cells) > 1 and numbers == filled
        one_wrong = len(row.cells) == len(model.cells) and numbers >= len(numeric) - 1
        several = fits and (numbers > 1 or is_number(row.cells[0]))
        gaps = len(row.cells) == len(model.cells) > 1 and all(is_missing(c) or is_number(c) for c in over_numbers)
        # pandas leaves a blank over each level of its index.
        untitled = len(list(takewhile(lambda title: not title, titles)))
        is_indexed = filled > 1 and all(titles[untitled : numeric[-1] + 1])
        if not row.is_comment and ((numbers and (only_numbers or one_wrong or several)) or (gaps and filled)):
            start = index
        elif not numbers and fits and (is_indexed or filled >= max(len(numeric) - 1, min(len(numeric), 2))):
            if delimiter == " " and len(titles) > len(model.cells):
                continue
            if index and _is_units_row(titles) and len(head[index - 1].cells) == len(titles):
                continue
            return index, titles, index + 1
    if _is_numeric_header(head[start], [row for row in head[start + 1 :] if not row.is_comment]):
        return start, head[start].cells, start + 1
    return start, [], start


def _titles(row: Row, delimiter: str) -> list[str]:
    """The row's cells as a header means them."""
    if delimiter != " " and len(row.cells) > 1:
        return row.cells
    text = " ".join(row.cells)
    if row.is_comment:
        text = re.sub(r"^(columns?|fields?)\s*:", "", text, flags=re.I)
    elif delimiter == " " and any(" " in cell for cell in row.cells):
        return row.cells
    # A typed header's separator need not be that of the data.
    titles = re.findall(r"[^\s,;]+(?: / \w+| [(\[][^)\]]{0,40}[)\]])?", text) or [""]
    only_roles = all(role_of(split_unit(title)[0]) for title in titles)
    return titles if row.is_comment or delimiter == " " or only_roles else row.cells


def _names_axes(titles: list[str]) -> bool:
    return {"x", "y"} <= {role_of(split_unit(title)[0]) for title in titles}


def _is_units_row(cells: list[str]) -> bool:
    filled = [cell for cell in cells if cell.strip("-")]
    known = sum(is_unit(cell.strip("()[] ")) or bool(re.fullmatch(r"[(\[]\D*[)\]]", cell)) for cell in filled)
    return (2 * known > len(filled) or not filled) and not any(map(is_number, filled))


def _steps(row: Row) -> list[int]:
    """From each number to the next, if they are whole and run in order."""
    numbers = [cell for cell in row.cells if is_number(cell)]
    if not all(re.fullmatch(r"[0-9]{1,9}", cell) for cell in numbers):
        return []
    steps = [second - first for first, second in pairwise(map(int, numbers))]
    return steps if all(step * steps[0] > 0 for step in steps) else []


def _has_only_years(row: Row) -> bool:
    return all(_YEAR.fullmatch(cell) for cell in row.cells if is_number(cell))


def _year_steps(row: Row) -> list[int]:
    return _steps(row) if _has_only_years(row) else []


def _is_numeric_header(row: Row, below: list[Row]) -> bool:
    """Whether a row of numbers is titles: years, wavelengths after "sample", or the 0, 1, 2 that pandas writes."""
    first, *rest = row.cells
    if not below or not rest:
        return False
    filled = [cell for cell in rest if cell]
    if not first and filled and rest[-len(filled) :] == [str(index) for index in range(len(filled))]:
        return True
    steps, years = _steps(row), _year_steps(row)
    is_even = len(set(steps)) == 1 and 2 * sum(len(set(_steps(other))) == 1 for other in below) < len(below)
    if is_even and (len(years) > 2 or years in ([1, 1], [-1, -1])):
        return True
    if first.casefold() in _LABEL_TITLES and (all(map(is_number, rest)) or (first and steps and is_number(rest[-1]))):
        labelled = all(other.cells[0] and other.cells[0] != first for other in below)
        return labelled and (len(rest) > 4 or bool(first or years))
    are_lone_years = years and len(below) > 3 and 2 * sum(map(_has_only_years, below)) < len(below)
    is_labelled = not is_number(first)
    if (are_lone_years and (is_labelled or len(years) > 2)) or (is_labelled and is_even and len(steps) > 3):
        remedy = "make its first cell id" if is_labelled else "put a letter before each"
        raise InertiaError(
            f"the row that starts with {quoted(first)} is ambiguous: its numbers run in order, so it may be a header, "
            f"as of years; {remedy} if so, or put a row of names above it if it is data"
        )
    if row.cells == [str(index) for index in range(len(row.cells))] and all(
        "." in cell for other in below for cell in other.cells
    ):
        raise InertiaError(
            f"line {row.line} is ambiguous: 0, 1, … may be a header or data; replace it with names such as x, y, z, "
            "or write 0.0 if it is data"
        )
    return False


def _column(index: int, titles: list[str], units: list[str], body: list[Row]) -> Column:
    title = titles[index] if index < len(titles) else ""
    name, unit = split_unit(title)
    unit = unit or (units[index].strip("-") if index < len(units) else "")
    sample = tuple(row.cells[index] if index < len(row.cells) else "" for row in body)
    wells = [WELL.fullmatch(cell) for cell in sample if not is_missing(cell)]
    are_wells = all(wells) and len({well[1] for well in wells if well}) > 1
    if any(map(is_quantity, sample)) and not are_wells:
        return Column(index, title, name, unit, "number", sample)
    return Column(index, title, name, unit, "label" if any(sample) else "blank", sample)
