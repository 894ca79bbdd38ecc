"""A body's rotation over time, and what follows from it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from inertia.base.arrays import Floats
from inertia.base.errors import InertiaError
from inertia.base.results import Result, Table, counted, number, plain, vector
from inertia.bodies.composite import MassProperties
from inertia.mass.principal import ROUNDING
from inertia.motion.euler_angles import euler_angles
from inertia.motion.top import held_at

if TYPE_CHECKING:
    from scipy.spatial.transform import Rotation

MOST_FLIPS = 1_000_000  # that are listed one by one
_FLIPS_SHOWN = 6
_FEWEST_FOR_A_RATE = 20  # samples

Duration = float | Any  # an array for many motions, and None after integration


@dataclass(frozen=True, eq=False, repr=False)
class Motion(Result):
    """A body's rotation over time, as `spin` and `integrate_spin` return it. Print it for a summary.

    Each series has a row for each time. With n starting states, it gains a first dimension of n, and each period is
    an array. After `integrate_spin`, the periods and the flips are None.

    Attributes
    ----------
    mass_properties : MassProperties
        The body's own mass properties, about its centre of mass, even if there is a pivot.
    times : ndarray
        The times that were asked for, in seconds.
    omega : ndarray
        The angular velocity, in rad/s and in the body's coordinates.
    quaternions : ndarray
        The `attitude` as x, y, z, w, with no jumps in sign.
    period : float or None
        The period of ω as seen from the body, in seconds. A body that flips turns over and back in this time.
    precession_period : float or None
        The mean time, in seconds, in which the principal axis that ω circles goes once around L.
    pivot : ndarray or None
        The point that is held still. L, the energy and `principal_omega` are then about that point.
    gravity : float
        The strength of gravity along the world's −z, in the body's length unit per s².
    rotor : ndarray or None
        The angular momentum of the wheels inside the body, in the body's coordinates.

    Notes
    -----
    These special cases have simple periods:

    - With moments A, A and C, `period` is ``2πA / |(C − A) ω₃|``, and `precession_period` is 2πA / L.
    - Exactly on the smallest or the largest axis, both are those of a very small wobble.
    - Exactly on the middle axis, or on one of two equal moments, `period` is infinite and `precession_period` is
      2π / ω. The same holds for a sphere.
    - On the separatrix, the body flips once. `period` is infinite, and `precession_period` is 2π I₂ / L.
    - At rest, both are infinite.

    Examples
    --------
    >>> from inertia import spin
    >>> motion = spin([1, 1, 2], omega=[3, 0, 2], times=[0, 10])
    >>> motion.energy.round(12), round(motion.period, 5)
    (array([8.5, 8.5]), 3.14159)
    """

    mass_properties: MassProperties
    times: Floats
    omega: Floats
    quaternions: Floats  # of `attitude`: x, y, z, w, with no jumps in sign
    period: Duration = None
    precession_period: Duration = None
    _nearest_flip: Duration = None  # to time 0; infinite where the body does not flip
    pivot: Floats | None = None
    gravity: float = 0.0
    rotor: Floats | None = None
    _path: Callable[[int], Any] | None = None  # gives the `euler_angles.Path` of the motion with this index

    json_attributes = (
        "period", "precession_period", "first_flip", "flip_interval", "flip_count", "times", "omega", "energy",
        "angular_momentum", "world_angular_momentum", "omega_momentum_angle", "mass_properties", "pivot",
        "gravity", "rotor", "total_energy",
    )  # fmt: skip

    @cached_property
    def _held(self) -> MassProperties:
        return held_at(self.mass_properties, self.pivot)

    @cached_property
    def attitude(self) -> "Rotation":
        """The SciPy ``Rotation`` from the body to the world at each time. ``apply(v)`` gives where v points."""
        from scipy.spatial.transform import Rotation

        return Rotation(self.quaternions, normalize=False, copy=False)

    @cached_property
    def euler_angles(self) -> Floats:
        """The attitude as Euler's angles φ, θ and ψ in radians, as in ``Rotation.from_euler("ZXZ", ...)``.

        They are the precession, the tilt of the body's z axis, and the spin. None of them jumps: φ and ψ count whole
        turns, and θ changes sign where the axis swings through the vertical. While the axis stays vertical, all the
        turning is in ψ. Every turn since time 0 is counted, even if you ask for only one late time.
        If more than two million radians must be followed, an `InertiaError` is raised.
        """
        count = math.prod(self.omega.shape[: -1 - self.times.ndim])
        angles = [
            euler_angles(self.times.ravel(), quaternions, self._path(index) if self._path else None)
            for index, quaternions in enumerate(self.quaternions.reshape(count, self.times.size, 4))
        ]
        return np.reshape(angles, self.omega.shape)

    @cached_property
    def top_axis(self) -> Floats:
        """The unit vector from the pivot towards the centre of mass, in the body's coordinates.

        If those two points are the same, it is the principal axis nearest to ω.
        """
        if self.pivot is None:
            raise InertiaError("this motion is not a top's; give integrate_spin a `pivot=` and `gravity=`")
        arm = self.mass_properties.center_of_mass - self.pivot
        if (length := math.hypot(*arm)) > 1e-9 * self._held.radii_of_gyration[2]:
            return arm / length
        return self._held.principal_axes[np.abs(self.principal_omega.reshape(-1, 3)[0]).argmax()]

    @cached_property
    def tilt(self) -> Floats:
        """The angle of `top_axis` from the upward vertical, in radians."""
        x, y, z = np.moveaxis(self.attitude.apply(self.top_axis), -1, 0)
        return np.arctan2(np.hypot(x, y), z)

    @cached_property
    def principal_omega(self) -> Floats:
        """ω in rad/s along the principal axes, with the smallest moment first."""
        return self.omega @ self._held.principal_axes.T

    @cached_property
    def energy(self) -> Floats:
        """The kinetic energy of rotation, ω·Iω / 2, in J for an SI body. A rotor's own spin is left out."""
        return 0.5 * np.einsum("...i,...i", self.omega, self.omega @ self._held.tensor)

    @cached_property
    def total_energy(self) -> Floats:
        """`energy`, plus M g times the height of the centre of mass above the pivot."""
        if not self.gravity or self.pivot is None:
            return self.energy.copy()
        body = self.mass_properties
        return self.energy + body.mass * self.gravity * self.attitude.apply(body.center_of_mass - self.pivot)[..., 2]

    @cached_property
    def angular_momentum(self) -> Floats:
        """L in the body's coordinates, in kg·m²/s for an SI body. It includes a rotor's.

        It is taken about the pivot if there is one, and otherwise about the centre of mass.
        """
        momentum = self.omega @ self._held.tensor
        return momentum if self.rotor is None else momentum + self.rotor

    @cached_property
    def world_angular_momentum(self) -> Floats:
        """L in the world's coordinates, where only a torque changes it."""
        return self.attitude.apply(self.angular_momentum)

    @cached_property
    def omega_momentum_angle(self) -> Floats:
        """The angle between ω and L in radians, which is zero on a principal axis and at rest."""
        omega, momentum = _scaled(self.omega), _scaled(self.angular_momentum)
        return np.arctan2(np.hypot.reduce(np.cross(omega, momentum), axis=-1), np.einsum("...i,...i", omega, momentum))

    @property
    def flip_interval(self) -> Duration:
        """The seconds between flips, which is half the period. It is infinite if there is no second flip."""
        if self._nearest_flip is None or self.period is None:
            return None
        return _unwrapped(np.where(np.isfinite(self._nearest_flip), self.period / 2, np.inf))

    @property
    def first_flip(self) -> Duration:
        """The time of the first flip from time 0 on, in seconds, even if it is past `times`. It may be infinite."""
        if self._nearest_flip is None:
            return None
        nearest = np.asarray(self._nearest_flip)
        return _unwrapped(nearest + np.where(nearest < 0, np.asarray(self.flip_interval), 0))

    @cached_property
    def _flips(self) -> tuple[Floats, Floats, Floats]:
        """The earliest time, the step and the count of the flips in the range of 0 and the times."""
        low, high = self.times.min(initial=0), self.times.max(initial=0)
        nearest, interval = np.asarray(self._nearest_flip), np.asarray(self.flip_interval)
        repeats = np.isfinite(interval)
        origin, step = np.where(repeats, nearest, 0), np.where(repeats, interval, 1)
        first, last = np.ceil((low - origin) / step), np.floor((high - origin) / step)
        count = np.where(repeats, last - first + 1, (low <= nearest) & (nearest <= high))
        return np.where(repeats, origin + first * step, nearest), step, count

    @property
    def flip_count(self) -> int | Any:
        """The number of `flip_times`. It is quick to find, however many there are."""
        if self._nearest_flip is None:
            return None
        count = self._flips[2]
        return count.copy() if count.ndim else int(count)

    @cached_property
    def flip_times(self) -> Floats | list[Floats] | None:
        """The times of the flips, in seconds, over the span that holds 0 and all `times`. n motions give n arrays.

        A flip is the instant when the middle axis is perpendicular to L, as it swings from one end of L to the other.
        The swing counts only if it brings that axis within 45° of L. At most a million flips can be listed.
        """
        if self._nearest_flip is None:
            return None
        earliest, step, count = self._flips
        if count.max(initial=0) > MOST_FLIPS:
            raise InertiaError(
                f"{count.max():.3g} flips are too many to list; flip j is at first_flip + j × flip_interval"
            )
        runs = [t + dt * np.arange(n) for t, dt, n in zip(earliest.flat, step.flat, count.flat, strict=True)]
        return runs if count.ndim else runs[0]

    def as_dict(self) -> dict[str, Any]:
        """Give the motion as plain lists and numbers, as ``inertia spin --json`` prints them.

        "attitude" holds the quaternions. Infinity becomes None, and so do flips or turns that are too many to count.
        """
        try:
            angles = plain(self.euler_angles)
        except InertiaError:
            angles = None
        listed = self._nearest_flip is not None and self._flips[2].sum() <= MOST_FLIPS
        flips = self.flip_times if listed else None
        return super().as_dict() | {
            "euler_angles": angles,
            "attitude": plain(self.quaternions),
            "flip_times": plain(flips),
        }

    def tables(self) -> list[Table]:
        rows = [("samples", f"{self.times.size:,}")]
        if self.times.size:
            rows = [("times", f"{number(self.times.min())} to {number(self.times.max(), 's')}, "
                     + counted(self.times.size, "sample"))]  # fmt: skip
        rows += self._setting_rows()
        if self.omega.ndim > self.times.ndim + 1:
            return [Table(counted(len(self.omega), "motion"), rows=rows + self._ranges())]
        return [Table("Motion", rows=rows + (self._state_rows() if self.times.size else []) + self._period_rows())]

    def _setting_rows(self) -> list[tuple[str, str]]:
        body, label, rows = self.mass_properties, self.mass_properties.units.label, []
        if self.pivot is not None:
            noise = 1e-13 * self._held.radii_of_gyration[2]
            rows.append(("about the pivot", vector(self.pivot, label(length=1), noise)))
            rows.append(("centre of mass", vector(body.center_of_mass, label(length=1), noise)))
        if self.gravity:
            unit = "of the file's length units per s²" if body.units.length == "unknown" else label(length=1, time=-2)
            rows.append(("gravity", f"{number(self.gravity, unit)}, along −z"))
        if self.rotor is not None:
            noise = ROUNDING * math.hypot(*self.rotor)
            rows.append(("L of the rotor", vector(self.rotor, label(mass=1, length=2, time=-1), noise)))
        return rows

    def _top_rows(self) -> list[tuple[str, str]]:
        body, order = self.mass_properties, np.argsort(self.times.ravel())
        noise = 1e-9 * (self.energy.max() + np.abs(self.total_energy - self.energy).max())
        total = np.where(np.abs(self.total_energy) < noise, 0, self.total_energy)
        rows = [
            ("total energy", self._range(total, body.units.label(mass=1, length=2, time=-2))),
            ("tilt of the top's axis", self._range(np.degrees(self.tilt).round(6), "degrees")),
        ]
        # An upright axis has no bearing, and the turns are counted rightly only where the samples are close.
        leaning = order[np.sin(self.tilt).ravel()[order] > 1e-8]
        x, y, _ = self.attitude.apply(self.top_axis).reshape(-1, 3)[leaning].T
        phi, times = np.unwrap(np.arctan2(y, x)), self.times.ravel()[leaning]
        sweep = np.hypot.reduce(np.cross(self.omega, self.top_axis), axis=-1).ravel()[leaning] / np.hypot(x, y)
        close = (np.abs(np.diff(phi)) < 1) & (np.minimum(sweep[1:], sweep[:-1]) * np.diff(times) < np.pi)
        if len(phi) > _FEWEST_FOR_A_RATE and np.ptp(times) and close.all():
            rows.append(("its precession in these times", number(round(phi[-1] - phi[0], 7) / np.ptp(times), "rad/s")))
        return rows

    def _range(self, series: Floats, unit: str) -> str:
        low, high = float(series.min()), float(series.max())
        if math.isclose(low, high, rel_tol=1e-7):
            return number(high, unit)
        in_order, slack = series.ravel()[np.argsort(self.times.ravel())], 1e-6 * (high - low)
        low = 0 if abs(low) < 1e-13 * high else low
        if (in_order - np.minimum.accumulate(in_order)).max() < slack:
            return f"falls from {number(high)} to {number(low, unit)}"
        if (np.maximum.accumulate(in_order) - in_order).max() < slack:
            return f"rises from {number(low)} to {number(high, unit)}"
        return f"between {number(low)} and {number(high, unit)}"

    def _ranges(self) -> list[tuple[str, str]]:
        series = {"period": self.period, "precession period": self.precession_period, "first flip": self.first_flip}
        return [
            (name, f"{number(np.min(values), 's')} to {_duration(np.max(values), 'never')}")
            for name, values in series.items()
            if values is not None and np.isfinite(values).any()
        ]

    def _state_rows(self) -> list[tuple[str, str]]:
        label = self.mass_properties.units.label
        omega, principal = self.omega.reshape(-1, 3)[0], self.principal_omega.reshape(-1, 3)[0]
        momentum = np.hypot.reduce(self.angular_momentum, axis=-1)
        turned = np.count_nonzero(self._held.principal_axes) > 3
        noise, nudge = ROUNDING * math.hypot(*omega), np.sort(np.abs(omega))[1]
        if nudge < noise and not turned:  # a diagonal tensor keeps the least nudge
            noise = 1e-12 * nudge
        least_angle = 1e-10 if self.period is None else 1e-14  # an integrator's error, or rounding
        angles = np.degrees(np.where(self.omega_momentum_angle < least_angle, 0, self.omega_momentum_angle))
        return [
            (f"ω at {number(self.times.flat[0], 's')}", vector(omega, "rad/s", noise)),
            ("  along the principal axes", vector(principal, "rad/s", noise)),
            ("energy", self._range(self.energy, label(mass=1, length=2, time=-2))),
            ("angular momentum", self._range(momentum, label(mass=1, length=2, time=-1))),
            ("angle between ω and L", self._range(angles, "degrees")),
            *(self._top_rows() if self.gravity else []),
        ]

    def _period_rows(self) -> list[tuple[str, str]]:
        if self.period is None or self.precession_period is None:
            return []
        rows = [
            ("period of ω in the body", _duration(float(self.period), "infinite")),
            ("precession period", _duration(float(self.precession_period), "infinite")),
        ]
        if self._nearest_flip is None:
            return rows
        earliest, step, count = map(float, self._flips)
        if count:
            shown = ", ".join(number(earliest + step * flip) for flip in range(int(min(count, _FLIPS_SHOWN))))
            flips = f"{count:,.15g}, at {shown}{', …' if count > _FLIPS_SHOWN else ''} s"
        else:
            first = float(np.asarray(self.first_flip))
            flips = f"none in these times; the first is at {number(first, 's')}" if math.isfinite(first) else "none"
        return [*rows, ("flips", flips)]


def _scaled(vectors: Floats) -> Floats:
    size = np.abs(vectors).max(axis=-1, keepdims=True)
    return vectors / np.where(size > 0, size, 1)


def _unwrapped(values: Floats) -> float | Floats:
    return values if values.ndim else float(values)


def _duration(seconds: float, endless: str) -> str:
    return number(seconds, "s") if math.isfinite(seconds) else endless
