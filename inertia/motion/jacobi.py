"""Jacobi's solution at given times: ω and the attitude from the constants of an `Orbit`.

The formulas take arrays, with a row for each motion and a column for each time. Those marked `helper` also take
numbers, which is how the compiled loop at the end of this file calls them.
"""

import math
from types import SimpleNamespace
from typing import Any

import numpy as np

from inertia.base.arrays import Floats, Ints
from inertia.kernels import series
from inertia.kernels.compile import compiled_as, helper, kernel
from inertia.motion.orbit import Orbit

Vector = tuple[Any, Any, Any]
Quaternion = tuple[Any, Any, Any, Any]  # the scalar is last

# One motion: its orbit, and its attitude at time 0.
ORBIT_RECORD = np.dtype([(name, float) for name in (*Orbit._fields, "qx", "qy", "qz", "qw")])


@helper
def _state(orbit: Orbit, hyperbolic: int, time: Any) -> tuple[Vector, Quaternion]:
    """ω along a, b and c, and the turn that takes those axes to fixed ones whose third is L."""
    # Each span repeats the last with the signs of cn and sn changed, so x is brought within half a span of 0.
    spans = (orbit.start + orbit.rate * time) * (1 / orbit.span)
    whole = np.rint(spans)
    x, sign = (spans - whole) * orbit.span, _parity(whole)

    # The theta series (DLMF 20.2.1–4). tj is 2·q^j·cos 2jx; uj and vj are q^j·sin (2j+1)x / sin x and the same in cos.
    q = orbit.root_nome * orbit.root_nome
    if hyperbolic:  # DLMF §20.7(viii). All four are divided by e^|x| / 2, so that none overflows.
        decay = _decay(abs(x))
        sine, cosine, unit = np.copysign(1 - decay * decay, x), 1 + decay * decay, 2 * decay
        t1 = (orbit.root_nome / decay) ** 2 + q * decay * decay
    else:
        (sine, cosine), unit = _sine_cosine(x), 1.0
        t1 = 2 * q * (cosine - sine) * (cosine + sine)
    q2, q4, q6, q9 = q**2, q**4, q**6, q**9
    t2, t3 = t1 * t1 - 2 * q2, t1 * (t1 * t1 - 3 * q2)
    u1, v1 = t1 + q, t1 - q
    u2, v2 = t2 + q * u1, t2 - q * v1
    u3, v3 = t3 + q * u2, t3 - q * v2
    theta1 = sine * (1 - q * u1 + (q4 * u2 - q9 * u3)) * (orbit.theta3 / (orbit.theta2 * orbit.theta4))
    theta2 = cosine * (1 + q * v1 + (q4 * v2 + q9 * v3)) * (1 / orbit.theta2)
    theta3 = unit * (1 + t1 + (q2 * t2 + q6 * t3)) * (1 / orbit.theta3)
    theta4 = unit * (1 - t1 + (q2 * t2 - q6 * t3)) * (1 / orbit.theta4)

    # Their quotients (DLMF §22.2). In the complementary nome, θ₂ and θ₄ change places.
    above, below = (theta4, 1 / theta2) if hyperbolic else (theta2, 1 / theta4)
    cn, sn, dn = above * below, theta1 * below, theta3 * below

    # ψ = Ωt + arg(√(1 + n) sn + i cn) − arg θ₁(x + iy). The periodic part is the argument of one product.
    real = sine * (orbit.real0 + orbit.real1 * u1 + (orbit.real2 * u2 + orbit.real3 * u3))
    imaginary = cosine * (orbit.imaginary0 + orbit.imaginary1 * v1 + (orbit.imaginary2 * v2 + orbit.imaginary3 * v3))
    flat = orbit.flattening * cn
    real, imaginary = sn * real + flat * imaginary, flat * real - sn * imaginary
    real += np.sqrt(real * real + imaginary * imaginary)  # halves the argument, which is within a right angle
    sine, cosine = _half_angle(orbit.turning / math.tau * time, orbit.twist / math.tau * (spans - whole))
    cosine, sine = cosine * real - sine * imaginary, sine * real + cosine * imaginary

    # First the shortest turn from L to c, which is never singular as L stays on c's side; then ψ about L.
    cn, sn = sign * cn, sign * sn
    la, lb, lc = orbit.momentum_a * cn, orbit.momentum_b * sn, 1 + orbit.momentum_c * dn
    norm = 1 / np.sqrt((real * real + imaginary * imaginary) * (la * la + lb * lb + lc * lc))
    cosine, sine = cosine * norm, sine * norm
    omega = orbit.a * cn, orbit.b * sn, orbit.c * dn
    return omega, (cosine * lb + sine * la, sine * lb - cosine * la, sine * lc, cosine * lc)


@helper
def _fixed_turn(record: Any, axes: Floats, hyperbolic: int) -> Quaternion:
    """The turn in the world that gives the motion its attitude at time 0."""
    turn = _state(record, hyperbolic, 0.0)[1]
    x, y, z = _in_body(record, axes, turn)
    return compose((record.qx, record.qy, record.qz, record.qw), (-x, -y, -z, turn[3]))


@helper
def _motion(record: Any, axes: Floats, hyperbolic: int, fixed: Quaternion, time: Any) -> tuple[Vector, Quaternion]:
    """ω in the body's coordinates, and the attitude."""
    omega, turn = _state(record, hyperbolic, time)
    x, y, z = _in_body(record, axes, turn)
    return _in_body(record, axes, omega), compose(fixed, (x, y, z, turn[3]))


@helper
def _in_body(orbit: Orbit, axes: Floats, vector: Any) -> Vector:
    a, b, c = orbit.sign_a * vector[0], orbit.sign_a * orbit.sign_c * vector[1], orbit.sign_c * vector[2]
    return (
        a * axes[0] + b * axes[3] + c * axes[6],
        a * axes[1] + b * axes[4] + c * axes[7],
        a * axes[2] + b * axes[5] + c * axes[8],
    )


def steady_turns(states: Floats, speeds: Floats, times: Floats) -> Floats:
    """The attitudes of motions whose ω never changes. A state is ω and the quaternion at time 0."""
    sine, cosine = _half_angle(np.outer(speeds / math.tau, times), 0.0)
    axes = np.nan_to_num(states.T[:3] / speeds)[..., None]  # a body at rest has none
    return np.stack(compose(states.T[3:, :, None], (*sine * axes, cosine)), axis=-1)


@helper
def compose(p: Any, q: Any) -> Quaternion:
    """The product of two quaternions."""
    return (
        p[3] * q[0] + p[0] * q[3] + (p[1] * q[2] - p[2] * q[1]),
        p[3] * q[1] + p[1] * q[3] + (p[2] * q[0] - p[0] * q[2]),
        p[3] * q[2] + p[2] * q[3] + (p[0] * q[1] - p[1] * q[0]),
        p[3] * q[3] - p[0] * q[0] - (p[1] * q[1] + p[2] * q[2]),
    )


@helper
def _half_angle(turns: Any, extra: Any) -> tuple[Any, Any]:
    """The sine and cosine of half the angle of `turns` and `extra` turns, of which only the first may be large."""
    whole = np.rint(turns)
    rest = turns - whole + extra
    carry = np.rint(rest)
    sine, cosine = _sine_cosine(math.pi * (rest - carry))
    sign = _parity(whole + carry)
    return sign * sine, sign * cosine


@helper
def _parity(whole: Any) -> Any:
    """(−1)^whole. Whole numbers stay floats here, so that no size overflows."""
    return 1 - 4 * abs(whole / 2 - np.rint(whole / 2))


@compiled_as(series.sine_cosine)
def _sine_cosine(x: Any) -> tuple[Any, Any]:
    return np.sin(x), np.cos(x)


@compiled_as(series.decay)
def _decay(x: Any) -> Any:
    return np.exp(-np.minimum(x, series.LAST_DECAY))


@np.errstate(all="ignore")
def sample(
    axes: Floats, hyperbolic: int, records: Any, times: Floats, places: Ints, omega: Floats, quaternions: Floats
) -> None:
    """Write each record's motion at `times` into `omega` and `quaternions`, starting at its row in `places`.

    `axes` holds a, b and c in turn, in the body's coordinates.
    """
    columns = records.item() if len(records) == 1 else records.view(float).reshape(len(records), -1).T[..., None]
    record = SimpleNamespace(**dict(zip(ORBIT_RECORD.names or (), columns, strict=True)))
    rates, attitude = _motion(record, axes, hyperbolic, _fixed_turn(record, axes, hyperbolic), times)
    rows = places[:, None] + np.arange(len(times))
    omega[rows], quaternions[rows] = np.stack(rates, axis=-1), np.stack(attitude, axis=-1)


@kernel
def sample_compiled(
    axes: Floats, hyperbolic: int, records: Any, times: Floats, places: Ints, omega: Floats, quaternions: Floats
) -> None:
    all_rates, all_turns = omega.reshape(-1), quaternions.reshape(-1)  # a known stride lets the loop vectorise
    for index in range(len(records)):
        record, rates, turns = records[index], all_rates[3 * places[index] :], all_turns[4 * places[index] :]
        fixed = _fixed_turn(record, axes, hyperbolic)
        for i in range(len(times)):
            rate, turn = _motion(record, axes, hyperbolic, fixed, times[i])
            rates[3 * i], rates[3 * i + 1], rates[3 * i + 2] = rate
            turns[4 * i], turns[4 * i + 1], turns[4 * i + 2], turns[4 * i + 3] = turn
