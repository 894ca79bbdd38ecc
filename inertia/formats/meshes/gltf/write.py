"""Writing glTF and GLB."""

import base64
import json
import mimetypes
from pathlib import Path
from urllib.parse import quote, unquote

import numpy as np

from inertia.base.arrays import Floats
from inertia.base.errors import InertiaError
from inertia.formats.meshes.gltf.data import Document, add_missing_nodes, pack_glb, unpack_gltf
from inertia.formats.meshes.gltf.read import local_transform
from inertia.formats.moving.job import Job
from inertia.formats.moving.model import (
    ANIMATIONS,
    CAMERAS,
    COLOURS,
    MATERIALS,
    NORMALS,
    TEXTURES,
    UVS,
    Model,
)
from inertia.formats.moving.move import Move, narrowed
from inertia.formats.source import quoted
from inertia.geometry.topology import renumbered

GLB_LIMIT = (4 << 30) - (64 << 20)  # its lengths have 32 bits, and the document needs some of the room


def move_gltf(job: Job) -> bytes:
    """Only the root nodes change, so meshes, skins and animations keep their bytes."""
    document, binary = unpack_gltf(job.source.read_bytes())
    _move_roots(document, job.move)
    if job.target.suffix.lower() == ".glb" and binary is None:
        binary = memoryview(_embed(job, document))
    for item in [*document.get("buffers", ()), *document.get("images", ())]:
        if (name := _file_name(item)) and (carried := job.carry(name, size=item.get("byteLength"))) != name:
            item["uri"] = quote(carried)
    return _packed(job, document, binary)


def _file_name(item: Document) -> str:
    uri = item.get("uri", "")
    return "" if uri.startswith("data:") or "://" in uri else unquote(uri)


def _packed(job: Job, document: Document, binary: memoryview | None) -> bytes:
    if job.target.suffix.lower() == ".glb":
        if binary and len(binary) > GLB_LIMIT:
            raise InertiaError("the model is past GLB's limit of 4 GiB; write .gltf or .ply instead")
        return pack_glb(document, binary or None)
    if binary is not None and document.get("buffers") and "uri" not in document["buffers"][0]:
        document["buffers"][0]["uri"] = quote(job.add_side_file(Path(job.target.stem + ".bin"), bytes(binary)))
    return json.dumps(document, indent=2).encode() + b"\n"


def _move_roots(document: Document, move: Move) -> None:
    add_missing_nodes(document)
    nodes = document["nodes"]
    children = {child for node in nodes for child in node.get("children", ())}
    targets = [channel.get("target", {}) for item in document.get("animations", ()) for channel in item["channels"]]
    animated = {target.get("node") for target in targets}
    pointers = [json.dumps(target) for target in targets if target.get("path") == "pointer"]
    listed = {index for scene in document.get("scenes", ()) for index in scene.get("nodes", ())}
    if listed & children:
        raise InertiaError("a scene lists a node that has a parent, which glTF forbids; export it again")
    for index in [index for index in range(len(nodes)) if index not in children]:
        if index not in animated and not any(f"/nodes/{index}/" in pointer for pointer in pointers):
            _move_node(nodes[index], move)
            continue
        # An animated node may have no matrix, and would go back to its old pose, so a new parent holds the motion.
        for scene in document.get("scenes", ()):
            if index in scene.get("nodes", ()):
                scene["nodes"][scene["nodes"].index(index)] = len(nodes)
        nodes.append({"children": [index]})
        _move_node(nodes[-1], move)


def _move_node(node: Document, move: Move) -> None:
    node["matrix"] = (move.matrix @ local_transform(node)).T.ravel().tolist()
    for replaced in ("translation", "rotation", "scale"):
        node.pop(replaced, None)


def _append_view(document: Document, binary: bytearray, data: bytes) -> int:
    binary += bytes(-len(binary) % 4)
    views = document.setdefault("bufferViews", [])
    views.append({"buffer": 0, "byteOffset": len(binary), "byteLength": len(data)})
    binary += data
    return len(views) - 1


def _embed(job: Job, document: Document) -> bytearray:
    """All buffers and image files as one, as people expect a GLB to stand alone."""
    binary, starts = bytearray(), []
    for buffer in document.get("buffers", ()):
        binary += bytes(-len(binary) % 4)
        starts.append(len(binary))
        uri = buffer.get("uri", "")
        if uri.startswith("data:"):
            binary += base64.b64decode(uri.partition(",")[2])[: buffer["byteLength"]]
        elif (path := job.locate(unquote(uri))) and job.may_copy(path, buffer["byteLength"]):
            binary += path.read_bytes()[: buffer["byteLength"]]
        else:
            raise InertiaError(f"the buffer {quoted(uri)} is missing or is not its data; write .gltf instead")
    for view in document.get("bufferViews", ()):
        for place in (view, *view.get("extensions", {}).values()):
            if "buffer" in place:
                place.update(buffer=0, byteOffset=starts[place["buffer"]] + place.get("byteOffset", 0))
    for image in document.get("images", ()):
        if not (name := _file_name(image)):
            continue
        kind = image.get("mimeType") or mimetypes.guess_type(name)[0]
        if kind and (path := job.locate(name)) and job.may_copy(path):
            image.update(bufferView=_append_view(document, binary, path.read_bytes()), mimeType=kind)
            del image["uri"]
    document["buffers"] = [{"byteLength": len(binary)}]
    return binary


def survey_gltf(job: Job, model: Model) -> None:
    document = unpack_gltf(job.source.read_bytes())[0]
    primitives = [primitive for mesh in document.get("meshes", ()) for primitive in mesh.get("primitives", ())]
    attributes = {name for primitive in primitives for name in primitive.get("attributes", ())}
    model.has(
        {
            MATERIALS: document.get("materials"),
            TEXTURES: document.get("textures"),
            UVS: "TEXCOORD_0" in attributes,
            NORMALS: "NORMAL" in attributes,
            COLOURS: "COLOR_0" in attributes,
            ANIMATIONS: document.get("animations") or document.get("skins") or any("targets" in p for p in primitives),
            CAMERAS: document.get("cameras") or "KHR_lights_punctual" in document.get("extensions", ()),
            "the copyright notice": document["asset"].get("copyright"),
        }
    )


def encode_gltf(job: Job, model: Model) -> bytes:
    import trimesh

    # Positions are float32 and nodes are not, so the nodes hold any large offset. They share it, so no seam opens.
    assert model.metres_per_unit
    vertices = model.vertices * model.metres_per_unit
    low, high = vertices.min(axis=0), vertices.max(axis=0)
    offset = np.where((low > 0) | (high < 0), (low + high) / 2, 0)
    positions = narrowed(vertices - offset, "<f4", job.notes)
    parts, meshes = model.parts(), {}
    for index, (_, faces) in enumerate(parts):
        used, corners = renumbered(faces)
        # trimesh's own colours have 8 bits, too few for linear values: the darkest shades would all be black.
        colours = {} if model.colours is None else {"_COLOR": _linear(model.colours[used]).astype("<f4")}
        meshes[str(index)] = trimesh.Trimesh(positions[used], corners, vertex_attributes=colours, process=False)
    document, binary = unpack_gltf(trimesh.exchange.gltf.export_glb(trimesh.Scene(meshes)))
    # The nodes are ours, as trimesh would number the parts that share a name.
    document.update(nodes=[], scenes=[{"nodes": list(range(len(parts)))}])
    for index, mesh in enumerate(document["meshes"]):
        name = parts[int(mesh.pop("name"))][0]
        named = {"name": name} if name else {}
        mesh.update(named)
        document["nodes"].append({"mesh": index, "translation": offset.tolist(), **named})
        if "_COLOR" in (attributes := mesh["primitives"][0]["attributes"]):
            attributes["COLOR_0"] = attributes.pop("_COLOR")
    return _packed(job, document, binary)


def _linear(colours: Floats) -> Floats:
    """glTF's vertex colours are linear, where other formats' are sRGB."""
    rgb = colours[:, :3]
    return np.hstack([np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4), colours[:, 3:]])
