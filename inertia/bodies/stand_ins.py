"""Surfaces to draw for points, wires and bare tensors, which have none."""

import numpy as np

from inertia.base.arrays import Floats
from inertia.geometry.frames import frame_about
from inertia.geometry.topology import ring_bands
from inertia.geometry.triangles import Triangles
from inertia.mass.properties import Equivalent

MOST_POINTS = 2000
POINT_RADIUS, WIRE_RADIUS = 0.025, 0.008  # of the body's size
_CORNERS = np.vstack([np.eye(3), -np.eye(3)])
_OCTANTS = np.array([[0, 1, 2], [1, 3, 2], [3, 4, 2], [4, 0, 2], [1, 0, 5], [3, 1, 5], [4, 3, 5], [0, 4, 5]])
_BAR = np.vstack([ring_bands(8, 4), [[0, 2, 1], [0, 3, 2], [4, 5, 6], [4, 6, 7]]])


def box_cells(size: Floats) -> Triangles:
    """A box about the origin, wound outward."""
    square = [(-1, -1), (1, -1), (1, 1), (-1, 1)]
    return Triangles(np.array([(x, y, z) for z in (-1, 1) for x, y in square]) * size / 2, _BAR.copy())


def box_stand_in(box: Equivalent, thinnest: float = 0.0) -> Triangles:
    """An equivalent box in its place, made thick enough to be seen. One with no size is a point."""
    sides = np.maximum(box.size, max(0.01 * box.size[0], thinnest))
    corners, faces = box_cells(sides)
    return (
        Triangles(corners @ box.axes + box.center, faces)
        if sides.any()
        else Triangles(box.center[None], np.zeros((1, 1), int))
    )


def as_triangles(cells: Triangles, size: float) -> Triangles:
    """Triangles as they are, segments as bars and points as octahedra, in proportion to a body of this size."""
    vertices, indices = cells
    if indices.shape[1] == 3:
        return cells
    if indices.shape[1] == 1:
        shown = vertices[:: -(-len(vertices) // MOST_POINTS)]
        return _copies(shown[:, None] + POINT_RADIUS * size * _CORNERS, _OCTANTS)
    ends = vertices[indices]
    sides = WIRE_RADIUS * size * frame_about(ends[:, 1] - ends[:, 0])[:, :2]
    return _copies((ends[:, :, None] + np.hstack([sides, -sides])[:, None]).reshape(-1, 8, 3), _BAR)


def _copies(corners: Floats, faces: np.ndarray) -> Triangles:
    starts = corners.shape[1] * np.arange(len(corners))
    return Triangles(corners.reshape(-1, 3), (starts[:, None, None] + faces).reshape(-1, 3))
