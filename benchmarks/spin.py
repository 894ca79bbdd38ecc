"""The closed form beside numerical integrators. Every side gives both ω and the attitude."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.integrate import solve_ivp

import inertia
from benchmarks.timing import Race, side

A, B, C = 1.0, 2.0, 2.5
BODY = inertia.MassProperties.from_tensor(np.diag([A, B, C]))
OMEGA = np.array([0.3, 1, 0.5])


def rates(p: Any, q: Any, r: Any, x: Any, y: Any, z: Any, w: Any) -> list[Any]:
    """Euler's equations and the quaternion's, for numbers or for symbols."""
    return [
        (B - C) * q * r / A,
        (C - A) * r * p / B,
        (A - B) * p * q / C,
        0.5 * (w * p + y * r - z * q),
        0.5 * (w * q + z * p - x * r),
        0.5 * (w * r + x * q - y * p),
        -0.5 * (x * p + y * q + z * r),
    ]


def ours(omega: np.ndarray, times: np.ndarray) -> np.ndarray:
    motion = inertia.spin(BODY, omega, times)
    assert motion.attitude is not None
    return motion.omega


def scipy_races() -> Iterator[Race]:
    times = np.linspace(0, 1e4, 1001)

    def by_scipy() -> np.ndarray:
        start = [*OMEGA, 0, 0, 0, 1]
        return solve_ivp(lambda _, y: rates(*y), (0, 1e4), start, "DOP853", times, rtol=1e-12, atol=1e-14).y[:3].T

    reference = by_scipy()
    yield Race(
        "Spin to t = 10⁴, 1001 samples",
        "`solve_ivp` (DOP853, rtol 1e-12)",
        side(lambda: ours(OMEGA, times), reference),
        side(by_scipy, reference, memory=False),
        1e-6,
    )
