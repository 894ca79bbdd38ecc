"""A 3-D-printed part: a solid wall around a sparse infill."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np

from inertia.base.arrays import finite_array, positive_number
from inertia.base.errors import InertiaError
from inertia.base.units import Units, parse_density
from inertia.bodies.body import Body
from inertia.bodies.cutting.overlay import all_uniform
from inertia.bodies.cutting.regions import measured, seamless_facets, union_of
from inertia.bodies.filling import check_weighing
from inertia.bodies.geometries import Polytope
from inertia.bodies.parts import Part
from inertia.geometry.triangles import Triangles
from inertia.mass.moments import Moments
from inertia.mass.properties import RawProperties
from inertia.shapes.shape import Shape, part
from inertia.shapes.solids import box
from inertia.shapes.straight import Box


def printed(
    body: Body, *, wall: float, infill: float, density: float | str | None = None, mass: float | None = None
) -> Shape:
    """A 3-D-printed part, which has a solid wall around a sparse, even infill.

    Parameters
    ----------
    body : MassProperties, trimesh.Trimesh or trimesh.Scene
        A solid of one density. Parts that overlap or touch are printed as their union.
    wall : float
        The thickness of the wall, the top and the bottom, in metres where the body's unit is known.
    infill : float
        The fraction of the inside that is filled, from 0 to 1.
    density : float or str, optional
        The density of the filament in kg/m³, or a name from `MATERIALS`. The default is the body's own density.
    mass : float, optional
        The weighed mass of the print in kg, in place of a density.

    Returns
    -------
    Shape
        A body with the parts "wall" and "infill".

    Notes
    -----
    A box is exact. Any other solid is sampled with rays, to about 1%. It is refused if the rays miss its exact
    volume by more than 2%.

    Examples
    --------
    >>> block = printed(box([0.06, 0.04, 0.02]), wall=0.001, infill=0.2, density="pla")
    >>> [(each.name, round(each.mass * 1000, 2)) for each in block.parts]
    [('wall', 10.33), ('infill', 9.84)]
    """
    solid, wall = part(body), positive_number(wall, "wall")
    share = float(finite_array(infill, "infill", ()))
    if not 0 <= share <= 1:
        raise InertiaError(f"infill is a share from 0 to 1, not {share:g}; write 20% as `infill=0.2`")
    check_weighing(mass, density)
    own_density = _uniform_density(solid)
    # A closed form's lengths are metres beside a material's name. A mesh has to say what its own are.
    meshed = not all(each.geometry.closed_form for each in solid.pieces)
    length_known = solid.units.length == "m" or (solid.units.length == "given" and not meshed)
    filament = own_density if density is None else parse_density(density, length_known=length_known)
    whole, boundary = _union(solid, own_density)
    width = float(np.linalg.norm(solid.equivalent_box.size))
    if wall > width:
        raise InertiaError(
            f"the wall, {wall:g}, is thicker than the whole body, about {width:.3g}; give it in the body's "
            "coordinates, which are metres where its unit is known"
        )
    core = _core(solid, whole, boundary, wall)
    regions = {"wall": whole if core is None else Moments.merge([whole, core.scaled(weight=-1)])}
    if core is not None and share:
        regions["infill"] = core.scaled(weight=share)

    if mass is not None:
        filament = positive_number(mass, "mass") / sum(region.weight for region in regions.values())
    units = solid.units
    if mass is not None or density is not None:
        units = Units("m", "kg") if isinstance(density, str) or units.length == "m" else Units(units.length)
    bodies = {name: RawProperties.from_moments(each.scaled(weight=filament), units) for name, each in regions.items()}
    total = RawProperties.from_moments(Moments.merge(list(regions.values())).scaled(weight=filament), units)
    # Both regions lie within the same outer surface, and neither fills it at one density.
    outside = Polytope(boundary, sampled=True)
    return Shape(total, [Part(name, each, geometry=outside) for name, each in bodies.items()])


def _uniform_density(solid: Shape) -> float:
    densities = [each.density * (each.dimension == 3 and each.sign > 0) for each in solid.pieces]
    if not all(densities) or np.ptp(densities) > 1e-9 * densities[0]:
        raise InertiaError(
            "a printed part starts from a solid of one density: a Mesh, a solid shape, or a composite of those"
        )
    return densities[0]


def _union(solid: Shape, density: float) -> tuple[Moments, Callable[[], Triangles]]:
    """The moments at density 1, and the surface, of the space that the pieces fill. What they share counts once."""
    whole = solid.moments.scaled(weight=1 / density)
    if len(solid.pieces) == 1:
        return whole, solid.pieces[0].cells
    region = union_of(all_uniform(solid.pieces))
    if solid.volume is None and (found := measured(region, np.eye(4), scale=whole.weight, enough=1e-4 * whole.weight)):
        whole = found[0]
    return whole, cache(partial(seamless_facets, region))


def _core(solid: Shape, whole: Moments, boundary: Callable[[], Triangles], wall: float) -> Moments | None:
    """The moments, at density 1, of what lies deeper than the wall, if anything does."""
    first, *others = solid.pieces
    if others or not isinstance(first.geometry, Box):
        from inertia.shapes.walls import sampled_core

        vertices, faces = boundary()
        return sampled_core(vertices, faces, whole, wall)
    inside = first.geometry.sides - 2 * wall
    return box(inside).transformed(first.pose).moments if inside.min() > 0 else None
