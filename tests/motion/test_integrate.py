import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.integrate import quad
from scipy.spatial.transform import Rotation

from inertia import InertiaError, MassProperties, PointMasses, integrate_spin, spin
from inertia.motion.start import settling_time
from tests.solids import TURN, seeds


def diagonal(*moments, **options):
    return MassProperties.from_tensor(np.diag(moments), **options)


BOOK = diagonal(1, 2, 2.5)


@settings(max_examples=10)
@given(seeds)
def test_free_motion_is_the_closed_form_at_any_scale(seed):
    rng = np.random.default_rng(seed)
    body, rate = PointMasses(rng.normal(size=(5, 3)) * 10 ** rng.uniform(-10, 6)), 10 ** rng.uniform(-8, 13)
    omega, times = rate * rng.normal(size=(2, 3)), np.array([3, -4, 0, 3, 7, -1]) / rate
    attitude = Rotation.random(2, rng=rng)
    found, exact = (solve(body, omega, times, attitude=attitude) for solve in (integrate_spin, spin))
    assert_allclose(found.omega, exact.omega, atol=1e-8 * rate)
    assert_allclose(found.quaternions, exact.quaternions, atol=1e-8)


@pytest.mark.parametrize("times", [[], 0, 2.0, [0, 0]])
@pytest.mark.parametrize("omega", [[0, 0, 0], [1, 2, 3]])
@pytest.mark.parametrize("body", [BOOK, diagonal(0, 1, 1)])
def test_edge_cases_match_the_closed_form(body, omega, times):
    found, exact = integrate_spin(body, omega, times), spin(body, omega, times)
    assert found.omega.shape == exact.omega.shape
    assert_allclose(found.quaternions, exact.quaternions, atol=1e-9)
    assert found.as_dict()["period"] is None


def test_dissipation_tips_a_pencil_at_the_analytic_rate_and_keeps_momentum():
    axial, across, epsilon, times = 1.0, 75.0, 0.05, np.linspace(0, 30, 61)
    body = diagonal(axial, across, across).transformed(TURN)
    motion = integrate_spin(body, TURN.apply([10, 1e-3, 0]), times, dissipation=epsilon)
    local, size = TURN.inv().apply(motion.angular_momentum), np.hypot(10, 0.075)
    growth = np.exp(epsilon * size * (1 / axial - 1 / across) * times)
    assert_allclose(np.hypot(local[:, 1], local[:, 2]) / local[:, 0], 0.0075 * growth, rtol=1e-6)
    assert np.ptp(motion.world_angular_momentum, axis=0).max() < 1e-8 * size
    assert (np.diff(motion.energy) < 0).all()
    assert motion.energy[-1] == pytest.approx(size**2 / (2 * across), rel=1e-5)


def test_dissipation_ends_on_the_axis_of_largest_moment():
    omega = [1, 1e-3, 0]
    motion = integrate_spin(BOOK, omega, settling_time(BOOK, omega, 0.3), dissipation=0.3)
    assert_allclose(np.abs(motion.omega), [0, 0, 0.4], atol=0.01)
    assert_allclose(motion.world_angular_momentum, [1, 2e-3, 0], atol=1e-8)


def heavy_top(omega, tilt, times):
    """Moments (3, 3, 1) about the tip, and a weight of 5 at a distance of 1."""

    def gravity(time, omega, attitude):
        return np.cross([0, 0, 1], attitude.inv().apply([0, 0, -5]))

    top, start = diagonal(2, 2, 1, center_of_mass=[0, 0, 1]), Rotation.from_rotvec([tilt, 0, 0])
    motion = integrate_spin(top, omega, times, attitude=start, torque=gravity, pivot=[0, 0, 0])
    return motion, motion.attitude.apply([0, 0, 1])


def test_a_heavy_top_precesses_steadily():
    tilt, axial, times = 0.6, 12.0, np.linspace(0, 3, 7)
    rate = min(np.roots([3 * np.cos(tilt), -axial, 5]))  # A φ̇² cos θ − C ω₃ φ̇ + m g l = 0
    _, axis = heavy_top([0, rate * np.sin(tilt), axial], tilt, times)
    around = np.sin(tilt) * np.column_stack([np.sin(rate * times), -np.cos(rate * times)])
    assert_allclose(axis, np.insert(around, 2, np.cos(tilt), axis=1), atol=1e-9)


def test_a_released_top_nods_between_its_turning_points():
    # With u = cos θ, u̇² = (u₀ − u)(β(1 − u²) − a²(u₀ − u)), where β = 2mgl / A and a = C ω₃ / A.
    high, beta, a = np.cos(0.6), 10 / 3, 4.0
    low, beyond = sorted(np.roots([-beta, a**2, beta - a**2 * high]))
    fall = quad(lambda u: (beta * (beyond - u)) ** -0.5, low, high, weight="alg", wvar=(-0.5, -0.5))[0]
    motion, axis = heavy_top([0, 0, 12], 0.6, fall * np.arange(4))
    assert_allclose(axis[:, 2], [high, low, high, low], atol=1e-9)
    assert_allclose(motion.energy + 5 * axis[:, 2], 72 + 5 * high)
    assert_allclose(motion.world_angular_momentum[:, 2], 12 * high)


def test_torques_of_time_and_of_omega():
    assert_allclose(integrate_spin(BOOK, [0, 0, 0], 3, torque=[0, 4, 0]).omega, [0, 6, 0])
    pulse = integrate_spin(BOOK, [0, 0, 0], 100, torque=lambda time, *_: [60 < time < 61, 0, 0], rtol=1e-8)
    assert_allclose(pulse.omega, [1, 0, 0], atol=1e-5)
    body = BOOK.transformed(TURN)
    dragged = integrate_spin(body, [1, 2, 3], [0, 2], torque=lambda time, omega, _: -body.tensor @ omega)
    assert_allclose(dragged.world_angular_momentum[1], body.tensor @ [1, 2, 3] * np.exp(-2))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"dissipation": -0.1}, "from 0 to 1"),
        ({"method": "Euler"}, "DOP853"),
        ({"rtol": 1e-20}, "rtol"),
        ({"times": 1e9}, "shorter time"),
        ({"torque": lambda *_: [1, 2]}, "3 numbers"),
        ({"torque": lambda *_: [np.nan, 0, 0]}, "torque at 0 s has nan"),
        ({"omega": [1, 0, 0], "times": 3, "torque": lambda time, omega, _: omega**3}, "runs away|failed"),
        ({"body": diagonal(0, 1, 1), "torque": [1, 0, 0]}, "line"),
    ],
)
def test_refusals(options, words):
    with pytest.raises(InertiaError, match=words):
        integrate_spin(**{"body": BOOK, "omega": [1, 1, 1], "times": 1} | options)


def kicked(start, length, times, **options):
    """An impulse of 2.5 about the third axis, which adds 1 rad/s."""

    def pulse(time, *_):
        return [0, 0, 2.5 / length * (start < time < start + length)]

    return integrate_spin(diagonal(1, 2, 2.5), [0, 0, 0.1], times, torque=pulse, **options)


@settings(max_examples=6)
@given(st.floats(1, 20), st.floats(-6, -1), st.sampled_from([[0.5], [0, 1], [-2, 5]]), st.sampled_from([1, -1]))
def test_a_pulse_that_the_times_point_to_is_felt(start, exponent, marks, sign):
    start, length = sign * start, 10**exponent
    motion = kicked(start, length, [*(start + length * np.array(marks)), sign * 30])
    assert motion.omega[-1, 2] == pytest.approx(0.1 + sign, rel=1e-7)
    angle = sign * 3 + abs(sign * 30 - start - length / 2)
    assert (motion.attitude[-1] * Rotation.from_rotvec([0, 0, -angle])).magnitude() < 1e-6


@pytest.mark.parametrize("method", ["RK45", "Radau", "BDF", "LSODA"])
def test_every_method_feels_a_pulse(method):
    motion = kicked(4.17, 1e-4, [4.17, 4.1701, 10], method=method, rtol=1e-7)
    assert_allclose(motion.omega[:, 2], [0.1, 1.1, 1.1], rtol=1e-4)


def test_dense_times_cost_looks_at_the_torque_and_no_steps():
    calls, times = [], np.linspace(0, 10, 3001)

    def torque(time, *_):
        calls.append(time)
        return [0, 0, 2.5 * np.cos(time)]

    motion = integrate_spin(diagonal(1, 2, 2.5), [0, 0, 1], times, torque=torque, max_step=1)
    assert_allclose(motion.omega[:, 2], 1 + np.sin(times), atol=1e-8)
    assert 2 * len(times) < len(calls) < 3 * len(times)


def test_a_pivot_is_not_the_centre_of_mass():
    motion = heavy_top([1, 0, 2], 0.3, [0])[0]
    assert motion.as_dict()["mass_properties"]["center_of_mass"] == [0, 0, 1]
    assert motion.as_dict()["pivot"] == [0, 0, 0]
    assert "about the pivot" in str(motion)
    assert_allclose(motion.angular_momentum, [[3, 0, 2]])
    assert_allclose(motion.energy, [3.5])
