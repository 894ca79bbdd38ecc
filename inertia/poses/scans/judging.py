"""Laying a scan on a surface or on another scan, and telling its noise and strays from a true difference."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial import KDTree

from inertia.base.arrays import Floats
from inertia.geometry.nearest import lengths
from inertia.poses.icp import placed, root_mean_square
from inertia.poses.scans.missing import missing_height
from inertia.poses.scans.patches import patchwise, point_tree, subsample
from inertia.poses.scans.registration import ROUNDS, find_pose, turned_to_fit
from inertia.poses.scans.strays import find_strays, with_far_clumps
from inertia.poses.scans.targets import MeshSurfels, Scan
from inertia.poses.search.matching import MIRROR_GAIN, SAME_WIDTH, SIMILAR_RMS, SIMILAR_WIDTH
from inertia.poses.search.unit_shape import UnitShape, middle_width

MEASURED = 30_000  # points of a larger scan stand for all
SOUGHT = 15_000  # places of a mesh that are looked for in the scan
MEDIAN_PER_NOISE = 0.6745  # half of a normal distribution lies within this many σ
QUARTILE_PER_NOISE, NEIGHBOUR_PAIRS = 0.24, 1000  # a quarter of the pairs of such distances differ by under this many σ
MOST_NOISE, ROUGHNESS_DOUBT = 0.05, 1.5  # the noise is at most this share of the radius, and this times the roughness
NOISY = 4  # σ: noise alone takes one point in 16,000 this far
NOISY_PATCH = 2.5  # σ: and no patch
COVER_POINTS, COVER_REACH = 1000, 1.5  # a place is covered if the scan comes within this many spacings
WIDEST_GAP = 2.2  # spacings: one place in four million is farther than this from all of some random points

PART = 0.8  # of the target's radius: a smaller scan could lie on many shapes, so it is not "same"
FRAGMENT = 0.5  # and one smaller than this is no match
LEAST_FIT = 0.7  # of the points; the rest are too many to be strays
ALL_SIDES = 0.9  # of the surface: a scan that covers this much hides no side
MIRROR_ROUNDS = 2
OTHER_VIEW = 0.2  # of the points: one view of a symmetric part may overlap this much more of another's mirror image


@dataclass(frozen=True, eq=False)
class ScanFit:
    """Lengths are shares of the target's radius, and the motion is between the two centres."""

    motion: Floats
    steps: Floats  # from each measured point to the target
    detail: Floats  # the scan's points in patches that are past the tolerance
    noise: float
    fit_share: float
    covered_share: float
    rms: float  # these two leave out the strays
    worst: float
    patch_rms: float  # and these the noise too
    patch_worst: float
    missing: float = 0.0  # the height of a piece of the target that the scan should show, and does not
    may_be_hidden: bool = False  # whether that piece may only be a side that was not scanned


class ScanPair:
    """A scan and the target that it should lie on: a surface, or a scan that shows more."""

    def __init__(self, scan: Scan, other: UnitShape | Scan, tolerance: float) -> None:
        self.scan, self.other, self.tolerance = scan, other, tolerance
        self._target = other.surfels(other.radius) if isinstance(other, Scan) else MeshSurfels.of(other)
        rough = np.hypot(scan.roughness, other.roughness if isinstance(other, Scan) else 0)
        self._roughness = float(rough) / other.radius
        self._measured = (subsample(scan.positions, MEASURED) - scan.center) / other.radius
        self._tree = point_tree(self._measured)  # the mirror image has the same neighbours
        self._allowed = 2 * tolerance * min(1, scan.radius / other.radius / PART)

    def judged(self) -> tuple[ScanFit, str]:
        """The best proper fit and its verdict."""
        fit, size = self._fit(1, ROUNDS), self.scan.radius / self.other.radius
        if not FRAGMENT < size < 1 / FRAGMENT:
            return fit, "different"
        allowed, across = self._allowed, self.tolerance * middle_width(np.cov(self._target.points.T))
        if fit.patch_worst > allowed:
            mirrored = self._fit(-1, MIRROR_ROUNDS)
            gain = mirrored.fit_share - fit.fit_share - (OTHER_VIEW if isinstance(self.other, Scan) else 0)
            better = MIRROR_GAIN * mirrored.patch_rms < fit.patch_rms and gain > 0
            if better and mirrored.patch_worst <= allowed:
                proper = self._reflected(mirrored)
                if proper.patch_worst > allowed:
                    return fit, "mirrored"
                fit = proper
        near = fit.patch_worst <= allowed or fit.patch_rms <= SIMILAR_RMS * allowed
        if not near or fit.patch_rms > SIMILAR_WIDTH * across or fit.fit_share < LEAST_FIT:
            return fit, "different"
        unexplained = max(fit.patch_rms**2, fit.rms**2 - fit.noise**2) ** 0.5  # also what is finer than a patch
        same = fit.patch_worst <= allowed and unexplained <= SAME_WIDTH * across and size > PART
        same = same and fit.worst <= max(allowed, NOISY * fit.noise)  # the peak of a patch that is off counts in full
        if isinstance(self.other, Scan):  # these may be point masses, of which every one counts
            same = same and fit.fit_share == 1 and not self._other_has_strays(self.other.positions)
        if missing := self._missing(fit):
            # A target with no outside cannot tell what stands on the scanned surface from what lies behind it.
            hidden = not self._target.has_outside and fit.covered_share < ALL_SIDES
            worst = fit.worst if hidden else max(fit.worst, missing)
            return replace(fit, missing=missing, may_be_hidden=hidden, worst=worst), "similar"
        return fit, "same" if same else "similar"

    def _other_has_strays(self, points: Floats) -> bool:
        """A point on a sharp edge may seem to hover, but is no farther from the rest than their gaps are wide."""
        strays = find_strays(points)
        distances = point_tree(points[~strays]).query(points[strays])[0]
        return bool((distances > WIDEST_GAP * self._target.spacing * self.other.radius).any())

    def _reflected(self, mirrored: ScanFit) -> ScanFit:
        """The mirror image's fit, reflected in a principal plane. On a target with no hand, that fits as well."""
        axes = self._target.axes if isinstance(self.other, Scan) else np.linalg.eigh(self.other.covariance)[1].T
        motions = (np.eye(3) - 2 * axes[:, :, None] * axes[:, None]) @ mirrored.motion * [-1, -1, -1, 1]
        return min((self._measure(motion, 1) for motion in motions), key=lambda fit: fit.patch_worst)

    def _missing(self, fit: ScanFit) -> float:
        points = placed(fit.motion, self._measured)
        target = self._target if isinstance(self.other, Scan) else MeshSurfels.of(self.other, SOUGHT)
        spacing = np.sqrt(self.scan.area / (fit.fit_share * len(points))) / self.other.radius
        return missing_height(points, fit.steps, spacing, target, self._allowed)

    def _fit(self, hand: int, rounds: int) -> ScanFit:
        """A `hand` of −1 fits the mirror image."""
        surfels = self.scan.surfels(self.other.radius, hand)
        fit = self._measure(find_pose(surfels, self.scan.flat, self._target, self._roughness, rounds), hand)
        if len(fit.detail) and fit.fit_share >= LEAST_FIT:
            turned = self._measure(turned_to_fit(fit.motion, fit.detail, surfels, self._target, fit.noise), hand)
            return min(fit, turned, key=lambda each: each.patch_rms)
        return fit

    def _measure(self, motion: Floats, hand: int) -> ScanFit:
        surfels, points = self.scan.surfels(self.other.radius, hand), hand * self._measured
        distances = lengths(steps := self._target.steps(placed(motion, points)))
        noise = most = min(ROUGHNESS_DOUBT * min(self._roughness, _local_noise(self._tree, distances)), MOST_NOISE)
        for _ in range(2):  # the second time, without the strays
            near = distances[distances <= max(NOISY * noise, np.median(distances))]
            noise = min(float(np.median(near)) / MEDIAN_PER_NOISE, most)
        fits = distances <= max(self._allowed, NOISY * noise)

        patches = patchwise(self._tree, distances, NOISY_PATCH * noise, surfels.area)
        counted = fits | ~with_far_clumps(points, ~fits & (patches < distances / 2))
        if isinstance(self.other, Scan):  # it says nothing of the surface between its points, where edges may run
            rows = np.flatnonzero(~fits & (patches <= self._allowed))
            rows = rows[self._target.tree.query(placed(motion, points[rows]))[0] <= WIDEST_GAP * self._target.spacing]
            fits[rows], counted[rows] = True, False
        beyond_noise = np.sqrt((patches**2 - noise**2).clip(0))
        rms, worst, patch_rms, patch_worst = (
            float(size)
            for each in (distances[counted], beyond_noise[counted])
            for size in (root_mean_square(each), each.max())
        )
        places = (self._target.points[:COVER_POINTS] - motion[:, 3]) @ motion[:, :3]
        covered = surfels.tree.query(places)[0] <= COVER_REACH * surfels.spacing + NOISY * noise
        detail = points[counted & (beyond_noise > self._allowed)]
        shares = float(fits.mean()), float(covered.mean())
        return ScanFit(motion, steps, detail, noise, *shares, rms, worst, patch_rms, patch_worst)


def _local_noise(tree: KDTree, distances: Floats) -> float:
    """The noise, from how the distance changes between neighbours. Another shape keeps them alike."""
    nearest = tree.query(tree.data[:NEIGHBOUR_PAIRS], 2)[1][:, 1]
    return float(np.quantile(np.abs(distances[nearest] - distances[:NEIGHBOUR_PAIRS]), 0.25)) / QUARTILE_PER_NOISE
