"""Exact areas, volumes and moments of triangles. Vertices are float64 and faces int32, both contiguous."""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from inertia.base.arrays import Floats, Ints
from inertia.base.errors import InertiaError
from inertia.base.threads import map_blocks
from inertia.geometry.frames import cross
from inertia.geometry.nearest import lengths
from inertia.kernels.compile import helper
from inertia.kernels.sums import Formula, Terms, face_loop, plus
from inertia.kernels.switch import choose
from inertia.kernels.tiles import FACES_PER_SECOND, Point, dot, normal_of
from inertia.mass.direct import DirectSums, inertia_terms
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


def all_corners(vertices: Floats, faces: Ints, origin: Floats) -> Floats:
    """The corners a, b and c, each as x, y and z, which have an entry for each face."""
    return np.subtract(vertices.take(faces.T, axis=0).transpose(0, 2, 1), origin[:, None], order="C")


@np.errstate(all="ignore")
def sum_faces(formula: Formula, vertices: Floats, faces: Ints, origin: Floats, setting: Any) -> Terms:
    """The sum of each term of `formula(a, b, c, setting)`, with the corners measured from `origin`."""
    return tuple(map(np.add.reduce, formula(*all_corners(vertices, faces, origin), setting)))


def block_sums(formula: Formula, vertices: Floats, faces: Ints, origin: Floats | None, setting: Any) -> Floats:
    """A row of `sum_faces` for each block of faces. With no origin, each is about its own first corner."""
    loop = choose(partial(sum_faces, formula), face_loop(formula), len(faces) / FACES_PER_SECOND)

    def sum_block(rows: slice) -> Terms:
        indices = checked_indices(vertices, faces[rows])
        return loop(vertices, indices, vertices[indices[0, 0]] if origin is None else origin, setting)

    return np.array(map_blocks(sum_block, len(faces), TRIANGLE_BLOCK))


@helper
def simplex_terms(a: Point, b: Point, c: Point, solid: int) -> Terms:
    """The measure and moments of the triangle or, if `solid`, of the signed tetrahedron between it and the origin.

    With s = a + b + c, a triangle of area A has ∫ r dA = A s / 3 and ∫ r rᵀ dA = A (s sᵀ + a aᵀ + b bᵀ + c cᵀ) / 12.
    A tetrahedron has its volume for A, and 4 and 20 for 3 and 12 (Tonon, J. Math. Stat. 1 (2004) 8–11).
    The last term is the measure without its sign.
    """
    normal = normal_of(a, b, c)
    measure = dot(a, normal) / 6 if solid else np.sqrt(dot(normal, normal)) / 2
    first, second = measure * (1 / 4 if solid else 1 / 3), measure * (1 / 20 if solid else 1 / 12)
    x, y, z = a[0] + b[0] + c[0], a[1] + b[1] + c[1], a[2] + b[2] + c[2]
    xx = second * (x * x + a[0] * a[0] + b[0] * b[0] + c[0] * c[0])
    xy = second * (x * y + a[0] * a[1] + b[0] * b[1] + c[0] * c[1])
    xz = second * (x * z + a[0] * a[2] + b[0] * b[2] + c[0] * c[2])
    yy = second * (y * y + a[1] * a[1] + b[1] * b[1] + c[1] * c[1])
    yz = second * (y * z + a[1] * a[2] + b[1] * b[2] + c[1] * c[2])
    zz = second * (z * z + a[2] * a[2] + b[2] * b[2] + c[2] * c[2])
    return measure, first * x, first * y, first * z, xx, xy, xz, yy, yz, zz, abs(measure)


def surface_moments(vertices: Floats, faces: Ints) -> Moments:
    rows = block_sums(simplex_terms, vertices, faces, None, False)
    return Moments.from_rows(vertices[faces[::TRIANGLE_BLOCK, 0]], rows)


def enclosed_moments(corners: Floats) -> Moments:
    """Of the signed volume within triangles, or the signed area within segments in z = 0, given by their corners."""
    apex = corners.mean(axis=(0, 1)) if len(corners) else np.zeros(3)

    def sums(triangles: Floats, *, solid: bool) -> Floats:
        a, b, c = (triangles - apex).transpose(1, 2, 0)
        return np.sum(simplex_terms(a, b, c, solid), axis=1)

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
    sums = block_sums(simplex_terms, points, faces, anchor, solid).sum(axis=0)
    # These stay about the anchor: a signed volume may be 0, and then has no centre.
    moments = Moments.from_rows(anchor[None], sums[None])
    return moments.placed(extent.axes, extent.center) if extent.is_thin else moments, float(sums[10])


@helper
def _node_terms(centre: Point, toward: Point, weight: Any, normal: Point, solid: int) -> Terms:
    """A solid's integrals become fluxes by the divergence theorem, as ∫ x² dV = ∮ x³/3 nₓ dA."""
    x, y, z = 0.6 * centre[0] + 0.4 * toward[0], 0.6 * centre[1] + 0.4 * toward[1], 0.6 * centre[2] + 0.4 * toward[2]
    if not solid:
        return inertia_terms(weight * np.sqrt(dot(normal, normal)), x, y, z)
    fx, fy, fz = weight * normal[0] * x, weight * normal[1] * y, weight * normal[2] * z
    xx, yy, zz = fx * x * x / 3, fy * y * y / 3, fz * z * z / 3
    return fx, fx * x / 2, fy * y / 2, fz * z / 2, yy + zz, -fz * x * y, -fy * x * z, xx + zz, -fx * y * z, xx + yy


@helper
def triangle_inertia_terms(a: Point, b: Point, c: Point, solid: int) -> Terms:
    """By the four-point rule that is exact for cubics (Hammer, Marlowe and Stroud, MTAC 10 (1956) 130–137)."""
    normal = normal_of(a, b, c)
    centre = (a[0] + b[0] + c[0]) / 3, (a[1] + b[1] + c[1]) / 3, (a[2] + b[2] + c[2]) / 3
    terms = _node_terms(centre, centre, -27 / 96, normal, solid)
    terms = plus(terms, _node_terms(centre, a, 25 / 96, normal, solid))
    terms = plus(terms, _node_terms(centre, b, 25 / 96, normal, solid))
    return plus(terms, _node_terms(centre, c, 25 / 96, normal, solid))


def integrate_inertia(vertices: Floats, faces: Ints, extent: Extent, *, solid: bool) -> DirectSums:
    """The tensor about the extent's centre, by a route that shares no sum with `integrate`."""
    points, anchor = (extent.local(vertices), np.zeros(3)) if extent.is_thin else (vertices, extent.center)
    sums = DirectSums.from_rows(extent.center, block_sums(triangle_inertia_terms, points, faces, anchor, solid))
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
