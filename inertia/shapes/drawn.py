"""Shapes from an outline of your own."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from inertia.base.arrays import Floats, finite_array, positive_number
from inertia.base.errors import InertiaError
from inertia.geometry.integrals import enclosed_moments
from inertia.geometry.polygons import triangulate
from inertia.geometry.triangles import Triangles
from inertia.shapes import closed_forms
from inertia.shapes.profile import Profile
from inertia.shapes.revolved import Revolved
from inertia.shapes.shape import Density, Shape, uniform
from inertia.shapes.straight import Prism

CROSSED = 1e-6  # of the box around it: an outline that covers more than this twice, or backward, crosses itself


def polygon(points: ArrayLike, *, mass: float | None = None, density: Density = None) -> Shape:
    """A flat polygon in the plane z = 0. It lies where its corners put it.

    Parameters
    ----------
    points : array_like of shape (n, 2)
        The x and y of the corners, in metres. They go around the polygon in either direction, and its sides may
        not cross.
    mass : float, optional
        The total mass, in kg.
    density : float or callable, optional
        The mass per area in kg/m², or a function of x, y and z.

    Returns
    -------
    Shape

    Examples
    --------
    >>> polygon([[0, 0], [3, 0], [0, 3]], mass=4).center_of_mass
    array([1., 1., 0.])
    """
    return _prism("polygon", points, 0.0, mass, density)


def extrusion(points: ArrayLike, height: float, *, mass: float | None = None, density: Density = None) -> Shape:
    """A solid prism that stands on a polygon in the plane z = 0.

    Parameters
    ----------
    points : array_like of shape (n, 2)
        The x and y of the corners, in metres. They go around the polygon in either direction, and its sides may
        not cross.
    height : float
        The height, in metres.
    mass : float, optional
        The total mass, in kg.
    density : float, str or callable, optional
        The density in kg/m³, a name from `MATERIALS`, or a function of x, y and z.

    Returns
    -------
    Shape

    Examples
    --------
    >>> extrusion([[0, 0], [3, 0], [0, 3]], height=4, density=1).mass
    18.0
    """
    return _prism("extrusion", points, positive_number(height, "height"), mass, density)


def _prism(name: str, points: ArrayLike, height: float, mass: float | None, density: Density) -> Shape:
    face = _face(points)
    return uniform(name, Prism(face, height), closed_forms.prism(face.vertices, height), mass=mass, density=density)


def revolution(
    radius: Callable[[float], float], start: float, end: float, *, mass: float | None = None, density: Density = None
) -> Shape:
    """A solid of revolution about the z axis.

    Parameters
    ----------
    radius : callable
        The function that gives the radius at a height z, both in metres. It may jump, as on a stepped shaft. Any
        collar or groove that is longer than 0.02% of the solid is found.
    start, end : float
        The z of the two ends, in metres.
    mass : float, optional
        The total mass, in kg.
    density : float, str or callable, optional
        The density in kg/m³, a name from `MATERIALS`, or a function of x, y and z.

    Returns
    -------
    Shape

    Examples
    --------
    >>> revolution(lambda z: z**0.5, 0, 3, mass=1).center_of_mass.round(9)
    array([0., 0., 2.])
    """
    low, high = sorted(finite_array([start, end], "start and end", (2,)).tolist())
    profile = Profile(radius, low, low + positive_number(high - low, "the distance from start to end"))
    (places, slopes), shares = profile.at(profile.nodes[0]), profile.nodes[1]
    discs = np.pi * places.real**2 * slopes.imag * shares
    middle = np.average(places.imag, weights=discs)
    across, along = (np.average(each**2, weights=discs) for each in (places.real / 2, places.imag - middle))
    form = closed_forms.ClosedForm(discs.sum(), (across, across, along), (0, 0, middle))
    return uniform("revolution", Revolved([(0, low)], profile, [(0, profile.end)]), form, mass=mass, density=density)


def _face(points: ArrayLike) -> Triangles:
    """The polygon's triangles, with its corners anticlockwise."""
    from manifold3d import CrossSection

    corners = finite_array(points, "points")
    if corners.ndim != 2 or corners.shape[1] != 2:
        raise InertiaError(f"points must be rows of x and y, not an array of shape {corners.shape}")
    corners = corners[(corners != np.roll(corners, 1, axis=0)).any(axis=1)]
    if len(corners) < 3 or not np.ptp(corners, axis=0).all():
        raise InertiaError("a polygon needs at least three corners that are not in line")
    vertices = np.pad(corners, ((0, 0), (0, 1)))
    vertices = vertices if _area(vertices) > 0 else vertices[::-1]
    area, sides = _area(vertices), np.ptp(corners, axis=0)
    covered = CrossSection([(vertices[:, :2] - corners.min(axis=0)) / sides]).area()
    if not covered > 0 or abs(covered - area / sides.prod()) > CROSSED:
        raise InertiaError("this outline crosses itself or has no area; list the corners in order around the polygon")
    return Triangles(vertices, triangulate(vertices, np.arange(len(vertices)), np.array([len(vertices)]))[0])


def _area(vertices: Floats) -> float:
    return enclosed_moments(np.stack([vertices, np.roll(vertices, -1, axis=0)], axis=1)).weight
