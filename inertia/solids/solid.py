"""From a surface to a solid: each density's faces as they are or mended, and then their union."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from inertia.base.arrays import Floats, Ints
from inertia.base.errors import InertiaError
from inertia.geometry.integrals import Extent, block_sums, extent_of
from inertia.geometry.rays import COARSE, Hits, cast_through
from inertia.geometry.topology import is_closed
from inertia.solids.matter import NEGLIGIBLE_OVERLAP, Layer, Matter, solid_matter
from inertia.solids.repair import Repair, merged_repairs
from inertia.solids.stars import sighting_terms

RAY_AGREEMENT = 0.02  # the rays must find the exact signed volume this nearly, or they have missed something


def solid_of(
    vertices: Floats, pieces: Sequence[tuple[Ints, float]], *, resolution: float, any_holes: bool
) -> tuple[Matter, list[Repair]]:
    """The solid that these faces bound, each piece with its density.

    `resolution` is the relative precision of the coordinates. With `any_holes`, no hole is too large to cap.
    """
    layers, repairs = [], []
    for faces, density in pieces:
        extent = extent_of(vertices, faces)
        # A solid that is no thicker than its coordinates' last digit is a flat sheet.
        grain = resolution * float(np.abs(extent.center).max() + extent.spreads[0])
        layer, hits, done = already_solid(vertices, faces, extent, grain), None, list[Repair]()
        if layer is None:
            from inertia.solids.mending import mend  # only now, as it loads SciPy

            try:
                layer, hits, done = mend(vertices, faces, extent, grain, any_holes=any_holes)
            except InertiaError as error:
                if len(pieces) == 1:
                    raise
                raise InertiaError(f"the parts of density {density:g} must be a solid by themselves: {error}") from None
        repairs.append((extent.area, density * abs(layer.moments.weight), done))
        layers.append(replace(layer, density=density))
    if len(layers) == 1:
        return Matter(tuple(layers), solid=True) if hits is None else solid_matter(layers, hits), repairs[0][2]
    return solid_matter(layers), _pooled(repairs)


def _pooled(pieces: Sequence[tuple[float, float, list[Repair]]]) -> list[Repair]:
    """One record of each kind, from those of pieces with these areas and masses."""
    total, total_mass = sum(piece[0] for piece in pieces), sum(piece[1] for piece in pieces) or 1.0
    return merged_repairs(
        replace(
            repair,
            share=repair.share and repair.share * area / total,
            mass_at_stake=repair.mass_at_stake and repair.mass_at_stake * mass / total_mass,
        )
        for area, mass, repairs in pieces
        for repair in repairs
    )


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
    return bool(block_sums(sighting_terms, layer.vertices, layer.faces, layer.extent.center, touching).sum() == 1)


def _has_sheets(vertices: Floats, faces: Ints, hits: Hits, touching: float) -> bool:
    """Whether rays cross two sides at once in open space. A two-sided part cancels, so its volume would be lost."""
    outside = hits.winding == 0
    bare = (hits.distances[1:-1] <= touching) & outside[:-2] & outside[2:]
    return bool(bare.any() and hits.on_the_next(vertices, faces, np.flatnonzero(bare) + 1, touching).any())
