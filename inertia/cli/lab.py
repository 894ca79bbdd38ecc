"""`inertia lab`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from inertia.base.errors import InertiaError
from inertia.cli.options import FILE_HELP, Force, takes_a_body
from inertia.formats.files import check_outputs
from inertia.workflows.options import LoadOptions

File = Annotated[Path | None, typer.Argument(metavar="FILE", help=f"{FILE_HELP}  [default: only the built-in bodies]")]
Output = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="FILE", help="Save the page here.  [default: open it in the browser]"),
]
Title = Annotated[str, typer.Option(metavar="TEXT", help="The heading of the page.")]


@takes_a_body
def lab(
    file: File = None,
    *,
    options: LoadOptions,
    output: Output = None,
    title: Title = "Inertia lab",
    force: Force = False,
) -> None:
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
        typer.echo(f"Opened {path} in the browser. To keep the page, add -o lab.html.")
    else:
        typer.echo(f"Saved {path}. Open it in a browser, or put it on a website.")
