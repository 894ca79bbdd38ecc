import base64
import io
import re
from pathlib import Path

import numpy as np
import pytest
import trimesh
from matplotlib import style
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from numpy.testing import assert_allclose
from PIL import Image

import inertia
from examples.gallery import sphere
from inertia import InertiaError, MassProperties, Mesh, PointMasses, integrate_spin, mass_properties, plot, shapes, spin
from inertia.plot.artists import camera
from inertia.plot.geometry import body_pieces
from inertia.plot.style import BODY_COLOR
from tests.solids import TURN, assert_measures, centred_box

MOMENTS = np.array([1, 2, 2.5])
BOOK = MassProperties.from_tensor(np.diag(MOMENTS)).transformed(TURN)


def space():
    return Figure(figsize=(3, 3)).add_subplot(projection="3d")


def points_of(curve):
    return np.column_stack(curve.get_data_3d())


def test_every_public_name_exists():
    assert all(getattr(plot, name) for name in plot.__all__)


def colors_in(image):
    return {"#{:02X}{:02X}{:02X}".format(*color) for _, color in Image.open(image).convert("RGB").getcolors(1 << 24)}


def test_a_saved_figure_holds_the_solid_in_its_color():
    solid = plot.plot_body(trimesh.creation.box([1, 2, 3]), space())
    solid.shade = 0
    for name in ("box.png", "box.svg", "box.pdf"):
        plot.save_figure(solid.figure, name)
    embedded = re.search(r"base64,([^\"]*)", Path("box.svg").read_text(encoding="utf-8"))[1]
    assert BODY_COLOR in colors_in("box.png") & colors_in(io.BytesIO(base64.b64decode(embedded)))
    assert b"/Subtype /Image" in Path("box.pdf").read_bytes()


def test_the_view_keeps_the_axes_apart():
    ax = plot.plot_body(BOOK, space()).axes
    up, around = np.radians([ax.elev, ax.azim])
    eye = [np.cos(up) * np.cos(around), np.cos(up) * np.sin(around), np.sin(up)]
    assert np.abs(TURN.inv().apply(eye)).min() > 0.28


def test_bare_properties_are_drawn_as_the_box_that_has_them():
    ((vertices, faces, *_),) = body_pieces(BOOK.translated([1, 2, 3]))
    assert_measures(Mesh(vertices, faces, mass=1), (1, [1, 2, 3], BOOK.tensor), 1e-10)


def test_a_large_mesh_is_simplified_for_drawing_only():
    source = trimesh.creation.icosphere(5)
    body = Mesh(source.vertices, source.faces)
    (piece,) = body_pieces(body, 2000)
    assert 500 < len(piece.faces) <= 2000 < len(body.faces)
    assert_allclose(np.linalg.norm(piece.vertices, axis=1), 1, atol=0.01)


def test_the_ellipsoids_of_a_box():
    sides = np.array([3.0, 2, 1])
    drawn = plot.plot_ellipsoids(Mesh(*centred_box(sides)), [space(), space()])
    covariance, inertia = (np.ptp(drawn[name]["ellipsoid"].pieces[0].vertices, axis=0) for name in drawn)
    assert_allclose(covariance, 2 * np.sqrt(5 / 12) * sides)
    assert_allclose(inertia, covariance[0] * np.sqrt(5 / np.array([5, 10, 13])))


@pytest.mark.parametrize("omega", [(-3, 0.3, 0), (3, 0.3, 0), (0.3, 0, -3)])
def test_the_polhode_sphere_shows_the_side_with_the_motion(omega):
    ax = space()
    path = plot.plot_polhodes(spin(BOOK, TURN.apply(omega), np.linspace(0, 5, 30)), ax)["path"]
    assert (points_of(path) @ camera(ax.elev, ax.azim) > 0).all()


def test_polhodes_keep_their_energy_on_either_side_of_the_separatrix():
    drawn = plot.plot_polhodes(spin(BOOK, TURN.apply([3, 0, 0]), [0, 1]), space())
    for curve in drawn["polhodes"] + drawn["separatrix"]:
        points = points_of(curve)
        energy = points**2 @ (1 / MOMENTS)
        assert_allclose(np.linalg.norm(points, axis=1), 1)
        assert_allclose(points[0], points[-1], atol=1e-9)
        assert np.ptp(energy) < 1e-12
        assert curve.get_color() == plot.AXIS_COLORS[1 - int(np.sign(round(energy[0] - 1 / MOMENTS[1], 9)))]
    for points in map(points_of, drawn["polhodes"]):  # each runs the way of Euler's dL/dt = L × ω
        assert (np.sum(np.diff(points, axis=0) * np.cross(points, points / MOMENTS)[1:], axis=1) > 0).all()
    assert {curve.get_color() for curve in drawn["polhodes"]} == set(plot.AXIS_COLORS[::2])
    assert_allclose(np.abs(points_of(drawn["path"])), [[1, 0, 0]] * 2, atol=1e-12)


def test_poinsots_ellipsoid_touches_the_plane():
    drawn = plot.plot_poinsot(spin(BOOK, TURN.apply([1, 1, 1]), [2, 12]), space(), time=5)
    height = np.sqrt(MOMENTS.sum() * MOMENTS[0]) / np.linalg.norm(MOMENTS)  # 2E / L, over the longest semi-axis
    assert_allclose(points_of(drawn["herpolhode"])[:, 2], height)
    assert drawn["ellipsoid"].pieces[0].vertices[:, 2].max() == pytest.approx(height, rel=1e-3)
    polhode = points_of(drawn["polhode"])
    assert np.linalg.norm(points_of(drawn["herpolhode"]) - polhode[polhode[:, 2].argmax()], axis=1).min() < 0.01


def test_errors_show_a_loss_of_energy_and_none_of_momentum():
    motion = integrate_spin(BOOK, TURN.apply([1, 0.3, 0]), [0, 60], dissipation=1)
    energy, momentum = plot.plot_errors(motion, Figure().subplots())
    assert energy.get_ydata()[-1] == pytest.approx(1 - 1.36 / 2.5 / 1.18, rel=1e-3)
    assert momentum.get_ydata()[-1] < 1e-8


@pytest.mark.parametrize(
    ("draw", "words"),
    [
        (lambda: plot.plot_body(BOOK, Figure().subplots()), "3-D axes"),
        (lambda: plot.plot_body("part.stl", space()), "needs a body"),
        (lambda: plot.plot_angle(BOOK), "result of spin"),
        (lambda: plot.plot_ellipsoids(BOOK, space()), "pair of axes"),
        (lambda: plot.plot_polhodes(PointMasses([[0, 0, 0], [1, 1, 1]])), "on a line"),
        (lambda: plot.plot_poinsot(spin(BOOK, [0, 0, 0], [0, 1]), space()), "free spin"),
        (lambda: plot.plot_poinsot(integrate_spin(BOOK, [1, 1, 1], [0, 1], dissipation=1), space()), "free spin"),
        (lambda: plot.to_latex(np.zeros((2, 2, 2))), "matrix or a vector"),
    ],
)
def test_refusals(draw, words):
    with pytest.raises(InertiaError, match=words):
        draw()


def test_latex_of_a_body():
    text = plot.to_latex(mass_properties(Mesh(*centred_box([1, 2, 3]), units="mm", mass=12)), digits=3)
    rows = r"1.3 \times 10^{-5} & 0 & 0 \\ 0 & 1 \times 10^{-5} & 0 \\ 0 & 0 & 5 \times 10^{-6}"
    assert rf"I &= \begin{{bmatrix}} {rows} \end{{bmatrix}} \, \mathrm{{kg\,m^2}} \\" in text
    assert plot.to_latex([1, -2e30]) == r"\begin{bmatrix} 1 \\ -2 \times 10^{30} \end{bmatrix}"


def test_a_whole_figure_shows_itself_in_a_notebook():
    motion = inertia.spin(inertia.shapes.box([1, 2, 3]), [0, 1, 0.1], [0, 1, 2])
    assert colors_in(io.BytesIO(plot.motion_figure(motion)._repr_png_())) >= set(plot.AXIS_COLORS)


def test_a_fine_mesh_within_a_sum_is_drawn_with_fewer_triangles():
    ball, rod = body_pieces(Mesh(*sphere(3)) + shapes.rod(4), max_triangles=500)
    assert 100 < len(ball.faces) <= 500
    assert np.ptp(rod.vertices[:, 2]) == pytest.approx(4)


def test_a_cubes_axes_are_drawn_through_its_corner():
    corner = shapes.box([1, 1, 1], mass=1).about([-0.5, -0.5, -0.5])
    for lines in (
        plot.plot_comparison(corner, space())["inertia"],
        plot.plot_inertia_ellipsoid(corner, space())["axes"],
    ):
        assert_allclose(np.ptp(points_of(lines[0]), axis=1), 0, atol=1e-12)  # the diagonal
        assert_allclose(points_of(lines[1]).sum(axis=1), -1.5)


def test_a_dark_slide_with_a_large_font():
    with style.context(["dark_background", {"font.size": 20}]):
        motion = spin(MOMENTS, [0.1, 1, 0.1], np.linspace(0, 9, 50))
        assert all(max(to_rgb(line.get_color())) > 0.6 for line in plot.plot_errors(motion, Figure().subplots()))
        clip = plot.animate_axes(MOMENTS, frames=2)
        clip.save("dark.gif", dpi=20)
        titles = [ax.title.get_window_extent() for ax in clip.figure.axes[:3]]
    assert titles[0].x1 < titles[1].x0 < titles[1].x1 < titles[2].x0
    assert Image.open("dark.gif").convert("RGB").getpixel((0, 0)) == (0, 0, 0)
