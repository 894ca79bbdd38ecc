"""A second way to close holes, and the share of the mass that depends on which is taken.

A cone across a hole in a thin, curved wall cuts through the hollow behind it, and a generalized winding number does
the same. A dome that continues the surface does not.
"""

import itertools
from dataclasses import dataclass, replace

import numpy as np

from inertia.base.arrays import Floats, Ints
from inertia.geometry.integrals import Extent, vector_areas
from inertia.geometry.rays import FINE_RAY_COUNT, Hits, cast_rays
from inertia.geometry.topology import Mask, label_rows
from inertia.geometry.triangles import Triangles
from inertia.solids.holes import Capped

RINGS = (0.08, 0.25, 0.5, 0.75)  # how far each ring of a dome is from the rim to the middle
FLAT_RIM = 1e-3  # of its radius: a rim that strays less from a plane lies in it
COPLANAR_COSINE = 0.99999  # the least cosine between faces in one plane
FACETED = 0.7  # share of a rim along which the faces around it do not bend
MAX_SLOPE = 2  # of a plane face that goes on over a hole
LEANING = 0.5  # the mean cosine between a cap and the faces around it, from which they lean over the hole


@dataclass(frozen=True, eq=False)
class Domes:
    """Rays through a surface with both its cones and its domes. A dome's hit names the cone's face under it."""

    hits: Hits
    on_dome: Mask
    hole: Ints  # of each hit, and -1 on the surface's own faces
    torn: Mask  # for each hole, whether it is a ragged gap in a rounded surface

    def closing(self, domed: Mask | bool) -> Hits:
        """The same gaps, with a dome on the chosen holes and a cone on the others."""
        unused = (self.hole >= 0) & (self.on_dome != np.broadcast_to(domed, self.torn.shape)[self.hole])
        return replace(self.hits, step=np.where(unused, 0, self.hits.step))


@dataclass(frozen=True, eq=False)
class Spokes:
    """The lines from each rim's vertices to its cone's apex, and how the surface leaves the rim along them."""

    of_cone_face: Ints  # the two that bound it
    hole: Ints
    vertex: Ints
    weights: Floats  # each one's share of its rim
    axes: Floats  # of each hole
    inward: Floats  # square to the axis
    rises: Floats  # along the axis
    sines: Floats  # of the surface's slope; 0 for a missing piece of a flat face
    faceted: Mask  # for each hole, whether plane faces surround it
    torn: Mask

    def heights(self, along: float) -> Floats:
        """Over the rim, this share of the way in. Plane faces go on straight, and others in a circular arc."""
        left, cosines = 1 - along, np.sqrt(1 - self.sines**2)
        arc = (1 - left**2) / (np.sqrt(1 - (left * self.sines) ** 2) + cosines)
        straight = along / np.maximum(cosines, 1 / MAX_SLOPE)
        return np.linalg.norm(self.inward, axis=1) * self.sines * np.where(self.faceted[self.hole], straight, arc)


def _cast_through_domes(surface: Capped, extent: Extent) -> Domes:
    spokes = _spokes(surface)
    vertices, faces = _dome_faces(surface, spokes)
    hits = cast_rays(vertices, np.concatenate([surface.faces, faces], dtype=np.int32), extent, FINE_RAY_COUNT // 4)
    on_dome = hits.face >= len(surface.faces)
    face = np.where(on_dome, surface.own + (hits.face - surface.own) % len(surface.hole), hits.face)
    hole = np.concatenate([np.full(surface.own, -1), surface.hole])[face]
    return Domes(replace(hits, face=face), on_dome, hole, spokes.torn)


def dome_stake(surface: Capped, extent: Extent, flips: Ints, regions: Ints, touching: float) -> float:
    """What domes would take away and add, over the material that stays, once the faces are turned by `flips`.

    A box without its lid is not short of a dome. So what one adds counts only over a tear, or where the cone cuts
    into a cavity.
    """
    domes = _cast_through_domes(surface, extent)
    cones = domes.closing(False).turned(flips)
    inverted = (cones.winding < 0) & (cones.distances > touching)
    cutting = np.zeros(len(domes.torn), bool)
    cutting[domes.hole[(domes.hole >= 0) & ~domes.on_dome & (inverted | np.roll(inverted, 1))]] = True
    solid, raised = cones.filled(regions), domes.closing(domes.torn | cutting).turned(flips)
    removed = solid & ~domes.closing(True).turned(flips).filled(regions)
    added = ~solid & raised.filled(regions)
    changed, kept = cones.volumes[removed | added].sum(), cones.volumes[solid & ~removed].sum()
    # The wall that is missing over a cavity weighs about what the rest does, face for face.
    uncovered = 2 * _uncovered(raised, regions) if cutting.any() else 0.0
    return float(changed / kept + uncovered if kept else 1)


def _uncovered(hits: Hits, regions: Ints) -> float:
    """The share of the hits that are on cavities, where these lie outside every part."""
    on_cavity = regions[hits.face] % 2 == 1
    outside = np.cumsum(np.where(on_cavity, 0, hits.step)) == 0
    return float(np.abs(hits.step[on_cavity & outside]).sum() / (np.abs(hits.step).sum() or 1))


def _spokes(surface: Capped) -> Spokes:
    vertices, cones = surface.vertices, surface.faces[surface.own :]
    spoke_of, first = label_rows(np.column_stack([surface.hole.repeat(2), cones[:, 1:].ravel()]))
    rim, hole = cones[:, 1:].ravel()[first], surface.hole[first // 2]
    lengths = np.linalg.norm(vertices[cones[:, 1]] - vertices[cones[:, 2]], axis=1)
    spans = np.bincount(spoke_of, lengths.repeat(2))
    beside = unit_rows(vector_areas(vertices, surface.faces[surface.beside]))
    normals = _summed(spoke_of, (beside * lengths[:, None]).repeat(2, axis=0)) / spans[:, None]
    weights = spans / np.bincount(hole, spans)[hole]

    axes = unit_rows(_summed(surface.hole, vector_areas(vertices, cones)))
    lines = vertices[cones[first // 2, 0]] - vertices[rim]
    rises, cosines = np.vecdot(lines, axes[hole]), np.vecdot(normals, axes[hole])
    inward = lines - rises[:, None] * axes[hole]
    sines = -np.vecdot(normals, unit_rows(inward))
    sines /= np.hypot(sines, cosines) + 1e-9

    flat = np.bincount(hole, weights * (rises**2 - FLAT_RIM**2 * np.vecdot(inward, inward))) <= 0
    in_a_face = flat & (np.bincount(surface.hole, np.vecdot(beside, axes[surface.hole]) > COPLANAR_COSINE) > 0)
    sines[in_a_face[hole]] = 0
    faceted = np.bincount(hole, weights * (np.vecdot(normals, normals) > COPLANAR_COSINE)) > FACETED
    torn = ~flat & (np.bincount(hole, weights * cosines) > LEANING)
    return Spokes(spoke_of.reshape(-1, 2), hole, rim, weights, axes, inward, rises, sines, faceted, torn)


def _dome_faces(surface: Capped, spokes: Spokes) -> Triangles:
    """All vertices, and the domes' faces. They come in runs, each with one face over every face of the cones."""
    vertices, cones, up = surface.vertices, surface.faces[surface.own :], spokes.axes[spokes.hole]
    ends = spokes.heights(1) - spokes.rises
    tops = np.bincount(spokes.hole, spokes.weights * ends)
    misses = tops[spokes.hole] - ends  # the spokes are bent to meet in one top
    rings = [
        vertices[spokes.vertex] + along * spokes.inward + (spokes.heights(along) + along**2 * misses)[:, None] * up
        for along in RINGS
    ]
    levels = [cones[:, 1:], *(len(vertices) + ring * len(up) + spokes.of_cone_face for ring in range(len(RINGS)))]
    faces = [np.column_stack([len(vertices) + len(RINGS) * len(up) + surface.hole, levels[-1]])]
    for low, high in itertools.pairwise(levels):
        faces += [np.column_stack([low, high[:, 1]]), np.column_stack([low[:, 0], high[:, ::-1]])]
    summits = vertices[-surface.holes :] + tops[:, None] * spokes.axes
    return Triangles(np.concatenate([vertices, *rings, summits]), np.concatenate(faces))


def _summed(labels: Ints, vectors: Floats) -> Floats:
    return np.column_stack([np.bincount(labels, column) for column in vectors.T])


def unit_rows(vectors: Floats) -> Floats:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors / np.where(lengths > 0, lengths, 1)
