"""A body at the origin with radius 1, and its exact higher moments."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.polynomial import legendre, polynomial
from scipy.linalg import orthogonal_procrustes
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from inertia.base.arrays import SINGLE_ROUNDING, Floats, Ints
from inertia.base.threads import map_blocks
from inertia.bodies.geometries import Geometry, MeshSolid, Points
from inertia.bodies.mesh import Mesh
from inertia.bodies.points import PointMasses
from inertia.geometry.integrals import vector_areas
from inertia.geometry.nearest import TriangleTree, lengths
from inertia.geometry.topology import used_vertices
from inertia.geometry.triangles import Triangles, sample_cells
from inertia.kernels import powers
from inertia.kernels.switch import choose
from inertia.solids.matter import Matter

ORDERS = range(2, 7)  # the sixth is the first to see an icosahedron
FACE_BLOCK = 1 << 13  # faces summed at a time, so that their powers stay in the processor's cache
MINUTE_FACES = 100_000  # with more faces than this, the vertices alone show any detail
POINT_SPACINGS = 4  # a body no wider than this many steps between floats is only the rounding of one point
TIED = 8e-4  # of their sum: rounding and light noise part two variances this far, so a smaller gap fixes no axis
EXACT_TIE = 1e-10  # the same for closed forms, which only rounding parts
SAME_SURFACE = 1.3e-4  # of the radius; this allows for single precision, and for text with six digits
CROWDED = 0.02  # of the spacing of projections: within more, a cell's neighbour might pass for it
SNAPPED = 8  # corners, whose nearest images then correct a turn
ODD_ANGLES = (1.0, 2.4)  # radians; no simple share of a turn, so only a round shape is kept by both
SPIRAL_START = 0.4  # radians; arbitrary, so that no direction lies in a coordinate plane


def _half_sphere_rule() -> tuple[Floats, Floats]:
    """Directions and weights that average the product of two moments of one order exactly over the sphere.

    That product is the same in opposite directions, so the upper half of Gauss's rule for the height will do.
    """
    degree = 2 * ORDERS[-1]
    rings, per_ring = degree // 4 + 1, degree + 1
    heights, weights = (values[rings:].repeat(per_ring) for values in legendre.leggauss(2 * rings))
    ring = np.sqrt(1 - heights**2) * np.exp(2j * np.pi * np.arange(len(heights)) / per_ring)
    return np.column_stack([ring.real, ring.imag, heights]), weights / per_ring


SPHERE_NODES, NODE_WEIGHTS = _half_sphere_rule()


def spread_directions(count: int) -> Floats:
    """Evenly spread over the sphere, along a golden spiral."""
    heights = 1 - (2 * np.arange(count) + 1) / count
    ring = np.sqrt(1 - heights**2) * np.exp(1j * (SPIRAL_START + np.pi * (3 - np.sqrt(5)) * np.arange(count)))
    return np.column_stack([ring.real, ring.imag, heights])


# A moment along these directions gives it along every other, as one of order 6 has 28 coefficients. They are spread
# over half of the sphere, which magnifies the rounding by 11 at most.
_SUMMED = spread_directions(56)[:28]
_PROJECTION_LINES = np.column_stack([spread_directions(5)[:3], [0.37, 0.61, 0.83]])


def middle_width(covariance: Floats) -> float:
    """The middle side of the box with the same moments. The least would not do: a flat shell has none."""
    return float(np.sqrt(12 * max(np.linalg.eigvalsh(covariance)[1], 0)))


def _monomials(directions: Floats) -> Iterator[Floats]:
    """For each of the orders, every product xⁱ yʲ zᵏ with i + j + k = order, in a column for each direction."""
    x, y, z = products = directions.reshape(-1, 3).T.copy()
    for order in ORDERS:  # the last `order` products are those without x, and the very last is without y too
        products = np.concatenate([products * x, products[-order:] * y, products[-1:] * z])
        yield products


@cache
def _fittings() -> list[Floats]:
    """From each moment's values along `_SUMMED` to its coefficients as a polynomial."""
    return [np.asarray(np.linalg.pinv(products.T), float) for products in _monomials(_SUMMED)]


@cache
def legendre_powers(order: int, derivative: int = 0) -> Floats:
    """The coefficients of Legendre's polynomial, or of a derivative of it."""
    return np.asarray(polynomial.polyder(legendre.leg2poly(np.eye(order + 1)[order]), derivative), float)


def alternate_powers(values: Floats, coefficients: np.ndarray) -> Floats:
    """A polynomial that has only every other power, as Legendre's do."""
    total, squares = np.full_like(values, coefficients[-1]), values * values
    for coefficient in coefficients[-3::-2]:
        total *= squares
        total += coefficient
    return total if len(coefficients) % 2 else total * values


def as_triples(cells: Ints) -> Ints:
    """Three indices for each cell. A point is one corner thrice. A segment is two triangles with no area, each heavy
    at one end, which together are even."""
    columns = {1: [0, 0, 0], 2: [0, 0, 1, 0, 1, 1]}.get(cells.shape[1], slice(None))
    return np.ascontiguousarray(cells[:, columns].reshape(-1, 3), np.int32)


def heavy_cells(geometry: Geometry) -> tuple[Triangles, Floats]:
    """The facets that have mass, as triangles, and the relative density of each."""
    vertices, cells = geometry.facets()
    faces = as_triples(cells)
    densities = np.broadcast_to(geometry.facet_densities(), len(faces))
    if densities.all():
        return Triangles(vertices, faces), densities
    vertices, faces = Triangles(vertices, faces[densities > 0]).compact()
    return Triangles(vertices, as_triples(faces)), densities[densities > 0]


def measures(cells: Triangles, dimension: int, areas: Floats | None = None) -> Floats:
    """In proportion to each cell's length or area, or to the signed volume that it spans with the origin."""
    vertices, faces = cells
    if dimension < 2:
        return lengths(vertices[faces[:, 2]] - vertices[faces[:, 0]]) if dimension else np.ones(len(faces))
    areas = vector_areas(vertices, faces) if areas is None else areas
    return np.einsum("ij,ij->i", areas, vertices.take(faces[:, 0], axis=0)) if dimension == 3 else lengths(areas)


@dataclass(frozen=True, eq=False)
class Simplices(Triangles):
    """Triangles that each have a share of the mass. If `solid`, it fills the tetrahedron from the origin to each."""

    weights: Floats
    solid: bool

    def _terms(self, orders: Ints) -> Floats:
        """The mean of a power over a simplex is the mean of this many products of its corners' values."""
        return (orders + 1) * (orders + 2) / 2 * ((orders + 3) / 3 if self.solid else 1)

    def summed_moments(self) -> Floats:
        fill = choose(powers.sum_powers, powers.sum_powers_compiled, len(self.faces) / powers.TRIANGLES_PER_SECOND)

        def sum_block(rows: slice) -> Floats:
            sums = np.empty((len(_SUMMED), len(ORDERS)))
            corners = self.vertices.take(self.faces[rows], axis=0).reshape(-1, 9).T.copy()
            fill(corners, self.weights[rows], _SUMMED, sums)
            return sums

        return np.sum(map_blocks(sum_block, len(self.faces), FACE_BLOCK), axis=0) / self._terms(np.array(ORDERS))

    def harmonics(self, plane: Floats, highest: int) -> np.ndarray:
        places = self.vertices @ (plane[0] + 1j * plane[1])
        saving = len(self.faces) * highest / powers.HARMONICS_PER_SECOND
        add = choose(powers.sum_harmonics, powers.sum_harmonics_compiled, saving)

        def sum_block(rows: slice) -> np.ndarray:
            sums = np.zeros(highest + 1, complex)
            add(places.take(self.faces[rows].T), self.weights[rows], sums)
            return sums

        return np.sum(map_blocks(sum_block, len(self.faces), FACE_BLOCK), axis=0) / self._terms(np.arange(highest + 1))


class UnitShape:
    """A mesh or a set of points, centred and scaled. `UnitParts` is the same for shapes and sums.

    Where a mesh overlaps itself, the overlap counts twice. That keeps the moments free of sampling noise.
    """

    noisy = True  # as a scan is, so that its corners may be surer than its principal axes
    tie = TIED
    facet_error = 0.0  # how far its triangles may lie from the curved surface that they stand for
    moment_error = 0.0  # what that does to its higher moments
    enclosing: slice | np.ndarray = slice(None)  # the faces around its volume

    def __init__(self, body: Mesh | PointMasses) -> None:
        if isinstance(body, Mesh):
            geometry: Geometry = MeshSolid(body.matter)
            moments = Matter(body.matter.layers, body.matter.solid).moments()
        else:
            geometry, moments = Points(body), body.moments
        (cells, densities), self.dimension = heavy_cells(geometry), geometry.dimension
        self._scale(cells, moments.mean, moments.scatter / moments.weight)
        self._densities = densities / densities.max()

    def _scale(self, cells: Triangles, center: Floats, covariance: Floats) -> None:
        vertices, self.faces = cells
        used = np.zeros(len(vertices), bool)
        used[self.faces] = True
        self.center = center
        arms = vertices - center
        arms[~used] = 0
        reach = float(np.sqrt(np.einsum("ij,ij->i", arms, arms).max()))
        self.is_point = bool(reach <= POINT_SPACINGS * np.spacing(np.abs(center).max()))
        self.radius = 1.0 if self.is_point else reach
        self.vertices = np.divide(arms, self.radius, out=arms)
        self.covariance = covariance / self.radius**2

    @property
    def same_surface(self) -> float:
        """The distance within which a point is on the surface."""
        return SAME_SURFACE + self.facet_error

    @cached_property
    def corners(self) -> Floats:
        """The distinct vertices."""
        return used_vertices(self.vertices, self.faces) if self.dimension else self.vertices

    @cached_property
    def vector_areas(self) -> Floats:
        return vector_areas(self.vertices, self.faces)

    @cached_property
    def areas(self) -> Floats:
        return lengths(self.vector_areas)

    @cached_property
    def facings(self) -> Floats:
        """Vectors that lie along the axes when the shape is square to them."""
        return self.vector_areas

    def samples(self, count: int) -> tuple[Floats, Ints]:
        """Points spread evenly over the surface, and the face of each."""
        return sample_cells(Triangles(self.vertices, self.faces), self.areas, count)

    def off_seams(self, points: Floats, faces: Ints) -> Floats:
        """Those of the points, each on one of the faces, that are on the true surface."""
        return points

    @cached_property
    def _mass(self) -> Simplices:
        cells = Triangles(self.vertices, self.faces)
        weights = self._densities * measures(cells, self.dimension, self.vector_areas if self.dimension else None)
        return Simplices(self.vertices, self.faces, weights / weights.sum(), self.dimension == 3)

    def _simplices(self, highest: int) -> list[Simplices]:
        """The mass, for moments up to this order."""
        return [self._mass]

    @cached_property
    def tree(self) -> TriangleTree:
        return TriangleTree(self.vertices, self.faces)

    @cached_property
    def landmarks(self) -> Floats:
        """Where surfaces are compared: the vertices and, unless the faces are minute, their middles."""
        if self.dimension == 0 or len(self.faces) > MINUTE_FACES:
            return self.corners
        return np.vstack([self.corners, self._middles])

    @cached_property
    def _middles(self) -> Floats:
        a, b, c = self.vertices.take(self.faces.T, axis=0)
        return (a + b + c) / 3

    @cached_property
    def _tagged(self) -> Floats:
        """Columns for the corners and the cells' middles, with each cell's density as a fourth coordinate."""
        tags = np.concatenate([np.zeros(len(self.corners)), 1 + self._densities])
        return np.vstack([np.vstack([self.corners, self._middles]).T, tags])

    @cached_property
    def _projections(self) -> Floats:
        return np.sort(_PROJECTION_LINES @ self._tagged)

    def repeats_under(self, turn: Floats) -> bool:
        """Whether the turn takes each cell onto another, as in a mesh that a program made symmetric.

        The cells then have the same projections on any line as before. That is far quicker to check than the surface.
        """
        lines = np.column_stack([_PROJECTION_LINES[:, :3] @ turn, _PROJECTION_LINES[:, 3]])
        same = min(SINGLE_ROUNDING, CROWDED / self._tagged.shape[1])
        projections = zip(lines, self._projections, strict=True)
        return all(np.abs(np.sort(line @ self._tagged) - before).max() < same for line, before in projections)

    def exact_turn_near(self, turn: Floats) -> Floats | None:
        """This turn if it repeats under it, or one that only the rounding of its vertices kept this from being."""
        if self.repeats_under(turn):
            return turn
        some = self.corners[:: len(self.corners) // SNAPPED + 1]
        images = some @ turn.T
        partners = self.corners[(images @ self.corners.T - lengths(self.corners) ** 2 / 2).argmax(axis=1)]
        if np.abs(partners - images).max() > SAME_SURFACE:
            return None
        snapped = orthogonal_procrustes(partners, some)[0]
        return snapped if np.abs(snapped - turn).max() < SAME_SURFACE and self.repeats_under(snapped) else None

    @cached_property
    def exact_turns(self) -> list[Floats]:
        """Those under which it has been found to repeat, so far."""
        return []

    @cached_property
    def marks(self) -> Floats:
        """For points, each mass over the largest. It acts as a fourth coordinate, so that unlike atoms do not match."""
        return np.zeros(len(self.landmarks)) if self.dimension else self._densities

    @cached_property
    def _marked_points(self) -> KDTree:
        return KDTree(np.column_stack([self.vertices, self.marks]))

    def steps(self, points: Floats, marks: Floats, enough: float = 0.0) -> Floats:
        """From points of shape (..., n, 3) to the shape. Between points, a fourth column is the change of mark."""
        if self.dimension:
            return self.tree.steps(points, enough)
        marked = np.concatenate([points, np.broadcast_to(marks[:, None], (*points.shape[:-1], 1))], axis=-1)
        return self._marked_points.data[self._marked_points.query(marked)[1]] - marked

    def gaps(self, turns: Floats, chosen: slice | Ints = slice(None), enough: float = 0.0) -> Floats:
        """How far each turn takes each landmark off the shape."""
        return lengths(self.steps(self.landmarks[chosen] @ turns.mT, self.marks[chosen], enough))

    def is_round_about(self, axis: Floats) -> bool:
        """Whether any turn about the axis keeps the curved surface that its facets stand for."""
        turns = Rotation.from_rotvec(np.outer(ODD_ANGLES, axis)).as_matrix()
        return bool(self.gaps(turns, enough=self.same_surface).max() <= self.same_surface)

    @cached_property
    def _coefficients(self) -> list[Floats]:
        """Those of the moment of each order, as a polynomial in the direction."""
        sums = np.sum([each.summed_moments() for each in self._simplices(ORDERS[-1])], axis=0)
        return [fitting @ values for fitting, values in zip(_fittings(), sums.T, strict=True)]

    @cached_property
    def _node_moments(self) -> list[Floats]:
        return list(map(np.matmul, self._coefficients, _monomials(SPHERE_NODES)))

    def series(self, order: int, directions: Floats) -> Floats:
        """The moment of this order, smoothed by one Legendre polynomial and read off along the directions."""
        return alternate_powers(directions @ SPHERE_NODES.T, legendre_powers(order)) @ self.node_values(order)

    def node_values(self, order: int) -> Floats:
        """The moment of this order along each node, times the node's weight."""
        return NODE_WEIGHTS * self._node_moments[order - ORDERS[0]]

    def moments(self, directions: Floats) -> list[Floats]:
        """For each of the orders, the mean of (direction · r / reach)^order over the mass."""
        values = map(np.matmul, self._coefficients, _monomials(directions / self.reach))
        return [each.reshape(directions.shape[:-1]) for each in values]

    @cached_property
    def reach(self) -> float:
        """The length in which moments of any order are about 1 at most."""
        return float((3 * self.node_values(ORDERS[-1]).sum()) ** (1 / ORDERS[-1])) or 1.0

    def harmonics(self, plane: Floats, highest: int) -> np.ndarray:
        """The mean of (x + iy)^m over the mass, for m up to `highest`. The rows of `plane` give x and y.

        Its size tells how strongly the shape repeats m times about the origin, and its angle tells where.
        """
        return sum(
            (each.harmonics(plane, highest) for each in self._simplices(highest)), np.zeros(highest + 1, complex)
        )
