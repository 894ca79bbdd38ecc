"""Shapes, sums and cuts in compare, orient and align."""

import numpy as np
import pytest
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.spatial.transform import RigidTransform, Rotation

from inertia import InertiaError, MassProperties, Mesh, PointMasses, align, compare, orient, orientation, pca, shapes
from inertia.shapes import solids
from inertia.shapes.shape import uniform

POSE = RigidTransform.from_components([1, -2, 3], Rotation.from_rotvec([0.3, -1.1, 0.7]))
BOOK = MassProperties.from_tensor(np.diag([1, 2, 2.5]), 2)


def around(part, count):
    """Copies at even angles about z, each only shifted, so that their facets do not share the symmetry."""
    angles = 0.2 + 2 * np.pi * np.arange(count) / count
    return shapes.composite(part.translated([np.cos(angle), np.sin(angle), 0]) for angle in angles)


def mixed():
    mesh = Mesh.from_trimesh(trimesh.creation.box([1, 2, 3]), mass=2).translated([0, 3, 0])
    thin = shapes.disc(1, mass=1).translated([2, 0, 1]) + shapes.rod(4, mass=1) + shapes.ring(2, mass=1)
    return shapes.cone(1, 2, mass=3) + thin + mesh + PointMasses([[3, 1, 0], [0, 0, -3]], [1, 2]) + BOOK


# Each with its free axes, its reversible axes and its number of poses, as read off the true shape.
BODIES = {
    "box": (lambda: shapes.box([1, 2, 3]), "", "xyz", 4),
    "nearly square box": (lambda: shapes.box([1, 1.0002, 3]), "", "xyz", 4),
    "cube": (lambda: shapes.box([1, 1, 1]), "xyz", "", 24),
    "cylinder": (lambda: shapes.cylinder(1, 5), "yz", "x", None),
    "cylinder with three equal moments": (lambda: shapes.cylinder(1, 3**0.5), "xy", "z", None),
    "thin tube": (lambda: shapes.tube(1, 5), "yz", "x", None),
    "pipe": (lambda: shapes.tube(1, 5, inner_radius=0.9999), "yz", "x", None),
    "needle": (lambda: shapes.cylinder(1e-4, 1), "yz", "x", None),
    "cone": (lambda: shapes.cone(1, 5), "yz", "", None),
    "hemisphere": (lambda: shapes.hemisphere(1), "xy", "", None),
    "capsule": (lambda: shapes.capsule(1, 2), "yz", "x", None),
    "torus": (lambda: shapes.torus(2, 1), "xy", "z", None),
    "sphere": (lambda: shapes.sphere(1), "xyz", "", None),
    "shell": (lambda: shapes.spherical_shell(1), "xyz", "", None),
    "thick shell": (lambda: shapes.spherical_shell(1, inner_radius=0.5), "xyz", "", None),
    "ellipsoid": (lambda: shapes.ellipsoid([1, 2, 3]), "", "xyz", 4),
    "annulus": (lambda: shapes.disc(2, inner_radius=1), "xy", "z", None),
    "square": (lambda: shapes.plate([1, 1]), "xy", "z", 8),
    "ring": (lambda: shapes.ring(1), "xy", "z", None),
    "rod": (lambda: shapes.rod(1), "yz", "x", None),
    "point": (lambda: shapes.point([1, 2, 3]), "xyz", "", None),
    "three balls": (lambda: around(shapes.sphere(0.5), 3), "xy", "z", 6),
    "weighted wheel": (lambda: shapes.ring(1, mass=1) + around(shapes.point(mass=0.01), 5), "xy", "z", 10),
    "dumbbell": (lambda: shapes.rod(2) + shapes.point([0, 0, 1]) + shapes.point([0, 0, -1], mass=2), "yz", "", None),
    "cross": (lambda: shapes.box([5, 1, 1]) | shapes.box([1, 5, 1]), "xy", "z", 8),
    "flange": (lambda: shapes.cylinder(2, 0.5) - around(shapes.cylinder(0.1, 1), 3), "xy", "z", 6),
    "bead": (lambda: shapes.sphere(1) - shapes.cylinder(0.4, 3), "xy", "z", None),
    "bitten disc": (lambda: shapes.disc(1) - shapes.disc(0.5).translated([1, 0, 0]), "", "xz", 2),
    "ball with a cavity": (lambda: shapes.sphere(1) - shapes.sphere(0.5).translated([0.5, 0, 0]), "xy", "", None),
    "disc with a speck": (lambda: shapes.disc(1, mass=1) + shapes.point([0.5, 0.2, 0], mass=1e-5), "", "yz", 2),
    "mixed": (mixed, "", "", 1),
}  # fmt: skip


@pytest.mark.parametrize("name", BODIES)
def test_orient_then_verify(name):
    make, free, reversible, poses = BODIES[name]
    body = make().transformed(POSE)
    found = orientation(body)
    assert (found.free_axes, found.reversible_axes, found.equivalent_poses) == (tuple(free), tuple(reversible), poses)
    posed = body.transformed(found.transform)
    digits = 1e-5 if name in ("flange", "bead") else 1e-12  # curved cuts tie only as well as they were measured
    assert_allclose(posed.tensor, np.diag(body.principal_moments), atol=digits * body.principal_moments[2] + 1e-30)
    assert_allclose(orient(posed).as_matrix(), np.eye(4), atol=1e-6)
    assert compare(posed).coincide


@settings(max_examples=8, deadline=None, derandomize=True)
@given(st.integers(0, 2**32 - 1))
def test_the_pose_of_a_sum_is_the_same_from_any_start(seed):
    rng = np.random.default_rng(seed)
    motion = RigidTransform.from_components(100 * rng.normal(size=3), Rotation.random(rng=rng))
    body = mixed()
    assert_allclose((orient(body.transformed(motion)) * motion).as_matrix(), orient(body).as_matrix(), atol=1e-9)


def test_a_square_plate_comes_out_square_to_the_axes():
    plate = shapes.plate([2, 2]).transformed(POSE)
    ((vertices, _, _),) = plate.transformed(orient(plate)).drawing()
    assert_allclose(np.abs(vertices), [[1, 1, 0]] * 4, atol=1e-9)


def test_the_tensor_of_a_cone_is_the_textbook_s():
    # 3/10 m r² about its axis, and 3/20 m r² + 3/80 m h² across it.
    assert_allclose(compare(shapes.cone(2, 8, mass=10)).mass_properties.principal_moments, [12, 30, 30])


@pytest.mark.parametrize("make", [lambda: shapes.cone(1, 3), lambda: shapes.box([1, 2, 3]) + shapes.rod(1)])
def test_a_wrong_closed_form_fails_the_comparison(make, monkeypatch):
    def planted(name, geometry, form, **rest):
        return uniform(name, geometry, form._replace(variances=np.multiply(form.variances, [1, 1, 1 + 1e-6])), **rest)

    assert compare(make()).coincide
    monkeypatch.setattr(solids, "uniform", planted)
    assert not compare(make()).coincide


def test_a_small_sum_far_from_the_origin_coincides():
    assert compare(mixed().transformed(POSE).translated([1e7, 0, 0])).coincide


def test_the_verdict_names_what_was_not_checked():
    assert "given tensor, and no geometry, for: book" in str(compare(shapes.rod(1) + shapes.part(BOOK, "book")))


def test_pca_of_positions_takes_points_and_refuses_facets():
    heavy = shapes.point([1, 1, 0], mass=50) + shapes.point([-1, -1, 0], mass=50)
    assert not compare(heavy + PointMasses([[2, 0, 0], [-2, 0, 0]]), pca_of="positions").coincide
    with pytest.raises(InertiaError, match="no points or vertices"):
        compare(shapes.sphere(1), pca_of="positions")


def test_a_bare_tensor_is_oriented_but_not_compared_or_aligned():
    turned = BOOK.transformed(POSE)
    assert_allclose(turned.transformed(orient(turned)).tensor, np.diag([1, 2, 2.5]), atol=1e-12)
    assert_allclose(pca(turned).variances, [0.875, 0.375, 0.125])
    for body in (turned, shapes.part(turned)):
        with pytest.raises(InertiaError, match="geometry"):
            compare(body)
        with pytest.raises(InertiaError, match="geometry"):
            align(body, BOOK)


@pytest.mark.parametrize("name", ["mixed", "cone", "ring", "dumbbell", "cross"])
def test_align_finds_a_moved_copy(name):
    body = BODIES[name][0]()
    found = align(body.transformed(POSE), body)
    back = body.transformed(found.transform * POSE)
    assert found.verdict == "same"
    assert_allclose(back.tensor_about([1, 2, 3]), body.tensor_about([1, 2, 3]), atol=1e-5 * body.mass)


@pytest.mark.usefixtures("compiled")
def test_align_sets_a_shape_against_a_mesh():
    rod = trimesh.creation.cylinder(1, 5, sections=40).apply_transform(POSE.as_matrix())
    assert align(rod, shapes.cylinder(1, 5)).verdict == "same"
    assert align(rod, shapes.tube(1, 5, inner_radius=0.5)).verdict == "different"


def test_only_a_trimesh_object_must_state_its_unit_beside_metres():
    steel = shapes.box([1, 2, 3], density="steel")
    assert align(shapes.box([3, 2, 1]), steel).verdict == "same"
    with pytest.raises(InertiaError, match="length unit"):
        align(trimesh.creation.box([1, 2, 3]), steel)
