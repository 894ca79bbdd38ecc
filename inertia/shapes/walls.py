"""Splitting any solid into its wall and its core, along rays."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial import KDTree

from inertia.base.arrays import Floats, Ints
from inertia.base.errors import InertiaError
from inertia.geometry.integrals import SEAM, extent_of, vector_areas
from inertia.geometry.nearest import lengths
from inertia.geometry.rays import Hits, cast_rays
from inertia.kernels.nearest import step_to_triangle
from inertia.mass.moments import Moments, point_moments

DIRECTIONS = 3
WALL_HITS = 8_000  # for each direction
SURFACE_HITS = 40_000
WALL_NEIGHBOURS = 4
FUSED = 0.02  # of the wall: a narrower slit, as between the facets of curved parts that touch, gets no wall
EXPOSED = 1.3  # of their spacing: every place on the exposed surface is this near to a point where a ray met it
RAY_AGREEMENT = 0.02  # the rays must find the solid's exact volume this nearly


def sampled_core(vertices: Floats, faces: Ints, whole: Moments, wall: float) -> Moments | None:
    """The moments of what is over `wall` deep in the solid that has these outward faces and these exact moments."""
    vertices, faces = vertices - whole.mean, np.ascontiguousarray(faces, np.int32)
    extent = extent_of(vertices, faces)
    views = [
        replace(extent, axes=np.roll(extent.axes, turn, axis=0), spreads=np.full(3, extent.spreads[0]))
        for turn in range(DIRECTIONS)
    ]

    normals = vector_areas(vertices, faces)
    normals /= lengths(normals)[:, None] + 1e-300

    def chords(hit_count: int) -> list[_Chords]:
        casts = (cast_rays(vertices, faces, view, hit_count) for view in views)
        return [_Chords.of(hits, normals, SEAM * extent.size, FUSED * wall) for hits in casts]

    depth = _Depth(vertices, faces, chords(SURFACE_HITS), extent.area, wall)
    walls, cores = zip(*(_split(each, depth, wall) for each in chords(WALL_HITS)), strict=True)
    sampled_wall, core = (Moments.merge(each).placed(np.eye(3), whole.mean) for each in (walls, cores))
    if abs((sampled_wall.weight + core.weight) / DIRECTIONS / whole.weight - 1) > RAY_AGREEMENT:
        raise InertiaError("this body is too slender or too sparse for printed to find its wall; print each part alone")
    if core.weight <= 1e-6 * sampled_wall.weight:
        return None
    # The smaller region is taken from the rays, and the larger is what that leaves of the exact solid.
    if core.weight < sampled_wall.weight:
        return core.scaled(weight=1 / DIRECTIONS)
    return Moments.merge([whole, sampled_wall.scaled(weight=-1 / DIRECTIONS)])


@dataclass(frozen=True, eq=False)
class _Chords:
    """The stretches of parallel rays that lie in the solid, each standing for a column of this cross-section."""

    ends: Floats  # (n, 2, 3)
    faces: Ints  # (n, 2)
    section: float

    @classmethod
    def of(cls, hits: Hits, normals: Floats, touching: float, slit: float) -> "_Chords":
        gaps = np.flatnonzero(hits.distances > touching)
        rises = np.abs(normals @ hits.stride)[hits.face]
        across = hits.gaps[gaps] * (np.maximum(rises, np.roll(rises, -1))[gaps] + 1e-300)
        change = np.diff(((hits.winding[gaps] > 0) | (across < slit)).astype(int), prepend=0)
        bounds = np.column_stack([gaps[change > 0], gaps[np.flatnonzero(change < 0) - 1] + 1])
        ends = hits.points(bounds.ravel(), hits.depth[bounds.ravel()]).reshape(-1, 2, 3)
        return cls(ends, hits.face[bounds], float(1 / abs(np.linalg.det(hits.view[:3])) / np.linalg.norm(hits.stride)))


class _Depth:
    """The distance to the exposed surface: to the triangles under the nearest of many points on it."""

    def __init__(self, vertices: Floats, faces: Ints, chords: list[_Chords], area: float, wall: float) -> None:
        self.tree = KDTree(
            np.concatenate([each.ends.reshape(-1, 3) for each in chords]), 32, False, balanced_tree=False
        )
        used, self.face_of_point = np.unique(
            np.concatenate([each.faces.ravel() for each in chords]), return_inverse=True
        )
        self.spacing = np.sqrt(area / self.tree.n)
        self.limit = wall + max(wall, 6 * self.spacing)
        corners, areas = vertices[faces[used]], vector_areas(vertices, faces[used])
        self.corners, self.normals = corners.reshape(-1, 9), areas / lengths(areas)[:, None]
        widths = 2 * lengths(areas) / lengths(np.roll(corners, -1, axis=1) - corners).max(axis=1)
        # A triangle narrower than the points' spacing stands for its neighbours too, as they may have no point.
        self.reach = np.where(widths < 2 * self.spacing, self.spacing, 0)

    def __call__(self, points: Floats) -> Floats:
        """Exact near the surface, and a lower bound far from it."""
        apart, nearest = self.tree.query(points, WALL_NEIGHBOURS, distance_upper_bound=self.limit + 2 * self.spacing)
        point, rank = np.nonzero(nearest < self.tree.n)
        point, face = np.divmod(
            np.unique(point * len(self.reach) + self.face_of_point[nearest[point, rank]]), len(self.reach)
        )
        steps = np.transpose(step_to_triangle(self.corners, face, tuple(points[point].T)))
        above = np.vecdot(steps, self.normals[face])
        beside = lengths(steps - above[:, None] * self.normals[face])
        depths = np.full(len(points), self.limit)
        np.minimum.at(depths, point, np.hypot(above, np.maximum(beside - self.reach[face], 0)))
        # Part of a triangle may be hidden in the solid, and then no point is near that part.
        least = np.sqrt(np.maximum(apart[:, 0] ** 2 - (EXPOSED * self.spacing) ** 2, 0))
        return depths.clip(least, self.limit)


def _split(chords: _Chords, depth: _Depth, wall: float) -> tuple[Moments, Moments]:
    """Halve each chord until its pieces are all wall, all core, or short enough for the depth to be linear."""
    ends, depths = chords.ends, np.zeros((len(chords.ends), 2))
    walls, cores = [], []
    while len(ends):
        length = np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1)
        # The depth changes no faster than the position does.
        settled = (np.abs(depths.sum(axis=1) - 2 * wall) >= length) | (length <= max(wall / 2, 2 * depth.spacing))
        settled &= (depths.max(axis=1) > 0) | (length <= 2 * wall)
        order = np.argsort(depths[settled], axis=1)
        shallow, deep = np.take_along_axis(ends[settled], order[..., None], axis=1).transpose(1, 0, 2)
        least, most = np.sort(depths[settled], axis=1).T
        share = (np.clip(wall, least, most) - least) / np.where(most > least, most - least, 1)
        crossing = shallow + np.where(most <= wall, 1, share)[:, None] * (deep - shallow)
        walls.append(np.stack([shallow, crossing], axis=1))
        cores.append(np.stack([crossing, deep], axis=1))
        ends, depths = ends[~settled], depths[~settled]
        middles = ends.mean(axis=1)
        ends, depths = _halves(ends, middles), _halves(depths, depth(middles))
    return _column_moments(np.concatenate(walls), chords.section), _column_moments(
        np.concatenate(cores), chords.section
    )


def _halves(pairs: Floats, middles: Floats) -> Floats:
    return np.concatenate([np.stack([pairs[:, 0], middles], axis=1), np.stack([middles, pairs[:, 1]], axis=1)])


def _column_moments(ends: Floats, section: float) -> Moments:
    """Two Gauss points on each segment give its moments exactly."""
    middles, spans = ends.mean(axis=1), ends[:, 1] - ends[:, 0]
    points = np.concatenate([middles - spans / np.sqrt(12), middles + spans / np.sqrt(12)])
    return point_moments(points, np.tile(section * np.linalg.norm(spans, axis=1) / 2, 2))
