"""A body as Euler's equations see it."""

import decimal
import math
import weakref
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike

from inertia.base.arrays import EPSILON, Floats, finite_array
from inertia.base.errors import InertiaError
from inertia.bodies.about import About
from inertia.bodies.body import Body, as_body
from inertia.bodies.composite import MassProperties
from inertia.mass.principal import ROUNDING

Spinnable = Body | About | ArrayLike  # the array is three moments or a tensor

NEGLIGIBLE_RATE = 1e-300  # a component under this fraction of ω counts as zero
_WIDE = decimal.Context(prec=40)
_NEEDLE_MOMENT = 1e-30  # a smallest moment under this share of the largest leaves the other two equal


class Top(NamedTuple):
    """A body in its principal frame. Its moments are scaled by a power of two, so that no unit overflows or rounds."""

    smallest: float
    middle: float
    largest: float
    lower_gap: float  # middle − smallest
    upper_gap: float  # largest − middle
    slope: float  # |ω₂ / ω₀| on the separatrix
    slope_rest: float  # what rounding took from the slope
    noise: float  # the fraction of ω that is lost in turning it into this frame
    axes: Floats  # as rows


_tops: weakref.WeakKeyDictionary[MassProperties, Top] = weakref.WeakKeyDictionary()


def top_of(body: MassProperties) -> Top:
    """It is found once for each body, and forgotten with the body."""
    if (top := _tops.get(body)) is None:
        top = _tops[body] = _new_top(body)
    return top


def _new_top(body: MassProperties) -> Top:
    if body.symmetry == "point":
        raise InertiaError(
            "all the mass is at one point, so it has no moment of inertia; give it a size, as with shapes.sphere"
        )
    exponent = -math.frexp(body.principal_moments[2])[1]
    moments = np.ldexp(body.principal_moments, exponent).tolist()
    spreads = np.ldexp(body.principal_second_moments, exponent).tolist()
    # A diagonal tensor is taken at its word. Diagonalising any other leaves rounding in the moments and the axes.
    noise, axes = ROUNDING, np.array(body.principal_axes)
    if not (body.tensor[0, 1] or body.tensor[0, 2] or body.tensor[1, 2]):
        # `principal_axes` may swap two whose moments are an ulp apart, which a needle feels.
        first, second, _ = np.eye(3)[np.lexsort((-np.diag(body.second_moment), np.diag(body.tensor)))]
        noise, axes = NEGLIGIBLE_RATE, np.array([first, second, np.cross(first, second)])
    with decimal.localcontext(_WIDE):
        exact = [decimal.Decimal(moment) for moment in moments]
        gaps = []
        for axis in (0, 1):
            gap, from_spreads = exact[axis + 1] - exact[axis], spreads[axis] - spreads[axis + 1]
            # A thin rod's large moments have lost the digits of their difference, which its second moments keep.
            if abs(float(gap) - from_spreads) > 4 * EPSILON * spreads[axis]:
                gap = decimal.Decimal(from_spreads)
            gaps.append(gap if gap > noise * moments[2] else decimal.Decimal(0))
        if moments[0] < _NEEDLE_MOMENT:
            gaps[1] = decimal.Decimal(0)
        slope = (exact[0] * gaps[0] / (exact[2] * gaps[1])).sqrt() if gaps[1] else decimal.Decimal(0)
        rest = slope - decimal.Decimal(float(slope))
    return Top(*moments, *map(float, (*gaps, slope, rest)), noise, axes)  # type: ignore[call-arg]


def held_at(body: MassProperties, pivot: Floats | None) -> MassProperties:
    """A stand-in centred on the pivot, which turns freely as this body does about that point."""
    if pivot is None:
        return body
    return MassProperties.from_tensor(body.tensor_about(pivot), body.mass, pivot)._with(units=body.units)


def body_and_pivot(
    body: Spinnable, caller: str, pivot: ArrayLike | None = None
) -> tuple[MassProperties, Floats | None]:
    """The body, and the point where it is held. Three moments are about x, y and z."""
    point = None if pivot is None else finite_array(pivot, "pivot", (3,))
    if isinstance(body, About):
        if point is not None and not np.array_equal(point, body.point):
            raise InertiaError(f"{caller} got a body that about(point) holds elsewhere already; leave out `pivot=`")
        return cast(MassProperties, body.body), body.point
    if not isinstance(body, list | tuple | np.ndarray):
        return as_body(cast(Body, body), caller), point
    numbers = finite_array(body, f"the moments given to {caller}")
    if numbers.shape not in ((3,), (3, 3)):
        raise InertiaError(
            f"{caller} needs a body, three moments or a 3 × 3 tensor, not an array of shape {numbers.shape}; "
            "for points, use PointMasses(...)"
        )
    if point is not None:
        raise InertiaError(
            f"{caller} needs the mass to use `pivot=`; give MassProperties.from_tensor(tensor, mass, center_of_mass)"
        )
    return MassProperties.from_tensor(np.diag(numbers) if numbers.ndim == 1 else numbers), None


def as_turning(body: Spinnable, caller: str) -> MassProperties:
    """The mass properties of a free body that turns as this one does."""
    own, pivot = body_and_pivot(body, caller)
    return held_at(own.mass_properties, pivot)
