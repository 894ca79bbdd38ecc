"""Turning shells so that parts face outward and cavities face inward."""

from dataclasses import dataclass, replace

import numpy as np

from inertia.base.arrays import Floats, Ints
from inertia.geometry.integrals import Extent
from inertia.geometry.rays import Hits
from inertia.geometry.topology import Edges, Mask, flipped
from inertia.geometry.winding import patches_of
from inertia.solids.holes import Capped
from inertia.solids.matter import Layer
from inertia.solids.nesting import Nesting, Shells
from inertia.solids.repair import Repair


@dataclass(frozen=True, eq=False)
class Outward:
    """A capped surface once it faces outward."""

    faces: Ints
    flips: Ints  # -1 for each face that was turned, and otherwise 1
    regions: Ints  # of each face, as `Hits.filled` takes them
    hits: Hits
    solid: Mask  # the gaps that hold material

    def layer(self, vertices: Floats, extent: Extent, touching: float) -> Layer:
        """It keeps the regions only where the winding number alone does not say what is material."""
        layer = Layer.integrated(vertices, self.faces, extent, solid=True)
        misleads = (self.solid != (self.hits.winding != 0))[self.hits.distances > touching].any()
        return replace(layer, regions=self.regions) if misleads else layer


def turn_outward(
    surface: Capped, shells: Shells, nesting: Nesting, hits: Hits, touching: float
) -> tuple[Outward, list[Repair]]:
    """Turning a two-sided shell, or one with no thickness, is not reported as a repair."""
    shell, own = shells.of_face, surface.own
    flips, regions = nesting.flips[shell].astype(np.int8), nesting.regions[shell]
    thick = np.abs(shells.volumes) > touching * np.bincount(shell, surface.areas)
    reported = ((nesting.flips < 0) & ~shells.two_sided & thick)[shell]
    faces, hits = flipped(surface.faces, flips < 0), hits.turned(flips)
    solid = hits.filled(regions)
    inverted = (solid & (hits.winding < 0) & (hits.distances > touching)).any()
    if inverted and (lobes := _inside_out_lobes(faces, surface.edges, hits, touching)) is not None:
        turns = np.where(lobes, -1, 1).astype(np.int8)
        faces, hits, flips, regions = flipped(faces, lobes), hits.turned(turns), flips * turns, np.zeros_like(regions)
        solid, reported = hits.filled(regions), np.where(np.isin(shell, shell[lobes]), flips < 0, reported)
    outward = Outward(faces, flips, regions, hits, solid)
    share = surface.areas[:own][reported[:own]].sum() / surface.area
    return outward, [Repair("inside-out", len(np.unique(shell[reported])), share)] if reported.any() else []


def _inside_out_lobes(faces: Ints, edges: Edges, hits: Hits, touching: float) -> Mask | None:
    """The faces to turn where solids share walls, and so are one shell, but only some of them are inside out.

    None if there are none, or if turning whole patches leaves no closed surface around the same solid.
    """
    if edges.sides.max() <= 2:
        return None
    patch = patches_of(edges)
    apart = hits.distances > touching
    # Rounding puts a wall's two copies in either order, so give them one.
    order = np.lexsort((patch[hits.face] * hits.step, np.cumsum(apart) - apart))
    steps = hits.step[order]
    votes = np.bincount(patch[hits.face[order]], np.sign(2 * np.cumsum(steps) - steps), patch.max() + 1)
    lobes: Mask = (votes < 0)[patch]
    winding = hits.turned(np.where(lobes, -1, 1)).winding
    same = (winding == np.abs(hits.winding))[apart].all()
    return lobes if same and not len(Edges.of(flipped(faces, lobes)).boundary()) else None
