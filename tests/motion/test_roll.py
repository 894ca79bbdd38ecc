import json
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.integrate import quad
from scipy.spatial.transform import RigidTransform, Rotation

from inertia import InertiaError, MassProperties, roll, shapes

G = 9.80665


@settings(max_examples=8, derandomize=True, deadline=None)
@given(seed=st.integers(0, 1000), sliding=st.sampled_from([None, 0.0, 2.0]), thickness=st.sampled_from([0, 0.7]))
def test_newtons_and_eulers_laws_hold_in_the_world(seed, sliding, thickness):
    rng, step = np.random.default_rng(seed), 1e-4
    pose = RigidTransform.from_components(rng.uniform(-0.1, 0.1, 3), Rotation.random(rng=rng))
    radii = np.array([1, 0.8 if thickness else 1, thickness])
    surface = (shapes.ellipsoid(radii) if thickness else shapes.disc(1)).transformed(pose)
    body = shapes.box([2, 1.5, 1], mass=3).transformed(Rotation.random(rng=rng))
    upright, omega = Rotation.from_rotvec([1.4, 0, 0]) * pose.rotation.inv(), rng.uniform(-1, 1, 3)
    times = [0.2 - step, 0.2, 0.2 + step]
    motion = roll(body, omega, times, surface=surface, attitude=upright, sliding=sliding)

    def rate(series):
        return (series[2] - series[0]) / (2 * step)

    force, arm = 3 * (rate(motion.velocity) + np.array([0, 0, G])), (motion.contact - motion.position)[1]
    slip = motion.velocity[1] + np.cross(motion.attitude.apply(motion.omega)[1], arm)
    assert_allclose(rate(motion.position), motion.velocity[1], atol=1e-5)
    assert_allclose(rate(motion.world_angular_momentum), np.cross(arm, force), atol=1e-4)
    assert motion.normal_force[1] == pytest.approx(force[2], abs=1e-4)
    assert_allclose(slip if sliding is None else force + sliding * force[2] * slip - [0, 0, force[2]], 0, atol=1e-4)
    lowest = surface.transformed(motion.attitude[1]).parts[0].reach(np.array([[0, 0, -1.0]]))
    assert motion.position[1, 2] == pytest.approx(lowest[0], abs=1e-6)


def test_half_a_ball_rocks():
    times = 2 * np.pi * np.sqrt(26 / (15 * G)) * np.array([1, 0, 0.25, 0.5])
    upturned = Rotation.from_rotvec([np.pi + 1e-4, 0, 0])
    motion = roll(shapes.hemisphere(1, mass=2), [0, 0, 0], times, surface=shapes.sphere(1), attitude=upturned)
    assert_allclose(motion.attitude.apply([0, 0, 1])[:, 1], [1e-4, 1e-4, 0, -1e-4], atol=1e-9)
    assert_allclose(motion.total_energy, 2 * G * 5 / 8)
    assert "normal force" in str(motion)
    assert json.loads(json.dumps(motion.as_dict()))["contact"][0][2] == 0


@pytest.mark.parametrize(("coin", "share"), [(shapes.disc(1), 1 / 3), (shapes.ring(1), 1 / 4)])
def test_a_coin_stays_up_above_a_speed(coin, share):
    edge, times = Rotation.from_rotvec([np.pi / 2 + 1e-6, 0, 0]), np.linspace(0, 5, 50)
    slow, fast = (roll(coin, [0, 0, k * np.sqrt(share * G)], times, attitude=edge) for k in (0.9, 1.1))
    assert np.ptp(fast.tilt) < 1e-4 < np.ptp(slow.tilt)


def test_a_rattleback_reverses_only_if_its_axes_are_askew():
    for product, reverses in ((-0.2, True), (0, False)):
        tensor = np.array([[2, product, 0], [product, 16, 0], [0, 0, 17]]) * 1e-4
        stone, shape = MassProperties.from_tensor(tensor, 1, [0, 0, -0.01]), shapes.ellipsoid([0.2, 0.03, 0.02])
        motion = roll(stone, [0, 0, -1], [0, 2.5], surface=shape, attitude=Rotation.from_rotvec([0.01, 0.01, 0]))
        assert (motion.vertical_spin[1] > 0) == reverses


def time_in(error):
    return float(re.search(r"at (\S+) s", str(error.value))[1])


def test_a_coin_on_ice_falls_flat_when_its_energy_says():
    def slowness(lean):
        return np.sqrt((1 / 4 + np.sin(lean) ** 2) / (1 / 4 + np.sin(0.5) ** 2 + 2 * G * (np.cos(0.5) - np.cos(lean))))

    start = {"attitude": Rotation.from_rotvec([np.pi / 2 + 0.5, 0, 0]), "sliding": 0}
    with pytest.raises(InertiaError, match="lies flat") as error:
        roll(shapes.disc(1), [1, 0, 0], [0, 9], **start)
    assert time_in(error) == pytest.approx(quad(slowness, 0.5, np.pi / 2)[0], rel=1e-3)


def test_a_lopsided_ball_hops():
    ball = MassProperties.from_tensor(0.3 * np.eye(3), 1, [0, 0, -0.3])
    with pytest.raises(InertiaError, match="leaves the table") as error:
        roll(ball, [12, 0, 0], [0, 1], surface=shapes.sphere(1))
    force = roll(ball, [12, 0, 0], np.linspace(0, time_in(error)), surface=shapes.sphere(1)).normal_force
    assert 0 < force[-1] == force.min() < 1e-2


def test_any_body_with_a_round_outside_is_its_own_surface():
    weighted = shapes.spherical_shell(1, mass=1) + shapes.point(mass=1).translated([0, 0, -0.5])
    assert_allclose(roll(weighted.translated([4, 5, 6]), [0, 0, 1], 1).position, [0, 0, 0.75], atol=1e-12)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"body": shapes.box([1, 1, 1])}, "surface="),
        ({"body": shapes.hemisphere(1)}, "surface="),
        ({"body": shapes.cylinder(1, 0.01)}, "surface="),
        ({"body": shapes.sphere(1) + shapes.cylinder(0.01, 2.1)}, "surface="),
        ({"body": MassProperties.from_tensor(np.eye(3))}, "surface="),
        ({"body": shapes.rod(1), "surface": shapes.sphere(1)}, "thickness"),
        ({"body": shapes.disc(1)}, "flat on the table at 0 s.*another `attitude=`$"),
        ({"surface": shapes.sphere(1).translated([0, 0, 2])}, "centre of mass"),
        ({"times": [-1]}, "forward"),
        ({"times": [1e9]}, "shorter"),
        ({"sliding": -1}, "from 0 to"),
        ({"sliding": 1e9}, "no slip"),
    ],
)
def test_refusals(arguments, words):
    with pytest.raises(InertiaError, match=words):
        roll(**{"body": shapes.sphere(1), "omega": [0, 0, 1], "times": [0, 1]} | arguments)
