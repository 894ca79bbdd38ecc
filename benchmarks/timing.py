"""Timing two sides of one job, and printing the table."""

import os
import time
import tracemalloc
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from inertia.base.threads import map_blocks

SETTINGS = {"auto": "default settings", "numpy": "NumPy forced", "numba": "the compiled twins forced"}
LOOP_SECONDS = 15.0  # in which a loop with default settings moves to the twins by itself, even with an empty cache


@dataclass(frozen=True)
class Side:
    seconds: float
    peak_bytes: int | None
    error: float


@dataclass(frozen=True)
class Race:
    work: str
    peer: str
    ours: Side
    theirs: Side
    tolerance: float  # both sides must be this near the reference, or the race is void
    read_seconds: float | None = None  # to read the input's bytes once, on all cores


def use_backend(name: str) -> str:
    """Return the heading of the first column, so that no table forces a path without saying so."""
    os.environ["INERTIA_BACKEND"] = name
    return f"Call in a running program, with {SETTINGS[name]}"


def best_time(job: Callable[[], Any], budget: float = 1.0) -> tuple[float, Any]:
    """The least time among the runs that fit the budget in seconds, after one to warm up, and the result."""
    times: list[float] = []
    result = job()
    while sum(times) < budget and len(times) < 200:
        start = time.perf_counter()
        result = job()
        times.append(time.perf_counter() - start)
    return min(times), result


def peak_bytes(job: Callable[[], Any]) -> int:
    """The most that Python and NumPy hold at once, beyond the input."""
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def relative_error(found: Any, reference: Any) -> float:
    return float(np.abs(np.asarray(found) - reference).max() / np.abs(reference).max())


def side(job: Callable[[], Any], reference: Any, *, memory: bool = True) -> Side:
    seconds, result = best_time(job, LOOP_SECONDS if os.environ.get("INERTIA_BACKEND") == "auto" else 1.0)
    return Side(seconds, peak_bytes(job) if memory else None, relative_error(result, reference))


def read_time(*arrays: np.ndarray) -> float:
    words = [array.reshape(-1).view(np.uint32) for array in arrays]
    return sum(best_time(lambda w=w: map_blocks(lambda rows: w[rows].max(), len(w), 1 << 20), 0.2)[0] for w in words)


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1e3:.3g} ms"


def megabytes(count: float | None) -> str:
    return "–" if count is None else f"{count / 1e6:,.0f}" if count >= 1e7 else f"{count / 1e6:.2g}"


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(*names: str) -> None:
    print()
    print_row(*names)
    print("|" + "---|" * len(names))


def print_races(races: Iterable[Race], backend: str = "numba") -> None:
    work = use_backend(backend)
    print_header(work, "Peer", "Ours", "Peer's", "Speed-up", "Peak MB, ours / peer's", "Error, ours / peer's", "Reads")
    for race in races:
        ours, theirs = race.ours, race.theirs
        if not max(ours.error, theirs.error) <= race.tolerance:
            raise SystemExit(f"{race.work}: the answers disagree, with errors of {ours.error:g} and {theirs.error:g}")
        ratio = theirs.seconds / ours.seconds
        print_row(
            race.work,
            race.peer,
            duration(ours.seconds),
            duration(theirs.seconds),
            f"{ratio:,.0f}×" if ratio >= 10 else f"{ratio:.2f}×",
            f"{megabytes(ours.peak_bytes)} / {megabytes(theirs.peak_bytes)}",
            f"{ours.error:.0e} / {theirs.error:.0e}",
            f"{ours.seconds / race.read_seconds:.1f}" if race.read_seconds else "–",
        )
