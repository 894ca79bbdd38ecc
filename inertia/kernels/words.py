"""The grammar of a number, and the twin of `scan_words` in `formats/meshes/words.py`."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inertia.base.arrays import Floats, Ints
from inertia.kernels.compile import kernel

Scan = tuple[Floats, NDArray[np.uint8], Ints, Ints]

INTEGER, REAL = 0, 1
SLASHED = 2  # an integer before a slash, as OBJ writes a corner
WORD = 3  # anything else; its value packs its first letters, in lower case
# How far a number has been read. After these states comes one of the kinds above, which is final.
START, _SIGN, _WHOLE, _POINT, _FRACTION, _E, _E_SIGN, _POWER = range(4, 12)
_LONG = 12  # a number that one multiplication cannot round correctly

PACKED_LETTERS = 6
_EXACT_POWERS = np.array([float(10**power) for power in range(23)])


@cache
def grammar() -> Ints:
    """The next state, for each state and byte."""
    digit, point, e, sign, end = b"0123456789", b".,", b"eE", b"+-", b" \t\n\v\f\r#"
    table = np.full((_POWER + 1, 256), WORD)
    table[:START] = np.arange(START)[:, None]
    for state, steps in {
        START: {sign: _SIGN, digit: _WHOLE, point: _POINT},
        _SIGN: {digit: _WHOLE, point: _POINT},
        _WHOLE: {digit: _WHOLE, point: _FRACTION, e: _E, b"/": SLASHED, end: INTEGER},
        _POINT: {digit: _FRACTION},
        _FRACTION: {digit: _FRACTION, e: _E, end: REAL},
        _E: {sign: _E_SIGN, digit: _POWER},
        _E_SIGN: {digit: _POWER},
        _POWER: {digit: _POWER, end: REAL},
    }.items():
        for characters, following in steps.items():
            table[state, list(characters)] = following
    return table


def scan_words_compiled(text: bytes) -> Scan:
    codes = np.frombuffer(text + b"\n", np.uint8)
    most = len(codes) // 2
    values, kinds, long_text = np.empty(most), np.empty(most, np.uint8), np.empty_like(codes)
    firsts, offsets, counts = np.empty(most, np.int64), np.empty(most, np.int64), np.empty(3, np.int64)
    fill_words(codes, grammar(), values, kinds, firsts, offsets, long_text, counts)
    words, lines, copied = counts
    values, kinds = values[:words].copy(), kinds[:words].copy()
    if copied:
        long = kinds == _LONG
        values[long], kinds[long] = np.fromstring(long_text[:copied].tobytes(), sep=" "), REAL
    return values, kinds, firsts[:lines].copy(), offsets[:lines]


@kernel
def fill_words(
    text: Any, table: Any, values: Any, kinds: Any, firsts: Any, offsets: Any, long_text: Any, counts: Any
) -> None:
    """`text` ends with a newline. `counts` gets the numbers of words, of lines and of bytes copied to `long_text`."""
    words = lines = copied = at = 0
    new_line = True
    while at < len(text):
        byte = text[at]
        if byte == 35:
            while text[at] != 10 and text[at] != 13:
                at += 1
            continue
        if table[_WHOLE, byte] == INTEGER:  # between words
            new_line = new_line or byte == 10 or byte == 13
            at += 1
            continue
        if new_line:
            firsts[lines], offsets[lines] = words, at
            lines += 1
            new_line = False
        start, kind, sign = at, table[START, byte], 1
        mantissa = exponent = power = 0
        while kind > WORD:
            digit = text[at] - 48
            if kind == _POWER:
                power = min(power * 10 + digit, 1 << 40)
            elif digit == -3 and kind == _E_SIGN:  # a minus
                sign = -1
            elif 0 <= digit <= 9 and mantissa < 1 << 53:
                mantissa, exponent = mantissa * 10 + digit, exponent - (kind == _FRACTION)
            at += 1
            kind = table[kind, text[at]]
        exponent += sign * power
        while table[_WHOLE, text[at]] != INTEGER:
            at += 1
        value = 0.0
        if kind == WORD:
            for index in range(min(at, start + PACKED_LETTERS) - 1, start - 1, -1):
                value = value * 256 + text[index] + (32 if 65 <= text[index] <= 90 else 0)
        elif kind != SLASHED and (mantissa >= 1 << 53 or abs(exponent) >= len(_EXACT_POWERS)):
            kind = _LONG
            for index in range(start, at):
                long_text[copied] = 46 if text[index] == 44 else text[index]
                copied += 1
            long_text[copied] = 32
            copied += 1
        else:
            value = mantissa * _EXACT_POWERS[exponent] if exponent >= 0 else mantissa / _EXACT_POWERS[-exponent]
            value = -value if byte == 45 else value
        values[words], kinds[words] = value, kind
        words += 1
    counts[0], counts[1], counts[2] = words, lines, copied
