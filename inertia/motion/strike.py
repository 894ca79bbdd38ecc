"""The motion of a body just after a blow."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from inertia.base.arrays import Floats, finite_array
from inertia.base.errors import InertiaError
from inertia.base.results import Result, Table, number, vector
from inertia.bodies.about import About
from inertia.bodies.body import Body, as_body
from inertia.bodies.composite import MassProperties
from inertia.mass.properties import without_rounding
from inertia.motion.top import body_and_pivot, held_at


@dataclass(frozen=True, eq=False, repr=False)
class Strike(Result):
    """The motion just after a blow, as `strike` returns it. Print it to see the working.

    Vectors are in the body's coordinates. The units below are those of a body in kg and m.

    Attributes
    ----------
    mass_properties : MassProperties
        The body's mass, centre of mass and tensor.
    impulse, at : ndarray of shape (3,)
        The impulse in N s, and the point where it acted.
    velocity : ndarray of shape (3,)
        The velocity of the centre of mass, in m/s.
    angular_momentum : ndarray of shape (3,)
        L in kg·m²/s. It is about the pivot if there is one, and otherwise about the centre of mass.
    omega : ndarray of shape (3,)
        The angular velocity, in rad/s. Give it to `spin` to see what follows.
    pivot : ndarray or None
        The point that is held still.
    pivot_impulse : ndarray or None
        The impulse that the pivot gives to the body, in N s. The pivot feels its opposite.

    Examples
    --------
    >>> from inertia import shapes
    >>> round(strike(shapes.rod(length=2, mass=3), impulse=[6, 0, 0], at=[0, 0, 1]).energy, 9)
    24.0
    """

    mass_properties: MassProperties
    impulse: Floats
    at: Floats
    velocity: Floats
    angular_momentum: Floats
    omega: Floats
    pivot: Floats | None = None
    pivot_impulse: Floats | None = None
    _moved: bool = False  # before the blow

    json_attributes = ("impulse", "at", "velocity", "angular_momentum", "omega", "energy", "pivot", "pivot_impulse")

    @property
    def energy(self) -> float:
        """The kinetic energy of translation and rotation together, in J."""
        travel = self.mass_properties.mass * self.velocity @ self.velocity if self.pivot is None else 0
        return float(travel + self.angular_momentum @ self.omega) / 2

    def velocity_at(self, point: ArrayLike) -> Floats:
        """Find the velocity of any point of the body.

        Parameters
        ----------
        point : array_like of shape (3,)
            In the body's coordinates.

        Returns
        -------
        ndarray of shape (3,)
            The velocity just after the blow, in m/s.

        Examples
        --------
        >>> from inertia import shapes
        >>> strike(shapes.rod(length=2, mass=3), impulse=[6, 0, 0], at=[0, 0, 1]).velocity_at([0, 0, 1])
        array([8., 0., 0.])
        """
        arm = finite_array(point, "point", (3,)) - self.mass_properties.center_of_mass
        return self.velocity + np.cross(self.omega, arm)

    def tables(self) -> list[Table]:
        body, label = held_at(self.mass_properties, self.pivot), self.mass_properties.units.label
        arm, gyration = self.at - body.center_of_mass, body.radii_of_gyration[2]
        noise = 1e-13 * math.hypot(gyration, *self.at, *arm)  # in a length; the rest follow from it
        push = math.hypot(*self.impulse)
        spin_noise = max(1e-13 * math.hypot(*self.omega), noise * push / (body.principal_moments[2] or math.inf))
        per_mass = not body.units.per_unit_density
        velocity = vector(self.velocity, label(length=1, time=-1) if per_mass else "", 1e-13 * push / body.mass)
        momentum = vector(self.angular_momentum, label(mass=1, length=2, time=-1) if per_mass else "", noise * push)
        energy = number(self.energy, label(mass=1, length=2, time=-2) if per_mass else "")
        old_v, old_l = ("v₀ + ", "L₀ + ") if self._moved else ("", "")
        free = self.pivot is None
        travel = [("velocity", f"v = {old_v}J / M, with M = {number(body.mass)}", velocity)]
        held = []
        if self.pivot_impulse is not None:
            unit = label(mass=1, length=1, time=-1) if per_mass else ""
            reaction = vector(self.pivot_impulse, unit, 1e-13 * (push + body.mass * math.hypot(*self.velocity)))
            held = [
                ("velocity", "v = ω × d, with d from the pivot to the centre of mass", velocity),
                ("impulse from the pivot", "M (v − v₀) − J" if self._moved else "M v − J", reaction),
            ]
        rows = [
            ("arm", f"r, from the {'centre of mass' if free else 'pivot'}", vector(arm, label(length=1), noise)),
            *(travel if free else []),
            ("angular momentum", f"L = {old_l}r × J", momentum),
            (
                "ω",
                f"I⁻¹L, with principal moments {vector(without_rounding(body.principal_moments))}",
                vector(self.omega, "rad/s", spin_noise),
            ),
            *held,
            ("energy", "(M v² + L·ω) / 2" if free else "L·ω / 2", energy),
        ]
        place = vector(self.at, label(length=1), noise)
        title = f"After the impulse J = {vector(self.impulse, noise=1e-13 * push)} at {place}"
        note = "" if per_mass else "The body was given no mass, so this is for a density of 1."
        return [Table(title, ("", "working", "result"), rows, note)]


def strike(
    body: Body | About,
    impulse: ArrayLike,
    at: ArrayLike,
    *,
    omega: ArrayLike = (0, 0, 0),
    velocity: ArrayLike | None = None,
    pivot: ArrayLike | None = None,
) -> Strike:
    """Find how a body moves just after a blow. All vectors are in the body's coordinates.

    Parameters
    ----------
    body : body or About
        A body, or ``body.about(point)`` for one on a pivot there.
    impulse, at : array_like
        The impulse J, in N s for a body in kg and m, and the point where it acts.
    omega, velocity : array_like, optional
        Before the blow: the angular velocity in rad/s, and the velocity of the centre of mass. The default is rest.
    pivot : array_like, optional
        A point that is held still, about which the body turns freely. The velocity then follows from `omega`. If you
        give another, the pivot catches the body at the moment of the blow.

    Returns
    -------
    Strike
        The velocity and ω just after the blow.

    Raises
    ------
    InertiaError
        If all the mass is on a line or at a point, and the blow would spin it infinitely fast.

    Examples
    --------
    >>> from inertia import shapes
    >>> rod = shapes.rod(length=2, mass=3)
    >>> after = strike(rod, impulse=[6, 0, 0], at=[0, 0, 1])
    >>> after.velocity, after.omega
    (array([2., 0., 0.]), array([0., 6., 0.]))
    >>> strike(rod, impulse=[6, 0, 0], at=[0, 0, 1], pivot=[0, 0, -1]).pivot_impulse
    array([3., 0., 0.])
    """
    own, pivot = body_and_pivot(body if isinstance(body, About) else as_body(body, "strike"), "strike", pivot)
    properties = own.mass_properties
    held, mass = held_at(properties, pivot), properties.mass
    impulse, at = finite_array(impulse, "impulse", (3,)), finite_array(at, "at", (3,))
    arm, offset = at - held.center_of_mass, properties.center_of_mass - held.center_of_mass
    omega = finite_array(omega, "omega", (3,))
    before = np.cross(omega, offset) if velocity is None else finite_array(velocity, "velocity", (3,))
    # The pivot's impulse has no moment about the pivot.
    gained = np.cross(arm, impulse) + mass * np.cross(offset, before - np.cross(omega, offset))
    # A line has no moment about itself, and a point has none at all.
    free = {"linear": 1, "point": 3}.get(held.symmetry, 0)
    axes, moments = held.principal_axes, held.principal_moments
    slack = 1e-9 * math.hypot(*arm, held.radii_of_gyration[2]) + 1e-14 * math.hypot(*at)
    if math.hypot(*axes[:free] @ np.cross(arm, impulse)) > slack * math.hypot(*impulse):
        kind = "line" if free == 1 else "point"
        raise InertiaError(
            f"all the mass is on a {kind}, which this blow misses and would spin infinitely fast; "
            f"strike it on the {kind}, or give it a thickness"
        )
    momentum, moved = held.tensor @ omega + gained + 0.0, bool(omega.any() or before.any())
    omega = omega + (axes[free:] @ gained / moments[free:]) @ axes[free:] + 0.0
    after = before + impulse / mass if pivot is None else np.cross(omega, offset) + 0.0
    reaction = None if pivot is None else mass * (after - before) - impulse + 0.0
    return Strike(properties, impulse, at, after, momentum, omega, pivot, reaction, moved)
