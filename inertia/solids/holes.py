"""Closing each hole with a cone."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from inertia.base.arrays import Floats, Ints
from inertia.geometry.integrals import face_areas
from inertia.geometry.topology import Edges, blocks_of, components, label_rows
from inertia.geometry.triangles import Triangles


@dataclass(frozen=True, eq=False)
class Capped(Triangles):
    """A surface's `own` faces, and then a cone from each hole's rim to its centroid.

    A cone's faces start at its apex, which is numbered after the given vertices. They come hole by hole.
    """

    edges: Edges
    hole: Ints  # of each face of a cone
    beside: Ints  # the own face across the rim from it

    @property
    def own(self) -> int:
        return len(self.faces) - len(self.hole)

    @property
    def holes(self) -> int:
        return int(self.hole.max(initial=-1)) + 1

    @cached_property
    def areas(self) -> Floats:
        return face_areas(self.vertices, self.faces)

    @property
    def area(self) -> float:
        """That of the own faces."""
        return float(self.areas[: self.own].sum())


def cap_holes(vertices: Floats, faces: Ints, edges: Edges) -> Capped:
    sides = edges.open_sides()
    if not len(sides):
        return Capped(vertices, faces, edges, sides, sides)
    hole = _holes(np.column_stack([edges.tail[sides], edges.head[sides]]))
    order = np.argsort(hole, kind="stable")
    hole, sides = hole[order], sides[order]
    tails, heads = edges.tail[sides], edges.head[sides]
    lengths = np.linalg.norm(vertices[heads] - vertices[tails], axis=1)
    starts = np.flatnonzero(np.diff(hole, prepend=-1))
    near = vertices[tails[starts]]
    middles = (vertices[tails] - near[hole] + (vertices[heads] - near[hole])) / 2
    apexes = near + np.add.reduceat(lengths[:, None] * middles, starts) / np.add.reduceat(lengths, starts)[:, None]
    faces = np.concatenate([faces, np.column_stack([len(vertices) + hole, heads, tails])], dtype=np.int32)
    return Capped(np.concatenate([vertices, apexes + 0.0]), faces, Edges.of(faces), hole, sides // 3)


def _holes(boundary: Ints) -> Ints:
    """The hole of each boundary edge. Holes that touch at one vertex stay apart."""
    labels, rim = label_rows(boundary.reshape(-1, 1))
    ends = labels.reshape(-1, 2)
    hole = components(len(rim), ends[:, 0], ends[:, 1])[ends[:, 0]].astype(np.int64)
    distinct = label_rows(ends)[1]
    forks = np.bincount(ends[distinct, 0])[ends[:, 0]] > 1
    if forks.any():
        tangled = np.isin(hole, hole[forks])
        hole[tangled] = len(rim) + blocks_of(ends[tangled])
    return label_rows(hole[:, None])[0]
