"""Choosing among candidate frames: by moments, then by the surface, until only symmetry is left.

Each frame gets a row of scores that describe the shape as seen from it. The scores are taken in a fixed order, and a
frame drops out when it trails the best by more than a margin. Frames that nearly stayed are the close calls.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from inertia.base.arrays import SINGLE_ROUNDING, Floats, Ints
from inertia.geometry.nearest import lengths
from inertia.geometry.topology import Mask
from inertia.poses.search.candidates import Candidates
from inertia.poses.search.symmetry import MAX_COMPARISONS, SAME_FRAME, all_symmetric, orbits
from inertia.poses.search.unit_shape import EXACT_TIE, SAME_SURFACE, UnitShape, spread_directions

# Every score is tried at a wide margin before any at a narrow one, so that large features count before noise can.
# Scores are about 1 at most. The margins are not round numbers, which a designed part might meet exactly.
MOMENT_MARGINS = (2.7e-2, 2.7e-3, 2.7e-4)
EXACT_MARGINS = (2.7e-5, 2.7e-6, 2.7e-7, 2.7e-8)  # closed forms have no noise, so the faintest moment counts
SURFACE_MARGINS = (2.7e-2, 2.7e-3)
FINE_MARGINS = 2.7 / 10 ** np.arange(4, 11)  # thin out frames too many to compare in detail
CLOSE_CALL = 1e-3  # light noise moves a score this far, so trailing by this near to the margin is a close call
NEARLY = 0.9  # values with this share of a margin, or of the largest, are treated alike, lest noise pick among them
OTHER_AXIS = 10 * SAME_FRAME  # a rival that would move an axis by less than this, 0.3°, is no close call

# A score may rise smoothly through a fan of frames, such as those at a gear's teeth.
FAN_ANGLE = 0.87  # radians; a moment's peaks are farther apart
SLOPING = 1 / 8  # of the margin: a score that changes less over a fan is level, and picks no top
SAME_TOP = 1e-4  # of the margin: frames this near to the top share it, as mirror images do
SAME_DETAIL = 0.97  # of the largest disagreement: symmetry may make these landmarks equal, but for noise

# These bound time and memory on round or finely meshed shapes.
MIN_PROBES, MAX_PROBES = 8, 96  # for each frame
MAX_PROBINGS = 10_000  # for all the frames together
MAX_DETAILS = 1000  # tries at a landmark that tells frames apart
MIN_TURNS = 4  # the half turns of a plain body are always compared
SPARE_TURNS = 50  # beyond two for each frame; frames that have still more turns between them follow no symmetry
FRAMES_AT_ONCE = 256

# The rest are arbitrary, and only need to line up with no symmetry. Changing one changes the poses that it decides.
_SLANTS = spread_directions(9)  # moments along the axes alone miss a twist
_RANKING_LINE = np.array([1, 0.0137, 0.3219])
# Probes are places from just outside the shape to near its centre. They are shuffled in direction and in depth, so
# that any leading few of them are spread through the ball.
_RANKS = np.arange(MAX_PROBES)
_PROBES = spread_directions(MAX_PROBES)[37 * _RANKS % MAX_PROBES] * (1.05 - 0.85 * (0.41421 * _RANKS % 1))[:, None]


@dataclass(frozen=True, eq=False)
class Choice:
    frames: Floats  # all of which give the same pose
    rivals: Floats  # frames that nearly won

    @property
    def close(self) -> list[int]:
        """The axes that a rival nearly took elsewhere."""
        gaps = (KDTree(self.frames[:, row]).query(self.rivals[:, row])[0] for row in range(3) if len(self.rivals))
        return [row for row, gap in enumerate(gaps) if (gap > OTHER_AXIS).any()]


def choose_pose(shape: UnitShape, candidates: Candidates) -> Choice:
    frames, rivals = _best_by_moments(shape, candidates)
    if all_symmetric(shape, frames):
        return Choice(frames, rivals)
    kept = _best_by_surface(shape, frames)
    # The mass could not tell the others from the winners, so they are rivals too.
    return Choice(frames[kept], np.concatenate([rivals, np.delete(frames, kept, axis=0)]))


def _best_by_moments(shape: UnitShape, candidates: Candidates) -> tuple[Floats, Floats]:
    """The frames that win, and those that nearly did. A spare frame wins only where no ordinary one does."""
    frames = np.concatenate([candidates.frames, candidates.spares])
    margins = [*np.maximum(MOMENT_MARGINS, shape.moment_error), *(EXACT_MARGINS if shape.tie <= EXACT_TIE else ())]
    kept, is_close = _eliminate(frames, _moment_scores(shape, frames), margins)
    ordinary = kept[kept < len(candidates.frames)]
    return frames[ordinary if len(ordinary) else kept], frames[is_close]


def _best_by_surface(shape: UnitShape, frames: Floats) -> Ints:
    """Which frames win by their scores, then by single details, and by finer margins where no detail parts them."""
    scores = _surface_scores(shape, frames)
    kept = _eliminate(frames, scores, np.maximum(SURFACE_MARGINS, 2 * shape.facet_error))[0]
    fine_margins = list(FINE_MARGINS)
    while fine_margins and not all_symmetric(shape, frames[kept]):
        fewer = _best_by_detail(shape, frames[kept])
        if len(fewer) == len(kept):
            fewer = _eliminate(frames[kept], scores[kept], [fine_margins.pop(0)])[0]
        kept = kept[fewer]
    return kept


def _moment_scores(shape: UnitShape, frames: Floats) -> Floats:
    """A row for each frame: long on the first axis, short on the third, then higher moments."""
    second, *higher = shape.moments(np.concatenate([frames, _SLANTS @ frames], axis=1))
    along, slanting = np.split(np.stack(higher), [3], axis=2)
    return np.hstack([second[:, :3:2] * [1, -1], *along, *slanting])


def _surface_scores(shape: UnitShape, frames: Floats) -> Floats:
    """A row for each frame: how near the surface comes to each probe, then the moments. Symmetric frames share one."""
    labels = orbits(shape, frames)
    distinct = frames[np.unique(labels, return_index=True)[1]]
    probes = _PROBES[: max(MIN_PROBES, MAX_PROBINGS // len(frames))]
    return np.hstack([-lengths(shape.tree.steps(probes @ distinct)), _moment_scores(shape, distinct)])[labels]


def _eliminate(frames: Floats, scores: Floats, margins: Iterable[float]) -> tuple[Ints, Mask]:
    """Drop the frames that trail in a score, one score after another. Gives those left, and marks the close calls."""
    kept, is_close = np.arange(len(frames)), np.zeros(len(frames), bool)
    for margin in margins:
        for score in scores.T[np.ptp(scores[kept], axis=0) > NEARLY * margin]:
            behind = score[kept].max() - score[kept]
            if (trails := behind > NEARLY * margin).any():
                is_close[kept] |= trails & (np.abs(behind - margin) < CLOSE_CALL)
                kept = kept[_local_maxima(frames[kept], behind, margin)]
            if len(kept) == 1:
                return kept, is_close
    return kept, is_close


def _local_maxima(frames: Floats, behind: Floats, margin: float) -> Mask:
    """The frames within the margin. Where a score slopes through a fan of them, only its top, which lies on an axis."""
    stays = behind <= margin
    flat, slack = frames.reshape(-1, 9), min(margin, max(SAME_TOP * margin, SINGLE_ROUNDING))
    for rows in np.array_split(np.flatnonzero(stays), len(frames) // FRAMES_AT_ONCE + 1):
        near = flat[rows] @ flat.T > 1 + 2 * np.cos(FAN_ANGLE)  # the trace of the turn between two frames
        top, foot = np.where(near, behind, np.inf).min(axis=1), np.where(near, behind, 0).max(axis=1)
        stays[rows] = (foot - top <= SLOPING * margin) | (behind[rows] <= top + slack)
    return stays


def _best_by_detail(shape: UnitShape, frames: Floats) -> Ints:
    """Find the landmark on which the frames disagree most, and keep those that put it farthest along a fixed line.

    Keeps them all where that would take too long.
    """
    worst = _disagreements(shape, frames)
    details = np.flatnonzero(worst > SAME_DETAIL * worst.max())
    heights = _RANKING_LINE @ frames @ shape.landmarks[details].T
    for flat in np.argsort(-heights, axis=None)[:MAX_DETAILS]:
        frame, detail = divmod(int(flat), len(details))
        gaps = shape.gaps(frames.mT @ frames[frame], details[[detail]])[:, 0]
        if gaps.max() > NEARLY * worst.max():
            return np.flatnonzero(gaps <= min(shape.same_surface, gaps.max() / 2))
    return np.arange(len(frames))


def _disagreements(shape: UnitShape, frames: Floats) -> Floats:
    """How far the turns between the frames take each landmark off the surface. Only the largest are exact."""
    worst = np.zeros(len(shape.landmarks))
    limit = np.clip(MAX_COMPARISONS // len(worst), MIN_TURNS, 2 * len(frames) + SPARE_TURNS)
    for turn in _turns_between(frames, limit):
        worst = np.maximum(worst, shape.gaps(turn, enough=max(shape.same_surface, NEARLY * worst.max())))
    return worst


def _turns_between(frames: Floats, limit: int) -> Floats:
    """The distinct turns that take one frame to another, or none if there are more than `limit`."""
    turns = np.eye(3)[None]
    same = SAME_SURFACE / 4  # turns this alike move no landmark measurably apart
    for frame in frames:
        found = frames.mT @ frame
        distances = KDTree(turns.reshape(-1, 9)).query(found.reshape(-1, 9), distance_upper_bound=same)[0]
        turns = np.concatenate([turns, found[np.isinf(distances)]])
        if len(turns) > limit:
            return turns[:0]
    return turns[1:]
