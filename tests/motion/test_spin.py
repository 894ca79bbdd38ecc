import gc
import itertools
import math
import weakref

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.integrate import solve_ivp
from scipy.spatial.transform import Rotation

from inertia import InertiaError, MassProperties, PointMasses, mass_properties, spin
from tests.motion.oracle import integrate

TURN = Rotation.from_rotvec([0.3, -1.1, 0.7])
BOOK = [1, 2, 2.5]
seeds = st.integers(0, 2**32 - 1)


def body(moments, turn=None):
    axes = np.eye(3) if turn is None else turn.as_matrix()
    return MassProperties.from_tensor(axes @ np.diag(moments) @ axes.T)


def random_moments(rng):
    x, y, z = 10 ** rng.uniform(-2, 0, 3)
    return np.array([y + z, x + z, x + y])


def assert_matches_oracle(moments, omega, times, tolerance=2e-13):
    motion = spin(body(moments), omega, times)
    expected_omega, expected_attitude = integrate(moments, omega, times)
    assert_allclose(motion.omega, expected_omega, rtol=0, atol=tolerance * math.hypot(*omega))
    assert_allclose(motion.quaternions, expected_attitude.as_quat(), rtol=0, atol=tolerance)


@settings(max_examples=20)
@given(seeds, st.integers(-47, 38), st.integers(-15, 15))
def test_any_moments_order_sign_and_scale(seed, size, speed):
    rng = np.random.default_rng(seed)
    times = rng.choice([-1, 1]) * np.array([0, 1.3, 7, 15]) / 10.0**speed
    assert_matches_oracle(random_moments(rng) * 10.0**size, rng.normal(size=3) * 10.0**speed, times)


REGIMES = {
    "oblate": ([1, 1, 1.8], [0.3, 0.5, 0.7]),
    "prolate": ([0.3, 1, 1], [0.5, 0.9, 1.1]),
    "sphere": ([2, 2, 2], [0.7, 1.1, 0.4]),
    "nearly a sphere": ([2, 2 + 1e-12, 2 + 3e-12], [0.7, 1.1, 0.4]),
    "nearly oblate": ([1, 1 + 1e-14, 1.8], [0.5, 1, 0.9]),
    "nearly prolate": ([0.3, 1, 1 + 1e-14], [1, 0.6, 0.9]),
    "about a diameter": ([1, 1, 1.8], [1, 0.6, 0]),
    "near a diameter": ([1, 1 + 1e-12, 1.8], [0.6, 1, 1e-7]),
    "near the middle diameter": ([1, 1 + 1e-12, 1.8], [1e-6, 1, 1e-12]),
    "end over end": ([0.3, 1, 1 + 1e-12], [1e-7, 1, 0.6]),
    "plate": ([1, 2, 3], [0.9, 0.3, 0.1]),
    "needle": ([1e-12, 1, 1 + 4e-13], [0.8, 0.3, 0.4]),
    "needle, tumbling": ([1e-12, 1, 1 + 4e-13], [0.8, 0.3, 1e-7]),
    "needle, an ulp from round": ([1 + 2**-52, 1e-6, 1], [0.8, 0.6, 0.4]),
    "separatrix": ([3, 4, 6], [2, 0.25, 1]),
    "an ulp off the separatrix": ([3, 4, 6], [2, 0.25, 1 + 2**-52]),
    "on the middle axis": (BOOK, [0, 1, 0]),
    "on the smallest axis": (BOOK, [1, 0, 0]),
    "beside the largest axis": (BOOK, [1e-200, 1e-200, 1]),
    "at the limit of the circular series": ([3, 4, 6], [1.414, 0, 1]),
    "at the limit of the hyperbolic series": ([3, 4, 6], [1.415, 0, 1]),
}


@pytest.mark.parametrize("name", REGIMES)
def test_degenerate_regimes(name):
    rng = np.random.default_rng(len(name))
    moments, omega = map(np.array, REGIMES[name])
    for order in ([0, 1, 2], rng.permutation(3)):
        assert_matches_oracle(moments[order], omega[order] * rng.choice([-1, 1], 3), [0, 0.4, 3, 7, 12])


@pytest.mark.parametrize("omega", [[1e-3, 1, 0], [1e-12, 1, 0], [3e-13, 1, -1e-12], [0, -1, 1e-30], [1e-170, 1, 0]])
def test_flips_from_tiny_nudges(omega):
    flip = spin(body([1, 2, 3]), omega, []).first_flip
    assert_matches_oracle([1, 2, 3], omega, [flip / 2, flip, flip + 3], tolerance=1e-12)


def assert_twins_agree(turned, omega, times):
    motions = []
    for backend in ("numpy", "numba"):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("INERTIA_BACKEND", backend)
            motions.append(spin(turned, omega, times))
    plain, compiled = motions
    speed = np.abs(omega).max()
    rounding = 2e-14 * (1 + speed * np.abs(times).max())  # of the angle turned
    assert_allclose(compiled.omega, plain.omega, rtol=0, atol=rounding * speed)
    assert_allclose(compiled.quaternions, plain.quaternions, rtol=0, atol=rounding)
    for name in ("period", "precession_period", "first_flip"):
        assert_allclose(getattr(compiled, name), getattr(plain, name), rtol=1e-12)


@settings(max_examples=200)
@given(
    st.sampled_from([*REGIMES.values(), ([0, 1, 1], [1, 2, 3])]),
    st.lists(st.sampled_from([1, 1, 1, -1, 0, 1e-9, 1e-170, 1e-299]), min_size=3, max_size=3),
    st.sampled_from([1, 1e-200, 1e200]),
    st.sampled_from([None, TURN]),
)
def test_the_compiled_twin_agrees_on_hard_spins(regime, shares, speed, turn):
    moments, omega = regime
    omega = np.multiply(omega, shares) * speed
    assert_twins_agree(body(moments, turn), omega, np.array([-900, -3, 0, 0.4, 12, 70, 500]) / speed)


def test_the_separatrix_is_followed_for_ever():
    motion = spin(body([3, 4, 6]), [2, 0.25, 1], [-1e9, 1e9])
    rate = math.hypot(6, 1, 6) / 4
    assert_allclose(motion.omega, [[0, -rate, 0], [0, rate, 0]], atol=1e-14)
    assert (motion.period, motion.first_flip, motion.flip_count) == (math.inf, math.inf, 1)
    assert motion.precession_period == pytest.approx(2 * np.pi / rate, rel=1e-14)


@given(seeds)
def test_full_tensor_and_initial_attitude_against_solve_ivp(seed):
    rng = np.random.default_rng(seed)
    turned, start, omega = (
        body(random_moments(rng), Rotation.random(rng=rng)),
        Rotation.random(rng=rng),
        rng.normal(size=3),
    )
    tensor, inverse = turned.tensor, np.linalg.inv(turned.tensor)

    def slope(_, state):
        cross = np.cross(np.eye(3), state[:3])
        return np.r_[-inverse @ cross @ tensor @ state[:3], (state[3:].reshape(3, 3) @ cross).ravel()]

    end = solve_ivp(slope, (0, 3), np.r_[omega, start.as_matrix().ravel()], "DOP853", rtol=1e-12, atol=1e-12).y[:, -1]
    motion = spin(turned, omega, 3, attitude=start)
    assert_allclose(motion.omega, end[:3], atol=1e-10)
    assert_allclose(motion.attitude.as_matrix().ravel(), end[3:], atol=1e-10)


@given(seeds, st.integers(0, 2), st.booleans())
def test_spin_on_a_computed_axis_stays_there(seed, axis, symmetric):
    rng = np.random.default_rng(seed)
    turned = body([1, 1, 1.7] if symmetric else random_moments(rng), Rotation.random(rng=rng))
    omega = rng.normal() * turned.principal_axes[axis]
    motion = spin(turned, omega, [50, 1e4])
    assert_array_equal(motion.omega, [omega, omega])
    assert (motion.attitude * Rotation.from_rotvec(np.outer([50, 1e4], -omega))).magnitude().max() < 1e-10


@pytest.mark.parametrize("omega", [[0.3, 1, 0.5], [1e-9, 1, 0], [2, 0.1, 0.1]])
def test_nothing_drifts_at_far_times(omega):
    motion = spin(body(BOOK), omega, np.geomspace(1, 5e14, 300))
    momentum = np.multiply(BOOK, omega)
    assert_allclose(motion.energy, momentum @ omega / 2, rtol=1e-14)
    assert_allclose(motion.world_angular_momentum - momentum, 0, atol=2e-14)


@pytest.mark.parametrize("speed", [1e-200, 1e200])
def test_speed_only_rescales_time(speed):
    omega, times = np.array([0.3, 1, 0.5]), np.array([1.0, 9])
    scaled = spin(body(BOOK), omega * speed, times / speed)
    assert_allclose(scaled.omega / speed, integrate(BOOK, omega, times)[0], atol=1e-14)


@given(seeds)
def test_periods_by_their_definitions(seed):
    rng = np.random.default_rng(seed)
    moments, omega = np.sort(random_moments(rng)), rng.normal(size=3)
    period = spin(body(moments), omega, []).period
    motion = spin(body(moments), omega, np.linspace(0, period, 20_001))
    assert_allclose(motion.omega[-1], omega, atol=1e-12)
    assert np.count_nonzero(np.diff(np.sign(motion.omega[:, 1]))) == 2
    circled = np.eye(3)[0 if np.all(motion.omega[:, 0] * omega[0] > 0) else 2]
    upright = Rotation.align_vectors([0, 0, 1], moments * omega)[0]
    x, y, _ = (upright * motion.attitude).apply(circled).T
    angle = np.unwrap(np.arctan2(y, x))
    assert motion.precession_period == pytest.approx(2 * np.pi * period / (angle[-1] - angle[0]), rel=1e-9)


@pytest.mark.parametrize(
    ("moments", "omega", "wobble", "precession"),
    [
        ([1, 1, 2], [3, 0, 2], 2, 5),  # (C − A)/A·ω₃ and L/A
        ([1, 4, 4], [-3, 1, 0], 2.25, 1.25),
        ([1e-12, 1, 1], [1, 0, 0], 1 - 1e-12, 1e-12),
        ([1, 1, 2], [0, 0, 3], 3, 6),
        ([1, 1, 2], [3, 4, 0], 0, 5),
        ([2, 2, 2], [1, 2, 2], 0, 3),
        (BOOK, [0, 2, 0], 0, 2),
        (BOOK, [0, 0, 1], 0.375**0.5, 1 + 0.375**0.5),
        (BOOK, [1, 0, 0], 0.3**0.5, 1 - 0.3**0.5),
        (BOOK, [0, 0, 0], 0, 0),
    ],
)
def test_periods_of_tops_and_limits(moments, omega, wobble, precession):
    motion = spin(body(moments), omega, [0, 1])
    assert_allclose(2 * np.pi / np.array([motion.period, motion.precession_period]), [wobble, precession], rtol=1e-13)
    assert motion.flip_count == 0


def test_published_motions():
    """NASA NESC's tumbling brick (check case 2, simulation 4), and Toutatis (Zhao and Ji, ASP Conf. 513)."""
    brick = spin(body([0.00189422, 0.006211019, 0.007194665]), np.radians([10, 20, 30]), 30)
    assert_allclose(np.degrees(brick.omega), [12.6183907757, -17.3974747619, 31.1195888868], atol=1e-8)
    toutatis = spin(body([3.0836, 3.235, 1]), np.radians([14.51, 33.529, -98.709]), 0)
    assert_allclose([toutatis.period, toutatis.precession_period], [5.38, 7.40], atol=0.03)


@pytest.mark.parametrize("turn", [Rotation.identity(), TURN])
def test_a_line_turns_in_the_plane_across_its_momentum(turn):
    along, across, normal = turn.as_matrix().T
    times = np.linspace(0, 9, 7)
    motion = spin(PointMasses([along, -along]), 5 * along + 2 * normal, times)
    expected = np.outer(np.cos(2 * times), along) + np.outer(np.sin(2 * times), across)
    assert_allclose(motion.attitude.apply(along), expected, atol=1e-13)
    assert_allclose(motion.energy, 4)
    assert_allclose(spin(PointMasses([along, -along]), along, times).attitude.apply(along) - along, 0, atol=1e-14)


def test_a_thin_rod_keeps_the_gap_between_its_large_moments():
    rod = mass_properties(PointMasses(np.vstack([np.diag([1, 2e-7, 1e-7]), -np.diag([1, 2e-7, 1e-7])])))
    acceleration = np.diff(spin(rod, [0, 1, 1], [-1e-5, 1e-5]).omega[:, 0])[0] / 2e-5
    assert acceleration == pytest.approx((1 - 4) / (1 + 4), rel=1e-9)


@pytest.mark.parametrize(("count", "samples"), [(5000, 3), (3, 20_000), (2, 0), (0, 2)])
def test_many_states_match_single_ones_on_any_number_of_threads(count, samples, monkeypatch):
    omega = np.random.default_rng(1).normal(size=(count, 3))
    omega[:1] = 0, 1, 0
    starts = Rotation.from_rotvec(omega[::-1].copy())
    times = np.linspace(-20, 20, samples)
    monkeypatch.setenv("INERTIA_THREADS", "3")
    many = spin(body(BOOK), omega, times, attitude=starts)
    assert many.omega.shape == many.world_angular_momentum.shape == (count, samples, 3)
    assert many.attitude.shape == many.energy.shape == (count, samples)
    monkeypatch.setenv("INERTIA_THREADS", "1")
    assert_array_equal(many.quaternions, spin(body(BOOK), omega, times, attitude=starts).quaternions)
    for row in range(0, count, count // 7 + 1):
        one = spin(body(BOOK), omega[row], times, attitude=starts[row])
        for name in ("omega", "quaternions", "flip_times", "period", "first_flip"):
            assert_allclose(getattr(many, name)[row], getattr(one, name), rtol=0, atol=1e-13)


@pytest.mark.parametrize("moments", [BOOK, [3, 4, 6], [1, 1, 2], [1, 2, 2], [2, 2, 2], [0, 1, 1]])
def test_every_kind_of_motion_in_one_call(moments, backend):
    omega = np.array([*itertools.product([0, 1e-170, -1, 2], [0, 1e-9, 1], [0, 1e-30, 1, -3])])
    starts, times = Rotation.random(len(omega), rng=0), [-3, 0, 9]
    many = spin(body(moments), omega, times, attitude=starts)
    for row, start in enumerate(starts):
        one = spin(body(moments), omega[row], times, attitude=start)
        for name in ("omega", "quaternions", "period", "precession_period", "first_flip"):
            assert_allclose(getattr(many, name)[row], getattr(one, name), rtol=1e-13, atol=1e-13, equal_nan=False)


def test_a_body_is_not_kept_alive():
    book = body(BOOK)
    spin(book, [1, 2, 3], [0, 1])
    reference, book = weakref.ref(book), None
    gc.collect()
    assert reference() is None


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"body": PointMasses([[1, 2, 3]])}, "one point"),
        ({"omega": [1, 2]}, "omega must be a list of 3 numbers"),
        ({"omega": [1, np.nan, 0]}, "omega has nan"),
        ({"times": [[0, 1]]}, "flat list"),
        ({"times": [np.inf]}, "times has inf"),
        ({"times": [1e308]}, "shorter times"),
        ({"times": [0, -1e17]}, "no digit"),
        ({"attitude": np.eye(3)}, "SciPy Rotation"),
        ({"attitude": Rotation.identity(2)}, "one for each omega"),
    ],
)
def test_refusals(arguments, words):
    with pytest.raises(InertiaError, match=words):
        spin(**{"body": body(BOOK), "omega": [1, 2, 3], "times": [0, 1]} | arguments)
