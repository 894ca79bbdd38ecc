"""Rows that only summarise the other rows of a table. Their values give them away, in any language."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from inertia.base.arrays import Floats, Ints
from inertia.base.errors import InertiaError

PLACES = ("mean", "median", "minimum", "maximum")  # a real point may well lie at one of these, so its label must agree
SPREADS = ("variance", "variance", "standard deviation", "standard deviation", "standard error")
STATISTICS = (*PLACES, "sum", *["centre and total"] * 2, *SPREADS)
_SUM = STATISTICS.index("sum")
LAST_ROWS = 12  # a block of statistics under a table is no longer than this
KEPT_ROWS, KEPT_COLUMNS = 1000, 64  # enough to tell, and cheap beside the reading
GROUPINGS = 4  # the columns that are tried as names of groups, which usually come first
# A statistic may come from data with more digits than the file shows, and so be off by this share of their spread.
SLACK = 0.02
# Small whole numbers agree with some statistic by accident, so a match counts only if it is less likely than this.
ACCIDENT, LABELLED_ACCIDENT = 1e-3, 0.1
RARE = 0.03  # the weight of a rare event: more decimals than the data have, or a statistic that needs the slack


class SummaryCheck:
    """Takes a table's rows in bounded memory, and then compares the last ones with statistics of the others."""

    def __init__(self, first_row: Floats) -> None:
        self._origin = np.nan_to_num(first_row[:KEPT_COLUMNS])  # so that the squares keep their digits
        self._earlier = np.zeros((4, len(self._origin)))  # the moments of the rows that are no longer kept
        self._extremes = np.empty((0, len(self._origin)))  # and their least and greatest values
        self._rows, self._lines = np.empty((0, len(self._origin))), np.empty(0, int)

    def add(self, values: Floats, lines: Ints) -> None:
        rows = np.concatenate([self._rows, values[-KEPT_ROWS:, :KEPT_COLUMNS]])
        for dropped in filter(len, (rows[:-KEPT_ROWS], values[:-KEPT_ROWS, :KEPT_COLUMNS])):
            self._earlier += self._moments(dropped)
            self._extremes = _extremes(np.concatenate([self._extremes, _extremes(dropped)]))
        self._rows, self._lines = rows[-KEPT_ROWS:], np.append(self._lines, lines[-KEPT_ROWS:])[-KEPT_ROWS:]

    def refuse(self, row_word: str, named: Collection[int] = (), ranked: Collection[int] = ()) -> None:
        """`named` has the lines labelled as a statistic or a centre, and `ranked` as a median or an extreme."""
        is_named, is_ranked = np.isin(self._lines, list(named)), np.isin(self._lines, list(ranked))
        for start, end, indices in self._candidates(is_named):
            agrees, chances = self._compare(self._rows[indices], start, end)
            # Rows higher up give many more pairs to try, and so more accidents.
            limit = ACCIDENT if end >= len(self._rows) - 2 else ACCIDENT * RARE
            are_named = is_named[indices]
            limits = np.where(are_named, LABELLED_ACCIDENT, limit)[:, None]
            fits, chance = agrees.all(axis=2), chances.prod(axis=2)
            # Statistics come in blocks, so each of the other rows that is one makes an accident less likely.
            best = np.where(fits, chance, 1)[:, [0, *range(_SUM, len(STATISTICS))]].min(axis=1)
            others = np.where(np.eye(len(best), dtype=bool) | (best > LABELLED_ACCIDENT), 1, best).prod(axis=1)
            is_match = fits & (chance < LABELLED_ACCIDENT) & (chance * others[:, None] < limits)
            is_match[:, 0] = are_named & fits[:, 0]
            is_match[:, 1:_SUM] = is_ranked[indices, None] & fits[:, 1:_SUM]
            # A centre of mass is a weighted mean, and comes with the sum of the masses.
            is_match[:, _SUM] |= are_named & (agrees[:, _SUM] & (chances[:, _SUM] < LABELLED_ACCIDENT)).any(axis=1)
            for row, statistic in np.argwhere(is_match):
                raise InertiaError(
                    f"{row_word} {self._lines[indices[row]]} holds the {STATISTICS[statistic]} of other {row_word}s, "
                    "so it may be a summary; delete all totals and statistics or, if it is data, rename it and put "
                    "it first"
                )

    def refuse_means(self, row_word: str, labelled: Iterable[list[int]], cells: Mapping[int, Sequence[str]]) -> None:
        """`labelled` has the lines of each label such as Mean. Equal `cells`, which are by line, make a group."""
        for lines in list(labelled)[-LAST_ROWS:]:
            is_own = np.isin(self._lines, lines)
            rows, others = self._rows[~is_own], self._lines[~is_own]
            if len(rows) < 2 or not is_own.any():
                continue
            columns = zip(*(cells[line] for line in others if line in cells), strict=False)
            repeating = [column for column in columns if len(column) == len(rows) >= 2 * len(set(column))]
            groups = [np.unique(column, return_inverse=True)[1] for column in repeating[:GROUPINGS]]
            # A label that recurs is a category, such as "average", unless its first rows are all means.
            places = np.flatnonzero(is_own)[:3]
            if all(_is_mean(self._rows[place], rows, place - count, groups) for count, place in enumerate(places)):
                raise InertiaError(
                    f"{row_word} {self._lines[places[0]]} holds the mean of other {row_word}s, as its label says; "
                    "delete it, or rename it if it is data"
                )

    def _candidates(self, is_named: NDArray[np.bool_]) -> Iterator[tuple[int, int, Ints]]:
        """The start and end of a run of rows, and the rows that may summarise it."""
        count = len(self._rows)
        for end in range(max(count - LAST_ROWS, 3), count):
            yield 0, end, np.arange(end, count)
        # A labelled row may also stand above or below its own group.
        for above, below in pairwise([-1, *np.flatnonzero(is_named), count]):
            if below - above > 2 and (beside := [index for index in (above, below) if 0 <= index < count]):
                yield above + 1, below, np.array(beside)

    @np.errstate(all="ignore")
    def _moments(self, rows: Floats) -> Floats:
        """Each column's count and sum, and the sums of its squares and its products with the last, without gaps."""
        columns = np.subtract(rows.T, self._origin[:, None], order="C")
        gaps = np.isnan(columns)
        columns[gaps] = 0
        squares, products = np.einsum("ij,ij->i", columns, columns), np.einsum("ij,j->i", columns, columns[-1])
        counts = [len(rows) - np.count_nonzero(column) for column in gaps]
        return np.array([counts, columns.sum(axis=1), squares, products])

    @np.errstate(all="ignore")
    def _compare(self, rows: Floats, start: int, end: int) -> tuple[NDArray[np.bool_], Floats]:
        """By row, statistic and column: whether the two agree, and the chance that a sample would come as close."""
        run = self._rows[start:end]
        count, total, squares, products = self._earlier * (start == 0) + self._moments(run)
        mean, scatter = self._origin + total / count, (squares - total**2 / count).clip(0)
        variances = scatter / [count, count - 1]
        spread = np.sqrt(variances[1])
        extremes = _extremes(np.concatenate([run, self._extremes]) if start == 0 else run)
        sums = mean * count
        # The last column may be the mass, whose total stands beside the plain or the weighted mean of the others.
        centres = np.array([mean, mean + (products - total * total[-1] / count) / sums[-1]])
        centres[:, -1] = sums[-1] if extremes[0, -1] >= 0 else np.nan
        spreads = [*variances, *np.sqrt(variances), spread / np.sqrt(count)]
        statistics = np.array([mean, np.median(run, axis=0), *extremes, sums, *centres, *spreads])
        slack = SLACK * np.array([*[spread] * len(PLACES), spread * np.sqrt(count), spread, spread, *spreads])
        rows, usual_digit = rows[:, None], _last_digit(run[-30:]).min(axis=0)
        error, digit = np.abs(rows - statistics), _last_digit(rows)
        rounding = digit / 2 + 1e-12 * np.abs(rows)
        width = np.where(error <= rounding, np.minimum(digit, usual_digit), error / np.sqrt(RARE))
        scale = np.maximum(spread, width / 4)
        chances = width * scale / (scale**2 + (rows - mean) ** 2)  # by Cauchy's distribution, to allow for outliers
        chances = chances.clip(max=1) * np.where(digit < usual_digit, RARE, 1)
        chances = np.maximum(chances, _designed_chance(rows, run, usual_digit))
        agrees = (error <= rounding + slack) | np.isnan(rows)
        return agrees, np.where(error < np.abs(rows) / 4, chances, 1)  # 0.5 rounded to 0 or 1 proves nothing


@np.errstate(all="ignore")
def _is_mean(row: Floats, rows: Floats, place: int, groups: Sequence[Ints]) -> bool:
    """Whether it is the mean of a group, or of a run of rows that starts at the top, or ends or starts at `place`."""

    def sums(terms: Floats) -> Floats:
        runs = [run.cumsum(axis=0)[1:] for run in (terms, terms[:place][::-1], terms[place:])]
        grouped = [np.transpose([np.bincount(group, column) for column in terms.T]) for group in groups]
        return np.vstack(runs + grouped)

    known, values = np.isfinite(rows) * 1.0, np.nan_to_num(rows)
    slack = np.minimum(_last_digit(rows[-30:]).min(axis=0) / 2, SLACK * values.std(axis=0))
    allowed = _last_digit(row) / 2 + slack + 1e-12 * np.abs(row)
    totals = sums(values)
    is_plain, is_total = (np.abs(each - row) <= allowed for each in (totals / sums(known), totals))
    if (is_plain | np.isnan(row)).all(axis=1).any():
        return True
    # Any column may hold the weights, and its own cell then has their mean or their total.
    for column, weights in enumerate(values.T[:, :, None]):
        for agrees in (is_plain.copy(), np.abs(sums(values * weights) / sums(known * weights) - row) <= allowed):
            agrees[:, column] |= is_plain[:, column] | is_total[:, column]
            if (agrees | np.isnan(row)).all(axis=1).any():
                return True
    return False


def _designed_chance(rows: Floats, run: Floats, digit: Floats) -> Floats:
    """The chance of each value among points that were placed by design, as at a box's corners or at even steps.

    Such a point often equals a sum or a deviation exactly. But its coordinates recur, or lie on the others' grid.
    """
    recurring = (np.abs(rows) == np.abs(run)).mean(axis=1, keepdims=True)
    gaps = np.diff(np.sort(run, axis=0), axis=0)
    step = np.where(gaps > 0, gaps, np.inf).min(axis=0)
    in_steps = (np.concatenate([rows[:, 0], run]) - run[0]) / step
    on_grid = (step > 1.5 * digit) & (np.abs(in_steps - in_steps.round()) < 1e-6).all(axis=0)
    return np.maximum(recurring, np.where(on_grid, 1 / (np.ptp(in_steps, axis=0) + 1), 0))


def _extremes(rows: Floats) -> Floats:
    """Each column's least and greatest value, without its gaps."""
    return np.array([np.fmin.reduce(rows), np.fmax.reduce(rows)])


def _last_digit(values: Floats) -> Floats:
    """The place of each value's last digit, as 0.01 for 3.25. It is 1 for a whole number or a gap."""
    places = 10.0 ** -np.arange(16)
    wide = np.nan_to_num(values)[..., None]
    return (places * (np.abs(np.rint(wide / places) * places - wide) <= 1e-14 * np.abs(wide))).max(axis=-1)
