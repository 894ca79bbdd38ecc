"""Adaptive integration over unit cubes, all at once. SciPy's takes one region at a time, and halves every axis."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, reduce
from math import prod

import numpy as np
from numpy.polynomial.legendre import Legendre, leggauss

from inertia.base.arrays import Floats, Ints

INTEGRAL_TOLERANCE = 1e-12  # of the first integral's terms
NODES_PER_AXIS = 7  # along each axis of a box; exact to degree 11
MOST_VALUES, MOST_SPLITS = 24_000_000, 5000  # spent on refining
NODES_AT_ONCE = 1 << 16  # nodes
NARROWEST = 2.0**-42
INSET = 1e-13  # keeps the outer nodes off the boundary, where a function may jump or have no value
WORST = 1 / 16  # boxes with this share of the largest error are halved together

# From the cube of each box, and its nodes' coordinates and weights, to a row of sums for each box.
Integrand = Callable[[Ints, list[Floats], Floats], Floats]
Rule = tuple[Floats, Floats]  # places from 0 to 1, and weights that add up to 1


@cache
def gauss(count: int) -> Rule:
    places, weights = leggauss(count)
    return (places + 1) / 2, weights / 2


@cache
def _lobatto(count: int) -> Rule:
    """Unlike Gauss's, its places include the ends, so no jump hides beside one."""
    basis = Legendre.basis(count - 1)
    places = np.array([-1, *np.sort(basis.deriv().roots().real), 1], float)
    return (places + 1) / 2, 1 / (count * (count - 1) * basis(places) ** 2)


@dataclass(frozen=True, eq=False)
class Boxes:
    """Each lies in one of some unit cubes, and has a grid of nodes."""

    cube: Ints
    low: Floats
    width: Floats
    nodes: tuple[int, ...]

    @classmethod
    def filling(cls, count: int, splits: tuple[int, ...], nodes: tuple[int, ...] = ()) -> "Boxes":
        low = np.tile(np.array(list(np.ndindex(splits))) / splits, (count, 1))
        width = np.ones_like(low) / splits
        return cls(np.arange(count).repeat(prod(splits)), low, width, nodes or (NODES_PER_AXIS,) * len(splits))

    def __getitem__(self, rows: slice | np.ndarray) -> "Boxes":
        return Boxes(self.cube[rows], self.low[rows], self.width[rows], self.nodes)

    def __add__(self, other: "Boxes") -> "Boxes":
        cube = np.append(self.cube, other.cube)
        return Boxes(cube, np.vstack([self.low, other.low]), np.vstack([self.width, other.width]), self.nodes)

    def halves(self, axes: int | Ints) -> tuple["Boxes", "Boxes"]:
        step = self.width * np.eye(len(self.nodes))[axes] / 2
        first, second = (Boxes(self.cube, low, self.width - step, self.nodes) for low in (self.low, self.low + step))
        return first, second

    def grids(self) -> Iterator[tuple[Ints, list[Floats], Floats]]:
        """An integrand's arguments, for some boxes at a time. The coordinates broadcast to the weights' shape."""
        step = NODES_AT_ONCE // prod(self.nodes)
        for some in (self[start : start + step] for start in range(0, len(self.cube), step)):
            coordinates, weights = [], []
            for axis, count in enumerate(self.nodes):
                shape = [-1, *(count if other == axis else 1 for other in range(len(self.nodes)))]
                (places, shares), low, width = _lobatto(count), some.low[:, [axis]], some.width[:, [axis]]
                coordinates.append((low + (width * places).clip(INSET, width - INSET)).reshape(shape))
                weights.append((width * shares).reshape(shape))
            yield some.cube, coordinates, reduce(np.multiply, weights)

    def sums(self, integrand: Integrand) -> Floats:
        return np.concatenate([integrand(*grid) for grid in self.grids()])


def refined_boxes(boxes: Boxes, integrand: Integrand) -> tuple[Boxes, Floats, float]:
    """The boxes at which the integrals settle or the effort runs out, the integrals, and their error.

    The error is a share of the first integral, so the others should be no larger than it.
    """

    def examined(boxes: Boxes) -> tuple[Floats, Floats]:
        """Each box's sums, and how halving it along each axis changes them."""
        sums = boxes.sums(integrand)
        finer = [sum(half.sums(integrand) for half in boxes.halves(axis)) for axis in range(len(boxes.nodes))]
        return sums, np.stack(finer, axis=1) - sums[:, None]

    sums, changes = examined(boxes)
    splits_left = min(MOST_SPLITS, MOST_VALUES // (2 * prod(boxes.nodes) * (1 + 2 * len(boxes.nodes))))
    while True:
        # Errors add up where a jump runs along the boxes, and cancel at random where it cuts across them.
        error = max(np.abs(changes.sum(axis=(0, 1))).max(), np.sqrt((changes**2).sum(axis=(0, 1))).max())
        by_axis = np.abs(changes).max(axis=2) * (boxes.width > 2 * NARROWEST)
        errors = by_axis.max(axis=1)
        if error <= INTEGRAL_TOLERANCE * np.abs(sums[:, 0]).sum() or not splits_left or not errors.any():
            return boxes, sums.sum(axis=0), float(error / (abs(sums[:, 0].sum()) or 1))
        count = min(int((errors >= WORST * errors.max()).sum()), splits_left)
        worst, kept = np.split(np.argsort(-errors), [count])
        first, second = boxes[worst].halves(by_axis[worst].argmax(axis=1))
        new_sums, new_changes = examined(first + second)
        boxes, splits_left = boxes[kept] + first + second, splits_left - count
        sums, changes = np.concatenate([sums[kept], new_sums]), np.concatenate([changes[kept], new_changes])
