"""Testing one inertial against physics and against its link's geometry."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from inertia.base.results import number, vector
from inertia.mass.tensors import impossibility, with_products_negated
from inertia.robots import causes
from inertia.robots.causes import Cause
from inertia.robots.fit import excess, misfit, uniform_tensor
from inertia.robots.geometry import LEEWAY_BY_ROLE, LinkGeometry, distance_outside
from inertia.robots.mistakes import CAD_PRODUCTS, Diagnosis, diagnose
from inertia.robots.model import Inertial

LEAST_SHARE = 1 / 300  # of the uniform solid's moments; less needs the mass within 6% of the link's size
TOKEN_MASS, TOKEN_MOMENT = 1e-3, 1e-3  # kg and kg·m²
MARKER_SIZE = 0.005  # m
UNDRAWN = 0.003  # m; screws and bearings that a small link's mesh leaves out can move its centre this far
CLEAR_PRODUCTS = 0.03  # of the tensor's norm
FAR_BETTER = 3  # times nearer the uniform solid's shape with the products negated
CENTER_OUTSIDE = "center-outside-geometry"
ROUND_NUMBER = 0.25  # a round number this near a uniform solid's moments was worked out


@dataclass(frozen=True, eq=False)
class Fault:
    """A finding that has yet to be given its link."""

    code: str
    message: str
    cause: Cause | None = None
    values: Mapping[str, Any] = field(default_factory=dict)


def check_inertial(inertial: Inertial, geometry: LinkGeometry | None, group: LinkGeometry | None = None) -> list[Fault]:
    """`group` is the geometry of all the links that are fixed to this one, where its mass may lie instead."""
    faults = list(_physics(inertial))
    if inertial.mass <= 0 or is_frame(inertial, geometry):
        return faults
    if geometry is not None:
        if wrong_scale := list(_scale(inertial, geometry)):
            return faults + wrong_scale
        found = None if causes.placeholder(inertial) else diagnose(inertial, geometry)
        faults += _center(inertial, geometry, group)
        signs, excesses = list(_products(inertial, geometry)), list(_greatest(inertial, geometry, group, found))
        if found and found.matches and all(mistake.words != CAD_PRODUCTS for mistake in found.mistakes):
            signs = []  # another mistake feigns them
        if signs and not excess(inertial.with_written(with_products_negated(inertial.written)), geometry):
            excesses = []
        faults += [*excesses, *_least(inertial, geometry), *signs]
        if found:
            faults = [_explained(fault, found) for fault in faults or _misplaced(inertial, found)]
    if all(fault.code == CENTER_OUTSIDE for fault in faults):
        faults += _placeholder(inertial, geometry)
    return faults


def _explained(fault: Fault, found: Diagnosis) -> Fault:
    other_part = "tensor" if fault.code == CENTER_OUTSIDE else "center"
    mistakes = [each for each in found.mistakes if each.part != other_part or fault.code == "misplaced-tensor"]
    words = "; and ".join(each.words for each in mistakes)
    return fault if not words or (fault.cause and fault.cause.words == words) else replace(fault, cause=Cause(words))


def is_frame(inertial: Inertial, geometry: LinkGeometry | None) -> bool:
    """Whether the link has a token inertial, only to keep a simulator from dropping its frame."""
    is_marker = geometry is None or (geometry.size <= MARKER_SIZE and not geometry.best.has_mesh)
    is_token = inertial.mass <= TOKEN_MASS and inertial.written.max() <= TOKEN_MOMENT
    return bool(is_token and (is_marker or np.ptp(np.diag(inertial.written)) == 0))


def _physics(inertial: Inertial) -> Iterator[Fault]:
    if inertial.mass < 0:
        cause = Cause("a stray minus sign")
        yield Fault("negative-mass", f"its mass is {inertial.mass:g} kg", cause, {"mass": inertial.mass})
    if reason := impossibility(inertial.written):
        message, moments = f"no body has this tensor: {reason} (kg·m²)", np.linalg.eigvalsh(inertial.written)
        yield Fault("impossible-tensor", message, causes.of_impossible(inertial), {"principal_moments": moments})


def _placeholder(inertial: Inertial, geometry: LinkGeometry | None) -> Iterator[Fault]:
    if not (cause := causes.placeholder(inertial)):
        return
    moment = inertial.written[0, 0]
    message = f"every moment is {number(moment, 'kg·m²')}, for {inertial.mass:g} kg"
    if geometry and (uniform := uniform_tensor(inertial, geometry)) is not None:
        moments = np.linalg.eigvalsh(uniform)
        if not inertial.is_default and np.allclose(moments, moment, ROUND_NUMBER, 0):
            return
        message += f"; spread evenly through its geometry, that has {vector(moments, 'kg·m²', digits=3)}"
    yield Fault("placeholder-tensor", message, cause, {"moment": moment, "mass": inertial.mass})


def _scale(inertial: Inertial, geometry: LinkGeometry) -> Iterator[Fault]:
    """Geometry that is absurd for the mass, and would suit the tensor if it were a thousand times larger or smaller."""
    gyration = np.sqrt(max(np.trace(inertial.written), 0) / inertial.mass)
    for outline in geometry.outlines:
        fullness, fit = inertial.mass / outline.size**3, gyration / outline.size
        if fullness < 1e-3 and 3e-5 < fit < 3e-3:
            cause = 'geometry in millimetres taken for metres; a mesh needs scale="0.001 0.001 0.001"'
        elif fullness > 1e8 and 30 < fit < 3e3 and outline.has_mesh:
            cause = "a mesh in metres, scaled as if it were in millimetres"
        else:
            continue
        message = (
            f"its {outline.role} geometry is {number(outline.size, 'm', 3)} across, while its mass of "
            f"{inertial.mass:g} kg and its tensor suit a body of about {number(gyration * 6**0.5, 'm', 2)}"
        )
        yield Fault("geometry-scale", message, Cause(cause), {"size": outline.size, "suited_size": gyration * 6**0.5})
        return


def _center(inertial: Inertial, geometry: LinkGeometry, group: LinkGeometry | None) -> Iterator[Fault]:
    def is_outside(bound: LinkGeometry) -> bool:
        allowed = bound.leeway * bound.size / 2  # a larger link has half its excess on each side
        return distance_outside(bound.points, inertial.center) > max(allowed, min(UNDRAWN, bound.size / 20))

    if is_outside(geometry) and (group is None or is_outside(group)):
        low, high = geometry.points.min(axis=0), geometry.points.max(axis=0)
        distance = distance_outside(geometry.points, inertial.center)
        message = (
            f"its centre of mass, {vector(inertial.center, 'm', digits=4)}, is {number(distance, 'm', 3)} outside the "
            f"convex hull of its geometry, which spans {vector(low, '', 1e-9, 3)} to {vector(high, 'm', 1e-9, 3)}"
        )
        values = {"center": inertial.center, "distance": distance, "low": low, "high": high}
        yield Fault(CENTER_OUTSIDE, message, causes.of_center(inertial), values)


def _greatest(
    inertial: Inertial, geometry: LinkGeometry, group: LinkGeometry | None, found: Diagnosis | None
) -> Iterator[Fault]:
    worst = excess(inertial, geometry) if group is None or excess(inertial, group) else None
    # Geometry may be a loose stand-in, but not by chance one that has the tensor's shape on other axes.
    if not worst and found and any(each.kind == "frame" and each.part != "center" for each in found.mistakes):
        worst = excess(inertial, geometry, min(LEEWAY_BY_ROLE.values()))
    if worst:
        axis = vector(worst.axis.round(3))
        measure = f"moment about {axis}" if worst.is_moment else f"spread ∫x² dm along {axis}"
        message = (
            f"its {measure} is {number(worst.value, 'kg·m²', 4)}, but {inertial.mass:g} kg within its geometry can "
            f"have at most {number(worst.limit, 'kg·m²', 4)}"
        )
        values = {"moment" if worst.is_moment else "spread": worst.value, "limit": worst.limit, "axis": worst.axis}
        yield Fault("exceeds-geometry", message, causes.of_size(inertial, geometry), {**values, "mass": inertial.mass})


def _misplaced(inertial: Inertial, found: Diagnosis) -> Iterator[Fault]:
    if not found.matches:
        return
    moments, expected = np.diag(inertial.written), np.diag(found.inertial.written)
    message = (
        f"its inertial does not match its geometry's, and does once a usual mistake is undone: ixx, iyy and izz are "
        f"{vector(moments, digits=3)}, and would be {vector(expected, 'kg·m²', digits=3)}"
    )
    if not np.array_equal(inertial.center, found.inertial.center):
        centers = [vector(each.center, "m", 1e-9, 3) for each in (inertial, found.inertial)]
        message += f"; its centre is {centers[0]}, and would be {centers[1]}"
    yield Fault("misplaced-tensor", message, None, {"moments": moments, "expected": expected})


def _least(inertial: Inertial, geometry: LinkGeometry) -> Iterator[Fault]:
    total = np.abs(np.linalg.eigvalsh(inertial.written)).sum()
    # No body's moments add up to more than this, so most links need no solid made of their meshes.
    if total > LEAST_SHARE * inertial.mass * min(each.size for each in geometry.outlines) ** 2 / 2:
        return
    solids = [outline.rough for outline in geometry.outlines if outline.rough]
    uniform = min((np.trace(solid.tensor) / solid.mass * inertial.mass for solid in solids), default=0)
    if total < LEAST_SHARE * uniform:
        message = (
            f"its principal moments add up to {number(total, 'kg·m²', 3)}, and those of {inertial.mass:g} kg spread "
            f"evenly through its geometry to {number(uniform, 'kg·m²', 3)}"
        )
        cause = causes.of_size(inertial, geometry)
        yield Fault("too-small-for-geometry", message, cause, {"trace": total, "uniform_trace": uniform})


def _products(inertial: Inertial, geometry: LinkGeometry) -> Iterator[Fault]:
    written, negated = inertial.written, with_products_negated(inertial.written)
    if np.linalg.norm(written - negated) <= 2 * CLEAR_PRODUCTS * np.linalg.norm(written):
        return
    # The bare surface leans the same way as the solid, and is far quicker to sum.
    surface = inertial.turn.T @ geometry.best.surface_tensor @ inertial.turn
    if np.vdot(written - negated, surface) >= 0 or (uniform := uniform_tensor(inertial, geometry)) is None:
        return
    uniform = inertial.turn.T @ uniform @ inertial.turn
    off, negated_off = misfit(written, uniform), misfit(negated, uniform)
    if FAR_BETTER * negated_off < off:
        products, expected = (tensor[np.triu_indices(3, 1)] for tensor in (written, uniform))
        message = (
            f"ixy, ixz and iyz are {vector(products, digits=3)}, and its geometry gives "
            f"{vector(expected, 'kg·m²', 1e-6 * np.abs(expected).max(), 3)}; the tensor's shape is {off:.0%} off "
            f"the geometry's, and {negated_off:.0%} off with them negated"
        )
        values = {"products": products, "expected": expected, "misfit": off, "negated_misfit": negated_off}
        yield Fault("products-sign", message, Cause(CAD_PRODUCTS), values)
