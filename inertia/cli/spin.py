"""`inertia spin`."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np
import typer

from inertia.base.arrays import Floats, finite_array
from inertia.base.errors import InertiaError, naming
from inertia.base.results import Result, Table, plain, vector
from inertia.cli.options import Columns, Density, Force, Json, Mass, ModelOption, Plot, UnitsOption, load_options, show
from inertia.cli.point import POINT_HELP, Point, point_of
from inertia.cli.robot_options import Arguments, Joints, Packages, robot_options
from inertia.formats.files import FIGURE, check_figure_name, check_outputs

if TYPE_CHECKING:
    from inertia.bodies.composite import MassProperties
    from inertia.motion.motion import Motion
    from inertia.motion.stability import Stability

Triple = tuple[float, float, float]

OptionalFile = Annotated[Path | None, typer.Argument(help="A mesh, or a table of point masses.", show_default=False)]
MomentsOption = Annotated[
    Triple | None, typer.Option(metavar="A B C", help="In place of a file: the principal moments about x, y and z.")
]
Axis = Annotated[
    str | None,
    typer.Option(metavar="smallest|middle|largest", help="The axis to spin about, by its moment.  [default: middle]"),
]
Rate = Annotated[float | None, typer.Option(help="The rate about that axis, in rad/s.  [default: 1]")]
Nudge = Annotated[float | None, typer.Option(help="Spin off that axis, as a share of the rate.  [default: 0.001]")]
Omega = Annotated[
    Triple | None, typer.Option(metavar="X Y Z", help="In place of --axis: ω in rad/s, in the body's coordinates.")
]
Duration = Annotated[float | None, typer.Option(help="In seconds.  [default: two periods of ω, which is four flips]")]
Samples = Annotated[int | None, typer.Option(help="The number of times.  [default: 1001 or more, by the duration]")]
Dissipation = Annotated[
    float | None,
    typer.Option(help="Internal friction, which keeps L and loses energy: a number from 0 to 1, such as 0.05."),
]
Pivot = Annotated[Point | None, typer.Option(metavar="X Y Z", help=f"The point that is held still. {POINT_HELP}")]
Gravity = Annotated[float | None, typer.Option(help="Such as 9.81, along the world's −z. It needs a --pivot.")]
Rotor = Annotated[
    Triple | None, typer.Option(metavar="X Y Z", help="The constant L of a wheel within, in the body's coordinates.")
]
Attitude = Annotated[
    Triple | None, typer.Option(metavar="PHI THETA PSI", help="Euler's z-x-z angles at time 0, in degrees.")
]
Animate = Annotated[Path | None, typer.Option(metavar="FILE", help="Save an animation, as GIF or MP4.")]
ThreeAxes = Annotated[bool, typer.Option("--three-axes", help="Animate spin about all three axes, side by side.")]
Frames = Annotated[
    int | None, typer.Option(help="Frames over the whole duration.  [default: 31 to a turn, for at most 64 turns]")
]
Csv = Annotated[Path | None, typer.Option("--csv", "--output", "-o", metavar="FILE", help="Save the motion as CSV.")]


@dataclass(frozen=True, eq=False, repr=False)
class SpinReport(Result):
    motion: "Motion"
    stability: "Stability | None"  # None with nothing turning, under gravity, and with a skew rotor
    dissipation: float = 0.0

    def tables(self) -> list[Table]:
        motion = self.motion
        body = motion.mass_properties
        axes = (body if motion.pivot is None else body.about(motion.pivot)).section("axes")
        tables = [axes, *(self.stability.tables() if self.stability else []), *motion.tables()]
        if motion.rotor is not None and not self.stability and not motion.gravity:
            tables.append(Table("", note="Stability is judged only for spin about a rotor along a principal axis."))
        if self.dissipation:
            last = self.motion.principal_omega[-1]
            rows = [("last ω, along the principal axes", vector(last, "rad/s", 1e-9 * math.hypot(*last)))]
            note = (
                "The verdicts above are for a rigid body. With dissipation, only the largest moment's axis is stable."
            )
            if motion.gravity or motion.rotor is not None:
                note = (
                    "The verdict above is for a rigid body, and may not survive dissipation." if self.stability else ""
                )
            tables.append(Table(f"Dissipation of {self.dissipation:g}", rows=rows, note=note))
        return tables

    def as_dict(self) -> dict[str, Any]:
        return self.motion.as_dict() | {"stability": plain(self.stability), "dissipation": self.dissipation}


def spin(
    file: OptionalFile = None,
    moments: MomentsOption = None,
    axis: Axis = None,
    rate: Rate = None,
    nudge: Nudge = None,
    omega: Omega = None,
    duration: Duration = None,
    samples: Samples = None,
    dissipation: Dissipation = None,
    attitude: Attitude = None,
    pivot: Pivot = None,
    gravity: Gravity = None,
    rotor: Rotor = None,
    units: UnitsOption = None,
    density: Density = None,
    mass: Mass = None,
    model: ModelOption = "solid",
    columns: Columns = None,
    joint: Joints = None,
    package: Packages = None,
    arg: Arguments = None,
    csv: Csv = None,
    json: Json = False,
    plot: Plot = None,
    animate: Animate = None,
    three_axes: ThreeAxes = False,
    frames: Frames = None,
    force: Force = False,
) -> None:
    """Spin a body, freely or as a top or with a rotor, and say which axes are stable."""
    import inertia
    from inertia.motion.stability import axes_with
    from inertia.motion.start import checked_gravity, default_times, driven_times, nudged_omega, settling_time
    from inertia.motion.top import held_at
    from inertia.workflows.motion_table import MOTION, write_csv

    choices = {"axis": axis, "rate": rate, "nudge": nudge}
    about_axis: dict[str, Any] = {name: value for name, value in choices.items() if value is not None}
    if omega is not None and about_axis:
        raise InertiaError(f"--omega is the whole spin, so --{next(iter(about_axis))} has no part; leave one out")
    inputs = [] if file is None else [file]
    check_figure_name(plot)
    check_outputs((csv, MOTION), (plot, FIGURE), (animate, FIGURE), inputs=inputs, overwrite=force)
    as_top = {"attitude": attitude, "pivot": pivot, "gravity": gravity, "rotor": rotor}
    _check_animation(animate, three_axes, frames, omega=omega, dissipation=dissipation, **as_top)

    options = load_options(units, density, mass, model, columns) | robot_options(joint, package, arg)
    body = _body(file, moments, options, held=pivot is not None)
    point = None if pivot is None else point_of(pivot, body, "--pivot")
    held, gravity = held_at(body.mass_properties, point), checked_gravity(gravity, point)
    weight = np.zeros(3) if point is None else gravity * body.mass * (body.center_of_mass - point)
    wheel = finite_array(rotor or (0, 0, 0), "--rotor")
    own_axis = weight if weight.any() else wheel
    if omega is not None:
        start = np.array(omega)
    elif own_axis.any():
        axes, index, _ = axes_with(held, own_axis)
        # Tied axes are turned to the top's own, so the nudged ω is carried over to them.
        start = held.principal_axes @ nudged_omega(held, **{"axis": index} | about_axis) @ axes
    else:
        start = nudged_omega(held, **about_axis)
    if own_axis.any():
        times = driven_times(
            held, finite_array(start, "omega"), math.hypot(*weight), wheel, dissipation or 0, duration, samples
        )
    else:
        span = settling_time(held, start, dissipation) if dissipation and duration is None else duration
        times = default_times(held, start, span, samples)
    if dissipation or point is not None or wheel.any():
        setting: dict[str, Any] = {"pivot": point, "gravity": gravity, "rotor": wheel if wheel.any() else None}
        motion = inertia.integrate_spin(
            body, start, times, attitude=_rotation(attitude), dissipation=dissipation or 0, **setting
        )
    else:
        motion = inertia.spin(body, start, times, attitude=_rotation(attitude))
    if animate is not None:
        from inertia.plot.animate import animate_axes, animate_spin

        if three_axes:
            about_axis.pop("axis", None)
            animation = animate_axes(body, **about_axis, duration=duration, frames=frames)
        else:
            animation = animate_spin(body, motion, frames=frames)
        animation.save(animate, inputs=inputs, overwrite=force)
    if csv is not None:
        write_csv(motion, csv, top=any(value is not None for value in as_top.values()), inputs=inputs, overwrite=force)
    if plot is not None:
        from inertia.plot.motion import motion_figure
        from inertia.plot.style import save_figure
        from inertia.plot.top import top_figure

        figure = top_figure(body, motion) if motion.gravity else motion_figure(motion)
        save_figure(figure, plot, inputs=inputs, overwrite=force)
    verdicts = None if weight.any() else _stability(held, start, None if omega else about_axis.get("rate", 1.0), wheel)
    show(SpinReport(motion, verdicts, dissipation or 0.0), json)


def _rotation(degrees: Triple | None) -> Any:
    if degrees is None:
        return None
    from scipy.spatial.transform import Rotation

    return Rotation.from_euler("ZXZ", finite_array(degrees, "--attitude"), degrees=True)


def _stability(body: "MassProperties", omega: Floats, rate: float | None, rotor: Floats) -> "Stability | None":
    """The verdicts at the rate that was asked for, or else at that of ω; None where there are none."""
    from inertia.motion.stability import SKEW, axes_with, stability

    if rotor.any():
        axes, index, skew = axes_with(body, rotor)
        if skew > SKEW:
            return None
        rate = float(omega @ axes[index]) if rate is None else rate
    rate = math.hypot(*omega) if rate is None else rate
    return stability(body, rate, rotor=rotor) if rate or rotor.any() else None


def _check_animation(path: Path | None, three_axes: bool, frames: int | None, **others: Any) -> None:
    if path is None:
        if three_axes or frames is not None:
            raise InertiaError(f"--{'three-axes' if three_axes else 'frames'} is for an animation; add --animate FILE")
        return
    from inertia.plot.movie import check_animation_name, check_frames

    check_animation_name(path)
    check_frames(frames)
    if three_axes and (given := [name for name, value in others.items() if value]):
        raise InertiaError(f"--three-axes shows free spin about each axis, so --{given[0]} has no part; leave one out")


def _body(file: Path | None, moments: Triple | None, options: dict[str, Any], *, held: bool) -> "MassProperties":
    import inertia
    from inertia.motion.top import top_of

    if file is not None and moments is None:
        body = inertia.load(file, **options)
        if not held:
            with naming(file):
                top_of(body.mass_properties)  # refuses a body that cannot spin
        return body
    if file is not None or moments is None:
        raise InertiaError("give one body: either a FILE, or --moments A B C")
    mass = options["mass"] if held else None  # only a pivot makes it matter
    unset = load_options(None, None, mass, "solid", None)
    if given := [name for name, value in options.items() if value != unset.get(name)]:
        flag = {"joints": "joint", "packages": "package", "arguments": "arg"}.get(given[0], given[0])
        raise InertiaError(f"--{flag} describes a file, and --moments are taken as they are; leave it out")
    return inertia.MassProperties.from_tensor(
        np.diag(finite_array(moments, "--moments")), 1.0 if mass is None else mass
    )
