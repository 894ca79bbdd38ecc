"""The `inertia` command: its subcommands, and how it fails."""

import atexit
import gc
import io
import os
import re
import sys
from collections.abc import Sequence
from contextlib import suppress

import click

from inertia import __version__
from inertia.base.errors import InertiaError, as_flags
from inertia.base.results import printable
from inertia.cli import align, analyze, audit, demo, export, fill, fit, lab, orient, pca, spin
from inertia.kernels import switch

# Their modules import the library only when a command runs.
COMMANDS = (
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


class Commands(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Click would sort them by name, and cut each summary to one line."""
        with formatter.section("Commands"):
            formatter.write_dl([(name, each.get_short_help_str(limit=200)) for name, each in self.commands.items()])


@click.group(
    cls=Commands,
    commands=COMMANDS,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, message="inertia %(version)s", help="Show the version.")
@click.pass_context
def app(context: click.Context) -> None:
    """Find the mass properties of point masses or a mesh, compare them with PCA, and see how the body spins.

    Start with `inertia demo`. For the options of a command and an example, run `inertia COMMAND --help`.
    """
    if context.invoked_subcommand is None:
        click.echo(context.get_help())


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
    try:
        return app(arguments, prog_name="inertia", standalone_mode=False) or 0
    except click.Abort as error:
        if isinstance(error.__cause__, EOFError):  # click takes it for the end of a prompt, and we have none
            raise
        return 130  # as a shell reports Ctrl-C
    except InertiaError as error:
        message = as_flags(str(error))
    except click.ClickException as error:
        message = f"{error.format_message().rstrip('.')}; see --help"
    except MemoryError:
        message = "there is not enough memory for this input"
    except OSError as error:  # click itself ends quietly on a closed pipe
        message = f"{error.filename or 'the output could not be written'}: {error.strerror or error}"
    with suppress(OSError):
        click.echo("inertia: " + printable(re.sub(r"\s*\n\s*", " ", message)), err=True)
    _drop_unwritable_output()
    return 2
