"""Writing 3MF."""

import io
import re
import zipfile
from collections.abc import Iterable
from html import escape, unescape

import numpy as np

from inertia.base.arrays import Floats, Ints
from inertia.base.results import counted
from inertia.formats.decoding import editable
from inertia.formats.meshes.threemf.model import matrix_of
from inertia.formats.meshes.threemf.package import open_package
from inertia.formats.moving.job import Job
from inertia.formats.moving.model import (
    COMMENTS,
    MATERIALS,
    PARTS,
    PRINT_SETTINGS,
    TEXTURES,
    Model,
    length_name,
)
from inertia.formats.moving.text import rows_text, spliced
from inertia.geometry.integrals import vector_areas
from inertia.geometry.topology import is_closed, without_collapsed
from inertia.geometry.triangles import Triangles, weld

UNIT_NAMES = {"um": "micron", "mm": "millimeter", "cm": "centimeter", "in": "inch", "ft": "foot", "m": "meter"}
CANCELLED = 1e-12  # of the volume's terms: what rounding leaves of a two-sided sheet, which encloses none

# A tree of the whole model would take many times its size, and only the build's items change.
_BUILD_TAGS = re.compile(
    rb"""<!--.*?-->|<!\[CDATA\[.*?]]>|<(/?)(?:[\w.-]+:)?(build|item)(?=[\s/>])(?:[^>"']|"[^"]*"|'[^']*')*+>""", re.S
)
_ATTRIBUTE = re.compile(rb"""([^\s=<]+)\s*=\s*(["'])(.*?)\2""", re.S)
_SCHEMAS = "http://schemas.openxmlformats.org/package/2006"
_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
_FIXED_PARTS = {
    "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/content-types">'
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    '<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/></Types>',
    "_rels/.rels": f'<Relationships xmlns="{_SCHEMAS}/relationships"><Relationship Id="model" '
    'Target="/3D/3dmodel.model" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>',
}


def move_3mf(job: Job) -> bytes:
    with open_package(job.source) as package:
        root = package.entry(package.root_model()).filename
        parts = {name: package.read(name) for name in package.archive.namelist()}
    text, restore = editable(parts[root])
    edits, in_build = [], False
    for tag in _BUILD_TAGS.finditer(text):
        if tag[2] == b"build":
            in_build = not tag[1]
        elif in_build and tag[2] and not tag[1]:
            edits.append((*tag.span(), _moved_item(tag[0], job.move.matrix)))
    parts[root] = restore(spliced(text, edits))
    if any("thumbnail" in name.lower() or re.match(r"metadata/.*\.(png|gcode)$", name, re.I) for name in parts):
        job.notes.append("its preview pictures, and any G-code, still have the old pose")
    if b"slicestackid" in text:
        job.notes.append("its slices turn with the object, and printers need them level; slice it again")
    return _zipped(parts.items())


def _moved_item(tag: bytes, motion: Floats) -> bytes:
    old = next((match for match in _ATTRIBUTE.finditer(tag) if match[1] == b"transform"), None)
    placing = matrix_of(unescape(old[3].decode()).strip() if old else None)
    numbers = " ".join(map(repr, (motion @ placing)[:3].T.ravel().tolist())).encode()
    if old:
        return spliced(tag, [(*old.span(3), numbers)])
    end = len(tag.removesuffix(b">").removesuffix(b"/").rstrip())
    return spliced(tag, [(end, end, b' transform="%s"' % numbers)])


def _zipped(parts: Iterable[tuple[str, bytes]]) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in parts:
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, 3)
    return file.getvalue()


def survey_3mf(job: Job, model: Model) -> None:
    signs = {
        MATERIALS: rb"basematerials|colorgroup|paint_color|mmu_segmentation",
        TEXTURES: rb"texture2d",
        COMMENTS: rb"<metadata",
        PRINT_SETTINGS: rb"slicestack",
        "beam lattices": rb"beamlattice\s",
    }
    with open_package(job.source) as package:
        for name in package.archive.namelist():
            if name.lower().endswith(".model"):
                text = package.read(name)
                model.has({feature: re.search(sign, text) for feature, sign in signs.items()})
            model.has({PRINT_SETTINGS: name.lower().endswith((".config", ".gcode"))})


def encode_3mf(job: Job, model: Model) -> bytes:
    assert model.metres_per_unit
    unit, vertices = UNIT_NAMES.get(length_name(model.metres_per_unit)), model.vertices
    if unit is None:
        unit, vertices = "millimeter", vertices * (model.metres_per_unit * 1000)
        job.notes.append("3MF does not have the source's unit, so the numbers were converted to mm")
    objects = [(name, _mesh(vertices, faces)) for name, faces in model.parts()]
    solids = [_is_solid(mesh) for _, mesh in objects]
    if len(objects) > 1 and not all(solids):
        objects = [("", _mesh(vertices, model.faces))]
        solids = [_is_solid(objects[0][1])]
        job.notes.append(f"{PARTS} were merged, as each object in 3MF must be a solid by itself")
    if not all(solids):
        job.notes.append("3MF expects a closed surface that faces outwards; this is not one, so a slicer may repair it")
    if lost := len(model.faces) - sum(len(mesh.faces) for _, mesh in objects):
        job.notes.append(f"3MF cannot hold: {counted(lost, 'triangle')} with two corners at one point")
    namespace = "http://schemas.microsoft.com/3dmanufacturing/core/2015/02"
    text = [f'{_DECLARATION}<model unit="{unit}" xmlns="{namespace}">\n<resources>\n'.encode()]
    for number, (name, (own, faces)) in enumerate(objects, 1):
        named = f' name="{escape(name)}"' if name else ""
        text += [
            f'<object id="{number}" type="model"{named}><mesh><vertices>\n'.encode(),
            rows_text('<vertex x="%r" y="%r" z="%r"/>\n', own),
            b"</vertices><triangles>\n",
            rows_text('<triangle v1="%d" v2="%d" v3="%d"/>\n', faces),
            b"</triangles></mesh></object>\n",
        ]
    items = b"".join(b'<item objectid="%d"/>\n' % (index + 1) for index in range(len(objects)))
    text.append(b"</resources>\n<build>\n%s</build>\n</model>\n" % items)
    fixed = [(name, (_DECLARATION + content).encode()) for name, content in _FIXED_PARTS.items()]
    return _zipped([*fixed, ("3D/3dmodel.model", b"".join(text))])


def _mesh(vertices: Floats, faces: Ints) -> Triangles:
    """In 3MF, triangles meet only where they share indices, and each has three different ones."""
    vertices, faces = weld(*Triangles(vertices, faces).compact())
    return Triangles(vertices, without_collapsed(faces))


def _is_solid(mesh: Triangles) -> bool:
    vertices, faces = mesh
    cones = np.vecdot(vertices[faces[:, 0]] - vertices[0], vector_areas(vertices, faces))
    return bool(cones.sum() > CANCELLED * np.abs(cones).sum()) and is_closed(vertices, faces)
