"""A rigid motion, applied to a file's numbers."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inertia.base.arrays import Floats, linear_map
from inertia.base.errors import InertiaError

_VECTOR_STEMS = {"n", "norm", "normal", "normals", "tangent", "v", "vel", "velocity", "f", "force"}


class Move:
    def __init__(self, matrix: Floats) -> None:
        self.matrix, self.rotation, self.shift = matrix, matrix[:3, :3], matrix[:3, 3]

    def directions(self, vectors: NDArray[Any]) -> Floats:
        with np.errstate(all="ignore"):  # files have NaN for the normals of faces without area
            return linear_map(vectors, self.rotation)

    def points(self, points: NDArray[Any]) -> Floats:
        turned = self.directions(points)
        return np.add(turned, self.shift, out=turned)


def vector_columns(names: Iterable[str], notes: list[str]) -> list[list[str]]:
    """The triples of names that are directions, with notes on triples such as sx, sy, sz, which may not be.

    >>> vector_columns(["x", "y", "z", "NX", "NY", "NZ", "red"], [])
    [['NX', 'NY', 'NZ']]
    """
    groups: dict[str, dict[str, str]] = {}
    for name in names:
        if match := re.fullmatch(r"(.+?)[ _.]?([xyz])", name.lower()):
            groups.setdefault(match[1], {})[match[2]] = name
    triples = {stem: [group[axis] for axis in "xyz"] for stem, group in groups.items() if len(group) == 3}
    notes += [
        f"{', '.join(map(repr, triple))} were left as they are; if they are directions, they are in the old pose"
        for stem, triple in triples.items()
        if stem not in _VECTOR_STEMS
    ]
    return [triple for stem, triple in triples.items() if stem in _VECTOR_STEMS]


def narrowed(points: Floats, dtype: Any, notes: list[str]) -> NDArray[Any]:
    """Points in a file's own type, with a note where that rounds them visibly."""
    with np.errstate(over="ignore"):
        rounded = points.astype(dtype)
    if not np.isfinite(rounded).all():
        raise InertiaError(f"the moved coordinates are too large for {rounded.dtype.name}; write OBJ instead")
    columns = zip(points.reshape(-1, 3).T, rounded.reshape(-1, 3).T, strict=True)
    error, size = np.max([(np.abs(new - old).max(), np.ptp(new)) for old, new in columns], axis=0)
    if size and error > 1e-5 * size:
        notes.append(
            f"{rounded.dtype.name} coordinates round the shape here by {error / size:.1e} of its size; OBJ would not"
        )
    return rounded
