"""The code in the manual and in examples/ runs, prints what the manual shows, and uses only public names."""

import ast
import json
import re
import runpy
import shlex
from importlib import import_module

import matplotlib.pyplot as plt
import pytest

from tests.manual import BLOCK, PAGES, ROOT, draw_few_frames, python_source, write_readers_files
from tests.printed import corrected

EXAMPLES = sorted(ROOT.glob("examples/*.py"))
NOTEBOOKS = sorted(ROOT.glob("notebooks/*.ipynb"))
SCRIPTS = [*(path for path in EXAMPLES if path.name != "gallery.py"), ROOT / "benchmarks/orient_robustness.py"]
PUBLIC_MODULES = ("inertia", "inertia.plot", "inertia.shapes", "inertia.symbolic")


@pytest.fixture(autouse=True)
def closed_figures():
    yield
    plt.close("all")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page, monkeypatch):
    draw_few_frames(monkeypatch.setattr)
    assert page.read_text(encoding="utf-8") == corrected(page), f"to refresh it: python -m tests.printed {page}"


def test_the_commands_in_the_course_succeed(cli):
    write_readers_files()
    blocks = [block for path in NOTEBOOKS for block in BLOCK.finditer(cells(path, "markdown"))]
    commands = [line for block in blocks for line in re.findall(r"^inertia (.*)", block["text"], re.MULTILINE)]
    assert commands
    for command in commands:
        status, _, error = cli(*shlex.split(command))
        assert status == 0, f"{command}\n{error}"


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.name)
def test_example(script, capsys, monkeypatch):
    monkeypatch.syspath_prepend(script.parent)
    monkeypatch.setattr("sys.argv", [str(script)])
    monkeypatch.delenv("INERTIA_BACKEND")  # as a user runs it, since some are large jobs
    runpy.run_path(str(script), run_name="__main__")
    assert capsys.readouterr().out


@pytest.mark.parametrize("path", [*EXAMPLES, *PAGES, *NOTEBOOKS], ids=lambda path: path.name)
def test_only_public_names_are_used(path):
    assert private_names(code_in(path)) == []


@pytest.mark.parametrize(
    "code",
    [
        "import inertia.mass.moments",
        "from inertia.geometry.triangles import weld",
        "from inertia import geometry",
        "import inertia as it; it.plot.poses.plot_pose",
        "from inertia import shapes; shapes.solids.box",
        "body._with(notes=())",
    ],
)
def test_a_private_name_is_noticed(code):
    assert private_names(code)


def code_in(path):
    if path.suffix == ".md":
        return python_source(path)
    if path.suffix == ".py":
        return path.read_text(encoding="utf-8")
    return re.sub(r"^%.*", "", cells(path, "code"), flags=re.MULTILINE)


def cells(notebook, kind):
    every = json.loads(notebook.read_text(encoding="utf-8"))["cells"]
    return "\n".join("".join(cell["source"]) for cell in every if cell["cell_type"] == kind)


def private_names(code):
    """The attributes that start with one underscore, and the names in inertia that no public module lists."""
    nodes, imported = list(ast.walk(ast.parse(code))), []
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            imported += [(each.asname or each.name, prefix + each.name) for each in node.names]
    meanings = dict(imported)
    attributes = [node for node in nodes if isinstance(node, ast.Attribute)]
    paths = (text.partition(".") for text in map(ast.unparse, attributes) if re.fullmatch(r"[\w.]+", text))
    used = [full for _, full in imported] + [f"{meanings.get(first, first)}.{rest}" for first, _, rest in paths]
    hidden = [node.attr for node in attributes if re.match(r"_[^_]", node.attr)]
    return hidden + [name for name in used if not is_public(name)]


def is_public(dotted_name):
    module, *names = dotted_name.split(".")
    for name in names:
        if module in PUBLIC_MODULES and name not in (*import_module(module).__all__, "__version__", "symbolic"):
            return False
        module += f".{name}"
    return True


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    def leads_somewhere(name, anchor):
        target = page.parent / name if name else page
        return target.exists() and (not anchor or anchor in anchors(target))

    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page))
    assert [link for link in links if not leads_somewhere(*link)] == []


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL | re.MULTILINE)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
