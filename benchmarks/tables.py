"""Reading and measuring point masses in a CSV file."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars

import inertia
from benchmarks.timing import Race, side

COUNT = 5_000_000


def tensor_by_polars(path: Path) -> np.ndarray:
    frame = polars.read_csv(path)
    masses = frame["mass"].to_numpy()
    second = masses.sum() * np.cov(frame.select("x", "y", "z").to_numpy().T, aweights=masses, ddof=0)
    return np.trace(second) * np.eye(3) - second


def long_double_tensor(rows: np.ndarray) -> np.ndarray:
    positions, masses = rows[:, :3].astype(np.longdouble), rows[:, 3].astype(np.longdouble)
    positions -= masses @ positions / masses.sum()
    second = (positions.T * masses) @ positions
    return np.trace(second) * np.eye(3) - second


def table_races() -> Iterator[Race]:
    rng = np.random.default_rng(0)
    full = np.column_stack([rng.normal(size=(COUNT, 3)) * (3, 2, 1), rng.uniform(0.5, 2, COUNT)])
    for digits, rows in (("6 decimals", full.round(6)), ("17 digits", full)):
        reference = long_double_tensor(rows)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "points.csv")
            polars.DataFrame(rows, schema=["x", "y", "z", "mass"]).write_csv(path)
            yield Race(
                f"A CSV of 5M point masses with {digits}, to mass properties",
                "polars `read_csv` + `numpy.cov`",
                side(lambda path=path: inertia.load(path).tensor, reference),
                side(lambda path=path: tensor_by_polars(path), reference, memory=False),  # tracemalloc cannot see it
                1e-10,
            )
