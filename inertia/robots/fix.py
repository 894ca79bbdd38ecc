"""Undoing what an audit found, and nothing else."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from inertia.base.errors import InertiaError
from inertia.export.loadable import rounded_over
from inertia.formats.files import StrPath
from inertia.robots.accepting import Accepted, codes_matching, matching, split_at_commas
from inertia.robots.audit import BOUNDS, Auditor
from inertia.robots.causes import placeholder
from inertia.robots.checks import Fault
from inertia.robots.findings import Fix
from inertia.robots.fit import excess, turned_to_fit
from inertia.robots.formats.read import Arguments, Packages, read_model
from inertia.robots.geometry import LinkGeometry, distance_outside
from inertia.robots.model import Inertial, Link
from inertia.robots.saving import change, check_output, save

Names = str | Iterable[str] | None

EXCESS, CENTER_OUTSIDE = BOUNDS
DENSE = 5000  # kg/m³; few whole links have more, with their gaps and light alloys
# In the order in which they are mended, as one fault can hide or feign the next.
FIXABLE = (
    CENTER_OUTSIDE, "invalid-inertial", "zero-tensor", "impossible-tensor", EXCESS, "too-small-for-geometry",
    "products-sign", "misplaced-tensor", "placeholder-tensor",
)  # fmt: skip
MOST_REMEDIES = 3  # a longer chain of guesses at the cause is no better than a uniform solid


def fix(
    path: StrPath,
    output: StrPath,
    *,
    links: Names = None,
    codes: Names = None,
    ignore: Names = None,
    baseline: StrPath | None = None,
    packages: Packages = None,
    arguments: Arguments = None,
    overwrite: bool = False,
) -> Fix:
    """Save the robot as `output` with its faults undone: a unit scaled, a sign negated, a frame turned.

    A centre or tensor whose mistake cannot be told becomes a uniform solid's; where the geometry may be at fault
    instead, only if `links` names it. Masses stay, and so does all else but relative paths, which are changed to lead
    to the same files from another folder. `links` and `codes` limit what is changed, and accepted findings stay. An
    `output` that exists and differs is replaced only with `overwrite`.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "robot.urdf")
    ...     _ = path.write_text('''<robot name="r"><link name="ball"><inertial><mass value="1"/>
    ...         <inertia ixx="3000" iyy="4000" izz="4000" ixy="0" ixz="0" iyz="0"/></inertial>
    ...         <collision><geometry><sphere radius="0.1"/></geometry></collision></link></robot>''')
    ...     fix(path, path.with_name("fixed.urdf")).fixed
    {'ball': 'tensor multiplied by 1e-06'}
    """
    check_output(path, output)
    accepted, chosen_codes = Accepted(ignore, baseline), codes_matching(split_at_commas(codes) or ["*"])
    model = read_model(path, packages, arguments)
    chosen_links = matching((link.name for link in model.links), split_at_commas(links) or ["*"], "link")
    auditor = Auditor(model)
    before, changes, notes = accepted.applied(auditor.audit()), [], []
    for link in (link for link in model.links if link.name in chosen_links):
        wanted = chosen_codes - {finding.code for finding in before.accepted if finding.link == link.name}
        found = {finding.code for finding in before.findings if finding.link == link.name}
        try:
            inertial, steps = link.inertial, list[str]()
            if found & wanted & set(FIXABLE):
                if "geometry-scale" in found:
                    raise InertiaError("its geometry's scale has to be mended first")
                if not split_at_commas(links) and (doubtful := _doubtful(auditor, link) & wanted):
                    wanted -= doubtful
                    notes.append(
                        f"{link.name} keeps its {' and '.join(sorted(doubtful))}: no usual mistake clearly fits, and "
                        f"its geometry may show only part of it. If that is whole, fix it with --link {link.name}"
                    )
                inertial, steps = _mended(auditor, link, wanted)
            is_borderline = link.name in before.borderline and "impossible-tensor" in wanted
            if inertial and is_borderline and (padding := rounded_over(inertial.written)):
                inertial = inertial.with_written(inertial.written + padding * np.eye(3))
                steps.append(f"{padding:.2g} kg·m² added to each moment, to undo its rounding")
            if inertial and steps:
                changes.append(change(model, link, inertial, "; ".join(steps)))
        except InertiaError as error:
            notes.append(f"{link.name} is left as it was: {error}.")
    if any(finding.code in ("missing-inertial", "zero-mass") for finding in before.findings):
        notes.append("A fix makes up no masses; `inertia fill` gives them to the links that have none.")
    after, moved = save(model, output, overwrite)
    after = replace(accepted.applied(replace(after, path=before.path)), path=after.path)
    return Fix(before, after, tuple(changes), (*notes, *moved))


def _doubtful(auditor: Auditor, link: Link) -> set[str]:
    """The codes of faults that no mistake explains, and that geometry which leaves out part of the link would."""
    faults, geometry = auditor.judge(link, link.inertial) if link.inertial else ([], None)
    if (inertial := link.inertial) is None or geometry is None:
        return set()
    mended = {fault.code: fault.cause and fault.cause.mended for fault in faults}
    # Geometry that is too small to hold the mass says little of the link's size.
    volume = geometry.best.rough.mass if geometry.best.rough else np.inf
    leeway, doubtful = (9 if inertial.mass > DENSE * volume else 1), set()
    is_near = distance_outside(geometry.points, inertial.center) < leeway * geometry.size / 2
    if CENTER_OUTSIDE in mended and not mended[CENTER_OUTSIDE] and is_near and inertial.center.any():
        doubtful.add(CENTER_OUTSIDE)
    possible = None if placeholder(inertial) else mended.get("impossible-tensor", inertial)
    is_unexplained = EXCESS in mended and (doubtful or not mended[EXCESS])
    if is_unexplained and possible and (not excess(possible, geometry, leeway) or turned_to_fit(possible, geometry)):
        doubtful.add(EXCESS)
    return doubtful


def _mended(auditor: Auditor, link: Link, wanted: set[str]) -> tuple[Inertial, list[str]]:
    """The link's inertial without the faults that are wanted gone, and the steps that led to it."""
    inertial = link.inertial or link.legible
    if inertial is None:
        raise InertiaError("its mass or its origin cannot be read")
    if inertial.mass < 0:
        raise InertiaError("its mass is negative")
    if inertial.mass == 0:
        return inertial.with_written(np.zeros((3, 3))), ["tensor set to 0, as the link has no mass"]

    def first_fault(inertial: Inertial, codes: set[str]) -> tuple[Fault | None, LinkGeometry | None]:
        faults, geometry = auditor.judge(link, inertial)
        return next((fault for code in FIXABLE for fault in faults if fault.code == code in codes), None), geometry

    steps = []
    fault, geometry = first_fault(inertial, wanted & {CENTER_OUTSIDE})
    if fault and fault.cause and fault.cause.mended:
        inertial, steps = fault.cause.mended, [fault.cause.remedy]
    elif fault and geometry:
        inertial, steps = inertial.with_center(geometry.solid().solid.center_of_mass), [f"centre {_source(geometry)}"]
    tried, remedies = inertial, list[str]()
    while link.inertial and len(remedies) <= MOST_REMEDIES:
        if (fault := first_fault(tried, wanted - {CENTER_OUTSIDE})[0]) is None:
            return tried, steps + remedies
        if fault.cause and fault.cause.is_mass_in_grams:
            raise InertiaError("its mass seems to be in grams, and a fix changes no mass")
        if not (fault.cause and fault.cause.mended):
            break
        tried = fault.cause.mended
        remedies.append(fault.cause.remedy)
    if (geometry := auditor.judge(link, inertial)[1]) is None:
        raise InertiaError("it has no geometry to compute from")
    uniform = geometry.solid().solid.with_mass(inertial.mass)
    return inertial.with_tensor(uniform.tensor), [*steps, f"tensor {_source(geometry)}"]


def _source(geometry: LinkGeometry) -> str:
    return f"from its {geometry.best.role} geometry, as {geometry.solid().taken_as}"
