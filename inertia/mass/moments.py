"""Weighted sums that keep their accuracy far from the origin, and merge without loss."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inertia.base.arrays import EPSILON, Floats, require_finite
from inertia.base.errors import InertiaError
from inertia.base.threads import map_blocks
from inertia.kernels.compile import helper
from inertia.kernels.sums import RUN, Terms, point_loop
from inertia.kernels.switch import choose

POINTS_PER_SECOND = 2e8  # that the twin saves
# A body comes down to ten sums: a measure, a first moment x, y, z, and xx, xy, xz, yy, yz, zz.
UNFOLDED = np.array([0, 1, 2, 3, 4, 5, 6, 5, 7, 8, 6, 8, 9])  # the measure, the first moment and the whole matrix
POINT_BLOCK = 128 * RUN
CACHED_POINTS = 32 * RUN  # whose terms stay in the processor's cache; with fewer, threads wait for each other's Python


@dataclass(frozen=True, eq=False)
class Moments:
    """Σw, Σw·r and Σw·r rᵀ in any dimension, with r measured from an anchor near the data."""

    weight: float
    anchor: Floats
    first: Floats
    second: Floats

    @property
    def mean(self) -> Floats:
        return self.anchor + self.first / self.weight

    @property
    def scatter(self) -> Floats:
        """Σw·r rᵀ about the mean."""
        with np.errstate(all="ignore"):
            scatter = self.second - self.first[:, None] * (self.first / self.weight)
            # A coordinate that never varies leaves a residue far below its own last digit.
            constant = scatter.diagonal() <= self.weight * (1e-5 * EPSILON * self.anchor) ** 2
            constant &= np.isfinite(scatter.diagonal())  # what overflowed must stay, to be refused
        if constant.any():
            scatter[constant] = scatter[:, constant] = 0
        scatter /= 2
        return scatter + scatter.T

    def scaled(self, *, weight: float = 1.0, length: float = 1.0) -> "Moments":
        factor = weight * length
        return Moments(self.weight * weight, self.anchor * length, self.first * factor, self.second * (factor * length))

    def placed(self, axes: Floats, origin: Floats) -> "Moments":
        """These sums, taken along the rows of `axes` from `origin`, in the outer coordinates."""
        return Moments(self.weight, origin + self.anchor @ axes, self.first @ axes, axes.T @ self.second @ axes)

    def moved(self, motion: Floats) -> "Moments":
        """After the rigid motion with this 4 × 4 matrix."""
        return self.placed(motion[:3, :3].T, motion[:3, 3])

    @classmethod
    def merge(cls, parts: Sequence["Moments"]) -> "Moments":
        """The sums of all the parts, about their joint mean. Weights may be negative."""
        return _merge(*(np.array([getattr(part, name) for part in parts]) for name in cls.__dataclass_fields__))

    @classmethod
    def from_rows(cls, anchors: Floats, rows: Floats) -> "Moments":
        """Merge rows of the ten three-dimensional sums, each about its anchor."""
        rows = rows.take(UNFOLDED, axis=1)
        if len(rows) == 1:
            return cls(float(rows[0, 0]), anchors[0], rows[0, 1:4], rows[0, 4:].reshape(3, 3))
        return _merge(rows[:, 0], anchors, rows[:, 1:4], rows[:, 4:].reshape(-1, 3, 3))


def _merge(weights: Floats, anchors: Floats, firsts: Floats, seconds: Floats) -> Moments:
    with np.errstate(all="ignore"):  # callers look at the result, and name the value that was not finite
        weight = float(weights.sum())
        anchor = anchors[np.abs(weights).argmax()]
        if weight:
            anchor = anchor + (weights[:, None] * (anchors - anchor) + firsts).sum(axis=0) / weight
        shifts = anchors - anchor
        shifted = firsts + weights[:, None] * shifts
        second = seconds.sum(axis=0) + np.einsum("bi,bj->ij", shifts, shifted) + np.einsum("bi,bj->ij", firsts, shifts)
        return Moments(weight, anchor, shifted.sum(axis=0), second)


@helper
def moment_terms(w: Any, x: Any, y: Any, z: Any) -> Terms:
    """w, w·r and w·r rᵀ."""
    wx, wy, wz = w * x, w * y, w * z
    return w, wx, wy, wz, wx * x, wx * y, wx * z, wy * y, wy * z, wz * z


@np.errstate(all="ignore")
def sum_points(coordinates: Floats, weights: Floats) -> tuple[Floats, Floats, int]:
    """Anchors at the mean of runs of points, each run's moments about its anchor, and how many weights are negative."""
    anchors, rows = [], []
    for start in range(0, len(weights), CACHED_POINTS):
        run = slice(start, start + CACHED_POINTS)
        w, r = weights[run], coordinates.reshape(-1, 3)[run].T.copy()
        total = w.sum()
        anchors.append(np.einsum("ij,j", r, w) / (total or 1.0))  # BLAS's own threads would change the last digits
        r -= anchors[-1][:, None]
        wr = w * r
        rows.append(np.hstack([total, wr.sum(axis=1), *(np.einsum("ij,j", r[k:], wr[k]) for k in range(3))]))
    return np.array(anchors), np.array(rows), int(np.count_nonzero(weights < 0))


def point_block(positions: NDArray[Any], weights: NDArray[Any] | None, rows: slice) -> tuple[Floats, Floats]:
    """Some rows as the kernels take them: flat x, y, z and weights, in float64. Missing coordinates are 0."""
    block = positions[rows]
    if block.shape[1] < 3:
        block = np.pad(block, ((0, 0), (0, 3 - block.shape[1])))
    block_weights = np.ones(len(block)) if weights is None else np.require(weights[rows], float, ["C", "A"])
    return np.require(block, float, ["C", "A"]).reshape(-1), block_weights


def point_moments(
    positions: NDArray[Any],
    weights: NDArray[Any] | None,
    *,
    signed: bool = False,
    first_row: int = 0,
) -> Moments:
    """The three-dimensional moments of rows of up to three columns, read once. Bad values are refused."""
    loop = choose(sum_points, point_loop(moment_terms), len(positions) / POINTS_PER_SECOND)

    def sum_block(rows: slice) -> tuple[Floats, Floats]:
        coordinates, block_weights = point_block(positions, weights, rows)
        anchors, sums, negative = loop(coordinates, block_weights)
        if not np.isfinite(sums).all():
            require_finite(positions[rows], "positions", first_row + rows.start)
            require_finite(block_weights, "masses", first_row + rows.start)
            raise InertiaError("the squares of the positions overflow; use a larger unit")
        if negative and not signed:
            row = int((block_weights < 0).argmax())
            raise InertiaError(
                f"masses has the negative value {block_weights[row]:g} at row {first_row + rows.start + row} "
                "(counting from 0); none may be below 0"
            )
        return anchors, sums

    blocks = map_blocks(sum_block, len(positions), POINT_BLOCK)
    return Moments.from_rows(*map(np.concatenate, zip(*blocks, strict=True)))
