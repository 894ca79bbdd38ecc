"""Parallel rays through triangles, and what their crossings say of the inside."""

import math

from inertia.arrays import Floats, Ints
from inertia.kernels.compile import helper, kernel

Point = tuple[float, float, float]

ROW = 1 << 32  # a ray's number is its row times this, plus its column


@helper
def _along(vertices: Floats, index: int, view: Floats, axis: int) -> float:
    """One coordinate in the view, whose rows are three axes and an origin. Equal positions give equal bits."""
    return (
        (vertices[index, 0] - view[3, 0]) * view[axis, 0]
        + (vertices[index, 1] - view[3, 1]) * view[axis, 1]
        + (vertices[index, 2] - view[3, 2]) * view[axis, 2]
    )


@kernel
def survey(vertices: Floats, faces: Ints, view: Floats, found: Floats) -> None:
    """Fill `found` with the triangles' projected area, their summed heights, and their reach from the origin."""
    area = height = reach = 0.0
    for face in range(len(faces)):
        i, j, k = faces[face, 0], faces[face, 1], faces[face, 2]
        ax, bx, cx = _along(vertices, i, view, 0), _along(vertices, j, view, 0), _along(vertices, k, view, 0)
        ay, by, cy = _along(vertices, i, view, 1), _along(vertices, j, view, 1), _along(vertices, k, view, 1)
        area += abs((bx - ax) * (cy - ay) - (by - ay) * (cx - ax))
        height += abs(ay - by) + abs(by - cy) + abs(cy - ay)
        reach = max(reach, abs(ax) + abs(ay) + abs(bx) + abs(by) + abs(cx) + abs(cy))
    found[0], found[1], found[2] = area / 2, height / 2, reach


@helper
def _crossing(low: Point, high: Point, y: float) -> tuple[float, float]:
    share = (y - low[1]) / (high[1] - low[1])
    return low[0] + share * (high[0] - low[0]), low[2] + share * (high[2] - low[2])


@kernel
def cast(vertices: Floats, faces: Ints, view: Floats, rays: Ints, depths: Floats, hit_faces: Ints, steps: Ints) -> int:
    """Record where rays along the view's third axis, one at each whole-numbered point, cross the triangles.

    A step is the change in winding number. Returns the number of hits; those past the arrays' ends are dropped.
    An edge is always taken from its lower end, so that the two triangles on it agree to the bit and no ray leaks.
    """
    count = 0
    for face in range(len(faces)):
        i, j, k = faces[face, 0], faces[face, 1], faces[face, 2]
        ay, by, cy = _along(vertices, i, view, 1), _along(vertices, j, view, 1), _along(vertices, k, view, 1)
        first_row, end_row = math.ceil(min(ay, by, cy)), math.ceil(max(ay, by, cy))
        if first_row == end_row:
            continue
        a = (_along(vertices, i, view, 0), ay, _along(vertices, i, view, 2))
        b = (_along(vertices, j, view, 0), by, _along(vertices, j, view, 2))
        c = (_along(vertices, k, view, 0), cy, _along(vertices, k, view, 2))
        if math.ceil(min(a[0], b[0], c[0]) - 1e-5) == math.ceil(max(a[0], b[0], c[0]) + 1e-5):
            continue
        turn = 1
        if a[1] > b[1]:
            a, b, turn = b, a, -turn
        if b[1] > c[1]:
            b, c, turn = c, b, -turn
        if a[1] > b[1]:
            a, b, turn = b, a, -turn
        for row in range(first_row, end_row):
            y = float(row)
            low, high = (a, b) if y < b[1] else (b, c)
            (left, near), (right, far), step = _crossing(low, high, y), _crossing(a, c, y), turn
            if left > right:
                left, near, right, far, step = right, far, left, near, -turn
            for column in range(math.ceil(left), math.ceil(right)):
                if count < len(rays):
                    rays[count], hit_faces[count], steps[count] = row * ROW + column, face, step
                    depths[count] = near + (far - near) * (column - left) / (right - left)
                count += 1
    return count
