"""What passes from one format to another."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inertia.base.arrays import Floats, Ints
from inertia.base.units import KILOGRAMS_PER_UNIT, unit_name

# What a file may hold beside positions, as the notes name it.
FACES, POLYGONS, PARTS = "faces", "polygons (they were split into triangles)", "parts and their names"
COLOURS, FACE_COLOURS, OPACITY, NORMALS = "vertex colours", "face colours", "vertex opacity", "vertex normals"
MATERIALS, TEXTURES, UVS = "materials", "textures", "texture coordinates"
MASSES, ATOMS, COLUMNS, PROPERTIES = "masses", "element symbols", "other columns", "other properties"
LINES, COMMENTS, ANIMATIONS, CAMERAS = "lines and points", "comments and metadata", "animations", "cameras and lights"
PRINT_SETTINGS, EXACT_SURFACES = "print settings and slices", "exact surfaces (they were meshed)"


@dataclass(eq=False)
class Model:
    vertices: Floats
    faces: Ints  # triangles; none for a set of points
    metres_per_unit: float | None = None
    kilograms_per_unit: float | None = None
    part_names: tuple[tuple[str, ...], ...] = ()
    part_of_face: Ints | None = None
    polygons: tuple[Ints, Ints] | None = None  # the corners of one after another, and their sizes
    colours: Floats | None = None  # of each vertex: sRGB from 0 to 1, and perhaps opacity
    masses: NDArray[Any] | None = None
    columns: list[tuple[str, list[str]]] = field(default_factory=list)  # a table's other titles and cells
    # All that the source has, whether or not it is here.
    features: list[str] = field(default_factory=list)

    def has(self, found: dict[str, Any]) -> None:
        self.features += [feature for feature, present in found.items() if present and feature not in self.features]

    def outlines(self) -> tuple[Ints, Ints]:
        return self.polygons or (self.faces.ravel(), np.full(len(self.faces), 3))

    def parts(self) -> list[tuple[str, Ints]]:
        """Each part's name, on one line and perhaps empty, and its triangles."""
        if self.part_of_face is None or not self.part_names:
            return [("", self.faces)]
        counts = np.bincount(self.part_of_face, minlength=len(self.part_names))
        groups = np.split(self.faces[np.argsort(self.part_of_face, kind="stable")], np.cumsum(counts)[:-1])
        names = ("".join(c if c.isprintable() else " " for c in "".join(own[:1])).strip() for own in self.part_names)
        return [(name, faces) for name, faces in zip(names, groups, strict=True) if len(faces)]

    def colour_bytes(self) -> NDArray[np.uint8]:
        assert self.colours is not None
        return np.rint(self.colours * 255).astype(np.uint8)


def unit_colours(values: NDArray[Any], *, whole: bool) -> Floats:
    """Colours from 0 to 1. Files have them so, or as whole numbers of 8 or 16 bits."""
    values = np.nan_to_num(values.astype(float))
    top = values.max()
    return np.clip(values / (65535 if top > 255 else 255 if whole or top > 1.5 else 1), 0, 1)


def length_name(metres: float | None) -> str:
    return unit_name(metres).replace("å", "angstrom")


def mass_name(kilograms: float | None) -> str:
    return unit_name(kilograms, KILOGRAMS_PER_UNIT)
