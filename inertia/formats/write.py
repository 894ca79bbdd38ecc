"""Writing a file again in a new pose."""

import importlib
from collections.abc import Sequence
from pathlib import Path

from numpy.typing import ArrayLike

from inertia.errors import InertiaError, naming
from inertia.files import StrPath, check_outputs
from inertia.formats.load import read_surface
from inertia.formats.writers.job import Job
from inertia.formats.writers.move import Move

MOVERS = {".stl": "stl.move_stl", ".obj": "obj.move_obj"}


def check_writable(source: StrPath, target: StrPath, *, units: str | None = None, overwrite: bool = False) -> None:
    """Refuse a pair of files that `write_moved` would, as far as a quick look tells."""
    check_outputs(target, inputs=() if overwrite else [source])
    if Path(target).suffix.lower() not in MOVERS or Path(source).suffix.lower() != Path(target).suffix.lower():
        raise InertiaError(f"{target}: this format cannot be written")


def write_moved(
    source: StrPath,
    target: StrPath,
    matrix: ArrayLike,
    *,
    units: str | None = None,
    columns: Sequence[str] | str | None = None,
    overwrite: bool = False,
) -> tuple[str, ...]:
    """Write `source` to `target`, moved by a 4 × 4 rigid motion in the source's own unit, and return notes."""
    job = Job(Path(source), Path(target), Move(matrix), units, columns)
    check_writable(source, target, units=units, overwrite=overwrite)
    with naming(source):
        module, function = MOVERS[job.source.suffix.lower()].split(".")
        data = getattr(importlib.import_module(f"inertia.formats.writers.{module}"), function)(
            job, read_surface(source)
        )
    return job.commit(data, overwrite=overwrite)
