"""Rotating calipers: the least rectangle around a polygon, and so the least box that has a given axis."""

import numpy as np
from scipy.spatial import ConvexHull

from inertia.base.arrays import TINY, Floats, Ints
from inertia.base.threads import map_blocks
from inertia.geometry.frames import frame_about, turned_about_third
from inertia.poses.placing.outline import Hull

SQUARENESS = 1e-5  # the weight of a box's girth, which decides between equal volumes, as around a right triangle
NEAR_TIE, MOST_TIES = 2e-6, 100  # boxes within this share of the least are handed on, up to this many
SAME_BOX = np.cos(3e-3)  # two boxes whose axes are within this angle are steps of the search toward one box
EDGES_AT_ONCE = 1 << 18  # over all the axes of a block, so that it stays in the processor's cache

Boxes = tuple[Floats, Floats, np.ndarray]  # each one's cost, a frame about its axis, and its heading in that frame


def cost(sizes: Floats) -> Floats:
    """The volume or area, for sizes in units of about the body's length."""
    return sizes.prod(axis=-1) * (1 + SQUARENESS * sizes.sum(axis=-1))


def rectangle_frames(points: Floats, normal: Floats) -> Floats:
    """The frames of the smallest rectangles around points that lie in a plane."""
    frame = frame_about(normal)
    shadow = points @ frame[:2].T
    ring = shadow[ConvexHull(shadow, qhull_options="QbB").vertices]
    x, y = (np.roll(ring, -1, axis=0) - ring).T
    _, headings, sizes = _rectangles(x, y, np.zeros(len(ring), int))
    return turned_about_third(frame, np.angle(headings[np.argsort(cost(sizes.T))[:MOST_TIES]]))


class Calipers:
    """Measures the least box around a hull about any axes, and remembers the boxes."""

    def __init__(self, hull: Hull) -> None:
        sides = np.flatnonzero(hull.twins > np.arange(len(hull.twins)))
        self.left, self.right = sides // 3, hull.twins[sides] // 3  # the two faces of each edge
        self.least = np.inf
        self._normals, self._corners = hull.normals, hull.corners.T.copy()
        self._edges = self._corners[:, hull.heads[sides]] - self._corners[:, hull.tails[sides]]
        self._found: list[Boxes] = []

    def costs(self, axes: Floats) -> Floats:
        """The cost of the least box about each of the axes, which may have any length."""
        frames = frame_about(axes)
        blocks = map_blocks(lambda some: self._boxes(frames[some]), len(axes), EDGES_AT_ONCE // len(self.left) + 16)
        costs = np.concatenate([least for least, _ in blocks])
        self._found += [boxes for _, boxes in blocks]
        self.least = min(self.least, costs.min())
        return costs

    def best_frames(self) -> Floats:
        """The frames of the least box so far, and of any other boxes that nearly tie with it."""
        costs, frames, headings = map(np.concatenate, zip(*self._found, strict=True))
        near = np.argsort(costs)[: np.sum(costs <= self.least * (1 + NEAR_TIE))]
        frames, kept = turned_about_third(frames[near], np.angle(headings[near])), list[Floats]()
        while len(frames) and len(kept) < MOST_TIES:
            kept.append(frames[0])
            cosines = np.abs(frames[0] @ frames.reshape(-1, 3).T).max(axis=0)  # to the nearest of its axes
            frames = frames[np.minimum(cosines[::3], cosines[1::3]) < SAME_BOX]
        return np.array(kept)

    def _boxes(self, frames: Floats) -> tuple[Floats, Boxes]:
        """The least cost about each frame's third row, and the boxes that tie for it, as mirror images do.

        Seen along that row, the hull's outline is the edges between a front face and a back one.
        """
        first, second, third = frames.transpose(1, 2, 0).copy()
        is_front = self._normals @ third > 0
        on_outline = is_front.take(self.left, axis=0) != is_front.take(self.right, axis=0)
        edges, views = np.divmod(np.flatnonzero(on_outline), len(frames))
        outline = self._edges.take(edges, axis=1)
        x, y = (np.einsum("ij,ij->j", outline, row.take(views, axis=1)) for row in (first, second))
        views, headings, sizes = _rectangles(x, y, views)
        costs = cost(np.vstack([sizes, np.ptp(third.T @ self._corners, axis=1).take(views)]).T)
        least = np.minimum.reduceat(costs, views.searchsorted(np.arange(len(frames))))
        ties = np.flatnonzero(costs <= least.take(views) * (1 + NEAR_TIE))
        return least, (costs[ties], frames[views[ties]], headings[ties])


def _rectangles(x: Floats, y: Floats, polygons: Ints) -> tuple[Ints, np.ndarray, Floats]:
    """The rectangle along each side of some convex polygons: its polygon, its heading as x + iy, and its two sizes.

    The sides (x, y) may come in any order and either way round, as a polygon's width is half the sum of their lengths
    in that direction. Each is turned by right angles into the first quadrant, and they are sorted there by heading.
    Across any heading, those before it then count with one sign and those after it with the other.
    """
    is_turned = x * y < 0
    x, y = np.abs(x), np.abs(y)
    sides = np.where(is_turned, y, x) + 1j * np.where(is_turned, x, y)
    rises = sides.imag / (x + y + TINY)  # from 0 to 1 with the heading, and quicker to find than its angle
    order = np.argsort(2 * polygons + rises)
    polygons, sides, rises, is_turned = polygons[order], sides[order], rises[order], is_turned[order]

    sums = np.zeros((2, len(sides) + 1), complex)  # running, of the plain sides and of the turned ones
    np.cumsum(sides * np.array([~is_turned, is_turned]), axis=1, out=sums[:, 1:])
    ends = sums.take(polygons.searchsorted(np.arange(polygons[-1] + 2)), axis=1)
    halves, middles = (ends[:, 1:] - ends[:, :-1]) / 2, (ends[:, 1:] + ends[:, :-1]) / 2
    diagonals = (halves - 1j * middles[::-1]).take(polygons, axis=1) + 1j * sums[::-1, 1:]
    headings = 1 - rises + 1j * rises
    return polygons, headings, (diagonals * headings.conj()).real / np.abs(headings)
