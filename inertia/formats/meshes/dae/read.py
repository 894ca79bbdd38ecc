"""COLLADA. pycollada rounds to single precision, and drops holes and the nodes whose material is missing."""

import math
from dataclasses import replace
from functools import cache, partial, reduce
from pathlib import Path

import numpy as np

from inertia.base.arrays import Floats
from inertia.base.errors import InertiaError
from inertia.formats.meshes.dae.controllers import controller_chain, morphed, posed
from inertia.formats.meshes.dae.primitives import LINES, SURFACES, Library, child, faces_of, fault, inputs, numbers_in
from inertia.formats.meshes.scene_graph import (
    LazyTriangles,
    SceneNode,
    affine,
    expand,
    rotation_matrices,
    scene_surface,
)
from inertia.formats.source import quoted
from inertia.formats.xml_tree import Element, local_name, parse_xml
from inertia.geometry.surface import Surface
from inertia.geometry.triangles import Triangles


def read_dae(path: Path) -> Surface:
    """The visual scene as it stands before any animation. Coordinates stay as they are, whatever the up axis."""
    root = parse_xml(path.read_bytes(), keep_comments=False)
    if local_name(root) != "COLLADA":
        raise InertiaError("this XML is not COLLADA; export it again")
    scene = _Scene(root)
    surface = scene_surface(expand(scene.roots(), scene.node), _only_unit(root), scene.left_out)
    return replace(surface, is_y_up=root.findtext("{*}asset/{*}up_axis", "Y_UP").strip() == "Y_UP")


class _Scene:
    def __init__(self, root: Element) -> None:
        self.root, self.library = root, Library(root)
        self.left_out: list[str] = []
        self._shapes: dict[Element, list[tuple[Element, LazyTriangles]]] = {}
        self._positions, self._transform = cache(self.library.positions), cache(_local_transform)

    def roots(self) -> list[Element]:
        scenes = self.root.findall("{*}library_visual_scenes/{*}visual_scene")
        self.left_out += ["other scenes"] * (len(scenes) - 1)
        chosen = self.root.find("{*}scene/{*}instance_visual_scene")
        if chosen is not None and len(scenes) != 1:
            scenes = [self.library.follow(chosen, "url", "visual_scene")]
        if not scenes:
            return self.root.findall("{*}library_geometries/{*}geometry")
        return scenes[0].findall("{*}node")

    def node(self, element: Element) -> SceneNode:
        if local_name(element) == "geometry":
            return SceneNode(shapes=[shape for _, shape in self._shapes_of(element)])
        instances = element.iterchildren("{*}instance_geometry", "{*}instance_controller")
        shared = [self.library.follow(link, "url", "node") for link in element.iterfind("{*}instance_node")]
        shapes = [shape for instance in instances for shape in self._placed(instance)]
        children = element.findall("{*}node") + shared
        if not shapes and not children:  # a camera or a light, whose transform may be anything
            return SceneNode()
        return SceneNode((element.get("name") or element.get("id"),), _local_transform(element), shapes, children)

    def _placed(self, instance: Element) -> list[LazyTriangles]:
        if local_name(instance) == "instance_geometry":
            geometry, chain = self.library.follow(instance, "url", "geometry"), list[Element]()
        else:
            geometry, chain = controller_chain(self.library, instance)
        targets = {link.get("symbol"): link.get("target", "") for link in instance.iter("{*}instance_material")}
        shapes, deformed = [], list[Floats]()

        def deformed_triangles(shape: LazyTriangles) -> Triangles:
            vertices, faces = shape.build()
            if not deformed:
                for controller in chain:
                    if local_name(controller) == "morph":
                        vertices = morphed(self.library, controller, vertices)
                    else:
                        vertices = posed(self.library, controller, instance, vertices, self._world)
                deformed.append(vertices)
            return Triangles(deformed[0], faces)

        for primitive, shape in self._shapes_of(geometry):
            materials = self.library.find(targets.get(primitive.get("material"), ""), "material")
            names = [material.get("name") or material.get("id") for material in materials] or [
                primitive.get("material")
            ]
            shapes.append(
                replace(
                    shape,
                    names=(*shape.names, *names),
                    build=partial(deformed_triangles, shape) if chain else shape.build,
                    in_world=any(local_name(controller) == "skin" for controller in chain),
                )
            )
        return shapes

    def _shapes_of(self, geometry: Element) -> list[tuple[Element, LazyTriangles]]:
        if geometry not in self._shapes:
            for other in geometry.iterchildren("{*}brep", "{*}convex_mesh"):
                raise fault(other, "is not supported", "export the model as polygons")
            shapes = self._shapes[geometry] = []
            if geometry.find("{*}spline") is not None:
                self.left_out.append("splines")
                return shapes
            for primitive in child(geometry, "mesh"):
                if local_name(primitive) in LINES:
                    self.left_out.append("sets of lines")
                elif local_name(primitive) in SURFACES:
                    vertices = self._vertices(primitive)
                    faces = faces_of(primitive, vertices)
                    name = geometry.get("name") or geometry.get("id")
                    if len(faces):
                        shapes.append(
                            (primitive, LazyTriangles(len(faces), partial(Triangles, vertices, faces), (name,)))
                        )
        return self._shapes[geometry]

    def _vertices(self, primitive: Element) -> Floats:
        own = primitive.getparent().findall("{*}vertices")
        vertices = own[0] if len(own) == 1 else self.library.follow(inputs(primitive, "VERTEX"), "source", "vertices")
        return self._positions(vertices)

    def _world(self, node: Element) -> Floats:
        return reduce(np.matmul, map(self._transform, reversed([node, *node.iterancestors("{*}node")])))


def _only_unit(root: Element) -> float:
    """Programs disagree on what a unit inside the document does, and most ignore it."""
    metres = _metres(root.find("{*}asset/{*}unit"))
    for library in root.iterchildren("{*}library_visual_scenes", "{*}library_nodes", "{*}library_geometries"):
        for unit in library.iterfind(".//{*}asset/{*}unit"):
            if not math.isclose(_metres(unit), metres, rel_tol=1e-6):
                raise fault(unit, "differs from the file's own, which is not supported", "export it in one unit")
    return metres


def _metres(unit: Element | None) -> float:
    text = "1" if unit is None else unit.get("meter", "1")
    try:
        metres = float(text.replace(",", "."))
    except ValueError:
        metres = math.nan
    if not 0 < metres < math.inf:
        raise fault(unit, f"is {quoted(text)} metres, which is no length")
    return metres


def _local_transform(node: Element) -> Floats:
    transform = np.eye(4)
    for element in node:
        kind, step = local_name(element), np.eye(4)
        if kind == "matrix":
            step = numbers_in(element, count=16).reshape(4, 4)
        elif kind == "translate":
            step[:3, 3] = numbers_in(element, count=3)
        elif kind == "scale":
            step[:3, :3] *= numbers_in(element, count=3)
        elif kind == "rotate":
            axis, degrees = np.split(numbers_in(element, count=4), [3])
            if any(axis):
                half = np.radians(degrees) / 2
                step[:3, :3] = rotation_matrices(np.append(axis * np.sin(half), np.linalg.norm(axis) * np.cos(half)))
        elif kind == "lookat":
            eye, interest, up = numbers_in(element, count=9).reshape(3, 3)
            back = eye - interest
            axes = np.array([np.cross(up, back), np.cross(back, np.cross(up, back)), back])
            step[:3] = np.column_stack([*(axes / np.linalg.norm(axes, axis=1, keepdims=True)), eye])
        elif kind == "skew":
            if numbers_in(element, count=7)[0]:
                raise fault(element, "is not supported", "export transforms as matrices")
        else:
            continue
        transform = transform @ step
    return affine(transform)
