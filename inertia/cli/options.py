"""Options that several commands share, and printing a result."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from inertia.base.errors import InertiaError
from inertia.base.results import Result

File = Annotated[Path, typer.Argument(help="A mesh, or a table of point masses.", show_default=False)]
UnitsOption = Annotated[
    str | None,
    typer.Option(
        "--units", metavar="UNIT", help="The file's length unit, such as mm; or cm,g for a table's masses too."
    ),
]
Density = Annotated[
    list[str] | None,
    typer.Option(
        "--density",
        metavar="[PART=]VALUE",
        help="A number (kg/m³ with a known unit; per area for a shell) or a material. Repeat it to name parts.",
    ),
]
Mass = Annotated[float | None, typer.Option("--mass", help="The total mass (kg with a known unit).")]
ModelOption = Annotated[
    str, typer.Option("--model", metavar="MODEL", help="What a mesh stands for: solid, shell, hull or capped.")
]
Columns = Annotated[
    str | None, typer.Option("--columns", metavar="NAMES", help="A table's columns in order, such as x,y,z,mass.")
]
DropStrays = Annotated[
    bool, typer.Option("--drop-strays", help="Leave out the points of a scan that belong to no surface.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, at full precision.")]
Plot = Annotated[Path | None, typer.Option("--plot", metavar="FILE", help="Save a figure, as PNG, PDF or SVG.")]
Force = Annotated[bool, typer.Option("--force", help="Let the outputs replace any file but an input.")]


def load_options(
    units: str | None,
    density: list[str] | None,
    mass: float | None,
    model: str,
    columns: str | None,
    drop_strays: bool = False,
) -> dict[str, Any]:
    """The keyword arguments of `load`."""
    names = None if columns is None else [name.strip() for name in columns.split(",")]
    options = {"units": units, "density": _density(density or []), "mass": mass, "model": model, "columns": names}
    return options | {"drop_strays": drop_strays}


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
