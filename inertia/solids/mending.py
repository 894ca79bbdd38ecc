"""Making a solid of an imperfect surface, or refusing where the surface determines none."""

import numpy as np

from inertia.base.arrays import Floats, Ints
from inertia.geometry.integrals import Extent, face_areas
from inertia.geometry.rays import FINE_RAY_COUNT, Hits, cast_rays
from inertia.geometry.topology import Edges, Mask, flipped, without_collapsed
from inertia.geometry.triangles import weld
from inertia.geometry.winding import wrongly_wound
from inertia.solids.copies import drop_copies
from inertia.solids.guesses import judge_guesses, require_volume
from inertia.solids.holes import cap_holes
from inertia.solids.matter import Layer
from inertia.solids.nesting import find_shells, parts_and_cavities
from inertia.solids.outward import turn_outward
from inertia.solids.repair import Repair, merged_repairs, refuse
from inertia.solids.seams import join_seams


def mend(
    vertices: Floats, faces: Ints, extent: Extent, grain: float, *, any_holes: bool
) -> tuple[Layer, Hits, list[Repair]]:
    """A closed surface that faces outward, the rays through it, and what was done. It may still overlap itself.

    `grain` is the size of the coordinates' last digit. With `any_holes`, no hole is too large to cap.
    """
    touching = extent.touching(grain)
    vertices, faces = weld(vertices, faces)
    faces, edges, two_sided, repairs = _tidy(vertices, faces, touching)
    surface = cap_holes(vertices, faces, edges)
    hits = cast_rays(surface.vertices, surface.faces, extent, FINE_RAY_COUNT)
    shells = find_shells(surface, two_sided)
    nesting = parts_and_cavities(surface, shells, hits, any_holes=any_holes)
    outward, turned = turn_outward(surface, shells, nesting, hits, touching)
    require_volume(surface, outward, grain)
    guessed = judge_guesses(surface, shells, outward, extent, touching, any_holes=any_holes)
    return outward.layer(surface.vertices, extent, touching), outward.hits, repairs + turned + guessed


def _tidy(vertices: Floats, faces: Ints, touching: float) -> tuple[Ints, Edges, Mask, list[Repair]]:
    """The faces after the repairs that need no rays, their edges, and which of them were two-sided."""
    faces, edges, two_sided_corner, dropped = drop_copies(vertices, without_collapsed(faces), touching)
    faces, edges, joined = join_seams(vertices, faces, edges, touching)
    if not len(faces):
        refuse("its triangles are all smaller than the last digit of their coordinates")
    if joined:  # a back that was in pieces may now match its front
        faces, edges, more_corners, more = drop_copies(vertices, faces, touching)
        two_sided_corner, dropped = two_sided_corner | more_corners, dropped + more
    two_sided = np.all(two_sided_corner[faces], axis=1)
    faces, edges, wound = _wind_alike(vertices, faces, edges, two_sided)
    return faces, edges, two_sided, merged_repairs(dropped) + joined + wound


def _wind_alike(vertices: Floats, faces: Ints, edges: Edges, two_sided: Mask) -> tuple[Ints, Edges, list[Repair]]:
    """Faces that are wound as their neighbours are. Turning a two-sided one is no repair."""
    areas = face_areas(vertices, faces)
    wrong = wrongly_wound(edges, areas)
    if wrong.any():
        faces = flipped(faces, wrong)
        edges = Edges.of(faces)
    wrong &= ~two_sided
    return faces, edges, [Repair("winding", int(wrong.sum()), areas[wrong].sum() / areas.sum())] if wrong.any() else []
