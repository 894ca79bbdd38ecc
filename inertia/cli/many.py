"""What the commands share when they are given many files."""

import sys
from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import click

from inertia.base.errors import InertiaError
from inertia.cli.options import FILE_HELP

if TYPE_CHECKING:
    from inertia.workflows.batch.rows import RowLayout

files_argument = partial(click.argument, "files", type=Path, nargs=-1, required=True, metavar="FILE...")
bodies_argument = files_argument(help=f"{FILE_HELP} You can also give many files, or folders.")
jobs_option = click.option(
    "--jobs", "-j", type=int, metavar="N", help="Use this many processes for many files.  [default: all cores]"
)
scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Send the files to the Dask cluster whose scheduler has this address."
)
ROWS_HELP = "Save one row for each file, as .csv or .jsonl. An interrupted run can then resume."
rows_option = click.option("--rows", type=Path, metavar="FILE", help=ROWS_HELP)


def is_batch(files: Sequence[Path], *batch_options: object) -> bool:
    return len(files) > 1 or files[0].is_dir() or any(option is not None for option in batch_options)


def refuse_for_many(**options: object) -> None:
    for name, value in options.items():
        if value:
            raise InertiaError(f"--{name} is for one file, not for a batch; leave it out")


def finish(results: Sequence[dict[str, Any]], layout: "RowLayout", rows: Path | None, json: bool) -> NoReturn:
    """Print the rows unless they were saved, count them on stderr, and exit with 1 if any file has no answer."""
    from inertia.workflows.batch.rows import write_rows

    if rows is None:
        write_rows(results, layout, sys.stdout, json_lines=json)
        sys.stdout.flush()  # a full disk or a closed pipe shows now, not as Python exits
    counts = Counter(row["status"] for row in results)
    summary = ", ".join(f"{counts[status]:,} {status}" for status in ("ok", "refused", "crashed") if counts[status])
    click.echo(summary + ("" if rows is None else f"; saved {rows}"), err=True)
    raise click.exceptions.Exit(int(counts["ok"] < len(results)))
