"""Where a convex body ends up when it topples slowly, without slipping or bouncing.

Take the direction of down, as the body sees it, as a point on the unit sphere. The height of the centre of mass is a
landscape on that sphere, and the body slides down it: it pivots on a corner, then on an edge, and stops on a face.
A saddle is an edge on which it balances. The ridges that climb from the saddles enclose each stable face's basin, whose
area is the chance of ending there.
"""

import numpy as np

from inertia.base.arrays import Floats, Ints
from inertia.geometry.frames import cross
from inertia.geometry.topology import grouped
from inertia.poses.placing.outline import Hull, unit


def basins(hull: Hull, centers: Floats) -> tuple[Floats, Ints, Ints]:
    """For these centres of mass together: each face's chance; the sides that are saddles; and, in two rows, the faces
    on which the body stops if it falls one way or the other from each saddle."""
    land, count = _Landscape(hull, centers), len(hull.faces)
    sides = np.flatnonzero(land.is_hinge & land.holds & land.holds[land.twins] & (land.tails < land.heads))
    both, stops = np.concatenate([sides, land.twins[sides]]), land.stops()
    ends, chances = stops[both // 3].reshape(2, -1), np.zeros(len(stops))
    parting = np.tile(ends[0] != ends[1], 2)
    both, near, far = both[parting], ends.ravel()[parting], ends[::-1].ravel()[parting]
    # Each ridge has one basin on its left and one on its right. Their areas are sums of signed triangles.
    ridge, start, stop = land.climb(unit(foot_of(*land.arms[[land.tails[both], land.heads[both]]])), land.heads[both])
    across = cross(start, stop)
    for faces, sign in ((near[ridge], 1), (far[ridge], -1)):
        apex = land.normals[faces]
        cosines = 1 + np.vecdot(apex, start + stop) + np.vecdot(start, stop)
        angles = 2 * np.arctan2(np.vecdot(apex, across), cosines)  # Van Oosterom and Strackee, 1983
        chances += np.bincount(faces, sign * angles / (4 * np.pi), len(chances))
    chances[chances < -1e-6] += 1  # a basin that holds its face's opposite comes out short by the whole sphere
    chances = chances.reshape(-1, count).clip(0)
    alone = ~chances.any(axis=1)  # with one stable face there are no ridges
    chances[alone, stops[::count][alone] % count] = 1
    return chances.mean(axis=0), sides % (3 * count), ends % count


def foot_of(tails: Floats, heads: Floats) -> Floats:
    """The point of each line that is nearest to the origin."""
    along = unit(heads - tails)
    return tails - np.vecdot(tails, along)[:, None] * along


def _dot(first: Floats, second: Floats) -> Floats:
    return np.einsum("ij,ij->i", first, second)


class _Landscape:
    """A copy of the hull about each centre, numbered one after another."""

    def __init__(self, hull: Hull, centers: Floats) -> None:
        copies = np.arange(len(centers))[:, None]
        self.arms = (hull.joggled - centers[:, None]).reshape(-1, 3)
        self.tails = (hull.tails + len(hull.joggled) * copies).ravel()
        self.twins = (hull.twins + len(hull.twins) * copies).ravel()
        self.heads, self.normals = self.tails[self.twins], np.tile(hull.normals, (len(centers), 1))
        tails = self.arms.take(self.tails, axis=0)
        self.edges = self.arms.take(self.heads, axis=0) - tails
        self.across = cross(tails, self.edges)
        self.rises = _dot(self.edges, tails)  # positive if the edge leads away from the centre
        self.is_hinge = (self.rises < 0) & (self.rises[self.twins] < 0)  # the centre lies between its ends
        self.holds = _dot(self.across, self.normals.repeat(3, axis=0)) > 0  # the centre is on its face's side
        self._upward, self._downward = self._by_corner(self.rises > 0), self._by_corner(self.rises < 0)

    def _by_corner(self, chosen: np.ndarray) -> tuple[Ints, Ints, Ints]:
        """The chosen sides in order of their tails, and for each corner where its own start and how many they are."""
        sides = np.flatnonzero(chosen)
        counts = np.bincount(self.tails[sides], minlength=len(self.arms))
        return sides[grouped(self.tails[sides])], counts.cumsum() - counts, counts

    def _pivot(self, downs: Floats, corners: Ints, sign: int) -> tuple[Floats, Ints]:
        """Turn about each corner, to raise or lower the centre, until an edge touches. Gives down, and that side."""
        sides, starts, counts = self._upward if sign > 0 else self._downward
        counts = counts[corners]
        first = counts.cumsum() - counts
        shifts = (starts[corners] - first).repeat(counts)
        tried = sides[np.arange(len(shifts)) + shifts]
        travel = _dot(self.edges.take(tried, axis=0), downs.repeat(counts, axis=0)) / self.rises[tried]
        nearest = (np.maximum if sign > 0 else np.minimum).reduceat(travel, first)
        touching = np.maximum.reduceat(tried * (travel == nearest.repeat(counts)), first)
        return unit(downs - nearest[:, None] * self.arms.take(corners, axis=0)), touching

    def climb(self, downs: Floats, corners: Ints) -> tuple[Ints, Floats, Floats]:
        """The arcs that lead uphill from these places: which place each belongs to, and where it starts and stops."""
        ridge, summits = np.arange(len(corners)), unit(self.arms)
        arcs = [(ridge[:0], downs[:0], downs[:0])]
        while len(ridge):
            stops, goes_on = summits.take(corners, axis=0), self._upward[2][corners].nonzero()[0]
            arcs.append((ridge, downs, stops))
            downs, sides = self._pivot(downs.take(goes_on, axis=0), corners[goes_on], 1)
            stops[goes_on], ridge, corners = downs, ridge[goes_on], self.heads[sides]
        ridge, starts, stops = map(np.concatenate, zip(*arcs, strict=True))
        return ridge, starts, stops

    def stops(self) -> Ints:
        """The stable face that each face leads to."""
        following = self._following()
        for _ in range(len(following).bit_length()):
            following = following[following]
        return following

    def _following(self) -> Ints:
        """For each face, the next that comes to lie on the ground; itself, if it is stable."""
        twins, following = self.twins, np.arange(len(self.normals))
        over = np.flatnonzero(self.is_hinge & ~self.holds)
        following[over // 3] = twins[over] // 3
        is_pivoting = ~(self.holds[::3] & self.holds[1::3] & self.holds[2::3])
        is_pivoting[over // 3] = False
        faces = np.flatnonzero(is_pivoting)
        corners = self.tails.reshape(-1, 3)[faces]
        corners = corners[np.arange(len(faces)), np.vecdot(self.arms, self.arms)[corners].argmin(axis=1)]
        downs = self.normals[faces]
        while len(faces):  # each corner is nearer to the centre than the last
            downs, sides = self._pivot(downs, corners, -1)
            following[faces] = np.where(_dot(downs, self.across.take(sides, axis=0)) > 0, sides, twins[sides]) // 3
            goes_on = ~self.is_hinge[sides]
            faces, downs, corners = faces[goes_on], downs.compress(goes_on, axis=0), self.heads[sides[goes_on]]
        return following
