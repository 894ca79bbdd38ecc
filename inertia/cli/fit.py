"""`inertia fit`."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from inertia.base.arrays import finite_array
from inertia.base.errors import InertiaError
from inertia.base.results import Result, Table, matrix, number, plain
from inertia.base.units import METRES_PER_UNIT, Units, unit_size
from inertia.cli.options import Density, Force, Json, Mass, ModelOption, Plot, load_options, show
from inertia.formats.files import FIGURE, check_figure_name, check_outputs

if TYPE_CHECKING:
    from inertia.bodies.composite import MassProperties
    from inertia.gyroscope.model import ModelComparison
    from inertia.gyroscope.result import SpinFit

Logs = Annotated[list[Path], typer.Argument(help="Gyroscope logs of one body: tables, or an app's zip.")]
From = Annotated[float | None, typer.Option("--from", help="Where the flight starts, in s.  [default: found]")]
To = Annotated[float | None, typer.Option("--to", help="Where it ends.  [default: found]")]
LogUnits = Annotated[
    str | None,
    typer.Option("--units", metavar="UNITS", help="Of the log's times and rates, and of the model: ms,deg/s,mm."),
]
LogColumns = Annotated[
    str | None, typer.Option("--columns", metavar="NAMES", help="The log's columns in order, such as t,x,y,z.")
]
Box = Annotated[
    tuple[float, float, float] | None,
    typer.Option(metavar="X Y Z", help="Compare with a uniform box of this size along the sensor's axes, in m."),
]
MeshOption = Annotated[
    Path | None, typer.Option("--mesh", metavar="FILE", help="Compare with a mesh, or a table of point masses.")
]
Moment = Annotated[float | None, typer.Option(help="One known moment, in kg·m², which gives the whole tensor.")]
About = Annotated[
    str | None,
    typer.Option(metavar="AXIS", help="That moment's axis: smallest, middle, largest, x, y or z.  [default: largest]"),
]
Output = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="FILE", help="Export that body, as .urdf, .sdf, .mjcf or .usda."),
]
Report = Annotated[Path | None, typer.Option(metavar="FILE", help="Save the tables and figures as one HTML page.")]


@dataclass(frozen=True, eq=False, repr=False)
class FitReport(Result):
    fit: "SpinFit"
    model: "ModelComparison | None"
    body: "MassProperties | None"
    weighed: bool

    def tables(self) -> list[Table]:
        tables = self.fit.tables() + (self.model.tables() if self.model else [])
        if self.body:
            moments = " ".join(map(number, self.body.principal_moments))
            rows = [
                ("tensor [kg·m²]", matrix(self.body.tensor, 4)),
                ("to spin it", f"inertia spin --moments {moments}"),
            ]
            tables.append(Table("The body with the known moment, in the sensor's frame", rows=rows))
        return tables

    def as_dict(self) -> dict[str, Any]:
        body = plain(self.body)
        if body and not self.weighed:
            body |= {"mass": None, "radii_of_gyration": None}
        return self.fit.as_dict() | {"model": plain(self.model), "body": body}


def fit(
    files: Logs,
    start: From = None,
    end: To = None,
    units: LogUnits = None,
    columns: LogColumns = None,
    box: Box = None,
    mesh: MeshOption = None,
    density: Density = None,
    mass: Mass = None,
    model: ModelOption = "solid",
    moment: Moment = None,
    about: About = None,
    output: Output = None,
    json: Json = False,
    plot: Plot = None,
    report: Report = None,
    force: Force = False,
) -> None:
    """Measure a tossed body's moments from its gyroscope's log."""
    import inertia

    if mesh is not None and box is not None:
        raise InertiaError("give one model: either --mesh FILE, or --box X Y Z")
    if mesh is None and (density or model != "solid"):
        raise InertiaError(f"--{'density' if density else 'model'} describes a mesh; add --mesh FILE, or leave it out")
    if moment is None and about is not None:
        raise InertiaError("--about names the axis of a known moment; add --moment")
    if output is not None and (moment is None or mass is None):
        raise InertiaError("free spin gives only ratios, so a body to export needs --moment (kg·m²) and --mass (kg)")
    inputs = [*files, *filter(None, [mesh])]
    check_figure_name(plot)
    page = None
    if report is not None:
        from inertia.plot.fit_report import FIT_REPORT, check_fit_report, write_fit_report

        check_fit_report(report)
        page = (report, FIT_REPORT)
    check_outputs((plot, FIGURE), page, output, inputs=inputs, overwrite=force)

    names = (units or "").split(",")
    length = next((name for name in names if name.strip() != "ms" and unit_size(name, METRES_PER_UNIT)), None)
    log_units = ",".join(name for name in names if name != length)
    recordings = [inertia.load_recording(file, units=log_units, columns=columns) for file in files]
    predicted = None if box is None else _box(box, length, mass)
    if mesh is not None:
        predicted = inertia.load(mesh, **load_options(length, density, mass, model, None))
    result = inertia.fit_spin(recordings, start=start, end=end)
    comparison = None if predicted is None else result.compare(predicted)
    body = None if moment is None else result.body(moment, about or "largest", mass=1 if mass is None else mass)
    whole = FitReport(result, comparison, body, mass is not None)

    if output is not None:
        from inertia.export.file import WRITERS, chosen_format, save_export

        to = chosen_format(output.suffix[1:], output)
        text = WRITERS[to](body, whole=True, name=output.stem)
        save_export(text, output, to, whole=True, inputs=inputs, overwrite=force)
    if plot is not None:
        inertia.plot.save_figure(inertia.plot.fit_figure(result), plot, inputs=inputs, overwrite=force)
    if report is not None:
        write_fit_report(result, report, tables=whole.tables(), inputs=inputs, overwrite=force)
    show(whole, json)


def _box(size: tuple[float, float, float], length: str | None, mass: float | None) -> "MassProperties":
    from inertia.bodies.composite import MassProperties
    from inertia.shapes import box

    metres = finite_array(size, "--box") * (unit_size(length or "m", METRES_PER_UNIT) or 1)
    properties = box(metres, mass=1 if mass is None else mass)
    return replace(
        MassProperties.from_tensor(properties.tensor, properties.mass),
        units=Units("m", "unknown" if mass is None else "kg"),
    )
