"""Fitting one shape onto another from many starts at once.

A motion is a 3 × 4 matrix between the two centred shapes, and every length is a share of the fixed one's radius.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from inertia.base.arrays import Floats
from inertia.geometry.nearest import lengths
from inertia.poses.icp import Plan, placed, refined, root_mean_square
from inertia.poses.search.unit_shape import UnitShape

SAMPLES = 2000  # on each shape; they give the RMS distance to a few percent
EXACT_FIT = 2e-5  # copies that differ only by rounding come this close
ON_SURFACE = 1e-12  # a point this near needs no search for a nearer triangle
WORST_WEIGHT = 0.2  # a fit is scored by its RMS distance plus this much of its largest
TURN_COST = 1e-6  # among fits that are equally good, the smallest turn wins
MAX_TRIALS = 10  # starts that are refined in full, which bounds the time for shapes that never fit
WITNESSES = 12  # badly fitting places that each trial keeps
FAR_OFF = 0.7  # of the largest distance: witnesses are spread over the places beyond it, not heaped on one spot

# Cheap tests come first. Each pair is the samples used and the most rounds of refining.
SCREENING = ((20, 4, 100), (60, 8, 40))  # the third number is how many starts go on
RANKING_SAMPLES = 32
ROUGH_STAGE, FINE_STAGE = (300, 25), (SAMPLES, 8)

# A start is tried if its score is under this many times the best. Refining lowers a score, so the first few get more.
EARLY_TRIALS, EARLY_DOUBT, LATE_DOUBT = 4, 3, 0.95
PRUNED_ABOVE = 1.5  # times the best score: the fine stage will not bring a rough RMS distance down from there
NEW_POSE = 0.7  # of the best score: a fit under it is a new pose, whose symmetric copies are worth trying

CONVERGED_SHARE = 1e-3  # refining ends at moves under this share of the RMS distance
LEAST_MOVE = 1e-13  # or under this, which is rounding
EXACT_DAMPING = 1e-7  # slight, so that exact copies still meet within rounding


@dataclass(frozen=True, eq=False)
class Fit:
    motion: Floats
    rms: float
    worst: float

    @property
    def score(self) -> float:
        return float(_score(self.motion, self.rms, self.worst))


def _score(motions: Floats, rms: Floats | float, worst: Floats | float) -> Floats:
    return rms + WORST_WEIGHT * worst + TURN_COST * (3 - np.trace(motions[..., :3], axis1=-2, axis2=-1))


def _exact_round(distances: Floats) -> Plan:
    return Plan(np.inf, EXACT_DAMPING, max(LEAST_MOVE, CONVERGED_SHARE * root_mean_square(distances).min()))


def _samples(shape: UnitShape) -> Floats:
    """Rows of x, y, z and mark in random order, spread evenly over a surface."""
    if not shape.dimension:
        return np.random.default_rng(0).permutation(_marked(shape))[:SAMPLES]
    return np.pad(shape.off_seams(*shape.samples(SAMPLES)), ((0, 0), (0, 1)))


def _marked(shape: UnitShape) -> Floats:
    return np.column_stack([shape.landmarks, shape.marks])


class Fitter:
    """Distances run both ways, but only from the points where one shape is points and the other a surface."""

    def __init__(self, moving: UnitShape, fixed: UnitShape) -> None:
        self._shapes = (moving, fixed)
        self._ratio = moving.radius / fixed.radius
        self._sides = [side for side in (0, 1) if not self._shapes[side].dimension or self._shapes[1 - side].dimension]
        self._samples = [_samples(shape) for shape in self._shapes]
        # The places where earlier trials fitted worst. They expose a wrong start that the samples would pass.
        self._witnesses = [np.empty((0, 4)), np.empty((0, 4))]

    def _steps(self, motions: Floats, side: int, marked: Floats, enough: float = 0.0) -> tuple[Floats, Floats]:
        """Where these points of one side are in the fixed shape's space, and how the moving shape should go there."""
        turns, shifts = motions[:, :, :3], motions[:, None, :, 3]
        if side == 0:
            places = placed(motions, self._ratio * marked[:, :3])
            return places, self._shapes[1].steps(places, marked[:, 3], enough)
        steps = self._shapes[0].steps(
            (marked[:, :3] - shifts) @ turns / self._ratio, marked[:, 3], enough / self._ratio
        )
        steps[..., :3] = -self._ratio * steps[..., :3] @ turns.mT
        return np.broadcast_to(marked[:, :3], steps[..., :3].shape), steps

    def _both_ways(self, motions: Floats, points: list[Floats]) -> tuple[Floats, Floats]:
        places, steps = zip(*(self._steps(motions, side, points[side]) for side in self._sides), strict=True)
        return np.concatenate(places, axis=1), np.concatenate(steps, axis=1)

    def _first(self, count: int) -> list[Floats]:
        return [samples[:count] for samples in self._samples]

    def _refined(self, motions: Floats, points: list[Floats], rounds: int) -> tuple[Floats, Floats]:
        """Also gives the RMS distances. Two sets of points have no surface to slide along."""
        sliding = any(shape.dimension for shape in self._shapes)
        closest = partial(self._both_ways, points=points)
        motions, distances = refined(motions, closest, [_exact_round] * rounds, sliding=sliding)
        return motions, root_mean_square(distances)

    def screened(self, starts: Floats) -> Floats:
        """The most promising of many rough starts, each moved toward its nearest fit."""
        for count, rounds, kept in SCREENING:
            starts, errors = self._refined(starts, self._first(count), rounds)
            starts = starts[np.argsort(errors)[:kept]]
        return starts

    def best(self, starts: Floats, symmetries: Floats, best: Fit | None = None, limit: float = np.inf) -> Fit | None:
        """Refine the likeliest start until no other could be better. None if no RMS distance gets under `limit`.

        `symmetries` are turns that nearly keep the fixed shape. They make more starts from the first good fit.
        """
        pool, rms, worst = starts[:0], np.empty(0), np.empty(0)
        for trial in range(MAX_TRIALS):
            if len(starts):
                distances = lengths(self._both_ways(starts, self._first(RANKING_SAMPLES))[1])
                pool, rms = np.concatenate([pool, starts]), np.append(rms, root_mean_square(distances))
                worst = np.append(worst, np.maximum(distances.max(axis=1), self._worst(starts, self._witnesses)))
                starts = starts[:0]
            scores = _score(pool, rms, worst)
            index = int(scores.argmin())
            doubt = EARLY_DOUBT if trial < EARLY_TRIALS and best and best.worst > EXACT_FIT else LATE_DOUBT
            if not scores[index] < (best.score * doubt if best else np.inf):
                break
            rms[index] = np.inf
            motion, error = self._refined_with_witnesses(pool[[index]], *ROUGH_STAGE)
            if error[0] > min(limit, PRUNED_ABOVE * best.score if best else np.inf):
                continue
            fit, witnesses = self._measured(self._refined_with_witnesses(motion, *FINE_STAGE)[0])
            if best is None or fit.score < best.score:
                if fit.worst > EXACT_FIT and (best is None or fit.score < NEW_POSE * best.score):
                    starts = symmetries @ fit.motion
                best = fit
            if fit.worst > EXACT_FIT:
                worst = np.maximum(worst, self._worst(pool, witnesses))
                self._witnesses = [np.vstack(pair) for pair in zip(self._witnesses, witnesses, strict=True)]
        return best

    def measure(self, motion: Floats) -> Fit:
        """A motion that was found some other way, as it is."""
        return self._measured(motion[None])[0]

    def _refined_with_witnesses(self, motions: Floats, count: int, rounds: int) -> tuple[Floats, Floats]:
        points = [np.vstack(pair) for pair in zip(self._first(count), self._witnesses, strict=True)]
        return self._refined(motions, points, rounds)

    def _worst(self, motions: Floats, points: list[Floats]) -> Floats:
        return lengths(self._both_ways(motions, points)[1]).max(axis=1, initial=0)

    def _measured(self, motion: Floats) -> tuple[Fit, list[Floats]]:
        """The fit over all the landmarks, and some of those that are farthest off."""
        sampled = lengths(self._both_ways(motion, self._samples)[1])
        worst, witnesses = float(sampled.max()), [np.empty((0, 4)), np.empty((0, 4))]
        for side in self._sides:
            marked = _marked(self._shapes[side])
            distances = lengths(self._steps(motion, side, marked, enough=max(float(sampled.max()), ON_SURFACE))[1])[0]
            worst = max(worst, float(distances.max()))
            far = np.flatnonzero(distances >= FAR_OFF * distances.max())
            far = far[np.argsort(-distances[far])]
            witnesses[side] = marked[far[:: -(-len(far) // WITNESSES)]]
        return Fit(motion[0], root_mean_square(sampled)[0], worst), witnesses
