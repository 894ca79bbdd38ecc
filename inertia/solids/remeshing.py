"""Giving the same triangles to every copy of a polygon or a patch, so that the spare ones can be dropped."""

import numpy as np

from inertia.base.arrays import Floats, Ints
from inertia.base.ranges import ranges
from inertia.geometry.integrals import vector_areas
from inertia.geometry.rays import RAY_TILT
from inertia.geometry.topology import Edges, Mask, components, flipped, label_rows

WARPED_QUAD = 0.7  # the cosine of 45°: a warped quad bends less along its diagonal, and a solid's own edge bends more

FOLDED = -0.9999  # the cosine between the front and the back of a sheet, where they meet at its rim
ALIKE = 2e-5  # of a patch's size; text files round the vertices that were added to one copy
MAX_UNLIKE = 1e-3  # of its size, however coarse the coordinates are
PATCH_NEIGHBOURS = 4  # that each patch is compared with; more copies than that still join, link by link


def cut_alike(vertices: Floats, faces: Ints, edges: Edges, bend: float = WARPED_QUAD) -> Ints | None:
    """The faces with every copy of a polygon cut as the first is, so that they repeat; None if they all are.

    Exporters often cut the front and the back of a two-sided quad along different diagonals. `bend` is the cosine of
    the sharpest bend within a polygon.
    """
    if edges.sides.max(initial=0) <= 2:
        return None
    normals = vector_areas(vertices, faces)
    areas = np.linalg.norm(normals, axis=1)
    first, second = edges.pairs()
    one, other = first // 3, second // 3
    flat = np.vecdot(normals[one], normals[other]) > bend * areas[one] * areas[other]
    flat &= edges.tail[first] != edges.tail[second]
    polygon = components(len(faces), one[flat], other[flat])
    count, of_side = polygon.max() + 1, polygon.repeat(3)

    outline = np.ones(len(of_side), bool)
    outline[first[flat]] = outline[second[flat]] = False
    corners = label_rows(np.column_stack([of_side, edges.tail]))[1]
    outlines = _set_hashes(of_side[outline], edges.edge[outline], count)
    corner_sets = _set_hashes(of_side[corners], edges.tail[corners], count)
    counts = np.bincount(polygon)
    labels, first_rows = label_rows(np.column_stack([outlines, corner_sets, counts]))
    model = first_rows[labels]
    # Two that meet nothing else are a thin solid.
    copied = (model != np.arange(count)) & (np.bincount(of_side, edges.sides[edges.edge] > 2) > 0) & (counts > 1)
    if not copied.any():
        return None

    order, starts = np.argsort(polygon, kind="stable"), np.cumsum(counts) - counts
    facing = np.add.reduceat(normals[order], starts)
    recut = faces.copy()
    recut[order[copied[polygon[order]]]] = _faces_of_models(faces[order], counts, model, copied, facing)
    return recut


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
    corners = (vertices - vertices[faces[0, 0]]) @ RAY_TILT.T
    corners, normals = corners[faces[order].T], normals[order] @ RAY_TILT.T
    areas, patch_in_order = areas[order], patch[order]
    low, high = np.minimum.reduceat(corners.min(axis=0), starts), np.maximum.reduceat(corners.max(axis=0), starts)
    middles, area = corners.mean(axis=0) - low[patch_in_order], np.add.reduceat(areas, starts)
    centroids = np.add.reduceat(middles * areas[:, None], starts) / np.where(area > 0, area, 1)[:, None]
    sizes = np.linalg.norm(high - low, axis=1)

    crowded = np.flatnonzero(edges.sides[edges.edge] > 2)
    outlines = _set_hashes(patch[crowded // 3], edges.edge[crowded], len(counts))
    tolerances = np.minimum(ALIKE * sizes + touching, MAX_UNLIKE * sizes)
    model = _first_alike(np.column_stack([low, high, centroids, np.sqrt(area)]), tolerances, outlines)
    copied = (model != np.arange(len(counts))) & (counts + counts[model] > 2)
    if not copied.any():
        return None

    # An open patch's side shows in its vector area, and a closed one's in its volume.
    volumes = np.add.reduceat(np.vecdot(middles - centroids[patch_in_order], normals), starts)
    facing = np.column_stack([np.add.reduceat(normals, starts), volumes / sizes])
    return np.concatenate([faces[~copied[patch]], _faces_of_models(faces[order], counts, model, copied, facing)])


def _set_hashes(sets: Ints, members: Ints, count: int) -> Ints:
    """For each of `count` sets, a sum of random numbers, one for each member. Only equal sets have equal sums."""
    sums = np.zeros(count, np.int64)
    np.add.at(sums, sets, np.random.default_rng(0).integers(2**62, size=int(members.max(initial=0)) + 1)[members])
    return sums


def _faces_of_models(faces: Ints, counts: Ints, model: Ints, copied: Mask, facing: Floats) -> Ints:
    """For each copy, the faces of its model, turned to face as the copy does. `faces` come `counts` to a piece."""
    starts = (np.cumsum(counts) - counts)[model]
    copy, places = ranges(starts, starts + counts[model] * copied)
    return flipped(faces[places], (np.vecdot(facing, facing[model]) < 0)[copy])


def _first_alike(marks: Floats, tolerances: Floats, keys: Ints) -> Ints:
    """For each row, the first that has its key and, within its tolerance, its marks."""
    from scipy.spatial import KDTree  # only now, as a thin wall needs the rest of this file

    distances, nearest = KDTree(marks).query(marks, k=PATCH_NEIGHBOURS, p=np.inf, distance_upper_bound=tolerances.max())
    row, column = np.nonzero(distances <= tolerances[:, None])
    match = nearest[row, column]
    same = keys[row] == keys[match]
    group = components(len(marks), row[same], match[same])
    return np.unique(group, return_index=True)[1][group]
