"""What to suspect where no usual mistake was found. These are leads for the reader, and no fix rests on them."""

from typing import NamedTuple

import numpy as np

from inertia.mass.tensors import impossibility, with_products_negated
from inertia.robots.fit import size_ratio, uniform_tensor
from inertia.robots.geometry import LinkGeometry
from inertia.robots.mistakes import CAD_PRODUCTS, TENSOR_UNITS, is_mass_in_grams
from inertia.robots.model import Inertial

REAL_LINK_FACTOR = 3.5  # real links are within about this factor of a uniform solid
LEFT_AT_ZERO = "the tensor was left at 0, or written with too few decimals"


class Cause(NamedTuple):
    """`words` name the mistake, and `evidence` follows them with this link's numbers."""

    words: str
    evidence: str = ""


def placeholder(inertial: Inertial) -> Cause | None:
    """If the three moments are one round number, or every entry is the same."""
    if inertial.is_default:
        return Cause("a placeholder: the file gives no tensor, so SDF's default of 1 kg·m² for every moment counts")
    moment = inertial.written[0, 0]
    if moment > 0 and np.array_equal(inertial.written, moment * np.eye(3)) and float(f"{moment:.0e}") == moment:
        return Cause(f"a placeholder: {moment:g} for every moment")
    if moment > 0 and (inertial.written == moment).all():
        return Cause("a placeholder, with one number in every entry")
    return None


def of_impossible(inertial: Inertial) -> Cause:
    tensor = inertial.written
    if inertial.is_blank:
        return Cause(LEFT_AT_ZERO)
    if cause := placeholder(inertial):
        return cause
    if not impossibility(with_products_negated(tensor)):
        return Cause(f"it is possible with its products negated: {CAD_PRODUCTS}")
    if impossibility(np.diag(np.diag(tensor))):
        return Cause("ixx, iyy or izz is mistyped, swapped with a product, or a guess")
    return Cause("ixy, ixz or iyz is too large: mistyped, or swapped with another entry")


def of_center(inertial: Inertial) -> Cause:
    if not inertial.center.any():
        return Cause("the inertial's origin was left at 0, while the geometry lies elsewhere")
    return Cause("the inertial's origin is in another unit or frame, or the geometry's origin or scale is wrong")


def of_size(inertial: Inertial, geometry: LinkGeometry) -> Cause:
    """For a tensor that is too large or too small for the geometry."""
    if inertial.is_blank:
        return Cause(LEFT_AT_ZERO)
    if cause := placeholder(inertial):
        return cause
    if (uniform := uniform_tensor(inertial, geometry)) is None:
        return Cause("the tensor belongs to another body")
    ratio = size_ratio(inertial, uniform)
    times = f" (it is {ratio:.3g} times that of a uniform solid)"
    if is_mass_in_grams(inertial, geometry):
        return Cause("a mass in grams taken for kilograms", times)
    units = {**TENSOR_UNITS, 1e15: "a tensor computed at density 1 from a mesh in millimetres"}
    factor = min(units, key=lambda each: abs(np.log(ratio / each)))
    if 1 / REAL_LINK_FACTOR < ratio / factor < REAL_LINK_FACTOR:
        return Cause(units[factor], times)
    return Cause("a guess, or a tensor for another mass, link or frame", times)
