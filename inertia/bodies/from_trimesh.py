"""What trimesh's meshes and scenes hold: triangles, a unit and densities."""

from typing import Any, Protocol, runtime_checkable

import numpy as np

from inertia.base.arrays import positive_number
from inertia.base.errors import InertiaError
from inertia.base.units import METRES_PER_UNIT, unit_size
from inertia.geometry.surface import Instance, Surface, flatten

TRIMESH_DENSITY = 1.0  # what trimesh reports where none was set

# In mass per the object's own unit of volume: one for all of it, or one for each part's name.
OwnDensity = float | dict[str, float] | None


@runtime_checkable
class TrimeshObject(Protocol):
    """A `Trimesh` or a `Scene`, known by its methods so that trimesh need not be imported."""

    def apply_transform(self, matrix: Any, /) -> Any: ...

    def apply_obb(self) -> Any: ...


def trimesh_surface(source: Any) -> tuple[Surface, OwnDensity]:
    """The triangles of a `Trimesh` or a `Scene`, with its unit, and the densities that were set on it."""
    if hasattr(source, "faces"):
        density = _density(source, "the mesh")
        surface = Surface(np.asarray(source.vertices), np.asarray(source.faces), trimesh_metres(source))
        return surface, None if density == TRIMESH_DENSITY else density
    if not hasattr(source, "graph"):
        raise InertiaError(f"a trimesh {type(source).__name__} has no triangles; for points, use PointMasses")
    parents = source.graph.transforms.parents
    instances, of_geometry, densities = [], {}, {}
    for node in source.graph.nodes_geometry:
        transform, name = source.graph[node]
        mesh = source.geometry[name]
        if not hasattr(mesh, "faces"):
            raise InertiaError(f"the scene's part {name!r} is a {type(mesh).__name__}, which has no volume; remove it")
        if name not in of_geometry:
            of_geometry[name] = _density(mesh, f"the scene's part {name!r}")
        if len(mesh.faces):
            densities[str(node)] = of_geometry[name]
        names = [str(node), str(name)]
        while (node := parents.get(node)) is not None and node != source.graph.base_frame:
            names.append(str(node))
        instances.append(Instance(np.asarray(mesh.vertices), np.asarray(mesh.faces), transform, tuple(names)))
    surface = flatten(instances, trimesh_metres(source))
    return surface, None if set(densities.values()) == {TRIMESH_DENSITY} else densities


def _density(mesh: Any, name: str) -> float:
    """The density of a `Trimesh`, which must not have been given a centre of mass."""
    from trimesh import Trimesh

    # trimesh sums every face before it tells either, so ask a copy that holds one tetrahedron.
    probe = Trimesh.copy(mesh, include_visual=False)
    probe.vertices, probe.faces = np.eye(4, 3), np.array([[0, 1, 2], [3, 1, 0], [3, 2, 1], [3, 0, 2]])
    summed = probe.center_mass
    probe.vertices = probe.vertices + 1
    if np.array_equal(probe.center_mass, summed):  # only a centre that was set stays behind
        raise InertiaError(
            f"{name} has its `center_mass` overridden, which says nothing of where the mass lies; for a uniform "
            "solid give `Mesh(mesh.vertices, mesh.faces)`, or for known values `MassProperties.from_tensor`"
        )
    return positive_number(probe.density, f"the density of {name}")


def trimesh_metres(source: Any) -> float | None:
    """Metres per unit of a `Trimesh` or a `Scene`, where it is labelled with a unit."""
    is_scene = hasattr(source, "graph")
    meshes = [source.geometry[name] for name in source.graph.geometry_nodes] if is_scene else [source]
    sizes = {_labelled_size(mesh.units) for mesh in meshes if mesh.units}
    if len(sizes) > 1:
        raise InertiaError("the scene's parts are labelled with different units; call its convert_units first")
    return sizes.pop() if sizes else None


def _labelled_size(label: str) -> float:
    from trimesh.units import unit_conversion

    try:
        return unit_size(label, METRES_PER_UNIT) or unit_conversion(label, "meters")
    except (KeyError, ValueError) as error:
        raise InertiaError(f"the mesh is labelled with the unknown unit {label!r}; set its units attribute") from error
