"""Every command that takes a body reads the same files, with the same options."""

import csv
import json
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose

from inertia import simulated_toss
from inertia.workflows.batch.analyze import analyze_file
from inertia.workflows.batch.journal import Journal
from inertia.workflows.batch.task import Task, perform
from inertia.workflows.inputs import find_bodies
from inertia.workflows.options import LoadOptions
from tests.robots.models import BOX, CENTER, SIZE, inertial, robot, shape

# A quarter turn about the hinge's axis, which is x, takes the centre (x, y, z) to (x, −z, y).
TURNED, TURNED_CENTER = ("--joint", "to_a=90deg"), (CENTER[0], -CENTER[2], CENTER[1])


@pytest.fixture
def arm(tmp_path):
    """A uniform box of 2 kg on a hinge. The same box lies beside it as part.stl, in millimetres."""
    return robot(tmp_path, inertial() + shape(BOX))


def exported(text):
    element = ElementTree.fromstring(text)
    return float(element.find("mass").get("value")), np.array(element.find("origin").get("xyz").split(), float)


def test_export_poses_a_robot(cli, arm):
    mass, center = exported(cli("export", arm, "--to", "urdf", *TURNED)[1])
    assert_allclose([mass, *center], [2, *TURNED_CENTER])


@pytest.mark.parametrize("command", [("orient",), ("align", "part.stl", "--units", "mm")])
def test_a_posed_robot_is_brought_to_the_origin(cli, arm, command):
    matrix = json.loads(cli(command[0], arm, *command[1:], *TURNED, "--json")[1])["matrix"]
    assert_allclose(np.array(matrix) @ [*TURNED_CENTER, 1], [0, 0, 0, 1], atol=1e-7)


def test_a_mesh_is_written_in_its_place_on_a_robot(cli, arm):
    assert cli("align", "part.stl", arm, "--units", "mm", *TURNED, "-o", "placed.stl")[0] == 0
    assert_allclose(trimesh.load("placed.stl").center_mass / 1000, TURNED_CENTER, atol=1e-6)


def test_fit_takes_a_robot_for_its_model(cli, arm):
    toss = simulated_toss()
    np.savetxt("toss.csv", np.column_stack([toss.times, toss.omega]), delimiter=",", header="t,x,y,z", comments="")
    result = json.loads(cli("fit", "toss.csv", "--units", "s,rad/s", "--mesh", arm, *TURNED, "--json")[1])
    assert_allclose(result["model"]["predicted_moments"], 2 / 12 * (SIZE @ SIZE - SIZE**2))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("orient", "robot.urdf", "-o", "posed.urdf"), "a robot is not written"),
        (("align", "robot.urdf", "robot.urdf", "-o", "posed.stl"), "a robot is not written"),
        (("orient", "part.stl", "--also", "robot.urdf"), "this is a robot"),
        (("export", "robot.urdf", "--to", "usd", "--drop-strays"), "leave out `--drop-strays`"),
        (("orient", "part.stl", *TURNED), "only for a robot's file"),
        (("align", "part.stl", "part.stl", *TURNED), "only for a robot's file"),
        (("fit", "toss.csv", *TURNED), "--joint describes"),
        (("spin", "--moments", 1, 2, 2, "--drop-strays"), "--drop-strays describes a file"),
    ],
)
def test_an_option_that_does_not_fit_is_refused(cli, arm, arguments, words):
    status, out, error = cli(*arguments)
    assert (status, out) == (2, "")
    assert words in error
    assert sorted(path.name for path in Path().iterdir()) == ["part.stl", "robot.urdf"]


def test_a_chemists_sdf_is_not_taken_for_a_damaged_robot(cli):
    Path("a.sdf").write_text("neon\n\n\n  1  0  0  0  0  0  0  0  0  0999 V2000\n 0.0 0.0 0.0 Ne\nM  END\n$$$$\n")
    assert ".xyz or .pdb" in cli("analyze", "a.sdf")[2]


@pytest.mark.parametrize("command", ["export", "spin"])
def test_a_stray_point_is_dropped(cli, command):
    sheet = np.mgrid[:30, :20, :1].reshape(3, -1).T
    np.save("scan.npy", np.vstack([sheet, [9, 9, 600]]))
    output = ("--to", "urdf") if command == "export" else ("--json",)
    out = cli(command, "scan.npy", "--units", "m", "--mass", 1, "--drop-strays", *output)[1]
    center = exported(out)[1] if command == "export" else json.loads(out)["mass_properties"]["center_of_mass"]
    assert_allclose(center, [14.5, 9.5, 0], atol=1e-9)


def test_a_folder_gives_its_robots_but_runs_no_macros(arm):
    Path("package.xml").write_text("<package><name>arm</name></package>")
    Path("macros.xacro").write_text(arm.read_text())
    assert find_bodies(".", LoadOptions()) == [Path("part.stl"), Path("robot.urdf")]
    assert find_bodies(".", LoadOptions(units="mm")) == [Path("part.stl")]


@pytest.mark.parametrize("command", ["analyze", "orient"])
def test_a_robot_gets_a_row_with_its_notes(cli, arm, command):
    status, out, _ = cli(command, arm, *TURNED, "--jobs", 1, "--rows", "rows.csv")
    (row,) = csv.DictReader(Path("rows.csv").read_text().splitlines())
    assert (status, out, row["status"]) == (0, "", "ok")
    assert "to_a = 1.5708" in row["notes"]


def test_a_resumed_batch_reads_a_robot_again():
    """A file that it includes may have changed."""
    Path("a.xml").write_text('<mujoco><worldbody><include file="b.xml"/></worldbody></mujoco>')
    Path("b.xml").write_text('<mujoco><body><inertial pos="0 0 0" mass="1" diaginertia="1 1 1"/></body></mujoco>')
    task = Task("a", Path("a.xml"), analyze_file, {"pca_of": "mass", "options": LoadOptions()})
    journal = Journal(Path("rows.csv"))
    journal.finished(task)
    assert journal.record(task, perform(journal.watched(task)))["mass"] == 1
    assert Journal(Path("rows.csv")).finished(task) is None
