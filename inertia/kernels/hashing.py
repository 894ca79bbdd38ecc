"""Finding equal positions, edges and faces by their bits."""

from typing import Any

import numpy as np

from inertia.base.arrays import Ints
from inertia.kernels.compile import helper, kernel

KEYS_PER_SECOND = 1e7  # numbers that are labelled while the twin saves a second

_ODD = np.uint64(0x9E3779B97F4A7C15)
_OTHER_ODD = np.uint64(0xD6E8FEB86659FD93)
_THIRD_ODD = np.uint64(0xA0761D6478BD642F)
_HALF = np.uint64(32)
_ZERO = np.uint64(0)


@helper
def _fold(bits: Any) -> Any:
    """Bring the high bits down, as a product only carries upward and round numbers have no low ones."""
    return bits ^ (bits >> _HALF)


@helper
def _position_key(bits: Ints, row: Any) -> Any:
    key = _fold(bits[row, 0]) * _ODD + _fold(bits[row, 1]) * _OTHER_ODD + _fold(bits[row, 2]) * _THIRD_ODD
    return _fold(_fold(key + _ODD) * _OTHER_ODD)


@helper
def _edge_keys(bits: Ints, first: Any, second: Any, third: Any) -> Any:
    a, b, c = _position_key(bits, first), _position_key(bits, second), _position_key(bits, third)
    return _fold(a * _ODD) * (b - c) + _fold(b * _ODD) * (c - a) + _fold(c * _ODD) * (a - b)


def edge_checksum(bits: Ints, faces: Ints) -> np.uint64:
    """Add up a hash of each directed edge's two positions that changes sign with the edge's direction.

    The sum is 0 where every edge meets its reverse, and otherwise only by a chance of about 2⁻⁶⁰.
    """
    return _edge_keys(bits, *faces.T.astype(np.intp)).sum()


@kernel
def edge_checksum_compiled(bits: Ints, faces: Ints) -> np.uint64:
    total = _ZERO
    for face in range(len(faces)):
        total += _edge_keys(bits, faces[face, 0], faces[face, 1], faces[face, 2])
    return total


def number_rows(keys: Ints) -> tuple[Ints, Ints]:
    """Labels that are alike for equal rows and count up in order of first appearance, and each label's first row."""
    order = np.lexsort(keys.T)
    ordered, new = keys[order], np.ones(len(keys), bool)
    new[1:] = (ordered[1:] != ordered[:-1]).any(axis=1)
    first_equal = np.empty(len(keys), np.int32)
    first_equal[order] = order[new][np.cumsum(new) - 1]
    is_first = first_equal == np.arange(len(keys))
    return (np.cumsum(is_first, dtype=np.int32) - 1)[first_equal], np.flatnonzero(is_first).astype(np.int32)


@kernel
def number_rows_compiled(keys: Ints) -> tuple[Ints, Ints]:
    size, count = 1, 0
    while size <= len(keys) * 3 // 2:
        size *= 2
    table, labels, first_rows = np.empty(size, np.int32), np.empty(len(keys), np.int32), np.empty(len(keys), np.int32)
    table[:] = -1
    for row in range(len(keys)):
        key = _ODD
        for column in range(keys.shape[1]):
            key = _fold(_fold(key + keys[row, column]) * _ODD) * _OTHER_ODD
        slot = np.int64(key >> _HALF) & (size - 1)
        while table[slot] >= 0:
            same = True
            for column in range(keys.shape[1]):
                same &= keys[row, column] == keys[table[slot], column]
            if same:
                break
            slot = (slot + 1) & (size - 1)
        if table[slot] < 0:
            table[slot], labels[row], first_rows[count] = row, count, row
            count += 1
        else:
            labels[row] = labels[table[slot]]
    return labels, first_rows[:count]
