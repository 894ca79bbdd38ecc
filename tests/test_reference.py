"""The two references list exactly what the library and the command line have."""

import inspect
import re
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest
from typer.main import get_command

import inertia
from inertia.base.results import Result
from inertia.cli.main import COMMANDS, build_app

ROOT = Path(__file__).parent.parent
LIBRARY = (ROOT / "docs/reference/library.md").read_text(encoding="utf-8")
COMMAND_LINE = (ROOT / "docs/reference/command-line.md").read_text(encoding="utf-8")
PUBLIC = {name: getattr(module, name) for module in (inertia, inertia.plot, inertia.shapes) for name in module.__all__}


def section(title):
    return COMMAND_LINE.split(f"\n## {title}\n")[1].split("\n## ")[0]


def flags(text):
    return set(re.findall(r"`(--?\w[\w-]*)", text))


def first_column(text):
    return "\n".join(re.findall(r"^\| (.*?) \|", text, re.MULTILINE))


def shared_line(text):
    return "".join(re.findall(r"^Shared: .*", text, re.MULTILINE))


def bare_signature(function):
    signature = inspect.signature(function)
    parameters = [each.replace(annotation=each.empty, default=each.empty) for each in signature.parameters.values()]
    return str(signature.replace(parameters=parameters, return_annotation=signature.empty))


def test_every_public_name_is_listed():
    def entry(name, value):
        if inspect.ismodule(value):
            return f"## `inertia.{name}`"
        return f"`{name}(" if inspect.isfunction(value) else f"`{name}`"

    assert [name for name, value in PUBLIC.items() if entry(name, value) not in LIBRARY] == []


def test_every_signature_is_the_real_one():
    listed = dict(re.findall(r"`([\w.]+)(\([^`]+\))`", LIBRARY))
    callables = {**PUBLIC, "MassProperties.from_tensor": inertia.MassProperties.from_tensor}
    assert listed == {name: bare_signature(callables[name]) for name in listed}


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


def test_every_command_is_listed():
    assert re.findall(r"^\| \[`(\w+)`\]", COMMAND_LINE, re.MULTILINE) == list(COMMANDS)


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_has_the_options_listed(name):
    parameters = get_command(build_app()).commands[name].params
    real = {flag for each in parameters for flag in (*each.opts, *each.secondary_opts) if flag.startswith("-")}
    shared = flags(shared_line(section(name)))
    of_a_body = flags(first_column(section("Options that describe a body")))
    assert shared <= flags(first_column(section("Shared options"))) | of_a_body
    shared |= of_a_body if "body's options" in shared_line(section(name)) else set()
    assert flags(first_column(section(name))) | shared == real


def test_every_environment_variable_is_listed():
    source = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("inertia/**/*.py"))
    assert set(re.findall(r"INERTIA_[A-Z_]+", section("Environment"))) == set(re.findall(r'"(INERTIA_\w+)"', source))
