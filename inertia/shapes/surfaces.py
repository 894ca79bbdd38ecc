"""Triangles and segments that show the shapes."""

import numpy as np
from numpy.typing import ArrayLike

from inertia.arrays import Floats
from inertia.bodies.topology import ring_bands, without_collapsed
from inertia.mass.parts import Cells

SEGMENTS = 64  # in a full circle


def arc(radius: float, start: float, stop: float, center: ArrayLike = (0, 0)) -> Floats:
    """Points on a circle between two angles, given in turns. Those on its axes are exactly there."""
    angles = 2 * np.pi * np.linspace(start, stop, round(SEGMENTS * abs(stop - start)) + 1)
    return radius * np.column_stack([np.cos(angles), np.sin(angles)]).round(15) + np.asarray(center)


def revolved(*outlines: ArrayLike, stretch: ArrayLike = (1, 1, 1)) -> Cells:
    """The surface swept about z by a line of (radius, z) points. It faces outward if the line runs anticlockwise."""
    outline = np.vstack([np.asarray(piece, float) for piece in outlines])
    circle = arc(1, 0, 1)[:-1]
    points = np.column_stack([np.kron(outline[:, :1], circle), outline[:, 1].repeat(SEGMENTS)]) + 0.0
    vertices, welded = np.unique(points, axis=0, return_inverse=True)
    faces = welded.ravel()[ring_bands(len(points), SEGMENTS)]
    return vertices * np.asarray(stretch), without_collapsed(faces)


def rectangle(size: Floats) -> Cells:
    corners = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]) * [*size, 0] / 2
    return corners, np.array([[0, 1, 2], [0, 2, 3]])


def loop(radius: float) -> Cells:
    here = np.arange(SEGMENTS)
    return np.pad(arc(radius, 0, 1)[:-1], ((0, 0), (0, 1))), np.column_stack([here, np.roll(here, -1)])


def on_axis(*heights: float) -> Cells:
    """A point, or the segment between two."""
    return np.outer(heights, [0.0, 0.0, 1.0]), np.arange(len(heights))[None]
