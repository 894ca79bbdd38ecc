"""Iterative closest points (ICP), for many starting motions at once. A motion is a 3 × 4 matrix.

`search.fitting` uses it on whole shapes, where every point counts, and `scans.registration` where outliers must not.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from inertia.base.arrays import TINY, Floats
from inertia.geometry.nearest import lengths

LONGER_STRIDE, SHORTER_STRIDE = 2, 1 / 4  # after a round that helps, and one that does not
_ORIGIN = np.zeros(3)


class Plan(NamedTuple):
    """How one round goes. Each value is a number, or a column with one for each motion."""

    reach: Floats | float  # a point beyond it hardly pulls (Geman and McClure)
    damping: Floats | float  # holds still a motion that no distance resists, as of a cylinder about its axis
    least_move: Floats | float  # the iteration ends once every move is under it


def motions_about(turns: Floats, start: Floats = _ORIGIN, end: Floats = _ORIGIN) -> Floats:
    """Motions that turn about `start`, and take it to `end`."""
    return np.concatenate([turns, end[..., None] - turns @ start[..., None]], axis=2)


def placed(motions: Floats, points: Floats) -> Floats:
    return points @ motions[..., :3].mT + motions[..., None, :, 3]


def refined(
    motions: Floats,
    closest: Callable[[Floats], tuple[Floats, Floats]],
    rounds: Iterable[Callable[[Floats], Plan]],
    *,
    sliding: bool = True,
) -> tuple[Floats, Floats]:
    """The motions after Gauss–Newton steps, and each point's distance as it was last measured.

    `closest(motions)` gives the places of the points, and the steps from there to their closest points. Each of
    `rounds` plans one round from the distances. A round that does not help is taken back, and the next is shorter.
    A `sliding` point moves along the surface for free (Chen and Medioni, 1992); any other counts along x, y and z.
    """
    motions, strides = motions.copy(), np.ones(len(motions))
    places, steps = closest(motions)
    for plan in rounds:
        reach, damping, least_move = plan(distances := lengths(steps))
        if sliding:
            weights = 1 / (1 + (distances / reach) ** 2)
            along = lengths(steps[..., :3])
            normals = steps[..., :3] * (weights / (along + TINY))[..., None]
            moves = _least_squares_move(places, normals, weights * along, damping)
        else:
            axes, along = np.tile(np.eye(3), (*distances.shape, 1)), steps[..., :3].reshape(len(steps), -1)
            moves = _least_squares_move(places.repeat(3, axis=1), axes, along, damping)
        moves *= strides[:, None]
        tried = _moved(motions, moves)
        if (np.abs(moves) < least_move).all():
            return tried, distances
        new_places, new_steps = closest(tried)
        better = misfit(lengths(new_steps), reach) < misfit(distances, reach)
        for kept, new in ((motions, tried), (places, new_places), (steps, new_steps)):
            kept[better] = new[better]
        strides = np.where(better, np.minimum(1, LONGER_STRIDE * strides), SHORTER_STRIDE * strides)
    return motions, lengths(steps)


def misfit(distances: Floats, reach: Floats | float) -> Floats:
    """The mean square distance, in which no point counts for more than the reach, however far it is."""
    return np.mean(distances**2 / (1 + (distances / reach) ** 2), axis=-1)


def root_mean_square(distances: Floats) -> Floats:
    return np.sqrt(np.mean(distances**2, axis=-1))


def _least_squares_move(places: Floats, normals: Floats, distances: Floats, damping: Floats | float) -> Floats:
    """The rotation vector and the shift that best move each place by its distance along its normal."""
    rows = np.concatenate([np.cross(places, normals), normals], axis=-1)
    stiffness = rows.mT @ rows + np.reshape(damping, (-1, 1, 1)) * rows.shape[1] * np.eye(6)
    return np.linalg.solve(stiffness, rows.mT @ distances[..., None])[..., 0]


def _moved(motions: Floats, moves: Floats) -> Floats:
    """Each motion, followed by its rotation vector and shift."""
    motions = Rotation.from_rotvec(moves[:, :3]).as_matrix() @ motions
    motions[:, :, 3] += moves[:, 3:]
    return motions
