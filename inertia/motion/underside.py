"""The surface on which a body rolls."""

from typing import NamedTuple

import numpy as np

from inertia.base.arrays import Floats
from inertia.base.errors import InertiaError
from inertia.bodies.body import Body
from inertia.bodies.composite import Shape

_DIRECTIONS = 500  # about 9° apart, so a spike that stands out by 0.5% of the radius is seen
_MISFIT = 1e-6  # of the size; a round shape gives its reach to 2e-8


class Underside(NamedTuple):
    """An ellipsoid in the body's coordinates. A sphere has equal semi-axes, and a disc has one that is 0."""

    center: Floats
    semi_axes: Floats
    axes: Floats  # as rows

    @classmethod
    def of(cls, surface: Body) -> "Underside":
        """The ellipsoid that reaches as far as the surface does in every direction, and so rolls as it does."""
        pieces = [piece for piece in Shape.of(surface).pieces if piece.sign > 0 and not piece.bare]

        def reach(directions: Floats) -> Floats:
            return np.array([piece.reach(directions) for piece in pieces], float).max(axis=0)

        probes = np.random.default_rng(0).normal(size=(_DIRECTIONS // 10, 10, 3))
        probes /= np.linalg.norm(probes, axis=-1, keepdims=True)
        for axes in (piece.pose[:3, :3].T for piece in pieces if piece.geometry.curved):
            ahead, behind = reach(axes), reach(-axes)
            slack, semi_axes = _MISFIT * (ahead + behind).max(), (ahead + behind) / 2
            found = cls((ahead - behind) / 2 @ axes, np.where(semi_axes > slack, semi_axes, 0), axes)
            if all(np.abs(reach(some) - found.reach(some)).max() < slack for some in probes):
                return found
        raise InertiaError(
            "roll needs a sphere, an ellipsoid or a disc to touch the table; give one from `shapes` as `surface=`, "
            "placed in the body's coordinates, such as shapes.sphere(radius) under half a ball"
        )

    @property
    def matrix(self) -> Floats:
        """A, such that the point farthest along a unit vector n is center + A n / √(n·A n)."""
        return self.axes.T * self.semi_axes**2 @ self.axes

    def reach(self, directions: Floats) -> Floats:
        return directions @ self.center + np.linalg.norm(directions @ self.axes.T * self.semi_axes, axis=-1)
