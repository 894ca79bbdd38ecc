"""A body's tensor about a point other than its centre of mass."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from inertia.base.arrays import Floats
from inertia.base.results import Result, Table, matrix, vector
from inertia.bodies.parts import Part
from inertia.bodies.working import working, working_as_dicts
from inertia.mass.properties import Inertia


@dataclass(frozen=True, eq=False, repr=False)
class About(Result):
    """What `body.about(point)` gives. It prints each of the `parts` with its parallel-axis term about that point."""

    body: Inertia
    point: Floats
    parts: tuple[Part, ...]
    _may_overlap: tuple[Part, ...] = ()

    json_attributes = ("point", "tensor", "principal_moments", "principal_axes", "symmetry")

    @cached_property
    def _centred(self) -> Inertia:
        """A stand-in that has, about its own centre, the moments that the body has about the point."""
        body, arm = self.body, self.body.center_of_mass - self.point
        with np.errstate(all="ignore"):  # what is out of range is refused
            return Inertia(body.mass, self.point, body.second_moment + body.mass * np.outer(arm, arm), body.units)

    @property
    def tensor(self) -> Floats:
        """In the body's coordinates."""
        return self.body.tensor_about(self.point)

    @property
    def principal_moments(self) -> Floats:
        """Ascending."""
        return self._centred.principal_moments

    @property
    def principal_axes(self) -> Floats:
        """Rows, right-handed, through the point."""
        return self._centred.principal_axes

    @property
    def symmetry(self) -> str:
        """The kind of top that the body is when it is held at the point."""
        return self._centred.symmetry

    def as_dict(self) -> dict[str, Any]:
        return super().as_dict() | {"parts": working_as_dicts(self.parts, self.point)}

    def tables(self) -> list[Table]:
        label, axes = self.body.units.label, self._centred.section("axes")
        unit, noise = label(mass=1, length=2), 1e-13 * self._centred.radii_of_gyration[2]
        tensor = self.tensor
        tensor[np.abs(tensor) < 1e-15 * tensor.max()] = 0
        rows = [
            ("centre of mass, from it", vector(self.body.center_of_mass - self.point, label(length=1), noise)),
            ("symmetry", self.symmetry),
            (f"tensor [{unit}]" if unit else "tensor", matrix(tensor)),
        ]
        return [
            Table(f"About the point {vector(self.point, label(length=1), noise)}", rows=rows),
            Table("Principal axes through that point", axes.header, axes.rows, key="axes"),
            working(self.body, self.parts, self._may_overlap, self.point),
        ]
