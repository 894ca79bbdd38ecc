"""What a file holds, whatever its format: triangles or points, in the file's own unit."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from inertia.base.arrays import require_finite
from inertia.base.errors import InertiaError, naming
from inertia.formats.catalogue import Content, format_in, suffixes_where
from inertia.formats.cloud import Cloud
from inertia.formats.files import StrPath, as_path
from inertia.formats.source import Columns, refuse_impostors
from inertia.geometry.surface import Surface


def read_surface(path: StrPath) -> Surface:
    """Read the vertices and triangles of a file as they are, with no repair and no change of unit.

    Use it for a mesh that `load` refuses, or to take the points of a scan from an open mesh.

    Parameters
    ----------
    path : str or Path
        A mesh or a set of points. Its suffix gives the format.

    Returns
    -------
    Surface
        Its ``vertices`` have the shape (n, 3), and are in the file's own unit. Polygons are split into triangles.
        For a set of points, ``faces`` is empty.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "square.obj")
    ...     _ = path.write_text("v 0 0 0\\nv 1 0 0\\nv 1 1 0\\nv 0 1 0\\nf 1 2 3 4\\n")
    ...     read_surface(path).faces.tolist()
    [[0, 1, 2], [0, 2, 3]]
    """
    file = as_path(path, "read_surface")
    with naming(path):
        return as_surface(read_content(file, None, None))


def read_content(path: Path, columns: Columns, units: str | None) -> Content:
    """All that the file holds, in memory and unchecked."""
    refuse_impostors(path)
    kind, suffix = format_in(path, columns), path.suffix.lower()
    if kind.read_table:
        return kind.read_table(path, columns, units)
    if kind.holds == "robot":
        raise InertiaError("this is a robot, and only a mesh or points will do here; give one of its meshes")
    if suffix == ".zip":
        raise InertiaError("this is an archive; unpack it or, if it is a phone's gyroscope log, use `inertia fit`")
    if not kind.read:
        raise InertiaError(
            f"{f'{suffix} files are not supported' if suffix else 'the name has no suffix to give its format'}; "
            f"save it as a mesh ({suffixes_where(lambda each: each.holds == 'mesh')}) "
            f"or as points ({suffixes_where(lambda each: each.holds == 'points')})"
        )
    if columns is not None:
        raise InertiaError("`columns=` is for tables, and this format fixes its own; leave it out")
    return kind.read(path)


def as_surface(content: Content) -> Surface:
    """The content with finite vertices of shape (n, 3), and at least one of them."""
    vertices = np.require(content.vertices, requirements=["C", "A", "W"]).reshape(-1, 3)
    if not len(vertices):
        raise InertiaError("the file has no vertices, so it is empty or truncated; export it again")
    require_finite(vertices, "the list of vertices")
    if not isinstance(content, Cloud):
        return replace(content, vertices=vertices)
    vertices = vertices if vertices.dtype == np.float32 else vertices.astype(float)
    return Surface(vertices, content.faces, content.metres_per_unit, notes=content.notes)
