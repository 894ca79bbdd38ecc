"""A table for PCA: which columns are variables and which are labels."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inertia.base.arrays import LARGE_INTEGER, Floats
from inertia.base.errors import InertiaError, naming
from inertia.formats.catalogue import format_of
from inertia.formats.files import StrPath
from inertia.formats.source import quoted
from inertia.formats.tables.cells import Exact, MissingValueError, NotANumberError, is_missing, is_number, role_of
from inertia.formats.tables.layout import WELL, Column, column_list
from inertia.formats.tables.opening import open_table
from inertia.formats.tables.table import CellTable, DataTable
from inertia.workflows.table_pca.gaps import ADVICE, REMEDIES, describe_gaps, fill_with_means
from inertia.workflows.table_pca.labels import is_code, is_date
from inertia.workflows.table_pca.transposed import TransposedTable

_MOST_VARIABLES = 40  # that the notes list
_AMOUNT = re.compile(r"-?[0-9][0-9.,]* ?[%$€£]|-?[$€£] ?-?[0-9][0-9.,]*")
_CLOSE_NUMBERS = 1e-4  # numbers that differ by more than this share keep 12 digits of their differences as floats
_SHEET_CLOSE = 1e-12  # a spreadsheet keeps 15 digits, so under this share at most 3 of their differences


@dataclass(frozen=True, eq=False)
class Dataset:
    """The rows of a file. `roles` and `notes` say what became of each column."""

    values: NDArray[Any]  # less `origin`
    origin: Floats
    names: tuple[str, ...]
    weights: NDArray[Any] | None
    labels: NDArray[Any]  # text, one column for each of `label_names`
    label_names: tuple[str, ...]
    classes: NDArray[Any] | None  # the label that suits a figure's colours
    notes: tuple[str, ...]
    roles: tuple[tuple[str, str], ...]  # each column's heading, and "variable", "weights", "label", "code" or "date"
    incomplete_rows: int  # that were dropped or filled


def read_dataset(
    path: StrPath,
    *,
    labels: Sequence[str] = (),
    columns: Sequence[str] = (),
    weights: str | None = None,
    missing: str | None = None,
    transpose: bool = False,
) -> Dataset:
    """Read a table. Columns are named by title, or by number from 1; an entry may list several, with commas.

    The variables are `columns` or, by default, all the numbers but `labels`, `weights`, and those that are titled
    as ids, classes or dates. Every other column is a label. `missing` is "drop" or "mean"; without it a gap is refused.
    """
    if missing not in (None, *REMEDIES):
        raise InertiaError(f"--missing takes drop or mean, not {missing!r}")
    with naming(path):
        if format_of(path).holds in ("mesh", "robot"):
            raise InertiaError("`inertia pca` reads tables; for the PCA of this body, use `inertia analyze`")
        table = open_table(path)
        table.reads_gaps = missing is not None
        try:
            if transpose:
                table, labels = _transposed(table, labels)
            named, chosen, weighing = (_find(table, names) for names in (labels, columns, [weights] if weights else []))
            roles = _roles(table, named, chosen, weighing)
            return _dataset(table, roles, named, missing)
        except MissingValueError as error:
            raise InertiaError(f"{error}; {ADVICE}") from None
        except NotANumberError as error:
            raise InertiaError(f"{error}; or, if the column is a label, name it with `label=`") from None


def _transposed(table: DataTable, labels: Sequence[str]) -> tuple[DataTable, list[str]]:
    """The table turned, and the labels that name its rows. The others name columns that are no samples."""
    names = _names(table, labels)
    aside = [name for name in names if _matching(table, name)]
    turned = TransposedTable(table, _find(table, aside))
    _refuse_scale(table, turned.values, turned.lines[0])
    return turned, [name for name in names if name not in aside]


def _roles(table: DataTable, named: list[Column], chosen: list[Column], weighing: list[Column]) -> dict[Column, str]:
    """Each column's role, with the variables in the order that was asked for."""
    if len(weighing) > 1:
        raise InertiaError("`weights=` takes one column; name only that")
    if twice := [column for column in named + weighing if (named + chosen + weighing).count(column) > 1]:
        raise InertiaError(f"{twice[0]} is given two roles; make it a variable, a label or the weights")
    roles = dict.fromkeys(chosen, "variable") | dict.fromkeys(weighing, "weights")
    for column in table.columns:
        if column in roles or (column.kind == "blank" and not column.title):
            continue
        if column in named or (column.kind != "number" and (chosen or not _starts_late(column, table))):
            roles[column] = "label"
        elif is_date(column):
            roles[column] = "date"
        elif is_code(column, table):
            roles[column] = "code"
        else:
            roles[column] = "label" if chosen else "variable"
    if "variable" not in roles.values():
        raise InertiaError("no column of numbers is left to analyse; name some with `columns=`")
    if not chosen:
        _refuse_amounts([column for column in _having(roles, "label") if column not in named])
        _refuse_wells(_having(roles, "variable"))
    return roles


def _having(roles: dict[Column, str], *wanted: str) -> list[Column]:
    return [column for column, role in roles.items() if role in wanted]


def _starts_late(column: Column, table: DataTable) -> bool:
    """Whether a column that has only gaps in the head of the file has numbers further down."""
    if not (column.sample and all(map(is_missing, column.sample))):
        return False
    return any(is_number(cell) for chunk in table.chunks([], [column]) for cell in chunk.labels[:, 0])


def _dataset(table: DataTable, roles: dict[Column, str], named: list[Column], missing: str | None) -> Dataset:
    variables, weighing = _having(roles, "variable"), _having(roles, "weights")
    carried = _having(roles, "label", "code", "date")
    values, lines, texts = table.read(variables + weighing, carried)
    _refuse_scale(table, values[:, : len(variables)], lines[0])
    if weighing and (wrong := values[:, -1] < 0 if missing == "drop" else ~(values[:, -1] >= 0)).any():
        raise InertiaError(
            f"{table.row_word} {lines[wrong.argmax()]}: {weighing[0]} is negative or missing; give each row a weight "
            "of 0 or more, or leave out those without one with --missing drop"
        )
    notes = [*table.notes, *_role_notes(roles)]
    kept: Any = slice(None)
    gaps = np.isnan(values) if missing else np.zeros((0, 0), bool)
    if missing:
        notes.append(
            describe_gaps(gaps, variables + weighing, missing, "sample" if table.row_word == "sample" else "row")
        )
    if missing == "drop" and gaps.any():
        kept = ~gaps.any(axis=1)
    fills = missing == "mean" and gaps.any()
    values, texts = values.astype(float) if fills else values[kept], texts[kept]
    values, shares = values[:, : len(variables)], values[:, -1] if weighing else None
    if fills:
        fill_with_means(values, gaps, shares)
    origin = _keep_digits(table, variables, values, shares, kept)
    if fills and origin.any():
        fill_with_means(values, gaps, shares)  # again, now with all the digits

    preferred = named + [column for column in carried if column.kind != "number" or roles[column] == "code"]
    classes = next(filter(_groups_rows, (texts[:, carried.index(column)] for column in preferred)), None)
    names, label_names = tuple(c.heading for c in variables), tuple(c.heading for c in carried)
    listing = tuple((column.heading, roles[column]) for column in table.columns if column in roles)
    incomplete = int(gaps.any(axis=1).sum())
    return Dataset(values, origin, names, shares, texts, label_names, classes, tuple(notes), listing, incomplete)


def _role_notes(roles: dict[Column, str]) -> Iterator[str]:
    yield f"variables: {column_list(_having(roles, 'variable'), _MOST_VARIABLES)}"
    if carried := _having(roles, "label", "code", "date"):
        yield f"labels, which are not analysed: {column_list(carried, len(carried))}"
    for role, meaning in (("code", "ids or classes"), ("date", "dates or times")):
        if guessed := _having(roles, role):
            yield f"taken for {meaning}: {column_list(guessed, len(guessed))}; --columns chooses the variables itself"
    if weighing := _having(roles, "weights"):
        yield f"the rows are weighted by {weighing[0]}"
    elif masses := [column for column in _having(roles, "variable") if role_of(column.name) == "mass"]:
        yield f"{masses[0]} is a variable like the others; --weights would weight the rows by it"


def _keep_digits(table: DataTable, variables: list[Column], values: NDArray[Any], shares: Any, kept: Any) -> Floats:
    """Where floats lost digits, as of times in nanoseconds, measure the values from an origin, and return it."""
    origin = np.zeros(len(variables))
    middle = 0 if shares is None else shares.argmax()
    large = np.flatnonzero(np.abs(values[middle]) >= LARGE_INTEGER) if values.dtype == float else ()
    counted = slice(None) if shares is None else shares > 0
    close = [i for i in large if np.allclose(values[counted, i], values[middle, i], _CLOSE_NUMBERS, 0)]
    if close:
        columns = [variables[index] for index in close]
        for index, cells in zip(close, table.read(columns[:1], columns).labels[kept].T, strict=True):
            rounded = values[:, index].tolist()
            # A number with an exponent was printed from a float, and has no more digits to give.
            texts = ("e" if is_missing(cell) else table.notation.plain(cell).lower() for cell in cells)
            exact = [Decimal(value if "e" in text else text) for text, value in zip(texts, rounded, strict=True)]
            if exact != rounded:
                origin[index] = rounded[middle]
                values[:, index] = [number - int(rounded[middle]) for number in exact]
            elif isinstance(cells[middle], Exact) and 0 < np.ptp(rounded) < _SHEET_CLOSE * abs(rounded[middle]):
                raise InertiaError(
                    f"{variables[index]} varies only in its last digits, which a workbook rounds; "
                    "export the data again as CSV, or with these cells as text"
                )
    return origin


def _find(table: DataTable, entries: Iterable[str]) -> list[Column]:
    found = []
    for name in _names(table, entries):
        matches = _matching(table, name)
        if len(matches) != 1:
            raise InertiaError(
                f"{'several columns are' if matches else 'no column is'} named {quoted(name)}; give one of "
                f"{column_list(table.columns)}, or its number from 1"
            )
        found += matches
    return list(dict.fromkeys(found))


def _names(table: DataTable, entries: Iterable[str]) -> list[str]:
    """An entry lists several with commas, unless it is itself a title."""
    return [name.strip() for entry in entries for name in ([entry] if _matching(table, entry) else entry.split(","))]


def _matching(table: DataTable, name: str) -> list[Column]:
    return (
        [column for column in table.columns if column.heading == name]
        or table.titled(name)
        or [column for column in table.columns if name == str(column.index + 1)]
    )


def _refuse_amounts(columns: Sequence[Column]) -> None:
    """Percentages and prices are read as text, and would be left out of the analysis as labels."""
    for column in columns:
        cells = [cell for cell in column.sample if not is_missing(cell)]
        if cells and all(map(_AMOUNT.fullmatch, cells)):
            raise InertiaError(
                f"{column} has amounts such as {quoted(cells[0])}; save them as plain numbers or, if the "
                "column is a label, name it with `label=`"
            )


def _refuse_wells(columns: Sequence[Column]) -> None:
    for column in columns:
        if column.sample and all(map(WELL.fullmatch, column.sample)):
            raise InertiaError(
                f"{column} has only cells such as {quoted(column.sample[0])}, which may be ids or powers of ten; "
                "name it with `label=`, or among the variables with `columns=`"
            )


def _refuse_scale(table: DataTable, values: NDArray[Any], line: int) -> None:
    if isinstance(table, CellTable) and not table.has_header and _starts_with_a_scale(values):
        raise InertiaError(
            f"{table.row_word} {line} runs in order and lies far from the other rows, so it may be a header, "
            "as of wavelengths or years; delete it if so, or put a row of names above it if it is data"
        )


def _starts_with_a_scale(values: NDArray[Any]) -> bool:
    """Whether the first row looks like titles that are numbers. As a sample, it would be all of the first component."""
    if len(values) < 4 or values.shape[1] < 3 or abs(np.sign(np.diff(values[0])).sum()) != values.shape[1] - 1:
        return False
    low, high = np.fmin.reduce(values[1:]), np.fmax.reduce(values[1:])
    return bool((np.maximum(values[0] - high, low - values[0]) > 3 * (high - low)).mean() > 0.75)


def _groups_rows(texts: NDArray[Any]) -> bool:
    return 1 < len(set(texts.tolist())) < len(texts)
