"""The inertia tensor summed as ∫ (r·r 1 − r rᵀ) dm, which `compare` sets against the second moment."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inertia.base.arrays import Floats
from inertia.base.threads import map_blocks
from inertia.kernels.compile import helper
from inertia.kernels.sums import Terms, offset_loop
from inertia.kernels.switch import choose
from inertia.mass.moments import CACHED_POINTS, POINTS_PER_SECOND, UNFOLDED, point_block
from inertia.mass.tensors import tensor_of


@dataclass(frozen=True, eq=False)
class DirectSums:
    """The mass, its first moment and the inertia tensor, about an origin near the centre of mass."""

    origin: Floats
    mass: float
    first: Floats
    tensor: Floats
    cancellation: float = 1.0  # how many times larger the terms were than their sum

    @classmethod
    def from_rows(cls, origin: Floats, rows: Sequence[Terms] | Floats) -> "DirectSums":
        """Add up rows of the mass, the first moment and the tensor's upper triangle."""
        total = np.sum(rows, axis=0)[UNFOLDED]
        return cls(origin, float(total[0]), total[1:4], total[4:].reshape(3, 3))

    @classmethod
    def merge(cls, parts: Sequence["DirectSums"], origin: Floats) -> "DirectSums":
        """The sum of the parts about `origin`, by the parallel-axis theorem."""
        mass, first, tensor = 0.0, np.zeros(3), np.zeros((3, 3))
        for part in parts:
            shift = part.origin - origin
            cross = np.outer(shift, part.first + part.mass * shift / 2)
            mass += part.mass
            first += part.first + part.mass * shift
            tensor += part.tensor + tensor_of(cross + cross.T)
        return cls(origin, mass, first, tensor)

    def scaled(self, *, weight: float = 1.0, length: float = 1.0) -> "DirectSums":
        first, tensor = self.first * (weight * length), self.tensor * (weight * length**2)
        return DirectSums(self.origin * length, self.mass * weight, first, tensor, self.cancellation)

    def moved(self, motion: Floats) -> "DirectSums":
        """After the rigid motion with this 4 × 4 matrix."""
        turn = motion[:3, :3]
        origin, tensor = turn @ self.origin + motion[:3, 3], turn @ self.tensor @ turn.T
        return DirectSums(origin, self.mass, turn @ self.first, tensor, self.cancellation)


@helper
def inertia_terms(m: Any, x: Any, y: Any, z: Any) -> Terms:
    """m, m·r and m (r·r 1 − r rᵀ)."""
    xx, yy, zz = m * (y * y + z * z), m * (x * x + z * z), m * (x * x + y * y)
    return m, m * x, m * y, m * z, xx, -m * x * y, -m * x * z, yy, -m * y * z, zz


@np.errstate(all="ignore")
def sum_inertia(coordinates: Floats, weights: Floats, origin: Floats) -> Terms:
    offsets = np.subtract(coordinates.reshape(-1, 3).T, origin[:, None], order="C")
    return tuple(term.sum() for term in inertia_terms(weights, *offsets))


def point_inertia(positions: NDArray[Any], masses: NDArray[Any] | None, origin: Floats) -> DirectSums:
    loop = choose(sum_inertia, offset_loop(inertia_terms), len(positions) / POINTS_PER_SECOND)
    rows = map_blocks(lambda rows: loop(*point_block(positions, masses, rows), origin), len(positions), CACHED_POINTS)
    return DirectSums.from_rows(origin, rows)
