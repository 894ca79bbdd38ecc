"""Triangles and segments that show the shapes."""

from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.polynomial.legendre import leggauss
from numpy.typing import ArrayLike

from inertia.base.arrays import Floats
from inertia.bodies.parts import SEGMENTS, Ball
from inertia.geometry.topology import ring_bands, without_collapsed
from inertia.geometry.triangles import Triangles, weld
from inertia.shapes.profile import Profile

ALONG = 48  # Gauss's nodes on a line or an arc; sines are no polynomials, so a whole circle takes this many


@cache
def gauss(count: int) -> tuple[Floats, Floats]:
    """Places between 0 and 1, and weights that add up to 1."""
    places, weights = leggauss(count)
    return (places + 1) / 2, weights / 2


class Straight(NamedTuple):
    """Like an `Arc` and a `Profile`, it has places as radius + i·z and slopes `at` 0 to 1, and `nodes` to sum on."""

    start: complex
    stop: complex

    def at(self, along: Floats) -> tuple[np.ndarray, np.ndarray]:
        return self.start + (self.stop - self.start) * along, np.full(along.shape, self.stop - self.start)

    @property
    def nodes(self) -> tuple[Floats, Floats]:
        return gauss(ALONG)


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

    @property
    def nodes(self) -> tuple[Floats, Floats]:
        return gauss(ALONG)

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


class Revolved:
    """The surface swept about z by arcs and lines of (radius, z) points. It faces outward if they run anticlockwise."""

    def __init__(self, *outlines: Arc | Profile | list[tuple[float, float]], stretch: ArrayLike = (1, 1, 1)) -> None:
        self.outlines, self.stretch = outlines, np.asarray(stretch)
        self.curved = 1 if all(isinstance(each, list) for each in outlines) else 2

    def curves(self) -> list[Straight | Arc | Profile]:
        """The stretches of the outline, with the lines that join them."""
        curves: list[Straight | Arc | Profile] = []
        corners: list[list[complex]] = [[]]  # of each run of straight lines
        for each in self.outlines:
            if isinstance(each, list):
                corners[-1] += [complex(*point) for point in each]
            else:
                first, last = each.at(np.array([0.0, 1.0]))[0]
                corners[-1].append(first)
                corners.append([last])
                curves.append(each)
        return curves + [Straight(*ends) for run in corners for ends in pairwise(run)]

    def __call__(self, segments: int = SEGMENTS, focus: Ball | None = None) -> Triangles:
        from_above = from_aside = None
        if focus is not None:
            (x, y, z), radius = focus[0] / self.stretch, focus[1] / self.stretch.min()
            from_above, from_aside = (np.array([x, y]), radius), (np.array([np.hypot(x, y), z]), radius)
        lines = [
            _divided(each, segments) if isinstance(each, list) else each.points(segments, from_aside)
            for each in self.outlines
        ]
        outline, circle = np.vstack(lines, dtype=float), Arc(1, 0, 1).points(segments, from_above)[:-1]
        points = np.column_stack([np.kron(outline[:, :1], circle), outline[:, 1].repeat(len(circle))]) + 0.0
        vertices, faces = weld(points, ring_bands(len(points), len(circle)))
        return Triangles(vertices * self.stretch, without_collapsed(faces))


def _divided(line: list[tuple[float, float]], segments: int) -> Floats:
    """The line with more points along it for finer facets, as long thin triangles are slow to cut."""
    steps = min(max(segments // 32 - 1, 1), 12)
    along = np.arange(steps * (len(line) - 1) + 1) / steps
    return np.column_stack([np.interp(along, np.arange(len(line)), each) for each in np.transpose(line)])


def rectangle(size: Floats) -> Triangles:
    corners = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]) * [*size, 0] / 2
    return Triangles(corners, np.array([[0, 1, 2], [0, 2, 3]]))


def loop(radius: float) -> Triangles:
    here = np.arange(SEGMENTS)
    points = np.pad(Arc(radius, 0, 1).points()[:-1], ((0, 0), (0, 1)))
    return Triangles(points, np.column_stack([here, np.roll(here, -1)]))


def on_axis(*heights: float) -> Triangles:
    """A point, or the segment between two."""
    return Triangles(np.outer(heights, [0.0, 0.0, 1.0]), np.arange(len(heights))[None])
