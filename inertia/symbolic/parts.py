"""One part of a symbolic body."""

from dataclasses import dataclass, replace
from typing import Any

import sympy
from sympy import Expr, ImmutableMatrix

from inertia.symbolic.algebra import tidy
from inertia.symbolic.integrals import moments
from inertia.symbolic.regions import PLACE, Region

IDENTITY, ORIGIN = ImmutableMatrix(sympy.eye(3)), ImmutableMatrix([0, 0, 0])


def tensor_of(second_moment: ImmutableMatrix) -> ImmutableMatrix:
    return second_moment.trace() * IDENTITY - second_moment


@dataclass(frozen=True)
class Part:
    """Its regions, density and moments are in its own coordinates, which `rotation` and `offset` put in place."""

    name: str
    regions: tuple[Region, ...]
    density: Expr  # in X, Y and Z. It is negative for a hole, as the mass is.
    mass: Expr
    own_center: ImmutableMatrix
    own_second_moment: ImmutableMatrix
    weighed: bool  # it was given a mass or a density
    is_hole: bool = False
    rotation: ImmutableMatrix = IDENTITY
    offset: ImmutableMatrix = ORIGIN

    @property
    def dimension(self) -> int:
        return self.regions[0].dimension

    @property
    def center(self) -> ImmutableMatrix:
        return self.rotation * self.own_center + self.offset

    @property
    def second_moment(self) -> ImmutableMatrix:
        return self.rotation * self.own_second_moment * self.rotation.T

    def parallel_term(self, point: ImmutableMatrix) -> ImmutableMatrix:
        """What it adds to the second moment about the point."""
        return self.mass * (self.center - point) * (self.center - point).T

    def scaled(self, factor: Any, **changes: Any) -> "Part":
        density, mass, second = (factor * each for each in (self.density, self.mass, self.own_second_moment))
        return replace(self, density=density, mass=mass, own_second_moment=second, **changes)

    def filled_like(self, host: "Part") -> "Part":
        """This part of density ±1, with the density that the host has at the same places."""
        place = host.rotation.T * (self.rotation * ImmutableMatrix(PLACE) + self.offset - host.offset)
        density = tidy(host.density.xreplace(dict(zip(PLACE, place, strict=True))))
        if not density.has(*PLACE):
            return self.scaled(density, weighed=host.weighed)
        mass, center, second = moments(self.regions, density := density * self.density)
        return replace(self, density=density, mass=mass, own_center=center, own_second_moment=second, weighed=True)
