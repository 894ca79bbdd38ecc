"""STEP, tessellated by OpenCASCADE through cascadio, more finely until the mass properties settle."""

import math
import re
import tempfile
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from inertia.base.arrays import Floats
from inertia.base.errors import InertiaError, require_extra
from inertia.formats.decoding import as_utf8
from inertia.formats.meshes.gltf.data import GltfData, unpack_gltf
from inertia.formats.meshes.gltf.read import TRIANGLES, GltfScene
from inertia.formats.meshes.isolation import run_isolated
from inertia.formats.meshes.scene_graph import LazyTriangles, SceneNode, measure, scene_surface
from inertia.formats.moving.job import Job
from inertia.formats.moving.model import EXACT_SURFACES, FACE_COLOURS, Model
from inertia.formats.source import quoted
from inertia.geometry.integrals import extent_of, integrate
from inertia.geometry.surface import Instance, Surface

# A chord's deflection as a share of its edge, and its angle in radians, at fineness 1. Errors fall as 1 / fineness.
DEFLECTION, ANGLE = 4e-3, 0.2
ACCEPTED_ERROR, AIMED_ERROR = 7.5e-4, 6e-4  # estimates, so both are short of 0.1%
MAX_FINENESS = 1024
SECONDS_LIMIT = 600

# In a process of its own, since OpenCASCADE prints as it goes, and can crash or hang on a damaged file.
_TESSELLATE = """
import pathlib, sys
sys.modules["trimesh"] = None  # optional to cascadio, and most of its time to start
import cascadio
output, deflection, angle, merge = sys.argv[1:]
pathlib.Path(output).write_bytes(cascadio.load(
    sys.stdin.buffer.read(), "step", float(deflection), float(angle),
    tol_relative=True, merge_primitives=merge == "True",
))
"""

PREFIXES = {
    b"$": 1.0,
    b".KILO.": 1e3,
    b".DECI.": 0.1,
    b".CENTI.": 0.01,
    b".MILLI.": 1e-3,
    b".MICRO.": 1e-6,
    b".NANO.": 1e-9,
}
_STRING_OR_COMMENT = re.compile(rb"'[^']*'|/\*.*?(?:\*/|\Z)", re.S)
_REFERENCE = re.compile(rb"#0*(\d+)")


def read_step(path: Path) -> Surface:
    """Every part of the assembly, in the file's own unit."""
    data = as_utf8(path.read_bytes())
    text = StepText(data)
    metres = text.metres_per_unit()
    require_extra("cascadio", "step", "reading STEP")
    by_face = _tessellate(data, 1, merge_faces=False)
    _require_every_face(by_face, len(text.starting(b"ADVANCED_FACE", b"FACE_SURFACE")))
    coarse, step = _measures(_surface(by_face, metres)), 4.0
    fineness = step
    while fineness <= MAX_FINENESS:
        surface = _surface(_tessellate(data, fineness, merge_faces=True), metres)
        fine = _measures(surface)
        error = np.abs(coarse / fine - 1).max() / (step - 1)
        if error <= ACCEPTED_ERROR:
            return surface
        coarse, step = fine, min(max(error / AIMED_ERROR, 2), 8)
        fineness *= step
    raise InertiaError("its tessellation does not settle to 0.1%; export a fine mesh from the CAD program")


def _tessellate(data: bytes, fineness: float, *, merge_faces: bool) -> GltfScene:
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "model.glb")
        arguments = map(str, (output, DEFLECTION / fineness, ANGLE / math.sqrt(fineness), merge_faces))
        too_slow = f"tessellating it takes more than the limit of {SECONDS_LIMIT} s; export a mesh from the CAD program"
        run = run_isolated(
            ["-c", _TESSELLATE, *arguments], "cascadio", SECONDS_LIMIT, too_slow, data=data, folder=folder
        )
        # It goes on after a syntax error, without the records that it could not read.
        if run.returncode or b"ERR StepFile" in run.stdout or not output.stat().st_size:
            raise InertiaError("OpenCASCADE cannot read it, so it is damaged or has no surfaces; export it again")
        return GltfScene(GltfData(*unpack_gltf(output.read_bytes()), Path(folder)))


def _require_every_face(scene: GltfScene, declared: int) -> None:
    meshes = scene.data.document.get("meshes", [])
    faces = (face for mesh in meshes for face in mesh["primitives"] if face.get("mode", TRIANGLES) == TRIANGLES)
    found = len({face["attributes"]["POSITION"] for face in faces})  # each placing of a part lists its faces again
    if found < declared:
        raise InertiaError(
            f"only {found:,} of its {declared:,} faces could be tessellated; "
            "export it again, or export a mesh from the CAD program"
        )


def _surface(scene: GltfScene, metres: float | None) -> Surface:
    scale = 1 / (metres or 1e-3)  # the GLB is in metres, and OpenCASCADE takes a file with no unit for millimetres
    to_own_unit = np.diag([scale, scale, scale, 1])
    instances = [
        replace(part, transform=to_own_unit @ part.transform, names=_own_names(part)) for part in scene.instances()
    ]
    surface = scene_surface(instances, metres, scene.left_out)
    if not np.isfinite(surface.vertices).all():
        raise InertiaError("a coordinate is not finite; export the file again")
    rounding = scale * max(float(np.spacing(np.abs(part.vertices).max())) for part in instances if len(part.faces))
    if rounding > 1e-4 * np.ptp(surface.vertices, axis=0).max():
        raise InertiaError("it is too far from its origin to be tessellated to 0.1%; move it closer, and export it")
    return surface


def _own_names(part: Instance) -> tuple[str, ...]:
    """Without those that OpenCASCADE makes up for colours and for placings that have none."""
    return tuple(name for name in part.names if not re.fullmatch(r"mat_\d+|=>.*|NAUO\d+", name))


def _measures(surface: Surface) -> Floats:
    """The area, the volume and the principal moments about the middle: enough to see how fast they change."""
    vertices, faces = surface.vertices.astype(float), surface.faces.astype(np.int32)
    low, high = vertices.min(axis=0), vertices.max(axis=0)
    extent = replace(extent_of(vertices, faces), center=(low + high) / 2)
    solid = integrate(vertices, faces, extent, solid=True)[0]
    moments = np.linalg.eigvalsh(np.trace(solid.second) * np.eye(3) - solid.second)
    floor = 1e-6 * extent.area * (high - low).max() ** np.array([0, 1, 3, 3, 3])  # a flat sheet has no volume to settle
    return np.abs([extent.area, solid.weight, *moments]) + floor


class StepText:
    """What the text says that the tessellator does not: the unit, and what would be lost without a word.

    `records` holds them by number, without their strings, comments and spaces.
    """

    def __init__(self, data: bytes) -> None:
        text = _STRING_OR_COMMENT.sub(b"", data).translate(None, b" \t\r\n").upper()
        if b"ISO-10303-21;" not in text[:100]:
            raise InertiaError("this is not a STEP file, which starts with ISO-10303-21; export it again")
        if b"END-ISO-10303-21" not in text:
            raise InertiaError("the file is truncated: it has no END-ISO-10303-21; export or download it again")
        self.records: dict[bytes, bytes] = dict(re.findall(rb";#0*(\d+)=([^;]*)", text))
        for number in _REFERENCE.finditer(text, max(text.find(b"DATA;"), 0)):
            if number[1] not in self.records and number[1] != b"0":
                raise InertiaError(f"the record {quoted(b'#' + number[1])} is used but is not there; export it again")
        self._refuse_bad_assemblies()

    def starting(self, *kinds: bytes) -> list[bytes]:
        openings = tuple(kind + b"(" for kind in kinds)
        return [record for record in self.records.values() if record.startswith(openings)]

    def metres_per_unit(self) -> float | None:
        """The length unit of most of its shapes. The tessellator converts the others."""
        contexts = [record for record in self.records.values() if b"GLOBAL_UNIT_ASSIGNED_CONTEXT(" in record]
        units = [number for record in contexts for number in _REFERENCE.findall(record)]
        lengths = [self._metres(unit) for unit in units if b"LENGTH_UNIT(" in self.records.get(unit, b"")]
        return Counter(lengths).most_common(1)[0][0] if lengths else None

    def _metres(self, unit: bytes) -> float:
        factor = 1.0
        for _ in range(8):  # a foot may be given in inches, and those in millimetres
            record = self.records.get(unit, b"")
            if (si := re.search(rb"SI_UNIT\(([^,]*),\.METRE\.", record)) and si[1] in PREFIXES and 0 < factor < 1e30:
                return factor * PREFIXES[si[1]]
            link = re.search(rb"CONVERSION_BASED_UNIT\(,#0*(\d+)", record)
            size = link and re.search(rb"\((\d+\.?\d*(?:E[-+]?\d+)?)\)?,#0*(\d+)", self.records.get(link[1], b""))
            if not size:
                break
            factor, unit = factor * float(size[1]), size[2]
        raise InertiaError("its length unit is damaged or unknown; export it again in millimetres")

    def _refuse_bad_assemblies(self) -> None:
        children = defaultdict(list)
        for record in self.starting(b"NEXT_ASSEMBLY_USAGE_OCCURRENCE"):
            if len(links := _REFERENCE.findall(record)) > 1:
                children[links[0]].append(links[1])
        if children and self.starting(b"DOCUMENT_FILE") and self.starting(b"APPLIED_DOCUMENT_REFERENCE"):
            raise InertiaError("assemblies that refer to other files are not supported; export it as one STEP file")
        part = LazyTriangles(1, NotImplemented)  # only counted, never built
        measure(children, lambda key: SceneNode(children=children.get(key, ())))  # a cycle may have no top
        tops = children.keys() - {child for group in children.values() for child in group}
        measure(tops, lambda key: SceneNode(children=children[key]) if key in children else SceneNode(shapes=[part]))


def survey_step(job: Job, model: Model) -> None:
    model.has({EXACT_SURFACES: True, FACE_COLOURS: b"STYLED_ITEM" in job.source.read_bytes()})
