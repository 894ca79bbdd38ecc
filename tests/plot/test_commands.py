"""What each command's figure holds, read from its artists."""

from itertools import product
from pathlib import Path

import numpy as np
import pytest
import trimesh
from matplotlib.figure import Figure
from numpy.testing import assert_allclose

from inertia.geometry.triangles import Triangles
from inertia.plot import AXIS_COLORS
from inertia.plot.artists import Curve, SolidArtist
from tests.motions import SHAPES
from tests.solids import TURN, centred_box


@pytest.fixture
def figure_of(cli, monkeypatch):
    """Run a command, and return the one figure that it saves. Nothing is rendered, which takes most of the time."""

    def run(*arguments):
        saved = []
        monkeypatch.setattr(Figure, "savefig", lambda figure, *_, **__: saved.append(figure))
        assert cli(*arguments, "-o" if arguments == ("demo",) else "--plot", "figure.png")[0] == 0
        assert len(saved) == 1 and Path("figure.png").exists()
        return saved[0]

    return run


def save(name, vertices, faces):
    trimesh.Trimesh(vertices, faces, process=False).export(name)
    return name


def solids_in(ax):
    return [piece.vertices for solid in ax.findobj(SolidArtist) for piece in solid.pieces]


def assert_same_points(drawn, expected):
    distances = np.linalg.norm(drawn[:, None] - np.asarray(expected), axis=2)
    assert max(distances.min(axis=0).max(), distances.min(axis=1).max()) < 1e-5


def assert_lines(curves, point, directions):
    """Each is straight, passes the point in its direction, and has its axis's colour."""
    assert tuple(curve.get_color() for curve in curves) == AXIS_COLORS
    for curve, direction in zip(curves, directions, strict=True):
        offsets = np.column_stack(curve.get_data_3d()) - point
        assert_allclose(np.cross(offsets, direction), 0, atol=1e-9)
        assert (offsets @ direction).min() < 0 < (offsets @ direction).max()


def test_the_bands_are_the_axes_of_inertia_and_the_dashes_those_of_pca(figure_of):
    # The bare points spread 9 : 4 : 1 along u, v and w about the origin. The masses move the centre by 3/129 along u,
    # and make the second moments about 27, 80 and 106, so that the order of the axes is reversed.
    u, v, w = TURN.as_matrix().T
    rows = np.column_stack([[3 * u, -3 * u, 2 * v, -2 * v, w, -w], [2, 1, 10, 10, 53, 53]])
    np.savetxt("points.csv", rows, delimiter=",", header="x,y,z,mass", comments="")
    (ax,) = figure_of("analyze", "points.csv", "--pca-of", "positions").axes
    curves = ax.findobj(Curve)
    assert_lines([curve for curve in curves if not curve.is_dashed()], 3 * u / 129, [w, v, u])
    assert_lines([curve for curve in curves if curve.is_dashed()], 0, [u, v, w])
    keys = dict(zip([text.get_text() for text in ax.get_legend().texts], ax.get_legend().get_lines(), strict=True))
    assert keys["PCA of the positions"].is_dashed() and not keys["axes of inertia"].is_dashed()
    assert ax.get_title() == "The axes differ by up to 90°"


def test_a_mesh_is_drawn_in_metres(figure_of):
    (ax,) = figure_of("analyze", save("box.off", *centred_box([100, 200, 300])), "--units", "mm").axes
    assert_same_points(*solids_in(ax), [*product((-0.05, 0.05), (-0.1, 0.1), (-0.15, 0.15))])
    assert ax.get_xlabel() == "x [m]"


def test_a_spin_shows_omega_and_marks_each_flip(figure_of):
    rates, angle, errors = figure_of("spin", "--moments", 1, 2, 2.5, "--omega", 0.1, 1, 0).axes
    *lines, marks = rates.lines
    times, omega = lines[0].get_xdata(), np.array([line.get_ydata() for line in lines])
    assert_allclose(omega[:, 0], [0.1, 1, 0], atol=1e-12)
    assert_allclose([1, 2, 2.5] @ omega**2, 2.01)  # twice the energy
    assert_allclose([1, 4, 6.25] @ omega**2, 4.01)  # L²
    assert_allclose(marks.get_xdata(), times[np.flatnonzero(np.diff(omega[1] > 0))], atol=np.diff(times).max())
    cosines = 2.01 / np.sqrt(4.01) / np.linalg.norm(omega, axis=0)
    assert_allclose(angle.lines[0].get_ydata(), np.degrees(np.arccos(cosines)))
    assert max(line.get_ydata().max() for line in errors.lines) < 1e-12


def test_the_demo_shows_a_flip_about_the_middle_axis_alone(figure_of):
    panels = figure_of("demo").axes[1:]
    assert [ax.get_title().split()[-1] for ax in panels] == ["stable", "unstable", "stable"]
    assert_allclose([ax.lines[axis].get_ydata().min() for axis, ax in enumerate(panels)], [10, -10, 10], rtol=0.02)


def test_pca_shows_the_shares_and_the_cloud_with_its_axes(figure_of):
    rows = [[-2, 0], [2, 0], [0, -1], [0, 1], [0, 0]]  # their variances are 2 and 1/2
    np.savetxt("table.csv", rows, delimiter=",", header="a,b", comments="")
    spectrum, cloud = figure_of("pca", "table.csv").axes
    assert_allclose(spectrum.patches[0].get_data().values, [0.8, 0.2])
    assert_allclose(cloud.collections[0].get_offsets(), rows)
    assert_allclose([line.get_xydata()[1] for line in cloud.lines], np.diag([8, 2]) ** 0.5, atol=1e-12)


def test_orient_shows_the_body_before_and_after(figure_of):
    vertices, faces = centred_box([1, 2, 3])
    before, after = figure_of("orient", save("box.off", TURN.apply(vertices) + 7, faces)).axes
    assert_same_points(*solids_in(before), TURN.apply(vertices) + 7)
    assert_same_points(*solids_in(after), vertices[:, ::-1])


def test_align_lays_one_body_on_the_other(figure_of):
    vertices, faces = Triangles(*SHAPES["rock"]).compact()
    moved = TURN.apply(vertices) + 0.1
    before, after = figure_of("align", save("moving.off", moved, faces), save("fixed.off", vertices, faces)).axes
    for drawn, expected in zip(
        solids_in(before) + solids_in(after), (vertices, moved, vertices, vertices), strict=True
    ):
        assert_same_points(drawn, expected)
