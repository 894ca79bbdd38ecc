"""How honest the errors of `fit_spin` are on simulated tosses, and how long a long log takes."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from scipy.integrate import solve_ivp
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.transform import Rotation

from inertia import InertiaError
from inertia.gyroscope.fit import fit_spin
from inertia.gyroscope.recording import Recording

RATIOS = np.array([0.3, 0.75, 1])
AXES = Rotation.from_rotvec([0.4, 0.1, -0.2]).as_matrix()


def toss(
    seed: int,
    *,
    ratios: ArrayLike = RATIOS,
    axes: np.ndarray = AXES,
    start: ArrayLike | None = None,
    duration: float = 1.0,
    drag: float = 0.0,
    clip: float = np.inf,
    bias: float = 0.0,
    noise: float = 0.03,
    rate: float = 100.0,
) -> Recording:
    """In the hand for 2 s, free for `duration`, and caught. The samples come at about `rate`, in Hz."""
    random, (a, b, c) = np.random.default_rng(seed), np.asarray(ratios)

    def euler(_: float, omega: np.ndarray) -> list[float]:
        (x, y, z), air = omega, drag * np.linalg.norm(omega)
        return [((b - c) * y * z - air * x) / a, ((c - a) * z * x - air * y) / b, ((a - b) * x * y - air * z) / c]

    first = random.normal((2, 17, 6), 1) if start is None else start
    free = solve_ivp(euler, (0, duration), first, method="DOP853", rtol=1e-8, dense_output=True).sol
    times = np.arange(-2, duration + 1, 1 / rate)
    times += random.uniform(0, 0.3 / rate, len(times))
    swing = (1 + times / 0.25).clip(0, 1) * np.exp(-30 * (times - duration).clip(0))
    hand = np.cos(np.outer(times, random.uniform(2, 10, 3))) * ((times < 0) | (times > duration))[:, None]
    omega = free(times.clip(0, duration)).T @ axes * swing[:, None] + hand
    return Recording.of(times + 2, random.normal(omega + random.normal(0, bias, 3), noise).clip(-clip, clip))


def low_toss(seed: int) -> dict:
    """The options of `toss` for a phone that flips once."""
    random = np.random.default_rng([1, seed])
    return {
        "ratios": (0.22, 0.79, 1),
        "start": random.normal((0, 18, 0), (1, 2, 1)),
        "duration": random.uniform(0.5, 0.8),
    }


def any_toss(seed: int, *, spread: float = 0.5) -> dict:
    """Those for any body and sensor. The spin starts `spread` radians or so from the middle axis."""
    random = np.random.default_rng([2, seed])
    # A third of the bodies are nearly symmetric or nearly rods, and a third are flat or nearly symmetric the other way.
    middle, least = (
        random.choice([0.05, 0.98, *random.uniform(0.1, 0.9, 4)]),
        random.choice([0, 0.98, *random.random(4)]),
    )
    spreads, direction = np.array([1, middle, middle * least]), random.normal((0, 1, 0), spread)
    ratios = (spreads.sum() - spreads) / (1 + middle)
    return {
        "ratios": ratios,
        "axes": Rotation.random(rng=random).as_matrix(),
        "start": direction / np.linalg.norm(direction) * random.uniform(12, 32),
        "duration": random.uniform(0.5, 1.4),
        "drag": random.uniform(0, 0.004) * ratios[0],
        "bias": 0.03,
        "noise": 10 ** random.uniform(-2.3, -1),
        "rate": random.choice([50, 100, 200, 400]),
    }


CASES: dict[str, Callable[[int], dict]] = {
    "Noise alone": lambda _: {},
    "Drag, a bias, and clipping at 15 rad/s": lambda _: {"drag": 0.004, "clip": 15, "bias": 0.03},
    "A low toss with one flip": low_toss,
    "Any body, speed and sensor": any_toss,
    "The same, spun close to its middle axis": partial(any_toss, spread=0.05),
}


def misses(seed: int, options: dict) -> tuple[np.ndarray, np.ndarray]:
    """How far the ratios and the axes that are not free are from the truth, in units of their stated errors."""
    fit = fit_spin(toss(seed, **options))
    angles = np.arccos(np.abs(np.sum(fit.principal_axes * options.get("axes", AXES), axis=1)).clip(max=1))
    ratios = np.abs(fit.moment_ratios - options.get("ratios", RATIOS))[:2] / fit.ratio_errors[:2]
    return ratios, (angles / fit.axis_errors)[np.isfinite(fit.axis_errors)]


def waving(seed: int, *, swirl: bool = False) -> Recording:
    """15 s in the hand: smooth random turning or, from rest to rest, a few seconds of coning that is 5% uneven."""
    random, times = np.random.default_rng(seed), np.arange(1500) / 100
    omega = gaussian_filter1d(random.normal(size=(1500, 3)), random.uniform(15, 40), axis=0)
    omega *= random.uniform(3, 8) / omega.std()
    if swirl:
        cone = np.column_stack([5 * np.cos(6 * times), 5 * np.sin(6 * times), np.full(1500, random.uniform(6, 12))])
        omega = (cone + 0.05 * omega) * (np.minimum(times - 2, random.uniform(5, 12) - times) / 0.4).clip(0, 1)[:, None]
    return Recording.of(times, random.normal(omega, 0.02))


def print_wavings(count: int, *, swirl: bool) -> None:
    passed = 0
    for seed in range(count):
        with suppress(InertiaError):
            fit_spin(waving(seed, swirl=swirl))
            passed += 1
    print(f"{'Swirls' if swirl else 'Wavings'} taken for a flight: {passed} of {count}")


def print_fits(count: int = 100) -> None:
    print("| Tosses | Refused | Ratios within 1, 2 and 4 σ | Axes within 1, 2 and 4 σ |\n|---|---|---|---|")
    for name, options in CASES.items():
        found = []
        for seed in range(count):
            with suppress(InertiaError):
                found.append(misses(seed, options(seed)))
        within = [
            ", ".join(f"{np.mean(np.concatenate(each) < size):.0%}" for size in (1, 2, 4))
            for each in zip(*found, strict=True)
        ]
        print(f"| {name} | {count - len(found)} | {' | '.join(within)} |")
    tosses = [toss(seed, drag=0.002) for seed in range(150)]
    times = np.concatenate([each.times + 4 * index for index, each in enumerate(tosses)])
    omega = np.concatenate([each.omega for each in tosses])
    start = time.perf_counter()
    fit = fit_spin(times, omega)
    print(f"\nTen minutes at 100 Hz: {len(fit.flights)} of 150 flights in {time.perf_counter() - start:.1f} s")
    print_wavings(4 * count, swirl=False)
    print_wavings(count // 2, swirl=True)
