"""The usual mistakes in an inertial, and the one test that tells which of them was made.

Each mistake is undone in turn, and the result is compared with the uniform solid of the link's geometry. A mistake
counts only if its result is close to that solid, and clearly closer than every result that differs from it.
"""

from collections.abc import Iterator
from itertools import compress, permutations, product
from typing import Literal, NamedTuple

import numpy as np

from inertia.base.arrays import Floats
from inertia.bodies.composite import MassProperties
from inertia.mass.tensors import impossibility, nearest_possible, tensor_of, with_products_negated
from inertia.robots.fit import Gaps, gaps_from, size_ratio, turned_to_fit, uniform_tensor
from inertia.robots.geometry import LinkGeometry
from inertia.robots.model import Inertial

# These limits were set with benchmarks/fixes.py, which plants the mistakes in real links.
CLOSE = Gaps(size=0.7, shape=0.3, center=0.5)  # at least three real links in four are within each of these
MATCHING = Gaps(size=0.15, shape=0.1, center=0.15)  # a wrong result comes this near only by rare chance
NOISE = Gaps(size=0.1, shape=0.05, center=0.05)  # a gap below this is hardly better than one of 0
CLEARLY = 2.8  # the factor by which a result must be closer than its rivals
SUSPECT = 1.5  # a rival this much closer casts doubt on a fix; it does so for one sound link in 260
FRAME_ODDS = 2  # there are so many frames to try that one fits by chance more easily, so it must be this much closer
ANY_ANGLE_ODDS = 2  # a turn by any angle has three numbers to fit, so it is a rival only if this much closer
FURTHER_ODDS = 3  # likewise for each mistake after the first
SAME = 0.02  # of the tensor's norm and of the radius of gyration; results that differ by less are no rivals
NEARLY_POSSIBLE = 0.05  # of the tensor's norm
DENSEST = 23_000  # kg/m³, above osmium

# By how much each mistake multiplies a tensor.
TENSOR_UNITS = {
    1e9: "g·mm² taken for kg·m²",
    1e7: "g·cm² taken for kg·m²",
    1e6: "millimetres taken for metres: the tensor is in kg·mm²",
    1e4: "centimetres taken for metres: the tensor is in kg·cm²",
    1e3: "grams taken for kilograms: the tensor is in g·m²",
    1e-3: "a tensor divided by 1,000 once too often",
    1e-6: "a tensor converted from millimetres to metres twice",
    1e-9: "a tensor converted from g·mm² twice",
}
CENTER_UNITS = {1000: "millimetres", 100: "centimetres"}
CAD_PRODUCTS = "the products were copied from a CAD program that reports +∫xy dm, and the file takes −∫xy dm"
_QUARTER_TURNS = [
    turn
    for order, signs in product(permutations(range(3)), product((1, -1), repeat=3))
    if np.linalg.det(turn := np.eye(3)[list(order)] * signs) > 0
]  # all 24 that map the axes onto each other, with no turn first


class Mistake(NamedTuple):
    """`words` name it, and `remedy` says what undoing it does to that `part` of the inertial."""

    part: Literal["center", "tensor", "both"]
    words: str
    remedy: str
    kind: Literal["number", "point", "frame"]  # a wrong unit or sign, the wrong point, or the wrong axes


_SIGNS = Mistake("tensor", CAD_PRODUCTS, "products negated", "number")
_STRAY_MINUS = Mistake("tensor", "a stray minus sign on ixx, iyy or izz", "moments made positive", "number")
_ESTIMATE = Mistake("tensor", "an estimate that is a little off", "tensor moved to the nearest possible one", "number")
_ABOUT_ORIGIN = Mistake(
    "tensor",
    "the tensor is about the link's origin, and the file takes it about the centre of mass",
    "tensor moved to the centre of mass",
    "point",
)
_TENSOR_TURNED = Mistake(
    "tensor",
    "the wrong frame: the moments are on the wrong axes; check their order, and the inertial's orientation",
    "tensor turned to the geometry's axes",
    "frame",
)
_BOTH_TURNED = Mistake(
    "both", "the wrong frame: the geometry was turned, and the inertial was not", "centre and tensor turned", "frame"
)


class Undone(NamedTuple):
    inertial: Inertial
    mistakes: tuple[Mistake, ...] = ()

    def then(self, inertial: Inertial, mistake: Mistake) -> "Undone":
        return Undone(inertial, (*self.mistakes, mistake))

    @property
    def odds(self) -> float:
        """How much closer it must be than a result with one wrong number, to be as likely."""
        in_frame = any(mistake.kind == "frame" for mistake in self.mistakes)
        return float(FRAME_ODDS**in_frame * FURTHER_ODDS ** len(self.mistakes[1:]))


class Diagnosis(NamedTuple):
    """The likeliest mistakes, and the `inertial` without them.

    It `is_certain` if no other result fits about as well. It `matches` if it is very near the uniform solid's,
    and the inertial as written is far from that, which alone shows a fault.
    """

    inertial: Inertial
    mistakes: tuple[Mistake, ...]
    is_certain: bool
    matches: bool


def diagnose(inertial: Inertial, geometry: LinkGeometry) -> Diagnosis | None:
    """None if the inertial as written fits about as well as any, or if no usual mistake explains it."""
    solid = geometry.best.rough
    if solid is None or inertial.is_blank:
        return None
    options = list(_options(inertial, geometry))
    if not options:
        return None
    gaps = gaps_from(solid, [each.inertial for each in options])
    distances = _distances(gaps)
    costs = distances * [each.odds for each in options]
    best = np.argmin(np.round(costs / costs.min(), 6))  # of equals, the first is the simplest
    contenders = np.flatnonzero(costs < CLEARLY * costs.min())
    if not options[contenders[0]].mistakes:
        return None
    mended, mistakes = options[best]
    limits = CLOSE
    if all((each.part, each.kind) == ("tensor", "number") for each in mistakes):
        limits = CLOSE._replace(center=np.inf)  # a wrong unit or sign in the tensor cannot have moved the centre
    elif len(mistakes) > 1 and any(each.kind != "number" for each in mistakes):
        limits = MATCHING  # a second mistake could otherwise be only the link's own unevenness
    if (gaps[best] > limits).any():
        return None
    is_unique = all(_is_same(options[index].inertial, mended, solid) for index in contenders)
    if is_unique and any(each.kind == "frame" for each in mistakes):
        # An inertial that was turned by an odd angle may lie near a quarter turn or a mirror image by chance.
        rivals = [turned_to_fit(each, solid) for each in (inertial, mended) if not impossibility(each.written)]
        is_closer = ANY_ANGLE_ODDS * _distances(gaps_from(solid, rivals)) < distances[best]
        is_unique = all(_is_same(rival, mended, solid) for rival in compress(rivals, is_closer))
    # Three equal moments are a guess unless the link is like a ball or a cube, and a guess has no right unit.
    is_guess = np.ptp(np.linalg.eigvalsh(mended.written)) == 0 and Gaps(*gaps[best]).shape > NOISE.shape
    is_far = bool(options[0].mistakes) or distances[0] > FRAME_ODDS * CLEARLY * distances[best]
    return Diagnosis(mended, mistakes, is_unique and not is_guess, is_far and bool((gaps[best] < MATCHING).all()))


def fits_whole(inertial: Inertial, geometry: LinkGeometry) -> bool:
    """Whether centre and tensor are both close to the uniform solid's, and no further mistake seems to be left."""
    if (solid := geometry.best.rough) is None:
        return False
    options = [Undone(inertial), *_options(inertial, geometry)]
    gaps = gaps_from(solid, [each.inertial for each in options])
    costs = _distances(gaps) * [each.odds for each in options]
    return bool((gaps[0] <= CLOSE).all() and costs[0] < SUSPECT * costs.min())


def is_mass_in_grams(inertial: Inertial, geometry: LinkGeometry) -> bool:
    """Whether nothing is that dense, and the tensor would suit a thousandth of the mass."""
    solid, uniform = geometry.best.rough, uniform_tensor(inertial, geometry)
    if solid is None or uniform is None or inertial.mass < DENSEST * solid.mass:
        return False
    return 1e-4 < size_ratio(inertial, uniform) < 1e-2


def _distances(gaps: Floats) -> Floats:
    """In a product, a gap that two results share cancels: a centre that neither moves does not blur their tensors."""
    return np.prod(gaps + NOISE, axis=1)


def _is_same(one: Inertial, other: Inertial, solid: MassProperties) -> bool:
    gyration = np.sqrt(np.trace(solid.tensor) / (2 * solid.mass))
    return bool(
        np.linalg.norm(one.center - other.center) <= SAME * gyration
        and np.linalg.norm(one.tensor - other.tensor) <= SAME * np.linalg.norm(other.tensor)
    )


def _options(inertial: Inertial, geometry: LinkGeometry) -> Iterator[Undone]:
    """Every possible inertial that may have been meant. The one as written is first, if it is possible."""
    for in_metres in _center_units(Undone(inertial), geometry):
        for scaled in _tensor_units(in_metres, geometry):
            for signed in _signs(scaled):
                yield from (each for each in (signed, *_slips(signed)) if not impossibility(each.inertial.written))
    for signed in _signs(Undone(inertial)):
        if _is_in_range(inertial, geometry) and not impossibility(signed.inertial.written):
            yield from _frames(signed, geometry)


def _signs(start: Undone) -> Iterator[Undone]:
    yield start
    if not np.array_equal(negated := with_products_negated(start.inertial.written), start.inertial.written):
        yield start.then(start.inertial.with_written(negated), _SIGNS)


def _center_units(start: Undone, geometry: LinkGeometry) -> Iterator[Undone]:
    yield start
    if np.linalg.norm(start.inertial.center - geometry.best.middle) > 3 * geometry.size:  # no turn's doing alone
        for factor, unit in CENTER_UNITS.items():
            words, moved = f"{unit} taken for metres in the inertial's origin", start.inertial.center / factor
            yield start.then(
                start.inertial.with_center(moved), Mistake("center", words, f"centre divided by {factor:,}", "number")
            )


def _tensor_units(start: Undone, geometry: LinkGeometry) -> Iterator[Undone]:
    yield start
    if is_mass_in_grams(start.inertial, geometry):
        return
    for factor, words in TENSOR_UNITS.items():
        if _is_in_range(scaled := start.inertial.with_written(start.inertial.written / factor), geometry):
            yield start.then(scaled, Mistake("tensor", words, f"tensor multiplied by {1 / factor:g}", "number"))


def _is_in_range(inertial: Inertial, geometry: LinkGeometry) -> bool:
    """A tensor that is farther than this from the solid's size is no rival, and trying it would only take time."""
    uniform = uniform_tensor(inertial, geometry)
    return uniform is not None and 1 / 30 < size_ratio(inertial, uniform) < 30


def _slips(start: Undone) -> Iterator[Undone]:
    """The other mistakes in the tensor's own numbers."""
    inertial, written = start.inertial, start.inertial.written
    if np.diag(written).min() < 0:
        yield start.then(inertial.with_written(np.where(np.eye(3, dtype=bool), np.abs(written), written)), _STRAY_MINUS)
    elif impossibility(written) and (nearest := _nearly(written)) is not None:
        yield start.then(inertial.with_written(nearest), _ESTIMATE)
    central = inertial.tensor - tensor_of(inertial.mass * np.outer(inertial.center, inertial.center))
    if (possible := _nearly(central)) is not None:  # the difference keeps the rounding of the larger numbers
        yield start.then(inertial.with_tensor(possible), _ABOUT_ORIGIN)


def _nearly(tensor: Floats) -> Floats | None:
    """The nearest possible tensor, if it is near, and has a moment about every axis."""
    nearest = nearest_possible(tensor)
    least, _, greatest = np.linalg.eigvalsh(nearest)
    is_near = np.linalg.norm(nearest - tensor) < NEARLY_POSSIBLE * np.linalg.norm(tensor)
    return nearest if is_near and least > 1e-6 * greatest else None


def _frames(start: Undone, geometry: LinkGeometry) -> Iterator[Undone]:
    """The centre, the tensor or both, in axes that are turned or mirrored."""
    inertial, tensor, center = start.inertial, start.inertial.tensor, start.inertial.center
    # An exporter swaps axes, or it loses or adds the turn of the mesh or of the inertial.
    frames, undoings = [np.eye(3), inertial.turn, *geometry.best.turns], [np.eye(3), inertial.turn.T]
    turns = np.array([frame @ _QUARTER_TURNS @ undoing for frame in frames for undoing in undoings]).reshape(-1, 3, 3)
    for turn in turns[np.sort(np.unique(turns.round(9) + 0.0, axis=0, return_index=True)[1])][1:]:
        turned = inertial.with_tensor(turn @ tensor @ turn.T)
        yield start.then(turned, _TENSOR_TURNED)
        yield start.then(turned.with_center(turn @ center + 0.0), _BOTH_TURNED)
    for axes in ("x", "y", "z", "xyz"):
        signs = np.array([-1 if name in axes else 1 for name in "xyz"])
        moved, names = inertial.with_center(signs * center + 0.0), ", ".join(axes)
        words, remedy = "the inertial's origin has the wrong sign", f"centre's {names} negated"
        yield start.then(moved, Mistake("center", words, remedy, "frame"))
        words, remedy = "the inertial is that of the link's mirror image", f"centre and tensor mirrored in {names}"
        yield start.then(moved.with_tensor(np.outer(signs, signs) * tensor), Mistake("both", words, remedy, "frame"))
