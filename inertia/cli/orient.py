"""`inertia orient`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from inertia.cli.many import ROWS_HELP, Files, Jobs, Scheduler, finish, is_batch, refuse_for_many
from inertia.cli.options import Command, Force, Json, Plot, show, takes_a_body
from inertia.formats.files import FIGURE, InFolder, check_outputs
from inertia.workflows.options import LoadOptions

Output = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        metavar="PATH",
        help="Save the moved body, in the format of the suffix. For many files, give a folder. A robot cannot be "
        "saved.",
    ),
]
Rows = Annotated[Path | None, typer.Option(metavar="FILE", help=ROWS_HELP)]
Axes = Annotated[
    str, typer.Option(metavar="ORDER", help="Put the long, middle and short axes of the body on these coordinate axes.")
]
Up = Annotated[
    str | None,
    typer.Option(
        metavar="AXIS|X,Y,Z",
        help="Rotate only about this axis, such as y. With three numbers, rotate that direction to +z.",
    ),
]
Rest = Annotated[
    int | None,
    typer.Option(
        metavar="[N]", help="Lay the body on z = 0 in its most likely resting pose, or in the Nth most likely."
    ),
]
Box = Annotated[
    bool, typer.Option("--box", help="Centre the body's tightest box on the origin, with its sides along the axes.")
]
Also = Annotated[
    list[Path] | None,
    typer.Option(
        metavar="FILE",
        help="Move this file in the same way. Repeat it for several. For many files, give a folder of files with the "
        "same names, or a name with {stem} in it.",
    ),
]
AlsoUnits = Annotated[
    str | None, typer.Option(metavar="UNIT", help="The length unit of the files of --also, such as mm.")
]


class OrientCommand(Command):
    """Typer has no option whose value may be left out, as that of --rest may."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        words = zip(args, [*args[1:], ""], strict=False)
        filled = ["--rest=1" if word == "--rest" and not after.lstrip("-").isdigit() else word for word, after in words]
        return super().parse_args(ctx, filled)


@takes_a_body
def orient(
    files: Files,
    output: Output = None,
    axes: Axes = "xyz",
    up: Up = None,
    rest: Rest = None,
    box: Box = False,
    also: Also = None,
    also_units: AlsoUnits = None,
    *,
    options: LoadOptions,
    json: Json = False,
    plot: Plot = None,
    rows: Rows = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    force: Force = False,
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
            files, output, rows=rows, jobs=jobs, scheduler=scheduler, also=also or (), overwrite=force, **settings
        )
        finish(results, layout_of(rest, box, bool(also)), rows, json)
    (file,) = files
    target = InFolder(output / file.name) if output is not None and output.is_dir() else output
    others = companion_targets(file, target, also or ())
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
