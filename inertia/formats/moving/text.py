"""Building text: splices, and rows of numbers."""

from collections.abc import Iterable
from typing import Any, AnyStr

import numpy as np
from numpy.typing import NDArray

from inertia.base.arrays import Ints

BLOCK_ROWS = 1 << 15


def spliced(text: AnyStr, edits: Iterable[tuple[int, int, AnyStr]]) -> AnyStr:
    """The text with each (start, end) replaced."""
    pieces: list[AnyStr] = []
    at = 0
    for start, end, new in sorted(edits, key=lambda edit: edit[:2]):
        pieces += [text[at:start], new]
        at = end
    pieces.append(text[at:])
    return text[:0].join(pieces)


def rows_text(template: str, rows: NDArray[Any]) -> bytes:
    """The template filled in with each row. %r writes the fewest digits that give a float back exactly."""
    blocks = (rows[first : first + BLOCK_ROWS] for first in range(0, len(rows), BLOCK_ROWS))
    return b"".join((template * len(block) % tuple(block.ravel().tolist())).encode() for block in blocks)


def polygons_text(corners: Ints, sizes: Ints, start: str) -> bytes:
    """A line for each polygon. `start` opens it, with {} for the number of corners."""
    templates = {size: start.format(size) + " %d" * size + "\n" for size in np.unique(sizes).tolist()}
    return ("".join([templates[size] for size in sizes.tolist()]) % tuple(corners.tolist())).encode()
