"""Tasks on a Dask cluster whose workers see the same files under the same paths."""

from collections.abc import Generator, Sequence

from inertia.base.errors import InertiaError, require_extra
from inertia.workflows.batch.task import Row, Task, died, perform

CONNECT_SECONDS = 10
WORKER_SECONDS = 120


def run_on_cluster(tasks: Sequence[Task], scheduler: str) -> Generator[tuple[Task, Row], None, None]:
    """Each task with its row, as they finish. Dask itself reruns the work of a worker that is lost."""
    require_extra("distributed", "dask", "a cluster")
    import distributed

    try:
        client = distributed.Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InertiaError(f"no Dask scheduler answers at {scheduler}; check `scheduler=` ({error})") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=WORKER_SECONDS)
        except TimeoutError as error:
            raise InertiaError(f"the scheduler at {scheduler} has no workers; start one with `dask worker`") from error
        suspects = []
        futures = dict(zip(client.map(perform, tasks, pure=False), tasks, strict=True))
        try:
            for future in distributed.as_completed(futures, loop=client.loop):
                task = futures.pop(future)
                try:
                    yield task, future.result()
                except distributed.KilledWorker:
                    suspects.append(task)
            # Dask blames every task that a dying worker held. Alone, only the one at fault fails again.
            for task in suspects:
                try:
                    yield task, client.submit(perform, task, pure=False).result()
                except distributed.KilledWorker:
                    yield task, died(task)
        except Exception as error:
            raise InertiaError(
                f"the cluster at {scheduler} failed ({type(error).__name__}: {error}); check that it is up and that "
                "its workers have inertia installed, then run the same command to resume"
            ) from error
