"""`inertia pca`."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from inertia.base.errors import InertiaError, naming
from inertia.base.results import Result, Table
from inertia.cli.options import Force, Json, Plot, show
from inertia.formats.files import FIGURE, check_figure_name, check_outputs

if TYPE_CHECKING:
    from inertia.analysis.pca.decompose import PCA
    from inertia.workflows.dataset import Dataset

TableFile = Annotated[Path, typer.Argument(help="A row for each sample: text, .xlsx or .npy.", show_default=False)]
Components = Annotated[
    str | None,
    typer.Option("--components", "-k", metavar="N|SHARE", help="A count, or a share of the variance: 0.99 or 99%."),
]
Standardize = Annotated[bool, typer.Option("--standardize", help="Divide each column by its standard deviation.")]
Label = Annotated[
    list[str] | None,
    typer.Option("--label", metavar="COLUMN", help="An id or class, by title or number, to carry through. Repeatable."),
]
Variables = Annotated[
    list[str] | None, typer.Option("--columns", metavar="COLUMNS", help="Analyse only these, such as a,b,c.")
]
Weights = Annotated[str | None, typer.Option(metavar="COLUMN", help="Weight the rows by this column.")]
Ddof = Annotated[int | None, typer.Option(help="Divide by n minus this.  [default: 1, or 0 with weights]")]
Scores = Annotated[
    Path | None, typer.Option("--scores", "--csv", "--output", "-o", metavar="FILE", help="Save the scores as CSV.")
]
Solid = Annotated[bool, typer.Option("--3d", help="Plot three components, not two.")]
Biplot = Annotated[bool, typer.Option("--biplot", help="Add an arrow for each column to the plot.")]
Missing = Annotated[
    str | None, typer.Option(metavar="drop|mean", help="Drop the rows with gaps, or fill each with its column's mean.")
]
Transpose = Annotated[
    bool, typer.Option("--transpose", help="The samples are the columns, and the variables the rows.")
]

# A column is a whole component with this share of its axis, and owes that to its scale with this many times the
# others' mean variance.
_WHOLE_AXIS, _LARGER_VARIANCE = 0.9, 9
_SPECTRUM_CELLS = 2_000_000  # up to this size, a figure also finds the components beyond the cutoff


@dataclass(frozen=True, eq=False, repr=False)
class PCAReport(Result):
    result: "PCA"
    dataset: "Dataset"

    @property
    def notes(self) -> list[str]:
        return [*self.dataset.notes, *_scale_notes(self.result)]

    def tables(self) -> list[Table]:
        return [*self.result.tables(), Table("Notes", rows=[(note,) for note in self.notes])]

    def as_dict(self) -> dict[str, Any]:
        return self.result.as_dict() | {
            "labels": list(self.dataset.label_names),
            "roles": [{"column": column, "role": role} for column, role in self.dataset.roles],
            "incomplete_rows": self.dataset.incomplete_rows,
            "notes": self.notes,
        }


def _scale_notes(result: "PCA") -> list[str]:
    shares, first = result.axes[0] ** 2, result.variances[0]
    others = (result.total_variance - first) / max(len(shares) - 1, 1)
    if result.scale is not None or len(shares) < 2 or shares.max() < _WHOLE_AXIS or first <= _LARGER_VARIANCE * others:
        return []
    name = result.column_labels[shares.argmax()]
    return [
        f"PC1 is little else than {name!r}, whose numbers spread far more than the others; "
        "if the columns have different units, give --standardize"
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
    """Find the principal components of a table of any width."""
    import inertia
    from inertia.workflows.dataset import SCORES, read_dataset, write_scores

    cutoff = None if components is None else _count_or_share(components)
    if (solid or biplot) and plot is None:
        raise InertiaError(f"{'--3d' if solid else '--biplot'} describes the figure; add --plot FILE")
    if scores is not None and scores.suffix.lower() not in (".csv", ".txt", ""):
        raise InertiaError(f"{scores}: the scores are written as CSV; end the name in .csv")
    check_figure_name(plot)
    check_outputs((scores, SCORES), (plot, FIGURE), inputs=[table], overwrite=force)
    dataset = read_dataset(
        table, labels=label or (), columns=columns or (), weights=weights, missing=missing, transpose=transpose
    )

    def fit(n_components: float | None) -> "PCA":
        options: dict[str, Any] = {"weights": dataset.weights, "ddof": ddof, "standardize": standardize}
        with naming(table):
            return replace(inertia.pca(dataset.values, n_components=n_components, **options), columns=dataset.names)

    result = fit(cutoff)
    if plot is not None:
        from inertia.plot.pca import pca_figure
        from inertia.plot.style import save_figure

        whole = fit(None) if cutoff is not None and dataset.values.size <= _SPECTRUM_CELLS else result
        kept = None if cutoff is None else result.n_components
        starts = zip(dataset.names, dataset.origin, strict=True)
        whole = replace(whole, columns=tuple(f"{name} − {start:.0f}" if start else name for name, start in starts))
        figure = pca_figure(
            whole, dataset.values, labels=dataset.classes, cutoff=kept, dimensions=3 if solid else 2, biplot=biplot
        )
        save_figure(figure, plot, inputs=[table], overwrite=force)
    if scores is not None:
        write_scores(result, dataset, scores, inputs=[table], overwrite=force)
    show(PCAReport(replace(result, mean=result.mean + dataset.origin), dataset), json)


def _count_or_share(text: str) -> float:
    text = text.strip()
    try:
        value = int(text) if text.isdecimal() else float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        value = 0
    if not (0 < value <= 1 or (text.isdecimal() and value > 0)):
        raise InertiaError(f"--components takes a count such as 3, or a share such as 0.99 or 99%, not {text!r}")
    return value
