"""Measuring how much of a mended solid is a guess, and refusing where that is too much."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from inertia.base.arrays import Floats, Ints
from inertia.base.errors import InertiaError
from inertia.base.ranges import ranges
from inertia.base.results import percent
from inertia.base.threads import map_blocks
from inertia.geometry.integrals import SEAM, Extent
from inertia.geometry.rays import Hits
from inertia.geometry.topology import Mask, starting_at
from inertia.kernels.tiles import Point, dot, point_cross
from inertia.solids.bores import bore_volume
from inertia.solids.domes import dome_stake
from inertia.solids.holes import Capped
from inertia.solids.nesting import Shells
from inertia.solids.outward import Outward
from inertia.solids.repair import MAX_AT_STAKE, Repair, refuse

CRACK = 1e-3  # of the body's size: a cap that faces material across less than this is not exposed
MAX_CAP_AREA = 0.2  # the share of area that caps may add between material and open space
MAX_SHEET_AREA = 0.5  # of an open surface, that may bound nothing
MAX_TWO_SIDED_AREA = 0.9  # the same for a closed surface, whose sheets were given two sides on purpose
SMALL_AREA = 1e-3  # of the area: smaller sheets go unreported, and smaller caps need no second opinion
ZERO_SHARE = 1e-6  # of the area or the mass; a smaller one is rounding
SOLID_ANGLES = 5_000_000  # bounds the work of `_disagreement`, which takes fewer samples for longer rims
DIPOLE = 4.0  # from this many of its radii away, a cap acts as a dipole
PAIRS = 1 << 17  # of points and rim edges at once, which then stay in the processor's cache
WINDING_SAMPLES = (2_000, 20_000)  # the fewest and the most


def require_volume(surface: Capped, outward: Outward, grain: float) -> None:
    thinnest = max(grain, SEAM * np.sqrt(surface.area)) if surface.holes else grain
    if outward.hits.volumes[outward.solid].sum() <= thinnest * surface.area:
        raise InertiaError(
            'the surface encloses no volume, so it is no solid (nor would `model="capped"` make one); use '
            '`model="shell"` for a thin sheet, or `model="hull"` for the convex hull of a curved one'
        )


def judge_guesses(
    surface: Capped, shells: Shells, outward: Outward, extent: Extent, touching: float, *, any_holes: bool
) -> list[Repair]:
    """The records of the holes and the sheets, refusing where too much depends on them."""
    exposed, bare = _exposure(surface, shells, outward, touching, CRACK * extent.size)
    if not any_holes and bare > (MAX_SHEET_AREA if surface.holes else MAX_TWO_SIDED_AREA):
        refuse(f"{percent(bare)} of it is sheets that bound no volume")
    sheets = [Repair("sheets", share=bare)] if bare > SMALL_AREA else []
    if not surface.holes:
        return sheets
    cap_share = float(exposed.sum() / surface.area)
    if not any_holes and cap_share > MAX_CAP_AREA * (1 + ZERO_SHARE):
        refuse(f"closing its holes would add {percent(cap_share)} to its area")
    wide_open = exposed > MAX_CAP_AREA * (1 + ZERO_SHARE) * np.bincount(shells.of_face, surface.areas * ~shells.on_cone)
    at_stake = _mass_at_stake(surface, shells, outward, wide_open[shells.of_face], extent, touching)
    if not any_holes and at_stake > MAX_AT_STAKE:
        refuse(f"{percent(at_stake)} of the mass depends on how its holes are closed")
    return [Repair("holes", surface.holes, cap_share, at_stake), *sheets]


def _mass_at_stake(
    surface: Capped, shells: Shells, outward: Outward, wide_open: Mask, extent: Extent, touching: float
) -> float:
    """The largest share by which the mass changes with domes, bores, the generalized winding number, or no open shells.

    `wide_open` marks the faces of shells that would be refused by themselves, as a bowl beside a closed box.
    """
    share = dome_stake(surface, extent, outward.flips, outward.regions, touching)
    bores, volume = bore_volume(surface, outward.flips, shells.of_face), outward.hits.volumes[outward.solid].sum()
    share = max(share, float(bores / max(volume - bores, bores)))
    if surface.areas[surface.own :].sum() > SMALL_AREA * surface.area:
        share = max(share, _disagreement(surface.vertices, outward.faces[surface.own :], outward.hits))
    if wide_open.any():
        hits = outward.hits
        without = replace(hits, step=hits.step * ~wide_open[hits.face]).filled(outward.regions)
        kept = hits.volumes[outward.solid & without].sum()
        share = max(share, float(hits.volumes[outward.solid != without].sum() / kept) if kept else 1.0)
    return min(share, 1.0) if share > ZERO_SHARE else 0.0


def _exposure(surface: Capped, shells: Shells, outward: Outward, touching: float, crack: float) -> tuple[Floats, float]:
    """Each shell's area of caps between material and open space, and the share of the own faces with no material."""
    hits, own = outward.hits, surface.own
    distances, areas = hits.distances, hits.areas(surface.vertices, outward.faces)
    apart = distances > touching
    after = np.flatnonzero(apart)  # hits that touch are taken together, between the gaps around them all
    before = np.roll(after, 1)
    cluster: Ints = np.cumsum(apart) - apart
    solid = outward.solid
    open_space = ~solid & (distances > crack)
    exposed = ((solid[before] & open_space[after]) | (open_space[before] & solid[after]))[cluster]
    bare = (~solid[before] & ~solid[after] & (hits.winding[before] == hits.winding[after]))[cluster]
    on_cap, shell, count = hits.face >= own, shells.of_face[hits.face], len(shells.volumes)
    seen, shown = (np.bincount(shell, areas * chosen, count) for chosen in (on_cap, on_cap & exposed))
    shares = np.divide(shown, seen, out=np.ones(count), where=seen > 0)  # a cap that no ray meets counts as exposed
    caps = np.bincount(shells.of_face, surface.areas * shells.on_cone)
    return shares * caps, float(areas[bare & ~on_cap].sum() / (areas[~on_cap].sum() or 1))


def _disagreement(vertices: Floats, cap_faces: Ints, hits: Hits) -> float:
    """By what share the volume differs if the generalized winding number closes the holes, in place of the caps.

    That number is the capped surface's own, less the caps' solid angle; the solid is where it exceeds 1/2.
    """
    cap_faces = starting_at(cap_faces, cap_faces.argmax(axis=1))  # the apex, also where a cap was turned
    sizes = np.unique(cap_faces[:, 0], return_counts=True)[1]
    cost = len(sizes) / 4 + sizes.max()
    points, volumes, winding = _samples(hits, int(np.clip(SOLID_ANGLES / cost, *WINDING_SAMPLES)))
    from_caps = cap_winding(points - points[0], vertices[cap_faces] - points[0], sizes)
    return float(abs(volumes[np.abs(winding - from_caps) > 0.5].sum() / volumes[winding != 0].sum() - 1))


def _samples(hits: Hits, count: int) -> tuple[Floats, Floats, Ints]:
    """Evenly spread points on the rays, `count` inside the solid and as many outside, with the volume of each."""
    depth, ends = hits.depth, np.isinf(hits.gaps)
    entries = np.flatnonzero(np.roll(ends, 1))
    hit = np.concatenate([np.arange(len(depth)), entries])
    starts = np.concatenate([depth, np.full(len(entries), depth.min())])
    lengths = np.concatenate([np.where(ends, depth.max() - depth, hits.gaps), depth[entries] - depth.min()])
    winding = np.concatenate([hits.winding, np.zeros(len(entries), int)])
    golden = (np.arange(count) * (np.sqrt(5) - 1) / 2) % 1
    stretch, volumes = [], []
    for side in (np.flatnonzero(winding != 0), np.flatnonzero(winding == 0)):
        reached = np.cumsum(lengths[side])
        stretch.append(side[np.searchsorted(reached, (np.arange(count) + 0.5) / count * reached[-1])])
        volumes.append(np.full(count, reached[-1] / count))
    chosen = np.concatenate(stretch)
    points = hits.points(hit[chosen], starts[chosen] + np.tile(golden, 2) * lengths[chosen])
    return points, np.concatenate(volumes), winding[chosen]


def solid_angle(a: Point, b: Point, c: Point) -> Any:
    """Of a triangle, from the origin (Van Oosterom and Strackee, IEEE Trans. Biomed. Eng. 30 (1983) 125–126)."""
    la, lb, lc = np.sqrt(dot(a, a)), np.sqrt(dot(b, b)), np.sqrt(dot(c, c))
    return 2 * np.arctan2(dot(a, point_cross(b, c)), la * lb * lc + dot(a, b) * lc + dot(b, c) * la + dot(c, a) * lb)


def cap_winding(points: Floats, corners: Floats, sizes: Ints) -> Floats:
    """The caps' solid angle at each point, over 4π. Their triangles start at the apex, and come `sizes` to a cap."""
    starts = np.cumsum(sizes) - sizes
    apexes, spokes = corners[starts, 0], corners[:, 1:] - corners[:, :1]
    areas = np.add.reduceat(np.cross(spokes[:, 0], spokes[:, 1]) / 2, starts)
    reach = DIPOLE * np.maximum.reduceat(np.linalg.norm(spokes[:, 0], axis=1), starts)
    heights, by_corner = np.vecdot(apexes, areas), corners.transpose(1, 2, 0).copy()

    def of_block(rows: slice) -> Floats:
        block = points[rows]
        distances = cdist(block, apexes)
        near, cap = np.divmod(np.flatnonzero(distances <= reach), len(reach))
        distances[near, cap] = np.inf
        falloff = 1 / (distances * distances * distances)
        dipoles = falloff @ heights - np.vecdot(falloff @ areas, block)
        pair, face = ranges(starts[cap], starts[cap] + sizes[cap])
        seen = by_corner.take(face, axis=2) - block.T.take(near[pair], axis=1)
        return dipoles + np.bincount(near[pair], solid_angle(*seen), len(block))

    return np.concatenate(map_blocks(of_block, len(points), PAIRS // len(corners) + 1)) / (4 * np.pi)
