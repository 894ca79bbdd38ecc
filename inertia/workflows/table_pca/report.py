"""The components of a table's columns, with notes on them, and its scores as a file."""

import csv
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from inertia.analysis.pca.columns import row_blocks
from inertia.analysis.pca.decompose import PCA, pca
from inertia.base.results import Result, Table
from inertia.formats.files import Kind, StrPath, spreadsheet_text, writing
from inertia.workflows.table_pca.dataset import Dataset

# Any labels, then the components. The line ends in CR LF on every system.
SCORES = Kind.headed(
    "a table of scores that inertia wrote", r'(?:(?:[^",\r\n]+|(?:"[^"]*")+),)*PC1(?:,PC\d+)*\r\n', ".csv", ".txt", ""
)
_PLAIN_NUMBER = re.compile(r"-?[0-9]+([.,][0-9]+)?")
# A column is a whole component with this share of its axis, and owes that to its scale with this many times the
# others' mean variance.
_WHOLE_AXIS, _LARGER_VARIANCE = 0.9, 9
_SPECTRUM_CELLS = 2_000_000  # up to this size, a figure also finds the components beyond the cutoff


@dataclass(frozen=True, eq=False, repr=False)
class PCAReport(Result):
    result: PCA  # of the dataset's values, which are measured from its origin
    dataset: Dataset
    settings: dict[str, Any]  # the keywords of `pca`

    @classmethod
    def of(cls, dataset: Dataset, **settings: Any) -> "PCAReport":
        result = pca(dataset.values, weights=dataset.weights, **settings)
        return cls(replace(result, columns=dataset.names), dataset, settings)

    @property
    def shown(self) -> PCA:
        """With the mean in the file's own numbers."""
        return replace(self.result, mean=self.result.mean + self.dataset.origin)

    def for_figure(self) -> PCA:
        """With the components beyond the cutoff, if that is cheap, and with any origin in the columns' names."""
        dataset, whole = self.dataset, self.result
        if self.settings["n_components"] is not None and dataset.values.size <= _SPECTRUM_CELLS:
            whole = self.of(dataset, **self.settings | {"n_components": None}).result
        starts = zip(dataset.names, dataset.origin, strict=True)
        return replace(whole, columns=tuple(f"{name} − {start:.0f}" if start else name for name, start in starts))

    @property
    def notes(self) -> list[str]:
        return [*self.dataset.notes, *_scale_notes(self.result)]

    def tables(self) -> list[Table]:
        return [*self.shown.tables(), Table("Notes", rows=[(note,) for note in self.notes])]

    def as_dict(self) -> dict[str, Any]:
        return self.shown.as_dict() | {
            "labels": list(self.dataset.label_names),
            "roles": [{"column": column, "role": role} for column, role in self.dataset.roles],
            "incomplete_rows": self.dataset.incomplete_rows,
            "notes": self.notes,
        }


def _scale_notes(result: PCA) -> list[str]:
    shares, first = result.axes[0] ** 2, result.variances[0]
    others = (result.total_variance - first) / max(len(shares) - 1, 1)
    if result.scale is not None or len(shares) < 2 or shares.max() < _WHOLE_AXIS or first <= _LARGER_VARIANCE * others:
        return []
    name = result.column_labels[shares.argmax()]
    return [
        f"PC1 is little else than {name!r}, whose numbers spread far more than the others; "
        "if the columns have different units, give --standardize"
    ]


def write_scores(result: PCA, dataset: Dataset, path: StrPath, *, inputs: Iterable[StrPath], overwrite: bool) -> None:
    """Write a CSV row for each of the table's: its labels, then its scores at full precision."""
    taken = set(result.component_labels)
    header = [_cell(f"{name} (label)" if name in taken else name) for name in dataset.label_names]
    with (
        writing(path, SCORES, inputs=inputs, overwrite=overwrite) as scratch,
        scratch.open("w", encoding="utf-8", newline="") as file,
    ):
        writer = csv.writer(file)
        writer.writerow(header + result.component_labels)
        for part in row_blocks(dataset.values):
            scores = (result.transform(dataset.values[part]) + 0.0).tolist()
            texts = dataset.labels[part].tolist()
            writer.writerows([*map(_cell, labels), *row] for labels, row in zip(texts, scores, strict=True))


def _cell(text: str) -> str:
    # A class such as -1 is no formula, and must read back as it was.
    return text if _PLAIN_NUMBER.fullmatch(text) else spreadsheet_text(text)
