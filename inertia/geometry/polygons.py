"""Polygons into triangles."""

from collections import Counter
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inertia.base.arrays import Floats, Ints
from inertia.base.threads import map_blocks
from inertia.geometry.topology import loops_of

FOLD = 1e-13  # of a polygon's area: a triangle that faces backward by less is rounding


def triangulate(vertices: NDArray[Any], corners: Ints, sizes: Ints) -> tuple[Ints, Ints]:
    """Triangles wound as their polygons are, and the polygon of each. `corners` holds one polygon after another.

    >>> dart = np.array([[0, 0, 0], [2, 1, 0], [4, 0, 0], [2, 3, 0]])
    >>> triangulate(dart, np.arange(4), np.array([4]))[0].tolist()
    [[1, 2, 3], [1, 3, 0]]
    """
    if len(corners) == 3 * len(sizes):
        return corners.reshape(-1, 3), np.arange(len(sizes))
    starts = np.cumsum(sizes) - sizes
    faces, polygons = [], []
    order = np.argsort(sizes, kind="stable")
    for group in np.split(order, np.flatnonzero(np.diff(sizes[order])) + 1):
        size = int(sizes[group[0]])
        rings = corners[starts[group, None] + np.arange(size)]
        blocks = map_blocks(lambda rows, rings=rings: _split(vertices, rings[rows]), len(rings), 1 << 13)  # type: ignore[misc]
        faces += [block.reshape(-1, 3) for block in blocks]
        polygons.append(np.repeat(group, size - 2))
    polygon_of_face = np.concatenate(polygons)
    in_file_order = np.argsort(polygon_of_face, kind="stable")
    return np.concatenate(faces)[in_file_order], polygon_of_face[in_file_order]


def _split(vertices: NDArray[Any], rings: Ints) -> Ints:
    """The size − 2 triangles of each of some polygons of one size."""
    size = rings.shape[1]
    fan = np.column_stack([np.zeros(size - 2, int), np.arange(1, size - 1), np.arange(2, size)])
    triangles = rings[:, fan]
    if size == 3:
        return triangles
    with np.errstate(all="ignore"):  # a polygon with no extent becomes NaN, and keeps its fan
        spokes = vertices[rings].astype(float, copy=False) - vertices[rings[:, :1]]
        spokes /= np.abs(spokes).max(axis=(1, 2), keepdims=True)
        areas = np.cross(spokes[:, 1:-1], spokes[:, 2:])
        normals = areas.sum(axis=1)
        shares = np.einsum("ptk,pk->pt", areas, normals)
        folded = np.flatnonzero(shares.min(axis=1) < -FOLD * shares.sum(axis=1))
    if size == 4:
        triangles[folded] = rings[folded][:, (fan + 1) % 4]
    else:
        for polygon in folded:
            triangles[polygon] = rings[polygon][_concave_triangles(spokes[polygon], normals[polygon])]
    return triangles


def clip_ears(points: Floats, normal: Floats, sizes: list[int]) -> Ints:
    """Triangles, wound either way, within a plane outline and around its holes. These rings have `sizes` points."""
    import mapbox_earcut

    flat = np.ascontiguousarray(np.delete(points, np.abs(normal).argmax(), axis=1))
    return mapbox_earcut.triangulate_float64(flat, np.cumsum(sizes, dtype=np.uint32)).reshape(-1, 3).astype(np.int64)


def _concave_triangles(points: Floats, normal: Floats) -> Ints:
    size = len(points)
    # An ear whose corners are in the outline's order is wound as the outline is.
    ears = np.sort(clip_ears(points, normal, [size]), axis=1)
    return ears if len(ears) == size - 2 else np.array(ears.tolist() + _slivers(ears, size))


def _slivers(ears: Ints, size: int) -> list[list[int]]:
    """Triangles for the corners on straight lines that ear clipping drops, without which the mesh would have cracks."""
    unmatched = Counter((corner, (corner + 1) % size) for corner in range(size))
    for a, b, c in ears.tolist():
        unmatched.update([(b, a), (c, b), (a, c)])
    loops = loops_of(edge for edge, count in unmatched.items() for _ in range(count - unmatched[edge[::-1]]))
    slivers = [[first, b, c] for first, *rest in loops for b, c in pairwise(rest)]
    return slivers + [[0, 0, 0]] * (size - 2 - len(ears) - len(slivers))
