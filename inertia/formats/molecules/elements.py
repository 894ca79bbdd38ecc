"""From atoms' labels to elements. CA may be calcium or an alpha carbon, and the bonds tell which."""

import functools
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from inertia.base.arrays import Floats
from inertia.base.errors import InertiaError
from inertia.formats.source import quoted

MAX_ATOMS = 1_000_000
# A symbol, with an isotope's mass number before it or a label's number after it: 13C, C13.
SYMBOL = re.compile(r"([0-9]{0,3})([A-Za-z]{1,2})(?:[0-9_('*][\w()'*]*)?")
# As proteins and force fields name atoms: the element, then its place. CA, OXT, 1HB, OW.
ATOM_NAME = re.compile(r"[0-9]?([HCNOSP])(?!(?<=C)L|(?<=S)[EI])[A-Z][A-Z0-9']{0,2}")
# Distances, as shares of the sum of two covalent radii.
LONGEST_BOND, SHORTEST_BOND = 1.12, 0.8
SHORTEST_LIGHT_BOND, SHORTEST_METAL_BOND = 0.72, 0.55  # N₂ has 0.77, and Cr₂ 0.60
ALPHA_CARBON_STEP = (3.7, 3.9)  # Å, along a protein's chain


@functools.cache
def elements() -> dict[str, Any]:
    """By symbol and by atomic number."""
    import periodictable

    known = [element for element in periodictable.elements if element.number]
    names = {name: element for element in known for name in (element.symbol, str(element.number))}
    return names | {"D": periodictable.D, "T": periodictable.T}


@functools.cache
def radius(symbol: str) -> float:
    """The covalent radius, in Å."""
    return elements()[symbol].covalent_radius or 1.7


def require_few_atoms(count: int) -> None:
    if count > MAX_ATOMS:
        raise InertiaError(f"its {count:,} atoms are past the limit of {MAX_ATOMS:,}; save them as a table with masses")


def identify(
    labels: Sequence[str], angstroms: Floats, lines: Sequence[int]
) -> tuple[list[str], list[float], list[str]]:
    """Each atom's symbol and mass in u, and notes on the labels that were taken as names or isotopes."""
    named = _bonded_names(labels, angstroms, lines)
    named |= _numbered_hydrogens(labels, named)
    symbols, masses = [], []
    for index, label in enumerate(labels):
        atom = _as_symbol(named.get(index, label))
        if atom is None:
            raise InertiaError(
                f"line {lines[index]} has {quoted(label)}, which is not an element and not a known isotope; "
                "correct it, or delete a dummy atom"
            )
        symbols.append(atom[0])
        masses.append(atom[1])
    read = list(dict.fromkeys(f"{labels[index]} as {symbol}" for index, symbol in named.items()))
    notes = [f"atom names were read by their bonds: {', '.join(read[:6])}{', …' * (len(read) > 6)}"] if read else []
    kept = {label for index, label in enumerate(labels) if index not in named}
    if isotopes := sorted(label for label in kept if re.match(r"\d+[A-Za-z]|[DdTt](?![A-Za-z])", label)):
        notes.append(f"read as isotopes: {', '.join(isotopes[:12])}{', …' * (len(isotopes) > 12)}")
    return symbols, masses, notes


def _numbered_hydrogens(labels: Sequence[str], named: dict[int, str]) -> dict[int, str]:
    """Old names count an atom's hydrogens in front, so beside 1HB, 2H is no deuterium."""
    numbered = {index: "H" for index, label in enumerate(labels) if re.fullmatch(r"[1-3]H[0-9]*'?", label)}
    counts = {labels[index][0] for index in numbered}
    if any(labels[index][0].isdigit() for index in named) or (named and "1" in counts):
        return numbered
    if len(counts) == 3:
        raise InertiaError("it has 1H, 2H and 3H, which may be hydrogens' names or isotopes; write H, or H, D and T")
    return {}


def bond_shares(atoms: Sequence[str], angstroms: Floats) -> Floats:
    """Each atom's distance to its nearest neighbour, as a share of their two covalent radii."""
    from scipy.spatial import KDTree

    distances, nearest = KDTree(angstroms).query(angstroms, [2])
    radii = np.array([radius(atom) for atom in atoms])
    return distances[:, 0] / (radii + radii.take(nearest[:, 0], mode="clip"))


def element_of(label: str) -> Any:
    """The element with this symbol or atomic number, or None."""
    match = SYMBOL.fullmatch(label)
    return elements().get(match[2].capitalize() if match else label)


@functools.lru_cache(1024)
def _as_symbol(label: str) -> tuple[str, float] | None:
    element = element_of(label)
    if isotope := re.match(r"([0-9]{1,3})[A-Za-z]", label):
        number = int(isotope[1])
        return (element.symbol, element[number].mass) if number in getattr(element, "isotopes", ()) else None
    return None if element is None else (element.symbol, element.mass)


def _bonded_names(labels: Sequence[str], angstroms: Floats, lines: Sequence[int]) -> dict[int, str]:
    """The atoms that are bonded as their first letter would be, and as their two letters could not be."""
    initials = {index: match[1] for index, label in enumerate(labels) if (match := ATOM_NAME.fullmatch(label))}
    if not initials or len(labels) < 2:
        return {}
    from scipy.spatial import KDTree

    spelt = [(_as_symbol(label) or ("",))[0] for label in labels]
    distances, nearest = KDTree(angstroms).query(angstroms[list(initials)], [2])
    named = {}
    for (index, initial), distance, other in zip(initials.items(), distances[:, 0], nearest[:, 0], strict=True):
        if not np.isfinite(distance):
            continue
        symbol, partner = spelt[index], initials.get(other) or spelt[other] or "C"
        is_bonded = distance < LONGEST_BOND * (radius(initial) + radius(partner))
        if symbol in ("He", "Ne"):  # small, and bonded only in ions with hydrogen
            is_name = is_bonded and (len(labels) > 3 or partner != "H")
        else:
            is_name = is_bonded and (not symbol or distance < SHORTEST_BOND * (radius(symbol) + radius(partner)))
        if is_name or symbol in ("Nh", "Og", "Sg"):  # no one has molecules of these
            named[index] = initial
        elif labels[index] == labels[other] == "CA" and ALPHA_CARBON_STEP[0] < distance < ALPHA_CARBON_STEP[1]:
            raise InertiaError(f"line {lines[index]} has 'CA', which may be an alpha carbon or calcium; write C or Ca")
    return named
