import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

BOOK = ("--moments", 1, 2, 2.5)
TABLE = "x (cm),y (cm),z (cm),mass (kg)\n10,0,0,200\n0,20,0,100\n10,10,10,300\n"


@pytest.mark.parametrize("point", [(0.1, 0, 0), ("10cm", 0, "0"), ("1e2 mm", "0m", "-0in")])
def test_about_a_point(cli, point):
    Path("m.csv").write_text(TABLE)
    found = json.loads(cli("analyze", "m.csv", "--about", *point, "--json")[1])
    assert_allclose(found["about"]["tensor"], [[10, 2, 0], [2, 4, -3], [0, -3, 8]], atol=1e-13)
    assert "point 3" in cli("analyze", "m.csv", "--about", *point)[1]
    assert "10 & 2 & 0" in cli("analyze", "m.csv", "--about", *point, "--fractions")[1]


@pytest.mark.parametrize(
    ("point", "words"), [((10, 0, 0), "10cm 0cm 0cm"), ((1, 1, "1cm"), "only some"), ((0, 0, "top"), "three lengths")]
)
def test_a_doubtful_point_is_refused(cli, point, words):
    Path("m.csv").write_text(TABLE)
    status, _, error = cli("analyze", "m.csv", "--about", *point)
    assert status == 2
    assert words in error


def test_a_top_precesses_and_its_table_has_more_columns(cli):
    top = ("--moments", 1, 1, 1, "--mass", 2, "--pivot", 0, 0, -1, "--gravity", 2.5, "--attitude", 0, 90, 0)
    found = json.loads(cli("spin", *top, "--omega", 0, 0.5, 10, "--duration", 20, "-o", "m.csv", "--json")[1])
    table = np.genfromtxt("m.csv", delimiter=",", names=True)
    assert table.dtype.names[15:] == ("omega_momentum_angle", "phi", "theta", "psi", "total_energy")
    assert_allclose([table["phi"], np.array(found["euler_angles"])[:, 0]], [0.5 * table["time"]] * 2, atol=1e-8)
    assert_allclose(found["total_energy"], 50 + 3 / 8)
    assert found["stability"] is None
    assert cli("spin", *BOOK, "-o", "m.csv")[0] == 0
    assert Path("m.csv").read_text().splitlines()[0].endswith(",omega_momentum_angle")


@pytest.mark.parametrize(("start", "stable"), [((), True), (("--rate", -2), False), (("--omega", 0, -2, 0.1), False)])
def test_a_rotor_is_judged_in_the_sense_of_the_spin(cli, start, stable):
    found = json.loads(cli("spin", *BOOK, "--rotor", 0, 1.5, 0, *start, "--duration", 1, "--json")[1])
    assert [axis["stable"] for axis in found["stability"]["axes"]] == [False, stable, False]


TOP = ("--moments", 1, 1, 1, "--pivot", 0, 0, -1, "--gravity", 3, "--duration", 4)


@pytest.mark.parametrize(
    "start",
    [("--rate", 6), ("--rate", 6, "--nudge", 0.1), ("--attitude", 10, 60, 20, "--omega", 1, -2, 5), ("--rate", 0)],
)
def test_the_working_of_a_top_matches_its_motion(cli, start):
    found = json.loads(cli("spin", *TOP, *start, "--json")[1])
    tilts = np.abs(np.array(found["euler_angles"])[:, 1])
    assert_allclose(found["top"]["tilt_range"], [tilts.min(), tilts.max()], atol=2e-3)
    assert found["top"]["sleeping_spin"] == pytest.approx(np.sqrt(24))


def test_a_top_gets_no_nudge_and_only_a_symmetric_one_gets_working(cli):
    assert "draws cusps" in cli("spin", *TOP, "--attitude", 10, 60, 20, "--rate", 6)[1]
    found = json.loads(cli("spin", *BOOK, *TOP[4:], "--json")[1])
    assert (found["top"], found["omega"][0]) == (None, [0, 0, 1])
