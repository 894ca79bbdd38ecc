"""A heavy top's effective potential, beside the path of its axis."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from inertia.base.errors import InertiaError
from inertia.motion.heavy_top import HeavyTop
from inertia.plot.style import AXIS_COLORS, new_figure
from inertia.plot.top import PATH_COLOR, plot_top

_FEWEST_NODS, _MOST_NODS, _SAMPLES_PER_NOD = 3, 60, 100


def heavy_top_figure(top: HeavyTop) -> Figure:
    """Make a figure of a heavy top's effective potential, beside the path of its axis.

    The energy and the two turning angles are marked on the potential. The path covers about one turn of precession.

    Parameters
    ----------
    top : HeavyTop
        The result of `heavy_top`.

    Returns
    -------
    matplotlib.figure.Figure
        A notebook shows it, and `save_figure` writes it.

    Examples
    --------
    >>> from inertia import heavy_top, plot
    >>> top = heavy_top(moments=(2, 1), weight_torque=3, spin=6, tilt=1)
    >>> plot.heavy_top_figure(top).axes[1].get_title()
    'The path of the axis: cusps'
    """
    if not isinstance(top, HeavyTop):
        raise InertiaError(f"heavy_top_figure needs the result of heavy_top, not a {type(top).__name__}")
    figure = new_figure(11, 5)
    _plot_potential(top, figure.add_subplot(1, 2, 1))
    period = top.nutation_period
    if math.isinf(period):  # it creeps up to the vertical, which takes a few times as long as a fall
        period = 4 * math.sqrt(top.moments[0] / top.weight_torque)
    turned = abs(top.mean_precession) * period
    nods = min(max(math.tau / turned, _FEWEST_NODS), _MOST_NODS) if turned else _FEWEST_NODS
    scene = figure.add_subplot(1, 2, 2, projection="3d")
    plot_top(top.body, top.motion(np.linspace(0, nods * period, round(nods * _SAMPLES_PER_NOD))), scene)
    scene.set_title(f"The path of the axis: {top.path}")
    return figure


def _plot_potential(top: HeavyTop, ax: Axes) -> None:
    low, high = top.tilt_range
    margin = 0.3 if top.path in ("point", "circle") else 0.6 * (high - low)
    tilts = np.linspace(max(low - margin, 0), min(high + margin, math.pi), 601)
    values, ends = top.effective_potential(tilts), np.degrees([low, high])
    # The potential has no limit at a pole, so its walls are cut off where they would flatten the well.
    depth = max(top.energy - values.min(), np.median(values) - top.energy)
    ax.plot(np.degrees(tilts), values, color=AXIS_COLORS[0], label="effective potential V(θ)")
    ax.plot(ends, [top.energy] * 2, "o-", color=PATH_COLOR, label="energy E'", clip_on=False)
    for end in ends:
        ax.axvline(end, color=PATH_COLOR, linestyle=":", linewidth=1)
    unit = top.body.units.heading("energy", mass=1, length=2, time=-2)
    ax.set(xlabel="tilt θ [°]", ylabel=unit, ylim=(values.min() - 0.1 * depth, top.energy + 1.5 * depth))
    verb = "stays" if top.path in ("point", "circle") else "turns"
    ax.set_title(f"It {verb} at " + " and ".join(dict.fromkeys(f"{end:.4g}°" for end in ends)))
    ax.ticklabel_format(useOffset=False)
    ax.margins(x=0)
    ax.legend(loc="upper center")
