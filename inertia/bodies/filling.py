"""Filling a surface with mass, as a solid, a shell or a hull."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from inertia.base.arrays import EPSILON, Floats, Ints, positive_number, require_finite
from inertia.base.errors import InertiaError
from inertia.base.threads import map_blocks
from inertia.base.units import Units, parse_density, parse_units
from inertia.bodies.from_trimesh import OwnDensity
from inertia.bodies.grading import DensityFunction, Graded, graded_mesh
from inertia.geometry.surface import Surface
from inertia.geometry.topology import used_vertices
from inertia.geometry.triangles import Triangles
from inertia.mass.properties import RawProperties
from inertia.solids.matter import Matter
from inertia.solids.repair import Repair
from inertia.solids.shell import shell_of
from inertia.solids.solid import solid_of

Even = float | str | Mapping[str, float | str]
Density = Even | DensityFunction
OTHER_PARTS = "*"

MODELS = {
    "solid": "a solid",
    "shell": "a thin shell",
    "hull": "its convex hull",
    "capped": "a solid with every hole capped",
}


class NamedParts(NamedTuple):
    """The parts as the file has them, and the density that each was given."""

    names: tuple[tuple[str, ...], ...]
    of_face: Ints | None
    densities: Floats


@dataclass(frozen=True, eq=False)
class Filling:
    """The triangles as they were given, in metres where the unit is known, and the matter that they hold."""

    given: Triangles
    model: str
    matter: Matter
    total: RawProperties
    repairs: tuple[Repair, ...]
    scale: float
    weighed_by: Literal["mass", "density"] | None
    material: str
    grading: Graded | None  # where the density varies; `matter` then has its mean
    notes: tuple[str, ...]
    parts: NamedParts
    resolution: float  # of the coordinates as they were stored, relative to their size


def check_weighing(mass: float | None, density: object) -> None:
    """Only a density that varies goes with a mass, which then scales it."""
    if mass is not None and density is not None and not callable(density):
        raise InertiaError("give `density=` or `mass=`, not both: each follows from the other")


def fill(
    surface: Surface,
    own_density: OwnDensity = None,
    *,
    units: str | None = None,
    density: Density | None = None,
    mass: float | None = None,
    model: str = "solid",
    from_file: bool = False,
) -> Filling:
    """`units` and `density` win over the surface's own. What a file leaves unsaid is marked as unknown."""
    if str(model).casefold() not in MODELS:
        raise InertiaError(f"unknown model {model!r}; choose solid, shell, hull or capped")
    model = str(model).casefold()
    check_weighing(mass, density)
    metres, kilograms = parse_units(units)
    if kilograms not in (None, 1.0):
        raise InertiaError(f"a mesh takes only a length unit, not {units!r}; give its mass in kg")
    metres = metres or surface.metres_per_unit
    vertices = _checked_vertices(surface.vertices, metres or 1.0)
    given = Triangles(vertices, _checked_faces(surface.faces, len(vertices), may_be_empty=model == "hull"))
    if density is None and own_density is not None:
        density = _converted(own_density, (metres or 1.0) ** (2 if model == "shell" else 3))
    pieces, densities = _pieces_by_density(
        surface,
        given.faces,
        1.0 if density is None or callable(density) else density,
        length_known=metres is not None,
        per_area=model == "shell",
    )
    stored = surface.vertices.dtype
    resolution = max(float(np.finfo(stored).eps), EPSILON) if stored.kind == "f" else EPSILON
    matter, repairs = _matter(given, pieces, model, resolution)
    if len(matter.points):
        repairs.append(Repair("overlap", share=matter.overlap()))
    moments, grading = matter.moments(), None
    if callable(density):
        measure, (moments, grading) = moments.weight, graded_mesh(density, matter)
        matter = matter.denser(moments.weight / measure)
    if mass is not None:
        factor = positive_number(mass, "mass") / moments.weight
        matter, moments = matter.denser(factor), moments.scaled(weight=factor)
    unsaid: Literal["unknown", "given"] = "unknown" if from_file else "given"
    known = Units("m" if metres else unsaid, unsaid, per_unit_density=True)
    weighed_by: Literal["mass", "density"] | None = None
    if density is not None or mass is not None:
        known, weighed_by = known.weighed(), "density" if mass is None else "mass"
    total, material = RawProperties.from_moments(moments, known), _material(density)
    parts = NamedParts(surface.part_names, surface.part_of_face, densities)
    return Filling(
        given, model, matter, total, tuple(repairs), metres or 1.0, weighed_by, material, grading, surface.notes,
        parts, resolution,
    )  # fmt: skip


def _pieces_by_density(
    surface: Surface, faces: Ints, density: Even, *, length_known: bool, per_area: bool
) -> tuple[list[tuple[Ints, float]], Floats]:
    """The faces that have each density, densest first; and the density of each part."""
    given = density if isinstance(density, Mapping) else {OTHER_PARTS: density}
    values = {name: parse_density(value, length_known=length_known, per_area=per_area) for name, value in given.items()}
    if set(values) == {OTHER_PARTS}:
        return [(faces, values[OTHER_PARTS])], np.full(len(surface.part_names), values[OTHER_PARTS])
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
                f"the part {names[0] if names else 'with no name'!r} has no density; give it one, or give a default "
                f'(--density with no part name, or the key "{OTHER_PARTS}" in Python)'
            )
        of_part[part] = named[0]
    of_face = of_part[surface.part_of_face]
    return [(faces[of_face == value], float(value)) for value in np.unique(of_face)[::-1]], of_part


def _matches(key: str, known: list[str]) -> list[str]:
    if key == OTHER_PARTS or key in known:
        return [key]
    matches = [name for name in known if name.casefold() == str(key).casefold()]
    if not matches:
        listed = ", ".join(map(repr, known[:20])) + (", …" if len(known) > 20 else "")
        raise InertiaError(f"no part is named {key!r}; the names are {listed}")
    return matches


def _material(density: Density | None) -> str:
    """The materials that were given by name, each after its part if there are several."""
    if isinstance(density, Mapping) and any(isinstance(value, str) for value in density.values()):
        return ", ".join(f"{'the rest' if part == '*' else part}: {value}" for part, value in density.items())
    return density if isinstance(density, str) else ""


def distinct_vertices(given: Triangles) -> Floats:
    """Those that the faces use or, where there are no faces, all."""
    return used_vertices(given.vertices, given.faces) if len(given.faces) else given.vertices.copy()


def _matter(
    given: Triangles, pieces: list[tuple[Ints, float]], model: str, resolution: float
) -> tuple[Matter, list[Repair]]:
    if model == "shell":
        return shell_of(given.vertices, pieces, resolution=resolution)
    if model != "hull":
        return solid_of(given.vertices, pieces, resolution=resolution, any_holes=model == "capped")
    from inertia.geometry.hull import hull_faces

    if len(pieces) > 1:
        raise InertiaError("a hull has no parts; give one density for all of it")
    points = distinct_vertices(given)
    return solid_of(points, [(hull_faces(points, resolution), pieces[0][1])], resolution=resolution, any_holes=True)


def _converted(density: float | dict[str, float], unit_volume: float) -> Even:
    if isinstance(density, dict):
        return {name: value / unit_volume for name, value in density.items()}
    return density / unit_volume


def _checked_vertices(given: NDArray[Any], scale: float) -> Floats:
    """Scaled float64 rows. They may come as (n, 3, 3), three for each triangle, as an STL holds them."""
    if given.size == 0:
        raise InertiaError("the mesh is empty: it has no vertices")
    if given.shape[1:] not in ((3,), (3, 3)):
        raise InertiaError(f"vertices must have shape (n, 3), not {given.shape}")
    vertices = np.empty(given.shape)

    def copy_block(rows: slice) -> None:
        block = vertices[rows]
        with np.errstate(all="ignore"):
            block[...] = given[rows]
            if scale != 1:
                block *= scale
            block += 0.0  # -0.0 becomes 0.0, so that equal positions have equal bits
        require_finite(block.reshape(-1, 3), "vertices", rows.start * given[0].size // 3)

    map_blocks(copy_block, len(given), 1 << 14)
    return vertices.reshape(-1, 3)


def _checked_faces(given: NDArray[Any], vertex_count: int, *, may_be_empty: bool) -> Ints:
    if given.size == 0:
        if may_be_empty:
            return np.empty((0, 3), np.int32)
        raise InertiaError("the mesh has no faces; give them too, or use PointMasses for points alone")
    if given.ndim != 2 or given.shape[1] != 3:
        raise InertiaError(f"faces must have shape (n, 3), not {given.shape}; cut polygons into triangles first")
    if given.dtype.kind not in "iu" and (given != np.round(given)).any():
        raise InertiaError("faces must be whole numbers that index the vertices")
    faces = np.empty(given.shape, np.int32)

    def copy_block(rows: slice) -> None:
        block = given[rows]
        if block.min() < 0 or block.max() >= vertex_count:
            face, corner = np.argwhere((block < 0) | (block >= vertex_count))[0]
            raise InertiaError(
                f"face {rows.start + face} refers to vertex {block[face, corner]}, "
                f"but the vertices are numbered from 0 to {vertex_count - 1}"
            )
        faces[rows] = block

    map_blocks(copy_block, len(given), 1 << 15)
    return faces
