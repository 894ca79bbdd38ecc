"""What the cells of a table say: a number as people write it, or a column's name and unit."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from inertia.base.errors import InertiaError
from inertia.base.units import KILOGRAMS_PER_UNIT, METRES_PER_UNIT, unit_size
from inertia.formats.source import quoted

_SPACE = "[ '’\u00a0\u2009\u202f]"  # noqa: RUF001
_ONE_SPELLING = str.maketrans("−–dD", "--ee")


def _written_with(decimal: str, group: str) -> re.Pattern[str]:
    whole = rf"(?:[1-9]\d{{0,2}}(?:(?:[{group}]\d{{3}})+|(?:{_SPACE}\d{{3}})+)(?![\d{decimal}]*[eEdD])|\d++)"
    return re.compile(rf"[-+−–]?(?:{whole}(?:[{decimal}]\d*+)?|[{decimal}]\d++)(?:[eEdD][-+−]?\d++)?", re.ASCII)


_WITH_POINT, _WITH_COMMA = _written_with(".", ","), _written_with(",", ".")
_NOT_FINITE = re.compile(r"[-+]?(nan|inf|infinity)", re.I)
_GAPS = {"", "-", "--", "–", "—", ".", "?", "NA", "na"}  # "Na" is sodium
_GAP_WORDS = {"n/a", "#n/a", "n.a.", "<na>", "nan", "-nan", "null", "none", "missing", "\\n"}
_BRACKETED = re.compile(r"([^(\[{]*)[(\[{]\s*+(?:in |/)?([^)\]}]*)[)\]}]")
_SUFFIXED = re.compile(r"(.*?[^\s_/,-])[\s_/,-]++(?:in[ _])?(\w+)")
_DATE = re.compile(r"\b(\d{4}([-/.]\d\d?){2}|(\d\d?[-/.]){2}\d{4})([ T]\d\d?(:\d\d){1,2})?\b")
_TOKEN = re.compile(r"(\d[\d.]*(?:[eE][-+]?\d+)?)|[^\W\d]\w*")
_POSITION_WORDS = {"pos", "position", "coord", "coords", "coordinate", "koordinate", "location", "point", "axis"}
_MASS_NAMES = {"m", "mass", "masses", "masse", "masa", "massa"}


class NotANumberError(InertiaError):
    """A cell holds text where a number was asked for."""


class MissingValueError(InertiaError):
    """A cell is empty, or says that its number is missing."""


class Exact(str):
    """A number from a workbook, which no convention of writing applies to."""


@dataclass
class Row:
    """A row that is not empty. Its cells have no space around them."""

    line: int
    cells: list[str]
    is_comment: bool = False
    quoted_cells: int = 0  # how many there are, if the first is one

    @property
    def width(self) -> int:
        return len(self.cells)

    @property
    def text(self) -> str:
        return " ".join(filter(None, self.cells))

    @cached_property
    def numeric(self) -> list[int]:
        """The indices of the cells that are numbers."""
        return [index for index, cell in enumerate(self.cells) if is_number(cell)]

    def holds_numbers(self, count: int) -> bool:
        """Whether it may be a row of so many numbers, whatever separates them. Short words may be their units."""
        tokens = _TOKEN.finditer(_DATE.sub("date", self.text))
        kinds = "".join("n" if token[1] else "w" * (len(token[0]) > 2) for token in tokens)
        return "n" * max(count, 2) in kinds or ("n" in kinds and "w" not in kinds and len(kinds) > 1)


def counts_up(cells: Sequence[str], firsts: Iterable[int] = (0, 1)) -> bool:
    """Whether they are 0, 1, 2 and so on, or 1, 2, 3."""
    return any(all(cell == str(number) for number, cell in enumerate(cells, first)) for first in firsts)


def is_number(cell: str) -> bool:
    return bool(_WITH_POINT.fullmatch(cell) or _WITH_COMMA.fullmatch(cell) or _NOT_FINITE.fullmatch(cell))


def is_missing(cell: str) -> bool:
    return cell in _GAPS or cell.lower() in _GAP_WORDS


def is_unit(text: str) -> bool:
    return bool(unit_size(text, METRES_PER_UNIT) or unit_size(text, KILOGRAMS_PER_UNIT))


def is_quantity(cell: str) -> bool:
    """Whether it is a number, perhaps with a unit after it."""
    number, unit = re.fullmatch(r"(.*[\d.]|)(.*)", cell, re.S).groups()  # type: ignore[union-attr]
    return is_number(cell) or (is_unit(unit) and is_number(number))


def split_unit(title: str) -> tuple[str, str]:
    """A column's name and its unit, which is "" if it has none.

    >>> [split_unit(title) for title in ("x (cm)", "mass_kg", "y / mm", "x_pos")]
    [('x', 'cm'), ('mass', 'kg'), ('y', 'mm'), ('x_pos', '')]
    """
    if (match := _BRACKETED.fullmatch(title)) and match[1].strip():
        return match[1].strip(" _"), match[2].strip()
    if (match := _SUFFIXED.fullmatch(title)) and is_unit(match[2]):
        return match[1], match[2]
    return title, ""


def words_of(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def role_of(name: str) -> str:
    """Which of "x", "y", "z" and "mass" a column's name means, or ""."""
    words = [word for word in words_of(name) if word not in _POSITION_WORDS]
    if len(words) == 1 and (axis := re.fullmatch(r"(?:pos)?([xyz])(?:pos|coord)?", words[0])):
        return axis[1]
    return "mass" if (words and _MASS_NAMES.issuperset(words)) or words[:2] == ["mass", "of"] else ""


@dataclass(frozen=True)
class Notation:
    """How a table writes numbers: its decimal mark, or "" where its cells do not show one."""

    decimal: str
    doubts_points: bool = False  # whether 1.234 may be a thousand and more

    @classmethod
    def of(cls, columns: Iterable[Iterable[str]], delimiter: str) -> "Notation":
        points = commas = 0
        doubts_points = False
        for cells in columns:
            whole = grouped = False
            for cell in cells:
                whole = whole or cell.lstrip("-").isdigit()
                if not isinstance(cell, Exact):
                    point, comma = bool(_WITH_POINT.fullmatch(cell)), bool(_WITH_COMMA.fullmatch(cell))
                    points, commas = points + (point > comma), commas + (comma > point)
                    grouped = grouped or (point and comma and "." in cell)
            # Semicolons and a workbook's text may come with 950 and 1.250; three fixed decimals would be in every cell.
            doubts_points |= delimiter in (";", "") and whole and grouped
        return cls("," if commas > points else ".") if points or commas else cls("", doubts_points)

    def read(self, cell: str) -> float:
        """The cell's value. The refusal's text follows the name of the cell's column."""
        value = float(self.plain(cell))
        if not math.isfinite(value):
            raise InertiaError(f"has {quoted(cell)}, which is too large; use a larger unit")
        return value

    def plain(self, cell: str) -> str:
        """The cell's number as Python writes them, with all its digits."""
        point, comma = _WITH_POINT.fullmatch(cell), _WITH_COMMA.fullmatch(cell)
        if not (point or comma):
            if not cell:
                raise MissingValueError("is empty; fill it in, or delete the row")
            has_unit = is_quantity(cell) and not is_number(cell)
            remedy = "put units in the header, as in 'mass (g)'" if has_unit else "correct it or delete the row"
            error = MissingValueError if is_missing(cell) else NotANumberError
            raise error(f"has {quoted(cell)}, which is not a finite number; {remedy}")
        decimal = "." if isinstance(cell, Exact) else self.decimal
        if not decimal:
            if point and comma and ("," in cell or ("." in cell and self.doubts_points)):
                raise InertiaError(
                    f"has {quoted(cell)}, which is ambiguous: it may have decimals or thousands; remove the thousands "
                    f"separators, or show the decimal mark by writing {quoted(cell + '0')}"
                )
            decimal = "." if point else ","
        elif not (point if decimal == "." else comma):
            raise InertiaError(f"has {quoted(cell)}, but other cells' decimal mark is {decimal!r}; use one throughout")
        return re.sub(rf"[^-+\deE{decimal}]", "", cell.translate(_ONE_SPELLING)).replace(",", ".")
