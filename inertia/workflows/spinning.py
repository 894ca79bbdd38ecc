"""The job of `inertia spin`: choose a start and the times, run the motion, judge its stability, and save it."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

import inertia
from inertia.base.arrays import Floats, finite_array
from inertia.base.errors import InertiaError, naming
from inertia.base.results import Result, Table, plain, vector
from inertia.bodies.composite import MassProperties
from inertia.formats.files import Kind, StrPath, writing
from inertia.motion.motion import Motion
from inertia.motion.stability import SKEW, Stability, axes_with, stability
from inertia.motion.start import checked_gravity, default_times, driven_times, nudged_omega, settling_time
from inertia.motion.top import held_at, top_of
from inertia.workflows.options import FOR_GEOMETRY, FOR_ROBOTS, LoadOptions
from inertia.workflows.typed_point import point_of

Triple = tuple[float, float, float]

MOTION_COLUMNS = (
    "time", "omega_x", "omega_y", "omega_z", "qx", "qy", "qz", "qw", "energy",
    "L_x", "L_y", "L_z", "world_L_x", "world_L_y", "world_L_z", "omega_momentum_angle",
)  # fmt: skip
TOP_COLUMNS = ("phi", "theta", "psi", "total_energy")
MOTION = Kind.headed(
    "a table of motion that inertia wrote", rf"{','.join(MOTION_COLUMNS)}(,{','.join(TOP_COLUMNS)})?\r?\n"
)
_ROWS_AT_ONCE = 10_000


@dataclass(frozen=True, eq=False, repr=False)
class SpinReport(Result):
    motion: Motion
    stability: Stability | None  # None with nothing turning, under gravity, and with a skew rotor
    dissipation: float = 0.0
    top: Result | None = None  # the working, for a symmetric top under gravity alone

    def tables(self) -> list[Table]:
        motion = self.motion
        body = motion.mass_properties
        axes = (body if motion.pivot is None else body.about(motion.pivot)).section("axes")
        tables = [axes, *(table for part in (self.stability, self.top, motion) if part for table in part.tables())]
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
        own = {"stability": self.stability, "dissipation": self.dissipation, "top": self.top}
        return self.motion.as_dict() | plain(own)


def body_to_spin(file: Path | None, moments: Triple | None, options: LoadOptions, *, held: bool) -> MassProperties:
    """The body in the file, or one with these principal moments. It is `held` if it stands on a pivot."""
    if file is not None and moments is None:
        body = inertia.load(file, **vars(options))
        if not held:
            with naming(file):
                top_of(body.mass_properties)  # refuses a body that cannot spin
        return body
    if file is not None or moments is None:
        raise InertiaError("give one body: either a FILE, or --moments A B C")
    unused = [*FOR_GEOMETRY, *FOR_ROBOTS, *["mass"] * (not held)]  # only a pivot makes the mass matter
    options.refuse(unused, "--{flag} describes a file, and --moments are taken as they are; leave it out")
    mass = 1.0 if options.mass is None else options.mass
    return MassProperties.from_tensor(np.diag(finite_array(moments, "--moments")), mass)


def spin_and_judge(
    body: MassProperties,
    omega: Triple | None,
    about_axis: dict[str, Any],
    duration: float | None,
    samples: int | None,
    dissipation: float,
    *,
    attitude: Triple | None,
    pivot: tuple[str, str, str] | None,
    gravity: float | None,
    rotor: Triple | None,
) -> SpinReport:
    """Start at `omega` or, without one, at `nudged_omega(**about_axis)`. The other arguments are the command's."""
    point = None if pivot is None else point_of(pivot, body, "--pivot")
    held, gravity = held_at(body.mass_properties, point), checked_gravity(gravity, point)
    weight = np.zeros(3) if point is None else gravity * body.mass * (body.center_of_mass - point)
    wheel = finite_array(rotor or (0, 0, 0), "--rotor")
    own_axis = weight if weight.any() else wheel
    if weight.any():
        about_axis = {"nudge": 0.0} | about_axis  # the weight sets a top moving
    start = _nudged(held, own_axis, about_axis) if omega is None else finite_array(omega, "omega")
    if own_axis.any():
        times = driven_times(held, start, math.hypot(*weight), wheel, dissipation, duration, samples)
    else:
        span = settling_time(held, start, dissipation) if dissipation and duration is None else duration
        times = default_times(held, start, span, samples)
    if dissipation or point is not None or wheel.any():
        setting: dict[str, Any] = {"pivot": point, "gravity": gravity, "rotor": wheel if wheel.any() else None}
        motion = inertia.integrate_spin(
            body, start, times, attitude=_rotation(attitude), dissipation=dissipation, **setting
        )
    else:
        motion = inertia.spin(body, start, times, attitude=_rotation(attitude))
    verdicts = None if weight.any() else _stability(held, start, None if omega else about_axis.get("rate", 1.0), wheel)
    top = None
    if weight.any() and not wheel.any() and not dissipation:
        from inertia.motion.heavy_top import top_started_as  # SciPy's solvers are slow to import

        top = top_started_as(motion)
    return SpinReport(motion, verdicts, dissipation, top)


def _nudged(body: MassProperties, own_axis: Floats, about_axis: dict[str, Any]) -> Floats:
    """A top or a body with a rotor spins about its `own_axis`, unless another is asked for."""
    if not own_axis.any():
        return nudged_omega(body, **about_axis)
    axes, index, _ = axes_with(body, own_axis)
    # Tied axes are turned to the top's own, so the nudged ω is carried over to them.
    return body.principal_axes @ nudged_omega(body, **{"axis": index} | about_axis) @ axes


def _rotation(degrees: Triple | None) -> Any:
    if degrees is None:
        return None
    from scipy.spatial.transform import Rotation

    return Rotation.from_euler("ZXZ", finite_array(degrees, "--attitude"), degrees=True)


def _stability(body: MassProperties, omega: Floats, rate: float | None, rotor: Floats) -> Stability | None:
    """The verdicts at the rate that was asked for, or else at that of ω; None where there are none."""
    if rotor.any():
        axes, index, skew = axes_with(body, rotor)
        if skew > SKEW:
            return None
        rate = float(omega @ axes[index]) if rate is None else rate
    rate = math.hypot(*omega) if rate is None else rate
    return stability(body, rate, rotor=rotor) if rate or rotor.any() else None


def write_csv(motion: Motion, path: StrPath, *, top: bool, inputs: Iterable[StrPath], overwrite: bool) -> None:
    """Write one row for each time, at full precision, under `MOTION_COLUMNS` and, with `top`, `TOP_COLUMNS`."""
    series = (
        motion.times, motion.omega, motion.quaternions, motion.energy,
        motion.angular_momentum, motion.world_angular_momentum, motion.omega_momentum_angle,
        *((motion.euler_angles, motion.total_energy) if top else ()),
    )  # fmt: skip
    with (
        writing(path, MOTION, inputs=inputs, overwrite=overwrite) as scratch,
        scratch.open("w", encoding="utf-8") as file,
    ):
        file.write(",".join(MOTION_COLUMNS + TOP_COLUMNS if top else MOTION_COLUMNS) + "\n")
        for start in range(0, len(motion.times), _ROWS_AT_ONCE):
            rows = np.column_stack([values[start : start + _ROWS_AT_ONCE] for values in series]) + 0.0
            file.writelines(",".join(map(repr, row)) + "\n" for row in rows.tolist())
