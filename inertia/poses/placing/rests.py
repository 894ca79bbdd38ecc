"""Gathering a hull's stable faces into the ways to lie that a person would count.

A way to lie is a basin: a flat side, an uneven one, or a hollow of a curved surface. Saddles part the basins. Some
basins are false, as only rounding or a facet holds the body there, and their chance spills over their lowest saddle.
"""

from typing import NamedTuple

import numpy as np

from inertia.base.arrays import Floats, Ints
from inertia.geometry.topology import Mask, components
from inertia.poses.placing.curves import FACET_ANGLE, facet_ripples, hollows, lowest_near, rolls_from
from inertia.poses.placing.outline import Hull, Outline, angles, unit
from inertia.poses.placing.toppling import basins, foot_of

# Of the width. A body may topple along its mirror plane, onto an edge. With its centre moved this far one way and then
# the other, half of that chance goes to each side.
CENTER_NUDGE = np.array([0.61e-5, 0.83e-5, 0.47e-5])
SAME_FACE = np.radians(1.9)  # stable faces this near in direction are one uneven face
ROLLING = np.radians(29)  # a body rolls if it can rest anywhere along this much of a curved surface
TEETERING = 1e-4  # radians; what falls over at less of a tilt does not rest
SAME_SADDLE = 1e-3  # of the height: saddles this near to the lowest share what spills over
SLIDING = 0.45 * FACET_ANGLE  # a true curve that takes the body this far from a facet does not hold it there


class Rests(NamedTuple):
    """Each direction of down in which the body stays. Those that are one way to lie share a label and a tilt."""

    downs: Floats
    heights: Floats
    chances: Floats
    labels: Ints
    tilts: Floats  # at which it falls over, or 0 if it rolls


class _Saddles(NamedTuple):
    """The edges on which the body balances between two basins. Each is listed once from either side."""

    sources: Ints
    targets: Ints
    downs: Floats
    heights: Floats


def lying_flat(normal: Floats, dimensions: int, *, either_side: bool) -> Rests:
    """A sheet tips over when it stands on edge, and a line or a point rolls."""
    downs = np.outer([-1, 1] if either_side else [-1], normal)
    count = len(downs)
    return Rests(downs, np.zeros(count), np.ones(count), np.arange(count), np.full(count, (dimensions > 1) * np.pi / 2))


def toppled(hull: Hull, axes: Floats, smooth: Outline | None = None) -> Rests:
    """The centre of mass is the origin. `smooth` is the round body that the facets stand for."""
    center, nudge = _center_and_nudge(hull, axes)
    chances, sides, ends = basins(hull, center + np.outer([1, -1], nudge))
    faces = np.union1d(ends, np.flatnonzero(chances))  # the stable ones
    ends, downs, chances = np.searchsorted(faces, ends), hull.true_normals(faces), chances[faces]
    heights = np.vecdot(downs, hull.corners[hull.faces[faces, 0]])
    neighbours = _neighbours(sides, ends, len(faces))
    labels = _surfaces(downs, neighbours, FACET_ANGLE / 2 if smooth else SAME_FACE)
    labels, ripples = hollows(labels, downs, heights, neighbours, smooth.reach(downs) if smooth else heights)
    lowest = best_of(labels, -heights)
    saddles = _saddles(hull, center, sides, labels[ends])

    is_level = heights - heights[lowest[labels]] <= ripples
    rolls = np.bincount(labels, is_level & (angles(downs, downs[lowest[labels]]) > ROLLING)) > 0
    bottoms, rolls, is_false = _settled(downs[lowest], rolls, saddles, smooth)
    # On a slope, only the last facet's own edge holds the body.
    barriers = _least(saddles.sources, saddles.heights, len(lowest)) - heights[lowest]
    is_false |= (np.bincount(labels, ~is_level) > 0) & ~rolls & (barriers < ripples[lowest] / 2)

    # A lone facet of a curve holds the body by half of the ripple where the curve is level, and by less on a slope.
    brims = np.where(is_false, np.inf, ~rolls * facet_ripples(hull, faces[lowest], heights[lowest]) / 4)
    holds, spills = _spills(saddles, brims, heights[lowest])
    for label, below in spills:
        chances[lowest[below]] += chances[labels == label].sum() / len(below)
    tilts = _tipping_angles(bottoms, *_true_saddles(saddles, spills, downs, labels)).clip(max=np.pi)
    kept = holds[labels]
    tilts = np.where(rolls, 0, tilts)[labels[kept]]
    return Rests(downs[kept], heights[kept], chances[kept], (holds.cumsum() - 1)[labels[kept]], tilts)


def _center_and_nudge(hull: Hull, axes: Floats) -> tuple[Floats, Floats]:
    """The centre of mass, and a step that keeps it inside either way. If it lies in a face, it is first moved in."""
    center, nudge = np.zeros(3), CENTER_NUDGE * np.ptp(axes @ hull.corners.T, axis=1) @ axes
    depths = np.vecdot(hull.normals, hull.joggled[hull.faces[:, 0]])
    while (depths - hull.normals @ center <= np.abs(hull.normals @ nudge)).any():
        center += (hull.corners.mean(axis=0) - center) * 1e-3
    return center, nudge


def _neighbours(sides: Ints, ends: Ints, count: int) -> Ints:
    """Two rows of the stable faces that a saddle joins, or on which the two nudged centres stop from one saddle."""
    if not len(sides):
        return np.array([[0], [count - 1]])
    _, first, again = np.unique(sides, return_index=True, return_inverse=True)
    return np.hstack([ends, *([end, end[first][again]] for end in ends)])


def _surfaces(downs: Floats, neighbours: Ints, same_face: float) -> Ints:
    """Labels that join the faces of one uneven side, or of one curved surface."""
    steps = angles(*downs[neighbours])
    flats, curves = (components(len(downs), *neighbours[:, steps < limit]) for limit in (same_face, FACET_ANGLE))
    is_curved = np.bincount(curves[np.unique(flats, return_index=True)[1]])[curves] > 2
    return np.unique(np.where(is_curved, -1 - curves, flats), return_inverse=True)[1]


def _saddles(hull: Hull, center: Floats, sides: Ints, ends: Ints) -> _Saddles:
    """`ends` has two rows: the basins into which the body falls from each of the sides."""
    parting = ends[0] != ends[1]
    sides, ends = np.tile(sides[parting], 2), ends[:, parting]
    feet = foot_of(*hull.corners[[hull.tails[sides], hull.heads[sides]]] - center)
    return _Saddles(ends.ravel(), ends[::-1].ravel(), unit(feet), np.linalg.norm(feet, axis=1))


def _tipping_angles(bottoms: Floats, sources: Ints, saddle_downs: Floats) -> Floats:
    """For each basin, the angle from its bottom to its nearest saddle."""
    return _least(sources, angles(bottoms[sources], saddle_downs), len(bottoms))


def _settled(bottoms: Floats, rolls: Mask, saddles: _Saddles, smooth: Outline | None) -> tuple[Floats, Mask, Mask]:
    """For each basin: where the body truly rests, whether it truly rolls, and whether it only teeters there."""
    tilts = _tipping_angles(bottoms, saddles.sources, saddles.downs)
    teeters = (tilts < TEETERING) & ~rolls
    if smooth:
        nearby = np.array([lowest_near(smooth, down, FACET_ANGLE / 2) for down in bottoms])
        teeters |= (tilts < FACET_ANGLE) & ~rolls & (angles(nearby, bottoms) > SLIDING)
        bottoms = np.array([lowest_near(smooth, down) for down in nearby])
        rolls[rolls] = [rolls_from(smooth, down, ROLLING) for down in bottoms[rolls]]
    return bottoms, rolls, teeters


def _spills(saddles: _Saddles, brims: Floats, heights: Floats) -> tuple[Mask, list[tuple[int, Ints]]]:
    """Which basins hold, and those that each of the others empties into, from the highest down.

    A basin empties if it has a saddle less than its entry of `brims` above its bottom.
    """
    holds, spills = np.ones(len(heights), bool), []
    for label in sorted(np.flatnonzero(brims).tolist(), key=lambda label: -heights[label]):
        exits = (saddles.sources == label) & holds[saddles.targets] & (saddles.heights < heights[label] + brims[label])
        if exits.any():
            exits &= saddles.heights <= saddles.heights[exits].min() * (1 + SAME_SADDLE)
            holds[label] = False
            spills.append((label, np.unique(saddles.targets[exits])))
    return holds, spills


def _true_saddles(
    saddles: _Saddles, spills: list[tuple[int, Ints]], downs: Floats, labels: Ints
) -> tuple[Ints, Floats]:
    """The sources and the downs of the saddles that are left, once each false basin has joined the one it fills."""
    sinks, saddle_downs = np.arange(labels.max() + 1), saddles.downs.copy()
    for label, below in reversed(spills):
        if np.ptp(sinks[below]):  # it may fall either way, so the true saddle is at its middle
            saddle_downs[saddles.targets == label] = unit(downs[labels == label].mean(axis=0))
        else:
            sinks[label] = sinks[below[0]]
    sources = sinks[saddles.sources]
    parting = sources != sinks[saddles.targets]
    return sources[parting], saddle_downs[parting]


def _least(labels: Ints, values: Floats, count: int) -> Floats:
    least = np.full(count, np.inf)
    np.minimum.at(least, labels, values)
    return least


def best_of(labels: Ints, scores: Floats) -> Ints:
    """For each label, the index of its highest score."""
    order = np.lexsort((-scores, labels))
    return order[np.unique(labels[order], return_index=True)[1]]
