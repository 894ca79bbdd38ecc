from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from inertia import InertiaError, PointMasses, mass_properties
from tests.solids import assert_measures, seeds


def in_fractions(positions, masses):
    """Mass, centre and tensor with no rounding at all."""
    r, m = (np.vectorize(Fraction, otypes=[object])(values) for values in (positions, masses))
    center = m @ r / m.sum()
    second = ((r - center).T * m) @ (r - center)
    return float(m.sum()), center.astype(float), (np.trace(second) * np.eye(3, dtype=int) - second).astype(float)


@given(seeds, st.integers(2, 40), st.sampled_from([0, 1e4, 1e8, 1e13]), st.integers(-20, 20))
def test_exact_at_any_size_and_offset(seed, count, offset, exponent):
    rng = np.random.default_rng(seed)
    positions, masses = (rng.normal(size=(count, 3)) + offset) * 10.0**exponent, rng.random(count) ** 4
    assert_measures(PointMasses(positions, masses), in_fractions(positions, masses), 1e-14)


def test_blocks_merge_without_loss():
    rng = np.random.default_rng(0)
    near = np.sort(rng.integers(-1000, 1000, (300_000, 3)), axis=0) / 8
    masses = rng.random(len(near)) * (np.arange(len(near)) > 5000)
    expected = np.cov(near.T, aweights=masses, ddof=0) * masses.sum()
    assert_allclose(mass_properties(PointMasses(near + 2.0**40, masses)).second_moment, expected, rtol=1e-13)


def test_acetaldehyde():
    """Crawford group, Programming Project 1; in u and bohr."""
    atoms = [
        [0, 0, 0], [0, 0, 2.845112131228], [1.899115961744, 0, 4.139062527233],
        [-1.894048308506, 0, 3.747688672216], [1.94250081996, 0, -0.701145981971],
        [-1.007295466862, -1.669971842687, -0.705916966833], [-1.007295466862, 1.669971842687, -0.705916966833],
    ]  # fmt: skip
    body = PointMasses(atoms, [12, 12, 15.99491461957] + [1.00782503223] * 4)
    assert_allclose(mass_properties(body).principal_moments, [31.964078, 178.649562, 199.371127], rtol=1e-7)


def test_two_columns_and_units():
    body = PointMasses([[0, 0], [400, 0]], [3000, 1000], units="cm, g")
    assert_measures(body, (4, [1, 0, 0], np.diag([0, 12, 12])))
    assert_allclose(body.positions, [[0, 0, 0], [4, 0, 0]])
    assert_allclose(body.masses, [3, 1])


def test_points_in_one_place_have_no_moment():
    body = PointMasses(np.tile([0.1, 0.7, 1e9 / 3], (3000, 1)), np.linspace(0.1, 1, 3000))
    assert mass_properties(body).symmetry == "point"


@pytest.mark.parametrize(
    ("positions", "masses", "cause"),
    [
        ([[0, 0, 0], [1, 0, np.nan]], None, "nan at row 1, column 2"),
        ([[0, 0, 0], [1, 0, np.inf]], [1, 0], "inf at row 1"),
        ([[0, 0, 0], [1, 0, 0]], [1, -2], "negative value -2 at row 1"),
        ([[0, 0, 0], [1, 0, 0]], [0, 0], "every mass is 0"),
        ([[0, 0, 0], [1, 0, 0]], [1, 1, 1], "shape"),
        ([[0, 0, 0], [1e200, 0, 0]], None, "overflow"),
        ([[0, 0, 0], [1, 0]], None, "equal length"),
        ([[0, 0, 1j]], None, "real"),
        (np.ma.masked_equal(np.eye(3), 1), None, "masked"),
        (np.empty((0, 3)), None, "no points"),
        (np.ones((3, 5)), None, r"\(n, 3\)"),
    ],
)
def test_bad_input_names_its_cause(positions, masses, cause):
    with pytest.raises(InertiaError, match=cause):
        PointMasses(positions, masses)
