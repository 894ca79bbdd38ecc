"""SDFormat, with its defaults, named frames, nested models and includes. Poses are in the model's frame."""

import os
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from inertia.base.arrays import Floats
from inertia.base.errors import InertiaError, naming
from inertia.export.loadable import ENTRIES, entries_of
from inertia.formats.source import quoted
from inertia.robots.document import Document, Node
from inertia.robots.findings import Finding
from inertia.robots.geometry import LinkOutline, shape_of
from inertia.robots.meshes import Meshes, MissingMeshError
from inertia.robots.model import (
    JOINT_KINDS,
    Geom,
    Inertial,
    Joint,
    Link,
    RobotModel,
    geoms_of,
    pose_matrix,
    quaternion,
    symmetric,
    version_of,
)

_ROUND = {"radius": "0.5", "length": "1"}
SIZE_DEFAULTS = {
    "box": {"size": "1 1 1"}, "sphere": {"radius": "1"}, "cylinder": {"radius": "1", "length": "1"},
    "capsule": _ROUND, "cone": _ROUND, "ellipsoid": {"radii": "1 1 1"},
}  # fmt: skip
MOST_MODELS = 1000  # a few files that include each other many times could otherwise make billions


@dataclass(eq=False)
class _Scope:
    """A <model>, within which names are looked up. `site` is what places it: itself, or an <include>."""

    node: Node
    site: Node
    document: Document
    outer: "_Scope | None" = None
    prefix: str = ""
    frames: dict[str, tuple["_Scope", Node]] = field(default_factory=dict)  # each with the scope that defines it
    poses: dict[Node, Floats | None] = field(default_factory=dict)  # None while it is being worked out

    def find(self, name: str, user: Node) -> tuple["_Scope", Node]:
        if name in ("", "__model__"):
            return self, self.node
        if name not in self.frames:
            raise InertiaError(f"line {user.line}: the model has no link or frame named {quoted(name)}")
        return self.frames[name]

    def frame(self, name: str, user: Node) -> Floats:
        """The pose of a named frame in this model's."""
        scope, node = self.find(name, user)
        pose = scope.pose(node)
        while scope is not self and scope.outer:
            pose, scope = scope.placement() @ pose, scope.outer
        return pose

    def pose(self, node: Node) -> Floats:
        """That of one of its own links, joints or frames."""
        if node is self.node:
            return np.eye(4)
        if node not in self.poses:
            self.poses[node] = None
            default = _text(node, "child") if node.tag == "joint" else node.get("attached_to")
            if default == "world":  # which old files may give as a joint's child
                default = ""
            self.poses[node] = self.frame(self.relative_to(node) or default, node) @ _pose(node)
        if (pose := self.poses[node]) is None:
            raise InertiaError(f"line {node.line}: this pose is relative to itself, through other frames")
        return pose

    def placement(self) -> Floats:
        """This model's frame in the outer one's."""
        assert self.outer is not None
        site = self.site if self.site.first("pose") else self.node
        held = _text(self.site, "placement_frame") or self.node.get("placement_frame")
        base = (self if site is self.node else self.outer).relative_to(site)
        return self.outer.frame(base, site) @ _pose(site) @ np.linalg.inv(self.frame(held, site))

    def to_root(self) -> Floats:
        return self.outer.to_root() @ self.placement() if self.outer else np.eye(4)

    def within(self, link: Node, node: Node) -> Floats:
        """The pose of a visual, collision or inertial in its link."""
        if name := self.relative_to(node):
            return np.linalg.inv(self.pose(link)) @ self.frame(name, node) @ _pose(node)
        return _pose(node)

    def relative_to(self, node: Node) -> str:
        """The frame that a pose names. An attribute that the file's version has removed does nothing."""
        pose = node.child("pose")
        if node.tag == "inertial" and self.version >= (1, 8):
            return ""
        return pose.get("relative_to") or (pose.get("frame") if self.version < (1, 7) else "")

    @property
    def version(self) -> tuple[int, ...]:
        return _version(self.document.root)

    @property
    def is_static(self) -> bool:
        said = _text(self.site, "static") or _text(self.node, "static")
        return _is_true(said) or bool(self.outer and self.outer.is_static)


class Sdf(RobotModel):
    frame = "the model"

    def __init__(self, document: Document, meshes: Meshes) -> None:
        super().__init__(document, meshes)
        self._scopes: list[_Scope] = []
        self._links: dict[tuple[_Scope, Node], Link] = {}
        self._on_resource_path: set[Node] = set()  # the <uri> of each include that was found there by a bare name
        model = _only_model(document.root)
        try:
            self._declare(_Scope(model, model, document))
            for scope in self._scopes:
                with naming(scope.document.path):
                    self._links |= {(scope, node): self._link(scope, node) for node in scope.node.all("link")}
            self.links = list(self._links.values())
            self._require_names()
            self._join()
        except RecursionError:
            raise InertiaError("its models or frames refer to each other in a circle; break it") from None

    def _declare(self, scope: _Scope) -> None:
        self._scopes.append(scope)
        if len(self._scopes) > MOST_MODELS:
            raise InertiaError(f"it nests over {MOST_MODELS:,} models; give one robot's file")
        # In old files a joint may share a link's name, which then means the link.
        for node in (node for tag in ("frame", "joint", "link") for node in scope.node.all(tag)):
            scope.frames[node.get("name")] = scope, node
        for site in scope.node.all("model") + scope.node.all("include"):
            document = self._include(scope, site) if site.tag == "include" else scope.document
            node = site if site.tag == "model" else _only_model(document.root)
            name = _text(site, "name") or node.get("name")
            within = "" if _is_true(site.get("merge")) else f"{name}::"
            self._declare(inner := _Scope(node, site, document, scope, scope.prefix + within))
            scope.frames |= {within + key: value for key, value in inner.frames.items()}
            if within:
                scope.frames[name] = scope.frames[f"{name}::__model__"] = inner, node

    def _include(self, scope: _Scope, site: Node) -> Document:
        if site.first("experimental:params"):
            raise InertiaError(f"line {site.line}: <experimental:params> is not supported; expand it with `gz sdf -p`")
        path = self._find(site.child("uri"), scope.document.path.parent)
        if path.is_dir():
            listed = Document(path / "model.config").root.all("sdf") if (path / "model.config").is_file() else []
            path /= max(listed, key=_version).text.strip() if listed else "model.sdf"
        outer: _Scope | None = scope
        while outer:
            if outer.document.path.resolve() == path.resolve():
                raise InertiaError(f"line {site.line}: {path} includes itself, in a circle; break it")
            outer = outer.outer
        self.included.append(path)
        with naming(path):
            document = Document(path)
            _only_model(document.root)
        return document

    def _find(self, uri: Node, folder: Path) -> Path:
        name = uri.text.strip()
        try:
            return self.meshes.find(name, folder, os.path.exists)
        except MissingMeshError:
            if not name or ":" in name or name.startswith((".", "/")):
                raise
        self._on_resource_path.add(uri)
        return self.meshes.find(f"model://{name}", folder, os.path.exists)

    def _link(self, scope: _Scope, node: Node) -> Link:
        name, inertial = node.get("name"), node.child("inertial")
        link = Link(name and scope.prefix + name, node.line, node if scope.document is self.document else None)
        link.pose, link.inertial_line = scope.to_root() @ scope.pose(node), inertial.line
        link.file, link.is_static = self._file_of(scope.document), scope.is_static
        link.geoms = geoms_of(node, partial(_geom, scope, node))
        if scope.is_static and not node.first("inertial"):
            return link
        link.source = "file" if node.first("inertial") else "default"
        try:
            if _is_true(inertial.get("auto")):
                link.source, link.inertial = "geometry", self._automatic(link, node)
                return link
            link.legible = Inertial(_number(inertial, "mass", "1"), scope.within(node, inertial), np.eye(3))
            inertia = inertial.child("inertia")
            written = symmetric({name: _number(inertia, name, str(int(i == j))) for name, (i, j) in ENTRIES.items()})
            link.inertial = Inertial(link.legible.mass, link.legible.pose, written, not inertia.children)
        except InertiaError as error:
            link.fault = str(error)
        return link

    def _automatic(self, link: Link, node: Node) -> Inertial:
        """The sum of the collisions, each at its density; scaled to the mass, if there is one."""
        inertial, solids = node.child("inertial"), []
        for geom, collision in zip(link.geoms, node.all("collision"), strict=False):
            if (shape := shape_of(geom, self.meshes)) and (filled := LinkOutline(geom.role, [shape]).filled):
                density = _number(collision, "density", _text(inertial, "density") or "1000")
                solids.append(filled.solid.with_mass(density * filled.solid.mass))
        if not solids:
            raise InertiaError(f'line {inertial.line}: auto="true" needs a <collision> to compute from')
        total = sum(solids[1:], solids[0])
        total = total.with_mass(_number(inertial, "mass", str(total.mass)))
        return Inertial(total.mass, pose_matrix(total.center_of_mass, Rotation.identity()), total.tensor)

    def _join(self) -> None:
        attached = {link for (scope, _), link in self._links.items() if scope.is_static}
        for scope, node in ((each, node) for each in self._scopes for node in each.node.all("joint")):
            try:
                parent, child = (self._carrier(scope, _text(node, end) or "?", node) for end in ("parent", "child"))
                joint = _joint(scope, node)
            except InertiaError as error:
                name, file = scope.prefix + _text(node, "child"), self._file_of(scope.document)
                self.broken_joints.append(Finding(name, "invalid-joint", node.line, str(error), file=file))
                continue
            if child is None:
                parent, child = None, parent
            if child and (child in attached or (parent and child in parent.lineage())):
                self.loops.append((parent, child, joint))
            elif child:
                attached.add(child)
                child.parent, child.joints = parent, [] if joint.kind == "fixed" else [joint]
        for link in self.links:
            if link not in attached:
                link.joints = [Joint("", "free", np.zeros(3), np.zeros(3))]

    def _carrier(self, scope: _Scope, name: str, user: Node) -> Link | None:
        """The link that a frame is attached to, or None for the world."""
        if name == "world" and name not in scope.frames:
            return None
        scope, node = scope.find(name, user)
        if node.tag == "link":
            return self._links[scope, node]
        if node.tag == "model":
            first = next((name for name, (_, each) in scope.frames.items() if each.tag == "link"), "?")
            return self._carrier(scope, node.get("canonical_link") or first, node)
        return self._carrier(scope, _text(node, "child") or node.get("attached_to"), node)

    def write(self, link: Link, inertial: Inertial) -> None:
        assert link.node is not None
        node, old = link.node.child("inertial"), link.inertial if link.source == "file" else None
        if link.source == "geometry":
            self.document.set(node, {"auto": None})
        entries, values = inertial.changes_from(old), {}
        if center := entries.pop("center", None):
            if self._scopes[0].relative_to(node):
                raise InertiaError("its inertial's <pose> is relative to another frame; give it in the link's")
            turn = node.child("pose").text.split()[3:] if link.source == "file" else []
            is_quaternion = node.child("pose").get("rotation_format") == "quat_xyzw"
            values["pose"] = f"{center} {' '.join(turn) or '0 0 0' + ' 1' * is_quaternion}"
        if mass := entries.pop("mass", None):
            values["mass"] = mass
        if old and old.is_default and not inertial.is_default:
            entries = entries_of(inertial.written)
        self.document.update(link.node, {"inertial": {**values, "inertia": entries}})

    def paths(self) -> list[tuple[Node, str | None]]:
        nodes = [node for node in self.document.root.walk() if node.tag == "uri" or node.tag.endswith("_map")]
        nodes = [node for node in nodes if node not in self._on_resource_path]
        # Gazebo looks for others, such as its own materials, along its own paths.
        return [(node, None) for node in nodes if self.meshes.locate(node.text) or "://" not in node.text]


def _only_model(root: Node) -> Node:
    if root.tag != "sdf":
        raise InertiaError(f"an SDF can only include SDF here, not {quoted(root.tag)}; convert it with `gz sdf -p`")
    world = root.child("world")
    models = root.all("model") + world.all("model")
    if not models and not root.first("world"):
        raise InertiaError("this SDF has no <model>; give a robot's file")
    if len(models) != 1 or world.first("include"):
        count = len(models + world.all("include"))
        raise InertiaError(f"this holds {count} models, and worlds are not supported; give one model's own file")
    return models[0]


def _geom(scope: _Scope, link: Node, node: Node, shape: Node) -> Geom:
    pose = scope.within(link, node)
    if shape.tag in ("polyline", "heightmap", "image") or shape.first("submesh"):
        name = "submesh" if shape.tag == "mesh" else shape.tag
        return Geom(node.tag, shape.line, "mesh", fault=f"line {shape.line}: <{name}> is not supported")
    if shape.tag == "mesh":
        scale, folder = shape.child("scale").numbers(None, 3, "1 1 1"), scope.document.path.parent.resolve()
        return Geom(node.tag, shape.line, "mesh", scale, pose, _text(shape, "uri"), folder)
    if shape.tag not in SIZE_DEFAULTS:
        return Geom(node.tag, shape.line)
    given = (
        shape.child(tag).numbers(None, len(usual.split()), usual) for tag, usual in SIZE_DEFAULTS[shape.tag].items()
    )
    return Geom(node.tag, shape.line, shape.tag, np.concatenate(list(given)), pose)


def _joint(scope: _Scope, node: Node) -> Joint:
    kind, axis, pose = node.get("type"), node.child("axis"), scope.pose(node)
    frame, mimic = pose, axis.child("mimic")
    if scope.version < (1, 5) or (scope.version < (1, 7) and _is_true(_text(axis, "use_parent_model_frame"))):
        frame = np.eye(4)
    elif name := axis.child("xyz").get("expressed_in"):
        frame = scope.frame(name, axis)
    root, leader = scope.to_root(), mimic.attributes.get("joint")
    multiplier = _number(mimic, "multiplier", "1")
    try:
        limits = _number(axis.child("limit"), "lower"), _number(axis.child("limit"), "upper")
    except InertiaError:  # they may be infinite
        limits = -np.inf, np.inf
    return Joint(
        scope.prefix + node.get("name"),
        JOINT_KINDS.get(kind, kind),
        (root @ pose)[:3, 3],
        (root @ frame)[:3, :3] @ axis.child("xyz").numbers(None, 3, "0 0 1"),
        limits=limits,
        leader=leader and scope.prefix + leader,
        polynomial=(_number(mimic, "offset", "0") - multiplier * _number(mimic, "reference", "0"), multiplier),
    )


def _pose(node: Node) -> Floats:
    pose = node.child("pose")
    if pose.get("rotation_format") == "quat_xyzw":
        values = pose.numbers(None, 7, "0 0 0 0 0 0 1")
        return pose_matrix(values[:3], quaternion(pose, values[3:]))
    values, degrees = pose.numbers(None, 6, "0 0 0 0 0 0"), _is_true(pose.get("degrees"))
    return pose_matrix(values[:3], Rotation.from_euler("xyz", values[3:], degrees=degrees))


def _version(node: Node) -> tuple[int, ...]:
    return version_of(node, "1.7")


def _text(node: Node, tag: str) -> str:
    return node.child(tag).text.strip()


def _number(node: Node, tag: str, default: str | None = None) -> float:
    return node.child(tag).number(None, default)


def _is_true(text: str) -> bool:
    return text.strip().lower() in ("true", "1")
