"""The lines and words of a mesh file in text, as arrays."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from inertia.base.arrays import Floats, Ints
from inertia.base.errors import InertiaError
from inertia.base.threads import map_blocks
from inertia.formats.source import quoted
from inertia.kernels.switch import choose
from inertia.kernels.words import PACKED_LETTERS, REAL, SLASHED, WORD, scan_words, scan_words_compiled

Value = TypeVar("Value")

BLOCK_BYTES = 1 << 20
_LARGE = 4_000_000  # bytes
_LINE = re.compile(rb"[^\r\n]*")


def packed(keyword: str) -> int:
    """The value that `Words` gives to a keyword."""
    return int.from_bytes(keyword.encode()[:PACKED_LETTERS], "little")


def line_at(text: bytes, offset: int) -> bytes:
    """The text from the offset to the end of its line."""
    match = _LINE.match(text, offset)
    return match[0] if match else b""


def error_at(text: bytes, offset: int, problem: str) -> InertiaError:
    breaks = text.count(b"\n", 0, offset) or text.count(b"\r", 0, offset)
    return InertiaError(f"line {breaks + 1}: {problem}")


def runs(starts: Ints, sizes: Ints, step: int = 1) -> Ints:
    """`size` places from each start, one run after another."""
    before = np.cumsum(sizes) - sizes
    return np.repeat(starts - before * step, sizes) + np.arange(0, int(sizes.sum()) * step, step)


@dataclass(frozen=True, eq=False)
class Words:
    """Lines are counted here without empty ones and comments; messages give the file's own line numbers."""

    text: bytes
    values: Floats  # of each word
    kinds: NDArray[np.uint8]
    firsts: Ints  # each line's first word
    sizes: Ints  # each line's number of words
    offsets: Ints  # where in the text each line's first word is

    def keywords(self) -> Floats:
        """Each line's first word, packed, or 0 where it is a number."""
        return np.where(self.kinds[self.firsts] == WORD, self.values[self.firsts], 0)

    def line(self, line: int) -> bytes:
        return line_at(self.text, int(self.offsets[line]))

    def line_of(self, word: int | Ints) -> Ints:
        return np.asarray(np.searchsorted(self.firsts, word, side="right") - 1)

    def error(self, line: int | Ints | np.integer, problem: str) -> InertiaError:
        return error_at(self.text, int(self.offsets[line]), problem)

    def numbers(self, words: Ints) -> Floats:
        """The values of these words, which must be finite numbers."""
        values = self.values[words]
        self._require((self.kinds[words] <= REAL) & np.isfinite(values), words, "a finite number")
        return values

    def integers(self, words: Ints, *, slashed: bool = False) -> Ints:
        values = self.values[words]
        whole = (np.abs(values) < 2**53) & (values == np.rint(values))
        self._require(whole & (self.kinds[words] <= (SLASHED if slashed else REAL)), words, "a whole number")
        return values.astype(np.int64)

    def _require(self, good: NDArray[np.bool_], words: Ints, expected: str) -> None:
        if not good.all():
            word = int(words.flat[good.argmin()])
            line = int(self.line_of(word))
            found = self.line(line).split()[word - self.firsts[line]]
            raise self.error(line, f"{quoted(found)} is not {expected}; correct it, or export the file again")


def map_words(text: bytes, work: Callable[[Words], Value], start: int = 0) -> list[Value]:
    """`work` on each block of whole lines, on all cores."""
    cuts = [start]
    while cuts[-1] < len(text) or len(cuts) == 1:
        end = min(cuts[-1] + BLOCK_BYTES, len(text))
        cuts.append(end + len(line_at(text, end)))
    scan = choose(scan_words, scan_words_compiled, len(text) - start, _LARGE)

    def read_block(block: slice) -> Value:
        values, kinds, firsts, offsets = scan(text[cuts[block.start] : cuts[block.stop]])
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
