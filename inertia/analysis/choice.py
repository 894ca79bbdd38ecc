"""Choosing among candidate frames: by moments, then by the surface, until only symmetry is left."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from inertia.analysis.frames import Candidates
from inertia.analysis.nearest import lengths
from inertia.analysis.shape import ORDERS, UnitShape, spread_directions
from inertia.arrays import Floats, Ints

# All the features are asked for a large lead before any is asked for a small one. Round values would be met exactly.
MOMENT_LEADS = (2.7e-2, 2.7e-3, 2.7e-4)
SURFACE_LEADS = (2.7e-2, 2.7e-3)
FINE_LEADS = tuple(2.7 / 10**power for power in range(4, 11))  # thin out frames too many to compare in detail
SAME_SURFACE = 1.3e-4  # of the radius
CLOSE = 1e-3  # a lead this near to the one that was asked for is a close call
SAME_FRAME = 5e-4
FAN = 0.87  # radians; a moment's peaks are farther apart
MAX_PROOFS = 24  # a shape that passes for symmetric under this many unrelated turns is round
MAX_PROBINGS = 10_000
MAX_COMPARISONS = 2_000_000

_SLANTS = spread_directions(9)
# Any leading few of these are spread through the ball.
_PROBES = spread_directions(96)[np.arange(96) * 37 % 96] * (1.05 - 0.85 * (0.41421 * np.arange(96) % 1))[:, None]
_KEY = np.array([1, 0.0137, 0.3219])


@dataclass(frozen=True, eq=False)
class Choice:
    frames: Floats  # all of which give the same pose
    close: tuple[int, ...]  # axes that a rival nearly took elsewhere


def choose(shape: UnitShape, candidates: Candidates) -> Choice:
    rivals = [np.empty((0, 3, 3))]
    frames = np.concatenate([candidates.frames, candidates.spares])
    kept = _leaders(frames, _moments(shape, frames), MOMENT_LEADS, rivals)
    frames = frames[kept[kept < len(candidates.frames)] if kept[0] < len(candidates.frames) else kept]
    if not _all_alike(shape, frames):
        probes = _PROBES[: max(8, MAX_PROBINGS // len(frames))]
        features = np.hstack([-lengths(shape.tree.steps(probes @ frames)), _moments(shape, frames)])
        kept = _leaders(frames, features, SURFACE_LEADS, rivals)
        fine_leads = list(FINE_LEADS)
        while fine_leads and not _all_alike(shape, frames[kept]):
            fewer = _sharing_a_detail(shape, frames[kept])
            if len(fewer) == len(kept):
                fewer = _leaders(frames[kept], features[kept], (fine_leads.pop(0),), rivals)
            kept = kept[fewer]
        rivals.append(np.delete(frames, kept, axis=0))  # the mass could not tell them from the winners
        frames = frames[kept]
    others = np.concatenate(rivals)
    close = [row for row in range(3) if (KDTree(frames[:, row]).query(others[:, row])[0] > 10 * SAME_FRAME).any()]
    return Choice(frames, tuple(close))


def _moments(shape: UnitShape, frames: Floats) -> Floats:
    """A row of features for each frame: its moments along its own axes, and then along slanting directions."""
    columns = [shape.moment(2, frames[:, ::2]) * [1, -1] / shape.reach**2]
    for directions in (frames, _SLANTS @ frames):
        columns += [shape.moment(order, directions) / shape.reach**order for order in ORDERS[1:]]
    return np.hstack(columns)


def _leaders(frames: Floats, features: Floats, leads: tuple[float, ...], rivals: list[Floats]) -> Ints:
    """Drop the frames that trail in a feature, one feature after another. Adds the narrow cases to `rivals`."""
    kept = np.arange(len(frames))
    for lead in leads:
        for feature in features.T:
            behind = feature[kept].max() - feature[kept]
            if behind.max() > 0.9 * lead:
                narrow = (behind > 0.9 * lead) & (np.abs(behind - lead) < CLOSE)
                rivals.append(frames[kept[narrow]])
                kept = kept[_peaks(frames[kept], behind, lead)]
    return kept


def _peaks(frames: Floats, behind: Floats, lead: float) -> np.ndarray:
    """Which frames stay. Where a feature slopes through a fan of them, only the top does, to lie on an axis."""
    stays = behind <= lead
    flat, slack = frames.reshape(-1, 9), min(lead, max(lead / 10_000, 3e-7))
    for rows in np.array_split(np.flatnonzero(stays), len(frames) // 256 + 1):
        near = flat[rows] @ flat.T > 1 + 2 * np.cos(FAN)
        top, foot = np.where(near, behind, np.inf).min(axis=1), np.where(near, behind, 0).max(axis=1)
        stays[rows] = (foot - top <= lead / 8) | (behind[rows] <= top + slack)
    return stays


def _all_alike(shape: UnitShape, frames: Floats) -> bool:
    """Whether symmetries carry the first frame to all the others. Products of proven symmetries need no proof."""
    if len(frames) == 1:
        return True
    index = KDTree(frames.reshape(-1, 9))
    proven = np.zeros(len(frames) + 1, bool)  # the last entry stands for "no such frame"
    proven[[0, -1]] = True
    images: list[Ints] = []
    # Large turns go first, as a slow spiral would pass for symmetric under a small one.
    for other in np.argsort(np.einsum("nij,ij->n", frames, frames[0])):
        if proven[other]:
            continue
        if len(images) >= min(MAX_PROOFS, max(6, MAX_COMPARISONS // len(shape.landmarks))):
            break
        turn = frames[0].T @ frames[other]
        for chosen in (slice(None, None, 64), slice(None)):
            if shape.gaps(turn, chosen, SAME_SURFACE).max() > SAME_SURFACE:
                return False
        images.append(index.query((frames @ turn).reshape(-1, 9), distance_upper_bound=SAME_FRAME)[1])
        proven[other] = True
        while not proven[reached := np.concatenate([image[proven[:-1]] for image in images])].all():
            proven[reached] = True
    return True


def _sharing_a_detail(shape: UnitShape, frames: Floats) -> Ints:
    """Find the landmark on which the frames disagree most, and keep those that put it farthest along a fixed line.

    Keeps them all where that would take too long.
    """
    everyone, worst = np.arange(len(frames)), np.zeros(len(shape.landmarks))
    turns = _turns_between(frames, max(4, min(MAX_COMPARISONS // len(worst), 2 * len(frames) + 50)))
    if not len(turns):
        return everyone
    for turn in turns:
        np.maximum(worst, shape.gaps(turn, enough=max(SAME_SURFACE, 0.9 * worst.max())), out=worst)
    details = np.flatnonzero(worst > 0.97 * worst.max())
    heights = _KEY @ frames @ shape.landmarks[details].T
    for flat in np.argsort(-heights, axis=None)[:1000]:
        frame, detail = divmod(int(flat), len(details))
        gaps = shape.gaps(frames.mT @ frames[frame], details[[detail]])[:, 0]
        if gaps.max() > 0.9 * worst.max():
            return everyone[gaps <= min(SAME_SURFACE, gaps.max() / 2)]
    return everyone


def _turns_between(frames: Floats, limit: int) -> Floats:
    """The distinct turns that take one frame to another, or none if there are more than `limit`."""
    turns = np.eye(3)[None]
    for frame in frames:
        found = frames.mT @ frame
        distances = KDTree(turns.reshape(-1, 9)).query(found.reshape(-1, 9), distance_upper_bound=SAME_SURFACE / 4)[0]
        turns = np.concatenate([turns, found[np.isinf(distances)]])
        if len(turns) > limit:
            return turns[:0]
    return turns[1:]
