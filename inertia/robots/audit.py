"""Checking each link of a robot."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, cached_property, partial

import numpy as np

from inertia.base.results import counted, vector
from inertia.export.loadable import rounded_over
from inertia.formats.files import StrPath
from inertia.mass.tensors import impossibility
from inertia.robots.accepting import Accepted
from inertia.robots.causes import LEFT_AT_ZERO, Cause
from inertia.robots.checks import Fault, check_inertial
from inertia.robots.findings import SEVERITIES, Audit, Finding
from inertia.robots.formats.read import Arguments, Packages, read_model
from inertia.robots.geometry import Geometries, LinkGeometry
from inertia.robots.meshes import MissingMeshError
from inertia.robots.model import LEAST, Inertial, Link, RobotModel
from inertia.robots.twins import WrongSigns, signs_by_twin

SIGNS = "products-sign"
BOUNDS = ("exceeds-geometry", "center-outside-geometry")


def audit(
    path: StrPath,
    *,
    ignore: str | Iterable[str] | None = None,
    baseline: StrPath | None = None,
    packages: Packages = None,
    arguments: Arguments = None,
) -> Audit:
    """Check each link of a robot against physics and against its own geometry.

    Parameters
    ----------
    path : str or Path
        A URDF, xacro, MJCF or SDF file. Expanding a xacro file runs its code, so give only one that you trust.
    ignore : str or list of str, optional
        The findings to accept. Each is written as ``CODE`` or ``LINK:CODE``, and may hold ``*``.
    baseline : str or Path, optional
        A file from ``inertia audit --save-baseline``. The findings that it lists are accepted.
    packages : dict, optional
        The folder of each package, by its name. It is needed only for a package that is not found around the file or
        on the search paths of ROS and Gazebo.
    arguments : dict, optional
        The values of a xacro file's arguments, by their names. A name that the file lacks is refused.

    Returns
    -------
    Audit
        It has a `Finding` for each fault, and is ``ok`` if there is none.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "robot.urdf")
    ...     _ = path.write_text('''<robot name="r"><link name="arm"><inertial><mass value="1"/>
    ...         <inertia ixx="1" iyy="1" izz="5" ixy="0" ixz="0" iyz="0"/></inertial></link></robot>''')
    ...     [(finding.link, finding.code, finding.severity) for finding in audit(path).findings]
    [('arm', 'impossible-tensor', 'error')]
    """
    return Accepted(ignore, baseline).applied(Auditor(read_model(path, packages, arguments)).audit())


class Auditor:
    """A model with its meshes."""

    def __init__(self, model: RobotModel) -> None:
        self.model, self.geometries = model, Geometries(model)
        self.readings = cache(lambda link: self.geometries.readings(link, self.geometries.carried_by(link)))
        self._judge = cache(self._judge_alone)

    def audit(self) -> Audit:
        links = self.model.links
        findings = [*self.model.broken_joints, *self.model.unportable, *self._up_axis()]
        findings += [replace(finding, file=link.file) for link in links for finding in self._findings(link)]
        unmeasured = tuple(link.name for link in links if not link.is_massless and not self.readings(link))
        if (refusal := self.model.refusal) and all(finding.severity != "error" for finding in findings):
            named = (link for link in links if f"'{link.name}'" in refusal or link.name in self.borderline)
            link, message = next(named, links[0]), f"MuJoCo refuses it: {refusal}"
            findings.append(Finding(link.name, "impossible-tensor", link.inertial_line, message, file=link.file))
        names = tuple(link.name for link in links)
        return Audit(str(self.model.document.path), names, tuple(findings), unmeasured, self.borderline)

    @cached_property
    def borderline(self) -> tuple[str, ...]:
        written = {link.name: link.inertial for link in self.model.links if link.source == "file" and link.mass}
        return tuple(name for name, inertial in written.items() if inertial and rounded_over(inertial.written))

    def judge(self, link: Link, inertial: Inertial) -> tuple[list[Fault], LinkGeometry | None]:
        """The faults that the link has with this inertial, under the reading of its geometry that suits it best."""
        faults, geometry = self._judge(link, inertial)
        for twin in self._wrong_signs:
            if geometry and (signs := signs_by_twin(inertial, geometry, twin)) is not None:
                own = [fault for fault in faults if fault.code == SIGNS]
                agree = own and signs and np.array_equal(signs[0].values["expected"], -own[0].values["products"])
                return faults if agree else [fault for fault in faults if fault not in own] + signs, geometry
        return faults, geometry

    @cached_property
    def _wrong_signs(self) -> list[WrongSigns]:
        """The clearest cases first."""
        found = []
        for link in self.model.links:
            if link.inertial and link.source == "file":
                faults, geometry = self._judge(link, link.inertial)
                misfits = [fault.values["negated_misfit"] for fault in faults if fault.code == SIGNS]
                if misfits and geometry:
                    found.append((misfits[0], WrongSigns(link.name, link.inertial, geometry)))
        return [each for _, each in sorted(found, key=lambda pair: pair[0])]

    def _judge_alone(self, link: Link, inertial: Inertial) -> tuple[list[Fault], LinkGeometry | None]:
        verdicts: list[tuple[list[Fault], LinkGeometry | None]] = []
        readings: list[LinkGeometry | None] = list(self.readings(link) if inertial.mass > 0 else [])
        for geometry in readings or [None]:
            check = partial(check_inertial, inertial, geometry)
            faults, group = check(), self.geometries.groups[link.head]
            if len(group) > 1 and any(fault.code in BOUNDS for fault in faults):
                faults = min([*map(check, self.geometries.readings(link, group)), faults], key=_gravity)
            verdicts.append((faults, geometry))
        faults, geometry = min(verdicts, key=lambda verdict: _gravity(verdict[0]))
        if zero := self._zero_tensor(link, inertial):
            faults = [zero, *(fault for fault in faults if fault.code != "too-small-for-geometry")]
        return faults, geometry

    def _findings(self, link: Link) -> Iterator[Finding]:
        unread = {str(error): (geom, error) for geom in link.geoms if (error := self.geometries.error_of(geom))}
        for message, (geom, error) in unread.items():
            code = "unreadable-mesh" if geom.kind == "mesh" else "invalid-geometry"
            yield Finding(
                link.name, "missing-mesh" if isinstance(error, MissingMeshError) else code, geom.line, message
            )
        yield from self._apart(link)
        faults = [Fault("invalid-inertial", link.fault)] if link.fault else list(self._no_mass(link))
        is_judged = not link.is_static and link.source != "geometry" and not (link.source == "default" and faults)
        if link.inertial and is_judged:
            faults += self.judge(link, link.inertial)[0]
        for each in faults:
            cause = each.cause or Cause("")
            yield Finding(
                link.name, each.code, link.inertial_line, each.message, each.values, cause.words, cause.evidence
            )

    def _up_axis(self) -> Iterator[Finding]:
        if links := self.geometries.lying_across:
            message = (
                f"its mesh and those of {counted(len(links) - 1, 'more link')} reach their joints only if turned from "
                "y-up to z-up, so every Y_UP DAE is taken as turned. RViz, Gazebo and Pinocchio do not turn them"
            )
            cause = "the robot was built in a program that obeys <up_axis>; export its meshes again with z up"
            first = links[0]
            yield Finding(first.name, "mesh-up-axis", first.geoms[0].line, message, {}, cause, file=first.file)

    def _apart(self, link: Link) -> Iterator[Finding]:
        readings = self.geometries.readings(link, [link])
        if readings and all(geometry.is_apart for geometry in readings):
            values = {outline.role: outline.middle for outline in readings[0].outlines}
            collision, visual = (vector(middle, "m", 1e-9, 3) for middle in values.values())
            message = f"its collision geometry lies around {collision}, and its visual geometry around {visual}"
            cause = "the origin or the scale of one of them is wrong; inertials are computed from the collision"
            yield Finding(link.name, "geometry-apart", link.geoms[0].line, message, values, cause)

    @cached_property
    def _is_inert(self) -> bool:
        """Whether there is neither mass nor motion, so that only a free body can be meant."""
        links = self.model.links
        return all(link.is_massless and not link.joints for link in links) and not self.model.is_fixed

    def _no_mass(self, link: Link) -> Iterator[Fault]:
        """A link that moves needs a mass, of its own or fixed to it. A frame that is fixed to another needs none."""
        group = self.geometries.groups[link.head]
        if link.source == "default" and link.joints:
            message = "it moves but has no inertial, so SDF's default counts: a placeholder of 1 kg and 1 kg·m²"
            yield Fault("missing-inertial", message, Cause("the inertial was left out; `inertia fill` computes it"))
        weightless = all(each.is_massless and not (each.simulated and each.simulated.mass) for each in group)
        if not weightless or link.is_static or link is not next((each for each in group if each.geoms), link.head):
            return
        if link.head.joints or (self._is_inert and link.geoms):
            subject = "it moves but has" if link.head.joints else "the robot has geometry but"
            advice = "the inertial was left out; `inertia fill` computes it"
            cause = Cause(advice if link.geoms else "a frame between two joints, which MuJoCo needs a small mass for")
            if link.source == "file":
                yield Fault("zero-mass", f"{subject} a mass of 0", cause, {"mass": 0.0})
            else:
                yield Fault("missing-inertial", f"{subject} no inertial", cause)

    def _zero_tensor(self, link: Link, inertial: Inertial) -> Fault | None:
        """If the link is the heaviest of a moving group that has no moment about some axis."""
        group, moments = self.geometries.groups[link.head], np.linalg.eigvalsh(inertial.written)
        if inertial.mass <= 0 or moments[0] > max(LEAST, LEAST * moments[2]) or impossibility(inertial.written):
            return None
        is_bounded = link.simulated is not None and np.diag(link.simulated.written).min() > LEAST
        if is_bounded or not link.head.joints or link is not max(group, key=lambda each: each.mass):
            return None
        others = [each.inertial for each in group if each is not link and each.inertial and each.mass > 0]
        if any(np.linalg.eigvalsh(other.written)[0] > LEAST for other in others):
            return None
        message = f"it moves, and simulators divide by its principal moments, which are {vector(moments, 'kg·m²')}"
        cause = Cause(LEFT_AT_ZERO)
        return Fault("zero-tensor", message, cause, {"principal_moments": moments})


def _gravity(faults: list[Fault]) -> tuple[int, int]:
    return sum(SEVERITIES[fault.code] == "error" for fault in faults), len(faults)
