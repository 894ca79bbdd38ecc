"""Coloured triangle meshes to build a scene from: balls, rods and arrows."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from inertia.base.arrays import Floats
from inertia.geometry.frames import frame_about
from inertia.geometry.topology import ring_bands
from inertia.geometry.triangles import Triangles


@dataclass(frozen=True, eq=False)
class Piece(Triangles):
    """Triangles of one colour. With sign −1 they bound a part that is taken away from the others."""

    color: str
    sign: int = 1

    def mapped(self, matrix: ArrayLike, offset: ArrayLike = 0.0) -> "Piece":
        """With each vertex v at matrix @ v + offset."""
        return replace(self, vertices=self.vertices @ np.transpose(matrix) + offset)


def vertices_of(pieces: Iterable[Piece]) -> Floats:
    """Those of the pieces that are matter, and not holes."""
    return np.vstack([piece.vertices for piece in pieces if piece.sign > 0])


def reach_of(pieces: Iterable[Piece], center: Floats) -> float:
    """The radius of the ball about `center` that holds the pieces."""
    return float(np.hypot.reduce(vertices_of(pieces) - center, axis=1).max())


def in_unit_ball(pieces: list[Piece], center: Floats) -> list[Piece]:
    """Moved so that `center` is the origin, and scaled to reach to 1."""
    reach = reach_of(pieces, center)
    return [replace(piece, vertices=(piece.vertices - center) / reach) for piece in pieces]


def directions(vectors: Floats) -> Floats:
    """Each row at length 1. A row of zeros stays."""
    sizes = np.hypot.reduce(vectors, axis=1, keepdims=True)
    return vectors / np.where(sizes > 0, sizes, 1)


def circle(count: int = 361) -> Floats:
    """Rows of cosine and sine, once around and closed."""
    angles = np.linspace(0, 2 * np.pi, count)
    return np.column_stack([np.cos(angles), np.sin(angles)])


def level_circle(radius: float, height: float) -> Floats:
    return np.insert(radius * circle(), 2, height, axis=1)


def revolved(radii: ArrayLike, heights: ArrayLike, color: str, sides: int = 16) -> Piece:
    """A profile, given from the bottom up, turned about z."""
    rings = np.multiply.outer(radii, circle(sides + 1)[:-1])
    vertices = np.column_stack([rings.reshape(-1, 2), np.repeat(heights, sides)])
    return Piece(vertices, ring_bands(len(vertices), sides), color)


def ball(color: str, radius: float = 1.0, center: ArrayLike = 0.0, sides: int = 24) -> Piece:
    cosines, sines = circle(sides + 1)[: sides // 2 + 1].T
    return revolved(radius * sines, -radius * cosines, color, sides).mapped(np.eye(3), center)


def rod_piece(start: Floats, end: Floats, radius: float, color: str) -> Piece:
    length = np.hypot.reduce(end - start)
    return revolved([0, radius, radius, 0], [0, 0, length, length], color, 12).mapped(frame_about(end - start).T, start)


def arrow(tip: ArrayLike, radius: float, color: str) -> Piece:
    """From the origin. The head shrinks with a short arrow, to nothing at length 0."""
    length = float(np.hypot.reduce(tip))
    radius = min(radius, length / 16)
    neck = length - 9 * radius
    profile = [0, radius, radius, 3.2 * radius, 0], [0, 0, neck, neck, length]
    return revolved(*profile, color).mapped(frame_about(tip).T)
