"""Matrices as LaTeX."""

import math
import re
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from inertia.analysis.compare import Comparison
from inertia.base.arrays import Floats, finite_array, is_symbolic
from inertia.base.errors import InertiaError
from inertia.base.results import matrix, number
from inertia.bodies.about import About
from inertia.bodies.body import is_body, mass_properties
from inertia.mass.properties import without_rounding

_LARGEST_DENOMINATOR = 10_000
_SHOWN_AS_ZERO = 1e-13  # of the largest entry
_COINCIDENCE = 1e-4  # the chance that any number lies as near to so simple a fraction


def to_latex(value: Any, digits: int = 6, *, fractions: bool = False) -> str:
    r"""Write a matrix, a vector or a body's matrices as LaTeX, for the package amsmath.

    A 3 × 3 matrix is taken as a tensor, so an entry that differs from 0 only by rounding is shown as 0. Any other
    matrix keeps every entry.

    Parameters
    ----------
    value : array_like, body, About, Comparison or SymPy object
        What to write. SymPy's expressions and matrices keep their symbols.
    digits : int, optional
        The number of significant digits, from 1 to 17.
    fractions : bool, optional
        If a matrix holds only simple fractions, write whole numbers with their common denominator in front.

    Returns
    -------
    str
        A ``bmatrix`` for a matrix or a vector. A body, ``body.about(point)`` or a comparison gives an ``align*`` of its
        matrices with their units. A symbolic body gives its whole report in an ``array``.

    Examples
    --------
    >>> from inertia import plot
    >>> print(plot.to_latex([[1, 0], [0, 2.5e-7]]))
    \begin{bmatrix} 1 & 0 \\ 0 & 2.5 \times 10^{-7} \end{bmatrix}
    >>> print(plot.to_latex([[2 / 3, -1 / 4]], fractions=True))
    \frac{1}{12} \begin{bmatrix} 8 & -3 \end{bmatrix}
    """
    if not (isinstance(digits, int) and 1 <= digits <= 17):
        raise InertiaError(f"digits must be a whole number from 1 to 17, not {digits!r}")

    if is_symbolic(value):
        from inertia.symbolic.printing import latex

        return latex(value)

    def entries(array: Floats, shown: Sequence[Sequence[str]] = ()) -> str:
        exact = fractions and _as_fractions(array)
        return exact or _bracketed(shown or [[number(each, digits=digits) for each in np.ravel(row)] for row in array])

    def tensor(array: Floats) -> str:
        return entries(array, matrix(array, digits).entries)

    def axes(array: Floats) -> str:
        return (fractions and _as_fractions(array)) or entries(array.round(12))

    if not (isinstance(value, Comparison | About) or is_body(value)):
        array = finite_array(value, "the matrix")
        if array.ndim not in (1, 2) or not array.size:
            raise InertiaError(f"LaTeX is made of a matrix or a vector, not of an array of shape {array.shape}")
        return tensor(array) if array.shape == (3, 3) else entries(array)

    shown = value.mass_properties if isinstance(value, Comparison) else value
    shown = shown if isinstance(shown, About) else mass_properties(shown)
    label = (shown.body if isinstance(shown, About) else shown).units.label
    moment, area = _unit(label(mass=1, length=2)), _unit(label(length=2))
    lines = [
        ("I_P" if isinstance(value, About) else "I", tensor(shown.tensor) + moment),
        ("(I_1, I_2, I_3)", entries(without_rounding(shown.principal_moments)[None]) + moment),
        (r"\text{principal axes, as rows}", axes(shown.principal_axes)),
    ]
    if isinstance(value, About):
        point = np.where(np.abs(value.point) < _SHOWN_AS_ZERO * value.body.radii_of_gyration[2], 0, value.point)
        lines.insert(0, ("P", entries(point[None]) + _unit(label(length=1))))
    if isinstance(value, Comparison):
        lines += [
            ("C", tensor(value.pca.covariance) + area),
            (r"(\sigma_1^2, \sigma_2^2, \sigma_3^2)", entries(without_rounding(value.pca.variances)[None]) + area),
            (r"\text{PCA axes, as rows}", axes(value.pca.axes)),
        ]
    return "\\begin{align*}\n" + " \\\\\n".join(f"{name} &= {side}" for name, side in lines) + "\n\\end{align*}"


def _as_fractions(array: Floats) -> str | None:
    """Whole numbers over their least common denominator, or None if the entries are no such thing."""
    slack = _SHOWN_AS_ZERO * np.abs(array).max()
    denominator = math.lcm(*(Fraction(x).limit_denominator(_LARGEST_DENOMINATOR).denominator for x in array.flat))
    if denominator > _LARGEST_DENOMINATOR or denominator**2 * slack > _COINCIDENCE:
        return None
    numerators = np.round(array * denominator)
    is_lost = array.shape != (3, 3) and np.any((numerators == 0) & (array != 0))
    if is_lost or np.abs(numerators / denominator - array).max() > slack:
        return None
    whole = _bracketed([[str(int(entry)) for entry in np.ravel(row)] for row in numerators])
    return whole if denominator == 1 else rf"\frac{{1}}{{{denominator}}} {whole}"


def _bracketed(rows: Sequence[Sequence[str]]) -> str:
    cells = r" \\ ".join(" & ".join(row) for row in rows)
    cells = re.sub(r"e([+-]\d+)", lambda power: rf" \times 10^{{{int(power[1])}}}", cells)
    return rf"\begin{{bmatrix}} {cells} \end{{bmatrix}}"


def _unit(label: str) -> str:
    if label.startswith("per "):
        return rf" \text{{ {label}}}"
    return r" \, \mathrm{" + label.replace("·", r"\,").replace("²", "^2") + "}" if label else ""
