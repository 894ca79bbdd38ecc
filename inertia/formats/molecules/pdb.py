"""The Protein Data Bank's format, whose fields have fixed columns."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from inertia.base.arrays import Floats
from inertia.base.errors import InertiaError
from inertia.base.results import counted
from inertia.bodies.molecule import ANGSTROM
from inertia.formats.cloud import Cloud
from inertia.formats.decoding import as_utf8, editable
from inertia.formats.molecules.elements import elements, identify, require_few_atoms
from inertia.formats.molecules.periodic import is_one_whole_molecule, made_whole
from inertia.formats.moving.job import Job

NAME, ALTERNATE, RESIDUE, RESIDUE_PLACE, ELEMENT = (
    slice(12, 16),
    slice(16, 17),
    slice(17, 20),
    slice(21, 27),
    slice(76, 78),
)
POSITION = slice(30, 54)
WATERS = {"HOH", "WAT", "SOL", "DOD", "TIP"}
_POLYMERS = "ALA ARG ASN ASP CYS GLN GLU GLY HIS ILE LEU LYS MET PHE PRO SER THR TRP TYR VAL A C G U DA DC DG DT"
_STANDARD_RESIDUES = set(_POLYMERS.split()) | WATERS
_CHARMM_IONS = {
    "LIT": "Li", "SOD": "Na", "POT": "K", "RUB": "Rb", "CES": "Cs", "CAL": "Ca", "BAR": "Ba", "CLA": "Cl",
    "ZN2": "Zn", "CD2": "Cd",
}  # fmt: skip
# Three numbers of eight characters, each with its point in the fifth.
_COORDINATES = re.compile(r"(?:(?=.{4}\.)\s*[-+]?\d*\.(?:\d{3}|\d\d\s|\d\s\s|(?<=\d\.)\s{3})){3}")
# Also behind stray marks, so that such an atom is refused for its columns and not passed over.
_ATOM_RECORD = re.compile(r"(?:[^A-Z#]|(?<=\d)m)*(?:ATOM(?![A-Z])|HETATM)", re.I)
_IN_OLD_POSE = (b"CRYST1", b"SCALE", b"ORIGX", b"MTRIX", b"ANISOU", b"SIGUIJ", b"MASTER")


def read_pdb(path: Path) -> Cloud:
    """All the atoms that are listed, each in its first alternate location."""
    lines = _decoded(as_utf8(path.read_bytes()).splitlines())
    listed = _atom_lines(lines)
    kept = _first_locations(listed)
    positions = _positions(kept)
    atoms, masses, notes = identify(list(map(_label, kept.values())), positions, list(kept))
    notes.insert(0, "the masses are standard atomic weights")
    cell = _simulation_cell(lines, positions)
    if cell is not None:
        try:
            steps, joined = made_whole(atoms, positions, cell, "delete its CRYST1 line")
            positions, notes = positions + steps @ cell, notes + joined
        except InertiaError:
            if not is_one_whole_molecule(atoms, positions, cell):  # which may fill its cell, as a protein does
                raise
    if alternates := len(listed) - len(kept):
        notes.append(f"left out: {counted(alternates, 'alternate location')} of atoms")
    if waters := sum(line[RESIDUE] in WATERS for line in kept.values()):
        notes.append(f"it includes {counted(waters, 'atom')} of water")
    if "C" in atoms and not {"H", "D"} & set(atoms):
        notes.append("it lists no hydrogen atoms, and none were added")
    return Cloud(positions, np.array(masses), tuple(notes), ANGSTROM, atoms=tuple(atoms))


def _decoded(lines: Sequence[bytes]) -> list[str]:
    return [line.decode(errors="replace").rstrip() for line in lines]


def _atom_lines(lines: list[str]) -> dict[int, str]:
    """By their numbers, from 1."""
    atoms, ended = {}, False
    for number, line in enumerate(lines, 1):
        record = line.lstrip()[:6].upper()
        if _ATOM_RECORD.match(line):
            if ended:
                raise InertiaError(f"line {number} starts a second model; save the one that you mean in its own file")
            atoms[number] = line
        ended = ended or (record in ("END", "ENDMDL") and bool(atoms))
    if not atoms:
        raise InertiaError(
            "it has no ATOM or HETATM records, so it is truncated or is not a molecule; download it again"
        )
    if not ended and any(line.startswith(("EXPDTA", "MODEL ")) for line in lines):
        raise InertiaError("it stops before its END record, so it is truncated; download it again")
    require_few_atoms(len(atoms))
    return atoms


def _first_locations(atoms: dict[int, str]) -> dict[int, str]:
    """A letter by itself is no alternative, so an atom is left out only for one with its name, or another residue."""
    first: dict[tuple[str, str], str] = {}
    kept = {}
    for number, line in atoms.items():
        place, letter = line[RESIDUE_PLACE], line[ALTERNATE].strip()
        if not letter or (
            first.setdefault((place, ""), line[RESIDUE]) == line[RESIDUE]
            and first.setdefault((place, line[NAME]), letter) == letter
        ):
            kept[number] = line
    return kept


def _positions(atoms: dict[int, str]) -> Floats:
    for number, line in atoms.items():
        if not _COORDINATES.fullmatch(line[POSITION]):
            raise InertiaError(
                f"line {number} lacks x, y and z in columns 31 to 54; the file is truncated, or its columns have "
                "shifted, so export it again"
            )
    return np.array([[float(line[start : start + 8]) for start in (30, 38, 46)] for line in atoms.values()])


def _label(line: str) -> str:
    """The element where the line tells it, and otherwise the atom's name."""
    element, name, residue = line[ELEMENT].strip(), line[NAME].strip(), line[RESIDUE].strip()
    if element.isalpha():
        return element.capitalize()
    if residue in _CHARMM_IONS and name == residue.removesuffix("2"):
        return _CHARMM_IONS[residue]
    ion, own = (re.sub(r"\d?[-+]\d?$", "", text).capitalize() for text in (name, residue))  # Amber's Na+
    if ion == own and ion in elements():
        return ion
    if re.fullmatch(r"\dH", name):  # an old name, and no isotope
        return "H"
    initial = name.lstrip("0123456789")[:1]
    return initial if residue in _STANDARD_RESIDUES and initial in tuple("HDCNOSP") and name != "SE" else name


def _simulation_cell(lines: list[str], positions: Floats) -> Floats | None:
    """The cell's vectors, if the atoms may have been wrapped into it. An experiment's molecules are whole."""
    record = next((line for line in lines if line.startswith("CRYST1")), "")
    if record[55:66].replace(" ", "") not in ("P1", "") or any(line.startswith("EXPDTA") for line in lines):
        return None
    try:
        lengths, angles = np.array(record[6:54].split(), float).reshape(2, 3)
    except ValueError:
        return None
    with np.errstate(all="ignore"):
        alpha, beta, gamma = np.cos(np.radians(angles))
        products = np.outer(lengths, lengths) * [[1, gamma, beta], [gamma, 1, alpha], [beta, alpha, 1]]
    if not (np.isfinite(products).all() and lengths.min() > 1 and np.linalg.eigvalsh(products)[0] > 1e-3):
        return None  # 1 1 1 and 0 0 0 stand for no cell
    cell = np.linalg.cholesky(products)  # a along x, and b in the plane of x and y
    return cell if (np.ptp(positions, axis=0) <= np.abs(cell).sum(axis=0)).all() else None


def move_pdb(job: Job) -> bytes:
    text, restore = editable(job.source.read_bytes())
    raw = text.splitlines(keepends=True)
    listed = _atom_lines(_decoded(raw))
    everywhere = _positions(listed)
    everywhere[np.searchsorted(list(listed), list(_first_locations(listed)))] = job.vertices
    for number, position in zip(listed, job.move.points(everywhere).tolist(), strict=True):
        written = b"%8.3f%8.3f%8.3f" % tuple(position)
        if len(written) > POSITION.stop - POSITION.start:
            raise InertiaError("the moved coordinates are too large for PDB's columns; write .csv instead")
        raw[number - 1] = raw[number - 1][: POSITION.start] + written + raw[number - 1][POSITION.stop :]
    kept = [line for line in raw if not line.startswith(_IN_OLD_POSE)]
    if len(kept) < len(raw):
        job.notes.append(
            "its cell, symmetry matrices and any ANISOU records hold only in the old pose, and were left out"
        )
    if b"BIOMT" in text:
        job.notes.append("the matrices in its remarks are for the old pose")
    return restore(b"".join(kept))
