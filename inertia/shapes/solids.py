"""Uniform solids."""

import math

from numpy.typing import ArrayLike

from inertia.base.arrays import positive_number
from inertia.base.errors import InertiaError
from inertia.shapes import closed_forms
from inertia.shapes.revolved import Arc, Revolved
from inertia.shapes.shape import Density, Shape, bore, checked_lengths, uniform
from inertia.shapes.straight import Box


def box(size: ArrayLike, *, mass: float | None = None, density: Density = None) -> Shape:
    """A solid box, centred on the origin.

    Parameters
    ----------
    size : array_like of shape (3,)
        The full lengths along x, y and z, in metres.
    mass : float, optional
        The total mass, in kg.
    density : float, str or callable, optional
        The density in kg/m³, a name from `MATERIALS`, or a function of x, y and z.

    Returns
    -------
    Shape

    Examples
    --------
    >>> box([3, 2, 1], mass=12).principal_moments
    array([ 5., 10., 13.])
    """
    sides = checked_lengths(size, "size", 3)
    return uniform("box", Box(sides), closed_forms.box(*sides.tolist()), mass=mass, density=density)


def cylinder(radius: float, height: float, *, mass: float | None = None, density: Density = None) -> Shape:
    """A solid cylinder along z, centred on the origin.

    Parameters
    ----------
    radius, height : float
        The radius and the full height, in metres.
    mass : float, optional
        The total mass, in kg.
    density : float, str or callable, optional
        The density in kg/m³, a name from `MATERIALS`, or a function of x, y and z.

    Returns
    -------
    Shape

    Examples
    --------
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
    """A tube along z with open ends, centred on the origin.

    Parameters
    ----------
    radius, height : float
        The outer radius and the full height, in metres.
    inner_radius : float, optional
        The inner radius of a solid wall, in metres. Without it, the wall is a surface with no thickness.
    mass : float, optional
        The total mass, in kg.
    density : float, str or callable, optional
        The density in kg/m² for a surface, or in kg/m³ for a solid wall, which may also name a material. It may
        be a function of x, y and z.

    Returns
    -------
    Shape

    Examples
    --------
    >>> tube(radius=2, inner_radius=1, height=1, mass=2).moment_about([0, 0, 1])
    5.0
    """
    r = positive_number(radius, "radius")
    return _annular(
        "tube", r, r if inner_radius is None else bore(inner_radius, r, may_equal=True), height, mass, density
    )


def _annular(name: str, r: float, inner: float, height: float, mass: float | None, density: Density) -> Shape:
    h = positive_number(height, "height")
    outside = [(r, -h / 2), (r, h / 2)]
    if inner == r:
        geometry = Revolved(outside, dimension=2)
    else:
        geometry = Revolved([(inner, -h / 2), *outside, (inner, h / 2), (inner, -h / 2)])
    return uniform(name, geometry, closed_forms.tube(math, r, inner, h), mass=mass, density=density)


def cone(radius: float, height: float, *, mass: float | None = None, density: Density = None) -> Shape:
    """A solid cone with its base on z = 0 and its tip at z = height.

    Parameters
    ----------
    radius, height : float
        The radius of the base and the height, in metres.
    mass : float, optional
        The total mass, in kg.
    density : float, str or callable, optional
        The density in kg/m³, a name from `MATERIALS`, or a function of x, y and z.

    Returns
    -------
    Shape

    Examples
    --------
    >>> cone(radius=1, height=4, mass=1).center_of_mass
    array([0., 0., 1.])
    """
    r, h = positive_number(radius, "radius"), positive_number(height, "height")
    return uniform(
        "cone", Revolved([(0, 0), (r, 0), (0, h)]), closed_forms.cone(math, r, h), mass=mass, density=density
    )


def sphere(radius: float, *, mass: float | None = None, density: Density = None) -> Shape:
    """A solid ball, centred on the origin.

    Parameters
    ----------
    radius : float
        The radius, in metres.
    mass : float, optional
        The total mass, in kg.
    density : float, str or callable, optional
        The density in kg/m³, a name from `MATERIALS`, or a function of x, y and z.

    Returns
    -------
    Shape

    Examples
    --------
    >>> sphere(radius=1, mass=5).principal_moments
    array([2., 2., 2.])
    """
    return ellipsoid([positive_number(radius, "radius")] * 3, mass=mass, density=density).named("sphere")


def ellipsoid(semi_axes: ArrayLike, *, mass: float | None = None, density: Density = None) -> Shape:
    """A solid ellipsoid, centred on the origin.

    Parameters
    ----------
    semi_axes : array_like of shape (3,)
        Half of the lengths along x, y and z, in metres.
    mass : float, optional
        The total mass, in kg.
    density : float, str or callable, optional
        The density in kg/m³, a name from `MATERIALS`, or a function of x, y and z.

    Returns
    -------
    Shape

    Examples
    --------
    >>> ellipsoid([3, 2, 1], mass=5).principal_moments
    array([ 5., 10., 13.])
    """
    radii = checked_lengths(semi_axes, "semi_axes", 3)
    geometry = Revolved(Arc(1, -0.25, 0.25), stretch=radii)
    return uniform("ellipsoid", geometry, closed_forms.ellipsoid(math, *radii.tolist()), mass=mass, density=density)


def hemisphere(radius: float, *, mass: float | None = None, density: Density = None) -> Shape:
    """The half of a solid ball above z = 0, with its flat face on that plane.

    Parameters
    ----------
    radius : float
        The radius, in metres.
    mass : float, optional
        The total mass, in kg.
    density : float, str or callable, optional
        The density in kg/m³, a name from `MATERIALS`, or a function of x, y and z.

    Returns
    -------
    Shape

    Examples
    --------
    >>> hemisphere(radius=8, mass=1).center_of_mass
    array([0., 0., 3.])
    """
    r = positive_number(radius, "radius")
    geometry = Revolved([(0, 0)], Arc(r, 0, 0.25))
    return uniform("hemisphere", geometry, closed_forms.hemisphere(math, r), mass=mass, density=density)


def capsule(radius: float, height: float, *, mass: float | None = None, density: Density = None) -> Shape:
    """A solid cylinder along z with a hemisphere added at each end, centred on the origin.

    Parameters
    ----------
    radius : float
        The radius, in metres.
    height : float
        The height of the cylinder between the two hemispheres, in metres.
    mass : float, optional
        The total mass, in kg.
    density : float, str or callable, optional
        The density in kg/m³, a name from `MATERIALS`, or a function of x, y and z.

    Returns
    -------
    Shape

    Examples
    --------
    >>> round(capsule(radius=1, height=2, density=3).mass / math.pi, 12)
    10.0
    """
    r, h = positive_number(radius, "radius"), positive_number(height, "height")
    geometry = Revolved(Arc(r, -0.25, 0, (0, -h / 2)), Arc(r, 0, 0.25, (0, h / 2)))
    return uniform("capsule", geometry, closed_forms.capsule(math, r, h), mass=mass, density=density)


def torus(radius: float, tube_radius: float, *, mass: float | None = None, density: Density = None) -> Shape:
    """A solid torus about z, centred on the origin.

    Parameters
    ----------
    radius : float
        The distance from the z axis to the middle of the tube, in metres.
    tube_radius : float
        The radius of the tube, in metres.
    mass : float, optional
        The total mass, in kg.
    density : float, str or callable, optional
        The density in kg/m³, a name from `MATERIALS`, or a function of x, y and z.

    Returns
    -------
    Shape

    Examples
    --------
    >>> torus(radius=2, tube_radius=1, mass=4).moment_about([0, 0, 1])
    19.0
    """
    r, a = positive_number(radius, "radius"), positive_number(tube_radius, "tube_radius")
    if a > r:
        raise InertiaError(f"tube_radius, {a:g}, exceeds radius, {r:g}, so the torus would cross itself; swap them")
    return uniform("torus", Revolved(Arc(a, 0, 1, (r, 0))), closed_forms.torus(math, r, a), mass=mass, density=density)
