"""`inertia fill`."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from inertia.cli.options import Arguments, Force, Json, Packages, pairs, show

File = Annotated[Path, typer.Argument(metavar="FILE", help="A URDF, xacro, MJCF or SDF file.")]
Output = Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="Save the filled robot here.")]
Mass = Annotated[
    float | None,
    typer.Option(
        metavar="KG", help="The mass of the whole robot in kg, including the links that keep their inertials."
    ),
]
Density = Annotated[
    str | None, typer.Option(metavar="VALUE", help="The density of the links, as a material or a number in kg/m³.")
]
Masses = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE", help="Take the masses from a table with the header link,mass (in kg) or link,mass (g)."
    ),
]
Replace = Annotated[
    list[str] | None,
    typer.Option(metavar="LINK", help="Also replace the inertial that this link has. Repeat it for several."),
]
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
    """Compute the missing inertials of a robot from the geometry of its links.

    Each link is taken as a uniform solid. Give --mass, --density or --masses. Reading a xacro file runs the code in it,
    so use only files that you trust.

    \b
    Example:
      inertia fill robot.urdf --mass 25 --replace-all -o filled.urdf
    """
    from inertia.robots.fill import fill as write_filled

    value: float | str | None = density
    with suppress(ValueError):
        value = None if density is None else float(density)
    result = write_filled(
        file, output, mass=mass, density=value, masses=masses, replace=replace_all or replace or False,
        packages=pairs("--package", package), arguments=pairs("--arg", arg), overwrite=force,
    )  # fmt: skip
    show(result, json)
