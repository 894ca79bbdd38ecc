"""A table read as point masses."""

from pathlib import Path
from typing import Any

import numpy as np

from inertia.formats.cloud import Cloud


def read_points(path: Path, columns: Any, units: str | None) -> Cloud:
    rows = np.atleast_1d(np.genfromtxt(path, delimiter=",", names=True, case_sensitive="lower"))
    names = rows.dtype.names or ()
    masses = next((rows[name] for name in ("mass", "m") if name in names), None)
    return Cloud(np.column_stack([rows[axis] for axis in "xyz" if axis in names]), masses)
