"""Every body answers as its mass properties do, and stays its kind when it is moved or weighed."""

import itertools
import pickle

import numpy as np
import pytest
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

import inertia
from inertia import InertiaError, MassProperties, Mesh, Molecule, PointMasses, shapes
from inertia.bodies.point_rows import StreamedRows
from inertia.mass.rigid import rigid_matrix

POINTS, MASSES = np.array([[2.0, 0, 0], [-2, 0, 1], [0, 1, 0], [0, 0, 3]]), np.array([1.0, 1, 3, 2])
CORNER = np.eye(4, 3) * [1, 2, 3], [[0, 1, 2], [3, 1, 0], [3, 2, 1], [3, 0, 2]]


def streamed():
    rows = StreamedRows(lambda: [(POINTS[:2], MASSES[:2]), (POINTS[2:], MASSES[2:])], weighed=True)
    return PointMasses.from_table(rows, None, metres_per_unit=0.1, kilograms_per_unit=2.0, notes=["a note"])


def two_densities():
    scene = trimesh.Scene({"a": trimesh.creation.box(), "b": trimesh.creation.box().apply_translation([3, 1, 0])})
    return Mesh.from_trimesh(scene, density={"a": 2, "b": 5})


BODIES = {
    "points": lambda: PointMasses(POINTS, MASSES, units="cm,g"),
    "streamed": streamed,
    "molecule": lambda: Molecule("OHHC", POINTS, MASSES),
    "mesh": lambda: Mesh(*CORNER, units="mm", density="steel"),
    "needle": lambda: Mesh(CORNER[0] * [1, 1e-3, 1e-3], CORNER[1]),
    "shell": lambda: Mesh(*CORNER, model="shell"),
    "two densities": two_densities,
    "shape": lambda: shapes.cone(1, 2) + shapes.rod(3).translated([2, 0, 0]),
    "tensor": lambda: MassProperties.from_tensor(np.diag([2, 3, 4]), 2, [1, 0, 0]),
}


def motion(turn, shift=(0, 0, 0), mirror=False):
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = Rotation.from_rotvec(turn).as_matrix() * (-1 if mirror else 1), shift
    return matrix


def assert_same(one, other):
    assert one.mass == pytest.approx(other.mass, rel=1e-9, abs=0)
    assert_allclose(one.center_of_mass, other.center_of_mass, atol=1e-9 * other.radii_of_gyration[2])
    assert_allclose(one.tensor, other.tensor, atol=1e-9 * other.tensor.max())


@pytest.mark.parametrize("kind", BODIES)
@settings(max_examples=5, derandomize=True, deadline=None)
@given(turn=st.tuples(*[st.floats(-3, 3)] * 3), mirror=st.booleans(), factor=st.floats(0.1, 10))
def test_a_changed_body_is_the_one_that_its_changed_coordinates_make(kind, turn, mirror, factor):
    body = BODIES[kind]()
    shift = body.radii_of_gyration[2] * np.array([1, -2, 3])
    matrix, mass = motion(turn, mirror=mirror), factor * body.mass
    assert body.principal_axes.shape == (3, 3)  # what is cached must not be carried over
    changed = body.translated(shift).with_mass(mass).transformed(matrix)
    rotation = matrix[:3, :3]
    assert type(changed) is type(body) and changed.mass == mass and changed.notes == body.notes
    expected = MassProperties.from_tensor(
        factor * rotation @ body.tensor @ rotation.T, mass, rotation @ (body.center_of_mass + shift)
    )
    assert_same(changed, expected)
    assert_same(changed.mass_properties, expected)
    assert_allclose(changed.principal_moments, factor * body.principal_moments, rtol=1e-7)
    assert sum(part.mass for part in shapes.part(changed).parts) == pytest.approx(mass, rel=1e-12, abs=0)
    if isinstance(body, PointMasses):
        assert_same(PointMasses(changed.positions, changed.masses), expected)
    if isinstance(body, Mesh):
        assert_same(Mesh.from_trimesh(changed.to_trimesh(), model=body.model, mass=mass), expected)
        assert_same(MassProperties.from_sums(changed.matter.direct_sums(), body.units), expected)
        if kind != "two densities":
            again = Mesh(changed.vertices, changed.faces, model=body.model, mass=mass)
            assert_same(again, expected)
            assert again.repairs == changed.repairs == ()
    if isinstance(body, PointMasses | Mesh):
        assert inertia.compare(changed).coincide


def test_a_body_moved_far_off_loses_no_digits():
    body = Mesh(*CORNER, density=1)
    far = body.translated([1e12, 0, 0])
    assert (far.tensor == body.tensor).all() and inertia.compare(far).coincide
    assert (far.translated([-1e12, 0, 0]).vertices == body.vertices).all()


def test_a_moved_mesh_keeps_its_repairs_and_is_cut_where_it_now_is():
    box = trimesh.creation.box([2, 2, 2])
    moved = Mesh(box.vertices, box.faces[:, ::-1]).translated([5, 0, 0]).with_mass(16)
    assert [repair.kind for repair in pickle.loads(pickle.dumps(moved)).repairs] == ["inside-out"]
    half = moved - shapes.box([4, 4, 4]).translated([7, 0, 0])
    assert_allclose([half.mass, *half.center_of_mass], [8, 4.5, 0, 0], atol=1e-5)


def test_a_weighed_sum_is_cut_at_its_new_densities():
    pair = Mesh.from_trimesh(trimesh.creation.box()) + shapes.box([1, 1, 1]).translated([0, 2, 0])
    assert (pair.with_mass(10) - shapes.box([1, 9, 9]).translated([0.5, 0, 0])).mass == pytest.approx(5, rel=1e-5)


def test_a_mass_makes_a_body_in_metres_si():
    assert Mesh(*CORNER, units="mm").with_mass(2).units.label(mass=1, length=2) == "kg·m²"
    with pytest.raises(InertiaError, match="mass"):
        Mesh(*CORNER).with_mass(0)


def test_flat_points_stay_flat_only_in_their_plane():
    flat = PointMasses(POINTS[:, :2])
    turned_over = flat.transformed(motion([np.pi, 0, 0], [1, 2, 0]))
    assert turned_over.dimensions == 2 and not turned_over.positions[:, 2].any()
    assert flat.translated([0, 0, 1]).dimensions == flat.transformed(motion([0.1, 0, 0])).dimensions == 3


def test_trimesh_weighs_what_comes_back_as_we_do():
    loose = CORNER[0][np.ravel(CORNER[1])], np.arange(12).reshape(4, 3)
    back = Mesh(*loose, units="cm", density=1000).to_trimesh()
    assert back.is_volume and back.mass == pytest.approx(1e-3)
    assert inertia.mass_properties(back).units.mass == "kg"
    back.vertices[0] = 0  # it is the user's own
    assert inertia.mass_properties(two_densities().to_trimesh()).mass == pytest.approx(7)


def test_sums_in_any_order():
    bodies = [BODIES["tensor"](), Mesh(*CORNER, density=3), PointMasses(POINTS, MASSES), shapes.rod(1, mass=4)]
    for order in itertools.permutations(bodies):
        total = order[0] + trimesh.creation.box() + sum(order[1:])
        assert type(total) is shapes.Shape and len(total.parts) == 5 and total.mass == pytest.approx(17)


def test_a_part_with_no_mass_is_refused_beside_kilograms_in_any_order():
    for a, b, c in itertools.permutations([shapes.box([1, 1, 1]), shapes.rod(1, mass=1), BODIES["mesh"]()]):
        with pytest.raises(InertiaError, match="no mass yet"):
            a + b + c
        with pytest.raises(InertiaError, match="no mass yet"):
            shapes.composite([a, b, c])


@pytest.mark.parametrize("kind", ["points", "mesh", "shape", "tensor"])
def test_trimesh_on_the_left_does_not_drop_the_body(kind):
    with pytest.raises(InertiaError, match="on the left"):
        trimesh.creation.box() + BODIES[kind]()
    assert not np.iterable(BODIES[kind]())


def test_a_rounded_rotation_changes_no_length():
    rounded = motion([0.3, -1.1, 0.7]).astype(np.float32)
    moved = BODIES["points"]().transformed(rounded)
    assert_allclose(moved.principal_moments, BODIES["points"]().principal_moments, rtol=1e-13)
    with pytest.raises(InertiaError, match="mirrors"):
        rigid_matrix(-np.eye(3))
    with pytest.raises(InertiaError, match="last column"):
        rigid_matrix(motion([0, 0, 1], [1, 0, 0]).T)


@pytest.mark.parametrize("kind", BODIES)
def test_a_body_cannot_be_changed(kind):
    body = BODIES[kind]()
    for name in ("mass", "units", "notes", "scale", "volume", "repairs", "model", "dimensions", "atoms", "parts"):
        if hasattr(body, name):
            with pytest.raises(AttributeError):
                setattr(body, name, None)


def test_nothing_public_skips_the_checks():
    for kind, numbers in (MassProperties, (1.0, np.zeros(3), -np.eye(3))), (shapes.Shape, (-np.eye(3), [])):
        with pytest.raises(InertiaError, match="from_tensor"):
            kind(*numbers)
    assert not any(hasattr(make(), name) for make in BODIES.values() for name in ("moved", "denser"))


def test_only_solids_have_a_volume():
    volumes = {kind: make().translated([1, 2, 3]).with_mass(7).volume for kind, make in BODIES.items()}
    solids = {"mesh": 1e-9, "needle": 1e-6, "two densities": 2}
    assert volumes == dict.fromkeys(BODIES) | {
        kind: pytest.approx(size, rel=1e-12, abs=0) for kind, size in solids.items()
    }


def test_points_print_each_parallel_axis_term():
    pair = PointMasses([[-1, 0, 0], [3, 0, 0]], [3, 1])
    assert [(row[0], row[4].value[2, 2]) for row in pair.section("parts").rows] == [
        ("point 1", 3),
        ("point 2", 9),
        ("total", 12),
    ]
    assert "tensor" in str(cloud := PointMasses(np.ones((101, 3)))) and "parallel" not in str(cloud)


@settings(max_examples=5, derandomize=True, deadline=None)
@given(st.integers(2, 300))
def test_a_row_of_cubes_is_a_bar(count):
    cube = shapes.box([1, 1, 1], mass=1)
    row = shapes.composite(cube.translated([place - (count - 1) / 2, 0, 0]) for place in range(count))
    assert_same(row, shapes.box([count, 1, 1], mass=count))
    assert len(row.parts) == len(row.pieces) == count


def test_a_body_whose_moments_overflow_is_refused():
    pair = PointMasses([[1, 1, 1], [-1, -1, -1]])
    with pytest.raises(InertiaError, match="range"):
        pair.with_mass(1e308)  # each second moment fits, but no sum of two does
    with pytest.raises(InertiaError, match="range"):
        pair + pair.translated([1e200, 0, 0])


def test_a_molecule_has_an_atom_for_each_position():
    with pytest.raises(InertiaError, match="not 2 for 3"):
        Molecule(["H", "H"], np.eye(3), [1, 1, 1])


def test_a_robot_with_geometry_pickles(tmp_path):
    (tmp_path / "box.urdf").write_text(inertia.to_urdf(shapes.box([3, 2, 1], mass=12), whole=True, folder=tmp_path))
    robot = pickle.loads(pickle.dumps(inertia.load(tmp_path / "box.urdf")))
    assert_allclose(robot.principal_moments, [5, 10, 13])
    assert_allclose(inertia.bounding_box(robot).size, [3, 2, 1])
