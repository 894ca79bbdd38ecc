"""Uniform solids with a body's mass, centre and tensor."""

from dataclasses import dataclass

import numpy as np

from inertia.base.arrays import Floats
from inertia.base.results import Result, Table, direction, number, vector
from inertia.base.units import Units


@dataclass(frozen=True, eq=False, repr=False)
class Equivalent(Result):
    """A uniform box or ellipsoid that moves as the body does. `size[i]` is its full width along `axes[i]`."""

    kind: str
    mass: float
    center: Floats
    axes: Floats
    size: Floats
    units: Units

    json_attributes = ("kind", "mass", "center", "axes", "size", "semi_axes", "density", "units")

    @property
    def semi_axes(self) -> Floats:
        return self.size / 2

    @property
    def density(self) -> float:
        """Infinite for a flat body."""
        volume = float(self.size.prod()) * (1 if self.kind == "box" else np.pi / 6)
        return self.mass / volume if volume else np.inf

    def tables(self) -> list[Table]:
        length = self.units.label(length=1)
        rows = [(number(width, length), direction(axis)) for width, axis in zip(self.size, self.axes, strict=True)]
        note = f"Centred at {vector(self.center, length, 1e-13 * self.size[0])}."
        return [Table(f"Equivalent {self.kind}", ("full width", "direction"), rows, note)]
