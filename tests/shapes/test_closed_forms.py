"""Each closed form against a Gauss quadrature over the shape's own definition."""

import numpy as np
import pytest
from numpy import cos, pi, sin
from numpy.testing import assert_allclose

from inertia import InertiaError, Mesh, shapes, to_urdf
from tests.solids import assert_measures


def nodes(*ranges):
    points, weights = np.polynomial.legendre.leggauss(20)
    grids = np.meshgrid(*[(a + b) / 2 + (b - a) / 2 * points for a, b in ranges], indexing="ij")
    return grids, np.prod(np.meshgrid(*[(b - a) / 2 * weights for a, b in ranges], indexing="ij"), axis=0)


def patch(position, jacobian, *ranges):
    grids, weights = nodes(*ranges)
    return np.stack(np.broadcast_arrays(*position(*grids)), -1).reshape(-1, 3), (weights * jacobian(*grids)).ravel()


TURN = (0, 2 * pi)


def polar(r, t, z=0):
    return r * cos(t), r * sin(t), z


def ball(inner, outer, polar_range=(0, pi), lift=0, stretch=(1, 1, 1)):
    points, weights = patch(
        lambda r, t, p: polar(r * sin(p), t, r * cos(p) + lift),
        lambda r, t, p: r * r * sin(p),
        (inner, outer),
        TURN,
        polar_range,
    )
    return points * stretch, weights * np.prod(stretch)


def pipe(inner, outer, height):
    return patch(polar, lambda r, t, z: r, (inner, outer), TURN, (-height / 2, height / 2))


CASES = [
    (shapes.arc, {"radius": 2, "angle": 4}, [patch(lambda t: polar(2, t), lambda t: 2, (-2, 2))]),
    (
        shapes.hemispherical_shell,
        {"radius": 2},
        [patch(lambda t, p: polar(2 * sin(p), t, 2 * cos(p)), lambda t, p: 4 * sin(p), TURN, (0, pi / 2))],
    ),
    (
        shapes.conical_shell,
        {"radius": 3, "height": 4},
        [patch(lambda t, s: polar(3 * s, t, 4 - 4 * s), lambda t, s: 15 * s, TURN, (0, 1))],
    ),
    (shapes.rod, {"length": 3}, [patch(lambda z: (0, 0, z), lambda z: 1, (-1.5, 1.5))]),
    (shapes.ring, {"radius": 2}, [patch(lambda t: polar(2, t), lambda t: 2, TURN)]),
    (shapes.plate, {"size": (2, 6)}, [patch(lambda x, y: (x, y, 0), lambda x, y: 1, (-1, 1), (-3, 3))]),
    (shapes.disc, {"radius": 2}, [patch(polar, lambda r, t: r, (0, 2), TURN)]),
    (shapes.disc, {"radius": 2, "inner_radius": 0.7}, [patch(polar, lambda r, t: r, (0.7, 2), TURN)]),
    (shapes.box, {"size": (2, 6, 4)}, [patch(lambda *x: x, lambda *x: 1, (-1, 1), (-3, 3), (-2, 2))]),
    (shapes.cylinder, {"radius": 2, "height": 5}, [pipe(0, 2, 5)]),
    (shapes.tube, {"radius": 2, "height": 5, "inner_radius": 1.5}, [pipe(1.5, 2, 5)]),
    (shapes.tube, {"radius": 2, "height": 6}, [patch(lambda t, z: polar(2, t, z), lambda t, z: 2, TURN, (-3, 3))]),
    (
        shapes.cone,
        {"radius": 2, "height": 5},
        [
            patch(
                lambda s, t, z: polar(s * (1 - z / 5), t, z), lambda s, t, z: s * (1 - z / 5) ** 2, (0, 2), TURN, (0, 5)
            )
        ],
    ),
    (shapes.sphere, {"radius": 2}, [ball(0, 2)]),
    (shapes.spherical_shell, {"radius": 2, "inner_radius": 1.2}, [ball(1.2, 2)]),
    (
        shapes.spherical_shell,
        {"radius": 2},
        [patch(lambda t, p: polar(2 * sin(p), t, 2 * cos(p)), lambda t, p: 4 * sin(p), TURN, (0, pi))],
    ),
    (shapes.hemisphere, {"radius": 2}, [ball(0, 2, (0, pi / 2))]),
    (shapes.ellipsoid, {"semi_axes": (2, 5, 3)}, [ball(0, 1, stretch=(2, 5, 3))]),
    (
        shapes.capsule,
        {"radius": 2, "height": 3},
        [pipe(0, 2, 3), ball(0, 2, (0, pi / 2), 1.5), ball(0, 2, (pi / 2, pi), -1.5)],
    ),
    (
        shapes.torus,
        {"radius": 3, "tube_radius": 1.2},
        [
            patch(
                lambda s, t, p: polar(3 + s * cos(p), t, s * sin(p)),
                lambda s, t, p: s * (3 + s * cos(p)),
                (0, 1.2),
                TURN,
                TURN,
            )
        ],
    ),
]


@pytest.mark.parametrize(("make", "sizes", "patches"), CASES, ids=[case[0].__name__ for case in CASES])
def test_against_a_quadrature(make, sizes, patches):
    points, weights = map(np.concatenate, zip(*patches, strict=True))
    masses = 7 * weights
    center = masses @ points / masses.sum()
    second = (masses * (points - center).T) @ (points - center)
    expected = masses.sum(), center, np.trace(second) * np.eye(3) - second
    shape = make(**sizes, density=7)
    assert_measures(shape, expected, 1e-11)
    assert_measures(make(**sizes, mass=masses.sum()), expected, 1e-11)

    ((vertices, faces, sign),) = shape.drawing()
    assert sign == 1
    dimension = shape.parts[0].dimension
    if dimension == 1:
        assert_allclose(np.ptp(vertices, axis=0), np.ptp(points, axis=0), atol=0.2)
    else:
        drawn = Mesh(vertices, faces, density=7, model="solid" if dimension == 3 else "shell")
        assert not drawn.repairs
        assert_measures(drawn, expected, 0.01)


def test_a_very_thin_wall_keeps_its_digits():
    assert shapes.spherical_shell(1, inner_radius=1 - 1e-15, mass=3).tensor[0, 0] == pytest.approx(2, rel=1e-14)


def test_a_short_arc_keeps_its_digits():
    assert_allclose(np.diag(shapes.arc(1, 1e-5, mass=1).second_moment), [1e-20 / 720, 1e-10 / 12, 0], rtol=1e-9)


def test_an_arc_reaches_only_to_its_ends():
    reach = shapes.arc(2, pi / 2).parts[0].reach(np.array([[1.0, 0, 0], [-1, 0, 0], [0, -1, 0], [0, 0, 1]]))
    assert_allclose(reach, [2, -(2**0.5), 2**0.5, 0])


def test_a_material_gives_si_and_no_mass_gives_none():
    assert "7850 kg" in str(shapes.box([1, 1, 1], density="steel"))
    assert "per unit density" in str(shapes.box([1, 1, 1]))
    with pytest.raises(InertiaError, match="mass="):
        to_urdf(shapes.box([1, 1, 1]))


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: shapes.box([1, 0, 1]), "must be positive"),
        (lambda: shapes.box([1, 1]), "3 numbers"),
        (lambda: shapes.sphere(np.nan), "finite"),
        (lambda: shapes.sphere(1, mass=-1), "mass must be positive"),
        (lambda: shapes.sphere(1, mass=1, density=1), "not both"),
        (lambda: shapes.disc(1, density="steel"), "no volume"),
        (lambda: shapes.tube(1, 1, inner_radius=2), "inner_radius"),
        (lambda: shapes.torus(1, 2), "cross itself"),
        (lambda: shapes.arc(1, 90), "radians"),
    ],
)
def test_refusals(make, words):
    with pytest.raises(InertiaError, match=words):
        make()
