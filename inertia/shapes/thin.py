"""Points, wires and sheets. Their density is per length or per area."""

import math
from fractions import Fraction
from types import SimpleNamespace

from numpy.typing import ArrayLike

from inertia.base.arrays import finite_array, positive_number
from inertia.base.errors import InertiaError
from inertia.shapes import closed_forms
from inertia.shapes.revolved import Arc, Revolved, Wire
from inertia.shapes.shape import Density, Shape, bore, checked_lengths, uniform
from inertia.shapes.straight import Box


def point(position: ArrayLike = (0, 0, 0), *, mass: float = 1.0) -> Shape:
    """A point mass.

    Parameters
    ----------
    position : array_like of shape (3,), default (0, 0, 0)
        The position, in metres.
    mass : float, default 1
        The mass, in kg.

    Returns
    -------
    Shape

    Examples
    --------
    >>> point([3, 0, 0], mass=2).moment_about([0, 0, 1], [0, 0, 0])
    18.0
    """
    shape = uniform("point", Box([0, 0, 0]), closed_forms.box(0, 0, 0), mass=mass, density=None)
    return shape.translated(finite_array(position, "position", (3,)))


def rod(length: float, *, mass: float | None = None, density: Density = None) -> Shape:
    """A rod of no thickness along z, centred on the origin.

    Parameters
    ----------
    length : float
        The full length, in metres.
    mass : float, optional
        The total mass, in kg.
    density : float or callable, optional
        The mass per length in kg/m, or a function of x, y and z.

    Returns
    -------
    Shape

    Examples
    --------
    >>> rod(length=1, mass=12).principal_moments
    array([0., 1., 1.])
    """
    length = positive_number(length, "length")
    return uniform("rod", Box([0, 0, length]), closed_forms.box(0, 0, length), mass=mass, density=density)


def ring(radius: float, *, mass: float | None = None, density: Density = None) -> Shape:
    """A hoop of no thickness in the plane z = 0, centred on the origin.

    Parameters
    ----------
    radius : float
        The radius, in metres.
    mass : float, optional
        The total mass, in kg.
    density : float or callable, optional
        The mass per length in kg/m, or a function of x, y and z.

    Returns
    -------
    Shape

    Examples
    --------
    >>> ring(radius=1, mass=2).principal_moments
    array([1., 1., 2.])
    """
    r = positive_number(radius, "radius")
    return uniform("ring", Wire(r), closed_forms.ring(math, r), mass=mass, density=density)


def arc(radius: float, angle: float, *, mass: float | None = None, density: Density = None) -> Shape:
    """A wire bent along a circle around the origin, in z = 0. It is symmetric about +x.

    Parameters
    ----------
    radius : float
        In metres, or any other unit of length.
    angle : float
        The whole angle between its ends, in radians, up to 2π.
    mass : float, optional
        The whole mass, in kg or any other unit.
    density : float or callable, optional
        The mass per length, as a number or a function of x, y and z.

    Returns
    -------
    Shape

    Examples
    --------
    >>> arc(radius=math.pi, angle=math.pi, mass=1).center_of_mass
    array([2., 0., 0.])
    """
    r, angle = positive_number(radius, "radius"), positive_number(angle, "angle")
    if angle > math.tau:
        raise InertiaError(f"an arc's angle is in radians, up to 2π, not {angle:g}; convert degrees with np.radians")
    # A short arc's variances are small differences of large terms, so they are worked out in exact fractions.
    length, variances, center = closed_forms.arc(SimpleNamespace(sin=_sine), Fraction(r), Fraction(angle))
    form = closed_forms.ClosedForm(float(length), variances, center)
    return uniform("arc", Wire(r, angle / math.tau), form, mass=mass, density=density)


def _sine(angle: Fraction) -> Fraction:
    """Taylor's series, with enough terms for 25 decimals up to 2π."""
    return sum(((-1) ** n * angle ** (2 * n + 1) / math.factorial(2 * n + 1) for n in range(24)), Fraction())


def plate(size: ArrayLike, *, mass: float | None = None, density: Density = None) -> Shape:
    """A rectangle of no thickness in the plane z = 0, centred on the origin.

    Parameters
    ----------
    size : array_like of shape (2,)
        The full lengths along x and y, in metres.
    mass : float, optional
        The total mass, in kg.
    density : float or callable, optional
        The mass per area in kg/m², or a function of x, y and z.

    Returns
    -------
    Shape

    Examples
    --------
    >>> plate([2, 1], mass=12).principal_moments
    array([1., 4., 5.])
    """
    sides = [*checked_lengths(size, "size", 2).tolist(), 0]
    return uniform("plate", Box(sides), closed_forms.box(*sides), mass=mass, density=density)


def disc(radius: float, *, inner_radius: float = 0.0, mass: float | None = None, density: Density = None) -> Shape:
    """A disc of no thickness in the plane z = 0, centred on the origin.

    Parameters
    ----------
    radius : float
        The radius, in metres.
    inner_radius : float, default 0
        The radius of a hole in the middle, in metres.
    mass : float, optional
        The total mass, in kg.
    density : float or callable, optional
        The mass per area in kg/m², or a function of x, y and z.

    Returns
    -------
    Shape

    Examples
    --------
    >>> disc(radius=1, mass=4).principal_moments
    array([1., 1., 2.])
    """
    r = positive_number(radius, "radius")
    inner = bore(inner_radius, r)
    geometry = Revolved([(r, 0), (inner, 0)], dimension=2, flat=True)
    return uniform("disc", geometry, closed_forms.tube(math, r, inner, 0), mass=mass, density=density)


def spherical_shell(
    radius: float, *, inner_radius: float | None = None, mass: float | None = None, density: Density = None
) -> Shape:
    """A hollow sphere, centred on the origin.

    Parameters
    ----------
    radius : float
        The outer radius, in metres.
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
    >>> spherical_shell(radius=1, mass=3).principal_moments
    array([2., 2., 2.])
    """
    r = positive_number(radius, "radius")
    inner = r if inner_radius is None else bore(inner_radius, r, may_equal=True)
    thin = inner == r
    outlines = [Arc(r, -0.25, 0.25)] + ([] if thin else [Arc(inner, 0.25, -0.25)])
    geometry = Revolved(*outlines, dimension=2 if thin else 3)
    return uniform(
        "spherical shell", geometry, closed_forms.spherical_shell(math, r, inner), mass=mass, density=density
    )


def hemispherical_shell(radius: float, *, mass: float | None = None, density: Density = None) -> Shape:
    """The half of a sphere's surface above z = 0, with its rim on that plane.

    Parameters
    ----------
    radius : float
        In metres, or any other unit of length.
    mass : float, optional
        The whole mass, in kg or any other unit.
    density : float or callable, optional
        The mass per area, as a number or a function of x, y and z.

    Returns
    -------
    Shape

    Examples
    --------
    >>> hemispherical_shell(radius=2, mass=1).center_of_mass
    array([0., 0., 1.])
    """
    r = positive_number(radius, "radius")
    geometry, form = Revolved(Arc(r, 0, 0.25), dimension=2), closed_forms.hemispherical_shell(math, r)
    return uniform("hemispherical shell", geometry, form, mass=mass, density=density)


def conical_shell(radius: float, height: float, *, mass: float | None = None, density: Density = None) -> Shape:
    """The sloping surface of a cone, with no base. Its rim is on z = 0, and its tip at z = height.

    Parameters
    ----------
    radius, height : float
        In metres, or any other unit of length.
    mass : float, optional
        The whole mass, in kg or any other unit.
    density : float or callable, optional
        The mass per area, as a number or a function of x, y and z.

    Returns
    -------
    Shape

    Examples
    --------
    >>> conical_shell(radius=1, height=3, mass=1).center_of_mass
    array([0., 0., 1.])
    """
    r, h = positive_number(radius, "radius"), positive_number(height, "height")
    geometry, form = Revolved([(r, 0), (0, h)], dimension=2), closed_forms.conical_shell(math, r, h)
    return uniform("conical shell", geometry, form, mass=mass, density=density)
