"""The front door: from any file to a body."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from inertia.base.errors import InertiaError, naming
from inertia.formats import load as formats
from inertia.formats.decoding import open_text
from inertia.formats.files import StrPath
from inertia.formats.source import refuse_impostors

if TYPE_CHECKING:
    from inertia.bodies.mesh import Mesh
    from inertia.bodies.points import PointMasses
    from inertia.robots.body import Robot

ROBOT_SUFFIXES = (".urdf", ".xacro", ".mjcf", ".xml")


def load(
    path: StrPath,
    *,
    units: str | None = None,
    density: Any = None,
    mass: float | None = None,
    model: str = "solid",
    columns: Sequence[str] | str | None = None,
    drop_strays: bool = False,
    joints: Mapping[str, float] | None = None,
    packages: Mapping[str, StrPath] | None = None,
    arguments: Mapping[str, object] | None = None,
) -> "PointMasses | Mesh | Robot":
    """The body in a mesh file, a table of point masses or a robot's file. The file's suffix gives its format.

    `units` is the length unit, such as "mm", or "cm,g" for a table's masses too; it wins over the file's own.
    `density` (a number, a material, or a dict of them by part) and `model` ("solid", "shell", "hull" or "capped")
    are for meshes. `mass` is the total mass. `columns` names a table's columns, such as ["x", "y", "z", "mass"].
    `drop_strays` leaves out the points of a scan that belong to no surface. `joints` poses a robot, in radians and
    metres; its `packages` and `arguments` are as for `audit`. Loading a .xacro file runs its code.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "dumbbell.csv")
    ...     _ = path.write_text("x (cm),y (cm),mass (g)\\n0,0,300\\n40,0,100\\n")
    ...     load(path).mass_properties.center_of_mass
    array([0.1, 0. , 0. ])
    """
    with naming(path):
        if not _is_robot(Path(path)):
            if joints or packages or arguments:
                raise InertiaError(
                    "this is no robot's file, so it has no joints, packages or arguments; leave them out"
                )
            return formats.load(
                path, units=units, density=density, mass=mass, model=model, columns=columns, drop_strays=drop_strays
            )
        unused = {"units": units != "m" and units, "density": density, "model": model != "solid", "columns": columns}
        for name in (name for name, value in {**unused, "drop_strays": drop_strays}.items() if value):
            raise InertiaError(f"a robot is in SI, and its links have their own inertials; leave out `{name}=`")
        from inertia.robots.body import load_robot

        robot = load_robot(path, joints or {}, packages, arguments)
        return robot if mass is None else robot.with_mass(mass)


def _is_robot(path: Path) -> bool:
    if path.suffix.lower() != ".sdf":
        return path.suffix.lower() in ROBOT_SUFFIXES
    refuse_impostors(path)
    with open_text(path) as file:  # chemists' files have this suffix too
        return file.read(1024).lstrip("\ufeff \t\n").startswith("<")
