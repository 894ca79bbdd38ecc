"""Frames: three perpendicular directions, as the rows of a rotation matrix."""

import numpy as np
from numpy.typing import ArrayLike

from inertia.base.arrays import Floats

SAME_COMPONENT = 1e-5  # components this close count as equal, so that single precision does not choose the frame
# Times a frame, these give the frame itself and its half turn about each row.
HALF_TURNS = np.array([[1.0, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]])[:, :, None]


def cross(first: Floats, second: Floats) -> Floats:
    """As `numpy.cross`, which takes three times as long over a few vectors."""
    x, y, z, u, v, w = first[..., 0], first[..., 1], first[..., 2], second[..., 0], second[..., 1], second[..., 2]
    along_x = y * w - z * v
    product = np.empty((*along_x.shape, 3))
    product[..., 0], product[..., 1], product[..., 2] = along_x, z * u - x * w, x * v - y * u
    return product


def frame_about(axis: ArrayLike) -> Floats:
    """The rows of a right-handed frame: one near a coordinate axis, one across both, and `axis` at length 1.

    So the frame turns `axis` onto z, and its transpose turns z onto `axis`. A zero axis gives the identity, and a
    stack of axes gives a stack of frames.

    >>> (frame_about([0, 2, 0]) @ [0, 2, 0]).tolist()
    [0.0, 0.0, 2.0]
    """
    third = np.asarray(axis, float)
    third = np.where(third.any(axis=-1, keepdims=True), third, [0, 0, 1])
    third /= np.hypot.reduce(third, axis=-1, keepdims=True)
    sizes = np.abs(third)
    first = np.eye(3)[(sizes <= sizes.min(axis=-1, keepdims=True) + SAME_COMPONENT).argmax(axis=-1)]
    first -= np.vecdot(first, third)[..., None] * third
    first /= np.linalg.norm(first, axis=-1, keepdims=True)
    return np.stack([first, cross(third, first), third], axis=-2)


def turned_about_third(frames: Floats, angles: Floats) -> Floats:
    """One frame turned about its third row by each of the angles, or each of several frames by its own."""
    first = np.exp(-1j * angles)[:, None] * (frames[..., 0, :] + 1j * frames[..., 1, :])
    return np.stack([first.real, first.imag, np.broadcast_to(frames[..., 2, :], first.shape)], axis=1)
