"""What any mass within the convex hull of some points can do. They need not come from a closed mesh."""

import numpy as np
from scipy.optimize import nnls

from inertia.base.arrays import Floats


def greatest_moment(points: Floats, axes: Floats) -> Floats:
    """For each of three perpendicular axes, a bound on the central moment of a unit mass within the hull.

    A moment is least about the centre of mass, so it is at most the greatest squared distance from any parallel line.
    """
    local = points @ axes.T
    middles = ((local.min(axis=0) + local.max(axis=0)) / 2, local.mean(axis=0))
    squares = [((local - middle) ** 2 @ (1 - np.eye(3))).max(axis=0) for middle in middles]
    return np.min(squares, axis=0)


def distance_outside(points: Floats, place: Floats) -> float:
    """From the place to the hull, and 0 inside it."""
    arms = points - place
    size = np.abs(arms).max()
    # The weights of the hull's nearest point, but for a factor, solve this with none below 0.
    weights = nnls(np.vstack([arms.T / size, np.ones(len(arms))]), np.array([0.0, 0, 0, 1]))[0]
    return float(np.linalg.norm(weights @ arms) / weights.sum())


def widths_along(points: Floats, directions: Floats) -> Floats:
    """The hull's width along each row. A mass within it has a standard deviation of at most half that (Popoviciu)."""
    return np.ptp(points @ directions.T, axis=0)
