"""The front door: from any file to a body."""

import itertools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from inertia.base.errors import InertiaError, naming
from inertia.base.units import parse_units
from inertia.formats.catalogue import Content, format_in, format_of
from inertia.formats.cloud import Cloud, StreamedCloud
from inertia.formats.files import StrPath, as_path
from inertia.formats.read import as_surface, read_content
from inertia.formats.source import refuse_impostors
from inertia.workflows.catalogue import is_robot
from inertia.workflows.options import FOR_GEOMETRY, FOR_ROBOTS, LoadOptions

if TYPE_CHECKING:
    from inertia.bodies.mesh import Mesh
    from inertia.bodies.molecule import Molecule
    from inertia.bodies.points import PointMasses
    from inertia.robots.body import Robot

    Loaded = PointMasses | Mesh | Robot

    class AnyLoaded(Mesh, Molecule, Robot):
        """For type checkers, which cannot tell the kind of body from a path: it has the attributes of every kind."""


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
) -> "AnyLoaded":
    """Read the body in a mesh file, a table of point masses, or a robot's file.

    Parameters
    ----------
    path : str or Path
        The file. Its suffix gives the format. Loading a .xacro file runs the code in it.
    units : str, optional
        The file's length unit, such as "mm". For a table, "cm,g" gives the unit of mass too. It replaces any unit that
        the file declares. If the unit is known, the body is converted to SI.
    density : float, str or dict, optional
        A mesh's density, or the name of a material in `MATERIALS`. A dict gives one for each named part. A number is
        in kg/m³ if the length unit is known, or in kg/m² for a shell.
    mass : float, optional
        The total mass, in kg if the length unit is known.
    model : {"solid", "shell", "hull", "capped"}, default "solid"
        What a mesh stands for: the solid inside it, a thin surface, its convex hull, or the solid after its holes are
        closed. "hull" also makes a solid from points.
    columns : str or sequence of str, optional
        The names of a table's columns in order, such as "x,y,z,mass".
    drop_strays : bool, default False
        Leave out the points of a scan that belong to no surface.
    joints : dict, optional
        A robot's joint positions by name, in radians or metres.
    packages : dict, optional
        For a robot, the folder that each ``package://NAME`` stands for, by name.
    arguments : dict, optional
        The arguments of a xacro file, by name.

    Returns
    -------
    Mesh, PointMasses, Molecule or Robot
        The kind depends on what the file holds. Each has a ``mass``, a ``center_of_mass`` and a ``tensor``.

    Raises
    ------
    InertiaError
        If the file cannot be read, or its body has no mass properties. The message gives the cause and a remedy.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "dumbbell.csv")
    ...     _ = path.write_text("x (cm),y (cm),mass (g)\\n0,0,300\\n40,0,100\\n")
    ...     load(path).center_of_mass
    array([0.1, 0. , 0. ])
    """
    as_path(path, "load")
    with naming(path):
        options = LoadOptions(units, density, mass, model, columns, drop_strays, joints, packages, arguments)
    return cast("AnyLoaded", read_body(path, options)[0])


def read_body(path: StrPath, options: LoadOptions, *, keep: bool = False) -> tuple["Loaded", Content | None]:
    """The work of `load`. It also returns the mesh or points as they were read, for a job that writes them again.

    A robot has no such content. Nor has a large table, which is summed in chunks unless the job asks to `keep` it.
    """
    with naming(path):
        file = Path(path)
        if is_robot(file):
            return _robot(file, options), None
        if options.given(FOR_ROBOTS):
            raise InertiaError("joints, packages and arguments are only for a robot's file; leave them out")
        needs_all = keep or options.drop_strays or options.model == "hull"
        is_large = file.stat().st_size > format_of(file).streamed_past
        if is_large and not needs_all and format_in(file, options.columns).holds == "points":
            from inertia.formats.tables.points import stream_points

            return _point_masses(stream_points(file, options.columns, options.units), options), None
        content = read_content(file, options.columns, options.units)
        return _mesh_or_points(content, options), content


def _robot(path: Path, options: LoadOptions) -> "Robot":
    from inertia.robots.body import load_robot

    refuse_impostors(path)
    if path.suffix.lower() == ".sdf" and b"\nM  END" in path.read_bytes():
        raise InertiaError("a chemist's .sdf files are not supported; save the molecule as .xyz or .pdb")
    options = options.without(["units"]) if options.units == "m" else options
    options.refuse(FOR_GEOMETRY, "a robot is in SI, and its links have their own inertials; leave out {keyword}")
    robot = load_robot(path, options.joints or {}, options.packages, options.arguments)
    return robot if options.mass is None else robot.with_mass(options.mass)


def _mesh_or_points(content: Content, options: LoadOptions) -> "PointMasses | Mesh":
    is_hull = options.model == "hull"
    if options.drop_strays or is_hull:
        from inertia.workflows.strays import strays_dropped, strays_noted

        content = strays_dropped(content) if options.drop_strays else strays_noted(content)
    if isinstance(content, Cloud):
        if not is_hull:
            return _point_masses(content, options)
        if content.weighed:
            raise InertiaError(
                '`model="hull"` is a uniform solid, and would ignore the masses in this file; leave it out, '
                'or read a table\'s positions alone with `columns="x,y,z"`'
            )
        content = as_surface(content)
    elif not (len(content.faces) or is_hull):
        remedy = ', or give `model="hull"` for the hull of its vertices' if len(content.vertices) else ""
        raise InertiaError(f"the file has no faces, so it is empty or truncated; export it again{remedy}")
    from inertia.bodies.mesh import Mesh

    return Mesh.from_surface(
        content, units=options.units, density=options.density, mass=options.mass, model=options.model, from_file=True
    )


def _point_masses(cloud: Cloud | StreamedCloud, options: LoadOptions) -> "PointMasses":
    from inertia.bodies.molecule import Molecule
    from inertia.bodies.points import PointMasses

    if options.model != "solid":
        raise InertiaError(
            f'this file holds points, and `model="{options.model}"` needs a mesh; '
            'leave it out, or give `model="hull"` to fill the points'
        )
    if options.density is not None:
        raise InertiaError(
            'this file holds points, which have no volume for `density=`; give `mass=`, or `model="hull"` to fill them'
        )
    mass, (metres, kilograms) = options.mass, parse_units(options.units)
    if isinstance(cloud, Cloud) and cloud.atoms:
        if mass is not None or kilograms:
            raise InertiaError("a molecule's masses are those of its atoms; leave out `mass=` and any unit of mass")
        return Molecule(cloud.atoms, cloud.positions, cloud.masses, metres or cloud.metres_per_unit, cloud.notes)
    notes = []
    rows, masses = (cloud.positions, cloud.masses) if isinstance(cloud, Cloud) else (cloud.rows, None)
    if not cloud.weighed:
        if kilograms:
            raise InertiaError("`units=` names a unit of mass, but the file has no masses; give the total as `mass=`")
        notes.append("the file gives no masses, so " + ("each is 1" if mass is None else "they are equal"))
    elif mass is not None:
        notes.append("the file's masses were scaled to the total that was given")
    return PointMasses.from_table(
        rows,
        masses,
        metres_per_unit=metres or cloud.metres_per_unit,
        kilograms_per_unit=kilograms or cloud.kilograms_per_unit or (1.0 if metres else None),
        total_mass=mass,
        notes=itertools.chain(cloud.notes, notes),
    )
