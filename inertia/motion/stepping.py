"""Stepping one of SciPy's solvers through given times, without passing over a sudden change in the rates."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable

import numpy as np
from scipy.integrate import DenseOutput, OdeSolver

from inertia.base.arrays import Floats
from inertia.base.errors import InertiaError

Rates = Callable[[float, Floats], list[float]]

# The gaps between times share a budget of looks, evenly and also by length, so a long one among many is not neglected.
_FEWEST_LOOKS, _MOST_LOOKS, _LOOK_BUDGET = 2, 32, 4000
_SURPRISE = 300  # times the tolerance; a smooth step's interpolant misses the rates by less
_SLOPE_SPAN = 1e-5  # of a step, for the central difference that gives the interpolant's slope
_SLOPE_ROUNDING = 1e-11  # what that difference can resolve


def states_at(
    times: Floats,
    rates: Rates,
    state: Floats,
    method: type[OdeSolver],
    rtol: float,
    max_step: float,
    done: Callable[[float], None],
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

        solver = method(
            local_rates if start else rates, 0.0, state, goal - start, rtol=rtol, atol=rtol / 100, max_step=max_step
        )
        while solver.status == "running":
            message = solver.step()
            if solver.status == "failed":
                if now == start:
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
            done(now)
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
