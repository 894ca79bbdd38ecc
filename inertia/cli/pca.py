"""`inertia pca`."""

from collections.abc import Sequence
from pathlib import Path

import click

from inertia.base.errors import InertiaError, naming
from inertia.cli.options import force_option, json_option, plot_option, show
from inertia.formats.files import FIGURE, check_outputs


@click.command
@click.argument("table", type=Path, help="A table with one row for each sample, as text, .xlsx or .npy.")
@click.option(
    "--components",
    "-k",
    metavar="N|FRACTION",
    help="Keep N components, or enough to explain a fraction of the variance, such as 0.99 or 99%.",
)
@click.option("--standardize", is_flag=True, help="Divide each column by its standard deviation.")
@click.option(
    "--label",
    multiple=True,
    metavar="COLUMN",
    help="Treat this column, given by title or number, as a label and not as data. Repeat it for several.",
)
@click.option("--columns", multiple=True, metavar="COLUMNS", help="Analyse only these columns, such as a,b,c.")
@click.option("--weights", metavar="COLUMN", help="Weight the rows by this column.")
@click.option(
    "--missing",
    metavar="drop|mean",
    help="Drop the rows that have empty cells, or fill each such cell with the mean of its column.",
)
@click.option("--transpose", is_flag=True, help="Read each column as a sample, and each row as a variable.")
@click.option(
    "--ddof",
    type=int,
    metavar="N",
    help="Divide the variances by the number of rows minus N.  [default: 1, or 0 with weights]",
)
@click.option("--scores", "--csv", "--output", "-o", type=Path, metavar="FILE", help="Save the scores as CSV.")
@json_option
@plot_option
@click.option("--3d", "solid", is_flag=True, help="Plot three components, not two.")
@click.option("--biplot", is_flag=True, help="Add an arrow for each column to the plot.")
@force_option
def pca(
    table: Path,
    components: str | None,
    standardize: bool,
    label: Sequence[str],
    columns: Sequence[str],
    weights: str | None,
    missing: str | None,
    transpose: bool,
    ddof: int | None,
    scores: Path | None,
    json: bool,
    plot: Path | None,
    solid: bool,
    biplot: bool,
    force: bool,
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
    dataset = read_dataset(table, labels=label, columns=columns, weights=weights, missing=missing, transpose=transpose)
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
