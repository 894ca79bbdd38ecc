"""The closed form beside numerical integrators. Every side gives both ω and the attitude."""

import sys
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.integrate import solve_ivp

import inertia
from benchmarks.timing import Race, side

A, B, C = 1.0, 2.0, 2.5
BODY = inertia.MassProperties.from_tensor(np.diag([A, B, C]))
OMEGA = np.array([0.3, 1, 0.5])
FAR, DENSE = np.linspace(0, 1e4, 1001), np.linspace(0, 100, 1_000_000)


def rates(p: Any, q: Any, r: Any, x: Any, y: Any, z: Any, w: Any, number: type = float) -> list[Any]:
    """Euler's equations and the quaternion's, for numbers or for symbols."""
    return [
        number(B - C) / A * q * r,
        number(C - A) / B * r * p,
        number(A - B) / C * p * q,
        0.5 * (w * p + y * r - z * q),
        0.5 * (w * q + z * p - x * r),
        0.5 * (w * r + x * q - y * p),
        -0.5 * (x * p + y * q + z * r),
    ]


def ours(omega: np.ndarray, times: Any) -> np.ndarray:
    motion = inertia.spin(BODY, omega, times)
    assert motion.attitude is not None  # it is made on first use
    return motion.omega


def by_scipy() -> np.ndarray:
    start = [*OMEGA, 0, 0, 0, 1]
    return solve_ivp(lambda _, y: rates(*y), (0, FAR[-1]), start, "DOP853", FAR, rtol=1e-12, atol=1e-14).y[:3].T


class Taylor:
    """heyoka's integrator, compiled before the clock starts."""

    def __init__(self, number: type) -> None:
        import heyoka

        symbols, self.number = heyoka.make_vars(*"pqrxyzw"), number
        system = list(zip(symbols, rates(*symbols, number), strict=True))
        self.integrator = heyoka.taylor_adaptive(system, np.zeros(7, number), fp_type=number)

    def restart(self, omega: np.ndarray) -> Any:
        self.integrator.time = self.number(0)
        self.integrator.state[:3], self.integrator.state[3:] = omega, (0, 0, 0, 1)
        return self.integrator

    def on_grid(self, times: np.ndarray) -> np.ndarray:
        return self.restart(OMEGA).propagate_grid(times.astype(self.number, copy=False))[-1][:, :3]

    def dense(self, times: np.ndarray) -> np.ndarray:
        return self.restart(OMEGA).propagate_until(times[-1], c_output=True)[4](times)[:, :3]

    def each(self, omegas: np.ndarray) -> np.ndarray:
        ends = np.empty((len(omegas), 1, 3))
        for omega, end in zip(omegas, ends, strict=True):
            self.restart(omega).propagate_until(self.number(100))
            end[0] = self.integrator.state[:3]
        return ends


def spin_races() -> Iterator[Race]:
    far, scipy = "Spin to t = 10⁴, 1001 samples", "`solve_ivp` (DOP853, rtol 1e-12)"
    try:
        taylor, precise = Taylor(float), Taylor(np.longdouble)
    except ImportError:
        print("heyoka is missing, so its rows are left out and errors are from solve_ivp's answer", file=sys.stderr)
        reference = by_scipy()
        yield Race(far, scipy, side(lambda: ours(OMEGA, FAR), reference), side(by_scipy, reference, memory=False), 1e-6)
        return
    reference = precise.on_grid(FAR)
    closed_form = side(lambda: ours(OMEGA, FAR), reference)
    yield Race(far, scipy, closed_form, side(by_scipy, reference, memory=False), 1e-6)
    yield Race(far, "heyoka", closed_form, side(lambda: taylor.on_grid(FAR), reference, memory=False), 1e-9)
    reference = precise.on_grid(DENSE)
    both_ways = [side(lambda way=way: way(DENSE), reference, memory=False) for way in (taylor.on_grid, taylor.dense)]
    yield Race(
        "Spin to t = 100, 1M samples",
        "heyoka's dense output",
        side(lambda: ours(OMEGA, DENSE), reference),
        min(both_ways, key=lambda way: way.seconds),
        1e-11,
    )
    omegas = np.random.default_rng(0).normal(size=(10_000, 3))
    omegas /= np.linalg.norm(omegas, axis=1, keepdims=True)
    reference = precise.each(omegas)
    yield Race(
        "10,000 initial states to t = 100",
        "heyoka, one after another",
        side(lambda: ours(omegas, [100.0]), reference),
        side(lambda: taylor.each(omegas), reference, memory=False),
        1e-8,
    )
