"""Polygons that a mesh holds more than once, cut into triangles in different ways."""

import numpy as np

from inertia.base.arrays import Floats, Ints
from inertia.geometry.integrals import vector_areas
from inertia.geometry.topology import Edges, components, flipped, label_rows

FLAT = 0.7  # the cosine of 45°: a warped quad bends less along its diagonal, and a solid's own edge bends more


def cut_alike(vertices: Floats, faces: Ints, edges: Edges, bend: float = FLAT) -> Ints | None:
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
    flat = np.einsum("ij,ij->i", normals[one], normals[other]) > bend * areas[one] * areas[other]
    flat &= edges.tail[first] != edges.tail[second]
    polygon = components(len(faces), one[flat], other[flat])
    count, of_side = polygon.max() + 1, polygon.repeat(3)

    outline = np.ones(len(of_side), bool)
    outline[first[flat]] = outline[second[flat]] = False
    corners = label_rows(np.column_stack([of_side, edges.tail]))[1]
    tags = np.random.default_rng(0).integers(2**62, size=max(len(edges.sides), len(vertices)))
    keys = np.zeros((count, 3), np.int64)  # equal for the same outline, vertices and number of triangles
    np.add.at(keys[:, 0], of_side[outline], tags[edges.edge[outline]])
    np.add.at(keys[:, 1], of_side[corners], tags[edges.tail[corners]])
    keys[:, 2] = np.bincount(polygon)
    labels, first_rows = label_rows(keys)
    model = first_rows[labels]
    # Two that meet nothing else are a thin solid.
    copied = (model != np.arange(count)) & (np.bincount(of_side, edges.sides[edges.edge] > 2) > 0) & (keys[:, 2] > 1)
    if not copied.any():
        return None

    order, starts = np.argsort(polygon, kind="stable"), np.cumsum(keys[:, 2]) - keys[:, 2]
    places = np.flatnonzero(copied[polygon[order]])
    copy = polygon[order[places]]
    facing = np.add.reduceat(normals[order], starts)
    opposed = np.einsum("ij,ij->i", facing, facing[model]) < 0
    recut = faces.copy()
    recut[order[places]] = flipped(faces[order[places - starts[copy] + starts[model[copy]]]], opposed[copy])
    return recut
