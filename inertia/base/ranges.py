"""An inner loop of varying length, as arrays."""

import numpy as np

from inertia.base.arrays import Floats, Ints

STEPS_AT_ONCE = 1 << 15  # steps; more would leave the processor's cache


def ranges(starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
    """Each `i` and `j` of `for i in range(len(starts)): for j in range(starts[i], stops[i])`."""
    lengths = stops - starts
    outer = np.repeat(np.arange(len(starts)), lengths)
    return outer, np.arange(len(outer)) + (stops - np.cumsum(lengths))[outer]


def portions(lengths: Ints | Floats, at_once: int = STEPS_AT_ONCE) -> list[Ints]:
    """The outer loop's indices, split so that the inner loops of each portion take little memory together."""
    return np.split(np.arange(len(lengths)), np.flatnonzero(np.diff(np.cumsum(lengths) // at_once)) + 1)
