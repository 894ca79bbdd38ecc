"""Fits to tosses that SciPy integrates from Euler's equations, for bodies that are known."""

from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from benchmarks.fits import AXES, RATIOS, any_toss, low_toss, misses, toss, waving
from inertia import InertiaError, shapes, spin, to_urdf
from inertia.gyroscope.fit import fit_spin
from inertia.gyroscope.recording import Recording


@pytest.fixture(scope="module")
def fit():
    return fit_spin(toss(0))


def test_the_flight_is_found_and_the_body_measured(fit):
    (flight,) = fit.flights
    assert_allclose([flight.start, flight.end], [2, 3], atol=0.02)
    assert_allclose(fit.moment_ratios, RATIOS, atol=0.001)
    assert_allclose(np.abs(fit.principal_axes @ AXES.T), np.eye(3), atol=0.003)
    assert flight.rms == pytest.approx(0.03, rel=0.15)
    assert abs(flight.energy_change) < 0.004  # 3 σ of the noise
    assert len(flight.flip_times) > 1
    assert_allclose(flight.flip_times, flight.predicted_flip_times, atol=0.003)


@settings(max_examples=2)
@given(st.floats(0.2, 0.7), st.floats(0, 0.7), st.integers(0, 999))
def test_any_body_in_any_frame(middle, thinness, seed):
    spreads = np.array([1, middle, middle * thinness])
    ratios, axes = (spreads.sum() - spreads) / (1 + middle), Rotation.random(rng=seed).as_matrix()
    fit = fit_spin(toss(seed, ratios=ratios, axes=axes, start=(12, 14, 5), drag=0.002))
    assert (np.abs(fit.moment_ratios - ratios) <= 4.5 * fit.ratio_errors + 1e-12).all()
    assert fit.moment_ratios[:2].sum() >= 1 - 1e-12


def test_two_in_three_errors_are_within_one_sigma_despite_drag_clipping_and_bias():
    fits = [fit_spin(toss(seed, drag=0.004, clip=17.5, bias=0.03)) for seed in range(8)]
    scores = np.array([(fit.moment_ratios - RATIOS)[:2] / fit.ratio_errors[:2] for fit in fits])
    assert 0.5 < np.mean(np.abs(scores) < 1) < 0.85
    assert np.abs(scores).max() < 4


@pytest.mark.parametrize("options", [low_toss, any_toss])
def test_the_errors_of_ratios_and_axes_are_honest(options):
    found = []
    for seed in range(10):
        with suppress(InertiaError):
            found.append(misses(seed, options(seed)))
    assert len(found) > 6
    for scores in map(np.concatenate, zip(*found, strict=True)):
        assert 0.3 < np.median(scores) < 1.2
        assert scores.max() < 4


def test_a_fit_is_refused_if_a_body_far_outside_its_errors_does_as_well():
    """Taken from the slopes at the best fit alone, the errors of this one would be a fifth of its miss."""
    with pytest.raises(InertiaError, match=r"different bodies fit it.*flips twice"):
        misses(125, any_toss(125, spread=0.05))


def test_errors_grow_when_the_flights_differ():
    shifts = np.array([-0.006, -0.002, 0.002, 0.006])
    fit = fit_spin([toss(seed, ratios=RATIOS + np.array([shift, 0, 0])) for seed, shift in enumerate(shifts)])
    assert len(fit.flights) == 4
    assert fit.ratio_errors[0] == pytest.approx(shifts.std(ddof=1) / 2, rel=0.5)


def test_clipped_samples_are_counted_and_left_out():
    recording = toss(0, clip=16.5)
    (flight,) = fit_spin(recording).flights
    assert flight.clipped_samples == (np.abs(flight.omega) == 16.5).any(axis=1).sum() > 20
    assert np.abs(flight.fitted).max() > 17.5


def test_a_calibrated_limit_is_not_flat_and_a_smooth_peak_is_no_limit():
    times = np.arange(100) / 100
    wave = np.sin(8 * times)[:, None] * [1, 0.5, 0.2]
    rippled = (45 * wave).clip(-35.3, 35.3) + 0.02 * np.cos(40 * times)[:, None]
    assert Recording.of(times, rippled).clipped[np.abs(45 * wave[:, 0]) > 35.3].all()
    assert not Recording.of(times, 35.3 * wave).clipped.any()


def test_a_long_flight_is_one_flight():
    fit = fit_spin(toss(0, duration=3.5))
    assert [round(flight.end - flight.start, 1) for flight in fit.flights] == [3.5]
    assert_allclose(fit.moment_ratios, RATIOS, atol=0.001)


def test_tied_moments_leave_their_axes_free():
    fit = fit_spin(toss(0, ratios=(0.6, 0.6, 1), start=(10, 8, 9)))
    assert fit.ties == ((0, 1), (2,))
    assert np.isinf(fit.axis_errors).tolist() == [True, True, False]
    assert "free: tied with middle" in str(fit)
    assert fit.flights[0].rms == pytest.approx(0.03, rel=0.15)
    assert fit.as_dict()["flights"][0]["flip_times"] == []


@pytest.mark.parametrize("start", [(18, 0, 0), (0, 0, 18), (0, 0, 0)])
def test_steady_spin_is_refused_with_advice(start):
    with pytest.raises(InertiaError, match="middle axis"):
        fit_spin(toss(0, start=start))


@pytest.mark.parametrize(("seed", "swirl"), [(31, False), (384, False), (0, True)])
def test_waving_it_about_is_no_flight(seed, swirl):
    with pytest.raises(InertiaError, match=r"than a hand can.*throw it"):
        fit_spin(waving(seed, swirl=swirl))


def test_a_buffeted_flight_counts_if_it_is_thrown_or_fills_the_log():
    recording = toss(0, ratios=(0.52, 0.55, 1), start=(14, 8, 12))
    times = recording.times
    omega = recording.omega + 0.25 * np.sin(np.outer(times, [31, 23, 17]))
    for rows in (times > 0, (times > 2) & (times < 3)):
        assert_allclose(fit_spin(times[rows], omega[rows]).moment_ratios, [0.52, 0.55, 1], atol=0.03)


def test_degrees_are_not_taken_for_radians():
    recording = toss(0)
    with pytest.raises(InertiaError, match="units"):
        fit_spin(recording.times, np.degrees(recording.omega))


def test_a_window_is_the_flight_or_is_searched():
    recording = toss(0)
    (exact,) = fit_spin(recording, start=2.2, end=2.9).flights
    assert_allclose([exact.start, exact.end], [2.2, 2.9], atol=0.015)
    loose = fit_spin(recording, start=1, end=4)
    assert_allclose([loose.flights[0].start, loose.flights[0].end], [2, 3], atol=0.02)
    assert "not one free flight" in loose.notes[0]
    with pytest.raises(InertiaError, match="0 usable samples"):
        fit_spin(recording, start=3, end=2)


def test_two_bodies_are_not_averaged():
    with pytest.raises(InertiaError, match="fit them separately"):
        fit_spin([toss(0), toss(1, ratios=(0.55, 0.7, 1))])


def test_a_clean_log_does_not_hide_a_noisy_one_of_a_similar_body():
    assert len(fit_spin([toss(0, noise=0.003), toss(1, noise=0.1)]).flights) == 2
    with pytest.raises(InertiaError, match="fit them separately"):
        fit_spin([toss(0, noise=0.003), toss(1, noise=0.1, ratios=RATIOS + np.array([0.02, 0, 0]))])


def test_a_log_given_twice_counts_once(fit):
    assert_allclose(fit_spin([toss(0), toss(0)]).ratio_errors, fit.ratio_errors)


def test_one_known_moment_makes_a_body(fit):
    tensor = 5e-4 * AXES.T * RATIOS @ AXES
    body = fit.body(tensor[0, 0], "x", mass=0.2)
    assert_allclose(body.tensor, tensor, atol=1e-6)
    assert '<mass value="0.2"' in to_urdf(body)
    (flight,) = fit.flights
    assert_allclose(spin(body, flight.fitted[0], flight.times - flight.start).omega, flight.omega, atol=0.5)


def test_beside_a_model(fit):
    comparison = fit.compare(shapes.box([3, 2, 1], mass=1).transformed(AXES.T))
    assert_allclose(comparison.predicted_ratios, [5 / 13, 10 / 13, 1])
    assert_allclose(comparison.differences, RATIOS - [5 / 13, 10 / 13, 1], atol=0.001)
    assert comparison.axis_angles.max() < 0.003
    assert "sensor's frame" in str(fit.compare(shapes.box([1, 2, 3], mass=1)))


def test_the_errors_cover_a_bias_that_differs_between_logs():
    logs = [toss(seed, noise=0.003) for seed in (0, 2)]
    fit = fit_spin([logs[0], Recording.of(logs[1].times, logs[1].omega + 0.03)])
    assert (np.abs(fit.moment_ratios - RATIOS)[:2] < 3 * fit.ratio_errors[:2]).all()
