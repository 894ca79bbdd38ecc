"""Whole turns of the Euler angles between sparse times, and a solver that sticks."""

import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from inertia import InertiaError, heavy_top, integrate_spin, roll, shapes, spin
from inertia.motion import euler_angles
from inertia.motion.start import settling_time

DISC = shapes.disc(1, mass=2)


def counted_by_scipy(dense):
    return np.unwrap(dense.attitude.as_euler("ZXZ"), axis=0)[-1]


@settings(max_examples=8)
@given(st.integers(0, 1000), st.sampled_from([spin, integrate_spin]))
def test_two_times_count_as_many_do(seed, solve):
    rng = np.random.default_rng(seed)
    omega, start = rng.normal(size=3), Rotation.random(rng=rng)
    dense = spin([2, 1, 2.5], omega, np.linspace(0, 20, 20_000), attitude=start)
    sparse = pickle.loads(pickle.dumps(solve([2, 1, 2.5], omega, [0, 20], attitude=start)))
    assert_allclose(sparse.euler_angles[-1], counted_by_scipy(dense), atol=1e-6)


@pytest.mark.parametrize("seed", range(4))
def test_leaps_over_periods_agree_with_following_them(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    omega, start = rng.normal(size=3), Rotation.random(rng=rng) if seed else None
    followed = spin([2, 1, 2.5], omega, [-900, 0, 400, 1500], attitude=start).euler_angles
    monkeypatch.setattr(euler_angles, "_WORTH_LEAPING", 0)
    assert_allclose(spin([2, 1, 2.5], omega, [-900, 0, 400, 1500], attitude=start).euler_angles, followed, atol=1e-5)


def test_a_billion_seconds():
    lean = Rotation.from_rotvec([np.arctan(1 / 20), 0, 0])  # L is vertical
    angles = spin(DISC, [0, 1, 10], [0, 1e9], attitude=lean).euler_angles[-1]
    assert_allclose(angles, [np.sqrt(401) * 1e9, np.arctan(1 / 20), -1e10], rtol=0, atol=1e-3)
    steady = spin([1, 2, 2.5], [[-1, 0, 0], [0, 0, 2]], [0, 1e9]).euler_angles[:, -1]
    assert_allclose([abs(steady[0, 1]), steady[1, 2]], [1e9, 2e9], rtol=0, atol=1e-3)


def test_a_top_and_a_coin():
    top = heavy_top(moments=(2, 1), weight_torque=3, spin=9, tilt=1)
    end = 30 * top.nutation_period
    assert top.motion([0, end]).euler_angles[-1, 0] == pytest.approx(top.mean_precession * end)
    start = {"omega": [0, 3, 25], "attitude": Rotation.from_rotvec([1.3, 0, 0])}
    sparse, dense = (roll(shapes.disc(0.1, mass=1), times=np.linspace(0, 2, n), **start) for n in (2, 500))
    assert_allclose(sparse.euler_angles[-1], counted_by_scipy(dense), atol=1e-6)


def test_dry_friction_stops_with_the_time_and_a_remedy_that_works():
    with pytest.raises(InertiaError, match=r"stuck at 3 s.*dry friction"):
        integrate_spin(DISC, [0, 0, 3], [0, 5], torque=lambda t, omega, _: -np.sign(omega))
    smooth = integrate_spin(DISC, [0, 0, 3], [0, 2, 3.2], torque=lambda t, omega, _: -np.tanh(omega / 0.001))
    assert_allclose(smooth.omega[:, 2], [3, 1, 0], atol=1e-6)


def test_no_precession_is_printed_from_one_sample_in_each_turn():
    numbers = {"moments": (2, 1), "weight_torque": 3, "spin": 9, "tilt": 1}
    rate = heavy_top(**numbers).steady_precession[0]
    top = heavy_top(**numbers, precession=rate)
    assert ["its precession" in str(top.motion(np.arange(25) * step / rate)) for step in (0.5, 6.5)] == [True, False]


def test_an_integrated_axis_goes_through_the_vertical_each_time():
    for omega in np.random.default_rng(0).normal(size=(6, 3)):
        exact, found = (solve([1, 1, 1.7], omega, np.linspace(0, 30, 999)) for solve in (spin, integrate_spin))
        assert_allclose(found.euler_angles, exact.euler_angles, atol=1e-3)


@pytest.mark.parametrize("solve", [spin, integrate_spin])
@pytest.mark.parametrize("times", [20, [20, 21], [-21, -20]])
def test_turns_count_from_time_0_when_it_is_not_asked_for(solve, times):
    lean = Rotation.from_rotvec([np.arctan(1 / 2), 0, 0])  # L is vertical
    angles = solve(DISC, [0, 1, 1], times, attitude=lean).euler_angles
    assert_allclose(angles[..., ::2], np.multiply.outer(times, [np.sqrt(5), -1]), atol=1e-6)


def test_an_implicit_solver_does_not_creep_past_dry_friction():
    with pytest.raises(InertiaError, match=r"stuck at 3 s"):
        integrate_spin(DISC, [0, 0, 3], [0, 5], torque=lambda t, omega, _: -np.sign(omega), method="BDF", rtol=1e-7)


@pytest.mark.parametrize("omega", [[1, 0, 0.001], [0, 1, 0.001]])
def test_a_disc_settles_from_any_diameter(omega):
    end = integrate_spin(DISC, omega, settling_time(DISC, omega, 0.5), dissipation=0.5, rtol=1e-6).omega
    assert np.hypot(*end[:2]) < np.radians(1) * abs(end[2])
