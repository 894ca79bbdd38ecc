import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose
from scipy.spatial.transform import RigidTransform, Rotation

from inertia import InertiaError, load, write_moved
from tests.formats.samples import write
from tests.formats.test_fuzz import EDITS, check, damaged

ATOMS = [
    (" N  ", "GLY", (-1.93, 0.05, 0), "N"),
    (" CA ", "GLY", (-0.72, -0.75, 0), "C"),
    (" C  ", "GLY", (0.55, 0.08, 0), "C"),
    ("HG21", "GLY", (-0.7, -1.4, 0.88), "H"),
    ("CA  ", " CA", (3, 1, 0), "CA"),
    (" CD ", "LIG", (0, 4, 0), "C"),
    ("CL1 ", "LIG", (1.75, 4, 0), "CL"),
    (" OAB", "LIG", (-1.4, 4, 0), "O"),
]
PLACES = np.array([atom[2] for atom in ATOMS])
CELL = "CRYST1   20.000   20.000   20.000  90.00  90.00  90.00 P 1           1\n"


def pdb(places=PLACES, *, elements=True, left=False):
    return "".join(
        f"ATOM  {number:5} {name.strip() if left else name:4} {residue} A   1    {x:8.3f}{y:8.3f}{z:8.3f}  1.00  0.00"
        f"{element * elements:>12}\n"
        for number, ((name, residue, _, element), (x, y, z)) in enumerate(zip(ATOMS, places, strict=True), 1)
    )


@pytest.mark.parametrize(
    "text",
    [
        pdb(),
        pdb(elements=False),
        pdb(elements=False, left=True),
        CELL + pdb(PLACES % 20),
        "REMARK 1 ATOM 1\n" + pdb().replace(" ", "\xa0"),
    ],
)
def test_elements_and_places(text, tmp_path):
    molecule = load(write(tmp_path, "a.pdb", text))
    assert molecule.atoms == ("N", "C", "C", "H", "Ca", "C", "Cl", "O")
    assert_allclose(molecule.positions - molecule.positions[0], (PLACES - PLACES[0]) * 1e-10, atol=1e-20)


def test_an_atom_with_two_locations_counts_once(tmp_path):
    text = pdb().replace(" N   GLY", " N  AGLY") + pdb(PLACES + 1).splitlines()[0].replace(" N   GLY", " N  BGLY")
    assert_allclose(load(write(tmp_path, "a.pdb", text)).positions, PLACES * 1e-10)


def test_it_is_moved_without_its_cell(tmp_path):
    turn = Rotation.from_rotvec([0.3, 0.5, -1])
    notes = write_moved(write(tmp_path, "a.pdb", CELL + pdb()), tmp_path / "b.pdb", RigidTransform.from_rotation(turn))
    assert (tmp_path / "b.pdb").read_text() == pdb(turn.apply(PLACES))
    assert "cell" in notes[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"MODEL 1\n{pdb()}ENDMDL\nMODEL 2\n{pdb()}ENDMDL\n", "line 12 starts a second model"),
        (pdb()[:-27], "line 8.*truncated"),
        (pdb().replace("GLY A", "GLY  A"), "line 1.*shifted"),
        (pdb().replace("ATOM      2", "\x1b[32mATOM      2"), "line 2.*shifted"),
        ("EXPDTA    X-RAY DIFFRACTION\n" + pdb(), "before its END"),
        (pdb().replace(" O\n", " X\n"), "line 8 has 'X'"),
        (b"Microsoft C/C++ MSF 7.00\r\n\x1aDS\0", "no ATOM"),
    ],
)
def test_refusals(text, cause, tmp_path):
    with pytest.raises(InertiaError, match=cause):
        load(write(tmp_path, "a.pdb", text))


@given(edits=EDITS)
def test_damage_never_crashes_the_reader(edits, tmp_path_factory):
    check(write(tmp_path_factory.getbasetemp(), "a.pdb", damaged(CELL + pdb(PLACES % 20, elements=False), edits)))


def test_a_crystal_without_bonds_is_refused(tmp_path):
    corners = 2.63 * np.array([[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]])
    atoms = "".join(f"{'HETATM    1 AR    AR':30}{x:8.3f}{y:8.3f}{z:8.3f}{'AR':>24}\n" for x, y, z in corners)
    assert load(write(tmp_path, "cluster.pdb", CELL + atoms)).formula == "Ar4"
    with pytest.raises(InertiaError, match="crystal"):
        load(write(tmp_path, "crystal.pdb", CELL.replace("20.000", " 5.260") + atoms))


def test_a_long_bond_is_joined_across_the_cell(tmp_path):
    places = {"CL": 18.5, "N": 0.6, "O": 1.75}
    atoms = "".join(f"{'HETATM    1':30}{x:8.3f}{0:8.3f}{0:8.3f}{name:>24}\n" for name, x in places.items())
    assert np.ptp(load(write(tmp_path, "a.pdb", CELL + atoms)).positions) * 1e10 == pytest.approx(3.25)
