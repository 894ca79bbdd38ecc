"""What a scan is fitted to: a surface or another scan, as surfels about a centre and at radius 1."""

from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np
from scipy.spatial import KDTree

from inertia.base.arrays import TINY, Floats, Ints
from inertia.geometry.nearest import lengths
from inertia.poses.scans.patches import PATCH_NEIGHBOURS, in_blocks, local_planes, point_tree, subsample
from inertia.poses.scans.strays import FEWEST_POINTS, isolated, with_far_clumps
from inertia.poses.search.unit_shape import UnitShape

MESH_SURFELS = 6000
SURFEL_RADIUS = 0.8  # of the spacing: discs this wide leave few gaps
APPROXIMATE = 0.5  # a rough search may return a disc that is this much farther than the nearest
NEAREST_SURFELS = 4  # at an edge, the nearest point of a scan may be on the other face

# The flattest patches show the noise alone. With noise of σ, this share of them are under this many σ thick.
FLATTEST, THICKNESS_PER_NOISE = 0.1, 0.58
SHEET_THICKNESS = 0.42  # of their width: the flattest patches of points that fill a volume are thicker than this


@dataclass(frozen=True, eq=False)
class Surfels:
    """Small discs of a surface, in random order. Each has a centre, and a normal."""

    points: Floats
    normals: Floats
    area: float
    has_outside: bool = field(default=False, kw_only=True)  # if so, the normals point to it

    def outward(self, cosines: Floats) -> Floats:
        """Cosines with its normals. Where it has no outside, either side may be the front."""
        return cosines if self.has_outside else np.abs(cosines)

    def normals_at(self, places: Floats) -> Floats:
        """For places on the surface. The nearest disc may be on another face, so take the one in whose plane it is."""
        rows = self._nearest(places, NEAREST_SURFELS)
        heights = np.abs(np.vecdot(self.points.take(rows, 0) - places[:, None], self.normals.take(rows, 0)))
        return self.normals[rows[np.arange(len(rows)), heights.argmin(axis=1)]]

    @cached_property
    def tree(self) -> KDTree:
        return KDTree(self.points, balanced_tree=False)

    @property
    def spacing(self) -> float:
        return float(np.sqrt(self.area / len(self.points)))

    @cached_property
    def axes(self) -> Floats:
        """The principal axes, as the rows of a rotation."""
        axes = np.linalg.eigh(np.cov(self.points.T))[1].T
        return np.asarray(axes * np.sign(np.linalg.det(axes)))

    def rough_steps(self, places: Floats) -> Floats:
        """From places of shape (..., 3) to the disc of a near point."""
        return self._steps_to(self._nearest(places, 1, APPROXIMATE)[..., 0], places)

    def steps(self, places: Floats) -> Floats:
        """To the surface, as well as it is known."""
        steps = self._steps_to(self._nearest(places, NEAREST_SURFELS), places[..., None, :])
        return np.take_along_axis(steps, lengths(steps).argmin(axis=-1)[..., None, None], axis=-2)[..., 0, :]

    def _nearest(self, places: Floats, count: int, eps: float = 0.0) -> Ints:
        rows = in_blocks(partial(self.tree.query, k=count, eps=eps), places.reshape(-1, 3))[1]
        return rows.reshape(*places.shape[:-1], count)

    def _steps_to(self, rows: np.ndarray, places: Floats) -> Floats:
        arms, normals = self.points.take(rows, axis=0) - places, self.normals.take(rows, axis=0)
        down = np.einsum("...i,...i", arms, normals)[..., None] * normals
        across = arms - down
        rim = SURFEL_RADIUS * self.spacing + TINY
        return down + across * (1 - rim / np.maximum(lengths(across), rim))[..., None]


@dataclass(frozen=True, eq=False)
class MeshSurfels(Surfels):
    shape: UnitShape

    @classmethod
    def of(cls, shape: UnitShape, count: int = MESH_SURFELS) -> "MeshSurfels":
        points, faces = shape.samples(count)
        normals = shape.vector_areas[faces]
        normals[~normals.any(axis=1)] = 0, 0, 1  # on a wire, or a point mass
        normals /= lengths(normals)[:, None]
        return cls(points, normals, float(shape.areas.sum()), shape, has_outside=shape.dimension == 3)

    def steps(self, places: Floats) -> Floats:
        return self.shape.tree.steps(places)


class Scan:
    """Some of a scan's points, without the plain strays. Lengths are in the scan's own unit."""

    @classmethod
    def of(cls, positions: Floats, count: int) -> "Scan | None":
        """None if too few of the points are distinct."""
        points = subsample(positions, count)
        return cls(positions, points) if len(points) >= FEWEST_POINTS else None

    def __init__(self, positions: Floats, points: Floats) -> None:
        self.positions = positions
        patches = local_planes(points, point_tree(points))
        kept = ~with_far_clumps(points, isolated(patches, patches))
        self.center = points[kept].mean(axis=0)
        self._arms, self._normals, self.flat = points[kept] - self.center, patches.normals[kept], patches.flat[kept]
        self.radius = float(lengths(self._arms).max())
        self.area = float(np.pi * np.median(patches.radii[kept]) ** 2 / PATCH_NEIGHBOURS * kept.sum())
        self.is_surface = bool((patches.thicknesses < SHEET_THICKNESS * patches.widths)[kept].mean() > FLATTEST)
        # No pose enters this estimate of the noise, so a bad fit cannot pass for a noisy one.
        self.roughness = float(np.quantile(patches.thicknesses[kept], FLATTEST)) / THICKNESS_PER_NOISE

    def surfels(self, unit: float, hand: int = 1) -> Surfels:
        """About its centre, with `unit` as the length 1. A `hand` of −1 gives the mirror image."""
        return Surfels(hand * self._arms / unit, self._normals, self.area / unit**2)
