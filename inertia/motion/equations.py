"""Euler's equations along the principal axes, with a weight, a rotor, a torque and dissipation."""

import inspect
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from inertia.base.arrays import Floats, finite_array
from inertia.base.errors import InertiaError
from inertia.bodies.composite import MassProperties
from inertia.mass.principal import ROUNDING
from inertia.motion.jacobi import compose
from inertia.motion.top import top_of

Rates = Callable[[float, Floats], list[float]]
Torque = Callable[[float, Floats, Rotation], ArrayLike]


def _require_three_arguments(torque: Torque) -> None:
    try:
        inspect.signature(torque, follow_wrapped=False).bind("time", "omega", "attitude")
    except TypeError:
        raise InertiaError(
            "integrate_spin calls torque(time, omega, attitude); give your function all three parameters"
        ) from None
    except ValueError:  # a compiled function may have no signature
        pass


@dataclass(frozen=True)
class Equations:
    """A state is ω along the principal axes, and then the quaternion from those axes to the world.

    The moments, `weight` and `rotor` share one factor, so that no unit overflows.
    """

    frame: Floats  # takes ω and the attitude's quaternion, in the body's coordinates, to a state
    moments: Floats
    gaps: tuple[float, float]
    factor: float
    line: bool
    weight: Floats  # M g times the arm from the pivot to the centre of mass
    rotor: Floats
    torque: Torque | Floats | None
    dissipation: float

    @classmethod
    def of(
        cls, body: MassProperties, weight: Floats, rotor: Floats, torque: Torque | ArrayLike | None, dissipation: float
    ) -> Self:
        top, line = top_of(body), body.symmetry == "linear"
        axes = top.axes
        if line and rotor.any():
            raise InertiaError("a line has no moment about itself to carry a `rotor=`; give it a thickness")
        if callable(torque):
            _require_three_arguments(torque)
        factor = top[2] / body.principal_moments[2]
        return cls(
            frame_of(axes),
            np.array([math.inf if line else top[0], top[1], top[2]]),  # nothing changes a line's roll
            (top.lower_gap, top.upper_gap),
            factor,
            line,
            factor * axes @ weight,
            factor * axes @ rotor,
            torque if torque is None or callable(torque) else finite_array(torque, "torque", (3,)),
            0.0 if line else dissipation,  # L alone fixes a line's energy
        )

    def pace(self, state: Floats) -> float:
        """The fastest rate of change at the start, in rad/s."""
        least, middle, most = self.moments
        speed = math.hypot(*state[:3]) + math.sqrt(math.hypot(*self._pushed(0.0, state)))
        speed += math.sqrt(math.hypot(*self.weight) / middle)
        speed += math.hypot(*self.rotor / np.sqrt([middle * most, least * most, least * middle]))
        if self.dissipation:
            speed += self.dissipation * math.hypot(*state[:3] * self.moments + self.rotor) / least
        return speed

    def despun(self, state: Floats) -> tuple[Self, Floats, Floats]:
        """Equations, a start, and the steady spin that they leave out, which `respun` puts back.

        A symmetric heavy top's axis moves as if the top did not spin, and held its axial L in a rotor. The solver
        then has only the nod to follow, and not every turn.
        """
        if self.weight.any() and self.torque is None and not self.dissipation and not self.line:
            for along, gap in zip(np.eye(3)[[2, 0]], self.gaps, strict=True):
                if not gap and _is_along(self.weight, along) and _is_along(self.rotor, along):
                    spin = state[:3] * along
                    rest = np.concatenate([state[:3] - spin, state[3:]])
                    return replace(self, rotor=self.rotor + self.moments * spin), rest, spin
        return self, state, np.zeros(3)

    def rates(self, unit: float) -> Rates:
        """The rates with time counted in `unit` seconds, and ω in radians per unit. A negative unit runs backward.

        It is the solver's inner loop, so it works on plain numbers.
        """
        (first, second, third), (lower, upper) = self.moments.tolist(), self.gaps
        (ga, gb, gc), (ha, hb, hc) = (self.weight * unit * unit).tolist(), (self.rotor * unit).tolist()
        heavy, geared, pushed = self.weight.any().item(), self.rotor.any().item(), self.torque is not None
        friction = math.copysign(self.dissipation, unit)
        swing = math.sqrt(third * math.hypot(ga, gb, gc))  # the L of a pendulum, which keeps the slip finite at L = 0
        scale = np.array([unit] * 3 + [1.0] * 4)

        def rates(time: float, state: Floats) -> list[float]:
            a, b, c, x, y, z, w = state.tolist()
            da, db, dc = -upper * b * c, (lower + upper) * c * a, -lower * a * b  # dL/dt, seen from the body
            if geared:
                da, db, dc = da + hb * c - hc * b, db + hc * a - ha * c, dc + ha * b - hb * a
            if heavy:
                ua, ub, uc = 2 * (x * z - w * y), 2 * (y * z + w * x), w * w + z * z - x * x - y * y  # up
                da, db, dc = da + ub * gc - uc * gb, db + uc * ga - ua * gc, dc + ua * gb - ub * ga
            if friction:
                # The frame slips past the mean spin ω by ε (dL/dt) / |L|, and L, fixed in space, turns back in it.
                la, lb, lc = first * a + ha, second * b + hb, third * c + hc
                share = friction / (math.hypot(la, lb, lc, swing) or math.inf)
                sa, sb, sc = share * da, share * db, share * dc
                da, db, dc = da + lb * sc - lc * sb, db + lc * sa - la * sc, dc + la * sb - lb * sa
                a, b, c = a + sa, b + sb, c + sc
            da, db, dc = da / first, db / second, dc / third
            if pushed:
                pa, pb, pc = (self._pushed(time * unit, state / scale) * unit * unit).tolist()
                da, db, dc = da + pa, db + pb, dc + pc
            a, b, c = a / 2, b / 2, c / 2
            return [
                da, db, dc,
                w * a + y * c - z * b, w * b + z * a - x * c, w * c + x * b - y * a, -x * a - y * b - z * c,
            ]  # fmt: skip

        return rates

    def _pushed(self, time: float, state: Floats) -> Floats:
        """The angular acceleration from the torque, along the principal axes."""
        if self.torque is None:
            return np.zeros(3)
        torque = self.torque
        if callable(torque):
            in_body = state @ self.frame
            torque = finite_array(torque(time, in_body[:3], Rotation(in_body[3:])), f"the torque at {time:g} s", (3,))
        principal = self.frame[:3, :3] @ torque
        if self.line and abs(principal[0]) > 1e-9 * math.hypot(*principal):
            raise InertiaError("the torque twists a line about itself, where it has no moment; give it a thickness")
        return principal * self.factor / self.moments


def frame_of(axes: Floats) -> Floats:
    """The matrix that takes ω and the attitude's quaternion from the body's coordinates to these axes."""
    frame = np.zeros((7, 7))
    frame[:3, :3], frame[3:, 3:] = axes, _followed_by(Rotation.from_matrix(axes.T).as_quat())
    return frame


def respun(states: Floats, times: Floats, spin: Floats) -> Floats:
    """The states of `Equations.despun`, with the spin put back."""
    if not spin.any():
        return states
    rate = math.hypot(*spin)
    axis, angles, omega, quaternions = spin / rate, rate * times[:, None], states[:, :3], states[:, 3:]
    omega = omega * np.cos(angles) + np.cross(omega, axis) * np.sin(angles) + spin
    half_turned = quaternions @ _followed_by(np.append(axis, 0)).T
    return np.hstack([omega, quaternions * np.cos(angles / 2) + half_turned * np.sin(angles / 2)])


def _followed_by(quaternion: Floats) -> Floats:
    """The matrix that takes q to the product q × `quaternion`."""
    return np.array(compose(np.eye(4), quaternion))


def _is_along(vector: Floats, axis: Floats) -> bool:
    return math.hypot(*vector * (1 - axis)) <= ROUNDING * math.hypot(*vector)
