"""Writing tables of points, in text and as arrays."""

import csv
import io
import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inertia.base.arrays import Floats
from inertia.base.errors import InertiaError
from inertia.formats.decoding import editable
from inertia.formats.files import spreadsheet_text
from inertia.formats.moving.job import Job
from inertia.formats.moving.model import COLUMNS, COMMENTS, Model, length_name, mass_name
from inertia.formats.moving.move import narrowed, vector_columns
from inertia.formats.moving.text import rows_text, spliced
from inertia.formats.tables.arrays import ArrayTable, column_of
from inertia.formats.tables.cells import is_number
from inertia.formats.tables.layout import Column
from inertia.formats.tables.opening import open_table
from inertia.formats.tables.points import ROLES, Roles, find_roles, length_units
from inertia.formats.tables.table import DataTable
from inertia.formats.tables.text import TextTable

_DELIMITERS = {".csv": ",", ".tsv": "\t", ".tab": "\t", ".txt": "\t", ".dat": "\t", ".asc": "\t"}


def _moved_columns(job: Job, table: DataTable) -> dict[Column, Floats]:
    """The new values of the coordinates, each in its own unit, and of any directions."""
    roles = find_roles(table, job.columns)
    axes = [roles[axis] for axis in "xyz" if axis in roles]
    moved = job.moved
    if len(axes) == 2 and np.abs(moved[:, 2]).max() > 1e-12 * max(np.abs(moved).max(), np.abs(job.vertices).max()):
        raise InertiaError(
            "the new pose leaves the plane z = 0, and there is no z column; add one, or write a .ply file"
        )
    if len(axes) == 2 and job.move.matrix[2, 2] < 0:
        job.notes.append("the new pose turns the plane over, so in x and y alone this is the mirror image")
    lengths = ([] if job.units else length_units(axes)) or [1.0] * len(axes)
    changes = {column: moved[:, axis] * (max(lengths) / lengths[axis]) for axis, column in enumerate(axes)}
    return changes | _turned_columns(job, table, roles)


def _turned_columns(job: Job, table: DataTable, roles: Roles) -> dict[Column, Floats]:
    others = [column for column in table.numeric_columns if column not in roles.values()]
    named = {column.name: column for column in others}
    triples = vector_columns(named, job.notes)
    if sum(not column.title for column in others) > 2:
        job.notes.append("the other columns have no titles and were left as they are; title normals nx, ny, nz")
    changes: dict[Column, Floats] = {}
    for names in triples:
        columns = [named[name] for name in names]
        changes |= zip(columns, job.move.directions(table.read(columns).values).T, strict=True)
    return changes


def move_table(job: Job) -> bytes:
    table = open_table(job.source)
    changes = _moved_columns(job, table)
    if isinstance(table, ArrayTable):
        return _move_array(job, table, changes)
    assert isinstance(table, TextTable)
    text, restore = editable(job.source.read_bytes())
    starts = [0, *(match.end() for match in re.finditer(rb"\r\n?|\n", text))]
    lines = table.read(list(changes)[:1]).lines
    cells = _row_pattern(table, [column.index for column in changes])
    decimal = (table.notation.decimal or ".").encode()
    edits = []
    for line, values in zip(lines.tolist(), np.stack(list(changes.values()), axis=1).tolist(), strict=True):
        row = cells.match(text, starts[line - 1])
        if not row:
            raise InertiaError(f"line {line} cannot be rewritten in place; save the table as plain CSV")
        for column, value in zip(changes, values, strict=True):
            number = b"%a" % value
            number += b"0" * (number[-4:-3] == b".")  # 1.234 and 1,234 could be read as thousands
            start, end = row.span(f"cell{column.index}")
            number = number.replace(b".", decimal)
            if decimal == table.delimiter.encode() and text[start - 1 : start] != b'"':
                number = b'"%s"' % number
            edits.append((start, end, number))
    return restore(spliced(text, edits))


def _row_pattern(table: TextTable, indices: list[int]) -> re.Pattern[bytes]:
    """Matches a row from its start, with a group for the number in each of these cells."""
    mark = re.escape(table.delimiter)
    if table.delimiter == " ":
        between, other = r"[ \t]++", r'(?:"[^"\r\n]*"(?!\S)|\S++)'
        number = r'(?P<q{0}>")?(?P<cell{0}>(?(q{0})[^"\r\n]+|\S+))"?'
    else:
        between, other = rf"{mark}(?: *\t)*+" if table.aligned else mark, rf'(?: *"(?:[^"]|"")*+")?+[^{mark}\r\n]*+'
        number = rf' *+(?P<q{{0}}>")?(?P<cell{{0}}>(?(q{{0}})[^"]+|[^{mark}\r\n]*[^{mark}\s]))[^{mark}\r\n]*+'
    cells = (number.format(index) if index in indices else other for index in range(max(indices) + 1))
    indent = r"[ \t]*+" if table.delimiter == " " or table.aligned else ""
    return re.compile((indent + between.join(cells)).encode())


def _move_array(job: Job, table: ArrayTable, changes: dict[Column, Floats]) -> bytes:
    source = table.array

    def fitting(dtype: np.dtype[Any]) -> np.dtype[Any]:
        if dtype.kind == "f" and dtype.itemsize > 2:
            return dtype
        job.notes.append(f"{dtype.name} would have rounded the moved positions, so they are now float64")
        return np.dtype(float)

    if source.dtype.names:
        kinds = {name: source.dtype[name] for name in source.dtype.names}
        kinds |= {column.title: fitting(kinds[column.title]) for column in changes}
        array = source.astype(list(kinds.items()))
    else:
        array = source.astype(fitting(source.dtype))
        if source.dtype.kind in "iu" and max(int(source.max()), -int(source.min())) > 2**53:
            raise InertiaError("it has whole numbers that float64 would round; save it with named fields")
    for column, values in changes.items():
        column_of(array, column)[:] = values
    first, *rest = list(changes.values())[:3]
    kind = column_of(array, next(iter(changes))).dtype
    narrowed(np.stack([first, *rest, first][:3], axis=1), kind, job.notes)
    return _npy(array)


def _npy(array: NDArray[Any]) -> bytes:
    file = io.BytesIO()
    np.save(file, array, allow_pickle=False)
    return file.getvalue()


def survey_table(job: Job, model: Model) -> None:
    table = open_table(job.source)
    roles = find_roles(table, job.columns)
    others = table.columns_besides(roles.values())
    model.has({COLUMNS: others, COMMENTS: table.preamble})
    if not others or job.target.suffix.lower() not in _DELIMITERS:
        return
    turned = _turned_columns(job, table, roles)
    for column, texts in zip(others, table.read([roles["x"]], others).labels.T, strict=True):
        if column in turned:
            cells = turned[column].tolist()
        else:
            cells = [_with_point(cell, table) if column.kind == "number" else cell for cell in texts]
        model.columns.append((column.heading, list(map(str, cells))))


def _with_point(cell: str, table: DataTable) -> str:
    """A number as the new table writes them."""
    if "," not in cell or not is_number(cell):
        return cell
    return cell.replace(".", "").replace(",", ".") if table.notation.decimal == "," else cell.replace(",", "")


def _titled_columns(model: Model) -> dict[str, NDArray[Any]]:
    length, mass = (
        f" ({name})" if name else ""
        for name in (length_name(model.metres_per_unit), mass_name(model.kilograms_per_unit))
    )
    columns = {axis + length: values for axis, values in zip("xyz", model.vertices.T, strict=True)}
    return columns if model.masses is None else columns | {"mass" + mass: model.masses}


def encode_table(job: Job, model: Model) -> bytes:
    def as_text(cell: str) -> str:
        return cell if is_number(cell) else spreadsheet_text(cell)

    numbers = _titled_columns(model)
    text = io.StringIO()
    writer = csv.writer(text, delimiter=_DELIMITERS[job.target.suffix.lower()], lineterminator="\n")
    writer.writerow([*numbers, *(as_text(title) for title, _ in model.columns)])
    others = (map(as_text, cells) for _, cells in model.columns)
    writer.writerows(zip(*(values.tolist() for values in numbers.values()), *others, strict=True))
    return text.getvalue().encode()


def encode_array(job: Job, model: Model) -> bytes:
    if model.masses is None:
        return _npy(model.vertices)
    rows = np.ascontiguousarray(np.column_stack([model.vertices, model.masses]), float)
    return _npy(rows.view([(name, float) for name in ROLES]).ravel())


def encode_bare_points(job: Job, model: Model) -> bytes:
    return rows_text("%r %r %r\n", model.vertices)
