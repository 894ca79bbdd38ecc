"""Each kind of geometry against integrals and support functions that are known in closed form."""

from math import gamma, prod

import numpy as np
import pytest
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from inertia import Mesh, PointMasses, compare, shapes

SIDES = np.array([1.0, 2.0, 3.0])
CORNER = np.eye(4, 3), [[0, 1, 2], [3, 1, 0], [3, 2, 1], [3, 0, 2]]


def in_ball(powers, surface=False):
    """The mean of a monomial over the unit ball or sphere, in as many dimensions as it has powers."""
    if any(power % 2 for power in powers):
        return 0.0
    n, degree = len(powers), sum(powers)
    on_sphere = prod(gamma((p + 1) / 2) / gamma(0.5) for p in powers) * gamma(n / 2) / gamma((degree + n) / 2)
    return on_sphere if surface else on_sphere * n / (n + degree)


def in_box(powers):
    return prod(in_ball([power]) for power in powers)


def in_corner(powers):
    """The same over the simplex between the origin and the unit vectors."""
    return prod(gamma(p + 1) for p in powers) * gamma(len(powers) + 1) / gamma(sum(powers) + len(powers) + 1)


MEANS = {
    "rod": (shapes.rod(2), lambda a, b, c: (a == b == 0) * in_box([c])),
    "plate": (shapes.plate([2, 2]), lambda a, b, c: (c == 0) * in_box([a, b])),
    "box": (shapes.box(2 * SIDES), lambda *p: in_box(p) * prod(SIDES**p)),
    "extrusion": (shapes.extrusion([[0, 0], [1, 0], [0, 1]], 1), lambda a, b, c: in_corner([a, b]) / (c + 1)),
    "ring": (shapes.ring(1), lambda a, b, c: (c == 0) * in_ball([a, b], surface=True)),
    "disc": (shapes.disc(1), lambda a, b, c: (c == 0) * in_ball([a, b])),
    "cylinder": (shapes.cylinder(1, 2), lambda a, b, c: in_ball([a, b]) * in_box([c])),
    "shell": (shapes.spherical_shell(1), lambda *p: in_ball(p, surface=True)),
    "ellipsoid": (shapes.ellipsoid(SIDES), lambda *p: in_ball(p) * prod(SIDES**p)),
    "revolution": (shapes.revolution(lambda z: (1 - z * z) ** 0.5, -1, 1), lambda *p: in_ball(p)),
    "mesh": (Mesh(*CORNER), lambda *p: in_corner(p)),
    "cut": (shapes.box([2, 2, 9]) & shapes.box([9, 9, 2]), lambda *p: in_box(p)),
    "points": (PointMasses([[1, 1, 1], [2, 2, 2]], [3, 1]), lambda *p: (3 + 2 ** sum(p)) / 4),
    "graded": (shapes.box([2, 2, 2], density=lambda x, y, z: x * x), lambda a, b, c: 3 * in_box([a + 2, b, c])),
}


@pytest.mark.parametrize("name", MEANS)
@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.lists(st.integers(0, 2), max_size=8))
def test_weighted_points_are_exact_to_their_degree(name, factors):
    (body, mean), powers = MEANS[name], np.bincount(np.array(factors, int), minlength=3)
    points, shares = shapes.part(body).pieces[0].geometry.weighted_points(len(factors))
    assert shares @ (points**powers).prod(axis=1) == pytest.approx(mean(*powers), rel=1e-9, abs=1e-9)


def test_weighted_points_follow_the_densities_of_a_mesh():
    cube = trimesh.creation.box()
    scene = trimesh.Scene({"a": cube, "b": cube.copy().apply_translation([4, 0, 0])})
    points, shares = (
        shapes.part(Mesh.from_trimesh(scene, density={"a": 1, "b": 3})).pieces[0].geometry.weighted_points(1)
    )
    assert_allclose(shares @ points, [3, 0, 0], atol=1e-12)


@pytest.mark.parametrize(
    ("body", "support"),
    [
        (shapes.box(2 * SIDES), lambda d: np.abs(d) @ SIDES),
        (shapes.ellipsoid(SIDES), lambda d: np.linalg.norm(d * SIDES, axis=1)),
        (shapes.ring(2), lambda d: 2 * np.hypot(d[:, 0], d[:, 1])),
        (shapes.capsule(1, 4, density=lambda x, y, z: 1 + x * x), lambda d: 1 + 2 * np.abs(d[:, 2])),
    ],
)
def test_a_moved_part_reaches_as_far_as_its_true_surface(body, support):
    turn, directions = Rotation.from_rotvec([0.3, -1.1, 0.7]), Rotation.random(20, rng=0).apply([1, 0, 0])
    (part,) = body.transformed(turn).translated(SIDES).pieces
    assert_allclose(part.reach(directions), support(turn.inv().apply(directions)) + directions @ SIDES, atol=1e-6)


def test_a_flat_mesh_that_a_cut_passes_by_still_coincides():
    sheet = Mesh([[5, 0, 0], [8, 1, 0], [5, 2, 0]], [[0, 1, 2]], model="shell", density=1)
    body = sheet + shapes.plate([2, 2], density=1) - shapes.plate([1, 1]).translated([1, 1, 0])
    assert compare(body).coincide
