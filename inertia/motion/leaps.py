"""How far the Euler angles of a free body run on in any number of periods, from a look at only one.

Each of a quaternion's two `halves` is a sum P + M, where P turns forward as the body turns about L, and M backward.
The sum goes around 0 with the longer of the two. Where the other becomes the longer, add the angle between them.
Their lengths repeat in each period, and that angle moves on by a fixed amount, so all periods are summed at once.
"""

import math
from collections.abc import Callable

import numpy as np

from inertia.base.arrays import Floats
from inertia.motion.jacobi import compose

_START = 0.381966  # of a period; any time but a simple one, at which the z axis is often exactly vertical
_LOOKS = 4096  # in a period, for where P and M change places
_SAME_LENGTH = 1e-13  # rounding in a unit quaternion
_TURN = 1 << 64  # angles are summed as whole numbers of this many to a turn


def halves(quaternions: Floats) -> np.ndarray:
    """cos ½θ × exp(i (φ + ψ) / 2) and sin ½θ × exp(i (φ − ψ) / 2)."""
    x, y, z, w = quaternions.T
    return np.array([w + 1j * z, x + 1j * y])


class Leaps:
    """From the `quaternions` at any time, the `times` that resolve the `window`, and L in the world."""

    def __init__(self, quaternions: Callable[[Floats], Floats], times: Floats, momentum: Floats) -> None:
        self._quaternions, self._times, self._period = quaternions, times, times[0] / _START
        self._axis = np.append(momentum / math.hypot(*momentum), 0)
        turns = quaternions(times)
        *vector, scalar = compose(turns[-1], turns[0] * (-1, -1, -1, 1))
        self._advance = 2 * math.atan2(vector @ self._axis[:3], scalar)  # about L, in a period
        self._pairs = self._split(turns)
        # A half whose P and M are always equally long goes through 0 again and again: the z axis crosses a pole.
        self._even = np.ptp(np.abs(self._pairs), axis=1).max(axis=1) < _SAME_LENGTH
        self._absent = np.abs(self._pairs).max(axis=(1, 2)) < _SAME_LENGTH
        self.tumbles, self.crosses_bottom = self._even.all(), self._even[0]

    @staticmethod
    def window(period: float) -> Floats:
        return period * np.linspace(_START, _START + 1, _LOOKS)

    def with_landings(self, times: Floats) -> Floats:
        """The times, and in each long gap the first and the last start of a period."""
        periods = times / self._period - _START
        first, last = np.ceil(periods[:-1]), np.floor(periods[1:])
        return np.union1d(times, (np.array([first, last])[:, last - first > 1] + _START) * self._period)

    def over(self, times: Floats) -> np.ndarray:
        """Which gaps run from the start of one period to that of a much later one."""
        landed = times == (np.round(times / self._period - _START) + _START) * self._period
        return landed[:-1] & landed[1:] & (np.diff(times) > 1.5 * self._period)

    def changes(self, times: Floats, quaternions: Floats) -> Floats:
        """Those of φ, θ and ψ in each gap that is a leap, and 0 in the others. That of θ lacks its sign."""
        gaps = np.flatnonzero(self.over(times))
        first, last = (np.round(times[ends] / self._period - _START) for ends in (gaps, gaps + 1))
        before, after = self._split(quaternions[gaps]), self._split(quaternions[gaps + 1])
        up, down = (self._turning(half, first, last - first, before[half], after[half]) for half in (0, 1))
        up, down = -down if self._absent[0] else up, -up if self._absent[1] else down  # at a pole, φ stays
        changes = np.zeros((3, len(times) - 1))
        changes[:, gaps] = up + down, (last - first) * math.tau * self.tumbles, up - down
        return changes

    def _split(self, quaternions: Floats) -> np.ndarray:
        """For each half, P and M."""
        own, turned = halves(quaternions), halves(np.transpose(compose(self._axis, quaternions.T)))
        return np.stack([own - 1j * turned, own + 1j * turned], axis=1) / 2

    def _turning(self, half: int, first: Floats, counts: Floats, before: np.ndarray, after: np.ndarray) -> Floats:
        """The angle by which a half goes around 0 in `counts` periods from the `first`."""
        from scipy.optimize import brentq

        def pair_at(time: float) -> np.ndarray:
            return self._split(self._quaternions(np.array([time])))[half, :, 0]

        pairs = self._pairs[half]
        steps = np.angle(pairs[:, 1:] * pairs[:, :-1].conj())
        if self._even[half]:
            return counts * steps.sum() / 2
        longer = np.abs(pairs).argmax(axis=0)
        each = math.fsum(np.choose(longer[:-1], steps))
        total = np.angle(after.sum(axis=0) / after[longer[0]]) - np.angle(before.sum(axis=0) / before[longer[0]])
        for index in np.flatnonzero(np.diff(longer)):
            old, new = longer[index : index + 2]
            pair = pair_at(
                brentq(lambda time: np.diff(np.abs(pair_at(time)))[0], *self._times[index : index + 2], xtol=1e-300)
            )
            rest = np.angle(pairs[:, index + 1] / pair)
            each += rest[new] - rest[old]
            angle, advance = np.angle(pair[new] / pair[old]), self._advance * (old - new)
            total += [_sum_of_angles(angle, advance, int(one), int(n)) for one, n in zip(first, counts, strict=True)]
        return total + counts * each


def _sum_of_angles(angle: float, advance: float, first: int, count: int) -> float:
    """The sum of angle + j × advance, each brought within ±π, for `count` values of j from the `first`."""
    step = round(advance / math.tau * _TURN) % _TURN
    start = (round(angle / math.tau * _TURN) + first * step + _TURN // 2) % _TURN
    total = count * (start - _TURN // 2) + step * count * (count - 1) // 2
    # Take away the whole turns. They are the lattice points under a line, which Euclid's algorithm counts.
    turn = _TURN
    while count:
        total -= _TURN * (step // turn * count * (count - 1) // 2 + start // turn * count)
        step, start = step % turn, start % turn
        (count, start), turn, step = divmod(step * count + start, turn), step, turn
    return total / _TURN * math.tau
