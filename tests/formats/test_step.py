"""The files in step/ are cylinders written by OpenCASCADE. The expected values are closed forms."""

import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from inertia import InertiaError, load
from inertia.formats.read import read_surface
from tests.formats.samples import write

AXLE = (Path(__file__).parent / "step/axle.step").read_text()
INCH = (Path(__file__).parent / "step/inch_cylinder.step").read_text()
needs_cascadio = pytest.mark.skipif(not find_spec("cascadio"), reason="needs the step extra")


def uses(*pairs):
    records = (f"#{n}=NEXT_ASSEMBLY_USAGE_OCCURRENCE('','','',#{a},#{b},$);" for n, (a, b) in enumerate(pairs, 900))
    return AXLE.replace("DATA;", "DATA;" + "".join(records))


@needs_cascadio
def test_an_assembly_in_microns_with_densities_by_part(tmp_path, capfd):
    path = write(tmp_path, "a.STP", AXLE.replace(".MILLI.", ".MICRO."))
    properties = load(path, density={"wheel": 2, "shaft": 7}).mass_properties
    wheel, shaft = 2 * np.pi * 25 * 2, 7 * np.pi * 10
    across = 2 * wheel * ((3 * 25 + 4) / 12 + 36) + shaft * (3 + 100) / 12
    assert_allclose(properties.mass, (2 * wheel + shaft) * 1e-18, rtol=1e-3)
    assert_allclose(properties.center_of_mass, [0, 0, 7e-6], atol=1e-9)
    assert_allclose(np.diag(properties.tensor), np.array([across, across, wheel * 25 + shaft / 2]) * 1e-30, rtol=1e-3)
    assert capfd.readouterr() == ("", "")


@needs_cascadio
def test_the_surface_is_in_the_files_own_unit(tmp_path):
    surface = read_surface(write(tmp_path, "a.step", INCH))
    assert surface.metres_per_unit == pytest.approx(0.0254)
    assert_allclose(surface.vertices.max(axis=0), [1, 1, 2], rtol=1e-3)


@needs_cascadio
def test_a_lost_face_is_refused(tmp_path, capfd):
    with pytest.raises(InertiaError, match="only 5 of its 6 faces"):
        load(write(tmp_path, "a.step", AXLE.replace("CYLINDRICAL_SURFACE", "UNHEARD_OF_SURFACE", 1)))
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (AXLE, r'pip install "\.\[step\]"'),
        (AXLE[:-200], "truncated"),
        ("solid box", "not a STEP file"),
        (AXLE.replace("#12 =", "#999 ="), "#12"),
        (AXLE.replace(".MILLI.", ".MUCH."), "unit"),
        (uses((35, 5)), "cycle"),
        (uses(*[(n, n + 1) for n in range(40, 90)] * 2), "past the limit"),
    ],
    ids=lambda value: value[:16],
)
def test_refusals_without_cascadio(tmp_path, monkeypatch, text, cause):
    monkeypatch.setitem(sys.modules, "cascadio", None)
    with pytest.raises(InertiaError, match=cause):
        load(write(tmp_path, "a.step", text))
