"""The outline of a solid of revolution whose radius is a function of z."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from inertia.base.arrays import EPSILON, Floats, Ints, is_symbolic
from inertia.base.errors import InertiaError
from inertia.bodies.geometries import SEGMENTS, Ball
from inertia.bodies.grading import ACCURACY
from inertia.mass.cubature import Boxes, refined_boxes

PROFILE_SPLITS = 64  # at first
THINNEST_COLLAR = 2e-4  # of the length: a collar or a groove this thin is sure to be found
OUTLINE_TOLERANCE = 2e-3  # of the widest radius: the coarsest facets stray as far as those of a ball do
SHOULDER = 1e-7  # of the length: a stretch of the outline that is shorter than this is a step


class Profile:
    """It is followed slowly near its ends, which makes a rounded tip as smooth to integrate as the rest."""

    def __init__(self, radius: Callable[[float], float], start: float, end: float) -> None:
        if not callable(radius):
            raise InertiaError("radius must be a function of z, such as lambda z: z**0.5; for a number, use cylinder")
        self.radius, self.start, self.end = radius, start, end
        widest = self.at(np.linspace(0, 1, 8 * PROFILE_SPLITS))[0].real.max()
        if not widest:
            raise InertiaError(f"the radius is 0 all the way from z = {start:g} to {end:g}")

        def integrand(_: Ints, along: list[Floats], weights: Floats) -> Floats:
            places, slopes = self.at(along[0])
            squares, heights = (places.real / widest) ** 2, (places.imag - start) / (end - start)
            terms = np.array([np.ones_like(squares), squares, heights, heights**2])
            return (terms * squares * slopes.imag * weights).sum(axis=2).T

        spacing = np.array([[THINNEST_COLLAR * 2 / np.pi]])  # z moves fastest in the middle
        boxes, _, error = refined_boxes(Boxes.filling(1, (PROFILE_SPLITS,)), integrand, spacing)
        if error > ACCURACY:
            raise InertiaError("the volume does not settle with this radius; check that it has a bound")
        places, shares = zip(*((along[0].ravel(), weights.ravel()) for _, along, weights in boxes.grids()), strict=True)
        self.nodes = np.concatenate(places), np.concatenate(shares)

    def at(self, along: Floats) -> tuple[np.ndarray, np.ndarray]:
        """Places as radius + i·z, and i times the rate of z, which is all of the slope that a volume needs."""
        length, inset = self.end - self.start, 4 * EPSILON * max(abs(self.start), abs(self.end))
        heights = self.start + length * np.sin(np.pi / 2 * along) ** 2
        within = heights.clip(self.start + inset, self.end - inset)  # a root at an end may round to an imaginary one
        radii = np.array([self._radius_at(z) for z in within.flat]).reshape(along.shape)
        return radii + 1j * heights, 1j * length * np.pi / 2 * np.sin(np.pi * along)

    def _radius_at(self, z: float) -> float:
        given: Any = None
        try:
            with np.errstate(all="ignore"):
                radius = float(given := self.radius(z))
        except (TypeError, ValueError, ArithmeticError) as error:
            if is_symbolic(given) and given.free_symbols:
                raise InertiaError("the radius must give numbers; for SymPy's symbols, use inertia.symbolic") from error
            raise InertiaError(f"the radius has no value at z = {z:.6g} ({error}); check start and end") from error
        if not -4 * EPSILON * (self.end - self.start) <= radius < np.inf:
            raise InertiaError(f"the radius is {radius:.6g} at z = {z:.6g}; it must be finite, and not negative")
        return max(radius, 0.0)

    @cached_property
    def _knots(self) -> Floats:
        """Even places, and then the node that lies farthest from the outline so far, until all lie near it."""
        knots = np.linspace(0, 1, SEGMENTS // 2 + 1)
        along = np.union1d(self.nodes[0], knots)
        radii, chosen = self.at(along)[0].real, np.isin(along, knots)
        while (misses := np.abs(radii - np.interp(along, along[chosen], radii[chosen]))).max() > (
            OUTLINE_TOLERANCE * radii.max()
        ):
            chosen[misses.argmax()] = True
        return along[chosen]

    def points(self, segments: int = SEGMENTS, focus: Ball | None = None) -> Floats:
        knots, widths = self._knots, np.diff(self._knots)
        between = knots[:-1, None] + np.outer(widths, np.arange(0, segments, SEGMENTS) / segments)
        places = self.at(np.union1d(knots, between[widths > SHOULDER]))[0]
        radii = np.where(places.real > SHOULDER * places.real.max(), places.real, 0)  # so that a tip is one vertex
        return np.column_stack([radii, np.append(places.imag[:-1], self.end)])
