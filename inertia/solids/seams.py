"""Joining rims that meet but do not share their vertices."""

import itertools

import numpy as np
from scipy.spatial import KDTree

from inertia.base.arrays import Floats, Ints
from inertia.geometry.topology import Edges, components, starting_at, without_collapsed
from inertia.solids.repair import Repair

RIM_NEIGHBOURS = 12  # that each rim vertex is compared with; a larger cluster still joins, link by link
# The search for vertices that lie on another face's side tries so many pairs, and so many more for each side.
CANDIDATES, CANDIDATES_PER_SIDE = 2_000_000, 50
SHORT_OF_ENDS = 1 - 1e-9  # shrinks the sphere around a side, to leave out the side's own ends


def join_seams(vertices: Floats, faces: Ints, edges: Edges, tolerance: float) -> tuple[Ints, Edges, list[Repair]]:
    """Merge rim vertices within `tolerance`, and split rim edges at those that lie on them."""
    joined = 0
    # A face is split along one side at a time, so three rounds reach all of its sides.
    for mend in (_merge_rims, _split_rims, _split_rims, _split_rims):
        rim_sides = np.flatnonzero(edges.sides[edges.edge] % 2)
        if not len(rim_sides):
            break
        rim = np.union1d(edges.tail[rim_sides], edges.head[rim_sides])
        faces, count = mend(vertices, faces, rim, rim_sides, tolerance)
        if count:
            edges, joined = Edges.of(faces), joined + count
        elif mend is _split_rims:
            break
    return faces, edges, [Repair("seams", joined)] if joined else []


def _merge_rims(vertices: Floats, faces: Ints, rim: Ints, rim_sides: Ints, tolerance: float) -> tuple[Ints, int]:
    points = vertices[rim]
    distances, neighbours = KDTree(points).query(points, k=RIM_NEIGHBOURS, distance_upper_bound=tolerance)
    close = np.isfinite(distances)
    cluster = components(len(rim), np.nonzero(close)[0], neighbours[close])
    kept = rim[np.unique(cluster, return_index=True)[1]]
    renumbered = np.arange(len(vertices), dtype=np.int32)
    renumbered[rim] = kept[cluster]
    return without_collapsed(renumbered[faces]), len(rim) - len(kept)


def _split_rims(vertices: Floats, faces: Ints, rim: Ints, rim_sides: Ints, tolerance: float) -> tuple[Ints, int]:
    corners = starting_at(faces[rim_sides // 3], rim_sides % 3)  # tail, head, opposite
    tails, spans = vertices[corners[:, 0]], vertices[corners[:, 1]] - vertices[corners[:, 0]]
    lengths = np.linalg.norm(spans, axis=1)
    side, vertex = _near_sides(KDTree(vertices[rim]), tails + spans / 2, lengths / 2)
    vertex = rim[vertex]
    offsets = vertices[vertex] - tails[side]
    along = np.einsum("ij,ij->i", offsets, spans[side]) / lengths[side] ** 2
    on_side = np.linalg.norm(offsets - along[:, None] * spans[side], axis=1) <= tolerance
    on_side &= (along > 0) & (along < 1) & (vertex[:, None] != corners[side]).all(axis=1)
    side, vertex, along = side[on_side], vertex[on_side], along[on_side]

    split_faces, first = np.unique(rim_sides[side] // 3, return_index=True)
    chosen = np.flatnonzero(np.isin(side, side[first]))
    chosen = chosen[np.lexsort((along[chosen], side[chosen]))]
    side, vertex = side[chosen], vertex[chosen]
    starts, ends = np.diff(side, prepend=-1) != 0, np.diff(side, append=-1) != 0
    previous = np.where(starts, corners[side, 0], np.roll(vertex, 1))
    fans = [
        np.column_stack([previous, vertex, corners[side, 2]]),
        np.column_stack([vertex, corners[side, 1], corners[side, 2]])[ends],
    ]
    return np.concatenate([np.delete(faces, split_faces, axis=0), *fans], dtype=np.int32), len(vertex)


def _near_sides(tree: KDTree, middles: Floats, radii: Floats) -> tuple[Ints, Ints]:
    """Pairs of a side and a point within its sphere, leaving out the most crowded sides if there are too many."""
    counts = tree.query_ball_point(middles, radii * SHORT_OF_ENDS, return_length=True)
    order = np.argsort(counts, kind="stable")
    order = order[(counts[order] > 0) & (np.cumsum(counts[order]) <= CANDIDATES + CANDIDATES_PER_SIDE * len(counts))]
    found = tree.query_ball_point(middles[order], radii[order] * SHORT_OF_ENDS)
    return np.repeat(order, counts[order]), np.fromiter(itertools.chain.from_iterable(found), int)
