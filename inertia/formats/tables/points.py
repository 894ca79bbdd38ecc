"""A table read as point masses."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from inertia.base.errors import InertiaError, naming
from inertia.base.units import KILOGRAMS_PER_UNIT, METRES_PER_UNIT, parse_units, unit_size
from inertia.bodies.point_rows import Points, StreamedRows
from inertia.formats.cloud import Cloud, StreamedCloud
from inertia.formats.source import Columns, quoted
from inertia.formats.tables.cells import role_of, words_of
from inertia.formats.tables.gyroscope import refuse_log
from inertia.formats.tables.layout import Column, column_list
from inertia.formats.tables.opening import open_table
from inertia.formats.tables.table import Chunk, DataTable

ROLES = ("x", "y", "z", "mass")
_SKIPPED = {"", "_", "-", "skip", "label", "name", "id"}
_LABEL_WORDS = {"id", "index", "idx", "label", "name", "no", "nr", "num", "number", "point", "particle", "unnamed"}
_MASS_WORDS = {"mass", "masse", "weight", "weights", "w", "wt", "gewicht", "poids", "peso", "element", "atom", "symbol"}
_Z_WORDS = {"z", "h", "height", "depth", "elevation", "altitude"}
_SCAN_TITLE = re.compile(
    r"(diffuse |colou?r )?(red|green|blue|alpha)|[rgba]f|rgba?|colou?r( [rgba])?|(n|norm|normals?) ?[xyz]|[xyz] normal"
    r"|(scalar )?(intensity|reflectance|classification)"
)
_COMMON_ATOMS = "H D He Li B C N O F Na Mg Al Si P S Cl K Ca Fe Cu Zn Br I"
_ASK = 'name the columns in order, as in `columns="x,y,z,mass"`, with _ for one to skip'

Roles = dict[str, Column]


def read_points(path: Path, columns: Columns, units: str | None) -> Cloud:
    """The positions and masses. `units` only says which of the header's units need not be understood."""
    table, roles, points_of, metres, kilograms = _plan(path, columns, units)
    chunk = table.read(list(roles.values()))
    chunk = chunk._replace(values=np.require(chunk.values, requirements="W"))  # a copy of a map, which frees its file
    return Cloud(*points_of(chunk), tuple(_notes(table, roles)), metres, kilograms)


def stream_points(path: Path, columns: Columns, units: str | None) -> StreamedCloud:
    """As `read_points`, but the rows stay in the file."""
    place = path.absolute()
    table, roles, points_of, metres, kilograms = _plan(place, columns, units)
    version = place.stat()

    def read() -> Iterator[Points]:
        with naming(path):
            now = place.stat()
            if (now.st_size, now.st_mtime_ns) != (version.st_size, version.st_mtime_ns):
                raise InertiaError("the file has changed since it was loaded; load it again")
            for positions, masses in map(points_of, table.chunks(list(roles.values()))):
                yield np.column_stack([*positions.T]), masses  # in rows, or each of the two sums would copy them

    return StreamedCloud(StreamedRows(read, weighed="mass" in roles), _notes(table, roles), metres, kilograms)


def _plan(
    path: Path, columns: Columns, units: str | None
) -> tuple[DataTable, Roles, Callable[[Chunk], Points], float | None, float | None]:
    """The table, what its columns are, how its rows become points, and the points' metres and kilograms per unit."""
    table = open_table(path)
    refuse_log(table)
    roles = find_roles(table, columns)
    if "x" not in roles or "y" not in roles:
        raise InertiaError(f"no columns are named x and y among {column_list(table.columns)}; {_ASK}")
    roles = {role: roles[role] for role in ROLES if role in roles}
    axes = [column for role, column in roles.items() if role != "mass"]
    metres, kilograms = parse_units(units)
    _refuse_units_by_row(table)
    lengths = [] if metres else length_units(axes)
    if "mass" in roles and roles["mass"].unit and not kilograms:
        kilograms = _unit(roles["mass"], KILOGRAMS_PER_UNIT, "mass")

    def points_of(chunk: Chunk) -> Points:
        positions, masses = chunk.values[:, : len(axes)], chunk.values[:, -1] if "mass" in roles else None
        if masses is not None and masses.min() < 0:
            row = (masses < 0).argmax()
            place = f"{table.row_word} {chunk.lines[row]}"
            raise InertiaError(f"{place}: the mass {masses[row]:g} is negative; none may be below 0")
        return positions * [length / max(lengths) for length in lengths] if len(set(lengths)) > 1 else positions, masses

    return table, roles, points_of, max(lengths, default=None), kilograms


def _notes(table: DataTable, roles: Roles) -> Iterator[str]:
    """Lazily, as the table's own notes are complete only after its rows have been read."""
    yield from table.notes
    if any(role_of(column.name) != role for role, column in roles.items()):
        yield f"columns {column_list(list(roles.values()))} were read as {', '.join(roles)}"
    if "z" not in roles:
        yield "there is no z column, so the points lie in the plane z = 0"
    if unused := table.columns_besides(roles.values()):
        yield f"columns not used: {column_list(unused)}"


def find_roles(table: DataTable, columns: Columns) -> Roles:
    if columns is not None:
        return _given_roles(table, columns)
    return _named_roles(table) if table.has_header else _bare_roles(table)


def _bare_roles(table: DataTable) -> Roles:
    numeric = table.numeric_columns
    for column in table.label_columns:
        if {"x", "y"} <= set(map(role_of, column.sample)):
            raise InertiaError("x and y name rows here; transpose the table, so that each point is a row")
    if len(numeric) < 2:
        raise InertiaError("only one column holds numbers; give each point its x and y, and if need be z and mass")
    if table.preamble.isdecimal() and _are_colours_and_normals(numeric[3:]):
        table.stated_rows, numeric = int(table.preamble), numeric[:3]
    if len(numeric) > 3:
        raise InertiaError(f"there are {len(numeric):,} columns of numbers and no header to say which is which; {_ASK}")
    words = set(words_of(table.preamble))
    if len(numeric) == 3 and {"x", "y"} <= words and "z" not in words:
        raise InertiaError(f"the text above the table mentions x and y but no z, so a column may be the mass; {_ASK}")
    _refuse_atoms(table)
    return dict(zip(ROLES, numeric, strict=False))


def _are_colours_and_normals(columns: list[Column]) -> bool:
    """Whether untitled columns are red, green and blue up to 255, or a unit vector, or one of each."""
    if len(columns) not in (3, 6):
        return False
    try:
        triples = np.array([column.sample for column in columns], float).reshape(len(columns) // 3, 3, -1)
    except ValueError:
        return False
    return all(
        (np.isin(triple, range(256)).all() and triple.max() > 63) or np.allclose(np.hypot.reduce(triple), 1, 0.01)
        for triple in triples
    )


def _describes_surface(column: Column, table: DataTable) -> bool:
    """Whether it is a scan's colour, normal or intensity. An r by itself may be a radius."""
    name = " ".join(words_of(column.name))
    if name in ("r", "g", "b", "a", "i"):
        return {"r", "g", "b"} <= {other.name.casefold() for other in table.columns} or table.is_scan
    return table.is_scan or bool(_SCAN_TITLE.fullmatch(name))


def _named_roles(table: DataTable) -> Roles:
    roles: Roles = {}
    for column in table.columns:
        role = "" if table.is_scan and column.title in ("M", "m") else role_of(column.name)
        weighs = words_of(column.name) in (["weight"], ["w"]) and unit_size(column.unit, KILOGRAMS_PER_UNIT)
        if weighs and not any(role_of(other.name) == "mass" for other in table.columns):
            role = "mass"
        if role in roles:
            raise InertiaError(f"{roles[role]} and {column} may both be the {role}; rename one, or {_ASK}")
        if role:
            roles[role] = column
    if "x" not in roles or "y" not in roles:
        return roles
    for column in table.columns:
        if column in roles.values():
            continue
        words = set(words_of(column.name))
        is_index = column.index == 0 or column.sample[:1] == ("0",)  # as pandas writes it, with no title
        is_label = (words - {"0"} <= _LABEL_WORDS or column.name in ("i", "n")) and (words or is_index)
        is_label = is_label and (column.counts_rows or bool(words & _LABEL_WORDS) or column.name == "#")
        unexplained = column.kind == "number" and not is_label and not _describes_surface(column, table)
        if "mass" not in roles and (unexplained or words & _MASS_WORDS):
            raise InertiaError(
                f"no column is named mass, and {column} may give the masses; name a column mass, or choose the "
                'columns, as in `columns="x,y,z,mass"`, or `columns="x,y,z"` for equal masses'
            )
        if "z" not in roles and unexplained and (words & _Z_WORDS or not words or column.name.lower()[0] == "z"):
            raise InertiaError(f"no column is named z, and {column} may be it; rename it, or {_ASK}")
    if "mass" not in roles:
        _refuse_atoms(table)
    return roles


def _refuse_atoms(table: DataTable) -> None:
    for column in table.label_columns:
        labels = set(column.sample)
        if len(labels) < len(column.sample) and labels & {"H", "C", "O"} and labels <= set(_COMMON_ATOMS.split()):
            raise InertiaError(
                f"{column} seems to name atoms, whose masses differ; save it as a chemistry .xyz file, "
                'add a mass column, or give `columns="x,y,z"` for equal masses'
            )


def _refuse_units_by_row(table: DataTable) -> None:
    for column in table.label_columns:
        if {"unit", "units"} & set(words_of(column.title)) or not column.title:
            for sizes in (KILOGRAMS_PER_UNIT, METRES_PER_UNIT):
                found = {unit_size(cell, sizes) for cell in column.sample if cell}
                if len(found) > 1 and None not in found:
                    raise InertiaError(f"{column} gives the rows different units; convert them to one, and delete it")


def _given_roles(table: DataTable, columns: Sequence[str] | str) -> Roles:
    """`columns` picks titles from the header or, failing that, says what each column is in order."""
    entries = (
        re.split(r"[,;]" if re.search("[,;]", columns) else r"\s+", columns) if isinstance(columns, str) else columns
    )
    if not isinstance(entries, Iterable) or not all(isinstance(entry, str) for entry in entries):
        raise InertiaError(f"`columns=` takes names; {_ASK}")
    names = [entry.strip() for entry in entries]
    meanings = [role_of(name) for name in names]
    titled = [_titled(table, name) for name in names]
    if names and _SKIPPED.isdisjoint(map(str.casefold, names)) and all(len(found) == 1 for found in titled):
        chosen = [found[0] for found in titled]
        doubtful_third = len(names) == 3 and meanings[0] and not meanings[2]  # z, or the mass
        if len(names) > 4 or (doubtful_third and not set(words_of(names[2])) & (_MASS_WORDS | _Z_WORDS)):
            raise InertiaError(f"`columns=` does not say what {quoted(names[-1])} is; {_ASK}")
        weights = ["mass" if set(words_of(name)) & _MASS_WORDS else "" for name in names]
        meanings = [meaning or weight or role for meaning, weight, role in zip(meanings, weights, ROLES, strict=False)]
    else:
        for name, meaning in zip(names, meanings, strict=True):
            if not meaning and name.casefold() not in _SKIPPED:
                raise InertiaError(f"`columns=` has {quoted(name)}, which is not x, y, z, mass or _; {_ASK}")
        filled = [column for column in table.columns if column.kind != "blank" or column.title]
        chosen = filled if len(names) == len(filled) else table.numeric_columns
        if len(names) != len(chosen):
            raise InertiaError(f"`columns=` has {len(names)} names for the table's {len(filled):,} columns; {_ASK}")
    pairs = [(meaning, column) for meaning, column in zip(meanings, chosen, strict=True) if meaning]
    roles = dict(pairs)
    for role, column in pairs:
        own = role_of(column.name)
        if own and own != role and own in roles:
            raise InertiaError(f"{column} would be read as {role}; give `columns=` in the file's order, or its titles")
    if len({column.index for column in roles.values()}) < len(pairs) or not {"x", "y"} <= set(roles):
        raise InertiaError(f"`columns=` must name x and y, and nothing twice; {_ASK}")
    return roles


def _titled(table: DataTable, name: str) -> list[Column]:
    """The columns with this title or, if there are none, with its meaning."""
    return table.titled(name) or [c for c in table.columns if role_of(name) and role_of(c.name) == role_of(name)]


def length_units(axes: list[Column]) -> list[float]:
    if not any(column.unit for column in axes):
        return []
    for column in axes:
        if not column.unit:
            raise InertiaError(f'{column} has no unit, though another coordinate has; add it, or give `units="cm"`')
    return [_unit(column, METRES_PER_UNIT, "length") for column in axes]


def _unit(column: Column, sizes: dict[str, float], quantity: str) -> float:
    size = unit_size(column.unit, sizes)
    if size is None:
        raise InertiaError(
            f"{column} has the unit {quoted(column.unit)}, which is not a known unit of {quantity}; change it, "
            'or give the units, as in `units="cm,g"`'
        )
    return size
