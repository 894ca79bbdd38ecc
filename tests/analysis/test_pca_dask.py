import dask.array
import numpy as np
import pytest
from numpy.testing import assert_allclose

from inertia import InertiaError, pca


@pytest.mark.parametrize("weighted", [False, True])
def test_chunks_give_the_svd_of_the_whole_and_are_never_joined(weighted, monkeypatch):
    rng = np.random.default_rng(0)
    table = rng.normal(size=(900, 5)) * [1, 0.5, 0.1, 1e-5, 1e-7] @ np.linalg.qr(rng.normal(size=(5, 5)))[0]
    weights = rng.random(900) if weighted else np.ones(900)
    centred = (table - np.average(table, axis=0, weights=weights)) * np.sqrt(weights)[:, None]
    divisor = weights.sum() - weights @ weights / weights.sum()
    monkeypatch.delattr(dask.array.Array, "__array__")
    lazy_weights = dask.array.from_array(weights, chunks=170) if weighted else None
    found = pca(dask.array.from_array(table, chunks=(50, 2)), weights=lazy_weights, ddof=1)
    assert_allclose(found.variances, np.linalg.svd(centred, compute_uv=False) ** 2 / divisor, rtol=1e-7)


def test_a_nan_is_placed_in_the_whole_table():
    table = np.ones((100, 4))
    table[73, 2] = np.nan
    with pytest.raises(InertiaError, match="row 73, column 2"):
        pca(dask.array.from_array(table, chunks=10))


def test_too_wide_is_refused():
    with pytest.raises(InertiaError, match="limit"):
        pca(dask.array.zeros((10, 20_000)))
