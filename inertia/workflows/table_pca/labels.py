"""Which columns of numbers are no measurements: ids, class codes and dates."""

import re

from inertia.formats.tables.cells import is_missing, words_of
from inertia.formats.tables.layout import Column
from inertia.formats.tables.table import DataTable

_CLASS_WORDS = {
    "id", "label", "labels", "class", "classes", "classification", "target", "group", "cluster", "category", "species",
    "name", "type", "code", "cultivar", "variety", "diagnosis", "outcome", "sex", "gender", "treatment", "condition",
    "genotype", "cohort", "batch", "site", "station", "region", "subject", "patient", "participant", "zip", "postcode",
    "well", "plate", "tag",
}  # fmt: skip
_NUMBER_WORDS = {"index", "idx", "no", "nr", "num", "number"}
_COUNTER_WORDS = {"index", "idx", "row", "sample", "no", "nr", "unnamed"}
_RATE_WORDS = {"per", "by", "in", "of", "on", "to", "since", "from", "until", "at"}
_DATE_WORDS = {"date", "datetime", "timestamp", "stamp", "unixtime", "yyyymmdd", "birthdate", "dob", "datum", "fecha"}
_CALENDAR_PARTS = {"year", "yr", "month", "day", "week", "weekday", "quarter", "hour"}
_CLOCK_WORDS = {"time", "ts", "epoch", "unix", "utc", "created", "updated", "modified", "zeit", *_CALENDAR_PARTS}
_DURATION_WORDS = {
    "cpu", "gpu", "run", "wall", "elapsed", "exec", "execution", "response", "reaction", "wait", "total", "mean", "avg",
}  # fmt: skip
_WHOLE = re.compile(r"[-+]?\w*([.,]0+)?|-?\d\.\d{0,2}0{6,}e\+0[012]")
# Seconds to nanoseconds since 1970, from 2001 to 2039; or yyyymm, perhaps with the day and the time.
_MOMENT = re.compile(r"(1\d|2[01])\d{8}(\d{3}){0,3}([.,]\d*)?|(19|20)\d\d(0[1-9]|1[0-2])(\d\d){0,4}([.,]0+)?")
_TEN_DIGITS = re.compile(r"\d{1,10}([.,]\d*)?")
_YEAR_CELL = re.compile(r"(1[5-9]|2[01])\d\d([.,]0+)?")


def is_code(column: Column, table: DataTable) -> bool:
    """Whether a column of whole numbers is titled as an id or a class, or is an index under a blank title."""
    words = [word for word in words_of(column.name) if word != "0"]
    if not column.title:
        is_first = not any(other.title for other in table.columns[: column.index])
        cells = set(column.sample)
        return table.has_header and (is_first or (len(cells) == len(column.sample) and all(map(str.isdecimal, cells))))
    if words and _COUNTER_WORDS.issuperset(words):
        is_titled = column.index == 0 or column.counts_rows
    else:
        nouns = words[:-1] if words and words[-1] in _NUMBER_WORDS else words
        is_titled = not _CLASS_WORDS.isdisjoint(nouns[-1:]) and _RATE_WORDS.isdisjoint(nouns)
    return is_titled and not column.unit and _all_match(_WHOLE, column)


def is_date(column: Column) -> bool:
    """Whether it is titled as a date. A time may be a duration, so there the numbers have to look like dates too."""
    words = set(words_of(column.name))
    if words & _DATE_WORDS:
        return not words & {"since", "to", "from", "until", "per"}
    if len(words) == 1 and words <= _CALENDAR_PARTS and not column.unit and _all_match(_WHOLE, column):
        return True
    if not (words & _CLOCK_WORDS and column.sample):
        return False
    cells = [cell for cell in column.sample if not is_missing(cell)]
    if words & _DURATION_WORDS and cells not in (sorted(cells), sorted(cells, reverse=True)):
        return False
    if {"ms", "us", "μs", "ns"} & set(words_of(column.title)) and _all_match(_TEN_DIGITS, column):
        return False  # too few digits for a date in that unit
    return _all_match(_MOMENT, column) or ("year" in words and "per" not in words and _all_match(_YEAR_CELL, column))


def _all_match(pattern: re.Pattern[str], column: Column) -> bool:
    return all(pattern.fullmatch(cell) or is_missing(cell) for cell in column.sample)
