"""COLLADA's skins and morphs, in the pose that the file stores."""

from collections.abc import Callable

import numpy as np

from inertia.base.arrays import Floats
from inertia.formats.meshes.dae.primitives import Library, child, fault, indices, inputs, numbers_in
from inertia.formats.meshes.scene_graph import affine, skinned
from inertia.formats.source import quoted
from inertia.formats.xml_tree import Element

MAX_CONTROLLERS = 8  # on one geometry; a skin over a morph is the most that is usual


def controller_chain(library: Library, instance: Element) -> tuple[Element, list[Element]]:
    """The geometry under an <instance_controller>, and its skins and morphs, the innermost first."""
    target, chain = library.follow(instance, "url", "controller"), list[Element]()
    while target.tag.endswith("controller"):
        if len(chain) == MAX_CONTROLLERS:
            raise fault(target, "controls itself, in a cycle")
        morph = target.find("{*}morph")
        chain.insert(0, child(target, "skin") if morph is None else morph)
        target = library.follow(chain[0], "source", "geometry", "controller")
    return target, chain


def morphed(library: Library, morph: Element, vertices: Floats) -> Floats:
    targets = child(morph, "targets")
    names = _names(_source(library, targets, "MORPH_TARGET"))
    weights = library.rows(_source(library, targets, "MORPH_WEIGHT"), 1)[:, 0]
    if len(names) != len(weights):
        raise fault(morph, "has not one weight for each target")
    result = vertices * (1 if morph.get("method") == "RELATIVE" else 1 - weights.sum())
    for name, weight in zip(names, weights, strict=True):
        if weight:
            shapes = [
                library.positions(child(child(found, "mesh"), "vertices")) for found in library.find(name, "geometry")
            ]
            if [shape.shape for shape in shapes] != [vertices.shape]:
                raise fault(morph, f"has a target {quoted(name)} that is missing or does not fit")
            result = result + weight * shapes[0]
    return result


def posed(
    library: Library, skin: Element, instance: Element, vertices: Floats, world: Callable[[Element], Floats]
) -> Floats:
    """The vertices in the scene's coordinates. `world` gives a node's transform into those."""
    joints, table = child(skin, "joints"), child(skin, "vertex_weights")
    names = _names(_source(library, joints, "JOINT"))
    unbind = dict(zip(names, library.rows(_source(library, joints, "INV_BIND_MATRIX"), 16), strict=False))
    skeletons = [
        root for url in instance.iterfind("{*}skeleton") for root in library.find((url.text or "").strip(), "node")
    ]
    nodes: dict[str, Element] = {}
    for key in ("sid", "id", "name"):
        for root in (*skeletons, instance.getroottree().getroot()):
            nodes = {node.get(key): node for node in root.iter("{*}node")} | nodes
    matrices = []
    for name in _names(_source(library, table, "JOINT")):
        if name not in nodes or name not in unbind:
            raise fault(skin, f"uses the joint {quoted(name)}, which is not there")
        matrices.append(world(nodes[name]) @ unbind[name].reshape(4, 4))
    matrices.append(np.eye(4))  # joint -1 is the bind shape itself
    shape = skin.find("{*}bind_shape_matrix")
    bind = np.eye(4) if shape is None else affine(numbers_in(shape, count=16).reshape(4, 4))
    sizes = numbers_in(child(table, "vcount"), int, count=len(vertices))
    used, places = (indices(table, child(table, "v"), semantic) for semantic in ("JOINT", "WEIGHT"))
    weights = library.rows(_source(library, table, "WEIGHT"), 1)[:, 0]
    if (
        ((sizes < 0) | (sizes > len(used))).any()
        or sizes.sum() != len(used)
        or not np.isin(places, range(len(weights))).all()
    ):
        raise fault(table, "has indices that do not match its counts")
    owners = np.repeat(np.arange(len(vertices)), sizes)
    return skinned(
        vertices, np.array(matrices) @ bind, owners, np.where(used == -1, len(matrices) - 1, used), weights[places]
    )


def _source(library: Library, owner: Element, semantic: str) -> Element:
    return library.follow(inputs(owner, semantic), "source", "source")


def _names(source: Element) -> list[str]:
    return "".join(
        array.text or "" for array in source.iter("{*}Name_array", "{*}IDREF_array", "{*}SIDREF_array")
    ).split()
