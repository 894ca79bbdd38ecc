"""`inertia fill`."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import click

from inertia.cli.options import arg_option, force_option, json_option, package_option, pairs, show


@click.command
@click.argument("file", type=Path, help="A URDF, xacro, MJCF or SDF file.")
@click.option("--output", "-o", type=Path, required=True, metavar="FILE", help="Save the filled robot here.")
@click.option(
    "--mass",
    type=float,
    metavar="KG",
    help="The mass of the whole robot in kg, including the links that keep their inertials.",
)
@click.option("--density", metavar="VALUE", help="The density of the links, as a material or a number in kg/m³.")
@click.option(
    "--masses",
    type=Path,
    metavar="FILE",
    help="Take the masses from a table with the header link,mass (in kg) or link,mass (g).",
)
@click.option(
    "--replace",
    multiple=True,
    metavar="LINK",
    help="Also replace the inertial that this link has. Repeat it for several.",
)
@click.option("--replace-all", is_flag=True, help="Replace the inertial of every link with geometry.")
@package_option
@arg_option
@json_option
@force_option
def fill(
    file: Path,
    output: Path,
    mass: float | None,
    density: str | None,
    masses: Path | None,
    replace: Sequence[str],
    replace_all: bool,
    package: Sequence[str],
    arg: Sequence[str],
    json: bool,
    force: bool,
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
