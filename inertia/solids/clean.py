"""The quick proof that a mesh needs no mending."""

import numpy as np

from inertia.base.arrays import Floats, Ints
from inertia.base.threads import map_blocks
from inertia.geometry.integrals import Extent
from inertia.geometry.rays import COARSE, Hits, cast_through
from inertia.geometry.topology import is_closed
from inertia.kernels.stars import sightings, sightings_compiled
from inertia.kernels.switch import choose
from inertia.kernels.tiles import LARGE
from inertia.solids.matter import NEGLIGIBLE_OVERLAP, Layer

RAY_AGREEMENT = 0.02  # the rays must find the exact signed volume this nearly, or they have missed something


def already_solid(vertices: Floats, faces: Ints, extent: Extent, grain: float) -> Layer | None:
    """The mesh as it is, if it is closed and winds once around everything inside it."""
    if not is_closed(vertices, faces):
        return None
    layer = Layer.integrated(vertices, faces, extent, solid=True)
    volume = layer.moments.weight
    if volume <= grain * extent.area:
        return None
    touching = extent.touching(grain)
    if _is_star_shaped(layer, touching):
        return layer
    cast = cast_through(vertices, faces, extent, COARSE)
    found, miscounted, touches = cast.tally(touching)
    if cast.strays or not abs(found - volume) <= RAY_AGREEMENT * volume or miscounted > NEGLIGIBLE_OVERLAP * found:
        return None
    return None if touches and _has_sheets(vertices, faces, cast.hits(), touching) else layer


def _is_star_shaped(layer: Layer, touching: float) -> bool:
    """Whether the centre sees the whole surface once, as in any convex body. That is exact, and needs no rays."""
    if layer.unsigned > layer.moments.weight * (1 + NEGLIGIBLE_OVERLAP):  # some faces look toward the centre
        return False
    vertices, faces, center = layer.vertices, layer.faces.view(np.uint32), layer.extent.center
    loop = choose(sightings, sightings_compiled, len(faces), LARGE)
    return sum(map_blocks(lambda rows: loop(vertices, faces[rows], center, touching), len(faces))) == 1


def _has_sheets(vertices: Floats, faces: Ints, hits: Hits, touching: float) -> bool:
    """Whether rays cross two sides at once in open space. A two-sided part cancels, so its volume would be lost."""
    outside = hits.winding == 0
    bare = (hits.distances[1:-1] <= touching) & outside[:-2] & outside[2:]
    return bool(bare.any() and hits.on_the_next(vertices, faces, np.flatnonzero(bare) + 1, touching).any())
