"""A gyroscope's log, as phyphox, Sensor Logger or any other program saved it."""

import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

import numpy as np

from inertia.base.arrays import Floats, Ints
from inertia.base.errors import InertiaError, naming
from inertia.formats.decoding import open_text
from inertia.formats.files import StrPath
from inertia.formats.source import Columns, quoted, refuse_impostors
from inertia.formats.tables.gyroscope import (
    log_columns,
    rate_size,
    time_size,
    unit_of,
)
from inertia.formats.tables.layout import Column, column_list
from inertia.formats.tables.opening import open_table
from inertia.formats.tables.table import DataTable
from inertia.formats.tables.text import TextTable
from inertia.gyroscope.recording import Recording

MOST_UNPACKED = 1 << 30  # bytes of a log in a zip

_OTHER_SENSORS = re.compile(r"accel|gravity|magnet|orientation|compass", re.I)
_ASK = 'name the time and the three rates, as in `columns="t,x,y,z"`'


def load_recording(path: StrPath, *, units: str | None = None, columns: Columns = None) -> Recording:
    """The times in s and the rates in rad/s from a table, or from the zip that phyphox or Sensor Logger exports.

    Columns go by their names and units by the header. `units`, such as "deg/s" or "ms,rad/s", wins over the header.
    `columns` gives the titles of the time, x, y and z; or says what each column is in order, with _ for one to skip.
    Rows that lack a value, and a half-written last line, are left out and counted in `incomplete_rows`.

    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = Path(folder, "log.csv")
    ...     _ = path.write_text("t (ms);z (deg/s);y (deg/s);x (deg/s)\\n0;180;0;0\\n10;90;0;0\\n")
    ...     recording = load_recording(path)
    >>> recording.times, recording.omega[0].round(4)
    (array([0.  , 0.01]), array([0.    , 0.    , 3.1416]))
    """
    with naming(path):
        given = _given_units(units)
        if Path(path).suffix.lower() != ".zip":
            return _read(open_table(path), Path(path).name, str(path), given, columns)
        refuse_impostors(Path(path))
        with tempfile.TemporaryDirectory() as folder:
            member, table = _unpacked(Path(path), Path(folder), any_table=columns is not None)
            with naming(member):
                return _read(table, member, str(path), given, columns)


def _given_units(units: str | None) -> tuple[float | None, float | None]:
    """Seconds and rad/s per unit."""
    seconds = rate = None
    for name in filter(None, map(str.strip, (units or "").split(","))):
        if not (time_size(name) or rate_size(name)):
            raise InertiaError(
                f"{quoted(name)} is no unit of time or of rate; give `units=` from rad/s, deg/s, rpm, s, ms, us and ns"
            )
        seconds, rate = time_size(name) or seconds, rate_size(name) or rate
    return seconds, rate


def _unpacked(path: Path, folder: Path, *, any_table: bool) -> tuple[str, DataTable]:
    """The name and the table of the gyroscope's log, among those of the other sensors."""
    logs = {}
    try:
        with zipfile.ZipFile(path) as archive:
            for index, entry in enumerate(archive.infolist()):
                name = PurePosixPath(entry.filename)
                skipped = name.name.startswith(".") or name.parent.name == "meta" or _is_other_sensor(name.name)
                if skipped or name.suffix.lower() not in (".csv", ".tsv", ".txt"):
                    continue
                if entry.file_size > MOST_UNPACKED:
                    raise InertiaError(f"{quoted(entry.filename)} is past the limit of 1 GiB; record a shorter log")
                with archive.open(entry) as packed, (copy := folder / f"{index}.csv").open("wb") as file:
                    shutil.copyfileobj(packed, file)
                try:
                    table = open_table(copy)
                except InertiaError:  # an app's notes on the device are no table of numbers
                    continue
                found = log_columns(table)
                if any_table or (found and (rate_size(unit_of(found[1])) or "gyr" in f"{name} {found[1]}".lower())):
                    logs[entry.filename] = table
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InertiaError(f"the zip is damaged or locked ({error}); export it again") from None
    names = [name for name in logs if "uncalibrated" not in name.lower()] or list(logs)
    if not names:
        raise InertiaError("the zip holds no gyroscope's log; record with the gyroscope on, and export as CSV")
    if len(names) > 1:
        raise InertiaError(f"the zip holds several logs ({', '.join(map(quoted, names[:4]))}); unpack it and name them")
    return names[0], logs[names[0]]


def _is_other_sensor(file_name: str) -> bool:
    return bool(_OTHER_SENSORS.search(file_name)) and "gyr" not in file_name.lower()


def _read(
    table: DataTable,
    file_name: str,
    name: str,
    given: tuple[float | None, float | None],
    columns: Columns,
) -> Recording:
    chosen = log_columns(table) if columns is None else _given_columns(table, columns)
    if chosen is None:
        raise InertiaError(f"no time and three rates of turn are named among {column_list(table.columns)}; {_ASK}")
    time, *rates = chosen
    seconds, rate = given
    if not rate and time.name.lower() == "seconds_elapsed" and not any(map(unit_of, rates)):
        # Sensor Logger gives every sensor the same header, and writes SI.
        if _is_other_sensor(file_name):
            raise InertiaError("by its name this is another sensor's log; give Gyroscope.csv, or the whole zip")
        rate = 1.0
    sizes = [rate or _rate_size(column) for column in rates]
    values, lines, incomplete = _complete_rows(table, chosen)
    times = values[:, 0]
    if (back := np.diff(times) < 0).any():
        raise InertiaError(
            f"{table.row_word} {lines[back.argmax() + 1]}: the time goes back; sort the rows, or save each run in its "
            "own file"
        )
    seconds = seconds or _seconds(time, times)
    is_date = times[0] * seconds > 1e8
    recording = Recording.of((times - is_date * times[0]) * seconds, values[:, 1:] * sizes, name)
    return replace(recording, incomplete_rows=incomplete)


def _complete_rows(table: DataTable, chosen: Sequence[Column]) -> tuple[Floats, Ints, int]:
    """Their values and lines, and how many others there are. Loggers drop samples, and get switched off in mid-line."""
    table.reads_gaps, cut = True, 0
    try:
        values, lines, _ = table.read(chosen)
    except InertiaError as error:
        if not isinstance(table, TextTable):
            raise
        with open_text(table.path) as file, tempfile.TemporaryDirectory() as folder:
            table.path, cut = Path(folder, "log.csv"), 1
            table.path.write_text(file.read().rstrip().rpartition("\n")[0], encoding="utf-8")
            try:
                values, lines, _ = table.read(chosen)
            except InertiaError:
                raise error from None
    whole = ~np.isnan(values).any(axis=1)
    if not whole.any():
        raise InertiaError(f"no row has a number in each of {column_list(chosen)}; record with the gyroscope on")
    return values[whole], lines[whole], cut + int(np.sum(~whole))


def _rate_size(column: Column) -> float:
    if size := rate_size(unit := unit_of(column)):
        return size
    if unit:
        raise InertiaError(f"{column} is in {quoted(unit)}, which is no rate of turn; give the gyroscope's log")
    raise InertiaError(
        f'{column} has no unit, so it may be degrees or radians; give `units="rad/s"` or `units="deg/s"`'
    )


def _seconds(column: Column, times: Floats) -> float:
    if size := time_size(unit_of(column)):
        return size
    step = np.median(np.diff(np.unique(times))) if np.ptp(times) else 0
    if not unit_of(column):
        # A count since 1970 shows its unit by its size, and only in seconds is a gyroscope's step so small a number.
        for size in (1e-3, 1e-6, 1e-9):
            if 1e9 < times[0] * size < 4e9 and 1e-4 < step * size < 0.1:
                return size
        if step < 0.1:
            return 1.0
    raise InertiaError(f'{column} has no known unit of time; give one, as in `units="ms"` or `units="ms,deg/s"`')


def _given_columns(table: DataTable, columns: Sequence[str] | str) -> list[Column]:
    names = [str(name).strip().casefold() for name in (columns.split(",") if isinstance(columns, str) else columns)]
    titled = {text.casefold(): column for column in table.columns for text in (column.name, column.title) if text}
    roles = ["t" if name == "time" else name for name in names]
    if sorted(role for role in roles if role != "_") == [*"txyz"]:
        if all(name in titled for name in names):
            return [titled[names[roles.index(role)]] for role in "txyz"]
        if len(roles) <= len(table.columns):
            return [table.columns[roles.index(role)] for role in "txyz"]
    elif len({titled[name].index for name in names if name in titled}) == len(names) == 4:
        return [titled[name] for name in names]
    raise InertiaError(f"`columns=` does not pick four of {column_list(table.columns)}; {_ASK}, with _ for one to skip")
