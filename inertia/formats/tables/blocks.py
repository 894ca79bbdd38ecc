"""Reading the plain rows of a large text table from its bytes, on all cores."""

from collections.abc import Generator, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from inertia.base.arrays import Floats, Ints
from inertia.base.threads import map_blocks
from inertia.formats.tables.layout import Column
from inertia.formats.tables.table import Chunk, mentions_summary
from inertia.kernels.rows import BLANK, LABEL, UNUSED_NUMBER, read_rows

BLOCK_BYTES = 1 << 20
_BLOCKS_AT_ONCE = 16


def plain_chunks(
    path: Path, first_line: int, delimiter: str, decimal: str, columns: Sequence[Column], numbers: Sequence[Column]
) -> Generator[Chunk, None, int | None]:
    """The rows up to the first block that needs a closer look. Returns that block's line, or None at the end."""
    kinds = {"number": UNUSED_NUMBER, "label": LABEL, "blank": BLANK}
    cells = np.array([kinds[column.kind] for column in columns], np.int64)
    cells[[column.index for column in numbers]] = range(len(numbers))
    with path.open("rb") as file:
        head = b"".join(file.readline(BLOCK_BYTES) for _ in range(first_line - 1))
    if not head.count(b"\n") == len(head.splitlines()) == first_line - 1:  # lines end otherwise, or are very long
        return first_line

    def read_block(starts: range, block: slice) -> tuple[Floats, Ints, int] | None:
        text = _lines_from(path, starts[block.start], is_first=starts[block.start] == len(head))
        if text is None or (LABEL in cells and mentions_summary(text.decode(errors="replace"))):
            return None
        return read_rows(text, delimiter, decimal, cells) if text else (np.empty((len(numbers), 0)), cells[:0], 0)

    starts, line = range(len(head), path.stat().st_size, BLOCK_BYTES), first_line
    for index in range(0, len(starts), _BLOCKS_AT_ONCE):
        batch = starts[index : index + _BLOCKS_AT_ONCE]
        for block in map_blocks(partial(read_block, batch), len(batch), 1):
            if block is None:
                return line
            values, lines, count = block
            yield Chunk(values.T, line + lines, np.empty((len(lines), 0), object))
            line += count
    return None


def _lines_from(path: Path, start: int, *, is_first: bool) -> bytes | None:
    """The lines that start in the block, or None if one is longer than a block."""
    with path.open("rb") as file:
        file.seek(start if is_first else start - 1)
        if not is_first:
            file.readline(BLOCK_BYTES)
        begin = file.tell()
        file.seek(start + BLOCK_BYTES - 1)
        rest = file.readline(BLOCK_BYTES)
        if len(rest) == BLOCK_BYTES:
            return None
        file.seek(begin)
        text = file.read(start + BLOCK_BYTES - 1 + len(rest) - begin)
    return text if start else text.removeprefix("\ufeff".encode())
