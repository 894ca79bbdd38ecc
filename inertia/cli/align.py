"""`inertia align`."""

from pathlib import Path
from typing import Annotated

import typer

from inertia.cli.options import Columns, Density, Force, Json, ModelOption, Plot, UnitsOption, load_options, show
from inertia.cli.orient import Output
from inertia.formats.files import FIGURE, check_figure_name, check_outputs

Moving = Annotated[Path, typer.Argument(help="The mesh or points to move.", show_default=False)]
Fixed = Annotated[Path, typer.Argument(help="The copy to lay it on.", show_default=False)]
OneUnit = Annotated[str | None, typer.Option(metavar="UNIT", help="As --units, for that file alone.")]
Tolerance = Annotated[float, typer.Option(help="The largest distance between same shapes, as a share of their size.")]


def align(
    moving: Moving,
    fixed: Fixed,
    output: Output = None,
    tolerance: Tolerance = 0.01,
    units: UnitsOption = None,
    moving_units: OneUnit = None,
    fixed_units: OneUnit = None,
    density: Density = None,
    model: ModelOption = "solid",
    columns: Columns = None,
    json: Json = False,
    plot: Plot = None,
    force: Force = False,
) -> None:
    """Find the rigid motion that lays one copy of a shape on another, and say how well it fits."""
    from inertia.workflows.posing import align_files

    check_figure_name(plot)
    check_outputs(output, (plot, FIGURE), inputs=[moving, fixed], overwrite=force)
    options = load_options(units, density, None, model, columns)
    moved = align_files(
        moving,
        fixed,
        output,
        moving_units=moving_units,
        fixed_units=fixed_units,
        tolerance=tolerance,
        overwrite=force,
        **options,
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
