"""Rigid motions, as 4 × 4 matrices."""

from typing import Any

import numpy as np

from inertia.base.arrays import EPSILON, Floats, finite_array, linear_map
from inertia.base.errors import InertiaError

RIGID_TOLERANCE = 1e-6  # a rotation that was kept as float32 passes


def rigid_matrix(transform: Any, *, may_mirror: bool = False) -> Floats:
    """The 4 × 4 matrix of a SciPy `RigidTransform` or `Rotation`, or of a 4 × 4 or 3 × 3 matrix.

    A rotation that was rounded becomes the nearest exact one, so that it changes no length.

    >>> rigid_matrix([[0, -1, 0], [1, 0, 0], [0, 0, 1]])[0]
    array([ 0., -1.,  0.,  0.])
    """
    given = finite_array(transform.as_matrix() if hasattr(transform, "as_matrix") else transform, "transform")
    if given.shape not in ((3, 3), (4, 4)):
        raise InertiaError(
            "transform must be one SciPy Rotation or RigidTransform, or its 3 × 3 or 4 × 4 matrix; "
            'for an angle, use Rotation.from_euler("z", 90, degrees=True)'
        )
    matrix = np.eye(4)
    matrix[:3, : len(given)] = given[:3]
    if len(given) == 4 and np.abs(given[3] - matrix[3]).max() > RIGID_TOLERANCE:
        raise InertiaError("a rigid transform's last row is 0, 0, 0, 1; put the translation in the last column")
    rotation = matrix[:3, :3]
    error = np.abs(rotation @ rotation.T - np.eye(3)).max()
    if not error <= RIGID_TOLERANCE:
        raise InertiaError("transform scales or shears the body; give a rigid motion, to seven digits or more")
    if not may_mirror and np.linalg.det(rotation) < 0:
        raise InertiaError("transform mirrors the body; give a rotation, with the translation in the last column")
    if error > 16 * EPSILON:
        left, _, right = np.linalg.svd(rotation)
        matrix[:3, :3] = left @ right
    return matrix


def moved_points(points: Floats, motion: Floats) -> Floats:
    """Where the motion takes these rows. If it moves nothing, they are returned as they are."""
    return points if (motion == np.eye(4)).all() else linear_map(points, motion[:3, :3]) + motion[:3, 3]
