"""A shape's geometry as weighted points that give its integrals exactly, with no use of its closed forms."""

import numpy as np

from inertia.base.arrays import Floats
from inertia.bodies.composite import Shape
from inertia.bodies.cutting.regions import Trimmed
from inertia.bodies.parts import Form, Part
from inertia.shapes.surfaces import Revolved, gauss

ERROR_MARGIN = 4  # on the error of a curved cut, which is an estimate
DEGREE = 16  # a round form's points integrate every polynomial up to this degree


_OUTWARD = gauss(DEGREE // 2 + 1)
_AROUND = np.exp(2j * np.pi * np.arange(DEGREE + 1) / (DEGREE + 1))


def simplest_parts(shape: Shape) -> tuple[Part, ...]:
    """Parts that add up to the shape: whole ones with signs, as in a textbook, or else the pieces that cuts left."""
    whole = all(not isinstance(part.form, Trimmed) if part.form else part in shape.pieces for part in shape.parts)
    return shape.parts if whole else shape.pieces


def is_round(form: Form) -> bool:
    """Whether it is a whole body of revolution, or one that was stretched."""
    return isinstance(form.cells, Revolved) or (form.kind == "ring" and not isinstance(form, Trimmed))


def has_facets(form: Form | None) -> bool:
    """Whether its triangles only come near a curved surface."""
    if isinstance(form, Trimmed):
        others = (*form.region.within, *form.region.without)
        return has_facets(form.region.base) or any(has_facets(part.form) for part in others)
    return form is not None and is_round(form)


def round_points(form: Form) -> tuple[Floats, Floats]:
    """Points on circles about z, and their shares of the mass. Those of a bore are negative."""
    if isinstance(form.cells, Revolved):
        (places, steps), stretch = _outline(form.cells), form.cells.stretch
    else:
        places, steps, stretch = np.array([form.box[1, 0] + 0j]), np.ones(1), np.ones(3)
    radii, heights = places.real, places.imag
    if form.dimension == 3:  # each step up the outline adds a disc, and each step down takes one away
        weights = np.outer(radii**2 * steps.imag, _OUTWARD[0] * _OUTWARD[1]).ravel()
        radii, heights = np.outer(radii, _OUTWARD[0]).ravel(), heights.repeat(len(_OUTWARD[0]))
    else:
        weights = radii * np.abs(steps)
    radii, heights, weights = (values[weights != 0] for values in (radii, heights, weights))
    circles, weights = np.outer(radii, _AROUND).ravel(), weights.repeat(len(_AROUND))
    points = np.column_stack([circles.real, circles.imag, heights.repeat(len(_AROUND))])
    return points * stretch, weights / weights.sum()


def _outline(surface: Revolved) -> tuple[np.ndarray, np.ndarray]:
    """Places along the outline as radius + i·z, and the step along it that each stands for."""
    places, steps = [], []
    for curve in surface.curves():
        along, shares = curve.nodes
        place, slope = curve.at(along)
        places.append(place)
        steps.append(slope * shares)
    return np.concatenate(places), np.concatenate(steps)


def simplex_points(corners: Floats, measures: Floats) -> tuple[Floats, Floats]:
    """Weighted points with the moments, up to the second, of segments, triangles or tetrahedra of these measures.

    Each corner is drawn toward its simplex's centre: the rule of Hammer and Stroud, Math. Comp. 10 (1956), 137.
    """
    count, centers = corners.shape[1], corners.mean(axis=1, keepdims=True)
    return (centers + (corners - centers) / np.sqrt(count + 1)).reshape(-1, 3), measures.repeat(count) / count
