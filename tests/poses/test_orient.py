import itertools
import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from examples import gallery
from inertia import InertiaError, Mesh, PointMasses, load, mass_properties, orient
from inertia.poses.orient import orientation
from inertia.poses.search.unit_shape import UnitShape
from inertia.workflows.posing import orient_file
from tests.motions import SHAPES, gap, random_motion, shuffled, with_cavity
from tests.solids import TURN, centred_box, seeds

BOX = centred_box([1, 2, 3])


def posed(vertices, faces, **options):
    return orient(Mesh(vertices, faces), **options).apply(vertices.astype(float)), faces


@pytest.mark.parametrize("name", SHAPES)
def test_one_pose_wherever_the_shape_was(name):
    rng = np.random.default_rng(0)
    first = posed(*SHAPES[name])
    for saved_as in (np.float64, np.float32):
        vertices, faces = shuffled(*SHAPES[name], rng)
        assert gap(posed(vertices.astype(saved_as), faces)[0], *first) < 1e-3
    properties = mass_properties(Mesh(*first))
    assert_allclose(properties.center_of_mass, 0, atol=1e-4 * np.ptp(first[0]))
    moments = properties.principal_moments
    assert_allclose(properties.tensor, np.diag(moments), atol=1e-3 * moments[2])


@pytest.mark.parametrize("name", ["rock", "cube", "gear", "twisted bar", "chipped gear", "cube with a speck"])
def test_finer_meshing_changes_nothing(name):
    vertices, faces = SHAPES[name]
    finer = Mesh(*gallery.subdivided(TURN.apply(vertices), faces))
    assert gap(orient(finer).apply(TURN.apply(vertices)), *posed(vertices, faces)) < 1e-6


@pytest.mark.parametrize("name", ["rock", "T-handle", "cube", "gear", "icosahedron"])
def test_light_noise_turns_nothing(name):
    vertices, faces = SHAPES[name]
    noisy = vertices + np.random.default_rng(0).normal(size=vertices.shape) * 2e-5 * np.ptp(vertices)
    assert gap(posed(noisy, faces)[0], *posed(vertices, faces)) < 1e-3


@pytest.mark.parametrize(
    ("mesh", "extents"),
    [
        (centred_box([1, 1, 1]), [1, 1, 1]),
        (centred_box([1, 3, 1]), [3, 1, 1]),
        (centred_box([1, 3, 3]), [3, 3, 1]),
        (with_cavity(centred_box([1, 1, 1]), [0.1, 0.2, 0.3], 0.005), [1, 1, 1]),
        (gallery.prism(6, 0.5), [2, 3**0.5, 0.5]),
        (gallery.hull(np.vstack([np.eye(3), -np.eye(3)])), [2, 2, 2]),
    ],
)
def test_symmetric_parts_come_out_square(mesh, extents):
    vertices, faces = shuffled(*mesh, np.random.default_rng(1))
    assert_allclose(np.ptp(posed(vertices.astype(np.float32), faces)[0], axis=0), extents, rtol=2e-5)


# Each with its extents in its pose, in any order.
CORNERED = {
    "cube": (centred_box([1, 1, 1]), [1, 1, 1]),
    "near cube": (centred_box([1, 1.02, 1.05]), [1, 1.02, 1.05]),
    "square prism": (centred_box([1, 1, 2]), [1, 1, 2]),
    "hexagonal prism": (gallery.prism(6, 1), [2, 3**0.5, 1]),
    "hexagonal prism with three equal moments": (gallery.prism(6, 2.5**0.5), [2, 3**0.5, 2.5**0.5]),
    "tetrahedron": (SHAPES["tetrahedron"], [8**0.5, 6**0.5, 4 / 3**0.5]),
    "octahedron": (gallery.hull(np.vstack([np.eye(3), -np.eye(3)])), [2, 2, 2]),
}


@pytest.mark.parametrize("name", CORNERED)
@settings(max_examples=8)
@given(seeds, st.sampled_from([3e-3, 1e-3, 3e-4, 1e-4]), st.booleans())
def test_corners_keep_a_noisy_shape_square(name, seed, noise, fine):
    (vertices, faces), extents = CORNERED[name]
    if fine:
        vertices, faces = gallery.subdivided(*gallery.subdivided(vertices, faces))
    rng = np.random.default_rng(seed)
    vertices = random_motion(rng).apply(vertices)
    transform = orient(Mesh(vertices + rng.normal(0, noise, vertices.shape), faces))
    assert_allclose(np.sort(np.ptp(transform.apply(vertices), axis=0)), np.sort(extents), atol=12 * noise)


@pytest.mark.parametrize("name", ["near cube", "long nut"])
def test_corners_leave_the_long_axis_on_x(name):
    vertices, faces = centred_box([1, 1.04, 1.08]) if name == "near cube" else gallery.prism(6, 1.65)
    rng = np.random.default_rng(0)
    for _ in range(4):
        motion = random_motion(rng)
        noisy = Mesh(motion.apply(vertices + rng.normal(0, 1e-3, vertices.shape)), faces)
        assert abs((orient(noisy) * motion).rotation.apply([0, 0, 1])[0]) > 0.999


@pytest.mark.parametrize("length", [1.05, 2])
@pytest.mark.parametrize("seed", range(3))
def test_a_lump_with_near_moments_keeps_its_principal_axes(seed, length):
    vertices, faces = gallery.hull(np.random.default_rng(seed).normal(size=(15, 3)))
    variances, axes = np.linalg.eigh(mass_properties(Mesh(vertices, faces)).second_moment)
    stretched = vertices @ axes / np.sqrt(variances) * [length, 1.02, 1]
    assert_allclose(np.abs(orient(Mesh(stretched, faces)).rotation.as_matrix()), np.eye(3), atol=1e-9)


@pytest.mark.parametrize("seed", range(4))  # the fifth has two variances that truly tie
def test_a_round_cloud_keeps_its_principal_axes(seed):
    points = np.random.default_rng(seed).normal(size=(3000, 3))
    assert_allclose(np.triu(np.cov(orient(PointMasses(points)).apply(points).T), 1), 0, atol=1e-12)


def test_teeth_decide_on_a_noisy_gear():
    vertices, faces = SHAPES["gear"]
    noisy = vertices + np.random.default_rng(0).normal(0, 2e-3, vertices.shape)
    assert gap(orient(Mesh(noisy, faces)).apply(vertices), *posed(vertices, faces)) < 5e-3


def test_corners_decide_about_a_given_axis():
    vertices, faces = centred_box([1, 1, 3])
    noisy = vertices + np.random.default_rng(0).normal(0, 2e-3, vertices.shape)
    assert_allclose(np.ptp(posed(noisy, faces, up="z")[0], axis=0), [1, 1, 3], atol=0.02)


def test_corners_that_the_moments_overrule_are_a_close_call():
    vertices, faces = centred_box([1, 1, 3])
    sheared = vertices @ [[1, 0.02, 0], [0.02, 1, 0], [0, 0, 1]]  # a rhombus: its principal axes are its diagonals
    found = orientation(Mesh(sheared * [1, 1, 0.1], faces))
    assert abs(found.matrix[0, 0]) == pytest.approx(0.5**0.5)
    assert found.close_calls == ("x", "y")


@pytest.mark.parametrize("flip", [1, -1])
def test_a_table_of_x_and_y_is_never_turned_over(tmp_path, flip):
    points, path = np.array([[0, 0], [5, 0], [1, 2 * flip], [0.5, 0.3 * flip]]), tmp_path / "flat.csv"
    np.savetxt(path, points, delimiter=",", header="x,y", comments="")
    expected = orient_file(path).matrix
    assert expected[2, 2] == pytest.approx(1)
    for body in (load(path), PointMasses(points)):
        assert_allclose(orient(body).as_matrix(), expected, atol=1e-12)
    assert orient(PointMasses(points), axes="xzy").as_matrix()[1, 2] == pytest.approx(1)


def test_the_printed_matrix_serves_at_map_coordinates():
    corners = TURN.apply(BOX[0]) + np.array([512_345.678, 5_412_345.678, 321])
    printed = np.loadtxt(str(orientation(PointMasses(corners))).splitlines()[1:5])
    assert_allclose(np.abs(corners @ printed[:3, :3].T + printed[:3, 3]), [[1.5, 1, 0.5]] * 8, rtol=0, atol=2e-8)


@pytest.mark.parametrize("phase", [0.35, 0.85], ids=["under a tooth", "under a gap"])
def test_the_mirror_plane_through_a_keyway_is_a_coordinate_plane(phase):
    vertices, faces = gallery.gear(40)
    turned = (vertices[:, 0] + 1j * vertices[:, 1]) * np.exp(-2j * np.pi * phase / 40)
    vertices, faces = with_cavity(
        (np.column_stack([turned.real, turned.imag, vertices[:, 2]]), faces), [0.25, 0, 0.15], 0.1
    )
    keyway = posed(TURN.apply(vertices), faces)[0][-8:].mean(axis=0)
    assert np.sort(np.abs(keyway))[1] < 1e-9


@pytest.mark.parametrize(
    ("name", "count", "free", "reversible"),
    [
        ("rock", 1, "", ""),
        ("T-handle", 2, "", "xz"),
        ("twisted bar", 8, "yz", "x"),
        ("tetrahedron", 12, "xyz", ""),
        ("cube", 24, "xyz", ""),
        ("icosahedron", 60, "xyz", ""),
        ("odd gear", 74, "xy", "z"),
    ],
)
def test_the_report_counts_the_rotation_group(name, count, free, reversible):
    found = orientation(Mesh(*shuffled(*SHAPES[name], np.random.default_rng(2))))
    assert (found.equivalent_poses, found.free_axes, found.reversible_axes) == (count, tuple(free), tuple(reversible))
    assert found.close_calls == ()
    assert json.loads(json.dumps(found.as_dict()))["matrix"] == found.transform.as_matrix().tolist()


def test_close_calls_are_named():
    assert orientation(Mesh(*centred_box([3, 1.002, 1]))).close_calls == ("y", "z")
    found = orientation(Mesh(*SHAPES["box with a speck"]))
    assert (found.close_calls, found.equivalent_poses) == (("x", "y", "z"), 1)
    assert "a close call" in str(found)


@pytest.mark.parametrize("name", ["rock", "cube", "gear"])
def test_an_oriented_part_stays_where_it_is(name):
    assert_allclose(orient(Mesh(*posed(*SHAPES[name]))).as_matrix(), np.eye(4), atol=1e-9)


@pytest.mark.parametrize("order", ["".join(order) for order in itertools.permutations("xyz")])
def test_axis_orders(order):
    vertices, _ = posed(TURN.apply(BOX[0]), BOX[1], axes=order.upper())
    assert_allclose(np.ptp(vertices, axis=0)[["xyz".index(name) for name in order]], [3, 2, 1])


@pytest.mark.parametrize(("up", "kept"), [("x", [1, 0, 0]), ("-Y", [0, 1, 0]), ("z", [0, 0, 1])])
def test_a_named_axis_stays_up(up, kept):
    vertices, faces = SHAPES["rock"]
    transform = orient(Mesh(TURN.apply(vertices), faces), up=up)
    assert_allclose(transform.rotation.apply(kept), kept, atol=1e-12)
    level = np.flatnonzero(np.array(kept) == 0)
    second = mass_properties(Mesh(transform.apply(TURN.apply(vertices)), faces)).second_moment[np.ix_(level, level)]
    assert second[0, 0] > second[1, 1] > 1e9 * abs(second[0, 1])


def test_a_vector_is_turned_up():
    vertices, faces = centred_box([1, 1, 3])
    upright, _ = posed(TURN.apply(vertices), faces, up=TURN.apply([0, 0, 5]))
    assert_allclose(np.abs(upright), np.abs(vertices))
    assert_allclose(upright[:, 2], vertices[:, 2])


@given(seeds)
def test_points_at_any_scale(seed):
    rng = np.random.default_rng(seed)
    scale = 10.0 ** rng.integers(-12, 12)
    points, masses = rng.normal(size=(rng.integers(1, 9), 3)), rng.random(8) + 0.1
    masses = masses[: len(points)]
    moved = random_motion(rng, 100).apply(points) * scale
    expected = orient(PointMasses(points, masses)).apply(points)
    assert_allclose(orient(PointMasses(moved, masses)).apply(moved) / scale, expected, atol=1e-7)


def test_unlike_masses_break_a_rings_symmetry():
    ring = gallery.polygon(20)
    points = TURN.apply(np.column_stack([ring.real, ring.imag, np.zeros(20)]))
    assert orientation(PointMasses(points)).equivalent_poses == 40
    assert orientation(PointMasses(points, [1, 1.01] * 10)).equivalent_poses == 20


def test_a_line_of_points_may_roll():
    found = orientation(PointMasses(TURN.apply([[0, 0, 0], [1, 0, 0], [4, 0, 0]])))
    assert (found.free_axes, found.reversible_axes, found.equivalent_poses) == (("y", "z"), (), None)


@pytest.mark.parametrize(("model", "expected"), [("solid", 1 / 5), ("shell", (2 + 4 / 5) / 6)])
def test_fourth_moments_of_a_cube(model, expected):
    vertices, faces = centred_box([2, 2, 2])
    shape = UnitShape(Mesh(TURN.apply(vertices), faces, model=model))
    assert_allclose(shape.moments(TURN.as_matrix().T)[2] * (shape.reach * shape.radius) ** 4, expected)
    square = {"solid": 1 / 9, "shell": (2 / 9 + 4 / 3) / 6}[model]  # the mean of x²y²
    assert_allclose(shape.harmonics(TURN.as_matrix().T, 4)[4] * shape.radius**4, 2 * expected - 6 * square)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"axes": "xxy"}, "not an order"),
        ({"up": "top"}, "not a direction"),
        ({"up": [0, 0, 0]}, "zero"),
        ({"up": "1,2"}, "3 numbers"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(InertiaError, match=message):
        orient(Mesh(*BOX), **options)
