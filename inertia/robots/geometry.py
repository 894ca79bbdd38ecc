"""A link's geometry, in the link's frame."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.optimize import nnls
from scipy.spatial import ConvexHull

from inertia import shapes
from inertia.base.arrays import Floats
from inertia.base.errors import InertiaError
from inertia.base.units import Units
from inertia.bodies.composite import MassProperties
from inertia.bodies.mesh import Mesh
from inertia.geometry.integrals import extent_of, integrate, surface_moments, vector_areas
from inertia.geometry.triangles import Triangles, join
from inertia.mass.properties import RawProperties
from inertia.mass.tensors import tensor_of
from inertia.robots.meshes import Meshes
from inertia.robots.model import Geom, Link, RobotModel

GEOMETRY_ROLES = ("collision", "visual")
# By role, and by whether there is a mesh or only primitives.
LEEWAY_BY_ROLE = {("visual", True): 0.025, ("collision", True): 0.1, ("visual", False): 0.25, ("collision", False): 0.5}
STAND_IN_SIZE = 0.7  # collision geometry that is smaller than this share of the visual leaves much of the link out
# By role, the share of the other's volume below which geometry is only a thin wall. Collision geometry is usually the
# fuller of the two, and a true visual often has a fifth of its volume.
THIN_VOLUME = {"collision": 1 / 3, "visual": 1 / 10}
SAMPLED_FACES = 1000  # enough to tell on which side of a hull a surface lies
APART = 0.05  # of its size; a foot or a fingertip for collision may have its middle this far outside the visual
Y_UP_TO_Z_UP = np.array([[1.0, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1]])
# Of a link's size. A joint is seldom this much farther from its link than it would be from the link turned.
JOINT_GAP = 0.15
MOST_OPENING = 0.1  # the net area of its holes times its size, as a share of its volume
AS_SHEET = "a thin sheet"


class Filled(NamedTuple):
    solid: MassProperties  # of density 1
    taken_as: str


@dataclass(frozen=True, eq=False)
class LinkShape(Triangles):
    """One <visual> or <collision>. `primitive` is None for a mesh."""

    primitive: MassProperties | None = None
    turn: Floats = field(default_factory=lambda: np.eye(3))  # from its own frame to the link's

    def moved(self, pose: Floats) -> "LinkShape":
        vertices, faces = self.placed(pose)
        return LinkShape(vertices, faces, self.primitive and self.primitive.transformed(pose), pose[:3, :3] @ self.turn)


@dataclass(frozen=True, eq=False)
class LinkOutline:
    """All the pieces in one role, visual or collision."""

    role: str
    pieces: list[LinkShape]

    @property
    def has_mesh(self) -> bool:
        return any(piece.primitive is None for piece in self.pieces)

    @cached_property
    def size(self) -> float:
        return float(np.linalg.norm(np.ptp(self.points, axis=0)))

    @cached_property
    def middle(self) -> Floats:
        return (self.points.min(axis=0) + self.points.max(axis=0)) / 2

    @cached_property
    def triangles(self) -> Triangles:
        vertices, faces = join(self.pieces)
        return Triangles(vertices, np.ascontiguousarray(faces, np.int32))

    @property
    def points(self) -> Floats:
        return self.triangles.vertices

    @property
    def turns(self) -> list[Floats]:
        return [piece.turn for piece in self.pieces[:3]]

    @cached_property
    def surface_tensor(self) -> Floats:
        return tensor_of(np.nan_to_num(surface_moments(*self.triangles).scatter))

    @cached_property
    def enclosed(self) -> MassProperties | None:
        """What the pieces enclose as they stand, or None if they are too open to tell."""
        if not self.has_mesh and len(self.pieces) == 1:
            return self.pieces[0].primitive
        vertices, faces = self.triangles
        with suppress(InertiaError):
            sums = integrate(vertices, faces, extent_of(vertices, faces), solid=True)[0]
            opening = np.linalg.norm(vector_areas(vertices, faces).sum(axis=0))
            if (opening + 1e-9 * self.size**2) * self.size < MOST_OPENING * abs(sums.weight):
                sums = sums.scaled(weight=np.sign(sums.weight))
                if np.linalg.eigvalsh(sums.scatter)[0] > 0:
                    return MassProperties(RawProperties.from_moments(sums, Units()))
        return None

    @cached_property
    def rough(self) -> MassProperties | None:
        """Near enough to `filled` to judge a tensor by, without the time that mending a detailed mesh takes."""
        if self.enclosed:
            return self.enclosed
        for model in ("hull", "shell"):
            with suppress(InertiaError):
                return Mesh(*self.triangles, model=model).mass_properties
        return None

    @cached_property
    def filled(self) -> Filled | None:
        """The uniform body that it stands for, and how that was taken, or None if it has no extent."""
        solids = [piece.primitive for piece in self.pieces if piece.primitive is not None]
        boxes = [(piece.vertices.min(axis=0), piece.vertices.max(axis=0)) for piece in self.pieces]
        shared = (np.minimum(a[1], b[1]) - np.maximum(a[0], b[0]) for a, b in combinations(boxes, 2))
        if not self.has_mesh and all(widths.min() < 1e-9 * self.size for widths in shared):
            return Filled(sum(solids[1:], solids[0]), "a uniform solid")
        for model, words in (("solid", "a uniform solid"), ("hull", "its convex hull"), ("shell", AS_SHEET)):
            with suppress(InertiaError):
                return Filled(Mesh(*self.triangles, model=model).mass_properties, words)
        return None


@dataclass(frozen=True, eq=False)
class LinkGeometry:
    """The outlines that could be read in full. `lost_mesh` tells that another could not."""

    outlines: list[LinkOutline]
    lost_mesh: bool = False

    @cached_property
    def points(self) -> Floats:
        return np.concatenate([outline.points for outline in self.outlines])

    @cached_property
    def size(self) -> float:
        return float(np.linalg.norm(np.ptp(self.points, axis=0)))

    @property
    def leeway(self) -> float:
        """By what share the link may be larger than its geometry, which depends on how true that is likely to be."""
        return min(LEEWAY_BY_ROLE[outline.role, outline.has_mesh] for outline in self.outlines)

    @cached_property
    def is_apart(self) -> bool:
        """Whether collision and visual lie in different places: each has its middle outside the other's hull."""
        first, last = self.outlines[0], self.outlines[-1]
        if np.linalg.norm(first.middle - last.middle) <= APART * max(first.size, last.size):
            return False
        pairs = (first, last), (last, first)
        return all(distance_outside(one.points, other.middle) > APART * one.size for one, other in pairs)

    @cached_property
    def best(self) -> LinkOutline:
        """The collision geometry, which is more often closed, unless it is only a stand-in for the visual."""
        collision, visual = self.outlines[0], self.outlines[-1]
        if collision is visual or self.is_apart:
            return collision
        if collision.size < STAND_IN_SIZE * visual.size:
            return visual
        if visual.has_mesh > collision.has_mesh:
            return collision if _is_thin(visual, collision) and not self.may_be_hollow else visual
        return visual if _is_thin(collision, visual) else collision

    @cached_property
    def may_be_hollow(self) -> bool:
        """Whether a thin visual lies within its collision geometry, as both a bowl and the housing of a motor do.

        One that lies around the collision geometry is a cover.
        """
        collision, visual = self.outlines[0], self.outlines[-1]
        return not self.is_apart and _is_thin(visual, collision) and _mean_height(visual, collision) < 0

    def solid(self) -> Filled:
        """The uniform body to compute an inertial from."""
        if self.lost_mesh and not self.best.has_mesh:
            raise InertiaError("its mesh cannot be read, and its primitives may only stand in for that")
        if self.best.filled is None:
            raise InertiaError("it has no geometry to compute from")
        return self.best.filled


class Geometries:
    """Reads each geom of a model once."""

    def __init__(self, model: RobotModel) -> None:
        self._meshes, self._turns_gltf = model.meshes, model.turns_gltf
        # A plain dict, since a robot must pickle and `functools.cache` on a method does not.
        self._shapes: dict[tuple[Geom, bool], LinkShape | InertiaError | None] = {}
        self._links, self.groups = model.links, model.groups()

    @cached_property
    def lying_across(self) -> list[Link]:
        """The links that show that the robot was built in a program that turns DAE from y-up to z-up.

        Only turned do their meshes reach the joints that they carry. The inertials have no say, as they are on trial.
        """
        gains = {}
        for link in self._links:
            if not any(map(self._is_y_up, link.geoms)):
                continue
            joints = [np.linalg.solve(link.pose, each.pose[:, 3])[:3] for each in self._links if each.parent is link]
            geoms = [(geom, None) for geom in link.geoms]
            plain, turned = (self._geometry(geoms, gltf=self._turns_gltf, dae=dae) for dae in (False, True))
            if joints and plain and turned:
                gaps = [distance_outside(plain.points, at) - distance_outside(turned.points, at) for at in joints]
                gains[link] = np.mean(gaps) / plain.size
        better = [link for link, gain in gains.items() if gain > JOINT_GAP]
        worse = [link for link, gain in gains.items() if gain < -JOINT_GAP]
        return better if len(better) >= 2 + 3 * len(worse) else []  # one link alone may be chance

    def _is_y_up(self, geom: Geom) -> bool:
        if geom.kind != "mesh" or not isinstance(geom.mesh, str) or not geom.mesh.lower().endswith(".dae"):
            return False
        return not self.error_of(geom) and self._meshes.triangles(geom.mesh, geom.folder).is_y_up

    def error_of(self, geom: Geom) -> InertiaError | None:
        shape = self._shape(geom, False)
        return shape if isinstance(shape, InertiaError) else None

    def _shape(self, geom: Geom, turned: bool) -> LinkShape | InertiaError | None:
        if (geom, turned) not in self._shapes:
            self._shapes[geom, turned] = self._read(geom, turned)
        return self._shapes[geom, turned]

    def _read(self, geom: Geom, turned: bool) -> LinkShape | InertiaError | None:
        try:
            return shape_of(geom, self._meshes, turned=turned)
        except InertiaError as error:
            return error

    def carried_by(self, link: Link) -> list[Link]:
        """The link, and the massless links of its rigid group whose mass it stands for."""
        group = self.groups[link.head]
        if link.geoms:
            return [link, *(each for each in group if each is not link and _bearer(each, link) is link)]
        # An inertial is often kept on a link of its own, beside the one that is drawn.
        beside = any(each.geoms and each.is_massless for each in group if link.parent is each or each.parent is link)
        if beside and link is max(group, key=lambda each: each.mass):
            return [each for each in group if each.is_massless]
        return []

    def readings(self, link: Link, members: Iterable[Link]) -> list[LinkGeometry]:
        """The members' geometry in the link's frame, if they have any; with glTF, both ways up, the likelier first.

        RViz and Drake turn glTF from y-up to z-up, and Gazebo does not.
        """
        to_link = np.linalg.inv(link.pose)
        geoms = [(geom, None if each is link else to_link @ each.pose) for each in members for geom in each.geoms]
        ways = [self._turns_gltf, not self._turns_gltf] if any(is_gltf(geom) for geom, _ in geoms) else [False]
        found = [geometry for way in ways if (geometry := self._geometry(geoms, gltf=way, dae=bool(self.lying_across)))]
        # Where a visual lies on its collision, the two take less room together.
        is_apart = len(found) == 2 and len(found[0].outlines) == 2 and found[0].size > 1.02 * found[1].size
        return found[::-1] if is_apart else found

    def _geometry(self, geoms: Sequence[tuple[Geom, Floats | None]], *, gltf: bool, dae: bool) -> LinkGeometry | None:
        """`gltf` and `dae` tell which meshes are turned from y-up to z-up."""
        outlines, turned = [], {geom: gltf if is_gltf(geom) else dae and self._is_y_up(geom) for geom, _ in geoms}
        for role in GEOMETRY_ROLES:
            read = [(self._shape(geom, turned[geom]), pose) for geom, pose in geoms if geom.role == role]
            pieces = [it if pose is None else it.moved(pose) for it, pose in read if isinstance(it, LinkShape)]
            if len(pieces) == len(read) > 0 and (outline := LinkOutline(role, pieces)).size > 0:
                outlines.append(outline)
        lost_mesh = any(geom.kind == "mesh" and self.error_of(geom) for geom, _ in geoms)
        return LinkGeometry(outlines, lost_mesh) if outlines else None


def distance_outside(points: Floats, place: Floats) -> float:
    """From the place to the convex hull of the points, and 0 inside it."""
    arms = points - place
    size = np.abs(arms).max()
    # The weights of the hull's nearest point, but for a factor, solve this with none below 0.
    weights = nnls(np.vstack([arms.T / size, np.ones(len(arms))]), np.array([0.0, 0, 0, 1]))[0]
    return float(np.linalg.norm(weights @ arms) / weights.sum())


def _mean_height(outline: LinkOutline, other: LinkOutline) -> float:
    """How far its surface lies outside the other's convex hull, on average. Inside, the height is negative."""
    vertices, faces = outline.triangles
    faces = faces[:: 1 + len(faces) // SAMPLED_FACES]
    planes = ConvexHull(other.points).equations
    heights = [np.max(planes @ [*middle, 1]) for middle in vertices[faces].mean(axis=1)]
    return float(np.average(heights, weights=np.linalg.norm(vector_areas(vertices, faces), axis=1)))


def _is_thin(outline: LinkOutline, other: LinkOutline) -> bool:
    own, whole = outline.enclosed, other.enclosed
    return bool(own and whole and own.mass < THIN_VOLUME[outline.role] * whole.mass)


def _bearer(member: Link, link: Link) -> Link:
    """The nearest link at or above a member of the link's rigid group that has mass, or is that link."""
    return next(each for each in member.lineage() if each is link or each is link.head or not each.is_massless)


def is_gltf(geom: Geom) -> bool:
    return isinstance(geom.mesh, str) and geom.mesh.lower().endswith((".gltf", ".glb"))


def shape_of(geom: Geom, meshes: Meshes, *, turned: bool = False) -> LinkShape | None:
    """None for a shape that bounds nothing: one of no size, or a simulator's own, such as a plane."""
    if geom.fault:
        raise InertiaError(geom.fault)
    if geom.kind == "mesh":
        mesh = meshes.triangles(geom.mesh, geom.folder) if isinstance(geom.mesh, str) else geom.mesh
        vertices, faces = mesh.placed(geom.pose @ np.diag([*geom.sizes, 1]) @ (Y_UP_TO_Z_UP if turned else np.eye(4)))
        return LinkShape(vertices, faces, None, geom.pose[:3, :3])
    if geom.sizes.min() < 0:
        raise InertiaError(f"line {geom.line}: <{geom.kind}> has the negative length {geom.sizes.min():g}")
    if not (geom.kind and geom.sizes.any()):
        return None
    sizes, make = np.maximum(geom.sizes, 1e-9 * geom.sizes.max()), getattr(shapes, geom.kind)
    shape = make(sizes) if len(sizes) == 3 else make(*sizes)
    if geom.kind == "cone":  # which SDF places by its middle, not its base
        shape = shape.translated([0, 0, -sizes[1] / 2])
    vertices, faces = shape.parts[0].cells()
    return LinkShape(vertices, faces, MassProperties(shape)._with(units=Units())).moved(geom.pose)
