"""Reads plain numbers from text: a table's rows, or a mesh's words.

The definitions are in `formats/tables/text.py` and `formats/meshes/words.py`, and it matches them to the last bit.
"""

import functools
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inertia.base.arrays import Floats, Ints
from inertia.kernels.compile import helper, kernel

Scan = tuple[Floats, NDArray[np.uint8], Ints, Ints]

# What a cell is, where it is not a number to keep. One that is kept has its place in the result instead.
UNUSED_NUMBER, LABEL, BLANK = -1, -2, -3
# What a word is. SLASHED is an integer before a slash, as OBJ writes a corner, and WORD is anything but a number.
NUMBER, SLASHED, WORD = range(3)
PACKED_LETTERS = 6  # the value of a WORD packs so many of its first letters, in lower case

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


def scan_words(codes: NDArray[np.uint8]) -> Scan | None:
    """The twin of `formats.meshes.words._scan`. None means that a number cannot be rounded with certainty here."""
    blank = is_blank(codes)
    count = np.count_nonzero(blank[:-1] > blank[1:])
    values, kinds, (firsts, offsets) = np.empty(count), np.empty(count, np.uint8), np.empty((2, count), np.int64)
    lines = fill_words(codes, _powers_of_ten(), values, kinds, firsts, offsets)
    return None if lines < 0 else (values, kinds, firsts[:lines].copy(), offsets[:lines])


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
    """The float nearest to the product, or NaN where it is too near a tie to say.

    The product is carried in two floats (Dekker, 1971), and is good to 100 bits.
    """
    top, bottom = float(mantissa & ~_LOW_BITS), float(mantissa & _LOW_BITS)
    whole = top + bottom
    whole_rest = bottom - (whole - top)
    (a, b), (c, d), product = _halves(whole), _halves(power), whole * power
    rest = (((a * c - product) + a * d + b * c) + b * d) + (whole * power_rest + whole_rest * power)
    doubt = product * 2.0**-95
    low = product + (rest - doubt)
    return low if low == product + (rest + doubt) else np.nan


@helper
def _number(text: Any, start: Any, decimal: int) -> tuple[Any, int, Any, bool]:
    """Its digits as an integer, its power of ten, where it stops, and whether it is SLASHED.

    Where there is no number, it stops at its start. Too many digits give a power that is out of range.
    It takes one array, hands it to no helper and uses it last, or numba would count references, at five times the cost.
    """

    def digits_from(at: Any, value: Any) -> tuple[Any, Any]:
        while 48 <= text[at] <= 57:
            value = value * _TEN + (np.uint64(text[at]) - _ZERO)
            at += _ONE
        return value, at

    first = start + np.uint64((text[start] == 45) | (text[start] == 43))
    mantissa, whole_end = digits_from(first, np.uint64(0))
    point = at = whole_end
    if text[at] == decimal:
        point += _ONE
        mantissa, at = digits_from(point, mantissa)
    exponent: Any = -np.int64(at - point)
    digits: Any = np.int64(whole_end - first) - exponent
    while digits > _MOST_DIGITS and (text[first] == 48 or text[first] == decimal):  # leading zeros take no room
        digits -= text[first] == 48
        first += _ONE
    if digits and text[at] | 32 == 101:
        sign = text[at + _ONE]
        first = at + _ONE + np.uint64((sign == 45) | (sign == 43))
        power, at = digits_from(first, np.uint64(0))
        digits = max(digits, np.int64(at - first) + 1) if at > first else 0
        exponent += -np.int64(power) if sign == 45 else np.int64(power)
    exponent, at = exponent if digits <= _MOST_DIGITS else _MOST_POWER + 1, at if digits else start
    return mantissa, exponent, at, (text[at] == 47) & (at == whole_end) & (digits > 0)


@helper
def _value(mantissa: Any, exponent: int, powers: Any) -> float:
    """NaN where it cannot be rounded with certainty."""
    if exponent == 0 or (mantissa < _EXACT and -22 <= exponent < 0):
        return float(mantissa) / powers[_MOST_POWER - exponent, 0]  # one rounding
    if abs(exponent) <= _MOST_POWER:
        return _rounded(mantissa, powers[_MOST_POWER + exponent, 0], powers[_MOST_POWER + exponent, 1])
    return np.nan


@helper
def is_blank(code: Any) -> Any:
    return (code == 32) | ((code >= 9) & (code <= 13))


@kernel
def fill_words(text: Any, powers: Any, values: Any, kinds: Any, firsts: Any, offsets: Any) -> int:
    """The number of lines, or -1. `text` starts with a newline, and ends with a blank."""
    at, lines = np.uint64(0), 0
    for word in range(len(values)):
        is_first = False
        while is_blank(text[at]):
            is_first |= (text[at] == 10) | (text[at] == 13)
            at += _ONE
        start = at
        if is_first:
            firsts[lines], offsets[lines] = word, start - _ONE
            lines += 1
        mantissa, exponent, at, is_slashed = _number(text, start, 46)
        kinds[word] = NUMBER if is_blank(text[at]) else SLASHED if is_slashed else WORD
        while not is_blank(text[at]):
            at += _ONE
        if kinds[word] == WORD:
            value, weight = 0.0, 1.0
            for place in range(start, min(at, start + np.uint64(PACKED_LETTERS))):
                value += weight * (text[place] + 32 * (65 <= text[place] <= 90))
                weight *= 256
        else:
            value = _value(mantissa, exponent, powers) * (-1 if text[start] == 45 else 1)
        if np.isnan(value):
            return -1
        values[word] = value
    return lines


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
                mantissa, exponent, at, _ = _number(text, at, decimal)
                value = _value(mantissa, exponent, powers)
                if at == start or np.isnan(value):
                    return -1
                if place >= 0:
                    values[place, rows] = -value if text[start] == 45 else value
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
