"""Figures of the two best-fitting lines."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from inertia.analysis.lines import fit_line, plane_points, sums_of_squares
from inertia.base.errors import InertiaError
from inertia.plot.movie import FRAME_RATE, Animation, check_frames
from inertia.plot.pca import thinned
from inertia.plot.style import AXIS_COLORS, axes_or_new, ink, new_figure

COLORS = {"perpendicular": AXIS_COLORS[0], "vertical": AXIS_COLORS[1]}
_NAMES = {"perpendicular": "PCA", "vertical": "least squares"}
_MOST_RESIDUALS = 80


def plot_lines(points: Any, ax: Axes | None = None, *, weights: ArrayLike | None = None) -> Axes:
    """Draw points with their PCA line and their least-squares line.

    The legend gives each slope, or says that there is no single best line.

    Parameters
    ----------
    points : array_like of shape (n, 2), or PointMasses
        The x and y of each point, in one unit. Point masses must lie in the plane z = 0.
    ax : matplotlib.axes.Axes, optional
        The axes to draw in. By default a new pyplot figure is made.
    weights : array_like of shape (n,), optional
        A weight for each point. By default all count equally. Point masses bring their own.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn in.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from inertia import plot
    >>> points = [[0, 0], [1, 2], [2, 1], [3, 3]]
    >>> ax = Figure().add_subplot()
    >>> plot.plot_lines(points, ax).get_legend_handles_labels()[1]
    ['PCA: slope 1', 'least squares: slope 0.8']
    """
    sums_of_squares(points, 0, weights=weights)  # refuses points that have neither line
    ax = axes_or_new(ax)
    rows = plane_points(points, weights)[0]
    ax.scatter(*rows[thinned(len(rows))].T, s=7 if len(rows) > 100 else 20, color="0.55", linewidths=0)
    for residuals, color in COLORS.items():
        try:
            line = fit_line(points, residuals, weights=weights)
        except InertiaError:
            ax.plot([], [], " ", label=f"{_NAMES[residuals]}: no single best line")
        else:
            label = f"{_NAMES[residuals]}: " + (f"slope {line.slope:.3g}" if line.direction[0] else "vertical")
            ax.axline(tuple(line.centroid), slope=line.slope, color=color, label=label)
    ax.set(xlabel="x", ylabel="y")
    ax.set_aspect("equal", adjustable="datalim")
    ax.legend(frameon=False)
    return ax


def plot_sums(points: Any, ax: Axes | None = None, *, weights: ArrayLike | None = None) -> Axes:
    """Draw the sums of squared residuals against the angle of a line through the centroid.

    One curve is for vertical residuals, and one for perpendicular residuals. The minimum of each is marked.

    Parameters
    ----------
    points : array_like of shape (n, 2), or PointMasses
        The x and y of each point, in one unit. Point masses must lie in the plane z = 0.
    ax : matplotlib.axes.Axes, optional
        The axes to draw in. By default a new pyplot figure is made.
    weights : array_like of shape (n,), optional
        A weight for each point. By default all count equally. Point masses bring their own.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn in.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from inertia import plot
    >>> points = [[0, 0], [1, 2], [2, 1], [3, 3]]
    >>> ax = Figure().add_subplot()
    >>> plot.plot_sums(points, ax).get_legend_handles_labels()[1][2:]
    ['perpendicular: moment I', 'least at 45.0°']
    """
    degrees = np.linspace(-90, 90, 1441)
    vertical, perpendicular = sums_of_squares(points, np.radians(degrees), weights=weights)
    ax = axes_or_new(ax)
    curves = {
        "vertical": (vertical, "vertical: I / cos²θ"),
        "perpendicular": (perpendicular, "perpendicular: moment I"),
    }
    for residuals, (sums, label) in curves.items():
        ax.plot(degrees, sums, color=COLORS[residuals], label=label)
        try:
            line = fit_line(points, residuals, weights=weights)
        except InertiaError:
            continue
        angle = np.degrees(line.angle)
        ax.axvline(angle, color=COLORS[residuals], linestyle=":", linewidth=1.2, label=f"least at {angle:.1f}°")
    ax.set(xlim=(-90, 90), ylim=(0, 2 * perpendicular.max()), xticks=range(-90, 91, 30))
    ax.set(xlabel="angle θ of the line [degrees]", ylabel="sum of squares")
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False, fontsize="small")
    return ax


def turning_line_figure(points: Any, *, weights: ArrayLike | None = None) -> tuple[Figure, Callable[[float], list]]:
    """Make a figure of a line that you can turn about the centroid, with its residuals and their sums of squares.

    Parameters
    ----------
    points : array_like of shape (n, 2), or PointMasses
        The x and y of each point, in one unit. Point masses must lie in the plane z = 0.
    weights : array_like of shape (n,), optional
        A weight for each point. By default all count equally. Point masses bring their own.

    Returns
    -------
    figure : matplotlib.figure.Figure
        A notebook shows it, and `save_figure` writes it.
    turn : callable
        It takes an angle from the x axis in radians, turns the line to it, and returns the artists that changed.

    Examples
    --------
    >>> import numpy as np
    >>> from inertia import plot
    >>> points = [[0, 0], [1, 2], [2, 1], [3, 3]]
    >>> figure, turn = plot.turning_line_figure(points)
    >>> changed = turn(np.pi / 4)
    >>> figure.axes[0].texts[0].get_text()
    'θ = 45°, sum = 1'
    """
    figure = new_figure(7.2, 6.4)
    panels = figure.subplot_mosaic([list(COLORS), ["sums", "sums"]], height_ratios=(4, 3))
    plot_sums(points, panels["sums"], weights=weights)
    rows, shares = plane_points(points, weights)
    centroid = np.average(rows, axis=0, weights=shares)
    reach = 1.1 * np.abs(rows - centroid).max()
    cloud, drawn = rows[thinned(len(rows))], rows[thinned(len(rows), _MOST_RESIDUALS)]
    parts = {}
    for residuals, color in COLORS.items():
        ax = panels[residuals]
        ax.scatter(cloud[:, 0], cloud[:, 1], s=4, color="0.7", linewidths=0)
        ax.scatter(drawn[:, 0], drawn[:, 1], s=7, color=color, linewidths=0)
        ax.set(xlim=centroid[0] + [-reach, reach], ylim=centroid[1] + [-reach, reach], aspect="equal")
        ax.set_title(f"{residuals} residuals ({_NAMES[residuals]})", fontsize="medium")
        segments = LineCollection([], colors=color, linewidths=0.7)
        ax.add_collection(segments, autolim=False)
        caption = ax.text(0.03, 0.97, "", transform=ax.transAxes, va="top", bbox={"color": ink(0), "alpha": 0.8})
        marker = panels["sums"].plot([], [], "o", color=color)[0]
        parts[residuals] = segments, ax.plot([], [], color=ink(1), linewidth=1.4)[0], caption, marker

    def turn(angle: float) -> list:
        along, offsets = np.array([np.cos(angle), np.sin(angle)]), drawn - centroid
        heights = np.clip(offsets[:, 0] * np.tan(angle), -2 * reach, 2 * reach)
        feet = {"perpendicular": np.outer(offsets @ along, along), "vertical": np.c_[offsets[:, 0], heights]}
        sums = sums_of_squares(points, angle, weights=weights)
        for residuals, total in zip(("vertical", "perpendicular"), map(float, sums), strict=True):
            segments, line, caption, marker = parts[residuals]
            segments.set_segments(list(np.stack([drawn, centroid + feet[residuals]], axis=1)))
            line.set_data(*(centroid + np.outer([-2 * reach, 2 * reach], along)).T)
            caption.set_text(f"θ = {np.degrees(angle):.0f}°, sum = {f'{total:.4g}' if total < np.inf else '∞'}")
            marker.set_data([np.degrees(np.arctan(np.tan(angle)))], [total])
        return [artist for group in parts.values() for artist in group]

    turn(0.0)
    # Lay it out once: doing so for each frame is slow, and makes the panels jitter.
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    return figure, turn


def animate_turning_line(points: Any, *, weights: ArrayLike | None = None, frames: int = 120) -> Animation:
    """Animate the line of `turning_line_figure` as it turns through half a circle.

    Parameters
    ----------
    points : array_like of shape (n, 2), or PointMasses
        The x and y of each point, in one unit. Point masses must lie in the plane z = 0.
    weights : array_like of shape (n,), optional
        A weight for each point. By default all count equally. Point masses bring their own.
    frames : int, optional
        The number of frames, from 2 to 5,000.

    Returns
    -------
    Animation
        It plays in a notebook, and ``.save("name.gif")`` writes it.

    Examples
    --------
    >>> from inertia import plot
    >>> points = [[0, 0], [1, 2], [2, 1], [3, 3]]
    >>> len(plot.animate_turning_line(points, frames=30).times)
    30
    """
    check_frames(frames)
    figure, turn = turning_line_figure(points, weights=weights)
    angles = np.linspace(-np.pi / 2, np.pi / 2, frames + 1)[1:]
    return Animation(figure, np.arange(frames) / FRAME_RATE, lambda frame: turn(angles[frame]), turn(0.0))
