"""Telling a gyroscope's log by its header: which columns are the time and the rates, and in what units."""

import math
import re
import unicodedata

from inertia.base.errors import InertiaError
from inertia.formats.tables.cells import role_of, split_unit, words_of
from inertia.formats.tables.layout import Column
from inertia.formats.tables.table import DataTable

_SECONDS_PER_UNIT = {
    r"s|secs?|seconds?": 1.0,
    r"ms|msec|millis(econds?)?": 1e-3,
    r"[uμ]s|usec|micros(econds?)?": 1e-6,
    r"ns|nsec|nanos(econds?)?": 1e-9,
}
_PER_SECOND = r"(/|_|per|p|·|\*)?(s|sec|second)(\^?[-−]1)?"
_RADIANS_PER_SECOND = {
    rf"(rad|radians?){_PER_SECOND}|1/s": 1.0,
    rf"(°|º|o|d|deg|degrees?|grad){_PER_SECOND}": math.pi / 180,
    r"mdps": math.pi / 180e3,
    r"rpm": math.pi / 30,
}
_TIME_WORDS = {"t", "time", "times", "timestamp", "elapsed", "zeit", "temps", "tempo", "tiempo", "tijd", "czas", "čas"}
_RATE_WORD = re.compile(r"g[iy]r|omega|ω|angular|rotation|(w|g|rate|rot)$")
_SHORT_RATE_NAME = re.compile(r"(ang|rot) ?(vel|rate|speed)|\bspin\b")
_OTHER_SENSOR = re.compile(
    r"(?<![a-z])(acc|grav|mag|orient|compass)|accel|rotation.?vector|m/s|[(\[](m?g|[uμn]t|deg|°|rad)[)\]]"
)
_UNCALIBRATED = re.compile(r"uncal|unkal|raw", re.I)
_CALIBRATED = {"cal", "calib", "calibrated"}
_BIAS_WORDS = {"bias", "drift", "offset"}  # of a gyroscope's estimate of its own error
_AXIS = re.compile(r"(gyro?|omega|rate|rot|[gwω])?([xyz])")


def time_size(unit: str) -> float | None:
    return _size(unit, _SECONDS_PER_UNIT)


def rate_size(unit: str) -> float | None:
    return _size(unit, _RADIANS_PER_SECOND)


def _size(unit: str, sizes: dict[str, float]) -> float | None:
    plain = unicodedata.normalize("NFKC", unit).casefold().replace(" ", "")
    return next((size for spelling, size in sizes.items() if re.fullmatch(spelling, plain)), None)


def unit_of(column: Column) -> str:
    """Also one that is part of the name, as in time_ms, gyro_x_dps and seconds_elapsed."""
    tails = [column.name[gap.end() :] for gap in re.finditer(r"[\s_/,]+", column.name)]
    parts = [split_unit(unicodedata.normalize("NFKC", column.name))[1], *tails, *words_of(column.name)]
    return column.unit or next((part for part in parts if rate_size(part) or time_size(part)), "")


def time_column(table: DataTable) -> Column | None:
    """One with a unit of time comes before one that only has the name."""
    times = [c for c in table.numeric_columns if time_size(unit_of(c)) or _TIME_WORDS.intersection(words_of(c.name))]
    return max(times, key=lambda column: bool(time_size(unit_of(column))), default=None)


def rate_columns(table: DataTable) -> list[Column]:
    """The three columns most like calibrated rates about x, y and z; none if the header does not settle them."""

    def rank(column: Column) -> tuple[bool, ...]:
        is_raw, is_calibrated = _UNCALIBRATED.search(column.title), not _CALIBRATED.isdisjoint(_words(column))
        return is_rate(column), may_be_rate(column), not is_raw, *_likeness(column), is_calibrated

    chosen = []
    for axis in "xyz":
        candidates = [column for column in table.numeric_columns if _axis_of(column) == axis]
        candidates = [column for column in candidates if _BIAS_WORDS.isdisjoint(_words(column))]
        best = [column for column in candidates if rank(column) == max(map(rank, candidates))]
        if len(best) != 1:
            return []
        chosen += best
    return chosen


def is_rate(column: Column) -> bool:
    """Whether its title says that it is a rate of turn."""
    has_unit, has_name = _likeness(column)
    return has_unit or (has_name and not is_other_sensor(column.title))


def may_be_rate(column: Column) -> bool:
    """Whether its title says so, or names nothing but an axis."""
    stems = [stem for stem in _stems(column) if stem not in ("", "axis", "raw")]
    named = any(map(_RATE_WORD.match, stems)) or bool(_SHORT_RATE_NAME.search(" ".join(stems)))
    return is_rate(column) or (not is_other_sensor(column.title) and (not stems or named))


def is_other_sensor(name: str) -> bool:
    """Whether the name of a column, sheet or file is that of something else that has an x, y and z."""
    plain = unicodedata.normalize("NFKC", name).casefold()
    return bool(_OTHER_SENSOR.search(plain)) and not re.search("g[iy]r", plain)


def refuse_log(table: DataTable) -> None:
    """Its rows would pass for point masses."""
    time, rates = time_column(table), rate_columns(table)
    if not (time and rates) or any(role_of(column.name) == "x" for column in table.columns if column not in rates):
        return  # particles may have a spin beside their position
    if all(map(is_rate, rates)) or time.name.lower() == "seconds_elapsed":
        raise InertiaError(
            "this is a sensor's log over time, not a body; measure the body from its gyroscope with `inertia fit` "
            "(load_recording and fit_spin in Python)"
        )


def _words(column: Column) -> list[str]:
    # Unicode has no subscript y, so a subscript gamma stands in for it.
    return words_of(unicodedata.normalize("NFKC", column.name.replace("ᵧ", "y")))


def _stems(column: Column) -> list[str]:
    """Its words without the axis."""
    return [(match[1] or "") if (match := _AXIS.fullmatch(word)) else word for word in _words(column)]


def _axis_of(column: Column) -> str:
    axes = {match[2] for word in _words(column) if (match := _AXIS.fullmatch(word))}
    return axes.pop() if len(axes) == 1 else ""


def _likeness(column: Column) -> tuple[bool, bool]:
    """Whether it has a rate's unit, and whether a rate's name with no other unit."""
    has_unit = bool(rate_size(unit_of(column)))
    return has_unit, (has_unit or not column.unit) and any(map(_RATE_WORD.match, _stems(column)))
