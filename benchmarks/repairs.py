"""How the time to mend a mesh grows with its size."""

from collections.abc import Callable

import numpy as np
import trimesh

import inertia
from benchmarks.timing import best_time, duration, print_header, print_row, use_backend

Arrays = tuple[np.ndarray, np.ndarray]


def torus(triangles: int) -> Arrays:
    sections = round((triangles / 8) ** 0.5)
    mesh = trimesh.creation.torus(3, 1, 4 * sections, sections)
    return np.array(mesh.vertices), np.array(mesh.faces)


def holes(triangles: int) -> Arrays:
    vertices, faces = torus(triangles)
    return vertices, faces[np.random.default_rng(0).random(len(faces)) > 0.02]


def random_winding(triangles: int) -> Arrays:
    vertices, faces = torus(triangles)
    return vertices, np.where(np.random.default_rng(0).random((len(faces), 1)) < 0.4, faces[:, ::-1], faces)


def shells(triangles: int) -> Arrays:
    ball, rng, count = trimesh.creation.icosphere(1), np.random.default_rng(0), triangles // 80
    vertices = ball.vertices + rng.random((count, 1, 3)) * 3 * count ** (1 / 3)
    faces = ball.faces + len(ball.vertices) * np.arange(count)[:, None, None]
    faces[::3] = faces[::3, :, ::-1]
    return vertices.reshape(-1, 3), faces.reshape(-1, 3)


def print_repairs() -> None:
    cases: dict[str, Callable[[int], Arrays]] = {
        "2% of the triangles missing (2,000 and 20,000 holes)": holes,
        "40% of the triangles wound the wrong way": random_winding,
        "Overlapping balls, a third inside out (1,250 and 12,500 shells)": shells,
    }
    print_header(use_backend("numba"), "0.1M triangles", "1M triangles", "Growth")
    for name, make in cases.items():
        meshes = [make(count) for count in (100_000, 1_000_000)]
        small, large = (best_time(lambda mesh=mesh: inertia.Mesh(*mesh), 1)[0] for mesh in meshes)
        print_row(name, duration(small), duration(large), f"{large / small:.1f}×")
