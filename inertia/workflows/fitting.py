"""The job of `inertia fit`: measure a body from its logs, and set a model of it beside the result."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import inertia
from inertia.analysis.measures import measures_of
from inertia.base.arrays import Floats, finite_array
from inertia.base.results import Result, Table, matrix, number, plain
from inertia.base.units import METRES_PER_UNIT, Units, unit_size
from inertia.bodies.composite import MassProperties
from inertia.gyroscope.fit import fit_spin
from inertia.gyroscope.result import ModelComparison, SpinFit
from inertia.workflows.load import read_body
from inertia.workflows.options import LoadOptions
from inertia.workflows.recordings import load_recording


@dataclass(frozen=True, eq=False, repr=False)
class FitReport(Result):
    fit: SpinFit
    model: ModelComparison | None
    body: MassProperties | None
    weighed: bool
    model_name: str  # with its size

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


def fit_logs(
    logs: Sequence[Path],
    options: LoadOptions,
    *,
    units: str | None,
    columns: str | None,
    scale: float | None,
    sample_rate: float | None,
    start: float | None,
    end: float | None,
    mesh: Path | None,
    box: tuple[float, float, float] | None,
    moment: float | None,
    about: str,
) -> FitReport:
    """`options` describe the model. `units` lists the logs' units and the model's length unit, in any order."""
    names = (units or "").split(",")
    length = next((name for name in names if name.strip() != "ms" and unit_size(name, METRES_PER_UNIT)), None)
    log_units = ",".join(name for name in names if name != length)
    recordings = [
        load_recording(log, units=log_units, columns=columns, scale=scale, sample_rate=sample_rate) for log in logs
    ]
    weighed, mass = options.mass is not None, 1 if options.mass is None else options.mass
    model: MassProperties | None = None
    name = ""
    if mesh is not None:
        model = loaded = read_body(mesh, replace(options, units=length))[0]
        extents, name = measures_of(loaded, loaded.principal_axes).extents, str(mesh)
        if extents is not None:
            name += f", which measures {_size(extents, loaded.units)} along its principal axes"
    elif box is not None:
        metres = finite_array(box, "--box") * (unit_size(length or "m", METRES_PER_UNIT) or 1)
        uniform = MassProperties.from_tensor(inertia.shapes.box(metres, mass=mass).tensor, mass)
        model = uniform._with(units=Units("m", "kg" if weighed else "unknown"))
        name = f"a uniform box of {_size(metres, model.units)} along the sensor's x, y and z"
    fit = fit_spin(recordings, start=start, end=end)
    comparison = None if model is None else fit.compare(model)
    return FitReport(fit, comparison, None if moment is None else fit.body(moment, about, mass=mass), weighed, name)


def _size(sides: Floats, units: Units) -> str:
    return f"{' × '.join(number(side, digits=4) for side in sides)} {units.label(length=1) or 'units of its file'}"
