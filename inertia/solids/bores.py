"""Holes that may be the two ends of a bore whose wall is missing. Caps would fill that bore with material."""

import numpy as np
from scipy.spatial.distance import cdist

from inertia.base.arrays import Ints
from inertia.geometry.integrals import vector_areas
from inertia.solids.domes import unit_rows
from inertia.solids.holes import Capped

MOST_HOLES = 1000  # the largest, which are compared in pairs and stand for the rest
OUTER_WALL = 0.9  # the cosine from which a face at a rim looks away from the hole, as the wall under a lid does
LID = 0.1  # of a rim: with more of it on such a wall, a bore would leave no material there
COAXIAL = 0.5  # of the smaller rim's radius: how far the ends of a stepped bore may lie from each other's axis
SAME_SECTION = 1e-4  # two areas that are this nearly equal are seldom so by chance
ROUND = 0.93  # area over that of a circle of equal rim: an octagon has 0.95, and a tear less than a hexagon's 0.91


def bore_volume(surface: Capped, flips: Ints, shell_of_face: Ints) -> float:
    """The volume between rims that face each other through a part, and that share an axis or a shape.

    Two equal circles count wherever they lie.
    """
    cones, count = surface.faces[surface.own :], surface.holes
    apexes, caps = surface.vertices[-count:], vector_areas(surface.vertices, cones)
    beside = unit_rows(vector_areas(surface.vertices, surface.faces[surface.beside]))
    edges = surface.vertices[cones[:, 2]] - surface.vertices[cones[:, 1]]
    lengths = np.linalg.norm(edges, axis=1)
    away = np.vecdot(beside, unit_rows(np.cross(edges, caps))) * flips[surface.own :]
    on_wall = away > OUTER_WALL
    areas, shells = np.zeros((count, 3)), np.zeros(count, int)
    np.add.at(areas, surface.hole, caps * flips[surface.own :, None])
    shells[surface.hole], sizes = shell_of_face[surface.own :], np.linalg.norm(areas, axis=1)
    # The floor of a blind hole is left as a loose sheet. Its cap lies back on it, and either may face any way.
    loose = np.bincount(surface.hole, np.vecdot(beside, caps)) < -LID * sizes
    ends = np.flatnonzero((np.bincount(surface.hole, lengths * (on_wall - LID)) < 0) & (sizes > 0))
    if len(ends) < 2:
        return 0.0
    total, ends = sizes[ends].sum(), ends[np.argsort(-sizes[ends])[:MOST_HOLES]]
    centers, areas, sizes, shells, loose = apexes[ends] - apexes[0], areas[ends], sizes[ends], shells[ends], loose[ends]

    # Row i, column j: the volume that cap i sweeps on its way into the material, as far as cap j.
    swept = np.vecdot(areas, centers)[:, None] - areas @ centers.T
    swept[loose] = np.abs(swept[loose])
    squares = cdist(centers, centers, "sqeuclidean")
    facing = (swept > LID * sizes[:, None] * np.sqrt(squares)) & (squares > 0)
    facing &= facing.T & ((shells[:, None] == shells) | (loose[:, None] != loose))
    coaxial = squares - (swept / sizes[:, None]) ** 2 < COAXIAL**2 * np.minimum.outer(sizes, sizes) / np.pi
    circular = 4 * np.pi * sizes > ROUND * np.bincount(surface.hole, lengths)[ends] ** 2
    coaxial &= coaxial.T | circular[:, None]  # a drill may come out through a slanted face
    alike = facing & (np.abs(swept - swept.T) < SAME_SECTION * swept)
    # In a regular mesh, many gaps are alike, and above all those of single triangles.
    alike &= (alike.sum(axis=0) == 1) & (np.bincount(surface.hole)[ends] > 3)
    circles = circular & circular[:, None]
    paired = (facing & (coaxial | coaxial.T | circles)) | (alike & alike.T)
    # The ends of a bent pipe need not face each other, and its bore is longer than the line between them.
    twins = circles & (np.abs(sizes[:, None] - sizes) < SAME_SECTION * sizes) & (shells[:, None] == shells)
    # The inner wall of a tube looks into its rims, whose caps face each other across the bore and leave it empty.
    lined = np.bincount(surface.hole, away > -OUTER_WALL)[ends] == 0
    bent = twins & ~paired.any(axis=0) & ~(lined & lined[:, None] & (swept < 0))
    volumes = np.maximum(np.maximum(swept, swept.T) * paired, sizes * np.sqrt(squares) * bent)
    return float(volumes.max(axis=1).sum() / 2 * total / sizes.sum())
