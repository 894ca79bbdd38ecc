"""Choosing among candidate frames: by moments, then by the surface, until only symmetry is left."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from inertia.analysis.shape import ORDERS, Shape, spread_directions
from inertia.arrays import Floats, Ints

# All the features are asked for a large lead before any is asked for a small one. Round values would be met exactly.
MOMENT_LEADS = (2.7e-2, 2.7e-3, 2.7e-4, 2.7e-5)
SURFACE_LEADS = (2.7e-2, 2.7e-3, 2.7e-4)
SAME_SURFACE = 1.3e-4  # of the radius
CLOSE = 1e-3  # a lead this near to the one that was asked for is a close call
SAME_FRAME = 5e-4

_SLANTS = spread_directions(9)
_PROBES = spread_directions(96) * (0.15 + 0.85 * (0.618034 * np.arange(96) % 1))[:, None]
_KEY = np.array([0.7813, 0.5347, 0.3219])


@dataclass(frozen=True, eq=False)
class Choice:
    frames: Floats  # all of which give the same pose
    close: tuple[int, ...]  # axes that a rival nearly took elsewhere


def choose(shape: Shape, frames: Floats) -> Choice:
    close = np.zeros(3, bool)
    if len(frames) > 1:
        frames = _leaders(frames, _moments(shape, frames), MOMENT_LEADS, close)
    if not _all_alike(shape, frames):
        frames = _leaders(frames, -shape.tree.distances(_PROBES @ frames), SURFACE_LEADS, close)
        before = frames
        while not _all_alike(shape, frames) and len(fewer := _sharing_a_detail(shape, frames)) < len(frames):
            frames = fewer
        if len(frames) < len(before):
            close |= moved_axes(before, frames[0])
    return Choice(frames, tuple(np.flatnonzero(close).tolist()))


def moved_axes(frames: Floats, reference: Floats) -> np.ndarray:
    return (np.abs(frames - reference) > 10 * SAME_FRAME).any(axis=(0, 2))


def _moments(shape: Shape, frames: Floats) -> Floats:
    """A row of features for each frame: its moments along its own axes, and then along slanting directions."""
    columns = [shape.moment(2, frames[:, ::2]) * [1, -1] / shape.reach**2]
    for directions in (frames, _SLANTS @ frames):
        columns += [shape.moment(order, directions) / shape.reach**order for order in ORDERS[1:]]
    return np.hstack(columns)


def _leaders(frames: Floats, features: Floats, leads: tuple[float, ...], close: np.ndarray) -> Floats:
    """Drop the frames that trail in a feature, one feature after another. Marks in `close` the axes at stake."""
    for lead in leads:
        for column in range(features.shape[1]):
            behind = features[:, column].max() - features[:, column]
            narrow = (behind > 0.9 * lead) & (behind < lead + CLOSE) & (behind > lead - CLOSE)
            close |= moved_axes(frames[narrow], frames[behind.argmin()])
            frames, features = frames[behind <= lead], features[behind <= lead]
    return frames


def _all_alike(shape: Shape, frames: Floats) -> bool:
    """Whether symmetries carry the first frame to all the others. Products of proven symmetries need no proof."""
    index = KDTree(frames.reshape(-1, 9))
    proven = np.zeros(len(frames) + 1, bool)  # the last entry stands for "no such frame"
    proven[[0, -1]] = True
    images = []
    # Large turns go first, as a slow spiral would pass for symmetric under a small one.
    for other in np.argsort(np.einsum("nij,ij->n", frames, frames[0])):
        if proven[other]:
            continue
        turn = frames[0].T @ frames[other]
        if shape.gaps(turn, enough=SAME_SURFACE).max() > SAME_SURFACE:
            return False
        images.append(index.query((frames @ turn).reshape(-1, 9), distance_upper_bound=SAME_FRAME)[1])
        proven[other] = True
        while not proven[reached := np.concatenate([image[proven[:-1]] for image in images])].all():
            proven[reached] = True
    return True


def _sharing_a_detail(shape: Shape, frames: Floats) -> Floats:
    """Find the landmark on which the frames disagree most, and keep those that put it farthest along a fixed line."""
    worst = np.zeros(len(shape.landmarks))
    for turn in _turns_between(frames):
        np.maximum(worst, shape.gaps(turn, enough=max(SAME_SURFACE, 0.9 * worst.max())), out=worst)
    details = np.flatnonzero(worst > 0.97 * worst.max())
    heights = _KEY @ frames @ shape.landmarks[details].T
    for flat in np.argsort(-heights, axis=None):
        frame, detail = divmod(int(flat), len(details))
        gaps = shape.gaps(frames.mT @ frames[frame], details[[detail]])[:, 0]
        if gaps.max() > 0.9 * worst.max():
            return frames[gaps <= min(SAME_SURFACE, gaps.max() / 2)]
    return frames


def _turns_between(frames: Floats) -> Floats:
    """The distinct turns that take one frame to another."""
    turns = np.eye(3)[None]
    for frame in frames:
        found = frames.mT @ frame
        turns = np.concatenate([turns, found[_absent(found, turns)]])
    return turns[1:]


def _absent(turns: Floats, known: Floats) -> Ints:
    distances = KDTree(known.reshape(-1, 9)).query(turns.reshape(-1, 9), distance_upper_bound=SAME_SURFACE / 2)[0]
    return np.flatnonzero(np.isinf(distances))
