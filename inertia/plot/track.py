"""A motion made ready to watch: evenly timed, turned so that a constant L is upright, and with the body at size 1."""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial.transform import Rotation, Slerp

from inertia.base.arrays import Floats
from inertia.base.errors import InertiaError
from inertia.bodies.composite import MassProperties
from inertia.geometry.frames import frame_about
from inertia.motion.motion import Motion
from inertia.motion.spin import spin
from inertia.motion.stability import AxisStability
from inertia.motion.start import default_times, nudged_omega, nudged_spins
from inertia.motion.top import Spinnable
from inertia.plot.geometry import FINE_TRIANGLES, body_pieces
from inertia.plot.motion import time_order
from inertia.plot.movie import check_frames
from inertia.plot.pieces import Piece, ball, directions, in_unit_ball, rod_piece
from inertia.plot.style import AXIS_COLORS

NUDGE = 0.02  # large enough that the first flip comes soon
LONGEST_SHOWN_TURN = 400.0  # radians, which is about a minute to watch
AXIS_LENGTH, OMEGA_LENGTH, MOMENTUM_LENGTH = 1.08, 1.52, 1.85
OMEGA_RADIUS, MOMENTUM_RADIUS = 0.022, 0.017


@dataclass(frozen=True, eq=False)
class Track:
    """For each frame: the matrix from the body to the scene, and the tips of ω and L in the scene."""

    motion: Motion
    turns: Floats
    omega: Floats
    momentum: Floats

    @classmethod
    def of(cls, motion: Motion) -> "Track":
        # Arrows keep one length, since a slow spin's would be lost inside the body.
        momentum = directions(motion.world_angular_momentum)
        upright = frame_about(momentum[0]) if keeps_momentum(motion) else np.eye(3)
        turns = upright @ motion.attitude.as_matrix()
        omega = np.einsum("nij,nj->ni", turns, directions(motion.omega))
        return cls(motion, turns, OMEGA_LENGTH * omega, MOMENTUM_LENGTH * momentum @ upright.T)


def keeps_momentum(motion: Motion) -> bool:
    momentum = motion.world_angular_momentum
    return not motion.gravity and bool(np.ptp(momentum, axis=0).max() <= 1e-2 * np.abs(momentum).max())


def is_free(motion: Motion) -> bool:
    """Whether it spins, as a rigid body with no torque does."""
    has_rotor = motion.rotor is not None and motion.rotor.any()
    return not has_rotor and keeps_momentum(motion) and bool(np.ptp(motion.energy) < 1e-3 * motion.energy.max())


def late_flip(motion: Motion, end: float) -> float | None:
    """The time of the first flip, if a clip that ends at `end` misses it."""
    first = motion.first_flip
    return float(first) if first is not None and end < first < math.inf else None


def evenly_timed(motion: Motion, step: float, frames: int | None = None) -> Motion:
    """The motion at `frames` even times; or else about `step` radians apart, for at most `LONGEST_SHOWN_TURN`."""
    check_frames(frames)
    time_order(motion)
    times, order = np.unique(motion.times, return_index=True)
    if len(times) < 2:
        raise InertiaError("an animation needs a motion with at least two times")
    speeds = np.hypot.reduce(motion.omega[order], axis=1)
    span, speed = float(times[-1] - times[0]), float(speeds.max())
    if motion.period is not None:  # exact, so the samples may be too few to show the top speed
        probes = np.linspace(0, min(span, float(motion.period)), 65)
        speed = np.hypot.reduce(spin(motion._held, motion.omega[order[0]], probes).omega, axis=1).max()
    if frames is None:
        span = min(span, LONGEST_SHOWN_TURN / speed) if speed else span
        frames = max(math.ceil(speed * span / step), 50)
    even = np.linspace(0, span, frames)
    if motion.period is not None:
        exact = spin(motion._held, motion.omega[order[0]], even, attitude=motion.attitude[order[0]])
        return Motion(motion.mass_properties, times[0] + even, exact.omega, exact.quaternions, pivot=motion.pivot)
    even = np.minimum(times[0] + even, times[-1])
    widest = (np.diff(times) * np.maximum(speeds[1:], speeds[:-1]))[times[:-1] < even[-1]].max()
    if widest > 1:
        raise InertiaError(
            f"the body turns by {widest:.3g} radians between samples, too far to animate; "
            f"give {math.ceil(widest)} times as many with `samples=` or in the list of times"
        )
    omega = np.column_stack([np.interp(even, times, column) for column in motion.omega[order].T])
    quaternions = Slerp(times, Rotation(motion.quaternions[order]))(even).as_quat()
    return replace(motion, times=even, omega=omega, quaternions=quaternions)


def three_spins(properties: MassProperties, rate: float, nudge: float, duration: float | None) -> list[Motion]:
    """A nudged spin about each principal axis. By default they last until the middle one has flipped and come back."""
    if duration is None:
        whole = default_times(properties, nudged_omega(properties, 1, rate, nudge))[-1]
        duration = min(max(whole / 2, 25 / abs(rate)), LONGEST_SHOWN_TURN / 2 / abs(rate))
    return nudged_spins(properties, rate, nudge, duration)


def is_overwhelmed(verdict: AxisStability, motion: Motion) -> bool:
    """Whether the nudge carries ω far from an axis that is stable against a smaller one, as near a tie."""
    if verdict.behavior != "wobble":
        return False
    along = motion.omega @ verdict.direction
    return bool((along / along[0]).min() < 0.5)


def outcome(verdict: AxisStability, motion: Motion, end: float) -> str:
    """What a clip of the motion that ends at `end` shows."""
    if verdict.behavior == "flip" and (time := late_flip(motion, end)):
        return f"flips at {time:,.0f} s" if time >= 100 else f"flips at {time:.3g} s"
    if is_overwhelmed(verdict, motion):
        return "barely stable"
    return {"wobble": "stable", "neutral": "stable", "flip": "flips", "drift": "drifts"}.get(
        verdict.behavior, "tumbles"
    )


def model_of(body: Spinnable, properties: MassProperties, max_triangles: int = FINE_TRIANGLES) -> list[Piece]:
    """The body within the unit ball, and its principal axes, each with a bead on one end so that a flip shows."""
    model = in_unit_ball(body_pieces(body, max_triangles), properties.center_of_mass)
    for end, color in zip(AXIS_LENGTH * properties.principal_axes, AXIS_COLORS, strict=True):
        model += [rod_piece(-end, end, 0.013, color), ball(color, 0.075, end)]
    return model
