"""Figures of a motion."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from inertia.base.arrays import EPSILON, Ints
from inertia.base.errors import InertiaError
from inertia.base.results import counted
from inertia.mass.properties import axis_labels
from inertia.motion.motion import Motion
from inertia.plot.style import AXIS_COLORS, OMEGA_COLOR, axes_or_new, ink, legend_beside, new_figure

_MOST_MARKS = 40
_XYZ_COLORS = ("#56B4E9", "#E69F00", "#CC79A7")  # for coordinate axes that are not the principal ones


def time_order(motion: Motion) -> Ints:
    """The samples of one motion, from the earliest to the latest."""
    if not isinstance(motion, Motion):
        raise InertiaError(f"this figure needs the result of spin or integrate_spin, not a {type(motion).__name__}")
    if motion.omega.ndim != 2 or motion.times.ndim != 1 or not motion.times.size:
        raise InertiaError("this figure shows one motion over time; spin one omega, with a list of times")
    return np.argsort(motion.times, kind="stable")


def plot_omega(
    motion: Motion, ax: Axes | None = None, *, frame: str = "principal", legend: bool = True
) -> list[Line2D]:
    """Draw the three components of the angular velocity ω, in rad/s, against time.

    Parameters
    ----------
    motion : Motion
        One motion over a list of times, from `spin` or `integrate_spin`.
    ax : matplotlib.axes.Axes, optional
        The axes to draw in. By default a new pyplot figure is made.
    frame : {"principal", "body"}, optional
        Whether the components are along the principal axes, or along the body's own x, y and z.
    legend : bool, optional
        Whether to add a legend.

    Returns
    -------
    list of Line2D
        One line for each component.

    Examples
    --------
    >>> import numpy as np
    >>> from matplotlib.figure import Figure
    >>> from inertia import plot, spin
    >>> motion = spin([1, 2, 2.5], [0, 1, 0.01], np.linspace(0, 100, 500))
    >>> ax = Figure().add_subplot()
    >>> [line.get_label() for line in plot.plot_omega(motion, ax)]
    ['smallest', 'middle', 'largest']
    """
    if frame not in ("principal", "body"):
        raise InertiaError(f'choose `frame="principal"` or `frame="body"`, not {frame!r}')
    order, ax = time_order(motion), axes_or_new(ax)
    labels = axis_labels(motion._held.ties)
    omega, keys = motion.principal_omega, list(zip(labels, AXIS_COLORS, strict=True))
    if frame == "body":
        omega, axes = motion.omega, _principal_along_xyz(motion)
        keys = list(zip("xyz", _XYZ_COLORS, strict=True))
        if axes is not None:
            keys = [(f"{name} ({labels[axis]})", AXIS_COLORS[axis]) for name, axis in zip("xyz", axes, strict=True)]
    lines = [
        ax.plot(motion.times[order], rates, color=color, label=name)[0]
        for rates, (name, color) in zip(omega[order].T, keys, strict=True)
    ]
    against_time(ax, "ω along each axis [rad/s]" if frame == "principal" else "ω in the body [rad/s]")
    if legend:
        title = "moment" if frame == "principal" else None
        legend_beside(ax, handles=lines, title=title)
    return lines


def _principal_along_xyz(motion: Motion) -> Ints | None:
    """Which principal axis lies along each of x, y and z, or None if they lie otherwise."""
    cosines = np.abs(motion._held.principal_axes)
    return cosines.argmax(axis=0) if cosines.max(axis=0).min() > 1 - 1e-9 else None


def plot_angle(motion: Motion, ax: Axes | None = None) -> Line2D:
    """Draw the angle between ω and the angular momentum L, in degrees, against time.

    The angle is zero for a spin about a principal axis.

    Parameters
    ----------
    motion : Motion
        One motion over a list of times, from `spin` or `integrate_spin`.
    ax : matplotlib.axes.Axes, optional
        The axes to draw in. By default a new pyplot figure is made.

    Returns
    -------
    Line2D
        The line that was drawn.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from inertia import plot, spin
    >>> ax = Figure().add_subplot()
    >>> motion = spin([1, 1, 2], [1, 0, 1], [0, 1])
    >>> plot.plot_angle(motion, ax).get_ydata().round(1)
    array([18.4, 18.4])
    """
    order, ax = time_order(motion), axes_or_new(ax)
    degrees = np.degrees(motion.omega_momentum_angle[order])
    (line,) = ax.plot(motion.times[order], degrees, color=OMEGA_COLOR)
    ax.set_ylim(0, max(1.08 * degrees.max(), 1e-6, 0 if ax.get_autoscaley_on() else ax.get_ylim()[1]))
    against_time(ax, "angle between ω and L [°]")
    return line


def plot_errors(motion: Motion, ax: Axes | None = None, *, label: str = "") -> list[Line2D]:
    """Draw the relative change in the energy, and in the vector L in space, against time.

    Under gravity it draws the total energy and the vertical part of L. If there is no other torque and no dissipation,
    these should stay constant, so any change is a numerical error.

    Parameters
    ----------
    motion : Motion
        One motion over a list of times, from `spin` or `integrate_spin`.
    ax : matplotlib.axes.Axes, optional
        The axes to draw in. By default a new pyplot figure is made.
    label : str, optional
        A name for this motion in the legend. To compare two motions, draw both in one `ax` with different labels.

    Returns
    -------
    list of Line2D
        The lines for the energy and for L.

    Examples
    --------
    >>> import numpy as np
    >>> from matplotlib.figure import Figure
    >>> from inertia import plot, spin
    >>> ax = Figure().add_subplot()
    >>> motion = spin([1, 2, 2.5], [1, 1, 1], np.linspace(0, 1e6))
    >>> [bool(line.get_ydata().max() < 1e-14) for line in plot.plot_errors(motion, ax)]
    [True, True]
    """
    order, ax = time_order(motion), axes_or_new(ax)
    style = ("-", "--", ":", "-.")[len(ax.lines) // 2 % 4]
    lines = []
    energy, momentum = motion.total_energy[order, None], motion.world_angular_momentum[order]
    names, sizes = ("energy", "L"), np.column_stack([motion.energy[order], np.hypot.reduce(momentum, axis=1)])
    scales = np.where(sizes[0], sizes[0], sizes.max(axis=0))
    if motion.gravity:  # either may start at 0, as a pendulum's do
        names, momentum = ("total energy", "vertical L"), momentum[:, 2:]
        scales = np.maximum(sizes.max(axis=0), (abs(energy[0, 0]), 0))
    for name, color, series, scale in zip(names, ("#E69F00", ink()), (energy, momentum), scales, strict=True):
        change = np.hypot.reduce(np.abs(series - series[0]), axis=1) / (scale or 1.0)
        shown = np.maximum(change, EPSILON / 2)  # a logarithmic scale has no place for 0
        text = f"{name}, {label}" if label else name
        lines += ax.semilogy(motion.times[order], shown, style, color=color, linewidth=1.3, label=text)
    ax.set_ylim(EPSILON / 4, max(1e-12, *(10 * np.max(line.get_ydata()) for line in ax.lines)))
    against_time(ax, "relative change")
    legend_beside(ax)
    return lines


def against_time(ax: Axes, quantity: str) -> None:
    ax.set(xlabel="time [s]", ylabel=quantity)
    ax.margins(x=0)
    ax.grid(alpha=0.25)


def motion_figure(motion: Motion) -> Figure:
    """Make a whole figure of a motion.

    It shows ω with the flips marked, the angle between ω and L, and the changes in the energy and in L.

    Parameters
    ----------
    motion : Motion
        One motion over a list of times, from `spin` or `integrate_spin`.

    Returns
    -------
    matplotlib.figure.Figure
        A notebook shows it, and `save_figure` writes it.

    Examples
    --------
    >>> import numpy as np
    >>> from inertia import plot, spin
    >>> motion = spin([1, 2, 2.5], [0, 1, 0.01], np.linspace(0, 100, 500))
    >>> plot.motion_figure(motion).axes[0].get_title()
    'Angular velocity in the body: 4 flips'
    """
    time_order(motion)
    frames = ["body"] if _principal_along_xyz(motion) is not None else ["principal", "body"]
    figure = new_figure(9, 4.2 + 2.2 * len(frames))
    *rates, middle, bottom = figure.subplots(len(frames) + 2, sharex=True, height_ratios=[1.7] * len(frames) + [1, 1])
    for ax, frame in zip(rates, frames, strict=True):
        plot_omega(motion, ax, frame=frame)
        ax.set_xlabel("")
    top = rates[0]
    flips = int(np.asarray(motion.flip_count or 0))
    if 0 < flips <= _MOST_MARKS:
        top.plot(np.asarray(motion.flip_times), np.zeros(flips), "o", color=AXIS_COLORS[1], markerfacecolor="white")
    top.set(title="Angular velocity in the body" + (f": {counted(flips, 'flip')}" if flips else ""))
    plot_angle(motion, middle)
    middle.set(xlabel="", ylabel="angle from\nω to L [°]")
    plot_errors(motion, bottom)
    figure.align_ylabels()
    return figure
