"""A body as the scripts of the lab and the report take it."""

from contextlib import suppress
from typing import Any

import numpy as np

from inertia.analysis.compare import position_moments
from inertia.base.errors import InertiaError
from inertia.bodies.body import with_geometry
from inertia.bodies.composite import MassProperties
from inertia.bodies.points import PointMasses
from inertia.geometry.triangles import join
from inertia.plot.geometry import MAX_TRIANGLES, body_pieces
from inertia.plot.pieces import in_unit_ball, reach_of
from inertia.plot.style import AXIS_COLORS, BODY_COLOR, MOMENTUM_COLOR, OMEGA_COLOR

COLORS = {"axes": AXIS_COLORS, "body": BODY_COLOR, "momentum": MOMENTUM_COLOR, "omega": OMEGA_COLOR}
MOST_MOVABLE = 30  # point masses. More would hide each other's handles, so they stay together as one solid.


def body_data(body: MassProperties) -> dict[str, Any]:
    """A `solid` or None, the point `masses` as rows of x, y, z and m, and the names of the `units`."""
    label = body.units.label
    units = {
        "length": label(length=1),
        "mass": "" if body.units.per_unit_density else label(mass=1),
        "covariance": label(length=2),
        "tensor": label(mass=1, length=2),
    }
    if isinstance(body, PointMasses) and len(body) <= MOST_MOVABLE and body.masses.all():
        return {"solid": None, "masses": np.column_stack([body.positions, body.masses]).tolist(), "units": units}
    return {"solid": _solid(body), "masses": [], "units": units}


def _solid(body: MassProperties) -> dict[str, Any]:
    """The sums are those of the whole body. Only the surface that is drawn is made lighter."""
    pieces = body_pieces(body, MAX_TRIANGLES)
    vertices, faces = join(in_unit_ball(pieces, body.center_of_mass))
    solid = {
        "mass": body.mass,
        "center": body.center_of_mass.tolist(),
        "covariance": (body.second_moment / body.mass).tolist(),
        "tensor": body.tensor.tolist(),
        "reach": reach_of(pieces, body.center_of_mass),
        "surface": {"vertices": vertices.round(4).tolist(), "faces": faces.tolist()},
    }
    with suppress(InertiaError):  # a curved shape or a bare tensor has no vertices, and the lab says so
        bare = position_moments(with_geometry(body, "the lab"))
        covariance = bare.scatter / bare.weight
        solid["vertices"] = {"mass": bare.weight, "center": bare.mean.tolist(), "covariance": covariance.tolist()}
    return solid
