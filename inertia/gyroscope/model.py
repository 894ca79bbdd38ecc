"""A model's moments and axes beside the measured ones."""

import math
from dataclasses import dataclass

import numpy as np

from inertia.base.arrays import Floats
from inertia.base.results import Result, Table, direction, number
from inertia.base.units import Units
from inertia.bodies.composite import MassProperties
from inertia.gyroscope.flight import Flight, listed_times
from inertia.mass.principal import AXIS_NAMES, Ties

_OTHER_FRAME = math.radians(30)


@dataclass(frozen=True, eq=False, repr=False)
class ModelComparison(Result):
    """What a model predicts for a measured body. `differences` are measured less predicted ratios."""

    model: MassProperties
    moment_ratios: Floats
    ratio_errors: Floats
    principal_axes: Floats
    _ties: Ties
    _flights: tuple[Flight, ...]

    json_attributes = ("predicted_ratios", "differences", "predicted_axes", "axis_angles", "predicted_moments", "units")

    @property
    def predicted_moments(self) -> Floats:
        return self.model.principal_moments

    @property
    def units(self) -> Units:
        return self.model.units

    @property
    def predicted_ratios(self) -> Floats:
        return self.predicted_moments / self.predicted_moments[2]

    @property
    def predicted_axes(self) -> Floats:
        return self.model.principal_axes

    @property
    def differences(self) -> Floats:
        return self.moment_ratios - self.predicted_ratios

    @property
    def axis_angles(self) -> Floats:
        """Radians between each measured axis and the model's; NaN where a tie in either leaves it free."""
        angles = np.arccos(np.abs(np.einsum("ij,ij->i", self.principal_axes, self.predicted_axes)).clip(max=1))
        angles[[axis for group in (*self._ties, *self.model.ties) if len(group) > 1 for axis in group]] = np.nan
        return angles

    def tables(self) -> list[Table]:
        unit = self.model.units.label(mass=1, length=2)
        has_size = not self.model.units.per_unit_density and "unknown" not in (self.units.length, self.units.mass)
        header = ("axis", "measured", "model", "difference", "model's direction", "angle", "model's moment" * has_size)
        rows = [
            (
                name,
                with_error(self.moment_ratios[axis], self.ratio_errors[axis]),
                f"{self.predicted_ratios[axis]:.4f}",
                f"{self.differences[axis]:+.4f}" if axis < 2 else "",
                direction(self.predicted_axes[axis]),
                "free" if math.isnan(angle) else f"{math.degrees(angle):.1f}°",
                number(self.predicted_moments[axis], unit, digits=4) if has_size else "",
            )
            for axis, (name, angle) in enumerate(zip(AXIS_NAMES, self.axis_angles, strict=True))
        ]
        if (self.axis_angles > _OTHER_FRAME).any():
            note = (
                "The axes are far apart, so the model may not be drawn in the sensor's frame; the ratios hold in any. "
                "A phone's x runs across its screen, y along it, and z out of it."
            )
            return [Table("Beside the model", header, rows, note)]
        flips = [
            (listed_times(flight.flip_times), listed_times(flight.start + np.asarray(motion.flip_times)))
            for flight in self._flights
            for motion in [flight.spin_of(self.model)]
        ]
        return [Table("Beside the model", header, rows), Table("Flips [s]", ("measured", "by the model"), flips)]


def with_error(value: float, error: float) -> str:
    """Both to the second digit of the error.

    >>> with_error(0.21437, 0.0012)
    '0.2144 ± 0.0012'
    """
    if not error:
        return number(value)
    decimals = max(1 - math.floor(math.log10(error)), 0)
    return f"{value:.{decimals}f} ± {error:.{decimals}f}"
