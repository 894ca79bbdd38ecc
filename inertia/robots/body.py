"""A whole robot in one pose, as a body."""

from collections.abc import Mapping
from difflib import get_close_matches
from functools import partial
from typing import ClassVar

import numpy as np
from numpy.polynomial.polynomial import polyval

from inertia.base.arrays import Floats, finite_array
from inertia.base.errors import InertiaError, naming
from inertia.base.results import counted
from inertia.base.units import Units
from inertia.bodies.composite import Shape
from inertia.bodies.geometries import Polytope
from inertia.bodies.parts import Part
from inertia.bodies.stand_ins import box_stand_in
from inertia.formats.files import StrPath
from inertia.geometry.triangles import Triangles, join
from inertia.mass.moments import Moments
from inertia.mass.properties import RawProperties
from inertia.mass.tensors import impossibility, second_moment_of
from inertia.robots.formats.read import Arguments, Packages, read_model
from inertia.robots.geometry import Geometries
from inertia.robots.model import Inertial, Joint, Link, RobotModel

SI = Units("m", "kg")


class Robot(Shape):
    """A robot that is held rigid in one pose. `load` gives it for a URDF, xacro, MJCF or SDF file.

    It is the sum of the links' inertials as they are written, in SI. The geometry is only drawn. It has all the
    attributes of a `Shape`, and its ``parts`` are the links that have mass.

    Attributes
    ----------
    joints : dict
        The value of each hinge in rad, and of each slide in m, by the joint's name.
    description : str
        A few words that say how many parts it has.

    Examples
    --------
    >>> import inertia, pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "lift.sdf")
    ...     _ = path.write_text('''<sdf version="1.9"><model name="lift"><link name="base"/><link name="cab"/>
    ...         <joint name="up" type="prismatic"><parent>base</parent><child>cab</child></joint></model></sdf>''')
    ...     inertia.load(path, joints={"up": 3}).center_of_mass
    array([0. , 0. , 1.5])
    """

    json_attributes: ClassVar[tuple[str, ...]] = (*Shape.json_attributes, "description", "notes", "joints")

    _joints: Mapping[str, float]

    @property
    def joints(self) -> dict[str, float]:
        return dict(self._joints)

    @property
    def description(self) -> str:
        return f"a robot of {counted(len(self.parts), 'part')}"


def load_robot(path: StrPath, joints: Mapping[str, float], packages: Packages, arguments: Arguments) -> Robot:
    model = read_model(path, packages, arguments)
    with naming(path):
        _refuse_faults(model)
        values, notes = _joint_values(model, joints)
        motions = _motions(model, values)
        parts = _parts(model, {link: motions[link] @ link.pose for link in model.links})
        total = _total(parts)
        if reason := impossibility(total.tensor):
            raise InertiaError(f"no body has the sum of its links' tensors: {reason}; see `inertia audit`")
    inertials = {link.name: link.simulated or link.inertial for link in model.links}
    doubts = {
        "no body has the tensor of": [name for name, it in inertials.items() if it and impossibility(it.written)],
        "these move but have no mass": [
            head.name for head, group in model.groups().items() if head.joints and not any(it.mass for it in group)
        ],
        "SDF's default mass or tensor counts for": [name for name, it in inertials.items() if it and it.is_default],
    }
    notes += [f"{words}: {', '.join(names)}; see `inertia audit`" for words, names in doubts.items() if names]
    pose = ", ".join(f"{name} = {value:g}" for name, value in values.items() if name in joints)
    place = f"in the frame of {model.frame}, with " + (f"{pose} and other joints" if pose else "every joint")
    robot = Robot(total, parts, apart=True)
    return robot._with(_joints=values, _notes=(f"{place} at the default position", *notes, *model.notes))


def _total(parts: list[Part]) -> RawProperties:
    """Summed as written. `Moments.scatter` would clip what an impossible tensor makes negative."""
    sums = Moments.merge([part.moments() for part in parts])
    return RawProperties(sums.weight, sums.mean, (sums.second + sums.second.T) / 2, SI)


def _refuse_faults(model: RobotModel) -> None:
    for joint in model.broken_joints:
        place = "" if joint.message.startswith("line") else f"line {joint.line}: "
        raise InertiaError(f"{place}{joint.message}; mend that joint")
    for link in model.links:
        if link.fault or link.mass < 0:
            problem = link.fault or f"line {link.inertial_line}: its mass is negative"
            raise InertiaError(f"{problem}; mend the inertial of {link.name}")
    if not any(link.mass for link in model.links):
        raise InertiaError("no link has a mass; give them inertials with `inertia fill`")


def _joint_values(model: RobotModel, given: Mapping[str, float]) -> tuple[dict[str, float], list[str]]:
    """The value of each hinge and slide, and notes on those given. A mimic joint follows unless it is given."""
    joints = {joint.name: joint for link in model.links for joint in link.joints if joint.name}
    settable = {name: joint for name, joint in joints.items() if joint.kind in ("hinge", "slide")}
    values, notes = {}, []
    for name, value in given.items():
        if name not in settable:
            known = get_close_matches(str(name), settable) or list(settable)
            problem = (
                f"is a {joints[name].kind} joint, which has no one value" if name in joints else "does not move it"
            )
            raise InertiaError(f"the joint {name!r} {problem}; those to set are: {', '.join(known) or 'none'}")
        joint = settable[name]
        values[name] = float(finite_array(value, f"the value of {name}", ()))
        low, high = joint.limits
        if low < high and not low <= values[name] <= high:
            notes.append(f"{name} is outside its limits, {low:g} to {high:g} {'rad' if joint.kind == 'hinge' else 'm'}")
        if joint.leader:
            notes.append(f"{name} was given a value, so it does not follow {joint.leader}")

    def value_of(joint: Joint, followers: tuple[Joint, ...] = ()) -> float:
        if joint.name in values or joint.leader not in settable:
            return values.get(joint.name, joint.rest)
        if joint in followers:
            raise InertiaError(f"the joint {joint.name} mimics itself, through others; give one of them a value")
        leader = settable[joint.leader]
        return joint.rest + float(polyval(value_of(leader, (*followers, joint)) - leader.rest, joint.polynomial))

    for name, joint in settable.items():
        if value_of(joint) != joint.rest and not joint.axis.any():
            raise InertiaError(f"the axis of the joint {name} is 0 0 0; give it a direction")
    return {name: value_of(joint) for name, joint in settable.items()}, notes


def _motions(model: RobotModel, values: Mapping[str, float]) -> dict[Link | None, Floats]:
    """How each link has moved from rest, as a product of exponentials."""
    motions: dict[Link | None, Floats] = {None: np.eye(4)}
    for link in sorted(model.links, key=lambda link: len(list(link.lineage()))):
        motions[link] = motions[link.parent]
        for joint in link.joints:
            if joint.name in values:
                motions[link] = motions[link] @ joint.motion(values[joint.name])
    for parent, child, joint in model.loops:
        gap = ((motions[parent] - motions[child]) @ [*joint.point, 1])[:3]
        if joint.kind == "slide":
            gap = np.cross(gap, motions[child][:3, :3] @ joint.axis)
        if np.linalg.norm(gap) > 1e-4:
            raise InertiaError(
                f"this pose pulls the joint {joint.name} apart by {np.linalg.norm(gap):.2g} m, and closed loops are "
                "not solved; give every joint of that loop a value that keeps it closed"
            )
    return motions


def _parts(model: RobotModel, poses: Mapping[Link, Floats]) -> list[Part]:
    """One for each link with mass. It also takes the geometry, and any tensor, of the massless links beyond it."""
    weighed = {
        link: inertial for link in model.links if (inertial := link.simulated or link.inertial) and inertial.mass
    }
    members: dict[Link, list[Link]] = {link: [] for link in weighed}
    for link in model.links:
        members[next((each for each in link.lineage() if each in weighed), next(iter(weighed)))].append(link)
    geometries, parts = Geometries(model), []
    for link, inertial in weighed.items():
        within = {each: np.linalg.inv(poses[link]) @ poses[each] for each in members[link]}
        tensor = inertial.tensor.copy()
        for each, pose in within.items():
            if each is not link and each.inertial:
                tensor += pose[:3, :3] @ each.inertial.tensor @ pose[:3, :3].T
        body = RawProperties(inertial.mass, inertial.center, second_moment_of((tensor + tensor.T) / 2), SI)
        outside = Polytope(partial(_cells, geometries, within, inertial), sampled=True)
        parts.append(Part(link.name, body, geometry=outside).moved(poses[link]))
    return parts


def _cells(geometries: Geometries, members: Mapping[Link, Floats], inertial: Inertial) -> Triangles:
    """Meshes are read only now. A link that has no geometry shows as its equivalent box."""
    found = [(geometries.readings(link, [link]), pose) for link, pose in members.items()]
    drawn = [readings[0].best.triangles.placed(pose) for readings, pose in found if readings]
    if drawn:
        return join(drawn)
    body = RawProperties(inertial.mass, inertial.center, second_moment_of(inertial.tensor), SI, inertial.tensor)
    return box_stand_in(body.equivalent_box, thinnest=1e-4)
