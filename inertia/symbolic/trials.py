"""Numbers in place of the symbols, to find out whether something can be true for any values."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

import numpy as np
import sympy
from sympy.core.function import AppliedUndef

from inertia.base.arrays import Floats

Values = Mapping[Any, Any]

# Powers of ten either way. Lengths stay within 100 times each other, so that no overhang is too small to be seen.
LENGTH_RANGE, WEIGHT_RANGE = 1, 8


def unknowns(expressions: Any) -> list[sympy.Expr]:
    """The symbols in nested tuples of expressions, and functions such as θ(t), in a fixed order."""
    whole = sympy.Tuple(*sympy.flatten([expressions]))
    functions = whole.atoms(AppliedUndef)
    return list(sympy.ordered(functions | whole.xreplace(dict.fromkeys(functions, sympy.E)).free_symbols))


def trial_values(lengths: Any, weights: Any, count: int) -> dict[sympy.Expr, Floats]:
    """Seeded values for each unknown. In each trial the lengths are near 1, or near a length that is a plain number."""
    rng, sizes = np.random.default_rng(count), unknowns(lengths)
    scale = rng.choice(
        [1.0, *(abs(float(each)) for each in sympy.flatten([lengths]) if each and each.is_number)], count
    )
    values = {}
    for each in unknowns((lengths, weights)):
        powers = rng.uniform(-1, 1, count)
        size = scale * 10 ** (LENGTH_RANGE * powers) if each in sizes else 10 ** (WEIGHT_RANGE * powers)
        signs = [-1] if each.is_nonpositive else [-1, 1] if each.is_real and not each.is_nonnegative else [1]
        values[each] = size * rng.choice(signs, count)
    return values


def evaluated(expressions: Iterable[Any], values: Values) -> list[Any]:
    """Each expression at these numbers or arrays. It is NaN where it has no real value."""
    function, symbols = _compiled(sympy.Tuple(*expressions))
    with np.errstate(all="ignore"):
        return function(*(np.asarray(values[each], float) for each in symbols))


@lru_cache(maxsize=512)
def _compiled(expressions: sympy.Tuple) -> tuple[Any, list[sympy.Expr]]:
    symbols = unknowns(expressions)
    return sympy.lambdify(symbols, list(expressions), ["scipy", "numpy"], dummify=True, docstring_limit=0), symbols


def numbers(value: Any, values: Values) -> Any:
    """An expression as a float, or a sequence of them as a list, at one number for each unknown."""
    if not isinstance(value, sympy.Expr) or value.is_Matrix:
        return [numbers(each, values) for each in value]
    result = complex(value.xreplace({each: sympy.Float(float(values[each])) for each in unknowns(value)}))
    return np.nan if result.imag else result.real
