"""Inertia tensors as bare matrices: their second moment, and whether any body could have them."""

from decimal import Decimal

import numpy as np
from numpy.typing import ArrayLike

from inertia.base.arrays import Floats, finite_array
from inertia.base.errors import InertiaError

SINGLE_PRECISION = 2.0**-23
FEWEST_DIGITS = 3  # "1, 1, 3" is a mistake, not a rounding of 1.4, 1.4, 2.8


def tensor_of(second_moment: Floats) -> Floats:
    """tr(S)·1 − S. Each diagonal entry is the sum of the other two, as a difference would lose a rod's axial moment."""
    tensor = 0.0 - second_moment
    x, y, z = np.diag(second_moment)
    np.fill_diagonal(tensor, [y + z, x + z, x + y])
    return tensor


def second_moment_of(tensor: Floats) -> Floats:
    """tr(I)/2·1 − I, taking the two nearest entries from each other first."""
    second_moment = 0.0 - tensor
    for axis in range(3):
        lesser, greater = sorted(float(tensor[other, other]) for other in range(3) if other != axis)
        second_moment[axis, axis] = ((greater - tensor[axis, axis]) + lesser) / 2
    return second_moment


def with_products_negated(tensor: Floats) -> Floats:
    return np.where(np.eye(3, dtype=bool), tensor, 0.0 - tensor)


def rounding_of(tensor: Floats) -> Floats:
    """How far each entry may be from its true value, judged by the digits that the entries have.

    They were written either to so many significant digits or to so many decimals, and the coarser counts.
    """
    # Fourteen digits drop what a change of unit, such as a product with 1e-9, leaves in the last places.
    written = [Decimal(f"{value:.13e}").normalize() for value in tensor.flat]
    nonzero = [value for value in written if value]
    if not nonzero:
        return np.zeros((3, 3))
    digits = max(FEWEST_DIGITS, *(len(value.as_tuple().digits) for value in nonzero))
    last_place = min(int(value.as_tuple().exponent) for value in nonzero)
    last_place = min(last_place, max(value.adjusted() for value in nonzero) + 1 - FEWEST_DIGITS)
    places = [max(last_place, value.adjusted() + 1 - digits) if value else last_place for value in written]
    return np.maximum(0.5 * 10.0 ** np.reshape(places, (3, 3)), SINGLE_PRECISION * np.abs(tensor).max())


def impossibility(tensor: Floats) -> str | None:
    """Why no body has this symmetric tensor, or None if one has it or the rounding of its entries explains the gap."""
    (a, b, c), axes = np.linalg.eigh(tensor)
    if c - b <= a:
        return None
    rounding = rounding_of(tensor)
    sensitivity = 2 * np.outer(axes[:, 2], axes[:, 2]) - np.eye(3)  # of c − a − b to each entry
    if a < -np.abs(axes[:, 0]) @ rounding @ np.abs(axes[:, 0]):
        return f"its smallest principal moment, {a:g}, is negative"
    excess = c - b - a
    a, b = (0.0 if abs(moment) < 1e-14 * c else moment for moment in (a, b))
    if excess > (np.abs(sensitivity) * rounding).sum():
        return f"its largest principal moment, {c:g}, exceeds the other two, {a:g} + {b:g}, by {excess:.3g}"
    return None


def nearest_possible(tensor: Floats) -> Floats:
    """The possible tensor with the least sum of squared differences. A possible one is returned as it is.

    >>> nearest_possible(np.diag([1.0, 1.0, 5.0])).diagonal()
    array([2., 2., 4.])
    """
    (a, b, c), axes = np.linalg.eigh(tensor)
    step = (c - b - a) / 3
    if step <= 1e-14 * abs(c):
        return tensor
    rod = max((b + c) / 2, 0)
    moments = (a + step, b + step, c - step) if a + step >= 0 else (0, rod, rod)
    nearest = (axes * moments) @ axes.T
    return (nearest + nearest.T) / 2


def checked_tensor(tensor: ArrayLike, *, positive_products: bool, nearest: bool) -> Floats:
    """A tensor from elsewhere, as one that a body can have. `MassProperties.from_tensor` explains the options."""
    given = finite_array(tensor, "tensor", (3, 3))
    if np.abs(given - given.T).max() > SINGLE_PRECISION * np.abs(given).max():
        raise InertiaError("an inertia tensor is symmetric, and this one is not; check its off-diagonal entries")
    given = (given + given.T) / 2
    if positive_products:
        given = with_products_negated(given)
    if not nearest and (reason := impossibility(given)):
        remedy = "check the numbers"
        if not impossibility(with_products_negated(given)):
            remedy = f"it is possible with its products negated, so try `positive_products={not positive_products}`"
        raise InertiaError(f"no body has this tensor: {reason}; {remedy}")
    return nearest_possible(given)
