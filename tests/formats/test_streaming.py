import tracemalloc

import numpy as np
import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from inertia import InertiaError, compare, load

NAMES = ["x", "y", "z", "mass"]
SUFFIXES = [".npy", ".csv", ".parquet"]


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    monkeypatch.setattr("inertia.formats.catalogue.STREAMED_BYTES", 0)
    monkeypatch.setattr("inertia.formats.tables.arrays.CHUNK_CELLS", 2000)
    monkeypatch.setattr("inertia.formats.tables.parquet.CHUNK_CELLS", 8000)
    monkeypatch.setattr("inertia.formats.tables.text.CHUNK_CHARACTERS", 40_000)
    monkeypatch.setattr("inertia.formats.tables.text.BLOCK_BYTES", 10_000)  # the compiled reader holds 16 at once


def rows(count):
    return np.random.default_rng(0).integers(0, 999, (count, 4)) / 8


def save(path, table):
    if path.suffix == ".npy":
        np.save(path, np.asfortranarray(table))
    elif path.suffix == ".csv":
        np.savetxt(path, table, "%.14g", ",", header=",".join(NAMES), comments="")
    else:
        pyarrow.parquet.write_table(pyarrow.table(dict(zip(NAMES, table.T, strict=True))), path)
    return path


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_chunks_sum_to_the_whole(tmp_path, suffix):
    table = rows(9000)
    far = table + np.array([2.0**20, 0, 0, 0])
    body = load(save(tmp_path / f"cloud{suffix}", far), columns=NAMES, units="mm,g")
    expected = np.cov(table[:, :3].T / 1000, aweights=table[:, 3], ddof=0)
    comparison = compare(body)
    assert comparison.coincide and len(body) == 9000
    assert body.mass_properties.mass == pytest.approx(table[:, 3].sum() / 1000)
    assert_allclose(comparison.pca.covariance, expected, rtol=1e-10)
    assert_allclose(compare(body, "positions").pca.covariance, np.cov(table[:, :3].T / 1000, ddof=0), rtol=1e-10)
    assert_allclose(body.positions, far[:, :3] / 1000)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_memory_does_not_follow_the_rows(tmp_path, suffix):
    path = save(tmp_path / f"cloud{suffix}", rows(100_000))
    compare(load(path, columns=NAMES))
    tracemalloc.start()
    compare(load(path, columns=NAMES))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < rows(100_000).nbytes / 2


@pytest.mark.parametrize(("suffix", "place"), [(".npy", "row 7001"), (".csv", "line 7002"), (".parquet", "row 7001")])
@pytest.mark.parametrize("value", [-1, np.nan])
def test_a_late_error_gives_its_place(tmp_path, suffix, place, value):
    table = rows(9000)
    table[7000, 3] = value
    with pytest.raises(InertiaError, match=f"cloud{suffix}: {place}"):
        load(save(tmp_path / f"cloud{suffix}", table), columns=NAMES)


def test_a_note_from_the_end_of_the_file_is_kept(tmp_path):
    path = save(tmp_path / "cloud.csv", rows(9000))
    path.write_text(path.read_text() + "# 1,2,3,4\n1,2,3,4\n")
    assert any("comments" in note for note in load(path).notes)


def test_a_file_that_changed_is_not_read_again(tmp_path):
    body = load(save(tmp_path / "cloud.csv", rows(50)))
    save(tmp_path / "cloud.csv", rows(60))
    with pytest.raises(InertiaError, match="changed"):
        compare(body, "positions")


def test_parquet_with_labels_units_and_a_gap(tmp_path):
    columns = {"Name": ["a", "b"], "Mass (g)": [3000, 1000], "X (cm)": [0, 400.0], "Y (cm)": [0, 0]}
    pyarrow.parquet.write_table(pyarrow.table(columns), tmp_path / "pair.parquet")
    assert_allclose(load(tmp_path / "pair.parquet").mass_properties.center_of_mass, [1, 0, 0])
    pyarrow.parquet.write_table(pyarrow.table(columns | {"Y (cm)": [0, None]}), tmp_path / "pair.parquet")
    with pytest.raises(InertiaError, match=r"row 2.*empty"):
        load(tmp_path / "pair.parquet")


@given(st.floats(0.01, 0.99))
def test_truncated_parquet(tmp_path, share):
    path = save(tmp_path / "cloud.parquet", rows(20))
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    with pytest.raises(InertiaError, match="damaged"):
        load(path)
