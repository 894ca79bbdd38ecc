"""A symmetric body's free spin, as one cone that rolls on another."""

from typing import Any

import numpy as np
from matplotlib.patches import Patch
from mpl_toolkits.mplot3d import Axes3D

from inertia.base.errors import InertiaError
from inertia.geometry.frames import frame_about
from inertia.motion.motion import Motion
from inertia.plot.artists import Curve, SolidArtist, fill_frame
from inertia.plot.motion import time_order
from inertia.plot.pieces import arrow, level_circle, revolved, rod_piece
from inertia.plot.style import AXIS_COLORS, OMEGA_COLOR, axes_or_new, label_scene, momentum_color
from inertia.plot.track import is_free

_SPACE_COLOR = "#B87800"


def plot_cones(motion: Motion, ax: Axes3D | None = None) -> dict[str, Any]:
    """Draw the space cone and the body cone of a body with two equal moments.

    In free spin, ω keeps one angle from L and another from the axis of symmetry. So it sweeps one cone in space and one
    in the body. The two touch along ω, and the body cone rolls on the space cone.

    Parameters
    ----------
    motion : Motion
        A free spin from `spin`, of a body with exactly two equal moments.
    ax : Axes3D, optional
        The 3-D axes to draw in. By default a new pyplot figure is made.

    Returns
    -------
    dict
        The lines of the cones' rims, under the keys "space" and "body".

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from inertia import plot, spin
    >>> ax = Figure().add_subplot(projection="3d")
    >>> motion = spin([1, 1, 2], [1, 0, 1], [0, 1])
    >>> [rim.get_label() for rim in plot.plot_cones(motion, ax).values()]
    ['space cone, 18.4° about L', 'body cone, 45° about the axis']
    """
    first = time_order(motion)[0]
    properties = motion._held
    if not is_free(motion):
        raise InertiaError("the cones roll only in free spin, with no torque, rotor or dissipation; use spin")
    if properties.symmetry not in ("prolate", "oblate"):
        raise InertiaError(
            f"the cones need a body with just two equal moments, and this one is {properties.symmetry}; "
            "plot_poinsot shows any with three above 0"
        )
    index = 0 if properties.symmetry == "prolate" else 2
    rates, moments = motion.principal_omega[first], properties.principal_moments
    along, across = abs(rates[index]), np.hypot(*np.delete(rates, index))
    # L, ω and the axis share a plane, which is drawn as y = 0 with L upright.
    to_omega, to_momentum = np.arctan2(across, along), np.arctan2(moments[1] * across, moments[index] * along)
    up, omega, axis = (np.array([np.sin(a), 0, np.cos(a)]) for a in (0, to_momentum - to_omega, to_momentum))

    ax = axes_or_new(ax, (6, 6.5), solid=True)
    ax.view_init(20, -84)
    color, tips = AXIS_COLORS[index], (1.4 * up, 1.3 * omega, 1.25 * axis)
    lines = [arrow(tips[0], 0.008, momentum_color()), arrow(tips[1], 0.009, OMEGA_COLOR)]
    solid = SolidArtist(ax, [*lines, rod_piece(np.zeros(3), tips[2], 0.007, color)], zorder=5)
    drawn, keys, points = {}, [], [-0.1 * up, 1.15 * np.array(tips)]
    for name, center, angle, about, tint in (
        ("space", up, abs(to_momentum - to_omega), "L", _SPACE_COLOR),
        ("body", axis, to_omega, "the axis", color),
    ):
        turn, radius, height = frame_about(center).T, np.sin(angle), np.cos(angle)
        SolidArtist(ax, [revolved([0, radius], [0, height], tint, 120).mapped(turn)], alpha=0.3, shade=0.6)
        points.append(level_circle(radius, height) @ turn.T)
        label = f"{name} cone, {round(np.degrees(angle), 9):.3g}° about {about}"
        drawn[name] = Curve(points[-1], solid, color=tint, linewidth=1.8, label=label)
        keys.append(Patch(color=tint, alpha=0.5, label=label))
    for tip, text, tint in zip(tips, ("L", "ω", "axis"), (momentum_color(), OMEGA_COLOR, color), strict=True):
        side = "left" if tip[0] >= max(each[0] for each in tips) else "right"
        ax.text(*tip, f" {text} ", color=tint, size="x-large", weight="bold", ha=side, va="bottom", zorder=9)
    fill_frame(ax, np.vstack(points))
    label_scene(ax, f"The body cone rolls {'on' if index == 0 else 'around'} the space cone", keys)
    return drawn
