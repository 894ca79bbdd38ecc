"""A top on its pivot: the path of its axis, over a floor and a vertical."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from mpl_toolkits.mplot3d import Axes3D

from inertia.base.arrays import Floats
from inertia.base.errors import InertiaError
from inertia.motion.motion import Motion
from inertia.motion.top import Spinnable
from inertia.plot.artists import Curve, SolidArtist, fill_frame
from inertia.plot.geometry import body_pieces
from inertia.plot.motion import against_time, plot_errors, plot_omega, time_order
from inertia.plot.pieces import ball, in_unit_ball, level_circle, revolved, rod_piece, vertices_of
from inertia.plot.style import axes_or_new, ink, is_dark, new_figure

PATH_COLOR = "#C1272D"
FLOOR_MARK_COLOR = "#B3A577"
_STAND_COLOR = "#5B6B7C"
_TIP = 1.2  # where the axis ends, with the body inside the unit ball


def floor_color() -> str:
    return "#4A4430" if is_dark() else "#EFE8D0"


def plot_top(body: Spinnable, motion: Motion, ax: Axes3D | None = None) -> dict[str, Any]:
    """Draw a top at its last time, with the path of its axis.

    The axis is the line from the pivot through the centre of mass. The floor is level with the pivot, unless the top
    dips lower.

    Parameters
    ----------
    body : body
        The body whose motion it is.
    motion : Motion
        A motion about a pivot, such as the result of `integrate_spin` with ``pivot=`` and ``gravity=``.
    ax : Axes3D, optional
        The 3-D axes to draw in. By default a new pyplot figure is made.

    Returns
    -------
    dict
        The Matplotlib artists, under the keys "body", "path", "floor" and "vertical".

    Examples
    --------
    >>> import numpy as np
    >>> from matplotlib.figure import Figure
    >>> from inertia import integrate_spin, plot, shapes
    >>> disc = shapes.disc(radius=0.05, mass=0.2).translated([0, 0, 0.04])
    >>> motion = integrate_spin(disc, [3, 0, 80], np.linspace(0, 0.1), pivot=[0, 0, 0], gravity=9.81)
    >>> ax = Figure().add_subplot(projection="3d")
    >>> sorted(plot.plot_top(disc, motion, ax))
    ['body', 'floor', 'path', 'vertical']
    """
    order = time_order(motion)
    stand = Stand(body, motion, axes_or_new(ax, (6, 6), solid=True))
    last = motion.attitude[int(order[-1])].as_matrix()
    stand.solid.pieces = [piece.mapped(last) for piece in stand.solid.pieces]
    x, y, _ = stand.tips[-1]
    stand.ax.view_init(24, np.degrees(np.arctan2(y, x)) - 100)  # from the side, or the body would hide its pivot
    stand.frame(*(piece.vertices for piece in stand.solid.pieces))
    stand.ax.set_title("The path of the axis", fontsize="x-large")
    return {"body": stand.solid, "path": stand.path, "floor": stand.floor, "vertical": stand.vertical}


def plot_tilt(motion: Motion, ax: Axes | None = None) -> Line2D:
    """Draw the angle of a top's axis from the upward vertical, in degrees, against time.

    The ripple in this angle is the nutation.

    Parameters
    ----------
    motion : Motion
        A motion about a pivot, such as the result of `integrate_spin` with ``pivot=`` and ``gravity=``.
    ax : matplotlib.axes.Axes, optional
        The axes to draw in. By default a new pyplot figure is made.

    Returns
    -------
    Line2D
        The line that was drawn.

    Examples
    --------
    >>> import numpy as np
    >>> from matplotlib.figure import Figure
    >>> from inertia import integrate_spin, plot, shapes
    >>> disc = shapes.disc(radius=0.05, mass=0.2).translated([0, 0, 0.04])
    >>> motion = integrate_spin(disc, [3, 0, 80], np.linspace(0, 0.1), pivot=[0, 0, 0], gravity=9.81)
    >>> ax = Figure().add_subplot()
    >>> float(plot.plot_tilt(motion, ax).get_ydata()[0])  # it starts upright
    0.0
    """
    order, ax = time_order(motion), axes_or_new(ax)
    degrees = np.degrees(motion.tilt[order]).round(6)  # finer than that is the integrator's error
    (line,) = ax.plot(motion.times[order], degrees, color=PATH_COLOR)
    ax.ticklabel_format(axis="y", useOffset=False)
    against_time(ax, "tilt of the axis [°]")
    return line


def top_figure(body: Spinnable, motion: Motion) -> Figure:
    """Make a whole figure of a top's motion.

    It shows the path of the axis, the tilt, ω in the body, and the changes in the total energy and the vertical part of
    L.

    Parameters
    ----------
    body : body
        The body whose motion it is.
    motion : Motion
        A motion about a pivot, such as the result of `integrate_spin` with ``pivot=`` and ``gravity=``.

    Returns
    -------
    matplotlib.figure.Figure
        A notebook shows it, and `save_figure` writes it.

    Examples
    --------
    >>> import numpy as np
    >>> from inertia import integrate_spin, plot, shapes
    >>> disc = shapes.disc(radius=0.05, mass=0.2).translated([0, 0, 0.04])
    >>> motion = integrate_spin(disc, [3, 0, 80], np.linspace(0, 0.1), pivot=[0, 0, 0], gravity=9.81)
    >>> [ax.get_title() for ax in plot.top_figure(disc, motion).axes[:2]]
    ['The path of the axis', 'Nutation']
    """
    figure = new_figure(12, 5.8)
    left, right = figure.subfigures(1, 2, squeeze=False, width_ratios=(1, 1.25)).flat
    plot_top(body, motion, left.add_subplot(projection="3d"))
    tilt, omega, errors = right.subplots(3, sharex=True)
    plot_tilt(motion, tilt)
    plot_omega(motion, omega, frame="body")
    plot_errors(motion, errors)
    tilt.set(title="Nutation", xlabel="")
    omega.set(ylabel="ω in the body\n[rad/s]", xlabel="")
    right.align_ylabels()
    return figure


class Stand:
    """The floor, the vertical, the path and the `solid` top, about the pivot and with the body at size 1."""

    def __init__(self, body: Spinnable, motion: Motion, ax: Axes3D) -> None:
        order, axis = time_order(motion), motion.top_axis
        if motion.pivot is None:
            raise InertiaError("this figure shows a top on a pivot; for the result of roll, use animate_spin")
        model = in_unit_ball(body_pieces(body), np.asarray(motion.pivot))
        points = vertices_of(model)
        rim = points[np.hypot.reduce(np.cross(points, axis), axis=1).argmax()]  # a mark that shows the spin
        model += [
            rod_piece(np.zeros(3), _TIP * axis, 0.012, _STAND_COLOR),
            ball(PATH_COLOR, 0.03, _TIP * axis),
            ball(_STAND_COLOR, 0.03, rim),
            ball(ink(), 0.025),
        ]
        self.ax, self.tips = ax, motion.attitude.apply(_TIP * axis)[order]
        turns = motion.attitude.as_matrix()[order[:: len(order) // 200 + 1]]
        self.swept = (points[:: len(points) // 500 + 1] @ turns.mT).reshape(-1, 3)
        # A top that dips below its pivot stands on a post, and one that stays below it hangs.
        lowest = min(self.swept[:, 2].min(), self.tips[:, 2].min())
        level = 0.0 if lowest > -0.01 else lowest - 0.15
        hangs = self.tips[:, 2].max() < 0.01 and self.tips[:, 2].min() < -0.8 * _TIP
        radius = max(np.hypot(*self.tips[:, :2].T).max(), 0.6) + 0.1
        self.outline = level_circle(radius, level)
        self.floor = SolidArtist(ax, [revolved([radius, 0], [level] * 2, floor_color(), 120)], shade=0, zorder=1)
        self.solid = SolidArtist(ax, model)
        shadow = np.insert(self.tips[:, :2], 2, level, axis=1)
        Curve(shadow, self.floor, faint=1, color=FLOOR_MARK_COLOR, linewidth=0.8)
        self.upright = np.linspace((0, 0, level), (0, 0, 0.3 if hangs else _TIP + 0.15), 300)
        self.vertical = Curve(self.upright, self.solid, color=ink(), linewidth=1, linestyle=(0, (5, 3)))
        self.uprights = [self.vertical]
        if level and not hangs:
            post = np.linspace((0, 0, level), (0, 0, 0), 100)
            self.uprights.append(Curve(post, self.solid, faint=0, color=_STAND_COLOR, linewidth=4))
        self.path = Curve(self.tips, self.solid, faint=0.25, color=PATH_COLOR, linewidth=1.4)
        ax.text(*self.upright[-1], "vertical", ha="center", va="bottom", zorder=6)
        ax.view_init(24, -58)

    def frame(self, *points: Floats) -> None:
        fill_frame(self.ax, np.vstack([self.outline, np.add(self.upright[-1], (0, 0, 0.2)), self.tips, *points]))
