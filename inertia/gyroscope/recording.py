"""A gyroscope's samples, and which of them the sensor clipped."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from inertia.base.arrays import Floats, Ints, finite_array
from inertia.base.errors import InertiaError
from inertia.base.results import Result, Table, counted, number

Mask = NDArray[np.bool_]

_RANGES = np.radians([125, 250, 500, 1000, 2000, 4000])  # the full scales of MEMS gyroscopes
_CALIBRATION = 0.04  # how far a phone's calibration moves each axis's limit, as a share
_RIPPLE = 0.004  # and how much of the other axes it mixes into a clipped one


@dataclass(frozen=True, eq=False, repr=False)
class Recording(Result):
    """A gyroscope's log, as `load_recording` returns it. Give it to `fit_spin`.

    Attributes
    ----------
    times : ndarray of shape (n,)
        In seconds, ascending. The steps may be uneven.
    omega : ndarray of shape (n, 3)
        The rates about the sensor's x, y and z, in rad/s.
    name : str
        The name of the file, for reports and messages.
    incomplete_rows : int
        The number of rows in the file that were left out because they lack a value.

    Examples
    --------
    >>> from inertia import simulated_toss
    >>> simulated_toss().times[:3]
    array([0.  , 0.01, 0.02])
    """

    times: Floats
    omega: Floats
    name: str = ""
    incomplete_rows: int = 0  # of its file, which were left out

    json_attributes = ("name", "times", "omega", "incomplete_rows")

    @classmethod
    def of(cls, times: ArrayLike, omega: ArrayLike, name: str = "") -> "Recording":
        """Make a recording from arrays, and check them.

        Parameters
        ----------
        times : array_like of shape (n,)
            In seconds, ascending. If several samples have the same time, the first is kept.
        omega : array_like of shape (n, 3)
            The rates about the sensor's x, y and z, in rad/s.
        name : str, optional
            What reports and messages call it.

        Returns
        -------
        Recording

        Examples
        --------
        >>> Recording.of([0, 0.01, 0.02], [[1, 2, 3], [1, 2, 4], [1, 2, 5]]).omega.shape
        (3, 3)
        """
        times, omega = finite_array(times, "times"), finite_array(omega, "omega")
        if times.ndim != 1 or omega.shape != (times.size, 3):
            raise InertiaError(f"times and omega must have shapes (n,) and (n, 3), not {times.shape} and {omega.shape}")
        steps = np.diff(times, prepend=-np.inf)
        if (steps < 0).any():
            raise InertiaError(f"the time goes back at row {(steps < 0).argmax()}; give each run as its own recording")
        if np.count_nonzero(steps) < 2:
            raise InertiaError("there are fewer than two samples; record the whole toss")
        return cls(times[steps > 0], omega[steps > 0], name)

    @cached_property
    def speed(self) -> Floats:
        """The length of ω at each sample, in rad/s."""
        return np.hypot.reduce(self.omega, axis=1)

    @cached_property
    def turned(self) -> Floats:
        """The angle turned so far, in radians. Unlike time, it measures a slow flight and a fast one alike."""
        return np.append(0, np.cumsum(np.diff(self.times) * (self.speed[1:] + self.speed[:-1]) / 2))

    @cached_property
    def at_limit(self) -> Mask:
        """True for each rate that is at the end of the sensor's range, with the shape of `omega`.

        Such a rate repeats the log's largest value, or lies on a flat top at a usual full scale such as 2000°/s.
        """
        top = np.abs(self.omega).max()
        return np.column_stack([_at_limit(rates, top) | _at_limit(-rates, top) for rates in self.omega.T])

    @cached_property
    def clipped(self) -> Mask:
        """True for each sample that has a rate at the sensor's limit. A fit leaves these out."""
        return np.asarray(self.at_limit.any(axis=1))

    @property
    def note(self) -> str:
        """A remark on the rows that were left out. It is empty if there are none."""
        return f"left out {counted(self.incomplete_rows, 'incomplete row')} of {self.name}" * bool(self.incomplete_rows)

    def tables(self) -> list[Table]:
        span = f"{number(self.times[0])} to {number(self.times[-1], 's')}, {counted(len(self.times), 'sample')}"
        rows = [("times", span), ("fastest", number(self.speed.max(), "rad/s")), ("clipped", f"{self.clipped.sum():,}")]
        return [Table(f"Recording {self.name}".strip(), rows=rows, note=self.note)]


def runs_of(mask: Mask) -> Ints:
    """A row for each run of True: its first index, and the one after its last."""
    return np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2)


def _at_limit(rates: Floats, top: float) -> Mask:
    """A flat top that repeats one value or, at a usual full scale, has sharper corners than a smooth peak."""
    peak = rates.max()
    near = rates >= (1 - _RIPPLE) * peak
    if peak > (1 - 2 * _CALIBRATION) * top and not near.all():
        if (np.diff(runs_of(rates == peak)) >= 3).any():
            return rates == peak
        if np.abs(peak / _RANGES - 1).min() < _CALIBRATION:
            for first, stop in runs_of(near):
                shoulders = rates[[max(first - 2, 0), min(stop + 1, len(rates) - 1)]]
                parabola = _RIPPLE * (1 + 5 / (stop - first)) ** 2
                if stop - first >= 3 and (shoulders < (1 - 2 * parabola) * peak).all():
                    return near
    return np.zeros(len(rates), bool)
