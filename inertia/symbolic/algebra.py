"""Taking users' values as exact expressions, and writing expressions as a book would."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache, lru_cache
from itertools import combinations
from typing import Any

import numpy as np
import sympy
from sympy import Expr, ImmutableMatrix, cos, sin

from inertia.base.errors import InertiaError

SIMPLE_DENOMINATOR = 1000  # a float within rounding of so simple a fraction is that by chance once in 10⁹ times
ROUNDING = 1e-15
PLAIN_NUMBER = 8  # operations in a number; a shorter one is not worth the time to simplify
LONG_SUM = 24  # terms; a longer sum is slow to group, and no book prints one


def exact(value: Any, name: str) -> Any:
    """An expression with no floats in it, or nested tuples of them."""
    if isinstance(value, sympy.MatrixBase):
        value = list(value) if 1 in value.shape else value.tolist()
    if isinstance(value, list | tuple | np.ndarray):
        return tuple(exact(each, name) for each in value)
    try:
        expression = sympy.sympify(value, strict=True)
    except sympy.SympifyError:
        expression = None
    if not isinstance(expression, Expr) or not is_finite(expression) or expression.has(sympy.I):
        raise InertiaError(f"{name} must be a finite real number or an expression in sympy.symbols, not {value!r}")
    return expression.xreplace({each: _meant(float(each)) for each in expression.atoms(sympy.Float)})


def _meant(number: float) -> Expr:
    """What a float stands for, such as 1/3, π/2 or √2/2; or else its decimal digits."""
    for unit in (1, sympy.pi, sympy.sqrt(2), sympy.sqrt(3)):
        share = Fraction(number / float(unit)).limit_denominator(SIMPLE_DENOMINATOR)
        if abs(share * float(unit) - number) <= ROUNDING * abs(number) < ROUNDING * SIMPLE_DENOMINATOR:
            return sympy.Rational(share) * unit
    return sympy.Rational(repr(number))


def is_finite(expression: Expr) -> bool:
    return not expression.has(sympy.nan, sympy.oo, -sympy.oo, sympy.zoo)


def column(values: Any, name: str) -> ImmutableMatrix:
    entries = exact(values, name)
    if np.shape(entries) != (3,):
        raise InertiaError(f"{name} must have three coordinates, not {values!r}")
    return ImmutableMatrix(entries)


@cache
def _positive_twin(symbol: sympy.Symbol) -> sympy.Dummy:
    return sympy.Dummy(symbol.name, positive=True)


def as_positive(work: Callable[[Any], Any], expression: Any) -> Any:
    """The work's result when the symbols with no assumptions are positive, written in the user's own symbols."""
    twins = {each: _positive_twin(each) for each in expression.free_symbols if each.is_real is None}
    return sympy.sympify(work(expression.xreplace(twins))).xreplace({twin: each for each, twin in twins.items()})


def tidy(value: Any) -> Any:
    """An expression, or each entry of a matrix, in its shortest factored form."""
    return ImmutableMatrix(value).applyfunc(_tidy) if isinstance(value, sympy.MatrixBase) else _tidy(value)


@lru_cache(maxsize=4096)
def _tidy(expression: Expr) -> Expr:
    result = as_positive(_factored, expression)
    result = result.xreplace({each: _grouped(each) for each in sympy.Mul.make_args(result)})
    # SymPy multiplies a lone number into a sum.
    return sympy.factor_terms(result, clear=True) if result.is_Add else result


def _factored(expression: Expr) -> Expr:
    """`sympy.simplify` would take seconds for a tensor, and it multiplies out what a book leaves in factors."""
    given = reduced = [each.expand() for each in sympy.fraction(sympy.together(expression))]
    for angle in sympy.ordered({each.args[0] for each in expression.atoms(sin, cos)}):
        forms = [[without_squares(each, ratio) for each in reduced] for ratio in (cos(angle), sin(angle))]
        reduced = min(forms, key=_length)
    above, below = (min(forms, key=lambda form: _length([form])) for forms in zip(reduced, given, strict=True))
    number, rest = sympy.factor(above / below).as_independent(*expression.free_symbols, as_Add=False)
    # (16 − π) and (π² − 4), rather than −(π − 16) and (π − 2)(π + 2)
    powers = [each.as_base_exp() for each in sympy.Mul.make_args(number)]
    number = sympy.sign(number) * sympy.Mul(*(abs(base) ** power for base, power in powers))
    number = sympy.Mul(
        *(_binomials(each) ** power for each, power in zip(sympy.fraction(number), (1, -1), strict=True))
    )
    above, below = map(_binomials, sympy.fraction(rest))
    for each in sympy.Mul.make_args(above):
        if number.is_negative and each.is_Add and _length([each])[1]:  # b − a, rather than −(a − b)
            number, above = -number, sympy.Mul(-each, *(x for x in sympy.Mul.make_args(above) if x != each))
    return sympy.Mul(*_simplest(number).as_content_primitive(), sympy.powsimp(above / below, combine="exp"))


def _grouped(total: Expr) -> Expr:
    """A sum with no factors, as A + h² B if that is no longer. Here h is any symbol that it has in only one way."""
    forms, terms = [], sympy.Add.make_args(total)
    if len(terms) > LONG_SUM or len(set(map(sympy.count_ops, terms))) == 1:  # a²b² + b²c² + c²a² keeps its symmetry
        return total
    for symbol in sympy.ordered(total.free_symbols) if len(terms) > 2 else ():
        ways = {term.as_independent(symbol, as_Add=False)[1] for term in terms}
        if len(ways) == 2 and 1 in ways:
            forms.append(sympy.Add(*map(_tidy, total.as_independent(symbol, as_Add=True))))
    return min([*forms, total], key=sympy.count_ops)


def _length(sums: list[Expr]) -> tuple[int, int]:
    """The number of their terms, and of their minus signs."""
    terms = [term for each in sums for term in sympy.Add.make_args(each)]
    return len(terms), sum(term.could_extract_minus_sign() for term in terms)


def _simplest(number: Expr) -> Expr:
    """The nested roots of a regular polygon's corners mostly come to a few plain ones. Sixty digits must agree."""
    ratio, rest = number.as_coeff_Mul()
    if sympy.count_ops(rest) < PLAIN_NUMBER:
        return number
    guess = sympy.nsimplify(rest, rational=False)
    return ratio * guess if abs(guess.evalf(80) - rest.evalf(80)) < 1e-60 else number


def without_squares(expression: Expr, ratio: Expr) -> Expr:
    """Multiplied out, with the square of this sine or cosine written through the other."""
    square = 1 - (cos if isinstance(ratio, sin) else sin)(ratio.args[0]) ** 2
    powers = [each for each in expression.atoms(sympy.Pow) if each.base == ratio and each.exp.is_Integer]
    lowered = {each: square ** (each.exp // 2) * ratio ** (each.exp % 2) for each in powers if each.exp > 1}
    return expression.xreplace(lowered).expand() if lowered else expression


def _binomials(product: Expr) -> Expr:
    """A book writes R² − r², and not (R − r)(R + r)."""
    factors = sympy.Mul.make_args(product)
    sums = [each for each in factors if each.is_Add][:4]
    for group in (group for count in (4, 3, 2) for group in combinations(sums, count)):
        if len(sympy.Add.make_args(joined := sympy.Mul(*group).expand())) == 2:
            return sympy.Mul(joined, *(each for each in factors if each not in group))
    return product


def is_nonnegative(expression: Expr) -> bool:
    """Whether the symbols' signs prove it."""
    return bool(as_positive(lambda each: bool(each.is_nonnegative or _factored(each).is_nonnegative), expression))


def common_factor(matrix: ImmutableMatrix) -> tuple[Expr, ImmutableMatrix]:
    """What stands in front of a factored matrix, and the matrix that is left."""
    tagged = {sympy.Dummy(): each for each in matrix if each != 0}  # so that no two entries add up or cancel
    if len(tagged) < 2:
        return sympy.S.One, matrix
    total = sympy.gcd_terms([tag * each for tag, each in tagged.items()], isprimitive=False, fraction=False)
    factor, _ = total.as_independent(*tagged, as_Add=False)
    return factor, matrix / factor
