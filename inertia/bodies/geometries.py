"""Where a part's mass lies, in the part's own coordinates. Each kind of geometry answers the same questions."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property, reduce
from typing import Any, NamedTuple

import numpy as np

from inertia.base.arrays import Floats, Ints
from inertia.geometry.integrals import enclosed_moments, extent_of, integrate_inertia
from inertia.geometry.triangles import Triangles, join, owners
from inertia.mass.cubature import NODES_PER_AXIS, Boxes, Rule, gauss
from inertia.mass.direct import DirectSums, point_inertia
from inertia.solids.matter import Matter

SEGMENTS = 64  # in a full circle, as it is drawn
MANY_TRIANGLES = 1000  # past this they are small, and need fewer nodes across

Ball = tuple[Floats, float]  # a centre and a radius
Round = tuple["Geometry", Floats, float]  # a round geometry, its pose, and how far within it the facets may lie
Checked = tuple[DirectSums, float]  # with the share by which the sums may be off


class Interior(NamedTuple):
    """A body as images of unit cubes. `place` gives x, y, z and the Jacobian, from a cube and coordinates in it."""

    boxes: Boxes  # small enough that no narrow feature of a density is missed
    place: Callable[..., tuple[Any, ...]]
    inside: bool = True  # if not, some images reach outside the body, and cancel there


class Geometry:
    """A new kind gives its `dimension` and `facets`. If those only come near it, it also gives `interior` and `reach`.

    The kinds in other files are `Graded`, `Cut`, and those of the shapes: `Box`, `Prism`, `Revolved` and `Wire`.
    """

    dimension = 3
    flat = False  # a sheet in z = 0
    curved = 0  # in how many directions; if in any, its facets only come near it
    radius = 0.0  # of its widest circle
    closed_form = True  # its moments come from formulas, and not from a mesh or from points
    sampled = False  # its facets do not tell where all of its mass lies, as when it passes through itself
    whole = True  # it was never cut
    error = 0.0  # the share by which its mass or a principal moment may be off
    point_degree = 0  # up to this degree, its weighted points give truer moments than its facets do

    def facets(self, segments: int = SEGMENTS, focus: Ball | None = None) -> Triangles:
        """Triangles, segments or points. A circle has this many segments, and finer ones where it passes `focus`."""
        raise NotImplementedError

    def facet_densities(self) -> Any:
        """One for each facet or one for all, up to a factor."""
        return 1.0

    def volume(self) -> float | None:
        """Only a solid whose density may be uneven need give it. A uniform one's follows from its mass."""
        return None

    def interior(self) -> Interior:
        """For a solid, the signed tetrahedra from its centre to each facet."""
        corners = self.facets().corners
        if self.dimension < 3:
            return over_triangles(corners)
        apex = enclosed_moments(corners).mean
        arms = corners - apex
        volumes = np.linalg.det(arms)

        def place(cube: Ints, a: Floats, b: Floats, out: Floats) -> tuple[Floats, ...]:
            ends = zip(apex, _across(arms, cube, a, b), strict=True)
            return *(start + out * end for start, end in ends), volumes[cube] * a * out**2

        return Interior(_boxes(len(corners), 3), place, inside=bool(volumes.min() >= 0))

    def rules(self, degree: int) -> list[Rule]:
        """A quadrature rule for each coordinate of the interior. The Jacobian adds up to 2 to the degree."""
        return [gauss(degree // 2 + 2)] * self.dimension

    def weighted_points(self, degree: int) -> tuple[Floats, Floats]:
        """Points and their shares of the mass, exact for any polynomial up to this degree.

        They owe nothing to the closed forms, so `compare` can check those against them. A `sampled` geometry,
        or a curved one that was cut, gives those of its facets.
        """
        (boxes, place, _), rules = self.interior(), self.rules(degree)
        *position, jacobian = place(*np.ix_(np.unique(boxes.cube), *(nodes for nodes, _ in rules)))
        weights = (
            reduce(np.multiply.outer, (shares for _, shares in rules), np.ravel(self.facet_densities())) * jacobian
        )
        *position, weights = map(np.ravel, np.broadcast_arrays(*position, weights))
        return np.column_stack(position), weights / weights.sum()

    def direct_sums(self) -> Checked | None:
        """Its tensor by the second route, at any mass. None if it does not say where its mass lies."""
        return summed(*self.weighted_points(2)), 0.0

    def reach(self, directions: Floats) -> Floats:
        """The greatest height along each direction."""
        return (directions @ self.facets().compact().vertices.T).max(axis=1)

    def rounds(self, pose: Floats) -> Iterator[Round]:
        """The curved surfaces that may reach beyond its facets, when it has this pose."""
        if self.curved:
            yield self, pose, np.inf

    @cached_property
    def box(self) -> Floats:
        """Its lowest and highest coordinates."""
        vertices = self.facets().compact().vertices
        return np.array([vertices.min(axis=0), vertices.max(axis=0)])


class Bare(Geometry):
    """Stands in for the geometry of a tensor that came with none."""

    dimension = 4  # its mass could lie anywhere, so it counts as more than a solid

    def direct_sums(self) -> None:
        return None


class Points(Geometry):
    """Point masses. They are asked for only when needed, as they may be in a file."""

    dimension, closed_form = 0, False

    def __init__(self, points: Any) -> None:
        self.points = points  # a `PointMasses`

    def facets(self, segments: int = SEGMENTS, focus: Ball | None = None) -> Triangles:
        return Triangles(self.points.positions, np.arange(len(self.points))[:, None])

    def facet_densities(self) -> Any:
        return self.points.masses

    def weighted_points(self, degree: int) -> tuple[Floats, Floats]:
        return self.points.positions, self.points.masses / self.points.mass

    def direct_sums(self) -> Checked:
        return self.points.direct_sums(), 0.0


class Polytope(Geometry):
    """A solid within triangles, or a `flat` sheet of them. `triangles` is called only when they are needed."""

    closed_form = False

    def __init__(self, triangles: Callable[[], Triangles], *, flat: bool = False, sampled: bool = False) -> None:
        self.triangles, self.dimension, self.flat, self.sampled = triangles, 2 if flat else 3, flat, sampled

    def facets(self, segments: int = SEGMENTS, focus: Ball | None = None) -> Triangles:
        return self.triangles()

    def direct_sums(self) -> Checked | None:
        if self.sampled:
            return None
        vertices, faces = self.facets()
        faces = np.ascontiguousarray(faces, np.int32)
        return integrate_inertia(vertices, faces, extent_of(vertices, faces), solid=not self.flat), 0.0


class MeshSolid(Geometry):
    """A mesh's mended triangles, as a solid or a shell. They may have several densities, and may overlap."""

    closed_form = False

    def __init__(self, matter: Matter) -> None:
        self.matter, self.dimension, self.sampled = matter, 3 if matter.solid else 2, bool(len(matter.points))

    def facets(self, segments: int = SEGMENTS, focus: Ball | None = None) -> Triangles:
        return join(self.matter.layers)

    def facet_densities(self) -> Any:
        return np.array([layer.density for layer in self.matter.layers])[owners(self.matter.layers)]

    def volume(self) -> float | None:
        return self.matter.volume()

    def direct_sums(self) -> Checked:
        return self.matter.direct_sums(), 0.0


def summed(points: Floats, weights: Floats) -> DirectSums:
    sums = point_inertia(points, weights, points.mean(axis=0))
    return replace(sums, cancellation=float(np.abs(weights).sum() / (abs(sums.mass) or 1)))


def over_triangles(corners: Floats, height: float = 0.0) -> Interior:
    """The triangles or, with a `height`, the prisms that stand on them along z."""
    doubled = np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1)

    def place(cube: Ints, a: Floats, b: Floats, up: Floats | float = 0.0) -> tuple[Floats, ...]:
        x, y, z = _across(corners, cube, a, b)
        return x, y, z + up * height, doubled[cube] * a * (height or 1)

    return Interior(_boxes(len(corners), 3 if height else 2), place)


def _across(corners: Floats, cube: Ints, a: Floats, b: Floats) -> list[Floats]:
    """x, y and z in a triangle, onto which a square is pinched with a Jacobian in proportion to `a`."""
    return [p[cube] + a * ((q - p)[cube] + b * (r - q)[cube]) for p, q, r in corners.T]


def _boxes(count: int, dimension: int) -> Boxes:
    """Over triangles, and along a third axis. A few large ones are divided, so that no narrow feature is missed."""
    nodes = (4, 4, NODES_PER_AXIS)[:dimension] if count > MANY_TRIANGLES else ()
    return Boxes.filling(count, (4 if count < 4 else 2 if count < 50 else 1,) * dimension, nodes)
