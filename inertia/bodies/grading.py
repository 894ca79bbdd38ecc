"""A density that is a function of position."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.polynomial.legendre import leggauss, legvander
from numpy.typing import ArrayLike

from inertia.base.arrays import Floats, Ints, real_array
from inertia.base.errors import InertiaError
from inertia.base.results import vector
from inertia.bodies.geometries import SEGMENTS, Ball, Checked, Geometry, Interior, MeshSolid
from inertia.geometry.rays import COARSE, cast_rays
from inertia.geometry.triangles import Triangles
from inertia.mass.cubature import refined_boxes
from inertia.mass.direct import point_inertia
from inertia.mass.moments import Moments
from inertia.solids.matter import Matter

DensityFunction = Callable[[Floats, Floats, Floats], ArrayLike]

ACCURACY = 3e-4  # a cut or a varying density whose mass or moments may be further off is refused
DEGREE = 8  # up to which a grading's points have the body's moments
ROUNDED_ZERO = 1e-9  # of the largest density: one that should be 0 on the boundary may be this far below
MOST_TRIANGLES = 200_000
THINNEST_LAYER = 0.016  # of half the body's width; the manual promises 2%, as lengths on curves are only estimated
RANDOM_GRIDS, GRID_SIDE = 1000, 6  # some of their points lie in any speck over about 5% of the body's width
OVERSHOOT = 0.05  # of the largest density: between settled nodes, a density strays less far from their range


class Graded(Geometry):
    """An `outline` with signed shares of the mass, at a few points whose moments up to `DEGREE` are the body's."""

    closed_form, sampled = False, True

    def __init__(self, outline: Geometry, measure: float, points: Floats, shares: Floats) -> None:
        self.outline, self.measure, self.points, self.shares = outline, measure, points, shares
        self.dimension, self.flat, self.curved = outline.dimension, outline.flat, outline.curved
        self.point_degree = max(DEGREE, outline.point_degree)

    def facets(self, segments: int = SEGMENTS, focus: Ball | None = None) -> Triangles:
        return self.outline.facets(segments, focus)

    def volume(self) -> float | None:
        return self.measure if self.dimension == 3 else None

    def reach(self, directions: Floats) -> Floats:
        return self.outline.reach(directions)

    def weighted_points(self, degree: int) -> tuple[Floats, Floats]:
        """Past `DEGREE`, they are those of a uniform density."""
        return (self.points, self.shares) if degree <= DEGREE else self.outline.weighted_points(degree)

    def direct_sums(self) -> Checked:
        """At a mass of 1."""
        sums = point_inertia(self.points, self.shares, self.shares @ self.points)
        spread = np.abs(self.shares) @ ((self.points - sums.origin) ** 2).sum(axis=1)
        return replace(sums, cancellation=float(100 * spread / np.trace(sums.tensor))), 0.0  # the fit costs digits


def graded(
    density: DensityFunction, geometry: Geometry, measure: float, extra: tuple[Floats, Floats] | None = None
) -> tuple[Moments, Graded]:
    """Integrate over the geometry, of this length, area or volume, and over any `extra` points with signed measures."""
    interior, box = geometry.interior(), geometry.box
    center, half = box.mean(axis=0), np.where(box[1] > box[0], (box[1] - box[0]) / 2, np.ptp(box, axis=0).max())

    extremes: list[float] = []  # of the densities at the nodes

    def nodes(cube: Ints, coordinates: list[Floats], weights: Floats) -> tuple[Floats, Floats]:
        """For each box, its nodes' masses, and their positions from −1 to 1."""
        points, jacobian = _placed(interior, cube, coordinates)
        points = points.reshape(3, -1)
        values = _densities(density, points, inside=interior.inside)
        extremes.extend((values.min(), values.max()))
        masses = values * (jacobian * weights).ravel()
        return masses.reshape(len(cube), -1), ((points.T - center) / half).T.reshape(3, len(cube), -1)

    def integrand(*grid: Any) -> Floats:
        return _powers(*nodes(*grid))

    scattered = _random_points(interior)
    _require_pointwise(density, scattered[..., 0])
    boxes, sums, error = refined_boxes(interior.boxes, integrand, _layer_spacing(interior, half), ACCURACY)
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
    extremes.clear()  # only the nodes that give the answer count
    series = sum(_series(*each) for each in added) + sum(_series(*nodes(*grid)) for grid in boxes.grids())
    _require_range(density, scattered.reshape(3, -1), min(extremes), max(extremes))
    places = leggauss(DEGREE + 1)[0]
    fit = np.linalg.inv(legvander(places, DEGREE))
    shares = np.einsum("ijk,ia,jb,kc->abc", series / sums[0], fit, fit, fit, optimize=True)
    grid = np.stack(np.meshgrid(places, places, places, indexing="ij"), axis=-1).reshape(-1, 3)
    return moments, Graded(geometry, measure, center + grid * (box[1] - box[0]) / 2, shares.ravel())


def _placed(interior: Interior, cube: Ints, coordinates: list[Floats]) -> tuple[Floats, Floats]:
    """x, y and z on a grid in each of these cubes, and the Jacobian."""
    *position, jacobian = interior.place(cube.reshape(-1, *[1] * len(coordinates)), *coordinates)
    return np.array(np.broadcast_arrays(*position, *coordinates)[:3]), jacobian


def _layer_spacing(interior: Interior, half: Floats) -> Floats:
    """For each cube and each of its coordinates, a step that moves no point by more than the thinnest layer."""
    boxes = interior.boxes
    speeds = np.full((len(boxes.nodes), boxes.cube.max() + 1), THINNEST_LAYER)
    for cube, coordinates, _ in boxes.grids([(np.linspace(0, 1, 3), np.ones(3))] * len(boxes.nodes)):
        points = (_placed(interior, cube, coordinates)[0].T / half).T
        for axis, along in enumerate(coordinates):
            rates = np.linalg.norm(np.diff(points, axis=axis + 2), axis=0) / np.diff(along, axis=axis + 1)
            np.maximum.at(speeds[axis], cube, rates.reshape(len(cube), -1).max(axis=1))
    return THINNEST_LAYER / speeds.T


def _random_points(interior: Interior) -> Floats:
    """x, y and z, each with a row for every grid. They owe nothing to the nodes, and are the same on every run."""
    rng, axes = np.random.default_rng(0), np.eye(len(interior.boxes.nodes), dtype=int)
    coordinates = [rng.random((RANDOM_GRIDS, *GRID_SIDE**axis)) for axis in axes]
    return _placed(interior, rng.choice(interior.boxes.cube, RANDOM_GRIDS), coordinates)[0].reshape(3, RANDOM_GRIDS, -1)


def _require_range(density: DensityFunction, points: Floats, least: float, most: float) -> None:
    """Refuse a density that has values at these points far outside those that were integrated."""
    values = _densities(density, points, inside=False)
    beyond = np.maximum(values - most, least - values)
    if beyond[worst := beyond.argmax()] > OVERSHOOT * most:
        raise InertiaError(
            f"the density is {values[worst]:.6g} in a region near {vector(points[:, worst])} that is too small to "
            "integrate; leave that region out of the function, and add it as a part"
        )


def _require_pointwise(density: DensityFunction, points: Floats) -> None:
    """Refuse a function whose value at a point depends on which other points it is given."""
    together = _densities(density, points, inside=False)
    alone = np.concatenate([_densities(density, point[:, None], inside=False) for point in points.T])
    worst = np.abs(alone - together).argmax()
    if abs(alone[worst] - together[worst]) > 1e-5 * np.abs(alone).max():  # single precision leaves less
        raise InertiaError(
            f"the density at {vector(points[:, worst])} is {alone[worst]:.6g} for that point alone, but "
            f"{together[worst]:.6g} among others; x, y and z are arrays of many points, so give `axis=0` to a "
            "function that joins them, as in np.linalg.norm([x, y, z], axis=0)"
        )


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


def graded_mesh(density: DensityFunction, matter: Matter) -> tuple[Moments, Graded]:
    """`matter` is one layer of density 1."""
    (layer,) = matter.layers
    if len(layer.faces) > MOST_TRIANGLES:
        raise InertiaError(f"a density that varies takes up to {MOST_TRIANGLES:,} triangles; simplify the mesh")
    geometry = MeshSolid(matter)
    if not geometry.interior().inside:  # so the density is checked at other points, which are in the material
        hits = cast_rays(layer.vertices, layer.faces, layer.extent, COARSE)
        _densities(density, hits.as_points(hits.volumes * hits.filled(layer.regions))[0].T, inside=True)
    return graded(density, geometry, matter.moments().weight, (matter.points, matter.point_masses))
