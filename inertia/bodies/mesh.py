"""A triangle mesh as a body."""

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from inertia.base.arrays import Floats, Ints, real_array
from inertia.base.errors import InertiaError
from inertia.base.results import Table, counted
from inertia.base.units import Units
from inertia.bodies.about import working_as_dicts
from inertia.bodies.budget import budget, budget_table
from inertia.bodies.composite import MassProperties
from inertia.bodies.filling import MODELS, Density, Filling, distinct_vertices, fill
from inertia.bodies.from_trimesh import TrimeshObject, trimesh_surface
from inertia.bodies.grading import Graded
from inertia.bodies.parts import Part
from inertia.geometry.surface import Surface
from inertia.geometry.triangles import Triangles, weld
from inertia.mass.direct import DirectSums
from inertia.mass.moments import Moments, point_moments
from inertia.mass.rigid import moved_points
from inertia.solids.matter import Layer, Matter
from inertia.solids.repair import Repair

if TYPE_CHECKING:
    from trimesh import Scene, Trimesh


class Mesh(MassProperties):
    """A body made from a triangle mesh. Use `load` to read one from a file.

    An imperfect surface is mended, and `repairs` says how. A surface that determines no solid is refused.

    Parameters
    ----------
    vertices : array_like of shape (n, 3)
        The positions of the vertices.
    faces : array_like of shape (m, 3)
        The indices of each triangle's vertices, anticlockwise as seen from outside.
    units : str, optional
        The length unit of the vertices, such as "mm". With it, the density and all results are in SI units.
    density : float, str or callable, optional
        The density in kg/m³, or in kg/m² for a shell. It may be a name from `MATERIALS` if the unit is known. It
        may be a function of arrays of x, y and z, in metres where the unit is known, for a mesh of up to 200,000
        triangles. With neither a density nor a mass, the density is 1.
    mass : float, optional
        The total mass in kg, in place of a density. A density function is scaled to give this mass.
    model : {"solid", "shell", "hull", "capped"}, default "solid"
        The mass fills what the surface encloses, the surface itself, or the convex hull of the vertices. "capped"
        is a solid whose holes are closed however large they are.

    Examples
    --------
    >>> corner = Mesh(np.eye(4, 3), [[0, 1, 2], [3, 1, 0], [3, 2, 1], [3, 0, 2]], density=6)
    >>> corner.center_of_mass
    array([0.25, 0.25, 0.25])
    """

    json_attributes: ClassVar[tuple[str, ...]] = (
        *MassProperties.json_attributes,
        "description",
        "notes",
        "model",
        "repairs",
    )

    def __init__(
        self,
        vertices: ArrayLike | Filling,
        faces: ArrayLike = (),
        *,
        units: str | None = None,
        density: Density | None = None,
        mass: float | None = None,
        model: str = "solid",
    ) -> None:
        if isinstance(vertices, Filling):
            filling = vertices
        else:
            surface = Surface(real_array(vertices, "vertices"), real_array(faces, "faces"))
            filling = fill(surface, units=units, density=density, mass=mass, model=model)
        super().__init__(filling.total, filling.notes, filling.scale)
        # Moving a mesh changes only its pose. Its coordinates are moved when they are asked for.
        self._filling, self._pose = filling, np.eye(4)

    @classmethod
    def from_surface(cls, surface: Surface, *, from_file: bool = True, **options: Any) -> "Mesh":
        """A file's triangles, with the options of `Mesh`. `units` wins over the file's own.

        :meta private:
        """
        return cls(fill(surface, from_file=from_file, **options))

    @classmethod
    def from_trimesh(cls, source: TrimeshObject, **options: Any) -> "Mesh":
        """Make a body from a trimesh object.

        Parameters
        ----------
        source : trimesh.Trimesh or trimesh.Scene
            The triangles. An object whose ``center_mass`` was overridden is refused.
        **options
            The options of `Mesh`. For a scene, ``density`` may be a dict from the names of parts to densities. A part
            takes the density of its own name, or else that of its nearest named parent, or else that of ``"*"``.

        Returns
        -------
        Mesh

        Notes
        -----
        Without ``density``, a density that was set on the object counts as it does in trimesh. The mass is then
        ``source.mass``, which is taken as kg if the object has ``units``. trimesh's default of 1 counts as no
        density.

        Examples
        --------
        >>> import trimesh
        >>> Mesh.from_trimesh(trimesh.creation.box([1, 2, 3]), density=2).mass
        12.0
        """
        return cls(fill(*trimesh_surface(source), **options))

    @property
    def model(self) -> str:
        """What the triangles stand for: "solid", "shell", "hull" or "capped"."""
        return self._filling.model

    @property
    def material(self) -> str:
        """The name of the material that was given as the density. It is empty if that was a number."""
        return self._filling.material

    @property
    def repairs(self) -> tuple[Repair, ...]:
        """A `Repair` for each kind of defect that was mended. It is empty for a clean mesh."""
        return self._filling.repairs

    @property
    def grading(self) -> Graded | None:
        """Where its density varies; `matter` then has the mean.

        :meta private:
        """
        return self._filling.grading

    @property
    def volume(self) -> float | None:
        """The volume of the mended solid in m³, where overlaps count once. It is None for a shell."""
        return self._filling.matter.volume()

    def to_trimesh(self) -> "Trimesh | Scene":
        """Return the mended surface as a trimesh object, with its unit and density but no colours.

        Returns
        -------
        trimesh.Trimesh or trimesh.Scene
            A scene if there are several densities. A shell has no density there, because trimesh knows no shells.
            trimesh counts overlapping parts twice, so its mass differs for those.

        Examples
        --------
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
        """The mended triangles and their densities.

        :meta private:
        """
        matter = self._filling.matter
        if (self._pose == np.eye(4)).all():
            return matter
        layers = tuple(_moved_layer(layer, self._pose) for layer in matter.layers)
        return replace(matter, layers=layers, points=moved_points(matter.points, self._pose))

    @property
    def vertices(self) -> Floats:
        """A copy of the vertices in the order given, in metres where the unit is known."""
        return moved_points(self._filling.given.vertices.copy(), self._pose)

    @property
    def faces(self) -> Ints:
        """A copy of the faces as they were given, without repairs. Mirroring the body reverses each face."""
        mirrored = np.linalg.det(self._pose[:3, :3]) < 0
        return self._filling.given.faces[:, :: -1 if mirrored else 1].copy()

    @property
    def positions(self) -> Floats:
        """The distinct vertices, in metres where the unit is known."""
        return moved_points(distinct_vertices(self._filling.given), self._pose)

    @property
    def description(self) -> str:
        vertices, faces = self._filling.given
        source = counted(len(faces), "triangle") if len(faces) else counted(len(vertices), "point")
        return f"{source}, as {MODELS[self.model]}"

    def direct_sums(self) -> DirectSums:
        """The inertia tensor summed from its own definition, without the second moment.

        :meta private:
        """
        sums = (
            self.grading.direct_sums()[0].scaled(weight=self.mass)
            if self.grading
            else self._filling.matter.direct_sums()
        )
        return sums.moved(self._pose)

    def position_moments(self) -> Moments:
        """The moments of the `positions`, each with a weight of 1.

        :meta private:
        """
        return point_moments(self.positions, None)

    def _moved(self, motion: Floats) -> Self:
        return super()._moved(motion)._with(_pose=motion @ self._pose)

    def _denser(self, factor: float, units: Units) -> Self:
        matter, total = self._filling.matter.denser(factor), self._filling.total._denser(factor, units)
        filling = replace(self._filling, matter=matter, total=total, weighed_by="mass", material="")
        return super()._denser(factor, units)._with(_filling=filling)

    def _as_part(self) -> Part:
        return Part.of_mesh(self.mass_properties, self._filling, self._pose)

    @cached_property
    def _budget(self) -> tuple[Part, ...]:
        return tuple(part.moved(self._pose) for part in budget(self._filling))

    def _terms(self) -> tuple[tuple[Part, ...], tuple[Part, ...]]:
        return self._budget or (Part("mesh", self.mass_properties),), ()

    def budget_tables(self) -> list[Table]:
        """The mass budget as reports show it, if the mesh has several parts.

        :meta private:
        """
        return [budget_table(self, self._budget, solid=self._filling.matter.solid)] if self._budget else []

    def as_dict(self) -> dict[str, Any]:
        """Plain lists and numbers. A mesh of several parts has its mass budget under "parts"."""
        parts = [
            row | {"density": part.density or None, "fraction": part.mass / self.mass}
            for part, row in zip(self._budget, working_as_dicts(self._budget, self.center_of_mass), strict=True)
        ]
        return super().as_dict() | ({"parts": parts} if parts else {})

    def source_rows(self) -> list[tuple[str, str]]:
        return [*super().source_rows(), *(("repair", repair.description) for repair in self.repairs)]

    @cached_property
    def mass_properties(self) -> MassProperties:
        return MassProperties(self)

    def tables(self) -> list[Table]:
        return [
            Table(type(self).__name__, rows=self.source_rows()),
            *self.mass_properties.tables(),
            *self.budget_tables(),
        ]


def _moved_layer(layer: Layer, pose: Floats) -> Layer:
    turn, shift = pose[:3, :3], pose[:3, 3]
    vertices, faces = map(np.ascontiguousarray, Triangles.placed(layer, pose))
    axes = layer.extent.axes @ turn.T * np.sign(np.linalg.det(turn))  # they stay right-handed
    extent = replace(layer.extent, center=turn @ layer.extent.center + shift, axes=axes)
    return replace(layer, vertices=vertices, faces=faces, extent=extent, moments=layer.moments.moved(pose))
