"""How honest the errors of `fit_spin` are on simulated tosses, and how long a long log takes."""

import time
from contextlib import suppress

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
CASES: dict[str, dict] = {
    "Noise alone": {},
    "Drag that takes a fifth of the energy": {"drag": 0.004},
    "Clipped at 15 rad/s": {"clip": 15},
    "A bias of 0.03 rad/s": {"bias": 0.03},
    "All three": {"drag": 0.004, "clip": 15, "bias": 0.03},
}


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
) -> Recording:
    """In the hand for 2 s, free for `duration`, and caught; about 100 Hz, with noise of 0.03 rad/s."""
    random, (a, b, c) = np.random.default_rng(seed), np.asarray(ratios)

    def euler(_: float, omega: np.ndarray) -> list[float]:
        (x, y, z), air = omega, drag * np.linalg.norm(omega)
        return [((b - c) * y * z - air * x) / a, ((c - a) * z * x - air * y) / b, ((a - b) * x * y - air * z) / c]

    first = random.normal((2, 17, 6), 1) if start is None else start
    free = solve_ivp(euler, (0, duration), first, method="DOP853", rtol=1e-8, dense_output=True).sol
    times = np.arange(-2, duration + 1, 0.01)
    times += random.uniform(0, 0.003, len(times))
    swing = (1 + times / 0.25).clip(0, 1) * np.exp(-30 * (times - duration).clip(0))
    hand = np.cos(np.outer(times, random.uniform(2, 10, 3))) * ((times < 0) | (times > duration))[:, None]
    omega = free(times.clip(0, duration)).T @ axes * swing[:, None] + hand
    return Recording.of(times + 2, random.normal(omega + random.normal(0, bias, 3), 0.03).clip(-clip, clip))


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
    print("| Tosses | Median σ | Within 1 σ | Within 2 σ | Refused |\n|---|---|---|---|---|")
    for name, options in CASES.items():
        misses, errors = [], []
        for seed in range(count):
            try:
                fit = fit_spin(toss(seed, **options))
            except InertiaError:
                continue
            misses.append(np.abs(fit.moment_ratios - RATIOS)[:2])
            errors.append(fit.ratio_errors[:2])
        within = " | ".join(f"{np.mean(np.less(misses, size * np.array(errors))):.0%}" for size in (1, 2))
        print(f"| {name} | {np.median(errors):.4f} | {within} | {count - len(errors)} |")
    tosses = [toss(seed, drag=0.002) for seed in range(150)]
    times = np.concatenate([each.times + 4 * index for index, each in enumerate(tosses)])
    omega = np.concatenate([each.omega for each in tosses])
    start = time.perf_counter()
    fit = fit_spin(times, omega)
    print(f"\nTen minutes at 100 Hz: {len(fit.flights)} of 150 flights in {time.perf_counter() - start:.1f} s")
    print_wavings(4 * count, swirl=False)
    print_wavings(count // 2, swirl=True)
