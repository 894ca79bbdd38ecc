"""Where a mesh's mass is, once the surface has been mended."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from inertia.base.arrays import Floats, Ints
from inertia.geometry.integrals import Extent, extent_of, integrate, integrate_inertia
from inertia.geometry.rays import FINE_RAY_COUNT, Hits, cast_rays
from inertia.geometry.triangles import Triangles, join, owners
from inertia.mass.direct import DirectSums, point_inertia
from inertia.mass.moments import Moments, point_moments

NEGLIGIBLE_OVERLAP = 1e-6  # of the mass; rounding makes parts that only touch overlap by less


def _make_read_only(holder: object, *names: str) -> None:
    for name in names:
        view = getattr(holder, name).view()
        view.flags.writeable = False
        object.__setattr__(holder, name, view)


@dataclass(frozen=True, eq=False)
class Layer(Triangles):
    """Triangles of one density: the closed, outward boundary of a solid, or a shell."""

    extent: Extent
    moments: Moments  # at density 1
    unsigned: float  # the sum for the measure, with every term taken as positive
    density: float = 1.0
    regions: Ints | None = None  # of each face, for `Hits.filled`, where cavities overlap or poke out

    def __post_init__(self) -> None:
        _make_read_only(self, "vertices", "faces")

    @classmethod
    def integrated(cls, vertices: Floats, faces: Ints, extent: Extent, *, solid: bool) -> "Layer":
        return cls(vertices, faces, extent, *integrate(vertices, faces, extent, solid=solid))


@dataclass(frozen=True, eq=False)
class Matter:
    """Any integral over the mass is that over the layers, plus that over signed point masses.

    The points take back what the layers count more than once. A mesh with no overlap has none.
    """

    layers: tuple[Layer, ...]
    solid: bool
    points: Floats = field(default_factory=lambda: np.empty((0, 3)))
    point_masses: Floats = field(default_factory=lambda: np.empty(0))

    def __post_init__(self) -> None:
        _make_read_only(self, "points", "point_masses")

    def moments(self) -> Moments:
        parts = [layer.moments.scaled(weight=layer.density) for layer in self.layers]
        if len(self.points):
            parts.append(point_moments(self.points, self.point_masses, signed=True))
        return Moments.merge(parts) if len(parts) > 1 else parts[0]

    def volume(self) -> float | None:
        """What the layers share counts once. A shell has none."""
        layers = self.layers
        if not self.solid:
            return None
        if not len(self.points):
            return sum(layer.moments.weight for layer in layers)
        if len(layers) == 1:
            return self.moments().weight / layers[0].density
        # Parts of different densities overlap.
        return solid_matter([replace(layer, density=1.0) for layer in layers]).moments().weight

    def direct_sums(self) -> DirectSums:
        origin = self.moments().mean
        parts = [
            integrate_inertia(layer.vertices, layer.faces, layer.extent, solid=self.solid)
            .scaled(weight=layer.density)
            for layer in self.layers
        ]  # fmt: skip
        if len(self.points):
            parts.append(point_inertia(self.points, self.point_masses, origin))
        total = DirectSums.merge(parts, origin)
        return replace(total, cancellation=sum(layer.density * layer.unsigned for layer in self.layers) / total.mass)

    def denser(self, factor: float) -> "Matter":
        layers = tuple(replace(layer, density=layer.density * factor) for layer in self.layers)
        return Matter(layers, self.solid, self.points, self.point_masses * factor)

    def overlap(self) -> float:
        """The mass that the points stand for, as a share of the body's."""
        counted = sum(layer.density * layer.moments.weight for layer in self.layers)
        return float(np.abs(self.point_masses).sum() / (counted + self.point_masses.sum()))


def solid_matter(layers: Sequence[Layer], hits: Hits | None = None) -> Matter:
    """The union of the layers, in which the densest counts. Point masses take back what they count twice.

    `hits` are those of rays through `join(layers)`, if some were cast already.
    """
    if hits is None:
        vertices, faces = join(layers)
        hits = cast_rays(vertices, faces, extent_of(vertices, faces), FINE_RAY_COUNT)
    layer_of_face = owners(layers)
    true, counted = np.zeros((2, len(hits.step)))
    for index, layer in enumerate(layers):
        own = hits
        if len(layers) > 1:
            mine = layer_of_face[hits.face] == index
            own = replace(hits, face=(hits.face - np.searchsorted(layer_of_face, index)) * mine, step=hits.step * mine)
        np.maximum(true, layer.density * own.filled(layer.regions), out=true)
        counted += layer.density * own.winding
    masses = (true - counted) * hits.volumes
    if np.abs(masses).sum() > NEGLIGIBLE_OVERLAP * (true * hits.volumes).sum():
        return Matter(tuple(layers), True, *hits.as_points(masses))
    return Matter(tuple(layers), solid=True)
