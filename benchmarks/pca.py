"""PCA of wide, tall and large tables, beside scikit-learn's default. Run it alone with `python -m benchmarks.pca`."""

from collections.abc import Iterator

import numpy as np
from scipy.linalg import eigh
from sklearn.decomposition import PCA

import inertia
from benchmarks.timing import Race, print_races, read_time, side


def table(rows: int, columns: int) -> np.ndarray:
    """Fifty factors of falling strength, over noise, away from the origin."""
    rng = np.random.default_rng(0)
    factors = rng.normal(size=(rows, 50)) * 10 / np.arange(1, 51)
    return factors @ rng.normal(size=(50, columns)) + rng.normal(10, 1, (rows, columns))


def race(rows: int, columns: int, count: int | None) -> Race:
    data = table(rows, columns)
    centred, size = data - data.mean(axis=0), min(rows, columns)
    product = centred.T @ centred if rows > columns else centred @ centred.T
    reference = eigh(product, eigvals_only=True, subset_by_index=(size - (count or size), size - 1))[::-1] / (rows - 1)
    return Race(
        f"PCA of {rows:,} × {columns:,}, {count or 'all'} components",
        "scikit-learn's default `PCA`",
        side(lambda: inertia.pca(data, n_components=count).variances, reference),
        side(lambda: PCA(count, random_state=0).fit(data).explained_variance_, reference),
        1e-6,
        read_time(data),
    )


def pca_races() -> Iterator[Race]:
    yield race(500, 20_000, 10)
    yield race(100_000, 256, None)
    yield race(20_000, 5_000, 10)


if __name__ == "__main__":
    print_races(pca_races())
