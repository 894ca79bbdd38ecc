import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from inertia.poses.icp import motions_about, moved, placed, point_to_plane


@given(st.integers(0, 1000))
def test_rounds_find_the_motion_that_lays_points_on_their_planes(seed):
    rng = np.random.default_rng(seed)
    points, normals = rng.normal(size=(40, 3)), Rotation.random(40, rng=rng).apply([0, 0, 1])
    turn, shift = Rotation.from_rotvec(rng.uniform(-0.2, 0.2, 3)), rng.normal(size=3)
    goals, weights = turn.apply(points) + shift, np.ones((1, 40))
    goals[:5], weights[:, :5] = 9, 0  # outliers
    motions = motions_about(np.eye(3)[None])
    for _ in range(6):
        places = placed(motions, points)
        steps = np.vecdot(goals - places, normals)[..., None] * normals
        motions = moved(motions, point_to_plane(places, steps, 1e-9, weights))
    assert_allclose(motions[0], np.column_stack([turn.as_matrix(), shift]), atol=1e-9)
