"""What a small nudge does to spin about each principal axis."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from inertia.base.arrays import Floats, finite_array
from inertia.base.errors import InertiaError
from inertia.base.results import Result, Table, direction, number, vector
from inertia.bodies.composite import MassProperties
from inertia.mass.principal import AXIS_NAMES, TIE
from inertia.mass.properties import axis_labels
from inertia.motion.top import Spinnable, as_turning, top_of

Behavior = Literal["wobble", "flip", "drift", "neutral", "no moment", "not steady"]

SKEW = 5e-5  # radians; a direction that is copied from a report is within this of its axis
_HEADER = ("axis", "direction", "verdict", "after a small nudge")
_NOTES = {
    "flip": "Yet the middle one is unstable: the least nudge grows until the body turns over, again and again.",
    "drift": "Any axis in the plane of two tied moments is principal, so a nudge out of that plane sends ω slowly "
    "around it: the departure grows linearly, not exponentially.",
    "no moment": "A line is the exception: spin along it moves no mass, and has no L.",
}


@dataclass(frozen=True, eq=False, repr=False)
class AxisStability(Result):
    """What a small nudge does to a spin about one principal axis. `stability` gives one for each axis.

    Below, ε is the size of the nudge as a fraction of the spin. A rate that does not apply is 0.

    Attributes
    ----------
    axis : {"smallest", "middle", "largest"}
        The axis, named by its moment.
    moment : float
        The moment of inertia about the axis, in kg·m² for an SI body.
    direction : ndarray of shape (3,)
        The axis, as a unit vector in the body's coordinates.
    behavior : str
        One of these words:

        - "wobble": ω circles the axis. This is stable.
        - "flip": the nudge grows exponentially, as it does about the middle axis.
        - "drift": the moment equals one other, and ω moves slowly around the plane of the two.
        - "neutral": the body spins steadily about the new axis, as a sphere does. This is stable.
        - "no moment": all the mass is on this axis, so any nudge makes the body tumble.
        - "not steady": a rotor makes ω leave this axis, even with no nudge.
    wobble_frequency : float
        The rate at which ω circles the axis as seen from the body, in rad/s.
    growth_rate : float
        In 1/s. The nudge grows as ``ε exp(growth_rate t)``.
    drift_rate : float
        In rad/s. In the time t, ω drifts through the angle ``ε drift_rate t``.

    Examples
    --------
    >>> middle = stability([1, 2, 2.5], rate=10)["middle"]
    >>> middle.behavior, round(middle.growth_rate, 3)
    ('flip', 4.472)
    """

    axis: str
    moment: float
    direction: Floats
    behavior: Behavior
    wobble_frequency: float = 0.0
    growth_rate: float = 0.0
    drift_rate: float = 0.0

    json_attributes = (
        "axis", "moment", "direction", "stable", "behavior", "wobble_frequency", "growth_rate", "drift_rate",
    )  # fmt: skip

    @property
    def stable(self) -> bool:
        """Whether ω stays near this axis after any small nudge."""
        return self.behavior in ("wobble", "neutral")

    def row(self, departs: str = "flips") -> tuple[str, str, str, str]:
        """Give the cells of this axis in the printed table.

        :meta private:
        """
        outcome = {
            "wobble": f"wobbles at {number(self.wobble_frequency, 'rad/s')}",
            "flip": f"{departs}; the nudge grows as exp({number(self.growth_rate)} t)",
            "drift": f"drifts at {number(self.drift_rate, 'rad/s')} × the nudge",
            "neutral": "spins steadily about the new axis",
            "no moment": "tumbles end over end",
            "not steady": "the rotor makes ω leave this axis at once",
        }[self.behavior]
        verdict = "not steady" if self.behavior == "not steady" else "stable" if self.stable else "unstable"
        return self.axis, direction(self.direction), verdict, outcome

    def tables(self) -> list[Table]:
        return [Table("", _HEADER, [self.row()])]


@dataclass(frozen=True, eq=False, repr=False)
class Stability(Result, Sequence[AxisStability]):
    """The verdicts of `stability`, as a sequence of three `AxisStability`. Print it for a table.

    Index it with 0, 1 or 2, or with "smallest", "middle" or "largest".

    Attributes
    ----------
    axes : tuple of AxisStability
        One for each principal axis, with the smallest moment first.
    rate : float
        The rate of the spin, in rad/s.
    rotor : ndarray or None
        The angular momentum of the wheels inside the body, in the body's coordinates.
    labels : tuple of str
        The names of the axes in the printed table, which mark equal moments as tied.

    Examples
    --------
    >>> [axis.behavior for axis in stability([1, 1, 2])]
    ['drift', 'drift', 'wobble']
    """

    axes: tuple[AxisStability, ...]
    rate: float
    rotor: Floats | None = None
    labels: tuple[str, ...] = AXIS_NAMES  # as the axes are shown

    json_attributes = ("rate", "axes", "rotor")

    def __len__(self) -> int:
        return len(self.axes)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, str) and index not in AXIS_NAMES:
            raise InertiaError(f"unknown axis {index!r}; name it by its moment: smallest, middle or largest")
        return self.axes[AXIS_NAMES.index(index) if index in AXIS_NAMES else index]

    def tables(self) -> list[Table]:
        notes = ["On all three axes L is parallel to ω, so spin exactly about any of them is steady."]
        notes += [note for behavior, note in _NOTES.items() if any(axis.behavior == behavior for axis in self)]
        title = f"Stability of spin at {number(self.rate, 'rad/s')}"
        if self.rotor is not None:
            steady = next(axis for axis in self if axis.behavior != "not steady")
            sense = "with" if self.rate * steady.direction @ self.rotor > 0 else "against"
            title += f", with a rotor of L = {vector(self.rotor, noise=1e-13 * math.hypot(*self.rotor))}"
            notes = [
                f"The spin is the rate times the direction shown, so the rotor turns {sense} it."
                if self.rate
                else "The verdict is for the body at rest, with only the rotor turning.",
                "About the other two axes the total L is not parallel to ω, so spin about them cannot be steady.",
            ]
        departs = "flips" if self.rotor is None else "swings away"  # a rotor may stop it short of turning over
        rows = [(label, *axis.row(departs)[1:]) for label, axis in zip(self.labels, self, strict=True)]
        return [Table(title, _HEADER, rows, " ".join(notes))]


def stability(body: Spinnable, rate: float = 1.0, *, rotor: ArrayLike | None = None) -> Stability:
    """Find whether a spin about each principal axis survives a small nudge, and how fast it wobbles or departs.

    Parameters
    ----------
    body : body, About or array_like
        Any body, three moments about x, y and z, or a 3 × 3 tensor. ``body.about(point)`` is a body held at that point.
    rate : float, optional
        The rate of the spin, in rad/s. ω is `rate` times the ``direction`` of each axis, so with a rotor the sign
        matters. Give 0 for a body at rest in which only the rotor turns.
    rotor : array_like of shape (3,), optional
        The angular momentum of wheels inside the body, in the body's coordinates, and in kg·m²/s for an SI body. It
        must lie along a principal axis. Only a spin about that axis is then steady.

    Returns
    -------
    Stability
        An `AxisStability` for each principal axis.

    Notes
    -----
    Moments count as equal if they agree to one part in a million. `spin` uses the moments as they are, so there a
    nearly symmetric body still flips, very slowly.

    Examples
    --------
    >>> axes = stability([1, 2, 2.5])
    >>> [axis.stable for axis in axes], round(axes["middle"].growth_rate, 4)
    ([True, False, True], 0.4472)
    >>> stability([1, 2, 2.5], rotor=[0, 1.5, 0])["middle"].stable
    True
    """
    properties = as_turning(body, "stability")
    rate = float(finite_array(rate, "rate", ()))
    labels = axis_labels(properties.ties)
    if rotor is not None and (wheel := finite_array(rotor, "rotor", (3,))).any():
        return Stability(_with_rotor(properties, rate, wheel), rate, wheel, labels)
    if rate == 0:
        raise InertiaError("a body at rest has no spin to disturb; give a `rate=` other than 0, or a `rotor=`")
    return Stability(tuple(_about(properties, axis, abs(rate)) for axis in range(3)), rate, labels=labels)


def axes_with(body: MassProperties, vector: Floats) -> tuple[Floats, int, float]:
    """The principal axes, turned within their ties towards a vector; the nearest one's index; and its angle from it."""
    axes = body.principal_axes
    shares = axes @ vector / math.hypot(*vector)
    tied = list(max(body.ties, key=lambda group: math.hypot(*shares[list(group)])))
    index = max(tied, key=lambda axis: abs(shares[axis]))
    old, new = axes[index], math.copysign(1, shares[index]) * shares[tied] @ axes[tied]
    new /= math.hypot(*new)
    turned = axes - np.outer(axes @ new, old + new) / (1 + old @ new)  # by the shortest turn from old to new
    turned[index] = new
    return turned + 0.0, index, math.asin(min(math.hypot(*np.delete(shares, tied)), 1))


def _with_rotor(body: MassProperties, rate: float, rotor: Floats) -> tuple[AxisStability, ...]:
    top_of(body)  # refuses a body that cannot spin
    if body.symmetry == "linear":
        raise InertiaError("a line has no moment about itself to carry a `rotor=`; give it a thickness")
    axes, index, skew = axes_with(body, rotor)
    if skew > SKEW:
        raise InertiaError(
            f"the rotor is {math.degrees(skew):.3g}° off the nearest principal axis, "
            f"{vector(axes[index], noise=1e-13)}, so spin about none of them is steady; "
            "put it along one, or follow the motion with integrate_spin"
        )
    moments, spreads = body.principal_moments, body.principal_second_moments
    others, wheel = [axis for axis in range(3) if axis != index], float(rotor @ axes[index])
    # Euler's equations, made linear: the rotor adds its L to each (Iᵢ − Iⱼ) Ω.
    tied = next(group for group in body.ties if index in group)
    rigid = np.array([0 if other in tied else rate * (spreads[other] - spreads[index]) for other in others])
    terms = np.where(np.abs(rigid + wheel) <= TIE * abs(wheel), 0, rigid + wheel)
    one, other = (terms / moments[others][::-1]).tolist()
    speed = math.sqrt(abs(one * other))
    records = [AxisStability(AXIS_NAMES[axis], float(moments[axis]), axes[axis], "not steady") for axis in range(3)]
    if one * other > 0:
        records[index] = replace(records[index], behavior="wobble", wobble_frequency=speed)
    elif speed:
        records[index] = replace(records[index], behavior="flip", growth_rate=speed)
    else:
        drift = abs(one + other)
        records[index] = replace(records[index], behavior="drift" if drift else "neutral", drift_rate=drift)
    return tuple(records)


def _about(body: MassProperties, axis: int, rate: float) -> AxisStability:
    top = top_of(body)
    moments = top[:3]
    gap = {1: top.lower_gap, 2: top.lower_gap + top.upper_gap, 3: top.upper_gap}  # by the sum of the two indices
    tied = next(group for group in body.ties if axis in group)
    identity = (AXIS_NAMES[axis], float(body.principal_moments[axis]), body.principal_axes[axis])
    if body.symmetry == "linear":
        return AxisStability(*identity, "neutral" if axis else "no moment")
    if len(tied) == 3:
        return AxisStability(*identity, "neutral")
    if len(tied) == 2:
        distinct = 3 - sum(tied)
        return AxisStability(*identity, "drift", drift_rate=rate * gap[axis + distinct] / moments[sum(tied) - axis])
    speed = rate * math.sqrt(math.prod(gap[axis + other] / moments[other] for other in range(3) if other != axis))
    if axis == 1:
        return AxisStability(*identity, "flip", growth_rate=speed)
    return AxisStability(*identity, "wobble", wobble_frequency=speed)
