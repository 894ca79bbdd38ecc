"""The geometry of shapes that are swept about z."""

from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from inertia.base.arrays import Floats, Ints
from inertia.bodies.geometries import SEGMENTS, Ball, Geometry, Interior
from inertia.geometry.topology import ring_bands, without_collapsed
from inertia.geometry.triangles import Triangles, weld
from inertia.mass.cubature import Boxes, Rule, gauss
from inertia.shapes.profile import Profile
from inertia.shapes.straight import BOX_SPLITS

ALONG = 48  # Gauss's nodes on a line or an arc; sines are no polynomials, so a whole circle takes this many
AROUND = 8  # boxes about z at first, for a density that varies
FINE_SEGMENTS = 1 << 14  # in a circle, whose chords then lie within 2e-8 of its radius
ENDS = np.array([0.0, 1.0])


class Straight(NamedTuple):
    """Like an `Arc` and a `Profile`, it has places as radius + i·z, and slopes, `at` 0 to 1."""

    start: complex
    stop: complex

    def at(self, along: Floats) -> tuple[np.ndarray, np.ndarray]:
        return self.start + (self.stop - self.start) * along, np.full(along.shape, self.stop - self.start)


class Arc(NamedTuple):
    """Part of a circle between two angles, given in turns."""

    radius: float
    start: float
    stop: float
    center: tuple[float, float] = (0, 0)

    def at(self, along: Floats) -> tuple[np.ndarray, np.ndarray]:
        sweep = 2j * np.pi * (self.stop - self.start)
        arms = self.radius * np.exp(2j * np.pi * self.start + sweep * along)
        return complex(*self.center) + arms, sweep * arms

    def points(self, segments: int = SEGMENTS, focus: Ball | None = None) -> Floats:
        """Those on its axes are exactly there. They lie closer where the arc passes a small `focus`."""
        turns = np.linspace(self.start, self.stop, round(segments * abs(self.stop - self.start)) + 1)
        if focus is not None and 2 * focus[1] < np.hypot(*(arm := focus[0] - self.center)):
            middle, half = np.arctan2(arm[1], arm[0]) / (2 * np.pi), np.arcsin(focus[1] / np.hypot(*arm)) / (2 * np.pi)
            fine = segments * 2 ** min(int(np.log2(0.25 / half)), 16)
            extra = np.arange(np.floor((middle - half) * fine), np.ceil((middle + half) * fine) + 1) / fine
            extra = turns.min() + (extra - turns.min()) % 1
            turns = np.union1d(turns, extra[extra < turns.max()])[:: 1 if self.start < self.stop else -1]
        angles = 2 * np.pi * turns
        return self.radius * np.column_stack([np.cos(angles), np.sin(angles)]).round(15) + np.asarray(self.center)


class Revolved(Geometry):
    """The solid or the sheet swept about z by arcs and lines of (radius, z) points, which run anticlockwise."""

    point_degree = 16  # the pose search needs no higher moments of a round part

    def __init__(
        self,
        *outlines: Arc | Profile | list[tuple[float, float]],
        dimension: int = 3,
        flat: bool = False,
        stretch: ArrayLike = (1, 1, 1),
    ) -> None:
        self.outlines, self.dimension, self.flat, self.stretch = outlines, dimension, flat, np.asarray(stretch)
        self.curved = 1 if all(isinstance(each, list) for each in outlines) else 2

    @cached_property
    def radius(self) -> float:  # type: ignore[override]
        return float(self._fine_outline[:, 0].max() * self.stretch.max())

    def facets(self, segments: int = SEGMENTS, focus: Ball | None = None) -> Triangles:
        from_above = from_aside = None
        if focus is not None:
            (x, y, z), radius = focus[0] / self.stretch, focus[1] / self.stretch.min()
            from_above, from_aside = (np.array([x, y]), radius), (np.array([np.hypot(x, y), z]), radius)
        outline, circle = self._outline(segments, from_aside), Arc(1, 0, 1).points(segments, from_above)[:-1]
        points = np.column_stack([np.kron(outline[:, :1], circle), outline[:, 1].repeat(len(circle))]) + 0.0
        vertices, faces = weld(points, ring_bands(len(points), len(circle)))
        return Triangles(vertices * self.stretch, without_collapsed(faces))

    def reach(self, directions: Floats) -> Floats:
        x, y, z = (directions * self.stretch).T
        return (np.column_stack([np.hypot(x, y), z]) @ self._fine_outline.T).max(axis=1)

    def rules(self, degree: int) -> list[Rule]:
        along = next((each.nodes for each in self.outlines if isinstance(each, Profile)), gauss(ALONG))
        return [along, _evenly(degree + 1), *super().rules(degree)][: self.dimension]

    def interior(self) -> Interior:
        """Out to each stretch of the outline: from the centre of its arcs, or else level from the axis or the bore.

        So the coordinates follow the shape, as a layer or a core does.
        """
        curves, arcs = self._curves(), [each for each in self.outlines if isinstance(each, Arc)]
        hollow = 0.0
        if len(arcs) == 2 and arcs[0].center == arcs[1].center:  # the wall of a ball
            curves, hollow = [arcs[0]], arcs[1].radius / arcs[0].radius
        center = complex(*np.mean([arc.center for arc in arcs] or [(0, 0)], axis=0))
        bore = min(curve.at(ENDS)[0].real.min() for curve in curves)

        def in_profile(places: np.ndarray, slopes: np.ndarray, out: Floats | float = 1.0) -> tuple[np.ndarray, Floats]:
            """Points as radius + i·z, and the length or area there."""
            if self.dimension < 3:
                return places, np.abs(slopes)
            if not arcs:
                return places - (1 - out) * (places.real - bore), (places.real - bore) * slopes.imag
            out = hollow + (1 - hollow) * out
            return center + out * (places - center), (1 - hollow) * out * (np.conj(places - center) * slopes).imag

        curves = [curve for curve in curves if in_profile(*curve.at(self.rules(0)[0][0]))[1].any()]

        def place(cube: Ints, along: Floats, turn: Floats, *out: Floats) -> tuple[Floats, ...]:
            cube, along = np.broadcast_arrays(cube, along)
            places, slopes = np.empty((2, *along.shape), complex)
            for index, curve in enumerate(curves):
                places[cube == index], slopes[cube == index] = curve.at(along[cube == index])
            points, measures = in_profile(places, slopes, *out)
            position = map(np.multiply, (*_about_z(points.real, turn), points.imag), self.stretch)
            return *position, 2 * np.pi * points.real * measures * self.stretch.prod()

        return Interior(Boxes.filling(len(curves), (BOX_SPLITS, AROUND, 2)[: self.dimension]), place)

    def _curves(self) -> list[Straight | Arc | Profile]:
        """The stretches of the outline, with the lines that join them."""
        curves: list[Straight | Arc | Profile] = []
        corners: list[list[complex]] = [[]]  # of each run of straight lines
        for each in self.outlines:
            if isinstance(each, list):
                corners[-1] += [complex(*point) for point in each]
            else:
                first, last = each.at(ENDS)[0]
                corners[-1].append(first)
                corners.append([last])
                curves.append(each)
        return curves + [Straight(*ends) for run in corners for ends in pairwise(run)]

    def _outline(self, segments: int, focus: Ball | None = None) -> Floats:
        lines = [
            _divided(each, segments) if isinstance(each, list) else each.points(segments, focus)
            for each in self.outlines
        ]
        return np.vstack(lines, dtype=float)

    @cached_property
    def _fine_outline(self) -> Floats:
        return self._outline(FINE_SEGMENTS)


class Wire(Geometry):
    """A circle about the origin, in z = 0, or this many `turns` of it, with the middle on +x."""

    dimension, curved, point_degree = 1, 1, Revolved.point_degree

    def __init__(self, radius: float, turns: float = 1.0) -> None:
        self.radius, self.turns = radius, turns
        self.start = -turns / 2 if turns < 1 else 0.0

    def facets(self, segments: int = SEGMENTS, focus: Ball | None = None) -> Triangles:
        points = Arc(self.radius, self.start, self.start + self.turns).points(round(segments / self.turns))
        here, points = np.arange(len(points) - 1), points if self.turns < 1 else points[:-1]
        return Triangles(np.pad(points, ((0, 0), (0, 1))), np.column_stack([here, (here + 1) % len(points)]))

    def reach(self, directions: Floats) -> Floats:
        x, y = directions.T[:2]
        past_the_end = np.maximum(np.abs(np.arctan2(y, x)) - np.pi * self.turns, 0)
        return self.radius * np.hypot(x, y) * np.cos(past_the_end)

    def rules(self, degree: int) -> list[Rule]:
        return [gauss(ALONG) if self.turns < 1 else _evenly(degree + 1)]

    def interior(self) -> Interior:
        def place(_: Ints, along: Floats) -> tuple[Floats | float, ...]:
            return *_about_z(self.radius, self.start + self.turns * along), 0, 2 * np.pi * self.radius * self.turns

        return Interior(Boxes.filling(1, (AROUND,)), place)


def _evenly(count: int) -> Rule:
    """Around a whole circle, these are exact for any polynomial of a lower degree than their count."""
    return np.arange(count) / count, np.ones(count) / count


def _about_z(radius: Floats | float, turn: Floats) -> tuple[Floats, Floats]:
    return radius * np.cos(2 * np.pi * turn), radius * np.sin(2 * np.pi * turn)


def _divided(line: list[tuple[float, float]], segments: int) -> Floats:
    """The line with more points along it for finer facets, as long thin triangles are slow to cut."""
    steps = min(max(segments // 32 - 1, 1), 12)
    along = np.arange(steps * (len(line) - 1) + 1) / steps
    return np.column_stack([np.interp(along, np.arange(len(line)), each) for each in np.transpose(line)])
