"""Options that several commands share, and printing a result."""

import inspect
import json
import math
import re
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from inertia.base.errors import InertiaError
from inertia.base.results import Result
from inertia.workflows.options import LoadOptions

FILE_HELP = "A mesh, a table of point masses or a robot."
POINT_HELP = "Use metres if the length unit is known, or write units, as in 0 0 50mm."
Point = tuple[str, str, str]

UnitsOption = Annotated[
    str | None,
    typer.Option(
        "--units",
        metavar="UNIT",
        help="The file's length unit, such as mm. For a table you can add the mass unit, as in cm,g.",
    ),
]
Density = Annotated[
    list[str] | None,
    typer.Option(
        "--density",
        metavar="[PART=]VALUE",
        help="A material such as steel, or a number in kg/m³ (kg/m² for a shell) if the length unit is known. Repeat "
        "it to give each part its own.",
    ),
]
Mass = Annotated[
    float | None, typer.Option("--mass", metavar="KG", help="The total mass, in kg if the length unit is known.")
]
ModelOption = Annotated[
    str,
    typer.Option(
        "--model",
        metavar="MODEL",
        help="Treat a mesh as a solid, a thin shell, its convex hull, or a solid with all holes closed: solid, shell,"
        " hull or capped.",
    ),
]
Columns = Annotated[
    str | None, typer.Option("--columns", metavar="NAMES", help="Name a table's columns in order, such as x,y,z,mass.")
]
DropStrays = Annotated[
    bool, typer.Option("--drop-strays", help="Leave out the outliers of a scan, which lie on no surface.")
]
Joints = Annotated[
    list[str] | None,
    typer.Option(
        "--joint",
        metavar="NAME=VALUE",
        help="Set a robot's joint, in radians or metres, or as in elbow=30deg. Repeat it for several.",
    ),
]
Packages = Annotated[
    list[str] | None,
    typer.Option(
        "--package",
        metavar="NAME=FOLDER",
        help="Look in this folder for a robot's package://NAME paths. Repeat it for several.",
    ),
]
Arguments = Annotated[
    list[str] | None,
    typer.Option("--arg", metavar="NAME=VALUE", help="Set an argument of a xacro file. Repeat it for several."),
]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON, with all its digits.")]
Plot = Annotated[Path | None, typer.Option("--plot", metavar="FILE", help="Save a figure, as PNG, PDF or SVG.")]
Force = Annotated[bool, typer.Option("--force", help="Replace existing output files. An input is never replaced.")]

_USAGE = {
    "--package": "a name and a folder, as in --package arm=src/arm",
    "--arg": "a name and a value, as in --arg prefix=left_",
    "--joint": "a name and a number, as in --joint elbow=0.3 or --joint elbow=30deg",
}


class Command(TyperCommand):
    """Typer has no setting to show an argument as plain FILE, without braces and without its Python type."""

    def get_help(self, ctx: Any) -> str:
        text = re.sub(r"\{([A-Z]+)\}", r"\1", super().get_help(ctx))
        return re.sub(r"<path>|<list\[Path\]>", lambda kind: " " * len(kind[0]), text)


def _load_options(
    units: UnitsOption = None,
    density: Density = None,
    mass: Mass = None,
    model: ModelOption = "solid",
    columns: Columns = None,
    drop_strays: DropStrays = False,
    joint: Joints = None,
    package: Packages = None,
    arg: Arguments = None,
) -> LoadOptions:
    """These parameters are the options of every command that takes a body."""
    names = None if columns is None else [name.strip() for name in columns.split(",")]
    joints = {name: _joint_value(name, text) for name, text in pairs("--joint", joint).items()}
    robot = joints, pairs("--package", package), pairs("--arg", arg)
    return LoadOptions(units, _density(density or []), mass, model, names, drop_strays, *robot)


def takes_a_body(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the shared options in place of the command's parameter `options`, and hand them over as one object.

    A command may have its own parameter with the name of a shared one, as `fit` has `units`. Its own then stands.
    """
    own = inspect.signature(command).parameters
    shared = [each for each in inspect.signature(_load_options).parameters.values() if each.name not in own]

    @wraps(command)
    def run(**given: Any) -> None:
        options = _load_options(**{each.name: given.pop(each.name) for each in shared})
        command(**given, options=options)

    shown = [each for name in own for each in (shared if name == "options" else [own[name]])]
    run.__signature__ = inspect.Signature([each.replace(kind=each.KEYWORD_ONLY) for each in shown])  # type: ignore[attr-defined]
    return run


def pairs(option: str, entries: list[str] | None) -> dict[str, str]:
    """Each entry is NAME=VALUE, or NAME:=VALUE as ROS has it."""
    values = {}
    for entry in entries or []:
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


def _density(entries: list[str]) -> Any:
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
    typer.echo(json.dumps(result.as_dict(), allow_nan=False) if as_json else str(result))
