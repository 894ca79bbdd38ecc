"""`inertia orient`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from inertia.cli.many import (
    bodies_argument,
    finish,
    is_batch,
    jobs_option,
    refuse_for_many,
    rows_option,
    scheduler_option,
)
from inertia.cli.options import force_option, json_option, plot_option, show, takes_a_body
from inertia.formats.files import FIGURE, InFolder, check_outputs
from inertia.workflows.options import LoadOptions


class OrientCommand(click.Command):
    """The value of --rest may be left out. Click's own setting for that would take a file's name for the value."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        words = zip(args, [*args[1:], ""], strict=False)
        filled = ["--rest=1" if word == "--rest" and not after.lstrip("-").isdigit() else word for word, after in words]
        return super().parse_args(ctx, filled)


@click.command(cls=OrientCommand)
@bodies_argument
@click.option(
    "--output",
    "-o",
    type=Path,
    metavar="PATH",
    help="Save the moved body, in the format of the suffix. For many files, give a folder. A robot cannot be saved.",
)
@click.option(
    "--axes",
    default="xyz",
    show_default=True,
    metavar="ORDER",
    help="Put the long, middle and short axes of the body on these coordinate axes.",
)
@click.option(
    "--up",
    metavar="AXIS|X,Y,Z",
    help="Rotate only about this axis, such as y. With three numbers, rotate that direction to +z.",
)
@click.option(
    "--rest",
    type=int,
    metavar="[N]",
    help="Lay the body on z = 0 in its most likely resting pose, or in the Nth most likely.",
)
@click.option(
    "--box", is_flag=True, help="Centre the body's tightest box on the origin, with its sides along the axes."
)
@click.option(
    "--also",
    type=Path,
    multiple=True,
    metavar="FILE",
    help="Move this file in the same way. Repeat it for several. For many files, give a folder of files with the "
    "same names, or a name with {stem} in it.",
)
@click.option("--also-units", metavar="UNIT", help="The length unit of the files of --also, such as mm.")
@takes_a_body
@json_option
@plot_option
@rows_option
@jobs_option
@scheduler_option
@force_option
def orient(
    files: Sequence[Path],
    output: Path | None,
    axes: str,
    up: str | None,
    rest: int | None,
    box: bool,
    also: Sequence[Path],
    also_units: str | None,
    options: LoadOptions,
    json: bool,
    plot: Path | None,
    rows: Path | None,
    jobs: int | None,
    scheduler: str | None,
    force: bool,
) -> None:
    """Rotate a body into a standard pose, lay it on a table, or fit it in a box.

    The standard pose has the long axis on x and the short axis on z. With --drop-strays, the pose is found without the
    outliers, but all the points are saved.

    \b
    Examples:
      inertia orient scan.ply -o posed.ply
      inertia orient part.stl --rest -o resting.stl
    """
    from inertia.workflows.companions import companion_targets
    from inertia.workflows.posing import orient_file

    pose: dict[str, Any] = {"axes": axes, "up": up, "rest": rest, "box": box, "also_units": also_units}
    settings = vars(options) | pose
    if is_batch(files, rows, scheduler):
        from inertia.workflows.batch.orient import layout_of, orient_files

        refuse_for_many(plot=plot)
        results = orient_files(
            files, output, rows=rows, jobs=jobs, scheduler=scheduler, also=also, overwrite=force, **settings
        )
        finish(results, layout_of(rest, box, bool(also)), rows, json)
    (file,) = files
    target = InFolder(output / file.name) if output is not None and output.is_dir() else output
    others = companion_targets(file, target, also)
    inputs = [file, *others]
    check_outputs(target, *others.values(), (plot, FIGURE), inputs=inputs, overwrite=force)
    moved = orient_file(file, target, also=others, overwrite=force, **settings)
    if plot is not None:
        from inertia.plot.poses import box_figure, orientation_figure, resting_figure
        from inertia.plot.style import save_figure

        if moved.poses is not None:
            figure = resting_figure(moved.body, moved.poses, chosen=rest)
        else:
            figure = (box_figure if box else orientation_figure)(moved.body, moved.found.transform)
        save_figure(figure, plot, inputs=inputs, overwrite=force)
    show(moved, json)
