"""The nod of a heavy symmetric top: the roots of its cubic, and the elliptic integrals between them.

With u = cos θ, the energy gives u̇² as a cubic in u. Here it is written in the drop 1 − u from the top of the unit
sphere, and the rise 1 + u from its bottom. Both are kept, so that no digits are lost near either pole.
"""

import math
from typing import NamedTuple

from scipy.optimize import brentq
from scipy.special import elliprf, elliprj

from inertia.mass.principal import ROUNDING

_NEAREST_POLE = 100.0  # |log tan ½θ|, within 1e-43 radians of a pole


class Level(NamedTuple):
    """A tilt θ, as 1 − cos θ and 1 + cos θ."""

    drop: float
    rise: float

    @classmethod
    def at(cls, tilt: float) -> "Level":
        return cls(2 * math.sin(tilt / 2) ** 2, 0.0 if tilt == math.pi else 2 * math.cos(tilt / 2) ** 2)

    @property
    def tilt(self) -> float:
        return 2 * math.atan2(math.sqrt(self.drop), math.sqrt(self.rise))


class Nod(NamedTuple):
    """The axis moves between two levels, with u̇² = (drop − upper.drop)(lower.drop − drop)(pull × drop + stiffness).

    It goes around the vertical at φ̇ = about_top / (2 drop) + about_bottom / (2 rise).
    """

    upper: Level
    lower: Level
    pull: float  # 2 M g l / I₁
    stiffness: float
    about_top: float  # (L_z − L₃) / I₁; the axis can stand upright only if this is 0
    about_bottom: float  # (L_z + L₃) / I₁; the axis can hang only if this is 0

    @classmethod
    def of(cls, axial: float, pull: float, tilt: float, tilt_rate: float, precession: float) -> "Nod":
        """From the state at one time. `axial` is L₃ / I₁."""
        level = Level.at(tilt if tilt > math.exp(-_NEAREST_POLE) else 0.0)
        about_top = level.drop * _sum(precession * level.rise, -axial)
        about_bottom = level.rise * _sum(precession * level.drop, axial)
        speed_squared = tilt_rate**2 + precession**2 * level.drop * level.rise
        if tilt_rate:
            start, level = level, _lowest(level, speed_squared, pull, about_top, about_bottom)
            speed_squared += pull * (level.drop - start.drop)

        # `level` is one root. The other two solve pull × drop² − linear × drop − constant = 0, and differ in sign.
        linear = _sum(2 * pull, -speed_squared - axial**2)  # 0 for a top that only just sleeps
        constant = about_top**2 / level.drop if level.drop else 0.0
        larger = (abs(linear) + math.sqrt(linear**2 + 4 * pull * constant)) / 2
        smaller = pull * constant / larger if larger else 0.0
        drop, stiffness = (larger / pull, smaller) if linear > 0 else (smaller / pull, larger)
        rise = about_bottom**2 / (level.rise * (2 * pull + stiffness)) if level.rise else max(2 - drop, 0)
        balanced = not tilt_rate and not level.drop * level.rise  # exactly vertical, so nothing tips it
        upper, lower = sorted([level, level if balanced else Level(drop, rise)], key=lambda each: each.tilt)
        return cls(upper, lower, pull, stiffness, about_top, about_bottom)

    @property
    def period(self) -> float:
        return 4 * float(elliprf(0, self._factor(self.upper), self._factor(self.lower)))

    @property
    def mean_precession(self) -> float:
        """Where the axis passes through a pole, θ is taken to run on through it, so that φ does not jump by π."""
        if self.path == "point":
            return 0.0
        if math.isinf(self.period):  # it spends all its time next to upright
            return self.about_bottom / 4
        upper, lower = self._factor(self.upper), self._factor(self.lower)
        total = 0.0
        if self.about_top:
            total += self.about_top * _mean_inverse(self.upper.drop, self.lower.drop, upper, lower)
        if self.about_bottom:
            total += self.about_bottom * _mean_inverse(self.lower.rise, self.upper.rise, lower, upper)
        return total / 2

    @property
    def path(self) -> str:
        if not self.lower.drop or not self.upper.rise:
            return "point"
        if self.lower.tilt - self.upper.tilt < 1e-12 * self.lower.tilt:  # rounding, with room for a double root
            return "circle"
        if not self.about_top and not self.about_bottom:
            return "swing"
        if not self.upper.drop or not self.lower.rise:
            return "petals"
        high, low = (_sum(self.about_top * at.rise, self.about_bottom * at.drop) for at in (self.upper, self.lower))
        return "cusps" if not high else "waves" if (high > 0) == (low > 0) else "loops"

    def _factor(self, level: Level) -> float:
        return self.pull * level.drop + self.stiffness


def _sum(one: float, other: float) -> float:
    """Exactly 0 where the two cancel but for rounding."""
    return 0.0 if abs(one + other) <= ROUNDING * abs(one) else one + other


def _lowest(start: Level, speed_squared: float, pull: float, about_top: float, about_bottom: float) -> Level:
    """Where an axis that moves with this speed at `start` stops falling."""

    def level(log_tangent: float) -> Level:
        return Level(2 / (1 + math.exp(-2 * log_tangent)), 2 / (1 + math.exp(2 * log_tangent)))

    def tilt_rate_squared(log_tangent: float) -> float:
        sideways = (about_top * math.exp(-log_tangent) + about_bottom * math.exp(log_tangent)) / 2
        return speed_squared + pull * (level(log_tangent).drop - start.drop) - sideways**2

    if tilt_rate_squared(_NEAREST_POLE) >= 0:
        return Level.at(math.pi)
    first = math.log(start.drop / start.rise) / 2 if start.drop else -_NEAREST_POLE
    if tilt_rate_squared(first) <= 0:  # the rate of tilt is lost in rounding
        return start
    return level(brentq(tilt_rate_squared, first, _NEAREST_POLE, xtol=1e-15, maxiter=500))


def _mean_inverse(near: float, far: float, near_factor: float, far_factor: float) -> float:
    """The mean over time of 1 / distance from a pole, which is `near` at one level and `far` at the other."""
    ratio, factors = near / far, near_factor / far_factor
    return float(1 + (1 - ratio) * elliprj(0, 1, factors, ratio) / (3 * elliprf(0, 1, factors))) / far
