"""Changing some numbers in a text, and no other byte."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inertia.base.arrays import Floats, Ints
from inertia.formats.meshes.words import NUMBER, Words

BLOCK_WORDS = 1 << 15

_IN_WORD = ~np.isin(np.arange(256), list(b" \t\n\v\f\r#"))


def with_numbers(words: Words, changes: Sequence[tuple[Ints, NDArray[Any]]], text: bytes | None = None) -> bytes:
    """The text with these words replaced by these values. `text` may differ from `words.text` between words."""
    text = words.text if text is None else text
    places = np.concatenate([places.ravel() for places, _ in changes])
    whole = any(values.dtype.kind == "i" for _, values in changes)  # which must not gain a ".0"
    values = np.concatenate([values.ravel() for _, values in changes], dtype=object if whole else float)
    order = np.argsort(places, kind="stable")
    places, values = places[order], values[order]
    pieces, at = [], 0
    for first in range(0, len(places), BLOCK_WORDS):
        block = slice(first, first + BLOCK_WORDS)
        starts, ends = _spans(words, places[block])
        kept = [text[start:end] for start, end in zip([at, *ends], starts, strict=False)]
        both = kept * 2
        both[::2], both[1::2] = kept, (b"%a " * len(kept) % tuple(values[block].tolist())).split()
        pieces.append(b"".join(both))
        at = ends[-1]
    return b"".join([*pieces, text[at:]])


def _spans(words: Words, places: Ints) -> tuple[list[int], list[int]]:
    lines = words.line_of(places)
    start = words.offsets[lines[0]]
    stop = words.offsets[lines[-1] + 1] if lines[-1] + 1 < len(words.offsets) else len(words.text)
    in_word = _IN_WORD[np.frombuffer(words.text, np.uint8)[start:stop]]
    starts, ends = (np.flatnonzero(np.diff(in_word, prepend=False, append=False)) + start).reshape(-1, 2).T
    chosen = np.searchsorted(starts, words.offsets[lines]) + places - words.firsts[lines]
    return starts[chosen].tolist(), ends[chosen].tolist()


def mapped_rows(words: Words, places: Ints, function: Callable[[Floats], NDArray[Any]]) -> tuple[Ints, NDArray[Any]]:
    """A change to those rows of words that are all finite numbers. Programs write "nan" for a normal that they lack."""
    places = places[((words.kinds[places] == NUMBER) & np.isfinite(words.values[places])).all(axis=1)]
    return places, function(words.values[places])
