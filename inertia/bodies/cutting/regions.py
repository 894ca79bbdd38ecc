"""What is left of a part within some others and outside the rest: its triangles, and its moments.

Manifold cuts the facets. Those of a curved surface lie on it, so their error falls fourfold as their number along a
circle doubles, and Richardson's extrapolation removes it.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import product
from math import factorial
from operator import sub, xor
from typing import Any, NamedTuple

import numpy as np

from inertia.base.arrays import EPSILON, Floats, Ints
from inertia.base.errors import InertiaError
from inertia.bodies.geometries import SEGMENTS, Ball, Checked, Geometry, Polytope, Round, summed
from inertia.bodies.parts import Part
from inertia.bodies.stand_ins import box_cells
from inertia.geometry.integrals import enclosed_moments, extent_of
from inertia.geometry.rays import FINE_RAY_COUNT, cast_rays
from inertia.geometry.topology import Edges, flipped, loops_of, without_collapsed
from inertia.geometry.triangles import Triangles, weld
from inertia.mass.direct import DirectSums
from inertia.mass.moments import Moments, point_moments
from inertia.mass.properties import RawProperties
from inertia.mass.tensors import second_moment_of, tensor_of
from inertia.solids.matter import NEGLIGIBLE_OVERLAP

EXTRAPOLATION_TOLERANCE = 4e-5  # two extrapolations agree this nearly, in the measure and in each principal moment
MOST_SEGMENTS = {1: 4096, 2: 1024}  # by the number of directions in which a surface curves
FLUSH = 1e-9  # of the size: faces this near each other lie in one plane
SKIN = 1e-6  # of its size: a tool is drawn this much larger, so that rounding leaves no skin over a flush hole
SMALLEST_FOCUS = 1e-6  # of the size: finer facets around anything smaller would be lost in rounding
CUT_ROUNDING = 1e-7  # flat shapes are cut on a grid, so even straight cuts keep only this share
SAG = 2.1 * (1 - np.cos(np.pi / SEGMENTS))  # of the radius: how far inside a ball its facets lie
DRAWN = 0.01  # the share by which the measure of a region's triangles may be off


@dataclass(frozen=True, eq=False)
class Region:
    """The points of `base` that are within some parts and outside others. All are in the base's coordinates."""

    base: Geometry
    within: tuple[Part, ...] = ()
    without: tuple[Part, ...] = ()

    @classmethod
    def of(cls, part: Part) -> "Region":
        return part.geometry.region if isinstance(part.geometry, Cut) else cls(part.geometry)

    def box(self) -> Floats:
        """The lowest and highest corners of a box that holds it."""
        boxes = np.array([self.base.box, *(box_of(part) for part in self.within)])
        return np.array([boxes[:, 0].max(axis=0), boxes[:, 1].min(axis=0)])


class Cut(Geometry):
    """What cuts left of a part: a region, whose area or volume is `measure`."""

    whole = False

    def __init__(self, region: Region, measure: float, error: float) -> None:
        self.region, self.measure, self.error, base = region, measure, error, region.base
        self.dimension, self.flat, self.closed_form = base.dimension, base.flat, base.closed_form
        self.curved = max([base.curved, *(part.geometry.curved for part in region.within + region.without)])
        self.box = region.box()

    def facets(self, segments: int = SEGMENTS, focus: Ball | None = None) -> Triangles:
        return _surface(self.region, self.measure, segments)

    def direct_sums(self) -> Checked | None:
        found = measured(self.region, np.eye(4), scale=self.measure, integral=_by_quadrature)
        if found is None:
            return None
        moments, error = found
        sums = DirectSums(moments.anchor, moments.weight, moments.first, tensor_of(moments.second))
        return sums, error + (EXTRAPOLATION_TOLERANCE if self.curved else CUT_ROUNDING)

    def rounds(self, pose: Floats) -> Iterator[Round]:
        """Those that it lies within."""
        for each, at in (self.region.base, np.eye(4)), *((part.geometry, part.pose) for part in self.region.within):
            if each.radius:
                yield each, pose @ at, SAG * each.radius


def _by_quadrature(corners: Floats) -> Moments:
    """Of what triangles enclose, or segments in z = 0, as signed simplices that share one more corner.

    Each corner is drawn toward its simplex's centre: the rule of Hammer and Stroud, Math. Comp. 10 (1956), 137.
    """
    if not len(corners):
        return Moments(0.0, np.zeros(3), np.zeros(3), np.zeros((3, 3)))
    count, apex = corners.shape[1], corners.mean(axis=(0, 1))
    measures = np.linalg.det((corners - apex)[..., :count]) / factorial(count + 1)
    corners = np.insert(corners, 0, apex, axis=1)
    centers = corners.mean(axis=1, keepdims=True)
    sums = summed((centers + (corners - centers) / np.sqrt(count + 2)).reshape(-1, 3), measures.repeat(count + 1))
    return Moments(sums.mass, sums.origin, sums.first, second_moment_of(sums.tensor))


def box_of(part: Part) -> Floats:
    return _moved_box(part.geometry.box, part.pose)


def _moved_box(box: Floats, pose: Floats) -> Floats:
    corners = np.array(list(product(*box.T))) @ pose[:3, :3].T + pose[:3, 3]
    return np.array([corners.min(axis=0), corners.max(axis=0)])


def boxes_meet(box: Floats, others: Floats) -> Any:
    """Whether the box meets another, or for a stack of others, which of them it meets."""
    size = np.maximum(np.ptp(box, axis=0), np.ptp(others, axis=-2)).max(axis=-1)
    gap = np.maximum(box[0], others[..., 0, :]) - np.minimum(box[1], others[..., 1, :])
    return gap.max(axis=-1) <= FLUSH * size


def seen_from(frame: Part, part: Part) -> Part:
    """The part's pose in the other's own coordinates. Offsets are subtracted first, as both may be far off."""
    pose = part.pose.copy()
    pose[:3, 3] -= frame.pose[:3, 3]
    pose[:3] = np.linalg.solve(frame.pose[:3, :3], pose[:3])
    return replace(part, pose=pose)


def trimmed(part: Part, region: Region, moments: Moments, error: float) -> Part:
    """The part's material in this region, which has these moments at density 1."""
    body = RawProperties.from_moments(moments.scaled(weight=part.density), part.body.units)
    return replace(part, body=body, geometry=Cut(region, moments.weight, error))


def as_manifold(vertices: Floats, faces: Any) -> Any:
    from manifold3d import Manifold, ManifoldError, Mesh64

    vertices, faces = weld(vertices, faces)
    try:
        return Manifold(Mesh64(vertices, np.ascontiguousarray(without_collapsed(faces), np.uint64)))
    except ManifoldError as error:
        raise InertiaError(f"a surface cannot be cut ({error}); remesh it as a closed solid") from None


def cells_of(solid: Any) -> Triangles:
    mesh = solid.to_mesh64()
    return Triangles(np.array(mesh.vert_properties[:, :3]), np.array(mesh.tri_verts, np.int32))


def miscount(corners: Floats) -> Moments | None:
    """What to add to the signed integral where these triangles wind around some points twice, found with rays."""
    vertices, faces = corners.reshape(-1, 3), np.arange(3 * len(corners), dtype=np.int32).reshape(-1, 3)
    hits = cast_rays(vertices, faces, extent_of(vertices, faces), FINE_RAY_COUNT)
    volumes = ((hits.winding > 0) - hits.winding) * hits.volumes
    if np.abs(volumes).sum() <= NEGLIGIBLE_OVERLAP * hits.volumes[hits.winding > 0].sum():
        return None
    return point_moments(*hits.as_points(volumes), signed=True)


class _Term(NamedTuple):
    """The points in all of some placed geometries, and in none of some other terms."""

    inside: list[Any]
    outside: list["_Term"]


class _Cutter:
    """Facets a region and cuts it, in a frame where its box has a diagonal of 1 and is centred."""

    def __init__(self, region: Region, swell: float = 0.0) -> None:
        self.swell, self.flat = swell, region.base.flat
        box = region.box()
        self.center, self.size = box.mean(axis=0), float(np.linalg.norm(box[1] - box[0])) or 1.0
        if self.flat:
            self.center[2] = 0
        self.pose = np.diag([*[1 / self.size] * 3, 1])
        self.pose[:3, 3] = -self.center / self.size
        self.box = _moved_box(box, self.pose)
        self.focus: Ball = (np.zeros(3), 0.5)
        self.curved, self.tangled = 0, False
        self._placed: dict[Any, tuple[Geometry, Floats]] = {}
        self._made: dict[Any, Any] = {}
        self._term = self._simplified(region, self.pose, {})

    def _simplified(self, region: Region, pose: Floats, known: dict[Any, bool]) -> _Term | None:
        """The region, given which geometries a point is `known` to be in, or None if that leaves nothing.

        After several cuts one geometry appears many times, and cutting a surface with itself is slow.
        """
        term, known = _Term([], []), dict(known)
        waiting, without = [(region, pose)], []
        for each, at in waiting:
            key = each.base, (at.round(11) + 0.0).tobytes()
            if known.get(key) is False or not boxes_meet(_moved_box(each.base.box, at), self.box):
                return None
            if key not in known:
                known[key], self._placed[key] = True, (each.base, at)
                term.inside.append(key)
            waiting += [(Region.of(part), at @ part.pose) for part in each.within]
            without += [(Region.of(part), at @ part.pose) for part in each.without]
        for each, at in sorted(without, key=lambda pair: len(pair[0].within + pair[0].without)):
            if (other := self._simplified(each, at, known)) is None:
                continue
            if not other.inside and not other.outside:
                return None
            if len(other.inside) == 1 and not other.outside:
                known[other.inside[0]] = False
            term.outside.append(other)
        return term

    def cut(self, segments: int) -> Any:
        """A Manifold, or a CrossSection for a flat region."""
        from manifold3d import CrossSection, Manifold

        kind = CrossSection if self.flat else Manifold
        self._made = {key: made for key, made in self._made.items() if not self._placed[key[0]][0].curved}

        def faceted(key: Any, swell: float) -> Any:
            if (key, swell) not in self._made:
                geometry, pose = self._placed[key]
                larger = np.diag([*[1 + swell] * 3, 1])
                larger[:3, 3] = -swell * geometry.box.mean(axis=0)
                self._made[key, swell] = self._faceted(geometry, pose @ larger, segments)
            return self._made[key, swell]

        def made(term: _Term, around: Any, swell: float) -> Any:
            if term.inside:
                around = reduce(xor, (faceted(key, swell) for key in term.inside))
            others = [made(other, around, self.swell - swell) for other in term.outside]
            return reduce(sub, others, around)

        return kind() if self._term is None else made(self._term, None, 0.0)

    def _faceted(self, geometry: Geometry, pose: Floats, segments: int) -> Any:
        from manifold3d import CrossSection

        self.curved, self.tangled = max(self.curved, geometry.curved), self.tangled or geometry.sampled
        focus = np.linalg.solve(pose[:3, :3], self.focus[0] - pose[:3, 3]), self.focus[1] * self.size
        vertices, faces = geometry.facets(segments, focus)
        vertices = vertices @ pose[:3, :3].T + pose[:3, 3]
        if geometry.flat:
            corners = vertices[faces]
            backward = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, 2] < 0
            return CrossSection(_outlines(vertices[:, :2], flipped(faces, backward)))
        solid = as_manifold(vertices, faces[:, ::-1] if np.linalg.det(pose) < 0 else faces)
        return solid.slice(FLUSH) + solid.slice(-FLUSH) if self.flat else solid

    def boundary(self, segments: int) -> Floats:
        """The corners of the triangles around a solid, or of the segments around a flat region."""
        made = self.cut(segments)
        if not self.flat:
            return cells_of(made).corners
        loops = [np.stack([loop, np.roll(loop, -1, axis=0)], axis=1) for loop in made.to_polygons()]
        return np.pad(np.concatenate([np.empty((0, 2, 2)), *loops]), ((0, 0), (0, 0), (0, 1)))

    def zoom(self, corners: Floats) -> bool:
        """Put finer facets around these corners, if they lie in much less than the present focus."""
        if not len(corners):
            return False
        low, high = corners.min(axis=(0, 1)), corners.max(axis=(0, 1))
        radius = float(np.linalg.norm(high - low))
        if closer := SMALLEST_FOCUS < radius < self.focus[1] / 2:
            self.focus = (low + high) / 2, radius
        return closer


def _outlines(points: Floats, faces: Any) -> list[Floats]:
    """The closed loops around anticlockwise triangles."""
    points, faces = weld(points, faces)
    return [points[loop] for loop in loops_of(Edges.of(without_collapsed(faces)).boundary().tolist())]


def sizes(moments: Moments, like: Moments) -> Floats:
    """The weight, and the moments of inertia about the principal axes of `like`."""
    arm, axes = moments.anchor - like.mean, np.linalg.eigh(like.scatter)[1]
    mixed = np.outer(arm, moments.first)
    second = moments.second + mixed + mixed.T + moments.weight * np.outer(arm, arm)
    return np.array([moments.weight, *np.diag(tensor_of(axes.T @ second @ axes))])


def mismatch(moments: Moments, other: Moments) -> float:
    """The largest relative difference in weight, in a principal moment, or in the centre against the spread."""
    if min(moments.weight, other.weight) <= 0 or (own := sizes(moments, moments)).min() <= 0:
        return np.inf
    shift = np.linalg.norm(moments.mean - other.mean) / np.sqrt(own[1:].max() / own[0])
    return float(max(np.abs(sizes(other, moments) / own - 1).max(), shift))


def measured(
    region: Region,
    pose: Floats,
    *,
    scale: float,
    enough: float = 0.0,
    integral: Callable[[Floats], Moments] = enclosed_moments,
) -> tuple[Moments, float] | None:
    """A region's moments at density 1 in this pose, and their relative error; None if nothing is there.

    Facets of surfaces that only touch leave slivers, which shrink as they are refined. They are judged against
    the measure `scale`. An error of `enough` in the measure needs no refining. `integral` sums the facets.
    """
    cutter = _Cutter(region)
    unit = cutter.size**region.base.dimension
    grain = 1e-12 + 8 * EPSILON * (np.abs(pose[:3, 3]).max() + np.abs(cutter.center).max()) / cutter.size
    segments, series = SEGMENTS, list[Moments]()
    while True:
        corners = cutter.boundary(segments)
        series.append(integral(corners))
        empty = series[-1].weight <= grain * _extent(corners)
        if not cutter.curved:
            best, error = series[-1], 0.0
            break
        if len(series) >= 3:
            earlier, best = _extrapolated(series[-3:-1]), _extrapolated(series[-2:])
            error, doubt = mismatch(best, earlier), abs(best.weight - earlier.weight)
            last = segments >= MOST_SEGMENTS[cutter.curved]
            shrinking = series[-1].weight <= series[-3].weight / 4 and doubt * unit <= EXTRAPOLATION_TOLERANCE * scale
            empty |= best.weight <= 2 * doubt and (shrinking or last)
            if empty or error <= EXTRAPOLATION_TOLERANCE or (best.weight > 0 and error * best.weight * unit <= enough):
                break
            if cutter.zoom(corners):
                segments, series = SEGMENTS, []
                continue
            if last:
                break
        segments *= 2
    if empty:
        return None
    if cutter.tangled and not cutter.flat and (correction := miscount(corners)):
        best = Moments.merge([best, correction])
    own = best.scaled(weight=unit, length=cutter.size).placed(np.eye(3), cutter.center)
    return own.moved(pose), min(error, 1.0)


def union_of(parts: Sequence[Part]) -> Region:
    """The points in any of these solids: a box around them, without what they leave of that box."""
    corners = np.concatenate([box_of(part) for part in parts])
    low, high = corners.min(axis=0), corners.max(axis=0)
    vertices, faces = box_cells(1.1 * (high - low))
    around = Polytope(lambda: Triangles(vertices + (low + high) / 2, faces))
    empty = Cut(Region(around, without=tuple(parts)), 0.0, 0.0)
    return Region(around, without=(replace(parts[0], geometry=empty, pose=np.eye(4)),))


def seamless_facets(region: Region) -> Triangles:
    """Fine facets of a solid. Unlike those that are drawn, they leave no gap where a tool fills its own cut."""
    cutter = _Cutter(region)
    vertices, faces = cells_of(cutter.cut(2 * SEGMENTS))
    return Triangles(vertices * cutter.size + cutter.center, faces)


def rough_volume(region: Region) -> float:
    cutter = _Cutter(region)
    return float(cutter.cut(SEGMENTS).volume() * cutter.size**3)


def _extent(corners: Floats) -> float:
    """The area of triangles or the length of segments, within a factor of two."""
    sides = corners[:, 1:] - corners[:, :1]
    return float(np.linalg.norm(np.cross(sides[:, 0], sides[:, 1]) if sides.shape[1] == 2 else sides, axis=-1).sum())


def _extrapolated(pair: Sequence[Moments]) -> Moments:
    return Moments.merge([pair[0].scaled(weight=-1 / 3), pair[1].scaled(weight=4 / 3)])


def _surface(region: Region, measure: float, segments: int) -> Triangles:
    """The region's triangles, with as few facets as keep its measure within `DRAWN`."""
    from manifold3d import triangulate

    cutter = _Cutter(region, SKIN)
    while True:
        made = cutter.cut(segments)
        found = (made.area() if cutter.flat else made.volume()) * cutter.size**region.base.dimension
        if abs(found / measure - 1) < DRAWN or cutter.tangled or segments >= MOST_SEGMENTS.get(cutter.curved, 0):
            break
        if not cutter.zoom(cutter.boundary(segments)):
            segments *= 2
    faces: Ints
    if made.is_empty():
        made = _Cutter(region).cut(segments)
    if cutter.flat:
        loops = made.to_polygons()
        vertices, faces = np.pad(np.concatenate(loops), ((0, 0), (0, 1))), np.array(triangulate(loops), np.int32)
    else:
        vertices, faces = cells_of(made)
    return Triangles(vertices * cutter.size + cutter.center, faces)
