"""Dropping the faces that a mesh holds more than once."""

import numpy as np

from inertia.base.arrays import Floats, Ints
from inertia.geometry.integrals import face_areas
from inertia.geometry.topology import Edges, Mask, components, label_rows, starting_at
from inertia.solids.remeshing import cut_alike, meshed_alike
from inertia.solids.repair import Repair

NEARLY_CLOSED = 0.19  # a two-sided surface whose holes are a larger share of its area is a sheet


def drop_copies(vertices: Floats, faces: Ints, touching: float) -> tuple[Ints, Edges, Mask, list[Repair]]:
    """Faces without spare copies, their edges, and the vertices of those that were two-sided."""
    edges = Edges.of(faces)
    if (recut := cut_alike(vertices, faces, edges)) is not None:
        faces, edges = recut, Edges.of(recut)
    if (remeshed := meshed_alike(vertices, faces, edges, touching)) is not None:
        faces, edges = remeshed, Edges.of(remeshed)
    area = face_areas(vertices, faces).sum()
    dropped, two_sided_corner = [faces[:0]], np.zeros(len(vertices), bool)
    for either_side in (False, True):
        spare, kept = _spare_copies(vertices, faces, edges, either_side=either_side)
        if spare.any():
            two_sided_corner[faces[kept]] = either_side
            dropped.append(faces[spare])
            faces = faces[~spare]
            edges = Edges.of(faces)
    copies = np.concatenate(dropped)
    repairs = [Repair("duplicates", len(copies), face_areas(vertices, copies).sum() / area)] if len(copies) else []
    return faces, edges, two_sided_corner, repairs


def _spare_copies(vertices: Floats, faces: Ints, edges: Edges, *, either_side: bool) -> tuple[Mask, Mask]:
    """Which faces repeat another and can go, and which they repeat. Reversed copies count with `either_side`.

    Solids that touch or overlap may share faces, and each needs its own. So a patch of repeats is dropped only
    where that opens no edge, or where the patch is a whole surface by itself. A two-sided surface that would be
    left wide open, such as a flag, is a sheet: both sides stay, and cancel.
    """
    labels, first_rows = label_rows(np.sort(faces) if either_side else starting_at(faces, faces.argmin(axis=1)))
    if len(first_rows) == len(faces):
        return np.zeros(len(faces), bool), np.zeros(len(faces), bool)
    repeated = np.bincount(labels)[labels] > 1
    spare = first_rows[labels] != np.arange(len(faces))
    face_edges, edge_count = edges.edge.reshape(-1, 3), len(edges.sides)

    def sides_from(chosen: Mask) -> Ints:
        return np.bincount(face_edges[chosen].ravel(), minlength=edge_count)

    patch = components(edge_count, face_edges[repeated, :2].ravel(), face_edges[repeated, 1:].ravel())
    patch_of_face, open_after = patch[face_edges[:, 0]], (edges.sides - sides_from(spare)) % 2
    whole = np.bincount(patch, sides_from(~repeated)) == 0
    if either_side:
        areas = np.bincount(patch_of_face, face_areas(vertices, faces) * ~spare, len(whole))
        whole &= _hole_areas(vertices, edges, np.flatnonzero(open_after & whole[patch]), patch) <= NEARLY_CLOSED * areas
    droppable = repeated & (whole | (np.bincount(patch, open_after - edges.sides % 2) <= 0))[patch_of_face]
    return droppable & spare, droppable & ~spare


def _hole_areas(vertices: Floats, edges: Edges, rim_edges: Ints, patch_of_edge: Ints) -> np.ndarray:
    """For each patch, roughly the area of its holes: that of squares with the same perimeters."""
    tails, heads = edges.tail[edges.first_side[rim_edges]], edges.head[edges.first_side[rim_edges]]
    rim = components(len(vertices), tails, heads)[tails]
    lengths = np.linalg.norm(vertices[heads] - vertices[tails], axis=1)
    return np.bincount(patch_of_edge[rim_edges], lengths * np.bincount(rim, lengths)[rim] / 16, patch_of_edge.max() + 1)
