"""The plane through each point's nearest neighbours."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from inertia.base.arrays import Floats, Ints
from inertia.base.threads import map_blocks

PATCH_NEIGHBOURS = 12
PLANAR = 0.3  # a flat patch is thinner than this share of its width
PATCH_REACH = 1.7  # times the usual radius; a crowd of strays seldom fills half of a patch this small
TWIN = 0.35  # by chance, one point in eight of a surface has a neighbour this much nearer than the next
PAIRS_TRIED = 500
QUERY_BLOCK = 1 << 10  # places; about a millisecond of work, which pays for handing it to a thread


def point_tree(points: Floats) -> KDTree:
    """With these options it is built and searched a third faster, most of all from places far off the surface."""
    return KDTree(points, leafsize=32, compact_nodes=False, balanced_tree=False)


def in_blocks(work: Callable[[np.ndarray], tuple[np.ndarray, ...]], rows: np.ndarray) -> list[np.ndarray]:
    """The arrays that `work(rows)` gives, made on all cores."""
    blocks = map_blocks(lambda block: work(rows[block]), max(len(rows), 1), QUERY_BLOCK)
    return [np.concatenate(parts) for parts in zip(*blocks, strict=True)]


@dataclass(frozen=True, eq=False)
class LocalPlanes:
    """One row for each point. A normal may point either way."""

    neighbours: Ints  # nearest first, without the point itself
    radii: Floats  # to the farthest of them
    normals: Floats
    middles: Floats
    thicknesses: Floats  # the neighbours' standard deviation along the normal
    widths: Floats  # and along the narrower direction in the plane

    @property
    def flat(self) -> np.ndarray:
        return self.thicknesses <= PLANAR * self.widths


def local_planes(points: Floats, tree: KDTree) -> LocalPlanes:
    """The neighbours are rows of the tree's data. The nearest is left out, as it may be the point itself."""

    def fit(points: Floats) -> tuple[np.ndarray, ...]:
        distances, rows = tree.query(points, PATCH_NEIGHBOURS + 1)
        arms = tree.data.take(rows[:, 1:], axis=0) - points[:, None]
        middles = np.einsum("nki->ni", arms) / PATCH_NEIGHBOURS
        arms -= middles[:, None]
        variances, axes = np.linalg.eigh(arms.mT @ arms / PATCH_NEIGHBOURS)
        normals, spreads = axes[:, :, 0], np.sqrt(variances.clip(0))
        return rows[:, 1:], distances[:, -1], normals, points + middles, spreads[:, 0], spreads[:, 1]

    return LocalPlanes(*in_blocks(fit, points))


def patchwise(tree: KDTree, distances: Floats, limit: float, area: float) -> Floats:
    """How far off a surface each of the tree's points is with most of its neighbours, or 0 if that is within the limit.

    Noise and strays leave single points off, but a wrong pose or another shape leaves whole patches.
    """
    rows, shared = np.flatnonzero(distances > limit), np.zeros(tree.n)
    reach = PATCH_REACH * np.sqrt(PATCH_NEIGHBOURS * area / (np.pi * tree.n))
    near = tree.query(tree.data[rows], PATCH_NEIGHBOURS + 1, distance_upper_bound=reach)[1]
    around = np.append(distances, 0)[near]  # a neighbour that is out of reach counts as 0
    shared[rows] = np.minimum(distances[rows], np.median(around, axis=1))
    return np.where(shared > limit, shared, 0)


def are_paired(first: Floats, second: Floats) -> bool:
    """Whether most points of the first have a twin in the second, far nearer than any other point."""
    distances = point_tree(second).query(subsample(first, PAIRS_TRIED), 2)[0]
    return bool(np.mean(distances[:, 0] < TWIN * distances[:, 1]) > 0.5)


def subsample(points: Floats, count: int) -> Floats:
    """At most this many distinct points, in a random order that is the same on every run."""
    rng = np.random.default_rng(0)
    chosen = points[rng.choice(len(points), min(count, len(points)), replace=False)]
    return chosen[np.sort(np.unique(chosen @ rng.normal(size=3), return_index=True)[1])]
