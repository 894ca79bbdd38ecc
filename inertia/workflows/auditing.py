"""Auditing many files, and those in folders."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from inertia.base.results import Result, Table
from inertia.robots.accepting import Accepted
from inertia.robots.audit import Auditor
from inertia.robots.findings import Audit
from inertia.robots.formats.read import Arguments, Packages, is_xacro, read_model, require_arguments
from inertia.workflows.batch.rows import RowLayout
from inertia.workflows.batch.run import in_order
from inertia.workflows.batch.task import Row, Task
from inertia.workflows.catalogue import looks_like_a_robot
from inertia.workflows.inputs import find_files


@dataclass(frozen=True, eq=False, repr=False)
class Unaudited(Result):
    """A file with no audit. Its `status` is "refused", "crashed", or "skipped" for a xacro file found in a folder."""

    path: str
    status: str
    reason: str

    json_attributes = ("path", "status", "message")

    @property
    def message(self) -> str:
        return f"{self.path}: {self.reason}"

    def tables(self) -> list[Table]:
        return [Table(f"{self.path}: {self.status}", note=self.reason)]


def _values(row: Row) -> list[int | str]:
    severities = [finding["severity"] for finding in row["findings"]]
    listed = "; ".join(f"{finding['link']}:{finding['code']}" for finding in row["findings"])
    return [len(row["links"]), severities.count("error"), severities.count("warning"), len(row["accepted"]), listed]


LAYOUT = RowLayout(("links", "errors", "warnings", "accepted", "findings"), _values)


def row_of(result: Audit | Unaudited) -> Row:
    if isinstance(result, Unaudited):
        return {"file": result.path, "status": result.status, "message": result.reason}
    return {"file": result.path, "status": "ok", "message": ""} | result.as_dict()


def audit_one(path: Path, target: None, *, is_named: bool, packages: Packages, arguments: Arguments) -> Row:
    if is_xacro(path) and not is_named:
        return {"status": "skipped", "message": "expanding xacro runs its code; name the file to audit it"}
    model = read_model(path, packages, arguments, one_of_many=True)
    return {"audit": Auditor(model).audit(), "included": {file.resolve() for file in model.included}}


def audit_files(
    paths: Sequence[Path],
    accepted: Accepted,
    packages: Packages,
    arguments: Arguments,
    *,
    jobs: int | None,
    scheduler: str | None,
) -> Iterator[Audit | Unaudited]:
    """A result for each file, as soon as it is known. A xacro file is expanded only if it is named, as that runs it."""
    named = {path.resolve() for path in paths}
    require_arguments(paths, packages, arguments)
    tasks = []
    for file in find_files(paths, looks_like_a_robot, "there is no URDF, MJCF or SDF file here"):
        options = {"is_named": file.resolve() in named, "packages": packages, "arguments": arguments}
        # A local worker shares our current folder, so its findings can name files as the user does.
        tasks.append(Task(str(file), file.absolute() if scheduler else file, audit_one, options))
    # A fragment is audited as part of the file that includes it, so a refusal of what may be one waits for the end.
    expands = any(map(is_xacro, paths))
    held: dict[Path, Unaudited] = {}
    included: set[Path] = set()
    with closing(in_order(tasks, jobs, scheduler)) as rows:
        for row in rows:
            if row["status"] == "ok":
                included |= row["included"]
                yield accepted.applied(replace(row["audit"], path=row["file"]))
                continue
            file, result = Path(row["file"]), Unaudited(row["file"], row["status"], row["message"])
            if file.resolve() not in named and (expands or file.suffix.lower() not in (".urdf", ".xacro")):
                held[file.resolve()] = result
            else:
                yield result
    yield from (result for file, result in held.items() if file not in included)
