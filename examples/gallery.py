"""Shapes that are hard to orient, as vertices and outward faces. Other examples and the tests import them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.spatial import ConvexHull

import inertia


class Triangles(NamedTuple):
    vertices: np.ndarray
    faces: np.ndarray


def lofted(outline: np.ndarray, sections: list[tuple[complex, float]]) -> Triangles:
    """A solid through copies of an outline, given as complex numbers that go anticlockwise about 0.

    Each section is a factor that scales and turns the outline, and a height. The ends are closed by flat fans.
    """
    count = len(outline)
    rings = [np.column_stack([(outline * k).real, (outline * k).imag, np.full(count, z)]) for k, z in sections]
    here, after = np.arange(count), (np.arange(count) + 1) % count
    bottom, last = len(rings) * count, (len(rings) - 1) * count
    band = np.column_stack([here, after, after + count, here, after + count, here + count]).reshape(-1, 3)
    faces = [band + start for start in range(0, last, count)]
    faces += [np.column_stack([after, here, np.full(count, bottom)])]
    faces += [np.column_stack([here + last, after + last, np.full(count, bottom + 1)])]
    return Triangles(np.vstack([*rings, [0, 0, sections[0][1]], [0, 0, sections[-1][1]]]), np.vstack(faces))


def polygon(sides: int) -> np.ndarray:
    return np.exp(2j * np.pi * np.arange(sides) / sides)


def prism(sides: int, height: float) -> Triangles:
    return lofted(polygon(sides), [(1, 0), (1, height)])


def gear(teeth: int, chip: float = 0.0) -> Triangles:
    """With a `chip`, one tooth is shorter by that much."""
    turns = (np.arange(teeth)[:, None] + [0, 0.25, 0.45, 0.7]).ravel() / teeth
    radii = np.tile([1 - 3 / teeth, 1, 1, 1 - 3 / teeth], teeth)
    radii[1:3] -= chip
    return lofted(radii * np.exp(2j * np.pi * turns), [(1, 0), (1, 0.3)])


def hull(points: np.ndarray) -> Triangles:
    faces = ConvexHull(points).simplices
    is_outward = np.linalg.det(points[faces] - points.mean(axis=0)) > 0
    return Triangles(points, np.where(is_outward[:, None], faces, faces[:, ::-1]))


def icosahedron() -> Triangles:
    corners = np.array([[0, one, golden * (1 + 5**0.5) / 2] for one in (-1, 1) for golden in (-1, 1)])
    return hull(np.vstack([np.roll(corners, shift, axis=1) for shift in range(3)]))


def subdivided(vertices: np.ndarray, faces: np.ndarray) -> Triangles:
    """The same surface, with each triangle cut in four."""
    ends, edges = np.unique(np.sort(faces[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)), axis=0, return_inverse=True)
    six = np.hstack([faces, edges.reshape(-1, 3) + len(vertices)])
    quarters = six[:, [0, 3, 5, 1, 4, 3, 2, 5, 4, 3, 4, 5]].reshape(-1, 3)
    return Triangles(np.vstack([vertices, vertices[ends].mean(axis=1)]), quarters)


def sphere(subdivisions: int) -> Triangles:
    vertices, faces = icosahedron()
    for _ in range(subdivisions):
        vertices, faces = subdivided(vertices, faces)
    return Triangles(vertices / np.linalg.norm(vertices, axis=1, keepdims=True), faces)


def _handle() -> Triangles:
    handle = inertia.t_handle()
    return Triangles(handle.vertices, handle.faces)


SHAPES: dict[str, Callable[[], Triangles]] = {
    "T-handle": _handle,
    "rock": lambda: hull(np.random.default_rng(3).normal(size=(40, 3)) * [3, 2, 1]),
    "cube": lambda: prism(4, 2**0.5),
    "hexagonal prism": lambda: prism(6, 0.7),
    "gear": lambda: gear(20),
    "icosahedron": icosahedron,
    "twisted bar": lambda: lofted(polygon(4), [(np.exp(0.15j * step), 0.5 * step) for step in range(9)]),
    "chipped gear": lambda: gear(60, chip=0.02),
    "cylinder": lambda: prism(48, 3),
    "sphere": lambda: sphere(2),
}
