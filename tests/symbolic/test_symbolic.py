"""Exact answers against a textbook's, and against quadratures over each shape's own definition."""

import subprocess
import sys

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sympy import Matrix, cos, pi, sin, sqrt
from sympy.physics import mechanics

from inertia import InertiaError, hinge, shapes, symbolic
from inertia.plot import to_latex
from tests.shapes.test_closed_forms import CASES

M, m, R, r, h, a, b, k, angle = sympy.symbols("M m R r h a b k theta")


def distance(x, y, z):
    return sqrt(x**2 + y**2 + z**2)


def test_every_shape_has_a_twin():
    assert set(shapes.__all__) - set(symbolic.__all__) == {"Shape", "printed"}


@pytest.mark.parametrize(("make", "sizes", "patches"), CASES, ids=[case[0].__name__ for case in CASES])
def test_closed_forms_and_regions_against_a_quadrature(make, sizes, patches):
    points, weights = map(np.concatenate, zip(*patches, strict=True))
    scaled = {name: size if name == "angle" else np.multiply(size, a) for name, size in sizes.items()}
    for density in (None, lambda x, y, z: 9 + x / a + z / a):
        body = getattr(symbolic, make.__name__)(**scaled, density=density)
        masses = weights * (9 + points[:, 0] + points[:, 2] if density else 1)
        second = (masses * points.T) @ points
        found = np.array(body.about([0, 0, 0]).tensor.subs(a, 1), float)
        assert_allclose(found, np.trace(second) * np.eye(3) - second, atol=1e-9 * second.max())


def test_answers_read_as_in_a_book():
    assert str(symbolic.cone(R, h, mass=M).about([0, 0, h]).tensor[0, 0]) == "3*M*(R**2 + 4*h**2)/20"
    assert str((symbolic.cylinder(R, h, density=k) - symbolic.cylinder(r, h)).mass) == "pi*h*k*(R**2 - r**2)"
    assert symbolic.arc(0.5 * R, np.pi, mass=M).center_of_mass[0] == R / pi
    tilted = symbolic.plate([a, b], mass=M).moment_about([cos(angle), sin(angle), 0])
    assert str(tilted) == "M*(a**2*sin(theta)**2 + b**2*cos(theta)**2)/12"
    corner = symbolic.box([a, a, a], mass=M).about([a / 2] * 3)
    assert to_latex(corner.tensor).startswith(r"\frac{M a^{2}}{12} \begin{bmatrix}8 & -3 & -3")
    assert r"\text{a}{\_}\text{1: mass}" in to_latex(symbolic.rod(a).named("a_1").about([0, 0, a]))


def test_outlines():
    clockwise_l = symbolic.polygon([[0, 0], [0, b], [r, b], [r, r], [a, r], [a, 0]], density=k)
    assert sympy.expand(clockwise_l.mass - k * r * (a + b - r)) == 0
    assert symbolic.polygon([[0, 0], [a, 0], [0, b]], density=lambda x, y, z: x * y).mass == a**2 * b**2 / 24
    pentagon = symbolic.polygon([[a * cos(2 * pi * n / 5), a * sin(2 * pi * n / 5)] for n in range(5)], mass=M)
    assert pentagon.tensor[2, 2] == M * a**2 * (7 + sqrt(5)) / 24
    assert symbolic.revolution(lambda z: R * sqrt(z / h), 0, h, mass=M).tensor[2, 2] == M * R**2 / 3


@settings(max_examples=5, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.integers(-3, 3), st.integers(-3, 3)), min_size=1, max_size=3))
def test_principal_axes_of_masses_in_a_turned_plane(places):
    body = sum(symbolic.point([x * a, y * b, 0], mass=m) for x, y in places).transformed(sympy.rot_ccw_axis1(angle))
    about, values = body.about([0, 0, 0]), {a: 0.7, b: 1.9, m: 2, angle: 0.4}
    points = np.array([(0.7 * x, 1.9 * y * np.cos(0.4), 1.9 * y * np.sin(0.4)) for x, y in places])
    tensor = 2 * ((points**2).sum() * np.eye(3) - points.T @ points)
    axes, moments = (np.array(each.subs(values), float) for each in (about.principal_axes, about.principal_moments))
    assert_allclose(axes @ tensor @ axes.T, np.diag(moments.ravel()), atol=1e-9)
    assert np.linalg.det(axes) == pytest.approx(1)


def test_what_the_symbols_leave_open_is_said():
    assert "may depend" in str(symbolic.cylinder(R, h)) and "may depend" not in str(symbolic.cylinder(R, 2 * R))
    corner = symbolic.box([a, b, h], mass=M).about([a / 2, b / 2, h / 2])
    assert sympy.expand(corner.characteristic_polynomial - corner.tensor.charpoly("lambda").as_expr()) == 0
    assert "does not split" in str(corner)
    with pytest.raises(InertiaError, match="does not split"):
        _ = corner.principal_moments


def test_the_order_needs_no_simple_proof():
    hollow = symbolic.sphere(R, mass=M) - symbolic.sphere(r).translated([a, 0, 0])
    assert list(hollow.principal_axes.row(2)) == [1, 0, 0] and "may depend" not in str(hollow)
    narrow = symbolic.plate([sqrt(a * b) / 50, abs(a - b)])  # x is its longer side only while a and b are within 2%
    assert "may depend" in str(narrow)


def test_a_ball_whose_density_varies_along_any_axis():
    for axis in range(3):
        ball = symbolic.sphere(R, density=lambda *place, axis=axis: k * sympy.exp(place[axis] / R))
        assert sympy.simplify(ball.mass - 4 * pi * k * R**3 / sympy.E) == 0
        assert sympy.simplify(ball.center_of_mass[axis] - R * (sympy.E**2 - 7) / 2) == 0


def test_a_hole_takes_the_density_around_it():
    pair = symbolic.sphere(R, mass=M) + symbolic.box([a, a, a], mass=m).translated([0, 0, R + a / 2])
    hollow = pair - symbolic.sphere(R / 2)
    assert sympy.expand(hollow.mass) == 7 * M / 8 + m and "lie within the body" in " ".join(str(hollow).split())
    shell = symbolic.sphere(R, density=lambda *place: k * distance(*place)) - symbolic.sphere(r)
    assert shell.mass == pi * k * (R**4 - r**4)
    assert shell.numeric({R: 2, r: 1, "k": 1}).mass == pytest.approx(15 * np.pi)


def test_numbers_cut_a_hole_that_overhangs():
    ring = (symbolic.sphere(R) - symbolic.cylinder(r, h)).numeric({R: 5, r: 3, h: 20})
    assert ring.mass == pytest.approx(np.pi * 8**3 / 6, rel=1e-4)


def test_the_dyadic():
    frame, body = mechanics.ReferenceFrame("B"), symbolic.point([1, 2, 3], mass=m).about([0, 0, 0])
    assert body.dyadic(frame).to_matrix(frame) == m * Matrix([[13, -2, -3], [-2, 10, -6], [-3, -6, 5]])


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: symbolic.sphere(R) - symbolic.cylinder(r, 2 * R), "numeric"),
        (lambda: symbolic.disc(R) - symbolic.disc(R / 2).translated([0.355 * R, 0.355 * R, 0]), "wholly within"),
        (lambda: symbolic.sphere(R) - symbolic.sphere(R / 2).translated([0.29 * R] * 3), "wholly within"),
        (lambda: symbolic.disc(R, mass=M) - symbolic.disc(R / 2, mass=M / 2), "density"),
        (lambda: symbolic.disc(R) - symbolic.disc(r) - symbolic.disc(r / 2), "clear of its holes"),
        (lambda: symbolic.tube(R, h, inner_radius=2 * R), "inner_radius"),
        (lambda: symbolic.rod(a, density=lambda x, y, z: sympy.exp(sin(z))), r"Integral\(exp\(sin\(z"),
        (lambda: symbolic.rod(a, density=lambda x, y, z: 1 / z**2), "finite"),
        (lambda: symbolic.rod(a, density=lambda x, y, z: z + a / 4), "negative"),
        (lambda: symbolic.rod(a, density=sympy.Symbol("z")), "lambda x, y, z"),
        (lambda: symbolic.rod(a).transformed(2 * sympy.eye(3)), "rotation"),
        (lambda: symbolic.rod(a).numeric({b: 1}), "number for a"),
        (lambda: shapes.box([a, 1, 1]), "inertia.symbolic"),
        (lambda: hinge(symbolic.disc(R, mass=1), [1, 0, 0], [0, 0, 1]), "hinge needs numbers.*numeric"),
        (lambda: shapes.revolution(lambda z: R * z, 0, 1), "inertia.symbolic"),
    ],
)
def test_refusals(make, words):
    with pytest.raises(InertiaError, match=words):
        make()


def test_the_rest_works_without_sympy():
    code = "import sys; sys.modules['sympy'] = None; from inertia import *; print(shapes.rod(1).mass)"
    code += "; import inertia.symbolic"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stdout.strip() == "1.0" and ".[symbolic]" in done.stderr


def test_numbers_in_brackets_are_positive_and_whole():
    hollow = (symbolic.box([a, a, a]) - symbolic.sphere(a / 2)).with_mass(M)
    assert str(hollow.tensor[0, 0]) == "M*a**2*(10 - pi)/(10*(6 - pi))"  # (1/6 − π/60) / (1 − π/6)
    assert symbolic.arc(R, pi, mass=M).tensor[2, 2] == M * R**2 * (pi**2 - 4) / pi**2


def test_a_sum_with_no_factors_is_grouped():
    bored = symbolic.plate([a, b], density=k) - symbolic.disc(r)
    assert bored.tensor[2, 2] == k * (a * b * (a**2 + b**2) - 6 * pi * r**4) / 12
    assert symbolic.box([a, b, h], mass=M).moment_about([a, b, h]).has(a**2 * b**2 + a**2 * h**2 + b**2 * h**2)


def test_the_axes_of_an_angle_iron_need_no_sign():
    iron = symbolic.polygon([(0, 0), (a, 0), (a, r), (r, r), (r, a), (0, a)])
    assert {abs(each) for each in iron.principal_axes} == {0, 1, sqrt(2) / 2}
    assert not iron.principal_axes.free_symbols
