"""One part of a composite, and what is known of where its mass lies."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Literal

import numpy as np

from inertia.base.arrays import Floats
from inertia.base.units import Units
from inertia.bodies.grading import Grading
from inertia.geometry.triangles import Triangles, join
from inertia.mass.direct import DirectSums
from inertia.mass.moments import Moments
from inertia.mass.properties import RawProperties
from inertia.mass.tensors import tensor_of
from inertia.solids.matter import Matter

Ball = tuple[Floats, float]  # a centre and a radius

SEGMENTS = 64  # in a full circle, as it is drawn


@dataclass(frozen=True, eq=False)
class Form:
    """A part's geometry before it was moved. `density` is per length, area or volume, and None unless uniform."""

    kind: str
    dimension: int
    density: float | None
    cells: Callable[..., Triangles]  # a curved form also takes the segments in a circle, and a ball to refine within
    given: Literal["mass", "density"] | None = "mass"
    curved: int = 0  # in how many directions
    flat: bool = False  # a sheet in z = 0
    tangled: bool = False  # its surface passes through itself
    matter: Matter | None = None  # a mesh's
    grading: Grading | None = None  # where its density varies
    # These two hold up to a factor, as the part may since have been given another mass.
    sums: Callable[[], DirectSums] | None = None  # a mesh's or points' tensor, by its second route
    masses: Callable[[], Floats] | None = None  # of points

    @cached_property
    def box(self) -> Floats:
        """Its lowest and highest coordinates."""
        vertices = self.cells().vertices
        return np.array([vertices.min(axis=0), vertices.max(axis=0)])

    @classmethod
    def of_matter(cls, matter: Matter, given: Literal["mass", "density"] | None) -> "Form":
        density = matter.layers[0].density if len(matter.layers) == 1 else None
        cells = partial(_mesh_cells, matter)
        return cls("mesh", 3 if matter.solid else 2, density, cells, given, matter=matter, sums=matter.direct_sums)

    def denser(self, factor: float) -> "Form":
        """That of a body which was given `factor` times its mass."""
        density, matter = self.density and factor * self.density, self.matter and self.matter.denser(factor)
        return replace(self, density=density, matter=matter, given="mass")


def _mesh_cells(matter: Matter) -> Triangles:
    return join(matter.layers).compact()


@dataclass(frozen=True, eq=False)
class Part:
    """A body in its place within a composite. `sign` is −1 if it was taken away, and its mass and tensor carry that."""

    name: str
    body: RawProperties = field(repr=False)
    sign: int = 1
    form: Form | None = field(default=None, repr=False)
    pose: Floats = field(default_factory=lambda: np.eye(4), repr=False)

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
        if self.form is None:
            return Triangles(self.center_of_mass[None], np.zeros((1, 1), int))
        vertices, faces = self.form.cells().placed(self.pose)
        return Triangles(vertices, faces.copy())

    def moments(self) -> Moments:
        return Moments(self.mass, self.center_of_mass, np.zeros(3), self.sign * self.body.second_moment)

    def scaled(self, factor: float) -> "Part":
        """With its mass times this factor."""
        return replace(self, body=self.body._denser(factor, self.body.units))

    def moved(self, motion: Floats) -> "Part":
        return replace(self, body=self.body._moved(motion), pose=motion @ self.pose)

    def denser(self, factor: float, units: Units) -> "Part":
        """As `scaled`, with its form's density too."""
        return replace(self, body=self.body._denser(factor, units), form=self.form and self.form.denser(factor))
