"""What an audit reports."""

import textwrap
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from inertia.results import Result, Table, counted


@dataclass(frozen=True, eq=False, repr=False)
class Finding(Result):
    """One fault of one link. `message` words the numbers in `values`, which are SI."""

    link: str
    code: str
    line: int
    message: str
    cause: str | None = None
    values: Mapping[str, Any] = field(default_factory=dict)

    json_attributes = ("link", "code", "line", "message", "cause", "values")

    def tables(self) -> list[Table]:
        sentences = [self.message, *([f"likely cause: {self.cause}"] if self.cause else [])]
        rows = [
            ("\n".join(textwrap.wrap(each, 100, break_long_words=False, break_on_hyphens=False)),) for each in sentences
        ]
        return [Table(f"{self.link} (line {self.line}): {self.code}", rows=rows)]


@dataclass(frozen=True, eq=False, repr=False)
class Audit(Result):
    """The findings for a URDF, in the order of its links. `unmeasured` links have mass but no usable geometry.

    `borderline` links are flat, and rounded just over the triangle inequality.
    """

    path: str
    links: tuple[str, ...]
    findings: tuple[Finding, ...]
    unmeasured: tuple[str, ...]
    borderline: tuple[str, ...]

    json_attributes = ("path", "ok", "links", "findings", "unmeasured", "borderline")

    @property
    def ok(self) -> bool:
        return not self.findings

    def tables(self) -> list[Table]:
        faulty = len({finding.link for finding in self.findings})
        found = f"{counted(len(self.findings), 'finding')} in {faulty:,} of" if faulty else "no findings in"
        notes = []
        if self.unmeasured:
            notes.append(f"Checked against physics only, for want of geometry: {', '.join(self.unmeasured)}.")
        if self.borderline:
            notes.append(
                f"Flat, and rounded just over the triangle inequality: {', '.join(self.borderline)}. "
                "MuJoCo may refuse that, and --fix mends it."
            )
        summary = Table(f"{self.path}: {found} {counted(len(self.links), 'link')}", note=" ".join(notes))
        return [*(table for finding in self.findings for table in finding.tables()), summary]


@dataclass(frozen=True, eq=False, repr=False)
class Fix(Result):
    """A mended URDF: the audits `before` and `after`, and for each link that was `fixed`, from what."""

    before: Audit
    after: Audit
    fixed: Mapping[str, str]
    notes: tuple[str, ...]

    json_attributes = ("path", "ok", "findings", "fixed", "notes", "after")

    @property
    def path(self) -> str:
        return self.before.path

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.before.findings

    @property
    def ok(self) -> bool:
        return self.after.ok

    def tables(self) -> list[Table]:
        title = f"Wrote {self.after.path}, with {counted(len(self.fixed), 'inertial')} recomputed"
        left = [(finding.link, finding.code) for finding in self.after.findings]
        verdict = Table("Left for you to mend", rows=left) if left else Table("It has no findings.")
        notes = [Table("", note=note) for note in self.notes]
        return [*self.before.tables(), Table(title, rows=list(self.fixed.items())), *notes, verdict]
