import csv
from pathlib import Path

import mujoco
import pytest
import trimesh

from inertia.workflows.batch import run
from inertia.workflows.batch.task import perform

COMMAND = "export", "parts", "--units", "m", "--to", "urdf", "--whole", "-j", 1, "-o", "parts/out", "--rows", "rows.csv"
VOLUMES = {"a.obj": 1, "a.stl": 2, "a-2.ply": 3, "sub/a.stl": 4}


@pytest.fixture(autouse=True)
def parts():
    Path("parts/sub").mkdir(parents=True)
    for name, volume in VOLUMES.items():
        trimesh.creation.box([1, 1, volume]).export(f"parts/{name}")


def rows():
    return {
        Path(row["file"]).relative_to("parts").as_posix(): row
        for row in csv.DictReader(Path("rows.csv").read_text().splitlines())
    }


def test_each_file_gets_its_own_model_and_none_is_lost(cli):
    assert cli(*COMMAND, "--density", 10)[0] == 0
    names = {"a.obj": "a", "a.stl": "a-3", "a-2.ply": "a-2", "sub/a.stl": "sub/a"}
    for source, name in names.items():
        assert Path(rows()[source]["output"]) == Path(f"parts/out/{name}.urdf").absolute()
        assert mujoco.MjModel.from_xml_path(f"parts/out/{name}.urdf").body_mass.sum() == pytest.approx(
            10 * VOLUMES[source]
        )
    Path("parts/out/a.urdf").write_text("mine")
    assert cli(*COMMAND, "--density", 10)[0] == 1
    assert {name: row["status"] for name, row in rows().items()} == dict.fromkeys(VOLUMES, "ok") | {"a.obj": "refused"}
    assert Path("parts/out/a.urdf").read_text() == "mine"


def test_a_refused_model_leaves_no_mesh(cli):
    assert cli(*COMMAND, "--density", 10)[0] == 0
    written = sorted(Path("parts/out").rglob("*"))
    trimesh.creation.box([1, 2, 3]).export("parts/a-2.ply")
    assert cli(*COMMAND, "--density", 10)[0] == 1
    assert sorted(Path("parts/out").rglob("*")) == written


def test_an_interrupted_export_resumes(cli, monkeypatch):
    started = []

    def two_at_most(tasks, *_, **__):
        for count, task in enumerate(tasks):
            if count == 2:
                raise KeyboardInterrupt
            started.append(task.name)
            yield task, perform(task)

    monkeypatch.setattr(run, "as_finished", two_at_most)
    assert [cli(*COMMAND, "--mass", 1)[0] == 0 for _ in range(2)] == [False, True]
    assert len(started) == len(set(started)) == len(rows()) == 4


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--to urdf", "-o models"),
        ("--to usd -o a.usda", "names a file"),
        ("--to sdf -o parts", "holds input"),
        ("--to sdf -o b --name c", "one file"),
    ],
)
def test_a_batch_that_makes_no_sense_is_refused(cli, options, words):
    status, _, error = cli("export", "parts", *options.split())
    assert (status, words in error) == (2, True)
