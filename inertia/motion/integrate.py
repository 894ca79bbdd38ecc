"""Euler's equations by numerical integration, for what the closed form cannot cover."""

import math
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from functools import partial
from operator import getitem
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import integrate
from scipy.integrate import DenseOutput, OdeSolver

from inertia.base.arrays import Floats, finite_array, positive_number
from inertia.base.errors import InertiaError
from inertia.base.progress import progress
from inertia.motion.equations import Equations, Rates, Torque, respun
from inertia.motion.motion import Motion
from inertia.motion.spin import checked_start
from inertia.motion.start import checked_dissipation, checked_gravity
from inertia.motion.steps import Steps
from inertia.motion.top import Spinnable, body_and_pivot, held_at

METHODS = ("DOP853", "RK45", "RK23", "Radau", "BDF", "LSODA")
MOST_RADIANS = 1e6  # some minutes of work

# The gaps between times share a budget of looks, evenly and also by length, so a long one among many is not neglected.
_FEWEST_LOOKS, _MOST_LOOKS, _LOOK_BUDGET = 2, 32, 4000
_SURPRISE = 300  # times the tolerance; a smooth step's interpolant misses the rates by less
_SLOPE_SPAN = 1e-5  # of a step, for the central difference that gives the interpolant's slope
_SLOPE_ROUNDING = 1e-11  # what that difference can resolve
_JACOBIAN_STEP = 1e-8  # the root of the rounding error, as the solver's state is of order 1

# One jump of the torque takes the solver some tens of short steps. After 300 in a row, it is going back and forth.
_STEPS_PER_LOOK, _MOST_STUCK_LOOKS = 10, 30
_CRAWL = 1e-3  # of the whole time, between two looks; a faster solver arrives within seconds anyway
_JUMP_REACH = 300  # times the tolerance; a solver that is stuck stays nearer to the jump than this


def integrate_spin(
    body: Spinnable,
    omega: ArrayLike,
    times: ArrayLike,
    *,
    attitude: Any = None,
    torque: Torque | ArrayLike | None = None,
    dissipation: float = 0.0,
    pivot: ArrayLike | None = None,
    gravity: float | None = None,
    rotor: ArrayLike | None = None,
    method: str = "DOP853",
    rtol: float = 1e-11,
    max_step: float | None = None,
) -> Motion:
    """Follow a body with a torque, internal friction, gravity or a rotor, by numerical integration.

    With none of these, it gives the same motion as `spin`. The work grows with the angle turned, and more than a
    million radians is refused.

    Parameters
    ----------
    body : body, About or array_like
        Any body, three moments about x, y and z, or a 3 × 3 tensor. ``body.about(point)`` is a body held at that point.
    omega : array_like of shape (3,) or (n, 3)
        The angular velocity at time 0, in rad/s and in the body's coordinates. n rows give n motions.
    times : float or array_like
        In seconds, in any order and of either sign.
    attitude : scipy.spatial.transform.Rotation, optional
        The rotation from the body to the world at time 0, or one for each row of `omega`. By default the two agree.
    torque : callable or array_like of shape (3,), optional
        A function ``torque(time, omega, attitude)``, or a constant vector. The torque is in the body's coordinates,
        and in N·m for an SI body. ``attitude.inv().apply(v)`` turns a vector of the world into those coordinates.
        The solver calls the function at each of `times` and between them, so put one time inside each short pulse.
    dissipation : float, optional
        Internal friction, as a pure number ε from 0 to 1. It keeps L, and takes energy at ``ε |L × ω|² / |L|``.
    pivot : array_like of shape (3,), optional
        A point of the body that is held still. The torque, L and the energy are then about that point.
    gravity : float, optional
        The strength of gravity along the world's −z, such as 9.81 m/s². It needs a `pivot`.
    rotor : array_like of shape (3,), optional
        The constant angular momentum of wheels inside the body, relative to it and in its coordinates. The body's
        tensor must include the wheels.
    method : {"DOP853", "RK45", "RK23", "Radau", "BDF", "LSODA"}, optional
        The solver, as in SciPy's ``solve_ivp``.
    rtol : float, optional
        The solver's relative tolerance, from 3e-14 to under 1.
    max_step : float, optional
        The longest step, in seconds. With a torque function, the default is a hundredth of the whole time. If you do
        not know when a pulse comes, make it shorter than the pulse.

    Returns
    -------
    Motion
        Its periods and flips are None.

    Raises
    ------
    InertiaError
        If the torque jumps back and forth, as dry friction does when the body stops. The message gives the time.

    Examples
    --------
    A pencil that spins about its length loses energy, but keeps its angular momentum.

    >>> motion = integrate_spin([1, 10, 10], omega=[10, 0.01, 0], times=[0, 30], dissipation=0.1)
    >>> motion.energy.round(2), np.linalg.norm(motion.angular_momentum, axis=1).round(2)
    (array([50.,  5.]), array([10., 10.]))
    """
    own, pivot = body_and_pivot(body, "integrate_spin", pivot)
    properties = own.mass_properties
    omega, times, states = checked_start(omega, times, attitude)
    gravity, rotor = checked_gravity(gravity, pivot), None if rotor is None else finite_array(rotor, "rotor", (3,))
    weight = np.zeros(3) if pivot is None else gravity * properties.mass * (properties.center_of_mass - pivot)
    wheels = np.zeros(3) if rotor is None else rotor
    equations = Equations.of(held_at(properties, pivot), weight, wheels, torque, checked_dissipation(dissipation))
    known = {name.casefold(): name for name in METHODS}
    if str(method).casefold() not in known:
        raise InertiaError(f"unknown method {method!r}; choose one of {', '.join(METHODS)}")
    if not 3e-14 <= positive_number(rtol, "rtol") < 1:
        raise InertiaError(f"rtol must be from 3e-14 to under 1, not {rtol:g}")
    instants, order = np.unique(times, return_inverse=True)
    span = float(instants.max(initial=0) - instants.min(initial=0))
    if max_step is not None:
        max_step = positive_number(max_step, "max_step")
    else:
        # Between pulses of torque nothing warns the solver, and its steps would grow past the next one.
        max_step = span / 100 if callable(torque) else math.inf

    starts = [equations.despun(state) for state in states @ equations.frame.T]
    work = span * sum(each.pace(state) + 1 / max_step for each, state, _ in starts) if span else 0.0
    if not work <= MOST_RADIANS:
        raise InertiaError(
            f"this is as much work as {work:.3g} radians of turning, and the limit is {MOST_RADIANS:g}; "
            "give a shorter time. Free motion has no such limit"
        )
    series = np.repeat(states[:, None], len(instants), axis=1)
    paths = []
    with progress("Integrating", span * len(states)) as done:
        finished = 0.0
        for (each, state, spin), rows in zip(starts, series, strict=True):
            taken = [np.append(0, state)]
            for run in (np.flatnonzero(instants > 0), np.flatnonzero(instants < 0)[::-1]):
                if len(run):
                    found, steps = _solve(
                        each, state, instants[run], known[method.casefold()], rtol, max_step, done, finished
                    )
                    taken.append(steps)
                    rows[run] = respun(found, instants[run], spin) @ equations.frame
                    finished += abs(instants[run[-1]])
            paths.append(Steps(np.vstack(taken), equations.frame, spin))
    series = series[:, order.ravel()].reshape(*omega.shape[:-1], *times.shape, 7)
    quaternions = series[..., 3:] / np.linalg.norm(series[..., 3:], axis=-1, keepdims=True)
    return Motion(
        properties,
        times,
        series[..., :3].copy(),
        quaternions,
        pivot=pivot,
        gravity=gravity,
        rotor=rotor,
        _path=partial(getitem, paths),
    )


def _solve(
    equations: Equations,
    state: Floats,
    times: Floats,
    method: str,
    rtol: float,
    max_step: float,
    done: Callable[[float], None],
    finished: float,
) -> tuple[Floats, Floats]:
    """The states at times that lead away from 0; and a row of the time and the state for each step."""
    # The solver's time ascends, in a unit of the motion's own, so that no tolerance depends on the second.
    unit = math.copysign(1 / (equations.pace(state) + 1 / abs(times[-1])), times[-1])
    scale, steps = np.array([unit] * 3 + [1.0] * 4), times / unit
    rates = equations.rates(unit)

    def checked_rates(time: float, scaled: Floats) -> list[float]:
        if not math.hypot(*scaled[:3]) * abs(steps[-1] - time) < 100 * MOST_RADIANS:
            raise InertiaError(f"the spin runs away at {time * unit:g} s; check the torque's size and sign")
        return rates(time, scaled)

    taken, stuck = array("d"), 0

    def refuse_jump(time: float, scaled: Floats) -> None:
        if _at_jump(rates, time, scaled, rtol):
            raise InertiaError(
                f"integrate_spin is stuck at {time * unit:.5g} s, where the torque jumps back and forth, as dry "
                "friction does when the body stops; end the times before that, or smooth the jump, for example "
                "with np.tanh(omega / 0.001) in place of np.sign(omega)"
            )

    def stepped(time: float, scaled: Floats) -> None:
        nonlocal stuck
        taken.extend([time, *scaled.tolist()])
        done(finished + time * abs(unit))
        if callable(equations.torque) and len(taken) % (8 * _STEPS_PER_LOOK) == 0:
            crawls = time - taken[-8 * _STEPS_PER_LOOK] < _CRAWL * steps[-1]
            stuck = stuck + 1 if crawls and _at_jump(rates, time, scaled, rtol) else 0
            if stuck == _MOST_STUCK_LOOKS:
                refuse_jump(time, scaled)

    found = _states_at(
        steps,
        rates if equations.torque is None else checked_rates,
        state * scale,
        getattr(integrate, method),
        rtol,
        max_step / abs(unit),
        stepped,
        refuse_jump,
        watch=callable(equations.torque),
    )
    return found / scale, np.reshape(taken, (-1, 8)) * np.append(unit, 1 / scale)


def _at_jump(rates: Rates, time: float, state: Floats, rtol: float) -> bool:
    """Whether the rates jump next to this state. If they are smooth, twice the distance changes them twice as much."""
    heading = np.array(rates(time, state))
    nudge = heading * _JUMP_REACH * rtol * np.abs(state).max() / (np.abs(heading).max() or 1)
    near, far = (math.dist(rates(time, state + n * nudge)[:3], rates(time, state - n * nudge)[:3]) for n in (1, 2))
    return near > 0.75 * far


def _jacobian(rates: Rates, time: float, state: Floats) -> Floats:
    """The median of three slopes side by side. One across a jump is so steep that a solver would accept any step."""
    nudges = np.multiply.outer(_JACOBIAN_STEP * np.eye(len(state)), [-1.5, -0.5, 0.5, 1.5]).swapaxes(1, 2)
    values = [[rates(time, state + nudge) for nudge in line] for line in nudges]
    return np.median(np.diff(values, axis=1), axis=1).T / _JACOBIAN_STEP


def _states_at(
    times: Floats,
    rates: Rates,
    state: Floats,
    method: type[OdeSolver],
    rtol: float,
    max_step: float,
    stepped: Callable[[float, Floats], None],
    failed: Callable[[float, Floats], None],
    *,
    watch: bool,
) -> Floats:
    """The states at ascending positive times, from `state` at time 0.

    A solver sees the rates only where it steps. With `watch`, they are also taken at and between the times, and a
    step that they contradict is taken again, to end there. That costs far less than ending a step at every time.
    """
    looks = _subdivided(times) if watch else times[:0]
    found = np.empty((len(times), len(state)))
    now, goal, filled = 0.0, times[-1], 0
    while filled < len(times):
        # Each solver counts time from its own start, where it can take the minute steps that a jump in rates needs.
        start = now

        def local_rates(time: float, state: Floats, start: float = start) -> list[float]:
            return rates(start + time, state)

        options: dict[str, Any] = {"rtol": rtol, "atol": rtol / 100, "max_step": max_step}
        if watch and method in (integrate.BDF, integrate.Radau, integrate.LSODA):
            options["jac"] = partial(_jacobian, local_rates)
        solver = method(local_rates if start else rates, 0.0, state, goal - start, **options)
        while solver.status == "running":
            message = solver.step()
            if solver.status == "failed":
                if now == start:
                    failed(now, state)
                    raise InertiaError(f"the integration failed ({message}); check that the torque stays finite")
                break
            end = goal if solver.status == "finished" else min(start + solver.t, goal)
            passed = looks[bisect_right(looks, now) : bisect_left(looks, end)]
            reached = int(times.searchsorted(end, "right"))
            if len(passed) or reached > filled:
                path = solver.dense_output()
                if len(passed) and (surprises := passed[_contradicted(path, local_rates, passed - start, rtol)]).size:
                    goal = surprises[0]
                    break
                found[filled:reached], filled = path(times[filled:reached] - start).T, reached
            now, state = end, solver.y.copy()
            stepped(now, state)
        if now == goal:
            goal = times[-1]
    return found


def _subdivided(times: Floats) -> Floats:
    """The times, and even steps across the gap before each."""
    gaps = np.diff(times, prepend=0)
    each = min(max(_LOOK_BUDGET // len(times), _FEWEST_LOOKS), _MOST_LOOKS)
    parts = np.maximum(each, np.round(gaps / times[-1] * min(_LOOK_BUDGET, 4 * len(times)))).astype(int)
    steps_back = np.repeat(parts.cumsum(), parts) - np.arange(1, parts.sum() + 1)
    return np.unique(np.repeat(times, parts) - steps_back * np.repeat(gaps / parts, parts))


def _contradicted(path: DenseOutput, rates: Rates, times: Floats, rtol: float) -> np.ndarray:
    """Whether the rates at each time differ from the slope of the step's path by more than the tolerance explains."""
    step = path.t_max - path.t_min
    nudge = np.maximum(_SLOPE_SPAN * step, np.spacing(times))
    before, after = times - nudge, times + nudge
    states, slopes = path(times).T, ((path(after) - path(before)) / (after - before)).T
    misses = np.abs([rates(time, state) for time, state in zip(times.tolist(), states, strict=True)] - slopes)
    return misses.max(axis=1) * step > _SURPRISE * max(rtol, _SLOPE_ROUNDING) * np.abs(states).max(axis=1)
