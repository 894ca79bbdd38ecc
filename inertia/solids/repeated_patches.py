"""Patches that a mesh holds more than once, with different vertices."""

import numpy as np
from scipy.spatial import KDTree

from inertia.base.arrays import Floats, Ints
from inertia.geometry.integrals import vector_areas
from inertia.geometry.rays import TILT
from inertia.geometry.topology import Edges, components, flipped

FOLDED = -0.9999  # the cosine between the front and the back of a sheet, where they meet at its rim
ALIKE = 2e-5  # of a patch's size; text files round the vertices that were added to one copy
MAX_UNLIKE = 1e-3  # of its size, however coarse the coordinates are
NEIGHBOURS = 4  # that each patch is compared with; more copies than that still join, link by link


def meshed_alike(vertices: Floats, faces: Ints, edges: Edges, touching: float) -> Ints | None:
    """The faces with every copy of a patch meshed as the first is, so that they repeat; None if there are no copies.

    Copies meet other patches along the same edges, and have the same area, centroid and tilted box. No ray has to
    find them, so they may be of any size.
    """
    normals = vector_areas(vertices, faces)
    areas = np.linalg.norm(normals, axis=1)
    one, other = (side // 3 for side in edges.pairs())
    unfolded = np.vecdot(normals[one], normals[other]) >= FOLDED * areas[one] * areas[other]
    patch = components(len(faces), one[unfolded], other[unfolded])
    counts = np.bincount(patch)
    if len(counts) < 2:
        return None
    order, starts = np.argsort(patch, kind="stable"), np.cumsum(counts) - counts
    corners = (vertices - vertices[faces[0, 0]]) @ TILT.T
    corners, normals, areas, patch_in_order = (
        corners[faces[order].T],
        normals[order] @ TILT.T,
        areas[order],
        patch[order],
    )
    low, high = np.minimum.reduceat(corners.min(axis=0), starts), np.maximum.reduceat(corners.max(axis=0), starts)
    middles, area = corners.mean(axis=0) - low[patch_in_order], np.add.reduceat(areas, starts)
    centroids = np.add.reduceat(middles * areas[:, None], starts) / np.where(area > 0, area, 1)[:, None]
    sizes = np.linalg.norm(high - low, axis=1)

    crowded = np.flatnonzero(edges.sides[edges.edge] > 2)
    # Sums of random numbers, one for each edge, are equal only for the same edges.
    outlines = np.zeros(len(counts), np.int64)
    tags = np.random.default_rng(0).integers(2**62, size=len(edges.sides))
    np.add.at(outlines, patch[crowded // 3], tags[edges.edge[crowded]])
    tolerances = np.minimum(ALIKE * sizes + touching, MAX_UNLIKE * sizes)
    model = _first_alike(np.column_stack([low, high, centroids, np.sqrt(area)]), tolerances, outlines)
    copied = (model != np.arange(len(counts))) & (counts + counts[model] > 2)
    if not copied.any():
        return None

    # An open patch's side shows in its vector area, and a closed one's in its volume.
    volumes = np.add.reduceat(np.vecdot(middles - centroids[patch_in_order], normals), starts)
    facing = np.column_stack([np.add.reduceat(normals, starts), volumes / sizes])
    opposed = np.vecdot(facing, facing[model]) < 0
    lengths = counts[model] * copied
    copy = np.repeat(np.arange(len(counts)), lengths)
    places = np.arange(len(copy)) - (np.cumsum(lengths) - lengths)[copy] + starts[model[copy]]
    return np.concatenate([faces[~copied[patch]], flipped(faces[order[places]], opposed[copy])])


def _first_alike(marks: Floats, tolerances: Floats, keys: Ints) -> Ints:
    """For each row, the first that has its key and, within its tolerance, its marks."""
    distances, nearest = KDTree(marks).query(marks, k=NEIGHBOURS, p=np.inf, distance_upper_bound=tolerances.max())
    row, column = np.nonzero(distances <= tolerances[:, None])
    match = nearest[row, column]
    same = keys[row] == keys[match]
    group = components(len(marks), row[same], match[same])
    return np.unique(group, return_index=True)[1][group]
