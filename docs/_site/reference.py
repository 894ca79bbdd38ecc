"""The library's reference from its docstrings, and the commands' from their help."""

import inspect
import io
from collections import defaultdict
from contextlib import redirect_stdout
from importlib import import_module
from types import ModuleType

import inertia
from docs._site.pages import SOURCE, append, fenced, toctree
from inertia.cli.main import app, main

FOLDER = SOURCE / "docs/reference"
SUBMODULES = ("inertia.shapes", "inertia.plot", "inertia.symbolic")
# Folders with few public names join another page.
SHARED_PAGES = dict.fromkeys(("base", "geometry", "mass", "shapes", "solids"), "bodies")
SHARED_PAGES |= dict.fromkeys(("formats", "workflows"), "files")


def write_library() -> None:
    """The names in `inertia` get a page for each folder that defines some, and each submodule gets one."""
    by_folder = defaultdict(list)
    for name in inertia.__all__:
        if not inspect.ismodule(value := getattr(inertia, name)):
            origin = value.__module__ if inspect.isfunction(value) or inspect.isclass(value) else "inertia.base"
            folder = origin.split(".")[1]
            by_folder[SHARED_PAGES.get(folder, folder)].append(name)
    pages = [write_names(folder, folder.capitalize(), inertia, names) for folder, names in sorted(by_folder.items())]
    for module in map(import_module, SUBMODULES):
        own = [name for name in module.__all__ if getattr(module, name) is not getattr(inertia, name, None)]
        pages.append(write_names(module.__name__, module.__name__, module, own))
    append(FOLDER / "library.md", toctree(pages))


def write_names(stem: str, title: str, module: ModuleType, names: list[str]) -> str:
    names = sorted(names, key=lambda name: (not name.islower(), name))  # functions first
    lines = [title, "=" * len(title), ""]
    is_submodule = module is not inertia
    lines += [f".. {'automodule' if is_submodule else 'currentmodule'}:: {module.__name__}", ""]
    documented = [
        name for name in names if inspect.isfunction(value := getattr(module, name)) or inspect.isclass(value)
    ]
    lines += [".. autosummary::", "   :signatures: none", "", *(f"   {name}" for name in documented), ""]
    for name in names:
        value = getattr(module, name)
        if inspect.isclass(value):
            lines += [f".. autoclass:: {name}", "   :members:", *inheritance(value), ""]
        elif inspect.isfunction(value):
            lines += [f".. autofunction:: {name}", ""]
        else:  # a constant has no docstring of its own, so its value is shown
            lines += [f".. py:data:: {name}", "", f"   ``{value!r}``", ""]
    append(FOLDER / f"library/{stem}.rst", "\n".join(lines))
    return f"library/{stem}"


def inheritance(kind: type) -> list[str]:
    """Link to a public base class, and show the members of a private one as the class's own."""
    public = [base.__name__ for base in kind.__mro__[1:] if base.__name__ in inertia.__all__]
    foreign = [base.__name__ for base in kind.__mro__ if not base.__module__.startswith("inertia")]
    return ["   :show-inheritance:"] if public else [f"   :inherited-members: {', '.join(foreign)}"]


def write_commands() -> None:
    for name in app.commands:
        with redirect_stdout(io.StringIO()) as output:
            main([name, "--help"])
        append(FOLDER / f"commands/{name}.md", f"# inertia {name}\n\n{fenced('text', output.getvalue())}")
    append(FOLDER / "command-line.md", "## Commands\n\n" + toctree(f"commands/{name}" for name in app.commands))
