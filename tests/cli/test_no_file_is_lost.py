"""The rule of docs/reference/writing.md, for each command."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import trimesh
from matplotlib.figure import Figure

from inertia import InertiaError
from inertia.plot import save_figure
from tests.windows import needs_symlinks

TABLE = "x,y,z,mass\n0,0,0,1\n1,0,0,2\n0,2,1,3\n3,1,5,1\n"
ROBOT = """<robot name="r"><link name="a"><inertial><mass value="1"/>
<inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/></inertial>
<collision><geometry><mesh filename="part.stl"/></geometry></collision></link>
<material name="m"><texture filename="oak.png"/></material></robot>"""
EXPORT = "export part.stl --units mm --mass 1"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    box = trimesh.creation.box([1, 2, 3])
    box.export("part.stl")
    Path("wood.obj").write_text("mtllib my wood.mtl\n" + box.export(file_type="obj"))
    Path("my wood.mtl").write_text("newmtl a\nmap_Kd -s 1 1 1 oak.png # grain\n")
    Path("oak.png").write_text("a texture")
    Path("points.csv").write_text(TABLE)
    Path("robot.urdf").write_text(ROBOT)
    Path("out").mkdir()


def everything():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(("command", "victim"), [
    ("spin --moments 1 2 2.5 --samples 5 -o lab.csv", "lab.csv"),
    ("spin --moments 1 2 2.5 --samples 5 -o other.stl", "other.stl"),
    ("pca points.csv -o lab.csv", "lab.csv"),
    ("orient points.csv -o lab.csv", "lab.csv"),
    ("align points.csv points.csv -o lab.csv", "lab.csv"),
    ("orient wood.obj -o out", "out/wood.obj"),
    ("analyze part.stl -o lab.jsonl", "lab.jsonl"),
    (f"{EXPORT} -o arm.urdf", "arm.urdf"),
    ("audit robot.urdf --fix -o arm.urdf", "arm.urdf"),
])  # fmt: skip
def test_another_file_needs_force_and_keeps_its_mode(cli, command, victim):
    Path(victim).write_text("a day's work")
    Path(victim).chmod(0o640)
    before, mode = everything(), Path(victim).stat().st_mode
    status, _, error = cli(*command.split())
    assert (status, everything()) == (2, before) and victim in error and "--force" in error
    assert cli(*command.split(), "--force")[0] == 0
    assert Path(victim).read_bytes() != b"a day's work" and Path(victim).stat().st_mode == mode
    assert cli(*command.split())[0] == 0


@pytest.mark.parametrize("command", [
    "orient part.stl -o part.stl",
    "orient part.stl -o .",
    "align wood.obj part.stl -o part.stl",
    "analyze wood.obj --plot oak.png",
    "spin wood.obj -o oak.png",
    "audit robot.urdf --fix -o part.stl",
    "audit robot.urdf --fix -o oak.png",
])  # fmt: skip
def test_force_spares_inputs_and_what_they_name(cli, command):
    before = everything()
    status, _, error = cli(*command.split(), "--force")
    assert (status, everything()) == (2, before) and "input" in error


@pytest.mark.parametrize(("first", "change"), [
    ("spin --moments 1 2 2.5 --samples 5 -o a.csv", "--rate 2"),
    ("pca points.csv --label mass -o a.csv", "-k 1"),
    ("orient part.stl -o a.stl", "--axes zyx"),
    (f"{EXPORT} -o a.urdf", "--whole"),
    (f"{EXPORT} --whole -o a.usda", "--name other"),
])  # fmt: skip
def test_our_own_output_follows_the_options(cli, first, change):
    assert cli(*first.split())[0] == 0
    before = everything()
    assert cli(*first.split(), *change.split())[0] == 0 and everything() != before


def test_one_kind_of_ours_does_not_replace_another(cli):
    assert cli("spin", "--moments", "1", "2", "2.5", "-o", "a.csv")[0] == 0
    assert cli("pca", "points.csv", "-o", "a.csv")[0] == 2
    command = f"{EXPORT} -o a.urdf".split()
    assert [cli(*command, "--whole")[0], cli(*command)[0]] == [0, 2]
    Path("a.urdf").write_text(Path("a.urdf").read_text().replace("</robot>", '<link name="mine"/></robot>'))
    assert cli(*command, "--whole")[0] == 2


@needs_symlinks
def test_a_figure_replaces_neither_a_document_nor_a_linked_table():
    Path("thesis.pdf").write_bytes(b"%PDF-1.5 /Producer (pdfTeX)")
    Path("link.png").symlink_to("points.csv")
    for name in ("thesis.pdf", "link.png"):
        with pytest.raises(InertiaError, match="not a figure"):
            save_figure(Figure(), name)
    save_figure(Figure((1, 1)), "figure.pdf")
    save_figure(Figure((2, 1)), "figure.pdf")
    assert b"0 0 144 72" in Path("figure.pdf").read_bytes()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_and_a_closed_pipe_get_no_traceback():
    reader, closed = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "inertia", "--version"]
    with Path("/dev/full").open("w") as full:
        errors = [subprocess.run(command, stdout=to, stderr=subprocess.PIPE, text=True).stderr for to in (full, closed)]
    os.close(closed)
    assert errors == ["inertia: the output could not be written: No space left on device\n", ""]
