"""STEP, tessellated by OpenCASCADE through cascadio, more finely until the mass properties settle."""

import math
import re
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from inertia.base.arrays import Floats
from inertia.base.errors import InertiaError, require_extra
from inertia.formats.decoding import as_utf8
from inertia.formats.meshes.gltf.container import unpack_gltf
from inertia.formats.meshes.gltf.data import GltfData
from inertia.formats.meshes.gltf.read import TRIANGLES, GltfScene
from inertia.formats.meshes.scene_graph import scene_surface
from inertia.formats.meshes.step.text import StepText
from inertia.geometry.scene import Instance
from inertia.geometry.surface import Surface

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
        try:
            run = subprocess.run(
                [sys.executable, "-c", _TESSELLATE, *arguments],
                input=data,
                capture_output=True,
                cwd=folder,
                timeout=SECONDS_LIMIT,
            )
        except subprocess.TimeoutExpired as error:
            raise InertiaError(
                f"tessellating it takes more than the limit of {SECONDS_LIMIT} s; export a mesh from the CAD program"
            ) from error
        if failure := re.search(rb"^(?:Import|ModuleNotFound)Error: ([ -~]*)", run.stderr, re.M):
            raise InertiaError(f"cascadio does not load ({failure[1].decode()}); install it again")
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
    """The area, the volume and the principal moments, by tetrahedra: enough to see how fast they change."""
    low, high = surface.vertices.min(axis=0).astype(float), surface.vertices.max(axis=0)
    a, b, c = (surface.vertices - (low + high) / 2)[surface.faces.T]
    normals = np.cross(b - a, c - a)
    volumes = np.einsum("ij,ij->i", a, normals) / 6
    second = sum((volumes * corner.T) @ corner for corner in (a, b, c, a + b + c)) / 20
    moments = np.linalg.eigvalsh(np.trace(second) * np.eye(3) - second)
    area = np.linalg.norm(normals, axis=1).sum() / 2
    floor = 1e-6 * area * (high - low).max() ** np.array([0, 1, 3, 3, 3])  # a flat sheet has no volume to settle
    return np.abs([area, volumes.sum(), *moments]) + floor + 1e-300
