"""The inertia tensor of a shape, sum or cut, integrated over its geometry, for `compare` to set against its moments."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from inertia.bodies.composite import Shape
from inertia.bodies.parts import Part
from inertia.mass.direct import DirectSums

ERROR_MARGIN = 4  # on the error of a curved cut, which is an estimate


class SecondRoute(NamedTuple):
    sums: DirectSums
    error: float = 0.0  # the share by which cuts may part the two routes
    unchecked: tuple[str, ...] = ()  # parts whose own tensor was taken as it is, for want of geometry to sum over


def simplest_parts(shape: Shape) -> tuple[Part, ...]:
    """Parts that add up to the shape: whole ones with signs, as in a textbook, or else the pieces that cuts left."""
    whole = all(part in shape.pieces if part.bare else part.geometry.whole for part in shape.parts)
    return shape.parts if whole else shape.pieces


def second_route(shape: Shape) -> SecondRoute:
    """Each part's own ∫ (r·r 1 − r rᵀ) dm, joined by the parallel-axis theorem."""
    parts, center = simplest_parts(shape), shape.center_of_mass
    routes = [_of_part(part) for part in parts]
    total = DirectSums.merge([route.sums for route in routes], center)
    # Digits are lost where parts are taken away, and where a small body lies far from the origin.
    terms = sum(abs(route.sums.mass) * route.sums.cancellation for route in routes) / total.mass
    far = float(np.abs(center).max() / (shape.radii_of_gyration[2] or np.inf))
    error = max(route.error for route in routes) + max(piece.geometry.error for piece in shape.pieces)
    unchecked = dict.fromkeys(name for route in routes for name in route.unchecked)
    return SecondRoute(replace(total, cancellation=terms + far), ERROR_MARGIN * error, tuple(unchecked))


def _of_part(part: Part) -> SecondRoute:
    found = part.geometry.direct_sums()
    if not found:
        return SecondRoute(DirectSums(part.center_of_mass, part.mass, np.zeros(3), part.tensor), 0.0, (part.name,))
    sums, error = found
    return SecondRoute(sums.moved(part.pose).scaled(weight=part.mass / sums.mass), error)
