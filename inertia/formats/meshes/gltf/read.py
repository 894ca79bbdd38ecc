"""glTF 2.0 and GLB. trimesh misreads normalised positions, and drops fans, GPU instances, skins and morphs."""

from collections.abc import Sequence
from functools import cached_property, partial
from itertools import count, takewhile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inertia.base.arrays import Floats
from inertia.base.errors import InertiaError
from inertia.formats.cloud import Cloud
from inertia.formats.meshes.gltf.data import GltfData, add_missing_nodes, reading, unpack_gltf, whole
from inertia.formats.meshes.scene_graph import (
    MAX_DEPTH,
    MAX_PLACINGS,
    LazyTriangles,
    SceneNode,
    affine,
    expand,
    fan,
    rotation_matrices,
    scene_surface,
    skinned,
    strip,
)
from inertia.formats.source import quoted
from inertia.geometry.surface import Instance, Surface, require_within_limit
from inertia.geometry.triangles import Triangles

POINTS, TRIANGLES, STRIP, FAN = 0, 4, 5, 6
DRACO, INSTANCING, VISIBILITY = "KHR_draco_mesh_compression", "EXT_mesh_gpu_instancing", "KHR_node_visibility"
KNOWN_EXTENSIONS = (DRACO, INSTANCING, VISIBILITY, "KHR_mesh_quantization")
APPEARANCE = (
    "materials",
    "texture",
    "lights",
    "technique",
    "techniques",
    "blend",
    "animation",
)  # as in KHR_materials_unlit


def read_gltf(path: Path) -> Surface | Cloud:
    """The default scene as it stands before any animation, in metres."""
    scene = GltfScene(GltfData(*unpack_gltf(path.read_bytes()), path.parent))
    instances = scene.instances()
    if not (scene.only_points and instances):
        return scene_surface(instances, 1.0, scene.left_out)
    with np.errstate(all="ignore"):
        points = [part.placed(part.transform).vertices for part in instances]
    return Cloud(np.concatenate(points), metres_per_unit=1.0)


class GltfScene:
    def __init__(self, data: GltfData) -> None:
        self.data = data
        self.left_out: list[str] = []
        self._shapes: dict[tuple[Any, ...], list[LazyTriangles]] = {}
        self._worlds: dict[int | None, Floats] = {None: np.eye(4)}
        self._copied = 0
        with reading("the document"):
            for name in data.document.get("extensionsRequired", []):
                if name not in KNOWN_EXTENSIONS and name.partition("_")[2].partition("_")[0] not in APPEARANCE:
                    raise InertiaError(f"the glTF extension {quoted(name)} is not supported; export it without that")
            meshes = data.document.get("meshes", [])
            self.only_points = {part.get("mode") for mesh in meshes for part in mesh["primitives"]} == {POINTS}

    def instances(self) -> list[Instance]:
        document = self.data.document
        with reading("the scene"):
            add_missing_nodes(document)
            if not document.get("scenes"):
                return expand([node for node in range(len(document["nodes"])) if node not in self._parents], self._node)
            self.left_out += ["other scenes"] * (len(document["scenes"]) - 1)
            return expand(self.data.item("scenes", document.get("scene", 0)).get("nodes", []), self._node)

    @cached_property
    def _parents(self) -> dict[int, int]:
        nodes = self.data.document["nodes"]
        return {child: parent for parent, node in enumerate(nodes) for child in node.get("children", [])}

    def _node(self, index: int) -> SceneNode:
        node = self.data.item("nodes", index)
        with reading(f"nodes[{index}]"):
            extensions = node.get("extensions", {})
            if not extensions.get(VISIBILITY, {}).get("visible", True):
                self.left_out.append("hidden nodes")
                return SceneNode()
            shapes = self._shapes_of(node) if "mesh" in node else []
            copies = self._copies(extensions[INSTANCING]["attributes"]) if INSTANCING in extensions else np.eye(4)[None]
            return SceneNode((node.get("name"),), local_transform(node), shapes, node.get("children", []), copies)

    def _copies(self, attributes: dict[str, int]) -> Floats:
        rows = max(map(self.data.count, attributes.values()))
        self._copied += rows
        if self._copied > MAX_PLACINGS:
            raise InertiaError(f"its instances are past the limit of {MAX_PLACINGS:,}; join the parts on export")
        given = {
            name.lower(): self.data.array(attributes[name], kind, rows=rows)
            for name, kind in (("TRANSLATION", "VEC3"), ("ROTATION", "VEC4"), ("SCALE", "VEC3"))
            if name in attributes
        }
        return _composed(given, rows)

    def _shapes_of(self, node: Any) -> list[LazyTriangles]:
        mesh = self.data.item("meshes", node["mesh"])
        weights, skin = tuple(node.get("weights", mesh.get("weights", ()))), node.get("skin")
        key = (node["mesh"], weights, skin)
        if key not in self._shapes:
            shapes = self._shapes[key] = []
            for primitive in mesh["primitives"]:
                mode, attributes = range(FAN + 1)[whole(primitive.get("mode", TRIANGLES))], primitive["attributes"]
                if mode < TRIANGLES and not self.only_points:
                    self.left_out.append("sets of points" if mode == POINTS else "sets of lines")
                    continue
                if "POSITION" not in attributes:
                    self.left_out.append("primitives without positions")
                    continue
                corners = self.data.count(primitive.get("indices", attributes["POSITION"]))
                material = self.data.item("materials", primitive["material"]) if "material" in primitive else {}
                bound = skin if "JOINTS_0" in attributes else None
                shapes.append(
                    LazyTriangles(
                        corners // 3 if mode == TRIANGLES else corners,
                        partial(self._triangles, node["mesh"], primitive, weights, bound),
                        (mesh.get("name"), material.get("name")),
                        in_world=bound is not None,
                    )
                )
        return self._shapes[key]

    def _triangles(self, mesh: int, primitive: Any, weights: Sequence[float], skin: int | None) -> Triangles:
        with reading(f"meshes[{mesh}]"):
            position = primitive["attributes"]["POSITION"]
            if DRACO in primitive.get("extensions", {}) and "bufferView" not in self.data.item("accessors", position):
                unpacked, faces = self.data.draco(primitive)
                vertices = unpacked["POSITION"].reshape(-1, 3)
                require_within_limit(len(faces))
            else:
                unpacked, vertices = {}, self.data.array(position, "VEC3")
                faces = self._faces(primitive, len(vertices))
                if primitive.get("mode") == POINTS and "indices" in primitive:
                    vertices = vertices[self.data.array(primitive["indices"], "SCALAR")[:, 0]]
            for weight, target in zip(weights, primitive.get("targets", []), strict=False):
                if weight and "POSITION" in target:
                    shift = self.data.array(target["POSITION"], "VEC3", rows=len(vertices))
                    vertices = vertices + float(weight) * shift.astype(float)
            if skin is not None:
                vertices = self._posed(vertices, skin, primitive["attributes"], unpacked)
            return Triangles(vertices, faces)

    def _faces(self, primitive: Any, vertex_count: int) -> NDArray[Any]:
        mode = primitive.get("mode", TRIANGLES)
        if mode == POINTS:
            return np.zeros((0, 3), int)
        indexed = "indices" in primitive
        corners = self.data.array(primitive["indices"], "SCALAR")[:, 0] if indexed else np.arange(vertex_count)
        if corners.dtype.kind == "f":
            raise TypeError(corners.dtype)
        return corners.reshape(-1, 3) if mode == TRIANGLES else strip(corners) if mode == STRIP else fan(corners)

    def _posed(self, vertices: NDArray[Any], index: int, attributes: Any, unpacked: dict[str, NDArray[Any]]) -> Floats:
        def influences(kind: str) -> NDArray[Any]:
            names = takewhile(attributes.__contains__, (f"{kind}_{number}" for number in count()))
            rows = len(vertices)
            return np.hstack(
                [
                    unpacked[key] if key in unpacked else self.data.array(attributes[key], "VEC4", rows=rows)
                    for key in names
                ]
            )

        skin = self.data.item("skins", index)
        matrices = np.array([self._world(joint) for joint in skin["joints"]])
        if "inverseBindMatrices" in skin:
            matrices @= self.data.array(skin["inverseBindMatrices"], "MAT4")[: len(matrices)].reshape(-1, 4, 4).mT
        joints, weights = influences("JOINTS"), influences("WEIGHTS")
        owners = np.repeat(np.arange(len(vertices)), joints.shape[1])
        return skinned(vertices, matrices, owners, joints.ravel(), weights.ravel().astype(float))

    def _world(self, node: int | None, level: int = 0) -> Floats:
        if level > MAX_DEPTH:
            raise InertiaError(f"a skeleton has a cycle, or is past the limit of {MAX_DEPTH} levels; export it again")
        if node not in self._worlds:
            outer = self._world(self._parents.get(whole(node)), level + 1)
            self._worlds[node] = outer @ local_transform(self.data.item("nodes", node))
        return self._worlds[node]


def local_transform(node: Any) -> Floats:
    if "matrix" in node:
        return affine(np.array(node["matrix"], float).reshape(4, 4).T)
    return affine(_composed(node, 1)[0]) if node.keys() & {"translation", "rotation", "scale"} else np.eye(4)


def _composed(given: Any, rows: int) -> Floats:
    """Transforms that scale, then rotate, then translate."""
    turns = rotation_matrices(np.array(given.get("rotation", (0, 0, 0, 1)), float).reshape(-1, 4))
    transforms = np.tile(np.eye(4), (rows, 1, 1))
    transforms[:, :3, :3] = turns * np.array(given.get("scale", (1, 1, 1)), float).reshape(-1, 1, 3)
    transforms[:, :3, 3] = np.array(given.get("translation", (0, 0, 0)), float).reshape(-1, 3)
    return transforms
