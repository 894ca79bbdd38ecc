"""The commands that the guides give without their output run as they are printed."""

import shlex
from itertools import pairwise
from pathlib import Path

import nbformat
import pytest

from tests.manual import BLOCK, ROOT, draw_few_frames, write_readers_files

GUIDES = ("docs/tutorials/[0-9]*.md", "docs/**/many-files.md", "notebooks/6_*.ipynb")
PAGES = [page for pattern in GUIDES for page in sorted(ROOT.glob(pattern))]


def blocks(page):
    text = page.read_text(encoding="utf-8")
    if page.suffix == ".ipynb":
        text = "\n".join(cell.source for cell in nbformat.reads(text, as_version=4).cells)
    return list(BLOCK.finditer(text))


def commands(page):
    return "".join(block["text"] for block in blocks(page) if block["language"] == "sh").splitlines()


@pytest.mark.parametrize("page", list(filter(commands, PAGES)), ids=lambda page: page.name)
def test_commands_succeed_and_write_their_files(page, cli, monkeypatch):
    draw_few_frames(monkeypatch.setattr)
    write_readers_files()
    for block in blocks(page):
        if block["file"]:
            Path(block["file"]).write_text(block["text"], encoding="utf-8")
    for line in commands(page):
        program, *arguments = shlex.split(line, comments=True)
        status, _, error = cli(*arguments)
        assert (program, status) == ("inertia", 0), f"{line}\n{error}"
        for flag, value in pairwise(arguments):
            if flag in ("-o", "--plot", "--animate", "--report", "--rows"):
                assert Path(value).exists(), line
