import json
import pickle

import numpy as np
import pytest
import trimesh
from hypothesis import given
from numpy.testing import assert_allclose
from scipy.spatial.transform import RigidTransform, Rotation

from inertia import InertiaError, MassProperties, Mesh, PointMasses, shapes
from tests.solids import TURN, assert_measures, box, painted_boxes, seeds


def block(low, high, density):
    return shapes.box(np.subtract(high, low), density=density).translated(np.add(low, high) / 2)


def test_the_textbook_disc_with_a_hole():
    body = shapes.disc(radius=1, mass=1) - shapes.disc(radius=0.5, mass=0.25).translated([0.5, 0, 0])
    assert body.moment_about([0, 0, 1], [0, 0, 0]) == pytest.approx(13 / 32, rel=1e-14)
    assert_allclose(body.center_of_mass, [-1 / 6, 0, 0])
    hole = body.parts[1]
    assert (hole.mass, hole.tensor[2, 2], hole.parallel_axis_term(np.zeros(3))[2, 2]) == (-1 / 4, -1 / 32, -1 / 16)
    assert "-0.0625" in body.about([0, 0, 0]).section("parts").rows[1][4]


@given(seeds)
def test_every_kind_of_body_joins_and_moves(seed):
    rng = np.random.default_rng(seed)
    pose = RigidTransform.from_components(rng.normal(size=3), Rotation.random(rng=rng))
    outer, inner, left, right = (
        ((0, 0, 0), (4, 4, 4)),
        ((1, 1, 1), (2, 3, 4)),
        ((-2, 0, 0), (0, 1, 2)),
        ((5, 0, 0), (6, 1, 2)),
    )
    body = block(*outer, 2) - Mesh(*box(*inner), density=2) + trimesh.Trimesh(*box(*left))
    body = (Mesh(*box(*right), density=3) + body).transformed(pose)
    mass, center, tensor = painted_boxes((*outer, 2), (*inner, 0), (*left, 1), (*right, 3))
    turn = pose.rotation.as_matrix()
    expected = mass, pose.apply(center), turn @ tensor @ turn.T
    assert_measures(body, expected)
    assert_allclose([part.mass for part in body.parts], [6, 128, -12, 4])
    assert_allclose(
        sum(part.tensor + part.parallel_axis_term(expected[1]) for part in body.parts), expected[2], atol=1e-9
    )
    drawn = [(np.linalg.det(vertices[faces]).sum() / 6, sign) for vertices, faces, sign in body.drawing()]
    assert_allclose(drawn, [(2, 1), (58, 1), (4, 1)], rtol=1e-5)


def test_names_reach_the_table_as_text():
    body = shapes.composite({"<b>arm": shapes.rod(1, mass=1), "weights": PointMasses([[0, 0, 1], [0, 1, 0]])})
    body += MassProperties.from_tensor(np.eye(3))
    assert [part["name"] for part in json.loads(json.dumps(body.as_dict()))["parts"]] == ["<b>arm", "weights", "body"]
    assert "parallel-axis term" in str(body)
    assert "&lt;b&gt;arm" in body._repr_html_()
    assert all(np.ptp(vertices, axis=0).min() > 0 for vertices, _, _ in pickle.loads(pickle.dumps(body)).drawing())


def test_sum_and_a_hollow_hole():
    assert sum(shapes.point([x, 0, 0]) for x in (-1, 1)).principal_moments.tolist() == [0, 2, 2]
    groove = shapes.disc(2, density=1) - shapes.disc(1, density=1)
    assert [part.sign for part in (shapes.disc(3, density=1) - groove).parts] == [1, -1, 1]


def test_a_mirrored_part_is_still_wound_outward():
    ((vertices, faces, _),) = shapes.cone(1, 2).transformed(np.diag([1, 1, -1])).drawing()
    assert np.linalg.det(vertices[faces]).sum() > 0


@pytest.mark.parametrize(
    ("hole", "words"),
    [
        (shapes.box([5, 5, 5], density=1), "nothing would be left"),
        (shapes.sphere(0.2, density=1).translated([3, 0, 0]), "meets nothing"),
        (shapes.box([1, 4, 4]).translated([2.5, 0, 0]), "meets nothing"),
        (shapes.cylinder(0.2, 5, mass=0.1), "only 0.08"),
        (shapes.sphere(0.5, mass=3), "is denser"),
        (shapes.point([50, 0, 0]), "sticks out"),
        (shapes.rod(5, mass=0.1), "sticks out of the body by 0.5"),
        (MassProperties.from_tensor(np.eye(3), center_of_mass=[50, 0, 0]), "sticks out"),
        (MassProperties.from_tensor(1000 * np.eye(3)), "would be negative"),
    ],
)
def test_impossible_subtractions(hole, words):
    with pytest.raises(InertiaError, match=words):
        shapes.box([4, 4, 4], density=1).transformed(TURN) - hole.transformed(TURN)


def test_holes_that_just_fit():
    half = shapes.sphere(1, density=1) - shapes.hemisphere(1, density=1).transformed(TURN)
    assert_allclose(half.center_of_mass, TURN.apply([0, 0, -3 / 8]))
    drilled = shapes.box([2, 2, 1], density=1) - shapes.cylinder(1, 1, density=1)
    assert drilled.mass == pytest.approx(4 - np.pi)


def test_only_bodies_are_parts():
    with pytest.raises(InertiaError, match="cannot be a part"):
        shapes.sphere(1) + 3
