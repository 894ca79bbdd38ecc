"""A body that rolls or slides on a level table: a rattleback, a tippe top, a coin or half a ball."""

import decimal
import math
from array import array
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.integrate import solve_ivp
from scipy.spatial.transform import Rotation

from inertia.base.arrays import Floats, finite_array
from inertia.base.errors import InertiaError
from inertia.base.progress import progress
from inertia.base.results import number, plain, vector
from inertia.bodies.body import Body, as_body
from inertia.motion.contact import Laws, contact_laws
from inertia.motion.equations import frame_of
from inertia.motion.hinge import gravity_for
from inertia.motion.motion import Motion
from inertia.motion.spin import checked_start
from inertia.motion.steps import Steps
from inertia.motion.underside import Underside

MOST_RADIANS = 1e5  # a minute or two of work
ENERGY_DRIFT = 1e-7  # the share by which the energy may change without slip, or rise with it
_MOST_SLIDING = 1e4  # in the solver's units; with more there is hardly any slip, and the solver crawls
_FLAT = 1e-3  # radians; a disc's wobble quickens without limit as it nears the table


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Rolling(Motion):
    """The `Motion` of a body on a table, as `roll` returns it. Print it for a summary.

    ω and L are in the body's coordinates. L and `energy` are about the centre of mass. The units below are those of a
    body in kg and m.

    Attributes
    ----------
    position, velocity : ndarray
        Those of the centre of mass in the world, in m and m/s. It starts above the origin, and the table is z = 0.
    contact : ndarray
        The point that touches the table, in the world, in m.
    normal_force : ndarray
        The upward force from the table, in N.
    sliding : float or None
        The friction that was given, in s/m. None means that the body never slips.
    underside
        The surface that touches the table, which the animation draws.

    Examples
    --------
    >>> from inertia import shapes
    >>> roll(shapes.sphere(0.1, mass=2), [0, 5, 0], [0, 1], gravity=10).normal_force.round(6)
    array([20., 20.])
    """

    position: Floats
    velocity: Floats
    contact: Floats
    normal_force: Floats
    sliding: float | None
    underside: Underside

    @cached_property
    def top_axis(self) -> Floats:
        """The body's z axis, whose angle from the upward vertical is `tilt`."""
        return np.array([0.0, 0.0, 1.0])

    @cached_property
    def vertical_spin(self) -> Floats:
        """The part of ω along the upward vertical, in rad/s. A rattleback's changes sign."""
        return self.attitude.apply(self.omega)[..., 2]

    @cached_property
    def total_energy(self) -> Floats:
        """`energy`, plus ½ M v² and M g times the height of the centre of mass."""
        per_mass = np.square(self.velocity).sum(axis=-1) / 2 + self.gravity * self.position[..., 2]
        return self.energy + self.mass_properties.mass * per_mass

    def as_dict(self) -> dict[str, Any]:
        own = ("position", "velocity", "contact", "normal_force", "sliding")
        return super().as_dict() | {name: plain(getattr(self, name)) for name in own}

    def _top_rows(self) -> list[tuple[str, str]]:
        label, last = self.mass_properties.units.label, self.position.reshape(-1, 3)[self.times.argmax()]
        slip = "none" if self.sliding is None else f"friction is {number(self.sliding)} × normal force × slip speed"
        return [
            ("total energy", self._range(self.total_energy, label(mass=1, length=2, time=-2))),
            ("slip", slip),
            ("spin about the vertical", self._range(self.vertical_spin.round(8), "rad/s")),
            ("tilt of the body's z axis", self._range(np.degrees(self.tilt).round(6), "degrees")),
            ("normal force", self._range(self.normal_force, label(mass=1, length=1, time=-2))),
            ("last centre of mass", vector(last, label(length=1), 1e-9 * math.hypot(*last))),
        ]


def roll(
    body: Body,
    omega: ArrayLike,
    times: ArrayLike,
    *,
    surface: Body | None = None,
    attitude: Any = None,
    gravity: float | None = None,
    sliding: float | None = None,
) -> Rolling:
    """Put a body with a round underside on the table z = 0, and follow it. It starts as if it rolled without slip.

    Parameters
    ----------
    body : body
        It gives the mass, the centre of mass and the tensor.
    omega : array_like
        The first angular velocity in the body's coordinates, in rad/s.
    times : array_like
        In seconds, from 0 on. More than about 100,000 radians of turning is refused.
    surface : Shape, optional
        The sphere, ellipsoid or disc that touches the table, in the body's coordinates. By default it is the body.
        Its mass does not count, and nothing else touches the table.
    attitude : Rotation, optional
        From the body to the world, at time 0.
    gravity : float, optional
        In the body's length unit per s². The default is 9.80665 m/s².
    sliding : float, optional
        In s/m. Friction is −`sliding` × the normal force × the velocity of slip. Without it, the body never slips.

    Returns
    -------
    Rolling
        A `Motion` that also has the position, the contact point and the normal force.

    Raises
    ------
    InertiaError
        If the body leaves the table, or a disc falls flat, before the last time. The message says when.

    Examples
    --------
    >>> from inertia import shapes
    >>> roll(shapes.sphere(0.1, mass=1), [0, 5, 0], [0, 2]).position.round(9)
    array([[0. , 0. , 0.1],
           [1. , 0. , 0.1]])
    """
    body = as_body(body, "roll")
    omega, times, (start,) = checked_start(finite_array(omega, "omega", (3,)), times, attitude)
    gravity = gravity_for(body, gravity, "roll")
    underside = Underside.of(as_body(body if surface is None else surface, "roll"))
    if body.symmetry in ("point", "linear"):
        raise InertiaError("roll needs a moment about every axis, which a point or a line lacks; give it a thickness")
    if times.min(initial=0) < 0:
        raise InertiaError(
            f"roll runs forward from time 0, and cannot go back to {times.min():g} s; leave such times out"
        )

    # The solver's units make the mass, gravity and the underside's size 1, so that its tolerance suits any body.
    size, axes = float(underside.semi_axes.max()), body.principal_axes
    tick, frame = math.sqrt(size / gravity), frame_of(axes)
    moments, scale = body.principal_moments / (body.mass * size**2), np.array([tick] * 3 + [1.0] * 4)
    most = _MOST_SLIDING * tick / size
    if sliding is not None and not 0 <= (sliding := float(finite_array(sliding, "sliding", ()))) <= most:
        raise InertiaError(
            f"roll takes `sliding=` from 0 to {most:.3g} here, not {sliding:g}; leave it out for no slip"
        )
    laws = contact_laws(
        moments,
        axes @ (underside.center - body.center_of_mass) / size,
        axes @ underside.matrix @ axes.T / size**2,
        None if sliding is None else sliding * size / tick,
    )
    state = np.append(frame @ start * scale, np.zeros(2 if sliding is None else 4))
    if sliding is not None:
        state[9:] = np.cross(laws(state).arm, Rotation(start[3:]).apply(omega * tick))[:2]
    instants, order = np.unique(np.append(times, 0), return_inverse=True)
    method = "LSODA" if sliding else "DOP853"  # strong friction makes the equations stiff
    least_depth = 0.0 if underside.semi_axes.all() else _FLAT
    states, steps = _solve(laws, state, instants / tick, least_depth, tick, method)

    _, normal, arm, velocity, _ = (np.array(series) for series in zip(*map(laws, states), strict=True))
    position = np.column_stack([states[:, 7:9], -arm[:, 2]])
    spin_energy = states[:, :3] ** 2 @ moments
    _check_energy((spin_energy + np.square(velocity).sum(axis=1)) / 2 + position[:, 2], slips=bool(sliding))
    rows = order[:-1].reshape(times.shape)
    in_body = states[rows, :7] / scale @ frame
    return Rolling(
        body.mass_properties,
        times,
        in_body[..., :3].copy(),
        Rotation(in_body[..., 3:]).as_quat(),
        gravity=gravity,
        position=position[rows] * size,
        velocity=velocity[rows] * size / tick,
        contact=(position + arm)[rows] * size,
        normal_force=normal[rows] * body.mass * gravity,
        sliding=sliding,
        underside=underside,
        _path=[Steps(steps * np.append(tick, 1 / scale), frame, np.zeros(3))].__getitem__,
    )


def _solve(
    laws: Laws, state: Floats, times: Floats, least_depth: float, tick: float, method: str
) -> tuple[Floats, Floats]:
    """The states at ascending times from 0, and the rows of `Steps`. `tick` is the unit of time in seconds."""

    def margins(state: Floats) -> dict[str, float]:
        """What ends a motion, each with a number that is positive until then."""
        now = laws(state)
        return {
            "the disc lies flat on the table": now.depth - least_depth,
            "the centre of mass is down at the table": -now.arm[2],
            "the body leaves the table": now.normal_force,
        }

    for what, margin in margins(state).items():
        if margin <= 0:
            remedy = "a slower omega" if "leaves" in what else "another `attitude=`"
            raise InertiaError(f"{what} at 0 s, so roll cannot start; give {remedy}")
    if len(times) == 1:
        return state[None], np.zeros((0, 8))
    radians = times[-1] * (math.hypot(*state[:3]) + 1)
    if radians > MOST_RADIANS:
        raise InertiaError(
            f"this is as much work as {radians:.3g} radians of turning, and roll's limit is {MOST_RADIANS:g}; "
            "give a shorter time"
        )
    taken = array("d")
    with progress("Rolling", times[-1]) as done:

        def least_margin(time: float, state: Floats) -> float:
            done(time)
            taken.extend([time, *state[:7].tolist()])
            return min(margins(state).values())

        least_margin.terminal = True  # type: ignore[attr-defined]
        rtol = min(max(ENERGY_DRIFT / radians, 1e-13), 1e-10)  # the errors of the steps add up
        options = {"events": least_margin, "rtol": rtol, "atol": rtol / 10}
        path = solve_ivp(lambda _, state: laws(state).rates, (0, times[-1]), state, method, times, **options)
    if path.status == 1:
        last = margins(path.y_events[0][0])
        what = min(last, key=last.__getitem__)
        # Rounded down, so that the time which is shown can be asked for.
        when = decimal.Context(5, decimal.ROUND_DOWN).create_decimal(path.t_events[0][0] * tick)
        raise InertiaError(f"{what} at {when:g} s, and roll cannot follow it further; end the times there")
    if not path.success:
        raise InertiaError(
            f"friction jams the body against the table soon after {path.t[-1] * tick:g} s, and roll cannot follow it "
            "further; end the times there, or give a smaller `sliding=`"
        )
    return path.y.T, np.reshape(taken, (-1, 8))


def _check_energy(energy: Floats, *, slips: bool) -> None:
    drift = (energy - np.minimum.accumulate(energy)).max() if slips else np.ptp(energy)
    if not drift <= ENERGY_DRIFT * energy[0]:
        raise InertiaError(
            f"roll's integration changed the energy by {drift / energy[0]:.1e} of itself, so it cannot be trusted; "
            "give a shorter time"
        )
