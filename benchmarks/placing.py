"""Poses beside trimesh's: canonical, at rest, and in a box. Each side starts from the same arrays."""

from collections.abc import Callable
from typing import Any

import numpy as np
import trimesh
from scipy.spatial.transform import Rotation

import inertia
from benchmarks.sums import ring
from benchmarks.timing import best_time, duration, print_header, print_row, use_backend

TILT = Rotation.from_rotvec([0.3, -1.1, 0.7])


def pebble(subdivisions: int) -> trimesh.Trimesh:
    """Smooth and lopsided, with dents."""
    ball = trimesh.creation.icosphere(subdivisions)
    x, y, z = ball.vertices.T
    radii = 1 + 0.12 * np.sin(4 * x + 1) * np.cos(3 * y) + 0.08 * np.sin(5 * z + 2 * x)
    return trimesh.Trimesh(TILT.apply(ball.vertices * radii[:, None] * [3, 2, 1.4]), ball.faces, process=False)


def tilted_ring(triangles: int, *, lopsided: bool = True) -> trimesh.Trimesh:
    vertices, faces = ring(triangles)
    x, y, z = vertices.T
    bulge = 0.1 * np.sin(x / 3 + 1) * np.cos(y / 3 + 0.3) + 0.05 * np.sin(z + y / 4)
    return trimesh.Trimesh(TILT.apply(vertices * (1 + lopsided * bulge)[:, None]), faces, process=False)


def bracket() -> trimesh.Trimesh:
    """An L of 1,280 triangles, whose hull has only seven sides."""
    corners, fan = [[0, 0], [6, 0], [6, 0.5], [0.5, 0.5], [0.5, 4], [0, 4]], [[0, k, k + 1] for k in range(1, 5)]
    mesh = trimesh.creation.extrude_triangulation(corners, fan, 2).subdivide().subdivide().subdivide()
    return trimesh.Trimesh(TILT.apply(np.array(mesh.vertices)).astype(np.float32), mesh.faces, process=False)


def race(work: str, mesh: trimesh.Trimesh, ours: Callable[..., Any], theirs: Callable[..., Any]) -> tuple[Any, ...]:
    """The row's first cells, and both answers."""
    vertices, faces = np.array(mesh.vertices), np.array(mesh.faces)
    our_time, found = best_time(lambda: ours(inertia.Mesh(vertices, faces)), 1.5)
    their_time, expected = best_time(lambda: theirs(trimesh.Trimesh(vertices, faces, process=False)), 1.5)
    times = duration(our_time), duration(their_time), f"{their_time / our_time:.3g}×"
    return (f"{work}, {len(faces):,} triangles", *times), found, expected


def print_placing() -> None:
    ball = trimesh.creation.icosphere(5)
    print_header(use_backend("numba"), "Ours", "trimesh's", "Speed-up", "Answers")
    saved = trimesh.Trimesh(TILT.apply(np.array(ball.vertices)).astype(np.float32), ball.faces, process=False)
    for name, mesh in (("a sphere", ball), ("a tilted sphere in single precision", saved), ("a pebble", pebble(5))):
        cells, found, _ = race(f"`orient` {name}", mesh, inertia.orientation, lambda m: m.principal_inertia_transform)
        print_row(*cells, f"{found.equivalent_poses} equivalent")
    brick = trimesh.creation.box([1, 2, 3])
    for name, mesh in (("a brick", brick), *(("a pebble", pebble(level)) for level in (3, 4, 5))):
        cells, poses, (matrices, _) = race(
            f"`resting_poses` of {name}", mesh, inertia.resting_poses, trimesh.Trimesh.compute_stable_poses
        )
        if (matrices[:, 2, :3] @ poses[0].matrix[2, :3]).max() < 1 - 1e-9:
            raise SystemExit(f"{cells[0]}: our first pose is none of trimesh's")
        print_row(*cells, f"{len(poses)} poses, and trimesh {len(matrices)}")


def print_boxes() -> None:
    print_header(use_backend("numpy"), "Ours", "trimesh's", "Speed-up", "Answers")
    tetrahedron = trimesh.convex.convex_hull(TILT.apply([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]]))
    for name, mesh in (
        *(("a pebble", pebble(level)) for level in (3, 4, 5)),
        *(("a ring", tilted_ring(triangles)) for triangles in (1280, 20_480, 200_000)),
        ("a bracket", bracket()),
        ("a cylinder", trimesh.creation.cylinder(1, 3, sections=320)),
        ("a tetrahedron", tetrahedron),
    ):
        cells, box, (_, size) = race(
            f"`bounding_box` of {name}", mesh, inertia.bounding_box, trimesh.bounds.oriented_bounds
        )
        print_row(*cells, f"{box.volume / size.prod():.2%} of trimesh's volume")
