"""Euler's z-x-z angles along a motion, without jumps."""

import numpy as np

from inertia.base.arrays import Floats

_AT_POLE = 1e-10  # radians; nearer than this, φ and ψ turn about one axis and only their sum means anything
_OPPOSITE = np.cos(np.pi - 0.1)


def euler_angles(times: Floats, omega: Floats, quaternions: Floats) -> Floats:
    """φ, θ, ψ for series of shape (..., times, 3 or 4). At the time nearest 0, θ is in [0, π] and the others in ±π."""
    if not len(times):
        return np.zeros(omega.shape)
    order = np.argsort(times, kind="stable")
    times, omega = times[order], omega[..., order, :]
    start, steps = [int(np.abs(times).argmin())], np.diff(times)
    phi, theta, psi = _principal_values(quaternions[..., order, :])

    # (φ + π, −θ, ψ + π) is the same attitude. Changing to it carries θ on through a pole, where φ and ψ would jump.
    across = np.hypot(omega[..., 0], omega[..., 1])
    nodding = np.abs(omega[..., 0] * np.cos(psi) - omega[..., 1] * np.sin(psi)) > 0.9 * across
    crossed = (np.cos(np.diff(phi)) < _OPPOSITE) & nodding[..., 1:] & (_means(across) * steps < np.pi / 2)
    beyond = _running_total(crossed, start) % 2
    phi, theta, psi = phi + np.pi * beyond, theta * (1 - 2 * beyond), psi + np.pi * beyond

    phi, theta = _unwrapped(phi, 0, start), _unwrapped(theta, 0, start)
    # ψ' = ω_z − φ' cos θ counts the turns of a top that spins many times between two samples.
    expected = _means(omega[..., 2]) * steps - _means(np.cos(theta)) * np.diff(phi)
    psi = _unwrapped(psi, np.where(np.abs(np.diff(omega[..., 2])) * steps < 1, expected, 0), start)
    return np.stack([phi, theta, psi], axis=-1)[..., np.argsort(order), :] + 0.0


def _principal_values(quaternions: Floats) -> tuple[Floats, Floats, Floats]:
    """At a pole, φ keeps its last value, or takes the first that it will have."""
    x, y, z, w = np.moveaxis(quaternions, -1, 0)
    half_sum, half_difference = np.arctan2(z, w), np.arctan2(y, x)
    theta = 2 * np.arctan2(np.hypot(x, y), np.hypot(z, w))
    clear = np.sin(theta) > _AT_POLE
    known = np.where(clear, np.arange(theta.shape[-1]), clear.argmax(axis=-1, keepdims=True))
    phi = np.take_along_axis(np.where(clear, half_sum + half_difference, 0), np.maximum.accumulate(known, axis=-1), -1)
    psi = np.where(theta < np.pi / 2, 2 * half_sum - phi, phi - 2 * half_difference)
    return phi - _whole_turns(phi), theta, psi - _whole_turns(psi)


def _unwrapped(angles: Floats, expected_steps: Floats | float, start: list[int]) -> Floats:
    return angles - _running_total(_whole_turns(np.diff(angles) - expected_steps), start)


def _whole_turns(angles: Floats) -> Floats:
    return 2 * np.pi * np.round(angles / (2 * np.pi))


def _running_total(steps: np.ndarray, start: list[int]) -> Floats:
    totals = np.insert(np.cumsum(steps, axis=-1, dtype=float), 0, 0, axis=-1)
    return totals - totals[..., start]


def _means(values: Floats) -> Floats:
    return (values[..., 1:] + values[..., :-1]) / 2
