"""Point masses."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from inertia.arrays import Floats, positive_number, real_array
from inertia.bodies.distribution import Distribution
from inertia.errors import InertiaError
from inertia.mass.direct import DirectSums, point_inertia
from inertia.mass.moments import point_moments
from inertia.results import counted
from inertia.units import Units, parse_units

# Arrays with more rows than this are read in place, since copying them would cost more than summing them.
COPY_LIMIT = 1_000_000


class PointMasses(Distribution):
    """Masses at positions of shape (n, 3), or (n, 2) in the plane z = 0. Each mass is 1 by default.

    With `units` such as "cm" (masses in kg) or "cm,g", everything that comes out is SI.
    Arrays of over a million rows are not copied, so leave them unchanged while the body is in use.

    >>> PointMasses([[0, 0, 0], [4, 0, 0]], [3, 1]).mass_properties.center_of_mass
    array([1., 0., 0.])
    """

    def __init__(self, positions: ArrayLike, masses: ArrayLike | None = None, *, units: str | None = None) -> None:
        metres, kilograms = parse_units(units)
        weighed = masses is not None and metres is not None
        known = Units("m" if metres else "given", "kg" if weighed else "given")
        self._build(positions, masses, metres or 1.0, (kilograms or 1.0) if weighed else 1.0, known)

    @classmethod
    def from_table(
        cls,
        positions: ArrayLike,
        masses: ArrayLike | None,
        *,
        metres_per_unit: float | None,
        kilograms_per_unit: float | None,
        total_mass: float | None = None,
        notes: Sequence[str] = (),
    ) -> "PointMasses":
        """Points from a file. A unit is None where nobody gave it. `total_mass`, in kg, rescales the masses."""
        weighed = total_mass is not None or (masses is not None and kilograms_per_unit is not None)
        known = Units("m" if metres_per_unit else "unknown", "kg" if weighed else "unknown")
        if total_mass is not None and not metres_per_unit and not kilograms_per_unit:
            known = Units("unknown", "given")
        body = cls.__new__(cls)
        kilograms = (kilograms_per_unit or 1.0) if weighed else 1.0
        body._build(positions, masses, metres_per_unit or 1.0, kilograms, known, total_mass, tuple(notes))
        return body

    def _build(
        self,
        positions: ArrayLike,
        masses: ArrayLike | None,
        metres: float,
        kilograms: float,
        units: Units,
        total_mass: float | None = None,
        notes: tuple[str, ...] = (),
    ) -> None:
        points = real_array(positions, "positions")
        if points.size == 0:
            raise InertiaError("there are no points; give at least one")
        if points.ndim != 2 or points.shape[1] not in (2, 3):
            raise InertiaError(f"positions must have one row for each point, (n, 2) or (n, 3), not {points.shape}")
        weights = None if masses is None else real_array(masses, "masses")
        if weights is not None and weights.shape != (len(points),):
            raise InertiaError(
                f"{counted(len(points), 'point')} need masses of shape {points.shape[:1]}, not {weights.shape}"
            )
        if len(points) <= COPY_LIMIT:
            points, weights = points.copy(), None if weights is None else weights.copy()
        moments = point_moments(points, weights)
        if moments.weight == 0:
            raise InertiaError("every mass is 0; at least one must be positive")
        if total_mass is not None:
            kilograms = positive_number(total_mass, "mass") / moments.weight
        self._points: NDArray[Any] = points
        self._weights: NDArray[Any] | None = weights
        self._kilograms = kilograms
        super().__init__(moments.scaled(weight=kilograms, length=metres), units, metres, notes)

    def __len__(self) -> int:
        return len(self._points)

    @property
    def positions(self) -> Floats:
        """A new (n, 3) array, in metres where the unit is known."""
        positions = np.zeros((len(self), 3))
        positions[:, : self._points.shape[1]] = self._points
        positions *= self.scale
        return positions

    @property
    def masses(self) -> Floats:
        """A new array, in kg where the unit is known."""
        return (np.ones(len(self)) if self._weights is None else self._weights.astype(float)) * self._kilograms

    @property
    def description(self) -> str:
        return counted(len(self), "point mass", "point masses")

    def direct_sums(self) -> DirectSums:
        sums = point_inertia(self._points, self._weights, self.moments.anchor / self.scale)
        return sums.scaled(weight=self._kilograms, length=self.scale)
