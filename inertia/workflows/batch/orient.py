"""Canonical poses of many files."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from inertia.base.errors import InertiaError, naming
from inertia.formats.files import InFolder, StrPath, check_outputs
from inertia.poses.orient import Up
from inertia.workflows.batch.folder import earlier_outputs, prepare, targets_in
from inertia.workflows.batch.rows import RowLayout
from inertia.workflows.batch.run import run_batch
from inertia.workflows.batch.task import Row, Task
from inertia.workflows.companions import added_suffix, companions_of
from inertia.workflows.inputs import as_paths, find_bodies
from inertia.workflows.options import LoadOptions
from inertia.workflows.posing import check_pose_options, orient_file


def layout_of(rest: int | None = None, box: bool = False, also: bool = False) -> RowLayout:
    """The columns for one kind of pose."""
    own: tuple[str, ...] = ("free_axes", "close_calls")
    if box:
        own = ("size_long", "size_middle", "size_short", "volume")
    elif rest is not None:
        own = ("probability", "tipping_angle", "height", "rolls", "copies")

    def values(row: Row) -> list[Any]:
        cells = [*row["size"], row["volume"]] if box else [row[name] for name in own]
        others = row.get("also", [])
        cells.append([note for each in (row["body"], row, *others) for note in each["notes"]])
        cells += [[each["output"] or each["file"] for each in others]] * also
        texts = ("; ".join(cell) if isinstance(cell, list) else cell for cell in cells)
        return [row["output"], row["metres_per_unit"], *np.ravel(row["matrix"][:3]).tolist(), *texts]

    matrix = (f"matrix_{row}{column}" for row in range(3) for column in range(4))
    return RowLayout(("output", "metres_per_unit", *matrix, *own, "notes", *["also"] * also), values)


def orient_one(
    path: Path,
    target: Path | None,
    *,
    also: Sequence[tuple[Path, Path | None]] = (),
    recorded: Sequence[str] = (),
    **options: Any,
) -> Row:
    for output in filter(None, (target, *(output for _, output in also))):
        with naming(output.parent):
            output.parent.mkdir(parents=True, exist_ok=True)
    others: dict[StrPath, StrPath | None] = {file: output and InFolder(output, recorded) for file, output in also}
    row = orient_file(path, target and InFolder(target, recorded), also=others, **options).as_dict()
    del row["file"]
    return row


def orient_files(
    paths: StrPath | Iterable[StrPath],
    output: StrPath | None = None,
    *,
    rows: StrPath | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    axes: str = "xyz",
    up: Up = None,
    rest: int | None = None,
    box: bool = False,
    also: StrPath | Iterable[StrPath] = (),
    also_units: str | None = None,
    overwrite: bool = False,
    **options: Any,
) -> list[Row]:
    """Find the poses of many files on all cores, and write each file in its pose.

    The work runs in new processes, so a script must call this under ``if __name__ == "__main__":``.

    Parameters
    ----------
    paths : path or list of paths
        Files and folders. A folder is searched at every depth.
    output : str or Path, optional
        The folder to write in. Each file keeps its format, and its path below the folder that all the inputs share.
        By default only the poses are found.
    rows : str or Path, optional
        A .csv or .jsonl file to save the rows in. With it, an interrupted run resumes when you repeat the call.
    jobs : int, optional
        The number of processes. By default there is one for each core.
    scheduler : str, optional
        The address of a Dask scheduler, whose workers then do the work.
    axes : str, default "xyz"
        Where the long, middle and short axes go, as for `orient`.
    up : str or array_like of shape (3,), optional
        The axis that stays up, or the direction to turn to +z, as for `orient`.
    rest : int, optional
        Use this resting pose in place of the standard pose. The most likely one is number 1.
    box : bool, default False
        Use the pose of the tightest box. A mesh that encloses no solid is then read as a shell.
    also : path or list of paths, optional
        The files that move with each input: a folder that holds files with the same names, or a pattern such as
        "{stem}_collision.stl".
    also_units : str, optional
        The length unit of those files, such as "mm".
    overwrite : bool, default False
        Let the outputs replace any file but an input.
    **options
        How to read each file: ``units``, ``model`` and the other keywords of `load`.

    Returns
    -------
    list of dict
        One row for each file, with the keys "file", "status" and "message", as from `analyze_files`. A row that is
        "ok" also has the keys of ``orient_file(...).as_dict()``. Its "matrix" is in the file's own length unit.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = pathlib.Path(folder, "dumbbell.csv").write_text("x,y,z\\n0,0,0\\n40,0,0\\n")
    ...     [(row["status"], row["free_axes"]) for row in orient_files(folder, jobs=1)]
    [('ok', ['y', 'z'])]
    """
    check_pose_options(axes, up, rest, box, also_units)
    given, saved = as_paths(paths), None if rows is None else Path(rows)
    folder = None if output is None else Path(output).absolute()
    outputs = earlier_outputs(folder, saved)
    files = find_bodies(given, LoadOptions.of(options, "orient_files"), outputs=outputs, robots=not (folder or also))
    entries = as_paths(also)
    groups = _groups(given, files, entries)
    files = [*groups, *(file for others in groups.values() for file in others)]
    if entries:
        check_outputs(saved, inputs=files)
    targets: dict[Path, Path] = {}
    if folder is not None:
        prepare(folder, [*given, *entries], files)
        roots = [*given, *files[len(groups) :]]
        targets = targets_in(folder, roots, files, saved, lambda file: file.name + added_suffix(file))
    settings = {
        "axes": axes,
        "up": up,
        "rest": rest,
        "box": box,
        "also_units": also_units,
        "overwrite": overwrite,
        **options,
    }
    tasks = []
    for file, others in groups.items():
        pairs = tuple((other.absolute(), targets.get(other)) for other in others)
        tasks.append(Task(str(file), file.absolute(), orient_one, settings | {"also": pairs}, targets.get(file), pairs))
    layout = layout_of(rest, box, bool(entries))
    return run_batch(tasks, layout, rows=saved, jobs=jobs, scheduler=scheduler, overwrite=overwrite)


def _groups(given: Sequence[Path], files: Sequence[Path], also: Sequence[Path]) -> dict[Path, list[Path]]:
    """Each file that leads, with those that move with it."""
    if not also:
        return {file: [] for file in files}
    groups = {}
    for file in files:
        below = next((file.parent.relative_to(path) for path in given if path in file.parents), None)
        groups[file] = companions_of(file, also, below)
    following = {os.path.realpath(other) for others in groups.values() for other in others}
    groups = {file: others for file, others in groups.items() if os.path.realpath(file) not in following}
    if not groups:
        raise InertiaError("every file would follow another; with `also=`, name only those that follow")
    leaders: dict[str, Path] = {}
    for file, others in groups.items():
        for other in others:
            if (first := leaders.setdefault(os.path.realpath(other), file)) != file:
                raise InertiaError(
                    f"{other}: it cannot move with both {first} and {file}; give `also=` a folder of namesakes, "
                    'or a name such as "{stem}_collision.stl"'
                )
    return groups
