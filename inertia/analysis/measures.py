"""A body's volume, area and extents."""

from dataclasses import dataclass

import numpy as np

from inertia.base.arrays import Floats
from inertia.base.results import number, plain, vector
from inertia.base.threads import map_blocks
from inertia.base.units import Units
from inertia.bodies.composite import Shape
from inertia.bodies.mesh import Mesh
from inertia.bodies.points import PointMasses
from inertia.geometry.triangles import Triangles

REACH_BLOCK = 1 << 15
MOST_READ_TWICE = 250_000  # rows of a table that is not held in memory; more would double the time of `analyze`


@dataclass(frozen=True, eq=False)
class Measures:
    """Each is None where the body has none, or where finding it would take long."""

    volume: float | None = None
    area: float | None = None
    extents: Floats | None = None  # along the principal axes
    why_not: str = ""

    def as_dict(self) -> dict[str, object]:
        return {name: plain(getattr(self, name)) for name in ("volume", "area", "extents")}

    def rows(self, units: Units, *, tied: bool) -> list[tuple[str, str]]:
        sizes = (("volume", self.volume, 3), ("area", self.area, 2))
        rows = [(name, number(value, units.label(length=power))) for name, value, power in sizes if value is not None]
        if self.extents is None:
            return rows + [("extents", self.why_not)] * bool(self.why_not)
        extents = vector(self.extents, units.label(length=1), noise=1e-13 * self.extents.max())
        choice = " that were chosen among the tied ones" * tied
        return [*rows, ("extents", f"{extents}, along the principal axes{choice}")]


def measures_of(body: Mesh | PointMasses | Shape, axes: Floats) -> Measures:
    if isinstance(body, Mesh):
        layers = body.matter.layers
        extents = _extents([ends for layer in layers for ends in _ends_of_mesh(layer, axes)])
        return Measures(body.volume, sum(layer.extent.area for layer in layers), extents)
    if isinstance(body, PointMasses):
        if not body.in_memory and len(body) > MOST_READ_TWICE:
            return Measures(why_not="not measured, as so long a table is read only once")
        chunks = body.map_heights(_ends, axes)
        return Measures(extents=_extents([ends for chunk in chunks for ends in chunk]))
    if not isinstance(body, Shape) or any(piece.bare for piece in body.pieces):
        return Measures()
    ends = [sign * piece.reach(sign * axes) for piece in body.pieces if piece.sign > 0 for sign in (1, -1)]
    return Measures(body.volume, extents=np.ptp(ends, axis=0))


def _ends_of_mesh(mesh: Triangles, axes: Floats) -> list[Floats]:
    used = np.zeros(len(mesh.vertices), bool)
    used[mesh.faces] = True
    return _ends(mesh.vertices if used.all() else mesh.vertices[used], axes)


def _ends(points: Floats, axes: Floats) -> list[Floats]:
    """The least and greatest heights along the axes, for each block of points."""

    def of_block(rows: slice) -> Floats:
        heights = axes @ points[rows].T
        return np.array([heights.min(axis=1), heights.max(axis=1)])

    return map_blocks(of_block, len(points), REACH_BLOCK)


def _extents(ends: list[Floats]) -> Floats:
    return np.ptp(np.concatenate(ends), axis=0)
