"""Writing a file again in a new pose."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from inertia.base.arrays import Floats, require_finite
from inertia.base.errors import InertiaError, naming
from inertia.base.units import parse_units
from inertia.formats.catalogue import (
    MESHES,
    SUFFIXES,
    TABLES,
    Columns,
    Content,
    Format,
    MeshFormat,
    format_in,
    format_of,
    molecule_format,
)
from inertia.formats.cloud import Cloud
from inertia.formats.convert import convert, require_faces, require_unit
from inertia.formats.files import UNMARKED, Kind, NameTaken, StrPath, check_outputs, check_replaceable, writing
from inertia.formats.load import read_content
from inertia.formats.moving.job import Job
from inertia.formats.moving.move import Move
from inertia.geometry.surface import Surface
from inertia.mass.rigid import rigid_matrix

_ONE_FORMAT = ({".glb", ".gltf"}, {".las", ".laz"}, {".xyz", ".extxyz"})
_MESH = Kind("a mesh", lambda path: _is_written_mesh(path))


def check_writable(source: StrPath, target: StrPath, *, units: str | None = None, overwrite: bool = False) -> None:
    """Refuse what `write_moved` would with these arguments, as far as the names tell. Call it before long work.

    >>> check_writable("part.stl", "part.glb")
    Traceback (most recent call last):
    inertia.base.errors.InertiaError: part.stl: it has no length unit, and glTF declares one; give it, as in `units="mm"`
    """
    check_outputs((target, _kind(target)), inputs=_protected(source, target, overwrite), overwrite=overwrite)
    metres = parse_units(units)[0]
    old, new = _suffix(source), _suffix(target)
    written = _format(new)
    if not (written.encode or ((old == new or {old, new} in _ONE_FORMAT) and written.move)):
        choices = ", ".join(suffix for suffix in SUFFIXES if _format(suffix).encode)
        problem = f"{new} files cannot be written{' from another format' * bool(written.move)}" if new else "no suffix"
        raise InertiaError(f"{target}: {problem}; end the name in one of {choices}")
    with naming(source):
        if old in TABLES and not (Path(source).is_file() and _lists_faces(source)):
            require_faces(written)
        if old in MESHES and not (metres or _format(old).declares_unit):
            require_unit(written)


def write_moved(
    source: StrPath,
    target: StrPath,
    transform: Any,
    *,
    units: str | None = None,
    columns: Sequence[str] | str | None = None,
    overwrite: bool = False,
) -> tuple[str, ...]:
    """Write `source` to `target` in a new pose, and return notes on anything that did not come along.

    `transform` is a SciPy `RigidTransform` or its matrix, as `orient` and `align` give it: it acts on the coordinates
    of `load(source, units=units, columns=columns)`, which are metres where the unit is known. In the same format
    only the pose changes; the target's suffix may also ask for another. A mesh replaces a mesh. Only with
    `overwrite` is any other file replaced, or the source itself.

    >>> import numpy as np, pathlib, tempfile
    >>> lift = np.eye(4)
    >>> lift[2, 3] = 5
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     source, target = pathlib.Path(folder, "in.csv"), pathlib.Path(folder, "out.csv")
    ...     _ = source.write_text("name,x,y,z\\nnut,1,2,3\\nbolt,0,0,0.5\\n")
    ...     write_moved(source, target, lift), target.read_text().split()
    ((), ['name,x,y,z', 'nut,1.0,2.0,8.0', 'bolt,0.0,0.0,5.5'])
    """
    matrix = rigid_matrix(transform)
    check_writable(source, target, units=units, overwrite=overwrite)
    with naming(source):
        content = read_content(Path(source), columns, units)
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
    """`write_moved`, for a caller that has passed `check_writable` and has read the source's `content`."""
    with naming(source):
        content = _checked(content)  # after this, the writers can trust the geometry
    matrix = matrix.copy()
    matrix[:3, 3] /= parse_units(units)[0] or content.metres_per_unit or 1.0
    while True:
        job = Job(Path(source), Path(target), Move(matrix), units, columns)
        with naming(source):
            data = _rewritten(job, content)
        inputs = [*_protected(source, target, overwrite), *job.inputs]
        # In a batch, another file's texture may take a name; the next try sees that.
        with suppress(NameTaken), writing(target, _kind(target), inputs=inputs, overwrite=overwrite) as scratch:
            scratch.write_bytes(data)
            if job.side_files and not overwrite:  # a refusal leaves none of them behind
                check_replaceable(target, _kind(target), scratch)
            return job.write_side_files()


def _lists_faces(table: StrPath) -> bool:
    return isinstance(format_in(Path(table)), MeshFormat)


def _kind(target: StrPath) -> Kind:
    return _MESH if _is_written_mesh(target) else UNMARKED


def _is_written_mesh(path: StrPath) -> bool:
    return _suffix(path) in MESHES and _format(_suffix(path)).move is not None


def _format(suffix: str) -> Format:
    return format_of(suffix) or Format(suffix)


def _protected(source: StrPath, target: StrPath, overwrite: bool) -> list[StrPath]:
    in_place = overwrite and os.path.realpath(source) == os.path.realpath(target)
    return [] if in_place else [source]


def _suffix(path: StrPath) -> str:
    return Path(path).suffix.lower()


def _rewritten(job: Job, content: Content) -> bytes:
    old, new = _suffix(job.source), _suffix(job.target)
    kind = format_in(job.source, job.columns) or Format(old)
    if kind.name == "XYZ" and isinstance(content, Cloud) and content.atoms:
        kind = molecule_format()
    try:
        if kind.move and (old == new or {old, new} in _ONE_FORMAT):
            return kind.move(job, content.positions if isinstance(content, Cloud) else content.vertices)
        return convert(job, content, kind, _format(new))
    except (AttributeError, LookupError, TypeError) as error:
        if old not in (".glb", ".gltf"):
            raise
        # The reader checks only what places the triangles, and JSON may have any value anywhere else.
        raise InertiaError("its animations, images or nodes are damaged; export it again") from error


def _checked(content: Content) -> Content:
    if isinstance(content, Surface):
        content = replace(content, vertices=content.vertices.reshape(-1, 3))
    points = content.positions if isinstance(content, Cloud) else content.vertices
    if not len(points):
        raise InertiaError("the file has no vertices, so it is empty or truncated; export it again")
    require_finite(points, "the list of vertices")
    return content
