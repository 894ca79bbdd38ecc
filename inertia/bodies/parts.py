"""One part of a composite."""

from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from inertia.base.arrays import Floats
from inertia.base.units import Units
from inertia.bodies.filling import Filling
from inertia.bodies.geometries import Bare, Geometry, MeshSolid
from inertia.geometry.triangles import Triangles
from inertia.mass.moments import Moments
from inertia.mass.properties import RawProperties
from inertia.mass.tensors import tensor_of

BARE = Bare()


@dataclass(frozen=True, eq=False)
class Part:
    """A body in its place within a composite. `sign` is −1 if it was taken away, and its mass and tensor carry that."""

    name: str
    body: RawProperties = field(repr=False)
    sign: int = 1
    geometry: Geometry = field(default=BARE, repr=False)  # before it was moved to its pose
    pose: Floats = field(default_factory=lambda: np.eye(4), repr=False)
    density: float = field(default=0.0, repr=False)  # per length, area or volume; 0 unless it is uniform
    given: Literal["mass", "density"] | None = field(default="mass", repr=False)  # which of the two the user gave

    @classmethod
    def of_mesh(cls, body: RawProperties, filling: Filling, pose: Floats) -> "Part":
        first, *others = filling.matter.layers
        density = 0.0 if others or filling.grading else first.density
        return cls("mesh", body, 1, filling.grading or MeshSolid(filling.matter), pose, density, filling.weighed_by)

    @property
    def dimension(self) -> int:
        return self.geometry.dimension

    @property
    def bare(self) -> bool:
        """Whether it is a tensor with no geometry."""
        return isinstance(self.geometry, Bare)

    @property
    def measure(self) -> float:
        """The length, area or volume of a uniform part."""
        return self.mass / self.density

    @property
    def volume(self) -> float | None:
        """That of a solid which was not taken away, whether its density is uniform or not."""
        if self.sign < 0 or self.dimension != 3:
            return None
        return self.measure if self.density else self.geometry.volume()

    @property
    def mass(self) -> float:
        return self.sign * self.body.mass

    @property
    def center_of_mass(self) -> Floats:
        return self.body.center_of_mass

    @property
    def tensor(self) -> Floats:
        """About the part's own centre, along the composite's axes."""
        return self.sign * self.body.tensor + 0.0

    def parallel_axis_term(self, point: Floats) -> Floats:
        """m (d·d 1 − d dᵀ), where d runs from the point to the part's centre."""
        arm = self.center_of_mass - point
        return tensor_of(self.mass * np.outer(arm, arm))

    def cells(self) -> Triangles:
        """Its geometry in place. A part that has none gives its centre."""
        if self.bare:
            return Triangles(self.center_of_mass[None], np.zeros((1, 1), int))
        return self.geometry.facets().compact().placed(self.pose)

    def reach(self, directions: Floats) -> Floats:
        """The greatest height along each direction, in place."""
        return self.geometry.reach(directions @ self.pose[:3, :3]) + directions @ self.pose[:3, 3]

    def moments(self) -> Moments:
        return self.body.moments.scaled(weight=self.sign)

    def scaled(self, factor: float) -> "Part":
        """With its mass times this factor."""
        return replace(self, body=self.body._denser(factor, self.body.units), density=factor * self.density)

    def moved(self, motion: Floats) -> "Part":
        return replace(self, body=self.body._moved(motion), pose=motion @ self.pose)

    def denser(self, factor: float, units: Units) -> "Part":
        """That of a body which was given `factor` times its mass."""
        return replace(self, body=self.body._denser(factor, units), density=factor * self.density, given="mass")
