"""The best fit between two whole shapes, and whether they are the same."""

import numpy as np

from inertia.base.arrays import Floats
from inertia.geometry.frames import HALF_TURNS, frame_about, turned_about_third
from inertia.geometry.topology import Edges, without_collapsed
from inertia.poses.icp import motions_about
from inertia.poses.search.candidates import candidate_frames
from inertia.poses.search.fitting import EXACT_FIT, Fit, Fitter
from inertia.poses.search.unit_shape import UnitShape, middle_width, spread_directions

# These are multiples of the tolerance. The size says little of a thin part, so its volume and its width count too.
SIMILAR_RMS = 0.2  # of the size: so little of the surface is off that it is a detail
MIRRORED_RMS = 0.5  # of the size: a mirror image that is meshed otherwise still fits this well
FACETING = 0.1  # of the size: a largest distance under this is only how the facets fell, and shows no hand
SAME_VOLUME, SIMILAR_VOLUME = 12, 25  # a rod of eight sides is 11% short of a round one, and one of six 21%
SAME_WIDTH, SIMILAR_WIDTH = 4, 10  # the RMS distance; those two rods are off by 3% and 6% of their width
SAME_GIRTH, SIMILAR_GIRTH = 4, 8  # a width that the volume does not explain, as of a pipe beside a rod as heavy
SLENDER = 0.25  # a width under this share of the radius may change unseen by the distances

MIRROR_GAIN = 3  # a mirror image must fit this many times better to be named
FAR_SIZE = 0.2  # sizes that differ by this share settle it, since a few points could lie on any surface

LOOSE_GAP = 0.1  # other meshing may swap two axes whose variances differ by less than this share of their sum
SWEEP = np.radians(np.arange(0, 360, 5))  # about one axis, starts are cheap enough to be this close
POLES, TURNS_PER_POLE = 48, np.radians(np.arange(0, 360, 30))  # every way up, about 30° apart


def judged(
    search: "Search", tolerance: float, volume_ratio: float | None, motion: Floats | None = None
) -> tuple[Fit, str]:
    """The best proper fit, or that of the given motion, and its verdict.

    Lengths are shares of the fixed shape's radius, so its size is 2.
    """
    moving, fixed = search.shapes
    allowed, fit = 2 * tolerance, search.run(1, np.inf) if motion is None else Fitter(moving, fixed).measure(motion)
    assert fit is not None
    surplus = max(volume_ratio, 1 / volume_ratio) - 1 if volume_ratio else 0.0
    girth = _unexplained_width(moving, fixed, volume_ratio) if volume_ratio else 0.0
    if girth > SIMILAR_GIRTH * tolerance:
        return fit, "different"
    if abs(moving.radius / fixed.radius - 1) > max(FAR_SIZE, 2 * allowed) or surplus > SIMILAR_VOLUME * tolerance:
        return fit, "different"
    width = max((_width(shape) for shape in search.shapes if shape.dimension > 1), default=np.inf) / fixed.radius
    across = tolerance * width
    if fit.worst > max(FACETING * allowed, moving.facet_error + fixed.facet_error):
        mirrored = search.run(-1, min(allowed, fit.score / 2))
        limit = min(MIRRORED_RMS * allowed, SIMILAR_WIDTH * across)
        if mirrored and MIRROR_GAIN * mirrored.score < fit.score and mirrored.rms <= limit:
            return fit, "mirrored"
    same_bulk = surplus <= SAME_VOLUME * tolerance and girth <= SAME_GIRTH * tolerance
    same_bulk &= not is_solid_and_shell(moving, fixed)
    if fit.worst <= allowed and fit.rms <= SAME_WIDTH * across and same_bulk:
        return fit, "same"
    near = fit.worst <= allowed or fit.rms <= SIMILAR_RMS * allowed
    return fit, "similar" if near and fit.rms <= SIMILAR_WIDTH * across else "different"


def is_solid_and_shell(first: UnitShape, second: UnitShape) -> bool:
    return {first.dimension, second.dimension} == {2, 3}


def enclosed_volume(shape: UnitShape) -> float:
    """What the surface encloses, or 0 if it is open. It is signed, so noise that makes a thin wall cross cancels."""
    if shape.dimension < 2:
        return 0.0
    faces = shape.faces[shape.enclosing]
    if shape.dimension == 2 and len(Edges.of(without_collapsed(faces)).open_sides()):
        return 0.0
    return abs(float(np.vdot(shape.vector_areas[shape.enclosing], shape.vertices[faces[:, 0]]))) / 3 * shape.radius**3


def _width(shape: UnitShape) -> float:
    return middle_width(shape.covariance) * shape.radius


def _unexplained_width(moving: UnitShape, fixed: UnitShape, volume_ratio: float) -> float:
    """The share by which two slender parts differ in width. Coarser facets take width and volume together."""
    widths = _width(moving), _width(fixed)
    if not 0 < min(widths) < SLENDER * fixed.radius:
        return 0.0
    ratio = widths[0] / widths[1]
    beyond = ratio / float(np.median([1.0, ratio, volume_ratio**0.5]))
    return max(beyond, 1 / beyond) - 1


class Search:
    def __init__(self, moving: UnitShape, fixed: UnitShape, tolerance: float, in_plane: bool) -> None:
        self.shapes, self._allowed, self._in_plane = (moving, fixed), 2 * tolerance, in_plane
        up = np.eye(3)[2] if in_plane else None
        self._frames = [candidate_frames(shape, shape.covariance, up).frames for shape in self.shapes]

    def run(self, hand: int, limit: float) -> Fit | None:
        """The best proper fit or, with a `hand` of −1, the best mirrored one."""
        fitter = Fitter(*self.shapes)
        moving_frames, fixed_frames = self._frames
        symmetries = fixed_frames.mT @ fixed_frames[0]
        first = moving_frames[0] * [[1], [hand], [1]]
        fit = fitter.best(motions_about(fixed_frames.mT @ first), symmetries, limit=limit)
        if fit and fit.worst <= EXACT_FIT:
            return fit
        if self._in_plane:
            starts = turned_about_third(fixed_frames[0], SWEEP).mT @ first
        else:
            starts = self._rough_starts(hand, anywhere=hand == 1 and fit is not None and fit.worst > self._allowed)
        return fitter.best(fitter.screened(motions_about(starts)), symmetries, fit, limit)

    def _rough_starts(self, hand: int, anywhere: bool) -> Floats:
        """Turns that match the principal axes, swept about any axis whose neighbours nearly tie."""
        axes, loose = [], np.zeros(2, bool)
        for shape in self.shapes:
            variances, vectors = np.linalg.eigh(shape.covariance)
            axes.append(vectors.T * np.sign(np.linalg.det(vectors)))
            loose |= np.diff(variances) <= LOOSE_GAP * (variances[:-1] + variances[1:])
        turns = [np.eye(3) * HALF_TURNS]
        sweep = turned_about_third(np.eye(3), SWEEP)
        for is_loose, about in zip(loose, (sweep, np.roll(sweep, (1, 1), axis=(1, 2))), strict=True):
            turns += [about, about * HALF_TURNS[2]] if is_loose else []
        if loose.all() or anywhere or self.shapes[0].dimension != self.shapes[1].dimension:
            turns += [turned_about_third(frame_about(pole), TURNS_PER_POLE) for pole in spread_directions(POLES)]
        return axes[1].T @ np.concatenate(turns) @ (hand * axes[0])
