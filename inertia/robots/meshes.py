"""Finding the packages and files that a robot names, and reading its meshes. Nothing is fetched."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from inertia.base.errors import InertiaError
from inertia.formats.catalogue import format_of
from inertia.formats.files import StrPath
from inertia.formats.read import read_surface
from inertia.geometry.surface import Surface
from inertia.geometry.triangles import Triangles

_PACKAGE = re.compile(r"(?:package|model)://+([^/]+)/*(.*)")
# Each holds folders of packages, or of Gazebo's models.
_SEARCH_PATHS = {
    "ROS_PACKAGE_PATH": "", "AMENT_PREFIX_PATH": "share", "GZ_SIM_RESOURCE_PATH": "", "GAZEBO_MODEL_PATH": "",
    "SDF_PATH": "",
}  # fmt: skip


class MissingMeshError(InertiaError):
    pass


def local_path(name: str) -> Path | None:
    """What a plain path or a file: URL names, or None for another kind of URL."""
    name = name.strip().replace("\\", "/")
    if match := re.match(r"file:(//(localhost(?=/))?)?", name):
        from urllib.request import url2pathname

        return Path(url2pathname(name[match.end() :]))
    return None if re.match(r"\w\w+://", name) else Path(name)


class Meshes:
    def __init__(self, model: Path, packages: Mapping[str, StrPath]) -> None:
        self.folder = model.parent.resolve()
        self.given = {name: Path(folder).expanduser() for name, folder in packages.items()}
        for name, folder in self.given.items():
            if not folder.is_dir():
                raise InertiaError(f"{folder}, given for the package {name}, is no folder; check the path")
        self.meshdir = ""  # MuJoCo's, in a URDF
        self.found_packages: dict[str, Path] = {}
        self.package_files: dict[str, str] = {}  # one name that was found in each
        self.read: dict[Path, Surface] = {}

    def triangles(self, filename: str, folder: Path | None) -> Surface:
        """The triangles as simulators place them: in a DAE's own unit, with no turn for its up axis."""
        path = self.find(filename, folder)
        if (real := path.resolve()) not in self.read:
            if format_of(path).holds != "mesh":
                raise InertiaError(f"{path}: this kind of mesh is not read; save it as STL, OBJ or DAE")
            surface = read_surface(path)
            if not len(surface.faces):
                raise InertiaError(f"{path}: the file has no faces; export it again")
            unit = (path.suffix.lower() == ".dae" and surface.metres_per_unit) or 1.0
            used = Triangles(surface.vertices.astype(float) * unit, surface.faces).compact()
            self.read[real] = Surface(used.vertices, used.faces, is_y_up=surface.is_y_up)
        return self.read[real]

    def locate(self, filename: str, folder: Path | None = None) -> Path | None:
        try:
            return self.find(filename, folder)
        except MissingMeshError:
            return None

    def find(self, filename: str, folder: Path | None = None, exists: Callable[[Path], bool] = os.path.isfile) -> Path:
        """A relative name starts at `folder`, by default the model's own."""
        folder = folder or self.folder
        if match := _PACKAGE.fullmatch(filename.strip().replace("\\", "/")):
            package, rest = match.groups()
            # A downloaded package is often renamed, as to "arm-main". The model is then in it, or in its urdf/.
            renamed = [folder, folder.parent] if rest and package not in self.given else []
            for root in (*self.package_folders(package), *renamed):
                if exists(root / rest):
                    self.found_packages[package], self.package_files[package] = root, filename
                    return root / rest
            raise MissingMeshError(
                f"{filename} was not found; check the name, or give the package's folder, "
                f"as in --package {package}=FOLDER"
            )
        if (name := local_path(filename)) is None:
            raise MissingMeshError(f"{filename} is not fetched; save it beside the model, and name that copy")
        in_meshdir = [folder / self.meshdir / name, folder / self.meshdir / name.name] if self.meshdir else []
        for path in (folder / name, *in_meshdir):
            if exists(path):
                return path
        raise MissingMeshError(f"{filename} was not found at {folder / name}; check the path and its letter case")

    def package_folders(self, package: str) -> Iterator[Path]:
        """Where the package may be, the likeliest first."""
        if package in self.given:
            yield self.given[package]
            return
        around = [self.folder, *self.folder.parents]
        yield from (folder for folder in around if package in (folder.name, _package_name(folder)))
        yield from (folder / package for folder in around)
        workspaces = [folder for folder in around if folder.name == "src"]
        for variable, within in _SEARCH_PATHS.items():
            for root in map(Path, filter(None, os.environ.get(variable, "").split(os.pathsep))):
                yield root if root.name == package else root / within / package
                workspaces += [root] * (variable == "ROS_PACKAGE_PATH")
        for workspace in workspaces:  # each holds packages, and repositories of them
            manifests = sorted([*workspace.glob("*/package.xml"), *workspace.glob("*/*/package.xml")])
            yield from (each.parent for each in manifests if _package_name(each.parent) == package)


def _package_name(folder: Path) -> str | None:
    manifest = folder / "package.xml"
    if not (os.access(manifest, os.R_OK) and manifest.is_file()):
        return None
    match = re.search(r"<name>\s*([^<\s]+)", manifest.read_text("latin-1"))
    return match[1] if match else None
