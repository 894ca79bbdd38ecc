"""`inertia export`."""

from pathlib import Path
from typing import Annotated

import typer

from inertia.cli.options import Columns, Density, DropStrays, File, Force, Mass, ModelOption, UnitsOption, load_options
from inertia.formats.files import check_outputs

To = Annotated[
    str | None, typer.Option("--to", metavar="FORMAT", help="urdf, sdf, mjcf or usd. By default, the suffix of -o.")
]
Whole = Annotated[bool, typer.Option("--whole", help="A one-body model that loads as it is, not the inertial alone.")]
Name = Annotated[str | None, typer.Option("--name", help="The body's name in a whole model. By default, the file's.")]
CollisionOption = Annotated[
    str | None, typer.Option("--collision", metavar="hull|box|parts", help="What a whole model collides as.")
]
Output = Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write here, instead of printing.")]


def export(
    file: File,
    to: To = None,
    whole: Whole = False,
    name: Name = None,
    collision: CollisionOption = None,
    output: Output = None,
    units: UnitsOption = None,
    density: Density = None,
    mass: Mass = None,
    model: ModelOption = "solid",
    columns: Columns = None,
    drop_strays: DropStrays = False,
    force: Force = False,
) -> None:
    """Write a body's inertial for a simulator, in SI."""
    from inertia.export.file import chosen_format, export_file, save_export

    to = chosen_format(to, output)
    check_outputs(output, inputs=[file])
    options = load_options(units, density, mass, model, columns, drop_strays)
    text, notes = export_file(
        file,
        to,
        whole=whole,
        name=name,
        collision=collision and collision.lower(),
        output=output,
        overwrite=force,
        **options,
    )
    if output is None:
        typer.echo(text)
    else:
        save_export(text, output, to, whole=whole, inputs=[file], overwrite=force)
    for note in notes:
        typer.echo(f"inertia: note: {note}", err=True)
