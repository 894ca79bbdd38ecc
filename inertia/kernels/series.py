"""Sines and exponentials as series, for loops that a call to the C library would keep from being vectorised."""

import math

import numpy as np

LAST_DECAY = 705.0  # exp(−x) underflows soon after

_RECIPROCAL_FACTORIALS = np.array([1 / math.factorial(n) for n in range(24)])
_POWERS = np.array([[2.0**bit, math.exp(-(2.0**bit))] for bit in range(9, -2, -1)])


def sine_cosine(x: float) -> tuple[float, float]:
    """For |x| up to π/2."""
    sine = cosine = 0.0
    for n in range(11):
        sine = _RECIPROCAL_FACTORIALS[21 - 2 * n] - x * x * sine
        cosine = _RECIPROCAL_FACTORIALS[20 - 2 * n] - x * x * cosine
    return x * sine, cosine


def decay(x: float) -> float:
    """exp(−x) for x ≥ 0."""
    x, factor = min(x, LAST_DECAY), 1.0
    for bit in range(11):
        large = x >= _POWERS[bit, 0]
        x -= _POWERS[bit, 0] if large else 0.0
        factor *= _POWERS[bit, 1] if large else 1.0
    even = odd = 0.0
    for n in range(8):
        even = _RECIPROCAL_FACTORIALS[14 - 2 * n] + x * x * even
        odd = _RECIPROCAL_FACTORIALS[15 - 2 * n] + x * x * odd
    return factor * (even - x * odd)
