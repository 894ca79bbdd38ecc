"""A density that is a function of position."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.polynomial.legendre import leggauss, legvander
from numpy.typing import ArrayLike

from inertia.base.arrays import Floats, Ints, real_array
from inertia.base.errors import InertiaError
from inertia.base.results import vector
from inertia.geometry.rays import COARSE, cast_rays
from inertia.mass.cubature import NODES, Boxes, refined
from inertia.mass.direct import DirectSums, point_inertia
from inertia.mass.moments import Moments
from inertia.solids.matter import Matter

DensityFunction = Callable[[Floats, Floats, Floats], ArrayLike]

ACCURACY = 3e-4  # a density whose integrals settle no further is refused
DEGREE = 8  # up to which a grading's points have the body's moments
ROUNDED_ZERO = 1e-9  # of the largest density: one that should be 0 on the boundary may be this far below
MOST_TRIANGLES = 200_000
MANY_TRIANGLES = 1000  # past this they are small, and need fewer nodes across


class Interior(NamedTuple):
    """A body as images of unit cubes. `place` gives x, y, z and the Jacobian, from a cube and coordinates in it."""

    boxes: Boxes
    place: Callable[..., tuple[Any, ...]]
    inside: bool = True  # if not, some images reach outside the body, and cancel there


class Grading(NamedTuple):
    """Signed shares of the mass, at a few points whose moments up to `DEGREE` are those of the body."""

    points: Floats
    shares: Floats

    def sums(self) -> DirectSums:
        """At a mass of 1."""
        sums = point_inertia(self.points, self.shares, self.shares @ self.points)
        reach = np.abs(self.shares) @ ((self.points - sums.origin) ** 2).sum(axis=1)
        return replace(sums, cancellation=float(100 * reach / np.trace(sums.tensor)))  # fitting the shares costs digits


def graded(
    density: DensityFunction, interior: Interior, box: Floats, extra: tuple[Floats, Floats] | None = None
) -> tuple[Moments, Grading]:
    """Integrate over an interior that lies in the `box`, and over any `extra` points with signed measures."""
    center, half = box.mean(axis=0), np.where(box[1] > box[0], (box[1] - box[0]) / 2, np.ptp(box, axis=0).max())

    def nodes(cube: Ints, coordinates: list[Floats], weights: Floats) -> tuple[Floats, Floats]:
        """For each box, its nodes' masses, and their positions from −1 to 1."""
        *position, jacobian = interior.place(cube.reshape(-1, *[1] * len(coordinates)), *coordinates)
        points = np.array(np.broadcast_arrays(*position, weights)[:3]).reshape(3, -1)
        masses = _densities(density, points, inside=interior.inside) * (jacobian * weights).ravel()
        return masses.reshape(len(cube), -1), ((points.T - center) / half).T.reshape(3, len(cube), -1)

    def integrand(*grid: Any) -> Floats:
        return _powers(*nodes(*grid))

    boxes, sums, error = refined(interior.boxes, integrand)
    added = []
    if extra and len(extra[0]):
        points, measures = extra
        added = [(measures * _densities(density, points.T, inside=False)[None], ((points - center) / half).T[:, None])]
        sums = sums + _powers(*added[0])[0]
    if not sums[0] > 0:
        raise InertiaError("the density is 0 throughout the body; it takes x, y and z in the body's own coordinates")
    if error > ACCURACY:
        raise InertiaError(
            f"the mass does not settle with this density, and is still {error:.2g} in doubt; where it jumps, build "
            "the body from parts, and where it has no bound, check that its integral has one"
        )
    moments = Moments(float(sums[0]), center, sums[1:4] * half, sums[4:].reshape(3, 3) * np.outer(half, half))
    series = sum(_series(*each) for each in added) + sum(_series(*nodes(*grid)) for grid in boxes.grids())
    places = leggauss(DEGREE + 1)[0]
    fit = np.linalg.inv(legvander(places, DEGREE))
    shares = np.einsum("ijk,ia,jb,kc->abc", series / sums[0], fit, fit, fit, optimize=True)
    grid = np.stack(np.meshgrid(places, places, places, indexing="ij"), axis=-1).reshape(-1, 3)
    return moments, Grading(center + grid * (box[1] - box[0]) / 2, shares.ravel())


def _powers(masses: Floats, points: Floats) -> Floats:
    """For each row of masses, their sum and their first and second moments."""
    weighted = (masses * points).transpose(1, 0, 2)
    second = weighted @ points.transpose(1, 2, 0)
    return np.column_stack([masses.sum(axis=1), weighted.sum(axis=2), second.reshape(-1, 9)])


def _series(masses: Floats, points: Floats) -> Any:
    """The masses' sum of each product of Legendre's polynomials in x, y and z."""
    x, y, z = (legvander(each.ravel(), DEGREE).T for each in points)
    return np.array([(y * row) @ z.T for row in x * masses.ravel()])


def _densities(density: DensityFunction, points: Floats, *, inside: bool) -> Floats:
    """At the columns of `points`. Outside the body any finite value will do, as it cancels."""
    try:
        with np.errstate(all="ignore"):
            given = density(*points.copy())
        values = np.broadcast_to(real_array(given, "the density"), points.shape[1]).astype(float)
    except (TypeError, ValueError) as error:
        raise InertiaError(
            f"the density must take arrays of x, y and z, and give a number for each ({error}); use NumPy's "
            "functions, and np.where in place of if"
        ) from error
    if not inside:
        return np.where(np.isfinite(values), values, 0)
    wrong = ~np.isfinite(values)
    if wrong.any() or (wrong := values < -ROUNDED_ZERO * values.max()).any():
        worst = np.where(wrong, np.nan_to_num(values), np.inf).argmin()
        place = vector(points[:, worst], noise=1e-9 * np.abs(points).max())
        raise InertiaError(
            f"the density is {values[worst]:.6g} at {place}, in the body's own coordinates; it must be finite, and "
            "not negative, throughout the body"
        )
    return values


def _across(corners: Floats, cube: Ints, a: Floats, b: Floats) -> list[Floats]:
    """x, y and z in a triangle, onto which a square is pinched with a Jacobian in proportion to `a`."""
    return [p[cube] + a * ((q - p)[cube] + b * (r - q)[cube]) for p, q, r in corners.T]


def _boxes(count: int, dimension: int) -> Boxes:
    """Over triangles, and along a third axis. A few large ones are divided, so that no narrow feature is missed."""
    nodes = (4, 4, NODES)[:dimension] if count > MANY_TRIANGLES else ()
    return Boxes.filling(count, (4 if count < 4 else 2 if count < 50 else 1,) * dimension, nodes)


def over_triangles(corners: Floats, height: float = 0.0) -> Interior:
    """The triangles or, with a `height`, the prisms that stand on them along z."""
    doubled = np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1)

    def place(cube: Ints, a: Floats, b: Floats, up: Floats | float = 0.0) -> tuple[Floats, ...]:
        x, y, z = _across(corners, cube, a, b)
        return x, y, z + up * height, doubled[cube] * a * (height or 1)

    return Interior(_boxes(len(corners), 3 if height else 2), place)


def graded_mesh(density: DensityFunction, matter: Matter) -> tuple[Moments, Grading]:
    """`matter` is one layer of density 1."""
    (layer,) = matter.layers
    if len(layer.faces) > MOST_TRIANGLES:
        raise InertiaError(f"a density that varies takes up to {MOST_TRIANGLES:,} triangles; simplify the mesh")
    corners, apex = layer.corners, layer.moments.mean
    interior = over_triangles(corners)
    if matter.solid:
        volumes = np.linalg.det(corners - apex)

        def place(cube: Ints, a: Floats, b: Floats, out: Floats) -> tuple[Floats, ...]:
            ends = _across(corners - apex, cube, a, b)
            return *(start + out * end for start, end in zip(apex, ends, strict=True)), volumes[cube] * a * out**2

        interior = Interior(_boxes(len(corners), 3), place, inside=bool(volumes.min() >= 0))
    if not interior.inside:  # so the density is checked at other points, which are in the material
        hits = cast_rays(layer.vertices, layer.faces, layer.extent, COARSE)
        _densities(density, hits.as_points(hits.volumes * hits.filled(layer.regions))[0].T, inside=True)
    box = np.array([corners.min(axis=(0, 1)), corners.max(axis=(0, 1))])
    return graded(density, interior, box, (matter.points, matter.point_masses))
