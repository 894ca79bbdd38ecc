"""Which closed shells are parts, which are cavities in them, and which are inside out.

Rays are cast through the surface. A *gap* is the piece of a ray between one hit and the next. A shell's *parent* is the
shell that lies next around the gaps inside it.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from inertia.base.arrays import Floats, Ints
from inertia.base.ranges import ranges
from inertia.geometry.integrals import Extent, surface_moments, vector_areas
from inertia.geometry.rays import COARSE, Hits, cast_rays
from inertia.geometry.topology import Mask, grouped
from inertia.geometry.winding import shells_of
from inertia.solids.holes import Capped
from inertia.solids.repair import MAX_AT_STAKE, refuse

# Fractions of a shell's volume that may lie outside the larger ones, for it to count as inside them.
SLIVER = 0.01  # or this much of the wall around it, if that is less
PROTRUSION = 0.1  # up to here, an inward shell may as well be a cavity that pokes through its wall
CUT_OFF = 0.5  # where the cone on a larger shell's hole passes through it

THINNEST_WALL = 1e-4  # of a cavity's volume, so that rounding never pokes through one
ENOUGH_HITS = 100  # on a shell, for the rays to tell what it lies in


@dataclass(frozen=True, eq=False)
class Shells:
    """The pieces of a surface that are closed by themselves."""

    of_face: Ints
    volumes: Floats  # signed
    two_sided: Mask
    on_cone: Mask  # for each face, whether it closes a hole

    @cached_property
    def signs(self) -> Ints:
        """-1 for each shell that faces inward, and otherwise 1."""
        return np.where(self.volumes < 0, -1, 1)


@dataclass(frozen=True, eq=False)
class Nesting:
    """For each shell, -1 if it is to be turned and otherwise 1, and its region as `Hits.filled` takes them."""

    flips: Ints
    regions: Ints

    def volume(self, hits: Hits, shells: Shells) -> float:
        filled = hits.turned(self.flips[shells.of_face]).filled(self.regions[shells.of_face])
        return float(hits.volumes[filled].sum())


def find_shells(surface: Capped, two_sided: Mask) -> Shells:
    """A shell counts as two-sided if most of its area is."""
    vertices, faces, own = surface.vertices, surface.faces, surface.own
    shell = shells_of(surface.edges)
    anchors = np.empty(shell.max() + 1, int)  # a vertex of each, as a small, far shell's volume is lost from elsewhere
    anchors[shell] = faces[:, 0]
    cones = np.vecdot(vertices[faces[:, 0]] - vertices[anchors[shell]], vector_areas(vertices, faces)) / 3
    sidedness = np.bincount(shell[:own], surface.areas[:own] * np.where(two_sided, 1, -1), len(anchors))
    return Shells(shell, np.bincount(shell, cones).astype(float), sidedness > 0, np.arange(len(faces)) >= own)


def parts_and_cavities(surface: Capped, shells: Shells, hits: Hits, *, any_holes: bool) -> Nesting:
    """Which shells are parts and which are cavities, refusing where that is in doubt and matters."""
    nesting = _nest(hits, shells)
    lenient = _nest(hits, shells, lenient=True) if (nesting.flips < 0).any() else nesting
    if (nesting.flips != lenient.flips).any():
        volume = nesting.volume(hits, shells)
        if abs(volume - lenient.volume(hits, shells)) > MAX_AT_STAKE * volume:
            if not any_holes:
                refuse("an inward-facing shell pokes through the wall around it, so it may be a cavity or a part")
            nesting = lenient
    return _nest_outliers(surface.vertices, surface.faces, hits, shells, nesting)


def _nest(hits: Hits, shells: Shells, *, lenient: bool = False) -> Nesting:
    """With `lenient`, a shell that pokes out of another is still inside it."""
    by_size = np.argsort(-_sizes(hits, shells), kind="stable")
    rank = np.argsort(by_size)
    ranked = Shells(rank[shells.of_face], shells.volumes[by_size], shells.two_sided[by_size], shells.on_cone)
    flips, part = _flips_and_parts(hits, ranked, lenient)
    is_cavity = flips != ranked.signs
    return Nesting(flips[rank], (2 * by_size[part] + is_cavity)[rank])


def _sizes(hits: Hits, shells: Shells) -> Floats:
    """The volumes, raised for shells that show from outside: a cone can leave a wall smaller than its cavity."""
    volumes = np.abs(shells.volumes)
    if len(volumes) == 1 or not shells.on_cone.any():
        return volumes
    own = ~shells.on_cone[hits.face]
    shell, ray = shells.of_face[hits.face[own]], hits.ray[own]
    is_first = np.diff(ray, prepend=ray[:1] - 1) != 0
    outermost = np.bincount(shell, is_first | np.roll(is_first, -1), len(volumes))
    return volumes * (1 + outermost / np.maximum(np.bincount(shell, minlength=len(volumes)), 1) / 2)


def _flips_and_parts(hits: Hits, shells: Shells, lenient: bool) -> tuple[Ints, Ints]:
    """Each shell's flip, and the part that it is or that it is a cavity of. The shells come largest first.

    An outer shell is turned together with what it contains. One that no ray finds is turned as the largest is.
    """
    signs, two_sided = shells.signs, shells.two_sided
    flips, part = np.where(two_sided, signs, signs[0]), np.arange(len(signs))
    if len(signs) == 1 or not (two_sided | (signs < 0)).any():
        return flips, part
    innermost = np.full(len(hits.step), -1)  # the smallest shell so far around each gap
    cone_of = np.where(shells.on_cone, shells.of_face, len(signs))[hits.face]
    for shell, gaps in _gaps_inside(hits, shells.of_face):
        parent, outside = _parent(innermost[gaps], hits.volumes[gaps])
        is_cut_off = (cone_of[gaps] < shell).any()
        allowed = CUT_OFF if is_cut_off else _allowed_outside(shells, shell, part[parent], lenient)
        flips[shell], innermost[gaps] = signs[shell], shell
        if outside <= allowed and _is_cavity(shells, shell, parent, flips, part):
            flips[shell], part[shell] = -signs[shell], part[parent]
    return flips, part


def _gaps_inside(hits: Hits, shell_of_face: Ints) -> list[tuple[int, Ints]]:
    """Each shell that rays pass through, in order, with the gaps inside it."""
    shell = shell_of_face[hits.face]
    order = grouped(shell)
    inside = np.flatnonzero(np.cumsum(hits.step[order]))
    entries, exits = order[inside], order[inside + 1]
    crossing, gaps = ranges(entries, exits)
    found, firsts = np.unique(shell[entries][crossing], return_index=True)
    return list(zip(found.tolist(), np.split(gaps, firsts[1:]), strict=False))


def _parent(innermost: Ints, volumes: Floats) -> tuple[int, float]:
    """The largest shell that is next around more than a sliver of these gaps, and the fraction that none is around."""
    sums = np.cumsum(np.bincount(innermost + 1, volumes))
    outside = sums[0] / sums[-1] if sums[-1] else 1.0
    return int(np.argmax(sums - sums[0] > SLIVER * sums[-1])) - 1, float(outside)


def _allowed_outside(shells: Shells, shell: int, part: int, lenient: bool) -> float:
    """The fraction of a shell's volume that may lie outside the part, for it to count as inside."""
    if lenient and not shells.two_sided[shell]:
        return PROTRUSION
    # A back that is faceted otherwise weaves through its front, and leaves next to no wall.
    wall = abs(shells.volumes[part] / shells.volumes[shell]) - 1 if shells.volumes[shell] else 1
    return float(SLIVER * np.clip(wall, THINNEST_WALL, 1))


def _is_cavity(shells: Shells, shell: int, parent: int, flips: Ints, part: Ints) -> bool:
    """Whether it faces inward once its parent is turned. Two-sided shells face no way, so nested ones alternate."""
    if shells.two_sided[shell]:
        return bool(shells.two_sided[parent] and part[parent] == parent)
    return bool(shells.signs[shell] != (1 if shells.two_sided[parent] else flips[parent]))


def _nest_outliers(vertices: Floats, faces: Ints, hits: Hits, shells: Shells, nesting: Nesting) -> Nesting:
    """Cast new rays at the shells that these rays nearly missed, until none is left."""
    outliers = _outliers(vertices, faces, hits, shells)
    if not outliers.any():
        return nesting
    chosen = outliers[shells.of_face]
    faces, shells = faces[chosen], replace(shells, of_face=shells.of_face[chosen], on_cone=shells.on_cone[chosen])
    hits = cast_rays(vertices, faces, Extent.of(surface_moments(vertices, faces)), COARSE)
    if not len(hits.face):
        return nesting
    own = _nest(hits, shells)
    nesting = Nesting(np.where(outliers, own.flips, nesting.flips), np.where(outliers, own.regions, nesting.regions))
    return _nest_outliers(vertices, faces, hits, shells, nesting)


def _outliers(vertices: Floats, faces: Ints, hits: Hits, shells: Shells) -> Mask:
    """The shells with few hits that reach beyond the bounding box of those with enough."""
    seen = np.bincount(shells.of_face[hits.face], minlength=len(shells.volumes)) >= ENOUGH_HITS
    if seen.all() or not seen.any():
        return np.zeros_like(seen)
    found, corners = vertices[faces[seen[shells.of_face]].ravel()], vertices[faces[:, 0]]
    beyond = ((corners < found.min(axis=0)) | (corners > found.max(axis=0))).any(axis=1)
    return ~seen & (np.bincount(shells.of_face, beyond, len(seen)) > 0) & (shells.volumes != 0)
