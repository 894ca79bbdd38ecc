"""Options of the commands that read robots."""

import math
from typing import Annotated, Any

import typer

from inertia.base.errors import InertiaError

Packages = Annotated[
    list[str] | None,
    typer.Option("--package", metavar="NAME=FOLDER", help="Where package://NAME is. Repeat it for several."),
]
Arguments = Annotated[
    list[str] | None,
    typer.Option("--arg", metavar="NAME=VALUE", help="A xacro file's argument. Repeat it for several."),
]
Joints = Annotated[
    list[str] | None,
    typer.Option("--joint", metavar="NAME=VALUE", help="A robot's joint, in rad or m, or as 30deg. Repeat it."),
]
_USAGE = {
    "--package": "a name and a folder, as in --package arm=src/arm",
    "--arg": "a name and a value, as in --arg prefix=left_",
    "--joint": "a name and a number, as in --joint elbow=0.3 or --joint elbow=30deg",
}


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


def robot_options(joint: list[str] | None, package: list[str] | None, arg: list[str] | None) -> dict[str, Any]:
    """The keyword arguments of `load` that were given."""
    given = {"joints": _joint_values(joint), "packages": pairs("--package", package), "arguments": pairs("--arg", arg)}
    return {name: value for name, value in given.items() if value}


def _joint_values(entries: list[str] | None) -> dict[str, float]:
    values = {}
    for name, text in pairs("--joint", entries).items():
        number = text.removesuffix("deg").removesuffix("°")
        try:
            values[name] = float(text.removesuffix("rad")) if number == text else math.radians(float(number))
        except ValueError:
            raise InertiaError(f"--joint takes {_USAGE['--joint']}, not {f'{name}={text}'!r}") from None
    return values
