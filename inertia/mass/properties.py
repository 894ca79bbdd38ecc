"""All that follows from a mass, its centre and its second moment."""

from copy import copy
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from inertia.base.arrays import Floats, finite_array, positive_number, unit_vector
from inertia.base.errors import InertiaError
from inertia.base.results import Result, Table, direction, matrix, number, vector
from inertia.base.units import Units
from inertia.mass.moments import Moments
from inertia.mass.principal import AXIS_NAMES, ROUNDING, TIE, Ties, eigenpairs, symmetry_of, ties_of
from inertia.mass.rigid import rigid_matrix
from inertia.mass.tensors import second_moment_of, tensor_of


@dataclass(frozen=True, eq=False, repr=False)
class RawProperties(Result):
    """The bare numbers: a mass, its centre, and its second moment ∫ r rᵀ dm about that centre.

    It is private, as nothing checks that a body can have them: a robot's link may not. Users get `MassProperties`,
    which extends it. Its arrays are copies, so changing one changes nothing here.

    >>> plate = RawProperties(1.0, np.zeros(3), np.diag([1.0, 1.0, 0.0]))
    >>> plate.symmetry, plate.planar
    ('oblate', True)
    """

    mass: float
    _center: Floats
    _second_moment: Floats
    units: Units = field(default_factory=Units)
    # A tensor that was given, or summed directly, is reported and diagonalised as it is.
    _tensor: Floats | None = None

    json_attributes: ClassVar[tuple[str, ...]] = (
        "mass", "center_of_mass", "tensor", "principal_moments", "principal_axes", "radii_of_gyration",
        "symmetry", "planar", "units",
    )  # fmt: skip

    def __post_init__(self) -> None:
        # Each moment of inertia is a sum of second moments, so that sum must be in range too.
        spread = sum(map(abs, self._second_moment.ravel().tolist()))
        if not (0 < self.mass < np.inf and spread < np.inf and np.isfinite(self._center).all()):
            raise InertiaError("the mass or its moments are out of floating point's range; use another unit")

    @staticmethod
    def from_moments(moments: Moments, units: Units) -> "RawProperties":
        """:meta private:"""
        return RawProperties(moments.weight, moments.mean, moments.scatter, units)

    @property
    def moments(self) -> Moments:
        """The mass, centre and second moment as a sum that merges with others. See also `principal_moments`.

        :meta private:
        """
        return Moments(self.mass, self.center_of_mass, np.zeros(3), self.second_moment)

    @property
    def center_of_mass(self) -> Floats:
        """The centre of mass, in metres where the unit is known."""
        return self._center.copy()

    @property
    def second_moment(self) -> Floats:
        """The matrix ∫ r rᵀ dm about the centre of mass, in kg·m². Divided by the mass, it is the covariance."""
        return self._second_moment.copy()

    @property
    def tensor(self) -> Floats:
        """The 3 × 3 inertia tensor about the centre of mass, in kg·m². Its off-diagonal entries are −∫xy dm."""
        return tensor_of(self._second_moment) if self._tensor is None else self._tensor.copy()

    def tensor_about(self, point: ArrayLike) -> Floats:
        """Return the inertia tensor about another point, by the parallel-axis theorem.

        Parameters
        ----------
        point : array_like of shape (3,)
            The point, in metres where the unit is known.

        Returns
        -------
        ndarray of shape (3, 3)
            The tensor, in kg·m².

        Examples
        --------
        >>> from inertia import shapes
        >>> shapes.rod(length=2, mass=3).tensor_about([0, 0, 1]).diagonal()
        array([4., 4., 0.])
        """
        offset = self._center - finite_array(point, "point", (3,))
        return self.tensor + tensor_of(self.mass * np.outer(offset, offset))

    def moment_about(self, axis: ArrayLike, point: ArrayLike | None = None) -> float:
        """Return the moment of inertia about any line.

        Parameters
        ----------
        axis : array_like of shape (3,)
            The direction of the line. Its length does not matter.
        point : array_like of shape (3,), optional
            A point on the line, in metres where the unit is known. The default is the centre of mass.

        Returns
        -------
        float
            The moment, in kg·m².

        Examples
        --------
        >>> from inertia import shapes
        >>> shapes.ring(radius=1, mass=1).moment_about([0, 0, 1], point=[1, 0, 0])
        2.0
        """
        along = unit_vector(axis, "axis")
        arm = np.zeros(3) if point is None else np.cross(self._center - finite_array(point, "point", (3,)), along)
        return max(float(along @ self.tensor @ along), 0.0) + self.mass * float(arm @ arm)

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
        """The integral ∫ x² dm along each principal axis, in kg·m², from the largest to the smallest.

        Their differences equal those of the principal moments, but lose fewer digits.
        """
        return self._principal[0].copy()

    @property
    def principal_moments(self) -> Floats:
        """The three principal moments of inertia, in kg·m², from the smallest to the largest."""
        return self._principal[1].copy()

    @property
    def principal_axes(self) -> Floats:
        """The principal axes as the rows of a right-handed 3 × 3 array, in the order of `principal_moments`."""
        return self._principal[2].copy()

    @property
    def radii_of_gyration(self) -> Floats:
        """The radius of gyration √(I / M) about each principal axis, in metres."""
        return np.sqrt(self.principal_moments / self.mass)

    @property
    def ties(self) -> Ties:
        """The indices of the principal axes, grouped by equal moments. A prolate body has ((0,), (1, 2))."""
        return ties_of(self._principal[0])

    @property
    def symmetry(self) -> str:
        """The kind of top, from the principal moments A ≤ B ≤ C.

        It is "asymmetric" if all differ, "prolate" if B = C, "oblate" if A = B, "spherical" if all are equal,
        "linear" if A = 0, and "point" if all are 0. Two moments count as equal when they differ by less than 10⁻⁶ of
        the third. The moments themselves are never rounded.
        """
        return symmetry_of(self._principal[0])

    @property
    def planar(self) -> bool:
        """Whether the body is flat, so that its largest moment is the sum of the other two. A line is not planar."""
        large, middle, small = self._principal[0]
        return self.symmetry not in ("point", "linear") and bool(small <= TIE**2 * middle + ROUNDING * large)

    @property
    def equivalent_box(self) -> "Equivalent":
        """The uniform box with the same mass, centre and tensor, as an `Equivalent`."""
        return self._equivalent("box", 12)

    @property
    def equivalent_ellipsoid(self) -> "Equivalent":
        """The uniform solid ellipsoid with the same mass, centre and tensor, as an `Equivalent`."""
        return self._equivalent("ellipsoid", 20)

    def _equivalent(self, kind: str, squared_width_per_variance: float) -> "Equivalent":
        size = np.sqrt(squared_width_per_variance * self.principal_second_moments / self.mass)
        return Equivalent(kind, self.mass, self.center_of_mass, self.principal_axes, size, self.units)

    @property
    def spatial_inertia(self) -> Floats:
        """The 6 × 6 matrix about the origin, with the linear part first, like Pinocchio's ``Inertia.matrix()``."""
        coupling = self.mass * np.cross(np.eye(3), self._center)  # the matrix of m c × ·
        return np.block([[self.mass * np.eye(3), coupling.T], [coupling, self.tensor_about((0, 0, 0))]]) + 0.0

    @property
    def dynamic_parameters(self) -> Floats:
        """The ten numbers of Pinocchio's ``toDynamicParameters()``.

        They are the mass, the mass times the centre, and Ixx, Ixy, Iyy, Ixz, Iyz and Izz about the origin.
        """
        return np.r_[self.mass, self.mass * self._center, self.tensor_about((0, 0, 0))[np.tril_indices(3)]]

    def translated(self, offset: ArrayLike) -> Self:
        """Return the body after a shift.

        Parameters
        ----------
        offset : array_like of shape (3,)
            The shift, in metres where the unit is known.

        Returns
        -------
        MassProperties
            A new body of the same kind. It keeps its parts, repairs and notes, and nothing is summed again.

        Examples
        --------
        >>> from inertia import shapes
        >>> shapes.sphere(1).translated([0, 0, 2]).center_of_mass
        array([0., 0., 2.])
        """
        motion = np.eye(4)
        motion[:3, 3] = finite_array(offset, "offset", (3,))
        return self.transformed(motion)

    def transformed(self, transform: Any) -> Self:
        """Return the body after a rotation about the origin, or after any rigid motion.

        Parameters
        ----------
        transform : RigidTransform, Rotation or array_like
            A SciPy transform, or a 4 × 4 or 3 × 3 matrix. The matrix may mirror, but it may not scale or shear by
            more than 10⁻⁶. A matrix that was rounded is replaced by the nearest exact one.

        Returns
        -------
        MassProperties
            A new body of the same kind. It keeps its parts, repairs and notes, and nothing is summed again.

        Examples
        --------
        >>> from inertia import shapes
        >>> shapes.rod(1, mass=12).transformed([[0, 0, 1], [0, 1, 0], [-1, 0, 0]]).tensor.diagonal()
        array([0., 1., 1.])
        """
        return self._moved(rigid_matrix(transform, may_mirror=True))

    def _moved(self, motion: Floats) -> Self:
        """As `transformed`, for a matrix from `rigid_matrix`. Each kind of body extends this to move what it holds."""
        rotation = motion[:3, :3]
        center = rotation @ self._center + motion[:3, 3]
        if (rotation == np.eye(3)).all():
            return self._with(_center=center)
        turned = rotation @ self._second_moment @ rotation.T
        return self._with(_center=center, _second_moment=(turned + turned.T) / 2, _tensor=None)

    def with_mass(self, mass: float) -> Self:
        """Return the body with every density scaled by the same factor, so that it has this mass.

        Parameters
        ----------
        mass : float
            The new mass, in kg if the lengths are metres.

        Returns
        -------
        MassProperties
            A new body of the same kind. It keeps its parts, repairs and notes, and nothing is summed again.

        Examples
        --------
        >>> from inertia import shapes
        >>> shapes.box([3, 2, 1]).with_mass(12).principal_moments
        array([ 5., 10., 13.])
        """
        mass = positive_number(mass, "mass")
        return self._denser(mass / self.mass, self.units.weighed())._with(mass=mass)

    def _denser(self, factor: float, units: Units) -> Self:
        """With every density times `factor`. Each kind of body extends this to scale what it holds."""
        with np.errstate(all="ignore"):  # what is out of range is refused
            second, tensor = factor * self._second_moment, None if self._tensor is None else factor * self._tensor
        return self._with(mass=factor * self.mass, _second_moment=second, _tensor=tensor, units=units)

    def _with(self, **changes: Any) -> Self:
        """A copy with other attributes. It shares the rest, but for what was cached."""
        changed = copy(self)
        for name in vars(self):
            if isinstance(getattr(type(self), name, None), cached_property):
                del vars(changed)[name]
        vars(changed).update(changes)
        changed.__post_init__()
        return changed

    def summary_rows(self) -> list[tuple[str, str]]:
        """Mass, centre and kind of top, as reports show them.

        :meta private:
        """
        length = self.units.label(length=1)
        noise = 1e-13 * self.radii_of_gyration[2]
        return [
            ("mass", number(self.mass, self.units.label(mass=1))),
            ("centre of mass", vector(self._center, length, noise, digits=9)),
            ("radii of gyration", vector(np.sqrt(without_rounding(self.principal_moments) / self.mass), length)),
            ("symmetry", self.symmetry + (", planar" if self.planar else "")),
        ]

    def tables(self) -> list[Table]:
        heading = partial(self.units.heading, mass=1, length=2)
        moments = without_rounding(self.principal_moments)
        axes = zip(axis_labels(self.ties), map(number, moments), map(direction, self.principal_axes), strict=True)
        return [
            Table("Mass properties", rows=[*self.summary_rows(), (heading("tensor"), matrix(self.tensor))]),
            Table("Principal axes", ("axis", heading("moment"), "direction"), list(axes), key="axes"),
        ]


@dataclass(frozen=True, eq=False, repr=False)
class Equivalent(Result):
    """A uniform box or ellipsoid that moves as a body does. See `MassProperties.equivalent_box`.

    Attributes
    ----------
    kind : str
        Either "box" or "ellipsoid".
    mass : float
        The mass, in kg.
    center : ndarray of shape (3,)
        The centre, in metres.
    axes : ndarray of shape (3, 3)
        The body's principal axes, as rows.
    size : ndarray of shape (3,)
        The full width along each axis, in metres.
    units : Units
        What is known of the units, as for the body.

    Examples
    --------
    >>> from inertia import shapes
    >>> shapes.box([3, 2, 1]).equivalent_box.size
    array([3., 2., 1.])
    """

    kind: str
    mass: float
    center: Floats
    axes: Floats
    size: Floats
    units: Units

    json_attributes = ("kind", "mass", "center", "axes", "size", "semi_axes", "density", "units")

    @property
    def semi_axes(self) -> Floats:
        """Half of the width along each axis, in metres."""
        return self.size / 2

    @property
    def density(self) -> float:
        """The density in kg/m³. It is infinite for a flat body."""
        volume = float(self.size.prod()) * (1 if self.kind == "box" else np.pi / 6)
        return self.mass / volume if volume else np.inf

    def tables(self) -> list[Table]:
        length = self.units.label(length=1)
        rows = [(number(width, length), direction(axis)) for width, axis in zip(self.size, self.axes, strict=True)]
        note = f"Centred at {vector(self.center, length, 1e-13 * self.size[0])}."
        return [Table(f"Equivalent {self.kind}", ("full width", "direction"), rows, note)]


def axis_labels(ties: Ties) -> tuple[str, ...]:
    """What people are shown for each axis's moment. Of equal ones, none is the smallest, middle or largest.

    >>> axis_labels(((0, 1), (2,)))
    ('first tied', 'second tied', 'largest')
    """
    return tuple(
        f"{('first', 'second', 'third')[place]} tied" if len(tie) > 1 else AXIS_NAMES[axis]
        for tie in ties
        for place, axis in enumerate(tie)
    )


def without_rounding(eigenvalues: Floats) -> Floats:
    """For showing: one that is lost in the rounding of the largest, as a slanted line's own moment is, becomes 0."""
    return np.where(eigenvalues < ROUNDING * eigenvalues.max(), 0.0, eigenvalues)
