"""Sampling a surface's inside with a grid of parallel rays."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from inertia.base.arrays import Floats, Ints
from inertia.base.threads import map_blocks
from inertia.geometry.crossings import cast, hit_order, survey_terms, tally
from inertia.geometry.integrals import TRIANGLE_BLOCK, Extent, block_sums, vector_areas
from inertia.geometry.topology import Mask, grouped
from inertia.kernels.rays import HITS_PER_SECOND, ROW, Crossings, cast_compiled, hit_order_compiled, tally_compiled
from inertia.kernels.switch import choose
from inertia.kernels.tiles import dot, normal_of

# The grid is spaced to give this many hits, so a sparse scene gets its rays where its parts are.
# Each ray hits a convex body twice.
COARSE = 2 * 128**2
FINE_RAY_COUNT = 2 * 700**2

STRAY_DISTANCE = 1.5  # of the body's size: a face further than this from its centre is a stray
PARALLEL = 0.95  # the least cosine between faces that lie on each other
MAX_STRETCH = 1e7  # of a thin body; more would make rounding look like thickness
OFF_CENTER = (0.3183, 0.5772, 0)  # of the spacing, so that no ray meets a centre of symmetry
SPARE_ROOM = 1.2  # over the hits that the area predicts, so that a second cast is rare
VISITS_PER_HIT, VISITS_PER_FACE = 400, 100  # bound the rows scanned, as slivers cross many and catch few rays
MAX_REACH = 2**30  # rows and columns, so that a ray's number fits in 64 bits

# No edge or face of a part that is square to its principal axes lines up with this frame.
RAY_TILT = np.linalg.qr([[0.8321, 0.3719, 0.4137], [-0.2903, 0.9151, -0.6173], [-0.4729, 0.1567, 0.6691]])[0]
RAY_TILT *= np.sign(np.linalg.det(RAY_TILT))


@dataclass(frozen=True, eq=False)
class Hits:
    """Where rays cross a surface, ray by ray and in order of depth. Gap k runs from hit k to the next."""

    view: Floats  # three axes in which the rays are at whole numbers, and their origin
    ray: Ints
    depth: Floats
    face: Ints
    step: Ints  # the change in winding number
    strays: bool  # whether faces lie so far out that a part too small for the rays could matter

    @cached_property
    def gaps(self) -> Floats:
        """Their lengths in the view. The one after a ray's last hit is infinite."""
        gaps = np.full(len(self.depth), np.inf)
        np.subtract(self.depth[1:], self.depth[:-1], out=gaps[:-1], where=self.ray[1:] == self.ray[:-1])
        return np.maximum(gaps, 0)

    @cached_property
    def winding(self) -> Ints:
        """The winding number in each gap. A closed surface brings it back to 0 at the end of each ray."""
        return np.cumsum(self.step, dtype=np.int32)

    @cached_property
    def volumes(self) -> Floats:
        """The volume that each gap stands for, and 0 past a ray's end."""
        return np.where(np.isinf(self.gaps), 0, self.gaps) / np.linalg.det(self.view[:3])

    @cached_property
    def stride(self) -> Floats:
        """The movement in space for a depth of 1."""
        return np.linalg.inv(self.view[:3])[:, 2].astype(float)

    @property
    def distances(self) -> Floats:
        """The gaps' lengths in space."""
        return self.gaps * np.linalg.norm(self.stride)

    def points(self, hits: Ints, depths: Floats) -> Floats:
        """Positions in space at these depths on the rays of these hits."""
        rows, columns = np.divmod(self.ray[hits] + ROW // 2, ROW)
        return np.column_stack([columns - ROW // 2, rows, depths]) @ np.linalg.inv(self.view[:3]).T + self.view[3]

    def as_points(self, weights: Floats) -> tuple[Floats, Floats]:
        """Each gap that has a weight as two weighted points, at Gauss's places, which keep its first three moments."""
        gaps = np.flatnonzero(weights)
        depths = self.depth[gaps, None] + self.gaps[gaps, None] * (0.5 + np.array([-1, 1]) / np.sqrt(12))
        return self.points(gaps.repeat(2), depths.ravel()), weights[gaps].repeat(2) / 2

    def areas(self, vertices: Floats, faces: Ints) -> Floats:
        """The area that each hit stands for."""
        normals = vector_areas(vertices, faces)
        areas, shadows = np.linalg.norm(normals, axis=1), np.abs(normals @ np.cross(self.view[0], self.view[1]))
        # Without the floor, one ray that grazes a face would stand for more than the whole face.
        floor = np.minimum(shadows.sum() / areas.sum() * areas / 10, 1)
        return areas[self.face] / np.maximum(shadows, floor + 1e-300)[self.face]

    def filled(self, regions: Ints | None) -> Mask:
        """Whether each gap holds material. Without `regions`, that is where the winding number is not 0.

        A face's region is 2n if it bounds part n, and 2n + 1 if it bounds a cavity in that part. A region counts once
        however often it winds, and there is material where more parts are than hollows.
        """
        if regions is None or not np.ptp(regions):
            return np.not_equal(self.winding, 0)
        region = regions[self.face]
        order = grouped(region)
        entered = np.empty(len(order), np.int8)
        entered[order] = np.diff((np.cumsum(self.step[order]) != 0).astype(np.int8), prepend=0)
        return np.cumsum(np.where(region & 1, -entered, entered)) > 0

    def on_the_next(self, vertices: Floats, faces: Ints, near: Ints, touching: float) -> Mask:
        """Whether these hits' faces lie on the next hits'. Two that only meet at an edge are near, but not parallel."""
        one, other = (vector_areas(vertices, faces[self.face[hit]]) for hit in (near, near + 1))
        sizes = np.linalg.norm(one, axis=1)
        parallel = np.vecdot(one, other) * self.step[near] * self.step[near + 1]
        close = self.gaps[near] * np.abs(one @ self.stride) <= touching * sizes
        return np.logical_and(close, parallel > PARALLEL * sizes * np.linalg.norm(other, axis=1))

    def turned(self, flips: Ints) -> "Hits":
        """The hits after turning each face whose entry in `flips` is -1."""
        return replace(self, step=self.step * flips[self.face])


@dataclass(frozen=True, eq=False)
class Cast:
    """The hits as they were found, face by face. A clean mesh is known by their sums, and needs no `Hits`."""

    view: Floats
    crossings: Crossings
    order: Ints
    strays: bool

    def hits(self) -> Hits:
        (ray, depth, face, step), order = self.crossings, self.order.astype(np.intp, copy=False)
        return Hits(self.view, ray[order], depth[order], face[order], step[order], self.strays)

    def tally(self, touching: float) -> tuple[float, float, int]:
        """A closed surface's signed volume, how much that miscounts, and how often two hits touch in open space."""
        _, depth, _, step = self.crossings
        across, up, away, _ = self.view.tolist()
        along = normal_of((0, 0, 0), across, up)
        cell = 1 / dot(along, away)
        stride = cell * math.hypot(*along)  # the length of a depth of 1
        loop = choose(tally, tally_compiled, len(depth) / HITS_PER_SECOND)
        inside, excess, sheets = loop(self.order, depth, step, touching / stride)
        return inside * cell, excess * cell, sheets


def cast_rays(vertices: Floats, faces: Ints, extent: Extent, hit_count: int) -> Hits:
    """About `hit_count` hits."""
    return cast_through(vertices, faces, extent, hit_count).hits()


def cast_through(vertices: Floats, faces: Ints, extent: Extent, hit_count: int) -> Cast:
    """The body is stretched to equal spreads first, which changes no winding number."""
    spreads = np.maximum(extent.spreads, extent.spreads[0] / MAX_STRETCH)
    view = np.vstack([RAY_TILT @ (extent.axes / spreads[:, None]), extent.center])
    surveys = block_sums(
        survey_terms, vertices, faces, extent.center, np.append(view[:2], STRAY_DISTANCE * extent.size)
    )
    areas, heights, reaches, strays = surveys.T[:4].tolist()
    spacing = max(
        math.sqrt(sum(areas) / hit_count),
        sum(heights) / (VISITS_PER_HIT * hit_count + VISITS_PER_FACE * len(faces)),
        math.sqrt(max(reaches)) / MAX_REACH,
    )
    view[:2] /= spacing
    view[3] += (OFF_CENTER @ RAY_TILT * (spacing * spreads)) @ extent.axes
    caster = choose(cast, cast_compiled, (hit_count + 2 * (sum(heights) / spacing + len(faces))) / HITS_PER_SECOND)

    def cast_block(rows: slice) -> Crossings:
        room = int(SPARE_ROOM * areas[rows.start // TRIANGLE_BLOCK] / spacing**2) + 1024
        ray, depth, face, step = caster(vertices, faces[rows].view(np.uint32), view, room)
        face += rows.start
        return ray, depth, face, step

    blocks = map_blocks(cast_block, len(faces), TRIANGLE_BLOCK)
    ray, depth, face, step = blocks[0] if len(blocks) == 1 else map(np.concatenate, zip(*blocks, strict=True))
    order = choose(hit_order, hit_order_compiled, len(ray) / HITS_PER_SECOND)(ray, depth)
    return Cast(view, (ray, depth, face, step), order, any(strays))
