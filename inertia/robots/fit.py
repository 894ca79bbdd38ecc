"""How well a tensor fits a link's geometry, in numbers. The bounds use its convex hull, so it may be open."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import least_squares
from scipy.spatial.transform import Rotation

from inertia.base.arrays import Floats
from inertia.bodies.composite import MassProperties
from inertia.mass.tensors import impossibility, rounding_of, second_moment_of
from inertia.robots.geometry import LinkGeometry
from inertia.robots.model import Inertial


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


class Gaps(NamedTuple):
    """How far an inertial is from a uniform solid of its mass."""

    size: float  # the absolute logarithm of the ratio of their tensors' traces
    shape: float  # the `misfit` of their second moments
    center: float  # the distance between their centres, in the solid's radii of gyration


def turned_to_fit(inertial: Inertial, solid: MassProperties) -> Inertial:
    """The inertial, turned whole about the link's origin by whatever angle brings it nearest the solid."""
    own, wanted = second_moment_of(inertial.tensor), second_moment_of(solid.tensor)
    gyration = np.sqrt(np.trace(wanted) / solid.mass)
    own, wanted = own / np.linalg.norm(own), wanted / np.linalg.norm(wanted)

    def residuals(vector: Floats) -> Floats:
        turn = Rotation.from_rotvec(vector).as_matrix()
        return np.append(turn @ own @ turn.T - wanted, (turn @ inertial.center - solid.center_of_mass) / gyration)

    start, end = (axes * np.linalg.det(axes) for axes in np.linalg.eigh([own, wanted])[1])
    aligned = Rotation.from_matrix(end) * Rotation.create_group("D2") * Rotation.from_matrix(start.T)
    best = min((least_squares(residuals, each, ftol=1e-3) for each in aligned.as_rotvec()), key=lambda it: it.cost)
    turn = Rotation.from_rotvec(best.x).as_matrix()
    return inertial.with_tensor(turn @ inertial.tensor @ turn.T).with_center(turn @ inertial.center)


def gaps_from(solid: MassProperties, inertials: Sequence[Inertial]) -> Floats:
    """The three `Gaps` in a row for each."""
    wanted = second_moment_of(solid.tensor) / solid.mass
    tensors = np.array([each.tensor / each.mass for each in inertials])
    traces = np.trace(tensors, axis1=1, axis2=2) / 2  # those of the second moments
    spreads = np.multiply.outer(traces, np.eye(3)) - tensors
    shapes = spreads / np.linalg.norm(spreads, axis=(1, 2), keepdims=True) - wanted / np.linalg.norm(wanted)
    offsets = np.array([each.center for each in inertials]) - solid.center_of_mass
    return np.column_stack(
        [
            np.abs(np.log(traces / np.trace(wanted))),
            np.linalg.norm(shapes, axis=(1, 2)),
            np.linalg.norm(offsets, axis=1) / np.sqrt(np.trace(wanted)),
        ]
    )
