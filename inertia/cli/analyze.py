"""`inertia analyze`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from inertia.base.errors import InertiaError
from inertia.base.results import Result, Table
from inertia.cli.many import (
    ROWS_HELP,
    bodies_argument,
    finish,
    is_batch,
    jobs_option,
    refuse_for_many,
    scheduler_option,
)
from inertia.cli.options import POINT_HELP, Point, force_option, json_option, plot_option, show, takes_a_body
from inertia.formats.files import FIGURE, check_outputs
from inertia.workflows.options import LoadOptions


@dataclass(frozen=True, eq=False, repr=False)
class WithAbout(Result):
    comparison: Result
    about: Result

    def tables(self) -> list[Table]:
        # One table of parts is enough, and it is the one about the point.
        return [table for table in self.comparison.tables() if table.key != "parts"] + self.about.tables()

    def as_dict(self) -> dict[str, Any]:
        return self.comparison.as_dict() | {"about": self.about.as_dict()}


@click.command
@bodies_argument
@takes_a_body
@click.option(
    "--pca-of",
    default="mass",
    show_default=True,
    metavar="mass|positions",
    help="Weight the PCA by the mass, or use only the positions of the points or vertices.",
)
@click.option(
    "--about", nargs=3, metavar="X Y Z", help=f"Also give the tensor and the axes about this point. {POINT_HELP}"
)
@json_option
@click.option("--latex", is_flag=True, help="Print the matrices as LaTeX.")
@click.option("--fractions", is_flag=True, help="Print LaTeX, and write numbers as fractions where that is exact.")
@plot_option
@click.option("--report", type=Path, metavar="FILE", help="Save a report with a 3-D view, as one HTML file.")
@click.option("--title", metavar="TEXT", help="The title of the report.  [default: the file's name]")
@click.option("--rows", "-o", type=Path, metavar="FILE", help=ROWS_HELP)
@jobs_option
@scheduler_option
@force_option
def analyze(
    files: Sequence[Path],
    options: LoadOptions,
    pca_of: str,
    about: Point | None,
    json: bool,
    latex: bool,
    fractions: bool,
    plot: Path | None,
    report: Path | None,
    title: str | None,
    rows: Path | None,
    jobs: int | None,
    scheduler: str | None,
    force: bool,
) -> None:
    """Print a body's mass properties, with PCA and the inertia tensor side by side.

    For many files or a folder, it prints one row for each file.

    \b
    Examples:
      inertia analyze part.stl --units mm --density pla
      inertia analyze parts/ --units mm --density steel -o rows.csv
    """
    from inertia import compare, load
    from inertia.workflows.typed_point import point_of

    if title is not None and report is None:
        raise InertiaError("--title is for a report; add --report FILE.html")
    if is_batch(files, rows, scheduler):
        from inertia.workflows.batch.analyze import LAYOUT, analyze_files

        refuse_for_many(about=about, latex=latex, fractions=fractions, plot=plot, report=report)
        results = analyze_files(
            files, rows=rows, jobs=jobs, scheduler=scheduler, pca_of=pca_of, overwrite=force, **vars(options)
        )
        finish(results, LAYOUT, rows, json)
    if json and (latex or fractions):
        raise InertiaError(f"--json and --{'latex' if latex else 'fractions'} both print the result; choose one")
    check_outputs((plot, FIGURE), report, inputs=files, overwrite=force)
    if report is not None:
        from inertia.plot.report import REPORT, write_report

        check_outputs((report, REPORT), inputs=files, overwrite=force)
    comparison = compare(load(files[0], **vars(options)), pca_of)
    held = None if about is None else comparison.body.about(point_of(about, comparison.body, "--about"))
    if report is not None:
        name = files[0].name
        write_report(comparison, report, title=title or name, about=held, source=name, inputs=files, overwrite=force)
    if plot is not None:
        from inertia.plot.body import comparison_figure
        from inertia.plot.style import save_figure

        save_figure(comparison_figure(comparison), plot, inputs=files, overwrite=force)
    if latex or fractions:
        from inertia.plot.latex import to_latex

        click.echo("\n".join(to_latex(each, fractions=fractions) for each in (comparison, held) if each))
    else:
        show(comparison if held is None else WithAbout(comparison, held), json)
