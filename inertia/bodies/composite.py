"""`MassProperties`, which every body is, and `Shape`, which any two of them make together."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import reduce
from itertools import product
from typing import Any, NoReturn, Self

import numpy as np
from numpy.typing import ArrayLike

from inertia.base.arrays import Floats, Ints, finite_array, positive_number
from inertia.base.errors import InertiaError
from inertia.base.results import Table, counted
from inertia.base.units import Units
from inertia.bodies.about import About, working, working_as_dicts
from inertia.bodies.cutting.overlay import overlay, settled_total, total_of
from inertia.bodies.cutting.pieces import can_be_cut
from inertia.bodies.cutting.regions import EXTRAPOLATION_TOLERANCE, mismatch
from inertia.bodies.cutting.subtraction import subtract
from inertia.bodies.filling import fill
from inertia.bodies.from_trimesh import TrimeshObject, trimesh_surface
from inertia.bodies.parts import Part
from inertia.bodies.stand_ins import as_triangles, box_stand_in
from inertia.mass.direct import DirectSums
from inertia.mass.moments import Moments
from inertia.mass.principal import ROUNDING
from inertia.mass.properties import RawProperties
from inertia.mass.tensors import checked_tensor, second_moment_of, tensor_of


class NoSequenceError(InertiaError, TypeError):
    """It is a TypeError too, by which NumPy and pandas tell that something is no sequence."""


class MassProperties(RawProperties):
    """The mass, centre of mass, inertia tensor and principal axes of a body.

    `Mesh`, `PointMasses` and `Shape` are its kinds. Do not call this class: use `from_tensor` for a body with no
    geometry. A body cannot be changed, so its methods return new bodies. Two bodies combine with ``+``, ``-``,
    ``|`` and ``&`` into a `Shape`.

    The results are in SI units where the units are known. Otherwise they are in your own numbers.

    Attributes
    ----------
    mass : float
        The total mass, in kg.
    units : Units
        What the numbers mean. Its ``length`` is "m", "given" (in code) or "unknown" (a file did not say), and its
        ``mass`` is "kg", "given" or "unknown". Its ``per_unit_density`` is true if no mass or density was given.

    Examples
    --------
    >>> plate = MassProperties.from_tensor(np.diag([1, 1, 2]))
    >>> (plate + plate.translated([0, 0, 2])).principal_moments
    array([4., 4., 4.])
    """

    def __init__(self, raw: RawProperties, notes: Iterable[str] = (), scale: float = 1.0) -> None:
        if not isinstance(raw, RawProperties):
            raise InertiaError("to make a body from numbers, use MassProperties.from_tensor, which checks them")
        super().__init__(raw.mass, raw._center, raw._second_moment, raw.units, raw._tensor)
        self._notes, self._scale = tuple(notes), scale

    @staticmethod
    def from_tensor(
        tensor: ArrayLike,
        mass: float = 1.0,
        center_of_mass: ArrayLike = (0, 0, 0),
        *,
        positive_products: bool = False,
        nearest: bool = False,
    ) -> "MassProperties":
        """Make a body from an inertia tensor, and check that a real body could have it.

        Parameters
        ----------
        tensor : array_like of shape (3, 3)
            The tensor about the centre of mass, in kg·m². Its off-diagonal entries are −∫xy dm.
        mass : float, default 1
            The mass, in kg.
        center_of_mass : array_like of shape (3,), default (0, 0, 0)
            The centre of mass, in metres.
        positive_products : bool, default False
            Whether the off-diagonal entries are +∫xy dm, as some CAD programs report them.
        nearest : bool, default False
            Replace an impossible tensor by the possible one with the least sum of squared differences.

        Returns
        -------
        MassProperties
            A body with no geometry.

        Notes
        -----
        A tensor is refused if a principal moment is negative, or larger than the sum of the other two. A flat body is
        on that border, so rounding can put it just outside. It is moved back to the border if half a unit in the last
        digit of each entry explains the gap. Entries count as having at least three significant digits, and at most
        single precision.

        Examples
        --------
        >>> MassProperties.from_tensor(np.diag([0.0833, 0.0833, 0.167])).planar
        True
        """
        given = checked_tensor(tensor, positive_products=positive_products, nearest=nearest)
        center = finite_array(center_of_mass, "center_of_mass", (3,))
        mass = positive_number(mass, "mass")
        return MassProperties(RawProperties(mass, center, second_moment_of(given), Units(), given))

    @staticmethod
    def from_sums(sums: DirectSums, units: Units) -> "MassProperties":
        """:meta private:"""
        offset = sums.first / sums.mass
        tensor = sums.tensor - tensor_of(sums.mass * np.outer(offset, offset))
        tensor = (tensor + tensor.T) / 2
        return MassProperties(RawProperties(sums.mass, sums.origin + offset, second_moment_of(tensor), units, tensor))

    @property
    def notes(self) -> tuple[str, ...]:
        """Sentences that say how the body's file was read."""
        return self._notes

    @property
    def scale(self) -> float:
        """The factor by which the given coordinates were multiplied. It is 0.001 for a file in mm."""
        return self._scale

    @property
    def volume(self) -> float | None:
        """The volume of a solid, in m³. It is None for points, wires, shells and bare tensors."""
        return None

    @property
    def mass_properties(self) -> "MassProperties":
        """For a mesh or points, the same numbers without the geometry or the volume. Otherwise, the body itself."""
        return self

    @property
    def description(self) -> str:
        """A few words that say what the body is."""
        return "a tensor with no geometry"

    def source_rows(self) -> list[tuple[str, str]]:
        """What the body is and how it was read, as reports show it.

        :meta private:
        """
        rows = [("body", self.description), *(("note", note) for note in self.notes)]
        if self.units.length == "unknown":
            rows.append(("units", "the file gives no length unit, so its numbers are used unchanged"))
        return rows

    def _as_part(self) -> Part:
        return Part("body", self)

    def about(self, point: ArrayLike) -> About:
        """Find the tensor, the principal moments and the principal axes about a point.

        Parameters
        ----------
        point : array_like of shape (3,) or (2,)
            The point, in metres where the unit is known. A point with two coordinates lies in z = 0.

        Returns
        -------
        About
            Print it to see each part's tensor and parallel-axis term.

        Examples
        --------
        >>> from inertia import shapes
        >>> 12 * shapes.box([1, 1, 1], mass=1).about([0.5, 0.5, 0.5]).principal_moments
        array([ 2., 11., 11.])
        """
        place = finite_array(point, "point")
        place = np.append(place, 0.0) if place.shape == (2,) else finite_array(place, "point", (3,))
        return About(self, place, *self._terms())

    def _terms(self) -> tuple[tuple[Part, ...], tuple[Part, ...]]:
        """The rows of its working, and the pieces that may overlap."""
        return (self._as_part(),), ()

    def tables(self) -> list[Table]:
        parts, pieces = self._terms()
        return super().tables() + ([working(self, parts, pieces, None)] if len(parts) > 1 else [])

    def named(self, name: str) -> "Shape":
        """Give the body a name for the table of parts.

        Parameters
        ----------
        name : str
            The name. If the body has several parts, it becomes a prefix of each part's name.

        Returns
        -------
        Shape

        Examples
        --------
        >>> from inertia import shapes
        >>> shapes.sphere(1).named("bob").parts[0].name
        'bob'
        """
        shape = Shape.of(self)
        several = len(shape.parts) > 1
        return shape._with_each(lambda part: replace(part, name=f"{name}: {part.name}" if several else str(name)))

    def __add__(self, other: "Body") -> "Shape":
        """The masses add, also where the bodies overlap."""
        return Shape.sum_of(self, other)

    def __radd__(self, other: "Body | int") -> "Shape":
        """Lets `sum` start from 0."""
        return Shape.of(self) if isinstance(other, int) and other == 0 else Shape.of(other) + self

    def __sub__(self, other: "Body") -> "Shape":
        """The density becomes max(0, ρ − the tool's). A tool given no mass or density removes all that it meets."""
        return Shape.of(self)._cut(Shape.of(other))

    def __rsub__(self, other: "Body") -> "Shape":
        return Shape.of(other) - self

    def __or__(self, other: "Body") -> "Shape":
        """The union. Where both are, the denser counts."""
        return Shape.of(self)._union(Shape.of(other))

    def __ror__(self, other: "Body") -> "Shape":
        return Shape.of(other) | self

    def __and__(self, other: "Body") -> "Shape":
        """The intersection, at the lighter one's density. A shape given no mass or density only trims the other."""
        return Shape.of(self)._intersection(Shape.of(other))

    def __rand__(self, other: "Body") -> "Shape":
        return Shape.of(other) & self

    def __iter__(self) -> NoReturn:
        # trimesh's own + loops over its right side if it can, and otherwise drops it in silence.
        raise NoSequenceError(
            f"a {type(self).__name__} is one body, not a sequence; to add it to a trimesh object, put it on the left "
            "of the +, or use Mesh.from_trimesh; to keep it in a DataFrame, put it in a list"
        )


Body = MassProperties | TrimeshObject


class Shape(MassProperties):
    """A body from `inertia.shapes`, or a sum, cut, union or intersection of any bodies.

    Do not call this class. Print a shape to see each part's tensor and parallel-axis term.

    Notes
    -----
    In ``a + b`` the masses add, also where the bodies overlap. In ``a | b`` the denser body counts where they
    overlap. ``a & b`` is what they share, at the density of the lighter one, but a shape with no mass or density
    only trims the other. These two need two solids, or two flat shapes in one plane.

    In ``a - b``, a ``b`` with no mass or density removes all that it meets. A solid ``b`` also cuts flat shapes,
    and removes any other part that lies wholly inside it. A ``b`` with a density removes up to that density. A
    ``b`` with a mass removes exactly that mass, and is refused if it sticks out of the material or is denser.

    Only the moments are subtracted if either body is a bare tensor, or if ``b`` is point masses, a wire, a curved
    sheet, or a flat shape in a solid. Then ``b`` must lie on the material to within 0.1% of its own size, and may
    be at most 2% denser.

    A cut that meets nothing or leaves nothing is refused. So is a cut through a wire, a curved sheet, a set of
    point masses, a printed part, or a part whose density varies.

    Examples
    --------
    >>> from inertia import shapes
    >>> washer = shapes.disc(radius=2, mass=4) - shapes.disc(radius=1, mass=1).named("hole")
    >>> [(part.name, part.mass) for part in washer.parts]
    [('disc', 4.0), ('hole', -1.0)]
    """

    def __init__(
        self, total: RawProperties, parts: Iterable[Part], pieces: Iterable[Part] | None = None, apart: bool = False
    ) -> None:
        super().__init__(total)
        self._parts = tuple(parts)
        self._pieces = self._parts if pieces is None else tuple(pieces)
        self._apart = apart or len(self._pieces) == 1  # its pieces are known not to overlap

    @property
    def parts(self) -> tuple[Part, ...]:
        """The rows of the table of parts.

        Each has a ``name``, a ``mass``, a ``center_of_mass``, a ``tensor`` about that centre, and a method
        ``parallel_axis_term(point)``. A part that was taken away has a negative mass and tensor.
        """
        return self._parts

    @property
    def pieces(self) -> tuple[Part, ...]:
        """What is really there, each piece with its own geometry. Their densities add where they overlap.

        A piece is negative only where no more than moments were taken away.
        """
        return self._pieces

    @staticmethod
    def of(body: object) -> "Shape":
        """Any body as a shape, with whatever geometry it has.

        :meta private:
        """
        if isinstance(body, Shape):
            return body
        if isinstance(body, MassProperties):
            return Shape(body, [body._as_part()])
        if not isinstance(body, TrimeshObject):
            raise InertiaError(
                f"this {type(body).__name__} cannot be a part; give a shape, a Mesh, PointMasses or MassProperties"
            )
        filling = fill(*trimesh_surface(body))
        return Shape(filling.total, [Part.of_mesh(filling.total, filling, np.eye(4))])

    @staticmethod
    def sum_of(*bodies: object) -> "Shape":
        """The sum of any number of bodies, in one pass.

        :meta private:
        """
        shapes = list(map(Shape.of, bodies))
        total = RawProperties.from_moments(Moments.merge([shape.moments for shape in shapes]), _units_of(*shapes))
        parts = (part for shape in shapes for part in shape.parts)
        return Shape(total, parts, (piece for shape in shapes for piece in shape.pieces))

    @property
    def description(self) -> str:
        return self.parts[0].name if len(self.parts) == 1 else f"a body of {counted(len(self.parts), 'part')}"

    @property
    def volume(self) -> float | None:
        """The volume in m³ of a solid shape, cut or union. It is None for a sum, whose parts may overlap."""
        if not self._apart:
            return None
        volumes = [volume for piece in self.pieces if (volume := piece.volume) is not None]
        return float(sum(volumes)) if len(volumes) == len(self.pieces) else None

    def _with_each(self, change: Callable[[Part], Part]) -> Self:
        changed = {part: change(part) for part in {*self.parts, *self.pieces}}
        return self._with(_parts=tuple(map(changed.get, self.parts)), _pieces=tuple(map(changed.get, self.pieces)))

    def _moved(self, motion: Floats) -> Self:
        return super()._moved(motion)._with_each(lambda part: part.moved(motion))

    def _denser(self, factor: float, units: Units) -> Self:
        return super()._denser(factor, units)._with_each(lambda part: part.denser(factor, units))

    def _cut(self, tool: "Shape") -> "Shape":
        left, taken = subtract(self.pieces, tool.pieces, apart=self._apart)
        cutter = tool.units.per_unit_density and all(piece.sign > 0 or piece in self.pieces for piece in left)
        units = self.units.combined(_weighed_as(tool.units, self.units) if cutter else tool.units)
        if not left or sum(piece.mass for piece in left) <= ROUNDING * sum(piece.body.mass for piece in left):
            raise InertiaError(
                f"the {tool.parts[0].name} takes all of the mass, {self.mass:g}, so nothing would be left; "
                "check its size, and that it comes after the minus sign"
            )
        rest, rows = settled_total(left), _rows(taken, -1, units)
        if factor := tool._times_taken(taken):  # the textbook's working, and its exact result
            rows = [replace(part.scaled(factor), sign=-part.sign) for part in tool.parts]
            exact = Moments.merge([self.moments, tool.moments.scaled(weight=-factor)])
            if exact.weight > self.mass / 2 or mismatch(rest, exact) < EXTRAPOLATION_TOLERANCE:
                rest = exact
        if np.linalg.eigvalsh(rest.second)[0] < -1e-12 * np.trace(self._second_moment):
            raise InertiaError(
                "no body is left by this subtraction, as its spread along one axis would be negative; "
                "check that the part taken away lies within the body and is no denser"
            )
        return Shape(RawProperties.from_moments(rest, units), (*self.parts, *rows), left, self._apart)

    def _times_taken(self, taken: Sequence[Part]) -> float | None:
        """The factor on this tool's density, if what it took is its whole self at that density."""
        factor = 1.0
        if self.units.per_unit_density and all(map(can_be_cut, taken)):
            factor = taken[0].density
        if set(taken) == set(self.pieces):
            return 1.0
        doubt = min(4 * max(piece.geometry.error for piece in taken), EXTRAPOLATION_TOLERANCE) + 1e-12
        return factor if mismatch(self.moments.scaled(weight=factor), total_of(taken)) <= doubt else None

    def _union(self, added: "Shape") -> "Shape":
        units = _units_of(self, added)
        joined = overlay(self.pieces, added.pieces, "|", apart=self._apart)
        twice = _rows([replace(piece, name="overlap") for piece in joined.common], -1, units)
        pieces, apart = [*joined.left, *added.pieces], self._apart and added._apart and not joined.thinned
        total = RawProperties.from_moments(settled_total(pieces), units)
        return Shape(total, (*self.parts, *added.parts, *twice), pieces, apart)

    def _intersection(self, tool: "Shape") -> "Shape":
        if self.units.per_unit_density and not tool.units.per_unit_density:
            return tool._intersection(self)
        trims = tool.units.per_unit_density and not self.units.per_unit_density
        units = self.units.combined(_weighed_as(tool.units, self.units) if trims else tool.units)
        common = overlay(self.pieces, tool.pieces, "&", apart=self._apart, everything=trims).common
        pieces = [replace(piece, name="intersection") for piece in common]
        if not pieces:
            raise InertiaError("the two bodies share nothing, so `&` leaves nothing; check their places and sizes")
        total = RawProperties.from_moments(settled_total(pieces), units)
        return Shape(total, _rows(pieces, 1, units), pieces, self._apart and tool._apart)

    def drawing(self) -> list[tuple[Floats, Ints, int]]:
        """Return triangles with which to draw the shape.

        Points and wires get a small stand-in, and a part with no geometry is shown as its equivalent box.

        Returns
        -------
        list of tuple
            The vertices, the faces and a sign for each piece that the cuts have left. The sign is −1 where only
            moments were taken away.

        Examples
        --------
        >>> from inertia import shapes
        >>> [(len(faces), sign) for vertices, faces, sign in shapes.box([3, 2, 1]).drawing()]
        [(12, 1)]
        """
        cells = [box_stand_in(part.body.equivalent_box) if part.bare else part.cells() for part in self.pieces]
        size = float(np.linalg.norm(np.ptp(np.concatenate([vertices for vertices, _ in cells]), axis=0))) or 1.0
        shown = [as_triangles(each, size) for each in cells]
        return [(each.vertices, each.faces, part.sign) for each, part in zip(shown, self.pieces, strict=True)]

    def _terms(self) -> tuple[tuple[Part, ...], tuple[Part, ...]]:
        return self.parts, () if self._apart else self.pieces

    def as_dict(self) -> dict[str, Any]:
        return {**super().as_dict(), "parts": working_as_dicts(self.parts, self._center)}


def _units_of(*shapes: Shape) -> Units:
    """Each piece is checked against each, so that the order of a sum does not decide whether it is refused."""
    earlier: set[Units] = set()
    for shape in shapes:
        own = {piece.body.units for piece in shape.pieces}
        for one, other in product(earlier, own):
            one.combined(other)
        earlier |= own
    return reduce(Units.combined, (shape.units for shape in shapes))


def _weighed_as(tool: Units, body: Units) -> Units:
    """A tool with no mass has only lengths that need to agree."""
    return replace(
        body, length=tool.length if "unknown" in (tool.length, body.length) and tool.length != "given" else body.length
    )


def _rows(pieces: Sequence[Part], sign: int, units: Units) -> list[Part]:
    """One row of the working for each name."""
    rows = []
    for name in dict.fromkeys(piece.name for piece in pieces):
        group = [piece for piece in pieces if piece.name == name]
        if len(group) > 1 and (total := total_of(group)).weight > 0:
            group = [Part(name, RawProperties.from_moments(total, units))]
        rows += [replace(each, sign=sign * each.sign) for each in group]
    return rows
