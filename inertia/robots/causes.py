"""The usual mistakes, told apart by their numbers."""

import numpy as np

from inertia.arrays import Floats
from inertia.mass.tensors import impossibility, tensor_of, with_products_negated
from inertia.robots.bounds import distance_outside, greatest_moment
from inertia.robots.geometry import Geometry
from inertia.robots.urdf import Inertial

PRODUCTS = "the products were copied from a CAD program that reports +∫xy dm, and URDF takes −∫xy dm"
# By how much each mistake multiplies a tensor.
FACTORS = {
    1e15: "a tensor computed at density 1 from a mesh in millimetres",
    1e9: "g·mm² taken for kg·m²",
    1e7: "g·cm² taken for kg·m²",
    1e6: "millimetres taken for metres: the tensor is in kg·mm²",
    1e4: "centimetres taken for metres: the tensor is in kg·cm²",
    1e3: "grams taken for kilograms (g·m²), or a tensor in lb·in²",
    1e-3: "a mass in grams taken for kilograms, or a tensor divided by 1,000 once too often",
    1e-6: "a tensor converted from millimetres to metres twice",
    1e-9: "a tensor converted from g·mm² twice",
}
SAME_SIZE = 3.5  # real links are within about this factor of a uniform solid


def of_impossible(tensor: Floats) -> str:
    if not impossibility(with_products_negated(tensor)):
        return f"it is possible with its products negated: {PRODUCTS}"
    if (np.diag(tensor) == tensor).all():
        return "a placeholder, with one number in every entry"
    if impossibility(np.diag(np.diag(tensor))):
        return "ixx, iyy or izz is mistyped, swapped with a product, or a guess"
    return "ixy, ixz or iyz is too large: mistyped, or swapped with another entry"


def of_center(center: Floats, points: Floats) -> str:
    size = np.linalg.norm(np.ptp(points, axis=0))
    if not center.any():
        return "the inertial's <origin> was left at 0, while the geometry lies elsewhere"
    if np.linalg.norm(center) > 10 * size:
        for factor, unit in ((1000, "millimetres"), (100, "centimetres")):
            if distance_outside(points, center / factor) < 0.01 * size:
                return f"{unit} taken for metres in the inertial's <origin>"
    if distance_outside(points, -center) < 1e-6 * size:
        return "the inertial's <origin> has the wrong sign, or is in another frame than the link's"
    return "the inertial's <origin> is in another frame than the link's, or the geometry's <origin> or scale is wrong"


def of_size(inertial: Inertial, geometry: Geometry) -> str:
    """For a tensor that is too large or too small for the geometry."""
    written, mass = inertial.written, inertial.mass
    if not written.any():
        return "the tensor was left at 0, or written with too few decimals"
    if np.array_equal(written, written[0, 0] * np.eye(3)) and float(f"{written[0, 0]:.0e}") == written[0, 0]:
        return f"a placeholder: {written[0, 0]:g} for every moment"
    if geometry.best.filled is None:
        return "the tensor belongs to another body"
    solid = geometry.best.filled[0]
    ratio = np.abs(np.linalg.eigvalsh(written)).sum() / np.trace(solid.tensor) * solid.mass / mass
    factor = min(FACTORS, key=lambda each: abs(np.log(ratio / each)))
    if abs(np.log(ratio / factor)) < np.log(SAME_SIZE):
        return f"{FACTORS[factor]} (it is {ratio:.3g} times a uniform solid's)"
    central = inertial.turn @ written @ inertial.turn.T - tensor_of(mass * np.outer(inertial.center, inertial.center))
    if not impossibility(central) and 0.5 < np.trace(central) / np.trace(solid.tensor) * solid.mass / mass < 1.5:
        return "the tensor is about the link's origin, and URDF takes it about the centre of mass"
    limits = mass * greatest_moment(geometry.points, solid.principal_axes)
    if 0.5 < ratio < 2 and (np.linalg.eigvalsh(written) <= limits).all():
        return "the moments are on the wrong axes: check their order, and the rpy of the inertial's <origin>"
    return f"a guess, or a tensor for another mass or another link (it is {ratio:.3g} times a uniform solid's)"
