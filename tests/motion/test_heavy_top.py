import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.integrate import solve_ivp
from scipy.spatial.transform import RigidTransform, Rotation

import inertia
from inertia import InertiaError, heavy_top, shapes

ACROSS, ALONG, WEIGHT = 2.0, 1.0, 3.0


def book(**start):
    return heavy_top(moments=(ACROSS, ALONG), weight_torque=WEIGHT, **start)


def axis_path(times, spin, tilt, precession=0.0, tilt_rate=0.0):
    """The axis n and L as vectors in the world, which know no poles: dn/dt = L × n / I₁ and dL/dt = M g l z × n."""
    axis = np.array([np.sin(tilt), 0, np.cos(tilt)])
    speed = precession * np.cross([0, 0, 1], axis) + tilt_rate * np.cross([0, 1, 0], axis)

    def rates(_, state):
        x, y, z, a, b, c = state.tolist()
        return (b * z - c * y) / ACROSS, (c * x - a * z) / ACROSS, (a * y - b * x) / ACROSS, -WEIGHT * y, WEIGHT * x, 0

    start = [*axis, *(ALONG * spin * axis + ACROSS * np.cross(axis, speed))]
    x, y, z = solve_ivp(rates, (0, times[-1]), start, "DOP853", times, rtol=1e-12, atol=1e-14).y[:3]
    return np.arctan2(np.hypot(x, y), z), np.arctan2(y, x)


@pytest.mark.parametrize(
    ("spin", "tilt", "precession", "path"),
    [
        (8, 1, 0, "cusps"),
        (8, 1, 0.2, "waves"),
        (8, 1, -0.5, "loops"),
        (-8, 1, 0.5, "loops"),
        (8, np.pi / 2, 0, "cusps"),
        (8, 1e-3, 0, "cusps"),
        (2, np.pi - 1e-3, 0, "cusps"),
        (0, 2, 1, "waves"),
        (0, 1, 0, "swing"),
        (6, np.pi / 3, 2, "petals"),  # through the top, as L_z = L₃
        (3, np.pi / 3, -3, "petals"),  # through the bottom, as L_z = −L₃
        (6, np.pi / 3, 2.1, "waves"),
        (6, np.pi / 3, 1.9, "loops"),
    ],
)
def test_one_nod(spin, tilt, precession, path):
    top = book(spin=spin, tilt=tilt, precession=precession)
    times = np.linspace(0, top.nutation_period, 2001)
    tilts, bearings = axis_path(times, spin, tilt, precession)
    assert top.path == path
    assert_allclose([[tilts.min(), tilts.max()], sorted(tilts[[1000, -1]])], [top.tilt_range] * 2, atol=1e-9)
    assert_allclose(tilts, tilts[::-1], atol=1e-9)
    assert_allclose(top.motion(times[::250]).tilt, tilts[::250], atol=1e-8)
    turned = np.unwrap(np.delete(bearings, 1000), period=np.pi if path in ("swing", "petals") else 2 * np.pi)[-1]
    assert top.mean_precession == pytest.approx(turned / times[-1], abs=1e-8)
    assert_allclose(top.effective_potential([end for end in top.tilt_range if end % np.pi]), top.energy, atol=1e-9)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(
    spin=st.sampled_from([0, 1, -4, 9]),
    tilt=st.sampled_from([0, 1e-9, 0.3, np.pi / 2, 2.5, np.pi - 1e-9, np.pi]),
    precession=st.sampled_from([0, 0.7, -2]),
    tilt_rate=st.sampled_from([0.01, -1, 5]),
)
def test_a_top_that_starts_in_the_middle_of_a_nod(**start):
    top = book(**start)
    times = np.linspace(0, top.nutation_period, 2001)
    heights = np.cos(axis_path(times, **start)[0])
    assert_allclose([heights.max(), heights.min()], np.cos(top.tilt_range), atol=1e-4)
    assert heights[-1] == pytest.approx(heights[0], abs=1e-7)
    assert np.cos(top.motion(times[100]).tilt) == pytest.approx(heights[100], abs=1e-8)


@pytest.mark.parametrize(("spin", "tilt"), [(6, 0), (6, np.pi), (0, np.pi), (4, 0), (0, 0)])
def test_a_vertical_axis_stays(spin, tilt):
    top = book(spin=spin, tilt=tilt, precession=3)
    squared = (ALONG * spin / ACROSS) ** 2 - 4 * WEIGHT * np.cos(tilt) / ACROSS
    assert (top.tilt_range, top.mean_precession, top.path) == ((tilt, tilt), 0, "point")
    assert top.nutation_period == pytest.approx(2 * np.pi / np.sqrt(squared) if squared > 0 else np.inf)
    assert ("too slowly to sleep" in str(top)) == (abs(spin) < top.sleeping_spin and not tilt)
    json.dumps(top.as_dict(), allow_nan=False)


def test_steady_precession():
    assert book(spin=6, tilt=np.pi / 2).steady_precession == pytest.approx((0.5, np.inf))
    assert book(spin=0, tilt=np.pi / 2).steady_precession is book(spin=1, tilt=1).steady_precession is None
    for spin, tilt in [(8, 1), (-8, 1), (1, 2.5), (0, 2.5)]:
        slow, fast = book(spin=spin, tilt=tilt).steady_precession
        assert abs(slow) <= abs(fast) * (1 + 1e-15)
        for rate in (slow, fast):
            assert_allclose(axis_path([0, 0.3], spin, tilt, rate)[0], tilt)
            top = book(spin=spin, tilt=tilt, precession=rate)
            assert (top.path, top.mean_precession) == ("circle", pytest.approx(rate))


def test_a_body_in_any_pose():
    pose = RigidTransform.from_components([1, 2, 3], Rotation.from_rotvec([1, 2, 3]))
    top = heavy_top(shapes.cone(1, 2, mass=10).transformed(pose), pose.apply([0, 0, 2]), spin=40, tilt=1, gravity=2)
    assert_allclose([*top.moments, top.weight_torque], [25.5, 3, 30])
    assert top.motion(top.nutation_period / 2).tilt == pytest.approx(top.tilt_range[1])
    assert heavy_top(shapes.rod(1), [0, 0, 0.5], spin=0, tilt=2).sleeping_spin == np.inf


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"body": shapes.box([1, 2, 3]), "pivot": [0, 0, 1.5]}, "integrate_spin"),
        ({"body": shapes.cone(1, 3), "pivot": [0.1, 0, 3]}, "integrate_spin"),
        ({"body": shapes.sphere(1), "pivot": [0, 0, 0]}, "no torque"),
        ({"body": shapes.sphere(1)}, "either"),
        ({"moments": (1, 1), "weight_torque": 1, "spin": 1e9}, "lost in rounding"),
        ({"moments": (1, 3), "weight_torque": 1}, "no top has"),
        ({"moments": (1, 1), "weight_torque": 1, "tilt": 30}, "np.radians"),
    ],
)
def test_refusals(arguments, words):
    with pytest.raises(InertiaError, match=words):
        inertia.heavy_top(**{"spin": 1, "tilt": 1} | arguments)


@pytest.mark.parametrize("weight", [1, 3, 7, 0.0123])
def test_a_top_that_only_just_sleeps_has_no_period(weight):
    top = heavy_top(moments=(2, 1), weight_torque=weight, spin=-np.sqrt(8 * weight), tilt=0)
    assert top.nutation_period == np.inf
    assert "only just sleeps" in str(top)


def test_a_body_held_at_a_point_is_a_top():
    held = shapes.disc(1, mass=2).about([0, 0, -1])
    assert heavy_top(held, spin=9, tilt=1, gravity=5).sleeping_spin == pytest.approx(10)  # 2 √(2.5 × 10) / 1
    with pytest.raises(InertiaError, match=r"heavy_top.*elsewhere"):
        heavy_top(held, [0, 0, 1], spin=9, tilt=1)


def test_the_figure_of_a_steady_top_names_no_turning_angle():
    figure = inertia.plot.heavy_top_figure(book(spin=5, tilt=np.pi / 2, precession=0.6))
    assert "It stays at 90°" in [ax.get_title() for ax in figure.axes]
