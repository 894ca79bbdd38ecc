"""Flattening a scene, in which triangles may be placed many times, into one surface."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from inertia.base.arrays import Floats
from inertia.base.errors import InertiaError
from inertia.geometry.surface import Surface
from inertia.geometry.triangles import Triangles, join, owners

MAX_INSTANCED_TRIANGLES = 100_000_000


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
