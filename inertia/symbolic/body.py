"""A symbolic body, which moves, adds and subtracts."""

import math
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from operator import add
from typing import Any, NoReturn

import numpy as np
import sympy
from sympy import Expr, ImmutableMatrix

from inertia.base.arrays import finite_array
from inertia.base.errors import InertiaError
from inertia.bodies.composite import MassProperties, Shape
from inertia.symbolic.algebra import column, exact, is_nonnegative, tidy
from inertia.symbolic.holes import fitted, lie_within
from inertia.symbolic.parts import IDENTITY, ORIGIN, Part
from inertia.symbolic.report import SymbolicAbout
from inertia.symbolic.trials import Values, numbers

SAME_MASS = 1e-3  # a numeric cut of curved parts is nearer than this to the formula


class SymbolicShape(SymbolicAbout):
    """A body whose sizes and masses are SymPy expressions. Its tensor and axes are about its centre of mass.

    `a + b` adds the masses. `a - b` takes `b` to be a hole that lies within `a`, and is refused where no values of the
    symbols allow that. A hole that was given no mass or density takes the density of the body around it.

    The functions of `inertia.symbolic` make these bodies; do not call the class. It has the attributes of
    `SymbolicAbout`.

    Examples
    --------
    >>> from inertia import symbolic
    >>> M, R = sympy.symbols("M R")
    >>> body = symbolic.disc(R, mass=M) - symbolic.disc(R / 2).translated([R / 2, 0, 0])
    >>> body.moment_about([0, 0, 1], [0, 0, 0])
    13*M*R**2/32
    """

    def __init__(self, parts: Iterable[Part], build: Callable[[Values], Shape]) -> None:
        super().__init__(tuple(parts))
        self._build = build

    def numeric(self, values: Mapping[Any, float] | None = None) -> Shape:
        """The ordinary body, to draw, compare and spin. Its holes are real cuts, also where they overhang.

        Parameters
        ----------
        values : dict
            A number for each symbol, in any consistent units. A key is a symbol or its name.

        Returns
        -------
        Shape

        Examples
        --------
        >>> from inertia import symbolic
        >>> from sympy.abc import M, R
        >>> symbolic.sphere(R, mass=M).numeric({M: 5, R: 1}).principal_moments
        array([2., 2., 2.])
        """
        if not isinstance(values, Mapping | None):
            raise InertiaError("numeric takes a dict with a number for each symbol, such as {M: 2, R: 0.5}")
        return self._build(_Given({key: finite_array(value, str(key), ()) for key, value in (values or {}).items()}))

    def about(self, point: Any) -> SymbolicAbout:
        """The tensor, principal moments and principal axes about a point. It prints each part's working.

        Parameters
        ----------
        point : sequence of expressions
            Its x, y and z. A point with two coordinates lies in z = 0.

        Returns
        -------
        SymbolicAbout

        Examples
        --------
        >>> from inertia import symbolic
        >>> from sympy.abc import M, R
        >>> symbolic.disc(R, mass=M).about([R, 0]).tensor[2, 2]
        3*M*R**2/2
        """
        place = exact(point, "point")
        return SymbolicAbout(self._parts, column((*place, 0) if np.shape(place) == (2,) else point, "point"))

    def moment_about(self, axis: Any, point: Any = None) -> Expr:
        """The moment about the line along `axis` through `point`, or through the centre of mass.

        Parameters
        ----------
        axis : sequence of expressions
            A direction, of any length.
        point : sequence of expressions, optional
            A point on the line.

        Returns
        -------
        sympy.Expr

        Examples
        --------
        >>> from inertia import symbolic
        >>> from sympy.abc import L, M
        >>> symbolic.rod(L, mass=M).moment_about([1, 0, 0], [0, 0, L / 2])
        L**2*M/3
        """
        along = column(axis, "axis")
        if tidy(along.dot(along)) == 0:
            raise InertiaError("axis is a direction, so it cannot be zero")
        return tidy(along.dot((self if point is None else self.about(point)).tensor * along) / along.dot(along))

    def translated(self, offset: Any) -> "SymbolicShape":
        """The body moved by this x, y and z.

        Parameters
        ----------
        offset : sequence of expressions
            How far it moves along each axis.

        Returns
        -------
        SymbolicShape

        Examples
        --------
        >>> from inertia import symbolic
        >>> from sympy.abc import R, a
        >>> list(symbolic.sphere(R).translated([a, 0, 0]).center_of_mass)
        [a, 0, 0]
        """
        return self._moved(IDENTITY, column(offset, "offset"))

    def transformed(self, transform: Any) -> "SymbolicShape":
        """The body turned about the origin, or turned and moved.

        Parameters
        ----------
        transform : matrix
            A 3 × 3 rotation such as `sympy.rot_ccw_axis3(angle)`, or a 4 × 4 one with an offset in its last column.

        Returns
        -------
        SymbolicShape

        Examples
        --------
        >>> from inertia import symbolic
        >>> from sympy.abc import L, M, a
        >>> symbolic.rod(L, mass=M).transformed(sympy.rot_ccw_axis2(a)).tensor[2, 2]
        L**2*M*sin(a)**2/12
        """
        if hasattr(transform, "as_matrix"):  # one of SciPy's, where rounding stands in the place of 0
            transform = np.where(np.abs(transform.as_matrix()) < 1e-15, 0, transform.as_matrix())
        rows = exact(transform, "transform")
        if np.shape(rows) != (3, 3) and (np.shape(rows) != (4, 4) or rows[3] != (0, 0, 0, 1)):
            raise InertiaError("transform must be a 3 × 3 matrix, or a 4 × 4 one whose last row is 0, 0, 0, 1")
        matrix = ImmutableMatrix(rows)
        error = tidy(matrix[:3, :3] * matrix[:3, :3].T - IDENTITY)
        if any(error) and any(sympy.simplify(error)):
            raise InertiaError(
                "transform is not exactly a rotation; build one with sympy.rot_ccw_axis3(angle) or the like"
            )
        return self._moved(matrix[:3, :3], matrix[:3, 3] if len(rows) == 4 else ORIGIN)

    def _moved(self, rotation: ImmutableMatrix, offset: ImmutableMatrix) -> "SymbolicShape":
        def build(values: Values) -> Shape:
            return (
                self._build(values).transformed(numbers(rotation.tolist(), values)).translated(numbers(offset, values))
            )

        parts = (
            replace(each, rotation=rotation * each.rotation, offset=rotation * each.offset + offset)
            for each in self._parts
        )
        return SymbolicShape(parts, build)

    def with_mass(self, mass: Any) -> "SymbolicShape":
        """The body with every density scaled to give this mass.

        Parameters
        ----------
        mass : expression
            The whole mass, after any holes are cut.

        Returns
        -------
        SymbolicShape

        Examples
        --------
        >>> from inertia import symbolic
        >>> from sympy.abc import M, R, r
        >>> (symbolic.disc(R) - symbolic.disc(r)).with_mass(M).tensor[2, 2]
        M*(R**2 + r**2)/2
        """
        mass = exact(mass, "mass")
        if not isinstance(mass, Expr) or is_nonnegative(-mass):
            raise InertiaError(f"mass must be one positive value, not {mass}")
        parts = (each.scaled(mass / self.mass, weighed=True) for each in self._parts)
        return SymbolicShape(parts, lambda values: self._build(values).with_mass(numbers(mass, values)))

    def named(self, name: str) -> "SymbolicShape":
        """The body with this name in the table of parts. Several parts each get it as a prefix.

        Parameters
        ----------
        name : str
            What the working calls it.

        Returns
        -------
        SymbolicShape

        Examples
        --------
        >>> from inertia import symbolic
        >>> from sympy.abc import L, R
        >>> "bob" in str(symbolic.sphere(R).named("bob").about([0, 0, L]))
        True
        """
        several = len(self._parts) > 1
        parts = (replace(each, name=f"{name}: {each.name}" if several else str(name)) for each in self._parts)
        return SymbolicShape(parts, lambda values: self._build(values).named(name))

    def __add__(self, other: "SymbolicShape") -> "SymbolicShape":
        parts = *self._parts, *part(other)._parts
        return SymbolicShape(parts, lambda values: self._build(values) + other._build(values))

    def __radd__(self, other: Any) -> "SymbolicShape":
        """Lets `sum` start from 0."""
        return self if isinstance(other, int) and other == 0 else part(other) + self

    def __sub__(self, other: "SymbolicShape") -> "SymbolicShape":
        tool = tuple(each.scaled(-1, is_hole=not each.is_hole) for each in part(other)._parts)
        holes, takes_all = fitted(tool, self._parts), not any(each.weighed for each in tool)

        def build(values: Values) -> Shape:
            body, cutter = self._build(values), other._build(values)
            if not lie_within(holes, self._parts, takes_all, values):
                return body - cutter
            with suppress(InertiaError):
                if math.isclose((cut := body - cutter).mass, numbers(rest.mass, values), rel_tol=SAME_MASS):
                    return cut
            # Wires, curved sheets and varying densities cannot be cut. The hole is within, so its moments will do.
            hole = SymbolicAbout(tuple(each.scaled(-1) for each in holes))
            given = numbers((hole.tensor.tolist(), hole.mass, hole.center_of_mass), values)
            return body - MassProperties.from_tensor(*given).named(tool[0].name)

        rest = SymbolicShape((*self._parts, *holes), build)
        if rest.mass == 0:
            raise InertiaError(f"the {tool[0].name} takes all of the mass; nothing would be left")
        return rest

    def __or__(self, other: Any) -> NoReturn:
        raise InertiaError("| and & need numbers; use them on .numeric(values), or add separate parts with +")

    __and__ = __or__


class _Given(dict):
    """The user's numbers, by symbol or by name."""

    def __missing__(self, symbol: Any) -> Any:
        for key, value in self.items():
            if str(key) == str(symbol):
                return value
        raise InertiaError(f"numeric needs a number for {symbol}; add it to the dict of values")


def part(body: SymbolicShape, name: str | None = None) -> SymbolicShape:
    """The body, under this name in the table of parts.

    Parameters
    ----------
    body : SymbolicShape
        Any symbolic body.
    name : str, optional
        What the working calls it.

    Returns
    -------
    SymbolicShape

    Examples
    --------
    >>> from inertia import symbolic
    >>> from sympy.abc import L, R
    >>> "bob" in str(symbolic.rod(L) + symbolic.part(symbolic.sphere(R), "bob"))
    True
    """
    if not isinstance(body, SymbolicShape):
        raise InertiaError(
            f"a {type(body).__name__} cannot join a symbolic body; make it with inertia.symbolic, which takes numbers "
            "too, or turn the symbolic body into an ordinary one with .numeric(values)"
        )
    return body if name is None else body.named(name)


def composite(parts: Mapping[str, SymbolicShape] | Iterable[SymbolicShape]) -> SymbolicShape:
    """The sum of a list of bodies, or of a dict of them by name.

    Parameters
    ----------
    parts : list or dict of SymbolicShape
        At least one body, each in its place.

    Returns
    -------
    SymbolicShape

    Examples
    --------
    >>> from inertia import symbolic
    >>> from sympy.abc import M, R, m
    >>> symbolic.composite({"rim": symbolic.ring(R, mass=M), "hub": symbolic.point(mass=m)}).mass
    M + m
    """
    if not isinstance(parts, Iterable) or not (parts := parts if isinstance(parts, Mapping) else list(parts)):
        raise InertiaError("composite takes a list or a dict of at least one body")
    named = parts.items() if isinstance(parts, Mapping) else ((None, body) for body in parts)
    return reduce(add, (part(body, name) for name, body in named))
