"""Point masses."""

from collections.abc import Callable, Iterable
from functools import cached_property, partial
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from inertia.base.arrays import Floats, positive_number
from inertia.base.errors import InertiaError
from inertia.base.results import Table, counted
from inertia.base.units import Units, parse_units
from inertia.bodies.composite import MassProperties
from inertia.bodies.geometries import Points
from inertia.bodies.parts import Part
from inertia.bodies.point_rows import ArrayRows, StreamedRows, Value
from inertia.mass.direct import DirectSums, point_inertia
from inertia.mass.moments import Moments, point_moments
from inertia.mass.properties import RawProperties
from inertia.mass.rigid import moved_points

MOST_ROWS = 100  # in the working; more points are shown as one body
IN_PLANE = 1e-14  # of the size: a motion that lifts points by less keeps them in z = 0, and the rest is rounding


class Scaling(NamedTuple):
    """How the numbers in the rows become those of the body."""

    units: Units
    metres: float
    kilograms: float
    total_mass: float | None = None  # wins over `kilograms`
    notes: Iterable[str] = ()  # are taken after the rows have been read


class PointMasses(MassProperties):
    """A body made of point masses. Use `load` to read one from a table.

    Parameters
    ----------
    positions : array_like of shape (n, 3) or (n, 2)
        The position of each mass. Points with two coordinates lie in the plane z = 0.
    masses : array_like of shape (n,), optional
        The masses, none of them negative. Each is 1 by default.
    units : str, optional
        A length unit such as "cm", with the masses in kg, or both units, as in "cm,g". The results are then in SI
        units.

    Notes
    -----
    Arrays of over a million rows are not copied, so leave them unchanged while the body is in use. Memory-mapped
    arrays and Dask arrays are summed chunk by chunk.

    Examples
    --------
    >>> PointMasses([[0, 0, 0], [4, 0, 0]], [3, 1]).center_of_mass
    array([1., 0., 0.])
    """

    json_attributes: ClassVar[tuple[str, ...]] = (*MassProperties.json_attributes, "description", "notes")

    def __init__(
        self,
        positions: ArrayLike | StreamedRows,
        masses: ArrayLike | None = None,
        *,
        units: str | Scaling | None = None,
    ) -> None:
        known, metres, kilograms, total_mass, notes = _scaling(units, weighed=masses is not None)
        self._rows = positions if isinstance(positions, StreamedRows) else ArrayRows(positions, masses)
        # A file or a cluster is read once, so the tensor that `compare` may ask for is summed on the way.
        shapes, parts, self._inertias = zip(*self._rows.map(partial(_sum_chunk, not self._rows.in_memory)), strict=True)
        moments = Moments.merge(parts)
        if moments.weight == 0:
            raise InertiaError("every mass is 0; at least one must be positive")
        self._count, self._dimensions = sum(rows for rows, _ in shapes), shapes[0][1]
        # Moving the points changes only their pose. Their coordinates are moved when they are asked for.
        self._anchor, self._pose = moments.anchor, np.eye(4)
        self._kilograms = kilograms if total_mass is None else positive_number(total_mass, "mass") / moments.weight
        with np.errstate(all="ignore"):  # what is out of range is refused
            raw = RawProperties.from_moments(moments.scaled(weight=self._kilograms, length=metres), known)
        super().__init__(raw, notes, metres)

    @classmethod
    def from_table(
        cls,
        positions: ArrayLike | StreamedRows,
        masses: ArrayLike | None,
        *,
        metres_per_unit: float | None,
        kilograms_per_unit: float | None,
        total_mass: float | None = None,
        notes: Iterable[str] = (),
    ) -> "PointMasses":
        """Points from a file. A unit is None where nobody gave it. `total_mass`, in kg, rescales the masses.

        `notes` are taken after the rows have been read.

        :meta private:
        """
        has_masses = positions.weighed if isinstance(positions, StreamedRows) else masses is not None
        weighed = total_mass is not None or (has_masses and kilograms_per_unit is not None)
        known = Units("m" if metres_per_unit else "unknown", "kg" if weighed else "unknown")
        if total_mass is not None and not metres_per_unit and not kilograms_per_unit:
            known = Units("unknown", "given")
        kilograms = (kilograms_per_unit or 1.0) if weighed else 1.0
        return cls(positions, masses, units=Scaling(known, metres_per_unit or 1.0, kilograms, total_mass, notes))

    @property
    def dimensions(self) -> int:
        """This is 2 for points that were given as x and y and are still in z = 0. Otherwise it is 3."""
        return self._dimensions

    def __len__(self) -> int:
        return self._count

    @property
    def positions(self) -> Floats:
        """The positions as a new (n, 3) array, in metres where the unit is known."""
        given = np.concatenate(self._rows.map(lambda positions, _, __: positions), dtype=float)
        return moved_points(np.pad(given * self.scale, ((0, 0), (0, 3 - given.shape[1]))), self._pose)

    @property
    def masses(self) -> Floats:
        """The masses as a new array, in kg where the unit is known."""
        if not self._rows.weighed:
            return np.full(len(self), self._kilograms)
        return np.concatenate(self._rows.map(lambda _, masses, __: np.asarray(masses)), dtype=float) * self._kilograms

    @property
    def description(self) -> str:
        return counted(len(self), "point mass", "point masses")

    @property
    def in_memory(self) -> bool:
        """Whether the points can be gone over again without reading a file or asking a cluster.

        :meta private:
        """
        return self._rows.in_memory

    def map_heights(self, work: Callable[[Floats, Floats], Value], axes: Floats) -> list[Value]:
        """`work(points, along)` for each chunk, where `along @ point` is its height along each axis, up to a shift.

        :meta private:
        """
        along = self.scale * axes @ self._pose[:3, :3]
        return self._rows.map(lambda points, _, __: work(points, along[:, : points.shape[1]]))

    def position_moments(self) -> Moments:
        """The moments of the `positions`, each with a weight of 1.

        :meta private:
        """
        parts = self._rows.map(lambda positions, _, __: point_moments(positions, None))
        return Moments.merge(parts).scaled(length=self.scale).moved(self._pose)

    def _moved(self, motion: Floats) -> Self:
        tilt, lift = np.abs(motion[2, :2]).max(), abs(motion[2, 3])
        size = np.sqrt(np.trace(self._second_moment) / self.mass)
        flat = self.dimensions == 2 and tilt <= IN_PLANE and lift <= IN_PLANE * size
        if flat:
            motion = motion.copy()
            motion[2, [0, 1, 3]] = motion[:2, 2] = 0
        return super()._moved(motion)._with(_pose=motion @ self._pose, _dimensions=2 if flat else 3)

    def _denser(self, factor: float, units: Units) -> Self:
        return super()._denser(factor, units)._with(_kilograms=factor * self._kilograms)

    def _as_part(self) -> Part:
        return Part("points", self.mass_properties, geometry=Points(self))

    def _terms(self) -> tuple[tuple[Part, ...], tuple[Part, ...]]:
        if len(self) > MOST_ROWS:
            return (Part(self.description, self.mass_properties),), ()
        points = enumerate(zip(self.masses.tolist(), self.positions, strict=True), 1)
        own = np.zeros((3, 3))
        return tuple(
            Part(f"point {row}", RawProperties(mass, at, own, self.units)) for row, (mass, at) in points if mass
        ), ()

    @cached_property
    def mass_properties(self) -> MassProperties:
        return MassProperties(self)

    def tables(self) -> list[Table]:
        return [Table(type(self).__name__, rows=self.source_rows()), *super().tables()]

    def direct_sums(self) -> DirectSums:
        """The inertia tensor summed from its own definition, without the second moment.

        :meta private:
        """
        origin, parts = self._anchor, self._inertias
        if self._rows.in_memory:
            parts = tuple(self._rows.map(lambda positions, masses, _: point_inertia(positions, masses, origin)))
        return DirectSums.merge(parts, origin).scaled(weight=self._kilograms, length=self.scale).moved(self._pose)


def _scaling(units: str | Scaling | None, *, weighed: bool) -> Scaling:
    if isinstance(units, Scaling):
        return units
    metres, kilograms = parse_units(units)
    if metres and weighed:
        return Scaling(Units("m", "kg"), metres, kilograms or 1.0)
    return Scaling(Units("m" if metres else "given"), metres or 1.0, 1.0)


def _sum_chunk(
    with_inertia: bool, positions: NDArray[Any], masses: NDArray[Any] | None, first_row: int
) -> tuple[tuple[int, ...], Moments, Any]:
    moments = point_moments(positions, masses, first_row=first_row)
    return positions.shape, moments, point_inertia(positions, masses, moments.anchor) if with_inertia else None
