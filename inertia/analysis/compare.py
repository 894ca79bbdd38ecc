"""PCA and the inertia tensor side by side, each from its own sums."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from inertia.analysis.measures import Measures, measures_of
from inertia.analysis.pca.decompose import PCA, pca
from inertia.analysis.second_route import second_route
from inertia.base.arrays import Floats
from inertia.base.errors import InertiaError
from inertia.base.results import Result, Table, direction, matrix, number, percent
from inertia.bodies.body import Body, with_geometry
from inertia.bodies.composite import MassProperties, Shape
from inertia.bodies.mesh import Mesh
from inertia.bodies.points import PointMasses
from inertia.geometry.triangles import weld
from inertia.mass.moments import Moments, point_moments
from inertia.mass.principal import Ties, ties_of
from inertia.mass.properties import axis_labels, without_rounding
from inertia.mass.tensors import tensor_of

AGREEMENT = 1e-11  # the two matrices may differ by this share: what rounding can do to a sum of millions of terms
RESOLVED_GAP = 100  # an axis is compared by itself where its gap to the next is this many times that difference
SAME_DIRECTION = 1e-5  # radians. PCA of the positions owes nothing to rounding, and float32 turns axes by less.


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Result):
    """Whether PCA and mechanics find the same axes, from `compare`. An index means the same axis on both sides.

    Attributes
    ----------
    coincide : bool
        Whether the two sides agree.
    angles : ndarray of shape (3,)
        The angle between each pair of axes, in radians. For tied axes it is the angle between their subspaces.
    residual : float
        The relative difference ‖I − M(tr C·1 − C)‖ / ‖I‖.
    pca : PCA
        The side that comes from the covariance C.
    mass_properties : MassProperties
        The side that comes from the inertia tensor I.
    ties : tuple of tuple of int
        The indices of the axes, grouped by equal moments.
    body : MassProperties
        The body.
    pca_of : str
        Either "mass" or "positions".
    limits : tuple of str
        Sentences on what could not be checked exactly.

    Examples
    --------
    >>> from inertia import t_handle
    >>> comparison = compare(t_handle())
    >>> comparison.coincide, comparison.measures.extents.round(9)
    (True, array([0.1  , 0.06 , 0.012]))
    """

    body: Mesh | PointMasses | Shape
    pca_of: str
    pca: PCA
    mass_properties: MassProperties
    ties: Ties
    angles: Floats
    residual: float
    coincide: bool
    limits: tuple[str, ...] = ()  # sentences on what was checked less than exactly

    json_attributes = ("coincide", "angles", "residual", "ties", "pca_of", "pca")

    @cached_property
    def measures(self) -> Measures:
        """The body's ``volume`` in m³, its ``area`` in m², and its ``extents`` in metres along the principal axes.

        Each is None where the body has none. The area is that of all of a mesh's triangles, also in cavities and
        overlaps. A streamed table of over 250,000 rows has no extents, because it is read only once.
        """
        return measures_of(self.body, self.mass_properties.principal_axes)

    def as_dict(self) -> dict[str, Any]:
        return {**self.body.as_dict(), **self.mass_properties.as_dict(), **self.measures.as_dict(), **super().as_dict()}

    @property
    def verdict(self) -> str:
        """The conclusion, as one sentence."""
        angle = f"{np.degrees(self.angles.max()):.3g}°"
        if self.coincide:
            return f"The PCA axes and the axes of inertia coincide: the largest angle between them is {angle}."
        if self.pca_of == "positions":
            return f"The axes do not coincide: PCA of the positions ignores where the mass is, and is off by {angle}."
        return f"The two sides do not coincide: the axes are up to {angle} apart, the residual is {self.residual:.2g}."

    def tables(self) -> list[Table]:
        properties, found = self.mass_properties, self.pca
        sides = (
            "",
            properties.units.heading(f"PCA of the {self.pca_of}", length=2),
            properties.units.heading("inertia about the centre of mass", mass=1, length=2),
        )
        rows = [("matrix C, I", matrix(found.covariance), matrix(properties.tensor)), ("", "", "")]
        variances, shares, moments = map(
            without_rounding, (found.variances, found.variance_ratio, properties.principal_moments)
        )
        labels = axis_labels(self.ties)
        for axis, name in enumerate(labels):
            variance = f"variance {number(variances[axis])} ({percent(shares[axis])})"
            left = f"{variance}\n{direction(found.axes[axis])}"
            right = f"moment {number(moments[axis])}\n{direction(properties.principal_axes[axis])}"
            rows.append((f"{name} moment", left, right))
        checks = [
            (f"angle at the {name} moment", f"{np.degrees(angle):.3g} degrees")
            for name, angle in zip(labels, self.angles, strict=True)
            if not self.coincide  # otherwise the verdict's largest angle says it all
        ]
        checks.append(("residual of I = M(tr C·1 − C)", f"{self.residual:.2g}"))
        measures = self.measures.rows(properties.units, tied=len(self.ties) < 3)
        return [
            Table("Body", rows=self.body.source_rows() + properties.summary_rows() + measures, key="body"),
            *(self.body.budget_tables() if isinstance(self.body, Mesh) else ()),
            Table("Side by side", sides, rows, key="sides"),
            Table("Verdict", rows=checks, note=" ".join([self.verdict, *self.limits, self._note_on_ties()])),
        ]

    def _note_on_ties(self) -> str:
        notes = {
            2: "Two axes are tied: any direction in their plane is principal, so that subspace is compared.",
            3: "All three axes are tied: every direction is principal, so one subspace, all of space, is compared.",
        }
        return " ".join(notes[len(tie)] for tie in self.ties if len(tie) > 1)


def compare(body: Body, pca_of: str = "mass") -> Comparison:
    """Find a body's axes by PCA and by mechanics, from separate sums, and measure how well they agree.

    Parameters
    ----------
    body : MassProperties, trimesh.Trimesh or trimesh.Scene
        The body. A bare tensor is refused, because it has no geometry to sum over.
    pca_of : {"mass", "positions"}, default "mass"
        With "positions", PCA ignores the masses and takes the points or the distinct vertices. The verdict is
        then on the axes alone, which coincide if they are within 10⁻⁵ rad.

    Returns
    -------
    Comparison
        Print it to see the two results side by side.

    Examples
    --------
    >>> from inertia import PointMasses
    >>> body = PointMasses([[2, 0, 0], [-2, 0, 0], [1, 1, 0], [-1, -1, 0]], [1, 1, 50, 50])
    >>> compare(body).coincide, compare(body, pca_of="positions").coincide
    (True, False)
    """
    if pca_of not in ("mass", "positions"):
        raise InertiaError(f'choose `pca_of="mass"` or `pca_of="positions"`, not {pca_of!r}')
    body = with_geometry(body, "compare")
    if isinstance(body, Shape) and len(body.pieces) == 1 and body.pieces[0].bare:
        raise InertiaError("compare needs geometry to sum over, and this part is a bare tensor; use pca(body)")
    if pca_of == "mass":
        found = pca(body)
    else:
        moments = position_moments(body)
        found = PCA.from_covariance(moments.mean, moments.scatter / moments.weight)
    sums, error, unchecked = second_route(body)
    properties = MassProperties.from_sums(sums, body.units)

    expected = properties.mass * tensor_of(found.covariance)
    size = np.abs(properties.tensor).max() or np.abs(expected).max() or 1.0
    residual = float(
        np.linalg.norm((properties.tensor - expected) / size) / (np.linalg.norm(properties.tensor / size) or 1)
    )
    rounding = AGREEMENT * max(1.0, sums.cancellation / 100)
    tolerance, spreads = rounding + error, properties.principal_second_moments
    floor = RESOLVED_GAP * rounding + min(RESOLVED_GAP * residual, error)
    pca_ties, ties = ties_of(found.variances, floor), ties_of(spreads, floor)

    angles, allowed = np.zeros((2, 3))
    for axis in range(3):
        ours, theirs = (next(list(tie) for tie in groups if axis in tie) for groups in (pca_ties, ties))
        angles[axis] = _angle(found.axes[ours], properties.principal_axes[theirs], nested=_nested(ours, theirs))
        gap = min((abs(spreads[i] - spreads[j]) for i in theirs for j in range(3) if j not in theirs), default=np.inf)
        allowed[axis] = tolerance * spreads[0] / gap
    if pca_of == "mass":
        coincide = (angles <= allowed).all() and residual <= tolerance
    else:
        coincide = (angles <= np.maximum(allowed, SAME_DIRECTION)).all()
    shown = min(ties, pca_ties, key=len)
    notes = [f"Cuts limit the check to {error:.1g} of the tensor."] * (error > AGREEMENT)
    if unchecked:
        notes.append(f"Both sides use the given tensor, and no geometry, for: {', '.join(unchecked)}.")
    return Comparison(body, pca_of, found, properties, shown, angles, residual, bool(coincide), tuple(notes))


def position_moments(body: Mesh | PointMasses | Shape) -> Moments:
    """Of the points and vertices, each with a weight of 1."""
    if not isinstance(body, Shape):
        return body.position_moments()
    for piece in body.pieces:
        if piece.bare or piece.sign < 0 or piece.geometry.curved:
            raise InertiaError(f'the {piece.name} has no points or vertices of its own; use `pca_of="mass"`')
    positions = [weld(*piece.cells()).vertices for piece in body.pieces]
    return point_moments(np.concatenate(positions), None)


def _nested(first: list[int], second: list[int]) -> bool:
    return set(first) <= set(second) or set(second) <= set(first)


def _angle(first: Floats, second: Floats, *, nested: bool) -> float:
    """How far the span of one set of rows is from lying in the other's. Two planes always share a line."""
    lesser, greater = sorted((first, second), key=len)
    if not nested or len(greater) == 3:
        return 0.0
    within = lesser @ greater.T
    sine, cosine = np.linalg.norm(lesser - within @ greater, 2), np.linalg.svd(within, compute_uv=False).min()
    return float(np.arctan2(sine, cosine))
