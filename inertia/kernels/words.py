"""The twin of `scan_words` in `formats/meshes/words.py`, which splits text into words and reads its numbers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from inertia.base.arrays import Floats, Ints
from inertia.kernels.compile import helper, kernel

Scan = tuple[Floats, NDArray[np.uint8], Ints, Ints]

INTEGER, REAL = 0, 1
SLASHED = 2  # an integer before a slash, as OBJ writes a corner
WORD = 3  # anything else; its value packs its first letters, in lower case
_LONG = 4  # a number that one multiplication cannot round correctly

PACKED_LETTERS = 6
_EXACT_POWERS = np.array([float(10**power) for power in range(23)])


def scan_words_compiled(text: bytes) -> Scan:
    codes = np.frombuffer(text + b"\n", np.uint8)
    most = len(codes) // 2
    values, kinds, long_text = np.empty(most), np.empty(most, np.uint8), np.empty_like(codes)
    firsts, offsets, counts = np.empty(most, np.int64), np.empty(most, np.int64), np.empty(3, np.int64)
    fill_words(codes, _EXACT_POWERS, values, kinds, firsts, offsets, long_text, counts)
    words, lines, copied = counts
    values, kinds = values[:words].copy(), kinds[:words].copy()
    if copied:
        long = kinds == _LONG
        values[long], kinds[long] = np.fromstring(long_text[:copied].tobytes(), sep=" "), REAL
    return values, kinds, firsts[:lines].copy(), offsets[:lines]


@helper
def _ends_word(byte: int) -> bool:
    return byte == 32 or 9 <= byte <= 13 or byte == 35


@kernel
def fill_words(
    text: Any, powers: Any, values: Any, kinds: Any, firsts: Any, offsets: Any, long_text: Any, counts: Any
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
        if _ends_word(byte):
            new_line = new_line or byte == 10 or byte == 13
            at += 1
            continue
        if new_line:
            firsts[lines], offsets[lines] = words, at
            lines += 1
            new_line = False
        start = at
        if byte == 43 or byte == 45:
            at += 1
        kind = INTEGER
        mantissa = digits = exponent = 0
        while True:
            digit = text[at] - 48
            if 0 <= digit <= 9:
                if mantissa < 1 << 53:
                    mantissa = mantissa * 10 + digit
                digits += 1
                exponent -= kind
            elif kind == INTEGER and (text[at] == 46 or text[at] == 44):
                kind = REAL
            else:
                break
            at += 1
        if digits and (text[at] == 69 or text[at] == 101):
            kind = REAL
            at += 1
            sign = -1 if text[at] == 45 else 1
            if text[at] == 43 or text[at] == 45:
                at += 1
            power = digits = 0
            while 48 <= text[at] <= 57:
                power = min(power * 10 + text[at] - 48, 1 << 40)
                digits += 1
                at += 1
            exponent += sign * power
        if not digits:
            kind = WORD
        elif not _ends_word(text[at]):
            kind = SLASHED if kind == INTEGER and text[at] == 47 else WORD
        while not _ends_word(text[at]):
            at += 1
        value = 0.0
        if kind == WORD:
            for index in range(min(at, start + PACKED_LETTERS) - 1, start - 1, -1):
                value = value * 256 + text[index] + (32 if 65 <= text[index] <= 90 else 0)
        elif kind != SLASHED and (mantissa >= 1 << 53 or abs(exponent) >= len(powers)):
            kind = _LONG
            for index in range(start, at):
                long_text[copied] = 46 if text[index] == 44 else text[index]
                copied += 1
            long_text[copied] = 32
            copied += 1
        else:
            value = mantissa * powers[exponent] if exponent >= 0 else mantissa / powers[-exponent]
            value = -value if byte == 45 else value
        values[words], kinds[words] = value, kind
        words += 1
    counts[0], counts[1], counts[2] = words, lines, copied
