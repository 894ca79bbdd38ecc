"""One round of iterative closest points (ICP), for many starting motions at once. A motion is a 3 × 4 matrix.

`search.fitting` repeats it on whole shapes, where every point counts, and takes back a round that does not help.
`scans.registration` repeats it with weights that let outliers go.
"""

import numpy as np
from scipy.spatial.transform import Rotation

from inertia.base.arrays import TINY, Floats
from inertia.geometry.nearest import lengths

_ORIGIN = np.zeros(3)


def motions_about(turns: Floats, start: Floats = _ORIGIN, end: Floats = _ORIGIN) -> Floats:
    """Motions that turn about `start`, and take it to `end`."""
    return np.concatenate([turns, end[..., None] - turns @ start[..., None]], axis=2)


def placed(motions: Floats, points: Floats) -> Floats:
    return points @ motions[..., :3].mT + motions[..., None, :, 3]


def point_to_plane(places: Floats, steps: Floats, damping: Floats | float, weights: Floats | float = 1.0) -> Floats:
    """The rotation vector and the shift that best make the `steps` from these places to their closest points.

    This is a Gauss–Newton step, in which a point may slide along the surface for free (Chen and Medioni, 1992).
    `damping`, for each point, holds still a motion that no distance resists, as of a cylinder about its axis.
    """
    distances = lengths(steps)
    normals = steps * (weights / (distances + TINY))[..., None]
    return least_squares_move(places, normals, weights * distances, damping)


def least_squares_move(places: Floats, normals: Floats, distances: Floats, damping: Floats | float) -> Floats:
    """The same, where each place should move by a distance along a given normal."""
    rows = np.concatenate([np.cross(places, normals), normals], axis=-1)
    stiffness = rows.mT @ rows + damping * rows.shape[1] * np.eye(6)
    return np.linalg.solve(stiffness, rows.mT @ distances[..., None])[..., 0]


def moved(motions: Floats, moves: Floats) -> Floats:
    """Each motion, followed by its rotation vector and shift."""
    motions = Rotation.from_rotvec(moves[:, :3]).as_matrix() @ motions
    motions[:, :, 3] += moves[:, 3:]
    return motions
