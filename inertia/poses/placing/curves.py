"""Where a curved surface rests. Its facets hold a body on slopes that the surface itself would roll down."""

import numpy as np

from inertia.base.arrays import Floats, Ints
from inertia.geometry.frames import frame_about
from inertia.poses.placing.outline import Outline, angles, unit

FACET_ANGLE = np.radians(18.7)  # three or more, each this near to the next, are a curved surface, as of a 20-sided rod
ONE_PLANE = 1e-3  # radians, between the triangles of one facet
LEVEL = 1e-4  # of the height: a true curve that rises no more is level


def hollows(labels: Ints, downs: Floats, heights: Floats, neighbours: Ints) -> tuple[Ints, Floats]:
    """Divide each curved surface at its hills, and give each face the ripple in height that is due to facets alone.

    As water rises, two pools that meet become one only if the shallower is no deeper than that ripple.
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
    return np.unique([bottom(face) for face in range(len(pools))], return_inverse=True)[1], ripples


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
