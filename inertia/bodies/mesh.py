"""A triangle mesh as a body."""

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike

from inertia.base.arrays import Floats, Ints, real_array
from inertia.base.errors import InertiaError
from inertia.base.results import counted, plain
from inertia.base.units import Units
from inertia.bodies.densities import Density
from inertia.bodies.distribution import Distribution
from inertia.bodies.filling import MODELS, Filling, distinct_vertices, fill
from inertia.bodies.from_trimesh import TrimeshObject, trimesh_surface
from inertia.bodies.grading import Grading
from inertia.bodies.parts import Form, Part
from inertia.geometry.surface import Surface
from inertia.geometry.triangles import Triangles, weld
from inertia.mass.direct import DirectSums
from inertia.mass.properties import Inertia
from inertia.solids.matter import Layer, Matter
from inertia.solids.repair import Repair

if TYPE_CHECKING:
    from trimesh import Scene, Trimesh


class Mesh(Distribution):
    """Triangles, taken as a "solid", a thin "shell", their convex "hull", or a solid "capped" whatever its holes.

    Give a `density` (per volume; per area for a shell) or a total `mass`; with neither, the density is 1.
    A density may be a function of arrays of x, y and z, which are as in `vertices`.
    With `units` such as "mm", densities are SI, and so is everything that comes out. An imperfect surface is
    mended and `repairs` says how; one that determines no solid is refused.

    >>> corner = Mesh(np.eye(4, 3), [[0, 1, 2], [3, 1, 0], [3, 2, 1], [3, 0, 2]], density=6)
    >>> corner.center_of_mass
    array([0.25, 0.25, 0.25])
    """

    model: str
    material: str  # as it was named for the density, or ""
    repairs: tuple[Repair, ...]
    grading: Grading | None  # where its density varies; `matter` then has the mean

    def __init__(
        self,
        vertices: ArrayLike,
        faces: ArrayLike,
        *,
        units: str | None = None,
        density: Density | None = None,
        mass: float | None = None,
        model: str = "solid",
    ) -> None:
        surface = Surface(real_array(vertices, "vertices"), real_array(faces, "faces"))
        self._hold(fill(surface, units=units, density=density, mass=mass, model=model))

    @classmethod
    def from_surface(cls, surface: Surface, *, from_file: bool = True, **options: Any) -> "Mesh":
        """A file's triangles, with the options of `Mesh`. `units` wins over the file's own."""
        mesh = cls.__new__(cls)
        mesh._hold(fill(surface, from_file=from_file, **options), surface.notes)
        return mesh

    @classmethod
    def from_trimesh(cls, source: TrimeshObject, **options: Any) -> "Mesh":
        """A `Trimesh` or `Scene`, with the options of `Mesh`. `density` may map the names of parts to densities.

        Without `density`, one that was set on the object counts as in trimesh, so that the mass is `source.mass`.
        """
        mesh = cls.__new__(cls)
        mesh._hold(fill(*trimesh_surface(source), **options))
        return mesh

    def _hold(self, filling: Filling, notes: tuple[str, ...] = ()) -> None:
        self.model, self.repairs, self._given = filling.model, filling.repairs, filling.given
        self._unmoved, self._weighed_by, self.material = filling.matter, filling.weighed_by, filling.material
        self.grading = filling.grading
        super().__init__(filling.moments, filling.units, filling.scale, notes)

    def to_trimesh(self) -> "Trimesh | Scene":
        """The mended surface as a new `Trimesh`, with its unit and density; for several densities, a `Scene`.

        >>> from inertia import t_handle
        >>> round(float(t_handle().with_mass(2).to_trimesh().mass), 9)
        2.0
        """
        from trimesh import Scene, Trimesh

        if self.grading:
            raise InertiaError("trimesh has no density that varies; for the surface alone, use `vertices` and `faces`")
        meshes = []
        for layer in self.matter.layers:
            mesh = Trimesh(*layer.compact(), process=False)
            if not mesh.is_watertight:  # an STL repeats its vertices for each triangle
                mesh = Trimesh(*weld(*layer.compact()), process=False)
            if self.matter.solid:  # trimesh has no density per area
                mesh.density = layer.density
            if self.units.length == "m":
                mesh.units = "meters"
            meshes.append(mesh)
        return meshes[0] if len(meshes) == 1 else Scene(meshes)

    @cached_property
    def matter(self) -> Matter:
        """The mended triangles and their densities."""
        matter = self._unmoved
        if self._pose is None:
            return matter
        layers = tuple(_moved_layer(layer, self._pose) for layer in matter.layers)
        return replace(matter, layers=layers, points=self._placed(matter.points))

    @property
    def vertices(self) -> Floats:
        """A copy of the vertices in the order given, in metres where the unit is known."""
        return self._placed(self._given.vertices.copy())

    @property
    def faces(self) -> Ints:
        """A copy of the faces as they were given; a mirror reverses each. The mended ones are in `matter`."""
        mirrored = self._pose is not None and np.linalg.det(self._pose[:3, :3]) < 0
        return self._given.faces[:, :: -1 if mirrored else 1].copy()

    @property
    def positions(self) -> Floats:
        return self._placed(distinct_vertices(self._given))

    @property
    def description(self) -> str:
        vertices, faces = self._given
        source = counted(len(faces), "triangle") if len(faces) else counted(len(vertices), "point")
        return f"{source}, as {MODELS[self.model]}"

    def _unmoved_sums(self) -> DirectSums:
        return self.grading.sums().scaled(weight=self.mass) if self.grading else self._unmoved.direct_sums()

    def denser(self, factor: float, units: Units) -> Self:
        matter = self._unmoved.denser(factor)
        return super().denser(factor, units)._with(_unmoved=matter, _weighed_by="mass", material="")

    def _as_part(self) -> Part:
        form = Form.of_matter(self._unmoved, self._weighed_by)
        if self.grading:
            form = replace(form, density=None, matter=None, grading=self.grading, sums=self.grading.sums)
        return Part("mesh", self.mass_properties, form=form, pose=np.eye(4) if self._pose is None else self._pose)

    def _terms(self) -> tuple[tuple[Part, ...], tuple[Part, ...]]:
        """A row for each density, unless they overlap."""
        if len(self._unmoved.layers) == 1 or len(self._unmoved.points):
            return (Part("mesh", self.mass_properties),), ()
        sums = [(layer.density, layer.moments.scaled(weight=layer.density)) for layer in self.matter.layers]
        return tuple(
            Part(f"density {rho:g}", Inertia.from_moments(each, self.units)) for rho, each in sums if each.weight > 0
        ), ()

    def source_rows(self) -> list[tuple[str, str]]:
        return [*super().source_rows(), *(("repair", repair.description) for repair in self.repairs)]

    def as_dict(self) -> dict[str, Any]:
        return {**super().as_dict(), "model": self.model, "repairs": plain(self.repairs)}


def _moved_layer(layer: Layer, pose: Floats) -> Layer:
    turn, shift = pose[:3, :3], pose[:3, 3]
    vertices, faces = map(np.ascontiguousarray, Triangles.placed(layer, pose))
    axes = layer.extent.axes @ turn.T * np.sign(np.linalg.det(turn))  # they stay right-handed
    extent = replace(layer.extent, center=turn @ layer.extent.center + shift, axes=axes)
    return replace(layer, vertices=vertices, faces=faces, extent=extent, moments=layer.moments.placed(turn.T, shift))
