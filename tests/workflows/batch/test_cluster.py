"""Dask, on a cluster of this machine's own processes that listens on loopback only."""

import dask
import dask.array
import numpy as np
import pytest
from distributed import Client, LocalCluster
from numpy.testing import assert_allclose

import inertia
from inertia.workflows.batch.analyze import analyze_files
from inertia.workflows.batch.run import run_batch
from tests.workflows.batch.test_local import LAYOUT, tasks_for

pytestmark = pytest.mark.xdist_group("cluster")


@pytest.fixture(scope="module")
def address():
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 100}
    settings = {"distributed.scheduler.allowed-failures": 1}
    with dask.config.set(settings), LocalCluster(n_workers=2, threads_per_worker=2, **options) as cluster:
        yield cluster.scheduler_address


def test_the_rows_are_those_of_a_local_run(address, folder):
    rows = analyze_files(folder, scheduler=address)
    assert rows == analyze_files(folder)
    assert [row.get("mass") for row in rows] == pytest.approx([None, 6, 12, 18])


def test_dask_arrays_are_summed_where_they_are(address):
    rng = np.random.default_rng(0)
    points, masses = rng.integers(-99, 99, (5000, 3)) / 8, rng.random(5000)
    lazy = dask.array.from_array(points + 2.0**30, chunks=(700, 2))
    with Client(address):
        body = inertia.PointMasses(lazy[lazy[:, 0] > 0], dask.array.from_array(masses, chunks=900))
        found = inertia.pca(lazy, weights=masses)
        with pytest.raises(inertia.InertiaError, match="row 4321"):
            inertia.PointMasses(lazy, np.where(np.arange(5000) == 4321, -1, masses))
    expected = np.cov(points.T, aweights=masses, ddof=0)
    assert_allclose(body.mass_properties.second_moment, expected * masses.sum(), rtol=1e-11)
    assert_allclose(found.covariance, expected, rtol=1e-11)
    assert inertia.compare(body).coincide


def test_a_worker_that_is_killed_midway_costs_nothing_and_a_fatal_file_only_itself(address, tmp_path):
    names = ["a", "bb", "once", "ccc", "fatal", "dddd", "eeeee"]
    rows = run_batch(tasks_for(tmp_path, names), LAYOUT, rows=None, jobs=None, scheduler=address)
    assert [row.get("size", row["status"]) for row in rows] == [1, 2, 4, 3, "crashed", 4, 5]
    assert (tmp_path / "once.died").exists()
