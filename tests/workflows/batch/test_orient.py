import csv
import io
from pathlib import Path

import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose

from inertia import write_moved
from inertia.formats.files import atomic_path, remove_leftovers
from inertia.formats.moving.job import Job


def test_a_folder_is_mirrored_and_its_output_is_no_input(cli, folder, monkeypatch):
    monkeypatch.chdir(folder)
    (folder / "A.STL").write_bytes((folder / "a.stl").read_bytes())
    count = 3 if (folder / "A.STL").samefile(folder / "a.stl") else 4  # Windows and macOS ignore the case
    for _ in range(2):
        status, output, error = cli("orient", ".", "-o", "out")
        assert status == 1 and f"{count} ok, 1 refused" in error
    rows = {Path(row["file"]).as_posix(): row for row in csv.DictReader(io.StringIO(output))}
    assert len({row["output"].casefold() for row in rows.values() if row["status"] == "ok"}) == count
    for name, size in (("a.stl", [3, 2, 1]), ("deep/a.stl", [3, 3, 2])):
        assert_allclose(trimesh.load_mesh(rows[name]["output"]).bounds, np.outer([-0.5, 0.5], size), atol=1e-6)
    assert Path(rows["deep/a.stl"]["output"]) == folder / "out/deep/a.stl"


@pytest.mark.parametrize("output", ["parts", "parts/deep", "one.stl"])
def test_no_input_is_replaced(cli, folder, output):
    before = {path: path.read_bytes() for path in folder.rglob("*.*")}
    status, _, error = cli("orient", "parts", "-o", output)
    assert status == 2 and "folder" in error
    assert {path: path.read_bytes() for path in folder.rglob("*.*")} == before


def test_a_side_file_that_another_worker_wrote_meanwhile_is_kept(tmp_path, monkeypatch):
    (tmp_path / "out").mkdir()
    (tmp_path / "part.obj").write_text("mtllib look.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    (tmp_path / "look.mtl").write_text("newmtl ours\n")
    write = Job.write_side_files

    def after_the_other_worker(job):
        (tmp_path / "out/look.mtl").write_text("newmtl theirs\n")
        return write(job)

    monkeypatch.setattr(Job, "write_side_files", after_the_other_worker)
    write_moved(tmp_path / "part.obj", tmp_path / "out/part.obj", np.eye(4))
    library = (tmp_path / "out/part.obj").read_text().split()[1]
    assert "ours" in (tmp_path / "out" / library).read_text()
    assert "theirs" in (tmp_path / "out/look.mtl").read_text()


def test_only_our_own_leftovers_are_removed(tmp_path):
    with atomic_path(tmp_path / "other.stl") as theirs:
        killed = atomic_path(tmp_path / "part.stl")
        ours = killed.__enter__()
        remove_leftovers([tmp_path / "part.stl"])
        assert theirs.exists() and not ours.exists()
