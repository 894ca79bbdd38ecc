"""Finding a table's header among the first rows of a file.

Throughout, `head` is those rows, `typical` is a typical row of data, and `start` is the index of the first such row.
"""

import re
from dataclasses import dataclass
from itertools import pairwise, takewhile

from inertia.base.errors import InertiaError
from inertia.formats.source import quoted
from inertia.formats.tables.cells import (
    Row,
    counts_up,
    is_missing,
    is_number,
    is_quantity,
    is_unit,
    role_of,
    split_unit,
)

_LABEL_TITLES = {"", "id", "name", "label", "sample", "index", "class", "group", "wavelength", "gene", "feature"}
_YEAR_TITLE = re.compile(r"(1[89]|20)\d\d")


@dataclass
class Header:
    """It takes up the rows from `index` to before `end`. A table without a header has one with no titles."""

    index: int
    end: int
    titles: list[str]
    units: tuple[str, ...] = ()
    omits_row_names: bool = False


def find_header(head: list[Row], typical: Row, start: int, delimiter: str) -> Header:
    if row := _header_without_row_names(head, typical.width, delimiter):
        header = Header(head.index(row), head.index(row) + 1, ["", *row.cells], omits_row_names=True)
    else:
        header = _header_naming_axes(head, typical, start, delimiter) or _header_above(head, typical, start, delimiter)
    if header.titles:
        _join_upper_level(header, head)
        _take_units(header, head)
    return header


def title_role(title: str) -> str:
    return role_of(split_unit(title)[0])


def names_axes(titles: list[str]) -> bool:
    return {"x", "y"} <= set(map(title_role, titles))


def filled_width(cells: list[str]) -> int:
    """The number of cells without the blanks at the end."""
    return max((index + 1 for index, cell in enumerate(cells) if cell), default=0)


def _titles(row: Row, delimiter: str) -> list[str]:
    """The row's cells as a header means them. A typed header's separator need not be that of the data."""
    if delimiter != " " and row.width > 1:
        return row.cells
    text = " ".join(row.cells)
    if row.is_comment:
        text = re.sub(r"^(columns?|fields?)\s*:", "", text, flags=re.I)
    elif delimiter == " " and any(" " in cell for cell in row.cells):
        return row.cells
    titles = re.findall(r"[^\s,;]+(?: / \w+| [(\[][^)\]]{0,40}[)\]])?", text) or [""]
    return titles if row.is_comment or delimiter == " " or all(map(title_role, titles)) else row.cells


# The usual headers


def _header_naming_axes(head: list[Row], typical: Row, start: int, delimiter: str) -> Header | None:
    """A row that names x and y. Of several, the best is above the data, titles every number, and is no comment."""
    candidates = [
        Header(index, index + 1, titles)
        for index, row in enumerate(head)
        if (index < start or not row.is_comment)
        and not row.numeric
        and names_axes(titles := _titles(row, delimiter))
        and (not row.is_comment or len(titles) == typical.width)
    ]
    above = [header for header in candidates if header.index < start]
    complete = [header for header in above if sum(map(bool, header.titles)) >= len(typical.numeric)]
    uncommented = [header for header in complete if not head[header.index].is_comment]
    return (uncommented or complete or above or candidates[:1])[-1] if candidates else None


def _header_above(head: list[Row], typical: Row, start: int, delimiter: str) -> Header:
    """The nearest row above the data that can title it, or else the first row of numbers if those are titles."""
    for index in reversed(range(start)):
        titles = _titles(head[index], delimiter)
        is_sentence = delimiter == " " and len(titles) > typical.width
        is_units = index and _is_units_row(titles) and head[index - 1].width == len(titles)
        if _is_damaged_data(head[index], titles, typical):
            start = index
        elif _can_title(titles, typical) and not (is_sentence or is_units):
            return Header(index, index + 1, titles)
    if _is_numeric_header(head[start], [row for row in head[start + 1 :] if not row.is_comment]):
        return Header(start, start + 1, head[start].cells)
    return Header(start, start, [])


def _over_numbers(cells: list[str], typical: Row) -> list[str]:
    """Those that are filled and stand in a column of numbers."""
    return [cells[index] for index in typical.numeric if index < len(cells) and cells[index]]


def _spans_table(cells: list[str], typical: Row) -> bool:
    return len(cells) >= typical.width - (typical.numeric[0] > 0) and not any(cells[typical.width + 1 :])


def _is_damaged_data(row: Row, cells: list[str], typical: Row) -> bool:
    """Rows such as "1,,2" and "?,5,2" are data, and are refused when they are read. "Run,3" and "Lab 4" are titles."""
    filled = _over_numbers(cells, typical)
    numbers = sum(map(is_quantity, filled))
    if row.is_comment or not filled:
        return False
    if row.width == typical.width > 1 and all(is_missing(cell) or is_number(cell) for cell in filled):
        return True
    only_numbers = row.width > 1 and numbers == len(filled)
    one_wrong = row.width == typical.width and numbers >= len(typical.numeric) - 1
    several = _spans_table(cells, typical) and (numbers > 1 or 0 in row.numeric)
    return numbers > 0 and (only_numbers or one_wrong or several)


def _can_title(titles: list[str], typical: Row) -> bool:
    """Whether there are words over nearly all the numbers, or over all but the levels of a pandas index."""
    filled, needed = _over_numbers(titles, typical), len(typical.numeric)
    levels = len(list(takewhile(lambda title: not title, titles)))
    is_indexed = len(filled) > 1 and all(titles[levels : typical.numeric[-1] + 1])
    is_enough = is_indexed or len(filled) >= max(needed - 1, min(needed, 2))
    return is_enough and _spans_table(titles, typical) and not any(map(is_quantity, filled))


# Headers of several rows


def _join_upper_level(header: Header, head: list[Row]) -> None:
    """pandas writes two levels of titles as two rows, and under them a row that names only the index."""
    if not header.index or header.end == len(head):
        return
    upper, lower, under = head[header.index - 1].cells, header.titles, head[header.end]
    levels = filled_width(under.cells)
    names_index = not (under.numeric or any(upper[:levels] + lower[:levels]))
    if names_index and len(upper) == len(lower) > levels and upper[levels]:
        header.titles = [" ".join(filter(None, pair)) for pair in zip(upper, lower, strict=True)]
        header.index -= 1
        header.end += 1


def _take_units(header: Header, head: list[Row]) -> None:
    """Extend the header over the rows of units and the comments under it."""
    for row in head[header.end :]:
        if _is_units_row(row.cells):
            header.units = tuple(cell.strip("()[] ") for cell in row.cells)
        elif not row.is_comment:
            return
        header.end += 1


def _is_units_row(cells: list[str]) -> bool:
    filled = [cell for cell in cells if cell.strip("-")]
    known = sum(is_unit(cell.strip("()[] ")) or bool(re.fullmatch(r"[(\[]\D*[)\]]", cell)) for cell in filled)
    return (2 * known > len(filled) or not filled) and not any(map(is_number, filled))


# Headers that are one cell short


def _header_without_row_names(head: list[Row], width: int, delimiter: str) -> Row | None:
    """A header as R's `write.table` leaves it, with no cell over the row names, which may be numbers."""
    if not delimiter:
        return None
    rows = [row for row in head if not row.is_comment]
    first = next(index for index, row in enumerate(rows) if row.width == width and row.numeric)
    for row, under in pairwise(rows[: first + 2]):
        is_quoted = row.quoted_cells == row.width > under.quoted_cells > 0
        if len(row.numeric) == row.width == under.width - 1 > 1 and (is_quoted or _year_steps(row)):
            return row
    header, body = rows[first - 1], [row for row in rows[first:] if row.width == width]
    is_short = first and header.width == width - 1 and all(header.cells[: filled_width(header.cells)])
    return header if is_short and _has_row_names(header, body, delimiter) else None


def _has_row_names(header: Row, body: list[Row], delimiter: str) -> bool:
    """Whether the cell that each row has beyond the header's is its first, and names it."""
    names, titled = [row.cells[0] for row in body], filled_width(header.cells)
    if len(set(names)) < len(names) or not any(row.cells[titled] for row in body):
        return False
    if header.quoted_cells and all(0 < row.quoted_cells < row.width for row in body):
        return True
    # Without quotes, the header may be a title or lack its last name, so the names have to look like row numbers.
    if titled < 2 or header.numeric or not all(re.fullmatch(r"[0-9]+", name) for name in names):
        return False
    if names_axes(header.cells):
        return counts_up(names) and len(names) > (2 if "mass" in map(title_role, header.cells) else 4)
    if counts_up(names) and len(names) > 2:
        return True
    is_likely = len(names) > (1 if counts_up(names) else 4)
    if is_likely and (delimiter == " " or names != sorted(names, key=int)):
        raise InertiaError(
            f"line {header.line} is ambiguous: it may be a title, or a header with no cell for the row names in "
            "column 1; start it with # if it is a title, or with the word id if it is a header"
        )
    return is_likely


# Headers of numbers


def _is_numeric_header(row: Row, below: list[Row]) -> bool:
    """Whether a row of numbers is titles: years, wavelengths after "sample", or the 0, 1, 2 that pandas writes."""
    first, *rest = row.cells
    if not below or not rest:
        return False
    filled, years = [cell for cell in rest if cell], _year_steps(row)
    if not first and filled and counts_up(rest[-len(filled) :], firsts=[0]):
        return True
    if (len(years) > 2 or years in ([1, 1], [-1, -1])) and _alone_steps_evenly(row, below):
        return True
    is_scale = all(map(is_number, rest)) or (first and _steps(row) and is_number(rest[-1]))
    if is_scale and first.casefold() in _LABEL_TITLES:
        are_labelled = all(other.cells[0] not in ("", first) for other in below)
        return are_labelled and bool(len(rest) > 4 or first or years)
    _refuse_ambiguous_numbers(row, below)
    return False


def _refuse_ambiguous_numbers(row: Row, below: list[Row]) -> None:
    years, is_labelled = _year_steps(row), 0 not in row.numeric
    alone_has_years = years and len(below) > 3 and 2 * sum(map(_has_only_years, below)) < len(below)
    is_scale = is_labelled and len(_steps(row)) > 3 and _alone_steps_evenly(row, below)
    if is_scale or (alone_has_years and (is_labelled or len(years) > 2)):
        remedy = "make its first cell id" if is_labelled else "put a letter before each"
        raise InertiaError(
            f"the row that starts with {quoted(row.cells[0])} is ambiguous: its numbers run in order, so it may be a "
            f"header, as of years; {remedy} if so, or put a row of names above it if it is data"
        )
    if counts_up(row.cells, firsts=[0]) and all("." in cell for other in below for cell in other.cells):
        raise InertiaError(
            f"line {row.line} is ambiguous: 0, 1, … may be a header or data; replace it with names such as x, y, z, "
            "or write 0.0 if it is data"
        )


def _steps(row: Row) -> list[int]:
    """From each number to the next, if they are whole and run in order."""
    numbers = [row.cells[index] for index in row.numeric]
    if not all(re.fullmatch(r"[0-9]{1,9}", cell) for cell in numbers):
        return []
    steps = [second - first for first, second in pairwise(map(int, numbers))]
    return steps if all(step * steps[0] > 0 for step in steps) else []


def _alone_steps_evenly(row: Row, below: list[Row]) -> bool:
    """Whether its numbers are evenly spaced, and those of most other rows are not."""
    is_even, *others = (len(set(_steps(each))) == 1 for each in (row, *below))
    return is_even and 2 * sum(others) < len(others)


def _has_only_years(row: Row) -> bool:
    return all(_YEAR_TITLE.fullmatch(row.cells[index]) for index in row.numeric)


def _year_steps(row: Row) -> list[int]:
    return _steps(row) if _has_only_years(row) else []
