from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from vtkmodules import vtkCommonDataModel as cells
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkFiltersCore import vtkStripper, vtkTriangleFilter
from vtkmodules.vtkFiltersSources import vtkCellTypeSource, vtkCubeSource
from vtkmodules.vtkIOLegacy import vtkDataSetWriter
from vtkmodules.vtkIOXML import vtkXMLDataSetWriter

import inertia
from inertia.formats.meshes.vtk_boundary import boundary

KINDS = """TETRA HEXAHEDRON WEDGE PYRAMID POLYHEDRON QUADRATIC_TETRA
QUADRATIC_HEXAHEDRON TRIQUADRATIC_HEXAHEDRON QUADRATIC_WEDGE QUADRATIC_PYRAMID LAGRANGE_TETRAHEDRON
LAGRANGE_HEXAHEDRON PENTAGONAL_PRISM HEXAGONAL_PRISM"""
TETRAHEDRON = """# vtk DataFile Version 3.0
corner
ASCII
DATASET UNSTRUCTURED_GRID
POINTS 4 double
0 0 0 6 0 0 0 6 0 0 0 6
CELLS 2 9
3 0 1 2
4 0 1 2 3
CELL_TYPES 2
5 10
"""


def block(kind, size=(1, 2, 3)):
    source = vtkCellTypeSource(cell_type=getattr(cells, f"VTK_{kind}"), blocks_dimensions=size, output_precision=1)
    source.Update()
    return source.GetOutput()


def bent(grid, change):
    points = vtkPoints()
    points.SetData(numpy_to_vtk(np.column_stack(change(*vtk_to_numpy(grid.GetPoints().GetData()).T)), deep=True))
    grid.SetPoints(points)
    return grid


def body_of(grid):
    found = boundary(grid)
    return inertia.Mesh(found["vertices"], found["faces"])


def saved(data, name):
    writer = vtkDataSetWriter() if name.lower().endswith(".vtk") else vtkXMLDataSetWriter()
    writer.SetFileName(name)
    writer.SetInputData(data)
    writer.Write()
    return name


def assert_is_the_block(body):
    assert_allclose([body.mass, *body.center_of_mass], [6, 0.5, 1, 1.5])
    assert_allclose(body.tensor, np.diag([6.5, 5, 2.5]), atol=1e-7)


@pytest.mark.parametrize("kind", KINDS.split())
def test_cells_of_every_kind_fill_their_block(kind):
    assert_is_the_block(body_of(block(kind)))


def test_a_warped_face_keeps_its_volume():
    """The volume under z = 1 + xy on the unit square is 5/4. Its diagonals give 7/6 and 4/3."""
    grid = bent(block("HEXAHEDRON", (1, 1, 1)), lambda x, y, z: (x, y, z * (1 + x * y)))
    assert body_of(grid).mass == pytest.approx(1.25)


def test_a_curved_cell_is_followed():
    """The volume under z = 1 + 4x(1 − x) is 5/3."""
    grid = bent(block("TRIQUADRATIC_HEXAHEDRON", (1, 1, 1)), lambda x, y, z: (x, y, z * (1 + 4 * x * (1 - x))))
    assert body_of(grid).mass == pytest.approx(5 / 3, rel=1e-3)


def test_files_of_cells_and_of_strips():
    assert_is_the_block(inertia.load(saved(block("WEDGE"), "cells.VTU")))
    strips = (vtkCubeSource(bounds=(0, 1, 0, 2, 0, 3)) >> vtkTriangleFilter() >> vtkStripper())()
    assert_is_the_block(inertia.load(saved(strips, "strips.vtp")))


def test_faces_beside_the_cells_have_no_mass():
    Path("corner.vtk").write_text(TETRAHEDRON)
    body = inertia.load("corner.vtk")
    assert (body.mass, body.repairs) == (pytest.approx(36), ())
    assert "left out: 1 of them" in body.notes[0]


@pytest.mark.parametrize(
    ("text", "words"),
    [(TETRAHEDRON.replace(" 0 0 6\n", "\n"), "damaged"), (TETRAHEDRON.replace("2 3\n", "2 4\n"), "refers to a point")],
)
def test_a_damaged_file_is_refused_quietly(text, words, capfd):
    Path("bad.vtk").write_text(text)
    with pytest.raises(inertia.InertiaError, match=f"bad.vtk.*{words}"):
        inertia.load("bad.vtk")
    assert capfd.readouterr() == ("", "")


def test_an_image_is_not_taken_for_its_box():
    assert "image" in boundary(cells.vtkImageData(dimensions=(3, 3, 3)))["refusal"]
