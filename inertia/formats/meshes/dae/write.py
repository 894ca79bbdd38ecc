"""Writing COLLADA."""

from pathlib import Path
from urllib.parse import quote, unquote

import numpy as np
from lxml import etree

from inertia.base.arrays import Floats
from inertia.formats.moving.job import Job
from inertia.formats.moving.model import (
    ANIMATIONS,
    CAMERAS,
    COLOURS,
    COMMENTS,
    MATERIALS,
    NORMALS,
    POLYGONS,
    TEXTURES,
    UVS,
    Model,
)
from inertia.formats.xml_tree import Element, local_name, parse_xml

_TRANSFORMS = {"matrix", "translate", "rotate", "scale", "lookat", "skew"}


def move_dae(job: Job) -> bytes:
    """Only the scenes' top nodes change, so geometry keeps its text."""
    root = parse_xml(job.source.read_bytes())
    nodes = root.findall("{*}library_visual_scenes/{*}visual_scene/{*}node") or [_add_scene(root)]
    # A node that is animated, or placed a second time, must keep its own transform.
    pinned = {channel.get("target", "").split("/")[0] for channel in root.iter("{*}channel")}
    pinned |= {instance.get("url", "").removeprefix("#") for instance in root.iter("{*}instance_node")}
    for node in nodes:
        transforms = [local_name(child) for child in node if local_name(child) in _TRANSFORMS]
        # Some importers read one matrix of a node and ignore its other transforms, so those get a parent too.
        if node.get("id") in pinned or transforms not in ([], ["matrix"]):
            parent = node.makeelement(node.tag)
            node.addprevious(parent)
            parent.append(node)
            parent.tail, node.tail = node.tail, None
            node = parent
        _premultiply(node, job.move.matrix)
    for image in root.iter("{*}image"):
        for link in image.iter("{*}init_from", "{*}ref"):
            name = unquote((link.text or "").strip()).removeprefix("file://")
            if name and "://" not in name and not name.startswith("data:") and (carried := job.carry(name)) != name:
                link.text = quote(Path(carried).as_posix())
    tree = root.getroottree()
    return etree.tostring(tree, encoding="utf-8", xml_declaration=True) + b"\n"


def _add_scene(root: Element) -> Element:
    """A node to hold the pose, in a file that has only geometry."""

    def add(parent: Element, name: str, **attributes: str) -> Element:
        return etree.SubElement(parent, root.tag.removesuffix("COLLADA") + name, attributes)

    for empty in root.findall("{*}scene"):
        root.remove(empty)
    node = add(add(add(root, "library_visual_scenes"), "visual_scene", id="posed-scene"), "node")
    for number, geometry in enumerate(root.iterfind("{*}library_geometries/{*}geometry")):
        geometry.set("id", geometry.get("id") or f"posed-geometry-{number}")
        add(node, "instance_geometry", url="#" + geometry.get("id"))
    add(add(root, "scene"), "instance_visual_scene", url="#posed-scene")
    root.extend(root.findall("{*}extra"))  # which the schema puts last
    return node


def _premultiply(node: Element, motion: Floats) -> None:
    matrix = node.find("{*}matrix")
    if matrix is None:
        matrix = node.makeelement(node.tag.removesuffix("node") + "matrix")
        node.insert(0 if (asset := node.find("{*}asset")) is None else node.index(asset) + 1, matrix)
    else:
        written = "".join(matrix.xpath("text()")).replace(",", ".")
        motion = motion @ np.array(written.split(), float).reshape(4, 4)
        del matrix[:]
    matrix.text = " ".join(map(repr, motion.ravel().tolist()))


def survey_dae(job: Job, model: Model) -> None:
    root = parse_xml(job.source.read_bytes())
    tags = set(map(local_name, root.iter()))
    inputs = {item.get("semantic") for item in root.iter("{*}input")}
    sizes = {size for counts in root.iterfind(".//{*}polylist/{*}vcount") for size in (counts.text or "").split()}
    model.has(
        {
            POLYGONS: sizes - {"3"} or "polygons" in tags,
            MATERIALS: "material" in tags,
            TEXTURES: "image" in tags,
            UVS: "TEXCOORD" in inputs,
            NORMALS: "NORMAL" in inputs,
            COLOURS: "COLOR" in inputs,
            ANIMATIONS: tags & {"animation", "controller"},
            CAMERAS: tags & {"camera", "light"},
            COMMENTS: tags & {"author", "comments", "copyright"},
        }
    )
