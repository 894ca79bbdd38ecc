"""`inertia export`."""

from pathlib import Path
from typing import Annotated

import typer

from inertia.cli.options import FILE_HELP, Force, takes_a_body
from inertia.workflows.options import LoadOptions

File = Annotated[Path, typer.Argument(help=FILE_HELP, show_default=False)]
To = Annotated[
    str | None, typer.Option("--to", metavar="FORMAT", help="urdf, sdf, mjcf or usd. By default, the suffix of -o.")
]
Whole = Annotated[bool, typer.Option("--whole", help="A one-body model that loads as it is, not the inertial alone.")]
Name = Annotated[str | None, typer.Option("--name", help="The body's name in a whole model. By default, the file's.")]
CollisionOption = Annotated[
    str | None, typer.Option("--collision", metavar="hull|box|parts", help="What a whole model collides as.")
]
Output = Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write here, instead of printing.")]


@takes_a_body
def export(
    file: File,
    to: To = None,
    whole: Whole = False,
    name: Name = None,
    collision: CollisionOption = None,
    output: Output = None,
    *,
    options: LoadOptions,
    force: Force = False,
) -> None:
    """Write a body's inertial for a simulator, in SI."""
    from inertia.workflows.exporting import export_file

    collision = collision and collision.lower()
    text, notes = export_file(
        file, options, to=to, whole=whole, name=name, collision=collision, output=output, overwrite=force
    )
    if output is None:
        typer.echo(text)
    for note in notes:
        typer.echo(f"inertia: note: {note}", err=True)
