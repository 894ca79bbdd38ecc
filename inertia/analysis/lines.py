"""The two best-fitting lines through points in a plane."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from inertia.analysis.pca.columns import Centred, table_moments
from inertia.analysis.pca.integers import near_origin
from inertia.analysis.pca.samples import weighted_rows
from inertia.base.arrays import EPSILON, Floats, finite_array
from inertia.base.errors import InertiaError
from inertia.base.results import Result, Table, number, vector
from inertia.bodies.points import PointMasses
from inertia.mass.principal import ROUNDING


@dataclass(frozen=True, eq=False, repr=False)
class Line(Result):
    """A best-fitting line, from `fit_line`. Its lengths are in the unit of the points.

    Attributes
    ----------
    residuals : str
        Which residuals it makes least: "perpendicular" or "vertical".
    centroid : ndarray of shape (2,)
        The weighted mean of the points. The line passes through it.
    direction : ndarray of shape (2,)
        A unit vector along the line.
    perpendicular_sum : float
        The sum of the squared perpendicular residuals, which is the moment of inertia about the line.

    Examples
    --------
    >>> line = fit_line([[0, 1], [1, 3], [2, 5]])
    >>> round(line.slope, 9), round(line.intercept, 9)
    (2.0, 1.0)
    """

    residuals: str
    centroid: Floats
    direction: Floats
    perpendicular_sum: float  # the moment of inertia about the line

    json_attributes = (
        "residuals", "slope", "intercept", "angle", "centroid", "direction",
        "sum_of_squares", "vertical_sum", "perpendicular_sum",
    )  # fmt: skip

    @property
    def slope(self) -> float:
        """The slope. It is infinite for a vertical line."""
        run, rise = self.direction.tolist()
        return rise / run if run else math.inf

    @property
    def intercept(self) -> float:
        """The y at x = 0. It is NaN for a vertical line."""
        return float(self.centroid[1] - self.slope * self.centroid[0]) if self.direction[0] else math.nan

    @property
    def angle(self) -> float:
        """The angle from the x axis, in radians, above −π/2 and up to π/2."""
        return math.atan2(self.direction[1], self.direction[0])

    @property
    def vertical_sum(self) -> float:
        """The sum of the squared vertical residuals."""
        run = float(self.direction[0])
        return self.perpendicular_sum / run / run if run else math.inf

    @property
    def sum_of_squares(self) -> float:
        """The sum of the squares of the residuals that this line makes least."""
        return self.vertical_sum if self.residuals == "vertical" else self.perpendicular_sum

    def tables(self) -> list[Table]:
        if self.direction[0]:
            equation = f"y = {number(self.slope)} x {'−' if self.intercept < 0 else '+'} {number(abs(self.intercept))}"
        else:
            equation = f"x = {number(self.centroid[0])} (vertical)"
        rows = [
            ("line", equation),
            ("angle", number(math.degrees(self.angle), "degrees")),
            ("centroid", vector(self.centroid)),
            (f"sum of squared {self.residuals} residuals", number(self.sum_of_squares)),
        ]
        return [Table("Least-squares line" if self.residuals == "vertical" else "PCA line", rows=rows)]


def fit_line(points: Any, residuals: str = "perpendicular", *, weights: ArrayLike | None = None) -> Line:
    """Find the line through points in a plane that has the least sum of squared residuals.

    Parameters
    ----------
    points : array_like of shape (n, 2), or PointMasses
        The x and y of each point. Point masses must lie in the plane z = 0.
    residuals : {"perpendicular", "vertical"}, default "perpendicular"
        "perpendicular" gives the PCA line, which is refused if the points spread equally in every direction.
        "vertical" gives the ordinary least-squares line, which is refused if all points have the same x.
    weights : array_like of shape (n,), optional
        A weight for each point. Point masses bring their own.

    Returns
    -------
    Line

    Examples
    --------
    >>> points = [[0, 0], [1, 2], [2, 1], [3, 3]]
    >>> round(fit_line(points).slope, 9), round(fit_line(points, "vertical").slope, 9)
    (1.0, 0.8)
    """
    if not isinstance(residuals, str):
        raise InertiaError("give x and y as one table, as in fit_line(numpy.column_stack([x, y]))")
    if residuals not in ("perpendicular", "vertical"):
        raise InertiaError(f'choose `residuals="perpendicular"` or `residuals="vertical"`, not {residuals!r}')
    table, scatter, centroid = _centred(points, weights)
    (xx, xy), (_, yy) = (scatter / np.trace(scatter)).tolist()
    if residuals == "vertical":
        if math.sqrt(scatter[0, 0] / table.weight) <= EPSILON * abs(table.mean[0]):
            raise InertiaError(
                f"the points are vertical, all at x = {centroid[0]:g}, so they have no least-squares line; "
                'they do have a PCA line, with `residuals="perpendicular"`'
            )
        run, rise = xx, xy
    else:
        gap = math.hypot(xx - yy, 2 * xy)
        if gap <= ROUNDING:
            raise InertiaError(
                "the points spread equally in every direction, so every line through their centroid fits as well as "
                'any other; only `residuals="vertical"` picks one'
            )
        # The same eigenvector both ways; each form is free of cancellation on its own side.
        run, rise = (xx - yy + gap, 2 * xy) if xx >= yy else (2 * xy, yy - xx + gap)
    direction = np.array([run, rise]) / math.hypot(run, rise) * (-1 if run < 0 else 1) + 0.0
    across = table.scatter_along(np.array([[-direction[1], direction[0]]]))
    return Line(residuals, centroid, direction, float(across[0, 0]))


def sums_of_squares(points: Any, angles: ArrayLike, *, weights: ArrayLike | None = None) -> tuple[Floats, Floats]:
    """The vertical and the perpendicular sums for lines through the centroid, at these angles from the x axis.

    >>> sums_of_squares([[-1, 0], [1, 0]], [0, np.pi / 4, np.pi / 2])
    (array([ 0.,  2., inf]), array([0., 1., 2.]))
    """
    (xx, xy), (_, yy) = _centred(points, weights)[1]
    angles = finite_array(angles, "angles")
    cosine, sine = np.cos(angles), np.sin(angles)
    perpendicular = np.maximum(xx * sine**2 - 2 * xy * sine * cosine + yy * cosine**2, 0)
    upright = np.abs(cosine) <= EPSILON * np.abs(angles)
    return np.where(upright, np.inf, perpendicular / cosine**2), perpendicular


def plane_points(points: Any, weights: ArrayLike | None) -> tuple[NDArray[Any], NDArray[Any] | None]:
    """The (n, 2) positions and their weights."""
    if isinstance(points, PointMasses):
        positions = points.positions
        if weights is not None or positions[:, 2].any():
            raise InertiaError("point masses must lie in the plane z = 0, and take no `weights=`; use pca in space")
        return positions[:, :2], points.masses
    rows, shares = weighted_rows(points, weights)
    if rows.shape[1] != 2:
        raise InertiaError(
            f"points must be rows of x and y, in the shape (n, 2), not {rows.shape}; use numpy.column_stack([x, y]), "
            "or pca for more dimensions"
        )
    return rows, shares


def _centred(points: Any, weights: ArrayLike | None) -> tuple[Centred, Floats, Floats]:
    """The table, its scatter and its centroid."""
    rows, shares = plane_points(points, weights)
    rows, origin = near_origin(points, rows, shares)
    moments = table_moments(rows, shares)
    if moments.weight == 0 or not moments.scatter.any():
        raise InertiaError("a line needs two different points, each with some weight; give more")
    table = Centred.about(moments, rows, shares)
    return table, moments.scatter, origin + table.mean
