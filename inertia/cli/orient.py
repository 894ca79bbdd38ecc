"""`inertia orient`."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from inertia.cli.many import ROWS_HELP, Files, Jobs, Scheduler, finish, is_batch, refuse_for_many
from inertia.cli.options import Force, Json, Plot, show, takes_a_body
from inertia.formats.files import FIGURE, InFolder, check_outputs
from inertia.workflows.options import LoadOptions

Output = Annotated[
    Path | None,
    typer.Option(
        "--output", "-o", metavar="PATH", help="Write it in its new pose, in the suffix's format; or a folder."
    ),
]
Rows = Annotated[Path | None, typer.Option(metavar="FILE", help=ROWS_HELP)]
Axes = Annotated[str, typer.Option(metavar="ORDER", help="Where the long, middle and short axes go.")]
Up = Annotated[
    str | None,
    typer.Option(metavar="AXIS|X,Y,Z", help="Turn only about this axis, such as y; or turn this direction to +z."),
]
Rest = Annotated[
    int | None, typer.Option(metavar="[N]", help="Lay it on z = 0 in its likeliest resting pose, or its Nth likeliest.")
]
Box = Annotated[bool, typer.Option("--box", help="Centre its tightest box, with the sides along the axes.")]
Also = Annotated[
    list[Path] | None,
    typer.Option(
        metavar="FILE", help="Give this file the same motion; or its namesake in this folder, or a name with {stem}."
    ),
]
AlsoUnits = Annotated[str | None, typer.Option(metavar="UNIT", help="The length unit of the files of --also.")]


class Command(TyperCommand):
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
    """Put a shape in its canonical pose, with its long axis on x and its short one on z; or at rest, or in a box."""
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
