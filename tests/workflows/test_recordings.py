"""Gyroscope logs as apps and loggers save them."""

import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from inertia import InertiaError
from inertia.workflows.recordings import load_recording

TIMES = np.array([0, 0.01, 0.025, 0.03])
OMEGA = np.array([[1.5, -2.25, 3], [1.25, -2, 3.5], [1, -1.75, 4], [0.5, -1.5, 4.25]])
PHYPHOX = ['"Time (s)"', *(f'"Gyroscope {axis} (rad/s)"' for axis in "xyz"), '"Absolute (rad/s)"']


def text(header, *columns, separator=",", decimal=".", form=".9E"):
    rows = [[format(value, form).replace(".", decimal) for value in row] for row in np.column_stack(columns)]
    return "".join(separator.join(row) + "\n" for row in [header, *rows] if row)


def phyphox(**options):
    return text(PHYPHOX, TIMES, OMEGA, np.linalg.norm(OMEGA, axis=1), **options)


def sensor_logger(values=OMEGA):
    return text(["time,seconds_elapsed,z,y,x"], 1.7e18 + 1e9 * TIMES, TIMES, values[:, ::-1], form=".19g")


def saved(content, name="log.csv"):
    Path(name).write_text(content, encoding="utf-8")
    return name


def zipped(members):
    with zipfile.ZipFile("log.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return "log.zip"


def check(path, **options):
    recording = load_recording(path, **options)
    assert_allclose(recording.times, TIMES, atol=1e-6)
    assert_allclose(recording.omega, OMEGA)


@pytest.mark.parametrize(("separator", "decimal"), [",.", "\t.", ";.", "\t,", ";,"])
def test_phyphox_in_each_of_its_forms(separator, decimal):
    log = phyphox(separator=separator, decimal=decimal)
    check(saved(log))
    other = log.replace("Gyroscope", "Acceleration").replace("rad/s", "m/s^2")
    check(zipped({"Raw Data.csv": log, "Other.csv": other, "meta/device.csv": '"property","value"\n'}))


def test_sensor_logger_has_one_header_for_every_sensor():
    check(saved(sensor_logger(), "Gyroscope.csv"))
    others = dict.fromkeys(["Accelerometer.csv", "Gravity.csv", "GyroscopeUncalibrated.csv"], sensor_logger(OMEGA + 1))
    check(zipped(others | {"Gyroscope.csv": sensor_logger(), "Annotation.csv": ""}))
    with pytest.raises(InertiaError, match="another sensor"):
        load_recording(saved(sensor_logger(), "Accelerometer.csv"))


@given(
    st.sampled_from([("t (s)", 1), ("time_ms", 1e3), ("Zeit [µs]", 1e6), ("time", 1), ("millis", 1e3)]),
    st.sampled_from(["g{}", "gyro_{}", "ω{}", "{}", "Angular velocity {}", "gyr{}"]),
    st.sampled_from([(" (rad/s)", 1), (" [°/s]", 180 / np.pi), ("_dps", 180 / np.pi), (" (rpm)", 30 / np.pi)]),
    st.permutations(range(7)),
)
def test_columns_go_by_name_and_units_by_header(time, name, unit, order):
    titles = [time[0], *(name.format(axis) + unit[0] for axis in "xyz"), *(f"acc {axis} (g)" for axis in "xyz")]
    values = np.column_stack([TIMES * time[1], OMEGA * unit[1], OMEGA[::-1]])
    check(saved(text([titles[index] for index in order], values[:, order])))


def test_phyphox_exports_a_sheet_for_each_sensor():
    book, header = openpyxl.Workbook(), [title.strip('"') for title in PHYPHOX[:4]]
    sheets = {
        "Accelerometer": [[title.replace("rad/s", "m/s^2") for title in header], *np.c_[TIMES, -OMEGA].tolist()],
        "Gyroscope uncalibrated": [header, *np.c_[TIMES, OMEGA + 1].tolist()],
        "Raw Data": [header, *np.c_[TIMES, OMEGA].tolist()],
        "Metadata Time": [["event", "experiment time", "system time"], ["START", 0, 1.7e9], ["PAUSE", 5, 1.7e9 + 5]],
    }
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save("log.xlsx")
    check("log.xlsx")


@pytest.mark.parametrize("other", ["gyroscopeUncalibrated_{}", "gyro_raw_{} (rad/s)", "Gyroscope bias {} (rad/s)"])
def test_calibrated_rates_come_first(other):
    titles = ["t", *map(other.format, "xyz"), *map("gyroscope_{}".format, "xyz")]
    check(saved(text(titles, TIMES, OMEGA + 1, OMEGA)), units="rad/s")


def test_rates_that_are_marked_as_calibrated_come_before_plain_ones():
    titles = ["t", *map("gyro_{}".format, "xyz"), *map("gyro_{}_cal".format, "xyz")]
    check(saved(text(titles, TIMES, OMEGA + 1, OMEGA)), units="rad/s")


@pytest.mark.parametrize("units", [None, "rad/s"])
@pytest.mark.parametrize("title", ["accelerometer_{}", "userAcc{}", "{} (m/s²)", "g{} (g)", "rotationVector{}"])
def test_other_sensors_are_refused_whatever_the_units(title, units):
    with pytest.raises(InertiaError, match="another sensor"):
        load_recording(saved(text(["seconds_elapsed", *map(title.format, "XYZ")], TIMES, OMEGA)), units=units)


def test_raw_counts_at_a_fixed_rate():
    omega = np.tile(OMEGA, (4, 1)) * 5
    lines = text(["gx,gy,gz"], np.degrees(omega) * 16.4, form=".0f").splitlines()
    path = saved("\n".join([*lines[:3], "1,NaN,3", *lines[4:]]))
    with pytest.raises(InertiaError, match="sample_rate="):
        load_recording(path, units="deg/s")
    with pytest.raises(InertiaError, match=r"19,96.°/s.*scale="):
        load_recording(path, units="deg/s", sample_rate=200)
    recording = load_recording(path, units="deg/s", sample_rate=200, scale=1 / 16.4)
    assert_allclose(recording.times, np.delete(np.arange(16) / 200, 2))
    assert_allclose(recording.omega, np.delete(omega, 2, axis=0), atol=1e-3)
    assert len(load_recording(path, units="deg/s", sample_rate=200, scale=1).times) == 15


def test_a_sample_rate_replaces_the_times_only_if_the_rates_are_named():
    path = saved(text(["t,gx,gy,gz"], TIMES, OMEGA))
    with pytest.raises(InertiaError, match="its own times"):
        load_recording(path, units="rad/s", sample_rate=10)
    assert_allclose(load_recording(path, units="rad/s", sample_rate=10, columns="_,x,y,z").times, [0, 0.1, 0.2, 0.3])


def test_units_that_cannot_be_told_are_asked_for():
    path = saved(text(["time,gx,gy,gz"], 1000 * TIMES, np.degrees(OMEGA)))
    with pytest.raises(InertiaError, match="degrees or radians"):
        load_recording(path)
    with pytest.raises(InertiaError, match="unit of time"):
        load_recording(path, units="deg/s")
    check(path, units="ms,deg/s")


def test_a_date_in_milliseconds_counts_from_its_start():
    check(saved(text(["timestamp,x,y,z"], 1.7e12 + 1000 * TIMES, OMEGA, form=".15g")), units="rad/s")


@pytest.mark.parametrize("stem", ["ang_vel_", "angvel_", "rotrate_", "spin_"])
def test_a_rate_may_have_a_short_name(stem):
    check(saved(text([f"t,{stem}x,{stem}y,{stem}z"], TIMES, OMEGA)), units="rad/s")


def test_columns_may_be_given_by_place_or_title():
    check(saved(text([], OMEGA[:, ::-1], TIMES + 5, TIMES)), columns="z,y,x,_,t", units="rad/s")
    check(saved(text(["clock,p,q,r"], TIMES, OMEGA)), columns="clock,p,q,r", units="rad/s")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: saved(phyphox().replace("rad/s", "m/s^2")), "no rate of turn"),
        (lambda: saved(text(PHYPHOX[:4], TIMES[[0, 2, 1, 3]], OMEGA)), "line 4: the time goes back"),
        (lambda: saved("x,y,z\n1,2,3\n4,5,7\n"), "no column of times.*sample_rate"),
        (lambda: saved("t,p,q,r\n1,2,3,4\n4,5,7,9\n"), "no time and three rates"),
        (lambda: saved("PK nonsense", "log.zip"), "damaged"),
        (lambda: zipped({"Accelerometer.csv": sensor_logger()}), "no gyroscope"),
        (lambda: zipped({"a.csv": phyphox(), "b.csv": phyphox()}), "several logs"),
    ],
)
def test_refusals_name_the_file_and_the_cause(make, cause):
    with pytest.raises(InertiaError, match=rf"^log\.\w+: .*{cause}"):
        load_recording(make())


@pytest.mark.parametrize("gap", ["0.02,,,,", "0.02,1,NaN,3,4", ",1,2,3,4"])
@pytest.mark.parametrize("last", ["0.04,1.5", "0.04,1.5,2.5,3.5E-", "0.04,1.5,2.5,\n"])
def test_incomplete_rows_are_left_out_and_counted(gap, last):
    lines = phyphox().splitlines()
    path = saved("\n".join([*lines[:3], gap, *lines[3:], last]))
    check(path)
    assert load_recording(path).incomplete_rows == 2


def test_a_broken_row_among_the_others_is_still_refused():
    lines = phyphox().splitlines()
    with pytest.raises(InertiaError, match="line 4"):
        load_recording(saved("\n".join([*lines[:3], "0.02,1.5", *lines[3:]])))
