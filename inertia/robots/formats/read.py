"""From a robot's file to its model. The first tag gives the format."""

import re
from collections.abc import Mapping
from pathlib import Path

from inertia.base.errors import InertiaError, naming
from inertia.formats.files import StrPath
from inertia.formats.source import quoted
from inertia.robots.document import Document, Node
from inertia.robots.formats.macros import expand_macros
from inertia.robots.formats.mjcf import Mjcf
from inertia.robots.formats.sdf import Sdf
from inertia.robots.formats.urdf import Urdf
from inertia.robots.meshes import Meshes
from inertia.robots.model import RobotModel

Packages = Mapping[str, StrPath] | None
Arguments = Mapping[str, object] | None

MODEL_BY_TAG: dict[str, type[Urdf | Sdf | Mjcf]] = {"robot": Urdf, "sdf": Sdf, "mujoco": Mjcf}


def read_model(path: StrPath, packages: Packages = None, arguments: Arguments = None) -> RobotModel:
    """Macros are expanded only in a file whose name ends in .xacro, as that runs its code."""
    path = Path(path)
    meshes = Meshes(path, packages or {})
    with naming(path):
        expanded, included = expand_macros(path, meshes, arguments or {}) if is_xacro(path) else (None, [])
        document = Document(path, expanded)
        tag = document.root.tag
        if tag == "mujocoinclude":
            raise InertiaError("this is only a part of an MJCF; give the model that includes it")
        if tag not in MODEL_BY_TAG:
            raise InertiaError(f"this XML starts with {quoted(tag)}, and a robot with <robot>, <sdf> or <mujoco>")
        if expanded and tag == "mujoco":
            raise InertiaError("xacro that gives MJCF is not supported; expand it with `xacro`, and give the result")
        if not expanded and (macro := first_macro(document.root)):
            raise InertiaError(
                f"line {macro.line}: this is a xacro file; expand it first, or end its name in .xacro, "
                "which lets its code run"
            )
        model = MODEL_BY_TAG[tag](document, meshes)
    model.included += included
    return model


def is_xacro(path: Path) -> bool:
    return path.suffix.lower() == ".xacro"


def first_macro(root: Node) -> Node | None:
    macros = [node for node in root.walk() if node.tag.startswith("xacro:")]
    for top in root.all("link") + root.all("joint"):
        macros += [node for node in top.walk() if re.search(r"\$[{(]", " ".join(node.attributes.values()))]
    return next(iter(macros), None)
