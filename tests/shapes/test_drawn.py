"""Shapes from outlines, and densities that vary, against integrals worked out by hand or by SciPy."""

import math
from itertools import product

import numpy as np
import pytest
import trimesh
from hypothesis import given, settings
from numpy.testing import assert_allclose
from scipy.integrate import quad

from inertia import InertiaError, Mesh, bounding_box, compare, orient, shapes
from tests.solids import TURN, seeds

ELL = [[0, 0], [0, 2], [1, 2], [1, 1], [2, 1], [2, 0]]
SHAPES = {
    "rod": (shapes.rod, 2), "ring": (shapes.ring, 1), "plate": (shapes.plate, [1, 2]), "disc": (shapes.disc, 1),
    "box": (shapes.box, [1, 2, 3]), "cone": (shapes.cone, 1, 2), "hemisphere": (shapes.hemisphere, 1),
    "ellipsoid": (shapes.ellipsoid, [1, 2, 3]), "capsule": (shapes.capsule, 1, 2), "torus": (shapes.torus, 2, 1),
    "sheet": (shapes.tube, 1, 2), "skin": (shapes.spherical_shell, 1), "polygon": (shapes.polygon, ELL),
    "extrusion": (shapes.extrusion, ELL, 2), "revolution": (shapes.revolution, np.sqrt, 0, 1),
    "pipe": (lambda **given: shapes.tube(1, 2, inner_radius=0.7, **given),),
    "wall": (lambda **given: shapes.spherical_shell(1, inner_radius=0.7, **given),),
}  # fmt: skip


def assert_same(body, other, tolerance=1e-11):
    assert_allclose(body.mass, other.mass, rtol=tolerance)
    assert_allclose(body.center_of_mass, other.center_of_mass, atol=tolerance)
    assert_allclose(body.tensor, other.tensor, atol=tolerance * other.tensor.max())


@settings(max_examples=10)
@given(seeds)
def test_a_skyline_is_the_sum_of_its_blocks(seed):
    heights = np.random.default_rng(seed).uniform(0.2, 3, 5)
    points = [(x + step, top) for x, top in enumerate(heights) for step in (0, 1)] + [(5, 0), (0, 0)]
    places = [(x + 0.5, top / 2, top) for x, top in enumerate(heights)]
    assert_same(
        shapes.polygon(points, density=2),
        sum(shapes.plate([1, h], density=2).translated([x, y, 0]) for x, y, h in places),
    )
    solid = shapes.extrusion([*points, points[0]][::-1], 3, density=2)
    assert_same(solid, sum(shapes.box([1, h, 3], density=2).translated([x, y, 1.5]) for x, y, h in places))
    assert compare(solid).coincide


def test_revolutions_are_the_closed_forms():
    ball = shapes.revolution(lambda z: math.sqrt(0.01 - z**2), -0.1, 0.1, density=3)
    assert_same(ball, shapes.sphere(0.1, density=3))
    shaft = shapes.revolution(lambda z: 2 if z < 0.7 else 1, 3, 0, density=3)
    steps = [shapes.cylinder(r, h, density=3).translated([0, 0, z]) for r, h, z in ((2, 0.7, 0.35), (1, 2.3, 1.85))]
    assert_same(shaft, sum(steps), 1e-10)
    assert compare(ball).coincide and compare(shaft).coincide
    assert_allclose(bounding_box(shaft).size, [4, 4, 3], rtol=1e-4)
    half = shaft - shapes.box([9, 9, 9]).translated([4.5, 0, 0])
    assert half.mass == pytest.approx(shaft.mass / 2, rel=3e-4)


def test_drawn_shapes_are_cut():
    assert (shapes.polygon(ELL, density=2) - shapes.disc(0.5)).mass == pytest.approx(6 - np.pi / 8, rel=3e-4)
    assert (shapes.extrusion(ELL, 2, density=2) - shapes.box([1, 1, 1])).mass == pytest.approx(12 - 1 / 4)


@pytest.mark.parametrize("name", SHAPES)
def test_a_linear_density_follows_from_the_even_shape(name):
    (make, *size), slope = SHAPES[name], np.array([0.3, -0.2, 0.5])
    even, body = make(*size, density=1), make(*size, density=lambda x, y, z: 4 + 0.3 * x - 0.2 * y + 0.5 * z)
    assert_allclose(body.mass, even.mass * (4 + slope @ even.center_of_mass), rtol=1e-11)
    assert_allclose(body.center_of_mass, even.center_of_mass + even.second_moment @ slope / body.mass, atol=1e-11)
    assert compare(body.transformed(TURN)).coincide


def test_a_planet_with_a_core():
    def density(r):
        return np.where(r < 0.55, 13 - 9 * r * r, 5.5 * np.exp(-r))

    planet = shapes.sphere(1, density=lambda x, y, z: density(np.sqrt(x * x + y * y + z * z)))
    mass, second = (4 * np.pi * quad(lambda r, n=n: density(r) * r**n, 0, 1, points=[0.55])[0] for n in (2, 4))
    assert_allclose([planet.mass, planet.tensor[0, 0]], [mass, 2 / 3 * second], rtol=1e-8)


@settings(max_examples=2)
@given(seeds)
def test_the_thinnest_layer_is_found(seed):
    low = np.random.default_rng(seed).uniform(0.1, 0.95)
    high = low + 0.02

    def layer(place):
        return np.where((low < place) & (place < high), 10, 1)

    for body, mass in [
        (shapes.rod(2, density=lambda x, y, z: layer(z)), 2.18),
        (shapes.plate([2, 2], density=lambda x, y, z: layer(-y)), 4.36),
        (shapes.disc(1, density=lambda x, y, z: layer(np.hypot(x, y))), np.pi * (1 + 9 * (high**2 - low**2))),
        (shapes.ring(1, density=lambda x, y, z: layer(x)), 2 * np.pi + 18 * (np.arcsin(high) - np.arcsin(low))),
    ]:
        assert body.mass == pytest.approx(mass, rel=1e-8)


def test_a_slanted_jump_that_nearly_settles_gets_a_second_effort(monkeypatch):
    monkeypatch.setattr("inertia.mass.cubature.MOST_SPLITS", 80)
    plate = shapes.plate([2, 2], density=lambda x, y, z: np.where(x + 0.7 * y > 0.1, 10, 1))
    assert plate.mass == pytest.approx(4 + 9 * 1.8, rel=3e-4)


def test_a_layer_between_the_nodes_of_a_ball():
    ball = shapes.sphere(1, density=lambda *xyz: np.where(abs(np.linalg.norm(xyz, axis=0) - 0.905) < 0.01, 10, 1))
    assert ball.mass == pytest.approx(4 / 3 * np.pi * (1 + 9 * (0.915**3 - 0.895**3)), rel=1e-8)


@pytest.mark.parametrize(("start", "width"), [(0.5, 0.1), (0.3217, 2e-4)])
def test_a_collar_is_found_and_cut(start, width):
    shaft = shapes.revolution(lambda z: 0.5 if start <= z < start + width else 0.1, 0, 1, density=1)
    assert shaft.mass == pytest.approx(np.pi * (0.01 + 0.24 * width), rel=1e-8)
    assert (shaft - shapes.box([4, 4, 4]).translated([2, 0, 0])).mass == pytest.approx(shaft.mass / 2, rel=3e-4)


def test_a_mesh_is_asked_for_its_density_only_within_it():
    def density(x, y, z):
        return np.where((x > 1.001) & (y > 1.001) & (x + y > 2.5), -5, 1) * (1 + x * y + z * z)

    vertices, faces, _ = shapes.extrusion(np.multiply(ELL, 1.0), 2).drawing()[0]
    mesh = Mesh(vertices * 1000, faces, units="mm", density=density)
    assert mesh.mass == pytest.approx(6 + 2 * (1 / 4 + 3 / 4 + 3 / 4) + 8, rel=1e-11)
    assert_same(mesh, shapes.extrusion(ELL, 2, density=density))
    assert compare(mesh.with_mass(3).transformed(TURN) + shapes.point()).coincide


def test_the_heavy_corner_decides_the_pose():
    block, centres = trimesh.creation.box([3, 2, 1]), []
    for a, b in product((1, -1), repeat=2):
        body = Mesh.from_trimesh(block, density=lambda x, y, z, a=a, b=b: 5 + a * x + b * y + 3 * a * b * z)
        pose = orient(body.transformed(TURN))
        assert_allclose(body.transformed(TURN).transformed(pose).tensor, np.diag(body.principal_moments), atol=1e-9)
        centres.append(pose.apply([0, 0, 0]))
    assert_allclose(centres, [centres[0]] * 4, atol=1e-9)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: shapes.rod(2, density=lambda x, y, z: z + 0.99), r"-0.01 at \(0, 0, -1\)"),
        (lambda: shapes.rod(2, density=lambda x, y, z: 1 if z > 0 else 2), "np.where"),
        (lambda: shapes.rod(2, density=lambda x, y, z: 1 / z**2), "does not settle"),
        (lambda: shapes.sphere(1, density=lambda x, y, z: np.linalg.norm([x, y, z])), "axis=0"),
        (lambda: shapes.rod(2, density=lambda x, y, z: 2 + z / np.abs(z).max()), "axis=0"),
        (lambda: shapes.plate([2, 2], density=lambda x, y, z: 1 + 99 * (np.hypot(x - 0.31, y - 0.19) < 0.03)), "small"),
        (lambda: shapes.rod(2, density=lambda x, y, z: x), "0 throughout"),
        (lambda: Mesh.from_trimesh(trimesh.creation.annulus(1, 2, 1, 6), density=lambda x, y, z: x + 1), "negative"),
        (lambda: shapes.plate([2, 2], density=lambda x, y, z: 1) - shapes.disc(0.2), "varies"),
        (lambda: shapes.polygon([[0, 0], [2, 1], [2, 0], [0, 2]]), "crosses"),
        (lambda: shapes.polygon([[np.cos(a), np.sin(a)] for a in 0.8 * np.pi * np.arange(5)]), "crosses"),
        (lambda: shapes.polygon([[0, 0], [1, 1], [2, 2]]), "no area"),
        (lambda: shapes.revolution(np.sqrt, -1, 1), "nan at z = -1"),
        (lambda: shapes.revolution(np.sin, 0, 4), "negative"),
        (lambda: shapes.rod(2, density=5) - shapes.rod(1), "density="),
    ],
)
def test_refusals(make, words):
    with pytest.raises(InertiaError, match=words):
        make()


def test_a_shape_with_no_mass_only_trims():
    ball, above = shapes.sphere(0.01, density="steel"), shapes.box([0.04, 0.04, 0.02]).translated([0, 0, 0.01])
    for half in (ball & above, above & ball):
        assert_same(half, shapes.hemisphere(0.01, density=7850), 3e-4)
        assert half.units == ball.units


def test_a_mass_scales_a_density_that_varies():
    given = {"mass": 6, "density": lambda x, y, z: 7 * (z + 0.5)}
    for body in shapes.box([1, 1, 1], **given), Mesh.from_trimesh(trimesh.creation.box(), **given):
        assert_allclose([body.mass, body.center_of_mass[2]], [6, 1 / 6])
        assert_allclose(np.diag(body.about([0, 0, -0.5]).tensor), [3.5, 3.5, 1])
        assert compare(body).coincide
