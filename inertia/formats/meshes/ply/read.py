"""PLY, binary and text."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inertia.base.errors import InertiaError
from inertia.formats.cloud import Cloud
from inertia.formats.meshes.ply.layout import CORNER_LISTS, MASS_NAMES, Element, PlyFile
from inertia.formats.source import quoted
from inertia.geometry.polygons import triangulate
from inertia.geometry.surface import Surface


def read_ply(path: Path) -> Surface | Cloud:
    """A surface, or the points of a file that has no faces."""
    ply = PlyFile(path.read_bytes())
    elements = ply.elements
    if "tristrips" in elements:
        raise InertiaError("PLY triangle strips are not supported; export the model with plain faces")
    vertex = elements.get("vertex")
    if not (vertex and set("xyz") <= set(vertex.scalars)):
        raise InertiaError("the file has no vertices with x, y and z; export it again")
    vertices = ply.columns(vertex, "xyz")
    with np.errstate(invalid="ignore"):
        vertices = vertices.astype(np.float32 if vertices.dtype.char in "ef" else float, copy=False)
    with_corners = (element for element in elements.values() if element.properties.keys() & CORNER_LISTS)
    if faces := elements.get("face") or next(with_corners, None):
        return _with_faces(ply, vertices, faces)
    masses = next((ply.values(vertex.scalars[name]) for name in MASS_NAMES if name in vertex.scalars), None)
    unused = [quoted(name) for name in vertex.properties if name not in (*"xyz", *MASS_NAMES)]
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
