"""The inertia tensor of a shape, sum or cut, integrated over its geometry, for `compare` to set against its moments."""

from dataclasses import replace

import numpy as np

from inertia.bodies.composite import Shape
from inertia.bodies.mesh import Mesh
from inertia.bodies.parts import Part
from inertia.bodies.points import PointMasses
from inertia.mass.direct import DirectSums

ERROR_MARGIN = 4  # on the error of a curved cut, which is an estimate


def simplest_parts(shape: Shape) -> tuple[Part, ...]:
    """Parts that add up to the shape: whole ones with signs, as in a textbook, or else the pieces that cuts left."""
    whole = all(part in shape.pieces if part.bare else part.geometry.whole for part in shape.parts)
    return shape.parts if whole else shape.pieces


def second_route(body: Mesh | PointMasses | Shape) -> tuple[DirectSums, float, list[str]]:
    """Each part's own ∫ (r·r 1 − r rᵀ) dm, joined by the parallel-axis theorem.

    With it come the share by which cuts may part the two routes, and the names of the parts whose own tensor was
    taken as it is, for want of geometry to sum over.
    """
    if not isinstance(body, Shape):
        return body.direct_sums(), 0.0, []
    terms, errors, unchecked = [], [0.0], []
    for part in simplest_parts(body):
        if found := part.geometry.direct_sums():
            sums, error = found
            terms.append(sums.moved(part.pose).scaled(weight=part.mass / sums.mass))
            errors.append(error)
        else:
            terms.append(DirectSums(part.center_of_mass, part.mass, np.zeros(3), part.tensor))
            unchecked.append(part.name)
    total = DirectSums.merge(terms, body.center_of_mass)
    # Digits are lost where parts are taken away, and where a small body lies far from the origin.
    cancellation = sum(abs(term.mass) * term.cancellation for term in terms) / total.mass
    far = float(np.abs(body.center_of_mass).max() / (body.radii_of_gyration[2] or np.inf))
    error = max(errors) + max(piece.geometry.error for piece in body.pieces)
    return replace(total, cancellation=cancellation + far), ERROR_MARGIN * error, list(dict.fromkeys(unchecked))
