import json
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.spatial.transform import RigidTransform, Rotation

from inertia import InertiaError, load, write_moved
from tests.formats.samples import WATER, write

DALTON = 1.66053907e-27


@pytest.mark.parametrize(
    "text",
    [
        WATER,
        WATER.replace("water", ""),
        WATER.replace("water\n", ""),
        WATER.replace("3\nwater\n", ""),
        WATER.replace("O", "8").replace("H", "1"),
        WATER.replace("O", "o").replace("H", "H1"),
        WATER.replace("water", "Properties=species:S:1:tag:I:1:pos:R:3").replace("O", "O 5").replace("H", "H 6"),
        ("Title\n\n" + WATER + "\n\n").replace("\n", "\r\n").encode("utf-16"),
    ],
)
def test_water(text, tmp_path):
    water = load(write(tmp_path, "water.xyz", text))
    oxygen, hydrogen = 15.999, 1.008
    a = 2 * hydrogen * oxygen / (2 * hydrogen + oxygen) * (0.1173 + 0.4692) ** 2
    b = 2 * hydrogen * 0.7572**2
    assert_allclose(water.mass_properties.principal_moments, np.array([a, b, a + b]) * DALTON * 1e-20, rtol=1e-4)
    assert water.formula == "H2O"


def test_carbon_monoxide_has_its_measured_rotational_constant(tmp_path):
    molecule = load(write(tmp_path, "co.xyz", "2\n\n12C 1 1 1\n16O 1 1.6769938 1.9026584\n"))  # 1.128323 Å apart
    constants = json.loads(json.dumps(molecule.as_dict(), allow_nan=False))["rotational_constants"]
    assert constants[0] is None
    assert_allclose(constants[1:], 57.898e9, rtol=1e-4)
    assert "u·Å²" in str(molecule)
    assert "1.931" in dict(molecule.source_rows())["rotational constant B"]


@pytest.mark.parametrize("text", ["1 2 3\n4 5 6\n", "2\n1 2 3\n4 5 6\n", "P1 1 2 3\nP2 4 5 6\n"])
def test_points_are_not_atoms(text, tmp_path):
    assert load(write(tmp_path, "cloud.xyz", text)).mass_properties.mass == 2


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (WATER * 2, {}, "line 6 starts a second frame"),
        (WATER.replace("3", "4", 1), {}, "promises 4 atoms"),
        (WATER.replace("O", "Xx"), {}, "line 3 has 'Xx', which is not an element"),
        (WATER.replace("3\nwater\nO", "Xx"), {}, "line 1 has 'Xx', which is not an element"),
        (WATER.replace("O", "Oxygen1?"), {}, "line 3"),
        (WATER.replace("0.1173", "nan"), {}, "line 3.*finite"),
        (WATER.replace("water", "in Bohr"), {}, "bohr"),
        (WATER, {"mass": 1}, "those of its atoms"),
        (WATER, {"columns": "x,y,z"}, "molecule"),
    ],
)
def test_refusals(text, options, cause, tmp_path):
    with pytest.raises(InertiaError, match=cause):
        load(write(tmp_path, "molecule.xyz", text), **options)


def xyz(labels, places, comment=""):
    rows = (f"{label} {x} {y} {z}\n" for label, (x, y, z) in zip(labels.split(), places, strict=True))
    return f"{len(places)}\n{comment}\n" + "".join(rows)


def chain(*bonds):
    return [(x, 0, 0) for x in np.cumsum([0, *bonds])]


@pytest.mark.parametrize(
    ("labels", "bonds", "atoms"),
    [
        ("N CA C O", (1.46, 1.52, 1.23), "N C C O"),
        ("1HB CB SG HG", (1.09, 1.81, 1.34), "H C S H"),
        ("CD NE CZ NH1 HH11", (1.46, 1.33, 1.33, 1.0), "C N C N H"),
        ("HW1 OW HW2", (0.96, 0.96), "H O H"),
        ("CA O", (1.82,), "Ca O"),
        ("CL HG CL", (2.25, 2.25), "Cl Hg Cl"),
        ("CO C O", (1.7, 1.15), "Co C O"),
        ("HE H", (0.77,), "He H"),
        ("1 17", (1.27,), "H Cl"),
    ],
)
def test_bonds_tell_names_from_elements(labels, bonds, atoms, tmp_path):
    assert load(write(tmp_path, "a.xyz", xyz(labels, chain(*bonds)))).atoms == tuple(atoms.split())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (xyz("CA CA CA", chain(3.8, 3.8)), "alpha carbon or calcium"),
        (xyz("1 3", chain(1), "Atoms. Timestep: 0"), "type numbers"),
        (xyz("2 1 2", chain(1, 1)), "type numbers"),
        (xyz("Na Cl", [(0, 0, 0), (2.82, 0, 0)], 'Lattice="0 2.82 2.82 2.82 0 2.82 2.82 2.82 0"'), "crystal"),
        (xyz("Ar", [(0, 0, 0)], 'Lattice="0 2.63 2.63 2.63 0 2.63 2.63 2.63 0"'), "crystal"),
        (xyz("C C", chain(1.3), 'Lattice="2.6 0 0 0 20 0 0 0 20" pbc="T F F"'), "crystal"),
        (xyz("Ar Ar Ar", chain(10, 10), 'Lattice="30 30 30"'), "no one body"),
        (xyz("H H", chain(1), 'Lattice="9 0 0 9 0 0 0 0 9"'), "flat"),
    ],
)
def test_what_is_not_one_molecule_of_known_atoms_is_refused(text, cause, tmp_path):
    with pytest.raises(InertiaError, match=cause):
        load(write(tmp_path, "a.xyz", text))


@pytest.mark.parametrize(
    ("listed", "row"),
    [
        ("Properties = species:S:1:mass:R:1:pos:R:3", "H {m} 0 0 {z}"),
        ('Properties="species:S:1:pos:R:3:q-fit:R:1:masses:R:1"', "H 0 0 {z} 9 {m}"),
        ("Properties=masses:R:1:pos:R:3:species:S:1", "{m} 0 0 {z} H"),
        ("Properties=pos:R:3:Z:I:1:masses:R:1", "0 0 {z} 1 {m}"),
    ],
)
def test_extended_columns_in_any_order(listed, row, tmp_path):
    text = f"2\n{listed}\n{row.format(m=2, z=0)}\n{row.format(m=3, z=1)}\n"
    assert_allclose(load(write(tmp_path, "a.xyz", text)).moments_u_angstrom2, [0, 1.2, 1.2])


@given(seed=st.integers(0, 2**32))
def test_a_wrapped_molecule_is_whole_again(seed, tmp_path_factory):
    rng = np.random.default_rng(seed)
    cell = 20 * np.eye(3) + rng.uniform(-3, 3, (3, 3))
    places = rng.permutation(np.cumsum(Rotation.random(7, rng=rng).apply([1.5, 0, 0]), axis=0))
    text = xyz("C " * 7, places + rng.integers(-2, 3, (7, 3)) @ cell, f"Lattice={cell.tolist()}")
    found = load(write(tmp_path_factory.getbasetemp(), "a.xyz", text)).positions * 1e10
    assert_allclose(found - found[0], places - places[0], atol=1e-9)


def test_a_cell_that_does_not_repeat_moves_nothing(tmp_path):
    text = xyz("H H", chain(9), 'Lattice="10 0 0 0 10 0 0 0 10" pbc="F T T"')
    assert_allclose(load(write(tmp_path, "a.xyz", text)).positions[1], [9e-10, 0, 0])


@pytest.mark.parametrize("cell", ["[[7, 0, 0], [0, 8, 0], [0, 0, 9]]", "{7 0 0 0 8 0 0 0 9}", '"7 8 9"'])
def test_the_cell_turns_with_the_atoms(cell, tmp_path):
    turn = Rotation.from_rotvec([0.3, 0.5, -1])
    source = write(tmp_path, "a.xyz", xyz("H H", chain(0.7), f"Lattice = {cell}"))
    write_moved(source, tmp_path / "b.xyz", RigidTransform.from_rotation(turn))
    numbers = re.findall(r"-?\d[-\d.e]*", (tmp_path / "b.xyz").read_text().splitlines()[1])
    assert_allclose(np.array(numbers, float).reshape(3, 3), turn.apply(np.diag([7.0, 8, 9])))


def test_a_cell_under_the_atoms_joins_them_and_turns_with_them(tmp_path):
    path = write(tmp_path, "a.xyz", "2\n\nN 0.5 0 0\nN 9.4 0 0\nVEC1 10 0 0\nVEC2 0 10 0\n")
    write_moved(path, tmp_path / "b.xyz", RigidTransform.from_rotation(Rotation.from_rotvec([0.3, 1, 0.5])))
    for name in ("a.xyz", "b.xyz"):
        assert_allclose(np.linalg.norm(np.diff(load(tmp_path / name).positions, axis=0)), 1.1e-10)


def test_the_bonds_say_whether_bohr_is_meant(tmp_path):
    assert load(write(tmp_path, "a.xyz", WATER.replace("water", 'dipole_unit="e bohr"'))).formula == "H2O"
    with pytest.raises(InertiaError, match="bohr"):
        load(write(tmp_path, "b.xyz", "3\n\nO 0 0 0.22\nH 0 1.43 -0.89\nH 0 -1.43 -0.89\n"))
