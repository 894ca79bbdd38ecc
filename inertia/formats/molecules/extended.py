"""The comment line of extended XYZ, which names the columns and gives the periodic cell."""

import re
from typing import NamedTuple

import numpy as np

from inertia.base.arrays import Floats
from inertia.base.errors import InertiaError
from inertia.formats.tables.cells import Notation

_QUOTED = r""""(?:[^"\\]|\\.)*+"|'[^']*+'"""
_PAIR = re.compile(rf"""(?<![\w-])"?([\w-]++)"?\s*=\s*({_QUOTED}|\{{[^{{}}]*+}}|\[(?:[^][]|\[[^][]*+])*+]|\S+)""")
_LENGTH_KEY = re.compile(r"((length|distance|pos|coord)[a-z]*[-_]?)?(units?)?", re.I)
BOHR_WORD = re.compile(r"(?<![/*·])\bbohr", re.I)  # and not hartree/bohr
ITEM = re.compile(r"""[^][{}"',\s]+""")  # of a list, in any of its spellings


class Columns(NamedTuple):
    label: int
    position: int
    mass: int | None = None
    label_name: str = ""


def entries(comment: str) -> dict[str, re.Match[str]]:
    """By key in lower case. The value is group 2."""
    return {pair[1].lower(): pair for pair in _PAIR.finditer(comment)}


def says_bohr(comment: str) -> bool:
    """Whether it gives bohr as the unit of the positions, and not as part of some other value."""
    own = _PAIR.sub(lambda pair: pair[2] if _LENGTH_KEY.fullmatch(pair[1]) else "", comment)
    return bool(BOHR_WORD.search(own))


def properties(comment: str) -> list[tuple[str, str, range]]:
    """The name, type and columns of each property."""
    entry = entries(comment).get("properties")
    if not entry or ":" not in entry[2]:
        return []
    listed = entry[2].strip("\"',;").lower()
    if not re.fullmatch(r"(?:[^:]+:[a-z]:[0-9]{1,4}(?::|$))+", listed):
        raise InertiaError("its Properties are not a list of name:type:width; correct them, or export it as plain XYZ")
    found, column = [], 0
    for name, kind, width in re.findall(r"([^:]+):([a-z]):([0-9]+)", listed):
        found.append((name.strip(), kind, range(column, column + int(width))))
        column += int(width)
    return found


def columns_of(comment: str) -> Columns:
    starts = {name: columns.start for name, _, columns in properties(comment)}
    if not starts:
        return Columns(0, 1)
    label, position, mass = (
        next((name for name in names if name in starts), "")
        for names in (
            ("species", "element", "symbols", "z", "numbers", "type"),
            ("pos", "positions"),
            ("masses", "mass"),
        )
    )
    if not (label and position):
        raise InertiaError("its Properties must include species and pos; export it with both")
    return Columns(starts[label], starts[position], starts.get(mass), label)


def vectors(value: str) -> Floats | None:
    """The rows of three in a list of numbers, if it is one."""
    try:
        return np.reshape([Notation(".").read(item) for item in ITEM.findall(value)], (-1, 3))
    except ValueError:
        return None


def lattice(value: str) -> Floats:
    """The cell's vectors as rows. Three numbers are the edges of a box."""
    rows = vectors(value)
    if rows is None or len(rows) not in (1, 3):
        raise InertiaError("its Lattice is not three vectors of three numbers; correct it or delete it")
    return np.diag(rows[0]) if len(rows) == 1 else rows


def periodic_vectors(comment: str) -> Floats:
    """Those of the cell's vectors along which it repeats."""
    found = entries(comment)
    if "lattice" not in found or not re.search(r"\d.*[\s,].*\d", found["lattice"][2]):  # as in "lattice=fcc"
        return np.zeros((0, 3))
    cell = lattice(found["lattice"][2])
    flags = [item[0] in "Tt1" for item in ITEM.findall(found["pbc"][2])] if "pbc" in found else [True]
    if len(flags) not in (1, 3):
        raise InertiaError('its pbc is not three flags; write it as in pbc="T T F"')
    return cell[cell.any(axis=1) & np.array(flags)]
