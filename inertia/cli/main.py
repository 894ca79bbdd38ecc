"""The `inertia` command: its subcommands, and how it fails."""

import atexit
import gc
import io
import os
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

import typer

from inertia.base.errors import InertiaError, as_flags
from inertia.base.results import printable
from inertia.cli import align, analyze, audit, demo, export, fill, fit, lab, orient, pca, spin
from inertia.cli.options import Command
from inertia.kernels import switch

# Their modules import the library only when a command runs.
COMMANDS: dict[str, Callable[..., None]] = {
    command.__name__: command
    for command in (
        analyze.analyze,
        spin.spin,
        lab.lab,
        fit.fit,
        pca.pca,
        orient.orient,
        align.align,
        export.export,
        audit.audit,
        fill.fill,
        demo.demo,
    )
}


def build_app(commands: Iterable[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback(invoke_without_command=True)(_root)
    for name in commands:
        summary = (COMMANDS[name].__doc__ or "").split("\n\n")[0]  # typer would cut it to one line
        app.command(name, cls=orient.OrientCommand if name == "orient" else Command, short_help=summary)(COMMANDS[name])
    return app


def _root(context: typer.Context, version: bool = typer.Option(False, "--version", help="Show the version.")) -> None:
    """Find the mass properties of point masses or a mesh, compare them with PCA, and see how the body spins.

    Start with `inertia demo`. For the options of a command and an example, run `inertia COMMAND --help`.
    """
    if version:
        from importlib import metadata

        typer.echo(f"inertia {metadata.version('inertia')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        typer.echo(context.get_help())


def _drop_unwritable_output() -> None:
    """Python would try to write it again as it exits, and complain."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status, which is 2 for bad input."""
    if arguments is None:  # the process is ours, and short
        switch.stake = switch.COMMAND_STAKE
        # Searching the imported modules for garbage, as they load and at the exit, takes a fifth of a small command.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    app = build_app([name for name in COMMANDS if arguments[:1] == [name]] or COMMANDS)
    try:
        return app(arguments, prog_name="inertia", standalone_mode=False) or 0
    except InertiaError as error:
        message = as_flags(str(error))
    except typer.TyperException as error:
        message = f"{error.format_message().rstrip('.')}; see --help"
    except MemoryError:
        message = "there is not enough memory for this input"
    except OSError as error:  # typer itself ends quietly on a closed pipe
        message = f"{error.filename or 'the output could not be written'}: {error.strerror or error}"
    with suppress(OSError):
        typer.echo("inertia: " + printable(re.sub(r"\s*\n\s*", " ", message)), err=True)
    _drop_unwritable_output()
    return 2
