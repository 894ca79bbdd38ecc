"""Mass properties that remember the parts they were made of."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from inertia.arrays import Floats, Ints, finite_array
from inertia.errors import InertiaError
from inertia.mass.moments import Moments
from inertia.mass.parts import Form, Part
from inertia.mass.principal import ROUNDING
from inertia.mass.properties import MassProperties, rigid_motion
from inertia.mass.removal import check_removal
from inertia.mass.stand_ins import as_triangles, box_cells
from inertia.results import Table, matrix, number, plain, vector


@dataclass(frozen=True, eq=False, repr=False)
class Composite(MassProperties):
    """A sum or difference of bodies. It prints the working: each part's own tensor and parallel-axis term.

    >>> from inertia import shapes
    >>> washer = shapes.disc(radius=2, mass=4) - shapes.disc(radius=1, mass=1).named("hole")
    >>> [(part.name, part.mass) for part in washer.parts]
    [('disc', 4.0), ('hole', -1.0)]
    """

    parts: tuple[Part, ...] = ()

    @classmethod
    def of(cls, body: Any) -> Self:
        """A `MassProperties`, `Mesh` or `PointMasses` as a composite, with whatever geometry it has."""
        if isinstance(body, Composite):
            return cls.from_parts(body, body.parts)
        if isinstance(body, MassProperties):
            return cls.from_parts(body, [Part("body", body)])
        if not isinstance(getattr(body, "mass_properties", None), MassProperties):
            raise InertiaError(
                f"a {type(body).__name__} cannot be a part; give a shape, a Mesh, PointMasses or MassProperties"
            )
        form = Form.of(body)
        return cls.from_parts(body.mass_properties, [Part(form.kind, body.mass_properties, form=form)])

    @classmethod
    def from_parts(cls, total: MassProperties, parts: Iterable[Part]) -> Self:
        return cls(total.mass, total._center, total._second_moment, total.units, total._tensor, tuple(parts))

    def named(self, name: str) -> Self:
        """The same body under this name in the table of parts. Several parts each get it as a prefix."""
        several = len(self.parts) > 1
        names = [f"{name}: {part.name}" if several else str(name) for part in self.parts]
        return self.from_parts(self, (replace(part, name=new) for part, new in zip(self.parts, names, strict=True)))

    def translated(self, offset: ArrayLike) -> Self:
        motion = np.eye(4)
        motion[:3, 3] = finite_array(offset, "offset", (3,))
        return self.from_parts(super().translated(offset), (part.moved(motion) for part in self.parts))

    def transformed(self, transform: Any) -> Self:
        motion = np.eye(4)
        motion[:3, :3], motion[:3, 3] = rigid_motion(transform)
        return self.from_parts(super().transformed(motion), (part.moved(motion) for part in self.parts))

    def _moments(self, sign: float) -> Moments:
        return Moments(sign * self.mass, self._center, np.zeros(3), sign * self._second_moment)

    def __add__(self, other: Any) -> Self:
        added = self.of(other)
        units = self.units.combined(added.units)
        total = MassProperties.from_moments(Moments.merge([self._moments(1), added._moments(1)]), units)
        return self.from_parts(total, self.parts + added.parts)

    def __sub__(self, other: Any) -> Self:
        hole = self.of(other)
        units = self.units.combined(hole.units)
        if hole.mass >= self.mass * (1 - ROUNDING):
            raise InertiaError(f"cannot take a mass of {hole.mass:g} from one of {self.mass:g}; nothing would be left")
        rest = Moments.merge([self._moments(1), hole._moments(-1)])
        if np.linalg.eigvalsh(rest.second)[0] < -1e-12 * np.trace(self._second_moment):
            raise InertiaError(
                "no body is left by this subtraction, as its spread along one axis would be negative; "
                "check that the part taken away lies within the body and is no denser"
            )
        check_removal(self.parts, hole.parts)
        removed = (replace(part, sign=-part.sign) for part in hole.parts)
        return self.from_parts(MassProperties.from_moments(rest, units), (*self.parts, *removed))

    def __radd__(self, other: Any) -> Self:
        return self if isinstance(other, int) and other == 0 else self.of(other) + self

    def __rsub__(self, other: Any) -> Self:
        return self.of(other) - self

    def drawing(self) -> list[tuple[Floats, Ints, int]]:
        """Vertices, triangles and sign (−1 if taken away) for each part, in the body's coordinates.

        Points and wires get a small stand-in, and a part with no geometry is shown as its equivalent box.
        """
        cells = [part.cells() if part.form else _box_cells(part.body) for part in self.parts]
        size = float(np.linalg.norm(np.ptp(np.concatenate([vertices for vertices, _ in cells]), axis=0))) or 1.0
        return [(*as_triangles(each, size), part.sign) for each, part in zip(cells, self.parts, strict=True)]

    def parts_table(self, about: ArrayLike | None = None) -> Table:
        """The working for the tensor about a point, by default the centre of mass."""
        point = self._center if about is None else finite_array(about, "about", (3,))
        noise = 1e-13 * self.radii_of_gyration[2]

        def row(name: str, mass: float, center: Floats, *tensors: Floats) -> tuple[str, ...]:
            shown = (matrix(np.where(np.abs(each) < noise**2 * self.mass, 0, each)) for each in tensors)
            return name, number(mass), vector(center, noise=noise), *shown

        rows = [
            row(part.name, part.mass, part.center_of_mass, part.tensor, part.parallel_axis_term(point))
            for part in self.parts
        ]
        own = np.sum([part.tensor for part in self.parts], axis=0)
        terms = np.sum([part.parallel_axis_term(point) for part in self.parts], axis=0)
        inertia_unit = self.units.label(mass=1, length=2)
        units = ("", self.units.label(mass=1), self.units.label(length=1), inertia_unit, inertia_unit)
        names = ("part", "mass", "centre", "own tensor", "parallel-axis term")
        header = [f"{name} [{unit}]" if unit else name for name, unit in zip(names, units, strict=True)]
        place = "the centre of mass" if about is None else vector(point)
        note = f"The two totals add up to the tensor about {place}."
        return Table("Parts", header, [*rows, row("total", self.mass, self._center, own, terms)], note)

    def tables(self) -> list[Table]:
        return super().tables() + ([self.parts_table()] if len(self.parts) > 1 else [])

    def as_dict(self) -> dict[str, Any]:
        parts = [
            {name: getattr(part, name) for name in ("name", "mass", "center_of_mass", "tensor")}
            | {"parallel_axis_term": part.parallel_axis_term(self._center)}
            for part in self.parts
        ]
        return {**super().as_dict(), "parts": plain(parts)}


def _box_cells(body: MassProperties) -> tuple[Floats, Ints]:
    box = body.equivalent_box
    if not box.size.any():
        return box.center[None], np.zeros((1, 1), int)
    corners, faces = box_cells(np.maximum(box.size, 0.01 * box.size[0]))
    return corners @ box.axes + box.center, faces
