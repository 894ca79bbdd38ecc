"""A symbolic body's tensor about a point, its principal axes, and the working."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import sympy
from sympy import Expr, ImmutableMatrix

from inertia.base.errors import InertiaError
from inertia.base.results import Table, as_text
from inertia.bodies.about import table_of_parts
from inertia.symbolic.algebra import tidy
from inertia.symbolic.parts import IDENTITY, ORIGIN, Part, tensor_of
from inertia.symbolic.principal import Principal, characteristic_polynomial, principal
from inertia.symbolic.printing import as_latex, cell


class SymbolicAbout:
    """What `about(point)` gives for a symbolic body. It prints the tensor, its axes and each part's working.

    A body has the same attributes, about its centre of mass. They are SymPy's expressions and matrices.

    Attributes
    ----------
    mass, characteristic_polynomial : sympy.Expr
    point, center_of_mass, principal_moments : sympy.ImmutableMatrix
        Columns of three.
    tensor, covariance, principal_axes : sympy.ImmutableMatrix
        3 × 3. Each axis is a row.

    Examples
    --------
    >>> from inertia import symbolic
    >>> M, a = sympy.symbols("M a")
    >>> list(symbolic.box([a, a, a], mass=M).about([a / 2, a / 2, a / 2]).principal_moments)
    [M*a**2/6, 11*M*a**2/12, 11*M*a**2/12]
    """

    def __init__(self, parts: tuple[Part, ...], point: ImmutableMatrix | None = None) -> None:
        self._parts, self._point = parts, point

    @cached_property
    def mass(self) -> Expr:
        """The whole mass."""
        return tidy(sum(part.mass for part in self._parts))

    @cached_property
    def center_of_mass(self) -> ImmutableMatrix:
        """A column."""
        return tidy(sum((part.mass * part.center for part in self._parts), ORIGIN) / self.mass)

    @property
    def point(self) -> ImmutableMatrix:
        """The point that the tensor is about."""
        return self.center_of_mass if self._point is None else self._point

    @property
    def free_symbols(self) -> set[sympy.Symbol]:
        """The symbols in its mass, centre and tensor."""
        return sympy.Tuple(self.mass, self.center_of_mass, self.tensor).free_symbols

    @cached_property
    def _sums(self) -> tuple[ImmutableMatrix, ImmutableMatrix]:
        """The parts' own second moments, and their parallel-axis terms."""
        own = sum((part.second_moment for part in self._parts), 0 * IDENTITY)
        # By way of the origin, as the centre of mass has the whole mass for a denominator.
        center, arm = self.center_of_mass, self.center_of_mass - self.point
        parallel = sum((part.parallel_term(ORIGIN) for part in self._parts), 0 * IDENTITY)
        return own, tidy(parallel + self.mass * (arm * arm.T - center * center.T))

    @cached_property
    def tensor(self) -> ImmutableMatrix:
        """The inertia tensor about the point, along x, y and z."""
        return tidy(tensor_of(self._sums[0] + self._sums[1]))

    @cached_property
    def covariance(self) -> ImmutableMatrix:
        """C = ∫ r rᵀ dm / M, with r measured from the point. The tensor is M (tr C·1 − C), so they share their axes."""
        return tidy((self._sums[0] + self._sums[1]) / self.mass)

    @property
    def characteristic_polynomial(self) -> Expr:
        """The cubic in `sympy.Symbol("lambda")` whose roots are the principal moments."""
        taken = any(each.name == "lambda" for each in self.tensor.free_symbols)  # as it often is, for a wire's density
        return characteristic_polynomial(self.tensor, sympy.Symbol("lambda_I" if taken else "lambda"))

    @cached_property
    def _principal(self) -> Principal | None:
        turns = dict.fromkeys([IDENTITY, *(part.rotation for part in self._parts)])
        return principal(self.tensor, self.mass, [turn * tidy(turn.det(method="berkowitz")) for turn in turns])

    def _solved(self) -> Principal:
        if self._principal is None:
            raise InertiaError(
                f"the principal moments are the roots of {self.characteristic_polynomial}, a cubic that does not split "
                "into factors; for their values, give the symbols numbers with the body's .numeric(values)"
            )
        return self._principal

    @property
    def principal_moments(self) -> ImmutableMatrix:
        """A column, which is ascending where the symbols' signs decide the order. The cubic must split."""
        return self._solved().moments

    @property
    def principal_axes(self) -> ImmutableMatrix:
        """Right-handed unit rows, in the order of the moments."""
        return self._solved().axes

    def dyadic(self, frame: Any) -> Any:
        """The tensor for `sympy.physics.mechanics`.

        Parameters
        ----------
        frame : sympy.physics.mechanics.ReferenceFrame
            The frame whose unit vectors are the body's x, y and z.

        Returns
        -------
        sympy.physics.mechanics.Dyadic

        Examples
        --------
        >>> from sympy.physics.mechanics import ReferenceFrame
        >>> from inertia import symbolic
        >>> from sympy.abc import L, M
        >>> symbolic.rod(L, mass=M).dyadic(ReferenceFrame("B"))
        L**2*M/12*(B.x|B.x) + L**2*M/12*(B.y|B.y)
        """
        from sympy.physics.mechanics import ReferenceFrame, inertia

        if not isinstance(frame, ReferenceFrame):
            raise InertiaError(f'dyadic takes a frame, such as mechanics.ReferenceFrame("B"), not {frame!r}')
        return inertia(frame, *self.tensor.diagonal(), self.tensor[0, 1], self.tensor[1, 2], self.tensor[2, 0])

    def tables(self) -> list[Table]:
        """The sections of the printed report."""
        rows = [("mass", self.mass), ("centre of mass", self.center_of_mass), ("point", self._point)]
        rows += [("tensor I", self.tensor), ("covariance C", self.covariance)]
        title = "About the centre of mass" if self._point is None else "About the point"
        note = "I = mass * (trace(C) - C), so I and C have the same principal axes."
        note += "" if self._point is None else " Here C is measured from the point."
        shown = [(name, cell(value)) for name, value in rows if value is not None]
        return [Table(title, rows=shown, note=note), self._axes(), *self._working()]

    def _axes(self) -> Table:
        if self._principal is None:
            note = "The principal moments are its roots. It does not split into factors, so use .numeric(values)."
            rows = [("characteristic polynomial", cell(self.characteristic_polynomial))]
            return Table("Principal axes", rows=rows, note=note)
        moments, axes, ascending = self._principal
        rows = [(str(k + 1), cell(moments[k]), cell(axes.row(k))) for k in range(3)]  # type: ignore[misc]
        note = "" if ascending else "The order of the moments may depend on the values of the symbols."
        return Table("Principal axes", ("", "moment", "axis"), rows, note)

    def _working(self) -> list[Table]:
        def row(name: str, mass: Expr, center: ImmutableMatrix, *seconds: ImmutableMatrix) -> tuple[str, ...]:
            return name, *(cell(tidy(each)) for each in (mass, center, *map(tensor_of, seconds)))

        parts = self._parts
        if len(parts) == 1 and self._point is None:
            return []
        rows = [
            row(each.name, each.mass, each.center, each.second_moment, each.parallel_term(self.point)) for each in parts
        ]
        header, total = (
            ("part", "mass", "centre", "own tensor", "parallel-axis term"),
            row("total", self.mass, self.center_of_mass, *self._sums),
        )
        place = "the centre of mass" if self._point is None else "the point"
        table = table_of_parts(header, rows, total, place)
        if any(each.is_hole for each in parts):
            table = replace(table, note=f"{table.note} Each part of negative mass is taken to lie within the body.")
        return [table]

    def __repr__(self) -> str:
        return as_text(self.tables())

    def _repr_latex_(self) -> str:
        return f"$${as_latex(self.tables())}$$"
