"""Torque-free motion in closed form."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from inertia.base.arrays import Floats, Ints, finite_array, in_words
from inertia.base.errors import InertiaError
from inertia.base.threads import map_blocks
from inertia.bodies.composite import MassProperties
from inertia.kernels.switch import choose
from inertia.mass.principal import ROUNDING
from inertia.motion.jacobi import ORBIT_RECORD, sample, sample_compiled, steady_turns
from inertia.motion.motion import Motion
from inertia.motion.orbit import is_hyperbolic, orbit_through, past_separatrix
from inertia.motion.top import Spinnable, Top, body_and_pivot, held_at, top_of

_SPIN_BLOCK = 1 << 14  # states that are set up together, or samples that are taken together
_SAMPLES_PER_SECOND = 2e7  # that the twin saves
_LONGEST_TURN = 1e15  # radians; rounding then moves the phase by some tenths of a radian
_FRAMES = np.array(
    [[[0.0, 0, 1], [0, -1, 0], [1, 0, 0]], np.eye(3)]
)  # a, b and c when ω circles the first axis or the last


def spin(body: Spinnable, omega: ArrayLike, times: ArrayLike, *, attitude: Any = None) -> Motion:
    """Follow a body that turns with no torque, by the exact solution of Euler's equations.

    There is no step size and no drift, and a far time costs the same as a near one.

    Parameters
    ----------
    body : body, About or array_like
        Any body, three moments about x, y and z, or a 3 × 3 tensor. ``body.about(point)`` is a body held at that point.
    omega : array_like of shape (3,) or (n, 3)
        The angular velocity at time 0, in rad/s and in the body's coordinates. n rows give n motions.
    times : float or array_like
        In seconds, in any order and of either sign. The angle turned must be under 1e15 radians.
    attitude : scipy.spatial.transform.Rotation, optional
        The rotation from the body to the world at time 0, or one for each row of `omega`. By default the two agree.

    Returns
    -------
    Motion
        ω and the attitude at each time, with the periods and the flips.

    Notes
    -----
    A diagonal tensor is used as it is, with nudges down to 1e-300 of the rate. Any other tensor has rounding errors in
    its axes and moments. A component of ω under 4e-15 of the whole then counts as zero, and so does a difference of
    moments under 4e-15 of the largest. So a spin of ``rate * body.principal_axes[1]`` stays on the middle axis.

    Mass on a line turns as a very thin top does. Mass at one point is refused.

    Examples
    --------
    >>> motion = spin([1, 2, 2.5], omega=[0, 1, 1e-6], times=np.linspace(0, 200, 501))
    >>> motion.omega.shape, motion.flip_times.round(1)
    ((501, 3), array([ 33.3,  99.9, 166.4]))
    """
    own, pivot = body_and_pivot(body, "spin")
    held = held_at(own.mass_properties, pivot)
    top = top_of(held)
    omega, times, states = checked_start(omega, times, attitude)
    if _largest(omega) * _largest(times) > _LONGEST_TURN:
        raise InertiaError(
            f"the angle turned, omega × times, is past {_LONGEST_TURN:g} radians, where rounding leaves no digit of "
            f"the phase; give shorter times, within {_LONGEST_TURN / _largest(omega):.3g} s of 0"
        )

    count, samples = omega.size // 3, times.size
    rates, quaternions, periods = np.empty((count, samples, 3)), np.empty((count, samples, 4)), np.empty((count, 3))
    loop = choose(sample, sample_compiled, count * (samples + 1) / _SAMPLES_PER_SECOND)

    def solve_block(rows: slice) -> None:
        _solve(top, states[rows], times.reshape(samples), loop, rates[rows], quaternions[rows], periods[rows])

    map_blocks(solve_block, count, _SPIN_BLOCK)
    shape = omega.shape[:-1] + times.shape
    period, precession_period, nearest_flip = periods[0].tolist() if omega.ndim == 1 else periods.T.copy()
    return Motion(
        own.mass_properties,
        times,
        rates.reshape(*shape, 3),
        quaternions.reshape(*shape, 4),
        period,
        precession_period,
        nearest_flip,
        pivot,
        _path=partial(_FreePath, held, states),
    )


class _FreePath:
    """One of the motions from these states, as `euler_angles` follows it."""

    knots = np.zeros(0)

    def __init__(self, body: MassProperties, states: Floats, index: int) -> None:
        from scipy.spatial.transform import Rotation

        self._from_start = partial(spin, body, states[index, :3], attitude=Rotation(states[index, 3:]))
        period = float(np.asarray(self._from_start([]).period))
        some = self._from_start(np.linspace(0, period if math.isfinite(period) else 0, 17))
        speed = float(np.hypot.reduce(some.omega, axis=1).max())
        steady = speed and some.omega_momentum_angle.max() < ROUNDING
        self._speed, self.repeat = speed, (math.tau / speed if steady else period, some.world_angular_momentum[0])

    def resolution(self, times: Floats) -> Floats:
        return np.full(len(times), 1e-9 / (self._speed or 1))  # the solution is exact but for rounding

    def speeds(self, times: Floats) -> Floats:
        return np.full(len(times) - 1, self._speed)

    def quaternions(self, times: Floats) -> Floats:
        return self._from_start(times).quaternions


@np.errstate(all="ignore")  # a period may be infinite, and a line may have no momentum
def _solve(
    top: Top, states: Floats, times: Floats, loop: Callable[..., None], omega: Floats, turns: Floats, periods: Floats
) -> None:
    """Sort the states by the kind of their motion, and fill in the samples and the periods of each kind at once."""
    columns = states.T.copy() if len(states) > 1 else states[0]  # NumPy is far quicker on numbers than on short arrays
    scale = 2.0 ** (np.frexp(np.abs(columns[:3]).max(axis=0))[1] - 1)  # brings any speed near 1, and changes no digit
    principal = top.axes @ (columns[:3] / scale)
    speed = np.sqrt(np.add.reduce(principal * principal))
    principal[np.abs(principal) <= top.noise * speed] = 0
    w0, w1, w2 = principal

    excess = past_separatrix(top, w0, w2)
    about_largest = (excess >= 0) & (top.upper_gap > 0)
    circling = (np.where(about_largest, w2, w0) != 0) & (top.lower_gap + top.upper_gap > 0)
    kinds = np.where(circling, about_largest + 2 * is_hyperbolic(top, w0, w1, w2), -1).ravel()

    periods[:] = math.inf
    for kind in set(kinds.tolist()) - {-1}:
        rows = (kinds == kind).nonzero()[0]
        some = (..., rows) if len(states) > 1 else ()
        frame, hyperbolic = _FRAMES[kind % 2], kind // 2
        orbit, (periods[rows, 0], periods[rows, 1], periods[rows, 2]) = orbit_through(
            top, frame @ principal[some], excess[some], scale[some], about_largest=kind % 2, hyperbolic=hyperbolic
        )
        records = np.array([*orbit, *columns[3:][some]]).T.ravel().view(ORBIT_RECORD)
        _sample_in_blocks(partial(loop, (frame @ top.axes).ravel(), hyperbolic), records, times, rows, omega, turns)

    # ω stays as it is where it has no axis to circle, or lies on that axis.
    rows = (~circling | ((w1 == 0) & ((w0 == 0) | (w2 == 0)))).ravel().nonzero()[0]
    if len(rows):
        periods[:, 1] = np.where(circling, periods[:, 1], math.tau / (speed * scale))
        omega[rows] = states[rows, None, :3]
        turns[rows] = steady_turns(states[rows], np.ravel(speed * scale)[rows], times)


def _sample_in_blocks(
    loop: Callable[..., None], records: Any, times: Floats, rows: Ints, omega: Floats, turns: Floats
) -> None:
    def sample_some(some: slice) -> None:
        def sample_run(run: slice) -> None:
            places = rows[some] * len(times) + run.start
            loop(records[some], times[run], places, omega.reshape(-1, 3), turns.reshape(-1, 4))

        map_blocks(sample_run, len(times), _SPIN_BLOCK)

    map_blocks(sample_some, len(rows), _SPIN_BLOCK // (len(times) + 1) + 1)


def checked_start(omega: ArrayLike, times: ArrayLike, attitude: Any) -> tuple[Floats, Floats, Floats]:
    """ω and the times as arrays, and for each motion a row of ω and the attitude's quaternion."""
    omega, times = finite_array(omega, "omega"), finite_array(times, "times")
    if omega.ndim not in (1, 2) or omega.shape[-1] != 3:
        raise InertiaError(
            f"omega must be a list of 3 numbers, or n such rows for n motions, not {in_words(omega.shape)}"
        )
    if times.ndim > 1:
        raise InertiaError(f"times must be one number or a flat list, not of shape {times.shape}")
    states = np.empty((omega.size // 3, 7))
    states[:, :3], states[:, 3:] = omega, _start_quaternions(attitude, len(states))
    return omega, times, states


def _largest(values: Floats) -> float:
    return float(max(values.max(initial=0), -values.min(initial=0)))


def _start_quaternions(attitude: Any, count: int) -> ArrayLike:
    if attitude is None:
        return 0.0, 0.0, 0.0, 1.0
    if not hasattr(attitude, "as_quat"):
        raise InertiaError(
            "attitude must be a SciPy Rotation; make one with Rotation.from_quat or Rotation.from_matrix"
        )
    quaternions = finite_array(attitude.as_quat(), "attitude")
    if quaternions.shape not in ((4,), (1, 4), (count, 4)):
        raise InertiaError(f"attitude must be one rotation, or one for each omega, not {quaternions.size // 4}")
    return quaternions
