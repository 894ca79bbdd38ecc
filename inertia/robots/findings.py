"""What an audit, a fix and a fill report."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from inertia.base.results import Result, Table, counted, matrix, number, vector

SEVERITIES = {
    **dict.fromkeys((
        "missing-inertial", "zero-mass", "zero-tensor", "negative-mass", "invalid-inertial", "impossible-tensor",
        "exceeds-geometry", "center-outside-geometry", "geometry-scale", "missing-mesh", "invalid-geometry",
        "invalid-joint",
    ), "error"),
    **dict.fromkeys((
        "products-sign", "misplaced-tensor", "placeholder-tensor", "too-small-for-geometry", "unreadable-mesh",
        "geometry-apart", "needs-version", "mesh-up-axis", "unconfirmed-fix",
    ), "warning"),
}  # fmt: skip
SHOWN_REPEATS = 3


@dataclass(frozen=True, eq=False, repr=False)
class Finding(Result):
    """One fault of one link, as `audit` reports it.

    Attributes
    ----------
    link : str
        The link's name.
    code : str
        The kind of fault, such as "impossible-tensor".
    severity : {"error", "warning"}
        An error is impossible, or keeps a simulator from loading the robot. A warning is only suspicious.
    line : int
        The line of the file at which the fault stands. For xacro, it is a line of the expanded file.
    file : str or None
        The included file that has this line, or None if the line is in the robot's own file.
    message : str
        What is wrong, in words and numbers.
    values : dict
        The numbers of the message, in SI and at full precision.
    cause : str or None
        The usual mistake that fits the numbers best. It is a lead, and not a proof.

    Examples
    --------
    >>> import inertia, pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "robot.urdf")
    ...     _ = path.write_text('''<robot name="r"><link name="arm"><inertial><mass value="-1"/>
    ...         <inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/></inertial></link></robot>''')
    ...     finding = inertia.audit(path).findings[0]
    >>> finding.link, finding.code, finding.line
    ('arm', 'negative-mass', 1)
    """

    link: str
    code: str
    line: int
    message: str
    values: Mapping[str, Any] = field(default_factory=dict)
    _mistake: str = ""
    _evidence: str = ""
    file: str | None = None

    json_attributes = ("link", "code", "severity", "file", "line", "message", "cause", "values")

    @property
    def cause(self) -> str | None:
        """The likely mistake, where one is known."""
        return self._mistake + self._evidence or None

    @property
    def severity(self) -> str:
        """Either "error" or "warning"."""
        return SEVERITIES[self.code]

    def tables(self) -> list[Table]:
        return [_table([self])]


def _table(repeats: Sequence[Finding]) -> Table:
    first = repeats[0]
    places = [f"{each.link} (line {each.line}{f' of {each.file}' if each.file else ''})" for each in repeats]
    if len(repeats) == 1:
        subject, cause, sentences = places[0], first.cause, [first.message]
    else:
        subject, cause = counted(len({each.link for each in repeats}), "link"), first._mistake
        by_message: dict[str, list[str]] = {}
        for each, place in zip(repeats, places, strict=True):
            by_message.setdefault(each.message, []).append(place)
        sentences = [f"{', '.join(where)}: {message}" for message, where in by_message.items()][:SHOWN_REPEATS]
        if others := [place for where in list(by_message.values())[SHOWN_REPEATS:] for place in where]:
            sentences.append(f"likewise {', '.join(others)}")
    sentences += [f"likely cause: {cause}"] if cause else []
    wrapped = (textwrap.wrap(each, 100, break_long_words=False, break_on_hyphens=False) for each in sentences)
    return Table(f"{subject}: {first.code} ({first.severity})", rows=[("\n".join(lines),) for lines in wrapped])


@dataclass(frozen=True, eq=False, repr=False)
class Audit(Result):
    """What `audit` found in a robot. Print it for the report.

    Attributes
    ----------
    path : str
        The robot's file.
    ok : bool
        Whether there are no findings. Accepted ones do not count.
    findings : tuple of Finding
        The faults of the joints and of the whole file come first, and then those of each link.
    errors : tuple of Finding
        The findings whose severity is "error".
    accepted : tuple of Finding
        The faults that are ignored, or are listed in the baseline.
    links : tuple of str
        The names of all the links.
    unmeasured : tuple of str
        The links that have mass but no usable geometry. They were checked against physics only.
    borderline : tuple of str
        The flat links whose tensor was rounded just over the triangle inequality. That is no finding, but MuJoCo may
        refuse it, and `fix` mends it.

    Examples
    --------
    >>> import inertia, pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "robot.urdf")
    ...     _ = path.write_text('''<robot name="r"><link name="arm"><inertial><mass value="-1"/>
    ...         <inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/></inertial></link></robot>''')
    ...     report = inertia.audit(path)
    >>> report.ok, report.links, len(report.errors)
    (False, ('arm',), 1)
    """

    path: str
    links: tuple[str, ...]
    findings: tuple[Finding, ...]
    unmeasured: tuple[str, ...]
    borderline: tuple[str, ...]
    accepted: tuple[Finding, ...] = ()

    json_attributes = ("path", "ok", "links", "findings", "accepted", "unmeasured", "borderline")

    @property
    def ok(self) -> bool:
        return not self.findings

    @property
    def errors(self) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.findings if finding.severity == "error")

    def tables(self) -> list[Table]:
        repeats: dict[tuple[str, str], list[Finding]] = {}
        for finding in sorted(self.findings, key=lambda finding: finding.severity):
            repeats.setdefault((finding.code, finding._mistake), []).append(finding)
        faulty = len({finding.link for finding in self.findings})
        found = f"{counted(len(self.findings), 'finding')} in {faulty:,} of" if faulty else "no findings in"
        title = f"{self.path}: {found} {counted(len(self.links), 'link')}"
        if faulty:
            title += (
                f" ({counted(len(self.errors), 'error')}, {counted(len(self.findings) - len(self.errors), 'warning')})"
            )
        if self.accepted:
            title += f", besides {len(self.accepted):,} accepted"
        notes = []
        if self.unmeasured:
            names = ", ".join(self.unmeasured)
            notes.append(f"These links have no usable geometry, so only their physics was checked: {names}.")
        if self.borderline:
            notes.append(
                f"These flat links break the triangle inequality by a rounding error: {', '.join(self.borderline)}. "
                "MuJoCo may refuse them, and --fix corrects them."
            )
        if self.findings and self.path.lower().endswith(".xacro"):
            notes.append("The lines are those of the expanded file.")
        return [*map(_table, repeats.values()), Table(title, note=" ".join(notes))]


@dataclass(frozen=True, eq=False, repr=False)
class Change(Result):
    """What `fix` or `fill` did to one link's inertial.

    Attributes
    ----------
    link : str
        The link's name.
    how : str
        What was done, such as "products negated".
    before, after : dict
        Each has the "mass" in kg, the "center_of_mass" in m, and the "tensor" about that centre in kg·m², in the
        link's frame. ``before`` is None if the link had no inertial that could be read.

    Examples
    --------
    >>> import inertia, pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "robot.urdf")
    ...     _ = path.write_text('''<robot name="r"><link name="cube">
    ...         <collision><geometry><box size="0.5 0.5 0.5"/></geometry></collision></link></robot>''')
    ...     (change,) = inertia.fill(path, path.with_name("filled.urdf"), density=800).changes
    >>> change.link, change.before, float(change.after["mass"])
    ('cube', None, 100.0)
    """

    link: str
    how: str
    before: Mapping[str, Any] | None
    after: Mapping[str, Any]

    json_attributes = ("link", "how", "before", "after")

    def tables(self) -> list[Table]:
        shown: dict[str, tuple[str, Any]] = {
            "mass": ("mass [kg]", number),
            "center_of_mass": ("centre [m]", vector),
            "tensor": ("tensor [kg·m²]", lambda tensor: matrix(tensor, 4)),
        }
        rows = [
            (label, show(self.before[key]) if self.before else "none", show(self.after[key]))
            for key, (label, show) in shown.items()
            if not (self.before and np.array_equal(self.before[key], self.after[key]))
        ]
        return [Table(f"{self.link}: {self.how}", ("", "before", "after"), rows)]


def _ending(notes: Sequence[str], after: Audit) -> list[Table]:
    left = [(finding.link, finding.code, finding.severity) for finding in after.findings]
    verdict = Table("Left for you to mend" if left else "It has no findings.", rows=left)
    return [*(Table("", note=note) for note in notes), verdict]


@dataclass(frozen=True, eq=False, repr=False)
class Fix(Result):
    """What `fix` did to a robot. Print it for the report.

    Attributes
    ----------
    ok : bool
        Whether no finding is left in the written file.
    before, after : Audit
        The audits of the input and of the written file. The second also has the warning "unconfirmed-fix" for each
        mended link whose centre and tensor do not fit its geometry together.
    path : str
        The input file.
    findings : tuple of Finding
        The findings of the input.
    changes : tuple of Change
        The old and new values of each inertial that was changed.
    fixed : dict
        What was done to each of those links, in words, by the link's name.
    notes : tuple of str
        They say why a link was left as it was or is in doubt, and what happened to the paths in the file.

    Examples
    --------
    >>> import inertia, pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "robot.urdf")
    ...     _ = path.write_text('''<robot name="r"><link name="ball"><inertial><mass value="1"/>
    ...         <inertia ixx="3000" iyy="4000" izz="4000" ixy="0" ixz="0" iyz="0"/></inertial>
    ...         <collision><geometry><sphere radius="0.1"/></geometry></collision></link></robot>''')
    ...     report = inertia.fix(path, path.with_name("fixed.urdf"))
    >>> report.before.ok, report.after.ok
    (False, True)
    """

    before: Audit
    after: Audit
    changes: tuple[Change, ...]
    notes: tuple[str, ...]

    json_attributes = ("path", "ok", "findings", "fixed", "changes", "notes", "after")

    @property
    def path(self) -> str:
        return self.before.path

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.before.findings

    @property
    def fixed(self) -> dict[str, str]:
        """For each link that was changed, how."""
        return {change.link: change.how for change in self.changes}

    @property
    def ok(self) -> bool:
        return self.after.ok

    def tables(self) -> list[Table]:
        changes = [table for change in self.changes for table in change.tables()]
        wrote = Table(f"Wrote {self.after.path}, with {counted(len(self.changes), 'inertial')} changed")
        return [*self.before.tables(), *changes, wrote, *_ending(self.notes, self.after)]


@dataclass(frozen=True, eq=False, repr=False)
class Fill(Result):
    """What `fill` did to a robot. Print it for the report.

    Attributes
    ----------
    changes : tuple of Change
        The inertial of each link that was filled.
    mass : float
        The whole robot's mass in kg, as its simulator finds it.
    density : float or None
        The density in kg/m³ of the filled links that are not in `masses`. It is None if there are no such links.
    after : Audit
        The audit of the written file.
    notes : tuple of str
        They say what was assumed, and what happened to the paths in the file.

    Examples
    --------
    >>> import inertia, pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "robot.urdf")
    ...     _ = path.write_text('''<robot name="r"><link name="cube">
    ...         <collision><geometry><box size="0.5 0.5 0.5"/></geometry></collision></link></robot>''')
    ...     report = inertia.fill(path, path.with_name("filled.urdf"), mass=100)
    >>> round(report.density), report.after.ok
    (800, True)
    """

    changes: tuple[Change, ...]
    mass: float
    density: float | None
    after: Audit
    notes: tuple[str, ...]

    json_attributes = ("changes", "mass", "density", "notes", "after")

    def tables(self) -> list[Table]:
        title = f"Wrote {self.after.path}, with {counted(len(self.changes), 'inertial')} filled in"
        rows = [
            (each.link, number(each.after["mass"]), vector(each.after["center_of_mass"], "", 1e-9, 4), each.how)
            for each in self.changes
        ]
        total = f"The robot has {number(self.mass, 'kg')}."
        if self.density:
            total += f" The links that were given no mass have a density of {number(self.density, 'kg/m³', 4)}."
        filled = Table(title, ("link", "mass [kg]", "centre [m]", ""), rows, total)
        return [filled, *_ending(self.notes, self.after)]
