"""The one value that the rest of the package works on."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from inertia.arrays import Floats, finite_array, positive_number, unit_vector
from inertia.errors import InertiaError
from inertia.mass.moments import Moments
from inertia.mass.principal import AXIS_NAMES, ROUNDING, TIE, Ties, eigenpairs, symmetry_of, ties_of
from inertia.results import Result, Table, direction, matrix, number, vector
from inertia.units import Units


def tensor_of(second_moment: Floats) -> Floats:
    """tr(S)·1 − S. Each diagonal entry is the sum of the other two, as a difference would lose a rod's axial moment."""
    tensor = 0.0 - second_moment
    x, y, z = np.diag(second_moment)
    np.fill_diagonal(tensor, [y + z, x + z, x + y])
    return tensor


def second_moment_of(tensor: Floats) -> Floats:
    """tr(I)/2·1 − I, taking the two nearest entries from each other first."""
    second_moment = 0.0 - tensor
    for axis in range(3):
        lesser, greater = sorted(float(tensor[other, other]) for other in range(3) if other != axis)
        second_moment[axis, axis] = ((greater - tensor[axis, axis]) + lesser) / 2
    return second_moment


@dataclass(frozen=True, eq=False, repr=False)
class MassProperties(Result):
    """A body's mass, its centre, and its second moment ∫ r rᵀ dm about that centre.

    Get one from `mass_properties(body)` or `MassProperties.from_tensor`. Its arrays are copies, so changing one
    changes nothing here.

    >>> plate = MassProperties.from_tensor(np.diag([1, 1, 2]))
    >>> plate.symmetry, plate.planar
    ('oblate', True)
    """

    mass: float
    _center: Floats
    _second_moment: Floats
    units: Units = field(default_factory=Units)
    # A tensor that was given, or summed directly, is reported and diagonalised as it is.
    _tensor: Floats | None = None

    json_attributes = (
        "mass", "center_of_mass", "tensor", "principal_moments", "principal_axes", "radii_of_gyration",
        "symmetry", "planar", "units",
    )  # fmt: skip

    def __post_init__(self) -> None:
        if not (0 < self.mass < np.inf and np.isfinite(self._second_moment).all()):
            raise InertiaError("the mass or its moments are out of floating point's range; use another unit")

    @classmethod
    def from_moments(cls, moments: Moments, units: Units) -> "MassProperties":
        return cls(moments.weight, moments.mean, moments.scatter, units)

    @classmethod
    def from_tensor(
        cls, tensor: ArrayLike, mass: float = 1.0, center_of_mass: ArrayLike = (0, 0, 0)
    ) -> "MassProperties":
        """A body with this tensor about its centre of mass, whose off-diagonal entries are −∫xy dm."""
        given = finite_array(tensor, "tensor", (3, 3))
        slack = 1e-12 * np.abs(given).max()
        if np.abs(given - given.T).max() > slack:
            raise InertiaError("an inertia tensor is symmetric, and this one is not; check its off-diagonal entries")
        given = (given + given.T) / 2
        a, b, c = np.linalg.eigvalsh(given)
        if a < -slack:
            raise InertiaError(f"no body has this tensor: its smallest principal moment, {a:g}, is negative")
        if c > a + b + slack:
            raise InertiaError(
                f"no body has this tensor: its largest principal moment, {c:g}, exceeds the other two, {a:g} + {b:g}"
            )
        center = finite_array(center_of_mass, "center_of_mass", (3,))
        return cls(positive_number(mass, "mass"), center, second_moment_of(given), Units(), given)

    @property
    def center_of_mass(self) -> Floats:
        return self._center.copy()

    @property
    def second_moment(self) -> Floats:
        """∫ r rᵀ dm about the centre of mass. Divided by the mass, it is the covariance."""
        return self._second_moment.copy()

    @property
    def tensor(self) -> Floats:
        """The inertia tensor about the centre of mass, in the body's coordinates."""
        return tensor_of(self._second_moment) if self._tensor is None else self._tensor.copy()

    def tensor_about(self, point: ArrayLike) -> Floats:
        """The inertia tensor about another point, by the parallel-axis theorem."""
        offset = self._center - finite_array(point, "point", (3,))
        return self.tensor + tensor_of(self.mass * np.outer(offset, offset))

    def moment_about(self, axis: ArrayLike, point: ArrayLike | None = None) -> float:
        """The moment about the line along `axis` through `point`, or through the centre of mass."""
        along = unit_vector(axis, "axis")
        arm = np.zeros(3) if point is None else np.cross(self._center - finite_array(point, "point", (3,)), along)
        return float(max(along @ self.tensor @ along, 0) + self.mass * (arm @ arm))

    @cached_property
    def _principal(self) -> tuple[Floats, Floats, Floats]:
        """Descending second moments, ascending moments of inertia, and their axes."""
        if self._tensor is None:
            spreads, axes = eigenpairs(self._second_moment, descending=True)
            return spreads, np.diag(tensor_of(np.diag(spreads))), axes
        moments, axes = eigenpairs(self._tensor)
        return np.maximum(np.diag(second_moment_of(np.diag(moments))), 0), moments, axes

    @property
    def principal_second_moments(self) -> Floats:
        """∫ x² dm along each principal axis, descending. Their differences are those of the moments, more exactly."""
        return self._principal[0].copy()

    @property
    def principal_moments(self) -> Floats:
        """Ascending."""
        return self._principal[1].copy()

    @property
    def principal_axes(self) -> Floats:
        """Rows, right-handed, in the order of `principal_moments`."""
        return self._principal[2].copy()

    @property
    def radii_of_gyration(self) -> Floats:
        """About each principal axis."""
        return np.sqrt(self.principal_moments / self.mass)

    @property
    def ties(self) -> Ties:
        """The principal axes grouped by equal moments: ((0,), (1, 2)) for a prolate body."""
        return ties_of(self._principal[0])

    @property
    def symmetry(self) -> str:
        """One of "asymmetric", "prolate", "oblate", "spherical", "linear" and "point"."""
        return symmetry_of(self._principal[0])

    @property
    def planar(self) -> bool:
        """Whether the mass spans a plane and no more, so that the largest moment is the sum of the others."""
        large, middle, small = self._principal[0]
        return self.symmetry not in ("point", "linear") and bool(small <= TIE**2 * middle + ROUNDING * large)

    def translated(self, offset: ArrayLike) -> "MassProperties":
        center = self._center + finite_array(offset, "offset", (3,))
        return MassProperties(self.mass, center, self._second_moment, self.units, self._tensor)

    def transformed(self, transform: Any) -> "MassProperties":
        """The body after a rigid motion: a SciPy `RigidTransform` or `Rotation`, or a 4 × 4 or 3 × 3 matrix."""
        rotation, offset = rigid_motion(transform)
        turned = rotation @ self._second_moment @ rotation.T
        return MassProperties(self.mass, rotation @ self._center + offset, (turned + turned.T) / 2, self.units)

    def _moments(self, sign: float) -> Moments:
        return Moments(sign * self.mass, self._center, np.zeros(3), sign * self._second_moment)

    def __add__(self, other: "MassProperties") -> "MassProperties":
        if not isinstance(other, MassProperties):
            return NotImplemented
        total = Moments.merge([self._moments(1), other._moments(1)])
        return MassProperties.from_moments(total, self.units.combined(other.units))

    def __sub__(self, other: "MassProperties") -> "MassProperties":
        if not isinstance(other, MassProperties):
            return NotImplemented
        units = self.units.combined(other.units)
        if other.mass >= self.mass * (1 - ROUNDING):
            raise InertiaError(f"cannot take a mass of {other.mass:g} from one of {self.mass:g}; nothing would be left")
        rest = Moments.merge([self._moments(1), other._moments(-1)])
        if np.linalg.eigvalsh(rest.second)[0] < -1e-12 * np.trace(self._second_moment):
            raise InertiaError(
                "no body is left by this subtraction, as its spread along one axis would be negative; "
                "check that the part taken away lies within the body and is no denser"
            )
        return MassProperties.from_moments(rest, units)

    def summary_rows(self) -> list[tuple[str, str]]:
        """Mass, centre and kind of top, as reports show them."""
        length = self.units.label(length=1)
        noise = 1e-13 * self.radii_of_gyration[2]
        return [
            ("mass", number(self.mass, self.units.label(mass=1))),
            ("centre of mass", vector(self._center, length, noise, digits=9)),
            ("radii of gyration", vector(self.radii_of_gyration, length)),
            ("symmetry", self.symmetry + (", planar" if self.planar else "")),
        ]

    def tables(self) -> list[Table]:
        unit = self.units.label(mass=1, length=2)
        unit = f" [{unit}]" if unit else ""
        axes = zip(AXIS_NAMES, map(number, self.principal_moments), map(direction, self.principal_axes), strict=True)
        return [
            Table("Mass properties", rows=[*self.summary_rows(), (f"tensor{unit}", matrix(self.tensor))]),
            Table("Principal axes", ("axis", f"moment{unit}", "direction"), list(axes)),
        ]


def rigid_motion(transform: Any) -> tuple[Floats, Floats]:
    """The rotation matrix and the offset of a SciPy transform or a matrix."""
    given = finite_array(transform.as_matrix() if hasattr(transform, "as_matrix") else transform, "transform")
    if given.shape not in ((3, 3), (4, 4)) or (len(given) == 4 and np.abs(given[3] - (0, 0, 0, 1)).max() > 1e-9):
        raise InertiaError("transform must be one rotation or rigid transform, or its 3 × 3 or 4 × 4 matrix")
    rotation = given[:3, :3]
    if np.abs(rotation @ rotation.T - np.eye(3)).max() > 1e-6:
        raise InertiaError("transform scales or shears the body; give a rigid motion")
    return rotation, given[:3, 3] if len(given) == 4 else np.zeros(3)
