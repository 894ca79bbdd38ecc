"""`inertia fit`."""

from collections.abc import Sequence
from pathlib import Path

import click

from inertia.base.errors import InertiaError
from inertia.cli.many import files_argument
from inertia.cli.options import force_option, json_option, plot_option, show, takes_a_body
from inertia.formats.files import FIGURE, check_outputs
from inertia.workflows.options import FOR_GEOMETRY, FOR_ROBOTS, LoadOptions


@click.command
@files_argument(help="Gyroscope logs of one body. Each is a table, or the zip file or workbook of an app.")
@click.option(
    "--from",
    "start",
    type=float,
    metavar="SECONDS",
    help="The time at which the flight starts.  [default: found in the log]",
)
@click.option(
    "--to", "end", type=float, metavar="SECONDS", help="The time at which the flight ends.  [default: found in the log]"
)
@click.option(
    "--units",
    metavar="UNITS",
    help="The units of the log's times and rates, and the length unit of the model, as in ms,deg/s,mm.",
)
@click.option("--columns", metavar="NAMES", help="Name the log's columns in order, such as t,x,y,z.")
@click.option(
    "--scale",
    type=float,
    metavar="FACTOR",
    help="Multiply the rates by this. For a log of raw counts, give the size of one count.",
)
@click.option(
    "--sample-rate", type=float, metavar="HZ", help="The number of rows per second, for a log with no time column."
)
@click.option(
    "--box",
    type=float,
    nargs=3,
    metavar="X Y Z",
    help="Compare with a uniform box that has these sides along the sensor's axes. They are in metres, unless "
    "--units names a length unit.",
)
@click.option(
    "--mesh",
    type=Path,
    metavar="FILE",
    help="Compare with a mesh, a table of point masses or a robot, in the sensor's frame.",
)
@takes_a_body
@click.option(
    "--moment",
    type=float,
    metavar="VALUE",
    help="One moment that you know, in kg·m². It turns the measured ratios into a tensor.",
)
@click.option(
    "--about", metavar="AXIS", help="The axis of --moment: smallest, middle, largest, x, y or z.  [default: largest]"
)
@click.option(
    "--output",
    "-o",
    type=Path,
    metavar="FILE",
    help="Export the measured body as .urdf, .sdf, .mjcf or .usda. This needs --moment and --mass.",
)
@json_option
@plot_option
@click.option("--report", type=Path, metavar="FILE", help="Save the tables and figures as one HTML page.")
@click.option("--title", metavar="TEXT", help="The title of the report.  [default: Measured spin]")
@force_option
def fit(
    files: Sequence[Path],
    start: float | None,
    end: float | None,
    units: str | None,
    columns: str | None,
    scale: float | None,
    sample_rate: float | None,
    box: tuple[float, float, float] | None,
    mesh: Path | None,
    options: LoadOptions,
    moment: float | None,
    about: str | None,
    output: Path | None,
    json: bool,
    plot: Path | None,
    report: Path | None,
    title: str | None,
    force: bool,
) -> None:
    """Measure the moments of a thrown body from the log of its gyroscope.

    The options --density, --model, --drop-strays, --joint, --package and --arg describe the file of --mesh.

    \b
    Example:
      inertia fit toss.csv --box 72 147 8 --units mm --mass 0.19
    """
    import inertia
    from inertia.workflows.fitting import fit_logs

    if mesh is not None and box is not None:
        raise InertiaError("give one model: either --mesh FILE, or --box X Y Z")
    if mesh is None:
        options.refuse(
            FOR_GEOMETRY + FOR_ROBOTS, "--{flag} describes a mesh or a robot; add --mesh FILE, or leave it out"
        )
    if moment is None and about is not None:
        raise InertiaError("--about names the axis of a known moment; add --moment")
    if output is not None and (moment is None or options.mass is None):
        raise InertiaError("free spin gives only ratios, so a body to export needs --moment (kg·m²) and --mass (kg)")
    if title is not None and report is None:
        raise InertiaError("--title is for a report; add --report FILE.html")
    inputs = [*files, *filter(None, [mesh])]
    page = None
    if report is not None:
        from inertia.plot.fit_report import DEFAULT_TITLE, FIT_REPORT, write_fit_report

        page = (report, FIT_REPORT)
    check_outputs((plot, FIGURE), page, output, inputs=inputs, overwrite=force)

    result = fit_logs(
        files, options, units=units, columns=columns, scale=scale, sample_rate=sample_rate, start=start, end=end,
        mesh=mesh, box=box, moment=moment, about=about or "largest",
    )  # fmt: skip
    if output is not None:
        from inertia.workflows.exporting import WRITERS, chosen_format, save_export

        to = chosen_format(output.suffix[1:], output)
        text = WRITERS[to](result.body, whole=True, name=output.stem)
        save_export(text, output, to, whole=True, inputs=inputs, overwrite=force)
    if plot is not None:
        inertia.plot.save_figure(inertia.plot.fit_figure(result.fit), plot, inputs=inputs, overwrite=force)
    if report is not None:
        write_fit_report(
            result.fit, report, title=title or DEFAULT_TITLE, model=result.model_name, tables=result.tables(),
            inputs=inputs, overwrite=force,
        )  # fmt: skip
    show(result, json)
