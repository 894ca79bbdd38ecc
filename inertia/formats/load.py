"""From a file to a body."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from inertia.base.arrays import require_finite
from inertia.base.errors import InertiaError, naming
from inertia.base.units import parse_units
from inertia.formats.catalogue import MESHES, TABLES, Columns, Content, TableFormat, format_in
from inertia.formats.cloud import Cloud, StreamedCloud
from inertia.formats.files import StrPath
from inertia.formats.source import refuse_impostors
from inertia.geometry.surface import Surface

if TYPE_CHECKING:
    from inertia.bodies.mesh import Mesh
    from inertia.bodies.points import PointMasses

STREAMED_BYTES = 1 << 24  # a table is large past this size


def load(
    path: StrPath,
    *,
    units: str | None = None,
    density: Any = None,
    mass: float | None = None,
    model: str = "solid",
    columns: Sequence[str] | str | None = None,
    drop_strays: bool = False,
) -> "PointMasses | Mesh":
    """`inertia.load` for a mesh file or a table of point masses."""
    with naming(path):
        parse_units(units)  # a misspelt unit is refused before a long read
        if model != "hull" and not drop_strays and _is_streamed(Path(path), columns):
            from inertia.formats.tables.points import stream_points

            return _point_masses(stream_points(Path(path), columns, units), units, density, mass, model)
        content = read_content(Path(path), columns, units)
        return body_of(content, units=units, density=density, mass=mass, model=model, drop_strays=drop_strays)


def body_of(
    content: Content,
    *,
    units: str | None = None,
    density: Any = None,
    mass: float | None = None,
    model: str = "solid",
    drop_strays: bool = False,
) -> "PointMasses | Mesh":
    """The body in what `read_content` gave, which is left as it was. The options are those of `load`."""
    if drop_strays or model == "hull":
        from inertia.workflows.strays import strays_dropped, strays_noted

        content = strays_dropped(content) if drop_strays else strays_noted(content)
    if isinstance(content, Cloud):
        if model != "hull":
            return _point_masses(content, units, density, mass, model)
        if content.masses is not None:
            raise InertiaError(
                '`model="hull"` is a uniform solid, and would ignore the masses in this file; leave it out, '
                'or read a table\'s positions alone with `columns="x,y,z"`'
            )
        content = replace(_without_faces(content), notes=content.notes)
    elif not len(content.faces) and (model != "hull" or not len(content.vertices)):
        remedy = ', or give `model="hull"` for the hull of its vertices' if len(content.vertices) else ""
        raise InertiaError(f"the file has no faces, so it is empty or truncated; export it again{remedy}")
    from inertia.bodies.mesh import Mesh

    return Mesh.from_surface(content, units=units, density=density, mass=mass, model=model, from_file=True)


def read_surface(path: StrPath) -> Surface:
    """A file's triangles as it holds them, with finite vertices of shape (n, 3). A set of points has no faces.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "square.obj")
    ...     _ = path.write_text("v 0 0 0\\nv 1 0 0\\nv 1 1 0\\nv 0 1 0\\nf 1 2 3 4\\n")
    ...     read_surface(path).faces.tolist()
    [[0, 1, 2], [0, 2, 3]]
    """
    with naming(path):
        content = read_content(Path(path), None, None)
        surface = _without_faces(content) if isinstance(content, Cloud) else content
        vertices = np.require(surface.vertices, requirements=["C", "A", "W"]).reshape(-1, 3)
        if not len(vertices):
            raise InertiaError("the file has no vertices, so it is empty or truncated; export it again")
        require_finite(vertices, "the list of vertices")
        return replace(surface, vertices=vertices)


def _is_streamed(path: Path, columns: Columns) -> bool:
    suffix = path.suffix.lower()
    streams = TABLES[suffix]().streams if suffix in TABLES else "never"
    is_large = streams == "if large" and path.stat().st_size > STREAMED_BYTES
    return streams == "always" or (is_large and isinstance(format_in(path, columns), TableFormat))


def read_content(path: Path, columns: Columns, units: str | None) -> Content:
    """All that the file holds, in memory and unchecked."""
    refuse_impostors(path)
    suffix = path.suffix.lower()
    kind = format_in(path, columns)
    if isinstance(kind, TableFormat):
        return kind.read(path, columns, units)
    if suffix == ".zip":
        raise InertiaError("this is an archive; unpack it or, if it is a phone's gyroscope log, use `inertia fit`")
    if kind is None:
        raise InertiaError(
            f"{f'{suffix} files are not supported' if suffix else 'the name has no suffix to give its format'}; "
            f"save it as a mesh ({', '.join(MESHES)}) or as points ({', '.join(TABLES)})"
        )
    if columns is not None:
        raise InertiaError("`columns=` is for tables, and this is a mesh file; leave it out")
    return kind.read(path)


def _without_faces(cloud: Cloud) -> Surface:
    positions = np.pad(cloud.positions, ((0, 0), (0, 3 - cloud.positions.shape[1])))
    vertices = positions if positions.dtype == np.float32 else positions.astype(float)
    return Surface(vertices, np.zeros((0, 3), np.int32), cloud.metres_per_unit)


def _point_masses(
    cloud: Cloud | StreamedCloud, units: str | None, density: Any, mass: float | None, model: str
) -> "PointMasses":
    from inertia.bodies.molecule import Molecule
    from inertia.bodies.points import PointMasses

    if model != "solid":
        raise InertiaError(f"this file holds points, and {model!r} is no model of those; leave `model=` out")
    if density is not None:
        raise InertiaError(
            'this file holds points, which have no volume for `density=`; give `mass=`, or `model="hull"` to fill them'
        )
    metres, kilograms = parse_units(units)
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
