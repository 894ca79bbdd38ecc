"""PLY, binary and text."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inertia.base.errors import InertiaError
from inertia.formats.cloud import Cloud
from inertia.formats.meshes.ply.layout import Element, PlyFile
from inertia.formats.source import quoted
from inertia.geometry.polygons import triangulate
from inertia.geometry.surface import Surface


def read_ply(path: Path) -> Surface | Cloud:
    """A surface, or the points of a file that has no faces."""
    ply = PlyFile(path.read_bytes())
    elements = {name: element for name, element in ply.elements.items() if element.count}
    if "tristrips" in elements:
        raise InertiaError("PLY triangle strips are not supported; export the model with plain faces")
    properties = elements["vertex"].properties if "vertex" in elements else {}
    scalars = {name: item for name, item in properties.items() if item.size_dtype is None}
    if not {"x", "y", "z"} <= set(scalars):
        raise InertiaError("the file has no vertices with x, y and z; export it again")
    vertices = np.stack([ply.values(scalars[axis]) for axis in "xyz"], axis=1)
    with np.errstate(invalid="ignore"):
        vertices = vertices.astype(np.float32 if vertices.dtype.char in "ef" else float, copy=False)
    for name, element in elements.items():
        if name == "face" or {"vertex_indices", "vertex_index"} & set(element.properties):
            if name != "face" and "face" in elements:
                continue
            return _with_faces(ply, vertices, element)
    masses = next((ply.values(scalars[name]) for name in ("mass", "masses", "m") if name in scalars), None)
    unused = [quoted(name) for name in properties if name not in ("x", "y", "z", "mass", "masses", "m")]
    return Cloud(vertices, masses, (f"vertex properties not used: {', '.join(unused)}",) if unused else ())


def _with_faces(ply: PlyFile, vertices: NDArray[Any], element: Element) -> Surface:
    item = element.properties.get("vertex_indices") or element.properties.get("vertex_index")
    if item is None or item.size_dtype is None:
        raise InertiaError("the faces have no list named vertex_indices; export the file again")
    if item.sizes.min() < 3:
        raise InertiaError(f"face {item.sizes.argmin()} (counting from 0) has under three corners; export it again")
    corners = ply.values(item, whole=True)
    if corners.min() < 0 or corners.max() >= len(vertices):
        first = ((corners < 0) | (corners >= len(vertices))).argmax()
        raise InertiaError(
            f"face {np.searchsorted(np.cumsum(item.sizes), first, side='right')} uses vertex {corners[first]}, which "
            f"is not there: the file has {len(vertices):,}, counted from 0; export it again"
        )
    corners = np.require(corners, np.int32 if len(vertices) < 2**31 else np.int64, ["C", "A", "W"])
    return Surface(vertices, triangulate(vertices, corners, item.sizes)[0])
