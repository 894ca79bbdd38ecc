"""Triangles as a file or a scene holds them, before anything is known of the solid."""

from dataclasses import dataclass

from inertia.base.arrays import Ints
from inertia.geometry.triangles import Triangles


@dataclass(frozen=True, eq=False)
class Surface(Triangles):
    """Triangles with every scene transform applied, in the source's own unit. Vertices need not be welded.

    Float32 vertices should stay float32: their type tells how finely they resolve the shape.
    """

    metres_per_unit: float | None = None
    # Each part's names, the most specific first (its own, then its parents'), and each face's index among the parts.
    part_names: tuple[tuple[str, ...], ...] = ()
    part_of_face: Ints | None = None
    notes: tuple[str, ...] = ()  # on what the file holds that is not part of the surface
