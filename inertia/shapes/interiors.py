"""Each shape's interior, for a density that varies. Its coordinates follow the shape, as a layer or a core does."""

import numpy as np

from inertia.base.arrays import Floats, Ints
from inertia.bodies.grading import Interior, over_triangles
from inertia.bodies.parts import Form
from inertia.mass.cubature import Boxes
from inertia.shapes.surfaces import Arc, Revolved

SPLITS = 4  # along each coordinate at first, which sees any feature over about 2% of the size
AROUND = 8


def interior_of(form: Form) -> Interior:
    if isinstance(form.cells, Revolved):
        return _revolved(form.cells, solid=form.dimension == 3)
    low, high = form.box
    if form.kind == "ring":
        boxes = Boxes.filling(1, (AROUND,))
        return Interior(boxes, lambda _, turn: (*_about_z(high[0], turn), 0, 2 * np.pi * high[0]))
    if form.kind in ("polygon", "extrusion"):
        corners = form.cells().corners
        return over_triangles(corners[(corners[..., 2] == 0).all(axis=1)], high[2])
    sides = high - low

    def place(_: Ints, *coordinates: Floats) -> tuple[Floats, ...]:
        along = iter(coordinates)
        return *(start + side * next(along) if side else start for start, side in zip(low, sides, strict=True)), sides[
            sides > 0
        ].prod()

    return Interior(Boxes.filling(1, (SPLITS,) * form.dimension), place)


def _about_z(radius: Floats, turn: Floats) -> tuple[Floats, Floats]:
    return radius * np.cos(2 * np.pi * turn), radius * np.sin(2 * np.pi * turn)


def _revolved(surface: Revolved, *, solid: bool) -> Interior:
    """Out to each stretch of the outline: from the centre of its arcs, or else level from the axis or the bore."""
    curves, arcs = surface.curves(), [each for each in surface.outlines if isinstance(each, Arc)]
    hollow = 0.0
    if len(arcs) == 2 and arcs[0].center == arcs[1].center:  # the wall of a ball
        curves, hollow = [arcs[0]], arcs[1].radius / arcs[0].radius
    center = complex(*np.mean([arc.center for arc in arcs] or [(0, 0)], axis=0))
    bore = min(curve.at(np.array([0.0, 1.0]))[0].real.min() for curve in curves)

    def in_profile(places: np.ndarray, slopes: np.ndarray, out: Floats) -> tuple[np.ndarray, Floats]:
        """Points as radius + i·z, and the length or area there."""
        if not solid:
            return places, np.abs(slopes)
        if not arcs:
            return places - (1 - out) * (places.real - bore), (places.real - bore) * slopes.imag
        out = hollow + (1 - hollow) * out
        return center + out * (places - center), (1 - hollow) * out * (np.conj(places - center) * slopes).imag

    curves = [curve for curve in curves if in_profile(*curve.at(curve.nodes[0]), np.ones(1))[1].any()]

    def place(cube: Ints, along: Floats, turn: Floats, out: Floats = np.ones(1)) -> tuple[Floats, ...]:  # noqa: B008
        places, slopes = np.empty((2, *along.shape), complex)
        for index, curve in enumerate(curves):
            rows = cube.ravel() == index
            places[rows], slopes[rows] = curve.at(along[rows])
        points, measures = in_profile(places, slopes, out)
        x, y, z = (
            each * scale
            for each, scale in zip((*_about_z(points.real, turn), points.imag), surface.stretch, strict=True)
        )
        return x, y, z, 2 * np.pi * points.real * measures * surface.stretch.prod()

    return Interior(Boxes.filling(len(curves), (SPLITS, AROUND, 2)[: 2 + solid]), place)
