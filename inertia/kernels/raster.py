"""A depth buffer. Matplotlib has none: it sorts whole triangles, which goes wrong where they are long or cross."""

import math

from inertia.arrays import Floats, Ints
from inertia.kernels.compile import kernel

_SEAM = 1e-9  # faces overlap by this share, so that no pixel falls between two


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
        # Along a row, the barycentric coordinates u, v and 1 − u − v are linear, and all must be positive.
        du, dv = cy / area, -by / area
        for row in range(math.ceil(low), math.floor(high) + 1):
            u, v = (y - row) * cx / area, (row - y) * bx / area  # at column x
            start, stop = left, right
            for value, slope in ((u, du), (v, dv), (1 - u - v, -du - dv)):
                if slope > 0:
                    start = max(start, x - (value + _SEAM) / slope)
                elif slope < 0:
                    stop = min(stop, x - (value + _SEAM) / slope)
                elif value < -_SEAM:
                    stop = -1.0
            if start <= stop:
                for column in range(math.ceil(start), math.floor(stop) + 1):
                    depth = z + u * bz + v * cz + (column - x) * (du * bz + dv * cz)
                    if depth < depths[row, column] and not (peeling and depth <= beyond[row, column]):
                        depths[row, column] = depth
                        nearest[row, column] = face
