"""The one type for a set of triangles, and how sets are joined and welded."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inertia.base.arrays import Floats, Ints, linear_map
from inertia.geometry.topology import label_rows, renumbered


@dataclass(frozen=True, eq=False)
class Triangles:
    """Vertices, and a row of three indices for each face, anticlockwise as seen from outside.

    A wire's rows have two indices, and those of lone points have one. Whatever holds triangles and more, such as a
    file's `Surface` or a solid's `Layer`, extends this. It unpacks as `vertices, faces`.
    """

    vertices: Floats
    faces: Ints

    def __iter__(self) -> Iterator[NDArray[Any]]:
        return iter((self.vertices, self.faces))

    @property
    def corners(self) -> Floats:
        """The positions of each face's corners.

        :meta private:
        """
        return self.vertices[self.faces]

    def compact(self) -> "Triangles":
        """Without the vertices that no face uses.

        :meta private:
        """
        used, faces = renumbered(self.faces)
        return Triangles(self.vertices[used], faces)

    def placed(self, transform: Floats) -> "Triangles":
        """Moved by a 4 × 4 matrix, which may scale and mirror. The outside stays out.

        :meta private:
        """
        linear, offset = transform[:3, :3], transform[:3, 3]
        faces = self.faces[:, ::-1] if np.linalg.det(linear) < 0 else self.faces
        return Triangles(linear_map(self.vertices, linear) + offset, faces)


def join(sets: Sequence[Triangles]) -> Triangles:
    """One set after another, with no vertex shared between them. A lone set is not copied.

    >>> one = Triangles(np.eye(3), np.array([[0, 1, 2]]))
    >>> join([one, one]).faces.tolist()
    [[0, 1, 2], [3, 4, 5]]
    """
    if len(sets) == 1:
        return Triangles(sets[0].vertices, sets[0].faces.astype(np.int32, copy=False))
    starts = np.cumsum([0] + [len(each.vertices) for each in sets]).tolist()
    faces = [each.faces.astype(np.int32, copy=False) + start for each, start in zip(sets, starts, strict=False)]
    return Triangles(np.concatenate([each.vertices for each in sets]), np.concatenate(faces))


def owners(sets: Sequence[Triangles]) -> Ints:
    """For each face of `join(sets)`, the index of the set that it came from."""
    return np.repeat(np.arange(len(sets), dtype=np.int32), [len(each.faces) for each in sets])


def weld(vertices: Floats, faces: Ints) -> Triangles:
    """The same faces, with one vertex for each position, in order of first appearance.

    >>> weld(np.eye(3)[[0, 1, 2, 0]], np.array([[3, 1, 2]])).faces.tolist()
    [[0, 1, 2]]
    """
    labels, first_rows = label_rows(vertices + 0.0)  # positions are compared by their bits, and −0.0 + 0.0 is 0.0
    return Triangles(vertices[first_rows], labels[faces])


def sample_cells(cells: Triangles, sizes: Floats, count: int) -> tuple[Floats, Ints]:
    """Points spread evenly over triangles or segments of these sizes, and the cell of each.

    Their order is random, so any leading few are spread too, and it is the same on every run.

    >>> two = Triangles(np.eye(3), np.array([[0, 1], [1, 2]]))
    >>> np.bincount(sample_cells(two, np.array([1.0, 3.0]), 100)[1]).tolist()
    [25, 75]
    """
    rng, reached = np.random.default_rng(0), sizes.cumsum()
    chosen = rng.permutation(np.searchsorted(reached, (np.arange(count) + 0.5) / count * reached[-1]))
    corners = cells.vertices[cells.faces[chosen]]
    return np.einsum("nk,nki->ni", rng.dirichlet(np.ones(corners.shape[1]), count), corners), chosen
