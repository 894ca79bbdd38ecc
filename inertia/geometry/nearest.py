"""Exact steps from points to the nearest place on a surface, or in a set of points."""

import numpy as np

from inertia.base.arrays import Floats, Ints
from inertia.base.threads import map_blocks
from inertia.kernels.nearest import find_nearest, find_nearest_compiled
from inertia.kernels.switch import choose

LEAF = 6  # triangles, at most
_WORK_PER_SECOND = 5e7  # that the twin saves. A point off the surface is √triangles of work
_LEAST_WORK = 80  # and any point is this much, however few the triangles are


def lengths(steps: Floats) -> Floats:
    return np.sqrt(np.einsum("...i,...i", steps, steps))


class TriangleTree:
    """A point counts as a triangle whose corners are equal."""

    def __init__(self, vertices: Floats, faces: Ints) -> None:
        levels = max(0, int(np.ceil(np.log2(len(faces) / LEAF))))
        leaves = 1 << levels
        # Some triangles go in twice, so that every node can be cut in equal halves.
        order = np.resize(np.arange(len(faces)), leaves * -(-len(faces) // leaves))
        middles = sum(vertices[faces[order, corner]] for corner in range(3)).T.astype(np.float32, order="C")  # type: ignore[union-attr]
        for level in range(levels):
            nodes = middles.reshape(3, 1 << level, -1)
            size, index = nodes.shape[2], np.arange(1 << level)
            widest = np.ptp(nodes, axis=2).argmax(axis=0)
            halves = (np.argpartition(nodes[widest, index], size // 2) + size * index[:, None]).ravel()
            order, middles = order[halves], middles.take(halves, axis=1)
        self._corners = vertices.take(faces[order], axis=0).reshape(-1, 9)
        by_leaf = self._corners.reshape(leaves, -1, 3).transpose(1, 0, 2).copy()
        self._boxes = boxes = np.zeros((2 * leaves, 6))
        boxes[leaves:, :3], boxes[leaves:, 3:] = by_leaf.min(axis=0), by_leaf.max(axis=0)
        for level in reversed(range(levels)):
            left, right = boxes[2 << level : 4 << level : 2], boxes[(2 << level) + 1 : 4 << level : 2]
            boxes[1 << level : 2 << level] = np.hstack([np.minimum(left, right)[:, :3], np.maximum(left, right)[:, 3:]])

    def steps(self, points: Floats, enough: float = 0.0) -> Floats:
        """For points of shape (..., 3). A step shorter than `enough` may not be the shortest."""
        flat = np.ascontiguousarray(points, float).reshape(-1, 3)
        steps = np.empty_like(flat)
        each = (_LEAST_WORK + len(self._corners) ** 0.5) / (4 if enough else 1)  # one that may stop early mostly does
        find = choose(find_nearest, find_nearest_compiled, len(flat) * each / _WORK_PER_SECOND)

        def search(rows: slice) -> None:
            find(self._corners, self._boxes, flat[rows], float(enough), steps[rows])

        map_blocks(search, len(flat), 1 << 11 if find is find_nearest else 1 << 9)  # NumPy needs long arrays
        return steps.reshape(points.shape)
