"""Accepting any kind of body."""

from os import PathLike
from typing import TYPE_CHECKING, TypeGuard

from inertia.base.errors import InertiaError
from inertia.bodies.composite import Body as Body
from inertia.bodies.composite import MassProperties, Shape
from inertia.bodies.from_trimesh import TrimeshObject, trimesh_metres
from inertia.bodies.mesh import Mesh
from inertia.bodies.points import PointMasses

if TYPE_CHECKING:
    from scipy.spatial.transform import RigidTransform

_GEOMETRY_MAKERS = "load(path), PointMasses(positions), Mesh(vertices, faces) or inertia.shapes"
_MAKERS = f"MassProperties.from_tensor(tensor, mass), {_GEOMETRY_MAKERS}"


def is_body(value: object) -> TypeGuard[Body]:
    return isinstance(value, Body)


def as_body(body: Body, purpose: str, makers: str = _MAKERS) -> MassProperties:
    """The body itself, or a trimesh object as a `Mesh`."""
    if isinstance(body, MassProperties):
        return body
    if isinstance(body, TrimeshObject):
        return Mesh.from_trimesh(body)
    if hasattr(type(body), "numeric"):  # a symbolic body; importing its class would need SymPy
        raise InertiaError(f"{purpose} needs numbers, not symbols; give it body.numeric({{symbol: value, ...}})")
    if isinstance(body, str | PathLike):
        raise InertiaError(f"{purpose} needs a body, not a file's name; read the file first with load({str(body)!r})")
    raise InertiaError(f"{purpose} needs a body, not this {type(body).__name__}; make one with {makers}")


def with_geometry(body: Body, purpose: str) -> Mesh | PointMasses | Shape:
    """As `as_body`, but a bare tensor is refused."""
    if isinstance(body := as_body(body, purpose, _GEOMETRY_MAKERS), Mesh | PointMasses | Shape):
        return body
    raise InertiaError(
        f"{purpose} needs geometry, and this body has only a mass and a tensor; "
        f"make the body with {_GEOMETRY_MAKERS}, or read its axes from body.principal_axes"
    )


def as_held(transform: "RigidTransform", body: Body, *, undo: bool = False) -> "RigidTransform":
    """A motion of `with_geometry(body)`, as one of the coordinates that the user holds; or with `undo`, the reverse.

    They differ for a trimesh object with `units`, which is measured in metres but keeps its own numbers.
    """
    if isinstance(body, MassProperties):
        return transform
    metres = trimesh_metres(body) or 1.0
    shift = transform.translation * metres if undo else transform.translation / metres
    return transform.from_components(shift, transform.rotation)


def mass_properties(body: Body) -> MassProperties:
    """Return the mass, centre of mass, inertia tensor and principal axes of any body.

    Parameters
    ----------
    body : MassProperties, trimesh.Trimesh or trimesh.Scene
        The body. inertia's own bodies have these numbers already, so this is most useful for a trimesh object.

    Returns
    -------
    MassProperties
        The numbers, in SI units where the body's units are known.

    Examples
    --------
    >>> from inertia import PointMasses
    >>> mass_properties(PointMasses([[1, 0, 0], [-1, 0, 0]])).principal_moments
    array([0., 2., 2.])
    """
    return as_body(body, "mass_properties").mass_properties
