"""Winding that agrees from face to face, and the patches and shells that faces form."""

import numpy as np

from inertia.base.arrays import Floats, Ints
from inertia.geometry.topology import Edges, Mask, components, label_rows


def wrongly_wound(edges: Edges, areas: Floats) -> Mask:
    """The faces to turn so that each patch is wound as most of its area is."""
    first, second = edges.pairs()
    clash = edges.tail[first] == edges.tail[second]
    if not clash.any():
        return np.zeros(len(areas), bool)
    # Node f is face f as it is, and node count + f is that face turned. Nodes that agree are linked.
    count, first, second = len(areas), first // 3, second // 3
    agreeing = np.concatenate([second + count * clash, second + count * ~clash])
    kept, turned = components(2 * count, np.concatenate([first, first + count]), agreeing).reshape(2, count)
    support = np.bincount(kept, areas, minlength=2 * count)
    return (support[turned] > support[kept]) | ((support[turned] == support[kept]) & (turned < kept))


def patches_of(edges: Edges) -> Ints:
    """For each face, its patch: those that it reaches over edges with two sides."""
    first, second = edges.pairs()
    return components(len(edges.edge) // 3, first // 3, second // 3)


def shells_of(edges: Edges) -> Ints:
    """For each face of a closed surface, its shell: a piece that is closed by itself. Shells may touch."""
    patch = patches_of(edges)
    crowded = np.flatnonzero(edges.sides[edges.edge] > 2)
    if not len(crowded):
        return patch
    meeting, first_rows = label_rows(np.column_stack([edges.edge[crowded], patch[crowded // 3]]))
    unmatched = crowded[first_rows[np.bincount(meeting, edges.directions()[crowded]) != 0]]
    edge, first_rows = label_rows(edges.edge[unmatched][:, None])
    return components(patch.max() + 1, patch[unmatched // 3], patch[unmatched[first_rows[edge]] // 3])[patch]
