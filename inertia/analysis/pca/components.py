"""The result of a PCA."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from inertia.analysis.pca.columns import row_blocks
from inertia.analysis.pca.integers import measured_from
from inertia.analysis.pca.samples import in_fitted_order, numbers_of
from inertia.base.arrays import LARGE_INTEGER, Floats, require_finite
from inertia.base.errors import InertiaError
from inertia.base.results import Result, Table, counted, number, percent, plain
from inertia.mass.principal import eigenpairs

JSON_COVARIANCE_WIDTH = 500
_SHOWN_COMPONENTS, _SHOWN_LOADINGS, _SHOWN_COLUMNS = 50, 8, 40


@dataclass(frozen=True, eq=False, repr=False)
class PCA(Result):
    """The principal components of a table or a body, from `pca`.

    Attributes
    ----------
    mean : ndarray of shape (d,)
        The mean of each column, or the centre of mass.
    variances : ndarray of shape (k,)
        The variance along each axis that was kept, from the largest to the smallest, in the data's unit squared.
    axes : ndarray of shape (k, d)
        The eigenvectors of the covariance, as rows. Each has its largest entry positive, except that a full set
        in 3-D is right-handed. Where variances are equal, the axes are one fixed choice among many.
    total_variance : float
        The sum of all variances, also of those that were not kept.
    scale : ndarray or None
        The standard deviation of each column, if the columns were standardised.
    count : int or None
        The number of rows, or None for a body.
    ddof : float
        The ``ddof`` that was used.
    columns : tuple of str or None
        The names of the columns, if the table had any.

    Examples
    --------
    >>> from inertia import pca
    >>> pca([[-2, 0], [2, 0], [0, -1], [0, 1]]).variance_ratio
    array([0.8, 0.2])
    """

    mean: Floats
    variances: Floats
    axes: Floats
    total_variance: float
    _covariance: Floats | Callable[[], Floats]
    scale: Floats | None = None
    count: int | None = None
    ddof: float = 0
    columns: tuple[str, ...] | None = None
    _mean_rest: Floats | float = 0.0  # what rounding took from the mean of large integers

    json_attributes = (
        "mean", "variances", "variance_ratio", "axes", "total_variance", "loss", "compression_ratio",
        "scale", "count", "ddof", "columns",
    )  # fmt: skip

    @classmethod
    def from_covariance(cls, mean: Floats, covariance: Floats) -> "PCA":
        """All three components of a 3 × 3 covariance.

        :meta private:
        """
        return cls(mean, *eigenpairs(covariance, descending=True), float(np.trace(covariance)), covariance)

    @cached_property
    def covariance(self) -> Floats:
        """The whole d × d covariance matrix, or the correlation matrix if the columns were standardised.

        If the fit did without it, it is summed from the table when it is first asked for.
        """
        return self._covariance() if callable(self._covariance) else self._covariance

    @property
    def n_components(self) -> int:
        """The number of components that were kept."""
        return len(self.axes)

    @property
    def variance_ratio(self) -> Floats:
        """Each component's share of all the variance, kept or not."""
        return self.variances / (self.total_variance or 1.0)

    @property
    def loss(self) -> float:
        """The share of the variance that was left out, which is the relative squared error of a round trip."""
        complete = self.n_components >= min(len(self.mean), (self.count or np.inf) - 1) or not self.variances[-1]
        return 0.0 if complete else max(1 - float(self.variance_ratio.sum()), 0.0)

    @property
    def compression_ratio(self) -> float:
        """The numbers in the table, over those that restore it: scores, axes, mean and scale. For a body, d / k."""
        kept, width = self.axes.shape
        if self.count is None:
            return width / kept
        return self.count * width / (kept * (self.count + width) + width * (1 if self.scale is None else 2))

    @property
    def column_labels(self) -> list[str]:
        """:meta private:"""
        return list(self.columns or (f"column {index + 1}" for index in range(len(self.mean))))

    @property
    def component_labels(self) -> list[str]:
        """:meta private:"""
        return [f"PC{index + 1}" for index in range(self.n_components)]

    def transform(self, data: ArrayLike) -> Floats:
        """Return the scores, which are the coordinates of the rows along the axes.

        Parameters
        ----------
        data : array_like of shape (n, d) or (d,)
            The rows, in the table's own units. The columns of a data frame are matched by name.

        Returns
        -------
        ndarray of shape (n, k) or (k,)

        Examples
        --------
        >>> from inertia import pca
        >>> pca([[0, 0], [3, 4], [6, 8]], n_components=1).transform([[9, 12]]).round(9)
        array([[10.]])
        """
        data = in_fitted_order(data, self.columns)
        given = numbers_of(data, "the table")
        width = len(self.mean)
        if width == 3 and self.count is None and given.shape[-1:] == (2,):  # points in the plane z = 0
            data = given = np.concatenate([given, np.zeros((*given.shape[:-1], 1))], axis=-1)
        rows = _rows_of(given, width, "the table", "column")
        directions = (self.axes if self.scale is None else self.axes / self.scale).T
        scores = np.empty((len(rows), self.n_components))
        mean: Floats | float = self.mean
        if np.abs(mean).max() >= LARGE_INTEGER:
            rows, mean = measured_from(self.mean, data, rows), self._mean_rest
        for part in row_blocks(rows):
            require_finite(rows[part], "the table", part.start)
            scores[part] = (rows[part] - mean) @ directions
        return scores[0] if given.ndim == 1 else scores

    def inverse_transform(self, scores: ArrayLike) -> Floats:
        """Return the rows that have these scores.

        Parameters
        ----------
        scores : array_like of shape (n, k) or (k,)
            The scores, as `transform` gives them.

        Returns
        -------
        ndarray of shape (n, d) or (d,)
            The rows, in the table's own units.

        Examples
        --------
        >>> from inertia import pca
        >>> pca([[0, 0], [3, 4], [6, 8]], n_components=1).inverse_transform([[10]]).round(9)
        array([[ 9., 12.]])
        """
        given = numbers_of(scores, "scores")
        require_finite(_rows_of(given, self.n_components, "scores", "component"), "scores")
        rows = given @ (self.axes if self.scale is None else self.axes * self.scale)
        rows += self.mean
        return rows

    def as_dict(self) -> dict[str, Any]:
        small = len(self.mean) <= JSON_COVARIANCE_WIDTH
        return super().as_dict() | {"covariance": plain(self.covariance) if small else None}

    def tables(self) -> list[Table]:
        return [self._variance_table(), self._loadings_table()]

    def _variance_table(self) -> Table:
        kept, width = self.axes.shape
        title = "PCA" if self.count is None else f"PCA of {counted(self.count, 'row')} and {counted(width, 'column')}"
        shares, cumulative = map(percent, self.variance_ratio), map(percent, np.cumsum(self.variance_ratio))
        rows = list(zip(self.component_labels, map(number, self.variances), shares, cumulative, strict=True))
        if kept > _SHOWN_COMPONENTS:
            rows[_SHOWN_COMPONENTS - 2 : -1] = [("…", "", "", "")]
        note = ""
        if self.loss:
            note = f"Keeping {counted(kept, 'component')} loses {percent(self.loss)} of the variance."
            note += f" The compression ratio is {number(self.compression_ratio, digits=3)}."
        title += "" if self.scale is None else ", standardised"
        return Table(title, ("", "variance", "share", "cumulative"), rows, note)

    def _loadings_table(self) -> Table:
        axes, width = self.axes[:_SHOWN_LOADINGS], len(self.mean)
        names = list("xyz") if self.count is None and width == 3 else self.column_labels
        shown = np.sort(np.argsort(-np.square(axes).sum(axis=0), kind="stable")[:_SHOWN_COLUMNS])
        header = ["", "mean", *(f"{label:>8}" for label in self.component_labels[: len(axes)])]
        rows = [
            [names[column], number(self.mean[column]), *(f"{round(entry, 5) + 0.0:8.5f}" for entry in axes[:, column])]
            for column in shown
        ]
        parts = [f"the first {len(axes)} components"] if len(axes) < self.n_components else []
        parts += [f"the {len(shown)} columns with the largest loadings"] if len(shown) < width else []
        note = f"This shows {' and '.join(parts)}; the axes, in Python or JSON, have them all." if parts else ""
        return Table("Loadings (unit vectors)", header, rows, note)


def _rows_of(values: np.ndarray, width: int, name: str, noun: str) -> np.ndarray:
    if values.ndim not in (1, 2) or values.shape[-1] != width:
        raise InertiaError(f"{name} must have rows of {counted(width, noun)}, as fitted, not the shape {values.shape}")
    return values.reshape(-1, width)
