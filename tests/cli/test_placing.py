import csv
import io
import json

import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose

from inertia import orient_files
from inertia.workflows.batch import local
from inertia.workflows.batch.journal import Journal
from inertia.workflows.batch.task import perform

TILT = trimesh.transformations.euler_matrix(0.3, 1.1, -0.4) @ trimesh.transformations.translation_matrix([50, 0, 9])


def brick(scale=1.0):
    return trimesh.creation.box([10, 30, 20], TILT).apply_scale(scale)


def vertices(path):
    return trimesh.load_mesh(path, process=False).vertices


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(local, "run_locally", lambda tasks, *_: ((task, perform(task)) for task in tasks))
    for name in ("visual/deep/a.ply", "visual/b.ply", "collision/deep/a.off", "collision/b.ply"):
        (tmp_path / name).parent.mkdir(exist_ok=True, parents=True)
        brick().export(name)
    brick().export("part.ply")
    brick(1e-3).export("metres.glb")


@pytest.mark.parametrize(("words", "height"), [(["--rest"], 10), (["--rest", "2"], 20), (["--rest=3"], 30)])
def test_rest_takes_a_number_or_none(cli, words, height):
    status, output, _ = cli("orient", *words, "part.ply", "--units", "mm", "-o", "out.ply", "--json")
    assert status == 0 and json.loads(output)["height"] == pytest.approx(height / 2000)
    assert_allclose(trimesh.load_mesh("out.ply").bounds[:, 2], [0, height], atol=1e-4)


def test_files_in_other_units_move_together(cli):
    assert cli("orient", "part.ply", "--units", "mm", "--box", "-o", "out.ply", "--also", "metres.glb")[0] == 0
    assert_allclose(trimesh.load_mesh("out.ply").bounds[1], [15, 10, 5], atol=1e-4)
    assert_allclose(1000 * vertices("out-metres.glb"), vertices("out.ply"), atol=1e-3)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("part.ply --rest 4", "only 3 resting poses"),
        ("part.ply --rest 0", "numbered from"),
        ("part.ply --rest --box", "choose one"),
        ("part.ply --box --up y", "choose one"),
        ("part.ply --also metres.glb", "--units mm"),
        ("metres.glb --also part.ply", "--also-units mm"),
        ("part.ply --also gone.stl", "no such file"),
        ("visual --also part.ply", "cannot move with both"),
    ],
)
def test_refusals_write_nothing(cli, tmp_path, words, message):
    status, _, error = cli("orient", *words.split(), "-o", "out.ply")
    assert status == 2 and message in error and not list(tmp_path.glob("out*"))


def test_a_companion_is_never_replaced(cli):
    status, _, error = cli("orient", "part.ply", "--also", "visual/b.ply", "-o", "visual/b.ply", "--force")
    assert status == 2 and "input file" in error


def test_namesakes_follow_in_a_batch(cli):
    status, output, _ = cli("orient", "visual", "--box", "--also", "collision", "-o", "out", "-j", "1")
    assert status == 0
    assert_allclose([float(row["size_long"]) for row in csv.DictReader(io.StringIO(output))], [30, 30], rtol=1e-6)
    assert_allclose(vertices("out/collision/deep/a.off"), vertices("out/visual/deep/a.ply"), atol=1e-4)


def test_a_resumed_batch_notices_a_changed_companion(tmp_path, monkeypatch):
    monkeypatch.setattr(Journal, "remove", lambda self: None)  # as if each run were cut short at its end
    brick().export("visual/b_hull.ply")
    brick().export("visual/deep/a_hull.ply")
    options = {"rows": "rows.jsonl", "jobs": 1, "rest": 1, "also": "{stem}_hull.ply"}
    assert [row["status"] for row in orient_files("visual", "out", **options)] == ["ok", "ok"]
    untouched = (tmp_path / "out/deep/a_hull.ply").stat().st_ino
    brick(2).export("visual/b_hull.ply")
    assert [row["status"] for row in orient_files("visual", "out", **options)] == ["ok", "ok"]
    assert_allclose(np.ptp(vertices("out/b_hull.ply"), axis=0), [60, 40, 20], atol=1e-3)
    assert (tmp_path / "out/deep/a_hull.ply").stat().st_ino == untouched
