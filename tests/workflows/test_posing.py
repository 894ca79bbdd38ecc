"""Orienting and aligning a file read it once, and write what `write_moved` would."""

import numpy as np
import pyarrow.parquet
import pytest
import trimesh

from inertia import InertiaError, align_files, bounding_box, orient_file, write_moved
from inertia.formats.meshes import obj as obj_reader
from tests.formats import samples
from tests.formats.samples import CORNERS, TRIANGLES, lines

# One face is wound the wrong way, and a vertex is repeated and unused: the body is mended, and the file must not be.
FACES = np.add([TRIANGLES[0][::-1], *TRIANGLES[1:]], 1)
FLAWED = lines("v {} {} {}", [*CORNERS, CORNERS[0]]) + lines("f {} {} {}", FACES)
SOURCES = {"a.obj": FLAWED.encode(), "a.stl": samples.binary_stl(), "a.csv": b"x,y,z,m\n0,0,0,1\n4,1,0,2\n1,2,3,5\n"}


@pytest.mark.parametrize("name", SOURCES)
@pytest.mark.parametrize("suffix", ["", ".ply"])
def test_making_the_body_leaves_the_content_as_it_was_read(tmp_path, name, suffix):
    source, oriented, moved = (tmp_path / each for each in (name, f"1{name}{suffix}", f"2{name}{suffix}"))
    source.write_bytes(SOURCES[name])
    found = orient_file(source, oriented, units="mm").found
    write_moved(source, moved, found.transform, units="mm")
    assert oriented.read_bytes() == moved.read_bytes()


def test_each_input_is_read_once(tmp_path, monkeypatch):
    read, original = [], obj_reader.read_obj
    monkeypatch.setattr(obj_reader, "read_obj", lambda path: read.append(path.name) or original(path))
    for name in ("a.obj", "b.obj"):
        (tmp_path / name).write_text(FLAWED)
    orient_file(tmp_path / "a.obj", tmp_path / "c.obj")
    assert read == ["a.obj"]
    align_files(tmp_path / "a.obj", tmp_path / "b.obj", tmp_path / "c.obj")
    assert read == ["a.obj", "a.obj", "b.obj"]


def test_an_open_scan_is_refused_with_a_remedy_for_scans(tmp_path):
    ball = trimesh.creation.icosphere(2)
    ball.export(tmp_path / "model.stl")
    ball.submesh([ball.face_normals[:, 2] > 0.3], append=True).export(tmp_path / "scan.stl")
    with pytest.raises(InertiaError, match=r"scan\.stl: the surface .* save its vertices as points"):
        align_files(tmp_path / "scan.stl", tmp_path / "model.stl")


def test_a_parquet_file_keeps_its_other_columns_as_csv(tmp_path):
    table = pyarrow.table({"name": ["nut", "bolt"], "x": [0.0, 4.0], "y": [0.0, 0.0], "z": [1.0, 1.0]})
    pyarrow.parquet.write_table(table, tmp_path / "a.parquet")
    orient_file(tmp_path / "a.parquet", tmp_path / "a.csv")
    rows = [line.split(",") for line in (tmp_path / "a.csv").read_text().split()]
    assert [row[3] for row in rows] == ["name", "nut", "bolt"]
    assert sorted(float(row[0]) for row in rows[1:]) == pytest.approx([-2, 2])


def test_a_box_needs_no_solid(tmp_path):
    brick = trimesh.creation.box([3, 2, 1])
    corner = trimesh.Trimesh(brick.vertices, brick.faces[brick.face_normals.sum(axis=1) > 0])
    corner.export(tmp_path / "corner.stl")
    for box in (orient_file(tmp_path / "corner.stl", box=True).found, bounding_box(corner)):
        assert box.size == pytest.approx([3, 2, 1])
    with pytest.raises(InertiaError, match="shell"):
        orient_file(tmp_path / "corner.stl")
