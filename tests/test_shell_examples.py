"""The commands in the guides, the command-line reference and the notebooks run as they are printed."""

import re
import shlex
from itertools import pairwise
from pathlib import Path

import nbformat
import numpy as np
import pytest
import trimesh

import inertia
from inertia import t_handle
from tests.manual import ROOT, draw_few_frames

PAGES = [
    ROOT / "docs/reference/command-line.md",
    *sorted(ROOT.glob("docs/tutorials/*.md")),
    *ROOT.glob("notebooks/6_*.ipynb"),
]


def blocks(page, language):
    text = page.read_text(encoding="utf-8")
    if page.suffix == ".ipynb":
        text = "\n".join(cell.source for cell in nbformat.reads(text, as_version=4).cells)
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


@pytest.fixture
def readers_files(tmp_path):
    """The files that the examples suppose a reader to have."""
    for name in ("part.stl", "scan.ply", "parts/a.stl", "parts/b.obj", "bracket/raw.stl"):
        handle = t_handle(tilted=name != "part.stl")
        (tmp_path / name).parent.mkdir(exist_ok=True)
        trimesh.Trimesh(handle.vertices * 1000, handle.faces).export(tmp_path / name)
    (tmp_path / "masses.csv").write_text(blocks(ROOT / "docs/how-to/bodies/check-homework.md", "text")[0])
    (tmp_path / "robot.urdf").write_text(inertia.to_urdf(t_handle(), whole=True, mesh="part.stl", mesh_scale=0.001))
    (tmp_path / "toss.csv").write_bytes((ROOT / "examples/simulated_toss.csv").read_bytes())
    samples = np.column_stack([np.arange(20) % 2, np.random.default_rng(0).normal(size=(20, 4))])
    np.savetxt(tmp_path / "samples.csv", samples, "%g", ",", header="batch,a,b,c,d", comments="")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_succeed_and_write_their_files(page, cli, readers_files, monkeypatch):
    draw_few_frames(monkeypatch.setattr)
    lines = "".join(blocks(page, "sh")).splitlines()
    assert lines
    for line in lines:
        program, *arguments = shlex.split(line, comments=True)
        status, _, error = cli(*arguments)
        assert (program, status) == ("inertia", 0), f"{line}\n{error}"
        for flag, value in pairwise(arguments):
            if flag in ("-o", "--plot", "--animate", "--report", "--rows"):
                assert Path(value).exists(), line
