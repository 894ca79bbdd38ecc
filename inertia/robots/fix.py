"""Undoing what an audit found, and nothing else."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from inertia.base.errors import InertiaError
from inertia.export.loadable import rounded_over
from inertia.formats.files import StrPath
from inertia.robots.accepting import Accepted, codes_matching, matching, split_at_commas
from inertia.robots.audit import Auditor
from inertia.robots.causes import placeholder
from inertia.robots.checks import CENTER_OUTSIDE
from inertia.robots.findings import Audit, Finding, Fix
from inertia.robots.formats.read import Arguments, Packages, read_model
from inertia.robots.geometry import LinkGeometry
from inertia.robots.mistakes import diagnose, fits_whole, is_mass_in_grams
from inertia.robots.model import Inertial, Link
from inertia.robots.saving import INLINED, change, check_output, save

Names = str | Iterable[str] | None

FIXABLE = {
    CENTER_OUTSIDE, "invalid-inertial", "zero-tensor", "impossible-tensor", "exceeds-geometry",
    "too-small-for-geometry", "products-sign", "misplaced-tensor", "placeholder-tensor",
}  # fmt: skip
DOUBT = (
    "its centre and tensor together do not fit its geometry well. The link may only be uneven, or its inertial may "
    "also be in the wrong frame; compare it with the CAD model"
)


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
    """Save the robot as `output` with wrong units, signs and frames corrected.

    A mistake is undone only if that brings the inertial close to the uniform solid of the link's geometry, and clearly
    closer than undoing any other. A placeholder gets that solid's values. Any other finding stays, with a note. Masses
    never change. If `output` is in another folder, relative paths are adjusted. The rest of the file stays as it is.
    A mended link whose centre and tensor do not fit its geometry together gets the warning "unconfirmed-fix".

    Parameters
    ----------
    path : str or Path
        A URDF, xacro, MJCF or SDF file. It is never changed.
    output : str or Path
        Where the mended robot is saved.
    links, codes : str or list of str, optional
        Change only these links, and mend only the findings with these codes. A name may hold ``*``.
    ignore, baseline, packages, arguments : optional
        They are as for `audit`. Accepted findings are left alone.
    overwrite : bool
        Whether to replace an `output` that exists and differs.

    Returns
    -------
    Fix
        It has the audits before and after, the changes, and notes on the links that were left.

    Examples
    --------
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
    before = accepted.applied(auditor.audit())
    mends, notes = _mends(auditor, before, chosen_links, chosen_codes)
    edited = model.inlined() if any(link.file for link in model.links if link.name in mends) else model
    changes = []
    for link in (link for link in edited.links if link.name in mends):
        try:
            changes.append(change(edited, link, *mends[link.name]))
        except InertiaError as error:
            notes.append(f"{link.name} is left as it was: {error}.")
    if any(finding.code in ("missing-inertial", "zero-mass") for finding in before.findings):
        notes.append("Some links have no mass. Use `inertia fill` to give them one.")
    written, moved = save(edited, output, overwrite)
    mended = {each.link for each in changes} & {each.link for each in before.findings if each.code in FIXABLE}
    doubts = [
        Finding(link.name, "unconfirmed-fix", link.inertial_line, DOUBT, file=link.file)
        for link in model.links
        if link.name in mended and _hides_a_fault(auditor, link, mends[link.name][0])
    ]
    # A baseline knows the robot by the input's path.
    after = accepted.applied(replace(written, path=before.path, findings=(*written.findings, *doubts)))
    notes += [f"{each.link} is changed, but {each.message}." for each in after.findings if each in doubts]
    notes += moved
    if edited is not model:
        notes.append(INLINED)
    return Fix(before, replace(after, path=written.path), tuple(changes), tuple(notes))


def _mends(
    auditor: Auditor, before: Audit, links: set[str], codes: set[str]
) -> tuple[dict[str, tuple[Inertial, str]], list[str]]:
    """For each link that can be mended, its new inertial and how it was found; and notes on those that cannot."""
    mends, notes = {}, []
    for link in (link for link in auditor.model.links if link.name in links):
        wanted = codes - {finding.code for finding in before.accepted if finding.link == link.name}
        inertial, steps = link.inertial, list[str]()
        try:
            if (found := _codes(before, link)) & wanted & FIXABLE:
                inertial, steps = mend(auditor, link, link.inertial or link.legible, found, wanted)
        except InertiaError as error:
            notes.append(f"{link.name} is left as it was: {error}.")
        is_borderline = link.name in before.borderline and "impossible-tensor" in wanted
        if inertial and is_borderline and (padding := rounded_over(inertial.written)):
            inertial = inertial.with_written(inertial.written + padding * np.eye(3))
            steps.append(f"{padding:.2g} kg·m² added to each moment, to undo its rounding")
        if inertial and steps:
            mends[link.name] = inertial, "; ".join(steps)
    return mends, notes


def _hides_a_fault(auditor: Auditor, link: Link, mended: Inertial) -> bool:
    """A unit is mended on the tensor's evidence alone, so a second mistake that breaks no bound may be left."""
    faults, geometry = auditor.judge(link, mended)
    return not faults and geometry is not None and not fits_whole(mended, geometry)


def _codes(audit: Audit, link: Link) -> set[str]:
    return {finding.code for finding in (*audit.findings, *audit.accepted) if finding.link == link.name}


def mend(
    auditor: Auditor, link: Link, inertial: Inertial | None, found: set[str], wanted: set[str]
) -> tuple[Inertial, list[str]]:
    """The link's inertial without the faults that were `found` and are `wanted` gone, and the steps that led to it."""
    if inertial is None:
        raise InertiaError("its mass or its origin cannot be read")
    if inertial.mass < 0:
        raise InertiaError("its mass is negative")
    if inertial.mass == 0:
        return inertial.with_written(np.zeros((3, 3))), ["tensor set to 0, as the link has no mass"]
    if "geometry-scale" in found:
        raise InertiaError("its geometry's scale has to be mended first")
    faults, geometry = auditor.judge(link, inertial)
    if not faults and link.name in auditor.borderline:  # only MuJoCo refuses it, and padding mends that
        return inertial, []
    if geometry is None:
        raise InertiaError("it has no geometry to check a fix against")
    keeps_center = CENTER_OUTSIDE in found - wanted
    keeps_tensor = bool(of_tensor := found & FIXABLE - {CENTER_OUTSIDE}) and not of_tensor & wanted
    reason = "no common mistake explains the numbers, and the geometry may be incomplete"
    if not link.inertial or inertial.is_blank or placeholder(inertial):
        if of_tensor and not keeps_tensor:
            is_center_unset = not keeps_center and (CENTER_OUTSIDE in found or not inertial.center.any())
            return _uniform(inertial, geometry, with_center=is_center_unset)
    elif is_mass_in_grams(inertial, geometry):
        raise InertiaError("its mass seems to be in grams, and a fix changes no mass")
    elif (diagnosis := diagnose(inertial, geometry)) and diagnosis.is_certain:
        kept = ["center"] * keeps_center + ["tensor"] * keeps_tensor
        if kept and any(mistake.part == "both" for mistake in diagnosis.mistakes):
            raise InertiaError("its centre and tensor are wrong together, and only one of them was to be fixed")
        mended = diagnosis.inertial.with_center(inertial.center) if keeps_center else diagnosis.inertial
        mended = mended.with_written(inertial.written) if keeps_tensor else mended
        return mended, [mistake.remedy for mistake in diagnosis.mistakes if mistake.part not in kept]
    elif diagnosis:
        reason = "the numbers suggest a common mistake, but do not single out one correction"
    raise InertiaError(
        f"{reason}. Copy the values from its CAD model, or compute them with `inertia fill --replace {link.name}`, "
        "giving its mass in --masses"
    )


def _uniform(inertial: Inertial, geometry: LinkGeometry, *, with_center: bool) -> tuple[Inertial, list[str]]:
    solid, taken_as = geometry.solid()
    mended = inertial.with_tensor(solid.with_mass(inertial.mass).tensor)
    moves = with_center and np.linalg.norm(solid.center_of_mass - inertial.center) > 1e-9 * geometry.size
    how = f"{'centre and tensor' if moves else 'tensor'} from its {geometry.best.role} geometry, as {taken_as}"
    return mended.with_center(solid.center_of_mass) if moves else mended, [how]
