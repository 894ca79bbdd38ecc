"""The test that holes can lie within a body: at trial values, its density is nowhere negative on a grid of points."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import sympy
from sympy import ImmutableMatrix

from inertia.base.arrays import Floats
from inertia.base.errors import InertiaError
from inertia.symbolic.parts import Part
from inertia.symbolic.regions import COORDINATES, PLACE
from inertia.symbolic.trials import Values, evaluated, trial_values

INSET = 1e-6  # of each coordinate's range: a hole's points are this far in, so that it may touch the body's surface
ROUNDING = 1e-9  # of a density or a distance
TRIALS = (16, 4000)  # a few settle most cases, and the many find values that meet some seven inequalities at once
# The points along each coordinate, and how many of the trials that passed so far are tried on them. The last grid
# covers only the surface, where it sees an overhang of 0.05% of a radius in any direction.
GRIDS = [((3, 3, 3), max(TRIALS)), ((13, 13, 13), 64), ((2, 121, 121), 4)]


def fitted(tool: tuple[Part, ...], body: Sequence[Part]) -> tuple[Part, ...]:
    """The holes that the tool leaves. If it was not weighed, they have the density of the one part that can hold it."""
    takes_all, choices = not any(each.weighed for each in tool), [tool]
    if takes_all:
        hosts = [each for each in body if not each.is_hole and each.dimension == tool[0].dimension]
        choices = list(dict.fromkeys(tuple(each.filled_like(host) for each in tool) for host in hosts))
    choices = [holes for holes in choices if lie_within(holes, body, takes_all)]
    if not choices:
        raise InertiaError(
            f"for no values of the symbols does the {tool[0].name} lie wholly within the body, clear of its holes "
            "and at a density that it has there; for a real cut, subtract with numbers, as in "
            "a.numeric(values) - b.numeric(values)"
        )
    if len(choices) > 1:
        raise InertiaError(
            f"the {tool[0].name} may lie in parts of different densities; subtract it from one before you add them"
        )
    return choices[0]


def lie_within(holes: Sequence[Part], body: Sequence[Part], takes_all: bool, given: Values | None = None) -> bool:
    """The body's earlier holes must fit at the same values."""
    probes = [each for each in (*holes, *body) if each.is_hole]
    return can_be_real((*body, *holes), probes, holes if takes_all else (), given)


def can_be_real(
    parts: Sequence[Part], probes: Sequence[Part], emptying: Sequence[Part] = (), given: Values | None = None
) -> bool:
    """Whether some values of the symbols, or the `given` ones, leave the density nowhere negative within the `probes`.

    Within those of the parts that are `emptying`, it must be 0.
    """
    regions = [region for part in parts for region in part.regions]
    limits = [(each.low, each.high) for region in regions for each in region.coordinates]
    places = [each.position for each in regions], [part.offset for part in parts]
    lengths, others = sympy.Tuple(*sympy.flatten([limits, places])), [(part.density, *part.rotation) for part in parts]
    for count in TRIALS if given is None else (1,):
        values = trial_values(lengths, others, count)
        if given is not None:
            values = {each: np.array([given[each]]) for each in values if each not in COORDINATES}
        # `None` holds zeros, which give every array a row for each trial.
        rows = {each: value[:, None] for each, value in {**values, None: np.zeros(count)}.items()}
        for steps, most in GRIDS:
            for probe in probes:
                rows = {each: value[:most] for each, value in rows.items()}
                passed = _passes(parts, probe, emptying, rows, steps)
                rows = {each: value[passed] for each, value in rows.items()}
        if len(rows[None]):
            return True
    return False


@np.errstate(all="ignore")
def _passes(
    parts: Sequence[Part], probe: Part, emptying: Sequence[Part], values: Values, steps: Sequence[int]
) -> np.ndarray:
    """For each trial. Something thinner may also be taken from within something thicker, as a point from a solid."""
    points = _points(probe, values, steps)
    total, thicker, size, removed, removed_size = np.zeros((5, *points.shape[1:]))
    for part in parts:
        density = _density_at(part, points, values)
        if part.dimension == probe.dimension:
            total, size = total + density, size + np.abs(density)
            if any(part is each for each in emptying):
                removed, removed_size = removed + density, removed_size + np.abs(density)
        elif part.dimension > probe.dimension:
            thicker += density
    slack = ROUNDING * size
    fits = ((total >= -slack) | (thicker > 0)) & ((np.abs(removed) <= ROUNDING * removed_size) | (total <= slack))
    return (fits & np.isfinite(points).all(axis=0)).all(axis=1)


def _points(part: Part, values: Values, steps: Sequence[int]) -> Floats:
    """x, y and z of a grid over each region, in place, with a row for each trial."""
    grids = []
    for region in part.regions:
        # Each coordinate has another inset, so that no point lies on a diagonal between two regions.
        axes = [
            np.linspace(INSET * 1.1**k, 1 - INSET * 1.3**k, steps[k - 1] if each.low != each.high else 1)
            for k, each in enumerate(region.coordinates, 1)
        ]
        at = dict(values)
        for each, share in reversed(list(zip(region.coordinates, np.meshgrid(*axes), strict=True))):
            low, high = evaluated([each.low, each.high], at)
            at[each.symbol] = np.where(high >= low, low + (high - low) * share.ravel(), np.nan) + values[None]
        position = evaluated(part.rotation * ImmutableMatrix(region.position) + part.offset, at)
        grids.append(np.broadcast_arrays(*position, at[each.symbol])[:3])
    return np.concatenate(grids, axis=-1)


def _density_at(part: Part, points: Floats, values: Values) -> Floats:
    own = evaluated(part.rotation.T * (ImmutableMatrix(PLACE) - part.offset), _at(values, PLACE, points))
    values, slack, layers = _at(values, PLACE, own), ROUNDING * np.abs(points).max(axis=(0, 2))[:, None], 0
    for region in part.regions:
        symbols, lows, highs, of_place = zip(*region.coordinates, strict=True)
        at, inside = _at(values, symbols, evaluated(of_place, values)), True
        jacobian, *limits = evaluated([region.jacobian, *lows, *highs], at)
        for each, low, high in zip(region.coordinates, limits[:3], limits[3:], strict=True):
            margin = slack if each.low == each.high else 0
            inside = inside & (low - margin <= at[each.symbol]) & (at[each.symbol] <= high + margin)
        layers = layers + inside * np.where(jacobian < 0, -1, 1)
    return np.where(layers, layers * evaluated([part.density], values)[0], np.zeros(points.shape[1:]))


def _at(values: Values, symbols: Sequence[Any], arrays: Any) -> Values:
    return {**values, **dict(zip(symbols, arrays, strict=True))}
