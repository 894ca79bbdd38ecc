"""Where a shape lies, as limits on coordinates that suit it."""

from itertools import pairwise
from typing import Any, NamedTuple

import sympy
from sympy import Dummy, Expr, ImmutableMatrix, atan2, cos, pi, sin, sqrt

X, Y, Z, PHI, THETA = (Dummy(name, real=True) for name in ("x", "y", "z", "phi", "theta"))
RADIUS, U, V = (Dummy(name, positive=True) for name in ("r", "u", "v"))
PLACE, COORDINATES = (X, Y, Z), (X, Y, Z, PHI, THETA, RADIUS, U, V)


class Coordinate(NamedTuple):
    """Equal limits fix it, as on a surface."""

    symbol: Dummy
    low: Any
    high: Any
    of_place: Expr  # in X, Y and Z


class Region(NamedTuple):
    position: tuple[Any, ...]
    jacobian: Any  # negative for a triangle that is taken from the others of its polygon
    coordinates: tuple[Coordinate, ...]  # the innermost integral's first
    as_discs: tuple["Region", ...] = ()  # the same as stacks of discs, for a density that varies along one axis

    @property
    def dimension(self) -> int:
        return sum(each.low != each.high for each in self.coordinates)


def block(*sides: Any) -> Region:
    halves = [sympy.S(side) / 2 for side in sides]
    return Region(PLACE, 1, tuple(Coordinate(x, -half, half, x) for x, half in zip(PLACE, halves, strict=True)))


def swept(inner: Any, outer: Any, bottom: Any = 0, top: Any = 0, *, angle: Any = 2 * pi, slope: Any = 1) -> Region:
    """Between two radii, which may depend on Z. `slope` is a surface's length along its slant for each unit of z."""
    coordinates = Coordinate(RADIUS, inner, outer, sqrt(X**2 + Y**2)), _around(angle), Coordinate(Z, bottom, top, Z)
    return Region((RADIUS * cos(PHI), RADIUS * sin(PHI), Z), RADIUS * slope, coordinates)


def ball(inner: Any, outer: Any, polar: Any = (0, pi), *, lift: Any = 0, stretch: Any = (1, 1, 1)) -> Region:
    a, b, c = stretch
    x, y, z = X / a, Y / b, (Z - lift) / c
    coordinates = (
        Coordinate(RADIUS, inner, outer, sqrt(x**2 + y**2 + z**2)),
        Coordinate(PHI, -pi, pi, atan2(y, x)),
        Coordinate(THETA, polar[0], polar[1], atan2(sqrt(x**2 + y**2), z)),
    )
    across = RADIUS * sin(THETA)
    position = a * across * cos(PHI), b * across * sin(PHI), c * RADIUS * cos(THETA) + lift
    discs = swept(0, sqrt(outer**2 - Z**2), outer * cos(polar[1]), outer * cos(polar[0]))
    u, v, w = discs.position
    stacks = [
        discs._replace(position=(a * x, b * y, c * z + lift), jacobian=a * b * c * RADIUS)
        for x, y, z in ([(u, v, w), (w, u, v), (v, w, u)] if polar == (0, pi) else [(u, v, w)])
    ]
    return Region(position, a * b * c * RADIUS * across, coordinates, tuple(stacks) if inner == 0 else ())


def doughnut(radius: Expr, tube_radius: Expr) -> Region:
    across, out = radius + RADIUS * cos(THETA), sqrt(X**2 + Y**2) - radius
    tube = Coordinate(RADIUS, 0, tube_radius, sqrt(out**2 + Z**2)), Coordinate(THETA, -pi, pi, atan2(Z, out))
    return Region(
        (across * cos(PHI), across * sin(PHI), RADIUS * sin(THETA)), RADIUS * across, (*tube, _around(2 * pi))
    )


def fan(corners: Any, height: Any, sign: Any) -> list[Region]:
    """The triangles from a polygon's first corner to each side, or the prisms on them."""
    first, *others = map(ImmutableMatrix, corners)
    regions = []
    for start, end in pairwise(others):
        sides = (start - first).row_join(end - first)
        if doubled_area := sides.det().expand():
            u, v = sides.adjugate() * (ImmutableMatrix([X, Y]) - first) / doubled_area
            coordinates = Coordinate(V, 0, 1 - U, v), Coordinate(U, 0, 1, u), Coordinate(Z, 0, height, Z)
            regions.append(Region((*(first + sides * ImmutableMatrix([U, V])), Z), sign * doubled_area, coordinates))
    return regions


def _around(angle: Any) -> Coordinate:
    return Coordinate(PHI, -angle / 2, angle / 2, atan2(Y, X))
