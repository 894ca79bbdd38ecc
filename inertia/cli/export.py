"""`inertia export`."""

from collections.abc import Sequence
from pathlib import Path

import click

from inertia.base.errors import InertiaError
from inertia.cli.many import (
    bodies_argument,
    finish,
    is_batch,
    jobs_option,
    refuse_for_many,
    rows_option,
    scheduler_option,
)
from inertia.cli.options import force_option, takes_a_body
from inertia.workflows.options import LoadOptions


@click.command
@bodies_argument
@click.option("--to", metavar="urdf|sdf|mjcf|usd", help="The format to write.  [default: the suffix of -o]")
@click.option("--whole", is_flag=True, help="Write a complete model of one body, not only the inertial.")
@click.option("--name", metavar="NAME", help="The name of the body in a complete model.  [default: the file's name]")
@click.option(
    "--collision",
    metavar="hull|box|parts",
    help="Let a complete model collide as its convex hull, its tightest box, or convex parts that keep its hollows.",
)
@click.option(
    "--output",
    "-o",
    type=Path,
    metavar="PATH",
    help="Save to this file instead of printing. For many files, give a folder.",
)
@takes_a_body
@rows_option
@click.option("--json", is_flag=True, help="Print the rows of many files as JSON Lines.")
@jobs_option
@scheduler_option
@force_option
def export(
    files: Sequence[Path],
    to: str | None,
    whole: bool,
    name: str | None,
    collision: str | None,
    output: Path | None,
    options: LoadOptions,
    rows: Path | None,
    json: bool,
    jobs: int | None,
    scheduler: str | None,
    force: bool,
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
        click.echo(text)
    for note in notes:
        click.echo(f"inertia: note: {note}", err=True)
