"""Newton's and Euler's laws for a body that touches a table at one point."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from inertia.base.arrays import EPSILON, Floats

Vector = Sequence[float]


class Instant(NamedTuple):
    """What follows from a state. The vectors are in the world."""

    rates: list[float]
    normal_force: float
    arm: Vector  # from the centre of mass to the contact
    velocity: Vector  # of the centre of mass
    depth: float  # of the contact under the underside's centre


Laws = Callable[[Floats], Instant]


def contact_laws(moments: Floats, center: Floats, matrix: Floats, sliding: float | None) -> Laws:
    """The laws along the principal axes, in units that make the mass and gravity 1.

    `center` and `matrix` are those of the `Underside`, seen from the centre of mass. A state is ω, the quaternion from
    the principal axes to the world, and the centre's x and y. With `sliding`, the rates of x and y follow.
    It is the solver's inner loop, so it works on plain numbers.
    """
    (i1, i2, i3), (c1, c2, c3) = moments.tolist(), center.tolist()
    a11, a12, a13, a22, a23, a33 = matrix[np.triu_indices(3)].tolist()

    def stretched(x: float, y: float, z: float) -> Vector:
        return a11 * x + a12 * y + a13 * z, a12 * x + a22 * y + a23 * z, a13 * x + a23 * y + a33 * z

    def laws(state: Floats) -> Instant:
        w1, w2, w3, x, y, z, w, _, _, *travel = state.tolist()
        omega, two = (w1, w2, w3), 2 / (x * x + y * y + z * z + w * w)
        east = 1 - two * (y * y + z * z), two * (x * y - w * z), two * (x * z + w * y)  # the world's axes, in the body
        up = two * (x * z - w * y), two * (y * z + w * x), 1 - two * (x * x + y * y)
        north, up_rate = _cross(up, east), _cross(up, omega)

        # The contact is the lowest point of the underside, and it moves over the body as that turns.
        p1, p2, p3 = outward = stretched(*up)
        depth = math.sqrt(max(_dot(outward, up), EPSILON))  # a disc that lies flat has none
        arm = c1 - p1 / depth, c2 - p2 / depth, c3 - p3 / depth
        (q1, q2, q3), growth = stretched(*up_rate), _dot(outward, up_rate) / (depth * depth)
        arm_rate = (growth * p1 - q1) / depth, (growth * p2 - q2) / depth, (growth * p3 - q3) / depth

        rolling = _cross(arm, omega)  # the centre's velocity, if the contact does not slip
        vx, vy, vz = _dot(rolling, east), _dot(rolling, north), _dot(rolling, up)
        # Without slip, the table's force is arm × dω/dt + push.
        (s1, s2, s3), (t1, t2, t3) = _cross(arm_rate, omega), _cross(omega, rolling)
        push = s1 + t1 + up[0], s2 + t2 + up[1], s3 + t3 + up[2]
        g1, g2, g3 = (i2 - i3) * w2 * w3, (i3 - i1) * w3 * w1, (i1 - i2) * w1 * w2
        lever = _cross(up, arm)  # so the normal force is lever · dω/dt + push · up, with slip or without

        if sliding is None:
            # The tensor about the contact is diagonal but for −arm armᵀ, so Sherman and Morrison's formula inverts it.
            (m1, m2, m3), reach = _cross(arm, push), _dot(arm, arm)
            j1, j2, j3 = i1 + reach, i2 + reach, i3 + reach
            free = (g1 + m1) / j1, (g2 + m2) / j2, (g3 + m3) / j3
            driven = arm[0] / j1, arm[1] / j2, arm[2] / j3
            share = _dot(arm, free) / (1 - _dot(arm, driven))
            normal = _dot(lever, free) + share * _dot(lever, driven) + _dot(push, up)
            moving = [vx, vy]
        else:
            fx, fy = sliding * (vx - travel[0]), sliding * (vy - travel[1])  # friction, over the normal force
            (e1, e2, e3), (n1, n2, n3) = east, north
            m1, m2, m3 = _cross(arm, (up[0] + fx * e1 + fy * n1, up[1] + fx * e2 + fy * n2, up[2] + fx * e3 + fy * n3))
            free, driven = (g1 / i1, g2 / i2, g3 / i3), (m1 / i1, m2 / i2, m3 / i3)
            share = normal = (_dot(lever, free) + _dot(push, up)) / (1 - _dot(lever, driven))
            vx, vy = travel
            moving = [vx, vy, normal * fx, normal * fy]

        a, b, c = w1 / 2, w2 / 2, w3 / 2
        rates = [
            free[0] + share * driven[0], free[1] + share * driven[1], free[2] + share * driven[2],
            w * a + y * c - z * b, w * b + z * a - x * c, w * c + x * b - y * a, -x * a - y * b - z * c,
            *moving,
        ]  # fmt: skip
        return Instant(rates, normal, (_dot(arm, east), _dot(arm, north), _dot(arm, up)), (vx, vy, vz), depth)

    return laws


def _cross(one: Vector, other: Vector) -> Vector:
    (a, b, c), (x, y, z) = one, other
    return b * z - c * y, c * x - a * z, a * y - b * x


def _dot(one: Vector, other: Vector) -> float:
    return one[0] * other[0] + one[1] * other[1] + one[2] * other[2]
