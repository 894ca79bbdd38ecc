"""What point masses and meshes have in common."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any, Self

from inertia.base.arrays import Floats, linear_map
from inertia.base.results import Table
from inertia.base.units import Units
from inertia.bodies.composite import MassProperties
from inertia.mass.direct import DirectSums
from inertia.mass.moments import Moments, point_moments


class Distribution(MassProperties, ABC):
    """A body that was summed from points or triangles, once, when it was made.

    Moving it changes only its sums and its pose. Its coordinates are moved when they are asked for.
    """

    _pose: Floats | None = None  # None until it is moved

    def __init__(self, moments: Moments, units: Units, scale: float, notes: tuple[str, ...] = ()) -> None:
        self.moments = moments
        self.scale = scale  # the body's coordinates over those it was given: 0.001 for a file in mm
        self.notes = notes
        super().__init__(moments.weight, moments.mean, moments.scatter, units)

    def __setattr__(self, name: str, value: Any) -> None:
        if "mass" in vars(self):
            raise AttributeError(f"a {type(self).__name__} cannot be changed; make a new one")
        vars(self)[name] = value

    @cached_property
    def mass_properties(self) -> MassProperties:
        return MassProperties(self.mass, self._center, self._second_moment, self.units)

    @property
    @abstractmethod
    def positions(self) -> Floats:
        """The points, or a mesh's distinct vertices."""

    @abstractmethod
    def _unmoved_sums(self) -> DirectSums: ...

    def direct_sums(self) -> DirectSums:
        """The inertia tensor summed from its own definition, without the second moment."""
        sums = self._unmoved_sums()
        return sums if self._pose is None else sums.moved(self._pose)

    def position_moments(self) -> Moments:
        """The moments of the `positions`, each with a weight of 1."""
        return point_moments(self.positions, None)

    def moved(self, motion: Floats) -> Self:
        pose = motion if self._pose is None else motion @ self._pose
        return super().moved(motion)._with(moments=self.moments.placed(motion[:3, :3].T, motion[:3, 3]), _pose=pose)

    def denser(self, factor: float, units: Units) -> Self:
        return super().denser(factor, units)._with(moments=self.moments.scaled(weight=factor))

    def _placed(self, points: Floats) -> Floats:
        return points if self._pose is None else linear_map(points, self._pose[:3, :3]) + self._pose[:3, 3]

    def tables(self) -> list[Table]:
        return [Table(type(self).__name__, rows=self.source_rows() + self.summary_rows())]

    def as_dict(self) -> dict[str, Any]:
        return {**super().as_dict(), "description": self.description, "notes": list(self.notes)}
