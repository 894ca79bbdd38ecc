"""From a file to a simulator's text."""

import os
from pathlib import Path
from typing import Any

from inertia.bodies.mesh import Mesh
from inertia.errors import InertiaError, naming
from inertia.files import StrPath
from inertia.formats.inertials import to_mjcf, to_sdf, to_urdf, to_usd
from inertia.formats.load import load
from inertia.formats.loadable import has_thickness

WRITERS: dict[str, Any] = {"urdf": to_urdf, "sdf": to_sdf, "mjcf": to_mjcf, "usd": to_usd}
FORMAT_OF_SUFFIX = {".urdf": "urdf", ".sdf": "sdf", ".mjcf": "mjcf", ".usd": "usd", ".usda": "usd"}
MOST_STL_FACES = 200_000  # MuJoCo's limit


def chosen_format(name: str | None, output: StrPath | None) -> str:
    """The format with this name, or the one that the output's suffix stands for."""
    suffix = Path(output or "").suffix.lower()
    if suffix in (".usdc", ".usdz"):
        raise InertiaError(f"{output}: USD is written as text; end the name in .usda or .usd")
    implied = FORMAT_OF_SUFFIX.get(suffix)
    chosen = implied if name is None else {"mujoco": "mjcf", "usda": "usd"}.get(name.lower(), name.lower())
    if chosen is None or chosen not in WRITERS:
        problem = "no format is given" if name is None else f"unknown format {name!r}"
        raise InertiaError(f'{problem}; give `to="urdf"` (or sdf, mjcf, usd)')
    if implied not in (None, chosen):
        raise InertiaError(f"{output}: this name is for {implied}, not {chosen}; change one or the other")
    return chosen


def export_file(
    path: StrPath, to: str, *, whole: bool, name: str | None, folder: StrPath | None, **options: Any
) -> tuple[str, list[str]]:
    """The text, and notes on what was assumed. `folder` is where the text will be saved, if that is known."""
    body = load(path, **options)
    arguments: dict[str, Any] = {"whole": whole, "name": Path(path).stem if name is None else name}
    notes = [*body.notes, *(repair.description for repair in getattr(body, "repairs", ()))]
    if whole and to in ("urdf", "sdf") and isinstance(body, Mesh):
        if _simulators_read(Path(path), body):
            arguments |= {"mesh": path_from(folder, Path(path)), "mesh_scale": body.scale}
        else:
            notes.append(
                "the model shows the equivalent box and does not collide, as not every simulator reads this mesh; "
                f"to use the mesh, save it as OBJ or as binary STL of up to {MOST_STL_FACES:,} triangles"
            )
    with naming(path):
        return WRITERS[to](body, **arguments), notes


def path_from(folder: StrPath | None, file: Path) -> str:
    """The file's path from the folder, or its absolute path if there is no folder or no way from it."""
    target = file.parent.resolve() / file.name
    if folder is None or Path(folder).resolve().drive != target.drive:
        return target.as_posix()
    return Path(os.path.relpath(target, Path(folder).resolve())).as_posix()


def _simulators_read(path: Path, mesh: Mesh) -> bool:
    count, suffix = len(mesh.faces), path.suffix.lower()
    binary_stl = suffix == ".stl" and path.stat().st_size == 84 + 50 * count and count <= MOST_STL_FACES
    return (binary_stl or suffix == ".obj") and count >= 4 and has_thickness(mesh.positions)
