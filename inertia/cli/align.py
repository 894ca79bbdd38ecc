"""`inertia align`."""

from pathlib import Path

import click

from inertia.cli.options import force_option, json_option, plot_option, show, takes_a_body
from inertia.formats.files import FIGURE, check_outputs
from inertia.workflows.options import LoadOptions


@click.command
@click.argument("moving", type=Path, help="The mesh, scan or robot to move.")
@click.argument("fixed", type=Path, help="The copy that stays where it is.")
@click.option("--output", "-o", type=Path, metavar="FILE", help="Save the moved copy, in the suffix's format.")
@click.option(
    "--tolerance",
    type=float,
    default=0.01,
    show_default=True,
    metavar="FRACTION",
    help="Call the shapes the same if they differ by less than this fraction of their size.",
)
@click.option("--moving-units", metavar="UNIT", help="The length unit of that file alone, such as mm.")
@click.option("--fixed-units", metavar="UNIT", help="The length unit of that file alone, such as mm.")
@takes_a_body
@json_option
@plot_option
@force_option
def align(
    moving: Path,
    fixed: Path,
    output: Path | None,
    tolerance: float,
    moving_units: str | None,
    fixed_units: str | None,
    options: LoadOptions,
    json: bool,
    plot: Path | None,
    force: bool,
) -> None:
    """Move one copy of a shape onto another, and say how well they fit.

    Options such as --units apply to both files. If only one file is a robot, each file takes the options that suit it.

    \b
    Example:
      inertia align scan.ply part.stl -o aligned.ply
    """
    from inertia.workflows.posing import align_files

    check_outputs(output, (plot, FIGURE), inputs=[moving, fixed], overwrite=force)
    moved = align_files(
        moving,
        fixed,
        output,
        moving_units=moving_units,
        fixed_units=fixed_units,
        tolerance=tolerance,
        overwrite=force,
        **vars(options),
    )
    if plot is not None:
        from inertia.plot.poses import alignment_figure
        from inertia.plot.style import save_figure

        assert moved.fixed is not None
        save_figure(
            alignment_figure(moved.body, moved.fixed, moved.found.transform),
            plot,
            inputs=[moving, fixed],
            overwrite=force,
        )
    show(moved, json)
