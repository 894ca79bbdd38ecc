"""Reading XYZ, which is a chemist's list of atoms or else a table of points, and writing the chemist's kind."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from inertia.base.arrays import Floats
from inertia.base.errors import InertiaError
from inertia.base.units import METRES_PER_UNIT, parse_units
from inertia.bodies.molecule import ANGSTROM
from inertia.formats.cloud import Cloud
from inertia.formats.decoding import editable, open_text
from inertia.formats.molecules.elements import (
    ATOM_NAME,
    LONGEST_BOND,
    SHORTEST_LIGHT_BOND,
    SHORTEST_METAL_BOND,
    SYMBOL,
    bond_shares,
    element_of,
    elements,
    identify,
    require_few_atoms,
)
from inertia.formats.molecules.extended import (
    BOHR_WORD,
    ITEM,
    Columns,
    columns_of,
    entries,
    lattice,
    periodic_vectors,
    properties,
    says_bohr,
    vectors,
)
from inertia.formats.molecules.periodic import made_whole
from inertia.formats.moving.job import Job
from inertia.formats.moving.text import spliced
from inertia.formats.tables.cells import Notation, is_number, role_of
from inertia.formats.tables.points import read_points

_COUNT = re.compile(r"\s*([0-9]{1,12})\s*")
_CELL_VECTOR = re.compile(r"\s*VEC[123]\s")  # as ASE writes the cell under the atoms
_NOTATION = Notation("")
_HEAD_CHARACTERS = 1 << 16

_VECTOR_NAMES = {
    "force",
    "forces",
    "vel",
    "velo",
    "velocity",
    "velocities",
    "momenta",
    "dipole",
    "dipoles",
    "normal",
}


def read_xyz(path: Path, columns: Sequence[str] | str | None, units: str | None) -> Cloud:
    """A molecule if the lines hold atoms, and otherwise points."""
    head = _lines(path, _HEAD_CHARACTERS)[:50]
    if not _holds_atoms(head, columns is not None):
        return read_points(path, columns, units)
    if columns is not None:
        raise InertiaError("`columns=` is for tables, and this file holds a molecule; leave it out")
    comment, atom_lines, cell_lines = _one_frame(_lines(path))
    layout = _layout_of(comment, atom_lines)
    labels, positions, own_masses = _columns(atom_lines, layout)
    scale = (parse_units(units)[0] or ANGSTROM) / ANGSTROM
    _refuse_types(labels, positions * scale, comment, layout)
    atoms, weights, notes = identify(labels, positions * scale, list(atom_lines))
    if not properties(comment):
        if layout.position > 1:
            notes.append("the atomic numbers after the symbols were passed over")
        else:
            _refuse_leading_column(atom_lines, atoms, scale)
    if units is None and (says_bohr(comment) or _has_bonds_in_bohr(atoms, positions, comment)):
        raise InertiaError(
            'its comment or its bond lengths suggest bohr; say which unit it has: `units="bohr"` or `units="angstrom"`'
        )
    notes += [
        "the masses are " + ("the file's own" if own_masses else "standard atomic weights, or those of named isotopes")
    ]
    notes += ["coordinates were read in ångströms, as XYZ files have them"] if units is None else []
    cell = _columns(cell_lines, Columns(0, 1))[1] if cell_lines else periodic_vectors(comment)
    if len(cell):
        remedy = "delete its VEC lines" if cell_lines else 'write pbc="F F F" in its comment'
        steps, joined = made_whole(atoms, positions * scale, cell * scale, remedy)
        positions, notes = positions + steps @ cell, notes + joined
    return Cloud(positions, np.array(own_masses or weights), tuple(notes), ANGSTROM, atoms=tuple(atoms))


def _has_bonds_in_bohr(atoms: list[str], positions: Floats, comment: str) -> bool:
    """Whether every atom is bonded in that unit. So is argon in ångströms, which is why it takes a second sign."""
    if not (BOHR_WORD.search(comment) or (len(atoms) > 2 and {"H", "C", "N", "O", "F", "S", "Cl"} & set(atoms))):
        return False
    shares = bond_shares(atoms, positions * METRES_PER_UNIT["bohr"] / ANGSTROM)
    return bool(shares.min() > SHORTEST_LIGHT_BOND and shares.max() < LONGEST_BOND + 0.1)  # H₂ has 1.2


def _layout_of(comment: str, lines: dict[int, str]) -> Columns:
    """GAMESS and its like put each atom's nuclear charge before its position."""

    def has_charge(words: list[str]) -> bool:
        element = element_of(words[0])
        return bool(element and _has_four_numbers(words) and re.fullmatch(rf"{element.number}([.,]0*)?", words[1]))

    if not properties(comment) and all(has_charge(line.split()) for line in lines.values()):
        return Columns(0, 2)
    return columns_of(comment)


def _has_four_numbers(words: list[str]) -> bool:
    return sum(map(is_number, words[1:5])) == 4


def _refuse_leading_column(lines: dict[int, str], atoms: list[str], scale: float) -> None:
    """A partial charge may come before the position or after it, and the bonds tell which."""
    if not all(_has_four_numbers(line.split()) for line in lines.values()):
        return
    try:
        readings = [_columns(lines, Columns(0, start))[1] * scale for start in (1, 2)]
    except InertiaError:
        return
    usual, shifted = (np.abs(bond_shares(atoms, positions) - 1).clip(max=1).mean() for positions in readings)
    if shifted < min(usual / 2, 0.2) and usual > 0.08:
        raise InertiaError(
            "its bonds fit only if the number after each symbol is a charge or a mass, and not x; delete that column, "
            "or name the columns in the comment, as in Properties=species:S:1:charge:R:1:pos:R:3"
        )


def _columns(lines: dict[int, str], layout: Columns) -> tuple[list[str], Floats, list[float]]:
    """The labels, the positions and any masses."""
    require_few_atoms(len(lines))
    labels, positions, masses = [], [], []
    for number, line in lines.items():
        words = line.split()
        try:
            if len(words) <= max(layout.label, layout.position + 2, layout.mass or 0):
                raise InertiaError("lacks an element or a coordinate; give each atom both")
            labels.append(words[layout.label].strip('"'))
            positions.append([_NOTATION.read(word) for word in words[layout.position : layout.position + 3]])
            masses += [] if layout.mass is None else [_NOTATION.read(words[layout.mass])]
        except InertiaError as error:
            raise InertiaError(f"line {number} {error}") from None
    return labels, np.array(positions), masses


def _refuse_types(labels: list[str], angstroms: Floats, comment: str, layout: Columns) -> None:
    """A simulation numbers its kinds of atom from 1, and those numbers are not elements."""
    kinds = set(labels)
    if layout.label_name in ("z", "numbers") or not all(map(str.isdecimal, kinds)):
        return
    counts_up = kinds == {str(kind + 1) for kind in range(len(kinds))} and len(labels) + len(kinds) > 4
    is_declared = counts_up or layout.label_name == "type" or re.match(r"\s*Atoms\. Timestep", comment, re.I)
    shortest = SHORTEST_LIGHT_BOND if kinds <= set(map(str, range(19))) else SHORTEST_METAL_BOND
    if is_declared or (kinds <= elements().keys() and bond_shares(labels, angstroms).min() < shortest):
        raise InertiaError(
            f"{'' if is_declared else 'its bonds are too short for the elements with these numbers, so '}"
            "its atoms seem to have type numbers, as LAMMPS writes them, and not atomic numbers; put the elements' "
            'symbols in their place (LAMMPS: dump_modify element), or give `columns="_,x,y,z"` for equal masses'
        )


def _lines(path: Path, most: int = -1) -> list[str]:
    with open_text(path) as file:
        return file.read(most).split("\n")


def _holds_atoms(head: list[str], has_columns: bool) -> bool:
    rows = [line.split() for line in head if line.strip()]
    counted = bool(rows and _COUNT.fullmatch(" ".join(rows[0])))
    if counted and not has_columns and len(rows) > 1 and properties(" ".join(rows[1])):
        return True
    firsts = [row[0] for row in rows if len(row) > 3 and all(map(is_number, row[1:4]))]
    if counted and not has_columns and len(rows) > 1 and all(first.isdecimal() for first in firsts):
        # Atomic numbers, unless the count is followed at once by data, as in a scanner's file.
        return bool(firsts) and not (len(head[1].split()) > 3 and all(map(is_number, head[1].split())))
    symbols = [match[2].capitalize() for first in firsts if (match := SYMBOL.fullmatch(first))]
    if counted or not symbols:
        return bool(symbols)
    # Without the count, a header or P1, P2, P3 is likelier to mean points.
    has_header = any({"x", "y"} <= set(map(role_of, row)) and "mass" in map(role_of, row) for row in rows)
    numbered = len(set(symbols)) == 1 and not firsts[0].isalpha()
    mostly_elements = 2 * sum(symbol in elements() for symbol in symbols) > len(firsts)
    return mostly_elements and not (has_columns or has_header or numbered)


def _one_frame(lines: list[str]) -> tuple[str, dict[int, str], dict[int, str]]:
    """The comment, and the lines of the atoms and of any cell vectors, by their numbers."""
    filled = [(number, line) for number, line in enumerate(lines, 1) if line.strip()]
    cell = {number: line for number, line in filled[-3:] if _CELL_VECTOR.match(line)}
    filled = [(number, line) for number, line in filled if number not in cell]
    (top, opening), *rest = filled
    if not _COUNT.fullmatch(opening):
        first = next(index for index, (_, line) in enumerate(filled) if _is_atom_line(line, whole=False))
        return " ".join(line for _, line in filled[:first]), dict(filled[first:]), cell
    promised, comment = int(opening.strip()), ""
    # The comment may be empty, and people leave it out.
    if rest and (not _is_atom_line(rest[0][1]) or (rest[0][0] == top + 1 and len(rest) == promised + 1)):
        _, comment = rest.pop(0)
    if second := [number for number, line in rest[promised : promised + 4] if _COUNT.fullmatch(line)]:
        raise InertiaError(f"line {second[0]} starts a second frame; save the frame that you mean in its own file")
    if len(rest) != promised or not promised:
        raise InertiaError(
            f"line {top} promises {promised:,} atoms but {len(rest):,} lines follow; "
            "the file is truncated, or the count needs correcting"
        )
    return comment, dict(rest), cell


def _is_atom_line(line: str, *, whole: bool = True) -> bool:
    """Whether it has an atom's name and three numbers, or for a damaged line at least one."""
    name, *words = line.split() or [""]
    is_label = name.isdecimal() or SYMBOL.fullmatch(name) or ATOM_NAME.fullmatch(name)
    return sum(map(is_number, words[:3])) >= (3 if whole else 1) and bool(is_label)


def move_molecule(job: Job) -> bytes:
    text, restore = editable(job.source.read_bytes())
    lines = [line.decode(errors="surrogateescape") for line in text.splitlines(keepends=True)]
    comment, atom_lines, cell_lines = _one_frame([line.rstrip("\r\n") for line in lines])
    first, top = _layout_of(comment, atom_lines).position, min(atom_lines) - 1
    directions = _direction_columns(job, comment)
    if not directions and not properties(comment) and len(lines[top].split()) > 6:
        job.notes.append("the columns after the positions were left as they are; any directions are in the old pose")
    for number, position in zip(atom_lines, job.moved.tolist(), strict=True):
        words = list(re.finditer(r"\S+", lines[number - 1]))
        values = dict(enumerate(position, first))
        for start in directions:
            values |= enumerate(_turned(job, [word[0] for word in words[start : start + 3]]), start)
        edits = [(*words[index].span(), _written(value, words[index][0])) for index, value in values.items()]
        lines[number - 1] = spliced(lines[number - 1], edits)
    for number, line in cell_lines.items():
        words = list(re.finditer(r"\S+", line))[1:4]
        turned = zip(words, _turned(job, [word[0] for word in words]), strict=True)
        lines[number - 1] = spliced(lines[number - 1], [(*word.span(), repr(value)) for word, value in turned])

    lines[:top] = [_moved_comment(job, line) for line in lines[:top]]
    if entries(comment).keys() & {"stress", "virial"}:
        job.notes.append("the stress or virial in the comment was left in the old pose")
    return restore("".join(lines).encode(errors="surrogateescape"))


def _moved_comment(job: Job, comment: str) -> str:
    """With the cell, its origin and the dipole in the new pose, each spelt as it was."""
    edits = []
    for key, entry in entries(comment).items():
        rows = vectors(entry[2]) if key in ("lattice", "dipole", "origin") else None
        if rows is None or not len(rows):
            continue
        rows = lattice(entry[2]) if key == "lattice" else rows
        new = list(map(repr, (job.move.points if key == "origin" else job.move.directions)(rows).ravel().tolist()))
        old = list(ITEM.finditer(comment, *entry.span(2)))
        if len(old) == len(new):
            edits += [(*item.span(), number) for item, number in zip(old, new, strict=True)]
        else:  # a box's three edges became nine numbers
            edits.append((*entry.span(2), f'"{" ".join(new)}"'))
    return spliced(comment, edits)


def _written(value: float, old: str) -> str:
    return repr(value).replace(".", ",") + "0" * (repr(value)[-4:-3] == ".") if "," in old else repr(value)


def _turned(job: Job, words: list[str]) -> list[float]:
    """Vectors one after another, or nothing if the words do not come in threes."""
    values = [] if len(words) % 3 else [_NOTATION.read(word) for word in words]
    return job.move.directions(np.reshape(values, (-1, 3))).ravel().tolist()


def _direction_columns(job: Job, comment: str) -> list[int]:
    starts = []
    for name, kind, columns in properties(comment):
        if (kind, len(columns)) == ("r", 3) and name.rpartition("_")[2] in _VECTOR_NAMES:
            starts.append(columns.start)
        elif kind == "r" and len(columns) > 2 and name not in ("pos", "positions"):
            job.notes.append(f"{name!r} was left as it is; if it holds directions, they are in the old pose")
    return starts
