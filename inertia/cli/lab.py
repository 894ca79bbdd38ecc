"""`inertia lab`."""

import sys
from pathlib import Path

import click

from inertia.base.errors import InertiaError
from inertia.cli.options import FILE_HELP, force_option, takes_a_body
from inertia.formats.files import check_outputs
from inertia.workflows.options import LoadOptions


@click.command
@click.argument("file", type=Path, required=False, help=f"{FILE_HELP}  [default: only the built-in bodies]")
@takes_a_body
@click.option(
    "--output", "-o", type=Path, metavar="FILE", help="Save the page here.  [default: open it in the browser]"
)
@click.option("--title", default="Inertia lab", show_default=True, metavar="TEXT", help="The heading of the page.")
@force_option
def lab(file: Path | None, options: LoadOptions, output: Path | None, title: str, force: bool) -> None:
    """Make a web page on which students build a body and spin it.

    \b
    Example:
      inertia lab part.stl --units mm -o lab.html
    """
    import tempfile
    import webbrowser

    from inertia import load
    from inertia.plot import laboratory

    if file is None:
        options.refuse(list(vars(options)), "--{flag} describes a body's file; give a FILE, or leave it out")
    if output is None and not sys.stdout.isatty():
        raise InertiaError("the browser is opened only from a terminal; add -o lab.html to save the page")
    inputs = [file] if file else []
    check_outputs((output, laboratory.LAB), inputs=inputs, overwrite=force)
    body = load(file, **vars(options)) if file else None
    page = laboratory.lab(body, title=title, name=file.name if file else "")
    # The browser reads the page after this program has ended, so the temporary folder must stay.
    path = output or Path(tempfile.mkdtemp(prefix="inertia-")) / "lab.html"
    page.save(path, inputs=inputs, overwrite=force)
    if output is None and webbrowser.open(path.as_uri()):
        click.echo(f"Opened {path} in the browser. To keep the page, add -o lab.html.")
    else:
        click.echo(f"Saved {path}. Open it in a browser, or put it on a website.")
