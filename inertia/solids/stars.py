"""Whether a closed surface is seen just once, and from inside, in every direction from a point."""

from typing import Any

import numpy as np

from inertia.kernels.compile import helper
from inertia.kernels.sums import Terms
from inertia.kernels.tiles import Point, dot, normal_of, point_cross

SIGHT = (0.4137, -0.6173, 0.6691)  # a unit vector that no edge is likely to meet
SLACK = 1e-12  # more than rounding, so that a face is never missed; a second one only loses the proof


@helper
def sighting_terms(a: Point, b: Point, c: Point, clearance: float) -> Terms:
    """1 for a face on one line of sight from the origin, and 2 if the origin is not `clearance` behind its plane.

    A total of 1 is the proof. Where every face looks away from the origin, all lines of sight cross equally many.
    """
    normal, slack = normal_of(a, b, c), SLACK * (dot(a, a) + dot(b, b) + dot(c, c))
    averted = dot(a, normal) <= clearance * np.sqrt(dot(normal, normal))
    return (1.0 * (_passes(a, b, slack) & _passes(b, c, slack) & _passes(c, a, slack)) + 2.0 * averted,)


@helper
def _passes(a: Point, b: Point, slack: Any) -> Any:
    """Whether the line of sight passes on the inner side of the edge from a to b."""
    return dot(SIGHT, point_cross(a, b)) >= -slack
