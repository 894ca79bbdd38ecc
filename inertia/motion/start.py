"""A starting spin and a span of time that show how a body behaves."""

import math

import numpy as np
from numpy.typing import ArrayLike

from inertia.base.arrays import Floats, finite_array, positive_number
from inertia.base.errors import InertiaError
from inertia.mass.principal import AXIS_NAMES
from inertia.motion.motion import Motion
from inertia.motion.spin import spin
from inertia.motion.top import NEGLIGIBLE_RATE, Spinnable, as_turning, top_of

DEFAULT_NUDGE = 1e-3
MOST_SAMPLES = 10_000_000
_LONGEST_DRIVEN = 5000  # radians, which the default samples still resolve
_SETTLING_RADIANS = 30  # at a dissipation of 1


def nudged_omega(
    body: Spinnable, axis: str | int = "middle", rate: float = 1.0, nudge: float = DEFAULT_NUDGE
) -> Floats:
    """Make an angular velocity that is just off a principal axis, as ``inertia spin`` does.

    Parameters
    ----------
    body : body, About or array_like
        Any body, three moments about x, y and z, or a 3 × 3 tensor. ``body.about(point)`` is a body held at that point.
    axis : {"smallest", "middle", "largest"} or int, optional
        The principal axis, named by its moment or numbered from 0.
    rate : float, optional
        The rate about that axis, in rad/s.
    nudge : float, optional
        A small extra spin, as a fraction of `rate`. It is about the axis whose moment differs most from that of `axis`.

    Returns
    -------
    ndarray of shape (3,)
        ω in rad/s, in the body's coordinates.

    Examples
    --------
    >>> nudged_omega([1, 2, 2.5], "middle", rate=10, nudge=0.01)
    array([ 0.1, 10. ,  0. ])
    """
    properties = as_turning(body, "nudged_omega")
    top = top_of(properties)
    name = str(axis).strip().lower()
    if name not in (*AXIS_NAMES, "0", "1", "2"):
        raise InertiaError(f"unknown axis {axis!r}; name it by its moment: smallest, middle or largest")
    index = AXIS_NAMES.index(name) if name in AXIS_NAMES else int(name)
    rate, nudge = float(finite_array(rate, "rate", ())), float(finite_array(nudge, "nudge", ()))
    least = 2 * top.noise
    if 0 < abs(nudge) < least:
        raise InertiaError(
            f"a nudge of {nudge:g} is lost in the rounding of this body's principal axes; "
            f"give `nudge=` at least {least:.0e}, or 0"
        )
    if not math.isfinite(2 * rate * max(abs(nudge), 1)):
        raise InertiaError("rate × nudge is out of floating point's range; give smaller numbers")
    towards = (2, 0 if top.lower_gap > top.upper_gap else 2, 0)[index]
    axes = properties.principal_axes
    return rate * (axes[index] + nudge * axes[towards]) + 0.0


def nudged_spins(body: Spinnable, rate: float, nudge: float, duration: float | None = None) -> list[Motion]:
    """The same nudged spin about each principal axis, at the default times of the middle one."""
    omegas = [nudged_omega(body, axis, rate, nudge) for axis in range(3)]
    times = default_times(body, omegas[1], duration)
    return [spin(body, omega, times) for omega in omegas]


def default_times(
    body: Spinnable, omega: ArrayLike, duration: float | None = None, samples: int | None = None
) -> Floats:
    """Choose evenly spaced times that show how a free body behaves, as ``inertia spin`` does.

    Parameters
    ----------
    body : body, About or array_like
        Any body, three moments about x, y and z, or a 3 × 3 tensor. ``body.about(point)`` is a body held at that point.
    omega : array_like of shape (3,)
        The angular velocity at time 0, in rad/s and in the body's coordinates.
    duration : float, optional
        The last time, in seconds. By default it is two periods of ω, which is four flips. If ω does not change, it is
        five turns.
    samples : int, optional
        The number of times, from 2 to 10 million. By default it is 1,001 to 20,001, and grows with the angle turned.

    Returns
    -------
    ndarray
        The times in seconds, from 0.

    Examples
    --------
    >>> times = default_times([1, 1, 2], [1, 0, 2 * np.pi])
    >>> len(times), float(times[-1].round(9))
    (1001, 2.0)
    """
    omega = finite_array(omega, "omega", (3,))
    speed = math.hypot(*omega)
    duration = _telling_duration(body, omega, speed) if duration is None else positive_number(duration, "duration")
    if samples is None:
        samples = 1 + 1000 * math.ceil(min(max(speed * duration / 250, 1), 20))  # four to a radian, within limits
    if not 2 <= samples <= MOST_SAMPLES:
        raise InertiaError(f"`samples=` must be from 2 to {MOST_SAMPLES:,}, not {samples:,}")
    return np.linspace(0, duration, samples)


def checked_dissipation(dissipation: float) -> float:
    value = float(finite_array(dissipation, "dissipation", ()))
    if not 0 <= value <= 1:
        raise InertiaError(f"`dissipation=` is a pure number from 0 to 1, such as 0.05, not {value:g}")
    return value


def checked_gravity(gravity: float | None, pivot: Floats | None) -> float:
    value = 0.0 if gravity is None else float(finite_array(gravity, "gravity", ()))
    if value < 0:
        raise InertiaError(f"`gravity=` is a strength, which pulls along −z already; give {-value:g}, not {value:g}")
    if value and pivot is None:
        raise InertiaError("gravity does not turn a free body; give the point that is held still as `pivot=`")
    return value


def driven_times(
    body: Spinnable,
    omega: Floats,
    weight: float,
    rotor: Floats,
    dissipation: float,
    duration: float | None,
    samples: int | None,
) -> Floats:
    """As `default_times`, with a rotor or a `weight` of M g times its arm: a top's precession, or ten turns."""
    properties = as_turning(body, "driven_times")
    top_of(properties)  # refuses a body that cannot spin
    moment = properties.principal_moments[1]
    swing, turning = math.sqrt(weight / moment), math.hypot(*omega)
    speed = turning + swing + math.hypot(*rotor) / moment
    if duration is None and speed:
        if weight:
            duration = 2 * math.pi * max(math.hypot(*properties.tensor @ omega + rotor) / weight, 2 / swing)
        else:
            duration = 20 * math.pi / max(turning, speed / 2)  # a despun platform only wobbles
        settling = _SETTLING_RADIANS / (dissipation * speed) if checked_dissipation(dissipation) else 0.0
        duration = min(max(duration, settling), _LONGEST_DRIVEN / speed)
    return default_times(properties, [speed, 0, 0], duration, samples)


def settling_time(body: Spinnable, omega: ArrayLike, dissipation: float) -> float:
    """About how long dissipation takes to bring L within a degree of the axis of largest moment.

    >>> from inertia import MassProperties
    >>> round(settling_time(MassProperties.from_tensor(np.diag([1, 2, 2])), [1, 0.01, 0], 0.1))
    178
    """
    properties, omega = as_turning(body, "settling_time"), finite_array(omega, "omega", (3,))
    top, dissipation = top_of(properties), checked_dissipation(dissipation)
    momentum = np.abs(properties.principal_axes @ omega) * top[:3]
    if any({0, 1} <= set(tie) for tie in properties.ties):  # then L leaves their whole plane
        momentum[:2] = 0, math.hypot(*momentum[:2])
    size = math.hypot(*momentum)
    duration = 0.0
    # L leaves the smallest moment's axis, then the middle one's, each at ε L times the difference of 1 / I.
    for axis, gap in enumerate((top.lower_gap, top.upper_gap)):
        aside, tied = (
            math.hypot(*np.delete(momentum, axis)),
            any({axis, axis + 1} <= set(tie) for tie in properties.ties),
        )
        if dissipation and aside and not tied and properties.symmetry != "linear":
            folds = 5 + math.log(max(momentum[axis] / aside, 1))
            duration += folds * math.prod(top[:3][axis : axis + 2]) / (dissipation * size * gap)
    return duration or _telling_duration(body, omega, math.hypot(*omega))


def _telling_duration(body: Spinnable, omega: Floats, speed: float) -> float:
    properties = as_turning(body, "default_times")
    motion = spin(properties, omega, [])
    period, flip = float(np.asarray(motion.period)), float(np.asarray(motion.first_flip))
    turns = 10 * math.pi / speed if speed > NEGLIGIBLE_RATE else 1.0
    if properties.symmetry in ("spherical", "linear"):
        return turns
    if math.isfinite(2 * period):
        return 2 * period
    return 2 * flip + turns if math.isfinite(flip) else turns
