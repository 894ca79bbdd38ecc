"""`inertia orient`."""

from pathlib import Path
from typing import Annotated

import typer

from inertia.cli.options import Columns, Density, File, Json, Model, Plot, UnitsOption, load_options, show
from inertia.files import check_figure_name, check_outputs

Output = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="FILE", help="Write the file in its new pose; the suffix gives the format."),
]
Axes = Annotated[str, typer.Option(metavar="ORDER", help="Where the long, middle and short axes go.")]
Up = Annotated[
    str | None,
    typer.Option(metavar="AXIS|X,Y,Z", help="Turn only about this axis, such as y; or turn this direction to +z."),
]


def orient(
    file: File,
    output: Output = None,
    axes: Axes = "xyz",
    up: Up = None,
    units: UnitsOption = None,
    density: Density = None,
    model: Model = "solid",
    columns: Columns = None,
    json: Json = False,
    plot: Plot = None,
) -> None:
    """Put a shape in its canonical pose: centred, with its long axis on x and its short one on z."""
    from inertia.formats.posing import orient_file

    check_figure_name(plot)
    check_outputs(output, plot, inputs=[file])
    moved = orient_file(file, output, axes=axes, up=up, **load_options(units, density, None, model, columns))
    if plot is not None:
        from inertia.plot.poses import orientation_figure
        from inertia.plot.style import save_figure

        save_figure(orientation_figure(moved.body, moved.found.transform), plot, inputs=[file])
    show(moved, json)
