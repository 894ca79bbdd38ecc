"""Reads rows of plain numbers from text.

Its definition is `numpy.loadtxt`, as `formats/tables/text.py` calls it, and it matches that to the last bit.
"""

import functools
from fractions import Fraction
from typing import Any

import numpy as np

from inertia.base.arrays import Floats, Ints
from inertia.kernels.compile import helper, kernel

# What a cell is, where it is not a number to keep. One that is kept has its place in the result instead.
UNUSED_NUMBER, LABEL, BLANK = -1, -2, -3

_MOST_DIGITS = 19  # that fit 64 bits
_MOST_POWER = 250
_ZERO, _TEN = np.uint64(48), np.uint64(10)
_ONE, _EXACT, _LOW_BITS = np.uint64(1), np.uint64(1 << 53), np.uint64(2047)


def read_rows(text: bytes, delimiter: str, decimal: str, cells: Ints) -> tuple[Floats, Ints, int] | None:
    """The numbers, with a row for each column that is kept; each row's line from 0; and the number of lines.

    `text` is whole lines, and `delimiter` is " " for runs of white space. None means that the text holds something
    besides empty lines and rows of these `cells`, or a number that cannot be rounded with certainty here.
    """
    codes = np.frombuffer(text if text.endswith(b"\n") else text + b"\n", np.uint8)
    count = int(np.count_nonzero(codes == 10))
    most = min(count, len(codes) // len(cells) + 1)
    values, lines = np.empty((cells.max() + 1, most)), np.empty(most, np.int64)
    rows = fill_rows(codes, ord(delimiter), ord(decimal), cells, _powers_of_ten(), values, lines)
    return None if rows < 0 else (values[:, :rows], lines[:rows], count)


@functools.cache
def _powers_of_ten() -> Floats:
    """Each as the nearest float, and the rest."""
    exact = [Fraction(10) ** power for power in range(-_MOST_POWER, _MOST_POWER + 1)]
    return np.array([(float(power), float(power - Fraction(float(power)))) for power in exact])


@helper
def _halves(value: float) -> tuple[float, float]:
    spread = 134217729.0 * value
    high = spread - (spread - value)
    return high, value - high


@helper
def _rounded(mantissa: Any, power: float, power_rest: float) -> float:
    """The float nearest to the product, or -1 where it is too near a tie to say.

    The product is carried in two floats (Dekker, 1971), and is good to 100 bits.
    """
    top, bottom = float(mantissa & ~_LOW_BITS), float(mantissa & _LOW_BITS)
    whole = top + bottom
    whole_rest = bottom - (whole - top)
    (a, b), (c, d), product = _halves(whole), _halves(power), whole * power
    rest = (((a * c - product) + a * d + b * c) + b * d) + (whole * power_rest + whole_rest * power)
    doubt = product * 2.0**-95
    low = product + (rest - doubt)
    return low if low == product + (rest + doubt) else -1.0


@kernel
def fill_rows(text: Any, delimiter: int, decimal: int, cells: Any, powers: Any, values: Any, lines: Any) -> int:
    """The number of rows, or -1. `text` ends with a newline, which stops every loop. Unsigned indices are faster."""
    at, rows, line, last = np.uint64(0), 0, -1, len(cells) - 1
    tab = 9 if delimiter == 32 else 32
    while at < np.uint64(len(text)):
        line += 1
        while text[at] == 32 or text[at] == tab:
            at += _ONE
        if text[at] == 13 and text[at + _ONE] == 10:
            at += _ONE
        if text[at] == 10:
            at += _ONE
            continue
        if rows == len(lines) or text[at] == 47:  # a slash may start a comment
            return -1
        for cell in range(last + 1):
            place, start = cells[cell], at
            if place >= UNUSED_NUMBER:
                negative = text[at] == 45
                at += np.uint64(negative | (text[at] == 43))
                mantissa, exponent, first = np.uint64(0), 0, at
                while 48 <= text[at] <= 57:
                    mantissa = mantissa * _TEN + (np.uint64(text[at]) - _ZERO)
                    at += _ONE
                digits = np.int64(at - first)
                if text[at] == decimal:
                    at += _ONE
                    point = at
                    while 48 <= text[at] <= 57:
                        mantissa = mantissa * _TEN + (np.uint64(text[at]) - _ZERO)
                        at += _ONE
                    exponent = -int(np.int64(at - point))
                    digits -= exponent
                if digits == 0:
                    return -1
                while digits > _MOST_DIGITS:  # only leading zeros may make it longer
                    if text[first] != 48 and text[first] != decimal:
                        return -1
                    digits -= text[first] == 48
                    first += _ONE
                if text[at] | 32 == 101:
                    at += _ONE
                    sign = -1 if text[at] == 45 else 1
                    at += np.uint64((text[at] == 45) | (text[at] == 43))
                    power, first = 0, at
                    while 48 <= text[at] <= 57 and power < 10_000:
                        power = power * 10 + text[at] - 48
                        at += _ONE
                    if at == first:
                        return -1
                    exponent += sign * power
                if place >= 0:
                    if exponent == 0 or (mantissa < _EXACT and -22 <= exponent < 0):
                        value = float(mantissa) / powers[_MOST_POWER - exponent, 0]  # one rounding
                    elif abs(exponent) <= _MOST_POWER:
                        value = _rounded(mantissa, powers[_MOST_POWER + exponent, 0], powers[_MOST_POWER + exponent, 1])
                        if value < 0:
                            return -1
                    else:
                        return -1
                    values[place, rows] = -value if negative else value
            elif place == LABEL:
                quoted = text[at] == 34
                at += np.uint64(quoted)
                while text[at] != 34 and text[at] >= 32 and (quoted or text[at] != delimiter):
                    if text[at] == 35 or text[at] == 37:  # so may # and %
                        return -1
                    at += _ONE
                if quoted != (text[at] == 34) or (delimiter == 32 and at == start):
                    return -1
                at += np.uint64(quoted)
            start = at
            while text[at] == 32 or text[at] == tab:
                at += _ONE
            if cell < last:
                if text[at] == delimiter:
                    at += _ONE
                    while text[at] == 32:
                        at += _ONE
                elif delimiter != 32 or at == start:
                    return -1
        if text[at] == 13:
            at += _ONE
        if text[at] != 10:
            return -1
        at += _ONE
        lines[rows] = line
        rows += 1
    return rows
