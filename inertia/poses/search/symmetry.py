"""Which of a shape's frames are the same but for a symmetry. A symmetry is a rotation that keeps its surface."""

import numpy as np
from scipy.spatial import KDTree

from inertia.base.arrays import Floats, Ints
from inertia.geometry.topology import components
from inertia.poses.search.unit_shape import UnitShape

SAME_FRAME = 5e-4  # about radians; above the rounding in a frame, and under the step between any two candidates

# These bound the time on round or finely meshed shapes.
MIN_PROOFS, MAX_PROOFS = 6, 24  # a shape that passes for symmetric under this many unrelated turns is round
MAX_COMPARISONS = 2_000_000  # distances from a landmark to the surface, in one step
QUICK_LOOK = 64  # one landmark in this many refutes most false symmetries


def orbits(shape: UnitShape, frames: Floats) -> Ints:
    """A label for each frame, which it shares with those that the exact symmetries found so far carry it to."""
    labels: Ints = np.arange(len(frames))
    for turn in shape.exact_turns:
        labels = _joined_by(turn, frames, labels)
    return labels


def all_symmetric(shape: UnitShape, frames: Floats) -> bool:
    """Whether symmetries carry the first frame to all the others. Two symmetries in a row need no proof."""
    if len(frames) == 1:
        return True
    labels = orbits(shape, frames)
    proofs_left = np.clip(MAX_COMPARISONS // len(shape.landmarks), MIN_PROOFS, MAX_PROOFS)
    # Large turns go first, as a slow spiral would pass for symmetric under a small one.
    for other in np.argsort(np.einsum("nij,ij->n", frames, frames[0])):
        if proofs_left and labels[other] != labels[0]:
            turn = frames[0].T @ frames[other]
            if not _is_symmetry(shape, turn):
                return False
            labels = _joined_by(turn, frames, labels)
            proofs_left -= 1
    return True


def _is_symmetry(shape: UnitShape, turn: Floats) -> bool:
    """Whether the turn leaves every landmark on the surface. The shape keeps it if it is exact."""
    if (exact := shape.exact_turn_near(turn)) is not None:
        shape.exact_turns.append(exact)
        return True
    allowed = shape.same_surface
    return all(shape.gaps(turn, slice(None, None, step), allowed).max() <= allowed for step in (QUICK_LOOK, 1))


def _joined_by(turn: Floats, frames: Floats, labels: Ints) -> Ints:
    """The labels, merged wherever the turn takes one frame to another."""
    gaps, images = KDTree(frames.reshape(-1, 9)).query((frames @ turn).reshape(-1, 9), distance_upper_bound=SAME_FRAME)
    found = np.isfinite(gaps)
    return components(labels.max() + 1, labels[found], labels[images[found]])[labels]
