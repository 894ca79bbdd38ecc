"""Numbers that are short enough to read, and that a simulator still accepts."""

import numpy as np

from inertia.base.arrays import Floats
from inertia.export.loadable import MARGIN
from inertia.mass.tensors import impossibility

DIGITS = 12


def rounded(values: Floats, noise: float, old: Floats | None = None, digits: int = DIGITS) -> Floats:
    """Those that are the `old` ones, but for their sign, keep every digit."""
    short = [float(f"{value:.{digits}g}") if abs(value) > noise else 0.0 for value in values.flat]
    return np.where(old is not None and np.abs(values) == np.abs(old), values, np.reshape(short, values.shape))


def rounded_tensor(tensor: Floats, old: Floats | None = None, digits: int = DIGITS) -> Floats:
    """Never over the triangle inequality."""
    short = rounded(tensor, 10.0**-digits * np.abs(tensor).max(), old, digits)
    return short + rounded_over(short) * np.eye(3)


def rounded_over(tensor: Floats) -> float:
    """What to add to each moment of a flat body that only rounding has put where MuJoCo may refuse it, or else 0."""
    a, b, c = np.linalg.eigvalsh(tensor)
    is_diagonal = np.array_equal(tensor, np.diag(np.diag(tensor)))
    if a + b >= c * (1 if is_diagonal else 1 + MARGIN / 2) or impossibility(tensor):
        return 0.0
    return float(MARGIN * c - (a + b - c))
