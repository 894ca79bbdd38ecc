"""The rigid motion between two copies of a shape."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import RigidTransform, Rotation

from inertia.analysis.fitting import EXACT, Fit, Fitter, as_motions
from inertia.analysis.frames import HALF_TURNS, candidate_frames, frame_about, turned_about_third
from inertia.analysis.orient import matrix_table
from inertia.analysis.shape import UnitShape, spread_directions
from inertia.arrays import Floats, positive_number
from inertia.bodies.body import Body, with_geometry
from inertia.errors import InertiaError
from inertia.results import Result, Table, number, percent

TOLERANCE = 0.01
LOOSE_GAP = 0.1  # other meshing may swap two axes whose variances differ by less than this share of their sum
MIRROR_GAIN = 3  # a mirror image must fit this many times better to be named
OTHER_SIZE = 1.05

VERDICTS = {
    "same": "the same shape",
    "similar": "nearly the same shape, but some detail differs",
    "mirrored": "mirror images, which no rigid motion matches; this is the nearest one",
    "different": "different shapes; this is the nearest fit that was found",
}


@dataclass(frozen=True, eq=False, repr=False)
class Alignment(Result):
    """The motion that lays one body on another, and the distances left between their surfaces.

    `verdict` is "same", "similar", "mirrored" or "different". `size` is the diameter of the fixed body about its
    centre of mass, and `size_ratio` is the moving body's over that.
    """

    transform: RigidTransform
    verdict: str
    rms_distance: float
    max_distance: float
    size: float
    size_ratio: float
    unit: str = ""

    json_attributes = ("matrix", "verdict", "rms_distance", "max_distance", "size", "size_ratio")

    @property
    def matrix(self) -> Floats:
        return self.transform.as_matrix()

    def tables(self) -> list[Table]:
        return [matrix_table(self.matrix, "in the bodies' coordinates"), self.fit_table()]

    def fit_table(self) -> Table:
        rows = [("the two are", VERDICTS[self.verdict])]
        for name, distance in (("RMS distance", self.rms_distance), ("largest distance", self.max_distance)):
            rows.append((name, f"{number(distance, self.unit, 3)} ({percent(distance / self.size)} of the size)"))
        rows.append(("turn", f"{np.degrees(self.transform.rotation.magnitude()):.3f}°"))
        note = ""
        if self.verdict == "different" and not 1 / OTHER_SIZE < self.size_ratio < OTHER_SIZE:
            note = (
                f"The first is {self.size_ratio:.4g} times the size of the second. Nothing is scaled: check the units."
            )
        return Table("Fit", rows=rows, note=note)


def align(moving: Body, fixed: Body, *, tolerance: float = TOLERANCE) -> Alignment:
    """The rigid motion that lays `moving` on `fixed`. Their vertices need not correspond. It never mirrors or scales.

    The two count as the same shape where no distance between them exceeds `tolerance` times their size.

    >>> from inertia.bodies.samples import t_handle
    >>> found = align(t_handle(tilted=True), t_handle())
    >>> found.verdict, found.max_distance < 1e-12
    ('same', True)
    """
    allowed = 2 * positive_number(tolerance, "tolerance")  # as a share of the radius
    moving, fixed = with_geometry(moving, "align"), with_geometry(fixed, "align")
    if {moving.units.length, fixed.units.length} == {"m", "unknown"}:
        which = "first" if moving.units.length == "unknown" else "second"
        raise InertiaError(f'only one body has a known length unit; give that of the {which}, as in `units="mm"`')
    shapes = UnitShape(moving), UnitShape(fixed)
    search = _Search(*shapes, allowed)
    fit = search.run(1, np.inf)
    assert fit is not None
    ratio = shapes[0].radius / shapes[1].radius
    verdict = "same" if fit.worst <= allowed else "similar" if fit.rms <= allowed / 5 else "different"
    if abs(ratio - 1) > max(0.2, 2 * allowed):  # a few points could lie on any surface
        verdict = "different"
    elif fit.worst > allowed / 10:  # less than that is only how the facets fell
        mirrored = search.run(-1, min(allowed, fit.score / 2))
        if mirrored and MIRROR_GAIN * mirrored.score < fit.score and mirrored.rms <= allowed / 2:
            verdict = "mirrored"
    rotation, radius = Rotation.from_matrix(fit.motion[:, :3]), shapes[1].radius
    shift = shapes[1].center + radius * fit.motion[:, 3] - rotation.apply(shapes[0].center)
    transform = RigidTransform.from_components(shift, rotation)
    return Alignment(
        transform, verdict, fit.rms * radius, fit.worst * radius, 2 * radius, ratio, fixed.units.label(length=1)
    )


class _Search:
    def __init__(self, moving: UnitShape, fixed: UnitShape, allowed: float) -> None:
        self._shapes, self._allowed = (moving, fixed), allowed
        self._frames = [candidate_frames(shape, shape.covariance).frames for shape in self._shapes]

    def run(self, hand: int, limit: float) -> Fit | None:
        """The best proper fit or, with a `hand` of −1, the best mirrored one."""
        fitter = Fitter(*self._shapes)
        moving_frames, fixed_frames = self._frames
        symmetries = fixed_frames.mT @ fixed_frames[0]
        first = moving_frames[0] * [[1], [hand], [1]]
        fit = fitter.best(as_motions(fixed_frames.mT @ first), symmetries, limit=limit)
        if fit and fit.worst <= EXACT:
            return fit
        anywhere = hand == 1 and fit is not None and fit.worst > self._allowed
        starts = self._rough_starts(hand, anywhere)
        return fitter.best(fitter.screened(as_motions(starts)), symmetries, fit, limit)

    def _rough_starts(self, hand: int, anywhere: bool) -> Floats:
        """Turns that match the principal axes, swept about any axis whose neighbours nearly tie."""
        axes, loose = [], np.zeros(2, bool)
        for shape in self._shapes:
            variances, vectors = np.linalg.eigh(shape.covariance)
            axes.append(vectors.T * np.sign(np.linalg.det(vectors)))
            loose |= np.diff(variances) <= LOOSE_GAP * (variances[:-1] + variances[1:])
        turns = [np.eye(3) * HALF_TURNS]
        sweep = turned_about_third(np.eye(3), np.arange(72) * np.pi / 36)
        for is_loose, about in zip(loose, (sweep, np.roll(sweep, (1, 1), axis=(1, 2))), strict=True):
            turns += [about, about * HALF_TURNS[2]] if is_loose else []
        if loose.all() or anywhere or self._shapes[0].dimension != self._shapes[1].dimension:
            turns += [
                turned_about_third(frame_about(pole), np.arange(12) * np.pi / 6) for pole in spread_directions(48)
            ]
        return axes[1].T @ np.concatenate(turns) @ (hand * axes[0])
