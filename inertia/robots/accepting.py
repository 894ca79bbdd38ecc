"""Findings that the user accepts: those that are ignored, and those in a baseline."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from inertia.base.errors import InertiaError, naming
from inertia.formats.decoding import as_utf8
from inertia.formats.files import Kind, StrPath, path_from, writing
from inertia.formats.source import quoted
from inertia.robots.findings import SEVERITIES, Audit, Finding

KEY = "accepted_findings"
BASELINE = Kind.headed("a baseline", rf'\{{\s*"{KEY}"')


def split_at_commas(entries: str | Iterable[str] | None) -> list[str]:
    """One entry or several, each of which may hold more between commas."""
    given = [entries] if isinstance(entries, str) else entries or []
    return [word.strip() for entry in given for word in entry.split(",") if word.strip()]


def matches(name: str, pattern: str) -> bool:
    return name == pattern or fnmatchcase(name, pattern)


def matching(names: Iterable[str], patterns: Sequence[str], kind: str) -> set[str]:
    """The names that any pattern matches. A pattern that matches none is refused."""
    names, found = list(names), set[str]()
    for pattern in patterns:
        if not (matched := {name for name in names if matches(name, pattern)}):
            raise InertiaError(f"there is no {kind} {quoted(pattern)}; choose among {', '.join(names)}")
        found |= matched
    return found


def codes_matching(patterns: Sequence[str]) -> set[str]:
    return matching(SEVERITIES, [pattern.lower().replace("_", "-") for pattern in patterns], "code")


class Accepted:
    """`ignore` has codes, or LINK:CODE. A baseline lists them for each file, by its path from the baseline's folder."""

    def __init__(self, ignore: str | Iterable[str] | None = None, baseline: StrPath | None = None) -> None:
        entries = (entry.rpartition(":") for entry in split_at_commas(ignore))
        self._ignored = [(link or "*", codes_matching([code])) for link, _, code in entries]
        self._folder = None if baseline is None else Path(baseline).parent
        self._baseline = {} if baseline is None else _read(Path(baseline))

    def applied(self, audit: Audit) -> Audit:
        known = self._baseline.get(path_from(self._folder, Path(audit.path)), [])

        def accepts(finding: Finding) -> bool:
            ignored = any(finding.code in codes and matches(finding.link, link) for link, codes in self._ignored)
            return ignored or _entry(finding) in known

        findings = tuple(finding for finding in audit.findings if not accepts(finding))
        return replace(audit, findings=findings, accepted=tuple(filter(accepts, audit.findings)))


def save_baseline(audits: Sequence[Audit], path: StrPath, *, overwrite: bool = False) -> None:
    """Accept these audits' findings from now on. What an earlier baseline has for other files stays."""
    path = Path(path)
    files = _read(path) if path.is_file() and BASELINE.replaces(path) else {}
    files |= {path_from(path.parent, Path(each.path)): sorted(set(map(_entry, each.findings))) for each in audits}
    with writing(path, BASELINE, inputs=[each.path for each in audits], overwrite=overwrite) as scratch:
        kept = {name: files[name] for name in sorted(files) if files[name]}
        scratch.write_bytes(json.dumps({KEY: kept}, indent=2).encode() + b"\n")


def _entry(finding: Finding) -> str:
    return f"{finding.link}:{finding.code}"


def _read(path: Path) -> dict[str, list[str]]:
    with naming(path):
        if not path.exists():
            raise InertiaError("there is no such baseline; write one with --save-baseline")
        try:
            return {name: list(entries) for name, entries in json.loads(as_utf8(path.read_bytes()))[KEY].items()}
        except (ValueError, KeyError, TypeError, AttributeError):
            raise InertiaError("this is no baseline; write one with --save-baseline") from None
