import re
from pathlib import Path

import numpy as np
import pytest
from scipy.integrate import solve_ivp

from inertia import InertiaError, MassProperties, Mesh, PointMasses, __version__, compare, shapes
from inertia.base.results import matrix
from inertia.plot import check_report, write_report
from tests.solids import centred_box


@pytest.mark.parametrize(("points", "words"), [([[1, 2, 3]], "no spin"), ([[0, 0, 0], [1, 1, 1]], "tumbles")])
def test_bodies_that_lack_a_moment_still_get_a_report(tmp_path, points, words):
    write_report(compare(PointMasses(points)), tmp_path / "r.html", title="points")
    assert words in (tmp_path / "r.html").read_text(encoding="utf-8")


def words_of(body, folder):
    write_report(compare(body), folder / "r.html", title="part")
    return re.sub(r"(<[^>]*>|\s)+", " ", (folder / "r.html").read_text(encoding="utf-8").partition("<script")[0])


def test_a_slender_and_nearly_symmetric_bar_is_explained(tmp_path):
    sides = np.array([10, 10.004, 200])
    text = words_of(Mesh(*centred_box(sides), units="mm", density="steel"), tmp_path)
    for words in ("input unit mm", "material steel", "density 7850 kg/m³", "volume 2.0008e-05 m³", __version__):
        assert words in text
    assert "summed separately" in text
    assert "largest moment is so near the middle one" in text
    moments = np.sort(np.sum(sides**2) - sides**2)
    assert f"ω lies {np.degrees(np.arctan(0.02 * moments[2] / moments[0]) - np.arctan(0.02)):.0f}° from L" in text


def test_a_flip_after_the_clip_is_timed(tmp_path):
    sides = np.array([1, 1.004, 1.006])
    text = words_of(Mesh(*centred_box(sides)), tmp_path)
    moments = np.sort(np.sum(sides**2) - sides**2)

    def euler(_, omega):
        return np.cross(moments * omega, omega) / moments

    flip = solve_ivp(euler, (0, 600), [0, 4, 0.08], rtol=1e-9, events=lambda _, omega: omega[1]).t_events[0][0]
    assert f"first flips at {flip:.0f} s" in text


def test_the_command_takes_a_title_and_a_point_and_keeps_a_names_spaces(cli):
    name = "部品\u3000A\xa01.csv"
    Path(name).write_text("x,y,z,mass\n1,0,0,2\n")
    assert cli("analyze", name, "--title", "Lab 3")[0] == 2
    assert cli("analyze", name, "--title", "Lab\x1b 3", "--about", 0, 0, 0, "--report", "r.html")[0] == 0
    page = Path("r.html").read_text(encoding="utf-8")
    assert all(words in page for words in (r"<h1>Lab\x1b 3</h1>", name, "About the point (0, 0, 0)"))


def test_rounding_in_a_flat_bodys_matrix_prints_as_zero():
    assert matrix([[0.02, 0, -1.7e-18], [0, 1e-9, 0], [-1.7e-18, 0, 1e-34]]).split() == [
        "0.02",
        *"000",
        "1e-09",
        *"0000",
    ]


def test_an_input_is_kept(tmp_path):
    source = tmp_path / "points.html"
    source.write_text("1 2 3")
    with pytest.raises(InertiaError, match="input file"):
        write_report(compare(PointMasses([[1, 2, 3]])), source, title="", inputs=[source])
    assert source.read_text() == "1 2 3"


def test_the_check_names_the_remedy():
    with pytest.raises(InertiaError, match=r"in \.html"):
        check_report("r.pdf")


def test_a_given_tensor_is_not_said_to_be_summed_separately(tmp_path):
    text = words_of(shapes.box([1, 2, 3]) + MassProperties.from_tensor(np.diag([2, 3, 4]), 5), tmp_path)
    assert "use the given tensor" in text
    assert "summed separately" not in text
