"""Making a shape from its closed form, or from any other body."""

from collections.abc import Iterable, Mapping
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from inertia.base.arrays import Floats, finite_array, positive_number
from inertia.base.errors import InertiaError
from inertia.base.units import Units, parse_density
from inertia.bodies.body import Body, is_body
from inertia.bodies.composite import Shape
from inertia.bodies.filling import check_weighing
from inertia.bodies.geometries import Geometry
from inertia.bodies.grading import DensityFunction, graded
from inertia.bodies.parts import Part
from inertia.mass.properties import RawProperties
from inertia.shapes.closed_forms import ClosedForm

Density = float | str | DensityFunction | None


def part(body: Body, name: str | None = None) -> Shape:
    """Turn any body into a shape, which keeps its name and its geometry as it moves and joins others.

    Parameters
    ----------
    body : MassProperties, trimesh.Trimesh or trimesh.Scene
        The body.
    name : str, optional
        Its name in the table of parts.

    Returns
    -------
    Shape

    Examples
    --------
    >>> from inertia import PointMasses
    >>> part(PointMasses([[0, 0, 0], [2, 0, 0]]), "weights").translated([0, 0, 1]).parts[0].center_of_mass
    array([1., 0., 1.])
    """
    return Shape.of(body) if name is None else Shape.of(body).named(name)


def composite(parts: Mapping[str, Body] | Iterable[Body]) -> Shape:
    """Add several bodies. Their masses add, also where they overlap.

    Parameters
    ----------
    parts : dict or iterable
        The bodies. The keys of a dict become their names in the table of parts.

    Returns
    -------
    Shape

    Examples
    --------
    >>> from inertia import shapes
    >>> composite({"bob": shapes.point(mass=2), "arm": shapes.rod(length=1, mass=1)}).mass
    3.0
    """
    if is_body(parts):
        raise InertiaError("composite takes a list or a dict of bodies; for one body, use part(body)")
    named = parts.items() if isinstance(parts, Mapping) else ((None, body) for body in parts)
    shapes = [part(body, name) for name, body in named]
    if not shapes:
        raise InertiaError("a composite needs at least one part")
    return Shape.sum_of(*shapes) if len(shapes) > 1 else shapes[0]


def checked_lengths(values: ArrayLike, name: str, count: int) -> Floats:
    sizes = finite_array(values, name, (count,))
    positive_number(sizes.min(), f"each length in {name}")
    return sizes


def bore(inner_radius: float, radius: float, *, may_equal: bool = False) -> float:
    inner = float(finite_array(inner_radius, "inner_radius", ()))
    if not (0 <= inner < radius or (may_equal and inner == radius)):
        raise InertiaError(f"inner_radius must lie between 0 and the radius, {radius:g}, and {inner:g} does not")
    return inner


def uniform(name: str, geometry: Geometry, form: ClosedForm, *, mass: float | None, density: Density) -> Shape:
    """A shape with this geometry and closed form. A density that varies is integrated over the geometry instead."""
    measure, variances, center = form
    check_weighing(mass, density)
    if isinstance(density, str) and geometry.dimension < 3:
        raise InertiaError(f"this {name} has no volume to fill with {density}; give `mass=`, or use a solid shape")
    if not 0 < measure < np.inf:
        raise InertiaError(f"the {name}'s size is out of floating point's range; use another unit")
    units = Units("m", "kg") if isinstance(density, str) else Units(per_unit_density=mass is None and density is None)
    given: Literal["mass", "density"] | None = None if units.per_unit_density else "density" if mass is None else "mass"
    if callable(density):
        moments, varying = graded(density, geometry, measure)
        if mass is not None:
            moments = moments.scaled(weight=positive_number(mass, "mass") / moments.weight)
        only = Part(name, RawProperties.from_moments(moments, units), geometry=varying, given=given)
    else:
        if mass is None:
            mass = measure * parse_density(1.0 if density is None else density, length_known=True)
        mass, spread = positive_number(mass, "mass"), np.asarray(variances, float)
        covariance = np.diag(spread) if spread.ndim == 1 else spread
        body = RawProperties(mass, np.array(center, float), mass * covariance, units)
        only = Part(name, body, geometry=geometry, density=mass / measure if geometry.dimension else 0.0, given=given)
    return Shape(only.body, [only])
