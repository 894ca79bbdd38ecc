"""`inertia fill`."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from inertia.cli.options import Arguments, Force, Json, Packages, pairs, show

File = Annotated[Path, typer.Argument(help="A URDF, xacro, MJCF or SDF file.", show_default=False)]
Output = Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="Where the filled robot goes.")]
Mass = Annotated[float | None, typer.Option(help="The whole robot's mass in kg, with the inertials that it has.")]
Density = Annotated[str | None, typer.Option(metavar="VALUE", help="A number in kg/m³, or a material.")]
Masses = Annotated[Path | None, typer.Option(metavar="FILE", help="A table of links and their masses.")]
Replace = Annotated[list[str] | None, typer.Option(metavar="LINK", help="Replace this link's inertial. Repeat it.")]
ReplaceAll = Annotated[bool, typer.Option("--replace-all", help="Replace the inertial of every link with geometry.")]


def fill(
    file: File,
    output: Output,
    mass: Mass = None,
    density: Density = None,
    masses: Masses = None,
    replace: Replace = None,
    replace_all: ReplaceAll = False,
    package: Packages = None,
    arg: Arguments = None,
    json: Json = False,
    force: Force = False,
) -> None:
    """Give a robot's links the inertials of their geometry. Expanding a xacro file runs its code."""
    from inertia.robots.fill import fill as write_filled

    value: float | str | None = density
    with suppress(ValueError):
        value = None if density is None else float(density)
    result = write_filled(
        file, output, mass=mass, density=value, masses=masses, replace=replace_all or replace or False,
        packages=pairs("--package", package), arguments=pairs("--arg", arg), overwrite=force,
    )  # fmt: skip
    show(result, json)
