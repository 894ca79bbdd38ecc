"""Faces' corners side by side, so that the arithmetic on them vectorises; and that arithmetic on triples."""

from typing import Any

import numpy as np

from inertia.base.arrays import Floats, Ints
from inertia.kernels.compile import helper

Point = tuple[Any, Any, Any]  # three numbers in a twin, and three arrays in a definition

FACES_PER_SECOND = 4e7  # that a twin saves, in one of the four or five passes that a mesh takes
TILE = 128  # faces
SPARE = 9 * TILE  # where one more number for each face may go


@helper
def new_tile() -> Floats:
    return np.empty(SPARE + TILE)


@helper
def fill_tile(tile: Floats, vertices: Floats, faces: Ints, start: int) -> int:
    """Copy in the faces from `start` on, and return how many there were room for."""
    run = faces[start : start + TILE]
    for face in range(len(run)):
        for corner in range(3):
            at, index = 3 * corner * TILE + face, run[face, corner]
            tile[at], tile[at + TILE], tile[at + 2 * TILE] = vertices[index, 0], vertices[index, 1], vertices[index, 2]
    return len(run)


@helper
def corners(tile: Floats, face: int, origin: Point) -> tuple[Point, Point, Point]:
    x, y, z = origin
    return (
        (tile[face] - x, tile[TILE + face] - y, tile[2 * TILE + face] - z),
        (tile[3 * TILE + face] - x, tile[4 * TILE + face] - y, tile[5 * TILE + face] - z),
        (tile[6 * TILE + face] - x, tile[7 * TILE + face] - y, tile[8 * TILE + face] - z),
    )


@helper
def dot(a: Point | Floats, b: Point | Floats) -> Any:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@helper
def point_cross(a: Point, b: Point) -> Point:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@helper
def normal_of(a: Point, b: Point, c: Point) -> Point:
    """Twice the triangle's vector area."""
    return point_cross((b[0] - a[0], b[1] - a[1], b[2] - a[2]), (c[0] - a[0], c[1] - a[1], c[2] - a[2]))
