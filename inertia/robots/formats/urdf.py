"""URDF, to version 1.2. Each joint's origin places its child, so poses are in the frame of the root link."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np
from scipy.spatial.transform import Rotation

from inertia.base.arrays import Floats
from inertia.base.errors import InertiaError
from inertia.export.loadable import ENTRIES, entries_of
from inertia.formats.source import quoted
from inertia.robots.document import Attributes, Document, Node
from inertia.robots.findings import Finding
from inertia.robots.meshes import Meshes
from inertia.robots.model import (
    JOINT_KINDS,
    Geom,
    Inertial,
    Joint,
    Link,
    RobotModel,
    geoms_of,
    path_at,
    pose_matrix,
    quaternion,
    symmetric,
    version_of,
)

OTHER_KINDS = ("fixed", "floating", "planar", "spherical", "ball")  # the last two are simulators' own
SIZE_ATTRIBUTES = {
    "box": ["size"],
    "sphere": ["radius"],
    "cylinder": ["radius", "length"],
    "capsule": ["radius", "length"],
}


class Urdf(RobotModel):
    frame = "its root link"
    turns_gltf = True

    def __init__(self, document: Document, meshes: Meshes) -> None:
        super().__init__(document, meshes)
        robot = document.root
        self._compiler = (robot.first("mujoco") or robot).child("compiler")
        meshes.meshdir = self._compiler.get("meshdir")
        version = version_of(robot, "1.0")
        self.unportable += _refused_joints(robot.all("joint"), version)
        if version < (1, 1):
            self._ignore_newer(robot)
        self.links = [_link(node) for node in robot.all("link")]
        self._require_names()
        self._join(robot.all("joint"))
        for link in self.links:
            # PyBullet fixes a root whose mass is written as 0.
            is_fixed_root = not link.parent and link.source == "file" and link.is_massless
            link.is_anchor = link.name == "world" or is_fixed_root
        self.is_fixed = any(link.is_anchor for link in self.links)

    def _ignore_newer(self, robot: Node) -> None:
        """Report what came with version 1.1. Capsules still count, as simulators had them before urdfdom did."""
        for top in robot.all("link") + robot.all("joint"):
            link = top.get("name") if top.tag == "link" else top.child("child").get("link")
            for node in top.walk():
                if node.tag == "capsule" or node.attributes.pop("quat_xyzw", ""):
                    newer = "<capsule>" if node.tag == "capsule" else "quat_xyzw"
                    message = f'urdfdom ignores {newer} in a file of version 1.0; add version="1.1" to <robot>'
                    self.unportable.append(Finding(link, "needs-version", node.line, message))
                    self.notes += [message] * (newer == "quat_xyzw" and message not in self.notes)

    def _join(self, joints: list[Node]) -> None:
        named = {link.name: link for link in self.links}
        above: dict[Link, Node] = {}
        for joint in joints:
            ends = [joint.child(end).get("link") for end in ("parent", "child")]
            parent, child = map(named.get, ends)
            if parent is None or child is None:
                problem = f"names the link {quoted(ends[parent is not None])}, which does not exist"
            elif child.parent or child in parent.lineage():
                problem = "closes a loop, and a URDF is a tree"
            else:
                child.parent, above[child] = parent, joint
                continue
            self.broken_joints.append(_invalid(joint, problem))
        roots = [link for link in self.links if not link.parent]
        for link in [] if self.broken_joints else roots[1:]:
            message = f"no joint joins {link.name} to {roots[0].name}"
            self.broken_joints.append(Finding(link.name, "invalid-joint", link.line, message))
        for link in sorted(above, key=lambda link: len(list(link.lineage()))):
            assert link.parent is not None
            try:
                link.pose = link.parent.pose @ _pose(above[link])
                link.joints = _joints(above[link], link.pose)
            except InertiaError as error:
                self.broken_joints.append(Finding(link.name, "invalid-joint", above[link].line, str(error)))

    def write(self, link: Link, inertial: Inertial) -> None:
        assert link.node is not None
        entries = inertial.changes_from(link.inertial or link.legible)
        changes = {
            "origin": Attributes(xyz=entries.pop("center", "")),
            "mass": Attributes(value=entries.pop("mass", "")),
            "inertia": Attributes(entries if link.inertial else entries_of(inertial.written)),
        }
        self.document.update(link.node, {"inertial": changes})

    def paths(self) -> list[tuple[Node, str | None]]:
        nodes = [node for node in self.document.root.walk() if node.tag in ("mesh", "texture")]
        if self.meshes.meshdir in ("", ".", "./"):
            return [(node, "filename") for node in nodes]
        # Names that are relative to MuJoCo's mesh folder move with it.
        beside = [node for node in nodes if (self.meshes.folder / path_at(node, "filename")).is_file()]
        return [*((node, "filename") for node in beside), (self._compiler, "meshdir")]


def _invalid(joint: Node, problem: str) -> Finding:
    message = f"the joint {quoted(joint.get('name'))} {problem}"
    return Finding(joint.child("child").get("link"), "invalid-joint", joint.line, message)


def _refused_joints(joints: list[Node], version: tuple[int, ...]) -> Iterator[Finding]:
    """Those for which urdfdom refuses the file. ROS, Gazebo and Pinocchio all read URDF through it."""
    names = set()
    for joint in joints:
        limit, is_limited = joint.first("limit"), joint.get("type") in ("revolute", "prismatic")
        needed = ("effort", "velocity") if version < (1, 2) else ("lower", "upper") if is_limited else ()
        missing = " and ".join(name for name in needed if name not in joint.child("limit").attributes)
        if "name" not in joint.attributes or joint.get("name") in names:
            yield _invalid(joint, "has no name of its own, so urdfdom refuses the file; give it one")
        if missing and (limit or is_limited):
            yield _invalid(joint, f"needs a <limit> with {missing}, or urdfdom refuses the file")
        names.add(joint.get("name"))


def _link(node: Node) -> Link:
    link = Link(node.get("name"), node.line, node, inertial_line=node.child("inertial").line)
    link.geoms = geoms_of(node, _geom)
    if inertial := node.first("inertial"):
        link.source = "file"
        try:
            known = Inertial(_required(inertial, "mass").number("value"), _pose(inertial), np.zeros((3, 3)))
            link.legible = known
            if known.mass or inertial.first("inertia"):
                entries = {name: _required(inertial, "inertia").number(name) for name in ENTRIES}
                link.inertial = known.with_written(symmetric(entries))
        except InertiaError as error:
            link.fault = str(error)
    return link


def _geom(node: Node, shape: Node) -> Geom:
    if shape is node:
        raise InertiaError(f"line {node.line}: <{node.tag}> has no shape in a <geometry>")
    if shape.tag == "mesh":
        scale = shape.numbers("scale", 3, "1 1 1")
        return Geom(node.tag, shape.line, "mesh", scale, _pose(node), path_at(shape, "filename"))
    if shape.tag not in SIZE_ATTRIBUTES:
        return Geom(node.tag, shape.line)
    sizes = np.concatenate([shape.numbers(name, 3 if name == "size" else 1) for name in SIZE_ATTRIBUTES[shape.tag]])
    return Geom(node.tag, shape.line, shape.tag, sizes, _pose(node))


def _joints(node: Node, frame: Floats) -> list[Joint]:
    kind = node.get("type")
    if kind not in (*JOINT_KINDS, *OTHER_KINDS):
        raise InertiaError(f"line {node.line}: URDF has no joint of the type {quoted(kind)}")
    if kind == "fixed":
        return []
    limits, mimic = (-np.inf, np.inf), node.child("mimic")
    if kind != "continuous":
        with suppress(InertiaError):  # limits only prompt a note
            limits = node.child("limit").number("lower"), node.child("limit").number("upper")
    axis = frame[:3, :3] @ node.child("axis").numbers("xyz", 3, "1 0 0")
    following = mimic.attributes.get("joint"), (mimic.number("offset", "0"), mimic.number("multiplier", "1"))
    return [Joint(node.get("name"), JOINT_KINDS.get(kind, kind), frame[:3, 3], axis, 0.0, limits, *following)]


def _pose(node: Node) -> Floats:
    origin = node.child("origin")
    if "quat_xyzw" not in origin.attributes:
        turn = Rotation.from_euler("xyz", origin.numbers("rpy", 3, "0 0 0"))
    elif "rpy" in origin.attributes:
        raise InertiaError(f"line {origin.line}: <origin> has both rpy and quat_xyzw; keep one")
    else:
        turn = quaternion(origin, origin.numbers("quat_xyzw", 4))
    return pose_matrix(origin.numbers("xyz", 3, "0 0 0"), turn)


def _required(node: Node, tag: str) -> Node:
    if (child := node.first(tag)) is None:
        raise InertiaError(f"line {node.line}: <{node.tag}> has no <{tag}>")
    return child
