"""Mass properties of many files."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from inertia.analysis.compare import compare
from inertia.export.loadable import ENTRIES, MOMENTS_FIRST
from inertia.formats.files import StrPath
from inertia.mass.principal import AXIS_NAMES
from inertia.workflows.batch.rows import RowLayout, earlier_rows
from inertia.workflows.batch.run import run_batch
from inertia.workflows.batch.task import Row, Task
from inertia.workflows.inputs import find_bodies
from inertia.workflows.load import read_body
from inertia.workflows.options import LoadOptions


def _values(row: Row) -> list[Any]:
    units = row["units"]
    return [
        units["length"],
        "per unit density" if units["per_unit_density"] else units["mass"],
        row["mass"],
        *row["center_of_mass"],
        *(np.array(row["tensor"]).item(ENTRIES[name]) for name in MOMENTS_FIRST),
        *row["principal_moments"],
        *np.ravel(row["principal_axes"]).tolist(),
        row["symmetry"],
        row["coincide"],
        max(row["angles"]),
        "; ".join(repair["description"] for repair in row.get("repairs", ())),
        "; ".join(row["notes"]),
        row.get("volume"),
        row.get("area"),
        *(row.get("extents") or [None] * 3),
    ]


LAYOUT = RowLayout(
    (
        "length_unit", "mass_unit", "mass", "center_x", "center_y", "center_z", *MOMENTS_FIRST,
        *(f"moment_{name}" for name in AXIS_NAMES),
        *(f"axis_{name}_{coordinate}" for name in AXIS_NAMES for coordinate in "xyz"),
        "symmetry", "coincide", "largest_angle", "repairs", "notes",
        "volume", "area", *(f"extent_{name}" for name in AXIS_NAMES),
    ),
    _values,
)  # fmt: skip


def analyze_file(path: Path, target: None, *, pca_of: str, options: LoadOptions) -> Row:
    return compare(read_body(path, options)[0], pca_of).as_dict()


def analyze_files(
    paths: StrPath | Iterable[StrPath],
    *,
    rows: StrPath | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    pca_of: str = "mass",
    overwrite: bool = False,
    **options: Any,
) -> list[Row]:
    """One dict for each file among these files and folders: its "file", "status" and "message", and its comparison.

    `options` are those of `load`. `rows` names a .csv or .jsonl file to save them in, which also lets an
    interrupted run resume. The work runs on `jobs` new processes (all cores by default), so a script must call
    this under `if __name__ == "__main__"`; or on the Dask cluster at `scheduler`. `overwrite` lets the outputs
    replace any file but an input.
    """
    reading, output = LoadOptions(**options), None if rows is None else Path(rows)
    files = find_bodies(paths, reading, outputs=earlier_rows(output))
    tasks = [Task(str(file), file.absolute(), analyze_file, {"pca_of": pca_of, "options": reading}) for file in files]
    return run_batch(tasks, LAYOUT, rows=output, jobs=jobs, scheduler=scheduler, overwrite=overwrite)
