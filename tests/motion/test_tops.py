"""Gravity, rotors and Euler angles."""

import numpy as np
import pytest
from hypothesis import given, settings
from numpy.testing import assert_allclose
from scipy.integrate import solve_ivp
from scipy.spatial.transform import Rotation

from inertia import InertiaError, MassProperties, PointMasses, hinge, integrate_spin, shapes, spin, stability
from tests.solids import TURN, seeds

BOOK = MassProperties.from_tensor(np.diag([1, 2, 2.5]))


def by_matrices(tensor, omega, attitude, end, weight_arm, rotor):
    def rates(_, state):
        w, turn = state[:3], state[3:].reshape(3, 3)
        change = np.cross(turn[2], weight_arm) - np.cross(w, tensor @ w + rotor)
        return [*np.linalg.solve(tensor, change), *np.cross(turn, w).ravel()]

    last = solve_ivp(rates, (0, end), [*omega, *attitude.as_matrix().ravel()], "DOP853", rtol=1e-10, atol=1e-11).y[
        :, -1
    ]
    return last[:3], last[3:].reshape(3, 3)


@settings(max_examples=4)
@given(seeds)
@pytest.mark.parametrize("height", [None, 0.2, 3.0], ids=["lopsided", "squat", "tall"])
def test_any_top_about_any_pivot(height, seed):
    rng = np.random.default_rng(seed)
    if height is None:
        body, pivot, rotor = PointMasses(rng.normal(size=(5, 3))), rng.normal(size=3), rng.normal(size=3)
    else:
        body = shapes.cone(1, height, mass=2).transformed(TURN)
        pivot, rotor = TURN.apply([0, 0, height]), TURN.apply([0, 0, rng.normal()])
    omega, start, end = rng.normal(size=3), Rotation.random(rng=rng), rng.choice([-0.7, 0.7])
    motion = integrate_spin(body, omega, [0, end], attitude=start, pivot=pivot, gravity=3, rotor=rotor)
    arm = 3 * body.mass * (body.center_of_mass - pivot)
    last, turn = by_matrices(body.tensor_about(pivot), omega, start, end, arm, rotor)
    assert_allclose(motion.omega[1], last, atol=1e-8)
    assert_allclose(motion.attitude[1].as_matrix(), turn, atol=1e-8)
    assert_allclose(Rotation.from_euler("ZXZ", motion.euler_angles[1]).as_matrix(), turn, atol=1e-8)
    assert_allclose(*motion.total_energy, atol=1e-8)
    assert_allclose(*motion.world_angular_momentum[:, 2], atol=1e-8)


def test_steady_precession_counts_turns_between_samples_in_any_order():
    tilt, axial, times = 0.6, 120.0, np.array([5.0, -10, 0, 10, -5])
    rate = min(np.roots([3 * np.cos(tilt), -axial, 5]))  # A φ̇² cos θ − C ω₃ φ̇ + m g l = 0
    top, start = MassProperties.from_tensor(np.diag([2, 2, 1]), 1, [4, 0, 1]), Rotation.from_rotvec([tilt, 0, 0])
    motion = integrate_spin(top, [0, rate * np.sin(tilt), axial], times, attitude=start, pivot=[4, 0, 0], gravity=5)
    expected = np.column_stack([rate * times, np.full(5, tilt), (axial - rate * np.cos(tilt)) * times])
    assert_allclose(motion.euler_angles, expected, atol=1e-7)


def test_a_rod_swings_through_the_vertical_in_the_hinges_period():
    rod, end = shapes.rod(1, mass=2), [0, 0, 0.5]
    times = np.linspace(0, hinge(rod, end, [1, 0, 0]).period(9.8, amplitude=2), 41)
    motion = integrate_spin(rod, [0, 0, 0], times, attitude=Rotation.from_rotvec([2, 0, 0]), pivot=end, gravity=9.8)
    assert_allclose(motion.euler_angles[::10, 1], [2, 0, -2, 0, 2], atol=1e-8)
    assert_allclose(motion.euler_angles[:, [0, 2]], 0, atol=1e-8)


def test_euler_angles_run_on_from_the_pole():
    times = np.linspace(0, 20, 101)
    angles = spin(BOOK, [[1, 0, 0], [0, 0, 2]], times).euler_angles
    assert_allclose(angles, [np.outer(times, [0, 1, 0]), np.outer(times, [0, 0, 2])], atol=1e-12)
    assert [spin(BOOK, [1, 2, 3], each).euler_angles.shape for each in (1.0, [])] == [(3,), (0, 3)]


@pytest.mark.parametrize("setting", [{"rotor": [0.4, 1.5, 0.2]}, {"pivot": [0, 0, -0.2], "gravity": 5}])
def test_dissipation_only_loses_energy_and_keeps_momentum(setting):
    motion = integrate_spin(BOOK, [0.3, 1, 2], np.linspace(0, 10, 101), dissipation=0.2, **setting)
    assert (np.diff(motion.total_energy) < 0).all()
    assert np.ptp(motion.world_angular_momentum[:, 2 if "gravity" in setting else 0 :], axis=0).max() < 1e-9


@settings(max_examples=20)
@given(seeds)
def test_stability_with_a_rotor_has_the_eigenvalues_of_the_linear_equations(seed):
    rng = np.random.default_rng(seed)
    body, index, rate = PointMasses(rng.normal(size=(5, 3))), rng.integers(3), rng.normal()
    axis, tensor = body.principal_axes[index], body.tensor
    rotor = 3 * rng.normal() * axis
    crossing = np.cross(np.eye(3), rate * tensor @ axis + rotor) - np.cross(np.eye(3), rate * axis) @ tensor
    roots = np.linalg.eigvals(np.linalg.solve(tensor, crossing))
    axes = stability(body, rate, rotor=rotor)
    assert_allclose(
        [axes[index].growth_rate, axes[index].wobble_frequency], [max(roots.real), max(roots.imag)], atol=1e-9
    )
    assert [each.behavior == "not steady" for each in axes] == [each != index for each in range(3)]


def test_a_rotor_may_lie_anywhere_in_a_tie():
    axes = stability(MassProperties.from_tensor(np.diag([1, 1, 2])), 2, rotor=[4, 3, 0])
    assert_allclose([each.direction for each in axes], [[0.8, 0.6, 0], [-0.6, 0.8, 0], [0, 0, 1]])
    assert axes[0].wobble_frequency == pytest.approx(np.sqrt(5 * 3 / 2))
    assert "the rotor makes ω leave this axis at once" in str(axes)
    assert stability(BOOK, 1, rotor=[0, 0.5, 0])["middle"].behavior == "drift"


def test_refusals():
    with pytest.raises(InertiaError, match="45° off"):
        stability(BOOK, rotor=[1, 1, 0])
    with pytest.raises(InertiaError, match="pivot"):
        integrate_spin(BOOK, [1, 0, 0], 1, gravity=9.8)
    with pytest.raises(InertiaError, match=r"give 9\.8"):
        integrate_spin(BOOK, [1, 0, 0], 1, gravity=-9.8, pivot=[0, 0, 1])


@pytest.mark.parametrize(("omega", "shown"), [([0.3, 1, 0], "(0.3, 1, 0)"), ([0, 1, 1e-99], "(0, 1, 1e-99)")])
def test_the_first_omega_prints_as_it_was_given(omega, shown):
    assert shown in str(spin(BOOK, omega, [0, 1]))


def test_the_summary_follows_the_line_through_the_centre_of_mass():
    axis, rate, lean = np.ones(3) / 3**0.5, 3.0, np.radians(30)
    up = Rotation.from_rotvec([lean, 0, 0]) * Rotation.align_vectors([0, 0, 1], axis)[0]
    # A unit cube on its corner precesses steadily where M g d = Ω (C ω₃ − A Ω cos θ).
    along = 6 * (9.81 * 3**0.5 / 2 / rate + 11 / 12 * rate * np.cos(lean))
    omega = up.inv().apply([0, 0, rate]) + (along - rate * np.cos(lean)) * axis
    cube, times = shapes.box([1, 1, 1], mass=1), np.linspace(0, 1, 41)
    top = integrate_spin(cube, omega, times, attitude=up, pivot=[-0.5] * 3, gravity=9.81)
    assert "top's axis 30 degrees its precession in these times 3 rad/s" in " ".join(str(top).split())
    asleep = integrate_spin(cube, [0, 0, 50], times, pivot=[0, 0, -0.5], gravity=9.81)
    assert "precession" not in str(asleep)


def test_the_summary_says_which_way_a_quantity_goes():
    rod = MassProperties.from_tensor(np.diag([1, 10, 10]))
    text = str(integrate_spin(rod, [10, 0.01, 0], np.linspace(30, 0, 31), dissipation=0.1))
    assert "falls from 50.0005 to 5.000" in text  # L² / 2I, from the least I to the greatest
    assert " between " in text.partition("ω and L")[2]
    assert "rises from 0 to 2" in str(integrate_spin(BOOK, [0, 0, 0], [0, 1, 2], torque=[1, 0, 0]))


def test_a_despun_platform_wobbles_about_its_wheel():
    verdicts = stability(BOOK, rate=0, rotor=[0, -1.5, 0])
    assert verdicts["middle"].wobble_frequency == pytest.approx(1.5 / 2.5**0.5)
    assert "at rest" in str(verdicts)
