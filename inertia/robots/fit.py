"""How well a tensor fits a link's geometry, in numbers. The bounds use its convex hull, so it may be open."""

from itertools import permutations, product
from typing import NamedTuple

import numpy as np

from inertia.base.arrays import Floats
from inertia.mass.tensors import impossibility, rounding_of, second_moment_of, tensor_of
from inertia.robots.geometry import LinkGeometry
from inertia.robots.model import Inertial

REAL_LINK_FACTOR = 3.5  # real links are within about this factor of a uniform solid
SAME_SHAPE = 0.2  # as a `misfit` of second moments
FAR_BETTER = 3
_CUBE_ROTATIONS = [
    turn
    for order, signs in product(permutations(range(3)), product((1, -1), repeat=3))
    if np.linalg.det(turn := np.eye(3)[list(order)] * signs) > 0
]


class Excess(NamedTuple):
    """The worst breach of a bound: by a moment about `axis`, or by the spread ∫ x² dm along it."""

    is_moment: bool
    axis: Floats
    value: float
    limit: float


def excess(inertial: Inertial, geometry: LinkGeometry, leeway: float | None = None) -> Excess | None:
    """What no mass within the geometry could have, even if the link were larger by the leeway."""
    leeway = geometry.leeway if leeway is None else leeway
    room = leeway * geometry.size / 10  # around geometry that is thin
    moments, axes = np.linalg.eigh(inertial.written)
    axes = (inertial.turn @ axes).T
    squared_radii = _greatest_moment(geometry.points, axes)
    shares = moments / (inertial.mass * ((1 + leeway) * np.sqrt(squared_radii) + room) ** 2)
    if shares[worst := int(np.argmax(shares))] > 1:
        return Excess(True, axes[worst], moments[worst], inertial.mass * squared_radii[worst])
    if impossibility(inertial.written):
        return None
    directions = np.vstack([np.eye(3), axes, np.linalg.eigh(geometry.best.surface_tensor)[1].T])
    spreads = ((directions @ second_moment_of(inertial.tensor)) * directions).sum(axis=1)
    # A mass has a standard deviation of at most half the width that holds it (Popoviciu's inequality).
    halves = np.ptp(geometry.points @ directions.T, axis=0) / 2
    doubt = rounding_of(inertial.written).sum() / 2  # a spread is a difference of moments
    shares = (spreads - doubt) / (inertial.mass * ((1 + leeway) * halves + room) ** 2)
    if shares[worst := int(np.argmax(shares))] > 1:
        return Excess(False, directions[worst], spreads[worst], inertial.mass * halves[worst] ** 2)
    return None


def _greatest_moment(points: Floats, axes: Floats) -> Floats:
    """For each of three perpendicular axes, a bound on the central moment of a unit mass within their hull.

    A moment is least about the centre of mass, so it is at most the greatest squared distance from any parallel line.
    """
    local = points @ axes.T
    middles = ((local.min(axis=0) + local.max(axis=0)) / 2, local.mean(axis=0))
    squares = [((local - middle) ** 2 @ (1 - np.eye(3))).max(axis=0) for middle in middles]
    return np.min(squares, axis=0)


def uniform_tensor(inertial: Inertial, geometry: LinkGeometry) -> Floats | None:
    """That of the link's mass spread evenly through its geometry."""
    solid = geometry.best.rough
    return None if solid is None else solid.tensor * (inertial.mass / solid.mass)


def size_ratio(inertial: Inertial, uniform: Floats) -> float:
    return float(np.abs(np.linalg.eigvalsh(inertial.written)).sum() / np.trace(uniform))


def misfit(tensor: Floats, reference: Floats) -> float:
    """Between their shapes, whatever their sizes."""
    return float(np.linalg.norm(tensor / np.linalg.norm(tensor) - reference / np.linalg.norm(reference)))


def tensor_mismatch(inertial: Inertial, uniform: Floats) -> float:
    """In shape and in size together. A hollow link, at twice the solid's moments, has 0.35."""
    shape = misfit(second_moment_of(inertial.tensor), second_moment_of(uniform))
    return shape + abs(float(np.log(size_ratio(inertial, uniform)))) / 2


def turned_to_fit(inertial: Inertial, geometry: LinkGeometry) -> Inertial | None:
    """The same moments on other axes, if that gives them the geometry's shape and they were far from it."""
    uniform = uniform_tensor(inertial, geometry)
    if uniform is None or not 1 / REAL_LINK_FACTOR < size_ratio(inertial, uniform) < REAL_LINK_FACTOR:
        return None
    spread, wanted = second_moment_of(inertial.written), second_moment_of(uniform)
    # The usual slips lose or add a frame's turn, or swap axes. The geometry's own axes are the last resort.
    frames = [inertial.turn, np.eye(3), inertial.turn.T, *geometry.best.turns]
    aligned = np.linalg.eigh(wanted)[1] @ np.linalg.eigh(spread)[1].T
    for turns in (frames, [frame @ turn for frame in frames for turn in _CUBE_ROTATIONS], [aligned]):
        best = min((turn @ spread @ turn.T for turn in turns), key=lambda each: round(misfit(each, wanted), 6))
        left = misfit(best, wanted)
        is_best = left < misfit(aligned @ spread @ aligned.T, wanted) + SAME_SHAPE / 2
        if is_best and left < SAME_SHAPE and FAR_BETTER * left < misfit(second_moment_of(inertial.tensor), wanted):
            return inertial.with_tensor(tensor_of(best))
    return None
