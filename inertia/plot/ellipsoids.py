"""The covariance ellipsoid and the inertia ellipsoid: two shapes on the same axes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from mpl_toolkits.mplot3d import Axes3D

from inertia.base.arrays import Floats
from inertia.base.errors import InertiaError
from inertia.base.results import number
from inertia.bodies.composite import MassProperties
from inertia.mass.properties import axis_labels, without_rounding
from inertia.motion.top import Spinnable, as_turning
from inertia.plot.artists import Curve, SolidArtist, face_axes, open_frame
from inertia.plot.geometry import body_pieces
from inertia.plot.pieces import ball, circle, reach_of, vertices_of
from inertia.plot.style import AXIS_COLORS, axes_or_new, label_scene, roomy

GLASS = "#B5D0EA"
_SIGMAS = np.sqrt(5)  # a uniform solid ellipsoid's semi-axes, in standard deviations


def equators() -> list[Floats]:
    """The three great circles of the unit sphere that lie in the coordinate planes."""
    return [np.insert(circle(), axis, 0, axis=1) for axis in range(3)]


def require_three_moments(body: MassProperties) -> None:
    if body.symmetry in ("point", "linear"):
        raise InertiaError("this figure needs three moments above 0, and the mass lies on a line; give it a thickness")


def plot_covariance_ellipsoid(body: Spinnable, ax: Axes3D | None = None) -> dict[str, Any]:
    """Draw a body with the uniform solid ellipsoid that has the same covariance.

    Each semi-axis is √5 times the standard deviation σ of the mass along it.

    Parameters
    ----------
    body : body, About or array_like
        A mesh, point masses, a shape, or a sum or cut of them. It may also be ``body.about(point)``, three moments or a
        tensor.
    ax : Axes3D, optional
        The 3-D axes to draw in. By default a new pyplot figure is made.

    Returns
    -------
    dict
        The Matplotlib artists, under the keys "body", "ellipsoid" and "axes".

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from inertia import plot
    >>> ax = Figure().add_subplot(projection="3d")
    >>> plot.plot_covariance_ellipsoid([1, 2, 2.5], ax)["axes"][0].get_label()
    'σ = 1.32'
    """
    held = as_turning(body, "plot_covariance_ellipsoid")
    sigmas = _sigmas(held)
    labels = [f"σ = {number(sigma, held.units.label(length=1), 3)}" for sigma in sigmas]
    return _draw(body, ax, _SIGMAS * sigmas, labels, "Covariance ellipsoid:\nsemi-axes √5 σ")


def plot_inertia_ellipsoid(body: Spinnable, ax: Axes3D | None = None) -> dict[str, Any]:
    """Draw a body with its inertia ellipsoid.

    The semi-axes are in proportion to 1 / √I, so all three moments must be above 0. The ellipsoid is scaled to be as
    long as the covariance ellipsoid.

    Parameters
    ----------
    body : body, About or array_like
        A mesh, point masses, a shape, or a sum or cut of them. It may also be ``body.about(point)``, three moments or a
        tensor.
    ax : Axes3D, optional
        The 3-D axes to draw in. By default a new pyplot figure is made.

    Returns
    -------
    dict
        The Matplotlib artists, under the keys "body", "ellipsoid" and "axes".

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from inertia import plot
    >>> ax = Figure().add_subplot(projection="3d")
    >>> plot.plot_inertia_ellipsoid([1, 2, 2.5], ax)["axes"][0].get_label()
    'I = 1 (smallest)'
    """
    held = as_turning(body, "plot_inertia_ellipsoid")
    require_three_moments(held)
    moments, unit = held.principal_moments, held.units.label(mass=1, length=2)
    names = axis_labels(held.ties)
    labels = [f"I = {number(moment, unit, 3)} ({name})" for moment, name in zip(moments, names, strict=True)]
    semi_axes = _SIGMAS * _sigmas(held)[0] * np.sqrt(moments[0] / moments)
    return _draw(body, ax, semi_axes, labels, "Inertia ellipsoid:\nsemi-axes ∝ 1 / √I")


def plot_ellipsoids(body: Spinnable, ax: Sequence[Axes3D] | None = None) -> dict[str, dict[str, Any]]:
    """Draw the covariance ellipsoid beside the inertia ellipsoid.

    They differ in shape and share their axes. The largest variance goes with the smallest moment, so both are longest
    in the same direction.

    Parameters
    ----------
    body : body, About or array_like
        A mesh, point masses, a shape, or a sum or cut of them. It may also be ``body.about(point)``, three moments or a
        tensor.
    ax : pair of Axes3D, optional
        The 3-D axes to draw in. By default a new pyplot figure is made.

    Returns
    -------
    dict
        The results of `plot_covariance_ellipsoid` and `plot_inertia_ellipsoid`, under the keys "covariance" and
        "inertia".

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from inertia import plot, t_handle
    >>> pair = Figure().subplots(1, 2, subplot_kw={"projection": "3d"})
    >>> list(plot.plot_ellipsoids(t_handle(), pair))
    ['covariance', 'inertia']
    """
    require_three_moments(as_turning(body, "plot_ellipsoids"))
    if ax is None:
        import matplotlib.pyplot as plt

        ax = plt.subplots(1, 2, figsize=roomy(9, 5.8), layout="constrained", subplot_kw={"projection": "3d"})[1]
    if np.shape(ax) != (2,):
        raise InertiaError('this figure needs a pair of axes, as from subplots(1, 2, subplot_kw={"projection": "3d"})')
    drawn = {"covariance": plot_covariance_ellipsoid(body, ax[0]), "inertia": plot_inertia_ellipsoid(body, ax[1])}
    ax[1].shareview(ax[0])
    return drawn


def _sigmas(body: MassProperties) -> Floats:
    return np.sqrt(without_rounding(body.principal_second_moments) / body.mass)


def _draw(body: Spinnable, ax: Axes3D | None, semi_axes: Floats, labels: list[str], title: str) -> dict[str, Any]:
    ax = axes_or_new(ax, (5, 5.5), solid=True)
    pieces, held = body_pieces(body), as_turning(body, "a figure")
    center, stretch = held.center_of_mass, held.principal_axes.T * semi_axes
    shell = ball(GLASS, sides=120).mapped(stretch, center)
    face_axes(ax, held.principal_axes)
    # A ball holds it all, so that it stays in the frame when the view is turned.
    points = vertices_of([*pieces, shell])
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    open_frame(ax, middle, reach_of([*pieces, shell], middle))
    solid = SolidArtist(ax, pieces)
    glass = SolidArtist(ax, [shell], alpha=0.4, zorder=4)
    for ring in equators():
        Curve(ring @ stretch.T + center, glass, faint=0.3, color="#5B6B7C", linewidth=0.8)
    ends = {"marker": "o", "markevery": [0, -1], "linewidth": 2.5, "zorder": 6}
    lines = [
        Curve(center + np.linspace(-axis, axis, 300), solid, faint=0.35, color=color, label=label, **ends)
        for axis, color, label in zip(stretch.T, AXIS_COLORS, labels, strict=True)
    ]
    label_scene(ax, title, lines)
    return {"body": solid, "ellipsoid": glass, "axes": lines}
