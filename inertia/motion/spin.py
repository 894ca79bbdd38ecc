"""Torque-free motion in closed form."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from inertia.base.arrays import Floats, finite_array
from inertia.base.errors import InertiaError
from inertia.base.threads import map_blocks
from inertia.bodies.body import Body, mass_properties
from inertia.kernels.spin import evolve, evolve_compiled
from inertia.kernels.switch import choose
from inertia.motion.motion import Motion
from inertia.motion.top import axes_of, top_of

_BLOCK = 1 << 14  # samples in one call of the kernel
_SET_UP = 8  # a state's set-up costs about as much as this many samples
_LARGE = 1_000_000  # samples; a state counts as 300, so a fit or a sweep over states gets there too
_LONGEST_TURN = 1e15  # radians; rounding then moves the phase by some tenths of a radian


def spin(body: Body, omega: ArrayLike, times: ArrayLike, *, attitude: Any = None) -> Motion:
    """The free motion of a body, from the exact solution of Euler's equations.

    `omega` is the angular velocity at time 0, in rad/s and the body's coordinates; n rows give n motions. `times` is
    one time or a list, in any order and of either sign. `attitude` is the SciPy `Rotation` from body to world at
    time 0, or one for each row of `omega`.

    >>> from inertia import MassProperties
    >>> book = MassProperties.from_tensor(np.diag([1, 2, 2.5]))
    >>> motion = spin(book, [0, 1, 1e-6], np.linspace(0, 200, 501))
    >>> motion.omega.shape, motion.flip_times.round(1)
    ((501, 3), array([ 33.3,  99.9, 166.4]))
    """
    properties = mass_properties(body)
    constants, axes = np.array(top_of(properties)), axes_of(properties)
    omega, times, states = checked_start(omega, times, attitude)
    if _largest(omega) * _largest(times) > _LONGEST_TURN:
        raise InertiaError(
            f"the angle turned, omega × times, is past {_LONGEST_TURN:g} radians, where rounding leaves no digit of "
            f"the phase; give shorter times, within {_LONGEST_TURN / _largest(omega):.3g} s of 0"
        )

    count, samples = omega.size // 3, times.size
    instants = times.reshape(samples)
    rates, quaternions, periods = np.empty((count, samples, 3)), np.empty((count, samples, 4)), np.empty((count, 3))
    fill = choose(evolve, evolve_compiled, count * (samples + 300), _LARGE)

    def fill_states(rows: slice) -> None:
        def fill_times(run: slice) -> None:
            outputs = [series[rows, run].reshape(rows.stop - rows.start, -1) for series in (rates, quaternions)]
            with np.errstate(all="ignore"):  # a period may be infinite, and a line may have no momentum
                fill(constants, axes, states[rows], instants[run], *outputs, periods[rows])

        # Only a lone state has more than one run, so each block is contiguous. With no times, periods are still due.
        map_blocks(fill_times, max(samples, 1), _BLOCK)

    map_blocks(fill_states, count, max(_BLOCK // (samples + _SET_UP), 1))
    shape = omega.shape[:-1] + times.shape
    period, precession_period, nearest_flip = periods[0].tolist() if omega.ndim == 1 else periods.T.copy()
    return Motion(
        properties,
        times,
        rates.reshape(*shape, 3),
        quaternions.reshape(*shape, 4),
        period,
        precession_period,
        nearest_flip,
    )


def checked_start(omega: ArrayLike, times: ArrayLike, attitude: Any) -> tuple[Floats, Floats, Floats]:
    """ω and the times as arrays, and for each motion a row of ω and the attitude's quaternion."""
    omega, times = finite_array(omega, "omega"), finite_array(times, "times")
    if omega.ndim not in (1, 2) or omega.shape[-1] != 3:
        raise InertiaError(f"omega must have shape (3,), or (n, 3) for n motions, not {omega.shape}")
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
