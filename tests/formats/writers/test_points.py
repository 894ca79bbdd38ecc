"""Tables, arrays and molecules keep all but their positions."""

import csv

import numpy as np
import pytest
from numpy.testing import assert_allclose

from inertia import load
from inertia.base.errors import InertiaError
from tests.formats.samples import POINTS, WATER, npy, xlsx
from tests.formats.writers.poses import POSE, QUARTER, rewritten

TABLES = [
    'Lab 4\r\nname,x,y,z,mass\r\n"nut, M3",{},{},{},2\r\n\r\n# checked\r\n"two\r\nlines", {} ,"{}",{},1\r\n',
    "Teil;x (mm);y (mm);z (mm);Masse (g)\nGehäuse;{};{};{};2,5\nb;{};{};{};1,25\n",
    '# x y z mass name\n  {}   {} {} 2 "a b" # first\n{}\t{} {} 1 c',
    "name\t\tx\ty\tz\na\t\t{}\t{}\t{}\nlong name\t{}\t{}\t{}\n",
    "| x | y | z |\n|---|---|---|\n| {} | {} | {} |\n| {} | {} | {} |\n",
    "{},{},{}\n{},{},{}\n",
]


@pytest.mark.parametrize("encoding", ["utf_8_sig", "cp1252", "utf_16"])
@pytest.mark.parametrize("template", TABLES)
def test_only_the_coordinates_change(tmp_path, template, encoding):
    mark = "," if ";" in template else "."
    old, new = (
        template.format(*numbers.replace(".", mark).split()).encode(encoding)
        for numbers in ("1 2.5 3 0.125 -1 0", "7.5 1.0 3.0 11.0 0.1250 0.0")
    )
    assert rewritten(tmp_path, "a.csv", old, matrix=QUARTER)[0].read_bytes() == new


def test_each_column_keeps_its_unit_and_directions_turn(tmp_path):
    header = "z (cm),x (cm),y (mm),m,nx,ny,nz,sx,sy,sz\n"
    target, notes = rewritten(tmp_path, "a.csv", header + "3,1,20,5,1,0,0,1,2,3\n" * 2, matrix=QUARTER)
    assert target.read_text() == header + "3.0,8.0,10.0,5,0.0,1.0,0.0,1,2,3\n" * 2
    assert "'sx', 'sy', 'sz' were left" in notes


def test_columns_choose_the_coordinates(tmp_path):
    target, _ = rewritten(tmp_path, "a.txt", "5 1 2 3\n6 0 0 0\n", matrix=QUARTER, columns="mass,x,y,z")
    assert target.read_text() == "5 8.0 1.0 3.0\n6 10.0 0.0 0.0\n"


def test_a_flat_table_must_stay_in_its_plane(tmp_path):
    flat = "x,y,m\n1,2,5\n0,0,1\n"
    assert rewritten(tmp_path, "a.csv", flat, matrix=QUARTER)[0].read_text() == "x,y,m\n8.0,1.0,5\n10.0,0.0,1\n"
    with pytest.raises(InertiaError, match="no z column"):
        rewritten(tmp_path, "a.csv", flat)


@pytest.mark.parametrize(("old", "new"), [("<f4", "<f4"), (">f8", ">f8"), ("i2", "f8")])
def test_arrays_keep_their_type_if_it_can_hold_the_pose(tmp_path, old, new):
    array = np.load(rewritten(tmp_path, "a.npy", npy((4 * POINTS).astype(old)), columns="x,y,z,mass")[0])
    assert array.dtype == new
    assert_allclose(array, np.column_stack([POSE.apply(4 * POINTS[:, :3]), 4 * POINTS[:, 3]]), atol=1e-6)


def test_records_keep_their_fields(tmp_path):
    records = np.array([("nut", 1, 2, 3)], [("name", "U3"), ("x", "i4"), ("y", "f4"), ("z", "f8")])
    array = np.load(rewritten(tmp_path, "a.npy", npy(records), matrix=QUARTER)[0])
    assert (array.dtype.names, array.tolist()) == (records.dtype.names, [("nut", 8, 1, 3)])


def test_a_molecule_keeps_its_labels_and_turns_its_cell_and_forces(tmp_path):
    template = '2\r\nLattice="{}" Properties=species:S:1:pos:R:3:forces:R:3:q:R:1\r\n13C  {} 0.4\r\nO {} -0.4\r\n'
    old = template.format("5 0 0 0 6 0 0 0 7", "1 2 3 1 0 0", "0 0 0 0 1 0")
    new = template.format(
        "0.0 5.0 0.0 -6.0 0.0 0.0 0.0 0.0 7.0", "8.0 1.0 3.0 0.0 1.0 0.0", "10.0 0.0 0.0 -1.0 0.0 0.0"
    )
    assert rewritten(tmp_path, "a.xyz", old, matrix=QUARTER)[0].read_bytes() == new.encode()


def test_a_molecule_as_a_table_has_the_same_mass_properties(tmp_path):
    target, _ = rewritten(tmp_path, "a.xyz", WATER, ".csv")
    assert_allclose(
        load(target).mass_properties.principal_moments, load(tmp_path / "a.xyz").mass_properties.principal_moments
    )
    assert [row[-1] for row in csv.reader(target.read_text().splitlines())] == ["element", "O", "H", "H"]


def test_a_workbook_becomes_a_table_with_its_other_columns(tmp_path):
    rows = [["name", "x (cm)", "y (cm)", "z (cm)", "mass (g)", "T"], ["@nut", 1, 2, 3, 5, -1.5], ["b", 0, 0, 0, 1, 2]]
    target, notes = rewritten(tmp_path, "a.xlsx", xlsx(Parts=rows), ".csv", matrix=QUARTER)
    assert (
        target.read_text() == "x (cm),y (cm),z (cm),mass (g),name,T\n8.0,1.0,3.0,5.0,'@nut,-1.5\n10.0,0.0,0.0,1.0,b,2\n"
    )
    assert not notes


@pytest.mark.parametrize("suffix", [".ply", ".npy", ".tsv"])
def test_masses_pass_to_formats_that_hold_them(tmp_path, suffix):
    target, _ = rewritten(tmp_path, "a.csv", "x;y;z;m\n0;0;0;1,5\n4;0;0;0,5\n", suffix)
    properties = load(target).mass_properties
    assert_allclose([properties.mass, *properties.center_of_mass], [2, *POSE.apply([1, 0, 0])])


def test_lost_masses_are_noted(tmp_path):
    assert rewritten(tmp_path, "a.csv", "x,y,z,m\n0,0,0,3\n4,0,0,1\n", ".off")[1] == "OFF cannot hold: masses"
