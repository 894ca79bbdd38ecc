"""`inertia analyze`."""

from typing import Annotated

import typer

from inertia.cli.options import Columns, Density, File, Json, Mass, Model, Plot, UnitsOption, load_options, show

PcaOf = Annotated[
    str, typer.Option(metavar="mass|positions", help="Weigh PCA by the mass, or take the bare points or vertices.")
]


def analyze(
    file: File,
    units: UnitsOption = None,
    density: Density = None,
    mass: Mass = None,
    model: Model = "solid",
    columns: Columns = None,
    pca_of: PcaOf = "mass",
    json: Json = False,
    plot: Plot = None,
) -> None:
    """Print a body's mass properties, with PCA and the inertia tensor side by side."""
    from inertia import compare, load

    comparison = compare(load(file, **load_options(units, density, mass, model, columns)), pca_of)
    if plot is not None:
        from inertia.plot.body import comparison_figure
        from inertia.plot.style import save_figure

        save_figure(comparison_figure(comparison), plot, inputs=[file])
    show(comparison, json)
