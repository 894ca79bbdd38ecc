"""The repairs that need no rays: spare copies, seams and winding."""

import numpy as np

from inertia.base.arrays import Floats, Ints
from inertia.geometry.integrals import face_areas
from inertia.geometry.topology import Edges, Mask, flipped, without_collapsed
from inertia.geometry.winding import wrongly_wound
from inertia.solids.copies import drop_copies
from inertia.solids.refusal import refuse
from inertia.solids.repair import Repair, summed
from inertia.solids.seams import join_seams


def tidy(vertices: Floats, faces: Ints, touching: float) -> tuple[Ints, Edges, Mask, list[Repair]]:
    """The welded faces after these repairs, their edges, and which of them were two-sided."""
    faces, edges, two_sided_corner, dropped = drop_copies(vertices, without_collapsed(faces), touching)
    faces, edges, joined = join_seams(vertices, faces, edges, touching)
    if not len(faces):
        refuse("its triangles are all smaller than the last digit of their coordinates")
    if joined:  # a back that was in pieces may now match its front
        faces, edges, more_corners, more = drop_copies(vertices, faces, touching)
        two_sided_corner, dropped = two_sided_corner | more_corners, dropped + more
    two_sided = np.all(two_sided_corner[faces], axis=1)
    faces, edges, wound = _wind_alike(vertices, faces, edges, two_sided)
    return faces, edges, two_sided, summed(dropped) + joined + wound


def _wind_alike(vertices: Floats, faces: Ints, edges: Edges, two_sided: Mask) -> tuple[Ints, Edges, list[Repair]]:
    """Faces that are wound as their neighbours are. Turning a two-sided one is no repair."""
    areas = face_areas(vertices, faces)
    wrong = wrongly_wound(edges, areas)
    if wrong.any():
        faces = flipped(faces, wrong)
        edges = Edges.of(faces)
    wrong &= ~two_sided
    return faces, edges, [Repair("winding", int(wrong.sum()), areas[wrong].sum() / areas.sum())] if wrong.any() else []
