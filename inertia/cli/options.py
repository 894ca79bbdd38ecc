"""Options that several commands share, and printing a result."""

import inspect
import json
import math
from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import Any

import click

from inertia.base.errors import InertiaError
from inertia.base.results import Result
from inertia.workflows.options import LoadOptions

FILE_HELP = "A mesh, a table of point masses or a robot."
POINT_HELP = "Use metres if the length unit is known, or write units, as in 0 0 50mm."
Point = tuple[str, str, str]

package_option = click.option(
    "--package",
    multiple=True,
    metavar="NAME=FOLDER",
    help="Look in this folder for a robot's package://NAME paths. Repeat it for several.",
)
arg_option = click.option(
    "--arg", multiple=True, metavar="NAME=VALUE", help="Set an argument of a xacro file. Repeat it for several."
)
json_option = click.option("--json", is_flag=True, help="Print the result as JSON, with all its digits.")
plot_option = click.option("--plot", type=Path, metavar="FILE", help="Save a figure, as PNG, PDF or SVG.")
force_option = click.option("--force", is_flag=True, help="Replace existing output files. An input is never replaced.")

_BODY_OPTIONS = {
    "units": click.option(
        "--units",
        metavar="UNIT",
        help="The file's length unit, such as mm. For a table you can add the mass unit, as in cm,g.",
    ),
    "density": click.option(
        "--density",
        multiple=True,
        metavar="[PART=]VALUE",
        help="A material such as steel, or a number in kg/m³ (kg/m² for a shell) if the length unit is known. Repeat "
        "it to give each part its own.",
    ),
    "mass": click.option("--mass", type=float, metavar="KG", help="The total mass, in kg if the length unit is known."),
    "model": click.option(
        "--model",
        default="solid",
        show_default=True,
        metavar="MODEL",
        help="Treat a mesh as a solid, a thin shell, its convex hull, or a solid with all holes closed: solid, shell,"
        " hull or capped.",
    ),
    "columns": click.option("--columns", metavar="NAMES", help="Name a table's columns in order, such as x,y,z,mass."),
    "drop_strays": click.option(
        "--drop-strays", is_flag=True, help="Leave out the outliers of a scan, which lie on no surface."
    ),
    "joint": click.option(
        "--joint",
        multiple=True,
        metavar="NAME=VALUE",
        help="Set a robot's joint, in radians or metres, or as in elbow=30deg. Repeat it for several.",
    ),
    "package": package_option,
    "arg": arg_option,
}
_USAGE = {
    "--package": "a name and a folder, as in --package arm=src/arm",
    "--arg": "a name and a value, as in --arg prefix=left_",
    "--joint": "a name and a number, as in --joint elbow=0.3 or --joint elbow=30deg",
}


def _load_options(
    density: Sequence[str],
    mass: float | None,
    model: str,
    drop_strays: bool,
    joint: Sequence[str],
    package: Sequence[str],
    arg: Sequence[str],
    units: str | None = None,
    columns: str | None = None,
) -> LoadOptions:
    names = None if columns is None else [name.strip() for name in columns.split(",")]
    joints = {name: _joint_value(name, text) for name, text in pairs("--joint", joint).items()}
    robot = joints, pairs("--package", package), pairs("--arg", arg)
    return LoadOptions(units, _density(density), mass, model, names, drop_strays, *robot)


def takes_a_body(command: Callable[..., None]) -> Callable[..., None]:
    """Give the command the options of `load`, and hand them over as its one parameter `options`.

    A command may have its own parameter with the name of a shared one, as `fit` has `units`. Its own then stands.
    """
    shared = [name for name in _BODY_OPTIONS if name not in inspect.signature(command).parameters]

    @wraps(command)
    def run(**given: Any) -> None:
        options = _load_options(**{name: given.pop(name) for name in shared})
        command(**given, options=options)

    for name in reversed(shared):
        _BODY_OPTIONS[name](run)
    return run


def pairs(option: str, entries: Sequence[str]) -> dict[str, str]:
    """Each entry is NAME=VALUE, or NAME:=VALUE as ROS has it."""
    values = {}
    for entry in entries:
        name, equals, value = entry.partition("=")
        name = name.removesuffix(":").strip()
        if not (name and equals and (value or option == "--arg")):
            raise InertiaError(f"{option} takes {_USAGE[option]}, not {entry!r}")
        if name in values:
            raise InertiaError(f"{option} is given twice for {name}; give it once")
        values[name] = value
    return values


def _joint_value(name: str, text: str) -> float:
    number = text.removesuffix("deg").removesuffix("°")
    try:
        return float(text.removesuffix("rad")) if number == text else math.radians(float(number))
    except ValueError:
        raise InertiaError(f"--joint takes {_USAGE['--joint']}, not {f'{name}={text}'!r}") from None


def _density(entries: Sequence[str]) -> Any:
    by_part: dict[str, float | str] = {}
    for entry in entries:
        part, _, value = entry.rpartition("=")
        if (part or "*") in by_part:
            raise InertiaError(f"--density is given twice for {part or 'the whole body'}; give it once")
        try:
            by_part[part or "*"] = float(value)
        except ValueError:
            by_part[part or "*"] = value
    return by_part if set(by_part) - {"*"} else by_part.get("*")


def show(result: Result, as_json: bool) -> None:
    click.echo(json.dumps(result.as_dict(), allow_nan=False) if as_json else str(result))
