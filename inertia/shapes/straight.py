"""The geometry of shapes with straight edges."""

import numpy as np
from numpy.typing import ArrayLike

from inertia.base.arrays import Floats, Ints
from inertia.bodies.geometries import SEGMENTS, Ball, Geometry, Interior, over_triangles
from inertia.bodies.stand_ins import box_cells
from inertia.geometry.topology import ring_bands
from inertia.geometry.triangles import Triangles
from inertia.mass.cubature import Boxes

BOX_SPLITS = 4  # along each coordinate at first, for a density that varies
_CELLS = [[0]], [[0, 4]], [[0, 1, 2], [0, 2, 3]]  # among a box's corners: a point, a rod along z, and a plate


class Box(Geometry):
    """A box about the origin. With sides of 0 it is a plate in z = 0, a rod along z, or a point."""

    def __init__(self, sides: ArrayLike) -> None:
        self.sides = np.asarray(sides, float)
        self.dimension = int(np.count_nonzero(self.sides))
        self.flat = self.dimension == 2

    def facets(self, segments: int = SEGMENTS, focus: Ball | None = None) -> Triangles:
        solid = box_cells(self.sides)
        return solid if self.dimension == 3 else Triangles(solid.vertices + 0.0, np.array(_CELLS[self.dimension]))

    def interior(self) -> Interior:
        def place(_: Ints, *coordinates: Floats) -> tuple[Floats, ...]:
            along = iter(coordinates)
            return *(side and side * (next(along) - 0.5) for side in self.sides), self.sides[self.sides > 0].prod()

        return Interior(Boxes.filling(1, (BOX_SPLITS,) * self.dimension), place)


class Prism(Geometry):
    """A polygon in z = 0 or, with a `height`, the solid that stands on it. Its corners run anticlockwise."""

    def __init__(self, face: Triangles, height: float) -> None:
        self.face, self.height, self.dimension, self.flat = face, height, 3 if height else 2, not height

    def facets(self, segments: int = SEGMENTS, focus: Ball | None = None) -> Triangles:
        if self.flat:
            return self.face
        (vertices, faces), count = self.face, len(self.face.vertices)
        surface = np.vstack([faces[:, ::-1], faces + count, ring_bands(2 * count, count)])
        return Triangles(np.vstack([vertices, np.add(vertices, (0, 0, self.height))]), surface)

    def interior(self) -> Interior:
        return over_triangles(self.face.corners, self.height)
