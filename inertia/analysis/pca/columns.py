"""Sums over tables of any width, a block of rows at a time."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial, reduce
from operator import iadd
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from inertia.analysis.pca.products import each_product
from inertia.base.arrays import EPSILON, Floats, is_dask_array, require_finite
from inertia.base.errors import InertiaError
from inertia.bodies.point_rows import map_row_chunks
from inertia.mass.moments import Moments, point_moments

BLOCK_CELLS = 1 << 20
_LEAST_RUN = 2048
_POINTS_AT_ONCE = 1 << 22  # `point_moments` holds a few numbers for each thousand rows that it is given


def row_blocks(rows: NDArray[Any], least: int = 1) -> Iterator[slice]:
    step = max(BLOCK_CELLS // max(rows[:1].size, 1), least)
    return (slice(start, start + step) for start in range(0, len(rows), step))


def table_moments(rows: NDArray[Any], weights: NDArray[Any] | None = None, first_row: int = 0) -> Moments:
    """The moments of (n, d) rows, read once, in memory that does not grow with n. The weights may all be 0.

    A refusal counts rows from `first_row`.

    >>> table_moments(np.array([[0, 1], [4, 1]]), np.array([3, 1])).scatter.tolist()
    [[12.0, 0.0], [0.0, 0.0]]
    """
    parts = _narrow_parts(rows, weights) if rows.shape[1] <= 3 else _wide_parts(rows, weights)
    with suppress(InertiaError), np.errstate(all="ignore"):  # `_refuse` finds the cause, whichever route met it
        total = reduce(lambda total, part: Moments.merge([total, part]), parts)
        if np.isfinite(total.second).all():
            return total
    _refuse(rows, weights, first_row)


def _narrow_parts(rows: NDArray[Any], weights: NDArray[Any] | None) -> Iterator[Moments]:
    width = rows.shape[1]
    for start in range(0, len(rows), _POINTS_AT_ONCE):
        part = slice(start, start + _POINTS_AT_ONCE)
        sums = point_moments(rows[part], None if weights is None else weights[part])
        yield Moments(sums.weight, sums.anchor[:width], sums.first[:width], sums.second[:width, :width])


def _wide_parts(rows: NDArray[Any], weights: NDArray[Any] | None) -> Iterator[Moments]:
    # Adding a product costs d², and a merge several times that, so runs and parts must be long enough to hide it.
    width = rows.shape[1]
    step = max(BLOCK_CELLS // 2 // width, _LEAST_RUN)

    @np.errstate(all="ignore")
    def sum_part(span: slice) -> Moments:
        part, scratch = rows[span], np.empty_like(rows[:step], float)
        shares = _shares(weights, span.start, len(part))
        # Without weights, the mean of every eighth row is near enough, and saves reading the rest twice.
        anchor = _anchor(part[::8], shares[::8]) if weights is None else _anchor(part, shares)
        first, second = np.zeros(width), np.zeros((width, width))
        for run in range(0, len(part), step):
            block, run_shares = part[run : run + step], shares[run : run + step]
            block = np.subtract(block, anchor, out=scratch[: len(block)])
            first += run_shares @ block
            if weights is not None:
                block *= np.sqrt(run_shares)[:, None]
            second += block.T @ block
        return Moments(float(shares.sum()), anchor, first, second)

    return each_product(sum_part, len(rows), 4 * step, 8 * width**2)


def _shares(weights: NDArray[Any] | None, start: int, count: int) -> Floats:
    """A negative one has no square root, so it spoils the sums and `_refuse` then names it."""
    return np.ones(count) if weights is None else np.asarray(weights[start : start + count], float)


def _anchor(block: NDArray[Any], shares: Floats) -> Floats:
    """The mean, to within rounding. A constant column gets its own value, about which it vanishes exactly."""
    mean = np.asarray((shares / (shares.sum() or 1)) @ block, float)
    heaviest = block[shares.argmax()].astype(float)
    return np.where(np.abs(mean - heaviest) <= len(block) * EPSILON * np.abs(heaviest), heaviest, mean)


def _refuse(rows: NDArray[Any], weights: NDArray[Any] | None, first_row: int = 0) -> NoReturn:
    """Name the value that spoiled the sums."""
    for part in row_blocks(rows):
        start = first_row + part.start
        require_finite(rows[part], "the table", start)
        if weights is not None:
            require_finite(weights[part], "weights", start)
            if (negative := np.flatnonzero(weights[part] < 0)).size:
                raise InertiaError(
                    f"weights has the negative value {weights[part][negative[0]]:g} at row {start + negative[0]} "
                    "(counting from 0); none may be below 0"
                )
    raise InertiaError("the squares of the table's values overflow; use a larger unit")


@np.errstate(all="ignore")
def column_sums(rows: NDArray[Any], weights: NDArray[Any] | None) -> tuple["Centred", Floats]:
    """The centred table and each column's Σw·r², with no d × d matrix."""
    shares, parts = _shares(weights, 0, len(rows)), list(row_blocks(rows, 256))
    means = np.array([_anchor(rows[part], shares[part]) for part in parts])
    anchor = _anchor(means, np.array([shares[part].sum() for part in parts]))
    weight, (first, squares) = float(shares.sum()), np.zeros((2, rows.shape[1]))
    for part in parts:
        block = np.subtract(rows[part], anchor, dtype=float)
        first += shares[part] @ block
        if weights is not None:
            block *= np.sqrt(shares[part, None])
        squares += np.einsum("ij,ij->j", block, block)
    if not np.isfinite(squares).all():
        _refuse(rows, weights)
    shift = first / (weight or 1)
    return Centred(rows, weights, weight, anchor, shift), np.maximum(squares - first * shift, 0)


def gram_of(matrix: Floats) -> Floats:
    """X Xᵀ."""

    def multiply(columns: slice) -> Floats:
        return matrix[:, columns] @ matrix[:, columns].T

    return reduce(iadd, each_product(multiply, matrix.shape[1], _LEAST_RUN, 8 * len(matrix) ** 2))


@dataclass(frozen=True, eq=False)
class Centred:
    """The matrix X with rows √w·(row − mean)·factors, which only `formed` holds in memory.

    The mean is `anchor + shift`, kept apart because one number would round it to the data's last digit.
    """

    rows: NDArray[Any]
    weights: NDArray[Any] | None
    weight: float
    anchor: Floats
    shift: Floats
    factors: Floats | float = 1.0

    @classmethod
    def about(cls, moments: Moments, rows: NDArray[Any], weights: NDArray[Any] | None) -> "Centred":
        return cls(rows, weights, moments.weight, moments.anchor, moments.first / (moments.weight or 1))

    @property
    def mean(self) -> Floats:
        return self.anchor + self.shift

    def formed(self) -> Floats:
        matrix = np.subtract(self.rows[:], self.anchor, dtype=float, order="C")
        matrix -= self.shift
        if self.weights is not None:
            matrix *= np.sqrt(self.weights, dtype=float)[:, None]
        if np.ndim(self.factors):
            matrix *= self.factors
        return matrix

    def in_place_if_near_origin(self, squares: Floats) -> "Centred":
        """Where each mean is within its column's spread, products lose nothing by taking it off afterwards."""
        if (np.abs(self.mean) <= 2 * np.sqrt(squares / self.weight)).all():
            return replace(self, anchor=np.zeros_like(self.anchor), shift=self.mean)
        return self

    def _projected(self, directions: Floats) -> Iterator[tuple[Floats, Floats, Floats]]:
        """Each block about the anchor, its weights as a column, and its centred coordinates along the directions."""
        scaled = (directions * self.factors).T
        offset, moved, scratch = self.shift @ scaled, self.anchor.any(), None
        for part in row_blocks(self.rows, 64):
            block = np.asarray(self.rows[part], float)
            if moved:
                scratch = np.empty_like(block) if scratch is None else scratch[: len(block)]
                block = np.subtract(block, self.anchor, out=scratch)
            weights = np.ones((1, 1)) if self.weights is None else self.weights[part, None]
            yield block, weights, block @ scaled - offset

    def scatter_along(self, directions: Floats) -> Floats:
        """D XᵀX Dᵀ, squared only after projecting, so that small spreads keep their digits."""
        if is_dask_array(self.rows) or is_dask_array(self.weights):
            center, add = (self.weight, self.anchor, self.shift, self.factors), partial(np.sum, axis=0)

            def along(chunk: NDArray[Any], shares: NDArray[Any] | None, _: int) -> Floats:
                return Centred(chunk, shares, *center).scatter_along(directions)

            return np.asarray(add(map_row_chunks(along, self.rows, self.weights, combine=add)))
        return np.asarray(sum(scores.T @ (scores * weights) for _, weights, scores in self._projected(directions)))

    def times_scatter(self, directions: Floats) -> Floats:
        """D XᵀX."""
        total, sums = np.zeros(directions.shape), np.zeros(len(directions))
        for block, weights, scores in self._projected(directions):
            scores *= weights
            total += scores.T @ block
            sums += scores.sum(axis=0)
        return (total - np.outer(sums, self.shift)) * self.factors
