"""Choosing between a loop's NumPy definition and its compiled twin.

Starting numba takes longer than a small job does. So a process stays with NumPy until its work adds up to one large
job, and takes the twins from then on.
"""

import os
from collections.abc import Callable
from typing import TypeVar

from inertia.base.errors import InertiaError

Value = TypeVar("Value")

_large_jobs = 0.0  # all the work so far, each loop's as a share of what is large for it


def forced_backend() -> str | None:
    """Which of "numpy" and "numba" the environment insists on, if either."""
    setting = os.environ.get("INERTIA_BACKEND", "").lower() or "auto"
    if setting not in ("auto", "numpy", "numba"):
        raise InertiaError(f"INERTIA_BACKEND must be auto, numpy or numba, not {setting!r}")
    if os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0"):
        return "numpy"
    return None if setting == "auto" else setting


def choose(
    definition: Callable[..., Value], twin: Callable[..., Value], size: float, large: float
) -> Callable[..., Value]:
    """The one of the two to run on a job of this size. They take the same arguments, and agree to rounding.

    `large` is the size, in the same unit, that is worth starting numba for. Choose once for a whole job, and not for
    each of its blocks, so that the result does not depend on the threads.
    """
    global _large_jobs
    if backend := forced_backend():
        return twin if backend == "numba" else definition
    _large_jobs += size / large
    return twin if _large_jobs >= 1 else definition
