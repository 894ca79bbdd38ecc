"""Saving a model with other inertials, and all else as it was."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np

from inertia.base.errors import InertiaError, naming
from inertia.base.results import counted
from inertia.export.loadable import rounded, rounded_tensor
from inertia.formats.files import UNMARKED, StrPath, check_outputs, path_from, writing
from inertia.robots.audit import Auditor
from inertia.robots.findings import Audit, Change
from inertia.robots.formats.read import is_xacro, read_model
from inertia.robots.meshes import Meshes, local_path
from inertia.robots.model import Inertial, Link, RobotModel, path_at

INLINED = "Bodies in included files were changed, so the output has those files' text in place of <include>."


def check_output(path: StrPath, output: StrPath) -> None:
    check_outputs(output, inputs=[path])
    if is_xacro(Path(output)):
        raise InertiaError(f"{output}: the output has its macros expanded; end its name in .urdf")


def change(model: RobotModel, link: Link, inertial: Inertial, how: str) -> Change:
    """Edit the model's document. New numbers are rounded, but never over the triangle inequality."""
    if link.node is None:
        if link.file:
            raise InertiaError(f"it comes from the included file {link.file}; change that file first")
        raise InertiaError("it is one of several copies, or its <inertial> is in a <frame>; edit that yourself")
    old = link.inertial
    inertial = inertial.with_center(rounded(inertial.center, 1e-14, old.center if old else None))
    if not old or not np.array_equal(old.written, inertial.written):
        inertial = replace(inertial, written=rounded_tensor(inertial.written, old.written if old else None))
    model.write(link, inertial)
    return Change(link.name, how, _values(old) if old else None, _values(inertial))


def _values(inertial: Inertial) -> dict[str, Any]:
    return {"mass": inertial.mass, "center_of_mass": inertial.center, "tensor": inertial.tensor}


def save(
    model: RobotModel, output: StrPath, overwrite: bool, check: Callable[[RobotModel], None] | None = None
) -> tuple[Audit, list[str]]:
    """The audit of what was written, and notes on its paths. A file that does not read back is not kept.

    `check` is given the model that was read back, and may refuse it too.
    """
    meshes, output = model.meshes, Path(output)
    packages = {**meshes.found_packages, **meshes.given}
    with naming(model.document.path):
        is_beside = output.parent.resolve() == meshes.folder
        inputs = model.files()
        notes = [] if is_beside else _relocate(model, output)
    with writing(output, UNMARKED, inputs=inputs, overwrite=overwrite) as scratch:
        scratch.write_bytes(model.document.edited())
        written = read_model(scratch, packages)
        if check:
            check(written)
        written.meshes.read |= meshes.read
        after = Auditor(written).audit()
    return replace(after, path=str(output)), notes


def _relocate(model: RobotModel, output: Path) -> list[str]:
    """Keep relative paths leading to the same files, and say what was done and what could not be."""
    document, meshes, notes, moved = model.document, model.meshes, [], 0
    for node, attribute in model.paths():
        name = path_at(node, attribute)
        is_folder = bool(attribute and attribute.endswith("dir"))
        if (name or is_folder) and (path := local_path(name)) and not path.anchor:
            new = path_from(output.parent, meshes.folder / path)
            new = "file://" + quote(new, "/:") if name.startswith("file:") else new
            document.set(node, {attribute: new}) if attribute else document.set_text(node, new)
            moved += 1
    if moved:
        notes.append(
            f"It is in another folder, so {counted(moved, 'relative path')} changed to lead to the same files."
        )
    from_output = Meshes(output, {})
    lost = [name for name, filename in meshes.package_files.items() if not from_output.locate(filename)]
    if lost:
        options = " ".join(f"--package {name}={meshes.found_packages[name]}" for name in lost)
        notes.append(f"Its package:// paths are unchanged, and are not found from there; audit it with {options}")
    return notes
