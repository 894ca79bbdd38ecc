import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from inertia import InertiaError, Mesh, compare, mass_properties
from tests.solids import TURN, assert_measures, box, centred_box, painted_boxes, scrambled, seeds, together

TETRAHEDRON = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]


def test_published_tetrahedron():
    """Tonon, J. Math. Stat. 1(1), 2004."""
    corners = [[8.3322, -11.86875, 0.93355], [0.75523, 5, 16.37072], [52.61236, 5, -5.3858], [2, 5, 3]]
    tensor = mass_properties(Mesh(corners, TETRAHEDRON)).tensor
    assert_allclose(np.diag(tensor), [43520.33257, 194711.28938, 191168.76173], rtol=1e-7)
    assert_allclose(-tensor[[1, 0, 0], [2, 2, 1]], [4417.66150, -46343.16662, 11996.20119], rtol=1e-7)


@given(st.tuples(*[st.floats(0.01, 10)] * 3), st.integers(-30, 30), seeds)
def test_a_box_of_any_size_and_pose_is_exact_and_unrepaired(size, exponent, seed):
    (vertices, faces), (mass, center, tensor) = scrambled(
        box((0, 0, 0), size), painted_boxes(((0, 0, 0), size, 1)), seed
    )
    scale = 10.0**exponent
    mesh = Mesh(vertices * scale, faces)
    assert_measures(mesh, (mass * scale**3, center * scale, tensor * scale**5), 1e-11)
    assert mesh.repairs == ()


def test_distance_from_the_origin_costs_nothing():
    low = np.array([2.0**40, -(2.0**41), 2.0**39])
    mesh = Mesh(*box(low, low + np.array([1, 2, 3])))
    assert_allclose(mesh.mass_properties.tensor, np.diag([6.5, 5, 2.5]), atol=1e-14)


@pytest.mark.parametrize("size", [(1, 1e-7, 2e-7), (1, 2, 1e-9)])
def test_needles_and_foils(size):
    vertices, faces = centred_box(size)
    a, b, c = np.square(size)
    assert_allclose(np.diag(Mesh(vertices, faces, mass=12).mass_properties.tensor), [b + c, a + c, a + b], rtol=1e-12)
    assert Mesh(TURN.apply(vertices), faces).mass_properties.mass == pytest.approx(np.prod(size), rel=1e-6, abs=0)


def test_shell_of_a_cube():
    assert_measures(Mesh(*centred_box((2, 2, 2)), model="shell", mass=9), (9, np.zeros(3), np.eye(3) * 5 / 18 * 9 * 4))


def test_a_two_sided_shell_counts_once():
    square = np.array([[0, 0, 0], [2, 0, 0], [2, 1, 0], [0, 1, 0.0]])
    expected = (2, [1, 0.5, 0], np.diag([1, 4, 5]) / 6)
    same_cut = [[0, 1, 2], [0, 2, 3], [2, 1, 0], [3, 2, 0]]
    assert_measures(Mesh(square, same_cut, model="shell"), expected)
    mesh, expected = scrambled((square, np.array([[0, 1, 2], [0, 2, 3], [3, 2, 1], [3, 1, 0]])), expected, 1)
    assert_measures(Mesh(*mesh, model="shell"), expected, 1e-3)


def test_hull_spans_the_parts_and_ignores_unused_vertices():
    vertices, faces = together(box((0, 0, 0), (1, 2, 3)), box((4, 0, 0), (5, 2, 3)))
    mesh = Mesh(np.vstack([vertices, [100, 0, 0]]), faces, model="hull")
    assert_measures(mesh, painted_boxes(((0, 0, 0), (5, 2, 3), 1)))
    assert mesh.repairs == ()


def test_units_and_materials_give_si():
    mesh = Mesh(*box((0, 0, 0), (10, 20, 30)), units="Millimetres", density="Aluminium")
    assert_measures(mesh, painted_boxes(((0, 0, 0), (0.01, 0.02, 0.03), 2700)))
    assert "0.0162 kg" in str(mesh)


def test_no_density_is_never_called_kilograms():
    report = str(compare(Mesh(*centred_box((1, 2, 3)), units="m")))
    assert "per unit density" in report
    assert "kg" not in report


def test_later_changes_to_the_arrays_do_not_reach_the_mesh():
    vertices, faces = centred_box((1, 2, 3))
    mesh = Mesh(vertices, faces)
    vertices *= 2
    mesh.vertices[:] = 0
    mesh.mass_properties.tensor[:] = 0
    assert_allclose(compare(mesh).mass_properties.principal_moments, [2.5, 5, 6.5])
    with pytest.raises(AttributeError):
        mesh.model = "shell"


def scene():
    parts = trimesh.Scene()
    cube = trimesh.creation.box(bounds=[[0, 0, 0], [2, 2, 2]])
    parts.add_geometry(cube, node_name="Base", geom_name="cube")
    mirror = np.array([[-1, 0, 0, 3], [0, 1, 0, 1], [0, 0, 2, 1], [0, 0, 0, 1.0]])
    parts.graph.update("insert", matrix=mirror, geometry="cube")
    return parts


@pytest.mark.parametrize("density", [{"base": 1, "insert": 5}, {"insert": 5, "*": 1}, {"cube": 1, "insert": 5}])
def test_the_denser_part_counts_where_two_overlap(density):
    mesh = Mesh.from_trimesh(scene(), density=density)
    assert_measures(mesh, painted_boxes(((0, 0, 0), (2, 2, 2), 1), ((1, 1, 1), (3, 3, 5), 5)), 1e-5)
    assert [repair.kind for repair in mesh.repairs] == ["overlap"]
    assert compare(mesh).coincide


@pytest.mark.parametrize(
    ("density", "cause"), [({"lid": 1}, "no part is named 'lid'"), ({"insert": 1}, "'Base' has no")]
)
def test_every_part_needs_a_density(density, cause):
    with pytest.raises(InertiaError, match=cause):
        Mesh.from_trimesh(scene(), density=density)


def test_a_trimesh_label_is_applied():
    cube = trimesh.creation.box()
    cube.units = "inches"
    assert mass_properties(cube).mass == pytest.approx(0.0254**3)


@pytest.mark.parametrize(
    ("vertices", "faces", "options", "cause"),
    [
        (np.eye(4, 3), np.add(TETRAHEDRON, 1), {}, "face 1 refers to vertex 4"),
        (np.eye(4, 3), np.subtract(TETRAHEDRON, 1), {}, "vertex -1"),
        (np.eye(4, 3), np.add(TETRAHEDRON, 0.5), {}, "whole numbers"),
        (np.eye(4, 3), [[0, 1, 2, 3]], {}, "triangles"),
        (np.eye(4, 3), [], {}, "no faces"),
        (np.eye(4, 2), TETRAHEDRON, {}, r"\(n, 3\)"),
        (np.zeros((4, 3)), TETRAHEDRON, {}, "no area"),
        (np.eye(4, 3) * 1e200, TETRAHEDRON, {}, "overflow"),
        (np.diag([1, np.inf, 1]), [[0, 1, 2]], {}, "inf at row 1, column 1"),
        (np.eye(3), [[0, 1, 2]], {"model": "hull"}, "one plane"),
        (np.eye(4, 3), TETRAHEDRON, {"mass": 1, "density": 1}, "not both"),
        (np.eye(4, 3), TETRAHEDRON, {"mass": -1}, "positive"),
        (np.eye(4, 3), TETRAHEDRON, {"units": "furlong"}, "unknown units"),
        (np.eye(4, 3), TETRAHEDRON, {"density": "steel"}, "need a unit"),
        (np.eye(4, 3), TETRAHEDRON, {"density": "steel", "units": "m", "model": "shell"}, "per area"),
        (np.eye(4, 3), TETRAHEDRON, {"model": "lump"}, "unknown model"),
    ],
)
def test_bad_input_names_its_cause(vertices, faces, options, cause):
    with pytest.raises(InertiaError, match=cause):
        Mesh(vertices, faces, **options)


def test_meshes_move_and_add_as_named_parts():
    cube = Mesh(*box((0, 0, 0), (1, 1, 1)), density=2)
    pair = sum([cube, cube.translated([3, 0, 0])])
    assert_measures(pair, painted_boxes(((0, 0, 0), (1, 1, 1), 2), ((3, 0, 0), (4, 1, 1), 2)))
    assert [part.name for part in pair.parts] == ["mesh", "mesh"]
