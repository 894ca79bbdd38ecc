"""An inner loop of varying length, as arrays."""

import numpy as np

from inertia.base.arrays import Floats, Ints

STEPS_AT_ONCE = 1 << 15  # steps; more would leave the processor's cache


def runs(starts: Ints, sizes: Ints, step: int = 1) -> Ints:
    """`size` places from each start, one run after another."""
    before = np.cumsum(sizes) - sizes
    return np.repeat(starts - before * step, sizes) + np.arange(0, int(sizes.sum()) * step, step)


def ranges(starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
    """Each `i` and `j` of `for i in range(len(starts)): for j in range(starts[i], stops[i])`."""
    lengths = stops - starts
    return np.repeat(np.arange(len(starts)), lengths), runs(starts, lengths)


def portions(lengths: Ints | Floats, at_once: int = STEPS_AT_ONCE) -> list[Ints]:
    """The outer loop's indices, split so that the inner loops of each portion take little memory together."""
    return np.split(np.arange(len(lengths)), np.flatnonzero(np.diff(np.cumsum(lengths) // at_once)) + 1)
