"""From a robot's file to its model. The first tag gives the format."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from inertia.base.errors import InertiaError, naming
from inertia.formats.catalogue import format_of
from inertia.formats.files import StrPath, as_path
from inertia.formats.source import quoted
from inertia.robots.document import Document, Node
from inertia.robots.formats.macros import argument_names, expand_macros
from inertia.robots.formats.mjcf import Mjcf
from inertia.robots.formats.sdf import Sdf
from inertia.robots.formats.urdf import Urdf
from inertia.robots.meshes import Meshes
from inertia.robots.model import RobotModel

Packages = Mapping[str, StrPath] | None
Arguments = Mapping[str, object] | None

MODEL_BY_TAG: dict[str, type[Urdf | Sdf | Mjcf]] = {"robot": Urdf, "sdf": Sdf, "mujoco": Mjcf}


def read_model(
    path: StrPath, packages: Packages = None, arguments: Arguments = None, *, one_of_many: bool = False
) -> RobotModel:
    """Macros are expanded only in a file whose name ends in .xacro, as that runs its code.

    An argument that the file does not have is refused, unless it is `one_of_many`; see `require_arguments`.
    """
    path = as_path(path, "reading a robot")
    meshes = Meshes(path, packages or {})
    with naming(path):
        if format_of(path).holds == "mesh":
            raise InertiaError("this is a mesh, not a robot; give a URDF, SDF or MJCF file, or use `inertia analyze`")
        expanded, included = expand_macros(path, meshes, arguments or {}) if is_xacro(path) else (None, [])
        if arguments and not one_of_many:
            _refuse_unknown(arguments, [path, *included] if expanded else [])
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


def require_arguments(paths: Iterable[Path], packages: Packages, arguments: Arguments) -> None:
    """Refuse an argument that none of these files has. This expands those that are xacro files."""
    if not arguments:
        return
    sources = []
    for path in filter(is_xacro, paths):
        try:
            sources += [path, *expand_macros(path, Meshes(path, packages or {}), arguments)[1]]
        except InertiaError:
            return  # its arguments are unknown, and it is refused when its turn comes
    _refuse_unknown(arguments, sources)


def _refuse_unknown(arguments: Mapping[str, object], sources: list[Path]) -> None:
    known = argument_names(sources)
    if unknown := sorted(arguments.keys() - known):
        remedy = f"choose among {', '.join(sorted(known))}" if known else "leave it out"
        raise InertiaError(f"no xacro file that was given has the argument {quoted(unknown[0])}; {remedy}")


def is_xacro(path: Path) -> bool:
    return path.suffix.lower() == ".xacro"


def first_macro(root: Node) -> Node | None:
    macros = [node for node in root.walk() if node.tag.startswith("xacro:")]
    for top in root.all("link") + root.all("joint"):
        macros += [node for node in top.walk() if re.search(r"\$[{(]", " ".join(node.attributes.values()))]
    return next(iter(macros), None)
