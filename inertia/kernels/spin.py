"""The closed-form motion of a free rigid body. docs/spin.md gives the formulas.

Axes are named by their part in the motion: ω circles c, b is the middle axis, and a is the other. Then
ω = (A cn u, B sn u, C dn u). The Jacobi functions, and the integral of the third kind in the attitude, are all
quotients of theta series. With k² over ½ the series are taken in the complementary nome, where sines become
hyperbolic, so the nome never exceeds e^−π and four terms reach rounding.

The solution is Jacobi's. For a derivation with the attitude, see R. van Zon and J. Schofield, "Numerical
implementation of the exact dynamics of free rigid bodies", J. Comput. Phys. 225 (2007) 145–164. DLMF is NIST's
Digital Library of Mathematical Functions, https://dlmf.nist.gov: 20.2.1–4 are the theta series, §22.2 gives sn, cn
and dn as their quotients, and §20.7(viii) is the change to the complementary nome.

`evolve` is both the definition and, compiled, its twin. As plain Python it takes all the samples of a motion at once,
so a time, and whatever depends on one, may be an array.
"""

import math
from typing import NamedTuple

import numpy as np

from inertia.base.arrays import Floats
from inertia.kernels.compile import helper, kernel
from inertia.kernels.spin_samples import decay_of, each_sample, sine_cosine

Triple = tuple[float, float, float]
Quadruple = tuple[float, float, float, float]
Frame = tuple[Triple, Triple, Triple]  # the axes a, b and c in the body's coordinates

TINY = 1e-300  # a component under this share of ω counts as zero
TURN = 2 * math.pi


class Top(NamedTuple):
    """A body in its principal frame, with moments ascending and in any common unit."""

    smallest: float
    middle: float
    largest: float
    lower_gap: float  # middle − smallest
    upper_gap: float  # largest − middle
    slope: float  # |ω₂ / ω₀| on the separatrix
    slope_rest: float  # what rounding took from the slope
    noise: float  # the share of ω that is lost in turning it into this frame


class Orbit(NamedTuple):
    """The constants of one motion. The series' argument is x = start + rate·t."""

    omega: Triple  # A, B, C
    momentum: Triple  # the same amplitudes for the unit vector along L
    hyperbolic: bool
    nome: float
    root_nome: float
    norms: Triple  # what turns the theta quotients into cn, sn and dn
    start: float
    rate: float
    span: float  # the change in x from one zero of sn to the next
    flattening: float  # of the ellipse that L draws about c: its a axis over its b axis
    real: Quadruple  # the weights of the terms of θ₁(x + iy)
    imaginary: Quadruple
    twist: float  # the Gaussian factor of a hyperbolic series adds this angle for each span
    turning: float  # the mean rate of turning about L: precession and spin together
    precession: float


@helper
def _parity(whole: float) -> float:
    """(−1)^whole. Whole numbers stay floats here, so that no size overflows."""
    return 1 - 4 * abs(whole / 2 - np.rint(whole / 2))


@helper
def _half_angle(turns: float, extra: float) -> tuple[float, float]:
    """The sine and cosine of half the angle of `turns` and `extra` turns, of which only the first may be large."""
    whole = np.rint(turns)
    rest = turns - whole + extra
    carry = np.rint(rest)
    sine, cosine = sine_cosine(math.pi * (rest - carry))
    sign = _parity(whole) * _parity(carry)
    return sign * sine, sign * cosine


@helper
def _product_error(x: float, y: float) -> float:
    """What rounding takes from x·y, by Dekker's splitting (Numer. Math. 18 (1971) 224–242)."""
    x_high, y_high = 134217729.0 * x, 134217729.0 * y
    x_high, y_high = x_high - (x_high - x), y_high - (y_high - y)
    x_low, y_low = x - x_high, y - y_high
    return ((x_high * y_high - x * y) + x_high * y_low + x_low * y_high) + x_low * y_low


@helper
def _carlson(a: float, b: float, c: float) -> float:
    """Carlson's R_F(a², b², c²). It takes the roots, as their squares may underflow.

    Duplication (DLMF 19.26.18) draws the three together, and a series (DLMF 19.36.1) finishes.
    """
    x, y, z = a * a, b * b, c * c
    for _ in range(40):
        step = a * b + c * (a + b)
        x, y, z = (x + step) / 4, (y + step) / 4, (z + step) / 4
        if max(x, y, z) < 1.02 * min(x, y, z):
            break
        a, b, c = math.sqrt(x), math.sqrt(y), math.sqrt(z)
    inverse_mean = 3 / (x + y + z)
    x, y = 1 - x * inverse_mean, 1 - y * inverse_mean
    e2, e3 = x * y - (x + y) * (x + y), -x * y * (x + y)
    series = e2 * (-1 / 10 + e2 * (1 / 24 - 5 / 208 * e2)) + e3 * (1 / 14 + 3 / 104 * e3 + e2 * (e2 / 16 - 3 / 44))
    return (1 + series) * math.sqrt(inverse_mean)


@helper
def _past_separatrix(top: Top, first: float, last: float) -> float:
    """|ω₂| − slope·|ω₀| with twice the usual digits, as the period hangs on its logarithm."""
    first, last = abs(first), abs(last)
    excess = (last - top.slope * first) - (_product_error(top.slope, first) + top.slope_rest * first)
    return excess if abs(excess) > 1e-30 * last else 0.0


@helper
def _orbit(top: Top, about_largest: bool, excess: float, wa: float, wb: float, wc: float) -> Orbit:
    """The motion through ω = (wa, wb, wc), where wa ≥ 0 and wc > 0."""
    ia, ib, ic = (top.smallest, top.middle, top.largest) if about_largest else (top.largest, top.middle, top.smallest)
    ab, bc = (top.lower_gap, top.upper_gap) if about_largest else (top.upper_gap, top.lower_gap)
    ac = ab + bc
    a_per_b = math.sqrt(ib * bc / (ia * ac))
    a = math.hypot(wa, a_per_b * wb)
    b, c, k, complement = a / a_per_b, wc, 0.0, 1.0
    if ab > 0:
        c = math.hypot(wc, math.sqrt(ib * ab / (ic * ac)) * wb)
        slope = top.slope if about_largest else 1 / top.slope
        k = slope * a / c
        complement = math.sqrt(abs(excess) * (1.0 if about_largest else slope)) * math.sqrt(wc + slope * wa) / c
    momentum = math.hypot(ia * a, ic * c)

    hyperbolic = k > complement
    small, large = (complement, k) if hyperbolic else (k, complement)
    # The nome is λ + 2λ⁵ + 15λ⁹ + 150λ¹³ + …, where 2λ = (1 − √large) / (1 + √large) = 2·ratio·small².
    ratio = 0.5 / ((1 + math.sqrt(large)) ** 2 * (1 + large))
    fourth = (ratio * small * small) ** 4
    root_nome = small * math.sqrt(ratio * (1 + fourth * (2 + fourth * (15 + 150 * fourth))))
    q = root_nome * root_nome
    q2, q4, q6, q9 = q**2, q**4, q**6, q**9
    theta2, theta3, theta4 = 1 + q2 + q6 + q6 * q6, 1 + 2 * (q + q4 + q9), 1 - 2 * (q - q4 + q9)
    x_per_u = 1 / (theta3 * theta3)
    rate = (x_per_u if about_largest else -x_per_u) * c * math.sqrt(bc * ac / (ia * ib))
    # u = sn·R_F(cn², dn², 1), by DLMF 19.25.5.
    start = x_per_u * wb / b * _carlson(wa / a, wc / c, 1.0) if a > 0 else 0.0

    # The rate of precession has its poles where sn² = −1/n, at x = ±iy.
    n = ic * ab / (ia * bc)
    stretch = math.sqrt(1 + n)
    y = x_per_u * _carlson(math.sqrt(n), math.sqrt(n + k * k), stretch) if n > 0 else math.inf
    if hyperbolic:
        span = -2 * math.log(root_nome) if root_nome > 0 else math.inf
        norms = (theta2 / theta4, theta3 / theta4, theta2 / theta3)
        s1, c1 = math.sin(y), math.cos(y)
        s2, c2 = 2 * s1 * c1, c1 * c1 - s1 * s1
        s3, c3 = s1 * c2 + c1 * s2, c1 * c2 - s1 * s2
        s4, c4 = 2 * s2 * c2, c2 * c2 - s2 * s2
        s5, c5 = s3 * c2 + c3 * s2, c3 * c2 - s3 * s2
        s6, c6 = 2 * s3 * c3, c3 * c3 - s3 * s3
        s7, c7 = s5 * c2 + c5 * s2, c5 * c2 - s5 * s2
        real, imaginary = (c1, -q * c3, q4 * c5, -q9 * c7), (s1, -q * s3, q4 * s5, -q9 * s7)
        twist = 2 * y
        zeta = -4 * (q * s2 - 2 * q4 * s4 + 3 * q9 * s6) / (1 - 2 * (q * c2 - q4 * c4 + q9 * c6))
        lead = zeta + (math.pi - twist) / span
    else:
        span, twist = math.pi, 0.0
        norms = (theta4 / theta2, theta3 / theta2, theta4 / theta3)
        w, d1 = math.exp(-2 * y), -math.expm1(-2 * y)  # dj is 1 − w^j
        d2 = d1 * (1 + w)
        d3 = d1 + w * d2
        d5 = d3 + w**3 * d2
        d7 = d5 + w**5 * d2
        r = q / w if q > 0 else 0.0
        r2, r3 = r * r * q2, r**3 * q6
        real, imaginary = (1 + w, -r * (2 - d3), r2 * (2 - d5), -r3 * (2 - d7)), (d1, -r * d3, r2 * d5, -r3 * d7)
        t1, t2, t3 = r * q, r2 * q2, r3 * q2 * q
        lead = 2 * w + t1 * (2 - 4 * d3) + t2 * (2 - 6 * d5) + t3 * (2 - 8 * d7)
        lead /= 1 + w + t1 * (2 - d3) + t2 * (2 - d5) + t3 * (2 - d7)
    # Where cn is zero the body precesses at L / I_b. The mean leads that by a logarithmic derivative of θ₁.
    precession = momentum / ib + rate * lead
    return Orbit(
        (a, b, c), (ia * a / momentum, ib * b / momentum, ic * c / momentum), hyperbolic, q, root_nome, norms,
        start, rate, span, 1 / stretch, real, imaginary, twist, precession - rate * math.pi / span, precession,
    )  # fmt: skip


@helper
def _state(orbit: Orbit, time: float) -> tuple[Triple, Quadruple]:
    """ω, and the quaternion that takes the frame a, b, c to a fixed one whose third axis is L."""
    q = orbit.nome
    x = orbit.start + orbit.rate * time
    spans = x * (1 / orbit.span)
    whole = np.rint(spans)
    if orbit.span < math.inf:
        x = (spans - whole) * orbit.span
    sign = _parity(whole)

    # tj is 2·q^j·cos 2jx; uj and vj are q^j·sin (2j+1)x / sin x and q^j·cos (2j+1)x / cos x.
    if orbit.hyperbolic:
        decay = decay_of(abs(x))
        sine, cosine, unit = np.copysign(1 - decay * decay, x), 1 + decay * decay, 2 * decay
        t1 = (orbit.root_nome / decay) ** 2 + q * decay * decay
    else:
        (sine, cosine), unit = sine_cosine(x), 1.0
        t1 = 2 * q * (cosine - sine) * (cosine + sine)
    q2, q4, q6, q9 = q**2, q**4, q**6, q**9
    t2, t3 = t1 * t1 - 2 * q2, t1 * (t1 * t1 - 3 * q2)
    u1, v1 = t1 + q, t1 - q
    u2, v2 = t2 + q * u1, t2 - q * v1
    u3, v3 = t3 + q * u2, t3 - q * v2
    theta1 = sine * (1 - q * u1 + (q4 * u2 - q9 * u3))
    theta2 = cosine * (1 + q * v1 + (q4 * v2 + q9 * v3))
    theta3 = unit * (1 + t1 + (q2 * t2 + q6 * t3))
    theta4 = unit * (1 - t1 + (q2 * t2 - q6 * t3))
    # DLMF §22.2. In the complementary nome, θ₂ and θ₄ change places.
    above, below = (theta4, 1 / theta2) if orbit.hyperbolic else (theta2, 1 / theta4)
    cn, sn, dn = orbit.norms[0] * above * below, orbit.norms[1] * theta1 * below, orbit.norms[2] * theta3 * below

    # The periodic part of the angle about L is the argument of this product, and stays within a right angle.
    real = sine * (orbit.real[0] + orbit.real[1] * u1 + (orbit.real[2] * u2 + orbit.real[3] * u3))
    weights = orbit.imaginary
    imaginary = cosine * (weights[0] + weights[1] * v1 + (weights[2] * v2 + weights[3] * v3))
    flat = orbit.flattening * cn
    real, imaginary = sn * real + flat * imaginary, flat * real - sn * imaginary
    real += np.sqrt(real * real + imaginary * imaginary)  # halves the argument

    sine, cosine = _half_angle(orbit.turning / TURN * time, orbit.twist / TURN * (spans - whole))
    cosine, sine = cosine * real - sine * imaginary, sine * real + cosine * imaginary

    # First the shortest turn from L to c, which is never singular as L stays on c's side; then the turn about L.
    cn, sn = sign * cn, sign * sn
    la, lb, lc = orbit.momentum[0] * cn, orbit.momentum[1] * sn, 1 + orbit.momentum[2] * dn
    norm = 1 / np.sqrt((real * real + imaginary * imaginary) * (la * la + lb * lb + lc * lc))
    cosine, sine = cosine * norm, sine * norm
    omega = (orbit.omega[0] * cn, orbit.omega[1] * sn, orbit.omega[2] * dn)
    return omega, (cosine * lb + sine * la, sine * lb - cosine * la, sine * lc, cosine * lc)


@helper
def _compose(p: Quadruple, q: Quadruple) -> Quadruple:
    """The product of two quaternions whose scalar is last."""
    return (
        p[3] * q[0] + p[0] * q[3] + (p[1] * q[2] - p[2] * q[1]),
        p[3] * q[1] + p[1] * q[3] + (p[2] * q[0] - p[0] * q[2]),
        p[3] * q[2] + p[2] * q[3] + (p[0] * q[1] - p[1] * q[0]),
        p[3] * q[3] - p[0] * q[0] - (p[1] * q[1] + p[2] * q[2]),
    )


@helper
def _row(rows: Floats, index: int, factor: float) -> Triple:
    return factor * rows[index, 0], factor * rows[index, 1], factor * rows[index, 2]


@helper
def _component(axes: Floats, index: int, vector: Triple, noise: float) -> float:
    value = axes[index, 0] * vector[0] + axes[index, 1] * vector[1] + axes[index, 2] * vector[2]
    return value if abs(value) > noise else 0.0


@helper
def _combine(frame: Frame, x: float, y: float, z: float) -> Triple:
    a, b, c = frame
    return x * a[0] + y * b[0] + z * c[0], x * a[1] + y * b[1] + z * c[1], x * a[2] + y * b[2] + z * c[2]


@helper
def _store(omega: Floats, quaternions: Floats, sample: int, rates: Triple, attitude: Quadruple) -> None:
    omega[3 * sample], omega[3 * sample + 1], omega[3 * sample + 2] = rates
    quaternions[4 * sample], quaternions[4 * sample + 1] = attitude[0], attitude[1]
    quaternions[4 * sample + 2], quaternions[4 * sample + 3] = attitude[2], attitude[3]


@helper
def _tumble(
    orbit: Orbit, frame: Frame, start: Quadruple, scale: float, times: Floats, omega: Floats, quaternions: Floats
) -> None:
    turn = _state(orbit, 0.0)[1]
    x, y, z = _combine(frame, turn[0], turn[1], turn[2])
    fixed = _compose(start, (-x, -y, -z, turn[3]))
    for sample in each_sample(len(times)):
        rates, turn = _state(orbit, scale * times[sample])
        x, y, z = _combine(frame, turn[0], turn[1], turn[2])
        rates = _combine(frame, scale * rates[0], scale * rates[1], scale * rates[2])
        _store(omega, quaternions, sample, rates, _compose(fixed, (x, y, z, turn[3])))


@helper
def _turn_steadily(
    rates: Triple, speed: float, start: Quadruple, times: Floats, omega: Floats, quaternions: Floats
) -> None:
    x, y, z = (rates[0] / speed, rates[1] / speed, rates[2] / speed) if speed > 0 else (0.0, 0.0, 0.0)
    for sample in each_sample(len(times)):
        sine, cosine = _half_angle(speed / TURN * times[sample], 0.0)
        _store(omega, quaternions, sample, rates, _compose(start, (sine * x, sine * y, sine * z, cosine)))


def evolve(
    constants: Floats, axes: Floats, states: Floats, times: Floats, omega: Floats, quaternions: Floats, periods: Floats
) -> None:
    """For each state, fill a row of `omega` and of `quaternions` with the samples in turn, and a row of `periods`.

    `constants` holds a `Top`. A state is ω and a quaternion at time 0. A row of `periods` is the period, the
    precession period, and the time of the flip nearest to 0, which is infinite where the body does not flip.
    """
    top = Top(
        constants[0], constants[1], constants[2], constants[3], constants[4], constants[5], constants[6], constants[7]
    )
    for state in range(len(states)):
        start = (states[state, 3], states[state, 4], states[state, 5], states[state, 6])
        size = max(abs(states[state, 0]), abs(states[state, 1]), abs(states[state, 2]))
        # A power of two brings any speed near 1 and changes no digit.
        scale = np.float64(1.0 if 1e-3 < size < 1e3 or size < TINY else math.pow(2.0, np.rint(math.log2(size)) - 1))
        given = _row(states, state, 1 / scale)
        speed = math.sqrt(given[0] ** 2 + given[1] ** 2 + given[2] ** 2)
        noise = max(top.noise, TINY) * speed
        w0, w1, w2 = (
            _component(axes, 0, given, noise),
            _component(axes, 1, given, noise),
            _component(axes, 2, given, noise),
        )
        excess = _past_separatrix(top, w0, w2)
        about_largest = top.upper_gap > 0 and (top.lower_gap == 0 or excess >= 0)
        wa, wb, wc = (w0, w1, w2) if about_largest else (w2, -w1, w0)

        periods[state, 0], periods[state, 1], periods[state, 2] = math.inf, TURN / (speed * scale), math.inf
        if wc != 0 and speed > 0 and top.lower_gap + top.upper_gap > 0:
            sign_a, sign_c = math.copysign(1.0, wa), math.copysign(1.0, wc)
            orbit = _orbit(top, about_largest, excess, abs(wa), sign_a * sign_c * wb, abs(wc))
            periods[state, 0] = 2 * orbit.span / abs(orbit.rate * scale)
            periods[state, 1] = TURN / abs(orbit.precession * scale)
            if top.lower_gap > 0 and top.upper_gap > 0 and orbit.momentum[1] ** 2 > 0.5:
                periods[state, 2] = 0.0 - orbit.start / (orbit.rate * scale)
            if wa != 0 or wb != 0:
                frame = (
                    _row(axes, 0 if about_largest else 2, sign_a),
                    _row(axes, 1, sign_a * sign_c if about_largest else -sign_a * sign_c),
                    _row(axes, 2 if about_largest else 0, sign_c),
                )
                _tumble(orbit, frame, start, scale, times, omega[state], quaternions[state])
                continue
        _turn_steadily(_row(states, state, 1.0), speed * scale, start, times, omega[state], quaternions[state])


evolve_compiled = kernel(evolve)
