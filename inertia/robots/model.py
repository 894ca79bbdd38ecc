"""A robot, whatever its format: links with inertials and geometry, and the joints between them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

import numpy as np
from scipy.spatial.transform import Rotation

from inertia.base.arrays import Floats
from inertia.base.errors import InertiaError
from inertia.export.loadable import entries_of, numbers
from inertia.formats.source import quoted
from inertia.geometry.triangles import Triangles
from inertia.robots.document import Document, Node
from inertia.robots.findings import Finding
from inertia.robots.meshes import Meshes

LEAST = 1e-15  # MuJoCo's least mass and moment for a body that moves
JOINT_KINDS = {"revolute": "hinge", "continuous": "hinge", "prismatic": "slide"}  # as URDF and SDF name them


def pose_matrix(position: Floats, rotation: Rotation) -> Floats:
    pose = np.eye(4)
    pose[:3, :3], pose[:3, 3] = rotation.as_matrix(), position
    return pose


def quaternion(node: Node, xyzw: Floats) -> Rotation:
    if not np.linalg.norm(xyzw):
        raise InertiaError(f"line {node.line}: the quaternion of <{node.tag}> is 0; for no turn, write 0 0 0 1")
    return Rotation.from_quat(xyzw)


def symmetric(entries: dict[str, float]) -> Floats:
    """The tensor with these ixx, ixy and so on."""
    return np.array([[entries["i" + "".join(sorted(row + column))] for column in "xyz"] for row in "xyz"])


@dataclass(frozen=True, eq=False)
class Inertial:
    """`written` is the tensor as the file has it, along the axes of `pose` in the link's frame."""

    mass: float
    pose: Floats
    written: Floats
    is_default: bool = False  # the file gives no tensor, and this is the format's

    @property
    def center(self) -> Floats:
        return self.pose[:3, 3]

    @property
    def turn(self) -> Floats:
        return self.pose[:3, :3]

    @property
    def tensor(self) -> Floats:
        """Along the link's axes."""
        return self.turn @ self.written @ self.turn.T

    @property
    def is_blank(self) -> bool:
        """Whether the tensor was left at 0, but for what rounding put into its products."""
        return not np.diag(self.written).any() and bool(np.abs(self.written).max() < LEAST)

    def changes_from(self, old: "Inertial | None") -> dict[str, str]:
        """The text of each value that differs: "center", "mass", "ixx", "ixy" and so on."""
        texts = {"center": numbers(self.center), "mass": numbers(self.mass), **entries_of(self.written)}
        before = old.changes_from(None) if old else {}
        return {name: text for name, text in texts.items() if text != before.get(name)}

    def with_center(self, center: Floats) -> "Inertial":
        pose = self.pose.copy()
        pose[:3, 3] = center
        return replace(self, pose=pose)

    def with_written(self, written: Floats) -> "Inertial":
        return replace(self, written=written, is_default=False)

    def with_tensor(self, tensor: Floats) -> "Inertial":
        """With this tensor along the link's axes, written along its own."""
        written = self.turn.T @ tensor @ self.turn
        return self.with_written(np.where(np.abs(written) < 1e-14 * np.abs(written).max(), 0, written + written.T) / 2)


@dataclass(frozen=True, eq=False)
class Geom:
    """One visual or collision, as the file describes it. `kind` is "mesh", or a function of `inertia.shapes`."""

    role: str
    line: int
    kind: str = ""  # none for what bounds nothing, such as a plane
    sizes: Floats = field(default_factory=lambda: np.ones(3))  # that function's arguments, or a mesh's scale
    pose: Floats = field(default_factory=lambda: np.eye(4))
    mesh: str | Triangles = ""
    folder: Path | None = None  # where a relative name starts, if not at the model's own file
    fault: str | None = None  # why it cannot be read


def geoms_of(link: Node, read: Callable[[Node, Node], Geom]) -> list[Geom]:
    """Those of a URDF or SDF link. `read` is given each with its shape, or with itself if it has none."""
    geoms = []
    for node in link.all("collision") + link.all("visual"):
        shape = next(iter(node.child("geometry").children), node)
        try:
            geoms.append(read(node, shape))
        except InertiaError as error:
            geoms.append(Geom(node.tag, shape.line, fault=str(error)))
    return geoms


@dataclass(frozen=True, eq=False)
class Joint:
    """One way in which a link moves on its parent. `point` and `axis` are in the robot's frame, at rest."""

    name: str
    kind: str  # only a "hinge" and a "slide" can be set
    point: Floats
    axis: Floats
    rest: float = 0.0
    limits: tuple[float, float] = (-np.inf, np.inf)
    leader: str | None = None  # the joint that it mimics
    polynomial: tuple[float, ...] = (0.0, 1.0)  # its travel from rest, in powers of the leader's

    def motion(self, value: float) -> Floats:
        travel = (value - self.rest) * self.axis / (np.linalg.norm(self.axis) or 1)
        if self.kind == "slide":
            return pose_matrix(travel, Rotation.identity())
        turn = Rotation.from_rotvec(travel)
        return pose_matrix(self.point - turn.as_matrix() @ self.point, turn)


@dataclass(eq=False)
class Link:
    """With no `joints`, it is fixed to its parent; or with no parent, to the world."""

    name: str
    line: int
    node: Node | None = field(repr=False)  # None unless the model's own file has it, to edit
    pose: Floats = field(default_factory=lambda: np.eye(4))  # in the robot's frame, at rest
    inertial: Inertial | None = None
    source: Literal["file", "geometry", "default", "none"] = "none"  # where the inertial comes from
    is_stated: bool = False  # its geometry states the mass or density that its inertial comes from
    is_static: bool = False  # it is in a static SDF model, so no simulator uses its inertial
    is_anchor: bool = False  # its lack of mass is what fixes the robot to the world
    is_mocap: bool = False  # the user's program places it, and no force moves it
    file: str | None = None  # the included file that defines it
    inertial_line: int = 0
    fault: str | None = None  # why the inertial cannot be read
    legible: Inertial | None = None  # then, its mass and pose, if those can be
    simulated: Inertial | None = None  # where the format's own settings change the inertial
    geoms: list[Geom] = field(default_factory=list, repr=False)
    joints: list[Joint] = field(default_factory=list, repr=False)
    parent: "Link | None" = field(default=None, repr=False)

    @property
    def mass(self) -> float:
        inertial = self.inertial or self.legible
        return inertial.mass if inertial else 0.0

    @property
    def simulated_mass(self) -> float:
        return self.simulated.mass if self.simulated else self.mass

    @property
    def is_massless(self) -> bool:
        return self.mass == 0 and not self.fault

    def lineage(self) -> Iterator["Link"]:
        """Itself, its parent, and so on to the root."""
        link: Link | None = self
        while link:
            yield link
            link = link.parent

    @property
    def head(self) -> "Link":
        """The first link of its rigid group: those that are fixed to each other."""
        return next(link for link in self.lineage() if link.joints or not link.parent)


class RobotModel(ABC):
    """Each format extends this: it reads the links, and edits its `document`."""

    frame: str  # that of the links' poses, in words
    is_fixed = True  # whether a link with no joint and no parent is known to be fixed to the world
    turns_gltf = False  # whether the format's usual viewer turns glTF from y-up to z-up

    def __init__(self, document: Document, meshes: Meshes) -> None:
        self.document, self.meshes = document, meshes
        self.links: list[Link] = []
        self.included: list[Path] = []
        self.broken_joints: list[Finding] = []  # those that leave a link's place unknown
        self.unportable: list[Finding] = []  # what can be read, but the format's own parser refuses or ignores
        self.least_mass = 0.0  # the simulator raises every link's mass to this
        self.least_moment = 0.0  # and every principal moment to this
        self.loops: list[tuple[Link | None, Link, Joint]] = []  # joints beyond the tree, with their parent and child
        self.overridden: str | None = None  # the setting by which written masses do not count
        self.refusal: str | None = None  # why MuJoCo does not accept its inertials
        self.notes: list[str] = []

    @abstractmethod
    def write(self, link: Link, inertial: Inertial) -> None:
        """Edit the document to give the link this inertial. Values that stay the same keep their digits."""

    @abstractmethod
    def paths(self) -> list[tuple[Node, str | None]]:
        """Where the document names a path that may start at its folder: an attribute, or None for a node's text."""

    def inlined(self) -> "RobotModel":
        """With its includes written into its document, where the format allows, so that their links can be edited."""
        return self

    def _file_of(self, document: Document) -> str | None:
        return None if document is self.document else str(document.path)

    def files(self) -> list[Path]:
        """The model's file, and every other that it names and that is found."""
        names = {(path_at(*place), None) for place in self.paths()}
        meshes = {(geom.mesh, geom.folder) for link in self.links for geom in link.geoms if isinstance(geom.mesh, str)}
        found = (self.meshes.locate(name, folder) for name, folder in [*names, *meshes])
        return [self.document.path, *self.included, *filter(None, found)]

    def groups(self) -> dict[Link, list[Link]]:
        """The rigid groups, by their first links."""
        groups: dict[Link, list[Link]] = {}
        for link in self.links:
            groups.setdefault(link.head, []).append(link)
        return groups

    def _require_names(self) -> None:
        if not self.links:
            raise InertiaError("the robot has no links; give the complete model, not a part that another file includes")
        seen = set()
        for link in self.links:
            if not link.name or link.name in seen:
                problem = f"a second link is named {quoted(link.name)}" if link.name else "a link has no name"
                raise InertiaError(f"line {link.line}: {problem}; give each link its own")
            seen.add(link.name)


def version_of(node: Node, default: str) -> tuple[int, ...]:
    return tuple(int(part) for part in (node.get("version") or default).split(".") if part.isdecimal())


def path_at(node: Node, attribute: str | None) -> str:
    return (node.get(attribute) if attribute else node.text).strip()
