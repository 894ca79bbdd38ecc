"""Figures of a measured spin."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.lines import Line2D
from mpl_toolkits.mplot3d import Axes3D

from inertia.base.errors import InertiaError
from inertia.gyroscope.flight import Flight, listed_times
from inertia.gyroscope.recording import Recording
from inertia.gyroscope.result import SpinFit, with_error
from inertia.motion.motion import Motion
from inertia.plot.polhodes import plot_polhodes
from inertia.plot.style import axes_or_new, ink, is_dark, legend_beside, new_figure

MOST_FLIGHTS = 8  # in one figure
# The sensor's axes are not the principal ones, so they have other colours.
_SENSOR_COLORS = ("#CC3377", "#B8860B", "#4466CC")
_WIDTH, _FLIGHT_HEIGHT, _LOG_HEIGHT = 12, 5.2, 2.0


def plot_recording(recording: Recording, ax: Axes | None = None, *, fit: SpinFit | None = None) -> list[Line2D]:
    """Draw the three rates of a gyroscope's log, in rad/s, against time.

    Parameters
    ----------
    recording : Recording
        The log, from `load_recording`.
    ax : matplotlib.axes.Axes, optional
        The axes to draw in. By default a new pyplot figure is made.
    fit : SpinFit, optional
        The result of `fit_spin`. Its flights are shaded.

    Returns
    -------
    list of Line2D
        The lines for the sensor's x, y and z.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from inertia import plot, simulated_toss
    >>> ax = Figure().add_subplot()
    >>> [line.get_label() for line in plot.plot_recording(simulated_toss(), ax)]
    ['x', 'y', 'z']
    """
    ax = axes_or_new(ax, (10, 3))
    lines = [
        ax.plot(recording.times, rates, color=color, linewidth=0.8, label=name)[0]
        for rates, color, name in zip(recording.omega.T, _SENSOR_COLORS, "xyz", strict=True)
    ]
    for flight in fit.flights if fit else ():
        if (recording.omega[recording.times == flight.start] == flight.omega[0]).any():  # it may be another's
            ax.axvspan(flight.start, flight.end, color="#2C3E2C" if is_dark() else "#DDE8DD", zorder=0)
    ax.set(xlabel="time [s]", ylabel="ω [rad/s]")
    ax.set_title(recording.name, loc="left", parse_math=False)
    ax.margins(x=0)
    legend_beside(ax, handles=lines)
    return lines


def flight_figure(flight: Flight) -> Figure:
    """Make a figure of one flight, which is a stretch of a log in which the body turned freely.

    It shows the measured rates with the fitted curves, the residuals, the energy and |L|, and the path of L as seen
    from the body.

    Parameters
    ----------
    flight : Flight
        One of the ``flights`` of a result of `fit_spin`.

    Returns
    -------
    matplotlib.figure.Figure
        A notebook shows it, and `save_figure` writes it.

    Examples
    --------
    >>> from inertia import fit_spin, plot, simulated_toss
    >>> flight = fit_spin(simulated_toss()).flights[0]
    >>> plot.flight_figure(flight).axes[0].get_ylabel()
    'ω [rad/s]'
    """
    figure = new_figure(_WIDTH, _FLIGHT_HEIGHT)
    _draw_flight(flight, figure)
    return figure


def fit_figure(fit: SpinFit) -> Figure:
    """Make a figure of a whole fit.

    The logs are at the top, with their flights shaded. The first eight flights follow, as in `flight_figure`.

    Parameters
    ----------
    fit : SpinFit
        The result of `fit_spin`.

    Returns
    -------
    matplotlib.figure.Figure
        A notebook shows it, and `save_figure` writes it.

    Examples
    --------
    >>> from inertia import fit_spin, plot, simulated_toss
    >>> figure = plot.fit_figure(fit_spin(simulated_toss()))
    >>> len(figure.subfigs)  # one log and three flights
    4
    """
    if not isinstance(fit, SpinFit):
        raise InertiaError(f"this figure needs the result of fit_spin, not a {type(fit).__name__}")
    flights = fit.flights[:MOST_FLIGHTS]
    recordings = list(dict.fromkeys(flight.recording for flight in flights))
    heights = [_LOG_HEIGHT] * len(recordings) + [_FLIGHT_HEIGHT] * len(flights)
    figure = new_figure(_WIDTH, sum(heights) + 0.4)
    panels = list(figure.subfigures(len(heights), squeeze=False, height_ratios=heights).flat)
    for recording, panel in zip(recordings, panels, strict=False):
        plot_recording(recording, panel.subplots(), fit=fit)
    for flight, panel in zip(flights, panels[len(recordings) :], strict=True):
        _draw_flight(flight, panel)
    ratios = "  :  ".join(map(with_error, fit.moment_ratios, fit.ratio_errors))
    shown = f"; the first {len(flights)} of {len(fit.flights)} flights" * (len(fit.flights) > len(flights))
    figure.suptitle(f"Moments  {ratios}{shown}", size="x-large")
    return figure


def _draw_flight(flight: Flight, panel: Figure | SubFigure) -> None:
    grid = panel.add_gridspec(3, 2, width_ratios=(1.45, 1), height_ratios=(2.4, 1, 1))
    rates = panel.add_subplot(grid[0, 0])
    residuals, held = (panel.add_subplot(grid[row, 0], sharex=rates) for row in (1, 2))
    draw_rates(flight, (rates, residuals, held))
    title = f"Flips at {listed_times(flight.flip_times)} s; predicted without air: "
    title += listed_times(flight.predicted_flip_times)
    rates.set_title(title if len(flight.flip_times) else "No flip", loc="left", size="medium")
    for ax in (rates, residuals, held):
        legend_beside(ax, fontsize="small", handlelength=1.2)
    sphere = panel.add_subplot(grid[:, 1], projection="3d")
    draw_path(flight, sphere)
    sphere.set_title("The measured direction of L, in the body", fontsize="medium")


def draw_rates(flight: Flight, axes: Sequence[Axes]) -> None:
    """ω, the residuals, and the energy with |L|, on three axes that share their time. The caller adds the legends."""
    rates, residuals, held = axes
    times, clipped = flight.times, flight.clipped
    for axis, (color, name) in enumerate(zip(_SENSOR_COLORS, "xyz", strict=True)):
        rates.plot(times[~clipped], flight.omega[~clipped, axis], ".", color=color, markersize=4, label=name)
        rates.plot(times, flight.fitted[:, axis], color=color, linewidth=1)
        rates.plot(times, flight.motion.omega[:, axis], "--", color=color, linewidth=0.7, alpha=0.6)
        residuals.plot(times, flight.residuals[:, axis], color=color, linewidth=0.9)
    if clipped.any():
        rates.plot(times[clipped].repeat(3), flight.omega[clipped].ravel(), "x", c="grey", ms=3, label="clipped")
    rates.plot([], [], color="grey", linewidth=1, label="fit")
    rates.plot([], [], "--", color="grey", linewidth=0.7, label="without air")
    for flips, style, name in ((flight.flip_times, "-", "flip"), (flight.predicted_flip_times, ":", "predicted")):
        for index, time in enumerate(flips):
            rates.axvline(time, color=ink(0.73), linestyle=style, linewidth=0.8, label="" if index else name)
    for series, color, name in (
        (flight.energy, "#E69F00", f"energy {flight.energy_change:+.1%}"),
        (np.linalg.norm(flight.momentum, axis=1), ink(), f"|L| {flight.momentum_change:+.1%}"),
    ):
        held.plot(times, 100 * (series / np.nanmean(series) - 1), color=color, linewidth=1.2, label=name)
    rates.set(ylabel="ω [rad/s]")
    residuals.set(ylabel="residual\n[rad/s]")
    residuals.plot([], [], " ", label=f"rms {flight.rms:.2g}")
    held.set(xlabel="time [s]", ylabel="from the\nmean [%]", xlim=(flight.start, flight.end))
    for ax in (rates, residuals, held):
        ax.grid(alpha=0.25)
        ax.tick_params(labelbottom=ax is held)


def draw_path(flight: Flight, sphere: Axes3D) -> None:
    """The measured L on the momentum sphere. Where the sensor was clipped, the fitted curve stands in for it."""
    omega = np.where(flight.clipped[:, None], flight.fitted, flight.omega)
    plot_polhodes(Motion(flight.motion.mass_properties, flight.times, omega, flight.motion.quaternions), sphere)
