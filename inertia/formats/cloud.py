"""Points as a file holds them."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Cloud:
    """Positions of shape (n, 2) or (n, 3) and their masses, in the file's own units where it names them."""

    positions: NDArray[Any]
    masses: NDArray[Any] | None = None
    notes: tuple[str, ...] = ()
    metres_per_unit: float | None = None
    kilograms_per_unit: float | None = None
    atoms: tuple[str, ...] = ()  # each point's element, in a molecule
