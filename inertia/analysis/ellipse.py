"""A worked example: why least squares misses the tilt of an ellipse, and PCA finds it."""

import math
from dataclasses import dataclass

import numpy as np

from inertia.analysis.lines import Line, fit_line
from inertia.analysis.pca.decompose import PCA, pca
from inertia.base.arrays import Floats, finite_array, positive_number
from inertia.base.errors import InertiaError
from inertia.base.results import Result, Table, number

ELLIPSE_CENTER = (0.5, 0.5)
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


@dataclass(frozen=True, eq=False, repr=False)
class EllipseExample(Result):
    """Both lines through the points of a tilted ellipse, beside their exact values. See `ellipse_example`.

    Attributes
    ----------
    points : ndarray of shape (n, 2)
        The points.
    radii : tuple of float
        The long and the short radius.
    tilt : float
        The angle of the long axis from x, in radians.
    pca : PCA
        The PCA of the points.
    pca_line, least_squares : Line
        The two best-fitting lines.

    Examples
    --------
    >>> ellipse_example().exact_variances
    array([0.25    , 0.015625])
    """

    points: Floats
    radii: tuple[float, float]
    tilt: float
    pca: PCA
    pca_line: Line
    least_squares: Line

    json_attributes = ("radii", "tilt", "pca", "pca_line", "least_squares", "exact_variances", "exact_slope")

    @property
    def exact_variances(self) -> Floats:
        """The variances of the whole ellipse along its long and short axes."""
        return np.square(self.radii) / 4

    @property
    def exact_slope(self) -> float:
        """The slope of least squares on the whole ellipse, which is cov(x, y) / var(x)."""
        (long, short), cosine, sine = self.exact_variances.tolist(), math.cos(self.tilt), math.sin(self.tilt)
        return (long - short) * sine * cosine / (long * cosine**2 + short * sine**2)

    def tables(self) -> list[Table]:
        values = [
            ("PCA: tilt, in degrees", math.degrees(self.pca_line.angle), math.degrees(self.tilt)),
            ("PCA: slope", self.pca_line.slope, math.tan(self.tilt)),
            ("PCA: variance along", self.pca.variances[0], self.exact_variances[0]),
            ("PCA: variance across", self.pca.variances[1], self.exact_variances[1]),
            ("least squares: slope", self.least_squares.slope, self.exact_slope),
            (
                "least squares: intercept",
                self.least_squares.intercept,
                ELLIPSE_CENTER[1] - self.exact_slope * ELLIPSE_CENTER[0],
            ),
        ]
        rows = [(name, number(found, digits=4), number(exact, digits=4)) for name, found, exact in values]
        why = (
            "A vertical residual is the perpendicular one over cos θ, so the vertical sum is I(θ) / cos²θ, where I is "
            "the moment of inertia about the line. I is least, and level, along the long axis, but 1 / cos²θ still "
            "falls towards the horizontal, so least squares gains by turning flatter. Its line bisects the ellipse's "
            "vertical chords, and passes through the leftmost and rightmost points instead of the tips."
        )
        header = ("", f"{len(self.points):,} points", "whole ellipse")
        return [Table("A tilted ellipse", header, rows), Table("Why least squares is flatter", note=why)]


def ellipse_example(
    count: int = 1024, *, radii: tuple[float, float] = (1.0, 0.25), tilt: float = math.pi / 6, seed: int | None = None
) -> EllipseExample:
    """Fit the PCA line and the least-squares line to points that fill an ellipse about (0.5, 0.5).

    Parameters
    ----------
    count : int, default 1024
        The number of points.
    radii : tuple of float, default (1, 0.25)
        The long and the short radius.
    tilt : float, default π/6
        The angle of the long axis from x, in radians, from −π/2 to π/2.
    seed : int, optional
        The seed for random points. Without it, the points are spread evenly.

    Returns
    -------
    EllipseExample

    Examples
    --------
    >>> example = ellipse_example()
    >>> round(example.pca_line.slope, 2), round(example.least_squares.slope, 2)
    (0.58, 0.53)
    """
    long, short = (positive_number(radius, "a radius") for radius in finite_array(radii, "radii", (2,)))
    tilt = float(finite_array(tilt, "tilt", ()))
    if count < 3 or long <= short or abs(tilt) > math.pi / 2:
        raise InertiaError("give at least 3 points, the longer radius first, and a tilt from −π/2 to π/2")
    if seed is None:
        areas, angles = (np.arange(count) + 0.5) / count, np.arange(count) * _GOLDEN_ANGLE
    else:
        areas, angles = np.random.default_rng(seed).random((2, count)) * [[1], [2 * math.pi]]
    offsets = np.sqrt(areas) * (long * np.cos(angles) + 1j * short * np.sin(angles)) * np.exp(1j * tilt)
    points = np.column_stack([offsets.real, offsets.imag]) + ELLIPSE_CENTER
    fits = pca(points, ddof=0), fit_line(points), fit_line(points, "vertical")
    return EllipseExample(points, (long, short), tilt, *fits)
