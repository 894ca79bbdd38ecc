"""Points, wires and sheets. Their density is per length or per area."""

from math import pi

from numpy.typing import ArrayLike

from inertia.base.arrays import finite_array, positive_number
from inertia.shapes.revolved import Arc, Revolved, Wire
from inertia.shapes.shape import Density, Shape, bore, checked_lengths, uniform
from inertia.shapes.straight import Box


def point(position: ArrayLike = (0, 0, 0), *, mass: float = 1.0) -> Shape:
    """A point mass.

    >>> point([3, 0, 0], mass=2).moment_about([0, 0, 1], [0, 0, 0])
    18.0
    """
    shape = uniform("point", Box([0, 0, 0]), measure=1, variances=(0, 0, 0), mass=mass, density=None)
    return shape.translated(finite_array(position, "position", (3,)))


def rod(length: float, *, mass: float | None = None, density: Density = None) -> Shape:
    """A rod of no thickness, along z.

    >>> rod(length=1, mass=12).principal_moments
    array([0., 1., 1.])
    """
    length = positive_number(length, "length")
    variances = (0, 0, length * length / 12)
    return uniform("rod", Box([0, 0, length]), measure=length, variances=variances, mass=mass, density=density)


def ring(radius: float, *, mass: float | None = None, density: Density = None) -> Shape:
    """A hoop of no thickness, in the plane z = 0.

    >>> ring(radius=1, mass=2).principal_moments
    array([1., 1., 2.])
    """
    r = positive_number(radius, "radius")
    variances = (r * r / 2, r * r / 2, 0)
    return uniform("ring", Wire(r), measure=2 * pi * r, variances=variances, mass=mass, density=density)


def plate(size: ArrayLike, *, mass: float | None = None, density: Density = None) -> Shape:
    """A rectangle in the plane z = 0, with its sides along x and y.

    >>> plate([2, 1], mass=12).principal_moments
    array([1., 4., 5.])
    """
    sides = checked_lengths(size, "size", 2)
    geometry, variances = Box([*sides, 0]), (*sides**2 / 12, 0)
    return uniform("plate", geometry, measure=sides.prod(), variances=variances, mass=mass, density=density)


def disc(radius: float, *, inner_radius: float = 0.0, mass: float | None = None, density: Density = None) -> Shape:
    """A disc in the plane z = 0, or with an `inner_radius` an annulus.

    >>> disc(radius=1, mass=4).principal_moments
    array([1., 1., 2.])
    """
    r = positive_number(radius, "radius")
    inner = bore(inner_radius, r)
    area, across = pi * (r - inner) * (r + inner), (r * r + inner * inner) / 4
    geometry = Revolved([(r, 0), (inner, 0)], dimension=2, flat=True)
    return uniform("disc", geometry, measure=area, variances=(across, across, 0), mass=mass, density=density)


def spherical_shell(
    radius: float, *, inner_radius: float | None = None, mass: float | None = None, density: Density = None
) -> Shape:
    """A hollow sphere: a surface, or with an `inner_radius` a solid wall.

    >>> spherical_shell(radius=1, mass=3).principal_moments
    array([2., 2., 2.])
    """
    r = positive_number(radius, "radius")
    inner = r if inner_radius is None else bore(inner_radius, r, may_equal=True)
    # (R⁵ − r⁵) / (R³ − r³) with R − r divided out, so that a thin wall loses no digits.
    q = inner / r
    cubic, quintic = 1 + q + q**2, 1 + q + q**2 + q**3 + q**4
    thin = inner == r
    outlines = [Arc(r, -0.25, 0.25)] + ([] if thin else [Arc(inner, 0.25, -0.25)])
    return uniform(
        "spherical shell",
        Revolved(*outlines, dimension=2 if thin else 3),
        measure=4 * pi * r * r * (1 if thin else (r - inner) * cubic / 3),
        variances=[r * r * quintic / cubic / 5] * 3,
        mass=mass,
        density=density,
    )
