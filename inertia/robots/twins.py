"""Copies and mirror images of one part. Their signs are judged together, or the audit would miss one side."""

from typing import NamedTuple

import numpy as np

from inertia.base.results import vector
from inertia.mass.tensors import with_products_negated
from inertia.robots.causes import Cause
from inertia.robots.checks import Fault
from inertia.robots.fit import misfit, uniform_tensor
from inertia.robots.geometry import LinkGeometry
from inertia.robots.model import Inertial

TWIN_TOLERANCE = 0.05  # in mass, and in the shapes of their tensors and geometry
_MIRRORS = [np.outer(signs, signs) for signs in (np.ones(3), *(1 - 2 * np.eye(3)))]  # what each does to a tensor


class WrongSigns(NamedTuple):
    """A link whose products clearly have the wrong signs."""

    name: str
    inertial: Inertial
    geometry: LinkGeometry


def signs_by_twin(inertial: Inertial, geometry: LinkGeometry, twin: WrongSigns) -> list[Fault] | None:
    """The link's fault, if any, given that it mirrors the mended twin. None if the two are no twins."""
    written, other = inertial.written, twin.inertial
    if abs(inertial.mass / other.mass - 1) > TWIN_TOLERANCE or not written.any():
        return None
    if misfit(np.abs(written), np.abs(other.written)) > TWIN_TOLERANCE:
        return None
    own, theirs = uniform_tensor(inertial, geometry), uniform_tensor(other, twin.geometry)
    if own is None or theirs is None:
        return None
    own, theirs = inertial.turn.T @ own @ inertial.turn, other.turn.T @ theirs @ other.turn
    mirror = min(_MIRRORS, key=lambda each: misfit(own, each * theirs))
    if misfit(own, mirror * theirs) > TWIN_TOLERANCE:
        return None
    right = np.copysign(written, mirror * with_products_negated(other.written)) + 0.0
    if misfit(right, written) < 1e-3:
        return []
    products, expected = (tensor[np.triu_indices(3, 1)] for tensor in (written, right))
    message = (
        f"ixy, ixz and iyz are {vector(products, digits=3)}; it is a twin of {twin.name}, whose signs are wrong, and "
        f"matches that once mended with {vector(expected, 'kg·m²', digits=3)}"
    )
    words = "the tensor was copied from its twin, with the wrong signs"
    cause = Cause(words)
    return [Fault("products-sign", message, cause, {"products": products, "expected": expected})]
