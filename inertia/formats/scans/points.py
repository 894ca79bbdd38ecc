"""What the formats of scans share."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inertia.base.errors import InertiaError
from inertia.base.results import counted
from inertia.formats.cloud import Cloud

MAX_POINTS = 100_000_000


def require_points(count: int) -> None:
    if count <= 0:
        raise InertiaError("it has no points; export it again")
    if count > MAX_POINTS:
        raise InertiaError(f"it declares {count:,} points, past the limit of {MAX_POINTS:,}; thin it out or split it")


def truncated(promised: int, held: int) -> InertiaError:
    return InertiaError(
        f"it promises {promised:,} points but holds {held:,}; the file is truncated or damaged, "
        "so export or download it again"
    )


def valid_cloud(
    positions: NDArray[Any],
    valid: NDArray[np.bool_],
    mark: str,
    notes: Iterable[str] = (),
    *,
    masses: NDArray[Any] | None = None,
    metres_per_unit: float | None = None,
) -> Cloud:
    """The valid points. `mark` says how the format marks the others."""
    if not valid.any():
        raise InertiaError(f"it has no points but those {mark}; export it again")
    if not valid.all():
        notes = (f"left out: {counted(int((~valid).sum()), 'invalid point')}, {mark}", *notes)
        positions, masses = positions[valid], None if masses is None else masses[valid]
    return Cloud(positions, masses, tuple(notes), metres_per_unit)
