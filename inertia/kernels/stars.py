"""Whether a closed surface is seen just once, and from inside, in every direction from a point."""

from typing import Any

import numpy as np

from inertia.base.arrays import Floats, Ints
from inertia.kernels.compile import helper, summing_kernel
from inertia.kernels.tiles import TILE, Point, all_corners, corners, dot, fill_tile, new_tile
from inertia.kernels.triangles import normal_of

SIGHT = (0.4137, -0.6173, 0.6691)  # a unit vector that no edge is likely to meet
SLACK = 1e-12  # more than rounding, so that a face is never missed; a second one only loses the proof


@helper
def _passes(a: Point, b: Point, slack: Any) -> Any:
    """Whether the line of sight passes on the inner side of the edge from a to b."""
    return dot(SIGHT, (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])) >= -slack


@helper
def _sighting(a: Point, b: Point, c: Point, clearance: float) -> Any:
    normal, slack = normal_of(a, b, c), SLACK * (dot(a, a) + dot(b, b) + dot(c, c))
    averted = dot(a, normal) <= clearance * np.sqrt(dot(normal, normal))
    return 1.0 * (_passes(a, b, slack) & _passes(b, c, slack) & _passes(c, a, slack)) + 2.0 * averted


def sightings(vertices: Floats, faces: Ints, point: Floats, clearance: float) -> float:
    """1 for each face on one line of sight, and 2 for each whose plane the point is not `clearance` behind.

    A total of 1 is the proof. Where every face looks away from the point, all lines of sight cross equally many.
    """
    return _sighting(*all_corners(vertices, faces, point), clearance).sum()


@summing_kernel
def sightings_compiled(vertices: Floats, faces: Ints, point: Floats, clearance: float) -> float:
    origin, tile, total = (point[0], point[1], point[2]), new_tile(), 0.0
    for start in range(0, len(faces), TILE):
        for face in range(fill_tile(tile, vertices, faces, start)):
            a, b, c = corners(tile, face, origin)
            total += _sighting(a, b, c, clearance)
    return total
