"""From a surface to a solid: each density's faces as they are or mended, and then their union."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from inertia.base.arrays import Floats, Ints
from inertia.base.errors import InertiaError
from inertia.geometry.integrals import extent_of
from inertia.geometry.rays import FINE, cast_rays
from inertia.geometry.triangles import join, owners
from inertia.solids.clean import already_solid
from inertia.solids.matter import Matter, solid_matter
from inertia.solids.repair import Repair, summed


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
        layer, hits = already_solid(vertices, faces, extent, grain), None
        if layer is None:
            from inertia.solids.mending import mend  # only now, as it loads SciPy

            try:
                layer, hits, done = mend(vertices, faces, extent, grain, any_holes=any_holes)
            except InertiaError as error:
                if len(pieces) == 1:
                    raise
                raise InertiaError(f"the parts of density {density:g} must be a solid by themselves: {error}") from None
        else:
            done = []
        repairs.append((extent.area, density * abs(layer.moments.weight), done))
        layers.append(replace(layer, density=density))
    if len(layers) == 1:
        return Matter(tuple(layers), solid=True) if hits is None else solid_matter(layers, hits), repairs[0][2]
    vertices, faces = join(layers)
    hits = cast_rays(vertices, faces, extent_of(vertices, faces), FINE)
    return solid_matter(layers, hits, owners(layers)), _pooled(repairs)


def _pooled(pieces: Sequence[tuple[float, float, list[Repair]]]) -> list[Repair]:
    """One record of each kind, from those of pieces with these areas and masses."""
    total, total_mass = sum(piece[0] for piece in pieces), sum(piece[1] for piece in pieces) or 1.0
    return summed(
        replace(
            repair,
            share=repair.share and repair.share * area / total,
            mass_at_stake=repair.mass_at_stake and repair.mass_at_stake * mass / total_mass,
        )
        for area, mass, repairs in pieces
        for repair in repairs
    )
