"""Kernels give one answer on any number of threads, and run wherever Python does."""

import multiprocessing
import os
import subprocess
import sys
from pathlib import Path
from subprocess import PIPE
from typing import NamedTuple
from unittest import mock

import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st

from inertia import InertiaError, Mesh, PointMasses
from inertia.base.threads import map_blocks
from inertia.geometry import integrals
from inertia.kernels import compile, sums, switch, tiles
from inertia.mass import direct
from inertia.workflows.batch.local import backend_for
from inertia.workflows.batch.task import Task

SCRIPT = """
import sys, inertia
assert not {"numpy", "numba", "trimesh", "matplotlib"} & set(sys.modules)
print(inertia.PointMasses([[0, 0, 0], [4, 0, 0]], [3, 1]).mass_properties.tensor[1, 1], "numba" in sys.modules)
"""


def start(cache, script=SCRIPT, **settings):
    environment = os.environ | {"INERTIA_CACHE_DIR": str(cache), "INERTIA_BACKEND": "numba"} | settings
    return subprocess.Popen([sys.executable, "-c", script], env=environment, stdout=PIPE, stderr=PIPE, text=True)


def finish(process):
    output, said = process.communicate()
    assert process.returncode == 0, said
    return output.split(), said


def test_first_runs_at_once_share_a_cache_and_a_damaged_one_is_dropped(tmp_path):
    outputs, said = zip(*map(finish, [start(tmp_path), start(tmp_path)]), strict=True)
    assert outputs == (["12.0", "True"],) * 2 and "compiling" in "".join(said)
    assert finish(start(tmp_path)) == (["12.0", "True"], "")
    asking = "from inertia.mass.moments import *; print(point_loop(moment_terms).is_cached)"
    assert [finish(start(cache, asking))[0] for cache in (tmp_path, tmp_path / "new")] == [["True"], ["False"]]
    for stored in tmp_path.rglob("*.nb?"):
        stored.write_bytes(stored.read_bytes()[:-100])
    assert finish(start(tmp_path))[0] == ["12.0", "True"]
    assert not list(tmp_path.rglob("*.nb?"))


def test_nowhere_to_write(tmp_path):
    (tmp_path / "file").touch()
    assert finish(start(tmp_path / "file" / "cache"))[0] == ["12.0", "True"]


def test_a_change_to_any_kernel_file_or_to_the_formula_leaves_the_old_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("INERTIA_CACHE_DIR", str(tmp_path))
    formula = integrals.triangle_inertia_terms
    before, source = compile._cache_folder(formula), compile._source(formula)
    assert all(Path(module.__file__).read_bytes() in source for module in (tiles, integrals, direct))
    monkeypatch.setattr(compile, "_source", lambda formula: source + b"#")
    assert compile._cache_folder(formula) != before


def test_small_jobs_need_no_compiler(tmp_path):
    script = """
import sys, inertia, trimesh
ring = trimesh.creation.torus(3, 1)
for body in inertia.Mesh(ring.vertices, ring.faces[1:]), inertia.t_handle(), inertia.PointMasses(ring.vertices):
    inertia.compare(body)
print("numba" in sys.modules)
"""
    assert finish(start(tmp_path, script, INERTIA_BACKEND="")) == (["False"], "")
    assert not list(tmp_path.iterdir())


class Twin(NamedTuple):
    name: int
    is_cached: bool


@pytest.fixture
def new_process(monkeypatch):
    monkeypatch.setattr(switch, "_balance", 0.0)
    monkeypatch.setattr(switch, "_taken", set())
    monkeypatch.setenv("INERTIA_BACKEND", "auto")
    monkeypatch.delenv("NUMBA_DISABLE_JIT", raising=False)


@pytest.mark.parametrize(
    ("settings", "is_cached", "savings", "expected"),
    [
        ({}, True, [0.01, 0.5, 0.01], [min, max, max]),
        ({}, False, [0.01, 0.5, 0.01], [min, min, min]),
        ({}, False, [0.3] * 6, [min] * 4 + [max] * 2),
        ({"INERTIA_BACKEND": "NumPy"}, True, [100], [min]),
        ({"INERTIA_BACKEND": "numba"}, False, [0], [max]),
        ({"INERTIA_BACKEND": "numba", "NUMBA_DISABLE_JIT": "1"}, True, [100], [min]),
    ],
)
def test_the_switch(settings, is_cached, savings, expected, new_process, monkeypatch):
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    twin = Twin(0, is_cached)
    chosen = [switch.choose(min, twin, saving) for saving in savings]
    assert chosen == [twin if each is max else each for each in expected]


@given(st.lists(st.tuples(st.integers(0, 5), st.floats(0, 3)), max_size=40), st.integers(0, 6))
def test_a_command_is_never_a_fifth_slower_than_on_numpy(jobs, cached):
    on_numpy, spent, loaded = 0.0, 0.0, set()
    with (
        mock.patch.multiple(switch, _balance=0.0, _taken=set(), stake=switch.COMMAND_STAKE),
        mock.patch.dict(os.environ, INERTIA_BACKEND="auto"),
    ):
        for name, seconds in jobs:
            on_numpy += seconds
            if switch.choose(min, Twin(name, name < cached), seconds) is min:
                spent += seconds
            elif name not in loaded:
                spent += switch.STARTING * (not loaded) + switch.COMPILING * (name >= cached)
                loaded.add(name)
            assert spent <= 1.2 * on_numpy


def test_an_unknown_backend(monkeypatch):
    monkeypatch.setenv("INERTIA_BACKEND", "fast")
    with pytest.raises(InertiaError, match="auto, numpy or numba"):
        PointMasses(np.eye(3))


@pytest.mark.parametrize(
    ("is_cached", "expected"), [(False, ["numpy"] * 3 + ["numba"]), (True, ["numpy"] + ["numba"] * 3)]
)
def test_a_batch_takes_one_path(is_cached, expected, tmp_path, monkeypatch):
    monkeypatch.setenv("INERTIA_BACKEND", "auto")
    monkeypatch.setitem(vars(sums.face_loop(integrals.simplex_terms)), "is_cached", is_cached)
    small, large = (Task(name, tmp_path / name, dict, {}) for name in ("missing.stl", "large.stl"))
    large.path.write_bytes(bytes(16_000_000))
    batches = [small] * 200, [small] * 1000, [large] * 30, [small] * 10_000
    assert [backend_for(tasks, 2) for tasks in batches] == expected


def test_a_script_without_a_guard_is_told_so(tmp_path):
    (tmp_path / "a.csv").write_text("x,y,z\n0,0,0\n1,2,3\n")
    (tmp_path / "script.py").write_text("import inertia\ninertia.analyze_files(['a.csv'])")
    done = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True)
    assert 'if __name__ == "__main__"' in done.stderr.splitlines()[-1]


def cloud_tensor():
    return PointMasses(np.random.default_rng(0).normal(size=(400_000, 3))).mass_properties.tensor


def test_results_do_not_depend_on_the_threads(backend, monkeypatch):
    sphere = trimesh.creation.icosphere(6)
    vertices, faces = np.vstack([sphere.vertices, sphere.vertices + 0.5]), np.vstack([sphere.faces] * 2)
    faces[len(sphere.faces) :] += len(sphere.vertices)
    results = set()
    for threads in ("1", "3"):
        monkeypatch.setenv("INERTIA_THREADS", threads)
        results.add(cloud_tensor().tobytes() + Mesh(vertices, faces).mass_properties.tensor.tobytes())
    assert len(results) == 1


@pytest.mark.skipif(not hasattr(os, "fork"), reason="no fork here")
def test_a_forked_worker(backend, monkeypatch):
    monkeypatch.setenv("INERTIA_THREADS", "2")
    expected = cloud_tensor()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert np.array_equal(pool.apply_async(cloud_tensor).get(60), expected)


def test_the_first_blocks_error_is_the_one_raised(monkeypatch):
    monkeypatch.setenv("INERTIA_THREADS", "4")

    def work(rows):
        if rows.start >= 3:
            raise InertiaError(f"block {rows.start}")

    with pytest.raises(InertiaError, match=r"block 3$"):
        map_blocks(work, 50, 1)


def test_odd_arrays_are_normalised(backend):
    table = np.asfortranarray(np.arange(40).reshape(8, 5) ** 2).astype(">f4")
    table.flags.writeable = False
    expected = np.cov(table[::2, 1:4].astype(float).T, aweights=table[::2, 4].astype(float), ddof=0)
    found = PointMasses(table[::2, 1:4], table[::2, 4]).mass_properties
    np.testing.assert_allclose(found.second_moment / found.mass, expected)
