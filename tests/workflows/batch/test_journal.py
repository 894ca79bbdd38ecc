import os
from pathlib import Path

import pytest
import trimesh

from inertia.workflows.batch import analyze, orient
from inertia.workflows.batch.journal import Journal
from inertia.workflows.batch.rows import rows_kind, write_rows
from inertia.workflows.batch.task import Task, perform


@pytest.fixture(autouse=True)
def model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, data in trimesh.Scene(trimesh.creation.box([1, 2, 3])).export(file_type="gltf").items():
        Path(name).write_bytes(data)


def task(axes="xyz"):
    return Task("model", Path("model.gltf"), orient.orient_one, {"axes": axes}, Path("out/model.gltf"))


def resume(task):
    """What becomes of the task in a run that is then interrupted."""
    journal = Journal(Path("rows.csv"))
    return "skipped" if journal.finished(task) else journal.record(task, perform(journal.watched(task)))["status"]


def test_an_output_in_another_pose_is_made_again():
    assert [resume(task(axes)) for axes in ("xyz", "xyz", "zyx", "xyz")] == ["ok", "skipped", "ok", "ok"]


@pytest.mark.skipif(os.name == "nt", reason="there is no time of change, so the bytes are compared")
@pytest.mark.parametrize("name", ["model.gltf", "gltf_buffer_0.bin", "out/gltf_buffer_0.bin"])
def test_a_file_that_is_written_again_counts_even_with_its_old_size_and_date(name):
    resume(task())
    path, status = Path(name), Path(name).stat()
    while path.stat().st_ctime_ns == status.st_ctime_ns:  # the clock may be coarse
        path.write_bytes(path.read_bytes())
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert resume(task()) == "ok"


def test_an_edited_output_is_neither_trusted_nor_replaced():
    resume(task())
    Path("out/model.gltf").write_text("edited")
    assert resume(task()) == "refused" and Path("out/model.gltf").read_text() == "edited"


def test_without_a_journal_another_pose_is_refused():
    assert [perform(task(axes))["status"] for axes in ("xyz", "xyz", "zyx")] == ["ok", "ok", "refused"]


@pytest.mark.parametrize("json_lines", [False, True])
def test_rows_replace_only_those_of_the_same_job(json_lines):
    with Path("rows").open("w") as file:
        write_rows([task().row("refused"), perform(task())], orient.layout_of(), file, json_lines=json_lines)
    kinds = [rows_kind(layout, json_lines=json_lines) for layout in (orient.layout_of(), analyze.LAYOUT)]
    assert [kind.replaces(Path("rows")) for kind in kinds] == [True, False]
