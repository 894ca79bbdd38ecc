"""A body as Euler's equations see it."""

import decimal
import functools
import math

import numpy as np

from inertia.base.arrays import EPSILON, Floats
from inertia.base.errors import InertiaError
from inertia.bodies.composite import MassProperties
from inertia.kernels.spin import Top
from inertia.mass.principal import ROUNDING

_WIDE = decimal.Context(prec=40)
_LINE = 1e-30  # a smallest moment under this share of the largest leaves the other two equal


@functools.lru_cache(maxsize=32)
def top_of(body: MassProperties) -> Top:
    """The principal moments and their gaps, scaled by a power of two so that no unit overflows or rounds."""
    if body.symmetry == "point":
        raise InertiaError("all the mass is at one point, which has no moment of inertia and so no spin; give a body")
    exponent = -math.frexp(body.principal_moments[2])[1]
    moments = np.ldexp(body.principal_moments, exponent).tolist()
    spreads = np.ldexp(body.principal_second_moments, exponent).tolist()
    # A diagonal tensor is taken at its word. Diagonalising any other leaves rounding in the moments and the axes.
    noise = ROUNDING if _has_products(body.tensor) else 0.0
    with decimal.localcontext(_WIDE):
        exact = [decimal.Decimal(moment) for moment in moments]
        gaps = []
        for axis in (0, 1):
            gap, from_spreads = exact[axis + 1] - exact[axis], spreads[axis] - spreads[axis + 1]
            # A thin rod's large moments have lost the digits of their difference, which its second moments keep.
            if abs(float(gap) - from_spreads) > 4 * EPSILON * spreads[axis]:
                gap = decimal.Decimal(from_spreads)
            gaps.append(gap if gap > noise * moments[2] else decimal.Decimal(0))
        if moments[0] < _LINE:
            gaps[1] = decimal.Decimal(0)
        slope = (exact[0] * gaps[0] / (exact[2] * gaps[1])).sqrt() if gaps[1] else decimal.Decimal(0)
        rest = slope - decimal.Decimal(float(slope))
    return Top(moments[0], moments[1], moments[2], float(gaps[0]), float(gaps[1]), float(slope), float(rest), noise)


@functools.lru_cache(maxsize=32)
def axes_of(body: MassProperties) -> Floats:
    """The axes of `top_of`'s moments. `principal_axes` may swap two that are an ulp apart, which a needle feels."""
    if _has_products(body.tensor):
        return np.ascontiguousarray(body.principal_axes)
    first, second, _ = np.eye(3)[np.lexsort((-np.diag(body.second_moment), np.diag(body.tensor)))]
    return np.array([first, second, np.cross(first, second)])


def held_at(body: MassProperties, pivot: Floats | None) -> MassProperties:
    """A stand-in centred on the pivot, which turns freely as this body does about that point."""
    if pivot is None:
        return body
    return MassProperties.from_tensor(body.tensor_about(pivot), body.mass, pivot)._with(units=body.units)


def _has_products(tensor: Floats) -> bool:
    return bool(tensor[0, 1] or tensor[0, 2] or tensor[1, 2])
