"""The nearest point of a set of triangles, through a balanced tree of boxes."""

import math
from typing import Any

import numpy as np

from inertia.base.arrays import Floats, Ints
from inertia.kernels.compile import helper, kernel
from inertia.kernels.tiles import Point, dot, point_cross

_PAIRS_AT_ONCE = 1 << 12  # pairs of a point and a node


@helper
def _minus(a: Point, b: Point) -> Point:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@helper
def _on_edge(start: Point, edge: Point) -> Point:
    share = np.minimum(np.maximum(-dot(start, edge) / (dot(edge, edge) + 1e-300), 0.0), 1.0)
    return start[0] + share * edge[0], start[1] + share * edge[1], start[2] + share * edge[2]


@helper
def _either(first_counts: Any, a: Point, b: Point) -> Point:
    """A choice that needs no branch, so that it works on arrays too."""
    p, q = 1.0 * first_counts, 1.0 - first_counts
    return p * a[0] + q * b[0], p * a[1] + q * b[1], p * a[2] + q * b[2]


@helper
def _shorter(a: Point, b: Point) -> Point:
    return _either(dot(a, a) <= dot(b, b), a, b)


@helper
def step_to_triangle(corners: Floats, face: Any, point: Point) -> Point:
    """From the point to the nearest one of a triangle, which may have no area. Each row of `corners` has 9 numbers."""
    a = _minus((corners[face, 0], corners[face, 1], corners[face, 2]), point)
    b = _minus((corners[face, 3], corners[face, 4], corners[face, 5]), point)
    c = _minus((corners[face, 6], corners[face, 7], corners[face, 8]), point)
    ab, bc, ca = _minus(b, a), _minus(c, b), _minus(a, c)
    normal = point_cross(ab, bc)
    size = dot(normal, normal)
    inside = (
        (dot(point_cross(a, ab), normal) > 0)
        & (dot(point_cross(b, bc), normal) > 0)
        & (dot(point_cross(c, ca), normal) > 0)
    )
    height = dot(a, normal) / (size + 1e-300)
    on_plane = height * normal[0], height * normal[1], height * normal[2]
    on_edges = _shorter(_shorter(_on_edge(a, ab), _on_edge(b, bc)), _on_edge(c, ca))
    return _either(inside & (size > 1e-20 * dot(ab, ab) * dot(bc, bc)), on_plane, on_edges)


@helper
def _squared_to_box(boxes: Floats, node: Any, point: Point) -> Any:
    x = np.maximum(np.maximum(boxes[node, 0] - point[0], point[0] - boxes[node, 3]), 0.0)
    y = np.maximum(np.maximum(boxes[node, 1] - point[1], point[1] - boxes[node, 4]), 0.0)
    z = np.maximum(np.maximum(boxes[node, 2] - point[2], point[2] - boxes[node, 5]), 0.0)
    return x * x + y * y + z * z


def find_nearest(corners: Floats, boxes: Floats, points: Floats, enough: float, steps: Floats) -> None:
    """Fill `steps` with the step from each point to the surface. The first one shorter than `enough` will do.

    Node n of the tree has the children 2n and 2n + 1, and the leaves share the rows of `corners` equally.
    """
    leaves = len(boxes) // 2
    per_leaf = len(corners) // leaves
    best = np.full(len(points), np.inf)

    def at(rows: Ints) -> Point:
        return points[rows, 0], points[rows, 1], points[rows, 2]

    def try_leaves(rows: Ints, nodes: Ints) -> None:
        rows, faces = rows.repeat(per_leaf), ((nodes[:, None] - leaves) * per_leaf + np.arange(per_leaf)).ravel()
        step = step_to_triangle(corners, faces, at(rows))
        squared = dot(step, step)
        np.minimum.at(best, rows, squared)
        won = np.flatnonzero(squared == best[rows])
        steps[rows[won]] = np.transpose([part[won] for part in step])

    # Always taking the nearer child leads to a good first step, which rules out most of the tree.
    rows, nodes = np.arange(len(points)), np.ones(len(points), int)
    point, passed = at(rows), []
    for _ in range(leaves.bit_length() - 1):
        left, right = _squared_to_box(boxes, 2 * nodes, point), _squared_to_box(boxes, 2 * nodes + 1, point)
        nodes = 2 * nodes + (right < left)
        passed.append((np.maximum(left, right), nodes ^ 1))
    try_leaves(rows, nodes)
    if not passed:
        return
    squared, nodes = map(np.concatenate, zip(*passed[::-1], strict=True))
    waiting: list[tuple[Any, ...]] = [(np.tile(rows, len(passed)), nodes, squared)]
    while waiting:
        rows, nodes, squared = waiting.pop()
        near = (squared < best[rows]) & (best[rows] > enough * enough)
        rows, nodes, squared = rows[near], nodes[near], squared[near]
        if len(rows) > _PAIRS_AT_ONCE:
            halves = np.array_split(np.argpartition(squared / best[rows], len(rows) // 2), 2)
            waiting += [(rows[half], nodes[half], squared[half]) for half in halves[::-1]]
        elif (inner := nodes < leaves).any():
            below, children = rows[inner].repeat(2), (2 * nodes[inner, None] + [0, 1]).ravel()
            opened = below, children, _squared_to_box(boxes, children, at(below))
            kept = rows[~inner], nodes[~inner], squared[~inner]
            waiting.append(tuple(map(np.concatenate, zip(kept, opened, strict=True))))
        elif len(rows):
            try_leaves(rows, nodes)


@kernel
def find_nearest_compiled(corners: Floats, boxes: Floats, points: Floats, enough: float, steps: Floats) -> None:
    stack = np.empty(64, np.int64)
    leaves = len(boxes) // 2
    per_leaf = len(corners) // leaves
    latest = 0  # neighbouring points tend to share their triangle, so it is tried first
    for row in range(len(points)):
        point = (points[row, 0], points[row, 1], points[row, 2])
        best, first, last, depth = math.inf, latest, latest + 1, 1
        stack[0] = 1
        while True:
            for face in range(first, last):
                step = step_to_triangle(corners, face, point)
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
