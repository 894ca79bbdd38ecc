"""Integrals over triangles, and over the solid that they bound. Faces come as uint32, which index fastest."""

from typing import Any

import numpy as np

from inertia.base.arrays import Floats, Ints
from inertia.kernels.compile import helper, summing_kernel
from inertia.kernels.points import inertia_terms
from inertia.kernels.terms import NOTHING, Terms, plus, summed
from inertia.kernels.tiles import TILE, Point, all_corners, corners, dot, fill_tile, new_tile


@helper
def normal_of(a: Point, b: Point, c: Point) -> Point:
    """Twice the triangle's vector area."""
    ux, uy, uz, vx, vy, vz = b[0] - a[0], b[1] - a[1], b[2] - a[2], c[0] - a[0], c[1] - a[1], c[2] - a[2]
    return uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx


@helper
def _simplex_terms(a: Point, b: Point, c: Point, solid: int) -> Terms:
    """The measure and moments of the triangle or, if `solid`, of the signed tetrahedron between it and the origin.

    With s = a + b + c, a triangle of area A has ∫ r dA = A s / 3 and ∫ r rᵀ dA = A (s sᵀ + a aᵀ + b bᵀ + c cᵀ) / 12.
    A tetrahedron has its volume for A, and 4 and 20 for 3 and 12 (Tonon, J. Math. Stat. 1 (2004) 8–11).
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
    return measure, first * x, first * y, first * z, xx, xy, xz, yy, yz, zz


@np.errstate(all="ignore")
def sum_simplices(vertices: Floats, faces: Ints, anchor: Floats, solid: int) -> tuple[Terms, float]:
    """The measure and the moments about `anchor`, and the measure with every term taken as positive."""
    terms = _simplex_terms(*all_corners(vertices, faces, anchor), solid)
    return summed(terms), np.abs(terms[0]).sum()


@summing_kernel
def sum_simplices_compiled(vertices: Floats, faces: Ints, anchor: Floats, solid: int) -> tuple[Terms, float]:
    origin, tile = (anchor[0], anchor[1], anchor[2]), new_tile()
    sums, unsigned = NOTHING, 0.0
    for start in range(0, len(faces), TILE):
        for face in range(fill_tile(tile, vertices, faces, start)):
            a, b, c = corners(tile, face, origin)
            terms = _simplex_terms(a, b, c, solid)
            sums, unsigned = plus(sums, terms), unsigned + abs(terms[0])
    return sums, unsigned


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
def _triangle_inertia_terms(a: Point, b: Point, c: Point, solid: int) -> Terms:
    """By the four-point rule that is exact for cubics (Hammer, Marlowe and Stroud, MTAC 10 (1956) 130–137)."""
    normal = normal_of(a, b, c)
    centre = (a[0] + b[0] + c[0]) / 3, (a[1] + b[1] + c[1]) / 3, (a[2] + b[2] + c[2]) / 3
    terms = _node_terms(centre, centre, -27 / 96, normal, solid)
    terms = plus(terms, _node_terms(centre, a, 25 / 96, normal, solid))
    terms = plus(terms, _node_terms(centre, b, 25 / 96, normal, solid))
    return plus(terms, _node_terms(centre, c, 25 / 96, normal, solid))


@np.errstate(all="ignore")
def sum_triangle_inertia(vertices: Floats, faces: Ints, anchor: Floats, solid: int) -> Terms:
    """The mass, the first moment and the inertia tensor about `anchor`, at density 1."""
    return summed(_triangle_inertia_terms(*all_corners(vertices, faces, anchor), solid))


@summing_kernel
def sum_triangle_inertia_compiled(vertices: Floats, faces: Ints, anchor: Floats, solid: int) -> Terms:
    origin, tile = (anchor[0], anchor[1], anchor[2]), new_tile()
    sums = NOTHING
    for start in range(0, len(faces), TILE):
        for face in range(fill_tile(tile, vertices, faces, start)):
            a, b, c = corners(tile, face, origin)
            sums = plus(sums, _triangle_inertia_terms(a, b, c, solid))
    return sums
