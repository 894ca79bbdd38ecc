"""Finding the flights in a recording, and a first tensor.

Between any two times of a flight, Euler's equations give Δ(I ω) + ∫ ω × I ω dt = 0. That is linear in I, so the
tensor is an eigenvector, with no search. What is left over is the impulse of a hand, a floor or the air.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from inertia.base.arrays import Floats, Ints
from inertia.gyroscope.recording import Recording, runs_of

# Lengths of time are angles turned, in radians.
_IMPULSE_STEP = 1.0  # over which each impulse is taken
_WINDOWS = (5.0, 10.0, 20.0)  # in which a tensor is sought
_SHORTEST = 5.0  # flight
FEWEST = 12  # samples in a flight
# Impulses are shares of L in one step. A throw's is about 0.3, and the air's under 0.01.
_QUIET, _LOUD = 0.04, 0.15
_JUMP = 0.15  # in |L| across clipped samples, past which something was hit
_LEAST_WOBBLE = 0.01  # radians by which ω must wander in the body
_TRIED = 8  # tensors from each recording

# An orthonormal basis of the symmetric matrices.
_BASIS = np.zeros((6, 3, 3))
_BASIS[range(6), (0, 1, 2, 0, 0, 1), (0, 1, 2, 1, 2, 2)] = 1
_BASIS += _BASIS.mT
_BASIS /= np.linalg.norm(_BASIS, axis=(1, 2), keepdims=True)


@dataclass(frozen=True, eq=False)
class Stretch:
    """The samples `first` to `stop` − 1 of a recording."""

    recording: Recording
    first: int
    stop: int

    @property
    def rows(self) -> slice:
        return slice(self.first, self.stop)

    @property
    def kept(self) -> Ints:
        """Those that are not clipped."""
        return self.first + np.flatnonzero(~self.recording.clipped[self.rows])

    @property
    def wobble(self) -> float:
        """The rms angle by which ω strays from its mean direction."""
        kept = self.kept
        directions = self.recording.omega[kept] / np.maximum(self.recording.speed[kept, None], 1e-300)
        return float(np.sqrt(directions.var(axis=0).sum()))

    def cut_out(self) -> Recording:
        return replace(self.recording, times=self.recording.times[self.rows], omega=self.recording.omega[self.rows])

    def widened(self, angle: float) -> "Stretch":
        """As far each way as it would turn by this angle at its mean speed."""
        times = self.recording.times
        margin = angle / self.recording.speed[self.rows].mean()
        first, stop = np.searchsorted(times, [times[self.first] - margin, times[self.stop - 1] + margin])
        return replace(self, first=int(first), stop=int(stop))


class Guess(NamedTuple):
    tensor: Floats  # its six parts in `_BASIS`
    impulse: float  # rms, in the window that gave it


class Balance:
    """Euler's equations over one step from each sample, as matrices that act on a tensor's six parts."""

    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        omega, turned, count = recording.omega, recording.turned, len(recording.times)
        self.momenta = np.einsum("kij,nj->nik", _BASIS, omega)
        torques = np.cross(omega[:, :, None], self.momenta, axis=1)
        totals = self.momenta.copy()
        totals[1:] += np.cumsum((torques[1:] + torques[:-1]) * np.diff(recording.times)[:, None, None] / 2, axis=0)
        # A step ends early at a clipped sample or a gap in the log, across which the integral is not known.
        blind = recording.clipped | np.append(recording.clipped[1:] | (np.diff(turned) > 1.5 * _IMPULSE_STEP), True)
        next_blind = np.minimum.accumulate(np.where(blind, np.arange(count), count)[::-1])[::-1]
        self.ends = np.minimum(np.searchsorted(turned, turned + _IMPULSE_STEP), next_blind).clip(np.arange(count))
        self.seen = ~blind
        self.impulses = totals[self.ends] - totals

    def guesses(self) -> list[Guess]:
        """The tensors of the windows that determine one best, from different parts of the recording."""
        turned = self.recording.turned
        marks = np.unique(np.searchsorted(turned, np.linspace(0, turned[-1], min(int(2 * turned[-1]), len(turned)))))
        firsts = np.tile(marks, len(_WINDOWS))
        stops = np.searchsorted(turned, np.add.outer(_WINDOWS, turned[marks]).ravel())
        enough = _sums(self.seen, firsts, stops) >= FEWEST
        enough &= turned[-1] - turned[firsts] >= _SHORTEST
        firsts, stops = firsts[enough], stops[enough]
        squares, parts = np.linalg.eigh(_sums(self.impulses.mT @ self.impulses, firsts, stops))
        tensors = parts[:, :, 0] * np.sign(parts[:, :3, 0].sum(axis=1, keepdims=True))
        sizes = _sums(self.momenta.mT @ self.momenta * self.seen[:, None, None], firsts, stops)
        sizes = np.einsum("ni,nij,nj->n", tensors, sizes, tensors).clip(1e-300)
        impulse, rival = np.sqrt(squares[:, :2].T.clip(0) / sizes)
        merit = np.where(_is_possible(tensors) & (impulse < _LOUD), rival / (impulse + 1e-4), 0)
        found: list[Guess] = []
        while len(found) < _TRIED and merit.max(initial=0) > 0:
            best = merit.argmax()
            found.append(Guess(tensors[best], impulse[best]))
            merit[(firsts < stops[best]) & (stops > firsts[best])] = 0
        return found

    def flights(self, tensor: Floats, noise: float) -> list[Stretch]:
        """The stretches in which this tensor needs no torque, a little short at each end."""
        recording, turned = self.recording, self.recording.turned
        sizes = np.hypot.reduce(self.momenta @ tensor, axis=1).clip(1e-100)
        shares = np.minimum(np.hypot.reduce(self.impulses @ tensor, axis=1) / sizes, 1)
        # Each sample is judged by the steps that cover it.
        firsts = np.searchsorted(turned, turned - _IMPULSE_STEP).clip(max=np.arange(len(turned)) - 1).clip(0)
        stops = np.arange(len(turned)) + 1
        squares = _sums(shares**2, firsts, stops) / _sums(self.seen, firsts, stops).clip(1)
        free = squares < np.clip(3 * noise, _QUIET, _LOUD) ** 2
        for first, stop in runs_of(~self.seen):
            before, after = sizes[first], sizes[min(stop, len(sizes) - 1)]
            if abs(after - before) > _JUMP * before or not recording.clipped[first : stop + 1].any():
                free[first:stop] = False
        stretches = []
        for first, stop in runs_of(free):
            stretch = Stretch(recording, first, stop)
            if turned[stop - 1] - turned[first] >= _SHORTEST and len(kept := stretch.kept) >= FEWEST:
                stretches.append(Stretch(recording, kept[0], kept[-1] + 1))
        # Steady spin, in the air or on a table, suits any tensor that has that axis.
        return [stretch for stretch in stretches if stretch.wobble > _LEAST_WOBBLE]

    def squares(self, stretch: Stretch) -> Floats:
        """The quadratic form of the impulses within a stretch."""
        impulses = self.impulses[stretch.rows][self.ends[stretch.rows] < stretch.stop].reshape(-1, 6)
        return impulses.T @ impulses


def find_flights(recordings: Sequence[Recording]) -> tuple[Floats, list[Stretch]]:
    """The tensor that explains the most tumbling, and its flights."""
    balances = {recording: Balance(recording) for recording in recordings}
    guesses = {recording: balance.guesses() for recording, balance in balances.items()}
    noises = {recording: found[0].impulse if found else 0 for recording, found in guesses.items()}

    def flights_of(tensor: Floats) -> list[Stretch]:
        return [flight for each in recordings for flight in balances[each].flights(tensor, noises[each])]

    tensors = [guess.tensor for rank in range(_TRIED) for found in guesses.values() for guess in found[rank : rank + 1]]
    flights = max(map(flights_of, tensors[: 2 * _TRIED]), key=_tumbling, default=[])
    if not flights:
        return np.eye(3), []
    tensor = _least(sum(balances[flight.recording].squares(flight) for flight in flights))
    return np.tensordot(tensor, _BASIS, 1), max(flights_of(tensor), flights, key=_tumbling)


def tensor_of_flights(flights: Sequence[Stretch]) -> Floats | None:
    """The tensor that needs the least torque in these stretches, if a body could have it."""
    tensor = _least(sum(Balance(flight.recording).squares(flight) for flight in flights))
    return np.tensordot(tensor, _BASIS, 1) if _is_possible(tensor) else None


def _is_possible(tensors: Floats) -> np.ndarray:
    """With room to spare, as noise and drag put a flat body a little outside the triangle inequality."""
    small, middle, large = np.linalg.eigvalsh(np.tensordot(tensors, _BASIS, 1)).T
    return (small > 0) & (small + middle > 0.85 * large)


def _least(squares: Floats | int) -> Floats:
    parts = np.linalg.eigh(squares)[1][:, 0]
    return parts if parts[:3].sum() > 0 else -parts


def _tumbling(flights: Sequence[Stretch]) -> float:
    return sum(flight.wobble * np.ptp(flight.recording.turned[flight.rows]) for flight in flights)


def _sums(values: np.ndarray, firsts: Ints, stops: Ints) -> Floats:
    totals = np.cumsum(np.insert(values, 0, 0, axis=0), axis=0)
    return totals[stops] - totals[firsts]
