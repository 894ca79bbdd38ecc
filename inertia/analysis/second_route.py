"""The inertia tensor of a shape, sum or cut, integrated over its geometry, for `compare` to set against its moments."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from inertia.analysis.quadrature import ERROR_MARGIN, has_facets, is_round, round_points, simplest_parts, simplex_points
from inertia.base.arrays import Floats
from inertia.bodies.composite import Shape
from inertia.bodies.cutting.regions import SETTLED, Trimmed, error_of, measured
from inertia.bodies.parts import Form, Part
from inertia.mass.direct import DirectSums, point_inertia
from inertia.mass.moments import Moments
from inertia.mass.tensors import second_moment_of, tensor_of

CUT_ROUNDING = 1e-7  # flat shapes are cut on a grid, so even straight cuts keep only this share


class SecondRoute(NamedTuple):
    sums: DirectSums
    error: float = 0.0  # the share by which cuts may part the two routes
    unchecked: tuple[str, ...] = ()  # parts whose own tensor was taken as it is, for want of geometry to sum over


def second_route(shape: Shape) -> SecondRoute:
    """Each part's own ∫ (r·r 1 − r rᵀ) dm, joined by the parallel-axis theorem."""
    parts, center = simplest_parts(shape), shape.center_of_mass
    routes = [_of_part(part) for part in parts]
    total = DirectSums.merge([route.sums for route in routes], center)
    # Digits are lost where parts are taken away, and where a small body lies far from the origin.
    terms = sum(abs(route.sums.mass) * route.sums.cancellation for route in routes) / total.mass
    far = float(np.abs(center).max() / (shape.radii_of_gyration[2] or np.inf))
    error = max(route.error for route in routes) + max(map(error_of, shape.pieces))
    unchecked = dict.fromkeys(name for route in routes for name in route.unchecked)
    return SecondRoute(replace(total, cancellation=terms + far), ERROR_MARGIN * error, tuple(unchecked))


def _of_part(part: Part) -> SecondRoute:
    found = part.form and _unmoved(part.form, part.body.mass)
    if not found:
        return SecondRoute(DirectSums(part.center_of_mass, part.mass, np.zeros(3), part.tensor), 0.0, (part.name,))
    return SecondRoute(found.sums.moved(part.pose).scaled(weight=part.mass / found.sums.mass), found.error)


def _unmoved(form: Form, mass: float) -> SecondRoute | None:
    """The sums in the form's own coordinates, at any density. None if it does not say where its mass lies."""
    if isinstance(form, Trimmed):
        assert form.density is not None
        found = measured(form.region, np.eye(4), scale=mass / form.density, integral=_enclosed_moments)
        if found is None:
            return None
        moments, error = found
        sums = DirectSums(moments.anchor, moments.weight, moments.first, tensor_of(moments.second))
        return SecondRoute(sums, error + (SETTLED if has_facets(form) else CUT_ROUNDING))
    if form.sums:
        return SecondRoute(form.sums())
    if is_round(form):
        return SecondRoute(_summed(*round_points(form)))
    if form.tangled or (form.dimension and form.density is None):
        return None
    vertices, faces = form.cells()
    corners = vertices[faces]
    if form.dimension == 3:
        return SecondRoute(_enclosed(corners))
    sides = corners[:, 1:] - corners[:, :1]
    return SecondRoute(_summed(*simplex_points(corners, np.sqrt(np.linalg.det(sides @ sides.mT).clip(0)))))


def _summed(points: Floats, weights: Floats) -> DirectSums:
    sums = point_inertia(points, weights, points.mean(axis=0))
    return replace(sums, cancellation=float(np.abs(weights).sum() / (abs(sums.mass) or 1)))


def _enclosed(corners: Floats) -> DirectSums:
    """Of what triangles enclose, or segments in the plane z = 0, as signed simplices that share one more corner."""
    count, apex = corners.shape[1], corners.mean(axis=(0, 1))
    measures = np.linalg.det((corners - apex)[..., :count]) / (6 if count == 3 else 2)
    return _summed(*simplex_points(np.insert(corners, 0, apex, axis=1), measures))


def _enclosed_moments(corners: Floats) -> Moments:
    """The same sums, in the type that a cut refines and extrapolates."""
    if not len(corners):
        return Moments(0.0, np.zeros(3), np.zeros(3), np.zeros((3, 3)))
    sums = _enclosed(corners)
    return Moments(sums.mass, sums.origin, sums.first, second_moment_of(sums.tensor))
