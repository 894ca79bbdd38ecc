"""Numbers that a file may lack."""

import numpy as np

from inertia.base.arrays import Floats, Ints
from inertia.formats.meshes.words import Words, packed
from inertia.kernels.words import WORD

_NOT_FINITE = [packed(sign + word) for sign in ("", "-", "+") for word in ("nan", "nan(ind)", "inf", "infinity")]


def numbers_or_nan(words: Words, places: Ints) -> Floats:
    """The values of these words, with NaN for those that C prints as not finite. Any other word is refused."""
    values = words.values[places]
    lacking = (words.kinds[places] == WORD) & np.isin(values, _NOT_FINITE)
    words.numbers(places[~lacking])
    return np.where(lacking, np.nan, values)
