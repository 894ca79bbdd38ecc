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
    """Find the mass properties of many files, on all cores.

    The work runs in new processes, so a script must call this under ``if __name__ == "__main__":``.

    Parameters
    ----------
    paths : path or list of paths
        Files and folders. A folder is searched at every depth.
    rows : str or Path, optional
        A .csv or .jsonl file to save the rows in. With it, an interrupted run resumes when you repeat the call.
    jobs : int, optional
        The number of processes. By default there is one for each core.
    scheduler : str, optional
        The address of a Dask scheduler, whose workers then do the work.
    pca_of : str, default "mass"
        What the PCA is taken of, as for `compare`.
    overwrite : bool, default False
        Let `rows` replace any file but an input.
    **options
        How to read each file: ``units``, ``density`` and the other keywords of `load`.

    Returns
    -------
    list of dict
        One row for each file, in the order of the inputs. It has the keys "file", "status" and "message". The status
        is "ok", "refused" or "crashed". A row that is "ok" also has the keys of ``compare(body).as_dict()``.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = pathlib.Path(folder, "dumbbell.csv").write_text("x (cm),y (cm),mass (g)\\n0,0,300\\n40,0,200\\n")
    ...     [(row["status"], row["mass"]) for row in analyze_files(folder, jobs=1)]
    [('ok', 0.5)]
    """
    reading, output = LoadOptions.of(options, "analyze_files"), None if rows is None else Path(rows)
    files = find_bodies(paths, reading, outputs=earlier_rows(output))
    tasks = [Task(str(file), file.absolute(), analyze_file, {"pca_of": pca_of, "options": reading}) for file in files]
    return run_batch(tasks, LAYOUT, rows=output, jobs=jobs, scheduler=scheduler, overwrite=overwrite)
