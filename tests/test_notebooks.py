"""The notebooks run on a plain install, and are committed fit to be read."""

import inspect
import re
from pathlib import Path

import nbformat
import pytest

from notebooks.refresh import execute
from tests.manual import draw_few_frames

COURSE = Path(__file__).parent.parent / "notebooks"
NOTEBOOKS = sorted(COURSE.glob("*.ipynb"), key=lambda path: int(path.name.split("_")[0]))
each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)

# A module whose entry in sys.modules is None cannot be imported.
HIDE_EXTRAS = """
import sys
_extras = "DracoPy cascadio dask imageio_ffmpeg ipywidgets mujoco pandas pinocchio pxr pyarrow sklearn".split()
sys.modules.update(dict.fromkeys(_extras))
"""
RESTORE_EXTRAS = """
for _name in _extras:
    del sys.modules[_name]
"""


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def pictures(outputs):
    return sum("image/png" in output.get("data", {}) for output in outputs)


def run(path, folder):
    """Run every cell without the extras, and then the optional cells again with them."""
    cells = code_cells(nbformat.read(path, as_version=4))
    optional = [cell for cell in cells if "optional" in cell.metadata.get("tags", [])]
    first = HIDE_EXTRAS
    if any("animate_" in cell.source for cell in cells):
        first += inspect.getsource(draw_few_frames) + "draw_few_frames()"
    sources = [first, *(cell.source for cell in cells), RESTORE_EXTRAS, *(cell.source for cell in optional)]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for source in sources])
    execute(notebook, folder)
    return notebook


@each_notebook
def test_runs_and_draws_the_pictures_that_it_shows(path, tmp_path):
    saved, fresh = code_cells(nbformat.read(path, as_version=4)), run(path, tmp_path)
    assert [pictures(cell.outputs) for cell in fresh.cells[1 : len(saved) + 1]] == [
        pictures(cell.outputs) for cell in saved
    ]
    assert not any("Warning" in output.get("text", "") for cell in fresh.cells for output in cell.outputs)
    if any("interact(" in cell.source for cell in saved):
        # An error under a slider does not fail its cell; it takes the picture's place in the widget.
        assert pictures(fresh.cells[-1].outputs)


@each_notebook
def test_is_committed_as_refresh_leaves_it(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    cells = code_cells(notebook)
    outputs = [output for cell in cells for output in cell.outputs]
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    assert pictures(outputs) >= 2
    assert set(notebook.metadata) == {"kernelspec", "language_info"}
    assert all(set(cell.metadata) <= {"tags"} for cell in cells)
    assert not any(output.output_type == "error" or output.get("name") == "stderr" for output in outputs)
    text = "\n".join(output.get("text") or output.data.get("text/plain", "") for output in outputs)
    assert not re.search(r"(?<![\w<])/\w+/|[A-Z]:\\| at 0x", text)


@each_notebook
def test_links(path):
    prose = "\n".join(cell.source for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "markdown")
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (path.parent / target).exists()] == []


def test_the_course_is_listed_and_small():
    index = (COURSE / "README.md").read_text(encoding="utf-8")
    assert re.findall(r"\((\S+\.ipynb)\)", index) == [path.name for path in NOTEBOOKS]
    assert sum(path.stat().st_size for path in NOTEBOOKS) < 4e6
