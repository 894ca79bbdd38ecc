import json
from pathlib import Path

import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose

from tests.motions import SHAPES
from tests.solids import TURN, centred_box


def save(name, vertices, faces):
    trimesh.Trimesh(vertices, faces, process=False).export(name)


def vertices_of(name):
    return np.array(trimesh.load_mesh(name, process=False).vertices)


def test_orient_writes_and_prints_in_the_files_unit(cli):
    vertices, faces = centred_box([10, 20, 30])
    save("in.off", TURN.apply(vertices) + 100, faces)
    status, out, _ = cli("orient", "in.off", "-o", "out.off", "--units", "mm", "--json")
    report = json.loads(out)
    assert (status, report["metres_per_unit"], report["reversible_axes"]) == (0, 0.001, ["x", "y", "z"])
    assert_allclose(np.abs(vertices_of("out.off")), [[15, 10, 5]] * 8, atol=1e-6)
    assert_allclose(
        trimesh.transform_points(vertices_of("in.off"), report["matrix"]), vertices_of("out.off"), atol=1e-6
    )


def test_orient_without_an_output_only_prints(cli):
    save("in.stl", *centred_box([1, 2, 3]))
    status, out, _ = cli("orient", "in.stl", "--up", "y", "--axes", "zxy")
    assert (status, [path.name for path in Path().iterdir()]) == (0, ["in.stl"])
    assert "in the file's own unit" in out
    assert "y     up" in out


def test_align_files_in_different_units(cli):
    vertices, faces = SHAPES["rock"]
    save("inches.off", TURN.apply(vertices) + 7, faces)
    save("mm.off", vertices * 25.4, faces)
    units = "--moving-units", "in", "--fixed-units", "mm"
    status, out, _ = cli("align", "inches.off", "mm.off", "-o", "out.off", *units, "--json")
    assert (status, json.loads(out)["verdict"]) == (0, "same")
    assert_allclose(vertices_of("out.off"), vertices, atol=1e-6)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("orient a.stl -o a.stl", "an input file"),
        ("orient a.stl -o c.stl --axes xy", "--axes zxy"),
        ("orient a.stl -o c.stl --up top", "--up y"),
        ("orient a.stl -o c.stl --plot c.doc", "end the name in .png"),
        ("align a.stl b.stl -o b.stl", "an input file"),
        ("align a.stl b.stl -o c.stl --moving-units mm", "b.stl: it has no length unit, and the other file has"),
        ("align a.stl b.stl --tolerance -1", "positive"),
        ("align a.stl missing.stl -o c.stl", "missing.stl"),
    ],
)
def test_refusals_write_nothing(cli, arguments, message):
    save("a.stl", *SHAPES["rock"])
    save("b.stl", *SHAPES["rock"])
    before = {path: path.read_bytes() for path in Path().iterdir()}
    status, out, error = cli(*arguments.split())
    assert (status, out) == (2, "")
    assert message in error
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_table_of_x_and_y_is_not_mirrored(cli):
    for name, side in (("left.csv", 1), ("right.csv", -1)):
        Path(name).write_text(f"x,y\n0,0\n4,0\n0,{side}\n")
        cli("orient", name, "-o", "out.csv", "--force")
        corners = np.loadtxt("out.csv", delimiter=",", skiprows=1)
        assert np.linalg.det(corners[1:] - corners[0]) == pytest.approx(4 * side)
    assert "mirror image" in cli("align", "left.csv", "right.csv", "-o", "out.csv", "--force")[1]
