"""Finding equal positions, edges and faces by their bits."""

import numpy as np

from inertia.arrays import Ints
from inertia.kernels.compile import helper, kernel

_ODD = np.uint64(0x9E3779B97F4A7C15)
_OTHER_ODD = np.uint64(0xD6E8FEB86659FD93)
_THIRD_ODD = np.uint64(0xA0761D6478BD642F)
_HALF = np.uint64(32)
_ZERO = np.uint64(0)


@helper
def _fold(bits: np.uint64) -> np.uint64:
    """Bring the high bits down, as a product only carries upward and round numbers have no low ones."""
    return bits ^ (bits >> _HALF)


@helper
def _position_key(bits: Ints, row: int) -> np.uint64:
    key = _fold(bits[row, 0]) * _ODD + _fold(bits[row, 1]) * _OTHER_ODD + _fold(bits[row, 2]) * _THIRD_ODD
    return _fold(_fold(key + _ODD) * _OTHER_ODD)


@kernel
def edge_checksum(bits: Ints, faces: Ints, checksum: Ints) -> None:
    """Add up a hash of each directed edge's two positions that changes sign with the edge's direction.

    The sum is 0 where every edge meets its reverse, and otherwise only by a chance of about 2⁻⁶⁰.
    """
    total = _ZERO
    for face in range(len(faces)):
        a = _position_key(bits, faces[face, 0])
        b = _position_key(bits, faces[face, 1])
        c = _position_key(bits, faces[face, 2])
        total += _fold(a * _ODD) * (b - c) + _fold(b * _ODD) * (c - a) + _fold(c * _ODD) * (a - b)
    checksum[0] = total


@kernel
def number_rows(keys: Ints, table: Ints, labels: Ints, first_rows: Ints) -> int:
    """Label equal rows alike, counting up in order of first appearance, and return the number of labels.

    `table` is filled with -1, and its size is a power of two above the number of rows.
    """
    mask, count = len(table) - 1, 0
    for row in range(len(keys)):
        key = _ODD
        for column in range(keys.shape[1]):
            key = _fold(_fold(key + keys[row, column]) * _ODD) * _OTHER_ODD
        slot = np.int64(key >> _HALF) & mask
        while table[slot] >= 0:
            same = True
            for column in range(keys.shape[1]):
                same &= keys[row, column] == keys[table[slot], column]
            if same:
                break
            slot = (slot + 1) & mask
        if table[slot] < 0:
            table[slot], labels[row], first_rows[count] = row, count, row
            count += 1
        else:
            labels[row] = labels[table[slot]]
    return count
