"""Uniform solids."""

from math import pi

from numpy.typing import ArrayLike

from inertia.base.arrays import positive_number
from inertia.base.errors import InertiaError
from inertia.shapes.revolved import Arc, Revolved
from inertia.shapes.shape import Density, Shape, bore, checked_lengths, uniform
from inertia.shapes.straight import Box


def box(size: ArrayLike, *, mass: float | None = None, density: Density = None) -> Shape:
    """A box with these full lengths along x, y and z.

    >>> box([3, 2, 1], mass=12).principal_moments
    array([ 5., 10., 13.])
    """
    sides = checked_lengths(size, "size", 3)
    return uniform("box", Box(sides), measure=sides.prod(), variances=sides**2 / 12, mass=mass, density=density)


def cylinder(radius: float, height: float, *, mass: float | None = None, density: Density = None) -> Shape:
    """A cylinder along z.

    >>> cylinder(radius=1, height=3, mass=4).principal_moments
    array([2., 4., 4.])
    """
    return _annular("cylinder", positive_number(radius, "radius"), 0.0, height, mass, density)


def tube(
    radius: float,
    height: float,
    *,
    inner_radius: float | None = None,
    mass: float | None = None,
    density: Density = None,
) -> Shape:
    """A tube along z with open ends: a surface, or with an `inner_radius` a solid wall.

    >>> tube(radius=2, inner_radius=1, height=1, mass=2).moment_about([0, 0, 1])
    5.0
    """
    r = positive_number(radius, "radius")
    return _annular(
        "tube", r, r if inner_radius is None else bore(inner_radius, r, may_equal=True), height, mass, density
    )


def _annular(name: str, r: float, inner: float, height: float, mass: float | None, density: Density) -> Shape:
    h = positive_number(height, "height")
    across, outside = (r * r + inner * inner) / 4, [(r, -h / 2), (r, h / 2)]
    if inner == r:
        geometry, measure = Revolved(outside, dimension=2), 2 * pi * r * h
    else:
        geometry = Revolved([(inner, -h / 2), *outside, (inner, h / 2), (inner, -h / 2)])
        measure = pi * (r + inner) * h * (r - inner)
    return uniform(name, geometry, measure=measure, variances=(across, across, h * h / 12), mass=mass, density=density)


def cone(radius: float, height: float, *, mass: float | None = None, density: Density = None) -> Shape:
    """A cone with its base on z = 0 and its tip at z = height.

    >>> cone(radius=1, height=4, mass=1).center_of_mass
    array([0., 0., 1.])
    """
    r, h = positive_number(radius, "radius"), positive_number(height, "height")
    variances = (3 * r * r / 20, 3 * r * r / 20, 3 * h * h / 80)
    geometry, volume = Revolved([(0, 0), (r, 0), (0, h)]), pi * r * r * h / 3
    return uniform(
        "cone", geometry, measure=volume, variances=variances, mass=mass, density=density, center=(0, 0, h / 4)
    )


def sphere(radius: float, *, mass: float | None = None, density: Density = None) -> Shape:
    """A solid ball.

    >>> sphere(radius=1, mass=5).principal_moments
    array([2., 2., 2.])
    """
    return ellipsoid([positive_number(radius, "radius")] * 3, mass=mass, density=density).named("sphere")


def ellipsoid(semi_axes: ArrayLike, *, mass: float | None = None, density: Density = None) -> Shape:
    """A solid ellipsoid with these half-lengths along x, y and z.

    >>> ellipsoid([3, 2, 1], mass=5).principal_moments
    array([ 5., 10., 13.])
    """
    radii = checked_lengths(semi_axes, "semi_axes", 3)
    geometry, volume = Revolved(Arc(1, -0.25, 0.25), stretch=radii), 4 * pi / 3 * radii.prod()
    return uniform("ellipsoid", geometry, measure=volume, variances=radii**2 / 5, mass=mass, density=density)


def hemisphere(radius: float, *, mass: float | None = None, density: Density = None) -> Shape:
    """The half of a solid ball above z = 0.

    >>> hemisphere(radius=8, mass=1).center_of_mass
    array([0., 0., 3.])
    """
    r = positive_number(radius, "radius")
    return uniform(
        "hemisphere",
        Revolved([(0, 0)], Arc(r, 0, 0.25)),
        measure=2 * pi / 3 * r * r * r,
        variances=(r * r / 5, r * r / 5, 19 * r * r / 320),
        mass=mass,
        density=density,
        center=(0, 0, 3 * r / 8),
    )


def capsule(radius: float, height: float, *, mass: float | None = None, density: Density = None) -> Shape:
    """A cylinder of this height along z, with a hemisphere added at each end.

    >>> round(capsule(radius=1, height=2, density=3).mass / pi, 12)
    10.0
    """
    r, h = positive_number(radius, "radius"), positive_number(height, "height")
    length = h + 4 * r / 3  # of a cylinder with the same volume
    middle, ends = h / length, 4 * r / 3 / length
    across = r * r * (middle / 4 + ends / 5)
    along = middle * h * h / 12 + ends * (r * r / 5 + 3 * r * h / 8 + h * h / 4)
    geometry = Revolved(Arc(r, -0.25, 0, (0, -h / 2)), Arc(r, 0, 0.25, (0, h / 2)))
    volume = pi * r * r * length
    return uniform("capsule", geometry, measure=volume, variances=(across, across, along), mass=mass, density=density)


def torus(radius: float, tube_radius: float, *, mass: float | None = None, density: Density = None) -> Shape:
    """A solid torus about z. `radius` reaches to the middle of its tube.

    >>> torus(radius=2, tube_radius=1, mass=4).moment_about([0, 0, 1])
    19.0
    """
    r, a = positive_number(radius, "radius"), positive_number(tube_radius, "tube_radius")
    if a > r:
        raise InertiaError(f"tube_radius, {a:g}, exceeds radius, {r:g}, so the torus would cross itself; swap them")
    across, volume = r * r / 2 + 3 * a * a / 8, 2 * pi * pi * r * a * a
    geometry, variances = Revolved(Arc(a, 0, 1, (r, 0))), (across, across, a * a / 4)
    return uniform("torus", geometry, measure=volume, variances=variances, mass=mass, density=density)
