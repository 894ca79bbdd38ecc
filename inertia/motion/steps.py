"""An integrated motion between the solver's steps."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from inertia.base.arrays import Floats
from inertia.motion.equations import respun
from inertia.motion.jacobi import compose


@dataclass(frozen=True, eq=False)
class Steps:
    """The path that `euler_angles` follows. Each row is a time and a state of `Equations`, without the `spin`."""

    rows: Floats
    frame: Floats  # as in `Equations`
    spin: Floats

    repeat = None

    @cached_property
    def _ordered(self) -> Floats:
        return self.rows[np.unique(self.rows[:, 0], return_index=True)[1]]

    @property
    def knots(self) -> Floats:
        return self._ordered[:, 0]

    def resolution(self, times: Floats) -> Floats:
        # The cubic between two steps is good to about 1e-4 of their distance.
        return 1e-3 * np.diff(self.knots).take(self.knots.searchsorted(times, "right") - 1, mode="clip")

    def speeds(self, times: Floats) -> Floats:
        at_knots = np.hypot.reduce(self._ordered[:, 1:4], axis=1) + math.hypot(*self.spin)
        return np.interp(times[1:], self.knots, at_knots)

    def quaternions(self, times: Floats) -> Floats:
        from scipy.interpolate import CubicHermiteSpline

        states = self._ordered[:, 1:]
        slopes = np.transpose(compose(states[:, 3:].T, (*states[:, :3].T, 0))) / 2
        between = np.hstack([np.zeros((len(times), 3)), CubicHermiteSpline(self.knots, states[:, 3:], slopes)(times)])
        return (respun(between, times, self.spin) @ self.frame)[:, 3:]
