"""Giving each part of a surface its density."""

from collections.abc import Mapping

import numpy as np

from inertia.base.arrays import Ints
from inertia.base.errors import InertiaError
from inertia.base.units import parse_density
from inertia.bodies.grading import DensityFunction
from inertia.geometry.surface import Surface

Even = float | str | Mapping[str, float | str]
Density = Even | DensityFunction
OTHER_PARTS = "*"


def pieces_by_density(
    surface: Surface, faces: Ints, density: Even, *, length_known: bool, per_area: bool
) -> list[tuple[Ints, float]]:
    """The faces that have each density, densest first."""
    given = density if isinstance(density, Mapping) else {OTHER_PARTS: density}
    values = {name: parse_density(value, length_known=length_known, per_area=per_area) for name, value in given.items()}
    if set(values) == {OTHER_PARTS}:
        return [(faces, values[OTHER_PARTS])]
    known = list(dict.fromkeys(name for names in surface.part_names for name in names))
    if surface.part_of_face is None or not known:
        raise InertiaError("this mesh has no named parts; give one density for all of it")
    by_name = {name: value for key, value in values.items() for name in _matches(key, known)}
    of_part = np.full(len(surface.part_names), np.nan)
    for part in np.unique(surface.part_of_face):
        names = surface.part_names[part]
        named = [by_name[name] for name in (*names, OTHER_PARTS) if name in by_name]
        if not named:
            raise InertiaError(
                f"the part {names[0] if names else 'with no name'!r} has no density; name it too, or give one for the "
                f'rest (under the name "{OTHER_PARTS}", or as a plain --density)'
            )
        of_part[part] = named[0]
    of_face = of_part[surface.part_of_face]
    return [(faces[of_face == value], float(value)) for value in np.unique(of_face)[::-1]]


def _matches(key: str, known: list[str]) -> list[str]:
    if key == OTHER_PARTS or key in known:
        return [key]
    matches = [name for name in known if name.casefold() == str(key).casefold()]
    if not matches:
        listed = ", ".join(map(repr, known[:20])) + (", …" if len(known) > 20 else "")
        raise InertiaError(f"no part is named {key!r}; the names are {listed}")
    return matches
