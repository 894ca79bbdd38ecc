"""`fit_spin`: find the flights, fit them, and say how well, or why not."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from inertia.base.arrays import Floats, finite_array
from inertia.base.errors import InertiaError
from inertia.base.results import counted
from inertia.bodies.composite import MassProperties
from inertia.gyroscope.finding import FEWEST, Stretch, find_flights, tensor_of_flights
from inertia.gyroscope.flight import Flight
from inertia.gyroscope.recording import Recording
from inertia.gyroscope.refining import Chain, Estimate
from inertia.gyroscope.result import SpinFit
from inertia.mass.principal import group_ties, with_fixed_signs

_WORST_ERROR = 0.03  # of a ratio
_DRAGS = (-0.025, 0.1)  # that air can give in a radian; it may speed up one axis while it slows the others
_WORST_NOISE, _WORST_BUFFETING = 0.06, 0.04  # as shares of ω and of L
_UNEXPLAINED = 0.25  # the same, as shares of how much those vary
_BEYOND_A_HAND = 0.04  # buffeting, as that share, below which no hand keeps to Euler's equations
_BY_CHANCE = 0.01  # the same in a toss, for each radian of its length
_THROW, _AIRBORNE, _CATCH = 0.5, 2.0, 0.7  # s, at most; that flight is 5 m high
_BEFORE_THROW, _AFTER_CATCH = 0.15, 0.7  # shares of the flight's speed
_SIGMAS = 4.0  # moments that are closer are tied, and the errors are checked this far out
_LEAST_OBJECTION = 2.0  # σ; a rival that does better may lie in a valley with no end, which no error describes
# By how much a log's ratios, or its axes in radians, may differ beyond their errors. A sensor's uneven gains move them
# by up to about 0.01 between throws, which the joint errors should mostly cover.
_FROM_ANOTHER, _FROM_JOINT = 0.015, 0.003
_ANY_TURN = np.pi / 4  # two axes are never further than twice this from where they belong
_ADVICE = (
    "throw it so that it tumbles: spin it about its middle axis (a phone's short edge) or between two axes, fast and "
    "high enough that it flips twice"
)


class UndeterminedError(InertiaError):
    """The stretches are not flights, or say too little."""


def fit_spin(
    times: ArrayLike | Recording | Sequence[Recording],
    omega: ArrayLike | None = None,
    *,
    start: float | None = None,
    end: float | None = None,
) -> SpinFit:
    """Measure the ratios of a tossed body's moments, and its principal axes, from its gyroscope's log.

    The free flights are found among the holding, throwing and catching.

    Parameters
    ----------
    times : array_like of shape (n,), Recording, or list of Recording
        The times in seconds. Or give one or more recordings of the same body, and leave out `omega`.
    omega : array_like of shape (n, 3), optional
        The rates about the sensor's x, y and z, in rad/s. The axes must be right-handed. The body should turn by less
        than a radian from one sample to the next.
    start, end : float, optional
        The times at which the flight starts and ends, in seconds. If that span is not one flight, or if you give only
        one end, the fit searches it for flights.

    Returns
    -------
    SpinFit
        The ratios and the axes with their errors, and a `Flight` for each flight.

    Raises
    ------
    InertiaError
        If there is no flight, if a ratio is uncertain by 0.03 or more, or if the logs are of different bodies.

    Examples
    --------
    >>> from inertia import simulated_toss
    >>> toss = simulated_toss()
    >>> fit = fit_spin(toss.times, toss.omega)
    >>> fit.moment_ratios.round(2), len(fit.flights)
    (array([0.22, 0.79, 1.  ]), 3)
    """
    recordings = _recordings(times, omega)
    joint = _fit(recordings, start, end)
    # The joint fit follows the cleanest log and keeps its small errors, so it is checked against each log alone.
    singles: list[SpinFit] = []
    for recording in recordings if len(recordings) > 1 else ():
        try:
            single = _fit([recording], start, end)
        except InertiaError:
            continue
        if _differ(single, joint, _FROM_JOINT) or any(_differ(single, other, _FROM_ANOTHER) for other in singles):
            raise InertiaError(
                f"{recording.name or 'one recording'} does not tumble as the rest do, so the body differs or the "
                "sensor has moved on it; fit them separately"
            )
        singles.append(single)
    if not singles:
        return joint
    # It also takes one bias for all the logs. Where that moves it over 2 σ from their mean, the rest is its own error.
    ratio_errors, axis_errors = np.hypot([joint.ratio_errors, joint.axis_errors], _past_the_mean(joint, singles))
    return replace(joint, ratio_errors=ratio_errors, axis_errors=axis_errors)


def _past_the_mean(joint: SpinFit, singles: list[SpinFit]) -> Floats:
    """By how much the ratios and the axes are more than 2 σ from the weighted mean of the single fits."""
    errors = np.array([[each.ratio_errors, each.axis_errors] for each in singles])
    weights = np.nan_to_num(errors, nan=1).clip(1e-15, 1) ** -2  # the last ratio is exact, and a tied axis is unknown
    ratios = np.average([each.moment_ratios for each in singles], axis=0, weights=weights[:, 0])
    axes = np.array([each.principal_axes for each in singles])
    turns = np.cross(axes, joint.principal_axes) * np.sign(np.vecdot(axes, joint.principal_axes))[..., None]
    turn = (turns * weights[:, 1, :, None]).sum(axis=0) / weights[:, 1, :, None].sum(axis=0)
    misses = np.abs([ratios - joint.moment_ratios, np.linalg.norm(turn, axis=1)])
    return (misses - 2 * weights.sum(axis=0) ** -0.5).clip(0)


def _differ(one: SpinFit, other: SpinFit, allowance: float) -> bool:
    angles = np.arccos(np.abs(np.vecdot(one.principal_axes, other.principal_axes)).clip(max=1))
    misses = np.abs([one.moment_ratios - other.moment_ratios, angles])
    errors = np.hypot([one.ratio_errors, one.axis_errors], [other.ratio_errors, other.axis_errors])
    return bool((misses > _SIGMAS * errors + allowance).any())


def _fit(recordings: list[Recording], start: float | None, end: float | None) -> SpinFit:
    notes = [recording.note for recording in recordings if recording.note]
    if start is not None or end is not None:
        windows = [_window(recording, start, end) for recording in recordings]
        if start is not None and end is not None:
            try:
                return _fit_as_given(windows, notes)
            except UndeterminedError:
                notes.append(f"{start:g} to {end:g} s is not one free flight, so flights were sought within it")
        recordings = [window.cut_out() for window in windows]
    try:
        return _fit_as_found(recordings, notes)
    except UndeterminedError as error:
        names = ", ".join(recording.name for recording in recordings if recording.name)
        raise InertiaError(f"{names}{': ' * bool(names)}{error}; {_advice(recordings)}") from None


def _recordings(times: Any, omega: ArrayLike | None) -> list[Recording]:
    if omega is not None:
        return [Recording.of(times, omega)]
    recordings = list(times) if isinstance(times, list | tuple) else [times]
    if not recordings or not all(isinstance(recording, Recording) for recording in recordings):
        raise InertiaError("fit_spin needs times and omega, or recordings; read each file with load_recording(path)")
    # A log that is given twice would halve the variance.
    return list({recording.omega.tobytes(): recording for recording in recordings}.values())


def _window(recording: Recording, start: float | None, end: float | None) -> Stretch:
    times = recording.times
    low = times[0] if start is None else float(finite_array(start, "the start", ()))
    high = times[-1] if end is None else float(finite_array(end, "the end", ()))
    window = Stretch(recording, int(np.searchsorted(times, low)), int(np.searchsorted(times, high, "right")))
    if len(window.kept) < FEWEST:
        raise InertiaError(
            f"{recording.name or 'the recording'} has {counted(len(window.kept), 'usable sample')} from {low:g} to "
            f"{high:g} s, and a flight needs {FEWEST}; give a longer span within {times[0]:g} to {times[-1]:g} s"
        )
    return window


def _fit_as_given(windows: list[Stretch], notes: list[str]) -> SpinFit:
    tensor = tensor_of_flights(windows)
    if tensor is not None:
        estimate = Estimate(tensor, windows)
        estimate.refine()
        if all(_is_free(chain, estimate.moments) for chain in estimate.chains):
            return _result(estimate, notes)
    raise UndeterminedError


def _fit_as_found(recordings: list[Recording], notes: list[str]) -> SpinFit:
    tensor, stretches = find_flights(recordings)
    if not stretches:
        raise UndeterminedError("no tumbling flight was found (a steady spin or one clean flip is not enough)")
    estimate = Estimate(tensor, stretches)
    estimate.refine(steps=5)
    held = {chain.flight for chain in estimate.chains if not _is_free(chain, estimate.moments)}
    estimate.chains = [chain for chain in estimate.chains if chain.flight not in held]
    if not estimate.chains:
        raise UndeterminedError("nothing in it follows the free spin of a rigid body closely enough")
    estimate.lengthen()
    estimate.refine()
    if not _has_sure_flight(estimate):
        raise UndeterminedError("nothing in it is thrown and caught, or follows free spin more closely than a hand can")
    flown = {chain.flight.recording for chain in estimate.chains}
    notes += [f"no flight was found in {each.name or 'one recording'}" for each in recordings if each not in flown]
    return _result(estimate, notes)


def _is_free(chain: Chain, moments: Floats) -> bool:
    """Whether Euler's equations do most of the work. With enough buffeting, a chain follows any smooth motion."""
    return bool(
        chain.noise < min(_WORST_NOISE, _UNEXPLAINED * chain.flight.wobble)
        and chain.buffeting < min(_WORST_BUFFETING, _UNEXPLAINED * _change(chain, moments))
        and _DRAGS[0] < chain.drag.min() <= chain.drag.max() < _DRAGS[1]
    )


def _has_sure_flight(estimate: Estimate) -> bool:
    """Among enough waving, some follows a body's spin roughly, and the more easily the shorter it is."""
    shares = [chain.buffeting / _change(chain, estimate.moments) for chain in estimate.chains]
    return bool(np.median(shares) < _BEYOND_A_HAND) or any(
        share < _BY_CHANCE * len(chain.knots) and _is_tossed(chain.flight)
        for chain, share in zip(estimate.chains, shares, strict=True)
    )


def _change(chain: Chain, moments: Floats) -> float:
    """Of L in the body over one link, as a share."""
    momenta = chain.knots * moments
    return float(np.sqrt(np.mean(np.diff(momenta, axis=0) ** 2)) / np.linalg.norm(momenta, axis=1).mean())


def _is_tossed(flight: Stretch) -> bool:
    """Whether it starts from near rest, is soon over, and is stopped."""
    times, speed = flight.recording.times, flight.recording.speed / flight.recording.speed[flight.rows].mean()
    start, end = times[[flight.first, flight.stop - 1]]
    thrown = speed[(times >= start - _THROW) & (times <= start)].min() < _BEFORE_THROW
    caught = speed[(times >= end) & (times <= end + _CATCH)].min() < _AFTER_CATCH
    if end + _CATCH > times[-1]:  # a log that was cut down to the flight shows neither
        thrown, caught = thrown or start - _THROW < times[0], True
    return bool(thrown and caught and end - start < _AIRBORNE)


def _result(estimate: Estimate, notes: list[str]) -> SpinFit:
    order = np.argsort(estimate.moments)
    largest = estimate.moments[order[2]]
    ratios, axes = estimate.moments[order] / largest, with_fixed_signs(estimate.axes[order])
    covariances = estimate.covariances()

    def errors(slopes: Floats) -> Floats:
        """Of quantities with these derivatives by the shared parameters."""
        return np.sqrt(np.max([np.diag(slopes @ each @ slopes.T) for each in covariances], axis=0))

    parameters = np.eye(len(covariances[0]))
    moment_slopes, turn_slopes = (1 - np.eye(3))[order, 1:] @ parameters[:2], parameters[2 + order]
    slopes = (moment_slopes - np.outer(ratios, moment_slopes[2])) / largest
    ties = group_ties(np.diff(ratios) < _SIGMAS * errors(np.diff(slopes, axis=0)))
    ratio_errors, turns = errors(slopes), errors(turn_slopes)
    free = [list(group) for group in ties if len(group) > 1]
    for tied in free:  # either may be the larger
        ratio_errors[tied], slopes[tied] = ratio_errors[tied].max(), slopes[tied].mean(axis=0)
    ratio_errors[2] = 0
    if ratio_errors.max() < _WORST_ERROR:
        ratio_errors[:2] *= _widening(estimate, slopes[errors(slopes).argmax()])
    if not ratio_errors.max() < _WORST_ERROR:
        raise UndeterminedError("the spin is too steady or short, so that quite different bodies fit it")

    # A turn about one axis is measured only if the moments of the other two differ.
    measured = [axis for axis in range(3) if not any({axis, *tied} == {0, 1, 2} for tied in free)]
    if measured:
        weakest = measured[turns[measured].argmax()]
        turns[weakest] = min(turns[weakest] * _widening(estimate, turn_slopes[weakest]), _ANY_TURN)
    axis_errors = np.sqrt((1 - np.eye(3)) @ turns**2)
    axis_errors[[axis for tied in free for axis in tied]] = np.inf

    # Moments that are not told apart are drawn as equal, with no middle axis to flip.
    evened = np.array([ratios[list(group)].mean() for group in ties for _ in group])
    body = MassProperties.from_tensor(axes.T * evened @ axes, nearest=True)
    flights = tuple(
        Flight(stretch.recording, stretch.rows, curve, estimate.bias, body)
        for stretch, curve in estimate.curves().items()
    )
    return SpinFit(ratios, ratio_errors, axes, axis_errors, ties, flights, tuple(notes))


def _widening(estimate: Estimate, slope: Floats) -> float:
    """The factor by which the error of one quantity must grow, to cover the rival bodies that fit nearly as well."""
    objection = min(estimate.objection(slope, sigmas) for sigmas in (-_SIGMAS, _SIGMAS))
    return max(_SIGMAS / objection, 1) if objection > _LEAST_OBJECTION else np.inf


def _advice(recordings: list[Recording]) -> str:
    if (clipped := sum(int(recording.clipped.sum()) for recording in recordings)) > FEWEST:
        return f"{clipped:,} samples are at the sensor's limit, so spin it more slowly; {_ADVICE}"
    for recording in recordings:
        if np.percentile(np.diff(recording.turned), 95) > 1:
            return "it turns over a radian between samples, so check that the units are s and rad/s, or log faster"
    return _ADVICE
