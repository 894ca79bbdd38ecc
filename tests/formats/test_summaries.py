"""Rows of statistics are refused, and rows that only resemble them are read."""

import itertools
import statistics

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from inertia import InertiaError, load
from inertia.formats.tables import text as text_table
from inertia.workflows.table_pca.dataset import read_dataset
from tests.formats.samples import lines, write

HEADER = "leaf,a,b,c\n"
PLATE = "name,x,y,mass\na,0,0,1\nb,3,0,1\nc,0,3,4\n"


def samples(seed, count):
    return np.random.default_rng(seed).normal([28, 11, 8], [3, 1, 0.5], (count, 3)).round(2)


def below(data, *functions):
    return lines("?,{:.3f},{:.3f},{:.3f}", [[function(column) for column in data.T.tolist()] for function in functions])


@given(
    seed=st.integers(0, 999),
    count=st.integers(4, 40),
    function=st.sampled_from([sum, statistics.stdev, statistics.pstdev, statistics.variance]),
)
def test_a_statistic_is_refused_whatever_its_label(seed, count, function, tmp_path_factory):
    data, folder = samples(seed, count), tmp_path_factory.mktemp("tables")
    text = HEADER + lines("oak,{},{},{}", data)
    assert_array_equal(read_dataset(write(folder, "a.csv", text)).values, data)
    with pytest.raises(InertiaError, match=f"line {count + 3} holds the"):
        read_dataset(write(folder, "b.csv", text + below(data, min, function, max)))


def test_a_long_table_is_summed_across_its_chunks(tmp_path, monkeypatch):
    monkeypatch.setattr(text_table, "CHUNK_CHARACTERS", 5000)
    data = samples(0, 2500)
    with pytest.raises(InertiaError, match="line 2502 holds the sum"):
        read_dataset(write(tmp_path, "a.csv", HEADER + lines("oak,{},{},{}", data) + below(data, sum)))


@pytest.mark.parametrize("count", [8, 2500])
def test_a_centre_with_the_total_mass_or_a_named_extreme_is_refused(count, tmp_path):
    data = samples(1, count)
    text, total = "name,x,y,mass\n" + lines("p,{},{},{}", data), data[:, 2].sum()
    for label, row, statistic in [
        ("?", [*np.average(data[:, :2], axis=0, weights=data[:, 2]), total], "centre and total"),
        ("?", [*data[:, :2].mean(axis=0), total], "centre and total"),
        ("Min", data.min(axis=0), "minimum"),
        ("maximum", data.max(axis=0), "maximum"),
    ]:
        with pytest.raises(InertiaError, match=f"line {count + 2} holds the {statistic}"):
            load(write(tmp_path, "a.csv", text + lines(label + ",{:.3f},{:.3f},{:.3f}", [row])))


def test_rounded_statistics_give_each_other_away(tmp_path):
    text = "leaf,a,b\nr,1.6,0.6\nr,0.9,1\nr,0.1,1.8\nr,0.9,2.2\nr,0,1.2\nr,0.2,0.6\n"
    with pytest.raises(InertiaError, match="line 9 holds the standard deviation"):
        read_dataset(write(tmp_path, "a.csv", text + "?,0.6,1.2\n?,0.6,0.7\n"))


def test_minutes_are_no_minimum(tmp_path):
    text = "gene,5 min,10min,end (min)\n" + lines("g,{},{},{}", samples(0, 5))
    assert read_dataset(write(tmp_path, "a.csv", text), transpose=True).values.shape == (3, 5)


def test_a_column_of_statistics_is_no_sample(tmp_path):
    data = samples(0, 6)
    rows = np.vstack([data, data.std(axis=0).round(3)]).T
    with pytest.raises(InertiaError, match="sample 7 holds the standard deviation"):
        read_dataset(write(tmp_path, "a.csv", "gene,a,b,c,d,e,f,g\n" + lines("g" + ",{}" * 7, rows)), transpose=True)


@pytest.mark.parametrize("last", ["d,1,1,2", "center of plate,1,1,7", "Average Joe,5,5,1", "Max,5,5,6", "d,3,3,4"])
def test_a_label_or_a_place_alone_makes_no_summary(last, tmp_path):
    assert load(write(tmp_path, "a.csv", PLATE + last)).mass == 6 + int(last[-1])


@pytest.mark.parametrize("last", ["centroid,1,1,2", "centre of mass,0.5,2,6", "Mittelwert,1,1,2\nd,7,7,7"])
def test_together_they_do(last, tmp_path):
    with pytest.raises(InertiaError, match="line 5 holds the"):
        load(write(tmp_path, "a.csv", PLATE + last))


def test_an_index_may_come_last(tmp_path):
    assert read_dataset(write(tmp_path, "a.csv", "b,a,\n1.5,2,0\n7,1,1\n3,9,4\n")).names == ("b", "a")


@pytest.mark.parametrize("label", ["Mean", "Average", "Center", "CG"])
def test_a_mean_needs_both_its_label_and_its_values(label, tmp_path):
    data = samples(2, 12)
    text = "name,kind,x,y,mass\n" + "".join(f"p,{'uv'[n % 2]},{x},{y},{m}\n" for n, (x, y, m) in enumerate(data))
    assert load(write(tmp_path, "a.csv", text + label + ",u,9,9,9")).mass == pytest.approx(data[:, 2].sum() + 9)
    for rows in (data, data[:5], data[7:], data[::2]):
        weighted = np.average(rows[:, :2], axis=0, weights=rows[:, 2])
        for row in (rows.mean(axis=0), [*weighted, rows[:, 2].mean()], [*weighted, rows[:, 2].sum()]):
            with pytest.raises(InertiaError, match="line 14 holds the"):
                load(write(tmp_path, "a.csv", text + lines(label + ",u,{:.3f},{:.3f},{:.3f}", [row])))


def test_means_that_recur_or_cannot_be_checked_are_refused(tmp_path):
    with pytest.raises(InertiaError, match="line 4 holds the mean"):
        load(write(tmp_path, "a.csv", "n,x,y\na,1,2\nb,3,8\nMean,2,5\nc,10,0\nd,20,4\nMean,15,2\n"))
    with pytest.raises(InertiaError, match="line 2 is labelled as a mean"):
        read_dataset(write(tmp_path, "a.csv", HEADER + "Mean,9,9,9\n" + lines("oak,{},{},{}", samples(0, 1001))))


def test_a_sample_may_be_called_mean(tmp_path):
    text = "gene,a,b,Mean\ng,1,3,2\nh,10,20,15\ni,4,8,"
    assert read_dataset(write(tmp_path, "a.csv", text + "40"), transpose=True).values.shape == (3, 3)
    with pytest.raises(InertiaError, match="sample 3 holds the mean"):
        read_dataset(write(tmp_path, "a.csv", text + "6"), transpose=True)


@pytest.mark.parametrize("name", ["a.npy", "a.parquet"])
def test_binary_tables_are_checked_too(name, tmp_path):
    data = samples(3, 20)
    rows = np.vstack([data, data.std(axis=0)])
    np.save(tmp_path / "a.npy", rows)
    if name == "a.parquet":
        pytest.importorskip("pyarrow")
        pytest.importorskip("pandas").DataFrame(rows, columns=list("abc")).to_parquet(tmp_path / name)
    with pytest.raises(InertiaError, match="row 21 holds the standard deviation"):
        read_dataset(tmp_path / name)


@pytest.mark.parametrize(
    "points",
    [
        list(itertools.product([-1, 1], repeat=3)),  # the last is the deviation of the others
        [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]],  # in these it is their sum
        [[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 1]],
        [[step] * 3 for step in range(4)],
        list(itertools.product([-1, 0, 1], repeat=3)),
    ],
)
def test_points_that_were_placed_by_design_are_no_statistics(points, tmp_path):
    positions = np.multiply(points, [1.77, 2.33, 1.9]).round(2)
    path = write(tmp_path, "points.csv", "x,y,z\n" + lines("{},{},{}", positions.tolist()))
    assert_array_equal(load(path).positions, positions)
