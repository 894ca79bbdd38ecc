"""A surface as a thin wall, in which a place that is covered twice counts once."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from inertia.base.arrays import EPSILON, Floats, Ints
from inertia.geometry.integrals import Extent, extent_of, face_areas, vector_areas
from inertia.geometry.rays import COARSE, FINE_RAY_COUNT, Hits, cast_rays
from inertia.geometry.topology import Edges, Mask, label_rows
from inertia.geometry.triangles import join, owners, weld
from inertia.solids.matter import Layer, Matter
from inertia.solids.remeshing import cut_alike
from inertia.solids.repair import Repair

NEGLIGIBLE_COVER = 1e-4  # of the hits; a few rays meet both faces of a sharp edge at once
MAX_SLANT = 100  # a ray's path between two faces, in multiples of their distance


def shell_of(
    vertices: Floats, pieces: Sequence[tuple[Ints, float]], *, resolution: float
) -> tuple[Matter, list[Repair]]:
    """The shell of these faces, each piece with its density per area. Pieces come densest first."""
    vertices, faces = weld(vertices, np.concatenate([faces for faces, _ in pieces]))
    extent = extent_of(vertices, faces)
    piece_of_face = np.repeat(np.arange(len(pieces)), [len(faces) for faces, _ in pieces])
    # Stretching a flat sheet would make its rounding look like thickness.
    unstretched = replace(extent, spreads=np.full(3, extent.spreads[0]))
    grain = max(resolution, 8 * EPSILON) * float(np.abs(extent.center).max() + extent.size)
    touching = extent.touching(grain)
    kept = _first_copies(faces)
    hits = cast_rays(vertices, faces[kept], unstretched, COARSE)
    if (
        _cut_both_ways(vertices, faces[kept], hits)
        and (recut := cut_alike(vertices, faces, Edges.of(faces), bend=0)) is not None
    ):
        faces, kept = recut, _first_copies(recut)
        hits = cast_rays(vertices, faces[kept], unstretched, COARSE)
    repeated = face_areas(vertices, faces[~kept]).sum() / extent.area
    repairs = [Repair("duplicates", int((~kept).sum()), repeated)] if repeated else []
    layers = tuple(
        replace(Layer.integrated(vertices, faces[chosen], extent, solid=False), density=density)
        for index, (_, density) in enumerate(pieces)
        if (chosen := kept & (piece_of_face == index)).any()
    )
    if _on_the_next(vertices, faces[kept], hits, touching) is None:
        return Matter(layers, False), repairs
    return Matter(layers, False, *_covered_twice(layers, unstretched, touching)), repairs


def _first_copies(faces: Ints) -> Mask:
    kept = np.zeros(len(faces), bool)
    kept[label_rows(np.sort(faces))[1]] = True
    return kept


def _cut_both_ways(vertices: Floats, faces: Ints, hits: Hits) -> bool:
    """Whether a ray meets two faces in turn that share a side and are folded together, as a warped quad's two cuts."""
    near = np.flatnonzero(np.isfinite(hits.gaps))
    one, other = (faces.take(hits.face[hit], axis=0).T.copy() for hit in (near, near + 1))
    near = near[sum((corner == other).any(axis=0) for corner in one) == 2]
    if not len(near):
        return False
    normals = [vector_areas(vertices, faces[hits.face[hit]]) * hits.step[hit, None] for hit in (near, near + 1)]
    return bool((np.vecdot(*normals) > 0).any())


def _covered_twice(layers: Sequence[Layer], extent: Extent, touching: float) -> tuple[Floats, Floats]:
    """Negative point masses where differently cut faces lie on each other."""
    vertices, faces = join(layers)
    hits = cast_rays(vertices, faces, extent, FINE_RAY_COUNT)
    if (together := _on_the_next(vertices, faces, hits, touching)) is None:
        return np.empty((0, 3)), np.empty(0)
    masses = hits.areas(vertices, faces) * np.array([layer.density for layer in layers])[owners(layers)[hits.face]]
    starts = np.flatnonzero(~np.roll(together, 1))
    spare = np.add.reduceat(masses, starts) - np.maximum.reduceat(masses, starts)
    starts, spare = starts[spare > 0], spare[spare > 0]
    return hits.points(starts, hits.depth[starts]), -spare


def _on_the_next(vertices: Floats, faces: Ints, hits: Hits, touching: float) -> Mask | None:
    """Whether each hit's face lies on the next hit's, or None if too few do to matter."""
    together = hits.distances <= MAX_SLANT * touching
    near = np.flatnonzero(together)
    together[near] = hits.on_the_next(vertices, faces, near, touching)
    return together if together.sum() > NEGLIGIBLE_COVER * len(together) else None
