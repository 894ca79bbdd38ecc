"""Where a curved surface rests. Its facets hold a body on slopes that the surface itself would roll down."""

import numpy as np

from inertia.base.arrays import TINY, Floats, Ints
from inertia.geometry.frames import frame_about
from inertia.geometry.topology import Mask, components
from inertia.poses.placing.outline import Hull, Outline, angles, unit

FACET_ANGLE = np.radians(18.7)  # three or more, each this near to the next, are a curved surface, as of a 20-sided rod
ONE_PLANE = 1e-3  # radians, between the triangles of one facet
MOSTLY_LEVEL = 0.75  # of its faces; a slope that facets can show leaves under a quarter level
LEVEL = 1e-4  # of the height: a true curve that rises no more is level


def hollows(
    labels: Ints, downs: Floats, heights: Floats, neighbours: Ints, true_heights: Floats
) -> tuple[Ints, Floats]:
    """Divide each curved surface at its hills, and give each face the ripple in height that is due to facets alone.

    As water rises, two pools that meet become one only if the shallower is no deeper than that ripple. A facet
    that lies deeper than that below those around it is a flat. It is no part of the curve, and drains none of it.
    """
    member = np.empty(labels.max() + 1, int)
    member[labels] = np.arange(len(labels))
    is_wide = np.bincount(labels, angles(downs, downs[member[labels]]) > FACET_ANGLE / 2) > 0
    if not is_wide.any():
        return labels, np.full(len(labels), np.inf)
    steps, (own, other) = angles(*downs[neighbours]), labels[neighbours]
    is_link = (own == other) & is_wide[own] & (steps < FACET_ANGLE)
    links, sums = neighbours[:, is_link], np.bincount(own, steps * is_link, len(member))
    counts = np.bincount(own, is_link & (steps > ONE_PLANE), len(member))
    ripples = np.where(is_wide[labels], heights * (sums / counts.clip(1))[labels] ** 2 / 4, np.inf)
    is_flat = _flats(labels, links, steps[is_link] > ONE_PLANE, true_heights, ripples)
    links = links[:, is_flat[links[0]] == is_flat[links[1]]]
    pools, levels = np.where(is_wide[labels], np.arange(len(labels)), member[labels]).tolist(), heights.tolist()

    def bottom(face: int) -> int:
        while pools[face] != face:
            pools[face] = pools[pools[face]]
            face = pools[face]
        return face

    for one, two in links.T[np.lexsort(np.sort(heights[links], axis=0))].tolist():
        deep, shallow = sorted((bottom(one), bottom(two)), key=levels.__getitem__)
        if max(levels[one], levels[two]) - levels[shallow] <= ripples[one]:
            pools[shallow] = deep
    return np.unique([bottom(face) for face in range(len(pools))], return_inverse=True)[1], np.where(
        is_flat, np.inf, ripples
    )


def _flats(labels: Ints, links: Ints, is_step: Mask, heights: Floats, ripples: Floats) -> Mask:
    """The faces that are sunk into a curve by more than its ripple: below their neighbours, or below its level."""
    count, facets = len(heights), components(len(heights), *links[:, ~is_step])
    inner, outer = np.hstack([links[:, is_step], links[::-1, is_step]])
    inner, outer, rises = facets[inner], facets[outer], (heights[outer] - heights[inner]) / (ripples[inner] + TINY)
    # The last facet to hold on a slope is also below its neighbour, but it has only one.
    is_enclosed = np.bincount(np.unique(inner * count + outer) // count, minlength=count) > 1
    is_flat = (is_enclosed & (np.bincount(inner, rises - 1, count) > 0))[facets]
    is_steep = (np.bincount(inner, rises > 1 / 2, count) > 0)[facets]  # as the rounded rim of a flat is
    for label in np.unique(labels[is_steep]):
        faces = np.flatnonzero(labels == label)
        depths = (np.median(heights[faces]) - heights[faces]) / (ripples[faces] + TINY)
        is_flat[faces] |= is_steep[faces] & (depths > 1) & (np.mean(np.abs(depths) <= 1) > MOSTLY_LEVEL)
    return is_flat


def facet_ripples(hull: Hull, faces: Ints, heights: Floats) -> Floats:
    """The ripple at each of these faces if the surface is curved all around it, and otherwise 0."""
    bends = np.zeros(len(hull.corners))
    np.maximum.at(bends, hull.tails, angles(hull.normals.repeat(3, axis=0), hull.normals[hull.twins // 3]))
    bends = bends[hull.faces[faces]].max(axis=1)
    return np.where(bends < FACET_ANGLE, heights * bends**2 / 4, 0)


def lowest_near(outline: Outline, down: Floats, within: float = 2.0) -> Floats:
    """Where a round part really rests, given where its facets do."""
    from scipy.optimize import minimize

    across, start = frame_about(down)[:2], outline.reach(down[None])[0]
    found = minimize(
        lambda step: outline.reach(unit(down + step @ across)[None])[0] / start,
        np.zeros(2),
        method="Nelder-Mead",
        bounds=[(-within, within)] * 2,
        options={"initial_simplex": 1e-3 * np.eye(3, 2), "xatol": 1e-7, "fatol": 1e-12},
    )
    return unit(down + found.x @ across) if found.fun < 1 - 1e-7 else down


def rolls_from(outline: Outline, down: Floats, angle: float) -> bool:
    """Whether it can turn this far from its lowest place without rising."""
    (first, second, _), best = frame_about(down), 0.0
    for span in np.pi / 32.0 ** np.arange(5):  # the level way may be a sharp valley, as on a cone
        bearings = best + np.linspace(-span, span, 65)
        aside = np.outer(np.cos(bearings), first) + np.outer(np.sin(bearings), second)
        heights = outline.reach(np.cos(angle) * down + np.sin(angle) * aside)
        best = bearings[heights.argmin()]
    return bool(heights.min() <= outline.reach(down[None])[0] * (1 + LEVEL))
