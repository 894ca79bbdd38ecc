"""The paths of L on the momentum sphere, which show at a glance why the middle axis is unstable."""

import math
from itertools import product
from typing import Any

import numpy as np
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke
from mpl_toolkits.mplot3d import Axes3D

from inertia.base.arrays import Floats
from inertia.base.errors import InertiaError
from inertia.geometry.frames import frame_about
from inertia.motion.motion import Motion
from inertia.motion.stability import stability
from inertia.motion.top import Spinnable, as_turning, top_of
from inertia.plot.artists import Curve, SolidArtist, camera, open_frame
from inertia.plot.ellipsoids import require_three_moments
from inertia.plot.motion import time_order
from inertia.plot.pieces import Piece, ball, circle, directions, revolved, rod_piece
from inertia.plot.style import AXIS_COLORS, axes_or_new, ink, is_dark, label_scene
from inertia.plot.track import is_free

_SPACING = math.radians(11)  # between neighbouring polhodes
_VIEW = (27, 58)


def plot_polhodes(body: Spinnable | Motion, ax: Axes3D | None = None) -> dict[str, Any]:
    """Draw the paths that the angular momentum L can take, as seen from the body.

    In free spin, the length of L and the energy stay constant, so L follows one closed path on a sphere. Each path has
    the colour of the axis that it circles. Paths near the middle axis lead along the separatrix to the other end of
    that axis, and that is the flip.

    Parameters
    ----------
    body : body, About, array_like or Motion
        A body, three moments or a tensor. All three moments must be above 0. If you give a motion, which must have no
        rotor, its own path is drawn too.
    ax : Axes3D, optional
        The 3-D axes to draw in. By default a new pyplot figure is made.

    Returns
    -------
    dict
        The Matplotlib artists, under the keys "sphere", "polhodes", "separatrix" and "path". Without a motion, "path"
        is None.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from inertia import plot, t_handle
    >>> ax = Figure().add_subplot(projection="3d")
    >>> len(plot.plot_polhodes(t_handle(), ax)["separatrix"])  # two great circles
    2
    """
    if isinstance(body, Motion) and body.rotor is not None and body.rotor.any():
        raise InertiaError("these polhodes are a rigid body's, and a rotor moves them; draw its motion with plot_omega")
    properties = body._held if isinstance(body, Motion) else as_turning(body, "plot_polhodes")
    require_three_moments(properties)
    ax = axes_or_new(ax, (6.5, 6.5), solid=True)
    track, side = None, np.ones(3)
    if isinstance(body, Motion):
        track = directions(body.angular_momentum[time_order(body)] @ properties.principal_axes.T)
        # The sphere looks alike from all eight octants. From below it is shown upside down, to keep the labels' places.
        side = max(np.array([*product((1, -1), repeat=3)]), key=lambda each: track.mean(axis=0) * each @ camera(*_VIEW))
    open_frame(ax, side * (0, 0, 0.06), 1.42)
    x, y, _ = side * camera(*_VIEW)
    ax.view_init(side[2] * _VIEW[0], math.degrees(math.atan2(y, x)), 180 * (side[2] < 0))
    top = top_of(properties)
    # The separatrix is two great circles through the middle axis, at this angle from the smallest.
    split = math.atan2(math.sqrt(top.lower_gap * top[2]), math.sqrt(top.upper_gap * top[0]))
    paths = [] if properties.symmetry == "spherical" else _polhodes(split)

    pieces = [
        ball("#38383E" if is_dark() else "#EEEEF2", sides=160),
        *(_arrowhead(path, AXIS_COLORS[axis], side) for axis, path in paths),
    ]
    for axis, color in zip(np.eye(3), AXIS_COLORS, strict=True):
        pieces.append(rod_piece(-1.25 * axis, 1.25 * axis, 0.012, color))
        pieces += [ball(color, 0.035, end) for end in (axis, -axis)]
    sphere = SolidArtist(ax, pieces, shade=0.25)
    drawn: dict[str, Any] = {"sphere": sphere, "separatrix": [], "path": None}
    drawn["polhodes"] = [Curve(path, sphere, faint=0, color=AXIS_COLORS[axis], linewidth=1.3) for axis, path in paths]
    handles = [Line2D([], [], color="grey", label="polhodes, by energy")] if paths else []
    if properties.symmetry == "asymmetric":
        for sign in (1, -1):
            ring = circle() @ [[0, 1, 0], [math.cos(split), 0, sign * math.sin(split)]]
            drawn["separatrix"].append(
                Curve(ring, sphere, faint=0, color=AXIS_COLORS[1], linewidth=3, label="separatrix")
            )
        handles.append(drawn["separatrix"][0])
    if track is not None:
        drawn["path"] = Curve(track, sphere, faint=0.12, color=ink(), linewidth=2, zorder=5)
        drawn["path"].set(label="this motion", marker="o", markevery=[0], markerfacecolor="white")
        handles.append(drawn["path"])

    # The verdicts are a free, rigid body's.
    disturbed = isinstance(body, Motion) and body.energy.any() and not is_free(body)
    halo = [withStroke(linewidth=4, foreground=ink(0))]
    places = side * [(1.36, 0, -0.16), (0.2, 1.3, -0.2), (0, 0, 1.44)]
    verdicts = stability(properties)
    for verdict, name, place, color in zip(verdicts, verdicts.labels, places, AXIS_COLORS, strict=True):
        text = f"{name}\n{'moment' if disturbed else 'stable' if verdict.stable else 'unstable'}"
        ax.text(
            *place,
            text,
            color=color,
            ha="center",
            va="center",
            size="large",
            weight="bold",
            path_effects=halo,
            zorder=9,
        )
    label_scene(ax, "The direction of L, seen from the body", handles, columns=2)
    return drawn


def _polhodes(split: float) -> list[tuple[int, Floats]]:
    """The axis circled and the closed path of L / |L|, in the order of time.

    Seen along that axis, the paths are similar ellipses. The widest is the separatrix, with semi-axes sin(edge) and 1.
    """
    paths = []
    for axis, edge, order in ((0, split, 1), (2, math.pi / 2 - split, -1)):
        count = max(round(edge / _SPACING), 2)
        for angle in np.linspace(0, edge, count + 1)[1:-1] if edge > 0.01 else ():
            across, middle = (math.sin(angle) * circle() / (1, math.sin(edge))).T
            path = np.column_stack([np.sqrt(1 - middle**2 - across**2), middle, across][::order])
            paths += [(axis, path), (axis, path * (-1, 1, -1))]
    return paths


def _arrowhead(path: Floats, color: str, side: Floats) -> Piece:
    """On the side of the path that faces the first view."""
    at = (path[:-1] @ (side * (0.6, 0.6, 0.5))).argmax()
    cone = revolved([0, 0.02, 0], [-0.03, -0.03, 0.04], color)
    return cone.mapped(frame_about(path[at + 1] - path[at]).T, path[at])
