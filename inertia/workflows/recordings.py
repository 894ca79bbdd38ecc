"""A gyroscope's log, as phyphox, Sensor Logger or any other program saved it."""

import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath

import numpy as np

from inertia.base.arrays import Floats, Ints, positive_number
from inertia.base.errors import InertiaError, naming
from inertia.formats.decoding import open_text
from inertia.formats.files import StrPath, as_path
from inertia.formats.source import Columns, quoted, refuse_impostors
from inertia.formats.tables.gyroscope import (
    is_other_sensor,
    is_rate,
    may_be_rate,
    rate_columns,
    rate_size,
    time_column,
    time_size,
    unit_of,
)
from inertia.formats.tables.layout import Column, column_list
from inertia.formats.tables.opening import open_table
from inertia.formats.tables.table import DataTable
from inertia.formats.tables.text import TextTable
from inertia.gyroscope.finding import FEWEST
from inertia.gyroscope.recording import Recording

MOST_UNPACKED = 1 << 30  # bytes of a log in a zip

# In °/s. The widest range of common gyroscopes is 4000, and calibration moves it a little. Raw counts reach 32,767.
_FASTEST = 4200
_ASK = 'name the time and the three rates, as in `columns="t,x,y,z"`'
_NO_TIME = ", or only the rates if you give `sample_rate=`"


def load_recording(
    path: StrPath,
    *,
    units: str | None = None,
    columns: Columns = None,
    scale: float | None = None,
    sample_rate: float | None = None,
) -> Recording:
    """Read a gyroscope's log from a table, or from the zip or workbook that phyphox or Sensor Logger exports.

    Parameters
    ----------
    path : str or path
        The file. Columns are found by their names, and units by the header.
    units : str, optional
        The units of the rates, the times or both, such as "deg/s" or "ms,rad/s". They replace those of the header.
    columns : str or list of str, optional
        The titles of the time, x, y and z; or what each column is, in order, with _ for one to skip.
    scale : float, optional
        Multiplies the rates. For raw counts, it is the size of one count in the unit of the rates. Rates past the
        range of common gyroscopes, 4000°/s, are refused unless `scale` is 1.
    sample_rate : float, optional
        The number of rows in a second, in Hz, for a log that has no time column.

    Returns
    -------
    Recording
        The times in s and the rates in rad/s. Rows that lack a value, and a half-written last line, are left out and
        counted in its `incomplete_rows`.

    Examples
    --------
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = Path(folder, "log.csv")
    ...     _ = path.write_text("t (ms);z (deg/s);y (deg/s);x (deg/s)\\n0;180;0;0\\n10;90;0;0\\n")
    ...     recording = load_recording(path)
    >>> recording.times, recording.omega[0].round(4)
    (array([0.  , 0.01]), array([0.    , 0.    , 3.1416]))
    """
    as_path(path, "load_recording")
    with naming(path), tempfile.TemporaryDirectory() as folder:
        seconds, rate = _given_units(units)
        factor = 1.0 if scale is None else positive_number(scale, "`scale=`")
        step = None if sample_rate is None else 1 / positive_number(sample_rate, "`sample_rate=`")
        part, table = _log_table(Path(path), Path(folder), any_table=columns is not None)
        with naming(part) if part else nullcontext():
            time, rates = _chosen_columns(table, part or Path(path).name, columns, timed=step is None)
            # Sensor Logger gives no units, and writes SI.
            if time and time.name.lower() == "seconds_elapsed" and not any(map(unit_of, rates)):
                rate = rate or 1.0
            sizes = [factor * (rate or _rate_size(column)) for column in rates]
            values, lines, places, incomplete = _complete_rows(table, [*rates, time] if time else rates)
            times = _times(table, time, values[:, 3], lines, seconds) if time else places * (step or 0)
            recording = Recording.of(times, values[:, :3] * sizes, str(path))
            if scale != 1:
                _refuse_counts(recording)
            return replace(recording, incomplete_rows=incomplete)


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


def _log_table(path: Path, folder: Path, *, any_table: bool) -> tuple[str, DataTable]:
    """The gyroscope's table, with its name if the file has one for each sensor."""
    refuse_impostors(path)
    kind, tables = "zip" if path.suffix.lower() == ".zip" else "workbook", dict[str, DataTable]()
    if kind == "zip":
        tables.update(_members(path, folder))
    elif path.suffix.lower() in (".xlsx", ".xlsm"):
        from inertia.formats.tables.workbook import sheet_tables

        tables.update(sheet_tables(path))
    if kind != "zip" and len(tables) < 2:
        return "", open_table(path)
    titles = {name: " ".join(column.title for column in rate_columns(table)) for name, table in tables.items()}
    names = [
        name
        for name, table in tables.items()
        if any(map(is_rate, rate_columns(table))) or (titles[name] and "gyr" in PurePosixPath(name).name.lower())
    ] or [name for name in tables if any_table and not is_other_sensor(name) and "meta" not in name.lower()]
    names = [name for name in names if "uncal" not in (name + titles[name]).lower()] or names
    if not names:
        raise InertiaError(f"the {kind} holds no gyroscope's log; record with the gyroscope on, and export as CSV")
    if len(names) > 1:
        listed = ", ".join(map(quoted, names[:4]))
        raise InertiaError(f"the {kind} holds several logs ({listed}); save each in its own file, and name those")
    return names[0], tables[names[0]]


def _members(path: Path, folder: Path) -> Iterator[tuple[str, DataTable]]:
    """The tables in a zip that may be a gyroscope's."""
    try:
        with zipfile.ZipFile(path) as archive:
            for index, entry in enumerate(archive.infolist()):
                name = PurePosixPath(entry.filename)
                skipped = name.name.startswith(".") or name.parent.name == "meta" or is_other_sensor(name.name)
                if skipped or name.suffix.lower() not in (".csv", ".tsv", ".txt"):
                    continue
                if entry.file_size > MOST_UNPACKED:
                    raise InertiaError(f"{quoted(entry.filename)} is past the limit of 1 GiB; record a shorter log")
                with archive.open(entry) as packed, (copy := folder / f"{index}.csv").open("wb") as file:
                    shutil.copyfileobj(packed, file)
                with suppress(InertiaError):  # an app's notes on the device are no table of numbers
                    yield entry.filename, open_table(copy)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InertiaError(f"the zip is damaged or locked ({error}); export it again") from None


def _chosen_columns(
    table: DataTable, name: str, columns: Columns, *, timed: bool
) -> tuple[Column | None, list[Column]]:
    """The time, if the log is to have one, and the rates about x, y and z."""
    if columns is not None:
        *times, x, y, z = _given_columns(table, columns, "txyz" if timed else "xyz")
        return times[0] if times else None, [x, y, z]
    time, rates = time_column(table), rate_columns(table)
    listed = column_list(table.columns)
    if not rates:
        raise InertiaError(f"no time and three rates of turn are named among {listed}; {_ASK}{_NO_TIME}")
    for column in rates:
        if not may_be_rate(column) or (is_other_sensor(PurePosixPath(name).name) and not is_rate(column)):
            raise InertiaError(
                f"by its name or the file's, {column} is no rate of turn and may be from another sensor; give the "
                f"gyroscope's log, or {_ASK}"
            )
    if timed and not time:
        raise InertiaError(
            f"no column of times is among {listed}; give the rows per second with `sample_rate=`, or {_ASK}"
        )
    if time and not timed:
        raise InertiaError(
            f"the log has its own times in {time}; leave out `sample_rate=`, or name only the rates with `columns=`"
        )
    return time, rates


def _refuse_counts(recording: Recording) -> None:
    """Rates that are too large by one factor are nearly the spin of a rounder body, so no fit can tell."""
    rates = np.degrees(np.abs(recording.omega).max(axis=1))
    if np.count_nonzero(rates > _FASTEST) >= FEWEST:  # fewer are a glitch, and no flight
        raise InertiaError(
            f"the rates reach {rates.max():,.0f}°/s, past the range of common gyroscopes; check `units=`, and if they "
            "are raw counts give the size of one count, as in `scale=0.061` for 16.4 counts per °/s, or give "
            "`scale=1` if it truly spun so fast"
        )


def _complete_rows(table: DataTable, chosen: Sequence[Column]) -> tuple[Floats, Ints, Ints, int]:
    """Their values, lines and places among all rows, and how many others there are.

    Loggers drop samples, and get switched off in mid-line.
    """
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
    return values[whole], lines[whole], np.flatnonzero(whole), cut + int(np.sum(~whole))


def _rate_size(column: Column) -> float:
    if size := rate_size(unit := unit_of(column)):
        return size
    if unit:
        raise InertiaError(f"{column} is in {quoted(unit)}, which is no rate of turn; give the gyroscope's log")
    raise InertiaError(
        f'{column} has no unit, so it may be degrees or radians; give `units="rad/s"` or `units="deg/s"`'
    )


def _times(table: DataTable, column: Column, values: Floats, lines: Ints, seconds: float | None) -> Floats:
    """In s. A date counts from its start."""
    if (back := np.diff(values) < 0).any():
        raise InertiaError(
            f"{table.row_word} {lines[back.argmax() + 1]}: the time goes back; sort the rows, or save each run in its "
            "own file"
        )
    seconds = seconds or _seconds(column, values)
    is_date = values[0] * seconds > 1e8
    return (values - is_date * values[0]) * seconds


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


def _given_columns(table: DataTable, columns: Sequence[str] | str, wanted: str) -> list[Column]:
    names = [str(name).strip().casefold() for name in (columns.split(",") if isinstance(columns, str) else columns)]
    titled = {text.casefold(): column for column in table.columns for text in (column.name, column.title) if text}
    roles = ["t" if name == "time" else name for name in names]
    if sorted(role for role in roles if role != "_") == [*wanted]:
        if all(name in titled for name in names):
            return [titled[names[roles.index(role)]] for role in wanted]
        if len(roles) <= len(table.columns):
            return [table.columns[roles.index(role)] for role in wanted]
    elif len({titled[name].index for name in names if name in titled}) == len(names) == len(wanted):
        return [titled[name] for name in names]
    raise InertiaError(
        f"`columns=` does not pick {len(wanted)} of {column_list(table.columns)}; {_ASK}{_NO_TIME}; "
        "write _ for a column to skip"
    )
