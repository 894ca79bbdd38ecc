"""Making a solid of an imperfect surface, or refusing where the surface determines none."""

from inertia.base.arrays import Floats, Ints
from inertia.geometry.integrals import Extent
from inertia.geometry.rays import FINE, Hits, cast_rays
from inertia.geometry.triangles import weld
from inertia.solids.guesses import judge_guesses, require_volume
from inertia.solids.holes import cap_holes
from inertia.solids.matter import Layer
from inertia.solids.nesting import find_shells, parts_and_cavities
from inertia.solids.outward import turn_outward
from inertia.solids.repair import Repair
from inertia.solids.tidying import tidy


def mend(
    vertices: Floats, faces: Ints, extent: Extent, grain: float, *, any_holes: bool
) -> tuple[Layer, Hits, list[Repair]]:
    """A closed surface that faces outward, the rays through it, and what was done. It may still overlap itself.

    `grain` is the size of the coordinates' last digit. With `any_holes`, no hole is too large to cap.
    """
    touching = extent.touching(grain)
    vertices, faces = weld(vertices, faces)
    faces, edges, two_sided, repairs = tidy(vertices, faces, touching)
    surface = cap_holes(vertices, faces, edges)
    hits = cast_rays(surface.vertices, surface.faces, extent, FINE)
    shells = find_shells(surface, two_sided)
    nesting = parts_and_cavities(surface, shells, hits, any_holes=any_holes)
    outward, turned = turn_outward(surface, shells, nesting, hits, touching)
    require_volume(surface, outward, grain)
    guessed = judge_guesses(surface, shells, outward, extent, touching, any_holes=any_holes)
    return outward.layer(surface.vertices, extent, touching), outward.hits, repairs + turned + guessed
