"""A body that turns about a fixed axis: a pendulum, a door, a bat or a wheel."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from inertia.base.arrays import Floats, finite_array, positive_number, unit_vector
from inertia.base.errors import InertiaError
from inertia.base.results import Result, Table, number, plain, vector
from inertia.bodies.body import Body, as_body
from inertia.bodies.composite import MassProperties

STANDARD_GRAVITY = 9.80665  # m/s²
_RESIDUE = 1e-13  # of a length or a moment: less is rounding


@dataclass(frozen=True, eq=False, repr=False)
class Hinge(Result):
    """A body on a fixed axis, as `hinge` returns it. Print it to see the working.

    Vectors are in the body's coordinates, and results are in the body's units.

    Attributes
    ----------
    mass_properties : MassProperties
        The body's mass, centre of mass and tensor.
    point : ndarray of shape (3,)
        A point on the axis.
    direction : ndarray of shape (3,)
        A unit vector along the axis.

    Examples
    --------
    >>> from inertia import shapes
    >>> rod = hinge(shapes.rod(length=3, mass=1), point=[0, 0, 1.5], direction=[1, 0, 0])
    >>> rod.distance, rod.pendulum_length, rod.center_of_percussion
    (1.5, 2.0, array([ 0. ,  0. , -0.5]))
    """

    mass_properties: MassProperties
    point: Floats
    direction: Floats

    json_attributes = ("point", "direction", "moment", "distance")

    @cached_property
    def _arm(self) -> Floats:
        """The shortest way from the axis to the centre of mass."""
        body = self.mass_properties
        offset = body.center_of_mass - self.point
        arm = offset - (offset @ self.direction) * self.direction
        return arm if math.hypot(*arm) > self._length_noise else np.zeros(3)

    @property
    def _length_noise(self) -> float:
        body = self.mass_properties
        return _RESIDUE * body.radii_of_gyration[2] + 2e-15 * math.hypot(*body.center_of_mass, *self.point)

    @property
    def moment(self) -> float:
        """The moment of inertia about the axis."""
        return self.mass_properties.moment_about(self.direction, self.point)

    @property
    def distance(self) -> float:
        """The distance d from the axis to the centre of mass."""
        return math.hypot(*self._arm)

    @property
    def pendulum_length(self) -> float:
        """I / (M d), the length of the simple pendulum with the same period. The axis must miss the centre of mass."""
        if not self.distance:
            raise InertiaError(
                "the axis passes through the centre of mass, so the body does not swing and has no centre of "
                "percussion; move the point off that line"
            )
        return self.moment / (self.mass_properties.mass * self.distance)

    @property
    def center_of_percussion(self) -> Floats:
        """The point where a blow gives the hinge no push. It is `pendulum_length` from the axis.

        The blow must be perpendicular to the plane of the axis and the centre of mass. If the body is neither flat in
        that plane nor symmetric about it, the hinge may still feel a twist.
        """
        body, length = self.mass_properties, self.pendulum_length
        outward = self._arm / self.distance
        # A product of inertia moves it along the axis, as on a triangular flap.
        along = -(outward @ body.tensor @ self.direction) / (body.mass * self.distance)
        return body.center_of_mass + (length - self.distance) * outward + along * self.direction

    def period(self, gravity: ArrayLike | None = None, amplitude: ArrayLike = 0.0) -> float | Any:
        """Find the time of one swing there and back. It is exact at any amplitude.

        Parameters
        ----------
        gravity : float or array_like of shape (3,), optional
            In the body's length unit per s². The default is 9.80665 m/s². A number means that the axis is horizontal.
            For a tilted axis, give a vector in the body's coordinates.
        amplitude : float or array_like, optional
            The largest angle from the lowest position, in radians and under π. The default is a very small swing.

        Returns
        -------
        float or ndarray
            The period in seconds, for each amplitude.

        Examples
        --------
        >>> from inertia import shapes
        >>> rod = hinge(shapes.rod(length=1, mass=3), point=[0, 0, 0.5], direction=[1, 0, 0])
        >>> rod.period(amplitude=np.radians([0, 90])).round(3)
        array([1.638, 1.934])
        """
        from scipy.special import ellipkm1

        pull = gravity_for(self.mass_properties, None, "period") if gravity is None else self._pull_across(gravity)
        angles = finite_array(amplitude, "amplitude")
        if (widest := np.abs(angles).max(initial=0)) >= math.pi:
            raise InertiaError(
                f"amplitude is in radians and under π, where the body would stand on end, not {widest:g}; "
                "convert degrees with np.radians"
            )
        # 4 √(l/g) K(sin ½θ): DLMF §22.19(i).
        periods = 4 * math.sqrt(self.pendulum_length / pull) * ellipkm1(np.cos(angles / 2) ** 2)
        return periods if angles.ndim else float(periods)

    def _pull_across(self, gravity: ArrayLike) -> float:
        """The part of gravity that is square to the axis. The bearings take the rest."""
        field = finite_array(gravity, "gravity")
        if not field.ndim:
            return positive_number(field, "gravity")
        across = math.hypot(*np.cross(finite_array(field, "gravity, as a vector,", (3,)), self.direction))
        if across <= _RESIDUE * math.hypot(*field):
            raise InertiaError("gravity has no part across the axis, so the body does not swing; tilt the axis")
        return across

    def torque(self, rate: float) -> Floats:
        """Find ω × Iω, the torque about `point` that keeps the body turning steadily. The weight is left out.

        Parameters
        ----------
        rate : float
            The rate of turning, in rad/s.

        Returns
        -------
        ndarray of shape (3,)
            The torque, in N·m for an SI body. It turns with the body.

        Examples
        --------
        >>> from inertia import PointMasses
        >>> hinge(PointMasses([[1, 0, 1], [-1, 0, -1]]), point=[0, 0, 0], direction=[0, 0, 1]).torque(10).round(9) + 0
        array([   0., -200.,    0.])
        """
        momentum = self.mass_properties.tensor_about(self.point) @ self.direction
        return _squared(rate) * np.cross(self.direction, momentum) + 0.0

    def bearing_forces(self, rate: float, a: float, b: float) -> Floats:
        """Find the forces from two bearings on a body that turns steadily. The weight is left out.

        Parameters
        ----------
        rate : float
            The rate of turning, in rad/s.
        a, b : float
            The positions of the bearings along the axis, measured from `point` in the body's length unit.

        Returns
        -------
        ndarray of shape (2, 3)
            The forces on the body at `a` and at `b`, in N for an SI body. They turn with the body, and the bearings
            feel their opposites.

        Examples
        --------
        >>> from inertia import shapes
        >>> wheel = hinge(shapes.disc(radius=0.3, mass=8), point=[0.001, 0, 0], direction=[0, 0, 1])
        >>> wheel.bearing_forces(100, -0.05, 0.05)[:, 0].round(9)
        array([40., 40.])
        """
        a, b = float(finite_array(a, "a", ())), float(finite_array(b, "b", ()))
        if a == b:
            raise InertiaError(f"both bearings are at {a:g}, where they could give no torque; set them apart")
        total = -self.mass_properties.mass * _squared(rate) * self._arm
        leverage = np.cross(self.torque(rate), self.direction)  # a F_a + b F_b
        return np.array([b * total - leverage, leverage - a * total]) / (b - a) + 0.0

    def as_dict(self) -> dict[str, Any]:
        swing = ("pendulum_length", "center_of_percussion")
        return super().as_dict() | {name: plain(getattr(self, name)) if self.distance else None for name in swing}

    def tables(self) -> list[Table]:
        body = self.mass_properties
        length, moment = body.units.label(length=1), body.units.label(mass=1, length=2)
        noise = _RESIDUE * np.trace(body.tensor_about(self.point))
        own, total = (0 if each < noise / 100 else each for each in (body.moment_about(self.direction), self.moment))
        mass, distance = number(body.mass), number(self.distance)
        rows = [
            ("axis to centre of mass", "d", number(self.distance, length)),
            ("moment", f"I = I_cm + M d² = {number(own)} + {mass} × {distance}²", number(total, moment)),
        ]
        if self.distance:
            ratio = f"l = I / (M d) = {number(self.moment)} / ({mass} × {distance})"
            center = vector(self.center_of_percussion, length, self._length_noise)
            rows += [
                ("simple pendulum", ratio, number(self.pendulum_length, length)),
                ("centre of percussion", "l from the axis", center),
            ]
            if body.units.length != "unknown":
                formula = f"2π √(l / g), axis level, g = {STANDARD_GRAVITY} m/s²"
                rows.append(("period of a small swing", formula, number(self.period(), "s")))
        unbalance = body.units.label(mass=1, length=1)
        force = vector(-body.mass * self._arm, unbalance, body.mass * self._length_noise)
        rows += [
            ("force to turn steadily", "−M d ω²", f"{force} × ω²"),
            ("torque about the point", "ω × Iω", f"{vector(self.torque(1), moment, noise)} × ω²"),
        ]
        place = f"{vector(self.point, length, self._length_noise)}, along {vector(self.direction, noise=_RESIDUE)}"
        note = "" if self.distance else "The axis passes through the centre of mass, so the body does not swing."
        return [Table(f"Hinge through {place}", ("", "working", "result"), rows, note)]


def hinge(body: Body, point: ArrayLike, direction: ArrayLike) -> Hinge:
    """Put a body on a fixed axis, as a pendulum, a door or a wheel is.

    Parameters
    ----------
    body : body
        A mesh, point masses, a shape or any other `MassProperties`.
    point : array_like of shape (3,)
        A point on the axis, in the body's coordinates. These are in metres if the body's unit is known.
    direction : array_like of shape (3,)
        A vector of any length along the axis.

    Returns
    -------
    Hinge
        It gives the moment, the period, the centre of percussion and the forces from the bearings.

    Examples
    --------
    >>> from inertia import shapes
    >>> rod = hinge(shapes.rod(length=1, mass=3), point=[0, 0, 0.5], direction=[1, 0, 0])
    >>> rod.moment, round(rod.period(), 3), round(rod.period(amplitude=np.pi / 2), 3)
    (1.0, 1.638, 1.934)
    """
    properties = as_body(body, "hinge").mass_properties
    return Hinge(properties, finite_array(point, "point", (3,)), unit_vector(direction, "direction"))


def gravity_for(body: MassProperties, gravity: float | None, caller: str) -> float:
    """The given strength of gravity or, for a body in metres, the standard one."""
    if gravity is None and body.units.length == "unknown":
        raise InertiaError(f'{caller} needs the length unit, which is unknown; load with `units="mm"` (or m)')
    return positive_number(STANDARD_GRAVITY if gravity is None else gravity, "gravity")


def _squared(rate: float) -> float:
    return float(np.square(finite_array(rate, "rate", ())))
