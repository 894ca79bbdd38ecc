"""How triangles join: equal positions, shared edges and connected pieces."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inertia.base.arrays import Floats, Ints
from inertia.base.threads import map_blocks
from inertia.kernels import hashing, tiles
from inertia.kernels.switch import choose

Mask = NDArray[np.bool_]


def is_closed(vertices: Floats, faces: Ints) -> bool:
    """Whether the directed edges cancel, taking vertices at one position as one. No coordinate may be -0.0."""
    loop = choose(hashing.edge_checksum, hashing.edge_checksum_compiled, len(faces) / tiles.FACES_PER_SECOND)
    bits, indices = vertices.view(np.uint64), faces.view(np.uint32)
    return sum(map_blocks(lambda rows: int(loop(bits, indices[rows])), len(faces))) % 2**64 == 0


def label_rows(rows: NDArray[Any]) -> tuple[Ints, Ints]:
    """Labels that are alike for equal rows and count up in order of first appearance, and each label's first row."""
    bits = np.ascontiguousarray(rows, float if rows.dtype.kind == "f" else np.int64).view(np.uint64)
    order = np.lexsort(bits.T)
    ordered, new = bits.take(order, axis=0), np.ones(len(bits), bool)
    new[1:] = (ordered[1:] != ordered[:-1]).any(axis=1)
    first_equal = np.empty(len(bits), np.int32)
    first_equal[order] = order[new][np.cumsum(new) - 1]
    is_first = first_equal == np.arange(len(bits))
    return (np.cumsum(is_first, dtype=np.int32) - 1)[first_equal], np.flatnonzero(is_first).astype(np.int32)


def grouped(labels: Ints) -> Ints:
    """The stable order of labels from 0 up. NumPy sorts narrow types several times faster."""
    return np.argsort(labels.astype(np.min_scalar_type(labels.max(initial=0))), kind="stable")


def without_collapsed(faces: Ints) -> Ints:
    return faces[(faces[:, 0] != faces[:, 1]) & (faces[:, 1] != faces[:, 2]) & (faces[:, 2] != faces[:, 0])]


def used_vertices(vertices: Floats, faces: Ints) -> Floats:
    """The distinct positions that belong to a face."""
    used = np.zeros(len(vertices), bool)
    used[faces] = True
    points = vertices[used]
    return points[label_rows(points)[1]]


def renumbered(faces: Ints) -> tuple[Ints, Ints]:
    """The indices of the vertices that the faces use, and the faces renumbered to match."""
    used, corners = np.unique(faces, return_inverse=True)
    return used, corners.reshape(faces.shape)


def ring_bands(vertex_count: int, sides: int) -> Ints:
    """The triangles that join each ring of `sides` vertices to the next."""
    here = np.arange(vertex_count - sides)
    after = here - here % sides + (here + 1) % sides
    return np.column_stack([here, after, after + sides, here, after + sides, here + sides]).reshape(-1, 3)


def components(count: int, first: Ints, second: Ints) -> Ints:
    """The connected piece that each of `count` nodes is in, where first[i] is linked to second[i]."""
    from scipy.sparse import coo_array, csgraph

    links = coo_array((np.ones(len(first), bool), (first, second)), shape=(count, count))
    return csgraph.connected_components(links, directed=False)[1]


def loops_of(edges: Iterable[Sequence[int]]) -> list[list[int]]:
    """Loops that pass no vertex twice, from pairs of tail and head. Each vertex must be left as often as reached."""
    following: dict[int, list[int]] = defaultdict(list)
    for tail, head in edges:
        following[tail].append(head)
    loops = []
    for first in list(following):
        path, place = [first], {first: 0}
        while following[path[-1]]:
            vertex = following[path[-1]].pop()
            if vertex in place:
                loops.append(path[place[vertex] :])
                while path[-1] != vertex:
                    del place[path.pop()]
            else:
                place[vertex] = len(path)
                path.append(vertex)
    return loops


def blocks_of(ends: Ints) -> Ints:
    """A label for each edge, the same for two that lie on one loop that passes no vertex twice.

    These are the biconnected components of Hopcroft and Tarjan, Communications of the ACM 16, 372 (1973).
    """
    from scipy.sparse import coo_array, csgraph

    ends = renumbered(ends)[1]
    count = ends.max() + 1
    roots = np.unique(components(count, *ends.T), return_index=True)[1]
    links = np.vstack([ends, np.column_stack([roots[:-1], roots[1:]])])  # a chain joins the pieces and adds no loop
    graph = coo_array((np.ones(len(links)), tuple(links.T)), shape=(count, count))
    order, parents = csgraph.depth_first_order(graph, 0, directed=False)
    # From here on, a vertex is known by its place in the search.
    place = np.argsort(order)
    ends, parent = place[ends], [0, *place[parents[order[1:]]].tolist()]
    earliest, block = np.arange(count), np.arange(count)  # `earliest` is reached by one edge from it or from below it
    np.minimum.at(earliest, ends.max(axis=1), ends.min(axis=1))
    for vertex in reversed(range(count)):
        earliest[parent[vertex]] = min(earliest[parent[vertex]], earliest[vertex])
    for vertex in range(count):
        if earliest[vertex] < parent[vertex]:
            block[vertex] = block[parent[vertex]]
    return block[ends.max(axis=1)]


def flipped(faces: Ints, flip: Mask) -> Ints:
    return np.where(flip[:, None], faces[:, ::-1], faces)


def starting_at(faces: Ints, corner: Ints) -> Ints:
    """The same faces, each listed from the given one of its corners."""
    return np.take_along_axis(faces, (corner[:, None] + np.arange(3)) % 3, axis=1)


@dataclass(frozen=True, eq=False)
class Edges:
    """The sides of welded faces. Side 3f + k runs from corner k of face f to the next corner."""

    tail: Ints
    head: Ints
    edge: Ints  # the undirected edge that each side lies on
    first_side: Ints  # of each edge
    sides: Ints  # how many lie on each edge

    @classmethod
    def of(cls, faces: Ints) -> "Edges":
        tail, head = faces.ravel(), faces[:, [1, 2, 0]].ravel()
        edge, first_side = label_rows((np.minimum(tail, head).astype(np.int64) << 32 | np.maximum(tail, head))[:, None])
        return cls(tail, head, edge, first_side, np.bincount(edge))

    def directions(self) -> Ints:
        """1 for each side that runs as its edge's first side does, and otherwise -1."""
        return np.where(self.tail == self.tail[self.first_side][self.edge], 1, -1)

    def pairs(self) -> tuple[Ints, Ints]:
        """The two sides of each edge that has exactly two."""
        first = self.first_side[self.edge]
        second = np.flatnonzero((self.sides[self.edge] == 2) & (first != np.arange(len(first))))
        return first[second], second

    def boundary(self) -> Ints:
        """Rows of tail and head for the open sides."""
        sides = self.open_sides()
        return np.column_stack([self.tail[sides], self.head[sides]])

    def open_sides(self) -> Ints:
        """The sides that are left after opposite ones cancel. One stands for all that run its way along its edge."""
        directions = self.directions()
        net = np.bincount(self.edge, directions).astype(int)
        left = np.flatnonzero(net[self.edge] * directions > 0)
        edges, first = np.unique(self.edge[left], return_index=True)
        return np.repeat(left[first], np.abs(net[edges]))
