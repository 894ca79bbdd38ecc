"""A script that saves the triangles around a VTK file's cells. It is given that file, and an .npz file to write."""

import sys
from pathlib import Path
from typing import Any

import numpy as np

ACCEPTED_ERROR = 5e-4  # an estimate for curved cells, so it is short of 0.1%
MOST_TRIANGLES = 5_000_000  # that curved cells are cut into


def read(path: str) -> Any:
    from vtkmodules.vtkIOLegacy import vtkDataSetReader
    from vtkmodules.vtkIOXML import vtkXMLGenericDataObjectReader

    reader = vtkDataSetReader() if Path(path).suffix.lower() == ".vtk" else vtkXMLGenericDataObjectReader()
    reader.SetFileName(path)
    reader.Update()
    return reader.GetOutput()


def boundary(data: Any) -> dict[str, Any]:
    """The vertices, faces and notes; or a refusal."""
    from vtkmodules.util.numpy_support import vtk_to_numpy
    from vtkmodules.vtkCommonDataModel import vtkCellTypeUtilities
    from vtkmodules.vtkFiltersCore import vtkAppendFilter
    from vtkmodules.vtkFiltersExtraction import vtkExtractCellsByType

    if data.IsA("vtkImageData"):
        return {"refusal": "this is an image, whose shape is in its values; save a contour or a threshold of it"}
    grid = _filtered(vtkAppendFilter(), data)  # every kind of data set becomes a list of cells
    kinds = set(vtk_to_numpy(grid.GetDistinctCellTypesArray()).tolist()) if grid.GetNumberOfCells() else set()
    dimension = max(map(vtkCellTypeUtilities.GetDimension, kinds), default=0)
    if dimension < 2:
        return {"refusal": "it has no surface and no solid cells; if it holds points, save them as CSV or PLY"}
    corners = vtk_to_numpy(grid.GetCells().GetConnectivityArray())
    if corners.min() < 0 or corners.max() >= grid.GetNumberOfPoints():
        return {"refusal": "a cell refers to a point that the file does not have; export it again"}
    # A mesher lists the faces and edges of the boundary too, beside the cells.
    kinds = {kind for kind in kinds if vtkCellTypeUtilities.GetDimension(kind) == dimension}
    chooser = vtkExtractCellsByType()
    for kind in kinds:
        chooser.AddCellType(kind)
    cells, notes = _filtered(chooser, grid), []
    if left_out := grid.GetNumberOfCells() - cells.GetNumberOfCells():
        notes.append(f"cells of a lower dimension have no mass, and were left out: {left_out:,} of them")
    cells.RemoveGhostCells()  # the copies that a parallel solver keeps of its neighbours' cells
    if cells.GetCellData().GetNumberOfArrays() or cells.GetPointData().GetNumberOfArrays():
        notes.append("the values on the file's points and cells are not used, so none is taken as a density")
    vertices, faces = triangles(cells, 1, dimension)
    level, error = 1, 0.0 if all(map(vtkCellTypeUtilities.IsLinear, kinds)) else np.inf
    while error > ACCEPTED_ERROR:
        if 4 * len(faces) > MOST_TRIANGLES:
            return {"refusal": "the surface of its curved cells does not settle to 0.1%; save that surface as STL"}
        level += 1
        coarse, (vertices, faces) = _measures(vertices, faces, dimension), triangles(cells, level, dimension)
        # Each level halves the edges, and so leaves a quarter of the error.
        error = np.abs(coarse / _measures(vertices, faces, dimension) - 1).max() / 3
    return {"vertices": vertices, "faces": faces, "notes": np.array(notes, str)}


def triangles(cells: Any, level: int, dimension: int) -> tuple[Any, Any]:
    """The outer faces, with the edges of curved ones halved `level` times."""
    from vtkmodules.util.numpy_support import vtk_to_numpy
    from vtkmodules.vtkFiltersCore import vtkTriangleFilter
    from vtkmodules.vtkFiltersGeometry import vtkGeometryFilter

    outside = vtkGeometryFilter()
    outside.SetNonlinearSubdivisionLevel(level)
    surface = _filtered(outside, cells)
    vertices, polygons = vtk_to_numpy(surface.GetPoints().GetData()), surface.GetPolys()
    offsets, corners = vtk_to_numpy(polygons.GetOffsetsArray()), vtk_to_numpy(polygons.GetConnectivityArray())
    # A cell's face of four corners may be warped. A fan from its middle keeps the volume, and a diagonal does not.
    fanned = np.flatnonzero((np.diff(offsets) == 4) & (dimension == 3))
    quads = corners[offsets[fanned, None] + np.arange(4)]
    middles = np.broadcast_to(len(vertices) + np.arange(len(quads))[:, None], quads.shape)
    fans = np.stack([quads, np.roll(quads, -1, axis=1), middles], axis=-1).reshape(-1, 3)
    if len(quads):
        vertices = np.vstack([vertices, vertices[quads].mean(axis=1, dtype=float)])
    surface.BuildCells()
    for polygon in fanned.tolist():
        surface.DeleteCell(polygon)
    surface.RemoveDeletedCells()
    others = _filtered(vtkTriangleFilter(), surface).GetPolys().GetConnectivityArray()
    return vertices, np.vstack([vtk_to_numpy(others).reshape(-1, 3), fans])


def _filtered(algorithm: Any, data: Any) -> Any:
    algorithm.SetInputData(data)
    algorithm.Update()
    return algorithm.GetOutput()


def _measures(vertices: Any, faces: Any, dimension: int) -> Any:
    """The volume, or a surface's area, and its second moment about the middle."""
    a, b, c = (vertices.astype(float) - vertices.mean(axis=0, dtype=float))[faces.T]
    normals = np.cross(b - a, c - a)
    sizes = np.vecdot(a, normals) if dimension == 3 else np.linalg.norm(normals, axis=1)
    return np.array([sizes.sum(), sizes @ (a**2 + b**2 + c**2 + (a + b + c) ** 2).sum(axis=1)])


if __name__ == "__main__":
    np.savez(sys.argv[2], **boundary(read(sys.argv[1])))
