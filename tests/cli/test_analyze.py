import json
import subprocess
import sys

import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose


@pytest.fixture
def part(tmp_path):
    trimesh.creation.box([10, 20, 30]).export(tmp_path / "part.stl")
    return tmp_path / "part.stl"


def test_json_is_si_under_the_python_names(cli, part):
    status, output, _ = cli("analyze", part, "--units", "mm", "--mass", 12, "--json")
    report = json.loads(output)
    assert status == 0 and report["coincide"] is True
    assert report["mass"] == pytest.approx(12)
    assert_allclose(report["center_of_mass"], 0, atol=1e-17)
    assert_allclose(report["tensor"], np.diag([13, 10, 5]) * 1e-4, atol=1e-17)
    assert_allclose(report["principal_moments"], [5e-4, 10e-4, 13e-4])
    assert_allclose(np.abs(report["principal_axes"]), np.eye(3)[::-1], atol=1e-14)


def test_the_report(cli, part):
    status, output, _ = cli("analyze", part)
    assert status == 0
    assert "coincide" in output and "per unit density" in output and "the largest angle between them" in output


def test_parts_take_their_own_densities(cli, tmp_path):
    tetrahedron = "v {0} 0 0\nv {1} 0 0\nv {0} 1 0\nv {0} 0 6\nf -4 -2 -3\nf -4 -3 -1\nf -4 -1 -2\nf -3 -2 -1\n"
    (tmp_path / "two.obj").write_text(f"o head\n{tetrahedron.format(0, 1)}o grip\n{tetrahedron.format(5, 6)}")
    _, output, _ = cli("analyze", "two.obj", "--units", "m", "--density", "head=steel", "--density", "500", "--json")
    assert json.loads(output)["mass"] == pytest.approx(8350)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["gone.stl"], "gone.stl"),
        (["part.stl", "--density", "steel"], "--units mm"),
        (["part.stl", "--mass", "heavy"], "--mass"),
        (["part.stl", "--wings"], "--wings"),
        (["part.stl", "--pca-of", "vertices"], "--pca-of positions"),
        (["part.stl", "--plot", "part.stl"], ".png"),
        (["part.stl", "--plot", "no/such/axes.png"], "axes.png"),
        ([], "Missing"),
    ],
)
def test_bad_input_gets_one_line(cli, part, arguments, cause):
    status, output, error = cli("analyze", *arguments)
    assert (status, output, error.count("\n")) == (2, "", 1)
    assert cause in error


def test_a_small_stl_loads_no_heavy_library(cli, part):
    cli("analyze", part)
    script = f"import sys; from inertia.cli.main import main; main(['analyze', {str(part)!r}]); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, encoding="utf-8", check=True).stdout
    assert "coincide" in loaded
    assert not {"numba", "scipy", "trimesh", "matplotlib"} & set(loaded.splitlines()[-1].split())


def test_demo(cli, tmp_path):
    status, output, _ = cli("demo")
    assert status == 0
    assert "0.167299 kg" in output  # (100 + 48) × 12 × 12 mm³ at 7850 kg/m³
    assert output.count("  stable") == 2 and output.count("  unstable") == 1
    assert [path.name for path in tmp_path.iterdir()] == ["inertia-demo.png"]
