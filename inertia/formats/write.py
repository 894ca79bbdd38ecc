"""Writing a file again in a new pose."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from inertia.base.arrays import Floats
from inertia.base.errors import InertiaError, naming
from inertia.base.units import parse_units
from inertia.formats.catalogue import Content, Format, format_in, format_of, suffixes_where
from inertia.formats.cloud import Cloud
from inertia.formats.convert import convert, require_faces, require_unit
from inertia.formats.files import UNMARKED, Kind, NameTaken, StrPath, as_path, check_outputs, check_replaceable, writing
from inertia.formats.moving.job import Job
from inertia.formats.moving.move import Move
from inertia.formats.read import as_surface, read_content
from inertia.formats.source import Columns
from inertia.mass.rigid import rigid_matrix

_ONE_FORMAT = ({".glb", ".gltf"}, {".las", ".laz"}, {".xyz", ".extxyz"})
_MESH: Kind = Kind("a mesh", lambda path: _kind(path) is _MESH)


def check_writable(source: StrPath, target: StrPath, *, units: str | None = None, overwrite: bool = False) -> None:
    """Refuse what `write_moved` would with these arguments, as far as the names tell. Call it before long work.

    >>> check_writable("a.stl", "a.glb")
    Traceback (most recent call last):
    inertia.base.errors.InertiaError: a.stl: it has no length unit, and glTF declares one; give it, as in `units="mm"`
    """
    check_outputs((target, _kind(target)), inputs=_protected(source, target, overwrite), overwrite=overwrite)
    metres, given, written = parse_units(units)[0], format_of(source), format_of(target)
    if given.holds == "robot":
        raise InertiaError("a robot is not written in a new pose; leave out the output, and use the matrix", source)
    if not (written.encode or (_is_one_format(source, target) and written.move)):
        new = Path(target).suffix.lower()
        problem = f"{new} files cannot be written{' from another format' * bool(written.move)}" if new else "no suffix"
        raise InertiaError(f"{problem}; end the name in one of {suffixes_where(lambda each: each.encode)}", target)
    with naming(source):
        if given.holds == "points" and not (Path(source).is_file() and format_in(Path(source)).holds == "mesh"):
            require_faces(written)
        if given.holds == "mesh" and not (metres or given.declares_unit):
            require_unit(written)


def write_moved(
    source: StrPath,
    target: StrPath,
    transform: Any,
    *,
    units: str | None = None,
    columns: Columns = None,
    overwrite: bool = False,
) -> tuple[str, ...]:
    """Write a copy of a file in a new pose. In the same format, nothing but the pose changes.

    Parameters
    ----------
    source : str or Path
        A mesh or a set of points.
    target : str or Path
        The file to write. Its suffix gives the format, which may differ from that of `source`.
    transform : scipy.spatial.transform.RigidTransform or array_like of shape (4, 4)
        The rotation and translation, such as the result of `orient`. It acts on the body that `load` reads from
        `source`, so its translation is in metres if the unit is known. A matrix that scales or mirrors is refused.
    units : str, optional
        The length unit of `source`, such as "mm", as for `load`.
    columns : str or sequence of str, optional
        The names of a table's columns in order, as for `load`.
    overwrite : bool, default False
        Replace an existing file of any kind, even `source`. Without it, a mesh may still replace another mesh.

    Returns
    -------
    tuple of str
        Notes on anything that the new file lacks. It is empty if everything was kept.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> from scipy.spatial.transform import RigidTransform
    >>> lift = RigidTransform.from_translation([0, 0, 5])
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     source, target = pathlib.Path(folder, "in.csv"), pathlib.Path(folder, "out.csv")
    ...     _ = source.write_text("name,x,y,z\\nnut,1,2,3\\nbolt,0,0,0.5\\n")
    ...     write_moved(source, target, lift), target.read_text().split()
    ((), ['name,x,y,z', 'nut,1.0,2.0,8.0', 'bolt,0.0,0.0,5.5'])
    """
    as_path(source, "write_moved")
    matrix = rigid_matrix(transform)
    check_writable(source, target, units=units, overwrite=overwrite)
    with naming(source):
        content = read_content(Path(source), columns, units)
    matrix = per_unit(matrix, parse_units(units)[0] or content.metres_per_unit or 1.0)
    return write_content(content, source, target, matrix, units=units, columns=columns, overwrite=overwrite)


def write_content(
    content: Content,
    source: StrPath,
    target: StrPath,
    matrix: Floats,
    *,
    units: str | None,
    columns: Columns,
    overwrite: bool,
) -> tuple[str, ...]:
    """`write_moved`, for a caller that has passed `check_writable` and has read the source's `content`.

    The `matrix` is in the source's own unit.
    """
    with naming(source):
        surface = as_surface(content)  # after this check, the writers can trust the geometry
    content = content if isinstance(content, Cloud) else surface
    while True:
        job = Job(Path(source), Path(target), Move(matrix), content.vertices, units, columns)
        with naming(source):
            data = _rewritten(job, content)
        inputs = [*_protected(source, target, overwrite), *job.inputs]
        # In a batch, another file's texture may take a name; the next try sees that.
        with suppress(NameTaken), writing(target, _kind(target), inputs=inputs, overwrite=overwrite) as scratch:
            scratch.write_bytes(data)
            if job.side_files and not overwrite:  # a refusal leaves none of them behind
                check_replaceable(target, _kind(target), scratch)
            return job.write_side_files()


def per_unit(matrix: Floats, metres_per_unit: float) -> Floats:
    """A motion in metres, as it acts on coordinates in another unit."""
    scaled = matrix.copy()
    scaled[:3, 3] /= metres_per_unit
    return scaled


def _kind(target: StrPath) -> Kind:
    kind = format_of(target)
    return _MESH if kind.holds == "mesh" and kind.move else UNMARKED


def _protected(source: StrPath, target: StrPath, overwrite: bool) -> list[StrPath]:
    in_place = overwrite and os.path.realpath(source) == os.path.realpath(target)
    return [] if in_place else [source]


def _is_one_format(*paths: StrPath) -> bool:
    suffixes = {Path(path).suffix.lower() for path in paths}
    return len(suffixes) == 1 or suffixes in _ONE_FORMAT


def _rewritten(job: Job, content: Content) -> bytes | memoryview:
    kind = format_in(job.source, job.columns)
    if kind.name == "XYZ" and isinstance(content, Cloud) and content.atoms:
        from inertia.formats.molecules.xyz import move_molecule

        kind = Format("XYZ", move=move_molecule)  # a chemist's, which shares its suffix with a table of points
    try:
        if kind.move and _is_one_format(job.source, job.target):
            return kind.move(job)
        return convert(job, content, kind, format_of(job.target))
    except (AttributeError, LookupError, TypeError) as error:
        if kind.name != "glTF":
            raise
        # The reader checks only what places the triangles, and JSON may have any value anywhere else.
        raise InertiaError("its animations, images or nodes are damaged; export it again") from error
