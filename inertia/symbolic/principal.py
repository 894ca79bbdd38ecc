"""Principal moments and axes in closed form, wherever the characteristic cubic splits."""

from collections.abc import Iterable
from itertools import combinations, pairwise, permutations
from typing import NamedTuple

import numpy as np
import sympy
from sympy import Expr, ImmutableMatrix

from inertia.symbolic.algebra import as_positive, common_factor, tidy
from inertia.symbolic.trials import evaluated, trial_values

MOMENT = sympy.Dummy("lambda", real=True)
TRIALS = 10_000  # enough to find an order that is different only while the ratio of two sizes changes by 1%
ROUNDING = 1e-9  # of the greatest moment
LONG = 40  # operations in a formula. Past this, its square takes seconds to factor and comes out no shorter.


class Principal(NamedTuple):
    moments: ImmutableMatrix
    axes: ImmutableMatrix  # rows, right-handed
    ascending: bool  # at all trial values of the symbols


def characteristic_polynomial(tensor: ImmutableMatrix, variable: sympy.Symbol) -> Expr:
    minors = sum(tensor[i, i] * tensor[j, j] - tensor[i, j] ** 2 for i, j in combinations(range(3), 2))
    determinant = tensor.row(0).dot(tensor.row(1).cross(tensor.row(2)))
    return variable**3 - tidy(tensor.trace()) * variable**2 + tidy(minors) * variable - tidy(determinant)


def principal(tensor: ImmutableMatrix, mass: Expr, frames: Iterable[ImmutableMatrix]) -> Principal | None:
    """`frames` have axes for columns, and some may be principal already. None if the cubic does not split.

    Once one principal axis is known, the other two are a turn about it.
    """
    views = ((frame, tidy(frame.T * tensor * frame)) for frame in frames)
    frame, seen = max(views, key=lambda view: sum(view[1][pair] == 0 for pair in combinations(range(3), 2)))
    known = next((k for k in (2, 1, 0) if seen[k, k - 1] == 0 and seen[k, k - 2] == 0), None)
    if known is None:
        if (turn := _frame_on_an_axis(seen)) is None:
            return None
        frame, seen, known = frame * turn, tidy(turn.T * seen * turn), 2
    i, j = (known + 1) % 3, (known + 2) % 3
    moments, axes = list(seen.diagonal()), [frame.col(k) for k in range(3)]
    if seen[i, j] != 0:
        (moments[i], moments[j]), (c, s) = _in_a_plane(seen[i, i], seen[j, j], seen[i, j])
        axes[i], axes[j] = c * axes[i] + s * axes[j], c * axes[j] - s * axes[i]
    order, ascending = _order(moments, mass)
    rows = [axes[order[0]].T, axes[order[1]].T, sympy.LeviCivita(*order) * axes[order[2]].T]
    return Principal(
        ImmutableMatrix([moments[k] for k in order]), ImmutableMatrix(rows).applyfunc(_if_short), ascending
    )


def _order(moments: list[Expr], mass: Expr) -> tuple[list[int], bool]:
    """Their indices from the least, and whether that order holds at all trial values, of like and of unlike sizes."""
    formulas, exceeds = [*moments, mass], np.zeros((3, 3), bool)
    for values in (trial_values(formulas, (), TRIALS), trial_values((), formulas, TRIALS)):
        *sizes, masses = np.broadcast_arrays(*evaluated(formulas, values))
        slack = ROUNDING * np.abs(sizes).max(axis=0)
        real = (masses > 0) & (np.min(sizes, axis=0) >= -slack)
        for i, j in permutations(range(3), 2):
            exceeds[i, j] |= np.any((sizes[i] > sizes[j] + slack) & real)
    order = sorted(range(3), key=lambda k: exceeds[k].sum() - exceeds[:, k].sum())
    return order, not any(exceeds[pair] for pair in pairwise(order))


def _if_short(expression: Expr) -> Expr:
    return tidy(expression) if sympy.count_ops(expression) < LONG else expression


def _in_a_plane(a: Expr, b: Expr, product: Expr) -> tuple[tuple[Expr, Expr], tuple[Expr, Expr]]:
    """The eigenvalues of [[a, product], [product, b]], and the first one's unit vector."""
    factor, (along, across) = common_factor(tidy(ImmutableMatrix([b - a, -2 * product])))
    root = as_positive(sympy.sqrt, _if_short(along**2 + across**2))
    # Either sign gives both eigenvalues, so none is needed where the square was a perfect one.
    powers = (each.as_base_exp() for each in sympy.Mul.make_args(root))
    length = sympy.Mul(*((x.args[0] if isinstance(x, sympy.Abs) and n.is_Integer else x) ** n for x, n in powers))
    mean, half_gap = tidy((a + b) / 2), factor * length / 2
    if all(each.exp.is_Integer or each.is_number for each in length.atoms(sympy.Pow)):
        vector = _unit(ImmutableMatrix([along + length, across]))
        return (tidy(mean - half_gap), tidy(mean + half_gap)), tuple(vector)
    angle = as_positive(lambda pair: sympy.atan2(*pair), sympy.Tuple(across, along)) / 2
    first, second = (sympy.factor_terms(mean + sign * factor * root / 2) for sign in (-1, 1))
    return (first, second), (sympy.cos(angle), sympy.sin(angle))


def _frame_on_an_axis(tensor: ImmutableMatrix) -> ImmutableMatrix | None:
    """A rotation whose last column is the axis of a root that the cubic has once, and that needs no cube roots."""
    cubic = sympy.numer(sympy.together(characteristic_polynomial(tensor, MOMENT))).expand()
    surds = any(each.is_number and each.exp == sympy.S.Half for each in cubic.atoms(sympy.Pow))
    for factor in sympy.Mul.make_args(sympy.factor(cubic, extension=True) if surds else sympy.factor(cubic)):
        if factor.has(MOMENT) and sympy.degree(factor, MOMENT) == 1:
            shifted = tensor + factor.subs(MOMENT, 0) / factor.diff(MOMENT) * sympy.eye(3)
            crosses = (tidy(shifted.col(i).cross(shifted.col(j))) for i, j in combinations(range(3), 2))
            if (axis := next((each for each in crosses if any(each)), None)) is not None:
                across = _unit(ImmutableMatrix([-axis[1], axis[0], 0]))
                return ImmutableMatrix.hstack(across, _unit(axis).cross(across), _unit(axis))
    return None


def _unit(vector: ImmutableMatrix) -> ImmutableMatrix:
    """The entries' common factor goes first, as it may be 0 for some values."""
    ratios = tidy(vector / next(each for each in tidy(vector) if each != 0))
    whole = tidy(ratios * sympy.lcm_list([sympy.denom(each) for each in ratios]))
    return whole / as_positive(sympy.sqrt, tidy(whole.dot(whole)))
