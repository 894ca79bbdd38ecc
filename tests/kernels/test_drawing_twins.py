"""The twins behind poses."""

import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from inertia.geometry.nearest import TriangleTree, lengths
from inertia.kernels.powers import sum_harmonics, sum_harmonics_compiled, sum_powers, sum_powers_compiled

seeds = st.integers(0, 2**32 - 1)


@given(seeds, st.integers(0, 50))
def test_both_sum_the_same_powers(seed, count):
    rng = np.random.default_rng(seed)
    arguments = rng.normal(size=(9, count)), rng.normal(size=count), rng.normal(size=(4, 3))
    plain, compiled = np.empty((2, 4, 5))
    sum_powers(*arguments, plain)
    sum_powers_compiled(*arguments, compiled)
    assert_allclose(compiled, plain, rtol=0, atol=1e-12 * np.abs(plain).max())


@pytest.mark.parametrize("enough", [0, 0.3])
def test_both_find_the_same_distances_even_where_every_face_is_near(enough, monkeypatch):
    ball = trimesh.creation.icosphere(3)
    tree = TriangleTree(np.asarray(ball.vertices), np.asarray(ball.faces))
    points = np.random.default_rng(0).normal(size=(600, 3)) * np.geomspace(1e-4, 5, 600)[:, None]
    distances = []
    for backend in ("numpy", "numba"):
        monkeypatch.setenv("INERTIA_BACKEND", backend)
        distances.append(np.maximum(lengths(tree.steps(points, enough)), enough))
    assert_allclose(*distances, rtol=1e-14)


@pytest.mark.parametrize("count", [1, 256, 700])
def test_sums_of_harmonics(count):
    rng = np.random.default_rng(count)
    corners, weights = rng.random((3, count)) * np.exp(7j * rng.random((3, count))), rng.normal(size=count)
    plain, compiled = np.zeros((2, 361), complex)
    sum_harmonics(corners, weights, plain)
    sum_harmonics_compiled(corners, weights, compiled)
    assert_allclose(compiled, plain, atol=1e-11)
