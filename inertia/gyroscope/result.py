"""What a fit reports, the body that one known moment makes of it, and a model beside it."""

import math
from dataclasses import dataclass

import numpy as np

from inertia.base.arrays import Floats, positive_number
from inertia.base.errors import InertiaError
from inertia.base.results import Result, Table, direction, number
from inertia.base.units import Units
from inertia.bodies.body import Body, as_body
from inertia.bodies.composite import MassProperties
from inertia.gyroscope.flight import FLIGHT_HEADER, Flight, listed_times
from inertia.mass.principal import AXIS_NAMES, Ties

_OTHER_FRAME = math.radians(30)


@dataclass(frozen=True, eq=False, repr=False)
class SpinFit(Result):
    """The measured inertia of a tossed body, as `fit_spin` returns it. Print it for a report.

    Attributes
    ----------
    moment_ratios : ndarray of shape (3,)
        The principal moments in ascending order, divided by the largest.
    ratio_errors : ndarray of shape (3,)
        Their standard errors (one σ). They assume that the gyroscope's scale is right.
    principal_axes : ndarray of shape (3, 3)
        One axis in each row, in the sensor's x, y and z.
    axis_errors : ndarray of shape (3,)
        The root-mean-square error of each axis, in radians.
    ties : tuple of tuple of int
        The indices of the moments, grouped where they differ by less than 4 σ. Any axes in the plane of two such
        moments fit the data, so their `axis_errors` are infinite.
    flights : tuple of Flight
        The stretches of free tumbling that were fitted.
    notes : tuple of str
        Remarks for the reader, such as the number of rows that were left out.

    Examples
    --------
    >>> from inertia import fit_spin, simulated_toss
    >>> fit_spin(simulated_toss()).moment_ratios.round(2)
    array([0.22, 0.79, 1.  ])
    """

    moment_ratios: Floats
    ratio_errors: Floats
    principal_axes: Floats
    axis_errors: Floats
    ties: Ties
    flights: tuple[Flight, ...]
    notes: tuple[str, ...] = ()

    json_attributes = (
        "moment_ratios", "ratio_errors", "principal_axes", "axis_errors", "ties", "tensor", "clipped_samples",
        "flights", "notes",
    )  # fmt: skip

    @property
    def tensor(self) -> Floats:
        """The inertia tensor in the sensor's frame, divided by the largest moment."""
        return self.principal_axes.T * self.moment_ratios @ self.principal_axes

    @property
    def clipped_samples(self) -> int:
        """The number of samples in all flights that were left out because they were at the sensor's limit."""
        return sum(flight.clipped_samples for flight in self.flights)

    def body(self, moment: float, about: str = "largest", *, mass: float = 1.0) -> MassProperties:
        """Make a body from the measured ratios and one moment that you know.

        Parameters
        ----------
        moment : float
            The known moment, in kg·m², about an axis through the centre of mass.
        about : {"smallest", "middle", "largest", "x", "y", "z"}, optional
            That axis, which is a principal axis or one of the sensor's.
        mass : float, optional
            In kg. The spin does not depend on it, but a simulator needs it.

        Returns
        -------
        MassProperties
            The body in the sensor's frame, with its centre of mass at the origin.

        Examples
        --------
        >>> from inertia import fit_spin, simulated_toss
        >>> fit_spin(simulated_toss()).body(4e-4, mass=0.19).principal_moments.round(5)
        array([9.0e-05, 3.2e-04, 4.0e-04])
        """
        shares = dict(zip((*AXIS_NAMES, *"xyz"), (*self.moment_ratios, *np.diag(self.tensor)), strict=True))
        if about not in shares:
            raise InertiaError(f"`about=` is {about!r}; give one of {', '.join(shares)}")
        tensor = self.tensor * positive_number(moment, "moment") / shares[about]
        return MassProperties.from_tensor(tensor, mass, nearest=True)._with(units=Units("m", "kg"))

    def compare(self, model: Body) -> "ModelComparison":
        """Put the ratios and axes of a model beside the measured ones.

        Parameters
        ----------
        model : body
            A mesh, a shape or any other body. The ratios hold in any frame. To compare the axes and the flips too, draw
            it in the sensor's frame: a phone's x runs across its screen, y along it, and z out of it.

        Returns
        -------
        ModelComparison

        Examples
        --------
        >>> from inertia import fit_spin, shapes, simulated_toss
        >>> fit_spin(simulated_toss()).compare(shapes.box([0.072, 0.147, 0.008], mass=0.19)).predicted_ratios.round(3)
        array([0.196, 0.809, 1.   ])
        """
        properties = as_body(model, "SpinFit.compare").mass_properties
        if properties.symmetry in ("point", "linear"):
            raise InertiaError("the model's mass is all on one line, so it cannot tumble; give a solid or a plate")
        return ModelComparison(
            properties, self.moment_ratios, self.ratio_errors, self.principal_axes, self.ties, self.flights
        )

    def tables(self) -> list[Table]:
        rows = [
            (name, with_error(ratio, error), *self._axis(index))
            for index, (name, ratio, error) in enumerate(
                zip(AXIS_NAMES, self.moment_ratios, self.ratio_errors, strict=True)
            )
        ]
        basis = "the residuals and how the flights differ" if len(self.flights) > 1 else "one flight's residuals"
        note = (
            "Free spin gives only the ratios of the moments: not their size, the mass or its centre. "
            f"Each error is one standard deviation, found from {basis}. "
            "The errors assume that the gyroscope's scale is correct."
        )
        several = len({flight.file for flight in self.flights}) > 1
        flights = [(str(n) + f": {flight.file}" * several, *flight.row()) for n, flight in enumerate(self.flights, 1)]
        legend = (
            '"rms" is the distance of the fit from the samples, in rad/s. "no air" is the same for a spin with no air '
            'drag, which also gives the predicted flips. "energy" and "|L|" are the changes during the flight. '
            "Clipped samples are left out."
        )
        return [
            Table("Measured moments", ("axis", "ratio", "direction in the sensor's x, y, z", "within"), rows, note),
            Table("Flights", ("flight", *FLIGHT_HEADER), flights, legend),
            *([Table("Notes", rows=[(note,) for note in self.notes])] if self.notes else []),
        ]

    def _axis(self, index: int) -> tuple[str, str]:
        group = next(group for group in self.ties if index in group)
        if len(group) > 1:
            return "free: tied with " + " and ".join(AXIS_NAMES[other] for other in group if other != index), ""
        return direction(self.principal_axes[index]), f"{math.degrees(self.axis_errors[index]):.2g}°"


@dataclass(frozen=True, eq=False, repr=False)
class ModelComparison(Result):
    """A model's predictions beside a measurement, as `SpinFit.compare` returns them. Print it for a table.

    Attributes
    ----------
    model : MassProperties
        The model.
    moment_ratios, ratio_errors, principal_axes : ndarray
        The measured values, as in `SpinFit`.

    Examples
    --------
    >>> from inertia import fit_spin, shapes, simulated_toss
    >>> box = shapes.box([0.072, 0.147, 0.008], mass=0.19)
    >>> fit_spin(simulated_toss()).compare(box).differences.round(2)
    array([ 0.02, -0.02,  0.  ])
    """

    model: MassProperties
    moment_ratios: Floats
    ratio_errors: Floats
    principal_axes: Floats
    _ties: Ties
    _flights: tuple[Flight, ...]

    json_attributes = ("predicted_ratios", "differences", "predicted_axes", "axis_angles", "predicted_moments", "units")

    @property
    def predicted_moments(self) -> Floats:
        """The model's principal moments in ascending order, in its own `units`."""
        return self.model.principal_moments

    @property
    def units(self) -> Units:
        """The model's units of length and mass."""
        return self.model.units

    @property
    def predicted_ratios(self) -> Floats:
        """The model's principal moments, divided by the largest."""
        return self.predicted_moments / self.predicted_moments[2]

    @property
    def predicted_axes(self) -> Floats:
        """The model's principal axes, one in each row."""
        return self.model.principal_axes

    @property
    def differences(self) -> Floats:
        """The measured ratios minus the predicted ones."""
        return self.moment_ratios - self.predicted_ratios

    @property
    def axis_angles(self) -> Floats:
        """The angle between each measured axis and the model's, in radians. It is NaN for tied moments."""
        angles = np.arccos(np.abs(np.einsum("ij,ij->i", self.principal_axes, self.predicted_axes)).clip(max=1))
        angles[[axis for group in (*self._ties, *self.model.ties) if len(group) > 1 for axis in group]] = np.nan
        return angles

    def tables(self) -> list[Table]:
        unit = self.model.units.label(mass=1, length=2)
        has_size = not self.model.units.per_unit_density and "unknown" not in (self.units.length, self.units.mass)
        header = ("axis", "measured", "model", "difference", "model's direction", "angle", "model's moment" * has_size)
        rows = [
            (
                name,
                with_error(self.moment_ratios[axis], self.ratio_errors[axis]),
                f"{self.predicted_ratios[axis]:.4f}",
                f"{self.differences[axis]:+.4f}" if axis < 2 else "",
                direction(self.predicted_axes[axis]),
                "free" if math.isnan(angle) else f"{math.degrees(angle):.1f}°",
                number(self.predicted_moments[axis], unit, digits=4) if has_size else "",
            )
            for axis, (name, angle) in enumerate(zip(AXIS_NAMES, self.axis_angles, strict=True))
        ]
        if (self.axis_angles > _OTHER_FRAME).any():
            note = (
                "The axes are far apart, so the model may not be drawn in the sensor's frame; the ratios hold in any. "
                "A phone's x runs across its screen, y along it, and z out of it."
            )
            return [Table("Beside the model", header, rows, note)]
        flips = [
            (str(n), listed_times(flight.flip_times), listed_times(flight.start + np.asarray(motion.flip_times)))
            for n, flight in enumerate(self._flights, 1)
            for motion in [flight.spin_of(self.model)]
        ]
        return [
            Table("Beside the model", header, rows),
            Table("Flips [s]", ("flight", "measured", "by the model"), flips),
        ]


def with_error(value: float, error: float) -> str:
    """Both to the second digit of the error.

    >>> with_error(0.21437, 0.0012)
    '0.2144 ± 0.0012'
    """
    if not error:
        return number(value)
    decimals = max(1 - math.floor(math.log10(error)), 0)
    return f"{value:.{decimals}f} ± {error:.{decimals}f}"
