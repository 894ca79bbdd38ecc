import csv
import json
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from numpy.testing import assert_allclose

TABLE = "id,a,b,kind,step\n1,-2,0,=1+1,-1\n2,2,0,x,-1\n3,0,-1,x,5\n4,0,1,$y^$,5\n5,0,0,x,5\n"


@pytest.fixture
def run(cli):
    Path("t.csv").write_text(TABLE)
    return lambda *options: cli("pca", "t.csv", *options)


def test_labels_are_named_and_carried_into_the_scores(run):
    status, output, _ = run("--label", "Step", "--components", "75%", "-o", "s.csv")
    assert status == 0
    assert "loses 20% of the variance" in output
    assert "not analysed: 'id', 'kind', 'step'" in output
    header, *rows = csv.reader(Path("s.csv").read_text().splitlines())
    assert header == ["id", "kind", "step", "PC1"]
    assert rows[0][:3] == ["1", "'=1+1", "-1"]
    assert_allclose([float(row[3]) for row in rows], [-2, 2, 0, 0, 0])


def test_json_columns_weights_and_standardising(run):
    result = json.loads(run("--columns", "b,2", "--json")[1])
    assert (result["columns"], result["variances"], result["axes"]) == (["b", "a"], [2, 0.5], [[0, 1], [1, 0]])
    assert_allclose(json.loads(run("--columns", "a,b", "--standardize", "--json")[1])["variances"], [1, 1])
    weighted = json.loads(run("--weights", "id", "--label", "step", "--json")[1])
    assert_allclose(weighted["covariance"], np.cov([[-2, 2, 0, 0, 0], [0, 0, -1, 1, 0]], aweights=range(1, 6), ddof=0))


def test_an_array_with_a_class_column(cli):
    np.save("t.npy", [[7, -1, 0], [8, 1, 0]])
    assert cli("pca", "t.npy", "--label", "1", "-k", "1", "-o", "s.csv")[0] == 0
    assert Path("s.csv").read_text().split() == ["column", "1,PC1", "7,-1.0", "8,1.0"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--components", "9"], "at most 3"),
        (["--components", "150%"], "a count such as 3"),
        (["--label", "colour"], "no column is named 'colour'"),
        (["--label", "a,b,step"], "no column of numbers is left"),
        (["--label", "a", "--columns", "a,b"], "two roles"),
        (["--weights", "step"], "line 2: column 'step' is negative"),
        (["--columns", "kind"], "--label"),
        (["--missing", "zero"], "drop or mean"),
        (["--biplot"], "add --plot"),
        (["--biplot", "--3d", "--plot", "p.png"], "two dimensions"),
        (["-o", "t.csv"], "input file"),
        (["-o", "s.xlsx"], "in .csv"),
        (["--columns", "a,b", "--3d", "--plot", "p.png", "-o", "s.csv"], "needs as many components"),
    ],
)
def test_refusals(run, options, message):
    status, output, error = run(*options)
    assert (status, output) == (2, "")
    assert message in error
    assert [path.name for path in Path().iterdir()] == ["t.csv"]


@pytest.mark.parametrize(
    ("text", "words", "remedy"),
    [
        ("400,410,420\n.1,.5,.2\n.2,.3,.1\n.4,.4,.7\n", "line 1 runs in order", "a,b,c\n"),
        ("a,b,share\n1,2,5%\n2,1,6.5%\n5,5,3%\n", "column 'share' has amounts", ""),
    ],
)
def test_numeric_titles_and_percentages_are_not_misread(cli, text, words, remedy):
    Path("t.csv").write_text(text)
    status, _, error = cli("pca", "t.csv")
    assert (status, words in error) == (2, True)
    Path("t.csv").write_text(remedy + text)
    assert cli("pca", "t.csv", "--label", 3)[0] == 0


@pytest.mark.parametrize("name", ["t.csv", "decimals.csv", "t.xlsx", "t.npy", "t.parquet"])
def test_long_integers_keep_their_digits(cli, name):
    start, count = 1_700_000_000_000_000_000, 500
    rows = [(start + index, 0.5) for index in range(count)]
    if name == "t.xlsx":
        book = openpyxl.Workbook()
        for row in [("t", "v"), *((str(time), value) for time, value in rows)]:  # a spreadsheet's numbers are floats
            book.active.append(row)
        book.save(name)
    elif name == "t.npy":
        np.save(name, np.array(rows, [("t", "i8"), ("v", "f8")]))
    elif name == "t.parquet":
        parquet = pytest.importorskip("pyarrow.parquet")
        parquet.write_table(pytest.importorskip("pyarrow").table([*zip(*rows, strict=True)], ["t", "v"]), name)
    else:
        line = "{},0.5\n" if name == "t.csv" else "{},0;0,5\n"
        Path(name).write_text("".join(line.format(time) for time, _ in rows))
    result = json.loads(cli("pca", name, "--json", "-o", "s.csv")[1])
    assert_allclose(result["variances"][0], count * (count + 1) / 12)
    assert_allclose(result["mean"], [start + 249.5, 0.5], 1e-15)
    assert_allclose(np.loadtxt("s.csv", delimiter=",", skiprows=1)[:, 0], np.arange(count) - 249.5)


def test_long_integers_that_a_workbook_rounded_are_refused(cli):
    book = openpyxl.Workbook()
    for row in [("t", "v"), *((1_700_000_000_000_000_000 + index, index % 2) for index in range(500))]:
        book.active.append(row)
    book.save("t.xlsx")
    status, _, error = cli("pca", "t.xlsx")
    assert status and "column 't' varies only in its last digits" in error


ROWS = np.random.default_rng(0).normal(size=(6, 3)).round(2)


def analysed(cli, text, *options):
    Path("t.csv").write_text(text)
    status, output, error = cli("pca", "t.csv", "--json", *options)
    assert status == 0, error
    return json.loads(output)


def text_of(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


@pytest.mark.parametrize(
    ("title", "first", "role"),
    [
        ("Date", 20240201, "date"),
        ("sample_date", 45321.5, "date"),
        ("timestamp (ms)", 1_700_000_000_000, "date"),
        ("time", 1_700_000_000.25, "date"),
        ("Year", 2019, "date"),
        ("wine class", 1, "code"),
        ("SpeciesCode", 1.0, "code"),
        ("patient no", 101, "code"),
        ("reaction time", 412, "variable"),
        ("days_since_date", 3, "variable"),
        ("class size", 25, "variable"),
        ("cost_per_patient", 250, "variable"),
        ("target", 0.5, "variable"),
    ],
)
def test_every_column_has_its_role(cli, title, first, role):
    result = analysed(cli, f"a,b,c,{title}\n" + text_of([*row, first + i % 3] for i, row in enumerate(ROWS)))
    assert [entry["role"] for entry in result["roles"]] == ["variable"] * 3 + [role]
    assert len(result["mean"]) == 3 + (role == "variable")


@pytest.mark.parametrize(("header", "name"), [('"a" "b" "c"', '"{}0"'), ("a b c", "{}"), ("a b c", "car{}")])
def test_row_names_from_r_are_labels(cli, header, name):
    result = analysed(cli, header + "\n" + text_of(([name.format(i), *row] for i, row in enumerate(ROWS, 1)), " "))
    assert result["columns"] == ["a", "b", "c"]
    assert_allclose(result["covariance"], np.cov(ROWS.T))


@pytest.mark.parametrize("gap", ["", "NA", "nan", "?", "#N/A"])
@pytest.mark.parametrize("header", ["a,b,c\n", ""])
def test_gaps_are_refused_dropped_or_filled(cli, gap, header):
    text = header + text_of([[5, gap, gap], *ROWS, [gap, 1, gap]])
    Path("t.csv").write_text(text)
    status, _, error = cli("pca", "t.csv")
    assert status == 2 and "--missing drop" in error and "--missing mean" in error
    dropped, filled = (analysed(cli, text, "--missing", remedy) for remedy in ("drop", "mean"))
    assert_allclose(dropped["covariance"], np.cov(ROWS.T))
    a, b, c = (ROWS.sum(axis=0) + np.array([5, 1, 0])) / [7, 7, 6]
    assert_allclose(filled["covariance"], np.cov(np.array([[5, b, c], *ROWS, [a, 1, c]]).T))
    assert "dropped 2 of 8 rows" in str(dropped["notes"])
    assert "filled 4 missing values in 2 of 8 rows" in str(filled["notes"])


def test_a_first_row_of_gaps_is_no_header_and_a_late_column_is_no_label(cli):
    text = "a,b,c\nNA,NA,NA\n" + "1,2,\n3,1,\n" * 150 + text_of(ROWS)
    result = analysed(cli, text, "--missing", "drop")
    assert (result["columns"], result["incomplete_rows"]) == (["a", "b", "c"], 301)
    assert_allclose(result["covariance"], np.cov(ROWS.T))


def test_gaps_in_an_array_keep_labels_and_weights_in_step(cli):
    np.save("t.npy", [[7, -1, 1], [8, np.nan, 5], [9, 3, 3]])
    options = ["pca", "t.npy", "--label", "1", "--weights", "3", "-o", "s.csv", "--missing"]
    for remedy, scores in (("drop", [[7, -3], [9, 1]]), ("mean", [[7, -3], [8, 0], [9, 1]])):
        assert cli(*options, remedy)[0] == 0
        assert_allclose(np.loadtxt("s.csv", delimiter=",", skiprows=1), scores, atol=1e-14)


@pytest.mark.parametrize(("title", "names"), [("gene", "pqr"), ("wavelength", ["400", "410", "420"]), ("", "789")])
def test_samples_in_columns(cli, title, names):
    text = f"{title},S1,S2,S3,S4,S5,S6,length\n" + text_of([n, *row, 9] for n, row in zip(names, ROWS.T, strict=True))
    result = analysed(cli, text, "--transpose", "--label", "length", "-o", "s.csv")
    assert result["columns"] == list(names)
    assert_allclose(result["covariance"], np.cov(ROWS.T))
    assert [line[:3] for line in Path("s.csv").read_text().split()[1:3]] == ["S1,", "S2,"]


def test_a_column_that_dominates_by_its_scale_is_named(cli):
    text = "a,b,c\n" + text_of(ROWS * [1, 500, 1])
    assert "'b', whose numbers spread far more" in analysed(cli, text)["notes"][-1]
    assert "--standardize" not in str(analysed(cli, text, "--standardize")["notes"])
    assert "--standardize" not in str(analysed(cli, "a,b,c\n" + text_of(ROWS + 100 * ROWS[:, :1]))["notes"])
