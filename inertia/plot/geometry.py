"""A body's geometry, made light enough to draw."""

import numpy as np

from inertia.base.arrays import Floats
from inertia.bodies.composite import Shape
from inertia.bodies.mesh import Mesh
from inertia.bodies.points import PointMasses
from inertia.geometry.topology import label_rows, without_collapsed
from inertia.geometry.triangles import Triangles, join
from inertia.motion.top import Spinnable, body_and_pivot
from inertia.plot.pieces import Piece, ball, rod_piece
from inertia.plot.style import BODY_COLOR

MAX_TRIANGLES = 12_000
MOST_DRAWN_MASSES = 5_000
FINE_TRIANGLES = 60_000  # what the depth buffer draws in a few hundredths of a second
_MOST_SPOKES = 24
_POINT_COLOR = "#8A909C"


def body_pieces(body: Spinnable, max_triangles: int = FINE_TRIANGLES) -> list[Piece]:
    """Any body as triangles in its own coordinates. Bare mass properties become the uniform box that has them."""
    body = body_and_pivot(body, "a figure")[0]
    if isinstance(body, PointMasses):
        return _balls(body, max_triangles)
    if isinstance(body, Mesh):
        return [lightened(join(body.matter.layers), max_triangles)]
    drawing = Shape.of(body).drawing()
    return [lightened(Triangles(vertices, faces), max_triangles, sign) for vertices, faces, sign in drawing]


def _balls(body: PointMasses, max_triangles: int) -> list[Piece]:
    """A ball for each mass, with its volume in proportion. A few get spokes, so that they look like one body."""
    points, masses = drawable_points(body, min(MOST_DRAWN_MASSES, max_triangles // 16))
    center = body.center_of_mass
    reach = np.hypot.reduce(points - center, axis=1).max() or np.abs(center).max() or 1.0
    radii = reach * min(0.15, 0.6 / np.sqrt(len(points))) * np.maximum(np.cbrt(masses / masses.max()), 0.15)
    unit = ball(BODY_COLOR, sides=int(np.clip(np.sqrt(max_triangles / len(points)) // 2 * 2, 4, 32)))
    vertices = points[:, None] + radii[:, None, None] * unit.vertices
    faces = unit.faces + len(unit.vertices) * np.arange(len(points))[:, None, None]
    spokes = [rod_piece(center, point, 0.012 * reach, BODY_COLOR) for point in points if len(points) <= _MOST_SPOKES]
    return [Piece(vertices.reshape(-1, 3), faces.reshape(-1, 3), _POINT_COLOR), *spokes]


def lightened(surface: Triangles, max_triangles: int, sign: int = 1) -> Piece:
    """The surface, with vertices merged on ever coarser grids until few enough triangles are left."""
    vertices, faces = surface
    lowest, cells = vertices.min(axis=0), 2 * np.sqrt(max_triangles)
    size = np.ptp(vertices, axis=0).max()
    while len(faces) > max_triangles:
        cell = label_rows(((vertices - lowest) * (cells / size)).astype(np.int64))[0]
        vertices = np.column_stack([np.bincount(cell, column) for column in vertices.T]) / np.bincount(cell)[:, None]
        faces = without_collapsed(cell[faces])
        faces = faces[label_rows(np.sort(faces))[1]]
        cells *= min(0.9, np.sqrt(max_triangles / max(len(faces), 1)))
    vertices, faces = Triangles(vertices, faces).compact()
    return Piece(vertices, faces, BODY_COLOR, sign)


def drawable_points(points: PointMasses, max_points: int = MOST_DRAWN_MASSES) -> tuple[Floats, Floats]:
    """Positions and masses: all of them, or the heaviest few and a random sample."""
    masses = points.masses
    if len(points) <= max_points:
        return points.positions, masses
    heaviest = np.argpartition(masses, -100)[-100:]
    chosen = np.union1d(heaviest, np.random.default_rng(0).choice(len(points), max_points - 100, replace=False))
    return points.positions[chosen], masses[chosen]
