import numpy as np
import trimesh
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from inertia.geometry.integrals import enclosed_moments


@given(st.integers(0, 1000))
def test_enclosed_moments_of_a_solid_are_trimeshs(seed):
    rock = trimesh.convex.convex_hull(np.random.default_rng(seed).normal(5, size=(12, 3)))
    found = enclosed_moments(np.array(rock.triangles))
    assert_allclose([found.weight, *found.mean], [rock.volume, *rock.center_mass])
    assert_allclose(np.trace(found.scatter) * np.eye(3) - found.scatter, rock.moment_inertia, atol=1e-9)


def test_a_hole_in_a_plane_outline_counts_against_it():
    square = np.array([[-1.0, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]])
    sides = np.stack([square, np.roll(square, -1, axis=0)], axis=1)
    found = enclosed_moments(np.vstack([2 * sides, sides[:, ::-1]]) + np.array([7, 3, 0]))
    assert_allclose([found.weight, *found.mean], [12, 7, 3, 0])
    assert_allclose(found.scatter, np.diag([20, 20, 0]), atol=1e-12)  # (4⁴ − 2⁴) / 12


def test_no_faces_enclose_nothing():
    assert enclosed_moments(np.empty((0, 3, 3))).weight == enclosed_moments(np.empty((0, 2, 3))).weight == 0
