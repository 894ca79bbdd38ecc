"""Figures of a motion."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from inertia.arrays import EPSILON, Ints
from inertia.errors import InertiaError
from inertia.mass.principal import AXIS_NAMES
from inertia.motion.motion import Motion
from inertia.plot.style import AXIS_COLORS, MOMENTUM_COLOR, OMEGA_COLOR, Sheet, axes_or_new
from inertia.results import counted

_MOST_MARKS = 40


def time_order(motion: Motion) -> Ints:
    """The samples of one motion, from the earliest to the latest."""
    if not isinstance(motion, Motion):
        raise InertiaError(f"this figure needs the result of spin or integrate_spin, not a {type(motion).__name__}")
    if motion.omega.ndim != 2 or motion.times.ndim != 1 or not motion.times.size:
        raise InertiaError("this figure shows one motion over time; spin one omega, with a list of times")
    return np.argsort(motion.times, kind="stable")


def plot_omega(motion: Motion, ax: Axes | None = None, *, legend: bool = True) -> list[Line2D]:
    """Draw ω along each principal axis against time, and return the three lines.

    >>> from inertia import MassProperties, spin
    >>> motion = spin(MassProperties.from_tensor(np.diag([1, 2, 2.5])), [0, 1, 0.01], np.linspace(0, 100, 500))
    >>> [line.get_label() for line in plot_omega(motion, Figure().subplots())]
    ['smallest', 'middle', 'largest']
    """
    order, ax = time_order(motion), axes_or_new(ax)
    lines = [
        ax.plot(motion.times[order], rates, color=color, label=name)[0]
        for rates, color, name in zip(motion.principal_omega[order].T, AXIS_COLORS, AXIS_NAMES, strict=True)
    ]
    _against_time(ax, "ω along each axis [rad/s]")
    if legend:
        ax.legend(handles=lines, title="moment", loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
    return lines


def plot_angle(motion: Motion, ax: Axes | None = None) -> Line2D:
    """Draw the angle between ω and L against time, in degrees. It is zero on a principal axis.

    >>> from inertia import MassProperties, spin
    >>> motion = spin(MassProperties.from_tensor(np.diag([1, 1, 2])), [1, 0, 1], [0, 1])
    >>> plot_angle(motion, Figure().subplots()).get_ydata().round(1)
    array([18.4, 18.4])
    """
    order, ax = time_order(motion), axes_or_new(ax)
    degrees = np.degrees(motion.omega_momentum_angle[order])
    (line,) = ax.plot(motion.times[order], degrees, color=OMEGA_COLOR)
    ax.set_ylim(0, max(1.08 * degrees.max(), 1e-9, 0 if ax.get_autoscaley_on() else ax.get_ylim()[1]))
    _against_time(ax, "angle between ω and L [°]")
    return line


def plot_errors(motion: Motion, ax: Axes | None = None, *, label: str = "") -> list[Line2D]:
    """Draw how far the energy and the vector L in space stray from their first values, as shares. Returns both lines.

    In free motion these are errors. Call it again with another `label` to compare two motions in one `ax`.

    >>> from inertia import MassProperties, spin
    >>> motion = spin(MassProperties.from_tensor(np.diag([1, 2, 2.5])), [1, 1, 1], np.linspace(0, 1e6))
    >>> [bool(line.get_ydata().max() < 1e-14) for line in plot_errors(motion, Figure().subplots())]
    [True, True]
    """
    order, ax = time_order(motion), axes_or_new(ax)
    style = ("-", "--", ":", "-.")[len(ax.lines) // 2 % 4]
    lines = []
    for name, color, series in (
        ("energy", "#E69F00", motion.energy[order, None]),
        ("L", MOMENTUM_COLOR, motion.world_angular_momentum[order]),
    ):
        sizes = np.hypot.reduce(np.abs(series), axis=1)
        change = np.hypot.reduce(np.abs(series - series[0]), axis=1) / (sizes[0] or sizes.max() or 1.0)
        shown = np.maximum(change, EPSILON / 2)  # a logarithmic scale has no place for 0
        text = f"{name}, {label}" if label else name
        lines += ax.semilogy(motion.times[order], shown, style, color=color, linewidth=1.3, label=text)
    ax.set_ylim(EPSILON / 4, max(1e-12, *(10 * np.max(line.get_ydata()) for line in ax.lines)))
    _against_time(ax, "relative change")
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
    return lines


def _against_time(ax: Axes, quantity: str) -> None:
    ax.set(xlabel="time [s]", ylabel=quantity)
    ax.margins(x=0)
    ax.grid(alpha=0.25)


def motion_figure(motion: Motion) -> Figure:
    """ω with the flips marked, its angle from L, and the changes in energy and L, one above another.

    >>> from inertia import MassProperties, spin
    >>> motion = spin(MassProperties.from_tensor(np.diag([1, 2, 2.5])), [0, 1, 0.01], np.linspace(0, 100, 500))
    >>> motion_figure(motion).axes[0].get_title()
    'Angular velocity in the body: 4 flips'
    """
    figure = Sheet(figsize=(9, 6.4), layout="constrained")
    top, middle, bottom = figure.subplots(3, sharex=True, height_ratios=(1.7, 1, 1))
    plot_omega(motion, top)
    flips = int(np.asarray(motion.flip_count or 0))
    if 0 < flips <= _MOST_MARKS:
        top.plot(np.asarray(motion.flip_times), np.zeros(flips), "o", color=AXIS_COLORS[1], markerfacecolor="white")
    top.set(title="Angular velocity in the body" + (f": {counted(flips, 'flip')}" if flips else ""), xlabel="")
    plot_angle(motion, middle)
    middle.set(xlabel="", ylabel="angle from\nω to L [°]")
    plot_errors(motion, bottom)
    figure.align_ylabels()
    return figure
