"""A body in three dimensions, with its axes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from mpl_toolkits.mplot3d import Axes3D

from inertia.analysis.compare import Comparison, compare
from inertia.base.arrays import Floats
from inertia.base.results import vector
from inertia.bodies.body import is_body
from inertia.mass.properties import axis_labels
from inertia.motion.motion import Motion
from inertia.motion.stability import Stability
from inertia.motion.top import Spinnable, as_turning
from inertia.plot.artists import Curve, SolidArtist, face_axes
from inertia.plot.geometry import body_pieces
from inertia.plot.motion import plot_omega
from inertia.plot.pieces import vertices_of
from inertia.plot.style import AXIS_COLORS, axes_or_new, ink, is_dark, new_figure
from inertia.plot.ticks import label_axes

_SIZE = (7, 6.5)
_LEAST_SIDE = 0.4  # of the longest, so that each edge has room for ticks


def plot_body(body: Spinnable, ax: Axes3D | None = None) -> SolidArtist:
    """Draw a body, with the same scale on all three axes.

    A mesh is drawn as its mended surface. Past 60,000 triangles, nearby vertices are merged for the drawing only. Point
    masses are balls with volumes in proportion to the masses. Past 3,750 of them, the heaviest and a random sample are
    drawn. A bare tensor is drawn as the uniform box that has it.

    Parameters
    ----------
    body : body, About or array_like
        A mesh, point masses, a shape, or a sum or cut of them. It may also be ``body.about(point)``, three moments or a
        tensor.
    ax : Axes3D, optional
        The 3-D axes to draw in. By default a new pyplot figure is made.

    Returns
    -------
    matplotlib.artist.Artist
        The solid that was drawn.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from inertia import plot, t_handle
    >>> ax = Figure().add_subplot(projection="3d")
    >>> plot.plot_body(t_handle(), ax).axes.get_xlabel()
    'x [m]'
    """
    pieces, held = body_pieces(body), as_turning(body, "plot_body")
    ax = axes_or_new(ax, _SIZE, solid=True)
    low, high = _bounds(vertices_of(pieces))
    ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), zlim=(low[2], high[2]))
    ax.set_proj_type("ortho")
    ax.set_box_aspect((high - low) / (high - low).max(), zoom=0.86)
    face_axes(ax, held.principal_axes)
    label_axes(ax, held.units.label(length=1))
    font = rcParams["font.size"]
    for axis in (ax.xaxis, ax.yaxis, ax.zaxis):
        axis.set_pane_color(ink(0.12 if is_dark() else 0.03))
        axis.labelpad = font * max(font / 10, 1) ** 0.7
    ax.tick_params(axis="z", pad=0.8 * font)
    ax.zaxis.labelpad = 0.6 * font + axis.labelpad
    ax.grid(False)
    return SolidArtist(ax, pieces)


def _bounds(points: Floats) -> tuple[Floats, Floats]:
    low, high = points.min(axis=0), points.max(axis=0)
    half = 0.53 * np.maximum(high - low, _LEAST_SIDE * (high - low).max())
    return (low + high) / 2 - half, (low + high) / 2 + half


def _through(points: Floats, center: Floats, axis: Floats) -> Floats:
    """A line along the axis, which stands out of the points at both ends."""
    heights, size = (points - center) @ axis, np.ptp(points, axis=0).max()
    low, high = min(heights.min(), -0.15 * size), max(heights.max(), 0.15 * size)
    return center + np.outer(np.linspace(low - 0.1 * size, high + 0.1 * size, 400), axis)


def plot_comparison(comparison: Comparison | Spinnable, ax: Axes3D | None = None) -> dict[str, Any]:
    """Draw a body with its axes of inertia as wide bands, and its PCA axes as dashes.

    Parameters
    ----------
    comparison : Comparison, body, About or array_like
        The result of `compare`, or a body to compare. For ``body.about(point)``, three moments or a tensor, only the
        axes of inertia are drawn.
    ax : Axes3D, optional
        The 3-D axes to draw in. By default a new pyplot figure is made.

    Returns
    -------
    dict
        The Matplotlib artists, under the keys "body", "inertia" and, if there are PCA axes, "pca".

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from inertia import compare, plot, t_handle
    >>> ax = Figure().add_subplot(projection="3d")
    >>> sorted(plot.plot_comparison(compare(t_handle()), ax))
    ['body', 'inertia', 'pca']
    """
    if is_body(comparison):
        comparison = compare(comparison)
    if not isinstance(comparison, Comparison):
        return _plot_axes(comparison, ax)
    ax = axes_or_new(ax, _SIZE, solid=True)
    drawn: dict[str, Any] = {"body": plot_body(comparison.body, ax)}
    points = vertices_of(drawn["body"].pieces)
    properties, found = comparison.mass_properties, comparison.pca
    styles: dict[str, dict[str, Any]] = {
        "inertia": {"linewidth": 7, "alpha": 0.35, "solid_capstyle": "butt"},
        "pca": {"linewidth": 1.8, "linestyle": (0, (4, 2))},
    }
    for side, center, axes in (
        ("inertia", properties.center_of_mass, properties.principal_axes),
        ("pca", found.mean, found.axes),
    ):
        drawn[side] = [
            Curve(_through(points, center, axis), drawn["body"], faint=0.4, color=color, **styles[side])
            for axis, color in zip(axes, AXIS_COLORS, strict=True)
        ]
    handles = [
        Line2D([], [], color=color, linewidth=3, label=f"{name} moment")
        for name, color in zip(axis_labels(comparison.ties), AXIS_COLORS, strict=True)
    ]
    handles.append(Line2D([], [], color=ink(1), label="axes of inertia", **styles["inertia"]))
    handles.append(Line2D([], [], color=ink(1), label=f"PCA of the {comparison.pca_of}", **styles["pca"]))
    ax.legend(handles=handles, loc="upper center", ncols=2, frameon=False, bbox_to_anchor=(0.5, -0.03))
    angle = f"{np.degrees(comparison.angles.max()):.2g}°"
    ax.set_title(f"The axes coincide, within {angle}" if comparison.coincide else f"The axes differ by up to {angle}")
    return drawn


def _plot_axes(body: Spinnable, ax: Axes3D | None) -> dict[str, Any]:
    held, solid = as_turning(body, "plot_comparison"), plot_body(body, ax)
    points = vertices_of(solid.pieces)
    lines = [
        Curve(
            _through(points, held.center_of_mass, axis),
            solid,
            faint=0.4,
            color=color,
            label=f"{name} moment",
            lw=3,
            clip_on=False,
        )
        for axis, color, name in zip(held.principal_axes, AXIS_COLORS, axis_labels(held.ties), strict=True)
    ]
    scene: Axes3D = solid.axes
    scene.legend(handles=lines, loc="upper center", frameon=False, bbox_to_anchor=(0.5, -0.03))
    scene.set_title(f"The principal axes through {vector(held.center_of_mass)}")
    return {"body": solid, "inertia": lines}


def comparison_figure(comparison: Comparison | Spinnable) -> Figure:
    """Make a whole figure of a body with its axes of inertia and its PCA axes.

    Parameters
    ----------
    comparison : Comparison, body, About or array_like
        The result of `compare`, or a body to compare. For ``body.about(point)``, three moments or a tensor, only the
        axes of inertia are drawn.

    Returns
    -------
    matplotlib.figure.Figure
        A notebook shows it, and `save_figure` writes it.

    Examples
    --------
    >>> from inertia import compare, plot, t_handle
    >>> plot.comparison_figure(compare(t_handle())).axes[0].get_title()[:17]
    'The axes coincide'
    """
    figure = new_figure(*_SIZE)
    plot_comparison(comparison, figure.add_subplot(projection="3d"))
    return figure


def overview_figure(comparison: Comparison, verdicts: Stability, motions: Sequence[Motion]) -> Figure:
    """The body with both sets of axes, beside ω(t) for a nudged spin about each principal axis."""
    figure = new_figure(12, 5.8)
    left, right = figure.subfigures(1, 2, squeeze=False, width_ratios=(1, 1.1)).flat
    plot_comparison(comparison, left.add_subplot(projection="3d"))
    panels = right.subplots(3, sharex=True, sharey=True)
    for ax, verdict, label, motion in zip(panels, verdicts, verdicts.labels, motions, strict=True):
        plot_omega(motion, ax, legend=False)
        outcome = "stable" if verdict.stable else "unstable"
        ax.set(ylabel="", title=f"Spin about the axis of {label} moment: {outcome}")
        ax.label_outer()
    right.supylabel("ω along each principal axis [rad/s]", fontsize="medium")
    return figure
