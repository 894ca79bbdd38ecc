"""The usual mistakes, told apart by their numbers, and the least change that undoes each."""

from typing import NamedTuple

import numpy as np

from inertia.mass.tensors import impossibility, nearest_possible, tensor_of, with_products_negated
from inertia.robots.fit import (
    REAL_LINK_FACTOR,
    excess,
    size_ratio,
    tensor_mismatch,
    turned_to_fit,
    uniform_tensor,
)
from inertia.robots.geometry import LinkGeometry, distance_outside
from inertia.robots.model import Inertial

# By how much each mistake multiplies a tensor.
FACTORS = {
    1e15: "a tensor computed at density 1 from a mesh in millimetres",
    1e9: "g·mm² taken for kg·m²",
    1e7: "g·cm² taken for kg·m²",
    1e6: "millimetres taken for metres: the tensor is in kg·mm²",
    1e4: "centimetres taken for metres: the tensor is in kg·cm²",
    1e3: "grams taken for kilograms (g·m²), or a tensor in lb·in²",
    1e-3: "a tensor divided by 1,000 once too often",
    1e-6: "a tensor converted from millimetres to metres twice",
    1e-9: "a tensor converted from g·mm² twice",
}
PER_UNIT_DENSITY = 1e15
DENSEST = 23_000  # kg/m³, above osmium
NEARLY_POSSIBLE = 0.05  # of the tensor's norm
FITS, MATCHES = 0.45, 0.04  # as a `mismatch` with the uniform solid


class Cause(NamedTuple):
    """`mended` is the inertial with the mistake undone, where the numbers tell how; `remedy` says what that did.

    `words` name the mistake, and `evidence` follows them with this link's numbers. `is_mass_in_grams` says that the
    mass is at fault, and not the tensor.
    """

    words: str
    mended: Inertial | None = None
    remedy: str = ""
    evidence: str = ""
    is_mass_in_grams: bool = False


def wrong_signs(inertial: Inertial) -> Cause:
    words = "the products were copied from a CAD program that reports +∫xy dm, and the file takes −∫xy dm"
    return Cause(words, inertial.with_written(with_products_negated(inertial.written)), "products negated")


def placeholder(inertial: Inertial) -> Cause | None:
    """If the three moments are one round number."""
    if inertial.is_default:
        return Cause("a placeholder: the file gives no tensor, so SDF's default of 1 kg·m² for every moment counts")
    moment = inertial.written[0, 0]
    if moment > 0 and np.array_equal(inertial.written, moment * np.eye(3)) and float(f"{moment:.0e}") == moment:
        return Cause(f"a placeholder: {moment:g} for every moment")
    return None


def of_impossible(inertial: Inertial) -> Cause:
    tensor = inertial.written
    if (np.diag(tensor) == tensor).all():
        return Cause("a placeholder, with one number in every entry")
    if not impossibility(with_products_negated(tensor)):
        cause = wrong_signs(inertial)
        return cause._replace(words=f"it is possible with its products negated: {cause.words}")
    positive = np.where(np.eye(3, dtype=bool), np.abs(tensor), tensor)
    if not impossibility(positive):
        return Cause("a stray minus sign on ixx, iyy or izz", inertial.with_written(positive), "moments made positive")
    nearest = nearest_possible(tensor)
    moments = np.linalg.eigvalsh(nearest)
    if np.linalg.norm(nearest - tensor) < NEARLY_POSSIBLE * np.linalg.norm(tensor) and moments[0] > 1e-3 * moments[2]:
        remedy = "tensor moved to the nearest possible one"
        return Cause("an estimate that is a little off", inertial.with_written(nearest), remedy)
    moments_alone = np.diag(np.diag(tensor))
    if impossibility(moments_alone):
        return Cause("ixx, iyy or izz is mistyped, swapped with a product, or a guess")
    words = "ixy, ixz or iyz is too large: mistyped, or swapped with another entry"
    for i, j in sorted([(0, 1), (0, 2), (1, 2)], key=lambda at: -abs(tensor[at])):
        without = tensor.copy()
        without[i, j] = without[j, i] = 0
        if not impossibility(without):
            return Cause(words, inertial.with_written(without), f"i{'xyz'[i]}{'xyz'[j]} set to 0")
    return Cause(words, inertial.with_written(moments_alone), "products set to 0")


def of_center(inertial: Inertial, geometry: LinkGeometry) -> Cause:
    center, points, size = inertial.center, geometry.points, geometry.size
    if not center.any():
        return Cause("the inertial's origin was left at 0, while the geometry lies elsewhere")
    middle = geometry.best.rough.center_of_mass if geometry.best.rough else points.mean(axis=0)

    def nearest(options: list[tuple[float | np.ndarray, str, str]], within: float) -> Cause | None:
        factor, words, remedy = min(options, key=lambda option: float(np.linalg.norm(center * option[0] - middle)))
        moved = center * factor
        fits = distance_outside(points, moved) < 0.01 * size and np.linalg.norm(moved - middle) < within * size
        return Cause(words, inertial.with_center(moved), remedy) if fits else None

    units = [(1e-3, "millimetres", "1,000"), (1e-2, "centimetres", "100")]
    words = "{} taken for metres in the inertial's origin"
    scaled = nearest([(factor, words.format(unit), f"centre divided by {by}") for factor, unit, by in units], 1)
    if scaled and np.linalg.norm(center) > 10 * size:
        return scaled
    words = "the inertial's origin has the wrong sign, or is in another frame than the link's"
    flips = [(1 - 2 * np.eye(3)[axis], words, f"centre's {'xyz'[axis]} negated") for axis in range(3)]
    return nearest([*flips, (-1.0, words, "centre negated")], 0.15) or Cause(
        "the inertial's origin is in another frame than the link's, or the geometry's origin or scale is wrong"
    )


def of_place(inertial: Inertial, geometry: LinkGeometry, *, exactly: bool = False) -> Cause | None:
    """A tensor about the wrong point or on the wrong axes: whichever, once undone, fits the geometry clearly best.

    A tensor that breaks no bound may be right, so that one has to fit `exactly`.
    """
    if not inertial.written.any() or (uniform := uniform_tensor(inertial, geometry)) is None:
        return None
    if (as_written := tensor_mismatch(inertial, uniform)) < MATCHES and exactly:
        return None
    found = filter(None, (_about_origin(inertial, geometry), of_frame(inertial, geometry)))
    ranked = [(tensor_mismatch(cause.mended, uniform), cause) for cause in found if cause.mended]
    (best, cause), *rivals = sorted([*ranked, (as_written, None)], key=lambda pair: pair[0])
    fits = best < MATCHES and MATCHES + 4 * best < as_written if exactly else best < FITS
    return cause if fits and all(2 * best < rival for rival, _ in rivals) else None


def _about_origin(inertial: Inertial, geometry: LinkGeometry) -> Cause | None:
    tensor = inertial.tensor - tensor_of(inertial.mass * np.outer(inertial.center, inertial.center))
    possible = nearest_possible(tensor)  # the difference keeps the rounding of the larger numbers
    central = inertial.with_tensor(possible if impossibility(tensor) else tensor)
    if np.linalg.norm(possible - tensor) >= NEARLY_POSSIBLE * np.linalg.norm(tensor) or excess(central, geometry):
        return None
    words = "the tensor is about the link's origin, and the file takes it about the centre of mass"
    return Cause(words, central, "tensor moved to the centre of mass")


def of_frame(inertial: Inertial, geometry: LinkGeometry) -> Cause | None:
    turned = turned_to_fit(inertial, geometry)
    if turned is None or excess(turned, geometry):
        return None
    words = "the wrong frame: the moments are on the wrong axes; check their order, and the inertial's orientation"
    return Cause(words, turned, "tensor turned to the geometry's axes")


def of_size(inertial: Inertial, geometry: LinkGeometry) -> Cause:
    """For a tensor that is too large or too small for the geometry."""
    written, uniform = inertial.written, uniform_tensor(inertial, geometry)
    if not written.any():
        return Cause("the tensor was left at 0, or written with too few decimals")
    if cause := placeholder(inertial) or of_place(inertial, geometry):
        return cause
    if uniform is None or geometry.best.rough is None:
        return Cause("the tensor belongs to another body")
    ratio = size_ratio(inertial, uniform)
    times = f" (it is {ratio:.3g} times a uniform solid's)"
    factor = min(FACTORS, key=lambda each: abs(np.log(ratio / each)))
    # A link's mass is sometimes far more compact than a solid's, and no guess is a million times too large.
    if (1 / 10 if factor >= 1e6 else 1 / REAL_LINK_FACTOR) < ratio / factor < REAL_LINK_FACTOR:
        if factor == 1e-3 and inertial.mass > DENSEST * geometry.best.rough.mass:
            return Cause("a mass in grams taken for kilograms", evidence=times, is_mass_in_grams=True)
        mended = None if factor == PER_UNIT_DENSITY else inertial.with_written(written / factor)
        return Cause(FACTORS[factor], mended, f"tensor multiplied by {1 / factor:g}", times)
    lead = of_frame(inertial, geometry)
    return Cause(lead.words) if lead else Cause("a guess, or a tensor for another mass or another link", evidence=times)
