"""Least squares of the exact spin against the flights, with room for the air.

A flight is a chain of exact spins, each about a radian long, from knots at which ω is a parameter. A steady drag slows
them, and the gap where one meets the next is the air's buffeting. The sizes of the buffeting and of the
sensor's noise are found from the data, so in still air the chain is one exact spin. A single spin for the whole flight
would let one early gust shift every later flip, and bend the moments to follow it.

All flights share eight parameters: two second moments as shares of the third, a turn of the principal axes, and the
gyroscope's bias. The rest are eliminated flight by flight, so the work grows only as the flights' length.
"""

import math
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.polynomial.chebyshev import chebint, chebpts2, chebval, chebvander

from inertia.base.arrays import Floats
from inertia.bodies.composite import MassProperties
from inertia.gyroscope.finding import Stretch
from inertia.mass.principal import eigenpairs
from inertia.motion.spin import spin

# What is expected before any data, as one σ. They only steady what a short flight leaves open.
_USUAL_BIAS = 0.03  # rad/s
_USUAL_DRAG = 0.02  # share of each rate that is lost in a radian
_YIELD = 0.02  # of a ratio, or in radians, from one flight to another
_SHARED_PRIOR = np.diag(np.array([1, 1, 1, 1, 1, _USUAL_BIAS, _USUAL_BIAS, _USUAL_BIAS]) ** -2.0)
_SHARED = len(_SHARED_PRIOR)
# A linear problem's columns are the drag, the knots, the shared parameters, and what is left to explain.
_BY_DRAG, _BY_KNOTS = slice(3), slice(3, -9)
_BY_SPREADS, _BY_TURN, _BY_BIAS = slice(-9, -7), slice(-7, -4), slice(-4, -1)

_LONGEST_CHAIN = 60  # links; a longer flight has several chains, as the work grows with the cube of this
_FLOOR = 3e-5  # of noise and buffeting, as shares: the polynomials are no better
_LARGEST_STEP = 0.3  # as a share of ω, or in radians
_MOST_STEPS = 15
_RIVAL_STEPS = 3  # one to get there, and two to settle
_MOST_GROWTH = 8.0  # radians by which a flight may grow at each end
_OUTLIER = 2.5  # times the expected size of a miss, in three dimensions

# Time is counted in links, so that one call of `spin` serves links of any duration. The spin is taken at a few
# Chebyshev nodes from −1 to 1, and a polynomial gives it between them.
_CHEBYSHEV_NODES = chebpts2(9)
_TO_CHEBYSHEV = np.linalg.inv(chebvander(_CHEBYSHEV_NODES, len(_CHEBYSHEV_NODES) - 1))
_INTEGRALS = chebval(_CHEBYSHEV_NODES, chebint(_TO_CHEBYSHEV)).T  # from 0 to each node
_NEXT, _LAST = [1, 2, 0], [2, 0, 1]


@dataclass(eq=False)
class Chain:
    """The parameters of one flight, or of a part of a long one. Vectors are along the principal axes."""

    flight: Stretch
    part: Stretch
    knots: Floats  # ω, evenly spaced over the part
    drag: Floats  # the share of each rate that is lost in a radian
    noise: float = 0.01  # as a share of ω
    buffeting: float = 0.01  # the share of L in each link

    @property
    def times(self) -> Floats:
        return self.part.recording.times[self.part.rows]

    @property
    def link(self) -> float:
        """Its duration."""
        return float(np.ptp(self.times)) / (len(self.knots) - 1)

    @property
    def speed(self) -> float:
        return float(self.part.recording.speed[self.part.rows].mean())


class _Evidence(NamedTuple):
    """What a chain says of the shared parameters, as normal equations."""

    information: Floats
    pull: Floats
    own_step: Floats  # its last column, less the others times the shared step


class Estimate:
    """A body, a bias and the chains, which `refine` improves in place."""

    def __init__(self, tensor: Floats, flights: Sequence[Stretch]) -> None:
        moments, self.axes = eigenpairs(tensor)
        spreads = moments.sum() / 2 - moments
        # Second moments, of which none may be negative, keep the tensor that of a possible body.
        self.spreads = np.maximum(spreads / spreads[0], (0, 1e-3, 0))
        self.bias = np.zeros(3)
        self.chains = [
            chain for flight in flights for chain in self._chains(flight, flight.recording.omega[flight.rows])
        ]

    @property
    def moments(self) -> Floats:
        return self.spreads.sum() - self.spreads

    def _chains(self, flight: Stretch, omega: Floats) -> Iterator[Chain]:
        recording, kept = flight.recording, flight.kept
        links = float(np.ptp(recording.turned[flight.rows]))
        links = max(min(links, len(omega) / 2), links / 1.5, 3)
        count = max(min(math.ceil(links / _LONGEST_CHAIN), len(kept) // 6), 1)
        cuts = [flight.first, *kept[np.arange(1, count) * len(kept) // count], flight.stop]
        for first, stop in pairwise(cuts):
            start, end = recording.times[[first, stop - 1]]
            times = np.linspace(start, end, math.ceil(links * (stop - first) / len(omega)) + 1)
            knots = np.column_stack([np.interp(times, recording.times[flight.rows], rates) for rates in omega.T])
            yield Chain(flight, Stretch(recording, first, stop), (knots - self.bias) @ self.axes.T, np.zeros(3))

    def refine(self, steps: int = _MOST_STEPS) -> None:
        """Gauss-Newton steps, until the body has settled well within its errors."""
        for step in range(steps):
            evidence = self._evidence()
            shared, covariance = self._best_step(evidence)
            if self.spreads[2] + shared[1] < 0:  # no body is flatter than flat
                shared -= covariance[1] * (self.spreads[2] + shared[1]) / covariance[1, 1]
            shared /= max(np.abs(shared[:5]).max() / _LARGEST_STEP, 1)
            self._move(shared, evidence)
            if step > 1 and shared @ np.linalg.solve(covariance, shared) < 0.02:
                break

    def objection(self, slope: Floats, sigmas: float) -> float:
        """By how many σ the data reject the best body that is this many σ away in one quantity: a score test.

        `slope` has that quantity's derivatives by the shared parameters. The test is made at the rival body, so it owes
        nothing to the errors found here. It gives `sigmas` back, without the sign, only if those errors hold that far.
        """
        rival, evidence = copy(self), self._evidence(final=True)
        rival.chains = [replace(chain) for chain in self.chains]
        covariance = self._best_step(evidence)[1]
        shared = sigmas * covariance @ slope / math.sqrt(slope @ covariance @ slope)
        if self.spreads[2] + shared[1] < 0:  # no body is flatter than flat
            return math.inf
        for _ in range(_RIVAL_STEPS):
            rival._move(shared, evidence)
            evidence = rival._evidence(final=True)
            shared, covariance = rival._best_step(evidence)
            back, variance = slope @ shared, slope @ covariance @ slope
            shared -= covariance @ slope * back / variance
        return float(-np.sign(sigmas) * back / math.sqrt(variance))

    def _best_step(self, evidence: list[_Evidence]) -> tuple[Floats, Floats]:
        """Of the shared parameters, and its covariance."""
        covariance = np.linalg.inv(sum(each.information for each in evidence) + _SHARED_PRIOR)
        return covariance @ (sum(each.pull for each in evidence) - _SHARED_PRIOR[:, 5:] @ self.bias), covariance

    def _move(self, shared: Floats, evidence: list[_Evidence]) -> None:
        """Take this step in the shared parameters, and let each chain follow."""
        from scipy.spatial.transform import Rotation

        turn = Rotation.from_rotvec(shared[2:5]).as_matrix()
        for chain, each in zip(self.chains, evidence, strict=True):
            own = (each.own_step[:, -1] - each.own_step[:, :-1] @ shared).reshape(-1, 3)
            own /= max(np.abs(own[1:]).max() / (_LARGEST_STEP * chain.speed), 1)
            chain.drag = chain.drag + own[0]
            # Tied axes may turn far at every step, so the knots turn back exactly, and not to first order.
            chain.knots = (chain.knots + own[1:] + np.cross(shared[2:5], chain.knots)) @ turn
        self.spreads = np.maximum(self.spreads + np.append(0, shared[:2]), (0, 1e-4, 0))
        self.axes = turn.T @ self.axes
        self.bias = self.bias + shared[5:]

    def covariances(self) -> list[Floats]:
        """Of the shared parameters: from the residuals and, with several chains, from how those differ."""
        evidence = self._evidence(final=True)
        information, pull = (
            np.array([each.information for each in evidence]),
            np.array([each.pull for each in evidence]),
        )
        total = information.sum(axis=0) + _SHARED_PRIOR
        formal = np.linalg.inv(total)
        if len(evidence) == 1:
            return [formal]
        # A sandwich estimate, with the shift on leaving each chain out as one side, to undo that chain's leverage.
        pull = pull - information @ formal @ pull.sum(axis=0)
        scatter = np.linalg.solve(total - information, pull[:, :, None])[:, :, 0].T @ pull @ formal
        return [formal, (scatter + scatter.T) / 2]

    def curves(self) -> dict[Stretch, Floats]:
        """What the gyroscope should read at each sample of each flight."""
        parts: dict[Stretch, list[Floats]] = {}
        for chain, spins in zip(self.chains, self._spins(), strict=True):
            link, ahead, behind = _blend(chain, chain.times)
            curve = np.einsum("nm,nmi->ni", ahead, spins[link, 0]) + np.einsum("nm,nmi->ni", behind, spins[link + 1, 0])
            parts.setdefault(chain.flight, []).append(curve @ self.axes + self.bias)
        return {flight: np.concatenate(curves) for flight, curves in parts.items()}

    def lengthen(self) -> None:
        """Follow each flight outwards, for as long as the data stay on its curve."""
        chains: list[Chain] = []
        for flight, curve in self.curves().items():
            own, wide = [chain for chain in self.chains if chain.flight is flight], flight.widened(_MOST_GROWTH)
            if chains and chains[-1].flight.recording is flight.recording:
                wide = replace(wide, first=max(wide.first, chains[-1].flight.stop))
            later = [c.flight.first for c in self.chains if c.flight.recording is flight.recording]
            stop = min([wide.stop, *(first for first in later if first >= flight.stop)])
            before = self._continued(own[0], 0, np.arange(wide.first, flight.first)[::-1])[::-1]
            after = self._continued(own[-1], -1, np.arange(flight.stop, stop))
            longer = Stretch(flight.recording, flight.first - len(before), flight.stop + len(after))
            for chain in self._chains(longer, np.concatenate([before, curve, after])):
                chains.append(replace(chain, drag=own[0].drag, noise=own[0].noise, buffeting=own[0].buffeting))
        self.chains = chains

    def _continued(self, chain: Chain, end: int, samples: np.ndarray) -> Floats:
        """The curve from one end, over as many of these samples as follow it."""
        recording, moments = chain.part.recording, self.moments
        times, omega = recording.times[samples] - chain.times[end], recording.omega[samples]
        angles = times * chain.speed
        curve = spin(_body_of(self.spreads), chain.knots[end], times).omega * np.exp(-np.outer(angles, chain.drag))
        curve = curve @ self.axes + self.bias
        beyond = recording.at_limit[samples] & (curve * omega > omega**2)
        misses = np.hypot.reduce(np.where(beyond, 0, omega - curve) @ self.axes.T * moments, axis=1)
        # Clipped samples are not fitted, so they may stray further without harm.
        buffeting = np.where(recording.clipped[samples], max(chain.buffeting, 0.003), chain.buffeting)
        drift = buffeting * np.linalg.norm(moments * chain.knots[end]) * np.sqrt(3 * np.abs(angles).clip(max=2))
        misses /= _OUTLIER * np.hypot(chain.noise * chain.speed * np.linalg.norm(moments), drift)
        return curve[: np.append(0, np.cumsum(np.select([misses < 1, misses < 2], [1, -3], -np.inf))).argmax()]

    def _spins(self) -> list[Floats]:
        """For each chain, what `_spins_through` gives for its knots, slowed by its drag."""
        links = np.concatenate([np.full(len(chain.knots), chain.link) for chain in self.chains])
        spins = _spins_through(self.spreads, np.concatenate([chain.knots for chain in self.chains]), links)
        parts = np.split(spins, np.cumsum([len(chain.knots) for chain in self.chains])[:-1])
        for chain, part in zip(self.chains, parts, strict=True):
            part[:, 0] += np.tensordot(chain.drag, part[:, 6:], (0, 1))
        return parts

    def _evidence(self, *, final: bool = False) -> list[_Evidence]:
        return [
            _weighed(chain, self._sample_rows(chain, spins), self._gap_rows(chain, spins), final)
            for chain, spins in zip(self.chains, self._spins(), strict=True)
        ]

    def _sample_rows(self, chain: Chain, spins: Floats) -> Floats:
        recording, kept = chain.part.recording, chain.part.kept
        rows, curve = _linearised(chain, spins, *_blend(chain, recording.times[kept]))
        # The air bends the curve within a link too, so only the gaps speak of the body, and here a turn of the axes
        # only turns the knots. Moments and axes must be left out together: after one flip a change in one can make up
        # for a change in the other, and either alone would seem to be well measured.
        rows[:, :, _BY_SPREADS] = rows[:, :, _BY_DRAG] = 0
        rows[:, :, _BY_TURN] = rows[:, :, _BY_KNOTS] @ np.cross(np.eye(3), chain.knots[:, None]).mT.reshape(-1, 3)
        rows[:, :, _BY_BIAS] = self.axes
        rows[:, :, -1] = (recording.omega[kept] - self.bias) @ self.axes.T - curve
        return rows.reshape(-1, rows.shape[2]) / chain.speed

    def _gap_rows(self, chain: Chain, spins: Floats) -> Floats:
        links = np.arange(len(chain.knots) - 1)
        ahead, behind = (np.tile(_node_weights(np.array([time])), (len(links), 1)) for time in (0.5, -0.5))
        rows, gaps = _linearised(chain, spins, links, -ahead, behind)
        omega = np.einsum("nm,nmi->ni", ahead, spins[:-1, 0]) + gaps / 2
        rows[:, :, -1] = -gaps
        # It is torque that the air gives, so a gap counts by the L in it.
        rows *= (self.moments / np.hypot.reduce(omega * self.moments, axis=1).mean())[:, None]
        return rows.reshape(-1, rows.shape[2])


def _blend(chain: Chain, times: Floats) -> tuple[np.ndarray, Floats, Floats]:
    """Each time's link, and the weights that fade from the spin of its first knot to that of its second."""
    place = (times - chain.times[0]) / chain.link
    link = np.minimum(place.astype(int), len(chain.knots) - 2)
    share = place - link
    return link, (1 - share)[:, None] * _node_weights(share), share[:, None] * _node_weights(share - 1)


def _linearised(chain: Chain, spins: Floats, link: np.ndarray, ahead: Floats, behind: Floats) -> tuple[Floats, Floats]:
    """A weighted sum of the spins from each link's two knots: its rows, by all but turn and bias, and its value."""
    rows, value = np.zeros((len(link), 3, 3 + chain.knots.size + _SHARED + 1)), np.zeros((len(link), 3))
    for knot, weights in ((link, ahead), (link + 1, behind)):
        terms = (weights[:, None, None] @ spins[knot])[:, :, 0]
        value += terms[:, 0]
        rows[np.arange(len(link))[:, None], :, 3 + 3 * knot[:, None] + np.arange(3)] = terms[:, 1:4]
        rows[:, :, _BY_SPREADS] += terms[:, 4:6].mT
        rows[:, :, _BY_DRAG] += terms[:, 6:].mT
    return rows, value


def _weighed(chain: Chain, samples: Floats, gaps: Floats, final: bool) -> _Evidence:
    """Eliminate the chain's own parameters, and update its noise and buffeting by MacKay's rule unless `final`."""
    own = 3 + chain.knots.size
    prior = np.zeros((samples.shape[1],) * 2)
    prior[range(3), range(3)], prior[:3, -1] = _USUAL_DRAG**-2, -chain.drag / _USUAL_DRAG**2
    squares = [samples.T @ samples, gaps.T @ gaps]
    # Here the body may yield to this chain alone. Otherwise a flight would lose its weight by disagreeing.
    yielding = np.diag([0] * own + [_YIELD**-2] * 5 + [_USUAL_BIAS**-2] * 3 + [0])
    for _ in range(3):
        normal = squares[0] / chain.noise**2 + squares[1] / chain.buffeting**2 + prior + yielding
        inverse = np.linalg.inv(normal[:-1, :-1])
        step = np.append(-inverse @ normal[:-1, -1], 1)
        if final:
            break
        sizes = []
        for rows, square, size in zip((samples, gaps), squares, (chain.noise, chain.buffeting), strict=True):
            freedom = max(len(rows) - np.sum(inverse * square[:-1, :-1]) / size**2, 1e-3)
            sizes.append(max(np.linalg.norm(rows @ step) / math.sqrt(freedom), _FLOOR))
        chain.noise, chain.buffeting = sizes
    alike = _run_length((samples @ step).reshape(-1, 3)) if final else 1
    normal = squares[0] / (alike * chain.noise**2) + squares[1] / chain.buffeting**2 + prior
    own_step = np.asarray(np.linalg.solve(normal[:own, :own], normal[:own, own:]), float)
    reduced = normal[own:-1, own:] - normal[own:-1, :own] @ own_step
    return _Evidence(reduced[:, :-1], reduced[:, -1], own_step)


def _run_length(residuals: Floats) -> float:
    """How many neighbouring residuals count as one, as behind a sensor's low-pass filter."""
    total, run = np.sum(residuals**2), 1.0
    for lag in range(1, len(residuals) // 4):
        product = np.sum(residuals[lag:] * residuals[:-lag])
        if product <= total / math.sqrt(residuals.size):
            break
        run += 2 * product / total
    return run


def _body_of(spreads: Floats) -> MassProperties:
    """With these second moments along x, y and z."""
    return MassProperties.from_tensor(np.diag(spreads.sum() - spreads))


def _node_weights(times: Floats) -> Floats:
    """A row for each time, which interpolates from the nodes."""
    return chebvander(times, len(_CHEBYSHEV_NODES) - 1) @ _TO_CHEBYSHEV


def _spins_through(spreads: Floats, knots: Floats, links: Floats) -> Floats:
    """The spin through each ω, for links of these durations, of shape (knots, 9, nodes, 3).

    Along the second axis are ω itself, then its slopes by the knot's three parts, the last two second moments and the
    three drags.
    """
    omega = spin(_body_of(spreads), knots * links[:, None], _CHEBYSHEV_NODES).omega
    count, size = len(knots), 3 * len(_CHEBYSHEV_NODES)
    # Euler's equations are dω₁/dt = c₁ ω₂ ω₃, and so on. The slopes obey their linearised form.
    moments, unit = spreads.sum() - spreads, np.eye(3)
    factors = (spreads[_LAST] - spreads[_NEXT]) / moments
    factor_slopes = (unit[:, _LAST] - unit[:, _NEXT] - factors * (1 - unit))[1:] / moments
    jacobians = factors[:, None] * (omega[..., _LAST, None] * unit[_NEXT] + omega[..., _NEXT, None] * unit[_LAST])
    system = np.eye(size) - np.einsum("mn,knij->kminj", _INTEGRALS, jacobians).reshape(count, size, size)
    by_start = np.broadcast_to(unit[:, None], (count, 3, len(_CHEBYSHEV_NODES), 3))
    by_body = (_INTEGRALS @ (omega[..., _NEXT] * omega[..., _LAST]))[:, None] * factor_slopes[:, None]
    by_drag = -(_INTEGRALS @ (omega * np.hypot.reduce(omega, axis=2, keepdims=True)))[:, None] * unit[:, None]
    sources = np.concatenate(
        [by_start, np.concatenate([by_body, by_drag], axis=1) / links[:, None, None, None]], axis=1
    )
    slopes = np.linalg.solve(system, sources.reshape(count, -1, size).mT).mT.reshape(sources.shape)
    return np.concatenate([(omega / links[:, None, None])[:, None], slopes], axis=1)
