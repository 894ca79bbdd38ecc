"""Running a batch from start, or from where it was interrupted, to its finished rows."""

import contextlib
from collections.abc import Sequence
from pathlib import Path

from inertia.base.errors import InertiaError
from inertia.base.progress import progress
from inertia.formats.files import check_outputs, remove_leftovers, writing
from inertia.workflows.batch.journal import Journal
from inertia.workflows.batch.rows import RowLayout, rows_kind, write_rows
from inertia.workflows.batch.task import Row, Task


def run_batch(
    tasks: Sequence[Task],
    layout: RowLayout,
    *,
    rows: Path | None,
    jobs: int | None,
    scheduler: str | None,
    overwrite: bool = False,
) -> list[Row]:
    """The tasks' rows, in the tasks' order. With a file for the `rows`, they are saved and the run can resume."""
    if jobs is not None and (jobs < 1 or scheduler):
        raise InertiaError("`jobs=` counts local processes: give 1 or more, and leave it out with `scheduler=`")
    journal = None
    if rows is not None:
        json_lines = rows.suffix.lower() != ".csv"
        kind, inputs = rows_kind(layout, json_lines=json_lines), [task.path for task in tasks]
        check_outputs((rows, kind), inputs=inputs, overwrite=overwrite)
        journal = Journal(rows)
    done = {task.name: row for task in tasks if journal and (row := journal.finished(task))}
    remaining = [journal.watched(task) if journal else task for task in tasks if task.name not in done]
    if scheduler:
        from inertia.workflows.batch.cluster import run_on_cluster

        results = run_on_cluster(remaining, scheduler)
    else:
        from inertia.workflows.batch.local import backend_for, run_locally

        results = run_locally(remaining, jobs, backend_for(tasks, jobs))
    try:
        with contextlib.closing(results), progress(f"{len(tasks):,} files", len(tasks)) as show:
            for task, row in results:
                done[task.name] = journal.record(task, row) if journal else row
                show(len(done))
    finally:
        remove_leftovers([task.target for task in tasks if task.target] + ([rows] if rows else []))
    ordered = [done[task.name] for task in tasks]
    if rows is not None and journal:
        with (
            writing(rows, kind, inputs=inputs, overwrite=overwrite) as scratch,
            scratch.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file,
        ):
            write_rows(ordered, layout, file, json_lines=json_lines)
        journal.remove()
    return ordered
