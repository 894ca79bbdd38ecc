"""The side-by-side as text, JSON and LaTeX, against values worked on paper."""

import dataclasses
import json
import math

import pytest
from scipy.spatial.transform import Rotation

import inertia
from tests.reports.reading import AXES, COVARIANCE, LAB, TENSOR, assert_holds, assert_shows, lines, saved

# Unweighted, the long axis is at 45°. By mass S = [[8, 2], [2, 4]], so tan 2θ = 1 and it is at 22.5°.
LOPSIDED = "x,y,z,mass\n1,0,0,3\n-1,0,0,3\n0,1,0,1\n0,-1,0,1\n1,1,0,1\n-1,-1,0,1\n"


def test_pca_is_on_the_left_and_inertia_on_the_right(cli):
    report = cli("analyze", saved("lab.csv", LAB))[1]
    assert_shows(
        report,
        """
                         PCA of the mass [m²]            inertia about the centre of mass [kg·m²]
        matrix C, I      3.65   1.8     0                  32   -18     0
                          1.8   2.6     0                 -18  42.5     0
                            0     0   0.6                   0     0  62.5
        smallest moment  variance 5 (73%)                moment 18.5
                         ( 0.80000,  0.60000,  0.00000)  ( 0.80000,  0.60000,  0.00000)
        middle moment    variance 1.25 (18.2%)           moment 56
                         (-0.60000,  0.80000,  0.00000)  (-0.60000,  0.80000,  0.00000)
        largest moment   variance 0.6 (8.8%)             moment 62.5
                         ( 0.00000,  0.00000,  1.00000)  ( 0.00000,  0.00000,  1.00000)
        """,
    )
    assert_shows(report, "body 6 point masses \n mass 10 kg \n centre of mass (1, 2, 3) m")
    assert "The PCA axes and the axes of inertia coincide" in report
    assert len(lines(report.split("Verdict")[1])) == 2


def test_json(cli):
    values = json.loads(cli("analyze", saved("lab.csv", LAB), "--json")[1])
    assert_holds(values, mass=10, tensor=TENSOR, principal_moments=[18.5, 56, 62.5], principal_axes=AXES)
    assert_holds(values, coincide=True, angles=[0, 0, 0], residual=0, pca_of="mass")
    assert_holds(values["pca"], mean=[1, 2, 3], covariance=COVARIANCE, variances=[5, 1.25, 0.6], axes=AXES)


def test_angles_are_printed_in_degrees_and_stored_in_radians(cli):
    command = "analyze", saved("lopsided.csv", LOPSIDED), "--pca-of", "positions"
    report = cli(*command)[1]
    assert "( 0.70711, 0.70711, 0.00000) ( 0.92388, 0.38268, 0.00000)" in lines(report)
    assert_shows(
        report,
        """
        angle at the smallest moment  22.5 degrees
        angle at the middle moment    22.5 degrees
        angle at the largest moment   0 degrees
        """,
    )
    assert "do not coincide" in report and "off by 22.5°" in " ".join(lines(report))
    assert_holds(json.loads(cli(*command, "--json")[1]), coincide=False, angles=[math.pi / 8, math.pi / 8, 0])


def test_wrong_axes_turn_the_verdict_though_the_matrices_agree(monkeypatch):
    def pca_with_turned_axes(body):
        found = inertia.pca(body)
        return dataclasses.replace(found, axes=Rotation.from_euler("z", 2, degrees=True).apply(found.axes.copy()))

    monkeypatch.setattr("inertia.analysis.compare.pca", pca_with_turned_axes)
    comparison = inertia.compare(inertia.load(saved("lab.csv", LAB)))
    assert_holds(comparison.as_dict(), residual=0, coincide=False)
    assert "do not coincide: the axes are up to 2° apart" in str(comparison)


def test_latex_shows_rounding_as_zero():
    assert "10^" not in inertia.plot.to_latex([[2e-3, -1.2e-19, 0], [-1.2e-19, 1e-3, 0], [0, 0, 3e-3]])
    assert "10^" not in inertia.plot.to_latex(inertia.shapes.rod(1).about([0.1, -1.2e-19, 0]))


@pytest.mark.parametrize("fractions", [False, True])
@pytest.mark.parametrize("vector", [[1, 1.6e-19], [[1, 1.6e-19]], [[1], [1.6e-19]]])
def test_latex_keeps_every_entry_of_a_vector(vector, fractions):
    assert r"1.6 \times 10^{-19}" in inertia.plot.to_latex(vector, fractions=fractions)


def test_latex(cli):
    axes = r"\begin{bmatrix} 0.8 & 0.6 & 0 \\ -0.6 & 0.8 & 0 \\ 0 & 0 & 1 \end{bmatrix}"
    assert lines(cli("analyze", saved("lab.csv", LAB), "--latex")[1]) == [
        r"\begin{align*}",
        r"I &= \begin{bmatrix} 32 & -18 & 0 \\ -18 & 42.5 & 0 \\ 0 & 0 & 62.5 \end{bmatrix} \, \mathrm{kg\,m^2} \\",
        r"(I_1, I_2, I_3) &= \begin{bmatrix} 18.5 & 56 & 62.5 \end{bmatrix} \, \mathrm{kg\,m^2} \\",
        rf"\text{{principal axes, as rows}} &= {axes} \\",
        r"C &= \begin{bmatrix} 3.65 & 1.8 & 0 \\ 1.8 & 2.6 & 0 \\ 0 & 0 & 0.6 \end{bmatrix} \, \mathrm{m^2} \\",
        r"(\sigma_1^2, \sigma_2^2, \sigma_3^2) &= \begin{bmatrix} 5 & 1.25 & 0.6 \end{bmatrix} \, \mathrm{m^2} \\",
        rf"\text{{PCA axes, as rows}} &= {axes}",
        r"\end{align*}",
    ]
