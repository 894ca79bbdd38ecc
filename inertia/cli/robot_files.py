"""Auditing many files, and those in folders."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from inertia.base.errors import InertiaError
from inertia.base.results import Result, Table
from inertia.formats.decoding import as_utf8
from inertia.robots.accepting import Accepted
from inertia.robots.audit import Auditor
from inertia.robots.findings import Audit
from inertia.robots.formats.read import Arguments, Packages, is_xacro, read_model

_ROBOT = re.compile(rb"<(link|body)\b")
_ROOT = re.compile(rb"<(robot|sdf|mujoco)[\s>]")


@dataclass(frozen=True, eq=False, repr=False)
class Unaudited(Result):
    """A file with no audit. Its `status` is "refused", or "skipped" for one that was only found in a folder."""

    path: str
    status: str
    message: str

    json_attributes = ("path", "status", "message")

    def tables(self) -> list[Table]:
        return [Table(f"{self.path}: {self.status}", note=self.message.removeprefix(f"{self.path}: "))]


def audit_files(
    paths: Sequence[Path], accepted: Accepted, packages: Packages, arguments: Arguments
) -> list[Audit | Unaudited]:
    """One result for each file. A xacro file is expanded only if it is named, as that runs its code."""
    named = {path.resolve() for path in paths}
    files = {file.resolve(): file for path in paths for file in (_robots_under(path) if path.is_dir() else [path])}
    if not files:
        raise InertiaError(f"{', '.join(map(str, paths))}: there is no URDF, MJCF or SDF file here")
    results: dict[Path, Audit | Unaudited] = {}
    included: set[Path] = set()
    for real, file in files.items():
        if is_xacro(file) and real not in named:
            results[real] = Unaudited(str(file), "skipped", "expanding xacro runs its code; name the file to audit it")
            continue
        try:
            model = read_model(file, packages, arguments)
            results[real] = accepted.applied(Auditor(model).audit())
            included |= {path.resolve() for path in model.included} - named
        except InertiaError as error:
            results[real] = Unaudited(str(file), "refused", str(error))
    # A fragment is audited as part of the file that includes it.
    return [result for real, result in results.items() if isinstance(result, Audit) or real not in included]


def _robots_under(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        files = (Path(parent, name) for name in sorted(names) if not name.startswith("."))
        yield from (file for file in files if file.is_file() and _is_robot(file))


def _is_robot(file: Path) -> bool:
    """Other things also end in .xml and .sdf, such as manifests, worlds and molecules."""
    if file.suffix.lower() not in (".xml", ".sdf"):
        return file.suffix.lower() in (".urdf", ".mjcf", ".xacro")
    try:
        text = as_utf8(file.read_bytes())
    except (OSError, InertiaError):
        return True  # it gets a result that says so
    return bool(_ROOT.search(text) and (_ROBOT.search(text) or b"<include" in text) and b"<world " not in text)
