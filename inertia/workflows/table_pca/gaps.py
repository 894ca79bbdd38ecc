"""What becomes of a table's missing values."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inertia.base.errors import InertiaError
from inertia.base.results import counted
from inertia.formats.tables.layout import Column, column_list

REMEDIES = ("drop", "mean")
ADVICE = "or give --missing drop to leave out the samples with gaps, or --missing mean to fill them"


def describe_gaps(gaps: NDArray[np.bool_], columns: Sequence[Column], remedy: str, noun: str) -> str:
    """What the remedy does, for the report. One that would leave nothing to analyse is refused."""
    touched, counts = int(gaps.any(axis=1).sum()), gaps.sum(axis=0)
    if not touched:
        return f"no value is missing, so --missing touched 0 {noun}s"
    worst = columns[int(counts.argmax())]
    if counts.max() == len(gaps):
        raise InertiaError(f"{worst} has no values at all; set it aside with `label=`")
    share = f"{touched:,} of {counted(len(gaps), noun)}"
    if remedy == "drop" and len(gaps) - touched < 2:
        raise InertiaError(
            f"{share} have gaps, most of all in {worst}, so too few would be left; "
            "set that aside with `label=`, or give --missing mean"
        )
    where = column_list([column for column, count in zip(columns, counts, strict=True) if count])
    if remedy == "drop":
        return f"dropped {share} for missing values, in {where}"
    return f"filled {counted(int(counts.sum()), 'missing value')} in {share} with the column's mean, in {where}"


def fill_with_means(values: NDArray[Any], gaps: NDArray[np.bool_], weights: NDArray[Any] | None) -> None:
    for index in np.flatnonzero(gaps.any(axis=0)):
        known = ~gaps[:, index]
        shares = weights[known] if weights is not None and weights[known].any() else None
        start = values[known, index][0]  # so that a constant column stays exactly constant
        values[~known, index] = start + np.average(values[known, index] - start, weights=shares)
