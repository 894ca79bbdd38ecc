"""`inertia pca`."""

from pathlib import Path
from typing import Annotated

import typer

from inertia.base.errors import InertiaError, naming
from inertia.cli.options import Force, Json, Plot, show
from inertia.formats.files import FIGURE, check_outputs

TableFile = Annotated[
    Path, typer.Argument(metavar="TABLE", help="A table with one row for each sample, as text, .xlsx or .npy.")
]
Components = Annotated[
    str | None,
    typer.Option(
        "--components",
        "-k",
        metavar="N|FRACTION",
        help="Keep N components, or enough to explain a fraction of the variance, such as 0.99 or 99%.",
    ),
]
Standardize = Annotated[bool, typer.Option("--standardize", help="Divide each column by its standard deviation.")]
Label = Annotated[
    list[str] | None,
    typer.Option(
        "--label",
        metavar="COLUMN",
        help="Treat this column, given by title or number, as a label and not as data. Repeat it for several.",
    ),
]
Variables = Annotated[
    list[str] | None, typer.Option("--columns", metavar="COLUMNS", help="Analyse only these columns, such as a,b,c.")
]
Weights = Annotated[str | None, typer.Option(metavar="COLUMN", help="Weight the rows by this column.")]
Ddof = Annotated[
    int | None,
    typer.Option(
        metavar="N", help="Divide the variances by the number of rows minus N.  [default: 1, or 0 with weights]"
    ),
]
Scores = Annotated[
    Path | None, typer.Option("--scores", "--csv", "--output", "-o", metavar="FILE", help="Save the scores as CSV.")
]
Solid = Annotated[bool, typer.Option("--3d", help="Plot three components, not two.")]
Biplot = Annotated[bool, typer.Option("--biplot", help="Add an arrow for each column to the plot.")]
Missing = Annotated[
    str | None,
    typer.Option(
        metavar="drop|mean",
        help="Drop the rows that have empty cells, or fill each such cell with the mean of its column.",
    ),
]
Transpose = Annotated[
    bool, typer.Option("--transpose", help="Read each column as a sample, and each row as a variable.")
]


def pca(
    table: TableFile,
    components: Components = None,
    standardize: Standardize = False,
    label: Label = None,
    columns: Variables = None,
    weights: Weights = None,
    missing: Missing = None,
    transpose: Transpose = False,
    ddof: Ddof = None,
    scores: Scores = None,
    json: Json = False,
    plot: Plot = None,
    solid: Solid = False,
    biplot: Biplot = False,
    force: Force = False,
) -> None:
    """Find the principal components of a table with any number of columns.

    \b
    Example:
      inertia pca samples.csv --standardize -k 95% --label batch -o scores.csv
    """
    from inertia.workflows.table_pca.dataset import read_dataset
    from inertia.workflows.table_pca.report import SCORES, PCAReport, write_scores

    cutoff = None if components is None else _count_or_share(components)
    if (solid or biplot) and plot is None:
        raise InertiaError(f"{'--3d' if solid else '--biplot'} describes the figure; add --plot FILE")
    check_outputs((scores, SCORES), (plot, FIGURE), inputs=[table], overwrite=force)
    dataset = read_dataset(
        table, labels=label or (), columns=columns or (), weights=weights, missing=missing, transpose=transpose
    )
    with naming(table):
        report = PCAReport.of(dataset, n_components=cutoff, ddof=ddof, standardize=standardize)
    if plot is not None:
        from inertia.plot.pca import pca_figure
        from inertia.plot.style import save_figure

        whole, kept = report.for_figure(), None if cutoff is None else report.result.n_components
        figure = pca_figure(
            whole, dataset.values, labels=dataset.classes, cutoff=kept, dimensions=3 if solid else 2, biplot=biplot
        )
        save_figure(figure, plot, inputs=[table], overwrite=force)
    if scores is not None:
        write_scores(report.result, dataset, scores, inputs=[table], overwrite=force)
    show(report, json)


def _count_or_share(text: str) -> float:
    text = text.strip()
    try:
        value = int(text) if text.isdecimal() else float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        value = 0
    if not (0 < value <= 1 or (text.isdecimal() and value > 0)):
        raise InertiaError(f"--components takes a count such as 3, or a share such as 0.99 or 99%, not {text!r}")
    return value
