"""Simulators' models of many files."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from inertia.base.errors import naming
from inertia.export.collision import check_collision
from inertia.formats.files import InFolder, StrPath
from inertia.workflows.batch.folder import earlier_outputs, prepare, targets_in
from inertia.workflows.batch.rows import RowLayout
from inertia.workflows.batch.run import run_batch
from inertia.workflows.batch.task import Row, Task
from inertia.workflows.exporting import chosen_format, export_file
from inertia.workflows.inputs import as_paths, find_bodies
from inertia.workflows.options import LoadOptions

SUFFIXES = {"urdf": ".urdf", "sdf": ".sdf", "mjcf": ".xml", "usd": ".usda"}
LAYOUT = RowLayout(
    ("output", "format", "mass", "center_x", "center_y", "center_z", "notes"),
    lambda row: [row["output"], row["format"], row["mass"], *row["center_of_mass"], "; ".join(row["notes"])],
)


def export_one(path: Path, target: Path, *, to: str, recorded: Sequence[str] = (), **settings: Any) -> Row:
    with naming(target.parent):
        target.parent.mkdir(parents=True, exist_ok=True)
    _, body, notes = export_file(path, to=to, name=None, output=InFolder(target, recorded), **settings)
    numbers = {"mass": body.mass, "center_of_mass": body.center_of_mass.tolist()}
    return {"output": str(target), "format": to, **numbers, "notes": notes}


def export_files(
    paths: StrPath | Iterable[StrPath],
    output: StrPath,
    *,
    to: str,
    whole: bool = False,
    collision: str | None = None,
    rows: StrPath | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    overwrite: bool = False,
    **options: Any,
) -> list[Row]:
    """Write a simulator's file for each mesh or table among these files and folders.

    Parameters
    ----------
    paths : path or list of paths
        The files to export. A folder is searched at every depth.
    output : path
        The folder to write to. Each file is named after its input, with the format's suffix.
    to : {"urdf", "sdf", "mjcf", "usd"}
        The simulator's format. The suffixes are .urdf, .sdf, .xml and .usda.
    whole : bool
        If true, each file is a model that loads as it is. Otherwise it holds the inertial alone.
    collision : {"hull", "box", "parts"}, optional
        What a whole model collides as; see `to_urdf`.
    rows : path, optional
        A .csv or .jsonl file in which the rows are saved. With it, an interrupted run can resume.
    jobs, scheduler : optional
        They say where the work runs, as for `analyze_files`.
    overwrite : bool
        Whether to replace files that exist and differ. It is needed after a part has changed.
    **options
        They say how each file is read, as for `load`. A length unit, and a mass or a density, must be known.

    Returns
    -------
    list of dict
        There is a row for each input, with its "file", "status" and "message". If the status is "ok", it also has
        the "output", "format", "mass" in kg, "center_of_mass" in m, and "notes".

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     table = pathlib.Path(folder, "three.csv")
    ...     _ = table.write_text("x,y,z,mass\\n1,0,0,1\\n0,1,0,1\\n0,0,1,1\\n")
    ...     (row,) = export_files(table, pathlib.Path(folder, "models"), to="sdf", units="m")
    >>> pathlib.Path(row["output"]).name, row["mass"]
    ('three.sdf', 3.0)
    """
    to, reading = chosen_format(to, None), LoadOptions.of(options, "export_files")
    check_collision(collision, whole)
    given, folder, saved = as_paths(paths), Path(output).absolute(), None if rows is None else Path(rows)
    files = find_bodies(given, reading, outputs=earlier_outputs(folder, saved), robots=False)
    prepare(folder, given, files)
    targets = targets_in(folder, given, files, saved, lambda file: file.stem + SUFFIXES[to])
    settings = {"options": reading, "to": to, "whole": whole, "collision": collision, "overwrite": overwrite}
    tasks = [Task(str(file), file.absolute(), export_one, settings, target) for file, target in targets.items()]
    return run_batch(tasks, LAYOUT, rows=saved, jobs=jobs, scheduler=scheduler, overwrite=overwrite)
