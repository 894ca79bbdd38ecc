import numpy as np
import pytest
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from inertia import MassProperties, Mesh, PointMasses, shapes
from inertia.plot import to_latex
from tests.solids import seeds

CUBES = [
    shapes.box([1, 1, 1], mass=1),
    shapes.box([1, 1, 2], density=1).translated([0, 0, 0.5]) - shapes.box([1, 1, 1], density=1).translated([0, 0, 1]),
    Mesh.from_trimesh(trimesh.creation.box(), mass=1),
    MassProperties.from_tensor(np.eye(3) / 6),
    PointMasses(np.vstack([np.eye(3), -np.eye(3)]) / 2).with_mass(1),
]


@pytest.mark.parametrize("cube", CUBES, ids=lambda cube: cube.description)
def test_every_kind_of_cube_about_its_corner(cube):
    corner = cube.about([-0.5, -0.5, -0.5])
    assert_allclose(corner.principal_moments, [1 / 6, 11 / 12, 11 / 12])
    assert_allclose(corner.principal_axes[0], 3**-0.5)
    assert r"\frac{1}{12} \begin{bmatrix} 8 & -3 & -3 \\ -3 & 8" in to_latex(corner, fractions=True)
    parts = corner.as_dict()["parts"]
    assert_allclose(sum(np.add(part["tensor"], part["parallel_axis_term"]) for part in parts), corner.tensor)
    assert "tensor about (-0.5, -0.5, -0.5)" in str(corner)


@settings(max_examples=10)
@given(seeds)
def test_each_point_has_its_own_term(seed):
    rng = np.random.default_rng(seed)
    positions, point, masses = rng.normal(size=(4, 3)), rng.normal(size=3), np.array([1, 0, 2, 3])
    parts = PointMasses(positions, masses).about(point).as_dict()["parts"]
    terms = [
        mass * (r @ r * np.eye(3) - np.outer(r, r)) for mass, r in zip(masses, positions - point, strict=True) if mass
    ]
    assert [part["name"] for part in parts] == ["point 1", "point 3", "point 4"]
    assert_allclose([part["parallel_axis_term"] for part in parts], terms, atol=1e-13)


def test_a_mesh_has_a_row_for_each_part():
    boxes = {name: trimesh.creation.box().apply_translation([x, 0, 0]) for name, x in (("light", 0), ("heavy", 2))}
    mesh = Mesh.from_trimesh(trimesh.Scene(boxes), density={"light": 1, "heavy": 3}).translated([1, 0, 0])
    terms = {part["name"]: part["parallel_axis_term"][2][2] for part in mesh.about([0, 0, 0]).as_dict()["parts"]}
    assert terms == pytest.approx({"light": 1, "heavy": 27})


def test_rounding_prints_as_zero():
    body = shapes.rod(0.3, mass=0.1) + shapes.sphere(0.02, mass=0.3).translated([0, 0, 0.17])
    body = body.transformed(Rotation.from_euler("xz", [90, 90], degrees=True)).translated([0.1, 0.7, 0.3])
    printed = str(body) + str(body.about([0.25, 0.7, 0.3])) + str(body.about(body.center_of_mass))
    line = PointMasses([[0.1, 0, 0], [0, 0.15, 0.02]], [0.2, 0.1])
    printed += str(line) + str(line.about([0.1, 0, 0]))
    assert not any(f"e-{tens}" in printed for tens in "123")


@given(st.floats(-12, 12), seeds)
def test_other_numbers_are_not_made_into_fractions(exponent, seed):
    value = [10**exponent * np.random.default_rng(seed).normal()]
    assert to_latex(value, fractions=True) == to_latex(value)


def test_a_rounded_fraction_is_none():
    assert "frac" not in to_latex([0.333333333, 1], fractions=True)
    assert to_latex([[2, 0]], fractions=True) == to_latex([[2, 0]])


def test_a_point_with_two_coordinates_lies_in_the_plane():
    triangle = shapes.polygon([[0, 0], [1, 0], [0, 1]], mass=12)
    assert_allclose(triangle.about([0, 0]).tensor, [[2, -1, 0], [-1, 2, 0], [0, 0, 4]], atol=1e-14)
