"""A body's geometry, made light enough to draw."""

import numpy as np

from inertia.arrays import Floats, Ints
from inertia.bodies.matter import joined
from inertia.bodies.mesh import Mesh
from inertia.bodies.points import PointMasses
from inertia.bodies.topology import label_rows, without_collapsed

MAX_TRIANGLES = 12_000
MAX_POINTS = 5_000


def drawable_mesh(mesh: Mesh, max_triangles: int = MAX_TRIANGLES) -> tuple[Floats, Ints]:
    """The measured surface, with vertices merged on ever coarser grids until few enough triangles are left."""
    vertices, faces, _ = joined(mesh.matter.layers)
    lowest, cells = vertices.min(axis=0), 2 * np.sqrt(max_triangles)
    size = np.ptp(vertices, axis=0).max()
    while len(faces) > max_triangles:
        cell = label_rows(((vertices - lowest) * (cells / size)).astype(np.int64))[0]
        vertices = np.column_stack([np.bincount(cell, column) for column in vertices.T]) / np.bincount(cell)[:, None]
        faces = without_collapsed(cell[faces])
        faces = faces[label_rows(np.sort(faces))[1]]
        cells *= min(0.9, np.sqrt(max_triangles / max(len(faces), 1)))
    return vertices, faces


def drawable_points(points: PointMasses, max_points: int = MAX_POINTS) -> tuple[Floats, Floats]:
    """Positions and masses: all of them, or the heaviest few and a random sample."""
    masses = points.masses
    if len(points) <= max_points:
        return points.positions, masses
    heaviest = np.argpartition(masses, -100)[-100:]
    chosen = np.union1d(heaviest, np.random.default_rng(0).choice(len(points), max_points - 100, replace=False))
    return points.positions[chosen], masses[chosen]
