"""`inertia fit` on the simulated log, whose body is 0.22 : 0.79 : 1."""

import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
import trimesh
from numpy.testing import assert_allclose

import inertia

LOG = Path(__file__).parents[2] / "examples/simulated_toss.csv"


def test_the_example_is_the_simulated_toss_and_says_so():
    assert "Simulated" in LOG.read_text(encoding="utf-8").splitlines()[0]
    assert_allclose(inertia.load_recording(LOG).omega, inertia.simulated_toss().omega, atol=1e-3)


def test_json_with_a_box_and_an_exported_body(cli):
    options = "--box 30 40 10 --units mm --mass 0.12 --moment 4e-4 -o phone.urdf --json"
    found = json.loads(cli("fit", LOG, *options.split())[1])
    assert_allclose(found["moment_ratios"], [0.22, 0.79, 1], atol=0.001)
    assert_allclose([flight["start"] for flight in found["flights"]], [1.5, 5.5, 9.5], atol=0.02)
    assert_allclose(found["model"]["predicted_moments"], [1e-5, 1.7e-5, 2.5e-5])
    assert float(ElementTree.parse("phone.urdf").find(".//inertia").get("iyy")) == pytest.approx(0.22 * 4e-4, rel=0.01)


def test_a_mesh_a_window_and_the_pictures(cli):
    trimesh.creation.box([3, 4, 1]).export("box.stl")
    name = shutil.copy(LOG, "a&b $x^$.csv")
    status, text, _ = cli("fit", name, *["--from", "1.6", "--to", "2.3", "--mesh", "box.stl", "--report", "fit.html"])
    assert status == 0
    assert "only the ratios" in text
    assert "0.6800" in text  # 17 / 25
    page = Path("fit.html").read_text(encoding="utf-8")
    assert page.count("data:image/png") == 3
    assert "box.stl, which measures 4 × 3 × 1 units of its file" in page


def test_the_figure_shows_the_data_in_the_sensors_frame():
    fit = inertia.fit_spin(inertia.simulated_toss(), end=4)
    rates = inertia.plot.fit_figure(fit).subfigs[1].axes[0]
    dots = {line.get_label(): line.get_ydata() for line in rates.lines}
    assert_allclose([dots[axis] for axis in "xyz"], fit.flights[0].omega.T)


@pytest.mark.parametrize("command", [["spin"], ["analyze"], ["spin", "--columns", "_,x,y,z"], ["orient"]])
def test_other_commands_point_here(cli, command):
    status, _, error = cli(*command, LOG)
    assert (status, "inertia fit" in error) == (2, True)


def test_particles_with_a_spin_are_still_point_masses():
    Path("grains.csv").write_text("t,x,y,z,mass,wx,wy,wz\n0,1,0,0,2,1,2,3\n0,0,1,0,3,4,5,7\n")
    assert inertia.load("grains.csv").mass == 5


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("-o a.urdf", "--moment"),
        ("--about x", "--moment"),
        ("--report a.txt", ".html"),
        ("--units furlong", "no unit"),
        ("--title A", "--report"),
    ],
)
def test_refusals(cli, options, cause):
    status, _, error = cli("fit", LOG, *options.split())
    assert (status, cause in error) == (2, True)


def test_rows_that_were_left_out_are_noted(cli):
    Path("cut.csv").write_text(LOG.read_text(encoding="utf-8") + "12.0,0.1", encoding="utf-8")
    assert "left out 1 incomplete row of cut.csv" in cli("fit", "cut.csv", "--from", "1.6", "--to", "2.3")[1]
