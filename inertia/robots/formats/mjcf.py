"""MJCF, as MuJoCo itself compiles it, so with its defaults, frames and includes. Poses are in the world's frame."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from inertia.base.arrays import Floats
from inertia.base.errors import InertiaError, naming, require_extra
from inertia.export.loadable import EDITED_DIGITS, ENTRIES, MOMENTS_FIRST, numbers, rounded_tensor
from inertia.formats.files import path_from
from inertia.geometry.triangles import Triangles
from inertia.robots.document import Attributes, Document, Node
from inertia.robots.meshes import Meshes
from inertia.robots.model import Geom, Inertial, Joint, Link, RobotModel, pose_matrix, symmetric

TURNS = ("quat", "axisangle", "xyaxes", "zaxis", "euler")
JOINTS = ("free", "ball", "slide", "hinge")  # in the order of mjtJoint
WATER = 1000  # kg/m³, the density of a geom that states none
NO_MASS = 1e-14  # a little over the least mass and moment that MuJoCo accepts


class Mjcf(RobotModel):
    frame = "the world"

    def __init__(self, document: Document, meshes: Meshes) -> None:
        super().__init__(document, meshes)
        require_extra("mujoco", "mjcf", "reading MJCF")
        import mujoco

        self._includers: list[tuple[Document, Node, Document]] = []  # the innermost first
        self._include(document)
        self._included_nodes = [node for _, _, other in self._includers for node in other.root.walk()]
        self._nodes = [*document.root.walk(), *self._included_nodes]
        try:
            with _quiet():
                name = str(document.path.with_suffix(".xml"))  # MuJoCo knows MJCF by no other suffix
                text = re.sub(rb"\r\n?", b"\n", document.edited())  # so that it counts lines as we do
                spec = mujoco.MjSpec.from_file(name, include={name: text})
                from_geoms = spec.compiler.inertiafromgeom == mujoco.mjtInertiaFromGeom.mjINERTIAFROMGEOM_TRUE
                written = [None if from_geoms and body.geoms else _written(spec, body) for body in spec.bodies]
                compiled, self.refusal = _compiled(spec)
        except ValueError as error:
            raise InertiaError(f"MuJoCo cannot read this: {_reason(error)}; mend that first") from error
        if from_geoms or spec.compiler.settotalmass > 0:
            self.overridden = 'inertiafromgeom="true"' if from_geoms else "settotalmass"
        if spec.flexes:
            raise InertiaError("<flex> and <flexcomp> are not supported, as they are not rigid; leave them out")
        self._asset_folders = spec.meshdir, spec.texturedir
        state = mujoco.MjData(compiled)
        mujoco.mj_kinematics(compiled, state)
        self.least_mass = 0.0 if self.refusal else spec.compiler.boundmass
        self.least_moment = spec.compiler.boundinertia
        elements: dict[tuple[str, int], list[tuple[Document, Node]]] = {}
        for holder, node in self._bodies(document):  # MuJoCo gives line 0 to all that is included
            elements.setdefault((node.get("name"), node.line if holder is document else 0), []).append((holder, node))
        links: dict[int, Link] = {}
        bodies = sorted(zip(spec.bodies, written, strict=True), key=lambda pair: pair[0].id)[1:]
        places = [(body.name, _line(body)) for body, _ in bodies]
        for index, (body, inertial) in enumerate(bodies):
            links[body.id] = link = _link(compiled, state, body, inertial, not self.refusal)
            link.parent = links.get(int(compiled.body_parentid[body.id]))
            link.is_mocap = bool(body.mocap)
            # Bodies with no name may share a line. A copy of a body has no element of its own.
            same = elements.get(places[index], [])
            if len(same) == places.count(places[index]):
                self._place(link, *same[places[:index].count(places[index])])
            link.is_stated = self._states_mass(link, body)
        self.links = list(links.values())
        self._require_names()
        if np.isin(compiled.eq_type[compiled.eq_active0], (0, 1)).any():
            self.notes.append("its <connect> and <weld> constraints are not enforced")

    def _include(self, document: Document) -> None:
        for node in document.root.walk():
            name = node.get("file") if node.tag == "include" else ""
            paths = (folder / name for folder in (self.meshes.folder, document.path.parent))
            if (path := next(filter(Path.is_file, paths), None)) and path.resolve() not in self.included:
                self.included.append(path.resolve())
                with naming(path):
                    self._include(other := Document(path))
                self._includers.append((document, node, other))

    def _bodies(self, document: Document) -> Iterator[tuple[Document, Node]]:
        """Each <body> with its file, in the order in which MuJoCo reads them."""
        included = {node: other for _, node, other in self._includers}
        for node in document.root.walk():
            if node in included:
                yield from self._bodies(included[node])
            elif node.tag == "body":
                yield document, node

    def _place(self, link: Link, document: Document, node: Node) -> None:
        link.file, link.line, link.inertial_line = self._file_of(document), node.line, node.line
        link.geoms = [replace(geom, line=node.line) for geom in link.geoms]
        if link.source != "file" or node.first("inertial"):
            link.node, link.inertial_line = None if link.file else node, node.child("inertial").line
        else:  # its <inertial> stands in a <frame>, which only the compiler applies
            link.inertial = link.simulated or link.inertial

    def _states_mass(self, link: Link, body: Any) -> bool:
        """On a geom or through its class. A 0 only marks a geom as a visual."""
        if any(geom.density not in (0, WATER) if np.isnan(geom.mass) else geom.mass > 0 for geom in body.geoms):
            return True
        # MuJoCo does not tell its own default from the same density written out.
        holders = (node for node in self._nodes if node.tag == "default" or node is link.node)
        return any(geom.number("density", "0") == WATER for node in holders for geom in node.all("geom"))

    def inlined(self) -> RobotModel:
        for document, include, other in self._includers:
            for node, key in ((each, key) for each in other.root.walk() for key in _files_of(each)):
                # MuJoCo looks for an asset beside the included file if it is not in the model's own folder for it.
                name, folder = node.attributes[key], self.meshes.folder / self._asset_folders[node.tag == "texture"]
                if node.tag != "include" and not (folder / name).is_file() and (other.path.parent / name).is_file():
                    other.set(node, {key: path_from(folder, other.path.parent / name)})
            document.inline(include, other)
        model = Mjcf(Document(self.document.path, self.document.edited()), self.meshes)
        model.included += self.included
        return model

    def write(self, link: Link, inertial: Inertial) -> None:
        assert link.node is not None
        old, node = link.inertial if link.source == "file" else None, link.node.child("inertial")
        entries = inertial.changes_from(old)
        values = Attributes(pos=entries.pop("center", ""), mass=entries.pop("mass", ""))
        if entries:
            moments = np.diag(inertial.written)
            keeps_form = "diaginertia" in node.attributes and np.array_equal(inertial.written, np.diag(moments))
            if keeps_form or not inertial.written.any():  # MuJoCo refuses a fullinertia of 0
                values |= {"diaginertia": numbers(moments), "fullinertia": None}
            else:  # fullinertia is along the body's axes, and allows no turn beside it
                values |= dict.fromkeys((*TURNS, "diaginertia"))
                tensor = inertial.written
                if not np.array_equal(inertial.turn, np.eye(3)):
                    tensor = rounded_tensor((inertial.tensor + inertial.tensor.T) / 2, digits=EDITED_DIGITS - 2)
                values["fullinertia"] = numbers([tensor[ENTRIES[name]] for name in MOMENTS_FIRST])
        self.document.update(link.node, {"inertial": values})

    def paths(self) -> list[tuple[Node, str | None]]:
        if any(_files_of(node) or node.tag == "compiler" for node in self._included_nodes):
            raise InertiaError("the files that it includes may name paths from its folder; write the output beside it")
        root = self.document.root
        folders = {key: node for node in root.all("compiler") for key in node.attributes if key.endswith("dir")}
        places: list[tuple[Node, str | None]] = [(node, key) for key, node in folders.items()]
        for node in root.walk():
            own = "texturedir" if node.tag == "texture" else "meshdir"
            if node.tag in ("include", "model") or not {own, "assetdir"} & set(folders):
                places += [(node, key) for key in _files_of(node)]
        return places

    def files(self) -> list[Path]:
        folders = {
            "",
            *(value for node in self._nodes for key, value in node.attributes.items() if key.endswith("dir")),
        }
        names = {node.attributes[key] for node in self._nodes for key in _files_of(node)}
        return [self.document.path, *self.included, *(self.meshes.folder / a / b for a in folders for b in names)]


@contextmanager
def _quiet() -> Iterator[None]:
    """MuJoCo would print its warnings, and log them to a file in the working folder."""
    import mujoco

    handler = mujoco.get_mju_user_warning()
    mujoco.set_mju_user_warning(lambda message: None)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        mujoco.set_mju_user_warning(handler)


def _reason(error: ValueError) -> str:
    return "; ".join(str(error).removeprefix("Error: ").strip().splitlines())


def _files_of(node: Node) -> list[str]:
    return [key for key in node.attributes if key.startswith("file")]


def _pose(position: Floats, wxyz: Floats) -> Floats:
    return pose_matrix(position, Rotation.from_quat(wxyz, scalar_first=True))


def _written(spec: Any, body: Any) -> Inertial | None:
    """A body's <inertial>, before the compiler bounds, balances or refuses it."""
    if not body.explicitinertial:
        return None
    turn = body.iquat
    if int(body.ialt.type):  # it is given otherwise than as a quaternion
        turn = spec.resolve_orientation(body.compiler.degree, body.compiler.eulerseq, body.ialt)
    is_full = not np.isnan(body.fullinertia[0])
    tensor = symmetric(dict(zip(MOMENTS_FIRST, body.fullinertia, strict=True))) if is_full else np.diag(body.inertia)
    return Inertial(body.mass, _pose(body.ipos, turn), tensor)


def _compiled(spec: Any) -> tuple[Any, str | None]:
    """The model, and any reason why MuJoCo refuses its inertials. It then has stand-ins for those that are written."""
    spec.compiler.fusestatic = spec.compiler.discardvisual = spec.compiler.alignfree = False
    for joint in spec.joints:
        joint.align = 0  # that would move the bodies' frames
    try:
        return spec.compile(), None
    except ValueError as error:
        spec.compiler.boundmass = max(spec.compiler.boundmass, NO_MASS)
        spec.compiler.boundinertia = max(spec.compiler.boundinertia, NO_MASS)
        for body in spec.bodies:
            if body.explicitinertial:
                body.mass, body.inertia, body.fullinertia = 1.0, [1.0] * 3, [np.nan] * 6
        return spec.compile(), _reason(error)


def _line(body: Any) -> int:
    return int(match[1]) if (match := re.search(r"line (\d+)", body.info)) else 0


def _link(compiled: Any, state: Any, body: Any, written: Inertial | None, accepted: bool) -> Link:
    found, line = compiled.body(body.id), _line(body)
    link = Link(body.name or f"body {body.id}", line, None, _pose(state.xpos[body.id], state.xquat[body.id]))
    link.inertial_line, link.source = line, "file" if written else "none"
    simulated = Inertial(float(found.mass[0]), _pose(found.ipos, found.iquat), np.diag(found.inertia))
    if written:
        link.inertial, link.simulated = written, simulated if accepted else None
    elif simulated.mass > NO_MASS:
        link.inertial, link.source = simulated, "geometry"
    link.geoms = [_geom(compiled, found.geomadr[0] + each, line) for each in range(found.geomnum[0])]
    link.joints = [_joint(compiled, state, found.jntadr[0] + each) for each in range(found.jntnum[0])]
    return link


def _geom(compiled: Any, index: int, line: int) -> Geom:
    import mujoco

    geom = compiled.geom(index)
    role, pose = "collision" if geom.contype[0] or geom.conaffinity[0] else "visual", _pose(geom.pos, geom.quat)
    kind = mujoco.mjtGeom(int(geom.type[0])).name.removeprefix("mjGEOM_").lower()
    if kind in ("mesh", "sdf"):
        mesh = compiled.mesh(geom.dataid[0])
        vertices = compiled.mesh_vert[mesh.vertadr[0] :][: mesh.vertnum[0]].astype(float)
        faces = compiled.mesh_face[mesh.faceadr[0] :][: compiled.mesh_facenum[mesh.id]].copy()
        return Geom(role, line, "mesh", pose=pose, mesh=Triangles(vertices, faces))
    factors = {"sphere": [1], "capsule": [1, 2], "cylinder": [1, 2], "box": [2, 2, 2], "ellipsoid": [1, 1, 1]}.get(kind)
    return Geom(role, line, kind, geom.size[: len(factors)] * factors, pose) if factors else Geom(role, line)


def _joint(compiled: Any, state: Any, index: int) -> Joint:
    import mujoco

    joint, leader, polynomial = compiled.joint(index), None, (0.0, 1.0)
    couples = (compiled.eq_type == int(mujoco.mjtEq.mjEQ_JOINT)) & compiled.eq_active0 & (compiled.eq_obj2id >= 0)
    for each in np.flatnonzero(couples & (compiled.eq_obj1id == index)):
        leader, polynomial = compiled.joint(compiled.eq_obj2id[each]).name, tuple(compiled.eq_data[each, :5])
    kind, limits = JOINTS[joint.type[0]], tuple(joint.range) if joint.limited[0] else (-np.inf, np.inf)
    point, axis = state.xanchor[index].copy(), state.xaxis[index].copy()
    return Joint(joint.name, kind, point, axis, float(joint.qpos0[0]), limits, leader, polynomial)
