"""Whole processes: running one, and files larger than memory should be."""

import compileall
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import trimesh

import inertia
from benchmarks.sums import ellipsoid
from benchmarks.timing import duration, megabytes, print_header, print_row, relative_error

INERTIA = str(Path(sys.executable).with_name("inertia"))
# A child's peak memory starts from its parent's, so a small process goes between.
METER = """
import json, resource, subprocess, sys, time
start = time.perf_counter()
output = subprocess.run(sys.argv[1:], stdout=subprocess.PIPE, check=True, encoding="utf-8").stdout
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(json.dumps([time.perf_counter() - start, peak, output]))
"""


def run(*command: object, **environment: str) -> tuple[float, int, str]:
    """Seconds, peak resident bytes and output."""
    arguments = [sys.executable, "-c", METER, *map(str, command)]
    done = subprocess.run(arguments, capture_output=True, check=True, env={**os.environ, **environment})
    return tuple(json.loads(done.stdout))


def compile_bytecode() -> None:
    """As pip does for a plain install, and has done for the peer."""
    compileall.compile_dir(Path(inertia.__file__).parent, quiet=1)


def write_points(path: Path, millions: int) -> float:
    """One million rows, repeated. Returns their total mass."""
    import pyarrow.csv
    import pyarrow.parquet

    block = np.random.default_rng(0).random((1_000_000, 4)).round(6)
    table = pyarrow.table(dict(zip(("x", "y", "z", "mass"), block.T, strict=True)))
    if path.suffix == ".npy":
        array = np.lib.format.open_memmap(path, "w+", float, (millions * len(block), 4))
        array.reshape(millions, -1, 4)[:] = block
        array.flush()
    else:
        writer = pyarrow.csv.CSVWriter if path.suffix == ".csv" else pyarrow.parquet.ParquetWriter
        with writer(path, table.schema) as file:
            for _ in range(millions):
                file.write_table(table)
    return millions * block[:, 3].sum()


def write_spheres(path: Path, count: int) -> float:
    """That many ellipsoids of 1.3M triangles, side by side. Returns their volume."""
    vertices, faces = ellipsoid(8)
    volume = 0.0
    with path.open("wb") as file:
        file.write(bytes(80) + (count * len(faces)).to_bytes(4, "little"))
        for index in range(count):
            mesh = trimesh.Trimesh((vertices + np.array([0, 0, 3 * index])).astype(np.float32), faces, process=False)
            file.write(mesh.export(file_type="stl")[84:])
            volume += mesh.volume
    return volume


def print_large_files() -> None:
    print_header("`inertia analyze` on", "File, MB", "Time", "Peak MB")
    cases = [(f"{n}M points", suffix, write_points, n) for suffix in (".npy", ".parquet", ".csv") for n in (2, 20)]
    cases.append(("6.6M triangles", ".stl", write_spheres, 5))
    for name, suffix, write, size in cases:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "large" + suffix)
            mass = write(path, size)
            columns = [] if suffix == ".stl" else ["--columns", "x,y,z,mass"]
            arguments = INERTIA, "analyze", path, "--json", *columns
            seconds, peak, output = min(run(*arguments, INERTIA_BACKEND="auto") for _ in range(2))
            if relative_error(json.loads(output)["mass"], mass) > 1e-10:
                raise SystemExit(f"{name}, {suffix}: the mass is wrong")
            print_row(f"{name}, {suffix}", megabytes(path.stat().st_size), duration(seconds), megabytes(peak))
