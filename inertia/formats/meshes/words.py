"""The lines and words of a mesh file in text, as arrays."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from inertia.base.arrays import Floats, Ints
from inertia.base.errors import InertiaError
from inertia.base.threads import map_blocks
from inertia.formats.source import BLOCK_BYTES, quoted
from inertia.kernels.rows import NUMBER, PACKED_LETTERS, SLASHED, WORD, Scan, fill_words, is_blank, scan_words
from inertia.kernels.switch import choose

Value = TypeVar("Value")

# How far a number has been read. After these states comes the word's kind, which is final.
START, _SIGN, _WHOLE, _POINT, _FRACTION, _E, _E_SIGN, _POWER = range(WORD + 1, WORD + 9)
BYTES_PER_SECOND = 1e8  # that the compiled reader saves
_LINE = re.compile(rb"[^\r\n]*")
_COMMENT = re.compile(rb"#[^\r\n]*")
_NAN_WORDS = [sign + word for sign in ("", "-", "+") for word in ("nan", "nan(ind)", "inf", "infinity")]


def packed(keyword: str) -> int:
    """The value that `Words` gives to a keyword."""
    return int.from_bytes(keyword.encode()[:PACKED_LETTERS], "little")


def are_among(values: Floats, *keywords: str) -> NDArray[np.bool_]:
    return np.isin(values, [packed(keyword) for keyword in keywords])


def line_at(text: bytes, offset: int) -> bytes:
    """The text from the offset to the end of its line."""
    match = _LINE.match(text, offset)
    return match[0] if match else b""


def error_at(text: bytes, offset: int, problem: str) -> InertiaError:
    """A vertical tab counts as a break, since it stands for the one within a continued line."""
    breaks = text.count(b"\n", 0, offset) + text.count(b"\v", 0, offset) or text.count(b"\r", 0, offset)
    return InertiaError(f"line {breaks + 1}: {problem}")


@dataclass(frozen=True, eq=False)
class Words:
    """Lines are counted here without empty ones and comments; messages give the file's own line numbers."""

    text: bytes
    values: Floats  # of each word
    kinds: NDArray[np.uint8]
    firsts: Ints  # each line's first word
    sizes: Ints  # each line's number of words
    offsets: Ints  # where in the text each line's first word is

    @cached_property
    def keywords(self) -> Floats:
        """Each line's first word, packed, or 0 where it is a number."""
        return np.where(self.kinds[self.firsts] == WORD, self.values[self.firsts], 0)

    def starting(self, *keywords: str) -> Ints:
        """The lines that start with one of these."""
        return np.flatnonzero(are_among(self.keywords, *keywords))

    def line(self, line: int) -> bytes:
        return line_at(self.text, int(self.offsets[line]))

    def line_of(self, word: int | Ints) -> Ints:
        return np.asarray(np.searchsorted(self.firsts, word, side="right") - 1)

    def error(self, line: int | Ints | np.integer, problem: str) -> InertiaError:
        return error_at(self.text, int(self.offsets[line]), problem)

    def refuse(self, lines: Ints, problem: str) -> None:
        """Refuse the first of these lines, if there are any."""
        if len(lines):
            raise self.error(lines[0], problem)

    def require_vertices(self, words: Ints, corners: Ints, count: int, first: int) -> None:
        """Refuse corners, from 0, that are not among `count` vertices. The file's `words` count them from `first`."""
        if len(missing := words[(corners < 0) | (corners >= count)]):
            raise self.error(
                self.line_of(missing[0]),
                f"a face uses vertex {self.values[missing[0]]:.0f}, which is not there: the file has {count:,}, "
                f"counted from {first}; export or download it again",
            )

    def numbers(self, words: Ints) -> Floats:
        """The values of these words, which must be finite numbers."""
        values = self.values[words]
        self._require((self.kinds[words] == NUMBER) & np.isfinite(values), words, "a finite number")
        return values

    def numbers_or_nan(self, words: Ints) -> Floats:
        """The values of these words, with NaN for those that C prints as not finite. Any other word is refused."""
        values = self.values[words]
        lacking = (self.kinds[words] == WORD) & are_among(values, *_NAN_WORDS)
        self.numbers(words[~lacking])
        return np.where(lacking, np.nan, values)

    def integers(self, words: Ints, *, slashed: bool = False) -> Ints:
        values = self.values[words]
        whole = (np.abs(values) < 2**53) & (values == np.rint(values))
        self._require(whole & (self.kinds[words] <= (SLASHED if slashed else NUMBER)), words, "a whole number")
        return values.astype(np.int64)

    def _require(self, good: NDArray[np.bool_], words: Ints, expected: str) -> None:
        if not good.all():
            word = int(words.flat[good.argmin()])
            line = int(self.line_of(word))
            found = self.line(line).split()[word - self.firsts[line]]
            raise self.error(line, f"{quoted(found)} is not {expected}; correct it, or export the file again")


def _codes(text: bytes) -> NDArray[np.uint8]:
    """The bytes between a newline and eight blanks, with blanks for comments from #, and points for commas."""
    if b"#" in text:
        text = _COMMENT.sub(lambda comment: b" " * len(comment[0]), text)
    return np.frombuffer(b"".join([b"\n", text.replace(b",", b"."), b" " * 8]), np.uint8)


def _scan(codes: NDArray[np.uint8]) -> Scan:
    """Each word's value and kind, and each line's first word and offset, without empty lines."""
    blank = is_blank(codes)
    starts, ends = np.add(np.flatnonzero(blank[:-1] != blank[1:]).reshape(-1, 2).T, 1, order="C")
    kinds, stops = _numbers_at(codes, starts)
    values = np.empty(len(starts))
    if len(numbers := np.flatnonzero(kinds != WORD)):  # NumPy's parser gets the numbers alone, as one row
        stretches = np.diff(np.column_stack([starts[numbers], stops[numbers]]).ravel(), prepend=0, append=len(codes))
        in_number = np.repeat(np.arange(len(stretches)) & 1 == 1, stretches)
        values[numbers] = np.loadtxt([np.maximum(codes * in_number, 32).tobytes().decode()], comments=None)
    words = np.flatnonzero(kinds == WORD)
    heads = np.ndarray(len(codes) - 7, "<i8", codes, strides=1)[starts[words]]  # the eight bytes from each start
    bits = 8 * (ends[words] - starts[words]).clip(max=PACKED_LETTERS)
    values[words] = np.frombuffer(heads.tobytes().lower(), "<i8") & ((1 << bits) - 1)
    firsts = np.searchsorted(starts, np.flatnonzero((codes == 10) | (codes == 13)))
    firsts = firsts[np.diff(firsts, append=len(starts)) > 0]
    return values, kinds, firsts, starts[firsts] - 1


@cache
def _grammar() -> Ints:
    """The next state, for each state and byte."""
    digit, point, e, sign, end = b"0123456789", b".", b"eE", b"+-", b" \t\n\v\f\r"
    table = np.full((_POWER + 1, 256), WORD)
    table[:START] = np.arange(START)[:, None]
    for state, steps in {
        START: {sign: _SIGN, digit: _WHOLE, point: _POINT},
        _SIGN: {digit: _WHOLE, point: _POINT},
        _WHOLE: {digit: _WHOLE, point: _FRACTION, e: _E, b"/": SLASHED, end: NUMBER},
        _POINT: {digit: _FRACTION},
        _FRACTION: {digit: _FRACTION, e: _E, end: NUMBER},
        _E: {sign: _E_SIGN, digit: _POWER},
        _E_SIGN: {digit: _POWER},
        _POWER: {digit: _POWER, end: NUMBER},
    }.items():
        for characters, following in steps.items():
            table[state, list(characters)] = following
    return table


def _numbers_at(codes: NDArray[np.uint8], starts: Ints) -> tuple[NDArray[np.uint8], Ints]:
    """The kind of each word, and where its number stops. All words are read together, a byte at a time."""
    kinds, stops = np.empty(len(starts), np.uint8), np.empty_like(starts)
    words, at, states = np.arange(len(starts)), starts.copy(), np.full(len(starts), START)
    while len(words):
        for _ in range(6):  # dropping the finished words costs as much as several steps
            states = _grammar().take(256 * states + codes.take(at))
            at += states > WORD
        kinds[words], stops[words] = states, at
        unfinished = np.flatnonzero(states > WORD)
        words, at, states = words[unfinished], at[unfinished], states[unfinished]
    return kinds, stops


def map_words(text: bytes, work: Callable[[Words], Value], start: int = 0) -> list[Value]:
    """`work` on each block of whole lines, on all cores."""
    cuts = [start]
    while cuts[-1] < len(text) or len(cuts) == 1:
        end = min(cuts[-1] + BLOCK_BYTES, len(text))
        cuts.append(end + len(line_at(text, end)))
    compiled = choose(_scan, fill_words, len(text) / BYTES_PER_SECOND) is fill_words

    def read_block(block: slice) -> Value:
        codes = _codes(text[cuts[block.start] : cuts[block.stop]])
        values, kinds, firsts, offsets = (compiled and scan_words(codes)) or _scan(codes)
        sizes = np.diff(firsts, append=len(values))
        return work(Words(text, values, kinds, firsts, sizes, offsets + cuts[block.start]))

    return map_blocks(read_block, len(cuts) - 1, 1)


def read_words(text: bytes, start: int = 0) -> Words:
    """All the words from the offset `start` on."""
    blocks = map_words(text, lambda block: block, start)
    values, kinds, sizes, offsets = (
        np.concatenate([getattr(block, name) for block in blocks]) for name in ("values", "kinds", "sizes", "offsets")
    )
    return Words(text, values, kinds, np.cumsum(sizes) - sizes, sizes, offsets)
