"""Running a batch from start, or from where it was interrupted, to its finished rows."""

import contextlib
from collections.abc import Generator, Sequence
from pathlib import Path

from inertia.base.errors import InertiaError
from inertia.base.progress import progress
from inertia.formats.files import remove_leftovers
from inertia.workflows.batch.journal import Journal
from inertia.workflows.batch.rows import RowLayout, check_rows, save_rows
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
    journal, inputs = None, [task.path for task in tasks]
    if rows is not None:
        check_rows(rows, layout, inputs=inputs, overwrite=overwrite)
        journal = Journal(rows)
    done = {task.name: row for task in tasks if journal and (row := journal.finished(task))}
    remaining = [journal.watched(task) if journal else task for task in tasks if task.name not in done]
    results = as_finished(remaining, jobs, scheduler, batch=tasks)
    try:
        with contextlib.closing(results), progress(f"{len(tasks):,} files", len(tasks)) as show:
            for task, row in results:
                done[task.name] = journal.record(task, row) if journal else row
                show(len(done))
    finally:
        remove_leftovers([task.target for task in tasks if task.target] + ([rows] if rows else []))
    ordered = [done[task.name] for task in tasks]
    if rows is not None and journal:
        save_rows(ordered, layout, rows, inputs=inputs, overwrite=overwrite)
        journal.remove()
    return ordered


def in_order(tasks: Sequence[Task], jobs: int | None, scheduler: str | None) -> Generator[Row, None, None]:
    """Each task's row, as soon as it and those before it are finished."""
    done: dict[str, Row] = {}
    with contextlib.closing(as_finished(tasks, jobs, scheduler, batch=tasks)) as results:
        for task in tasks:
            while task.name not in done:
                finished, row = next(results)
                done[finished.name] = row
            yield done.pop(task.name)


def as_finished(
    tasks: Sequence[Task], jobs: int | None, scheduler: str | None, *, batch: Sequence[Task]
) -> Generator[tuple[Task, Row], None, None]:
    """Each of these tasks of the `batch` with its row, from local processes or from a cluster."""
    if jobs is not None and (jobs < 1 or scheduler):
        raise InertiaError("`jobs=` counts local processes: give 1 or more, and leave it out with `scheduler=`")
    if scheduler:
        from inertia.workflows.batch.cluster import run_on_cluster

        return run_on_cluster(tasks, scheduler)
    from inertia.workflows.batch.local import backend_for, run_locally

    return run_locally(tasks, jobs, backend_for(batch, jobs))
