"""`inertia export`."""

from pathlib import Path
from typing import Annotated

import typer

from inertia.base.errors import InertiaError
from inertia.cli.many import Files, Jobs, Rows, Scheduler, finish, is_batch, refuse_for_many
from inertia.cli.options import Force, takes_a_body
from inertia.workflows.options import LoadOptions

To = Annotated[
    str | None,
    typer.Option("--to", metavar="urdf|sdf|mjcf|usd", help="The format to write.  [default: the suffix of -o]"),
]
Whole = Annotated[bool, typer.Option("--whole", help="Write a complete model of one body, not only the inertial.")]
Name = Annotated[
    str | None,
    typer.Option(
        "--name", metavar="NAME", help="The name of the body in a complete model.  [default: the file's name]"
    ),
]
CollisionOption = Annotated[
    str | None,
    typer.Option(
        "--collision",
        metavar="hull|box|parts",
        help="Let a complete model collide as its convex hull, its tightest box, or convex parts that keep its "
        "hollows.",
    ),
]
Output = Annotated[
    Path | None,
    typer.Option(
        "--output", "-o", metavar="PATH", help="Save to this file instead of printing. For many files, give a folder."
    ),
]
JsonRows = Annotated[bool, typer.Option("--json", help="Print the rows of many files as JSON Lines.")]


@takes_a_body
def export(
    files: Files,
    to: To = None,
    whole: Whole = False,
    name: Name = None,
    collision: CollisionOption = None,
    output: Output = None,
    *,
    options: LoadOptions,
    rows: Rows = None,
    json: JsonRows = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    force: Force = False,
) -> None:
    """Write a body's mass, centre of mass and inertia tensor for a simulator.

    The output is in SI units, so the body needs a length unit, and a mass or a density.

    \b
    Examples:
      inertia export part.stl --units mm --density aluminium --to urdf
      inertia export part.stl --units mm --mass 0.4 --whole -o part.urdf
    """
    from inertia.workflows.exporting import export_file

    collision = collision and collision.lower()
    if is_batch(files, rows, scheduler, json or None):
        from inertia.workflows.batch.export import LAYOUT, export_files

        refuse_for_many(name=name)
        if output is None or to is None:
            raise InertiaError("a batch needs a format and a folder for its files, as in --to urdf -o models")
        results = export_files(
            files, output, to=to, whole=whole, collision=collision, rows=rows, jobs=jobs, scheduler=scheduler,
            overwrite=force, **vars(options),
        )  # fmt: skip
        finish(results, LAYOUT, rows, json)
    text, _, notes = export_file(
        files[0], options, to=to, whole=whole, name=name, collision=collision, output=output, overwrite=force
    )
    if output is None:
        typer.echo(text)
    for note in notes:
        typer.echo(f"inertia: note: {note}", err=True)
