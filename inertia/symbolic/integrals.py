"""The moments of a density over a shape's regions."""

import textwrap
from collections.abc import Iterable
from functools import lru_cache, partial
from itertools import combinations_with_replacement

import numpy as np
import sympy
from sympy import Expr, ImmutableMatrix, cos, sin

from inertia.base.errors import InertiaError
from inertia.symbolic.algebra import as_positive, is_finite, tidy, without_squares
from inertia.symbolic.regions import PHI, PLACE, RADIUS, THETA, Region, U, V, X, Y
from inertia.symbolic.trials import evaluated, trial_values

LONGEST = 30  # operations in one term. A textbook's have about ten, and SymPy takes minutes to give up on a long one.
TRIALS = 9
NODES = 2000  # of the midpoint rule that checks each of SymPy's integrals
AGREEMENT = 0.01  # a jump costs that rule 1e-3, while a wrong branch or a missed kink costs far more than this


def moments(regions: Iterable[Region], density: Expr) -> tuple[Expr, ImmutableMatrix, ImmutableMatrix]:
    """The mass, its centre and the second moment about that centre."""
    sums = sympy.zeros(4)  # of the products of 1, x, y and z
    for region in regions:
        region = next((each for each in region.as_discs if not _in_coordinates(density, each).has(PHI, RADIUS)), region)
        weight, factors = _in_coordinates(density, region) * region.jacobian, (1, *region.position)
        for i, j in combinations_with_replacement(range(4), 2):
            sums[i, j] = sums[j, i] = sums[i, j] + _over(region, weight * factors[i] * factors[j])
    mass, first = tidy(sums[0, 0]), sums[1:, 0]
    if mass == 0:
        raise InertiaError("the density adds up to no mass; it takes x, y and z in the shape's own coordinates")
    return mass, tidy(first / mass), tidy(sums[1:, 1:] - first * first.T / mass)


def _in_coordinates(density: Expr, region: Region) -> Expr:
    """So that √(x² + y² + z²) becomes r, which SymPy can integrate."""

    def shortest(total: Expr) -> Expr:
        reduced = without_squares(without_squares(total.expand(), cos(PHI)), cos(THETA))
        return min(total, reduced, key=sympy.count_ops)

    if any(each.of_place == sympy.atan2(Y, X) for each in region.coordinates):
        density = density.subs({sympy.atan2(Y, X): PHI, sympy.sqrt(X**2 + Y**2): region.position[0] / cos(PHI)})
    density = density.xreplace(dict(zip(PLACE, region.position, strict=True)))
    density = as_positive(lambda each: each.replace(lambda term: term.is_Add, shortest), density)
    from_the_pole = any(each.symbol == THETA and sympy.S(each.low).is_nonnegative for each in region.coordinates)
    return density.xreplace({abs(sin(THETA)): sin(THETA)}) if from_the_pole else density


def _over(region: Region, integrand: Expr) -> Expr:
    """Term by term, since the ten moments of a body share a few simple integrals."""
    for symbol, low, high, _ in region.coordinates:
        if low == high:
            integrand = integrand.subs(symbol, low)
        else:
            terms = (each.as_independent(symbol, as_Add=False) for each in sympy.Add.make_args(integrand.expand()))
            integrand = sympy.Add(*(factor * _integral(term, symbol, low, high) for factor, term in terms if factor))
    return integrand


@lru_cache(maxsize=1024)
def _integral(term: Expr, symbol: sympy.Dummy, low: Expr, high: Expr) -> Expr:
    integral = sympy.Integral(term, (symbol, low, high))
    result = integral
    for meijerg in (False, None):  # Meijer's G functions take seconds over a circle's root, so they come last
        if result.has(sympy.Integral) and sympy.count_ops(term) <= LONGEST:
            result = as_positive(partial(sympy.Integral.doit, meijerg=meijerg), integral)
    name = sympy.sstr(integral.xreplace({each: sympy.Symbol(each.name) for each in integral.atoms(sympy.Dummy)}))
    name = textwrap.shorten(name, 120, placeholder=" …")
    remedy = "give numbers to the same function of inertia.shapes, which integrates numerically"
    if result.has(sympy.Integral):
        raise InertiaError(f"no closed form was found for {name}; {remedy}")
    if not is_finite(result):
        raise InertiaError(f"{name} has no finite value; use a density or a radius that grows more slowly there")
    plain = term.xreplace({sin(symbol): U, cos(symbol): V}).is_polynomial(symbol, U, V)
    if not (plain or _agrees(integral, result)):
        raise InertiaError(f"SymPy's answer for {name} fails a check with numbers; if the integral is finite, {remedy}")
    return result


def _agrees(integral: sympy.Integral, result: Expr) -> bool:
    """At most of the trial values where both are real. At the others, the term may be too steep for the rule."""
    ((symbol, low, high),) = integral.limits
    values = trial_values(tuple(integral.free_symbols), (), TRIALS)
    start, end = evaluated([low, high], values)
    turn = np.pi * (np.arange(NODES)[:, None] + 0.5) / NODES  # the nodes crowd toward the ends, where a root is steep
    (heights,) = evaluated([integral.function], {**values, symbol: start + (end - start) * (1 - np.cos(turn)) / 2})
    areas = np.broadcast_to(heights * (end - start) * np.sin(turn) * np.pi / (2 * NODES), (NODES, TRIALS))
    found = [result.subs({each: value[k] for each, value in values.items()}).evalf() for k in range(TRIALS)]
    wrong = np.abs(np.array(found, complex) - areas.sum(axis=0)) > AGREEMENT * np.abs(areas).sum(axis=0)
    return bool(wrong.mean() < 0.5)
