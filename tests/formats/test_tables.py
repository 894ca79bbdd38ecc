import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from inertia import InertiaError, load
from inertia.formats.tables import text as text_table
from inertia.formats.tables.opening import open_table
from tests.formats.samples import POINTS, lines, npy, table, write, xlsx

CSV = "x,y,z,mass\n" + table()
SPACED = table("{:g} {:g} {:g} {:g}")
SHEET = [["x", "y", "z", "Mass"], *POINTS.tolist()]

NUMBERED = np.column_stack([range(1, 5), POINTS])
SCAN = table("{} {} {} 0 90 255 0.6 0 0.8")

SAME_POINTS = {
    "r_numbers.txt": '"x" "y" "z" "m"\n' + lines('"{:g}7" {} {} {} {}', NUMBERED),
    "r_label_first.tsv": '"ball"\t"x"\t"y"\t"z"\t"m"\n' + lines('"{:g}"\t"a"\t{}\t{}\t{}\t{}', NUMBERED),
    "r_unquoted.txt": "x y z m\n" + lines("{:g} {} {} {} {}", NUMBERED),
    "r_margin.csv": "x,y,z,m,\n" + lines("{:g},{},{},{},{},", NUMBERED),
    "weighed_scan.txt": "//X Y Z R G B Mass\n4\n" + table("{} {} {} 1 2 3 {}"),
    "plain.csv": CSV,
    "reordered.csv": "Name, Mass, Z, pos_x, Y coordinate\n" + table("ball 7, {3}, {2}, {0}, {1}"),
    "european.csv": "\ufeff" + CSV.replace(",", ";").replace(".", ",").replace("\n", "\r\n") + ";;;\r\n",
    "quoted_commas.csv": "x,y,z,m\n" + table('"{}","{}","{}","{}"').replace(".", ","),
    "spaced_commas.txt": "x y z m\n" + SPACED.replace(".", ","),
    "title.csv": "Lab 4: masses,,,\nRun,3,,\n,,,\n" + CSV.replace("\n0,", "\n\n,,,\n0,") + "\nMeasured by hand,,,\n",
    "dated.csv": "2024-03-12 14:30\n" + CSV + "Saved: 12.03.2024 14:35\n",
    "title.txt": "Lab 4\n\nx   y   z   m\n--- --- --- ---\n" + SPACED,
    "savetxt.txt": "# made today\n# x y z m\n" + table("{:.18e} {:.18e} {:.18e} {:.18e}"),
    "savetxt.csv": "# x y z m\n" + table(),
    "typed_header.txt": "x y z m\n" + table(),
    "long_names.csv": "X position,Y position,Z position,Mass of ball\n" + table(),
    "comment.csv": CSV + "# 9,9,9,9\n",
    "utf16.tsv": CSV.replace(",", "\t").encode("utf-16"),
    "aligned.tsv": "x\t\ty\tz\tm\n" + SPACED.replace(" ", "\t").replace("\t", "\t\t", 1),
    "pandas.csv": ",x,y,z,m\n" + lines("{:g},{},{},{},{}", np.column_stack([range(4), POINTS])),
    "r.txt": '"x" "y" "z" "m"\n' + table('"a b" {} {} {} {}'),
    "numbered.csv": "#,x,y,z,m\n" + table("#1,{},{},{},{}"),
    "two_line_label.csv": "x,y,z,m,note\n" + table('{},{},{},{},"one,\n# two"'),
    "margins.csv": ",,,,,\n,x,y,z,m,\n" + table(",{},{},{},{},"),
    "minus.csv": CSV.replace("-", "−"),
    "fortran.dat": "x y z m\n" + table("{:E} {:E} {:E} {:E}").replace("E", "D"),
    "markdown.txt": "| x | y | z | m |\n|---|---|---|---|\n" + table("| {} | {} | {} | {} |"),
    "velocities.csv": "x,y,z,m,vx\n" + table("{},{},{},{},n/a").replace("n/a", "1", 1),
    "book.xlsx": xlsx(about=[["Read me"]], data=[["Four masses"], [], *([None, *row] for row in SHEET)]),
    "records.npy": npy(np.rec.fromarrays(POINTS.T[::-1], names="mass,z,y,x")),
}

REFUSED = {
    "cut_scan.txt": ("//X Y Z R G B Nx Ny Nz\n5\n" + SCAN, "count of 5 rows, but 4 follow"),
    "cut_bare_scan.txt": ("5\n" + SCAN, "count of 5 rows, but 4 follow"),
    "velocities.txt": ("4\n" + table("{} {} {} 1 2 3"), "no header"),
    "radius.csv": (CSV.replace("mass", "r"), "'r' may give the masses"),
    "shifted.csv": ("x,y,z,m,\n" + table("7,{},{},{},{},"), "line 2 has 6 cells"),
    "gap.csv": (CSV.replace("0,1.25", "0,"), "line 3: column 'y' is empty"),
    "first_gap.csv": ("1,,3\n4,5,6\n7,8,8\n", "line 1: column 2 is empty"),
    "first_word.csv": ("one,2,3\n4,5,6\n7,8,8\n", "line 1: column 1 has 'one'"),
    "first_word.txt": ("one 2 3\n4 5 6\n7 8 8\n", "line 1: column 1 has 'one'"),
    "first_short.txt": ("1 2\n4 5 6\n7 8 8\n", "line 1 has 2 cells"),
    "words_first.csv": (CSV.replace("mass\n", "mass\n?,?,?,?\n"), "line 2"),
    "nan.csv": (CSV.replace("0.75", "NaN"), "line 5.*finite"),
    "excel_error.csv": (CSV.replace("0.75", "#N/A"), "line 5.*#N/A"),
    "negative.csv": (CSV + "\n1,1,1,-2\n", "line 7.*negative"),
    "short.csv": (CSV + "1,2,3\n", "line 6 has 3 cells"),
    "long.csv": (CSV + "1,2,3,4,5\n", "line 6 has 5 cells"),
    "comma_twice.csv": ("x,y,z,m\n1,5,2,3,4\n2,5,2,3,1\n", "line 2 has 5 cells"),
    "open_quote.csv": ("n,x,y,m\n" + 'a,1,2,3\n"b,2,2,3\nc,3,2,3\n', "line 3.*quotation"),
    "only_label.csv": ("n,x,y,m\na,1,2,3\nb,2,2,3\nc,,,\n", "line 4.*empty"),
    "unit_in_cell.csv": ("1,2,3 kg\n4,5,6 kg\n", "units in the header"),
    "thousands.csv": ('x,y,m\n"1,234",2,3\n4,5,6\n', "line 2.*'1,234'.*ambiguous"),
    "german.csv": ("x;y;m\n1.250;2;3\n950;5;6\n", "line 2.*ambiguous"),
    "two_marks.csv": ("x;y;m\n1.5;2.5;3\n4,5;5;6\n", "line 3.*decimal mark"),
    "bare.csv": (table(), "columns"),
    "bare.npy": (npy(POINTS), "columns"),
    "prose_header.txt": ("# the columns are x, y and mass\n1 2 3\n4 5 7\n", "may be the mass"),
    "unnamed_last.txt": ("ball x y\nA 1 2 3\nB 4 5 7\n", "line 2 has 4 cells"),
    "weight.csv": (CSV.replace("mass", "weight"), "'weight' may give the masses"),
    "unknown.csv": (CSV.replace("mass", "q"), "'q' may give the masses"),
    "unnamed.csv": (CSV.replace("mass", ""), "column 4 may give the masses"),
    "height.csv": (CSV.replace("z", "height"), "'height' may be it"),
    "two_masses.csv": (CSV.replace("z", "m"), "both be the mass"),
    "newtons.csv": (CSV.replace("mass", "mass (N)"), "not a known unit of mass"),
    "half_units.csv": (CSV.replace("x", "x (cm)"), "'y' has no unit"),
    "totals.csv": ("n,x,y,z,m\n" + table("a,{},{},{},{}") + "Total,0,0,0,6.75\n", "line 6.*totals"),
    "bare_totals.csv": (CSV + "1.75,2.25,3.25,6.75\n", "line 6.*totals"),
    "odd_last.csv": (CSV + "ball e;5;0;0;100\n", "line 6 has 1 cell.*one separator"),
    "odd_first.csv": ("1;2;3\n4,5,6\n7,8,8\n9,1,1\n", "line 1 looks like data"),
    "checked.txt": ("1 2 3,checked\n4 5 7,checked\n", "'3,checked'"),
    "two_tables.csv": (CSV + "\nSecond body\n" + table(), "line 7"),
    "transposed.csv": ("x,1,2,3\ny,4,5,6\nz,7,8,8\n", "transpose"),
    "units_by_row.csv": ("x,y,m,unit\n1,2,300,g\n3,4,2,kg\n", "different units"),
    "atoms.csv": ("O,0,0,0\nH,0,1,1\nH,0,-1,1\n", "atoms"),
    "pandas_bare.csv": ("0,1,2\n1.5,2.5,3.0\n2.0,1.0,0.5\n", "line 1 is ambiguous"),
    "header_only.csv": ("x,y,z\n", "no rows"),
    "sheets.xlsx": (xlsx(one=SHEET, two=SHEET), "several sheets.*'one', 'two'"),
    "formulas.xlsx": (xlsx(one=[*SHEET, ["=1", "=2", "=3", "=4"]]), "row 6 has formulas"),
    "cut.xlsx": (xlsx(one=SHEET)[:900], "damaged"),
    "pickle.npy": (npy(np.array([[1, 2, None]])), "pickled"),
    "cut.npy": (npy(POINTS)[:-8], "truncated"),
    "nan.npy": (npy(np.array([[1, 2], [3, np.nan]])), "row 2: column 2"),
}


def assert_holds(body, points):
    assert_allclose(np.column_stack([body.positions, body.masses]), points, rtol=1e-15)


@pytest.mark.parametrize("name", SAME_POINTS)
@pytest.mark.parametrize("chunk", [7, 1 << 20])
def test_tables_as_people_save_them(name, chunk, tmp_path, monkeypatch):
    monkeypatch.setattr(text_table, "CHUNK_CHARACTERS", chunk)
    assert_holds(load(write(tmp_path, name, SAME_POINTS[name])), POINTS)


@pytest.mark.parametrize("name", REFUSED)
def test_doubt_gets_a_message(name, tmp_path):
    content, cause = REFUSED[name]
    with pytest.raises(InertiaError, match=f"{name}: .*{cause}"):
        load(write(tmp_path, name, content))


@pytest.mark.parametrize(
    "text",
    [
        "//X Y Z R G B Nx Ny Nz\n4\n" + SCAN,
        ("//X Y Z Roughness G B Nx Ny Nz\n" + SCAN).replace(" ", ";"),
        "x y z red green blue normal_x normal_y normal_z\n" + SCAN,
        "4\n" + SCAN,
        "M,Z,Y,//X\n" + table("{3},{2},{1},{0}"),
        "z,y,x,\n" + lines("{3},{2},{1},{0:g}", NUMBERED - [1, 0, 0, 0, 0]),
        "x,y,z,Intensity\n" + table(),
    ],
)
def test_what_a_scanner_adds_is_no_mass(text, tmp_path):
    assert_holds(load(write(tmp_path, "scan.txt", text)), np.column_stack([POINTS[:, :3], np.ones(4)]))


def test_hidden_sheets_are_not_read(tmp_path):
    path = write(tmp_path, "book.xlsx", xlsx(old=SHEET[:3], about=[["Read me"]], new=SHEET))
    book = openpyxl.load_workbook(path)
    book.active, book["old"].sheet_state = 1, "hidden"
    book.save(path)
    assert_holds(load(path), POINTS)
    book["new"].sheet_state = "veryHidden"
    book.save(path)
    with pytest.raises(InertiaError, match="only the hidden sheet"):
        load(path)


@pytest.mark.parametrize(
    ("header", "units", "scales"),
    [
        ("x (cm),y [cm],z/cm,mass_g", None, [0.01, 0.01, 0.01, 0.001]),
        ("x in mm,y (m),z (in),Weight (lb)", None, [0.001, 1, 0.0254, 0.45359237]),
        ("x,y,z,m\ncm,cm,cm,g", None, [0.01, 0.01, 0.01, 0.001]),
        ("x (cm),y (cm),z (cm),m (g)", "mm", [0.001] * 4),
        ("x (cm),y (cm),z (cm),m (g)", "m,kg", [1] * 4),
        ("x,y,z,m", "cm", [0.01, 0.01, 0.01, 1]),
    ],
)
def test_units(header, units, scales, tmp_path):
    body = load(write(tmp_path, "units.csv", f"{header}\n{table()}"), units=units)
    assert_holds(body, POINTS * scales)
    assert (body.units.length, body.units.mass) == ("m", "kg")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(("unit", "metres"), [("µm", 1e-6), ("Å", 1e-10)])
def test_encodings(encoding, unit, metres, tmp_path):
    text = f"x ({unit}) y ({unit}) z ({unit}) m (kg)\n{SPACED}"
    assert_holds(load(write(tmp_path, "points.txt", text.encode(encoding))), POINTS * [metres, metres, metres, 1])


def test_thousands_are_read_where_the_file_shows_its_decimal_mark(tmp_path):
    for text in ('x,y\n"1,234",0.5\n"2,000.5",1\n', "x;y\n1.234;0,5\n2.000,5;1\n", "x;y\n1 234;0,5\n2 000,5;1\n"):
        assert_array_equal(load(write(tmp_path, "large.csv", text)).positions[:, 0], [1234, 2000.5])


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        (table("{3},{0},{1},{2}"), ["mass", "x", "y", "z"]),
        (table("a,{},{},{},7,{}"), "x,y,z,_,m"),
        (table("a,{},{},{},{}"), "label x y z mass"),
        ("w,a,b,c\n" + table("{3},{0},{1},{2}"), "a,b,c,w"),
        ("w,a,b,c\n" + table("{3},{0},{1},{2}"), "mass,x,y,z"),
        ("weight,x,y,z\n" + table("{3},{0},{1},{2}"), "x,y,z,weight"),
        ("m,x,y,z\n" + table("{3},{0},{1},{2}"), "x,y,z,mass"),
    ],
)
def test_columns(content, columns, tmp_path):
    assert_holds(load(write(tmp_path, "points.csv", content), columns=columns), POINTS)


def test_columns_that_contradict_the_header_are_refused(tmp_path):
    with pytest.raises(InertiaError, match="'x' would be read as y"):
        load(write(tmp_path, "points.csv", "weight,x,y,z\n" + table()), columns="x,y,z,mass")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"density": 3}, "no volume"),
        ({"model": "shell"}, "needs a mesh"),
        ({"model": "hull"}, "ignore the masses"),
        ({"columns": "x,y,z,mas"}, "'mas'"),
        ({"columns": "x,x,y"}, "twice"),
        ({"columns": [0, 1, 2]}, "takes names"),
    ],
)
def test_options_are_refused_not_ignored(options, cause, tmp_path):
    with pytest.raises(InertiaError, match=cause):
        load(write(tmp_path, "points.csv", CSV), **options)


def test_notes_say_how_it_was_read(tmp_path):
    notes = " ".join(load(write(tmp_path, "bare.txt", "Lab four\n" + table("p {} {}"))).notes)
    for fact in ("'Lab four'", "columns 2, 3 were read as x, y", "z = 0", "not used: 1", "each is 1"):
        assert fact in notes


def test_total_mass_and_arrays(tmp_path):
    body = load(write(tmp_path, "points.npy", npy(np.asfortranarray(POINTS))), columns="x,y,z,m", mass=13.5)
    assert_holds(body, POINTS * [1, 1, 1, 2])


def test_a_wide_table_with_numbers_for_titles(tmp_path):
    values = np.random.default_rng(0).normal(size=(3, 5000))
    rows = [["sample", *range(400, 5400)], *([f"s{index}", *row] for index, row in enumerate(values.tolist()))]
    wide = open_table(write(tmp_path, "spectra.csv", "\n".join(",".join(map(str, row)) for row in rows)))
    read = wide.read(wide.numeric_columns, wide.label_columns)
    assert_array_equal(read.values, values)
    assert (wide.columns[1].name, read.labels.ravel().tolist()) == ("400", ["s0", "s1", "s2"])


@given(
    st.lists(st.tuples(*[st.floats(-1e6, 1e6)] * 2, st.booleans()), min_size=1, max_size=3),
    st.sampled_from([(",", "."), (";", ","), (";", "."), ("\t", ","), (" ", "."), ("|", ".")]),
    st.booleans(),
)
def test_values_and_lines_survive_any_dialect(tmp_path_factory, rows, dialect, labelled):
    delimiter, decimal = dialect
    text, expected = delimiter.join(["id"] * labelled + ["x", "y"]) + "\n", []
    for x, y, gap in rows:
        text += "\n" * gap + delimiter.join(["p"] * labelled + [f"{x:.17e}", f"{y:.17e}"]).replace(".", decimal) + "\n"
        expected.append(text.count("\n"))
    found = open_table(write(tmp_path_factory.getbasetemp(), "dialect.csv", text))
    values, places, _ = found.read(found.numeric_columns)
    assert (values.tolist(), places.tolist()) == ([[x, y] for x, y, _ in rows], expected)


def test_errors_far_down_a_file_give_their_line(tmp_path, monkeypatch):
    monkeypatch.setattr(text_table, "CHUNK_CHARACTERS", 1000)
    with pytest.raises(InertiaError, match="line 2002: column 'z'"):
        load(write(tmp_path, "long.csv", "x,y,z,m\n" + (table() + "\n") * 400 + "1,2,three,4\n"))


def test_a_utf8_minus_sign_in_a_short_table(tmp_path):
    (tmp_path / "pair.csv").write_text("x,y\n5.1,−2.9\n4.9,3\n", encoding="utf-8")
    assert load(tmp_path / "pair.csv").positions[0].tolist() == [5.1, -2.9, 0]
