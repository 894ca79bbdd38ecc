"""Gathering a hull's stable faces into the ways to lie that a person would count."""

from typing import NamedTuple

import numpy as np

from inertia.base.arrays import Floats, Ints
from inertia.poses.placing.curves import FACET, hollows, lowest_near, rolls_from
from inertia.poses.placing.outline import Hull, Outline, angles, unit
from inertia.poses.placing.toppling import basins, foot_of

# Of the width. A body may topple along its mirror plane, onto an edge. With its centre moved this far one way and then
# the other, half of that chance goes to each side.
NUDGE = np.array([0.61e-5, 0.83e-5, 0.47e-5])
SAME_FACE = np.radians(1.9)  # stable faces this near in direction are one uneven face
ROLLING = np.radians(29)  # a body rolls if it can rest anywhere along this much of a curved surface
TEETERING = 1e-4  # radians; what falls over at less of a tilt does not rest
SAME_PASS = 1e-3  # of the height: passes this near to the lowest share what spills over


class Rests(NamedTuple):
    """Each direction of down in which the body stays. Those that are one way to lie share a label and a tilt."""

    downs: Floats
    heights: Floats
    chances: Floats
    labels: Ints
    tilts: Floats  # at which it falls over, or 0 if it rolls


def lying_flat(normal: Floats, dimensions: int, *, either_side: bool) -> Rests:
    """A sheet tips over when it stands on edge, and a line or a point rolls."""
    downs = np.outer([-1, 1] if either_side else [-1], normal)
    count = len(downs)
    return Rests(downs, np.zeros(count), np.ones(count), np.arange(count), np.full(count, (dimensions > 1) * np.pi / 2))


def toppled(hull: Hull, axes: Floats, smooth: Outline | None = None) -> Rests:
    """The centre of mass is the origin. `smooth` is the round body that the facets stand for."""
    nudge, inside = NUDGE * np.ptp(axes @ hull.corners.T, axis=1) @ axes, np.zeros(3)
    depths = np.vecdot(hull.normals, hull.shaken[hull.faces[:, 0]])
    while (depths - hull.normals @ inside <= np.abs(hull.normals @ nudge)).any():  # all the mass is in one face
        inside += (hull.corners.mean(axis=0) - inside) * 1e-3
    chances, sides, ends = basins(hull, inside + np.outer([1, -1], nudge))
    faces = np.union1d(ends, np.flatnonzero(chances))
    ends, downs, chances = np.searchsorted(faces, ends), hull.true_normals(faces), chances[faces]
    heights = np.vecdot(downs, hull.corners[hull.faces[faces, 0]])
    feet = foot_of(hull.corners[hull.tails[sides]] - inside, hull.corners[hull.heads[sides]] - inside)

    # The two centres may stop on different triangles of one face, which no pass joins.
    _, first, again = np.unique(sides, return_index=True, return_inverse=True)
    pairs = np.hstack([ends, *([end, end[first][again]] for end in ends)])
    pairs = pairs if len(sides) else np.array([[0], [len(faces) - 1]])
    labels = _ways(downs, pairs, FACET / 2 if smooth else SAME_FACE)
    labels, ripples = hollows(labels, downs, heights, pairs)
    lowest = best_of(labels, -heights)
    bottoms, is_level = downs[lowest], heights - heights[lowest[labels]] <= ripples
    rolls = np.bincount(labels, is_level & (angles(downs, bottoms[labels]) > ROLLING)) > 0
    leaves = labels[ends[0]] != labels[ends[1]]
    sources, beyond = labels[ends[:, leaves]].ravel(), labels[ends[::-1, leaves]].ravel()
    passes = np.tile(feet[leaves], (2, 1))
    levels, passes = np.linalg.norm(passes, axis=1), unit(passes)

    tilts = _least(sources, angles(bottoms[sources], passes), len(lowest))
    is_false = (tilts < TEETERING) & ~rolls
    if smooth:
        settled = np.array([lowest_near(smooth, down, FACET / 2) for down in bottoms])
        is_false |= (tilts < FACET) & ~rolls & (angles(settled, bottoms) > 0.45 * FACET)
        bottoms = np.array([lowest_near(smooth, down) for down in settled])
        rolls[rolls] = [rolls_from(smooth, down, ROLLING) for down in bottoms[rolls]]
    # On a slope, only the last facet's own edge holds the body.
    barriers = _least(sources, levels, len(lowest)) - heights[lowest]
    is_false |= (np.bincount(labels, ~is_level) > 0) & ~rolls & (barriers < ripples[lowest] / 2)

    holds, spills = np.ones(len(lowest), bool), []
    for label in sorted(np.flatnonzero(is_false), key=lambda label: -heights[lowest[label]]):
        if len(exits := np.flatnonzero((sources == label) & holds[beyond])):
            below = np.unique(beyond[exits[levels[exits] <= levels[exits].min() * (1 + SAME_PASS)]])
            chances[lowest[below]] += chances[labels == label].sum() / len(below)
            holds[label] = False
            spills.append((label, below))
    fates = np.arange(len(lowest))
    for label, below in reversed(spills):
        if (fates[below] == fates[below[0]]).all():
            fates[label] = fates[below[0]]
        else:  # it may fall either way, so the true pass is at its middle
            passes[beyond == label] = unit(downs[labels == label].mean(axis=0))
    falls, sources = fates[sources] != fates[beyond], fates[sources]
    tilts = _least(sources[falls], angles(bottoms[sources], passes)[falls], len(lowest)).clip(max=np.pi)
    kept = holds[labels]
    tilts = np.where(rolls, 0, tilts)[labels[kept]]
    return Rests(downs[kept], heights[kept], chances[kept], (holds.cumsum() - 1)[labels[kept]], tilts)


def _least(labels: Ints, values: Floats, count: int) -> Floats:
    least = np.full(count, np.inf)
    np.minimum.at(least, labels, values)
    return least


def _ways(downs: Floats, neighbours: Ints, same_face: float) -> Ints:
    """Labels that join the faces of one uneven side, or of one curved surface."""
    steps = angles(*downs[neighbours])
    flats, curves = (groups(len(downs), neighbours[:, steps < limit]) for limit in (same_face, FACET))
    is_curved = np.bincount(curves[np.unique(flats, return_index=True)[1]])[curves] > 2
    return np.unique(np.where(is_curved, -1 - curves, flats), return_inverse=True)[1]


def groups(count: int, links: Ints) -> Ints:
    """Labels from 0 up, which linked items share."""
    roots = np.arange(count)
    while ((ends := roots[links])[0] != ends[1]).any():
        np.minimum.at(roots, ends.max(axis=0), ends.min(axis=0))
        while ((further := roots[roots]) != roots).any():
            roots = further
    return (np.cumsum(roots == np.arange(count)) - 1)[roots]


def best_of(labels: Ints, scores: Floats) -> Ints:
    """For each label, the index of its highest score."""
    order = np.lexsort((-scores, labels))
    counts = np.bincount(labels)
    return order[(counts.cumsum() - counts)[counts > 0]]
