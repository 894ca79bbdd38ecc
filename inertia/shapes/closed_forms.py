"""The closed form of each uniform shape, for numbers and SymPy's symbols alike.

`maths` is the module that gives π, roots and sines: `math` or `sympy`. No formula divides one plain number by another,
as that would put a float among the symbols.
"""

from typing import Any, NamedTuple

import numpy as np


class ClosedForm(NamedTuple):
    measure: Any  # the length, area or volume
    variances: Any  # ∫ x² dm / M about the centre, and the same for y and z; or else the whole covariance
    center: Any = (0, 0, 0)


def box(*sides: Any) -> ClosedForm:
    """With sides of 0 it is a plate, a rod or a point."""
    measure = 1
    for side in sides:
        measure *= side or 1
    return ClosedForm(measure, [side * side / 12 for side in sides])


def ring(maths: Any, r: Any) -> ClosedForm:
    return ClosedForm(2 * maths.pi * r, (r * r / 2, r * r / 2, 0))


def arc(maths: Any, r: Any, angle: Any) -> ClosedForm:
    middle, mean_cosine = 2 * r * maths.sin(angle / 2) / angle, maths.sin(angle) / angle  # of twice the polar angle
    variances = (r * r * (1 + mean_cosine) / 2 - middle * middle, r * r * (1 - mean_cosine) / 2, 0)
    return ClosedForm(r * angle, variances, (middle, 0, 0))


def tube(maths: Any, r: Any, inner: Any, h: Any) -> ClosedForm:
    """With no height it is a disc, and with no wall a surface."""
    across = (r * r + inner * inner) / 4
    return ClosedForm(maths.pi * (r + inner) * (h or 1) * (r - inner or 1), (across, across, h * h / 12))


def cone(maths: Any, r: Any, h: Any) -> ClosedForm:
    return ClosedForm(maths.pi * r * r * h / 3, (3 * r * r / 20, 3 * r * r / 20, 3 * h * h / 80), (0, 0, h / 4))


def conical_shell(maths: Any, r: Any, h: Any) -> ClosedForm:
    return ClosedForm(maths.pi * r * maths.sqrt(r * r + h * h), (r * r / 4, r * r / 4, h * h / 18), (0, 0, h / 3))


def ellipsoid(maths: Any, a: Any, b: Any, c: Any) -> ClosedForm:
    return ClosedForm(4 * maths.pi / 3 * (a * b * c), (a * a / 5, b * b / 5, c * c / 5))


def spherical_shell(maths: Any, r: Any, inner: Any) -> ClosedForm:
    """(R⁵ − r⁵) / (R³ − r³) has R − r divided out, so that a thin wall loses no digits, and none gives a surface."""
    q = inner / r
    cubic, quintic = 1 + q + q**2, 1 + q + q**2 + q**3 + q**4
    return ClosedForm(4 * maths.pi * r * r * (r - inner or 1) * cubic / 3, [r * r * quintic / cubic / 5] * 3)


def hemisphere(maths: Any, r: Any) -> ClosedForm:
    return ClosedForm(2 * maths.pi / 3 * r * r * r, (r * r / 5, r * r / 5, 19 * r * r / 320), (0, 0, 3 * r / 8))


def hemispherical_shell(maths: Any, r: Any) -> ClosedForm:
    return ClosedForm(2 * maths.pi * r * r, (r * r / 3, r * r / 3, r * r / 12), (0, 0, r / 2))


def capsule(maths: Any, r: Any, h: Any) -> ClosedForm:
    length = h + 4 * r / 3  # of a cylinder with the same volume
    middle, ends = h / length, 4 * r / 3 / length
    across = r * r * (middle / 4 + ends / 5)
    along = middle * h * h / 12 + ends * (r * r / 5 + 3 * r * h / 8 + h * h / 4)
    return ClosedForm(maths.pi * r * r * length, (across, across, along))


def torus(maths: Any, r: Any, a: Any) -> ClosedForm:
    across = r * r / 2 + 3 * a * a / 8
    return ClosedForm(2 * maths.pi**2 * r * a * a, (across, across, a * a / 4))


def prism(corners: np.ndarray, h: Any) -> ClosedForm:
    """On rows of x, y and 0; with no height it is the polygon. The measure is negative if they run clockwise.

    It sums the triangles from the first corner to each side.
    """
    starts, up = corners - corners[0], np.array([0 * h, 0 * h, h])
    ends = np.roll(starts, -1, axis=0)
    areas = (starts[:, 0] * ends[:, 1] - starts[:, 1] * ends[:, 0]) / 2
    area = areas.sum()
    middle = areas @ (starts + ends) / (3 * area)
    second = sum((each.T * areas) @ each for each in (starts, ends, starts + ends)) / (12 * area)
    covariance = second - np.outer(middle, middle) + np.outer(up, up) / 12
    return ClosedForm(area * (h or 1), covariance, corners[0] + middle + up / 2)
