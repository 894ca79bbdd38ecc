"""A motion as a table of numbers."""

from collections.abc import Iterable

import numpy as np

from inertia.base.errors import InertiaError
from inertia.formats.files import Kind, StrPath, writing
from inertia.motion.motion import Motion

COLUMNS = (
    "time", "omega_x", "omega_y", "omega_z", "qx", "qy", "qz", "qw", "energy",
    "L_x", "L_y", "L_z", "world_L_x", "world_L_y", "world_L_z", "omega_momentum_angle",
)  # fmt: skip
TOP_COLUMNS = ("phi", "theta", "psi", "total_energy")
MOTION = Kind.headed("a table of motion that inertia wrote", rf"{','.join(COLUMNS)}(,{','.join(TOP_COLUMNS)})?\r?\n")
_ROWS_AT_ONCE = 10_000


def write_csv(
    motion: Motion, path: StrPath, *, top: bool = False, inputs: Iterable[StrPath] = (), overwrite: bool = False
) -> None:
    """Write one row for each time, at full precision, under `COLUMNS` and, with `top`, `TOP_COLUMNS`."""
    if motion.omega.ndim != 2 or motion.times.ndim != 1:
        raise InertiaError("a table holds one motion over time; spin one omega, with a list of times")
    series = (
        motion.times, motion.omega, motion.quaternions, motion.energy,
        motion.angular_momentum, motion.world_angular_momentum, motion.omega_momentum_angle,
        *((motion.euler_angles, motion.total_energy) if top else ()),
    )  # fmt: skip
    with (
        writing(path, MOTION, inputs=inputs, overwrite=overwrite) as scratch,
        scratch.open("w", encoding="utf-8") as file,
    ):
        file.write(",".join(COLUMNS + TOP_COLUMNS if top else COLUMNS) + "\n")
        for start in range(0, len(motion.times), _ROWS_AT_ONCE):
            rows = np.column_stack([values[start : start + _ROWS_AT_ONCE] for values in series]) + 0.0
            file.writelines(",".join(map(repr, row)) + "\n" for row in rows.tolist())
