"""Adaptive integration over unit cubes, all at once. SciPy's takes one region at a time, and halves every axis."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from math import prod

import numpy as np
from numpy.polynomial.legendre import Legendre, leggauss

from inertia.base.arrays import Floats, Ints

INTEGRAL_TOLERANCE = 1e-12  # of the first integral's terms
NODES_PER_AXIS = 7  # along each axis of a box; exact to degree 11
MOST_VALUES, MOST_SPLITS = 24_000_000, 5000  # spent on refining
SECOND_EFFORT = 4  # times as many, for an error that is too large by at most this factor
NODES_AT_ONCE = 1 << 16  # nodes
NARROWEST = 2.0**-42
INSET = 1e-13  # keeps the outer nodes off the boundary, where a function may jump or have no value
WORST = 1 / 16  # boxes with this share of the largest error are halved together
UNSEEN = 30  # where a box's edges show this many times the error that halving does, its nodes have missed something
PANEL_NODES, PANEL_GAP = 8, 0.184  # Gauss's nodes in each panel of an edge, and the widest gap between them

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

    def grids(self, rules: Sequence[Rule] = ()) -> Iterator[tuple[Ints, list[Floats], Floats]]:
        """An integrand's arguments, for some boxes at a time. The coordinates broadcast to the weights' shape."""
        rules = rules or [_lobatto(count) for count in self.nodes]
        step = NODES_AT_ONCE // prod(len(places) for places, _ in rules)
        for some in (self[start : start + step] for start in range(0, len(self.cube), step)):
            coordinates, weights = [], []
            for axis, (places, shares) in enumerate(rules):
                shape = [-1, *(len(places) if other == axis else 1 for other in range(len(rules)))]
                low, width = some.low[:, [axis]], some.width[:, [axis]]
                coordinates.append((low + (width * places).clip(INSET, width - INSET)).reshape(shape))
                weights.append((width * shares).reshape(shape))
            yield some.cube, coordinates, reduce(np.multiply, weights)

    def sums(self, integrand: Integrand, rules: Sequence[Rule] = ()) -> Floats:
        return np.concatenate([integrand(*grid) for grid in self.grids(rules)])

    def edge_errors(self, integrand: Integrand, axis: int, spacing: Floats) -> Iterator[tuple[Ints, Floats]]:
        """Rows of boxes, and how their sums change if the edges along this axis get nodes within `spacing`.

        Two rules can agree because both step over a thin layer. But a layer that passes through a box crosses an edge.
        """
        (places, shares), (fine, fine_shares) = _lobatto(self.nodes[axis]), gauss(PANEL_NODES)
        steps = self.width[:, axis] / spacing[self.cube, axis]
        panels = 2 ** np.ceil(np.log2(np.maximum(steps * PANEL_GAP, 1))).astype(int)
        panels[steps * np.diff(places).max() <= 2] = 0  # the nodes of the halves are close enough
        for count in np.unique(panels[panels > 0]):
            rows, rules = np.flatnonzero(panels == count), [_lobatto(2)] * len(self.nodes)
            along = (np.arange(count)[:, None] + fine) / count
            rules[axis] = np.append(along, places), np.append(np.tile(fine_shares / count, count), -shares)
            yield rows, self[rows].sums(integrand, rules)


def refined_boxes(
    boxes: Boxes, integrand: Integrand, spacing: Floats, needed: float = np.inf
) -> tuple[Boxes, Floats, float]:
    """The boxes at which the integrals settle or the effort runs out, the integrals, and their error.

    The error is a share of the first integral, so the others should be no larger than it. `spacing` has a row for
    each cube, with the thinnest layer that must be found across each axis. An error just over `needed` gets a
    second effort.
    """

    def examined(boxes: Boxes) -> tuple[Floats, Floats]:
        """Each box's sums, and how halving it along each axis changes them."""
        sums = boxes.sums(integrand)
        finer = [sum(half.sums(integrand) for half in boxes.halves(axis)) for axis in range(len(boxes.nodes))]
        changes = np.stack(finer, axis=1) - sums[:, None]
        for axis in range(len(boxes.nodes)):
            for rows, errors in boxes.edge_errors(integrand, axis, spacing):
                unseen = np.abs(errors).max(axis=1) > UNSEEN * np.abs(changes[rows, axis]).max(axis=1)
                changes[rows[unseen], axis] = errors[unseen]
        return sums, changes

    sums, changes = examined(boxes)
    splits_left = min(MOST_SPLITS, MOST_VALUES // (2 * prod(boxes.nodes) * (1 + 2 * len(boxes.nodes))))
    reserve = SECOND_EFFORT * splits_left
    while True:
        # Errors add up where a jump runs along the boxes, and cancel at random where it cuts across them.
        error = max(np.abs(changes.sum(axis=(0, 1))).max(), np.sqrt((changes**2).sum(axis=(0, 1))).max())
        by_axis = np.abs(changes).max(axis=2) * (boxes.width > 2 * NARROWEST)
        errors = by_axis.max(axis=1)
        share = float(error / (abs(sums[:, 0].sum()) or 1))
        if not splits_left and needed < share < SECOND_EFFORT * needed:
            splits_left, reserve = reserve, 0  # all of it, as stopping at the first low estimate would trust luck
        if error <= INTEGRAL_TOLERANCE * np.abs(sums[:, 0]).sum() or not splits_left or not errors.any():
            return boxes, sums.sum(axis=0), share
        count = min(int((errors >= WORST * errors.max()).sum()), splits_left)
        worst, kept = np.split(np.argsort(-errors), [count])
        first, second = boxes[worst].halves(by_axis[worst].argmax(axis=1))
        new_sums, new_changes = examined(first + second)
        boxes, splits_left = boxes[kept] + first + second, splits_left - count
        sums, changes = np.concatenate([sums[kept], new_sums]), np.concatenate([changes[kept], new_changes])
