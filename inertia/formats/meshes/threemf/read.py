"""3MF, with the production extension and slicers' projects. trimesh drops items, and weighs modifiers as material."""

from functools import cache, partial
from itertools import chain, repeat
from pathlib import Path
from typing import NamedTuple

import numpy as np

from inertia.base.errors import InertiaError, naming
from inertia.formats.meshes.scene_graph import LazyTriangles, SceneNode, expand, scene_surface
from inertia.formats.meshes.threemf.model import ModelObject, ModelPart, Placing, identifier, matrix_of, unsupported
from inertia.formats.meshes.threemf.package import Package, open_package, part_key
from inertia.formats.source import quoted
from inertia.formats.xml_tree import Element
from inertia.geometry.surface import Surface
from inertia.geometry.triangles import Triangles

PRUSA_SETTINGS, BAMBU_SETTINGS = "Metadata/Slic3r_PE_model.config", "Metadata/model_settings.config"
MATERIAL_ROLES = ("ModelPart", "normal_part")
MODIFIER_ROLES = (
    *("ParameterModifier", "SupportEnforcer", "SupportBlocker"),
    *("modifier_part", "support_enforcer", "support_blocker"),
)
CURA_MODIFIERS = ("cura:infill_mesh", "cura:cutting_mesh", "cura:anti_overhang_mesh", "cura:support_mesh")
NOT_MATERIAL = {"support": "supports", "solidsupport": "supports", "other": 'objects of type "other"'}


class _Use(NamedTuple):
    """A placing, with the part that it is written in."""

    part: str
    placing: Placing


class _Object(NamedTuple):
    part: str
    number: str


def read_3mf(path: Path) -> Surface:
    """What the build would print, without supports."""
    with open_package(path) as package:
        build = _Build(package)
        model = build.model(build.root)
        if not model.items:
            raise InertiaError("its build is empty, so it has no triangles; put the objects on the plate and save it")
        instances = expand([_Use(build.root, item) for item in model.items], build.node)
        return scene_surface(instances, model.metres_per_unit, build.left_out)


class _Build:
    def __init__(self, package: Package) -> None:
        self.package = package
        self.root = part_key(package.root_model())
        self.left_out: list[str] = []
        self.model = cache(self._read_model)
        self._settings = {
            _Object(self.root, identifier(element.get("id", ""))): element
            for name in (PRUSA_SETTINGS, BAMBU_SETTINGS)
            if name in package
            for element in package.settings(name).iterfind("object")
        }

    def _read_model(self, part: str) -> ModelPart:
        name = self.package.entry(part).filename
        with naming(name if name.isprintable() else quoted(name)):
            return ModelPart(self.package.blocks(part))

    def node(self, key: _Use | _Object) -> SceneNode:
        if isinstance(key, _Object):
            return self._object_node(key)
        if not key.placing.printable:
            self.left_out.append("items marked as not printable")
            return SceneNode()
        part = part_key(key.placing.path) if key.placing.path else key.part
        scale = self.model(part).metres_per_unit / self.model(key.part).metres_per_unit
        transform = matrix_of(key.placing.transform) * (scale, scale, scale, 1)
        return SceneNode((key.placing.name,), transform, children=[_Object(part, key.placing.target)])

    def _object_node(self, key: _Object) -> SceneNode:
        model = self.model(key.part)
        if key.number not in model.objects:
            raise InertiaError(f"the object {quoted(key.number)} is used but is not there; export the file again")
        source, settings = model.objects[key.number], self._settings.get(key)
        if any(source.metadata.get(name, "").lower() == "true" for name in CURA_MODIFIERS):
            self.left_out.append("slicer modifiers")
            return SceneNode()
        if not source.components and source.attributes.get("type") in NOT_MATERIAL:
            self.left_out.append(NOT_MATERIAL[source.attributes["type"]])
            return SceneNode()
        if source.unsupported:
            raise unsupported(source.unsupported)
        names = (source.attributes.get("name"), _setting(settings, "name"), source.attributes.get("partnumber"))
        names_or_number = names if any(names) else (f"object {key.number}",)
        children = [
            _Use(key.part, component._replace(name=_setting(part, "name")))
            for component, part in zip(source.components, _parts(source, settings), strict=True)
            if part is None or self._is_material(part)
        ]
        shapes = self._shapes(source, settings, (*names_or_number, _material(model, source)))
        return SceneNode(names_or_number if children else (), shapes=shapes, children=children)

    def _shapes(
        self, source: ModelObject, settings: Element | None, names: tuple[str | None, ...]
    ) -> list[LazyTriangles]:
        """PrusaSlicer keeps an object's volumes in one mesh, and their ranges of triangles in its settings."""
        size = len(source.corners) // 3
        volumes = [] if settings is None or not size else settings.findall("volume")
        if not volumes:
            return [LazyTriangles(size, partial(_triangles, source, slice(None)), names)] if size else []
        shapes, end = [], 0
        for volume in volumes:
            first, last = (_index(volume.get(name, "")) for name in ("firstid", "lastid"))
            if first != end or not first <= last < size or (volume is volumes[-1] and last != size - 1):
                raise InertiaError("the slicer's volumes do not match the mesh; save it again from the slicer")
            end = last + 1
            if self._is_material(volume):
                build = partial(_triangles, source, slice(first, end))
                shapes.append(LazyTriangles(end - first, build, (_setting(volume, "name"), *names)))
        return shapes

    def _is_material(self, volume: Element) -> bool:
        older = "ParameterModifier" if _setting(volume, "modifier") == "1" else "ModelPart"
        role = volume.get("subtype") or _setting(volume, "volume_type") or older
        if role in MODIFIER_ROLES:
            self.left_out.append("slicer modifiers")
        elif role not in MATERIAL_ROLES:
            kind = "negative parts" if "negative" in role.lower() else f"parts of type {quoted(role)}"
            raise InertiaError(f"a slicer's {kind} are not supported; export from it as STL, with them cut out")
        return role in MATERIAL_ROLES


def _parts(source: ModelObject, settings: Element | None) -> list[Element | None]:
    """Bambu Studio's settings for each component. Parts that share a mesh have one id, and are told apart by order."""
    by_id: dict[str, list[Element]] = {}
    for part in () if settings is None else settings.iterfind("part"):
        by_id.setdefault(identifier(part.get("id", "")), []).append(part)
    queues = {number: chain(parts, repeat(parts[0])) for number, parts in by_id.items()}
    return [next(queues[placing.target]) if placing.target in queues else None for placing in source.components]


def _triangles(source: ModelObject, rows: slice) -> Triangles:
    faces = np.frombuffer(source.corners, np.intc).reshape(-1, 3)[rows]
    return Triangles(np.frombuffer(source.coordinates).reshape(-1, 3), faces)


def _setting(element: Element | None, key: str) -> str | None:
    found = None if element is None else element.find(f"metadata[@key='{key}']")
    return None if found is None else found.get("value")


def _material(model: ModelPart, source: ModelObject) -> str | None:
    names = model.materials.get(identifier(source.attributes.get("pid", "")), [])
    index = _index(source.attributes.get("pindex", "0"))
    return names[index] if 0 <= index < len(names) else None


def _index(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 12 else -1
