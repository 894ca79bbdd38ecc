"""A depth buffer. Matplotlib has none: it sorts whole triangles, which goes wrong where they are long or cross."""

import numpy as np

from inertia.base.arrays import Floats, Ints
from inertia.base.ranges import portions, ranges

_FACE_OVERLAP = 1e-9  # faces overlap by this share, so that no pixel falls between two
_EDGE_ON = 1e-12  # twice the area, in pixels
_PIXELS_AT_ONCE = 1 << 20  # pixels in the boxes around the faces


def nearest_faces(points: Floats, faces: Ints, beyond: Floats, depths: Floats, nearest: Ints) -> None:
    """Give each pixel the nearest face, and its depth, that lies past `beyond` (if not empty) and before `depths`.

    `points` are rows of column, row and depth, with pixels centred on whole numbers.
    """
    corners = points[faces.T]
    boxes = np.minimum(np.ptp(corners[..., :2], axis=0) + 1, depths.shape[::-1]).prod(axis=1)
    for batch in portions(np.nan_to_num(boxes), _PIXELS_AT_ONCE):
        face, pixel, depth = _fragments(corners[:, batch], *depths.shape)
        seen = (depth < depths.take(pixel)) & (depth > (beyond.take(pixel) if beyond.size else -np.inf))
        face, pixel, depth = face[seen], pixel[seen], depth[seen]
        np.minimum.at(depths.reshape(-1), pixel, depth)
        won = np.flatnonzero(depth == depths.take(pixel))[::-1]  # of equally near faces, the first is written last
        nearest.put(pixel[won], batch[face[won]])


@np.errstate(all="ignore")
def _fragments(corners: Floats, height: int, width: int) -> tuple[Ints, Ints, Floats]:
    """The face, the pixel and the depth, wherever a face covers a pixel."""
    a, b, c = corners[0], corners[1] - corners[0], corners[2] - corners[0]
    area = b[:, 0] * c[:, 1] - b[:, 1] * c[:, 0]
    low, high = np.maximum(corners.min(axis=0), 0), np.minimum(corners.max(axis=0), [width - 1, height - 1, 0])
    face, row = _whole_numbers(low[:, 1], np.where(np.abs(area) > _EDGE_ON, high[:, 1], -1))
    (x, y, z), (bx, by, bz), (cx, cy, cz), area = a[face].T, b[face].T, c[face].T, area[face]
    # Along a row, the barycentric coordinates u, v and 1 − u − v are linear, and all must be positive.
    u, v, du, dv = (y - row) * cx / area, (row - y) * bx / area, cy / area, -by / area  # at column x
    start, stop = low[face, 0], high[face, 0]
    for value, slope in ((u, du), (v, dv), (1 - u - v, -du - dv)):
        edge = x - (value + _FACE_OVERLAP) / slope
        start, stop = (
            np.where(slope > 0, np.maximum(start, edge), start),
            np.where(slope < 0, np.minimum(stop, edge), stop),
        )
        stop[(slope == 0) & (value < -_FACE_OVERLAP)] = -1
    span, column = _whole_numbers(start, stop)
    depth = (z + u * bz + v * cz)[span] + (column - x[span]) * (du * bz + dv * cz)[span]
    return face[span], (row * width)[span] + column, depth


def _whole_numbers(low: Floats, high: Floats) -> tuple[Ints, Ints]:
    """Each whole number in each range, after the index of its range."""
    some = low <= high
    return ranges(np.where(some, np.ceil(low), 0).astype(int), np.where(some, np.floor(high) + 1, 0).astype(int))
