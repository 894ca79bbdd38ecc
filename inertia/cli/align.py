"""`inertia align`."""

from pathlib import Path
from typing import Annotated

import typer

from inertia.cli.options import Force, Json, Plot, show, takes_a_body
from inertia.formats.files import FIGURE, check_outputs
from inertia.workflows.options import LoadOptions

Moving = Annotated[Path, typer.Argument(metavar="MOVING", help="The mesh, scan or robot to move.")]
Fixed = Annotated[Path, typer.Argument(metavar="FIXED", help="The copy that stays where it is.")]
Output = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="FILE", help="Save the moved copy, in the suffix's format.")
]
OneUnit = Annotated[str | None, typer.Option(metavar="UNIT", help="The length unit of that file alone, such as mm.")]
Tolerance = Annotated[
    float,
    typer.Option(
        metavar="FRACTION", help="Call the shapes the same if they differ by less than this fraction of their size."
    ),
]


@takes_a_body
def align(
    moving: Moving,
    fixed: Fixed,
    output: Output = None,
    tolerance: Tolerance = 0.01,
    moving_units: OneUnit = None,
    fixed_units: OneUnit = None,
    *,
    options: LoadOptions,
    json: Json = False,
    plot: Plot = None,
    force: Force = False,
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
