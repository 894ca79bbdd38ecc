"""Whether a surface's edges cancel, by a hash of their positions' bits."""

from typing import Any

import numpy as np

from inertia.base.arrays import Ints
from inertia.kernels.compile import helper, kernel

_ODD = np.uint64(0x9E3779B97F4A7C15)
_OTHER_ODD = np.uint64(0xD6E8FEB86659FD93)
_THIRD_ODD = np.uint64(0xA0761D6478BD642F)
_HALF = np.uint64(32)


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
    total = np.uint64(0)
    for face in range(len(faces)):
        total += _edge_keys(bits, faces[face, 0], faces[face, 1], faces[face, 2])
    return total
