"""Whole commands with default settings, beside a short script with a peer."""

import json
import shutil
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars
import trimesh

from benchmarks.placing import tilted_ring
from benchmarks.processes import INERTIA, compile_bytecode, run
from benchmarks.sums import ring
from benchmarks.timing import duration, megabytes, print_header, print_row, relative_error

ANALYZE = "import sys, trimesh; print(trimesh.load_mesh(sys.argv[1]).moment_inertia.tolist())"
ORIENT = """
import sys, trimesh
mesh = trimesh.load_mesh(sys.argv[1])
mesh.apply_transform(mesh.principal_inertia_transform).export(sys.argv[2])
"""
SUM_POINTS = """
import sys, numpy, polars
rows = polars.read_csv(sys.argv[1]).to_numpy()
second = rows[:, 3].sum() * numpy.cov(rows[:, :3].T, aweights=rows[:, 3], ddof=0)
print((numpy.trace(second) * numpy.eye(3) - second).tolist())
"""
LOOP = """
import sys, numpy, {module}
vertices, faces = numpy.load(sys.argv[1]).values()
for stretch in numpy.random.default_rng(0).uniform(0.5, 2, (3000, 3)):
    {step}
print(tensor.tolist())
"""
OUR_LOOP = LOOP.format(module="inertia", step="tensor = inertia.Mesh(vertices * stretch, faces).tensor")
THEIR_LOOP = LOOP.format(
    module="trimesh",
    step="m = trimesh.Trimesh(vertices * stretch, faces, process=False); tensor = m.is_volume and m.moment_inertia",
)
SAME_ANSWER = 1e-5  # an oriented STL is rounded to single precision


class Command(NamedTuple):
    work: str
    name: str  # of the input file
    write: Callable[[Path], object]
    peer: str
    script: str


def write_ring(triangles: int, path: Path, *, lopsided: bool = True) -> None:
    tilted_ring(triangles, lopsided=lopsided).export(path)


def write_table(path: Path) -> None:
    rows = np.random.default_rng(0).random((1_000_000, 4)).round(6)
    polars.DataFrame(rows, schema=["x", "y", "z", "mass"]).write_csv(path)


SMALL, MEDIUM, LARGE = (partial(write_ring, triangles) for triangles in (1280, 200_000, 1_310_720))
AXES = "trimesh's principal axes"
COMMANDS = [
    Command("`analyze`, STL of 1,280 triangles", "small.stl", SMALL, "trimesh", ANALYZE),
    Command("`analyze`, OBJ of 200k triangles", "medium.obj", MEDIUM, "trimesh", ANALYZE),
    Command("`analyze`, STL of 1.3M", "large.stl", LARGE, "trimesh", ANALYZE),
    Command("`orient -o`, STL of 200k", "medium.stl", MEDIUM, AXES, ORIENT),
    Command("`orient -o`, the same but symmetric", "even.stl", partial(MEDIUM, lopsided=False), AXES, ORIENT),
    Command("`orient -o`, STL of 1.3M", "large.stl", LARGE, AXES, ORIENT),
    Command("`analyze`, CSV of 1M rows", "points.csv", write_table, "polars and `numpy.cov`", SUM_POINTS),
]
LOOPS = [
    Command(
        "A script that loops over 3,000 rings of 5,120 triangles",
        "ring.npz",
        lambda path: np.savez(path, *ring(5120)),
        "trimesh",
        THEIR_LOOP,
    )
]


def print_commands(commands: list[Command], repeats: int) -> None:
    """Each time is the best of `repeats`. The sides take turns, so that a busy spell slows them alike."""
    compile_bytecode()
    print_header(
        "Whole process", "Peer", "Peer's time", "Empty cache", "Filled cache", "NumPy forced",
        "Default / NumPy, at worst", "Peak MB, ours / peer's",
    )  # fmt: skip
    with tempfile.TemporaryDirectory() as folder:
        for command in commands:
            if not (path := Path(folder, command.name)).exists():
                command.write(path)
            _print_command(command, path, repeats)


def _print_command(command: Command, path: Path, repeats: int) -> None:
    posed, empty, filled = (path.with_name(name) for name in ("posed.stl", "empty", "filled"))
    theirs = (sys.executable, "-c", command.script, path, posed)
    ours = {
        ORIENT: (INERTIA, "orient", path, "-o", posed),
        THEIR_LOOP: (sys.executable, "-c", OUR_LOOP, path),
    }.get(command.script, (INERTIA, "analyze", path, "--json"))

    def measure(arguments: tuple[object, ...], backend: str, cache: Path) -> tuple[float, int, Any]:
        shutil.rmtree(empty, ignore_errors=True)
        posed.unlink(missing_ok=True)
        seconds, peak, output = run(*arguments, INERTIA_BACKEND=backend, INERTIA_CACHE_DIR=str(cache))
        if command.script == ORIENT:  # in either pose, the tensor is diagonal
            return seconds, peak, np.sort(trimesh.load_mesh(posed, process=False).moment_inertia.diagonal())
        answer = json.loads(output)
        return seconds, peak, answer["tensor"] if isinstance(answer, dict) else answer

    measure(ours, "numba", filled)
    sides = (theirs, "auto", empty), (ours, "auto", empty), (ours, "auto", filled), (ours, "numpy", empty)
    rounds = [[measure(*side) for side in sides] for _ in range(repeats)]
    if max(relative_error(answer, rounds[0][0][2]) for each in rounds for *_, answer in each) > SAME_ANSWER:
        raise SystemExit(f"{command.work}: the answers disagree")
    peer, first, later, forced = (min(seconds for seconds, *_ in runs) for runs in zip(*rounds, strict=True))
    print_row(
        command.work,
        command.peer,
        duration(peer),
        *(f"{duration(seconds)}, {peer / seconds:.2f}×" for seconds in (first, later, forced)),
        f"{max(first, later) / forced:.2f}",
        f"{megabytes(max(peak for _, peak, _ in rounds[0][1:3]))} / {megabytes(rounds[0][0][1])}",
    )
