"""Poinsot's picture of free motion: an ellipsoid that rolls on a fixed plane."""

from typing import Any

import numpy as np
from mpl_toolkits.mplot3d import Axes3D

from inertia.base.arrays import finite_array
from inertia.base.errors import InertiaError
from inertia.motion.motion import Motion
from inertia.motion.spin import spin
from inertia.plot.artists import Curve, SolidArtist, open_frame
from inertia.plot.ellipsoids import GLASS, equators, require_three_moments
from inertia.plot.motion import time_order
from inertia.plot.movie import Animation
from inertia.plot.pieces import arrow, ball, level_circle, revolved
from inertia.plot.style import AXIS_COLORS, OMEGA_COLOR, axes_or_new, label_scene, momentum_color, new_figure
from inertia.plot.track import Track, evenly_timed, is_free

_SIZE = (6.5, 6.5)
_HERPOLHODE_COLOR = "#B87800"


def plot_poinsot(motion: Motion, ax: Axes3D | None = None, *, time: float | None = None) -> dict[str, Any]:
    """Draw Poinsot's ellipsoid, ω·Iω = 2E, on the invariable plane.

    The plane is fixed in space, perpendicular to L. The ellipsoid rolls on it and touches it at ω. The point of contact
    traces the polhode on the ellipsoid, and the herpolhode on the plane.

    Parameters
    ----------
    motion : Motion
        A free spin from `spin`, of a body whose three moments are above 0.
    ax : Axes3D, optional
        The 3-D axes to draw in. By default a new pyplot figure is made.
    time : float, optional
        The time to show, in seconds. By default it is the motion's first time.

    Returns
    -------
    dict
        The Matplotlib artists, under the keys "ellipsoid", "plane", "polhode" and "herpolhode".

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from inertia import plot, spin
    >>> motion = spin([1, 2, 2.5], [1, 1, 1], [0, 30])
    >>> ax = Figure().add_subplot(projection="3d")
    >>> plot.plot_poinsot(motion, ax, time=2)["herpolhode"].get_label()
    'herpolhode, on the plane'
    """
    scene = _Rolling(motion, axes_or_new(ax, _SIZE, solid=True))
    scene.show(scene.start if time is None else float(finite_array(time, "time", ())))
    return scene.drawn


def animate_poinsot(motion: Motion, ax: Axes3D | None = None, *, frames: int | None = None) -> Animation:
    """Animate the ellipsoid of `plot_poinsot` as it rolls.

    Parameters
    ----------
    motion : Motion
        A free spin from `spin`, of a body whose three moments are above 0.
    ax : Axes3D, optional
        The 3-D axes to draw in. By default a new figure is made.
    frames : int, optional
        The number of frames, from 2 to 5,000, which then cover the whole motion. By default at most 64 turns are shown.

    Returns
    -------
    Animation
        It plays in a notebook, and ``.save("name.gif")`` writes it.

    Examples
    --------
    >>> from inertia import plot, spin
    >>> motion = spin([1, 2, 2.5], [1, 1, 1], [0, 30])
    >>> plot.animate_poinsot(motion, frames=90)
    Animation of 90 frames, from 0 to 30 s
    """
    ax = new_figure(*_SIZE).add_subplot(projection="3d") if ax is None else ax
    scene, times = _Rolling(motion, axes_or_new(ax, solid=True)), evenly_timed(motion, 0.1, frames).times
    scene.show(times[0])
    return Animation(ax.get_figure(root=True), times, lambda frame: scene.show(times[frame]), scene.artists)


class _Rolling:
    """Lengths are in units of the ellipsoid's longest semi-axis."""

    def __init__(self, motion: Motion, ax: Axes3D) -> None:
        first, self.properties = time_order(motion)[0], motion._held
        require_three_moments(self.properties)
        energy = motion.energy[first]
        if not is_free(motion):
            raise InertiaError(
                "Poinsot's ellipsoid rolls only in free spin, with no torque, rotor or dissipation; use spin"
            )
        self.start, self.omega = float(motion.times[first]), motion.omega[first]
        moments = self.properties.principal_moments
        self.unit = np.sqrt(2 * energy / moments[0])
        self.stretch = self.properties.principal_axes.T * np.sqrt(moments[0] / moments)

        whole = spin(self.properties, self.omega, [0, np.ptp(motion.times) or 1 / self.unit])
        path = evenly_timed(whole, 0.02)
        contact = np.einsum("nij,nj->ni", Track.of(path).turns, path.omega) / self.unit
        period = float(np.asarray(whole.period))
        loop = spin(self.properties, self.omega, np.linspace(0, period, 2001)) if np.isfinite(period) else path
        self.polhode = loop.omega / self.unit
        self.height = height = contact[0, 2]
        radius = max(1.15 * np.hypot(*contact[:, :2].T).max(), 0.8)

        open_frame(ax, (0, 0, 0.12), 1.2)
        ax.view_init(27, -58)
        self.shell = ball(GLASS, sides=120).mapped(self.stretch)
        self.ellipsoid = SolidArtist(ax, [self.shell], alpha=0.75, shade=0.35)
        self.rings = [Curve(ring, self.ellipsoid, faint=0.25, color="#5B6B7C", linewidth=0.7) for ring in equators()]
        plane = SolidArtist(ax, [revolved([radius, 0], [height] * 2, "#EADFB8", 120)], alpha=0.35, zorder=5)
        rim = Curve(level_circle(radius, height), plane, color="#B3A577", linewidth=0.8)
        herpolhode = Curve(
            contact, self.ellipsoid, zorder=6, color=_HERPOLHODE_COLOR, linewidth=1, label="herpolhode, on the plane"
        )
        polhode = Curve(
            self.polhode,
            self.ellipsoid,
            faint=0.25,
            zorder=7,
            color=OMEGA_COLOR,
            linewidth=2.4,
            label="polhode, on the ellipsoid",
        )
        self.arrows = SolidArtist(ax, [self.shell], zorder=8)
        text = {"size": "xx-large", "weight": "bold", "zorder": 9}
        upright = ax.text(0, 0, height + 0.36, "  L", color=momentum_color(), **text)
        self.label = ax.text(0, 0, 0, " ω", color=OMEGA_COLOR, va="bottom", **text)
        label_scene(ax, "Poinsot's ellipsoid rolls on a fixed plane", [polhode, herpolhode])
        self.drawn: dict[str, Any] = {
            "ellipsoid": self.ellipsoid,
            "plane": plane,
            "polhode": polhode,
            "herpolhode": herpolhode,
        }
        self.artists = [*self.drawn.values(), *self.rings, rim, self.arrows, upright, self.label]

    def show(self, time: float) -> None:
        now = spin(self.properties, self.omega, [0, time - self.start])
        turn = Track.of(now).turns[1]
        stretch, contact = turn @ self.stretch, turn @ now.omega[1] / self.unit
        ends = [
            ball(color, 0.03, side * end) for end, color in zip(stretch.T, AXIS_COLORS, strict=True) for side in (1, -1)
        ]
        self.ellipsoid.pieces = [self.shell.mapped(turn), *ends]
        for curve, ring in zip(self.rings, equators(), strict=True):
            curve.set_data_3d(*(stretch @ ring.T))
        self.drawn["polhode"].set_data_3d(*(turn @ self.polhode.T))
        self.arrows.pieces = [
            arrow((0, 0, self.height + 0.45), 0.009, momentum_color()),
            arrow(contact, 0.011, OMEGA_COLOR),
            ball(momentum_color(), 0.022),
        ]
        self.label.set_position_3d(contact)
