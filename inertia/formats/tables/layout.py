"""Finding a table's columns and its first row of data among the first rows of a file."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import mode
from typing import Any, Literal

from inertia.base.errors import InertiaError
from inertia.formats.source import quoted
from inertia.formats.tables.cells import Notation, Row, counts_up, is_missing, is_quantity, split_unit
from inertia.formats.tables.header import Header, filled_width, names_axes, title_role

Kind = Literal["number", "label", "blank"]

# The layout is taken from this many rows, or fewer if they are long.
HEAD_ROWS, HEAD_CELLS = 200, 50_000
_MOST_LISTED = 12

WELL = re.compile(r"\d{1,3}([A-P])\d\d?")  # plate, row and column; 2D1 and 3E2 also spell numbers
# A number that another separator joins to what follows. As a label it would be left out; as a number it is refused.
_JOINED = re.compile(r"[-+.\deE]*\d[,;|]\D*")


@dataclass(frozen=True)
class Column:
    index: int
    title: str  # as the header has it, or ""
    name: str
    unit: str
    kind: Kind
    sample: tuple[str, ...] = ()  # its first cells

    def __str__(self) -> str:
        return f"column {quoted(self.title)}" if self.title else f"column {self.index + 1}"

    @property
    def heading(self) -> str:
        return self.title or f"column {self.index + 1}"

    @property
    def counts_rows(self) -> bool:
        """Whether it starts 0, 1, 2 or 1, 2, 3."""
        return counts_up(self.sample)


def sample_of(values: Iterable[Any]) -> tuple[str, ...]:
    """A binary column's first numbers, as a text table would have them."""
    return tuple(f"{value:.0f}" if isinstance(value, float) and value.is_integer() else str(value) for value in values)


def column_list(columns: Sequence[Column], most: int = _MOST_LISTED) -> str:
    """The first columns' titles or numbers, for a message."""
    names = [str(column).removeprefix("column ") for column in columns]
    more = len(names) - most
    return ", ".join(names[:most]) + f" and {more:,} more" * (more > 0)


def typical_row(head: list[Row]) -> tuple[Row, int]:
    """The first row of the kind that holds most of the numbers, and the index of the first with at least as many."""
    counts = [0 if row.is_comment else len(row.numeric) for row in head]
    usual = max(counts, key=lambda count: (counts.count(count) * count, count), default=0)
    if not usual:
        raise InertiaError("no rows of numbers were found at the start of the file; check that it holds a table")
    return head[counts.index(usual)], next(index for index, count in enumerate(counts) if count >= usual)


def take_count(header: Header, head: list[Row], typical: Row) -> int | None:
    """Extend the header over the number of rows, if that follows as CloudCompare writes it, and return the number."""
    if not header.titles or len(typical.numeric) == 1 or header.end == len(head):
        return None
    count, *rest = head[header.end].cells
    is_alone = not rest or (head[header.index].is_comment and not any(rest))  # and so is no row with gaps
    if not (is_alone and re.fullmatch(r"[0-9]{1,15}", count)):
        return None
    header.end += 1
    return int(count)


def find_columns(header: Header, body: list[Row], typical: Row) -> tuple[Column, ...]:
    titles, units = header.titles, header.units
    width = max(len(titles), mode([row.width for row in body if row.numeric] or [0]))
    if len(titles) == width - 1 > 0 and _lacks_label_title(titles, typical):
        titles, units = ["", *titles], ("", *units)
    if 0 < len(titles) < body[0].width and max(body[0].numeric, default=-1) >= filled_width(titles):
        raise InertiaError(
            f"line {body[0].line} has {body[0].width} cells but the header has {len(titles)}; name every column, "
            "also one of row names, and do not use the comma both for decimals and between cells"
        )
    first, *rest = (_column(index, _cell(titles, index), _cell(units, index), body) for index in range(width))
    return replace(first, kind="label") if header.omits_row_names else first, *rest


def _lacks_label_title(titles: list[str], typical: Row) -> bool:
    """Whether the title that is missing is the first. R leaves out that of the row names."""
    has_label_title = names_axes(titles) and not title_role(titles[0])
    return bool(typical.cells[-1]) and 0 not in typical.numeric and not has_label_title


def _cell(cells: Sequence[str], index: int) -> str:
    return cells[index] if index < len(cells) else ""


def _column(index: int, title: str, unit_below: str, body: list[Row]) -> Column:
    name, unit = split_unit(title)
    sample = tuple(_cell(row.cells, index) for row in body)
    is_numeric = (any(map(is_quantity, sample)) or all(map(_JOINED.fullmatch, sample))) and not _are_wells(sample)
    kind: Kind = "number" if is_numeric else "label" if any(sample) else "blank"
    return Column(index, title, name, unit or unit_below.strip("-"), kind, sample)


def _are_wells(cells: Iterable[str]) -> bool:
    wells = [WELL.fullmatch(cell) for cell in cells if not is_missing(cell)]
    return all(wells) and len({well[1] for well in wells if well}) > 1


def refuse_data_above(captions: list[Row], typical: Row) -> None:
    for row in captions:
        if row.holds_numbers(len(typical.numeric)):
            raise InertiaError(
                f"line {row.line} looks like data but is above the table; move it into the table, with the same "
                "separator, or start it with # if it is a title"
            )


def layout_notes(captions: list[Row], header: Header, notation: Notation) -> list[str]:
    notes = [f"line {row.line} was read as a title: {quoted(row.text)}" for row in captions[:3]]
    if captions[3:]:
        notes.append(f"so were the other lines up to line {captions[-1].line}")
    if notation.decimal == ",":
        notes.append("commas were read as decimal marks")
    if header.omits_row_names:
        notes.append("the header is one cell short, so column 1 was read as row names")
    return notes
