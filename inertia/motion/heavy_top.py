"""The heavy symmetric top, in closed form and with its working."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from inertia.base.arrays import Floats, finite_array, positive_number
from inertia.base.errors import InertiaError
from inertia.base.results import Result, Table, number, percent
from inertia.bodies.about import About
from inertia.bodies.body import Body, as_body
from inertia.bodies.composite import MassProperties
from inertia.geometry.frames import frame_about
from inertia.mass.principal import ROUNDING, TIE
from inertia.motion.hinge import STANDARD_GRAVITY, gravity_for
from inertia.motion.integrate import integrate_spin
from inertia.motion.motion import Motion
from inertia.motion.nutation import Level, Nod
from inertia.motion.top import body_and_pivot
from inertia.shapes import disc

_FASTEST = 1e5  # times the rate of a swing; there the mean precession has six digits left
_PATHS = {
    "waves": "The axis draws waves, because it always goes the same way around the vertical.",
    "cusps": "The axis draws cusps, because it stops for an instant at the top of each nod.",
    "loops": "The axis draws loops, because it goes both ways around the vertical in each nod.",
    "circle": "The axis draws a circle, because the precession is steady. The period is that of a small nod.",
    "swing": "The top swings in one plane like a pendulum. A swing to one side and back is one period of the tilt.",
    "petals": "The axis draws petals through the vertical. The precession leaves out the half turn at each crossing.",
    "point": "The axis stays vertical. The period is that of a small nod, after a light push.",
}


@dataclass(frozen=True, eq=False, repr=False)
class HeavyTop(Result):
    """A symmetric top on a fixed point, as `heavy_top` returns it. Print it to see the working.

    Angles are in radians from straight up, and rates are in rad/s.

    Attributes
    ----------
    body, pivot
        As you gave them. If you gave moments, the body is an equivalent disc on a massless stem, pivoted at its tip.
    gravity : float
        In the body's length unit per s².
    moments : tuple of float
        I₁ across the axis and I₃ along it, both about the pivot, in kg·m² for an SI body.
    weight_torque : float
        M g l, where l is the distance from the pivot to the centre of mass, in N·m for an SI body.
    spin, tilt, precession, tilt_rate : float
        The starting values of ω₃, θ, φ' and θ'.

    Notes
    -----
    A top that is exactly upright or hanging stays so, and `nutation_period` is then that of a very small nod. It is
    infinite for an upright top that spins no faster than `sleeping_spin`.

    With no spin, the top is a pendulum. If it swings in a plane, its tilt repeats twice in each full swing.

    If the axis passes through the vertical, `mean_precession` leaves out the jump of half a turn at each crossing.

    Examples
    --------
    >>> top = heavy_top(moments=(2, 1), weight_torque=3, spin=5, tilt=1.0)
    >>> round(top.nutation_period, 3), top.path
    (2.776, 'cusps')
    """

    body: MassProperties
    pivot: Floats
    gravity: float
    moments: tuple[float, float]
    weight_torque: float
    spin: float
    tilt: float
    precession: float
    tilt_rate: float

    json_attributes = (
        "moments", "weight_torque", "spin", "tilt", "precession", "tilt_rate", "steady_precession", "sleeping_spin",
        "tilt_range", "nutation_period", "mean_precession", "path",
    )  # fmt: skip

    @cached_property
    def _nod(self) -> Nod:
        across, along = self.moments
        pull = 2 * self.weight_torque / across
        return Nod.of(along * self.spin / across, pull, self.tilt, self.tilt_rate, self.precession)

    @property
    def _cosine(self) -> float:
        return math.sin(math.pi / 2 - self.tilt)  # exactly 0 for a horizontal axis

    @property
    def steady_precession(self) -> tuple[float, float] | None:
        """The slow and the fast rate that keep this tilt, or None. The fast one is infinite for a horizontal axis."""
        leading, momentum = self.moments[0] * self._cosine, self.moments[1] * self.spin
        discriminant = momentum**2 - 4 * leading * self.weight_torque
        if discriminant < -ROUNDING * momentum**2 or not (momentum or leading):
            return None
        half_sum = (momentum + math.copysign(math.sqrt(max(discriminant, 0)), momentum)) / 2
        return self.weight_torque / half_sum, half_sum / leading if leading else math.copysign(math.inf, momentum)

    @property
    def sleeping_spin(self) -> float:
        """The least spin at which the top stays upright after a light push."""
        across, along = self.moments
        return 2 * math.sqrt(across * self.weight_torque) / along if along else math.inf

    @property
    def tilt_range(self) -> tuple[float, float]:
        """The turning angles, which are the least and the greatest tilt."""
        return self._nod.upper.tilt, self._nod.lower.tilt

    @property
    def nutation_period(self) -> float:
        """The seconds in which the tilt goes from one turning angle to the other and back."""
        return self._nod.period

    @property
    def mean_precession(self) -> float:
        """The rate of the axis around the vertical, averaged over one nod. It is 0 if the axis stays vertical."""
        return self._nod.mean_precession

    @property
    def path(self) -> str:
        """What the axis draws: "waves", "cusps" or "loops"; in special cases "circle", "swing", "petals" or "point"."""
        return self._nod.path

    @property
    def energy(self) -> float:
        """E', the total energy without the constant ½ I₃ ω₃² of the spin."""
        speed_squared = self.tilt_rate**2 + self._sideways**2
        return self.moments[0] * speed_squared / 2 + self.weight_torque * self._cosine

    @property
    def _sideways(self) -> float:
        return self.precession * math.sqrt(math.prod(Level.at(self.tilt)))

    def effective_potential(self, tilt: ArrayLike) -> Floats:
        """Find the effective potential V(θ) = (L_z − L₃ cos θ)² / (2 I₁ sin² θ) + M g l cos θ.

        Parameters
        ----------
        tilt : float or array_like
            The angles θ, in radians from straight up.

        Returns
        -------
        ndarray
            V at each angle, in J for an SI body. The axis can reach the angles at which V is under `energy`.

        Examples
        --------
        >>> top = heavy_top(moments=(2, 1), weight_torque=3, spin=5, tilt=np.pi / 3)
        >>> top.effective_potential(top.tilt_range).round(6), round(top.energy, 6)
        (array([1.5, 1.5]), 1.5)
        """
        angles, nod = finite_array(tilt, "tilt"), self._nod
        tangent = np.tan(angles / 2)
        with np.errstate(divide="ignore"):
            sideways = ((nod.about_top and nod.about_top / tangent) + nod.about_bottom * tangent) / 2
        return self.moments[0] * sideways**2 / 2 + self.weight_torque * np.cos(angles)

    def motion(self, times: ArrayLike) -> Motion:
        """Follow the top with `integrate_spin`. At time 0, its axis leans towards the world's −y.

        Parameters
        ----------
        times : float or array_like
            In seconds.

        Returns
        -------
        Motion
            You can give it to `inertia.plot.top_figure` or `inertia.plot.animate_spin`, with `body`.
            Its `euler_angles` describe the body's z axis, so θ is `tilt` only if the top's axis is along +z.

        Examples
        --------
        >>> top = heavy_top(moments=(2, 1), weight_torque=3, spin=5, tilt=1.0)
        >>> top.motion([0, top.nutation_period]).tilt.round(6)
        array([1., 1.])
        """
        frame = frame_about(self.body.center_of_mass - self.pivot)
        attitude = Rotation.from_rotvec([self.tilt, 0, 0]) * Rotation.from_matrix(frame)
        omega = np.array([self.tilt_rate, self._sideways, self.spin]) @ frame
        return integrate_spin(self.body, omega, times, attitude=attitude, pivot=self.pivot, gravity=self.gravity)

    def tables(self) -> list[Table]:
        (across, along), label = self.moments, self.body.units.label
        moment, momentum, energy = (label(mass=1, length=2, time=power) for power in (0, -1, -2))
        axial = along * self.spin
        vertical = across * self._sideways * math.sin(self.tilt) + axial * self._cosine
        steady = "none; the spin is too slow"
        if rates := self.steady_precession:
            steady = " or ".join(number(rate) for rate in rates if math.isfinite(rate)) + " rad/s"
        low, high = (number(math.degrees(angle)) for angle in self.tilt_range)
        rows = [
            ("moment across the axis", "I₁, about the pivot", number(across, moment)),
            ("moment along the axis", "I₃", number(along, moment)),
            ("torque of the weight", "M g l", number(self.weight_torque, energy)),
            ("L along the axis", "L₃ = I₃ ω₃", number(axial, momentum)),
            ("L along the vertical", "L_z = I₁ φ' sin²θ + L₃ cos θ", number(vertical, momentum)),
            ("energy without the spin", "E' = ½ I₁ (θ'² + φ'² sin²θ) + M g l cos θ", number(self.energy, energy)),
            ("steady precession", "roots of I₁ cos θ Ω² − L₃ Ω + M g l", steady),
            ("least spin to sleep", "2 √(I₁ M g l) / I₃", _finite(self.sleeping_spin, "rad/s")),
            ("effective potential", "V = (L_z − L₃ cos θ)² / (2 I₁ sin²θ) + M g l cos θ", ""),
            ("turning angles", "the ends of the range where V(θ) ≤ E'", f"{low}° and {high}°"),
            ("period of nutation", "T = 2 ∫ dθ / √(2 (E' − V) / I₁)", _finite(self.nutation_period, "s")),
            ("mean precession", "mean of (L_z − L₃ cos θ) / (I₁ sin²θ) over T", number(self.mean_precession, "rad/s")),
        ]
        title = (
            f"Heavy top with ω₃ = {number(self.spin, 'rad/s')}, from θ = {number(math.degrees(self.tilt))}°, "
            f"θ' = {number(self.tilt_rate, 'rad/s')} and φ' = {number(self.precession, 'rad/s')}"
        )
        note = _PATHS[self.path]
        if self.path == "point" and math.isinf(self.nutation_period):
            note = "The top is balanced upright, but it spins too slowly to sleep. The lightest push makes it fall."
            if math.isclose(abs(self.spin), self.sleeping_spin):
                note = "The top only just sleeps. The lighter a push, the longer its nod takes, without limit."
        return [Table(title, ("", "working", "result"), rows, note, key="top")]


def heavy_top(
    body: Body | About | None = None,
    pivot: ArrayLike | None = None,
    *,
    spin: float,
    tilt: float,
    precession: float = 0.0,
    tilt_rate: float = 0.0,
    gravity: float | None = None,
    moments: ArrayLike | None = None,
    weight_torque: float | None = None,
) -> HeavyTop:
    """Solve a symmetric top that stands on a fixed point, in closed form. Print the result to see the working.

    Parameters
    ----------
    body : body or About, optional
        The top. It must be symmetric about the line from the pivot to the centre of mass, to one part in a million.
    pivot : array_like of shape (3,), optional
        The point that is held still, in the body's coordinates. Leave it out if you give ``body.about(point)``.
    spin : float
        ω₃, the part of the angular velocity along that axis, in rad/s.
    tilt : float
        The first angle of the axis from straight up, from 0 to π radians.
    precession, tilt_rate : float, optional
        The first rates of the axis around the vertical and away from it, in rad/s.
    gravity : float, optional
        In the body's length unit per s². The default is 9.80665 m/s².
    moments, weight_torque : optional
        A book's own numbers, in place of the body and the pivot: (I₁, I₃) about the tip in kg m², and M g l in N m.

    Returns
    -------
    HeavyTop
        It gives the steady precession, the least spin to stay upright, and the range and period of the nutation.

    Examples
    --------
    >>> top = heavy_top(moments=(2, 1), weight_torque=3, spin=5, tilt=np.pi / 3)
    >>> np.round(top.steady_precession, 3), round(top.sleeping_spin, 3), top.path
    (array([0.697, 4.303]), 4.899, 'cusps')
    """
    if isinstance(body, About):
        body, pivot = body_and_pivot(body, "heavy_top", pivot)
    given = [each is not None for each in (body, pivot, moments, weight_torque)]
    if given not in ([True, True, False, False], [False, False, True, True]):
        raise InertiaError("heavy_top needs either a body and its pivot, or `moments=(I1, I3)` and `weight_torque=`")
    start = {"spin": spin, "tilt": tilt, "precession": precession, "tilt_rate": tilt_rate}
    start = {name: float(finite_array(value, name, ())) for name, value in start.items()}
    if not 0 <= start["tilt"] <= math.pi:
        raise InertiaError(f"heavy_top takes a tilt from 0 to π radians, not {tilt}; convert degrees with np.radians")
    if body is None:
        body = _disc_on_a_stem(moments, positive_number(weight_torque, "weight_torque"), gravity)
    body, point = as_body(body, "heavy_top"), np.zeros(3) if pivot is None else finite_array(pivot, "pivot", (3,))
    gravity = gravity_for(body, gravity, "heavy_top")
    torque = body.mass * gravity * math.dist(body.center_of_mass, point)
    across, along = _moments_about(body, point)
    if math.hypot(start["spin"], start["precession"], start["tilt_rate"]) > _FASTEST * math.sqrt(torque / across):
        raise InertiaError(
            f"heavy_top takes rates up to {_FASTEST * math.sqrt(torque / across):.3g} rad/s for this top, as beyond "
            "that the weight is lost in rounding; a faster top precesses at M g l / (I₃ ω₃)"
        )
    return HeavyTop(body, point, gravity, (across, along), torque, **start)


def top_started_as(motion: Motion) -> HeavyTop | None:
    """The top whose state is the first of this motion under gravity; or None if the body is no symmetric top."""
    axis, omega, up = motion.top_axis, motion.omega[0], motion.attitude[0].inv().apply([0, 0, 1])
    spin, nodes, tilt = float(omega @ axis), np.cross(up, axis), float(motion.tilt[0])
    if (sine := math.hypot(*nodes)) > ROUNDING:
        rates = np.array([omega @ nodes, omega @ np.cross(axis, nodes) / sine]) / sine
    else:
        tilt, rates = math.pi * round(tilt / math.pi), np.array([math.hypot(*np.cross(omega, axis)), 0])
    tilt = math.pi / 2 if abs(tilt - math.pi / 2) < ROUNDING else tilt
    tilt_rate, precession = np.where(np.abs(rates) * (1, sine) < ROUNDING * math.hypot(*omega), 0, rates)
    start = {"spin": spin, "tilt": tilt, "precession": precession, "tilt_rate": tilt_rate}
    try:
        return heavy_top(motion.mass_properties, motion.pivot, gravity=motion.gravity, **start)
    except InertiaError:
        return None


def _moments_about(body: MassProperties, pivot: Floats) -> tuple[float, float]:
    arm = body.center_of_mass - pivot
    if math.hypot(*arm) <= 1e-9 * body.radii_of_gyration[2]:  # as for `Motion.top_axis`
        raise InertiaError(
            "heavy_top's pivot is at the centre of mass, where gravity has no torque; move it, or use spin"
        )
    frame = frame_about(arm)
    own = frame @ body.tensor @ frame.T
    across, along = float(own[0, 0] + own[1, 1]) / 2, float(own[2, 2])
    along = along if along > ROUNDING * across else 0.0
    skew = np.abs(own - np.diag([across, across, along])).max()
    across += body.mass * float(arm @ arm)
    if skew > TIE * across:
        raise InertiaError(
            "heavy_top needs a body that is symmetric about the line from the pivot to the centre of mass, and this "
            f"one's tensor differs from that by {percent(skew / across)}; check the pivot, or use integrate_spin with "
            "`pivot=` and `gravity=`"
        )
    return across, along


def _disc_on_a_stem(moments: ArrayLike | None, weight_torque: float, gravity: float | None) -> MassProperties:
    across, along = finite_array(np.asarray(moments), "moments, which are I₁ and I₃,", (2,))
    if not 0 < along < 2 * across:
        raise InertiaError(
            f"no top has I₁ = {across:g} and I₃ = {along:g} about its tip, where 0 < I₃ < 2 I₁; "
            "give heavy_top the moment across the axis first, and include M l² in it"
        )
    mass_times_stem = weight_torque / positive_number(STANDARD_GRAVITY if gravity is None else gravity, "gravity")
    stem = (across - along / 2) / mass_times_stem
    mass = mass_times_stem / stem
    return disc(math.sqrt(2 * along / mass), mass=mass).translated([0, 0, stem])


def _finite(value: float, unit: str) -> str:
    return number(value, unit) if math.isfinite(value) else "infinite"
