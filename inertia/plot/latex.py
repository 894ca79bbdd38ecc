"""Matrices as LaTeX."""

import re
from typing import Any

import numpy as np

from inertia.analysis.compare import Comparison
from inertia.arrays import finite_array
from inertia.bodies.body import is_body, mass_properties
from inertia.errors import InertiaError
from inertia.results import matrix, number


def to_latex(value: Any, digits: int = 6) -> str:
    r"""A matrix or vector as an amsmath `bmatrix`; or the matrices of a body or a comparison, in an `align*`.

    >>> print(to_latex([[1, 0], [0, 2.5e-7]]))
    \begin{bmatrix} 1 & 0 \\ 0 & 2.5 \times 10^{-7} \end{bmatrix}
    """
    if not (isinstance(digits, int) and 1 <= digits <= 17):
        raise InertiaError(f"digits must be a whole number from 1 to 17, not {digits!r}")
    if not (isinstance(value, Comparison) or is_body(value)):
        array = finite_array(value, "the matrix")
        if array.ndim not in (1, 2) or not array.size:
            raise InertiaError(f"LaTeX is made of a matrix or a vector, not of an array of shape {array.shape}")
        return _bracketed([[number(entry, digits=digits) for entry in np.ravel(row)] for row in array])

    def tensor(values: Any) -> str:
        return _bracketed([row.split() for row in matrix(values, digits).splitlines()])

    properties = value.mass_properties if isinstance(value, Comparison) else mass_properties(value)
    moment, area = _unit(properties.units.label(mass=1, length=2)), _unit(properties.units.label(length=2))
    lines = [
        ("I", tensor(properties.tensor) + moment),
        ("(I_1, I_2, I_3)", to_latex([properties.principal_moments], digits) + moment),
        (r"\text{principal axes, as rows}", to_latex(properties.principal_axes.round(12), digits)),
    ]
    if isinstance(value, Comparison):
        lines += [
            ("C", tensor(value.pca.covariance) + area),
            (r"(\sigma_1^2, \sigma_2^2, \sigma_3^2)", to_latex([value.pca.variances], digits) + area),
            (r"\text{PCA axes, as rows}", to_latex(value.pca.axes.round(12), digits)),
        ]
    return "\\begin{align*}\n" + " \\\\\n".join(f"{name} &= {side}" for name, side in lines) + "\n\\end{align*}"


def _bracketed(rows: list[list[str]]) -> str:
    cells = r" \\ ".join(" & ".join(row) for row in rows)
    cells = re.sub(r"e([+-]\d+)", lambda power: rf" \times 10^{{{int(power[1])}}}", cells)
    return rf"\begin{{bmatrix}} {cells} \end{{bmatrix}}"


def _unit(label: str) -> str:
    if label.startswith("per "):
        return rf" \text{{ {label}}}"
    return r" \, \mathrm{" + label.replace("·", r"\,").replace("²", "^2") + "}" if label else ""
