"""Integrals over triangles, and over the solid that they bound. Faces come as uint32, which index fastest."""

import math

from inertia.arrays import Floats, Ints
from inertia.kernels.compile import helper, summing_kernel
from inertia.kernels.tiles import TILE, Point, corners, dot, fill_tile


@helper
def _normal(a: Point, b: Point, c: Point) -> Point:
    """Twice the triangle's vector area."""
    ux, uy, uz, vx, vy, vz = b[0] - a[0], b[1] - a[1], b[2] - a[2], c[0] - a[0], c[1] - a[1], c[2] - a[2]
    return uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx


@summing_kernel
def sum_simplices(vertices: Floats, faces: Ints, anchor: Floats, solid: int, tile: Floats, sums: Floats) -> None:
    """Sum the triangles or, if `solid`, the signed tetrahedra between them and `anchor`.

    Fills `sums` with the measure, the anchor (3), the first (3) and second (9) moments about it, and the
    unsigned measure.
    """
    origin = (anchor[0], anchor[1], anchor[2])
    total = unsigned = sx = sy = sz = xx = xy = xz = yy = yz = zz = 0.0
    for start in range(0, len(faces), TILE):
        for face in range(fill_tile(tile, vertices, faces, start)):
            a, b, c = corners(tile, face, origin)
            nx, ny, nz = _normal(a, b, c)
            w = dot(a, (nx, ny, nz)) if solid else math.sqrt(nx * nx + ny * ny + nz * nz)
            x, y, z = a[0] + b[0] + c[0], a[1] + b[1] + c[1], a[2] + b[2] + c[2]
            total, unsigned, sx, sy, sz = total + w, unsigned + abs(w), sx + w * x, sy + w * y, sz + w * z
            xx += w * (x * x + a[0] * a[0] + b[0] * b[0] + c[0] * c[0])
            yy += w * (y * y + a[1] * a[1] + b[1] * b[1] + c[1] * c[1])
            zz += w * (z * z + a[2] * a[2] + b[2] * b[2] + c[2] * c[2])
            xy += w * (x * y + a[0] * a[1] + b[0] * b[1] + c[0] * c[1])
            xz += w * (x * z + a[0] * a[2] + b[0] * b[2] + c[0] * c[2])
            yz += w * (y * z + a[1] * a[2] + b[1] * b[2] + c[1] * c[2])
    measure, first, second = (6.0, 24.0, 120.0) if solid else (2.0, 6.0, 24.0)
    sums[0], sums[1], sums[2], sums[3], sums[16] = total / measure, origin[0], origin[1], origin[2], unsigned / measure
    sums[4], sums[5], sums[6] = sx / first, sy / first, sz / first
    seconds = (xx, xy, xz, xy, yy, yz, xz, yz, zz)
    for entry in range(9):
        sums[7 + entry] = seconds[entry] / second


@summing_kernel
def sum_triangle_inertia(vertices: Floats, faces: Ints, anchor: Floats, solid: int, tile: Floats, sums: Floats) -> None:
    """Fill `sums` with the mass, the first moment (3) and the inertia tensor (9) about `anchor`, at density 1.

    A solid's integrals become fluxes by the divergence theorem, as ∫ x² dV = ∮ x³/3 nₓ dA. Each triangle is
    then summed by the four-point rule that is exact for cubics.
    """
    origin = (anchor[0], anchor[1], anchor[2])
    total = sx = sy = sz = xx = xy = xz = yy = yz = zz = 0.0
    for start in range(0, len(faces), TILE):
        for face in range(fill_tile(tile, vertices, faces, start)):
            a, b, c = corners(tile, face, origin)
            nx, ny, nz = _normal(a, b, c)
            length = math.sqrt(nx * nx + ny * ny + nz * nz)
            centre = ((a[0] + b[0] + c[0]) / 3, (a[1] + b[1] + c[1]) / 3, (a[2] + b[2] + c[2]) / 3)
            for node in range(4):
                toward = a if node == 0 else b if node == 1 else c if node == 2 else centre
                w = -27 / 96 if node == 3 else 25 / 96
                x = 0.6 * centre[0] + 0.4 * toward[0]
                y = 0.6 * centre[1] + 0.4 * toward[1]
                z = 0.6 * centre[2] + 0.4 * toward[2]
                if solid:
                    fx, fy, fz = w * nx * x, w * ny * y, w * nz * z
                    total, sx, sy, sz = total + fx, sx + fx * x / 2, sy + fy * y / 2, sz + fz * z / 2
                    xx += (fy * y * y + fz * z * z) / 3
                    yy += (fx * x * x + fz * z * z) / 3
                    zz += (fx * x * x + fy * y * y) / 3
                    xy, xz, yz = xy - fz * x * y, xz - fy * x * z, yz - fx * y * z
                else:
                    m = w * length
                    total, sx, sy, sz = total + m, sx + m * x, sy + m * y, sz + m * z
                    xx, yy, zz = xx + m * (y * y + z * z), yy + m * (x * x + z * z), zz + m * (x * x + y * y)
                    xy, xz, yz = xy - m * x * y, xz - m * x * z, yz - m * y * z
    values = (total, sx, sy, sz, xx, xy, xz, xy, yy, yz, xz, yz, zz)
    for column in range(13):
        sums[column] = values[column]
