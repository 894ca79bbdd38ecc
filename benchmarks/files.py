"""Reading and measuring a mesh in a file of XML."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import trimesh

import inertia
from benchmarks.sums import checked_by_trimesh, ellipsoid, long_double_tensor
from benchmarks.timing import Race, side


def file_races() -> Iterator[Race]:
    vertices, faces = ellipsoid(7)
    reference = long_double_tensor(vertices, faces)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "large.3mf")
        trimesh.Trimesh(vertices, faces, process=False).export(path)
        yield Race(
            "A 3MF of 328k triangles, to checked mass properties",
            "trimesh `load_mesh` + `is_volume` + `moment_inertia`",
            side(lambda: inertia.load(path, units="m", density=1).tensor, reference),
            side(lambda: checked_by_trimesh(trimesh.load_mesh(path)), reference),
            1e-10,
        )
