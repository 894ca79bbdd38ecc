import json
from pathlib import Path

import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from scipy.spatial.transform import Rotation

BOOK = ("--moments", 1, 2, 2.5)


def test_a_box_flips_by_default(cli):
    trimesh.creation.box([10, 20, 30]).export("box.stl")
    status, out, _ = cli("spin", "box.stl", "--units", "mm", "--mass", 12, "--rate", 2, "--json")
    result = json.loads(out)
    assert (status, len(result["flip_times"])) == (0, 4)
    assert_allclose(result["mass_properties"]["principal_moments"], [5e-4, 10e-4, 13e-4])
    assert result["stability"]["axes"][1]["growth_rate"] == pytest.approx(2 * (3 / 13) ** 0.5)


def test_the_report_tells_the_whole_truth(cli):
    status, out, _ = cli("spin", *BOOK, "--axis", "largest")
    assert status == 0
    assert all(words in out for words in ("L is parallel to ω", "unstable", "precession period", "degrees"))


def test_csv_and_json_hold_the_same_exact_motion(cli):
    arguments = ("--moments", 1, 1, 2, "--omega", 1, 0, -3, "--duration", 2, "--samples", 5, "-o", "m.csv", "--json")
    result = json.loads(cli("spin", *arguments)[1])
    table = np.genfromtxt("m.csv", delimiter=",", names=True)
    assert_allclose(table["omega_y"], np.sin(-3 * np.linspace(0, 2, 5)), atol=1e-14)
    assert_allclose(table["world_L_z"], -6)
    assert_array_equal(table["qw"], np.array(result["attitude"])[:, 3])


@pytest.mark.parametrize("options", [(), ("--three-axes",), ("--rate", 0), ("--dissipation", 1, "--duration", 5)])
def test_animations(cli, options):
    status, _, error = cli("spin", *BOOK, *options, "--animate", "spin.gif", "--frames", 2)
    assert (status, error, Image.open("spin.gif").n_frames) == (0, "", 2)


def test_dissipation_runs_until_the_tumble(cli):
    result = json.loads(cli("spin", "--moments", 1, 4, 4, "--axis", "smallest", "--dissipation", 0.1, "--json")[1])
    assert result["energy"][-1] == pytest.approx(1 / 8, rel=1e-3)


def test_the_attitude_turns_about_z_then_the_new_x_then_the_new_z(cli):
    result = json.loads(cli("spin", *BOOK, "--omega", 0, 0, 2, "--attitude", 30, 40, 100, "--json")[1])
    phi, theta = np.radians([30, 40])
    figure_axis = [np.sin(theta) * np.sin(phi), -np.sin(theta) * np.cos(phi), np.cos(theta)]  # ψ does not move it
    assert_allclose(Rotation.from_quat(result["attitude"][0]).apply([0, 0, 1]), figure_axis)


def test_a_body_at_rest(cli):
    result = json.loads(cli("spin", *BOOK, "--rate", 0, "--json")[1])
    assert result["period"] is result["stability"] is None


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((), "give one body"),
        (("point.csv", *BOOK), "give one body"),
        (("point.csv",), "point.csv: all the mass is at one point"),
        (("--moments", 1, 2, 4), "no body has"),
        ((*BOOK, "--mass", 2), "--mass describes a file"),
        ((*BOOK, "--omega", 1, 2, 3, "--rate", 2), "--rate has no part"),
        ((*BOOK, "--axis", "major"), "smallest, middle or largest"),
        ((*BOOK, "--rate", "nan"), "rate has nan"),
        ((*BOOK, "--duration", 0), "duration must be positive"),
        ((*BOOK, "--samples", 10**12), "--samples"),
        (("point.csv", "-o", "point.csv"), "input file"),
        ((*BOOK, "-o", "m.csv", "--plot", "m.txt"), ".png"),
        ((*BOOK, "-o", "m.csv", "--plot", "absent/m.png"), "absent"),
        ((*BOOK, "-o", "m.png", "--plot", "m.png"), "same file"),
        ((*BOOK, "-o", "m.csv", "--animate", "m.avi"), ".gif or .mp4"),
        ((*BOOK, "--three-axes"), "add --animate"),
        ((*BOOK, "--three-axes", "--animate", "m.gif", "--omega", 1, 2, 3), "--omega has no part"),
        ((*BOOK, "--animate", "m.gif", "--frames", 10**6), "--frames"),
        ((*BOOK, "--dissipation", -1), "--dissipation"),
        ((*BOOK, "--dissipation", 1e-9), "shorter time"),
        ((*BOOK, "-o", "."), "folder"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(cli, arguments, words):
    Path("point.csv").write_text("x,y,z\n1,2,3\n")
    status, out, error = cli("spin", *arguments)
    assert (status, out, error.count("\n")) == (2, "", 1)
    assert words in error
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"point.csv": "x,y,z\n1,2,3\n"}
