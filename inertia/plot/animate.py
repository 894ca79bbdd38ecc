"""The real body in motion, with L and ω."""

from collections.abc import Callable, Sequence
from typing import Any, cast

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from mpl_toolkits.mplot3d import Axes3D

from inertia.base.arrays import Floats
from inertia.base.errors import InertiaError
from inertia.mass.properties import axis_labels
from inertia.motion.motion import Motion
from inertia.motion.roll import Rolling
from inertia.motion.spin import spin
from inertia.motion.stability import stability
from inertia.motion.top import Spinnable, as_turning
from inertia.plot import track
from inertia.plot.artists import Curve, SolidArtist, camera, open_frame
from inertia.plot.motion import plot_omega, time_order
from inertia.plot.movie import Animation
from inertia.plot.pieces import arrow
from inertia.plot.rolling import Floor, frames_for, plot_spin_and_tilt
from inertia.plot.style import AXIS_COLORS, OMEGA_COLOR, axes_or_new, ink, momentum_color, roomy
from inertia.plot.top import PATH_COLOR, Stand, plot_tilt
from inertia.plot.track import Track

FRAME_STEP = 0.2  # radians from frame to frame; much more, and the eye loses the sense of the turn
_TRAIL = 45  # frames
_CHART_SAMPLES = 1000
_CHARTS = {"left": 0.07, "right": 0.985, "bottom": 0.16, "top": 0.34, "wspace": 0.1}


def animate_spin(body: Spinnable, motion: Motion, ax: Axes3D | None = None, *, frames: int | None = None) -> Animation:
    """Animate a body through a motion, with its angular momentum L, its ω and its principal axes.

    The scene is turned so that L points up. Under gravity, or where a torque changes L, the world's z is up. The arrows
    show only the directions of L and ω, and L includes a rotor's. A bead marks one end of each principal axis, and the
    bead of the starting axis leaves a trail. A clock shows the true time.

    A top is shown over a floor, with the path of its axis. The result of `roll` is shown on a floor with the track of
    its contact point.

    Parameters
    ----------
    body : body, About or array_like
        A mesh, point masses, a shape, or a sum or cut of them. It may also be ``body.about(point)``, three moments or a
        tensor.
    motion : Motion
        The motion of that body. An integrated motion is interpolated, so it needs a sample for each radian that the
        body turns.
    ax : Axes3D, optional
        The 3-D axes in which to draw the body alone. By default a new figure is made, with a chart of ω or of the tilt
        beside the body.
    frames : int, optional
        The number of frames, from 2 to 5,000, which then cover the whole motion. By default the body turns a little
        under once a second, whatever its true rate, and at most 64 turns are shown.

    Returns
    -------
    Animation
        It plays in a notebook, and ``.save("name.gif")`` writes it.

    Examples
    --------
    >>> import numpy as np
    >>> from inertia import plot, spin
    >>> motion = spin([1, 2, 2.5], [0, 1, 0.01], np.linspace(0, 100, 500))
    >>> plot.animate_spin([1, 2, 2.5], motion, frames=100)
    Animation of 100 frames, from 0 to 100 s
    """
    if isinstance(motion, Rolling):
        return _animate_rolling(body, motion, ax, frames)
    shown = track.evenly_timed(motion, FRAME_STEP, frames)
    chart = None
    if ax is None:
        figure = Figure(figsize=roomy(9.6, 5.4))
        ax = figure.add_axes((0, 0.02, 0.54, 0.96), projection="3d")
        chart = figure.add_axes((0.61, 0.13, 0.36, 0.52))
        _key(figure, motion, loc="upper left", bbox_to_anchor=(0.595, 0.96), ncols=1)
    ax = axes_or_new(ax, solid=True)
    panel = _top_panel if motion.gravity else _free_panel
    return _animation([panel(ax, chart, body, shown, motion)], [chart], motion)


def animate_axes(
    body: Spinnable,
    ax: Sequence[Axes3D] | None = None,
    *,
    rate: float = 1.0,
    nudge: float = track.NUDGE,
    duration: float | None = None,
    frames: int | None = None,
) -> Animation:
    """Animate the same nudged spin about each principal axis, side by side.

    Each title says what happens. "Barely stable" means that the moment is so near the middle one that the nudge carries
    ω far from the axis. If the first flip comes after the end, the title gives its time.

    Parameters
    ----------
    body : body, About or array_like
        A mesh, point masses, a shape, or a sum or cut of them. It may also be ``body.about(point)``, three moments or a
        tensor.
    ax : sequence of three Axes3D, optional
        The 3-D axes to draw in. By default a new figure is made, with a chart of ω under each body.
    rate : float, optional
        The rate of each spin, in rad/s.
    nudge : float, optional
        A small extra spin about another axis, as a fraction of `rate`.
    duration : float, optional
        The length of the motion, in seconds. By default the body has time to flip and come back, within a limit of
        about 32 turns.
    frames : int, optional
        The number of frames, from 2 to 5,000, which then cover the whole motion. By default the body turns a little
        under once a second, whatever its true rate, and at most 64 turns are shown.

    Returns
    -------
    Animation
        It plays in a notebook, and ``.save("name.gif")`` writes it.

    Examples
    --------
    >>> from inertia import plot, t_handle
    >>> [ax.get_title() for ax in plot.animate_axes(t_handle()).figure.axes[:3]]
    ['smallest moment: stable', 'middle moment: flips', 'largest moment: stable']
    """
    held = as_turning(body, "animate_axes")
    verdicts = stability(held, rate)
    motions = track.three_spins(held, rate, nudge, duration)
    times = track.evenly_timed(motions[1], FRAME_STEP, frames).times
    shown = [spin(held, motion.omega[0], times) for motion in motions]
    charts: Sequence[Axes | None] = [None] * 3
    if ax is None:
        figure = Figure(figsize=roomy(10.8, 6.1))
        ax = [figure.add_axes((0.045 + 0.32 * i, 0.35, 0.32, 0.57), projection="3d") for i in range(3)]
        charts = list(figure.subplots(1, 3, sharey=True, gridspec_kw=_CHARTS))
        _key(
            figure,
            motions[1],
            loc="lower center",
            bbox_to_anchor=(0.5, 0),
            ncols=5,
            columnspacing=1.2,
            handlelength=1.4,
        )
    if np.shape(ax) != (3,):
        raise InertiaError('this animation needs three axes, as from subplots(1, 3, subplot_kw={"projection": "3d"})')
    panels = []
    for scene, chart, motion, whole, verdict, label, color in zip(
        ax, charts, shown, motions, verdicts, verdicts.labels, AXIS_COLORS, strict=True
    ):
        panels.append(_free_panel(axes_or_new(scene, solid=True), chart, body, motion, whole))
        title = f"{label} moment: {track.outcome(verdict, whole, times[-1])}"
        scene.set_title(title, color=color, size="x-large" if len(title) < 26 else "large", weight="bold")
        if chart is not None:
            chart.set_ylabel("ω [rad/s]")
            chart.label_outer()
    return _animation(panels, charts, motions[1])


def _animate_rolling(body: Spinnable, motion: Rolling, ax: Axes3D | None, frames: int | None) -> Animation:
    time_order(motion)
    shown = track.evenly_timed(motion, FRAME_STEP, frames_for(motion, FRAME_STEP) if frames is None else frames)
    charts: tuple[Axes, ...] = ()
    if ax is None:
        figure = Figure(figsize=roomy(9.6, 5.4))
        ax = figure.add_axes((0, 0.02, 0.54, 0.96), projection="3d")
        charts = tuple(figure.subplots(2, sharex=True, gridspec_kw={"left": 0.66, "right": 0.97, "bottom": 0.15}))
        plot_spin_and_tilt(motion, *charts)
    return _animation([Floor(axes_or_new(ax, solid=True), body, shown, motion)], charts, motion)


def _key(figure: Figure, motion: Motion, **place: Any) -> None:
    names = axis_labels(motion._held.ties)
    axes = [(f"{name} moment", color, "o") for name, color in zip(names, AXIS_COLORS, strict=True)]
    entries = [
        ("L, angular momentum" + ("" if motion.rotor is None else ", with the rotor's"), momentum_color(), ">"),
        ("ω, angular velocity", OMEGA_COLOR, ">"),
        *([("the path of the axis", PATH_COLOR, "o")] if motion.gravity else axes),
    ]
    handles = [Line2D([], [], color=color, marker=mark, linewidth=2, label=label) for label, color, mark in entries]
    figure.legend(handles=handles, frameon=False, fontsize=1.2 * roomy(10, 10)[0], **place)


def _animation(panels: Sequence["_Panel | Floor"], charts: Sequence[Axes | None], whole: Motion) -> Animation:
    ax, times = panels[0].ax, panels[0].times
    clock = ax.text2D(0.03, 0.03, "", transform=ax.transAxes, size="large")
    cursors = [chart.axvline(times[0], color=ink(), linewidth=1.2) for chart in charts if chart is not None]
    end = whole.times.max()
    rest = "" if np.isclose(times[-1], end, atol=0) else f" of {end:.4g} s"
    if len(panels) == 1 and (flip := track.late_flip(whole, times[-1])):
        rest += f"; the first flip is at {flip:.4g} s"
    decimals = 2 - int(np.floor(np.log10(np.ptp(times))))
    style = f".{max(decimals, 0)}f" if -4 < decimals < 6 else ".3e"

    def show_frame(frame: int) -> None:
        clock.set_text(f"t = {times[frame]:{style}} s{rest}")
        for panel in panels:
            panel.show_frame(frame)
        for cursor in cursors:
            cursor.set_xdata([times[frame]] * 2)

    show_frame(0)
    moving = [clock, *(artist for panel in panels for artist in panel.artists), *cursors]
    return Animation(ax.get_figure(root=True), times, show_frame, moving)


class _Panel:
    """One spinning body with its arrows. `trail_until` gives a frame's trail."""

    def __init__(self, solid: SolidArtist, trail: Curve, trail_until: Callable[[int], Floats], shown: Track) -> None:
        self.solid, self.trail, self.trail_until, self.track = solid, trail, trail_until, shown
        self.ax, self.times = cast(Axes3D, solid.axes), shown.motion.times
        self.model = solid.pieces
        self.labels = [
            self.ax.text(0, 0, 0, name, color=color, size="xx-large", weight="bold", va="center", zorder=6)
            for name, color in (("  L  ", momentum_color()), ("  ω  ", OMEGA_COLOR))
        ]
        self.artists: list[Artist] = [solid, trail, *self.labels]

    def show_frame(self, frame: int) -> None:
        frame %= len(self.track.turns)
        omega, momentum = self.track.omega[frame], self.track.momentum[frame]
        self.solid.pieces = [
            *(piece.mapped(self.track.turns[frame]) for piece in self.model),
            arrow(momentum, track.MOMENTUM_RADIUS, momentum_color()),
            arrow(omega, track.OMEGA_RADIUS, OMEGA_COLOR),
        ]
        self.trail.set_data_3d(*self.trail_until(frame).T)
        # Each label keeps to the outside of the pair, or it would sit on the other arrow.
        rightwards = (omega - momentum) @ camera(0, self.ax.azim + 90) > 0.15
        for label, tip, on_right in zip(self.labels, (momentum, omega), (not rightwards, rightwards), strict=True):
            label.set(position_3d=0.96 * tip, horizontalalignment="left" if on_right else "right")


def _free_panel(ax: Axes3D, chart: Axes | None, body: Spinnable, motion: Motion, whole: Motion) -> _Panel:
    """The body with its principal axes, and its ω. The bead on the axis that the spin starts about leaves a trail."""
    shown, upright = Track.of(motion), track.keeps_momentum(motion)
    open_frame(ax, (0, 0, 0.34 if upright else 0), 1.6 if upright else 1.95)
    ax.view_init(16, -58)
    solid = SolidArtist(ax, track.model_of(body, motion._held))
    axis = int(np.abs(motion.principal_omega[0]).argmax())
    beads = shown.turns @ (track.AXIS_LENGTH * motion._held.principal_axes[axis])
    trail = Curve(beads[:1], solid, color=AXIS_COLORS[axis], linewidth=1.6, alpha=0.6)
    if chart is not None:
        plot_omega(_finely_timed(motion, whole), chart, legend=False)
    return _Panel(solid, trail, lambda frame: beads[max(frame - _TRAIL, 0) : frame + 1], shown)


def _top_panel(ax: Axes3D, chart: Axes | None, body: Spinnable, motion: Motion, whole: Motion) -> _Panel:
    """A top on its stand, and its tilt. The whole path of its axis stays."""
    shown, fine = Track.of(motion), _finely_timed(motion, whole)
    stand = Stand(body, fine, ax)
    stand.frame(stand.swept, shown.omega, 1.05 * shown.momentum)
    if chart is not None:
        plot_tilt(fine, chart)
    counts = np.searchsorted(fine.times, motion.times) + 1
    panel = _Panel(stand.solid, stand.path, lambda frame: stand.tips[: counts[frame]], shown)
    panel.artists += stand.uprights
    return panel


def _finely_timed(motion: Motion, whole: Motion) -> Motion:
    """A few frames over the whole motion would step over its flips and nods."""
    is_sparse = len(motion.times) < _CHART_SAMPLES and np.isclose(motion.times[-1], whole.times.max(), atol=0)
    return track.evenly_timed(whole, FRAME_STEP, _CHART_SAMPLES) if is_sparse else motion
