"""Triangles as a file holds them, before anything is known of the solid, and the flattening of a scene into that."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from inertia.base.arrays import Floats, Ints
from inertia.base.errors import InertiaError
from inertia.geometry.triangles import Triangles, join, owners

MAX_INSTANCED_TRIANGLES = 100_000_000


@dataclass(frozen=True, eq=False)
class Surface(Triangles):
    """The triangles of a file, as `read_surface` gives them. They are placed in their scene, but not mended.

    Attributes
    ----------
    vertices : ndarray of shape (n, 3)
        The vertices, in the file's own unit. A position may be repeated. Float32 vertices stay float32, because
        their type tells how finely they resolve the shape.
    faces : ndarray of shape (m, 3)
        The indices of each triangle's vertices.
    metres_per_unit : float or None
        The size of the file's unit, if the file declares one.
    part_names : tuple of tuple of str
        The names of each part: its own first, and then those of its parents.
    part_of_face : ndarray or None
        The index of each face's part.
    notes : tuple of str
        Sentences on what the file holds that is not part of the surface.
    is_y_up : bool
        Whether a DAE file says that y is up. Some programs then turn it.

    Examples
    --------
    >>> Surface(np.eye(3), np.array([[0, 1, 2]]), metres_per_unit=0.001).faces
    array([[0, 1, 2]])
    """

    metres_per_unit: float | None = None
    # Each part's names, the most specific first (its own, then its parents'), and each face's index among the parts.
    part_names: tuple[tuple[str, ...], ...] = ()
    part_of_face: Ints | None = None
    notes: tuple[str, ...] = ()  # on what the file holds that is not part of the surface
    is_y_up: bool = False  # a DAE says so, and some programs then turn it


@dataclass(frozen=True, eq=False)
class Instance(Triangles):
    """One placing of some triangles in a scene."""

    transform: Floats  # 4 × 4, which may scale and mirror
    names: tuple[str, ...] = ()  # the most specific first


def require_within_limit(triangles: int) -> None:
    if triangles > MAX_INSTANCED_TRIANGLES:
        raise InertiaError(
            f"its instances come to {triangles:,} triangles, past the limit of {MAX_INSTANCED_TRIANGLES:,}; "
            "analyse the parts one by one and add their mass properties"
        )


def flatten(instances: Sequence[Instance], metres_per_unit: float | None) -> Surface:
    """All the instances as one surface, each a part. A mirrored one keeps its outside out."""
    instances = [instance for instance in instances if len(instance.faces)]
    if not instances:
        raise InertiaError("the scene has no triangles; give a mesh")
    require_within_limit(sum(max(len(instance.faces), len(instance.vertices) // 3) for instance in instances))
    for instance in instances:
        if instance.faces.min() < 0 or instance.faces.max() >= len(instance.vertices):
            raise InertiaError(f"a face of the part {instance.names[:1]} refers to a vertex that it does not have")
    with np.errstate(all="ignore"):  # Mesh names what is not finite
        vertices, faces = join([instance.placed(instance.transform) for instance in instances])
    return Surface(vertices, faces, metres_per_unit, tuple(instance.names for instance in instances), owners(instances))
