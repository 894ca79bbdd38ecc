"""Which closed shells are parts, which are cavities in them, and which are inside out."""

from dataclasses import dataclass, replace

import numpy as np

from inertia.base.arrays import Floats, Ints
from inertia.geometry.integrals import Extent, surface_moments, vector_areas
from inertia.geometry.rays import COARSE, Hits, cast_rays
from inertia.geometry.topology import Mask, grouped
from inertia.geometry.winding import shells_of
from inertia.solids.holes import Capped
from inertia.solids.refusal import MAX_AT_STAKE, refuse

# Shares of a shell's volume that may lie outside the larger ones, for it to count as inside them.
SLIVER = 0.01  # or this much of the wall around it, if that is less
POKING = 0.1  # up to here, an inward shell may as well be a cavity that pokes through its wall
CUT_OFF = 0.5  # where the cone on a larger shell's hole passes through it

THINNEST_WALL = 1e-4  # of a cavity's volume, so that rounding never pokes through one
WELL_SEEN = 100  # hits on a shell, for the rays to tell what it lies in


@dataclass(frozen=True, eq=False)
class Shells:
    """The pieces of a surface that are closed by themselves."""

    of_face: Ints
    volumes: Floats  # signed
    two_sided: Mask
    on_cone: Mask  # for each face, whether it closes a hole


@dataclass(frozen=True, eq=False)
class Nesting:
    """For each shell, -1 if it is to be turned and otherwise 1, and its region as `Hits.filled` takes them."""

    flips: Ints
    regions: Ints

    def filled(self, hits: Hits, shells: Shells) -> Mask:
        return hits.turned(self.flips[shells.of_face]).filled(self.regions[shells.of_face])

    def with_shells(self, chosen: Mask, other: "Nesting") -> "Nesting":
        return Nesting(np.where(chosen, other.flips, self.flips), np.where(chosen, other.regions, self.regions))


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
    as_cavities = _nest(hits, shells, lenient=True) if (nesting.flips < 0).any() else nesting
    if (nesting.flips != as_cavities.flips).any():
        full, hollow = (hits.volumes[each.filled(hits, shells)].sum() for each in (nesting, as_cavities))
        if abs(full - hollow) > MAX_AT_STAKE * full:
            nesting = as_cavities
            if not any_holes:
                refuse("an inward-facing shell pokes through the wall around it, so it may be a cavity or a part")
    return _nest_strays(surface.vertices, surface.faces, hits, shells, nesting)


def _nest(hits: Hits, shells: Shells, *, lenient: bool = False) -> Nesting:
    """Take the shells from the largest to the smallest. An outer one is turned together with what it contains.

    With `lenient`, a shell that pokes out of another is still inside it.
    """
    by_size = np.argsort(-_sizes(hits, shells), kind="stable")
    signs, two_sided = np.where(shells.volumes[by_size] < 0, -1, 1), shells.two_sided[by_size]
    flips, part = np.where(two_sided, signs, signs[0]), np.arange(len(signs))  # as is left for those no ray finds
    rank, volumes = np.argsort(by_size), np.abs(shells.volumes[by_size])
    if len(signs) > 1 and ((signs < 0).any() or two_sided.any()):
        around = np.full(len(hits.step), -1)  # the smallest shell so far around each gap
        cone_of = np.where(shells.on_cone, rank[shells.of_face], len(rank))[hits.face]
        for shell, gaps in _gaps_inside(hits, rank[shells.of_face]):
            parent, outside = _parent(around[gaps], hits.volumes[gaps])
            if (cone_of[gaps] < shell).any():
                allowed = CUT_OFF
            elif lenient and not two_sided[shell]:
                allowed = POKING
            else:  # a back that is faceted otherwise weaves through its front, and leaves next to no wall
                wall = volumes[part[parent]] / volumes[shell] - 1 if volumes[shell] else 1
                allowed = SLIVER * np.clip(wall, THINNEST_WALL, 1)
            if outside > allowed:
                sign = 1
            elif two_sided[shell]:  # it has no inside of its own, so nested ones alternate
                sign = -1 if two_sided[parent] and part[parent] == parent else 1
            else:
                sign = signs[shell] * (1 if two_sided[parent] else flips[parent])
            flips[shell], around[gaps] = sign * signs[shell], shell
            if sign < 0:
                part[shell] = part[parent]
    return Nesting(flips[rank], (2 * by_size[part] + (flips != signs))[rank])


def _nest_strays(vertices: Floats, faces: Ints, hits: Hits, shells: Shells, nesting: Nesting) -> Nesting:
    """Give rays of their own to the shells that lie apart from all that `hits` found well."""
    seen = np.bincount(shells.of_face[hits.face], minlength=len(shells.volumes)) >= WELL_SEEN
    if seen.all() or not seen.any():
        return nesting
    found = vertices[faces[seen[shells.of_face]].ravel()]
    corners = vertices[faces[:, 0]]
    beyond = ((corners < found.min(axis=0)) | (corners > found.max(axis=0))).any(axis=1)
    strays = ~seen & (np.bincount(shells.of_face, beyond, len(seen)) > 0) & (shells.volumes != 0)
    if not strays.any():
        return nesting
    chosen = strays[shells.of_face]
    faces, shells = faces[chosen], replace(shells, of_face=shells.of_face[chosen], on_cone=shells.on_cone[chosen])
    hits = cast_rays(vertices, faces, Extent.of(surface_moments(vertices, faces)), COARSE)
    if not len(hits.face):
        return nesting
    return _nest_strays(vertices, faces, hits, shells, nesting.with_shells(strays, _nest(hits, shells)))


def _sizes(hits: Hits, shells: Shells) -> Floats:
    """The volumes, raised for shells that show from outside: a cone can leave a wall smaller than its cavity."""
    if len(shells.volumes) == 1 or not shells.on_cone.any():
        return np.abs(shells.volumes)
    own = ~shells.on_cone[hits.face]
    shell, entries = shells.of_face[hits.face[own]], np.diff(hits.ray[own], prepend=hits.ray[own][:1] - 1) != 0
    outermost = np.bincount(shell, entries | np.roll(entries, -1), len(shells.volumes))
    return np.abs(shells.volumes) * (1 + outermost / np.maximum(np.bincount(shell, minlength=len(outermost)), 1) / 2)


def _gaps_inside(hits: Hits, shell_of_face: Ints) -> list[tuple[int, Ints]]:
    """Each shell that rays pass through, in order, with the gaps inside it."""
    shell = shell_of_face[hits.face]
    order = grouped(shell)
    inside = np.flatnonzero(np.cumsum(hits.step[order]))
    starts, lengths = order[inside], order[inside + 1] - order[inside]
    before = np.cumsum(lengths) - lengths
    gaps = np.arange(lengths.sum()) + np.repeat(starts - before, lengths)
    firsts = np.flatnonzero(np.diff(shell[starts], prepend=-1))
    return list(zip(shell[starts[firsts]].tolist(), np.split(gaps, before[firsts[1:]]), strict=False))


def _parent(around: Ints, volumes: Floats) -> tuple[int, float]:
    """The largest shell that is next around more than a sliver of these gaps, and their share that none is around."""
    sums = np.cumsum(np.bincount(around + 1, volumes))
    outside = sums[0] / sums[-1] if sums[-1] else 1.0
    return int(np.argmax(sums - sums[0] > SLIVER * sums[-1])) - 1, float(outside)
