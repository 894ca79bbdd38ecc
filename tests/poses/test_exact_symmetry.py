"""The short cuts that the pose search takes on a mesh whose cells repeat exactly."""

import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from inertia import Mesh, orientation
from inertia.poses.search.unit_shape import Simplices, UnitShape


def test_they_change_no_answer(monkeypatch):
    ball = trimesh.creation.icosphere(3)
    body = Mesh(Rotation.from_rotvec([0.3, -1.1, 0.7]).apply(ball.vertices), ball.faces)
    quick = orientation(body)
    monkeypatch.setattr(UnitShape, "repeats_under", lambda self, turn: False)
    assert quick.equivalent_poses == orientation(body).equivalent_poses == 60
    assert_allclose(quick.matrix, orientation(body).matrix, atol=1e-7)


def test_single_precision_keeps_the_repeat():
    ball, tilt = trimesh.creation.icosphere(3), Rotation.from_rotvec([0.3, -1.1, 0.7])
    shape = UnitShape(Mesh(tilt.apply(ball.vertices).astype(np.float32), ball.faces))
    half_turn = tilt * Rotation.from_rotvec([np.pi, 0, 0]) * tilt.inv()
    slightly_off, far_off = ((half_turn * Rotation.from_rotvec([0, 0, angle])).as_matrix() for angle in (2e-5, 2e-3))
    assert_allclose(shape.exact_turn_near(slightly_off), half_turn.as_matrix(), atol=2e-7)
    assert shape.exact_turn_near(far_off) is None


@pytest.mark.parametrize("dent", [0, 1e-4])
def test_one_moved_vertex_breaks_the_repeat(dent):
    ball = trimesh.creation.icosphere(3)
    ball.vertices[100] *= 1 - dent
    assert UnitShape(Mesh(ball.vertices, ball.faces)).repeats_under(np.diag([1.0, -1, -1])) == (not dent)


def test_harmonics_are_divided_differences():
    rng = np.random.default_rng(0)
    vertices, weights, faces = rng.uniform(-0.7, 0.7, (900, 3)), rng.random(300), np.arange(900).reshape(-1, 3)
    places, powers = (vertices @ [1, 1j, 0])[faces.T], np.arange(2, 11)
    terms = places ** powers[:, None, None] / (places - np.roll(places, 1, 0)) / (places - np.roll(places, 2, 0))
    expected = terms.sum(axis=1) @ weights * 2 / (powers * (powers - 1))
    assert_allclose(Simplices(vertices, faces, weights, False).harmonics(np.eye(3), 8), expected, atol=1e-9)
