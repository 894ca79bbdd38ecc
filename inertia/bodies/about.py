"""A body's tensor about a point, and the table of parts that works it out."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import islice
from typing import Any

import numpy as np

from inertia.base.arrays import Floats
from inertia.base.errors import InertiaError
from inertia.base.results import Result, Table, matrix, number, plain, vector
from inertia.base.units import Units
from inertia.bodies.cutting.pieces import overlaps
from inertia.bodies.parts import Part
from inertia.mass.properties import RawProperties

MOST_OVERLAPS = 10  # that the table names


@dataclass(frozen=True, eq=False, repr=False)
class About(Result):
    """A body's inertia about a point, from `MassProperties.about`. Print it to see each part's working.

    Attributes
    ----------
    body : MassProperties
        The body.
    point : ndarray of shape (3,)
        The point, in metres where the unit is known.
    parts : tuple
        The rows of the working, as in `Shape.parts`.

    Examples
    --------
    >>> from inertia import shapes
    >>> shapes.rod(length=2, mass=3).about([0, 0, 1]).principal_moments
    array([0., 4., 4.])
    """

    body: RawProperties
    point: Floats
    parts: tuple[Part, ...]
    _may_overlap: tuple[Part, ...] = ()

    json_attributes = ("point", "tensor", "principal_moments", "principal_axes", "symmetry")

    @cached_property
    def _centred(self) -> RawProperties:
        """A stand-in that has, about its own centre, the moments that the body has about the point."""
        body, arm = self.body, self.body.center_of_mass - self.point
        with np.errstate(all="ignore"):  # what is out of range is refused
            return RawProperties(body.mass, self.point, body.second_moment + body.mass * np.outer(arm, arm), body.units)

    @property
    def tensor(self) -> Floats:
        """The inertia tensor about the point, in kg·m² and in the body's coordinates."""
        return self.body.tensor_about(self.point)

    @property
    def principal_moments(self) -> Floats:
        """The principal moments about the point, in kg·m², from the smallest to the largest."""
        return self._centred.principal_moments

    @property
    def principal_axes(self) -> Floats:
        """The principal axes through the point, as the rows of a right-handed 3 × 3 array."""
        return self._centred.principal_axes

    @property
    def symmetry(self) -> str:
        """The kind of top that the body is when it is held at the point."""
        return self._centred.symmetry

    def as_dict(self) -> dict[str, Any]:
        return super().as_dict() | {"parts": working_as_dicts(self.parts, self.point)}

    def tables(self) -> list[Table]:
        units, axes = self.body.units, self._centred.section("axes")
        place = partial(vector, unit=units.label(length=1), noise=1e-13 * self._centred.radii_of_gyration[2])
        rows = [
            ("centre of mass, from it", place(self.body.center_of_mass - self.point)),
            ("symmetry", self.symmetry),
            (units.heading("tensor", mass=1, length=2), matrix(self.tensor)),
        ]
        return [
            Table(f"About the point {place(self.point)}", rows=rows),
            Table("Principal axes through that point", axes.header, axes.rows, key="axes"),
            working(self.body, self.parts, self._may_overlap, self.point),
        ]


def working(body: RawProperties, parts: tuple[Part, ...], pieces: tuple[Part, ...], about: Floats | None) -> Table:
    """A row for each part, and a note on those of the `pieces` that overlap."""
    point = body.center_of_mass if about is None else about
    size = body.radii_of_gyration[2]
    noise = 1e-13 * size

    def rounding(part: Part) -> tuple[float, float]:
        """What rounding may leave in the part's own tensor, and in its parallel-axis term."""
        arm = max(math.dist(part.center_of_mass, point), size)
        return 1e-15 * np.abs(part.tensor).max(), abs(part.mass) * arm * (1e-13 * arm + 1e-15 * math.hypot(*point))

    def row(name: str, mass: float, center: Floats, tensors: Floats, floors: Floats) -> tuple[str, ...]:
        shown = (matrix(np.where(np.abs(each) < floor, 0, each)) for each, floor in zip(tensors, floors, strict=True))
        return name, number(mass), vector(center, noise=noise), *shown

    tensors = np.array([(part.tensor, part.parallel_axis_term(point)) for part in parts])
    floors = np.array([rounding(part) for part in parts])
    rows = [row(part.name, part.mass, part.center_of_mass, tensors[i], floors[i]) for i, part in enumerate(parts)]
    total = row("total", body.mass, body.center_of_mass, tensors.sum(axis=0), floors.sum(axis=0))
    header = ["part", body.units.heading("mass", mass=1), body.units.heading("centre", length=1)]
    header += [body.units.heading(name, mass=1, length=2) for name in ("own tensor", "parallel-axis term")]
    place = "the centre of mass" if about is None else vector(point, noise=noise)
    table = table_of_parts(header, rows, total, place)
    return replace(table, note=table.note + _overlap_note(pieces, body.units))


def table_of_parts(header: Sequence[str], rows: Sequence[Sequence[Any]], total: Sequence[Any], place: str) -> Table:
    """The working, in numbers or symbols. A single part needs no total, and a tensor of zeros is one 0."""
    shown = [
        (*row[:3], *(each if any(np.ravel(each.value)) else "0" for each in row[3:]))
        for row in ([*rows, total] if len(rows) > 1 else rows)
    ]
    note = f"The two {'totals' if len(rows) > 1 else 'terms'} add up to the tensor about {place}."
    return Table("Parts", header, shown, note, key="parts")


def working_as_dicts(parts: tuple[Part, ...], point: Floats) -> list[dict[str, Any]]:
    """The same rows, for JSON."""
    return [
        {name: plain(getattr(part, name)) for name in ("name", "mass", "center_of_mass", "tensor")}
        | {"parallel_axis_term": plain(part.parallel_axis_term(point))}
        for part in parts
    ]


def _overlap_note(pieces: tuple[Part, ...], units: Units) -> str:
    try:
        found = list(islice(overlaps(pieces), MOST_OVERLAPS + 1))
    except InertiaError:
        return " Where solid parts overlap, both count."
    unit = units.label(length=3)
    named = [
        f"{one} and {other} share a volume of about {number(volume, unit, digits=2)}" for one, other, volume in found
    ]
    listed = "; ".join(named[:MOST_OVERLAPS]) + ("; …" if len(named) > MOST_OVERLAPS else "")
    return f" Parts overlap, and both count there: {listed}. To count it once, join them with |." if found else ""
