"""Ordinary files in which one thing looks like another."""

import numpy as np
import pandas as pd
import pytest
import trimesh
from matplotlib.figure import Figure
from numpy.testing import assert_allclose
from scipy.spatial.transform import RigidTransform, Rotation

from inertia import InertiaError, load, pca, write_moved
from inertia.plot import plot_biplot
from inertia.workflows.table_pca.dataset import read_dataset
from tests.formats.samples import WATER, write

VALUES = np.random.default_rng(0).normal(2000, 500, (12, 4)).round(1)
NAMES = list("ABCDEFGHIJKL")
TURN = RigidTransform.from_rotation(Rotation.from_rotvec([0.3, -1.1, 0.7]))
WATER_AT = np.array([[0, 0, 0.1173], [0, 0.7572, -0.4692], [0, -0.7572, -0.4692]])


def rows(*columns):
    return "".join(" ".join(map(str, row)) + "\n" for row in zip(*columns, strict=True))


def xyz(labels, positions, *after):
    return f"{len(labels)}\na comment\n" + rows(labels, *np.transpose(positions), *after)


def dataset(frame, tmp_path, **options):
    frame.to_csv(tmp_path / "table.csv", **options)
    return read_dataset(tmp_path / "table.csv")


@pytest.mark.parametrize("years", [range(2015, 2019), range(2020, 2000, -5), range(1999, 2002)])
@pytest.mark.parametrize(
    "options", [{"index_label": "country"}, {"index": False}, {"index_label": False, "sep": " ", "quoting": 2}]
)
@pytest.mark.parametrize("title", [int, str])
def test_a_header_of_years_is_no_sample(years, options, title, tmp_path):
    frame = pd.DataFrame(VALUES[:, : len(years)], NAMES, map(title, years))
    found = dataset(frame, tmp_path, **options)
    assert found.names == tuple(map(str, years))
    assert_allclose(found.values, frame)


@pytest.mark.parametrize("titles", [[1990, 2000, 2005, 2019], [2010, 2020], [1, 2, 3, 4, 5]])
def test_other_runs_after_a_label_are_ambiguous_and_the_remedy_works(titles, tmp_path):
    frame = pd.DataFrame(np.tile(VALUES, 2)[:, : len(titles)], NAMES, titles)
    with pytest.raises(InertiaError, match="may be a header"):
        dataset(frame, tmp_path, index_label="city")
    assert_allclose(dataset(frame, tmp_path, index_label="id").values, frame)


def test_uneven_years_with_no_label_are_ambiguous(tmp_path):
    with pytest.raises(InertiaError, match="may be a header"):
        dataset(pd.DataFrame(VALUES, columns=[1990, 2000, 2005, 2019]), tmp_path, index=False)


def test_rows_of_years_are_all_data(tmp_path):
    years = 1990 + np.arange(12)[:, None] + np.arange(4)
    assert_allclose(dataset(pd.DataFrame(years, NAMES), tmp_path, header=False).values, years)


@pytest.mark.parametrize("levels", [[[2020, 2021], range(6)], [["u", "v"], range(6)], [[1, 2], [0.5, 1.5], range(3)]])
@pytest.mark.parametrize("titles", [list("abcd"), range(4)])
def test_the_levels_of_an_index_are_labels(levels, titles, tmp_path):
    found = dataset(pd.DataFrame(VALUES, pd.MultiIndex.from_product(levels), titles), tmp_path)
    assert found.names == tuple(map(str, titles))
    assert_allclose(found.values, VALUES)


@pytest.mark.parametrize("keys", [["g"], ["g", "h"]])
def test_two_rows_of_titles(keys, tmp_path):
    frame = pd.DataFrame({"g": np.arange(12) // 2, "h": 7, "a": VALUES[:, 0], "b": VALUES[:, 1]})
    summary = frame.groupby(keys)[["a", "b"]].agg(["min", "max"])
    found = dataset(summary, tmp_path)
    assert found.names == ("a min", "a max", "b min", "b max")
    assert_allclose(found.values, summary)


def test_an_index_and_a_trailing_separator(tmp_path):
    assert read_dataset(write(tmp_path, "t.csv", ",,a,b,\n7,0,5.5,3,\n7,1,4,8,\n")).names == ("a", "b")


def test_points_in_a_workbooks_text_may_be_thousands(tmp_path):
    pd.DataFrame({"a": ["6.477", 604, "1.250"], "b": [1, 2, 4]}).to_excel(tmp_path / "t.xlsx", index=False)
    with pytest.raises(InertiaError, match="decimals or thousands"):
        read_dataset(tmp_path / "t.xlsx")


def test_two_rows_under_a_short_header(tmp_path):
    assert read_dataset(write(tmp_path, "r.csv", "a,b\n1,5.5,3\n2,4,8\n")).values.tolist() == [[5.5, 3], [4, 8]]
    with pytest.raises(InertiaError, match="a header with no cell for the row names"):
        read_dataset(write(tmp_path, "r.txt", "a b\n1 5.5 3\n2 4 8\n"))


def test_wells_are_no_powers_of_ten(tmp_path):
    frame = pd.DataFrame({"a": VALUES[:4, 0], "b": VALUES[:4, 1], "spot": ["2D1", "3E2", "1D12", "1E1"]})
    assert dataset(frame, tmp_path, index=False).names == ("a", "b")
    with pytest.raises(InertiaError, match="ids or powers of ten"):
        dataset(frame.assign(spot=["2E1", "3E2", "1E3", "1E1"]), tmp_path, index=False)
    assert read_dataset(tmp_path / "table.csv", columns=["a,spot"]).values[:, 1].tolist() == [20, 300, 1000, 10]


@pytest.mark.parametrize(
    ("title", "role"), [("cpu_time", "variable"), ("time (ns)", "variable"), ("pickup_time", "date")]
)
def test_durations_are_no_dates(title, role, tmp_path):
    frame = pd.DataFrame({"a": VALUES[:, 0], title: 1_500_000_000 + (1e4 * VALUES[:, 1]).astype(int)})
    assert dict(dataset(frame, tmp_path, index=False).roles)[title] == role


@pytest.mark.parametrize("suffix", [".npy", ".parquet"])
@pytest.mark.parametrize(("start", "role"), [(1_700_000_000, "date"), (1.7e18, "date"), (0.5, "variable")])
def test_timestamps_in_binary_tables(suffix, start, role, tmp_path):
    frame, path = pd.DataFrame({"time": start + np.arange(12), "a": VALUES[:, 0]}), tmp_path / f"log{suffix}"
    np.save(path, frame.to_records(index=False)) if suffix == ".npy" else frame.to_parquet(path)
    assert dict(read_dataset(path).roles)["time"] == role


@pytest.mark.parametrize("header", ["//X Y Z M\n", "//x y z m\n"])
def test_a_scalar_field_is_no_mass(header, tmp_path):
    assert load(write(tmp_path, "scan.asc", header + rows(*VALUES.T))).mass == 12


@pytest.mark.parametrize("first", [0, 1])
def test_faces_before_vertices(first, tmp_path):
    ball = trimesh.creation.icosphere(1)
    with pytest.raises(InertiaError, match="first rows seem to be faces"):
        load(write(tmp_path, "ball.txt", rows(*(ball.faces + first).T) + rows(*ball.vertices.T)))


def test_nuclear_charges_are_passed_over_and_kept(tmp_path):
    source = write(tmp_path, "water.xyz", xyz(["O 8.0", "H 1.0", "H 1.0"], WATER_AT))
    assert_allclose(load(source).positions, WATER_AT * 1e-10)
    write_moved(source, tmp_path / "out.xyz", TURN)
    written = np.loadtxt(tmp_path / "out.xyz", skiprows=2, usecols=range(1, 5))
    assert_allclose(written, np.column_stack([[8, 1, 1], TURN.apply(WATER_AT)]))


def test_partial_charges_before_or_after_the_position(tmp_path):
    after = write(tmp_path, "after.xyz", xyz("OHH", WATER_AT, [-0.8, 0.4, 0.4]))
    assert_allclose(load(after).positions, WATER_AT * 1e-10)
    with pytest.raises(InertiaError, match="a charge or a mass, and not x"):
        load(write(tmp_path, "before.xyz", xyz(["O -0.8", "H 0.4", "H 0.4"], WATER_AT)))


@pytest.mark.parametrize("types", ["344", "133"])
def test_types_that_the_bonds_rule_out_as_elements(types, tmp_path):
    with pytest.raises(InertiaError, match="bonds are too short"):
        load(write(tmp_path, "water.xyz", xyz(types, WATER_AT)))


@pytest.mark.parametrize(("number", "length", "formula"), [("7", 1.098, "N2"), ("24", 1.679, "Cr2")])
def test_the_shortest_real_bonds_load(number, length, formula, tmp_path):
    assert load(write(tmp_path, "pair.xyz", xyz([number] * 2, [[0, 0, 0], [0, 0, length]]))).formula == formula


def test_old_hydrogen_names_and_isotopes(tmp_path):
    def methane(*hydrogens):
        corners = 0.63 * np.array([[0, 0, 0], [1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]])
        return load(write(tmp_path, "methane.xyz", xyz(["C", *hydrogens], corners)))

    assert methane("1HB", "1H", "2H", "3H").mass == methane(*"HHHH").mass
    assert "read as isotopes: 2H, T" in methane("H", "H", "2H", "T").notes
    with pytest.raises(InertiaError, match="names or isotopes"):
        methane("H", "1H", "2H", "3H")


def test_the_suffix_extxyz(tmp_path):
    write_moved(write(tmp_path, "water.extxyz", WATER), tmp_path / "out.xyz", TURN)
    assert load(tmp_path / "out.xyz").formula == "H2O"


def test_ions_without_the_element_column(tmp_path):
    names = ["SOD", "CLA", "POT", "CAL", "Na+", "Cl-", "K+"]
    lines = [
        f"HETATM{i:5}  {name:3} {name:>3} A{i:4}    {5 * i:8.3f}{0:8.3f}{0:8.3f}\n" for i, name in enumerate(names)
    ]
    assert load(write(tmp_path, "ions.pdb", "".join(lines))).atoms == ("Na", "Cl", "K", "Ca", "Na", "Cl", "K")


@pytest.mark.parametrize(
    ("names", "kind", "step"),
    [(["NormalX", "NormalY", "NormalZ"], "f8", None), (["nx", "ny", "nz"], "i2", 1e-4), (["normal"], "3f4", None)],
)
def test_normals_turn_with_a_las_scan(names, kind, step, tmp_path):
    laspy = pytest.importorskip("laspy")
    header = laspy.LasHeader(point_format=7, version="1.4")
    scaling = {"scales": [step], "offsets": [0.5]} if step else {}
    header.add_extra_dims([laspy.ExtraBytesParams(name, kind, **scaling) for name in names])
    scan, normals = laspy.LasData(header), trimesh.creation.icosahedron().vertices
    scan.x, scan.y, scan.z = VALUES[:, :3].T
    for name, values in zip(names, normals.T if names[1:] else [normals], strict=True):
        scan[name] = values
    scan.write(tmp_path / "in.las")
    write_moved(tmp_path / "in.las", tmp_path / "out.las", TURN)
    moved = laspy.read(tmp_path / "out.las")
    assert_allclose(np.column_stack([moved[name] for name in names]), TURN.apply(np.array(normals)), atol=2e-4)


def test_the_biplot_has_no_power_of_ten_in_its_corners():
    ax = plot_biplot(pca(VALUES * 1e11), VALUES * 1e11, Figure().subplots())
    ax.figure.draw_without_rendering()
    assert not any(axis.get_offset_text().get_text() for a in (ax, *ax.child_axes) for axis in (a.xaxis, a.yaxis))
    assert "5e13" in [label.get_text() for label in ax.get_yticklabels()]


def test_a_title_with_a_comma_does_not_make_the_first_column_row_names(tmp_path):
    with pytest.raises(InertiaError, match="line 1 is ambiguous"):
        read_dataset(write(tmp_path, "a.csv", "Run 3, in March\n98,51,9\n59,63,85\n47,81,24\n78,8,65\n57,44,28\n"))


def test_a_name_in_a_small_molecule_is_no_noble_gas(tmp_path):
    assert load(write(tmp_path, "a.xyz", "2\n\nCD 0 0 0\nNE 0 0 1.17\n")).formula == "CN"
