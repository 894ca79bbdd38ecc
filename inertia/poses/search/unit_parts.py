"""A shape, sum or cut as the pose search sees it: exact moments, and triangles that may only come near its surface."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from inertia.analysis.second_route import ERROR_MARGIN, simplest_parts
from inertia.base.arrays import EPSILON, Floats, Ints
from inertia.bodies.composite import MassProperties, Shape
from inertia.bodies.geometries import SEGMENTS
from inertia.bodies.mesh import Mesh
from inertia.bodies.parts import Part
from inertia.bodies.points import PointMasses
from inertia.geometry.nearest import TriangleTree, lengths
from inertia.geometry.triangles import Triangles, join, owners
from inertia.mass.principal import TIE
from inertia.poses.search.unit_shape import (
    EXACT_TIE,
    TIED,
    Simplices,
    UnitShape,
    as_triples,
    heavy_cells,
    measures,
)
from inertia.shapes.solids import sphere

FACETS = 2.5 * (1 - np.cos(np.pi / SEGMENTS))  # of the radius: a ball's facets lie up to twice a circle's inside it
VARIANCE_ROUNDING = 100 * EPSILON  # of the total variance: what a few turns and sums leave in each part
WIRE_WIDTH, POINTS_AREA = 0.1, 0.1  # at radius 1: the area that wires and points count for, so that samples fall there


def unit_shape(body: MassProperties, *, for_symmetry: bool = False) -> UnitShape:
    """`for_symmetry`, a hole is drawn as its whole tool, since cut facets leave a ragged rim where two just touch."""
    if isinstance(body, Mesh | PointMasses) and not (isinstance(body, Mesh) and body.grading):
        return UnitShape(body)
    shape = Shape.of(body)
    return UnitParts(shape, simplest_parts(shape) if for_symmetry else shape.pieces)


class UnitParts(UnitShape):
    """Solids, sheets, wires and points together. A bare tensor counts as its ellipsoid, which shares its symmetry."""

    def __init__(self, shape: Shape, shown: tuple[Part, ...]) -> None:
        self._shape, self._parts = shape, simplest_parts(shape)
        pieces = [_with_geometry(piece) for piece in shown]
        drawn = [_placed(piece) for piece in pieces]
        self._cells = [cells for cells, _ in drawn]
        self._dimensions = np.array([piece.dimension for piece in pieces])
        self.dimension, self._piece_of_face = int(self._dimensions.max()), owners(self._cells)
        self._scale(join(self._cells), shape.center_of_mass, shape.second_moment / shape.mass)
        masses = np.concatenate([p.body.mass * each / each.sum() for p, (_, each) in zip(pieces, drawn, strict=True)])
        self._densities = masses / masses.max()
        self.enclosing = self._dimensions[self._piece_of_face] == self.dimension

        self._by_degree: dict[int, list[Simplices]] = {}
        sampled = any(piece.geometry.sampled for piece in shape.pieces)
        geometries = [part.geometry for part in self._parts]
        self.facet_error = FACETS * (sampled or any(piece.geometry.curved for piece in pieces))
        self.moment_error = FACETS * (sampled or any(each.curved and not each.whole for each in geometries))
        self.noisy = False
        variances = np.linalg.eigvalsh(self.covariance).clip(0)
        rounding = VARIANCE_ROUNDING * (1 + np.abs(self.center).max() / self.radius)
        self.tie = max(
            TIED if sampled else EXACT_TIE if all(each.whole and each.closed_form for each in geometries) else TIE,
            ERROR_MARGIN * max(each.error for each in geometries),
            min(TIED, rounding * variances.sum() / (variances[:2].sum() or rounding)),  # a needle's two small ones
        )

    def _simplices(self, highest: int) -> list[Simplices]:
        if highest not in self._by_degree:
            self._by_degree[highest] = [
                self._as_points(drawn, highest) if highest <= drawn.geometry.point_degree else self._as_cells(drawn)
                for part, drawn in zip(self._parts, map(_with_geometry, self._parts), strict=True)
                if highest <= drawn.geometry.point_degree or not part.bare  # a tensor has no facets that could repeat
            ]
        return self._by_degree[highest]

    def exact_turn_near(self, turn: Floats) -> None:
        """Its cells only come near its mass, so they prove nothing."""

    def _as_points(self, part: Part, degree: int) -> Simplices:
        points, shares = part.geometry.weighted_points(degree)
        arms = (points @ part.pose[:3, :3].T + (part.pose[:3, 3] - self.center)) / self.radius
        return Simplices(arms, as_triples(np.arange(len(arms))[:, None]), shares * part.mass / self._shape.mass, False)

    def _as_cells(self, part: Part) -> Simplices:
        (vertices, faces), densities = _placed(part)
        cells = Triangles((vertices - self.center) / self.radius, faces)
        weights = densities * measures(cells, part.dimension)
        weights *= part.mass / self._shape.mass / weights.sum()
        return Simplices(cells.vertices, faces, weights, part.dimension == 3)

    @cached_property
    def facings(self) -> Floats:
        """Sheets and wires have no sides to face anywhere, so their edges serve."""
        if self.dimension == 3:
            return self.vector_areas
        corners = self.vertices[self.faces]
        return (corners - np.roll(corners, 1, axis=1)).reshape(-1, 3)

    @cached_property
    def areas(self) -> Floats:
        dimensions = self._dimensions[self._piece_of_face]
        wires = WIRE_WIDTH * measures(Triangles(self.vertices, self.faces), 1) * (dimensions == 1)
        return lengths(self.vector_areas) + wires + POINTS_AREA * (dimensions == 0) / max((dimensions == 0).sum(), 1)

    @cached_property
    def landmarks(self) -> Floats:
        if not self.dimension:
            return self.vertices
        face_of_vertex = np.zeros(len(self.vertices), np.int32)
        face_of_vertex[self.faces] = np.arange(len(self.faces))[:, None]
        points = np.vstack([self.vertices, self._middles])
        return self.off_seams(points, np.append(face_of_vertex, np.arange(len(self.faces))))

    def off_seams(self, points: Floats, faces: Ints) -> Floats:
        """Where two solids touch there is no surface, and how a body was divided is no part of its symmetry."""
        piece_of_point, kept = self._piece_of_face[faces], np.ones(len(points), bool)
        solid = self._dimensions[piece_of_point] == 3
        for piece in np.flatnonzero(self._dimensions == 3):
            vertices, own = self._cells[piece]
            vertices, reach = (vertices - self.center) / self.radius, self.same_surface
            near = ((points >= vertices.min(axis=0) - reach) & (points <= vertices.max(axis=0) + reach)).all(axis=1)
            near &= solid & (piece_of_point != piece)
            if near.any():
                kept[near] &= lengths(TriangleTree(vertices, own).steps(points[near], reach)) > reach
        return points[kept] if kept.any() else points


def _with_geometry(part: Part) -> Part:
    """A bare tensor becomes the uniform ellipsoid that has it, which may be flat. Its pose also stretches."""
    if not part.bare:
        return part
    ellipsoid, pose = part.body.equivalent_ellipsoid, np.eye(4)
    pose[:3, :3], pose[:3, 3] = ellipsoid.axes.T * ellipsoid.size / 2, ellipsoid.center
    return replace(part, geometry=sphere(1).pieces[0].geometry, pose=pose)


def _placed(part: Part) -> tuple[Triangles, Floats]:
    """The part's cells as triangles, inside out if it was taken away, and the relative density of each."""
    cells, densities = heavy_cells(part.geometry)
    vertices, faces = cells.compact().placed(part.pose)
    return Triangles(vertices, as_triples(faces[:, :: part.sign])), densities
