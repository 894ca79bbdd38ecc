"""The motion of a free body just after a blow."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from inertia.base.arrays import Floats, finite_array
from inertia.base.errors import InertiaError
from inertia.base.results import Result, Table, number, vector
from inertia.bodies.body import Body, mass_properties
from inertia.bodies.composite import MassProperties
from inertia.mass.properties import without_rounding


@dataclass(frozen=True, eq=False, repr=False)
class Strike(Result):
    """`velocity` is that of the centre of mass, and L is about it. Give `omega` to `spin` for what follows."""

    mass_properties: MassProperties
    impulse: Floats
    at: Floats
    velocity: Floats
    angular_momentum: Floats
    omega: Floats

    json_attributes = ("impulse", "at", "velocity", "angular_momentum", "omega", "energy")

    @property
    def energy(self) -> float:
        """The kinetic energy, of travel and of rotation."""
        return float(self.impulse @ self.velocity + self.angular_momentum @ self.omega) / 2

    def velocity_at(self, point: ArrayLike) -> Floats:
        """The velocity of any point of the body."""
        arm = finite_array(point, "point", (3,)) - self.mass_properties.center_of_mass
        return self.velocity + np.cross(self.omega, arm)

    def tables(self) -> list[Table]:
        body, label = self.mass_properties, self.mass_properties.units.label
        arm, gyration = self.at - body.center_of_mass, body.radii_of_gyration[2]
        noise = 1e-13 * math.hypot(gyration, *self.at, *arm)  # in a length; the rest follow from it
        push = math.hypot(*self.impulse)
        spin_noise = max(1e-13 * math.hypot(*self.omega), noise * push / (body.principal_moments[2] or math.inf))
        per_mass = not body.units.per_unit_density
        velocity = vector(self.velocity, label(length=1, time=-1) if per_mass else "", 1e-13 * push / body.mass)
        momentum = vector(self.angular_momentum, label(mass=1, length=2, time=-1) if per_mass else "", noise * push)
        energy = number(self.energy, label(mass=1, length=2, time=-2) if per_mass else "")
        rows = [
            ("arm", "r, from the centre of mass", vector(arm, label(length=1), noise)),
            ("velocity", f"v = J / M, with M = {number(body.mass)}", velocity),
            ("angular momentum", "L = r × J", momentum),
            (
                "ω",
                f"I⁻¹L, with principal moments {vector(without_rounding(body.principal_moments))}",
                vector(self.omega, "rad/s", spin_noise),
            ),
            ("energy", "(J·v + L·ω) / 2", energy),
        ]
        place = vector(self.at, label(length=1), noise)
        title = f"After the impulse J = {vector(self.impulse, noise=1e-13 * push)} at {place}"
        note = "" if per_mass else "The body was given no mass, so this is for a density of 1."
        return [Table(title, ("", "working", "result"), rows, note)]


def strike(body: Body, impulse: ArrayLike, at: ArrayLike) -> Strike:
    """What an `impulse` at the point `at` does to a free body at rest. Both are in the body's coordinates.

    >>> from inertia import shapes
    >>> after = strike(shapes.rod(length=2, mass=3), impulse=[6, 0, 0], at=[0, 0, 1])
    >>> after.velocity, after.omega
    (array([2., 0., 0.]), array([0., 6., 0.]))
    """
    properties = mass_properties(body)
    impulse, at = finite_array(impulse, "impulse", (3,)), finite_array(at, "at", (3,))
    arm = at - properties.center_of_mass
    momentum = np.cross(arm, impulse) + 0.0
    # A line has no moment about itself, and a point has none at all.
    free = {"linear": 1, "point": 3}.get(properties.symmetry, 0)
    axes, moments = properties.principal_axes, properties.principal_moments
    slack = 1e-9 * math.hypot(*arm, properties.radii_of_gyration[2]) + 1e-14 * math.hypot(*at)
    if math.hypot(*axes[:free] @ momentum) > slack * math.hypot(*impulse):
        kind = "line" if free == 1 else "point"
        raise InertiaError(
            f"all the mass is on a {kind}, which this blow misses and would spin infinitely fast; "
            f"strike it on the {kind}, or give it a thickness"
        )
    omega = (axes[free:] @ momentum / moments[free:]) @ axes[free:] + 0.0
    return Strike(properties, impulse, at, impulse / properties.mass, momentum, omega)
