"""`inertia align`."""

from pathlib import Path
from typing import Annotated

import typer

from inertia.cli.options import Force, Json, Plot, show, takes_a_body
from inertia.cli.orient import Output
from inertia.formats.files import FIGURE, check_outputs
from inertia.workflows.options import LoadOptions

Moving = Annotated[Path, typer.Argument(help="The mesh, points or robot to move.", show_default=False)]
Fixed = Annotated[Path, typer.Argument(help="The copy to lay it on.", show_default=False)]
OneUnit = Annotated[str | None, typer.Option(metavar="UNIT", help="As --units, for that file alone.")]
Tolerance = Annotated[float, typer.Option(help="The largest distance between same shapes, as a share of their size.")]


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
    """Find the rigid motion that lays one copy of a shape on another, and say how well it fits."""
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
