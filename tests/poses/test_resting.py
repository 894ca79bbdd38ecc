import numpy as np
import pytest
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.spatial import ConvexHull, KDTree

from inertia import InertiaError, MassProperties, Mesh, PointMasses, resting_poses, shapes
from inertia.poses.search.unit_shape import spread_directions
from tests.motions import SHAPES, gap, random_motion, shuffled

HOOK = trimesh.convex.convex_hull([[0, 0, 0], [5, 0, 0], [0, 2, 0], [1, 0.5, 1], [4, 2.5, 1.5], [6, 1, 2]])


def test_chances_are_those_of_toppling_in_small_steps():
    rng = np.random.default_rng(5)
    body = PointMasses(rng.normal(size=(12, 3)) * [1.5, 1, 0.7], rng.random(12) ** 3)
    arms, downs = body.positions - body.center_of_mass, spread_directions(1500)
    for _ in range(1200):
        lowest = arms[(downs @ arms.T).argmax(axis=1)]
        downs -= 0.008 * (lowest - np.vecdot(lowest, downs)[:, None] * downs)
        downs /= np.linalg.norm(downs, axis=1, keepdims=True)
    poses = resting_poses(body)
    ends = KDTree([-pose.matrix[2, :3] for pose in poses]).query(downs)[1]
    assert len(poses) > 2
    assert_allclose(np.bincount(ends, minlength=len(poses)) / len(ends), [p.probability for p in poses], atol=0.01)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(0, 10_000), st.integers(4, 60), st.sampled_from([1, 0.1, 1e-4]), st.booleans())
def test_every_pose_stands_on_its_footprint(seed, count, thickness, on_grid):
    rng = np.random.default_rng(seed)
    points = rng.normal(size=(count, 3))
    points = np.vstack([points.round(), np.eye(4, 3)]) if on_grid else points
    body = PointMasses(points * [2, 1, thickness]).transformed(random_motion(rng, 10))
    poses = resting_poses(body)
    assert sum(pose.probability for pose in poses) == pytest.approx(1)
    for pose in poses:
        placed = pose.transform.apply(body.positions)
        assert abs(placed[:, 2].min()) < 1e-9
        assert_allclose(pose.transform.apply(body.center_of_mass), [0, 0, pose.height], atol=1e-9)
        assert ConvexHull(placed[placed[:, 2] < 1e-7, :2]).equations[:, 2].max() < 1e-4


def test_a_brick_lists_each_pair_of_faces_once():
    poses = resting_poses(shapes.box([1, 2, 3]))
    assert [pose.copies for pose in poses] == [2, 2, 2]
    assert_allclose([pose.tipping_angle for pose in poses], np.arctan([2, 1 / 2, 1 / 3]))
    assert poses[0].probability == pytest.approx(2 / np.pi * np.arcsin(6 / np.sqrt(5 * 10)))


@pytest.mark.parametrize(
    "mesh", [(np.array(HOOK.vertices), np.array(HOOK.faces)), SHAPES["odd gear"], SHAPES["box with a speck"]]
)
def test_any_copy_gets_the_same_heading(mesh):
    rng = np.random.default_rng(0)
    copies = [shuffled(*mesh, rng) for _ in range(2)]
    for one, other in zip(*(resting_poses(Mesh(*copy)) for copy in copies), strict=True):
        assert gap(one.transform.apply(copies[0][0]), other.transform.apply(copies[1][0]), copies[1][1]) < 1e-5


def test_a_side_that_only_teeters_gives_its_chance_to_the_next():
    def chances(shear):  # at 1, the centre is right above an edge of the short side; beyond that, it plainly falls
        corners = [[x + shear * y, y, z] for x in (0, 1) for y in (0, 1) for z in (0, 3)]
        return [pose.probability for pose in resting_poses(PointMasses(corners))]

    assert_allclose(chances(1), chances(1.001), atol=1e-3)


def test_a_resting_body_stays_put():
    lying = Mesh.from_trimesh(trimesh.creation.box([3, 2, 1]).apply_translation([0, 0, 0.5]))
    assert_allclose(resting_poses(lying)[0].matrix, np.eye(4), atol=1e-12)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (shapes.sphere(2), [(True, 2)]),
        (shapes.ellipsoid([3, 2, 1]), [(False, 1)]),
        (shapes.cone(1, 3), [(True, 2.25 / np.sqrt(10)), (False, 0.75)]),
        (shapes.cylinder(1, 40), [(True, 1), (False, 20)]),
        (shapes.disc(1), [(False, 0)]),
        (shapes.rod(1), [(True, 0)]),
        (shapes.point(mass=1), [(True, 0)]),
        (trimesh.creation.cylinder(1, 3, sections=32), [(True, np.cos(np.pi / 32)), (False, 1.5)]),
        (trimesh.creation.cylinder(1, 3, sections=6), [(False, np.cos(np.pi / 6)), (False, 1.5)]),
    ],
)
def test_round_bodies_roll(body, expected):
    poses = resting_poses(body)
    assert [pose.rolls for pose in poses] == [rolls for rolls, _ in expected]
    assert_allclose([pose.height for pose in poses], [height for _, height in expected], atol=1e-6)


def test_a_weighted_ball_comes_back_upright():
    (pose,) = resting_poses(shapes.sphere(1, mass=1) + shapes.point(mass=1).translated([0.3, 0, 0.4]))
    assert pose.height == pytest.approx(0.75, abs=1e-6) and pose.tipping_angle == np.pi


HALF_DISC = 4 / (3 * np.pi)  # from the flat side to the centre


@pytest.mark.parametrize(
    ("body", "height", "tipping_angle", "copies"),
    [
        (shapes.sphere(1, mass=19) + shapes.point([0.6, 0, 0.8], mass=1), 0.95, np.pi, 1),
        (shapes.ellipsoid([1, 1.05, 1.1]), 1, np.pi / 2, 2),
        (shapes.cylinder(1, 4, mass=49) + shapes.point([0.6, 0.8, 0], mass=1), 0.98, np.arctan(2 / 0.98), 1),
        (
            shapes.cylinder(1, 4, density=1) - shapes.box([3, 3, 5]).translated([1.5, 0, 0]),
            1 - HALF_DISC,
            np.arctan(2 / (1 - HALF_DISC)),
            1,
        ),
    ],
)
def test_a_curve_with_a_lowest_place_rests_there(body, height, tipping_angle, copies):
    pose = resting_poses(body)[0]
    assert not pose.rolls and pose.copies == copies
    assert pose.height == pytest.approx(height, abs=1e-5)
    assert pose.tipping_angle == pytest.approx(tipping_angle, abs=0.01)


@pytest.mark.parametrize("sides", [32, 48, 128])
def test_a_mug_does_not_lie_with_its_handle_up(sides):
    cup = trimesh.creation.cylinder(40, 95, sections=sides).vertices
    mug = PointMasses(np.vstack([cup, [80, 0, 0]]), np.append(np.ones(len(cup)), len(cup) / 16))
    poses = resting_poses(mug)
    assert not any(pose.rolls or pose.matrix[2, 0] > 0.5 for pose in poses)


def test_a_trimesh_object_moves_in_its_own_unit():
    mesh = trimesh.creation.box([30, 20, 10])
    mesh.units = "mm"
    assert_allclose(mesh.apply_transform(resting_poses(mesh)[0].matrix).bounds[:, 2], [0, 10], atol=1e-9)


def test_a_bare_tensor_has_no_outside():
    with pytest.raises(InertiaError, match="bare tensor"):
        resting_poses(shapes.sphere(1) + MassProperties.from_tensor(np.eye(3)))


def test_the_first_pose_stays_put_in_mujoco():
    mujoco = pytest.importorskip("mujoco")
    body = Mesh(HOOK.vertices / 50, HOOK.faces)
    vertices = " ".join(map(str, resting_poses(body)[0].transform.apply(body.vertices).ravel()))
    model = mujoco.MjModel.from_xml_string(
        f'<mujoco><asset><mesh name="m" vertex="{vertices}" inertia="exact"/></asset><worldbody>'
        '<geom type="plane" size="1 1 1"/><body><freejoint/><geom type="mesh" mesh="m"/></body></worldbody></mujoco>'
    )
    data = mujoco.MjData(model)
    mujoco.mj_step(model, data, 1000)
    assert np.degrees(2 * np.linalg.norm(data.qpos[4:])) < 1


@settings(max_examples=6, deadline=None, derandomize=True)
@given(st.floats(0.004, 0.03), st.booleans(), st.booleans())
def test_a_shallow_flat_gets_only_the_directions_that_it_spans(depth, is_ball, is_mesh):
    if is_mesh:
        whole = trimesh.creation.icosphere(4) if is_ball else trimesh.creation.cylinder(1, 20, sections=150)
        points = np.array(whole.vertices)
        points[:, 0] = points[:, 0].clip(max=1 - depth)
        body = Mesh(points, whole.faces)
    else:
        whole = shapes.sphere(1, density=1) if is_ball else shapes.cylinder(1, 20, density=1)
        body = whole - shapes.box([2, 4, 30]).translated([2 - depth, 0, 0])
    (flat,) = (pose for pose in resting_poses(body) if pose.matrix[2, 0] < -0.9999 and not pose.rolls)
    assert flat.probability == pytest.approx(depth / 2 if is_ball else np.arccos(1 - depth) / np.pi, rel=0.5)
    assert flat.copies == 1


@pytest.mark.parametrize("axes", [[1, 1.05, 1.1], [1, 1.2, 1.5], [1, 2, 3]])
def test_no_lone_facet_holds_an_ellipsoid(axes):
    ball = trimesh.creation.icosphere(3)
    poses = resting_poses(
        Mesh(random_motion(np.random.default_rng(3), 0).apply(np.array(ball.vertices)) * axes, ball.faces)
    )
    assert_allclose([(pose.probability, pose.tipping_angle) for pose in poses], [(0.5, np.pi / 2)] * 2, rtol=0.08)


def test_rounding_does_not_change_how_a_gear_tips():
    rng = np.random.default_rng(0)
    first, *others = (
        sorted(pose.tipping_angle for pose in resting_poses(Mesh(*shuffled(*SHAPES["chipped gear"], rng))))
        for _ in range(3)
    )
    assert_allclose(others, [first] * 2, atol=1e-3)
