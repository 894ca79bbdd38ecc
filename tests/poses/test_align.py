import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose

from examples import gallery
from inertia import InertiaError, Mesh, PointMasses, align
from tests.motions import SHAPES, gap, random_motion, shuffled
from tests.solids import TURN, box, centred_box, together


@pytest.mark.parametrize("name", SHAPES)
def test_a_saved_copy_goes_back(name):
    vertices, faces = shuffled(*SHAPES[name], np.random.default_rng(0))
    vertices = vertices.astype(np.float32).astype(float)
    found = align(Mesh(vertices, faces), Mesh(*SHAPES[name]))
    assert found.verdict == "same"
    assert found.max_distance < 1e-4 * found.size
    assert gap(found.transform.apply(vertices), *SHAPES[name]) < 1e-4


def lumpy(subdivisions, turn):
    """One smooth shape, whose three moments nearly tie, sampled at different places."""
    directions, faces = gallery.sphere(subdivisions)
    x, y, z = (directions := turn.apply(directions)).T
    return directions * (1 + 0.3 * x * y * z + 0.1 * (x**3 - 3 * x * y * y) + 0.05 * z**3 + 0.1 * x**3 * y)[
        :, None
    ], faces


@pytest.mark.usefixtures("compiled")
def test_other_meshing_with_nearly_tied_moments():
    move = random_motion(np.random.default_rng(0))
    vertices, faces = lumpy(2, TURN)
    found = align(Mesh(move.apply(vertices), faces), Mesh(*lumpy(3, TURN.inv())), tolerance=0.02)
    assert found.verdict == "same"
    assert (found.transform * move).rotation.magnitude() < 0.03


def test_distances_are_to_the_surface():
    found = align(Mesh(*gallery.subdivided(*centred_box([1, 2, 3.02]))), Mesh(*centred_box([1, 2, 3])))
    assert found.max_distance == pytest.approx(0.01, rel=0.05)
    assert found.rms_distance == pytest.approx(0.01 * (4 / 22) ** 0.5, rel=0.05)  # the ends' share of the area
    assert found.transform.rotation.magnitude() < 1e-3


@pytest.mark.parametrize(("name", "verdict"), [("rock", "mirrored"), ("twisted bar", "mirrored"), ("T-handle", "same")])
@pytest.mark.usefixtures("compiled")
def test_mirror_images(name, verdict):
    vertices, faces = SHAPES[name]
    found = align(Mesh(TURN.apply(vertices * [1, -1, 1]), faces[:, ::-1]), Mesh(vertices, faces))
    assert found.verdict == verdict
    assert np.linalg.det(found.matrix) == pytest.approx(1)


@pytest.mark.usefixtures("compiled")
def test_different_shapes_and_sizes():
    vertices, faces = centred_box([1, 2, 3])
    assert align(Mesh(*SHAPES["rock"]), Mesh(vertices, faces)).verdict == "different"
    assert "25.4 times the size" in str(align(Mesh(25.4 * vertices, faces), Mesh(vertices, faces)))
    pinned = together((vertices, faces), box([0.5, 0.3, 0.3], [0.7, 0.33, 0.33]))
    assert align(Mesh(*pinned), Mesh(vertices, faces)).verdict == "similar"


def test_points_match_by_mass_too():
    corners, masses = SHAPES["tetrahedron"].vertices, np.array([1.0, 19, 35, 80])
    order = [2, 0, 3, 1]
    found = align(PointMasses(TURN.apply(corners)[order] + 5, masses[order]), PointMasses(corners, masses))
    assert_allclose(found.transform.apply(TURN.apply(corners) + 5), corners, atol=1e-9)
    assert align(PointMasses(corners, masses[[1, 0, 2, 3]]), PointMasses(corners, masses)).verdict == "mirrored"


@pytest.mark.parametrize("scan_moves", [True, False])
def test_a_scan_and_its_mesh(scan_moves):
    points = trimesh.sample.sample_surface(trimesh.Trimesh(*SHAPES["rock"]), 500, seed=0)[0]
    move = random_motion(np.random.default_rng(0))
    bodies = PointMasses(move.apply(points)), Mesh(*SHAPES["rock"])
    found = align(*bodies).transform if scan_moves else align(*bodies[::-1]).transform.inv()
    assert_allclose((found * move).as_matrix(), np.eye(4), atol=1e-5)


def test_single_points():
    assert_allclose(
        align(PointMasses([[1, 2, 3]]), PointMasses([[0, 0, 1]])).transform.apply([1, 2, 3]), [0, 0, 1], atol=1e-12
    )


def test_the_tolerance_is_positive():
    with pytest.raises(InertiaError, match="positive"):
        align(Mesh(*SHAPES["cube"]), Mesh(*SHAPES["cube"]), tolerance=0)


def rod(sides, length=300):
    return trimesh.creation.cylinder(5, length, sections=sides)


@pytest.mark.parametrize(
    ("first", "second", "volume_ratio"),
    [
        (trimesh.creation.box([300, 200, 1]), trimesh.creation.box([300, 200, 1.5]), 2 / 3),
        (trimesh.creation.box([1000, 10, 20]), trimesh.creation.box([1000, 5, 40]), 1),
        (rod(16), trimesh.creation.annulus(4, 5, 300, sections=16), 25 / 9),
    ],
    ids=["sheets", "bars of one volume", "rod and pipe"],
)
@pytest.mark.usefixtures("compiled")
def test_thin_parts_differ_by_volume_or_cross_section(first, second, volume_ratio):
    found = align(first, second)
    assert (found.verdict, found.volume_ratio) == ("different", pytest.approx(volume_ratio))


def test_closed_shells_differ_by_what_they_enclose():
    thin, thick = (Mesh(*centred_box([300, 200, height]), model="shell") for height in (1, 5))
    assert align(thin, thick).verdict == "different"
    assert align(Mesh(thin.vertices, thin.faces[1:], model="shell"), thin).volume_ratio is None


@pytest.mark.parametrize(("sides", "noise", "verdict"), [(8, 0, "same"), (6, 0, "similar"), (24, 0.1, "same")])
@pytest.mark.usefixtures("compiled")
def test_a_coarse_or_noisy_rod_is_still_that_rod(sides, noise, verdict):
    copy, rng = rod(sides), np.random.default_rng(0)
    vertices = random_motion(rng).apply(rng.normal(copy.vertices, noise)).astype(np.float32)
    assert align(Mesh(vertices, copy.faces), rod(32)).verdict == verdict


def test_a_trimesh_moves_in_its_own_unit():
    first, second = (trimesh.creation.box([10, 20, 30]).apply_translation([x, 0, 0]) for x in (500, -40))
    first.units = "mm"
    with pytest.raises(InertiaError, match="unit; give that of the second"):
        align(first, second)
    second.units = "mm"
    assert_allclose(first.apply_transform(align(first, second).matrix).bounds, second.bounds, atol=1e-9)


@pytest.mark.parametrize(("hand", "verdict"), [(1, "same"), (-1, "mirrored")])
def test_tables_of_x_and_y_are_not_turned_over(hand, verdict):
    points = np.random.default_rng(0).normal(size=(30, 2))
    found = align(PointMasses(points * [1, hand] @ [[0.6, 0.8], [-0.8, 0.6]] + 3), PointMasses(points))
    assert (found.verdict, found.matrix[2, 2]) == (verdict, pytest.approx(1))


@pytest.mark.parametrize(("first", "second"), [((3, 5), (0, 4)), ((9.5, 10), (10.55, 11))])
@pytest.mark.usefixtures("compiled")
def test_long_pipes_of_one_volume_and_other_bores_are_different(first, second):
    pipes = [trimesh.creation.annulus(*radii, 1000) for radii in (first, second)]
    assert align(*pipes).verdict == "different"
