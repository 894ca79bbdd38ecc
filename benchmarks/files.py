"""Reading and measuring a mesh in a file of text."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import trimesh

import inertia
from benchmarks.commands import write_ring
from benchmarks.sums import checked_by_trimesh, ellipsoid, long_double_tensor
from benchmarks.timing import Race, side


def file_races() -> Iterator[Race]:
    vertices, faces = ellipsoid(7)
    with tempfile.TemporaryDirectory() as folder:
        packed, plain = Path(folder, "large.3mf"), Path(folder, "medium.obj")
        trimesh.Trimesh(vertices, faces, process=False).export(packed)
        yield _race("A 3MF of 328k triangles", packed, long_double_tensor(vertices, faces))
        write_ring(200_000, plain)
        rounded = trimesh.load_mesh(plain, process=False)
        yield _race("An OBJ of 200k triangles", plain, long_double_tensor(rounded.vertices, rounded.faces))


def _race(work: str, path: Path, reference: np.ndarray) -> Race:
    return Race(
        f"{work}, to checked mass properties",
        "trimesh `load_mesh` + `is_volume` + `moment_inertia`",
        side(lambda: inertia.load(path, units="m", density=1).tensor, reference),
        side(lambda: checked_by_trimesh(trimesh.load_mesh(path)), reference),
        1e-10,
    )
