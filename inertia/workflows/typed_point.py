"""A point of a body, as it is typed."""

import math
import re

from inertia.base.arrays import Floats, finite_array
from inertia.base.errors import InertiaError
from inertia.base.units import METRES_PER_UNIT, unit_name, unit_size
from inertia.bodies.composite import MassProperties

_FAR_PIVOT = 20  # radii of gyration


def point_of(words: tuple[str, str, str], body: MassProperties, flag: str) -> Floats:
    """The point in the body's coordinates. Bare numbers that look like the file's own, not metres, are refused."""
    lengths = [_length(word, flag) for word in words]
    point = finite_array([value * (metres or 1) for value, metres in lengths], flag)
    if any(metres for _, metres in lengths):
        if body.units.length != "m":
            raise InertiaError(
                f"{flag} has a unit, but the body's is unknown; give a file with --units, or bare numbers"
            )
        if any(value and not metres for value, metres in lengths):
            raise InertiaError(f"{flag} has a unit on only some of its numbers; put one on each, as in 10mm 0 50mm")
        return point
    scale, center = body.scale, body.center_of_mass
    as_metres, as_in_file = math.dist(point, center), math.dist(point * scale, center)
    if as_metres > max(_FAR_PIVOT * body.radii_of_gyration[2], 2 * as_in_file):
        unit = unit_name(scale) or "mm"
        raise InertiaError(
            f"{flag} is in metres, which puts it {as_metres:.3g} m from this body's centre; say which unit you mean, "
            f"as in {flag} {' '.join(word + unit for word in words)}, or with m"
        )
    return point


def _length(word: str, flag: str) -> tuple[float, float | None]:
    """The number, and the metres in its unit if it has one."""
    number, unit = re.split(r"(?<=[\d.])\s*(?=[^\W\d]*$)|$", word.strip(), maxsplit=1)
    metres = unit_size(unit, METRES_PER_UNIT)
    try:
        if metres or not unit:
            return float(number), metres
    except ValueError:
        pass
    raise InertiaError(f"{flag} takes three lengths, such as 0.05 or 50mm, not {word!r}")
