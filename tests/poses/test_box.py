import numpy as np
import pytest
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.linalg import null_space
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from inertia import Mesh, PointMasses, bounding_box, shapes
from tests.motions import gap, random_motion, shuffled
from tests.solids import box, together

TILT = Rotation.from_rotvec([0.3, -1.1, 0.7])


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.integers(0, 10_000), st.integers(4, 80), st.sampled_from([1, 0.1, 1e-4]))
def test_it_holds_the_points_and_no_other_box_is_smaller(seed, count, thickness):
    rng = np.random.default_rng(seed)
    points = random_motion(rng, 100).apply(rng.normal(size=(count, 3)) * [2, 1, thickness])
    found = bounding_box(PointMasses(points))
    placed = found.transform.apply(points)
    assert_allclose([-placed.min(axis=0), placed.max(axis=0)], [found.size / 2] * 2, rtol=1e-6)
    at_random = np.ptp(Rotation.random(3000, rng=rng).as_matrix() @ points.T, axis=2).prod(axis=1).min()
    assert found.volume <= min(at_random, trimesh.bounds.oriented_bounds(points)[1].prod()) * (1 + 1e-5)


@pytest.mark.parametrize(
    ("body", "size"),
    [
        (PointMasses([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]]), [2, 2, 2]),
        (PointMasses([[0, 0, 0], [4, 0, 0], [0, 3, 0]]), [4, 3, 0]),
        (PointMasses([[0, 0, 0], [1, 0, 0], [5, 0, 0]]), [5, 0, 0]),
        (PointMasses([[1, 2, 3]]), [0, 0, 0]),
        (shapes.cylinder(1, 3), [3, 2, 2]),
        (shapes.ellipsoid([3, 2, 1]), [6, 4, 2]),
        (shapes.disc(1), [2, 2, 0]),
        (shapes.box([1, 1, 1]) + shapes.sphere(0.5).translated([2, 0, 0]), [3, 1, 1]),
    ],
)
def test_known_boxes(body, size):
    assert_allclose(bounding_box(body.transformed(TILT)).size, size, atol=1e-6)


def test_any_copy_of_a_bracket_lies_square_in_one_pose():
    bracket, rng = together(box([0, 0, 0], [6, 0.5, 2]), box([0, 0.5, 0], [0.5, 4, 1])), np.random.default_rng(0)
    copies = [shuffled(*bracket, rng) for _ in range(2)]
    first, second = (bounding_box(Mesh(*copy)).transform.apply(copy[0]) for copy in copies)
    assert_allclose(np.ptp(first, axis=0), [6, 4, 2])
    assert gap(first, second, copies[1][1]) < 1e-9


def test_points_in_a_plane_are_not_turned_over():
    found = bounding_box(PointMasses([[0, 0], [3, 4], [-0.8, 0.6], [2.2, 4.6], [1, 2]]))
    assert_allclose([*found.size, found.matrix[2, 2]], [5, 1, 0, 1], atol=1e-12)


def test_a_trimesh_object_keeps_its_unit_and_may_stand():
    mesh = trimesh.creation.box([30, 20, 10]).apply_translation([5, 6, 7])
    mesh.units = "mm"
    found = bounding_box(mesh, axes="zxy")
    assert_allclose(found.size, [30, 20, 10])
    assert_allclose(mesh.apply_transform(found.matrix).bounds[1], [10, 5, 15])


@pytest.mark.parametrize("seed", range(12))
def test_a_thin_tetrahedron_gets_no_larger_box_than_a_random_search_finds(seed):
    rng = np.random.default_rng(seed)
    points = TILT.apply(rng.normal(size=(4, 3)) * 10 ** rng.uniform(-2, 0, 3))
    frames = Rotation.random(3000, rng=rng).as_matrix()
    for spread in 0.1 * 0.7 ** np.arange(15):
        volumes = np.ptp(points @ frames.mT, axis=1).prod(axis=1)
        best = frames[np.argsort(volumes)[:50]].repeat(20, axis=0)
        frames = Rotation.from_rotvec(rng.normal(0, spread, (1000, 3))).as_matrix() @ best
    assert bounding_box(PointMasses(points)).volume <= volumes.min() * (1 + 1e-4)


def test_a_fine_hull_with_sharp_edges_is_boxed_along_them():
    """A small ball in one corner gives the tetrahedron many faces, and none of them lies on its cube."""
    corners = np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]])
    points = np.vstack([corners[1:], 0.95 + 0.05 * trimesh.creation.icosphere(3).vertices])
    assert bounding_box(PointMasses(TILT.apply(points))).volume <= 8 * (1 + 1e-9)


def least_volume_on_a_face(points):
    """By brute force: each face's normal, with each side of the shadow along it."""
    least = np.inf
    for normal in ConvexHull(points).equations[:, :3]:
        shadow = points @ null_space(normal[None])
        outline = ConvexHull(shadow)
        ring, across = shadow[outline.vertices], outline.equations[:, :2].T
        areas = np.ptp(ring @ across, axis=0) * np.ptp(ring @ [[0, 1], [-1, 0]] @ across, axis=0)
        least = min(least, areas.min() * np.ptp(points @ normal))
    return least


@settings(max_examples=6, deadline=None, derandomize=True)
@given(st.integers(0, 10_000), st.sampled_from([1, 0.1, 1e-4]))
def test_no_face_of_a_fine_round_hull_has_a_smaller_box(seed, thickness):
    points = np.random.default_rng(seed).normal(size=(500, 3))
    points = TILT.apply(points / np.linalg.norm(points, axis=1)[:, None] * [1, 0.9, thickness])
    assert bounding_box(PointMasses(points)).volume <= least_volume_on_a_face(points) * (1 + 1e-5)


@pytest.mark.parametrize("seed", [3, 9])
def test_no_face_of_a_rounded_cube_has_a_smaller_box(seed):
    """Many of its faces are nearly parallel and nearly as good, so a coarse look at them picks the wrong one."""
    points = np.random.default_rng(seed).normal(size=(700, 3))
    points /= np.linalg.norm(points, 4, axis=1)[:, None]
    assert bounding_box(PointMasses(points)).volume <= least_volume_on_a_face(points) * (1 + 1e-5)


def test_a_finely_divided_brick_in_single_precision_holds_every_vertex():
    brick = trimesh.creation.box([3, 2, 1]).subdivide().subdivide().subdivide()
    vertices = TILT.apply(np.array(brick.vertices)).astype(np.float32).astype(float)
    found = bounding_box(Mesh(vertices, brick.faces))
    assert_allclose(found.size, [3, 2, 1], rtol=1e-6)
    assert_allclose(np.abs(found.transform.apply(vertices)).max(axis=0), found.size / 2, rtol=1e-13)


@pytest.mark.parametrize("body", [shapes.box([3, 2, 1]), trimesh.creation.box([2, 2, 2])])
def test_a_symmetric_part_that_lies_square_is_not_turned(body):
    assert_allclose(bounding_box(body).matrix, np.eye(4), atol=1e-12)


EQUAL_BOXES = {
    "a prism whose moments are blind to its corners": trimesh.creation.cylinder(10, 20, sections=7),
    "a corner with four boxes of one volume": trimesh.convex.convex_hull([[0, 0, 0], *np.diag([40, 25, 10])]),
    "a pyramid with mirrored boxes about one axis": trimesh.creation.cone(1, 0.4, sections=5),
}


@pytest.mark.parametrize("mesh", EQUAL_BOXES.values(), ids=EQUAL_BOXES)
def test_turned_copies_get_one_pose_among_equal_boxes(mesh):
    copies = [Rotation.random(rng=seed).apply(np.array(mesh.vertices)) for seed in range(10)]
    first, *others = (bounding_box(Mesh(copy, mesh.faces)).transform.apply(copy) for copy in copies)
    assert max(gap(other, first, mesh.faces) for other in others) < 1e-6
