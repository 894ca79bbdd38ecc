"""How results show themselves: as text, as HTML in a notebook, and as JSON-ready values."""

import html
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, ClassVar, Self
from unicodedata import category

import numpy as np
from numpy.typing import ArrayLike

_KEPT = "\n\u200c\u200d"  # the joiners are part of Persian and Indic spelling
_LEFT = 'style="text-align:left"'  # a notebook aligns cells to the right
_MOST_COLUMNS = 4  # that fit across A4, with matrices among them
_LONGEST_WORD = 24  # letters; a longer one may be broken


class Quantity(str):
    """A number or a vector as it is printed, which keeps its unrounded `value` and its `unit`.

    It is a string, so that it can stand in a sentence as well as in a cell of a table.
    """

    value: Any
    unit: str

    def __new__(cls, text: str, value: Any = None, unit: str = "") -> Self:
        self = super().__new__(cls, f"{text} {unit}" if unit else text)
        self.value, self.unit = value, unit
        return self


class Matrix(Quantity):
    """A matrix in aligned rows. It keeps the text of its `entries` too, from which LaTeX is made."""

    entries: Sequence[Sequence[str]]

    @classmethod
    def of(cls, value: Any, entries: Sequence[Sequence[str]], least_width: int = 0) -> Self:
        """The value may be of any type, and the entries may be formulas."""
        widths = [max(least_width, *map(len, column)) for column in zip(*entries, strict=True)]
        self = cls("\n".join("  ".join(map(str.rjust, row, widths)) for row in entries), value)
        self.entries = entries
        return self


@dataclass(frozen=True)
class Table:
    """One section of a report. A cell is text, a `Quantity` or a `Matrix`; the note is a sentence under the rows.

    Code finds a section by its `key`, so that titles and their order are free to change.
    """

    title: str
    header: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    note: str = ""
    key: str = ""


class Result:
    """Base of every result. Declare a subclass with `@dataclass(frozen=True, eq=False, repr=False)`."""

    json_attributes: ClassVar[tuple[str, ...]] = ()

    def tables(self) -> list[Table]:
        """The sections of the printed report.

        :meta private:
        """
        raise NotImplementedError

    def section(self, key: str) -> Table:
        """The section of the printed report that has this key.

        :meta private:
        """
        return {table.key: table for table in self.tables()}[key]

    def as_dict(self) -> dict[str, Any]:
        """Return the result as a dict of plain lists and numbers, ready for JSON. Infinity and NaN become None."""
        return {name: plain(getattr(self, name)) for name in self.json_attributes}

    def __repr__(self) -> str:
        return as_text(self.tables())

    def _repr_html_(self) -> str:
        return as_html(self.tables())


def plain(value: Any) -> Any:
    """The value in the types that strict JSON has."""
    if hasattr(value, "as_dict"):
        return value.as_dict()
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def number(value: float, unit: str = "", digits: int = 6) -> str:
    return Quantity(f"{value + 0.0:.{digits}g}", value, unit)


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def percent(share: float) -> str:
    return f"{100 * share:.{2 if share < 0.1 else 3}g}%"


def vector(values: ArrayLike, unit: str = "", noise: float = 0.0, digits: int = 6) -> str:
    """Numbers in brackets. Those under `noise` in size are rounding, and show as 0."""
    shown = ", ".join(number(0 if abs(value) < noise else value, digits=digits) for value in np.ravel(values))
    return Quantity(f"({shown})", values, unit)


def direction(values: ArrayLike) -> str:
    return Quantity("(" + ", ".join(f"{round(value, 5) + 0.0:8.5f}" for value in np.ravel(values)) + ")", values)


def matrix(values: ArrayLike, digits: int = 6) -> Matrix:
    """A tensor. An entry that is only rounding, beside its two diagonal ones or the largest, shows as 0."""
    array = np.array(values, dtype=float)
    size = np.sqrt(np.abs(np.diag(array)))
    array[np.abs(array) < np.maximum(1e-13 * np.outer(size, size), 1e-15 * np.abs(array).max())] = 0
    cells = [[number(value, digits=digits) for value in row] for row in array]
    return Matrix.of(values, cells, least_width=max(len(cell) for row in cells for cell in row))


def printable(text: str) -> str:
    """Text from a file, with control characters spelled out so that they cannot drive a terminal. Spaces stay."""
    return "".join(c if c.isprintable() or c in _KEPT or category(c) == "Zs" else ascii(c)[1:-1] for c in text)


def as_text(tables: Iterable[Table]) -> str:
    import textwrap

    sections = []
    for table in tables:
        rows = _aligned([table.header, *table.rows] if table.header else table.rows) if table.rows else []
        note = textwrap.wrap(printable(table.note), 100, initial_indent="  ", subsequent_indent="  ")
        lines = [printable(table.title), *rows, *note]
        sections.append("\n".join(line.rstrip() for line in lines).strip("\n"))
    return "\n\n".join(sections)


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """Lines with the cells in columns. A `rich.table` would take longer to import than a small job takes to run."""
    from rich.cells import cell_len

    lines = [line for row in rows for line in zip_longest(*(printable(cell).split("\n") for cell in row), fillvalue="")]
    widths = [max(map(cell_len, column)) for column in zip_longest(*lines, fillvalue="")]
    return ["".join(f"  {cell}{' ' * (widths[k] - cell_len(cell))}" for k, cell in enumerate(line)) for line in lines]


def as_html(tables: Iterable[Table], heading: str = "h4") -> str:
    """A section for each table. It needs no style sheet in a notebook, and plot/web/page.css lays it out on a page."""
    sections = []
    for table in tables:
        parts = [f"<{heading}>{html_text(table.title)}</{heading}>"] if table.title else []
        if table.rows:
            head = "".join(f"<th {_LEFT}>{html_text(name)}</th>" for name in table.header)
            rows = "".join(_html_row(cells, table.header) for cells in table.rows if any(cells))
            is_wide = len(table.header) > _MOST_COLUMNS and any(isinstance(cell, Matrix) for cell in table.rows[0])
            kind = ' class="wide"' if is_wide else ""
            parts.append(f"<table{kind}>{head and f'<thead><tr>{head}</tr></thead>'}<tbody>{rows}</tbody></table>")
        if table.note:
            parts.append(f"<p>{html_text(table.note)}</p>")
        sections.append(f"<section>{''.join(parts)}</section>")
    return "\n".join(sections)


def _html_row(cells: Sequence[str], header: Sequence[str]) -> str:
    """Each cell carries its column's heading, for a narrow page. A first cell that names its row needs none."""
    shown = []
    for column, (cell, heading) in enumerate(zip_longest(cells, header, fillvalue="")):
        content = f'<pre class="matrix">{html.escape(cell)}</pre>' if isinstance(cell, Matrix) else html_text(cell)
        label = f' data-heading="{html.escape(heading)}"' if heading and (column or cell[:1].isdigit()) else ""
        shown.append(f"<td {_LEFT}{label}>{content}</td>")
    return f"<tr>{''.join(shown)}</tr>"


def html_text(text: str) -> str:
    """Escaped. A browser would otherwise break 5e-05 at its hyphen, and let a long name push a column off the page."""

    def word(match: re.Match[str]) -> str:
        kind = "word" if len(match[0]) > _LONGEST_WORD else "number" if re.search(r"-\d", match[0]) else ""
        return f'<span class="{kind}">{html.escape(match[0])}</span>' if kind else html.escape(match[0])

    return re.sub(r"\S+", word, printable(text).replace("( ", "(")).replace("\n", "<br>")
