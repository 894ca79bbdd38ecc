import csv
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from inertia import InertiaError
from inertia.workflows.batch.rows import RowLayout
from inertia.workflows.batch.run import run_batch
from inertia.workflows.batch.task import Task
from inertia.workflows.inputs import find_bodies
from inertia.workflows.options import LoadOptions
from tests.windows import needs_signals, needs_symlinks
from tests.workflows.batch.jobs import by_name

LAYOUT = RowLayout(("size",), lambda row: [row["size"]])


def tasks_for(folder, names, **options):
    for name in names:
        if not (folder / name).exists():
            (folder / name).write_text(name)
    return [Task(name, folder / name, by_name, options) for name in names]


def test_a_folder_gives_one_row_for_each_file(cli, folder, monkeypatch):
    monkeypatch.chdir(folder)
    for _ in range(2):  # the second run finds the first one's rows in the folder
        status, output, error = cli("analyze", ".", "-o", "rows.csv")
        assert (status, output) == (1, "") and "3 ok, 1 refused" in error
    with Path("rows.csv").open() as file:
        broken, *rows = csv.DictReader(file)
    assert (broken["file"], broken["status"], broken["mass"]) == ("'=broken.stl", "refused", "")
    assert "empty" in broken["message"]
    assert [Path(row["file"]).as_posix() for row in rows] == ["a.stl", "b.OBJ", "deep/a.stl"]
    assert [float(row["mass"]) for row in rows] == pytest.approx([6, 12, 18])
    assert [float(rows[0][name]) for name in ("center_x", "ixx", "izz")] == pytest.approx([5, 6.5, 2.5])
    assert sorted(path.name for path in folder.iterdir() if "rows" in path.name) == ["rows.csv"]


def test_json_lines_on_stdout(cli, folder):
    status, output, _ = cli("analyze", folder / "a.stl", folder / "deep", folder / "a.stl", "--json", "--mass", 2)
    assert status == 0
    assert [json.loads(line)["mass"] for line in output.splitlines()] == pytest.approx([2, 2])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-o", "parts/points.csv"], "input file"),
        (["-o", "rows.xlsx"], ".jsonl"),
        (["--plot", "axes.png"], "one file"),
        (["--jobs", "0"], "--jobs"),
        (["--units", "ell"], "unknown units"),
    ],
)
def test_refusals_come_before_the_work(cli, folder, arguments, cause):
    (folder / "points.csv").write_text("x,y\n1,2\n")
    status, _, error = cli("analyze", "parts", *arguments)
    assert status == 2 and cause in error
    assert (folder / "points.csv").read_text() == "x,y\n1,2\n"


@needs_symlinks
def test_links_neither_loop_nor_repeat(folder):
    (folder / "deep" / "up").symlink_to(folder)
    (folder / "twin.stl").symlink_to(folder / "a.stl")
    assert len(find_bodies(folder, LoadOptions())) == 4
    (folder / "empty").mkdir()
    with pytest.raises(InertiaError, match="no meshes"):
        find_bodies(folder / "empty", LoadOptions())


def test_a_dead_worker_costs_one_file(tmp_path):
    names = ["a", "fatal", "bb", "faulty", "ccc"]
    rows = run_batch(tasks_for(tmp_path, names), LAYOUT, rows=None, jobs=2, scheduler=None)
    assert [row.get("size", row["status"]) for row in rows] == [1, "crashed", 2, "crashed", 3]
    assert "planted" in rows[3]["message"]


NAMES = ["a", "bb", "ccc", "stuck", "dddd"]


def run_logged(folder):
    tasks = tasks_for(Path(folder), NAMES, log=Path(folder, "log"))
    return run_batch(tasks, LAYOUT, rows=Path(folder, "rows.csv"), jobs=1, scheduler=None)


@needs_signals
@pytest.mark.parametrize("stop", ["SIGINT", "SIGKILL"])
def test_an_interrupted_run_resumes(tmp_path, stop):
    script = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); "
        f"from tests.workflows.batch.test_local import run_logged; run_logged({str(tmp_path)!r})"
    )
    root, journal, log = Path(__file__).parents[3], tmp_path / ".rows.csv.resume", tmp_path / "log"
    with subprocess.Popen([sys.executable, "-c", script], cwd=root, start_new_session=True) as run:
        deadline = time.monotonic() + 60
        while not (journal.exists() and "ccc" in journal.read_text() and "stuck" in log.read_text()):
            assert time.monotonic() < deadline and run.poll() is None
            time.sleep(0.02)
        os.killpg(run.pid, signal.Signals[stop])
    assert not (tmp_path / "rows.csv").exists()
    with journal.open("a") as file:
        file.write('\n["half a li')
    (tmp_path / "bb").write_text("changed")
    (tmp_path / "stuck.go").touch()
    log.unlink()
    assert [row["size"] for row in run_logged(tmp_path)] == [1, 7, 3, 5, 4]
    assert log.read_text().split() == ["bb", "stuck", "dddd"]
    assert len((tmp_path / "rows.csv").read_text().splitlines()) == 6 and not journal.exists()
