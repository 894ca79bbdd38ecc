"""A body on a table, with the track of the point where it touches."""

import math

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from mpl_toolkits.mplot3d import Axes3D

from inertia.bodies.composite import Shape
from inertia.motion.motion import Motion
from inertia.motion.roll import Rolling
from inertia.motion.top import Spinnable, body_and_pivot
from inertia.plot.artists import SolidArtist, fill_frame
from inertia.plot.geometry import body_pieces
from inertia.plot.motion import against_time, time_order
from inertia.plot.pieces import Piece, ball, level_circle, reach_of, revolved, vertices_of
from inertia.plot.style import AXIS_COLORS, BODY_COLOR, OMEGA_COLOR
from inertia.plot.top import FLOOR_MARK_COLOR, PATH_COLOR, floor_color, plot_tilt

_HALVES = ((1, BODY_COLOR), (-1, "#7C8CA3"))
_MARGIN = 1.3  # times the body's reach; the floor goes this far past its path
_WIDEST_VIEW = 5.0  # times the body's reach; if it goes farther, the view follows it
_MOST_DEFAULT_FRAMES = 1500  # a minute to watch


def plot_spin_and_tilt(motion: Rolling, spin: Axes, tilt: Axes) -> None:
    order = time_order(motion)
    spin.plot(motion.times[order], motion.vertical_spin[order].round(6), color=OMEGA_COLOR)  # as in `plot_tilt`
    spin.ticklabel_format(axis="y", useOffset=False)
    against_time(spin, "vertical spin\n[rad/s]")
    spin.set_xlabel("")
    plot_tilt(motion, tilt)
    tilt.set_ylabel("tilt of z [°]")


def frames_for(motion: Rolling, step: float) -> int:
    """Enough for the whole motion, with about `step` radians of turning or of rocking between two."""
    rocking = math.sqrt(motion.gravity / motion.underside.semi_axes.max())
    radians = np.ptp(motion.times) * max(np.hypot.reduce(motion.omega, axis=-1).max(), rocking)
    return min(max(math.ceil(radians / step), 50), _MOST_DEFAULT_FRAMES)


class Floor:
    """A ruled floor, and the body on it at size 1. `shown` gives the frames' attitudes, and `whole` gives the track."""

    def __init__(self, ax: Axes3D, body: Spinnable, shown: Motion, whole: Rolling) -> None:
        order, (self.model, size) = time_order(whole), _model(body, whole)
        self.ax, self.times, self.turns = ax, shown.times, shown.attitude.as_matrix()
        self.contacts, self.counts = whole.contact[order] / size, whole.times[order].searchsorted(self.times, "right")
        path = whole.position[order] / size
        self.places = np.column_stack([np.interp(self.times, whole.times[order], each) for each in path.T])
        middle = (path.min(axis=0) + path.max(axis=0)) / 2 * (1, 1, 0)
        self.radius = np.hypot(*(path - middle).T[:2]).max() + _MARGIN
        self.middles = np.broadcast_to(middle, self.places.shape)
        if self.radius > _WIDEST_VIEW:
            self.radius, self.middles = 0.7 * _WIDEST_VIEW, self.places * (1, 1, 0)

        SolidArtist(ax, [revolved([self.radius, 0], [0, 0], floor_color(), 120)], shade=0, zorder=1)
        (self.rules,) = ax.plot([], [], [], color=FLOOR_MARK_COLOR, linewidth=0.5, zorder=1.5)
        self.solid = SolidArtist(ax, self.model)
        # The body hides the track just where it is drawn, so a faint copy shows through.
        self.tracks = [
            ax.plot([], [], [], "o-", markevery=[-1], markersize=4, color=PATH_COLOR, alpha=alpha, zorder=zorder)[0]
            for alpha, zorder in ((1, 2), (0.3, 4))
        ]
        self.artists: list[Artist] = [self.rules, self.solid, *self.tracks]
        ax.view_init(30, -58)
        overhead = level_circle(self.radius - _MARGIN, path[:, 2].max() + 1)
        fill_frame(ax, np.vstack([level_circle(self.radius, 0), overhead]))

    def show_frame(self, frame: int) -> None:
        middle = self.middles[frame]
        self.solid.pieces = [piece.mapped(self.turns[frame], self.places[frame] - middle) for piece in self.model]
        track = self.contacts[: self.counts[frame]] - middle
        track[np.hypot(*track.T[:2]) > self.radius] = np.nan
        for line in self.tracks:
            line.set_data_3d(*track.T)
        ends = []
        for axis in (0, 1):
            for offset in np.arange(-self.radius + (self.radius - middle[axis]) % 1, self.radius):
                half = math.sqrt(max(self.radius**2 - offset**2, 0))
                ends += [(offset, end)[:: 1 - 2 * axis] for end in (-half, half, np.nan)]
        self.rules.set_data_3d(*np.transpose(ends), np.zeros(len(ends)))


def _model(body: Spinnable, motion: Rolling) -> tuple[list[Piece], float]:
    """The body about its centre of mass at size 1, with a bead on each principal axis; and its true size."""
    own, (center, semi_axes, axes) = motion.mass_properties, motion.underside
    pieces, down = body_pieces(body), motion.attitude[0].inv().apply([0, 0, -1])
    gap = motion.underside.reach(down) - (vertices_of(pieces) @ down).max()
    # A bare tensor has nothing to draw, and weights inside a light ball would seem to float.
    if any(part.bare for part in Shape.of(body_and_pivot(body, "a figure")[0]).parts) or gap > 0.05 * semi_axes.max():
        angles = np.linspace(0, np.pi / 2, 17)  # two colours show which side is up
        halves = (revolved(np.cos(angles), side * np.sin(angles), color, 64) for side, color in _HALVES)
        pieces = [half.mapped(axes.T * semi_axes, center) for half in halves]
    size = reach_of(pieces, own.center_of_mass)
    pieces = [piece.mapped(np.eye(3) / size, -own.center_of_mass / size) for piece in pieces]
    points = vertices_of(pieces)
    upward = np.where(own.principal_axes @ down[:, None] > 0, -own.principal_axes, own.principal_axes)
    ends = [axis * (points @ axis).max() for axis in upward]
    return pieces + [ball(color, 0.06, end) for color, end in zip(AXIS_COLORS, ends, strict=True)], size
