"""Exact areas, volumes and moments of triangles. Vertices are float64 and faces int32, both contiguous."""

import math
from dataclasses import dataclass, replace

import numpy as np

from inertia.base.arrays import Floats, Ints
from inertia.base.errors import InertiaError
from inertia.base.threads import map_blocks
from inertia.geometry.frames import cross
from inertia.geometry.nearest import lengths
from inertia.kernels.switch import choose
from inertia.kernels.terms import Terms
from inertia.kernels.tiles import LARGE
from inertia.kernels.triangles import (
    sum_simplices,
    sum_simplices_compiled,
    sum_triangle_inertia,
    sum_triangle_inertia_compiled,
)
from inertia.mass.direct import DirectSums
from inertia.mass.moments import Moments
from inertia.mass.principal import eigenpairs

TRIANGLE_BLOCK = 1 << 15
SEAM = 1e-6  # of the body's size: things this near each other touch
THIN_SEAM = 1e-3  # or this much of its thickness if that is less, so that a foil's two sides stay apart
THIN = 0.02  # below this ratio of spreads, a body is summed along its own axes


@dataclass(frozen=True, eq=False)
class Extent:
    """A surface's area, its centre, its principal axes and its standard deviation along each, descending."""

    area: float
    center: Floats
    axes: Floats
    spreads: Floats

    @classmethod
    def of(cls, surface: Moments) -> "Extent":
        variances, axes = eigenpairs(surface.scatter / surface.weight, descending=True)
        return cls(surface.weight, surface.mean, axes, np.sqrt(variances))

    @property
    def size(self) -> float:
        """Close to the diagonal of the body's box, and the same in any pose."""
        return 3 * math.hypot(*self.spreads.tolist())

    @property
    def is_thin(self) -> bool:
        """A tilted needle's or foil's volume is a small difference of large products, unless it is turned first."""
        return bool(self.spreads[2] < THIN * self.spreads[0])

    def touching(self, grain: float) -> float:
        """The distance within which things touch, where `grain` is the last digit of the coordinates."""
        return float(max(min(SEAM * self.size, THIN_SEAM * self.spreads[2]), 2 * grain))

    def local(self, vertices: Floats) -> Floats:
        return (vertices - self.center) @ self.axes.T


def checked_indices(vertices: Floats, faces: Ints) -> Ints:
    """The faces as kernels take them. A kernel checks no index, and a copied body's arrays can be written to."""
    indices = faces.view(np.uint32)
    if vertices.shape[1:] != (3,) or indices.shape[1:] != (3,) or indices.max(initial=0) >= len(vertices):
        raise InertiaError("the mesh's arrays were changed after it was made; make a new Mesh from the changed ones")
    return indices


def _sum_simplices(vertices: Floats, faces: Ints, anchor: Floats | None, *, solid: bool) -> tuple[Floats, ...]:
    """Each block's anchor, its ten sums, and its unsigned measure."""
    loop = choose(sum_simplices, sum_simplices_compiled, len(faces), LARGE)

    def sum_block(rows: slice) -> tuple[Floats, Terms, float]:
        indices = checked_indices(vertices, faces[rows])
        near = vertices[indices[0, 0]] if anchor is None else anchor
        sums, unsigned = loop(vertices, indices, near, int(solid))
        return near, sums, unsigned

    return tuple(map(np.array, zip(*map_blocks(sum_block, len(faces), TRIANGLE_BLOCK), strict=True)))


def surface_moments(vertices: Floats, faces: Ints, anchor: Floats | None = None) -> Moments:
    return Moments.from_rows(*_sum_simplices(vertices, faces, anchor, solid=False)[:2])


def enclosed_moments(corners: Floats) -> Moments:
    """Of the signed volume within triangles, or the signed area within segments in z = 0, given by their corners."""
    apex = corners.mean(axis=(0, 1)) if len(corners) else np.zeros(3)

    def sums(triangles: Floats, *, solid: bool) -> Floats:
        faces = np.arange(3 * len(triangles)).reshape(-1, 3)
        return np.array(sum_simplices(triangles.reshape(-1, 3), faces, apex, solid)[0])

    if corners.shape[1] == 3:
        return Moments.from_rows(apex[None], sums(corners, solid=True)[None])
    fan = np.insert(corners, 0, apex, axis=1)
    clockwise = cross(*(corners - apex).swapaxes(0, 1))[:, 2] < 0
    return Moments.from_rows(apex[None], (sums(fan[~clockwise], solid=False) - sums(fan[clockwise], solid=False))[None])


def extent_of(vertices: Floats, faces: Ints) -> Extent:
    surface = surface_moments(vertices, faces)
    if surface.weight == 0:
        raise InertiaError("the triangles have no area; check the vertices and their scale")
    if not np.isfinite(surface.second).all():
        raise InertiaError("the coordinates are so large that their moments overflow; use a larger unit")
    return Extent.of(surface)


def integrate(vertices: Floats, faces: Ints, extent: Extent, *, solid: bool) -> tuple[Moments, float]:
    """The moments of the surface or of the signed volume, and the measure with every term taken as positive."""
    points, anchor = (extent.local(vertices), np.zeros(3)) if extent.is_thin else (vertices, extent.center)
    _, rows, unsigned = _sum_simplices(points, faces, anchor, solid=solid)
    # These stay about the anchor: a signed volume may be 0, and then has no centre.
    moments = Moments.from_rows(anchor[None], rows.sum(axis=0, keepdims=True))
    return moments.placed(extent.axes, extent.center) if extent.is_thin else moments, float(unsigned.sum())


def integrate_inertia(vertices: Floats, faces: Ints, extent: Extent, *, solid: bool) -> DirectSums:
    """The tensor about the extent's centre, by a route that shares no sum with `integrate`."""
    points, anchor = (extent.local(vertices), np.zeros(3)) if extent.is_thin else (vertices, extent.center)
    loop = choose(sum_triangle_inertia, sum_triangle_inertia_compiled, len(faces), LARGE)

    def sum_block(rows: slice) -> Terms:
        return loop(points, checked_indices(vertices, faces[rows]), anchor, int(solid))

    sums = DirectSums.from_rows(extent.center, map_blocks(sum_block, len(faces), TRIANGLE_BLOCK))
    if not extent.is_thin:
        return sums
    return replace(sums, first=sums.first @ extent.axes, tensor=extent.axes.T @ sums.tensor @ extent.axes)


def vector_areas(vertices: Floats, faces: Ints) -> Floats:
    areas = np.empty((len(faces), 3))

    def fill_block(rows: slice) -> None:
        a, b, c = vertices.take(faces[rows].T, axis=0)
        areas[rows] = cross(b - a, c - a) / 2

    map_blocks(fill_block, len(faces), 1 << 13)
    return areas


def face_areas(vertices: Floats, faces: Ints) -> Floats:
    return lengths(vector_areas(vertices, faces))
