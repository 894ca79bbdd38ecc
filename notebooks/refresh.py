"""Run the notebooks named, or all, and save their outputs without what belongs to one run."""

import sys
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient

WIDGET = "application/vnd.jupyter.widget-view+json"


def execute(notebook: nbformat.NotebookNode, folder: str | Path) -> None:
    """Run `notebook` in `folder`. The tests run it through this function too."""
    # The slowest cell takes seconds, so one that takes minutes is stuck.
    client = NotebookClient(notebook, kernel_name="python3", timeout=180, record_timing=False, coalesce_streams=True)
    # Answering a widget uses the socket on which nbclient awaits the cell, and it may then sleep until the timeout.
    client.comm_open_handlers = {}
    client.execute(cwd=folder)


def refresh(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    with tempfile.TemporaryDirectory() as folder:
        execute(notebook, folder)
    notebook.metadata = {"kernelspec": notebook.metadata.kernelspec, "language_info": {"name": "python"}}
    for cell in notebook.cells:
        if cell.cell_type == "code":
            # A widget and its picture are dead without the kernel, and standard error has the first run's notices.
            has_widget = any(WIDGET in output.get("data", {}) for output in cell.outputs)
            cell.outputs = [] if has_widget else [output for output in cell.outputs if output.get("name") != "stderr"]
    nbformat.write(notebook, path)


if __name__ == "__main__":
    for name in sys.argv[1:] or sorted(Path(__file__).parent.glob("*.ipynb")):
        refresh(Path(name))
