"""Choosing between a loop's NumPy definition and its compiled twin.

A twin has a price in seconds: numba's start, and compiling unless the cache holds it. A process keeps an account of
what the twins have saved and cost, and takes a twin only when it can pay. So a job takes one at once if that is quicker
for this job alone, and a loop of small jobs takes one after a while.
"""

import os
from collections.abc import Callable
from typing import TypeVar

from inertia.base.errors import InertiaError
from inertia.kernels.compile import Kernel

Value = TypeVar("Value")

# Seconds on the machine where each loop's saving was measured. Another one is quicker or slower at all of them alike.
STARTING, COMPILING = 0.7, 1.0
# The share of its time on NumPy that a process may lose to twins, in the hope of more work. A program may well be in a
# loop, and with 1 it is at worst twice as slow as if it had known. A command is about to end.
stake, COMMAND_STAKE = 1.0, 0.15

_balance = 0.0
_taken: set[Kernel] = set()


def forced_backend() -> str | None:
    """Which of "numpy" and "numba" the environment insists on, if either."""
    setting = os.environ.get("INERTIA_BACKEND", "").lower() or "auto"
    if setting not in ("auto", "numpy", "numba"):
        raise InertiaError(f"INERTIA_BACKEND must be auto, numpy or numba, not {setting!r}")
    if os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0"):
        return "numpy"
    return None if setting == "auto" else setting


def choose(definition: Callable[..., Value], twin: Kernel, saving: float) -> Callable[..., Value]:
    """The one of the two to run on a job. They take the same arguments, and agree to rounding.

    `saving` is the seconds by which the twin would shorten the job.
    Choose once for a whole job, and not for each of its blocks, so that the result does not depend on the threads.
    """
    global _balance
    if backend := forced_backend():
        return twin if backend == "numba" else definition
    _balance += stake * saving
    if twin not in _taken:
        funds = _balance + saving - (0 if _taken else STARTING)
        if funds < 0 or (funds := funds - (0 if twin.is_cached else COMPILING)) < 0:
            return definition
        _balance = funds - saving
        _taken.add(twin)
    _balance += saving
    return twin
