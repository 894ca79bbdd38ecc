"""A body's outermost points, how far it reaches in any direction, and its convex hull."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial import ConvexHull

from inertia.base.arrays import EPSILON, TINY, Floats, Ints
from inertia.base.errors import InertiaError
from inertia.bodies.composite import Shape
from inertia.bodies.geometries import Round
from inertia.bodies.mesh import Mesh
from inertia.bodies.points import PointMasses
from inertia.geometry.frames import cross

NO_WIDTH = 1e-9  # of the length: a lesser width is none


@dataclass(frozen=True, eq=False)
class Outline:
    """Points that span the body. Each of the `rounds` is a geometry and the matrix that places it.

    The points only come near those round parts, but `reach` is true to them. A round part that was cut counts only
    where the points come within its third entry, which is the sag of its facets.
    """

    points: Floats
    rounds: tuple[Round, ...] = ()
    rounding: float = 0.0  # of the coordinates, where the body was

    @classmethod
    def of(cls, body: Mesh | PointMasses | Shape, purpose: str, *, cut_rounds: bool = False) -> "Outline":
        if isinstance(body, Mesh | PointMasses):
            points, rounds = body.positions, []
        else:
            pieces = [piece for piece in body.pieces if piece.sign > 0]
            if bare := [piece.name for piece in pieces if piece.bare]:
                raise InertiaError(f"{purpose} needs every part's outside, and {bare[0]!r} is a bare tensor")
            points = np.concatenate([piece.cells().vertices for piece in pieces])
            rounds = [each for p in pieces if cut_rounds or p.geometry.whole for each in p.geometry.rounds(p.pose)]
        return cls(points, tuple(rounds), 16 * EPSILON * float(np.abs(points).max()))

    def seen_from(self, origin: Floats, frame: Floats) -> "Outline":
        shift = np.outer(origin, [0, 0, 0, 1])
        rounds = tuple((geometry, frame @ (pose[:3] - shift), sag) for geometry, pose, sag in self.rounds)
        return replace(self, points=(self.points - origin) @ frame.T, rounds=rounds)

    def reach(self, directions: Floats) -> Floats:
        """The greatest height along each unit vector."""
        chunks = np.array_split(directions, len(directions) * len(self.points) // (1 << 22) + 1)
        heights = np.concatenate([(chunk @ self.points.T).max(axis=1) for chunk in chunks])
        for geometry, pose, sag in self.rounds:
            whole = geometry.reach(directions @ pose[:3, :3]) + directions @ pose[:3, 3]
            heights = np.where(whole - heights <= sag, np.maximum(heights, whole), heights)
        return heights

    def span(self, flat: float = NO_WIDTH) -> tuple[Floats, int]:
        """The points' own principal axes, and along how many of them they have any width."""
        arms = self.points - self.points.mean(axis=0)
        axes = np.linalg.eigh(arms.T @ arms)[1].T[::-1].copy()
        axes[2] = cross(axes[0], axes[1])
        widths = np.ptp(axes @ arms.T, axis=1)
        return axes, int((widths > max(flat * widths[0], self.rounding)).sum())


@dataclass(frozen=True, eq=False)
class Hull:
    """Outward triangles and their sides. Side 3f + k of face f runs from its corner k to the next."""

    corners: Floats
    joggled: Floats  # the corners, moved too little to matter, so that no four lie in a plane
    faces: Ints
    normals: Floats  # of the joggled faces
    twins: Ints  # for each side, the same edge in the other face

    @classmethod
    def around(cls, points: Floats, axes: Floats, joggle: float, flare: float = 0.0) -> "Hull":
        """`joggle` is a share of the width along each of the `axes`, which are those of `Outline.span`.

        `flare` is the share by which the farthest points are pushed out. Nearer ones are pushed less, so that those
        within a flat face or a straight edge sink in, and are no corners.
        """
        widths = np.ptp(axes @ points.T, axis=1)
        local = points @ (axes.T / widths)  # as wide as it is long, since Qhull fails on a foil
        noise = joggle * np.random.default_rng(0).uniform(-1, 1, points.shape)
        noise += flare * np.vecdot(local, local)[:, None] * local
        found = ConvexHull(local + noise)
        is_used = np.bincount(found.simplices.ravel()) > 0
        used, faces = is_used.nonzero()[0], (is_used.cumsum() - 1).take(found.simplices)
        a, b, c = found.points.take(found.simplices.T, axis=0)
        inward = np.vecdot(cross(b - a, c - a), found.equations[:, :3]) < 0
        faces = np.where(inward[:, None], faces[:, ::-1], faces)
        normals = found.equations[:, :3] / widths @ axes
        tails, heads = faces.ravel(), faces[:, [1, 2, 0]].ravel()
        twins = np.empty_like(tails)
        twins[np.argsort(tails * len(used) + heads)] = np.argsort(heads * len(used) + tails)
        return cls(points[used], points[used] + noise[used] * widths @ axes, faces, unit(normals), twins)

    @property
    def tails(self) -> Ints:
        return self.faces.ravel()

    @property
    def heads(self) -> Ints:
        return self.tails[self.twins]

    def true_normals(self, faces: Ints | slice = slice(None)) -> Floats:
        """Those of the faces as they were before the joggling, but for slivers, which then had none."""
        a, b, c = self.corners[self.faces[faces].T]
        normals = unit(cross(b - a, c - a))
        return np.where((np.vecdot(normals, self.normals[faces]) > 1 - 1e-7)[:, None], normals, self.normals[faces])


def angles(first: Floats, second: Floats) -> Floats:
    """Between unit vectors."""
    return 2 * np.arcsin(np.minimum(np.linalg.norm(first - second, axis=-1) / 2, 1))


def unit(vectors: Floats) -> Floats:
    return vectors / (np.sqrt(np.vecdot(vectors, vectors)) + TINY)[..., None]
