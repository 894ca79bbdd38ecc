"""Moments, tensors and `about(point)` as bodies, and blows on a body that moves or is held."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from inertia import InertiaError, PointMasses, hinge, integrate_spin, shapes, spin, stability, strike

CORNER = shapes.box([1, 1, 1], mass=1).about([-0.5, -0.5, -0.5])


@pytest.mark.parametrize("solve", [spin, integrate_spin])
def test_moments_a_tensor_or_a_point(solve):
    for body in ([2, 1, 1], np.diag([2, 1, 1])):
        assert_allclose(solve(body, [3, 1, 0], [np.pi / 6]).omega, [[3, 0, 1]], atol=1e-9)
    assert_allclose(solve(CORNER, [1, 0, 0], [0, 1]).angular_momentum[0], [2 / 3, -1 / 4, -1 / 4])
    assert stability(CORNER)[0].wobble_frequency == pytest.approx(9 / 11)


@pytest.mark.parametrize(("body", "words"), [([1, 2], "shape"), ([1, 2, 2], "mass"), (CORNER, "leave out")])
def test_what_is_ambiguous_is_refused(body, words):
    with pytest.raises(InertiaError, match=f"integrate_spin.*{words}"):
        integrate_spin(body, [1, 0, 0], [0], pivot=[0, 0, 1])


@settings(max_examples=20)
@given(st.integers(0, 1000), st.booleans())
def test_a_blow_changes_the_momenta_of_the_points_by_the_impulses(seed, held):
    rng = np.random.default_rng(seed)
    points, masses = rng.normal(size=(5, 3)), rng.uniform(1, 2, 5)
    body, (impulse, at, omega, velocity, pivot) = PointMasses(points, masses), rng.normal(size=(5, 3))
    after = strike(body, impulse, at, omega=omega, velocity=velocity, pivot=pivot if held else None)
    new = np.array([after.velocity_at(point) for point in points])
    gains = masses[:, None] * (new - velocity - np.cross(omega, points - body.center_of_mass))
    reaction = after.pivot_impulse if held else np.zeros(3)
    assert_allclose(gains.sum(axis=0), impulse + reaction, atol=1e-10)
    assert_allclose(np.cross(points - pivot, gains).sum(axis=0), np.cross(at - pivot, impulse), atol=1e-10)
    assert after.energy == pytest.approx(masses @ (new**2).sum(axis=1) / 2)
    assert ("impulse from the pivot" in str(after)) == held
    assert not held or np.abs(after.velocity_at(pivot)).max() < 1e-12


@pytest.mark.parametrize("call", [hinge, strike])
def test_a_tensor_is_refused_with_a_remedy_where_the_mass_counts(call):
    with pytest.raises(InertiaError, match=f"^{call.__name__} needs a body.*from_tensor"):
        call(np.eye(3), [1, 0, 0], [0, 1, 0])
