"""The constants of Jacobi's solution, from ω at time 0. The manual gives the formulas, under "Free motion".

Axes are named by their part in the motion: ω circles c, b is the middle axis, and a is the other. Then
ω = (A cn u, B sn u, C dn u). These functions are quotients of theta series in the nome q, whose argument x is
proportional to u. With k² over ½ the series are taken in the complementary nome, where sines become hyperbolic. So q
never exceeds e^−π, and four terms reach rounding.

Each quantity is a number for one motion, or an array for many. DLMF is NIST's Digital Library of Mathematical
Functions, https://dlmf.nist.gov.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from inertia.motion.top import Top

_ENDLESS = 2.0**64  # stands for the infinite span on the separatrix, as no allowed time comes near it


class Orbit(NamedTuple):
    """All that is needed to give ω and the attitude at any time."""

    a: Any  # the amplitudes A, B and C
    b: Any
    c: Any
    momentum_a: Any  # the same for the unit vector along L
    momentum_b: Any
    momentum_c: Any
    sign_a: Any  # −1 where the axis is reversed, so that ω starts with no negative part along it
    sign_c: Any
    root_nome: Any
    theta2: Any  # θ₂(0) / 2q^¼, θ₃(0) and θ₄(0)
    theta3: Any
    theta4: Any
    start: Any  # x = start + rate·t
    rate: Any
    span: Any  # the change in x from one zero of sn to the next
    flattening: Any  # 1 / √(1 + n)
    turning: Any  # Ω, the mean rate of turning about L
    twist: Any  # the Gaussian factor of a hyperbolic series adds this angle for each span
    real0: Any  # the weights of the four terms of θ₁(x + iy)
    real1: Any
    real2: Any
    real3: Any
    imaginary0: Any
    imaginary1: Any
    imaginary2: Any
    imaginary3: Any


def orbit_through(
    top: Top, omega: Any, excess: Any, scale: Any, *, about_largest: bool, hyperbolic: bool
) -> tuple[Orbit, tuple[Any, Any, Any]]:
    """The orbit; and its period, its precession period and the time of the flip nearest to 0.

    `omega` is along a, b and c, in units of `scale`. `excess` is from `past_separatrix`.
    """
    ia, ib, ic = top[:3] if about_largest else top[2::-1]
    ab, bc = (top.lower_gap, top.upper_gap) if about_largest else (top.upper_gap, top.lower_gap)
    ac = ab + bc
    sign_a, sign_c = np.copysign(1.0, omega[0]), np.copysign(1.0, omega[2])
    wa, wb, wc = sign_a * omega[0], sign_a * sign_c * omega[1], sign_c * omega[2]

    # The amplitudes, the modulus k and its complement √(1 − k²).
    a_per_b = math.sqrt(ib * bc / (ia * ac))
    a = np.hypot(wa, a_per_b * wb)
    zero = 0 * a  # gives a constant the shape of the rest
    b, c, k, complement = a / a_per_b, wc, zero, 1.0
    if ab > 0:
        c = np.hypot(wc, math.sqrt(ib * ab / (ic * ac)) * wb)
        slope = top.slope if about_largest else 1 / top.slope
        k = slope * a / c
        complement = np.sqrt(excess if about_largest else -slope * excess) * np.sqrt(wc + slope * wa) / c
    momentum = np.hypot(ia * a, ic * c)

    root_nome = _root_nome(complement, k) if hyperbolic else _root_nome(k, complement)
    q = root_nome * root_nome
    q2 = q * q
    q4 = q2 * q2
    q6, q9 = q2 * q4, q * q4 * q4
    theta2, theta3, theta4 = 1 + q2 + q6 + q6 * q6, 1 + 2 * (q + q4 + q9), 1 - 2 * (q - q4 + q9)  # DLMF 20.2.2–4
    x_per_u = 1 / (theta3 * theta3)
    rate = (scale if about_largest else -scale) * x_per_u * c * math.sqrt(bc * ac / (ia * ib))  # from λ
    start = x_per_u * wb / b * _carlson(wa / a, wc / c, 1.0)  # u = sn·R_F(cn², dn², 1), by DLMF 19.25.5

    # The rate of precession has its poles where sn² = −1/n, at x = ±iy.
    n = ic * ab / (ia * bc)
    y = x_per_u * _carlson(math.sqrt(n), np.sqrt(n + k * k), math.sqrt(1 + n)) if n > 0 else zero + math.inf
    span, twist = (-2 * np.log(root_nome), 2 * y) if hyperbolic else (zero + math.pi, zero)
    weights, lead = _hyperbolic_series(q, y, span) if hyperbolic else _circular_series(q, y)
    # Where cn is zero the body precesses at L / I_b. The mean leads that by a logarithmic derivative of θ₁.
    precession = scale * momentum / ib + rate * lead

    orbit = Orbit(
        scale * a, scale * b, scale * c, ia * a / momentum, ib * b / momentum, ic * c / momentum, sign_a, sign_c,
        root_nome, theta2, theta3, theta4, start, rate, np.minimum(span, _ENDLESS), zero + (1 + n) ** -0.5,
        precession - rate * math.pi / span, twist, *weights,
    )  # fmt: skip
    flips = (ab > 0) & (orbit.momentum_b**2 > 0.5)  # b comes within 45° of L
    return orbit, (2 * span / abs(rate), math.tau / abs(precession), np.where(flips, 0.0 - start / rate, math.inf))


def past_separatrix(top: Top, first: Any, last: Any) -> Any:
    """|ω₂| − slope·|ω₀| with twice the usual digits, as the period depends on its logarithm."""
    first, last = abs(first), abs(last)
    product = top.slope * first
    (x, x_low), (y, y_low) = _split(top.slope), _split(first)
    rounding = ((x * y - product) + x * y_low + x_low * y) + x_low * y_low
    excess = (last - product) - (rounding + top.slope_rest * first)
    return (abs(excess) > 1e-30 * last) * excess  # less is the rounding of those digits


def is_hyperbolic(top: Top, w0: Any, w1: Any, w2: Any) -> Any:
    """Whether k² is over ½. It is the lesser over the greater of 2E·I₂ − L² and L² − 2E·I₀, each times a constant."""
    lower, upper = top.lower_gap, top.upper_gap
    first = lower * (top.smallest * (lower + upper) * w0 * w0 + top.middle * upper * w1 * w1)
    last = upper * (top.largest * (lower + upper) * w2 * w2 + top.middle * lower * w1 * w1)
    return (2 * first > last) & (2 * last > first)


def _split(x: Any) -> tuple[Any, Any]:
    """Two halves whose products are exact (Dekker, Numer. Math. 18 (1971) 224–242)."""
    shifted = (2.0**27 + 1) * x
    high = shifted - (shifted - x)
    return high, x - high


def _root_nome(k: Any, complement: Any) -> Any:
    """√q, as q may underflow. q = λ + 2λ⁵ + 15λ⁹ + 150λ¹³ + …, where 2λ = (1 − √k') / (1 + √k')."""
    per_k2 = 0.5 / ((1 + np.sqrt(complement)) ** 2 * (1 + complement))  # λ / k², in which nothing cancels
    fourth = ((per_k2 * k * k) ** 2) ** 2
    return k * np.sqrt(per_k2 * (1 + fourth * (2 + fourth * (15 + 150 * fourth))))


def _carlson(a: Any, b: Any, c: Any) -> Any:
    """Carlson's R_F(a², b², c²) for a ≤ b ≤ c. It takes the roots, as their squares may underflow.

    Duplication (DLMF 19.26.18) draws the three within 2% of each other, and a series (DLMF 19.36.1) finishes. Each
    step quarters their differences, and they tend to about (c / ln(4c / b))², which gives the number of steps.
    """
    x, y, z = a * a, b * b, c * c
    for _ in range(3 + math.ceil(math.log2(math.log(4 * (c / b).max())))):
        step = a * b + c * (a + b)
        x, y, z = (x + step) / 4, (y + step) / 4, (z + step) / 4
        a, b, c = np.sqrt(x), np.sqrt(y), np.sqrt(z)
    inverse_mean = 3 / (x + y + z)
    x, y = 1 - x * inverse_mean, 1 - y * inverse_mean
    e2, e3 = x * y - (x + y) * (x + y), -x * y * (x + y)
    series = e2 * (-1 / 10 + e2 * (1 / 24 - 5 / 208 * e2)) + e3 * (1 / 14 + 3 / 104 * e3 + e2 * (e2 / 16 - 3 / 44))
    return (1 + series) * np.sqrt(inverse_mean)


def _circular_series(q: Any, y: Any) -> tuple[list[Any], Any]:
    """The weights of θ₁(x + iy), which are cosh and sinh (2j + 1)y over a common factor, and the precession's lead."""
    w = np.exp(-2 * y)
    real, imaginary, slope, value = [], [], 0.0, 0.0
    size, ratio, power, q_power = 1.0, q / (w + math.ulp(0)), w, 1.0  # a symmetric top has q = w = 0
    for j in range(4):
        real.append(size * (1 + power))
        imaginary.append(-size * np.expm1(-(4 * j + 2) * y))
        term = abs(size) * q_power
        slope, value = slope + term * ((2 * j + 2) * power - 2 * j), value + term * (1 + power)
        size, power, q_power = -size * ratio * q_power * q_power, power * w * w, q_power * q
    return real + imaginary, slope / value


def _hyperbolic_series(q: Any, y: Any, span: Any) -> tuple[list[Any], Any]:
    """The same in the complementary nome, where the weights are (−q)^(j²) times cos and sin (2j + 1)y."""
    turn = np.exp(1j * y)
    double = turn * turn
    term, ratio, weights, slope, value = 1.0, -q * double, [turn], 0.0, 1.0
    for j in range(1, 4):
        term, ratio = term * ratio, ratio * q * q
        weights.append(term * turn)
        slope, value = slope + 4 * j * term.imag, value + 2 * term.real
    return [w.real for w in weights] + [w.imag for w in weights], slope / value + (math.pi - 2 * y) / span
