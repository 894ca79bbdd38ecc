"""Auditing many files, and those in folders."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from inertia.base.errors import InertiaError
from inertia.base.results import Result, Table
from inertia.robots.accepting import Accepted
from inertia.robots.audit import Auditor
from inertia.robots.findings import Audit
from inertia.robots.formats.read import Arguments, Packages, is_xacro, read_model, require_arguments
from inertia.workflows.catalogue import looks_like_a_robot
from inertia.workflows.inputs import find_files


@dataclass(frozen=True, eq=False, repr=False)
class Unaudited(Result):
    """A file with no audit. Its `status` is "refused", or "skipped" for one that was only found in a folder."""

    path: str
    status: str
    reason: InertiaError

    json_attributes = ("path", "status", "message")

    @property
    def message(self) -> str:
        return str(self.reason)

    def tables(self) -> list[Table]:
        return [Table(f"{self.path}: {self.status}", note=self.reason.said_of(self.path))]


def audit_files(
    paths: Sequence[Path], accepted: Accepted, packages: Packages, arguments: Arguments
) -> list[Audit | Unaudited]:
    """One result for each file. A xacro file is expanded only if it is named, as that runs its code."""
    named = {path.resolve() for path in paths}
    require_arguments(paths, packages, arguments)
    results: dict[Path, Audit | Unaudited] = {}
    included: set[Path] = set()
    for file in find_files(paths, looks_like_a_robot, "there is no URDF, MJCF or SDF file here"):
        real = file.resolve()
        if is_xacro(file) and real not in named:
            reason = InertiaError("expanding xacro runs its code; name the file to audit it")
            results[real] = Unaudited(str(file), "skipped", reason)
            continue
        try:
            model = read_model(file, packages, arguments, one_of_many=True)
            results[real] = accepted.applied(Auditor(model).audit())
            included |= {path.resolve() for path in model.included} - named
        except InertiaError as error:
            results[real] = Unaudited(str(file), "refused", error)
    # A fragment is audited as part of the file that includes it.
    return [result for real, result in results.items() if isinstance(result, Audit) or real not in included]
