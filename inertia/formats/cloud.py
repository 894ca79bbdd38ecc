"""Points as a file holds them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inertia.bodies.point_rows import StreamedRows


@dataclass(frozen=True, eq=False)
class Cloud:
    """Positions of shape (n, 2) or (n, 3) and their masses, in the file's own units where it names them."""

    positions: NDArray[Any]
    masses: NDArray[Any] | None = None
    notes: tuple[str, ...] = ()
    metres_per_unit: float | None = None
    kilograms_per_unit: float | None = None
    atoms: tuple[str, ...] = ()  # each point's element, in a molecule

    faces = np.zeros((0, 3), np.int32)

    @property
    def vertices(self) -> NDArray[Any]:
        """The positions in three dimensions, so that a cloud reads as a surface with no faces."""
        return np.pad(self.positions, ((0, 0), (0, 3 - self.positions.shape[1])))

    @property
    def weighed(self) -> bool:
        return self.masses is not None


@dataclass(frozen=True, eq=False)
class StreamedCloud:
    """Points that stay in their file, and are read chunk by chunk. The notes can be taken once, after the rows."""

    rows: StreamedRows
    notes: Iterable[str]
    metres_per_unit: float | None
    kilograms_per_unit: float | None

    @property
    def weighed(self) -> bool:
        return self.rows.weighed
