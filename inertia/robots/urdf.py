"""The links of a URDF, how they are joined, and their inertials."""

import re
from dataclasses import dataclass, field

import numpy as np
from scipy.spatial.transform import Rotation

from inertia.arrays import Floats
from inertia.errors import InertiaError
from inertia.formats.source import quoted
from inertia.robots.document import Node

ENTRIES = {f"i{'xyz'[i]}{'xyz'[j]}": (i, j) for i in range(3) for j in range(i, 3)}
LARGEST_VALUE = 1e30  # so that products of values stay finite


@dataclass(eq=False)
class Link:
    name: str
    node: Node
    joint: Node | None = None  # the one to its parent
    parent: "Link | None" = field(default=None, repr=False)
    children: list["Link"] = field(default_factory=list, repr=False)

    @property
    def is_fixed(self) -> bool:
        return self.joint is not None and self.joint.attributes.get("type") == "fixed"

    @property
    def is_massless(self) -> bool:
        try:
            return (inertial := self.node.first("inertial")) is None or mass_of(inertial) == 0
        except InertiaError:
            return False


@dataclass(frozen=True, eq=False)
class Inertial:
    """`written` is the tensor as the file has it, along the axes of `pose`."""

    mass: float
    pose: Floats
    written: Floats

    @classmethod
    def of(cls, node: Node) -> "Inertial":
        inertia, written = _child(node, "inertia"), np.empty((3, 3))
        for name, (i, j) in ENTRIES.items():
            written[i, j] = written[j, i] = values_of(inertia, name, 1)[0]
        return cls(mass_of(node), pose_of(node), written)

    @property
    def center(self) -> Floats:
        return self.pose[:3, 3]

    @property
    def turn(self) -> Floats:
        return self.pose[:3, :3]


def links_of(robot: Node) -> list[Link]:
    _refuse_other_formats(robot)
    links: dict[str, Link] = {}
    for node in robot.all("link"):
        name = node.attributes.get("name", "")
        if not name or name in links:
            problem = f"a second link is named {quoted(name)}" if name else "a link has no name"
            raise InertiaError(f"line {node.line}: {problem}; give each link its own")
        links[name] = Link(name, node)
    if not links:
        raise InertiaError("the robot has no links, so there is nothing to check; give the complete URDF")
    for joint in robot.all("joint"):
        parent, child = (
            links.get((joint.first(end) or joint).attributes.get("link", "")) for end in ("parent", "child")
        )
        if parent is not None and child is not None and child.parent is None:
            child.joint, child.parent = joint, parent
            parent.children.append(child)
    return list(links.values())


def _refuse_other_formats(robot: Node) -> None:
    if robot.tag != "robot":
        kind = {"sdf": "SDF", "mujoco": "MJCF"}.get(robot.tag, f"XML that starts with {quoted(robot.tag)}")
        raise InertiaError(f"this is {kind}, and the audit reads URDF, which starts with <robot>; give a URDF")
    macros = [node for node in robot.walk() if node.tag.startswith("xacro:")]
    for top in robot.all("link") + robot.all("joint"):
        macros += [node for node in top.walk() if re.search(r"\$[{(]", " ".join(node.attributes.values()))]
    if macros:
        raise InertiaError(
            f"line {macros[0].line}: this is a xacro file; expand it first, as with "
            "`xacro robot.urdf.xacro > robot.urdf`, and audit the result"
        )


def values_of(node: Node, name: str, count: int, default: str | None = None) -> Floats:
    text = node.attributes.get(name, default)
    if text is None:
        raise InertiaError(f"line {node.line}: <{node.tag}> has no {name}")
    try:
        values = np.array([float(word) for word in text.split()])
    except ValueError:
        values = np.empty(0)
    if len(values) != count or not (np.abs(values) < LARGEST_VALUE).all():
        wanted = "a finite number" if count == 1 else f"{count} finite numbers with spaces between them"
        hint = "; write decimals with a point, and use no commas" if "," in text else ""
        raise InertiaError(f"line {node.line}: {name} of <{node.tag}> is {quoted(text)}, not {wanted}{hint}")
    return values


def mass_of(inertial: Node) -> float:
    return float(values_of(_child(inertial, "mass"), "value", 1)[0])


def pose_of(node: Node) -> Floats:
    """The 4 × 4 matrix of the node's <origin>."""
    pose = np.eye(4)
    if origin := node.first("origin"):
        pose[:3, :3] = Rotation.from_euler("xyz", values_of(origin, "rpy", 3, "0 0 0")).as_matrix()
        pose[:3, 3] = values_of(origin, "xyz", 3, "0 0 0")
    return pose


def _child(node: Node, tag: str) -> Node:
    if (child := node.first(tag)) is None:
        raise InertiaError(f"line {node.line}: <{node.tag}> has no <{tag}>")
    return child
