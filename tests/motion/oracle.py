"""Euler's equations and the attitude, integrated by Taylor series in 60-digit decimals. No elliptic functions."""

from decimal import Decimal, localcontext

import numpy as np
from scipy.spatial.transform import Rotation

ORDER = 26
STEP = Decimal("0.4")  # radians turned in one step


def integrate(moments, omega, times):
    """ω and the attitude at each time, for principal moments about x, y and z. Times run away from 0 in order."""
    with localcontext(prec=60):
        a, b, c = (Decimal(float(moment)) for moment in moments)
        factors = ((b - c) / a, (c - a) / b, (a - b) / c)
        state = [Decimal(float(value)) for value in (*omega, 0, 0, 0, 1)]
        now, rows = Decimal(0), []
        for time in (Decimal(float(time)) for time in times):
            while now != time:
                longest = STEP / sum(rate * rate for rate in state[:3]).sqrt()
                end = time if abs(time - now) <= longest else now + longest.copy_sign(time - now)
                state, now = _advance(state, factors, end - now), end
            rows.append([float(value) for value in state])
    rows = np.array(rows)
    return rows[:, :3], Rotation.from_quat(rows[:, 3:])


def _advance(state, factors, step):
    series = x, y, z, qx, qy, qz, qw = [[value] for value in state]

    def times(u, v):
        return sum(map(Decimal.__mul__, u, reversed(v)))

    for n in range(1, ORDER):
        slopes = (
            factors[0] * times(y, z),
            factors[1] * times(z, x),
            factors[2] * times(x, y),
            (times(qw, x) + times(qy, z) - times(qz, y)) / 2,
            (times(qw, y) + times(qz, x) - times(qx, z)) / 2,
            (times(qw, z) + times(qx, y) - times(qy, x)) / 2,
            -(times(qx, x) + times(qy, y) + times(qz, z)) / 2,
        )
        for terms, slope in zip(series, slopes, strict=True):
            terms.append(slope * step / n)
    return [sum(terms) for terms in series]
