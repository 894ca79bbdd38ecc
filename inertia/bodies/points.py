"""Point masses."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from inertia.base.arrays import Floats, positive_number, real_rows
from inertia.base.errors import InertiaError
from inertia.base.results import counted
from inertia.base.units import Units, parse_units
from inertia.bodies.distribution import Distribution
from inertia.bodies.parts import Form, Part
from inertia.bodies.point_rows import ArrayRows, PointRows, Value
from inertia.geometry.triangles import Triangles
from inertia.mass.direct import DirectSums, point_inertia
from inertia.mass.moments import Moments, point_moments
from inertia.mass.properties import Inertia

# Arrays with more rows than this are read in place, since copying them would cost more than summing them.
COPY_LIMIT = 1_000_000
MOST_ROWS = 100  # in the working about a point; more points are shown as one body
IN_PLANE = 1e-14  # of the size: a motion that lifts points by less keeps them in z = 0, and the rest is rounding


class PointMasses(Distribution):
    """Masses at positions of shape (n, 3), or (n, 2) in the plane z = 0. Each mass is 1 by default.

    With `units` such as "cm" (masses in kg) or "cm,g", everything that comes out is SI.
    Arrays of over a million rows are not copied, so leave them unchanged while the body is in use.
    Memory-mapped arrays and Dask arrays are summed chunk by chunk.

    >>> PointMasses([[0, 0, 0], [4, 0, 0]], [3, 1]).center_of_mass
    array([1., 0., 0.])
    """

    dimensions: int  # 2 for points that were given as x and y, while they stay in z = 0; else 3

    def __init__(self, positions: ArrayLike, masses: ArrayLike | None = None, *, units: str | None = None) -> None:
        metres, kilograms = parse_units(units)
        weighed = masses is not None and metres is not None
        known = Units("m" if metres else "given", "kg" if weighed else "given")
        self._build(positions, masses, metres or 1.0, (kilograms or 1.0) if weighed else 1.0, known)

    @classmethod
    def from_table(
        cls,
        positions: ArrayLike | PointRows,
        masses: ArrayLike | None,
        *,
        metres_per_unit: float | None,
        kilograms_per_unit: float | None,
        total_mass: float | None = None,
        notes: Iterable[str] = (),
    ) -> "PointMasses":
        """Points from a file. A unit is None where nobody gave it. `total_mass`, in kg, rescales the masses.

        `notes` are taken after the rows have been read.
        """
        has_masses = positions.weighed if isinstance(positions, PointRows) else masses is not None
        weighed = total_mass is not None or (has_masses and kilograms_per_unit is not None)
        known = Units("m" if metres_per_unit else "unknown", "kg" if weighed else "unknown")
        if total_mass is not None and not metres_per_unit and not kilograms_per_unit:
            known = Units("unknown", "given")
        body = cls.__new__(cls)
        kilograms = (kilograms_per_unit or 1.0) if weighed else 1.0
        body._build(positions, masses, metres_per_unit or 1.0, kilograms, known, total_mass, notes)
        return body

    def _build(
        self,
        positions: ArrayLike | PointRows,
        masses: ArrayLike | None,
        metres: float,
        kilograms: float,
        units: Units,
        total_mass: float | None = None,
        notes: Iterable[str] = (),
    ) -> None:
        self._rows = positions if isinstance(positions, PointRows) else _array_rows(positions, masses)
        # A file or a cluster is read once, so the tensor that `compare` may ask for is summed on the way.
        shapes, parts, self._inertias = zip(*self._rows.map(partial(_sum_chunk, not self._rows.in_memory)), strict=True)
        moments = Moments.merge(parts)
        if moments.weight == 0:
            raise InertiaError("every mass is 0; at least one must be positive")
        self._count, self.dimensions = sum(rows for rows, _ in shapes), shapes[0][1]
        self._anchor = moments.anchor
        self._kilograms = kilograms if total_mass is None else positive_number(total_mass, "mass") / moments.weight
        with np.errstate(all="ignore"):  # MassProperties refuses what is out of range
            super().__init__(moments.scaled(weight=self._kilograms, length=metres), units, metres, tuple(notes))

    def __len__(self) -> int:
        return self._count

    @property
    def positions(self) -> Floats:
        """A new (n, 3) array, in metres where the unit is known."""
        given = np.concatenate(self._rows.map(lambda positions, _, __: positions), dtype=float)
        return self._placed(np.pad(given * self.scale, ((0, 0), (0, 3 - given.shape[1]))))

    @property
    def masses(self) -> Floats:
        """A new array, in kg where the unit is known."""
        if not self._rows.weighed:
            return np.full(len(self), self._kilograms)
        return np.concatenate(self._rows.map(lambda _, masses, __: np.asarray(masses)), dtype=float) * self._kilograms

    @property
    def description(self) -> str:
        return counted(len(self), "point mass", "point masses")

    @property
    def in_memory(self) -> bool:
        """Whether the points can be gone over again without reading a file or asking a cluster."""
        return self._rows.in_memory

    def map_heights(self, work: Callable[[Floats, Floats], Value], axes: Floats) -> list[Value]:
        """`work(points, along)` for each chunk, where `along @ point` is its height along each axis, up to a shift."""
        along = self.scale * (axes if self._pose is None else axes @ self._pose[:3, :3])
        return self._rows.map(lambda points, _, __: work(points, along[:, : points.shape[1]]))

    def position_moments(self) -> Moments:
        parts = self._rows.map(lambda positions, _, __: point_moments(positions, None))
        moments = Moments.merge(parts).scaled(length=self.scale)
        return moments if self._pose is None else moments.placed(self._pose[:3, :3].T, self._pose[:3, 3])

    def moved(self, motion: Floats) -> Self:
        tilt, lift = np.abs(motion[2, :2]).max(), abs(motion[2, 3])
        if (
            self.dimensions == 3
            or tilt > IN_PLANE
            or lift > IN_PLANE * np.sqrt(np.trace(self._second_moment) / self.mass)
        ):
            return super().moved(motion)._with(dimensions=3)
        level = motion.copy()
        level[2, [0, 1, 3]] = level[:2, 2] = 0
        return super().moved(level)

    def denser(self, factor: float, units: Units) -> Self:
        return super().denser(factor, units)._with(_kilograms=factor * self._kilograms)

    def _as_part(self) -> Part:
        form = Form("points", 0, None, self._cells, sums=self.direct_sums, masses=partial(getattr, self, "masses"))
        return Part("points", self.mass_properties, form=form)

    def _terms(self) -> tuple[tuple[Part, ...], tuple[Part, ...]]:
        if len(self) > MOST_ROWS:
            return (Part(self.description, self.mass_properties),), ()
        points = enumerate(zip(self.masses.tolist(), self.positions, strict=True), 1)
        own = np.zeros((3, 3))
        return tuple(Part(f"point {row}", Inertia(mass, at, own, self.units)) for row, (mass, at) in points if mass), ()

    def _cells(self) -> Triangles:
        return Triangles(self.positions, np.arange(len(self))[:, None])

    def _unmoved_sums(self) -> DirectSums:
        origin, parts = self._anchor, self._inertias
        if self._rows.in_memory:
            parts = tuple(self._rows.map(lambda positions, masses, _: point_inertia(positions, masses, origin)))
        return DirectSums.merge(parts, origin).scaled(weight=self._kilograms, length=self.scale)


def _array_rows(positions: Any, masses: Any) -> ArrayRows:
    points, weights = real_rows(positions, "positions"), None if masses is None else real_rows(masses, "masses")
    if points.size <= 3 * COPY_LIMIT:
        points, weights = points.copy(), None if weights is None else weights.copy()
    return ArrayRows(points, weights)


def _sum_chunk(
    with_inertia: bool, positions: NDArray[Any], masses: NDArray[Any] | None, first_row: int
) -> tuple[tuple[int, ...], Moments, Any]:
    moments = point_moments(positions, masses, first_row=first_row)
    return positions.shape, moments, point_inertia(positions, masses, moments.anchor) if with_inertia else None
