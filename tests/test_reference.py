"""What the reference is made from is complete: the public names, the help and the environment variables."""

import inspect
import re
import subprocess
import sys
from importlib import metadata

import pytest
from numpydoc.docscrape import NumpyDocString

import inertia
import inertia.symbolic
from inertia.base.results import Result
from inertia.cli.main import app
from tests.manual import ROOT, write_readers_files

COMMAND_LINE = (ROOT / "docs/reference/command-line.md").read_text(encoding="utf-8")
PUBLIC = {name: getattr(module, name) for module in (inertia, inertia.plot, inertia.shapes) for name in module.__all__}
DOCUMENTED = {
    f"{module.__name__}.{name}": value
    for module in (inertia, inertia.plot, inertia.shapes, inertia.symbolic)
    for name in module.__all__
    if inspect.isfunction(value := getattr(module, name)) or inspect.isclass(value)
}
# Users get these from functions, and never call them.
RETURNED_ONLY = {"MassProperties", "Robot", "Rolling", "Shape", "SymbolicAbout", "SymbolicShape"}


def undescribed_parameters(value):
    sections = NumpyDocString(inspect.getdoc(value) or "")
    entries = sections["Parameters"] + sections["Other Parameters"] + sections["Attributes"]
    described = {name for entry in entries if entry.desc for name in re.findall(r"\w+", entry.name)}
    return {name for name in inspect.signature(value).parameters if name[0] != "_"} - described - {"self"}


@pytest.mark.parametrize("name", DOCUMENTED)
def test_help_describes_the_parameters_and_has_an_example(name):
    value = DOCUMENTED[name]
    assert ">>>" in "".join(NumpyDocString(value.__doc__ or "")["Examples"])
    if value.__name__ not in RETURNED_ONLY and value is not inertia.InertiaError:
        assert not undescribed_parameters(value)
    for method_name, method in inspect.getmembers(value, inspect.isfunction):
        is_ours = method.__module__.startswith("inertia") and method_name[0] != "_"
        if is_ours and method.__doc__ and ":meta private:" not in method.__doc__:
            assert not undescribed_parameters(method), method_name


def test_every_result_type_is_public():
    def descendants(kind):
        return {each for child in kind.__subclasses__() for each in (child, *descendants(child))}

    public = {base for value in PUBLIC.values() if inspect.isclass(value) for base in value.__mro__}
    only_printed = {"WithAbout", "SpinReport", "FitReport", "PCAReport", "Unaudited"}  # no public function returns one
    assert {kind.__name__ for kind in descendants(Result) - public} <= only_printed


def test_the_version_is_the_installed_one():
    assert inertia.__version__ == metadata.version("inertia")


def test_importing_the_package_imports_nothing_heavy():
    check = "import sys, inertia; inertia.__version__; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], cwd=ROOT).returncode == 0


def test_help_gives_each_summary_whole(cli):
    listing = " ".join(cli("--help")[1].split())
    for name, command in app.commands.items():
        summary = " ".join(command.__doc__.split("\n\n")[0].split())
        assert f"{name} {summary}".replace("- ", "-") in listing.replace("- ", "-")  # a line may break at a hyphen


@pytest.mark.parametrize("name", app.commands)
def test_help_names_its_values_and_has_examples_that_run(name, cli):
    write_readers_files()
    text = cli(name, "--help")[1]
    assert re.findall(r"<\w.*>|\{[A-Z]+\}", text) == []
    examples = re.findall(r"^ {4}inertia (.*)", text, re.MULTILINE)
    assert examples
    for example in examples:
        status, _, error = cli(*example.split())
        assert status == 0, f"{example}\n{error}"


def test_every_environment_variable_is_listed():
    source = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("inertia/**/*.py"))
    assert set(re.findall(r"INERTIA_[A-Z_]+", COMMAND_LINE)) == set(re.findall(r'"(INERTIA_\w+)"', source))
