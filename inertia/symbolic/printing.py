"""Formulas in a report, as text and as LaTeX."""

import re
import textwrap
from collections.abc import Iterable
from typing import Any

import numpy as np
import sympy

from inertia.base.results import Matrix, Quantity, Table
from inertia.symbolic.algebra import common_factor

_SPECIAL = {"\\": r"\backslash", "^": r"\wedge", "~": r"\sim"}


def cell(value: Any) -> Quantity:
    """A formula, a vector in brackets, or a matrix under its common factor."""
    if not isinstance(value, sympy.MatrixBase):
        return Quantity(str(value), value)
    if 1 in value.shape:
        return Quantity(str(tuple(value)), sympy.Tuple(*value))
    factor, rest = common_factor(value)
    entries = Matrix.of(value, [list(map(str, row)) for row in rest.tolist()])
    return entries if factor == 1 else Quantity(f"{factor} ×\n{entries}", value)


def latex(value: Any) -> str:
    """A matrix is a `bmatrix` with its common factor in front. A body gives its report."""
    if hasattr(value, "tables"):
        return as_latex(value.tables())
    if isinstance(value, list | tuple | np.ndarray):
        value = sympy.Matrix(value)
    if not isinstance(value, sympy.MatrixBase):
        return sympy.latex(value)
    factor, rest = common_factor(value)
    front = (
        "" if factor == 1 else rf"\left({sympy.latex(factor)}\right) " if factor.is_Add else f"{sympy.latex(factor)} "
    )
    return front + sympy.latex(rest, mat_str="bmatrix", mat_delim="")


def as_latex(tables: Iterable[Table]) -> str:
    """The tables as one array. A row of the working is too wide for a page, so each of its cells gets a line."""
    lines = []
    for table in tables:
        rows = [f"{_text(row[0])} & " + r" \qquad ".join(map(_shown, row[1:])) for row in table.rows]
        if table.key == "parts":
            rows = [
                f"{_text(f'{row[0]}: {heading}')} & {_shown(each)}"
                for row in table.rows
                for heading, each in zip(table.header[1:], row[1:], strict=True)
            ]
        heading = ", ".join(table.header[1:]) if table.key != "parts" else ""
        lines += [f"{_text(table.title, 'textbf')} & {_text(heading)}", *rows]
        lines += [f"& {_text(line)}" for line in textwrap.wrap(table.note, 70)]
    return "\\begin{array}{ll}\n" + " \\\\[1ex]\n".join(lines) + "\n\\end{array}"


def _shown(each: str) -> str:
    return latex(each.value) if isinstance(each, Quantity) else _text(each)


def _text(words: str, style: str = "text") -> str:
    """TeX's special characters stand outside the text, where LaTeX and notebooks both read their escapes."""
    pieces = re.split(r"([\\^~#$%&_{}<>])", words)
    shown = [rf"\{style}{{{each}}}" if each else "" for each in pieces]
    shown[1::2] = [each if each in "<>" else "{" + _SPECIAL.get(each, "\\" + each) + "}" for each in pieces[1::2]]
    return "".join(shown)
