"""The pose of a scan on its target. A motion is a 3 × 4 matrix, and lengths are shares of the target's radius."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.spatial.distance import cdist
from scipy.spatial.transform import Rotation

from inertia.base.arrays import EPSILON, Floats, Ints
from inertia.geometry.frames import HALF_TURNS
from inertia.geometry.nearest import lengths
from inertia.poses.icp import Plan, misfit, motions_about, placed, refined
from inertia.poses.scans.pair_features import PARTNERS, PairFeatureTable
from inertia.poses.scans.patches import patchwise, point_tree
from inertia.poses.scans.targets import Surfels

ROUNDS = 4  # of voting, at most; each looks hardest at the points that the best pose so far leaves off
SCAN_REFERENCES = 16  # of the scan, in each round
CHECKED = 1500  # points by which poses are finally compared
OFF, FEW_OFF = 4, 0.003  # the search ends once only this share of the points are off by this many times the noise
LEAST_NOISE = 1e-3  # below this, what is left is how the facets fell

# Cheap tests come first: the points used, the reach of each step of refining, and how many poses go on.
SCAN_SCREENING = ((32, (0.2, 0.1, 0.05), 32), (100, (0.08, 0.04, 0.03, 0.02), 5))
FINE_POINTS, FINE_STEPS = 240, 3
LAST_POINTS, LAST_STEPS = 3000, 12
SAME_POSE = 0.08  # two motions whose entries all agree this well lead to one fit
NOISY_DAMPING = 1e-4  # enough that noise does not slide the scan; it fades once the median distance is under 0.01
SLIGHT_MOVE = 0.15  # of the median distance: a smaller move ends the refining
PULL = 4  # median distances: the reach of a fine step

HALF_SWEEP = np.radians(np.arange(0, 180, 15))
FINE_SWEEP = np.radians(np.arange(0, 180, 3))  # one of these brings a detail within 3% of the radius of its place
DETAIL_POINTS, DETAIL_REACHES, DETAIL_POSES = 24, (0.04, 0.03, 0.02, 0.01), 24


def find_pose(scan: Surfels, flat: np.ndarray, target: Surfels, roughness: float, rounds: int) -> Floats:
    """`flat` marks the scan's points whose normals are sound, and its noise is at most about `roughness`."""
    rng, table, checked = np.random.default_rng(0), PairFeatureTable(target), scan.points[:CHECKED]
    everywhere = np.arange(len(scan.points))
    trusted = np.flatnonzero(flat) if flat.sum() >= PARTNERS else everywhere
    center, noise = target.points.mean(axis=0), max(roughness, LEAST_NOISE)
    starts = motions_about(target.axes.T @ (HALF_TURNS * scan.axes), end=center)
    best, least, off = starts[0], np.inf, everywhere[:0]
    tree = point_tree(checked)
    for attempt in range(rounds):
        references = _mixed(trusted, np.intersect1d(off, trusted), SCAN_REFERENCES, rng)
        voted = table.motions(scan, references, _mixed(trusted, off, PARTNERS, rng), rng)
        starts = np.concatenate([starts, voted])
        for count, reaches, kept in SCAN_SCREENING:
            points = scan.points[_mixed(everywhere, off, count, rng)]
            plans = [partial(_robust_round, reach=reach) for reach in reaches]
            starts, distances = refined(starts, _closest(points, target.rough_steps), plans)
            starts = _distinct(starts[np.argsort(misfit(distances, max(reaches[-1], noise)))], kept)
        points = scan.points[_mixed(everywhere, off, FINE_POINTS, rng)]
        starts, distances = refined(starts, _closest(points, target.steps), [_robust_round] * FINE_STEPS)
        pose = _polished(
            starts[misfit(distances, OFF * noise).argmin()], checked[: 2 * FINE_POINTS], target, FINE_STEPS
        )
        distances = lengths(target.steps(placed(pose, checked)))
        if (cost := misfit(distances, OFF * noise)) < least:
            best, least = pose, float(cost)
            limit = OFF * max(min(noise, float(np.median(distances))), LEAST_NOISE)
            off = np.flatnonzero(patchwise(tree, distances, limit, scan.area))
        if len(off) <= FEW_OFF * len(checked) and (
            attempt or np.median(distances) < 2 * LEAST_NOISE or flat.mean() > 0.5
        ):
            break
        starts = _turned_copies(best, target, HALF_SWEEP + attempt * HALF_SWEEP[1] / 3)
    return _polished(best, scan.points[:LAST_POINTS], target, LAST_STEPS)


def turned_to_fit(pose: Floats, detail: Floats, scan: Surfels, target: Surfels, noise: float) -> Floats:
    """The turn of a pose about the target's axes that best fits `detail`, the points that the pose leaves off.

    A small boss on a round flange has too few of the points that `find_pose` looks at to steer it.
    """
    detail = detail[:DETAIL_POINTS]
    starts = _turned_copies(pose, target, FINE_SWEEP)
    distances = lengths(target.steps(placed(starts, np.vstack([detail, scan.points[:DETAIL_POINTS]]))))
    starts = starts[np.argsort(misfit(distances, DETAIL_REACHES[0]))[:DETAIL_POSES]]
    plans = [partial(_robust_round, reach=reach) for reach in DETAIL_REACHES]
    starts, distances = refined(starts, _closest(np.vstack([detail, scan.points[:FINE_POINTS]]), target.steps), plans)
    best = starts[misfit(distances, max(DETAIL_REACHES[-1], OFF * noise)).argmin()]
    return _polished(best, np.vstack([detail, scan.points[:LAST_POINTS]]), target, LAST_STEPS)


def _mixed(rows: Ints, telling: Ints, count: int, rng: np.random.Generator) -> Ints:
    """Some of the rows, with up to a third of them from the telling ones."""
    chosen = rng.permutation(telling)[: count // 3]
    return np.concatenate([chosen, rng.permutation(rows)[: count - len(chosen)]])


def _turned_copies(pose: Floats, target: Surfels, angles: Floats) -> Floats:
    """The pose turned about the target's axes. On a nearly symmetric part, one of these fits the details too."""
    sweeps = Rotation.from_rotvec(np.kron(np.eye(3), angles[:, None])).as_matrix()
    axes, center = target.axes, target.points.mean(axis=0)
    turns = axes.T @ (sweeps[:, None] * HALF_TURNS.mT).reshape(-1, 3, 3) @ axes
    return motions_about(turns, center, center) @ np.vstack([pose, [0, 0, 0, 1]])


def _distinct(motions: Floats, count: int) -> Floats:
    """The first few that are unlike any before them."""
    rows = motions.reshape(len(motions), -1)
    repeats = np.tril(cdist(rows, rows, "chebyshev") < SAME_POSE, -1).any(axis=1)
    return motions[~repeats][:count]


def _polished(pose: Floats, points: Floats, target: Surfels, rounds: int) -> Floats:
    return refined(pose[None], _closest(points, target.steps), [_robust_round] * rounds)[0][0]


def _closest(points: Floats, steps_from: Callable[[Floats], Floats]) -> Callable[[Floats], tuple[Floats, Floats]]:
    return lambda motions: (places := placed(motions, points), steps_from(places))


def _robust_round(distances: Floats, reach: float | None = None) -> Plan:
    """A round with a given reach never ends the iteration, as a shorter reach follows it."""
    usual = reach / PULL if reach else np.median(distances, axis=1, keepdims=True) + EPSILON
    return Plan(PULL * usual, NOISY_DAMPING * np.minimum(1, 100 * usual), 0 if reach else SLIGHT_MOVE * usual)
