import json
import pickle
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from inertia import InertiaError, MassProperties, PointMasses, fit_line, pca
from inertia.analysis.pca import columns, solvers
from inertia.mass.moments import Moments

ROUTES = {"points": (400, 3), "covariance": (300, 40), "gram": (30, 200), "lanczos": (400, 260)}


@pytest.fixture(autouse=True)
def small_limits(monkeypatch):
    """Small tables take the routes, and the many blocks, of large ones."""
    monkeypatch.setattr(solvers, "_LARGEST_COVARIANCE", 250)
    monkeypatch.setattr(solvers, "_LARGEST_GRAM", 250)
    monkeypatch.setattr(solvers, "_DIRECT_CELLS", 0)
    monkeypatch.setattr(columns, "BLOCK_CELLS", 1000)
    monkeypatch.setattr(columns, "_LEAST_RUN", 8)
    monkeypatch.setattr(columns, "_POINTS_AT_ONCE", 150)


@pytest.fixture(params=ROUTES)
def shape(request):
    assert solvers.worth_iterating(ROUTES[request.param], solvers.Wanted(3)) == (request.param == "lanczos")
    return ROUTES[request.param]


def noise(shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape)


def with_spectrum(shape, deviations):
    """A centred table that has exactly these standard deviations, and its axes."""
    scores = noise((shape[0], len(deviations)))
    scores = np.linalg.qr(scores - scores.mean(axis=0))[0] * np.sqrt(shape[0] - 1)
    axes = np.linalg.qr(noise((shape[1], len(deviations)), 1))[0].T
    return (scores * deviations) @ axes, axes


def assert_orthonormal(axes):
    assert_allclose(axes @ axes.T, np.eye(len(axes)), atol=1e-12)


def peak_of(job):
    job()
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


@pytest.mark.parametrize(("dtype", "offset"), [(float, 0), (float, 1e8), (float, 1e14), (np.float32, 1e4)])
def test_a_flat_spectrum_matches_a_centred_svd(shape, dtype, offset):
    data = (noise(shape) + offset).astype(dtype)
    exact = data.astype(float) - offset
    _, singular, axes = np.linalg.svd(exact - exact.mean(axis=0), full_matrices=False)
    result = pca(data, n_components=3)
    assert_allclose(result.variances, singular[:3] ** 2 / (len(data) - 1), rtol=1e-12)
    assert_allclose(np.abs(result.axes @ axes[:3].T), np.eye(3), atol=1e-8)
    assert_allclose(result.total_variance, exact.var(axis=0, ddof=1).sum(), rtol=1e-12)
    assert_allclose(result.mean, exact.mean(axis=0) + offset, rtol=1e-15, atol=1e-15)


@pytest.mark.parametrize("deviations", [(1, 1e-5, 1e-10), (1, 2e-9, 1e-9), (1, 0.5, 1e-11)])
def test_small_variances_keep_their_digits(shape, deviations):
    data, axes = with_spectrum(shape, deviations)
    result = pca(data, n_components=3)
    assert_allclose(np.sqrt(result.variances), deviations, rtol=1e-10, atol=1e-15)
    assert_allclose(np.abs(result.axes @ axes.T), np.eye(3), atol=1e-4)
    assert_orthonormal(result.axes)


def test_one_huge_column_hides_no_other(shape):
    data = noise(shape) * np.r_[1e9, np.ones(shape[1] - 1)]
    singular = np.linalg.svd(data - data.mean(axis=0), compute_uv=False)
    assert_allclose(pca(data, n_components=3).variances, singular[:3] ** 2 / (len(data) - 1), rtol=1e-9)


def test_ties_are_all_found_and_do_not_follow_the_order_of_the_rows(shape):
    data, _ = with_spectrum(shape, [2, 2, 2, *np.linspace(1.9, 1, min(shape) - 3)][: shape[0] - 1])
    result = pca(data, n_components=3)
    assert_allclose(result.variances, 4, rtol=1e-12)
    assert_allclose(pca(data[::-1], n_components=3).axes, result.axes, atol=1e-8)


def test_rank_deficient_and_constant(shape):
    data = np.outer(noise(shape[0]), noise(shape[1], 1))
    data[:, 1] = 1e20 / 3
    result = pca(data, n_components=3)
    assert_allclose(result.variances[0], np.delete(data, 1, axis=1).var(axis=0, ddof=1).sum(), rtol=1e-12)
    assert_array_equal(result.variances[1:], 0)
    assert_orthonormal(result.axes)
    assert pca(data, n_components=1.0).n_components == 1
    standard = pca(data, n_components=2, standardize=True)
    assert_allclose(standard.variances, [shape[1] - 1, 0], rtol=1e-12, atol=1e-25)
    flat = pca(np.full(shape, 0.1), n_components=2)
    assert (flat.variances.tolist(), flat.variance_ratio.tolist(), flat.loss) == ([0, 0], [0, 0], 0)
    assert_array_equal(flat.axes, np.eye(shape[1])[:2])


@pytest.mark.parametrize(("ddof", "standardize"), [(None, False), (1, False), (1, True)])
def test_weights_follow_numpy(shape, ddof, standardize):
    data, weights = noise(shape) * (1 + noise(shape[1], 2) ** 2) + 50, noise(shape[0], 1) ** 2
    weights[: shape[0] * 2 // 3], data[0] = 0, 1e15
    expected = np.cov(data.T, aweights=weights, ddof=ddof or 0)
    if standardize:
        expected /= np.sqrt(np.outer(np.diag(expected), np.diag(expected)))
    result = pca(data, weights=weights * 1e-200, n_components=3, ddof=ddof, standardize=standardize)
    assert_allclose(result.variances, np.linalg.eigvalsh(expected)[::-1][:3], rtol=1e-11)
    assert_allclose(pickle.loads(pickle.dumps(result)).covariance, expected, atol=1e-11)


@pytest.mark.parametrize("decay", [0.3, 0.95])
def test_a_share_keeps_the_fewest_components_and_reports_the_loss(shape, decay):
    deviations = decay ** np.arange(min(shape[0] - 1, shape[1], 60))
    data = with_spectrum(shape, deviations)[0] + 7
    result = pca(data, n_components=0.99)
    kept = int((np.cumsum(deviations**2) < 0.99 * (deviations**2).sum()).sum()) + 1
    assert result.n_components == kept
    scores = result.transform(data)
    error = np.square(result.inverse_transform(scores) - data).sum() / np.square(data - 7).sum()
    assert_allclose(result.loss, error, atol=1e-13)
    assert_allclose(result.compression_ratio, data.size / (scores.size + result.axes.size + shape[1]))


def test_bad_values_are_placed(shape):
    data, weights = noise(shape), np.ones(shape[0])
    weights[-2] = -1
    with pytest.raises(InertiaError, match=f"negative value -1 at row {shape[0] - 2} "):
        pca(data, weights=weights, n_components=2)
    for scale, word in ((1e200, "overflow"), (1e-200, "underflow")):
        with pytest.raises(InertiaError, match=word):
            pca(data * scale, n_components=2)
    with pytest.raises(InertiaError, match="every weight is 0"):
        pca(data, weights=0 * weights, n_components=2)
    data[-1, 2] = np.nan
    with pytest.raises(InertiaError, match=f"nan at row {shape[0] - 1}, column 2"):
        pca(data, n_components=2)


@given(st.integers(2, 12), st.integers(1, 12), st.integers(0, 999), st.booleans(), st.sampled_from([1, 2, 9]))
def test_any_small_table_is_rebuilt(rows, width, seed, standardize, levels):
    data = np.random.default_rng(seed).integers(0, levels + 1, (rows, width))
    result = pca(data, standardize=standardize)
    assert result.axes.shape == (min(rows, width), width)
    assert (np.diff(result.variances) <= 0).all()
    assert_orthonormal(result.axes)
    scaled = data / np.where(data.std(axis=0) > 0, data.std(axis=0, ddof=1), 1) if standardize else data
    assert_allclose(result.axes.T * result.variances @ result.axes, np.atleast_2d(np.cov(scaled.T)), atol=1e-12)
    assert_allclose(result.inverse_transform(result.transform(data)), data, atol=1e-12)
    assert (result.axes.max(axis=1) >= (1 - 1e-8) * np.abs(result.axes).max(axis=1))[:2].all()
    assert json.loads(json.dumps(result.as_dict(), allow_nan=False))["loss"] == 0
    assert "PC1" in str(result)


def test_a_body_and_its_table_agree():
    points, masses = noise((50, 3)) * [3, 2, 1], noise(50, 1) ** 2
    for options in ({}, {"ddof": 1, "n_components": 2}, {"standardize": True}):
        body, table = pca(PointMasses(points, masses), **options), pca(points, weights=masses, **options)
        for name in ("mean", "variances", "axes", "covariance"):
            assert_allclose(getattr(body, name), getattr(table, name), atol=1e-13)
    assert pca(PointMasses(points[:, :2])).transform(points[:, :2]).shape == (50, 3)


def test_chunks_merge_into_the_same_scatter():
    data, weights = noise((90, 6)) + 1e6, noise(90, 1) ** 2
    weights[:30] = 0
    parts = [columns.table_moments(data[i : i + 30], weights[i : i + 30]) for i in (0, 30, 60)]
    covariance = Moments.merge(parts).scatter / weights.sum()
    assert_allclose(
        np.linalg.eigvalsh(covariance), np.linalg.eigvalsh(np.cov(data.T, aweights=weights, ddof=0)), rtol=1e-12
    )


@pytest.mark.parametrize("width", [3, 8])
def test_memory_does_not_grow_with_a_mapped_table(tmp_path, monkeypatch, width):
    monkeypatch.setattr(columns, "_POINTS_AT_ONCE", 4096)
    monkeypatch.setattr(columns, "BLOCK_CELLS", 5000)
    np.save(tmp_path / "rows.npy", noise((200_000, width)).astype(np.float32))
    rows, weights = np.load(tmp_path / "rows.npy", mmap_mode="r"), np.ones(200_000)
    assert peak_of(lambda: pca(rows, weights=weights, ddof=1)) < 4 * len(rows)  # less than one column


def test_a_wide_table_has_no_square_matrix_until_asked():
    data = noise((20, 3000))
    assert peak_of(lambda: (str(result := pca(data, n_components=3)), result.as_dict())) < 3000**2 * 8 / 20
    data = noise((5, 30))
    result = pca(data)
    data[0] += 1
    with pytest.raises(InertiaError, match="has changed"):
        _ = result.covariance


def test_data_frames_keep_their_names():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"height": [1.0, 2, 4], "age": [3, 1, 9], 7: [True, False, True]})
    result = pca(frame)
    assert result.columns == ("height", "age", "7")
    assert "height" in str(result)
    assert_allclose(result.covariance, frame.cov())
    assert_array_equal(result.transform(frame[[7, "age", "height"]].assign(name="a")), result.transform(frame))
    with pytest.raises(InertiaError, match="one column named 'age'"):
        result.transform(frame.rename(columns={"age": "years"}))
    with pytest.raises(InertiaError, match=r"'a' at row 0 .* column 'name'"):
        pca(frame.assign(name="a"))


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ([], {}, "empty"),
        ([1, 2, 3], {}, r"shape \(n, d\)"),
        ([[1, 2]], {}, "more rows"),
        ("table.csv", {}, "file's name"),
        (np.eye(3), {"weights": [1, 2]}, "weights of shape"),
        (np.eye(3), {"ddof": -1}, "negative"),
        (np.eye(3), {"n_components": 4}, "at most 3"),
        *((np.eye(3), {"n_components": bad}, "count from 1 to 3") for bad in (0, -1, 1.5, True, "2", np.nan)),
        (PointMasses(np.eye(3)), {"weights": [1, 2, 3]}, "own mass"),
        (MassProperties.from_tensor(np.eye(3)), {"ddof": 1}, "no samples"),
    ],
)
def test_refusals(data, options, message):
    with pytest.raises(InertiaError, match=message):
        pca(data, **options)


def test_small_tables_and_bodies_import_no_scipy():
    code = "import inertia, sys; inertia.pca(inertia.MassProperties.from_tensor([[1, 0, 0], [0, 1, 0], [0, 0, 1]]))"
    code += "; inertia.pca([[1, 2, 3, 4], [2, 1, 0, 9]]); print('scipy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


@pytest.mark.parametrize("origin", [np.int64(1_700_000_000_000_000_123), np.int64(1 - 2**63), np.uint64(2**64 - 99)])
def test_large_integers_keep_their_digits(shape, origin):
    steps = np.random.default_rng(0).integers(0, 50, shape)
    table = origin + steps.astype(origin.dtype)
    left, singular, _ = np.linalg.svd(steps - steps.mean(axis=0), full_matrices=False)
    result = pca(table, n_components=3)
    assert_allclose(result.variances, singular[:3] ** 2 / (len(steps) - 1), rtol=1e-10)
    assert_allclose(result.covariance, np.cov(steps.T), atol=1e-10)
    assert_allclose(result.mean, float(origin), rtol=1e-15)
    assert_allclose(np.abs(result.transform(table)), np.abs(left[:, :3] * singular[:3]), atol=1e-6)


@pytest.mark.parametrize("kind", ["list", "frame", "nullable"])
def test_large_integers_beside_floats(kind):
    steps, values = np.arange(40), noise(40)
    table = [[0, 0.0]] + [[2**60 + int(step), value] for step, value in zip(steps, values.tolist(), strict=True)]
    if kind != "list":
        table = pytest.importorskip("pandas").DataFrame(table).astype({0: "int64" if kind == "frame" else "Int64"})
    weights = [0] + [1] * 40
    result = pca(table, weights=weights)
    assert_allclose(result.covariance, np.cov(steps, values, ddof=0))
    assert_allclose(result.transform(table)[1:] @ result.axes[:, 0], steps - 19.5)
    assert fit_line(table, "vertical", weights=weights).slope == pytest.approx(np.polyfit(steps, values, 1)[0])


@pytest.mark.parametrize("size", [(1500, 600), (600, 1500)])
@pytest.mark.parametrize("strong", [0, 1000])
def test_iteration_gives_way_only_on_a_flat_spectrum(size, strong, monkeypatch):
    monkeypatch.setattr(solvers, "_DIRECT_CELLS", 1 << 28)
    monkeypatch.setattr(columns, "BLOCK_CELLS", 1 << 20)
    rows = np.random.default_rng(0).normal(size=size)
    rows[:, :3] *= 1 + strong
    table, squares = columns.column_sums(rows, None)
    assert (solvers.by_lanczos(table, squares, solvers.Wanted(3)) is None) == (not strong)
    expected = np.linalg.svd(rows - rows.mean(axis=0), compute_uv=False)[:3] ** 2 / (len(rows) - 1)
    assert_allclose(pca(rows, n_components=3).variances, expected, rtol=1e-10)
