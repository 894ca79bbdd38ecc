"""What is printed of a body, against values worked on paper."""

import csv
import json
import math
from pathlib import Path

import pytest
import trimesh

import inertia
from inertia import shapes
from tests.reports.reading import AXES, LAB, TENSOR, assert_holds, assert_shows, lines, saved


def test_mass_properties():
    properties = inertia.mass_properties(inertia.load(saved("lab.csv", LAB)))
    assert_shows(
        properties,
        """
        mass               10 kg
        centre of mass     (1, 2, 3) m
        radii of gyration  (1.36015, 2.36643, 2.5) m
        symmetry           asymmetric
        tensor [kg·m²]      32   -18     0
                           -18  42.5     0
                             0     0  62.5
        Principal axes
        axis      moment [kg·m²]  direction
        smallest  18.5            ( 0.80000,  0.60000,  0.00000)
        middle    56              (-0.60000,  0.80000,  0.00000)
        largest   62.5            ( 0.00000,  0.00000,  1.00000)
        """,
    )
    assert_holds(
        properties.as_dict(),
        mass=10,
        center_of_mass=[1, 2, 3],
        tensor=TENSOR,
        principal_moments=[18.5, 56, 62.5],
        principal_axes=AXES,
        radii_of_gyration=[math.sqrt(1.85), math.sqrt(5.6), 2.5],
        symmetry="asymmetric",
        planar=False,
        units={"length": "m", "mass": "kg", "per_unit_density": False},
    )


def test_a_notebook_shows_the_same_cells():
    page = inertia.mass_properties(inertia.load(saved("lab.csv", LAB)))._repr_html_()
    places = [page.index(f">{cell}<") for cell in ("10 kg", "(1, 2, 3) m", "moment [kg·m²]", "18.5", "56", "62.5")]
    assert places == sorted(places)


@pytest.mark.parametrize(
    ("options", "mass", "smallest"),
    [
        ({"units": "mm", "density": 2000}, "12 kg", "0.05"),  # m (0.2² + 0.1²) / 12
        ({"units": "mm"}, "0.006 per unit density, lengths in m", "2.5e-05"),
        ({"mass": 12}, "12", "50000"),
    ],
)
def test_a_unit_is_printed_only_where_it_is_known(options, mass, smallest):
    trimesh.creation.box([300, 200, 100]).export("brick.stl")
    report = inertia.mass_properties(inertia.load("brick.stl", **options))
    assert f"mass {mass}" in lines(report)
    assert f"smallest {smallest} ( 1.00000, 0.00000, 0.00000)" in lines(report)
    assert ("kg·m²" in str(report)) == ("density" in options)


def test_equivalent_box():
    # Each side is √12 σ: √60, √15 and √7.2.
    assert_shows(
        inertia.mass_properties(inertia.load(saved("lab.csv", LAB))).equivalent_box,
        """
        7.74597 m  ( 0.80000,  0.60000,  0.00000)
        3.87298 m  (-0.60000,  0.80000,  0.00000)
        2.68328 m  ( 0.00000,  0.00000,  1.00000)
        Centred at (1, 2, 3) m.
        """,
    )


def test_the_working_shows_nothing_needless():
    assert [row[0] for row in shapes.rod(1).about([0, 0, 1]).section("parts").rows] == ["rod"]
    rows = (shapes.point([1, 0, 0]) + shapes.rod(1, mass=12)).section("parts").rows
    assert [row[3].split() for row in rows] == [["0"], list("100010000"), list("100010000")]
    assert shapes.rod(1).about([0, 0, 0]).section("parts").rows[0][4] == "0"


def test_the_working_for_each_part():
    # The rod has mL²/12 and the sphere 2mr²/5. They lie (−0.4, 0, −0.8) and (0.6, 0, 1.2) from the centre.
    body = shapes.rod(length=2, mass=3) + shapes.sphere(radius=0.5, mass=2).translated([1, 0, 2])
    assert_shows(
        body,
        """
        part    mass  centre         own tensor       parallel-axis term
        rod     3     (0, 0, 0)        1    0    0     1.92    0  -0.96
                                       0    1    0        0  2.4      0
                                       0    0    0    -0.96    0   0.48
        sphere  2     (1, 0, 2)      0.2    0    0     2.88    0  -1.44
                                       0  0.2    0        0  3.6      0
                                       0    0  0.2    -1.44    0   0.72
        total   5     (0.4, 0, 0.8)  1.2    0    0      4.8    0   -2.4
                                       0  1.2    0        0    6      0
                                       0    0  0.2     -2.4    0    1.2
        """,
    )
    values = body.as_dict()
    assert_holds(values, tensor=[[6, 0, -2.4], [0, 7.2, 0], [-2.4, 0, 1.4]])
    assert_holds(
        values["parts"][1],
        name="sphere",
        mass=2,
        center_of_mass=[1, 0, 2],
        tensor=[[0.2, 0, 0], [0, 0.2, 0], [0, 0, 0.2]],
        parallel_axis_term=[[2.88, 0, -1.44], [0, 3.6, 0], [-1.44, 0, 0.72]],
    )


def test_a_hole_counts_against_the_total():
    # Cubes of sides 2 and 1 have masses 48 and 6, and moments ma²/6.
    report = shapes.box([2, 2, 2], density=6).named("block") - shapes.box([1, 1, 1]).named("hole")
    rows = [line.split("(0, 0, 0)") for line in lines(report) if "(0, 0, 0) " in line]
    assert [(before.split()[-1], after.split()[0]) for before, after in rows] == [
        ("48", "32"),
        ("-6", "-1"),
        ("42", "31"),
    ]


def test_molecule(cli):
    # I = μr² = (12.011 × 15.999 / 28.010) × 1.128² u·Å², and B = 505.379 GHz or 16.85763 cm⁻¹ over that.
    saved("co.xyz", "2\n\nC 0 0 0\nO 0 0 1.128\n")
    assert_shows(
        cli("analyze", "co.xyz")[1],
        """
        molecular mass         28.01 u
        principal moments      (0, 8.72925, 8.72925) u·Å²
        rotational constant A  none: the moment is 0
        rotational constant B  57.8949 GHz = 1.93117 cm⁻¹
        rotational constant C  57.8949 GHz = 1.93117 cm⁻¹
        mass                   4.65117e-26 kg
        """,
    )
    values, moment = json.loads(cli("analyze", "co.xyz", "--json")[1]), 12.011 * 15.999 / 28.01 * 1.128**2
    assert_holds(values, formula="CO", moments_u_angstrom2=[0, moment, moment])
    assert values["rotational_constants"] == [None, *[pytest.approx(505.379e9 / moment, rel=1e-6)] * 2]


def test_a_row_for_each_of_many_files():
    # 1 kg at ±r about (4, 5, 6), with r = (2, 3, 6): I = 2 (49·1 − r rᵀ).
    saved("dumbbell.csv", "x (m),y (m),z (m),mass (kg)\n6,8,12,1\n2,2,0,1\n")
    inertia.analyze_files(["dumbbell.csv", saved("lab.csv", LAB)], rows="rows.csv", jobs=1)
    dumbbell, lab = csv.DictReader(Path("rows.csv").read_text(encoding="utf-8").splitlines())
    assert_holds(dumbbell, file="dumbbell.csv", length_unit="m", mass_unit="kg", mass=2, symmetry="linear")
    assert_holds(dumbbell, center_x=4, center_y=5, center_z=6, ixx=90, iyy=80, izz=26, ixy=-12, ixz=-24, iyz=-36)
    assert_holds(lab, moment_smallest=18.5, moment_middle=56, moment_largest=62.5, largest_angle=0)
    assert_holds(lab, axis_smallest_x=0.8, axis_smallest_y=0.6, axis_middle_x=-0.6, axis_largest_z=1)
