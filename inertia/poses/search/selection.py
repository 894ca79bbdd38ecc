"""Choosing among candidate frames: by moments, then by the surface, until only symmetry is left.

Each frame gets a row of scores that describe the shape as seen from it. The scores are taken in a fixed order, and a
frame drops out when it trails the best by more than a margin. Frames that nearly stayed are the close calls.
"""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from inertia.base.arrays import Floats, Ints
from inertia.geometry.nearest import lengths
from inertia.poses.search.candidates import Candidates
from inertia.poses.search.unit_shape import EXACT_TIE, SAME_SURFACE, UnitShape, spread_directions

# Every score is tried at a wide margin before any at a narrow one, so that large features count before noise can.
# Scores are about 1 at most. The margins are not round numbers, which a designed part might meet exactly.
MOMENT_MARGINS = (2.7e-2, 2.7e-3, 2.7e-4)
EXACT_MARGINS = (2.7e-5, 2.7e-6, 2.7e-7, 2.7e-8)  # closed forms have no noise, so the faintest moment counts
SURFACE_MARGINS = (2.7e-2, 2.7e-3)
FINE_MARGINS = tuple(2.7 / 10**power for power in range(4, 11))  # thin out frames too many to compare in detail
CLOSE = 1e-3  # light noise moves a score this far, so trailing by this near to the margin is a close call
NEARLY = 0.9  # values with this share of a margin, or of the largest, are treated alike, lest noise pick among them
SAME_FRAME = 5e-4  # about radians; above the rounding in a frame, and under the step between any two candidates
OTHER_AXIS = 10 * SAME_FRAME  # a rival that would move an axis by less than this, 0.3°, is no close call

# A score may rise smoothly through a fan of frames, such as those at a gear's teeth.
FAN = 0.87  # radians; a moment's peaks are farther apart
SLOPING = 1 / 8  # of the margin: a score that changes less over a fan is level, and picks no top
SAME_TOP = 1e-4  # of the margin: frames this near to the top share it, as mirror images do
SCORE_ROUNDING = 3e-7  # what single precision does to a score
SAME_DETAIL = 0.97  # of the largest disagreement: symmetry may make these landmarks equal, but for noise

# These bound time and memory on round or finely meshed shapes.
MIN_PROOFS, MAX_PROOFS = 6, 24  # a shape that passes for symmetric under this many unrelated turns is round
MAX_COMPARISONS = 2_000_000  # distances from a landmark to the surface, in one step
MIN_PROBES, MAX_PROBES = 8, 96  # for each frame
MAX_PROBINGS = 10_000  # for all the frames together
MAX_DETAILS = 1000  # tries at a landmark that tells frames apart
MIN_TURNS = 4  # the half turns of a plain body are always compared
SPARE_TURNS = 50  # beyond two for each frame; frames that have still more turns between them follow no symmetry
QUICK_LOOK = 64  # one landmark in this many refutes most false symmetries
FRAMES_AT_ONCE = 256
_LOOKS = slice(None, None, QUICK_LOOK), slice(None)

# The rest are arbitrary, and only need to line up with no symmetry. Changing one changes the poses that it decides.
_SLANTS = spread_directions(9)  # moments along the axes alone miss a twist
_RANKING_LINE = np.array([1, 0.0137, 0.3219])
_PROBE_STRIDE, _PROBE_STEP = 37, 0.41421  # shuffle the probes' directions and depths
_PROBE_OUTERMOST, _PROBE_DEPTH = 1.05, 0.85  # of the radius: from just outside the shape to near its centre


def _probes() -> Floats:
    """Places at which to measure the distance to the surface. Any leading few of them are spread through the ball."""
    index = np.arange(MAX_PROBES)
    radii = _PROBE_OUTERMOST - _PROBE_DEPTH * (_PROBE_STEP * index % 1)
    return spread_directions(MAX_PROBES)[index * _PROBE_STRIDE % MAX_PROBES] * radii[:, None]


@dataclass(frozen=True, eq=False)
class Choice:
    frames: Floats  # all of which give the same pose
    rivals: Floats  # frames that nearly won

    @property
    def close(self) -> list[int]:
        """The axes that a rival nearly took elsewhere."""
        gaps = (KDTree(self.frames[:, row]).query(self.rivals[:, row])[0] for row in range(3) if len(self.rivals))
        return [row for row, gap in enumerate(gaps) if (gap > OTHER_AXIS).any()]


def choose(shape: UnitShape, candidates: Candidates) -> Choice:
    rivals = [np.empty((0, 3, 3))]
    frames = np.concatenate([candidates.frames, candidates.spares])
    margins = tuple(max(margin, shape.moment_error) for margin in MOMENT_MARGINS)
    margins += EXACT_MARGINS if shape.tie <= EXACT_TIE else ()
    kept = _leaders(frames, _moments(shape, frames), margins, rivals)
    frames = frames[kept[kept < len(candidates.frames)] if kept[0] < len(candidates.frames) else kept]
    if not _all_alike(shape, frames):
        probes = _probes()[: max(MIN_PROBES, MAX_PROBINGS // len(frames))]
        distinct, copy_of = np.unique(_first_alike(frames, shape.exact_turns), return_inverse=True)
        scores = np.hstack([-lengths(shape.tree.steps(probes @ frames[distinct])), _moments(shape, frames[distinct])])
        scores = scores[copy_of]
        margins = tuple(max(margin, 2 * shape.facet_error) for margin in SURFACE_MARGINS)
        kept = _leaders(frames, scores, margins, rivals)
        fine_margins = list(FINE_MARGINS)
        while fine_margins and not _all_alike(shape, frames[kept]):
            fewer = _sharing_a_detail(shape, frames[kept])
            if len(fewer) == len(kept):
                fewer = _leaders(frames[kept], scores[kept], (fine_margins.pop(0),), rivals)
            kept = kept[fewer]
        rivals.append(np.delete(frames, kept, axis=0))  # the mass could not tell them from the winners
        frames = frames[kept]
    return Choice(frames, np.concatenate(rivals))


def _first_alike(frames: Floats, symmetries: list[Floats]) -> Ints:
    """For each frame, the first that these symmetries carry it to."""
    first, index = np.arange(len(frames) + 1), KDTree(frames.reshape(-1, 9))  # the last stands for "no such frame"
    images = [index.query((frames @ turn).reshape(-1, 9), distance_upper_bound=SAME_FRAME)[1] for turn in symmetries]
    while ((least := np.min([first[:-1], *(first[image] for image in images)], axis=0)) < first[:-1]).any():
        first[:-1] = least
    return first[:-1]


def _moments(shape: UnitShape, frames: Floats) -> Floats:
    """A row of scores for each frame: long on the first axis, short on the third, then higher moments."""
    second, *higher = shape.moments(np.concatenate([frames, _SLANTS @ frames], axis=1))
    along, slanting = [each[:, :3] for each in higher], [each[:, 3:] for each in higher]
    return np.concatenate([second[:, :3:2] * [1, -1], *along, *slanting], axis=1)


def _leaders(frames: Floats, scores: Floats, margins: tuple[float, ...], rivals: list[Floats]) -> Ints:
    """Drop the frames that trail in a score, one score after another. Adds the narrow cases to `rivals`."""
    kept = np.arange(len(frames))
    for margin in margins:
        if len(kept) == 1:
            break
        for score in scores.T[np.ptp(scores[kept], axis=0) > NEARLY * margin]:
            if len(kept) == 1:
                break
            behind = score[kept].max() - score[kept]
            if behind.max() > NEARLY * margin:
                narrow = (behind > NEARLY * margin) & (np.abs(behind - margin) < CLOSE)
                rivals.append(frames[kept[narrow]])
                kept = kept[_peaks(frames[kept], behind, margin)]
    return kept


def _peaks(frames: Floats, behind: Floats, margin: float) -> np.ndarray:
    """Which frames stay. Where a score slopes through a fan of them, only the top does, to lie on an axis."""
    stays = behind <= margin
    if stays.sum() == 1:
        return stays
    flat, slack = frames.reshape(-1, 9), min(margin, max(SAME_TOP * margin, SCORE_ROUNDING))
    for rows in np.array_split(np.flatnonzero(stays), len(frames) // FRAMES_AT_ONCE + 1):
        near = flat[rows] @ flat.T > 1 + 2 * np.cos(FAN)  # the trace of the turn between two frames
        top, foot = np.where(near, behind, np.inf).min(axis=1), np.where(near, behind, 0).max(axis=1)
        stays[rows] = (foot - top <= SLOPING * margin) | (behind[rows] <= top + slack)
    return stays


def _all_alike(shape: UnitShape, frames: Floats) -> bool:
    """Whether symmetries carry the first frame to all the others.

    A turn is proven a symmetry if it leaves every landmark on the surface. Two such turns in a row need no proof.
    """
    if len(frames) == 1:
        return True
    index = KDTree(frames.reshape(-1, 9))
    proven = np.zeros(len(frames) + 1, bool)  # the last entry stands for "no such frame"
    proven[[0, -1]] = True
    images: list[Ints] = []  # for each proven turn, the frame that it takes each frame to

    def spread(turn: Floats) -> None:
        images.append(index.query((frames @ turn).reshape(-1, 9), distance_upper_bound=SAME_FRAME)[1])
        while not proven[reached := np.concatenate([image[proven[:-1]] for image in images])].all():
            proven[reached] = True

    for turn in shape.exact_turns:
        spread(turn)
    known = len(images)
    # Large turns go first, as a slow spiral would pass for symmetric under a small one.
    for other in np.argsort(np.einsum("nij,ij->n", frames, frames[0])):
        if proven[other]:
            continue
        if len(images) - known >= min(MAX_PROOFS, max(MIN_PROOFS, MAX_COMPARISONS // len(shape.landmarks))):
            break
        turn = frames[0].T @ frames[other]
        if (exact := shape.exact_turn_near(turn)) is not None:
            shape.exact_turns.append(exact)
        elif any(shape.gaps(turn, some, shape.same_surface).max() > shape.same_surface for some in _LOOKS):
            return False
        proven[other] = True
        spread(turn)
    return True


def _sharing_a_detail(shape: UnitShape, frames: Floats) -> Ints:
    """Find the landmark on which the frames disagree most, and keep those that put it farthest along a fixed line.

    Keeps them all where that would take too long.
    """
    everyone, worst = np.arange(len(frames)), np.zeros(len(shape.landmarks))
    turns = _turns_between(frames, max(MIN_TURNS, min(MAX_COMPARISONS // len(worst), 2 * len(frames) + SPARE_TURNS)))
    if not len(turns):
        return everyone
    for turn in turns:
        np.maximum(worst, shape.gaps(turn, enough=max(shape.same_surface, NEARLY * worst.max())), out=worst)
    details = np.flatnonzero(worst > SAME_DETAIL * worst.max())
    heights = _RANKING_LINE @ frames @ shape.landmarks[details].T
    for flat in np.argsort(-heights, axis=None)[:MAX_DETAILS]:
        frame, detail = divmod(int(flat), len(details))
        gaps = shape.gaps(frames.mT @ frames[frame], details[[detail]])[:, 0]
        if gaps.max() > NEARLY * worst.max():
            return everyone[gaps <= min(shape.same_surface, gaps.max() / 2)]
    return everyone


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
