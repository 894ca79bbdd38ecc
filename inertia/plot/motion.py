"""Figures of a motion."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from inertia.errors import InertiaError
from inertia.mass.principal import AXIS_NAMES
from inertia.motion.motion import Motion
from inertia.plot.style import AXIS_COLORS
from inertia.results import counted

_MOST_MARKS = 40


def plot_omega(motion: Motion, ax: Axes | None = None, *, legend: bool = True) -> list[Line2D]:
    """Draw ω along each principal axis against time, and return the three lines.

    >>> from inertia import MassProperties, spin
    >>> motion = spin(MassProperties.from_tensor(np.diag([1, 2, 2.5])), [0, 1, 0.01], np.linspace(0, 100, 500))
    >>> [line.get_label() for line in plot_omega(motion, Figure().subplots())]
    ['smallest', 'middle', 'largest']
    """
    if motion.omega.ndim != 2 or motion.times.ndim != 1:
        raise InertiaError("this figure shows one motion over time; spin one omega, with a list of times")
    if ax is None:
        import matplotlib.pyplot as plt

        ax = plt.subplots(figsize=(8, 4), layout="constrained")[1]
    order = np.argsort(motion.times, kind="stable")
    lines = [
        ax.plot(motion.times[order], rates, color=color, label=name)[0]
        for rates, color, name in zip(motion.principal_omega[order].T, AXIS_COLORS, AXIS_NAMES, strict=True)
    ]
    ax.set(xlabel="time [s]", ylabel="ω along each axis [rad/s]")
    ax.margins(x=0)
    ax.grid(alpha=0.25)
    if legend:
        ax.legend(handles=lines, title="moment", loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
    return lines


def motion_figure(motion: Motion) -> Figure:
    """A figure of ω against time, with the flips marked."""
    figure = Figure(figsize=(9, 4.2), layout="constrained")
    ax = figure.subplots()
    plot_omega(motion, ax)
    flips = int(np.asarray(motion.flip_count or 0))
    if 0 < flips <= _MOST_MARKS:
        ax.plot(np.asarray(motion.flip_times), np.zeros(flips), "o", color=AXIS_COLORS[1], markerfacecolor="white")
    ax.set_title("Angular velocity in the body" + (f": {counted(flips, 'flip')}" if flips else ""))
    return figure
