"""Euler's z-x-z angles along a motion. Whole turns are counted by following the motion between the given times."""

import math
from typing import Protocol

import numpy as np

from inertia.base.arrays import Floats
from inertia.base.errors import InertiaError
from inertia.motion.leaps import Leaps, halves

STEP = 0.4  # radians of turning; over so little, the path of the z axis is nearly straight
_AT_POLE = 1e-10  # radians; nearer than this, φ and ψ turn about one axis and only their sum means anything
_MOST_STEPS = 5e6  # some seconds of work, and under a gigabyte
_WORTH_LEAPING = 2e4  # steps


class Path(Protocol):
    """One motion at all times, and not only at those that were asked for."""

    @property
    def knots(self) -> Floats:
        """Times between which the rate of turning changes little."""

    def resolution(self, times: Floats) -> Floats:
        """The least step to be trusted. A pass by the vertical that it does not resolve goes through the vertical."""

    @property
    def repeat(self) -> tuple[float, Floats] | None:
        """The period, if the motion repeats but for a turn about L; and L in the world."""

    def speeds(self, times: Floats) -> Floats:
        """The rate of turning between each two of the ascending times."""

    def quaternions(self, times: Floats) -> Floats: ...


def euler_angles(times: Floats, quaternions: Floats, path: Path | None) -> Floats:
    """φ, θ, ψ at each time. At time 0 (with no path, the nearest to it), θ is in [0, π] and the others in ±π."""
    if not len(times):
        return np.zeros((0, 3))
    if path is not None and times.all():  # the turns before the first time count too
        return euler_angles(np.append(0, times), np.vstack([path.quaternions(np.zeros(1)), quaternions]), path)[1:]
    grid, first = np.unique(times, return_index=True)
    turns, leaps = quaternions[first], None
    if path is not None and len(grid) > 1:
        if (
            path.repeat
            and path.repeat[0] < np.ptp(grid) / 4
            and path.speeds(grid) @ np.diff(grid) > STEP * _WORTH_LEAPING
        ):
            window = Leaps.window(path.repeat[0])
            leaps = Leaps(path.quaternions, _filled(window, path, np.zeros(len(window) - 1, bool)), path.repeat[1])
        grid, turns = _followed(grid, path, leaps)
        turns[grid.searchsorted(times)] = quaternions

    # (φ + π, −θ, ψ + π) is the same attitude, so φ is followed modulo π. That carries θ on through a pole.
    expected = np.zeros((3, len(grid) - 1)) if leaps is None else leaps.changes(grid, turns)
    (up, down), lean = halves(turns), _lean(turns)
    clear = np.abs(lean) > _AT_POLE
    known = np.maximum.accumulate(np.where(clear, np.arange(len(grid)), clear.argmax()))  # at a pole, φ stays
    phi = _unwrapped(np.where(clear, np.angle(lean), 0)[known], expected[0], math.pi)
    cosine, start = np.abs(up) ** 2 - np.abs(down) ** 2, grid.searchsorted(times[np.abs(times).argmin()])
    phi += math.pi * round((np.angle(lean[known[start]]) * clear.any() - phi[start]) / math.pi)
    theta = np.arctan2(np.abs(lean) * np.sign(np.cos(np.angle(lean) - phi)), cosine)
    theta[start] = abs(theta[start])
    if leaps is None or leaps.tumbles:
        sense = np.sign(np.sin(np.diff(theta))[expected[1] == 0].sum())
        theta = _unwrapped(theta, sense * expected[1], math.tau, start)
    elif leaps.crosses_bottom:
        theta %= math.tau
    psi = np.where(cosine > 0, 2 * np.angle(up) - phi, phi - 2 * np.angle(down))
    psi = _unwrapped(psi - math.tau * round(psi[start] / math.tau), expected[2], math.tau, start)
    if leaps is not None and np.abs(np.diff([phi, psi]) - expected[::2])[:, leaps.over(grid)].max(initial=0) > 0.5:
        raise InertiaError("euler_angles loses count of the turns in rounding; give shorter times, or use `attitude`")
    return np.column_stack([phi, theta, psi])[grid.searchsorted(times)] + 0.0


def _followed(times: Floats, path: Path, leaps: Leaps | None) -> tuple[Floats, Floats]:
    """Times so close that φ changes little from each to the next, but for leaps; and the quaternions at them."""
    grid = np.union1d(times, path.knots[(times[0] < path.knots) & (path.knots < times[-1])])
    if leaps is not None:
        grid = leaps.with_landings(grid)
    grid = _filled(grid, path, np.zeros(len(grid) - 1, bool) if leaps is None else leaps.over(grid))
    turns = path.quaternions(grid)
    found, lean = [(grid, turns)], _lean(turns)
    short = slice(None) if leaps is None else ~leaps.over(grid)
    ends, leans = np.array([grid[:-1], grid[1:]])[:, short], np.array([lean[:-1], lean[1:]])[:, short]
    while True:  # φ swings quickly only where the z axis passes close to the vertical
        clear = np.abs(leans) > _AT_POLE
        quick = np.where(clear.all(axis=0), np.abs(np.angle(leans[1] * leans[0].conj())) > 1, clear.any(axis=0))
        parts = (ends[1] - ends[0]) / np.maximum(path.resolution(ends[0]), 4 * np.spacing(np.abs(ends[0])))
        if not (quick := quick & (parts >= 2)).any():
            break
        at_once = min(int(parts[quick].min()), 64 if quick.sum() < 1000 else 2)  # a call costs as much as many samples
        finer = np.linspace(ends[0, quick], ends[1, quick], at_once + 1)
        found.append((finer.ravel(), path.quaternions(finer.ravel())))
        lean = _lean(found[-1][1]).reshape(finer.shape)
        ends, leans = (np.reshape([each[:-1], each[1:]], (2, -1)) for each in (finer, lean))
    grid, turns = map(np.concatenate, zip(*found, strict=True))
    grid, first = np.unique(grid, return_index=True)
    return grid, turns[first]


def _filled(times: Floats, path: Path, skipped: np.ndarray) -> Floats:
    """The times, with even steps across each gap that is not skipped."""
    parts = np.where(skipped, 1, np.floor(path.speeds(times) * np.diff(times) / STEP) + 1)
    if parts.sum() - len(parts) > _MOST_STEPS:
        raise InertiaError(
            f"euler_angles would have to follow {STEP * parts.sum():.3g} radians of turning, and its limit is "
            f"{STEP * _MOST_STEPS:g}; give fewer or shorter times, or use `attitude`"
        )
    return np.interp(np.arange(parts.sum() + 1), np.append(0, parts.cumsum()), times)


def _lean(quaternions: Floats) -> np.ndarray:
    """sin θ × exp(iφ)."""
    return 2 * halves(quaternions).prod(axis=0)


def _unwrapped(angles: Floats, expected_steps: Floats, period: float, start: int = 0) -> Floats:
    jumps = np.append(0, np.round((np.diff(angles) - expected_steps) / period).cumsum())
    return angles - period * (jumps - jumps[start])
