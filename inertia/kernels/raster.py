"""A depth buffer. Matplotlib has none: it sorts whole triangles, which goes wrong where they are long or cross."""

import math

from inertia.arrays import Floats, Ints
from inertia.kernels.compile import kernel


@kernel
def nearest_faces(points: Floats, faces: Ints, beyond: Floats, depths: Floats, nearest: Ints) -> None:
    """Give each pixel the nearest face, and its depth, that lies past `beyond` (if not empty) and before `depths`.

    `points` are rows of column, row and depth, with pixels centred on whole numbers.
    """
    height, width = depths.shape
    peeling = beyond.size > 0
    for face in range(len(faces)):
        a, b, c = faces[face, 0], faces[face, 1], faces[face, 2]
        x, y, z = points[a, 0], points[a, 1], points[a, 2]
        bx, by, bz = points[b, 0] - x, points[b, 1] - y, points[b, 2] - z
        cx, cy, cz = points[c, 0] - x, points[c, 1] - y, points[c, 2] - z
        area = bx * cy - by * cx
        if not abs(area) > 1e-12:
            continue
        left, right = max(x + min(0.0, bx, cx), 0.0), min(x + max(0.0, bx, cx), width - 1.0)
        low, high = max(y + min(0.0, by, cy), 0.0), min(y + max(0.0, by, cy), height - 1.0)
        if not (left <= right and low <= high):
            continue
        per_area = 1 / area
        for row in range(math.ceil(low), math.floor(high) + 1):
            for column in range(math.ceil(left), math.floor(right) + 1):
                u = ((column - x) * cy - (row - y) * cx) * per_area
                v = ((row - y) * bx - (column - x) * by) * per_area
                if u >= -1e-9 and v >= -1e-9 and u + v <= 1 + 1e-9:
                    depth = z + u * bz + v * cz
                    if depth < depths[row, column] and not (peeling and depth <= beyond[row, column]):
                        depths[row, column] = depth
                        nearest[row, column] = face
