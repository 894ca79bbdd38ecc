"""Principal moments and axes in closed form, wherever the characteristic cubic splits."""

from collections.abc import Iterable
from itertools import combinations, pairwise
from typing import NamedTuple

import sympy
from sympy import Expr, ImmutableMatrix

from inertia.symbolic.algebra import as_positive, is_nonnegative, tidy

MOMENT = sympy.Dummy("lambda", real=True)


class Principal(NamedTuple):
    moments: ImmutableMatrix
    axes: ImmutableMatrix  # rows, right-handed
    ascending: bool  # for all values of the symbols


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

    def at_most(i: int, j: int) -> bool:
        return is_nonnegative(moments[j] - moments[i]) or is_nonnegative((moments[j] - moments[i]) / mass)

    below = {(i, j): i == j or at_most(i, j) for i in range(3) for j in range(3)}
    order = sorted(range(3), key=lambda k: sum(below[other, k] - below[k, other] for other in range(3)))
    rows = [axes[order[0]].T, axes[order[1]].T, sympy.LeviCivita(*order) * axes[order[2]].T]
    ascending = all(below[pair] for pair in pairwise(order))
    return Principal(ImmutableMatrix([moments[k] for k in order]), tidy(ImmutableMatrix(rows)), ascending)


def _in_a_plane(a: Expr, b: Expr, product: Expr) -> tuple[tuple[Expr, Expr], tuple[Expr, Expr]]:
    """The lesser and the greater eigenvalue of [[a, product], [product, b]], and the lesser one's unit vector."""
    square = tidy((a - b) ** 2 + 4 * product**2)
    gap = as_positive(sympy.sqrt, square).replace(sympy.Abs, lambda each: each)  # either sign gives both eigenvalues
    lesser, greater = (sympy.factor_terms((tidy(a + b) + sign * gap) / 2) for sign in (-1, 1))
    if all(each.exp.is_Integer or each.is_number for each in gap.atoms(sympy.Pow) - square.atoms(sympy.Pow)):
        return (tidy(lesser), tidy(greater)), tuple(_unit(ImmutableMatrix([greater - a, -product])))
    size = as_positive(lambda each: sympy.Mul(*(x for x in each.as_ordered_factors() if x.is_positive)), product)
    angle = sympy.atan2(tidy(-2 * product / size), tidy((b - a) / size)) / 2
    return (lesser, greater), (sympy.cos(angle), sympy.sin(angle))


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
