import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from inertia.poses.icp import Plan, motions_about, placed, refined


@given(st.integers(0, 1000))
def test_rounds_find_the_motion_that_lays_points_on_their_planes(seed):
    rng = np.random.default_rng(seed)
    points, normals = rng.normal(size=(40, 3)), Rotation.random(40, rng=rng).apply([0, 0, 1])
    turn, shift = Rotation.from_rotvec(rng.uniform(-0.2, 0.2, 3)), rng.normal(size=3)
    goals = turn.apply(points) + shift
    goals[:5] += 1e6 * normals[:5]  # outliers

    def closest(motions):
        places = placed(motions, points)
        return places, np.vecdot(goals - places, normals)[..., None] * normals

    rounds = [lambda distances: Plan(reach=10, damping=1e-9, least_move=1e-6)] * 12
    motions = refined(motions_about(np.eye(3)[None]), closest, rounds)[0]
    assert_allclose(motions[0], np.column_stack([turn.as_matrix(), shift]), atol=1e-9)
