"""One flight: the data, the fitted curves, and what the data say of the laws of free spin."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from inertia.base.arrays import Floats
from inertia.base.results import Result, Table
from inertia.bodies.composite import MassProperties
from inertia.gyroscope.recording import Mask, Recording
from inertia.motion.motion import Motion
from inertia.motion.spin import spin

FLIGHT_HEADER = (
    "from [s]",
    "to [s]",
    "samples",
    "clipped",
    "rms",
    "no air",
    "energy",
    "|L|",
    "flips [s]",
    "predicted [s]",
)
_FLIPS_IN_A_ROW = 4


@dataclass(frozen=True, eq=False, repr=False)
class Flight(Result):
    """A stretch of a log in which the body tumbled freely. `SpinFit.flights` holds them.

    Times are those of the log, in seconds. Rates are about the sensor's x, y and z, in rad/s.

    Attributes
    ----------
    recording : Recording
        The whole log.
    rows : slice
        The samples of the log that belong to this flight.
    fitted : ndarray of shape (n, 3)
        The fitted rates, which include the effect of the air and the gyroscope's bias.

    Examples
    --------
    >>> from inertia import fit_spin, simulated_toss
    >>> flight = fit_spin(simulated_toss()).flights[0]
    >>> round(flight.start, 1), round(flight.end, 1), round(flight.rms, 2)
    (1.5, 2.4, 0.03)
    """

    recording: Recording
    rows: slice
    fitted: Floats
    _bias: Floats
    _body: MassProperties

    json_attributes = (
        "file", "start", "end", "samples", "clipped_samples", "rms", "free_rms", "energy_change",
        "momentum_change", "flip_times", "predicted_flip_times", "flip_interval", "predicted_flip_interval",
    )  # fmt: skip

    @property
    def file(self) -> str:
        """The name of the log."""
        return self.recording.name

    @property
    def times(self) -> Floats:
        """The time of each sample."""
        return self.recording.times[self.rows]

    @property
    def omega(self) -> Floats:
        """The measured rates, with a row for each sample."""
        return self.recording.omega[self.rows]

    @property
    def clipped(self) -> Mask:
        """True for each sample that was left out because it was at the sensor's limit."""
        return self.recording.clipped[self.rows]

    @property
    def start(self) -> float:
        """The time of the first sample."""
        return float(self.times[0])

    @property
    def end(self) -> float:
        """The time of the last sample."""
        return float(self.times[-1])

    @property
    def samples(self) -> int:
        """The number of samples, including the clipped ones."""
        return len(self.times)

    @property
    def clipped_samples(self) -> int:
        """The number of clipped samples."""
        return int(self.clipped.sum())

    @property
    def residuals(self) -> Floats:
        """The measured rates minus the fitted ones. They are NaN for a clipped sample."""
        return np.where(self.clipped[:, None], np.nan, self.omega - self.fitted)

    @property
    def rms(self) -> float:
        """The root mean square of the residuals, over all three axes."""
        return float(np.sqrt(np.nanmean(self.residuals**2)))

    @property
    def free_rms(self) -> float:
        """The root mean square of the measured rates minus those of `motion`. It shows how much the air did."""
        return float(np.sqrt(np.mean((self.omega - self.motion.omega)[~self.clipped] ** 2)))

    @cached_property
    def motion(self) -> Motion:
        """The exact free spin of the fitted body, with no air and no bias. Its times count from `start`."""
        return self.spin_of(self._body)

    def spin_of(self, body: MassProperties) -> Motion:
        """Predict this flight for another body.

        Parameters
        ----------
        body : MassProperties
            A body in the sensor's frame.

        Returns
        -------
        Motion
            Its exact free spin, through the steadiest fitted ω in the middle half of the flight. The times count from
            `start`.
        """
        # The time to a flip is well conditioned from where ω is steadiest, and not from within another flip.
        half = slice(self.samples // 4, self.samples - self.samples // 4)
        torques = np.cross(self.fitted[half], self.fitted[half] @ self._body.tensor)
        middle = half.start + np.hypot.reduce(torques, axis=1).argmin()
        first = spin(body, self.fitted[middle] - self._bias, self.start - self.times[middle]).omega
        return spin(body, first, self.times - self.start)

    @property
    def momentum(self) -> Floats:
        """L at each sample, from the fitted tensor with a largest moment of 1. It is NaN for a clipped sample."""
        return np.where(self.clipped[:, None], np.nan, (self.omega - self._bias) @ self._body.tensor)

    @property
    def energy(self) -> Floats:
        """The kinetic energy at each sample, on the same scale as `momentum`."""
        return np.einsum("ni,ni->n", self.omega - self._bias, self.momentum) / 2

    @property
    def energy_change(self) -> float:
        """The fraction by which the energy changed over the flight, from a straight line through the samples."""
        return self._change(self.energy)

    @property
    def momentum_change(self) -> float:
        """The fraction by which the length of L changed over the flight."""
        return self._change(np.linalg.norm(self.momentum, axis=1))

    def _change(self, series: Floats) -> float:
        kept = ~self.clipped
        slope, first = np.polyfit((self.times[kept] - self.start) / (self.end - self.start), series[kept], 1)
        return float(slope / first)

    @property
    def flip_times(self) -> Floats:
        """When the measured spin about the middle axis changed sign, if that axis came within 45° of L."""
        times, momentum = self.times[~self.clipped], self.momentum[~self.clipped]
        along = momentum @ self._body.principal_axes[1] / np.linalg.norm(momentum, axis=1)
        swings = np.abs(along).max() > np.sqrt(0.5) or self.motion.flip_count
        if self._body.symmetry != "asymmetric" or not swings:
            return np.empty(0)
        # Noise may cross zero several times in one flip, so a flip runs from one clear side to the other.
        clear = np.flatnonzero((np.abs(along) > 0.1) | np.isin(times, times[[0, -1]]))
        turns = np.flatnonzero(np.diff(along[clear] > 0))
        spans = [slice(clear[turn], clear[turn + 1] + 1) for turn in turns]
        return np.array([np.polyfit(along[span], times[span], 1)[1] for span in spans])

    @property
    def predicted_flip_times(self) -> Floats:
        """The flips of `motion`, in the log's time."""
        return self.start + np.asarray(self.motion.flip_times)

    @property
    def flip_interval(self) -> float:
        """The mean time between the measured flips; NaN with fewer than two."""
        flips = self.flip_times
        return float(np.diff(flips).mean()) if len(flips) > 1 else np.nan

    @property
    def predicted_flip_interval(self) -> float:
        """The time between the flips of `motion`. It is infinite if there is no second flip."""
        return float(np.asarray(self.motion.flip_interval))

    def row(self) -> tuple[str, ...]:
        """Give the cells of this flight in the printed table.

        :meta private:
        """
        return (
            f"{self.start:.2f}", f"{self.end:.2f}", f"{self.samples:,}", f"{self.clipped_samples:,}",
            f"{self.rms:.2g}", f"{self.free_rms:.2g}",
            f"{self.energy_change:+.1%}", f"{self.momentum_change:+.1%}",
            listed_times(self.flip_times), listed_times(self.predicted_flip_times),
        )  # fmt: skip

    def tables(self) -> list[Table]:
        return [Table("Flight", FLIGHT_HEADER, [self.row()])]


def listed_times(times: Floats) -> str:
    return (", ".join(f"{time:.3f}" for time in times[:_FLIPS_IN_A_ROW]) or "none") + ", …" * (
        len(times) > _FLIPS_IN_A_ROW
    )
