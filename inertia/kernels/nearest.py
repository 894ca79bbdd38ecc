"""The nearest point of a set of triangles, through a balanced tree of boxes."""

import math

from inertia.arrays import Floats, Ints
from inertia.kernels.compile import helper, kernel
from inertia.kernels.tiles import Point, dot


@helper
def _minus(a: Point, b: Point) -> Point:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@helper
def _cross(a: Point, b: Point) -> Point:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@helper
def _on_edge(start: Point, edge: Point) -> Point:
    share = min(max(-dot(start, edge) / (dot(edge, edge) + 1e-300), 0.0), 1.0)
    return start[0] + share * edge[0], start[1] + share * edge[1], start[2] + share * edge[2]


@helper
def _to_triangle(corners: Floats, face: int, point: Point) -> Point:
    """The step from the point to the nearest place on the triangle, which may have no area."""
    a = _minus((corners[face, 0], corners[face, 1], corners[face, 2]), point)
    b = _minus((corners[face, 3], corners[face, 4], corners[face, 5]), point)
    c = _minus((corners[face, 6], corners[face, 7], corners[face, 8]), point)
    ab, bc, ca = _minus(b, a), _minus(c, b), _minus(a, c)
    normal = _cross(ab, bc)
    size = dot(normal, normal)
    inside = min(dot(_cross(a, ab), normal), dot(_cross(b, bc), normal), dot(_cross(c, ca), normal)) > 0
    if inside and size > 1e-20 * dot(ab, ab) * dot(bc, bc):
        height = dot(a, normal) / size
        return height * normal[0], height * normal[1], height * normal[2]
    best, second, third = _on_edge(a, ab), _on_edge(b, bc), _on_edge(c, ca)
    if dot(second, second) < dot(best, best):
        best = second
    return third if dot(third, third) < dot(best, best) else best


@helper
def _squared_to_box(boxes: Floats, node: int, point: Point) -> float:
    x = max(boxes[node, 0] - point[0], point[0] - boxes[node, 3], 0.0)
    y = max(boxes[node, 1] - point[1], point[1] - boxes[node, 4], 0.0)
    z = max(boxes[node, 2] - point[2], point[2] - boxes[node, 5], 0.0)
    return x * x + y * y + z * z


@kernel
def find_nearest(corners: Floats, boxes: Floats, points: Floats, enough: float, stack: Ints, steps: Floats) -> None:
    """Fill `steps` with the step from each point to the surface. The first one shorter than `enough` will do.

    Node n of the tree has the children 2n and 2n + 1, and the leaves share the rows of `corners` equally.
    """
    leaves = len(boxes) // 2
    per_leaf = len(corners) // leaves
    latest = 0  # neighbouring points tend to share their triangle, so it is tried first
    for row in range(len(points)):
        point = (points[row, 0], points[row, 1], points[row, 2])
        best, first, last, depth = math.inf, latest, latest + 1, 1
        stack[0] = 1
        while True:
            for face in range(first, last):
                step = _to_triangle(corners, face, point)
                if dot(step, step) < best:
                    best, latest = dot(step, step), face
                    steps[row, 0], steps[row, 1], steps[row, 2] = step
            if depth == 0 or best <= enough * enough:
                break
            depth -= 1
            node = stack[depth]
            first = last = 0
            if _squared_to_box(boxes, node, point) >= best:
                continue
            if node >= leaves:
                first = (node - leaves) * per_leaf
                last = first + per_leaf
            else:
                left_first = _squared_to_box(boxes, 2 * node, point) <= _squared_to_box(boxes, 2 * node + 1, point)
                stack[depth], stack[depth + 1] = 2 * node + left_first, 2 * node + 1 - left_first
                depth += 2
