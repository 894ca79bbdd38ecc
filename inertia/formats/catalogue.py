"""Every format: its suffixes, its reader and writers, and what it can hold.

To add a format, add one function here. It imports its own code, so a run pays only for the formats that it meets.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from inertia.formats.cloud import Cloud
from inertia.formats.files import StrPath
from inertia.formats.moving import model as has
from inertia.formats.moving.job import Job
from inertia.formats.source import Columns
from inertia.geometry.surface import Surface

Content = Surface | Cloud  # a mesh file that says it has no faces gives a Cloud too

STREAMED_BYTES = 1 << 24  # a table is large past this size


@dataclass(eq=False, repr=False)
class Format:
    name: str
    holds: Literal["mesh", "points", "robot"] | None = None  # None for a suffix that is not in the table
    move: Callable[[Job], bytes | memoryview] | None = None  # the same file in a new pose
    survey: Callable[[Job, has.Model], None] | None = None  # adds what else the source has, before a conversion
    encode: Callable[[Job, has.Model], bytes] | None = None  # a new file, converted from another format
    carries: tuple[str, ...] = ()  # what `encode` writes, if the model has it
    could_hold: tuple[str, ...] = ()  # what else the format has room for
    declares_unit: bool = False
    needs_faces: bool = False
    read: Callable[[Path], Content] | None = None
    read_table: Callable[[Path, Columns, str | None], Cloud] | None = None  # in its place, given `columns` and `units`
    streamed_past: float = math.inf  # the size in bytes from which `load` sums it chunk by chunk


Row = Callable[[], Format]
FORMATS: dict[str, Row] = {}  # by suffix

_LOOKS = (has.FACE_COLOURS, has.MATERIALS, has.TEXTURES, has.UVS, has.COMMENTS)


def format_of(path: StrPath) -> Format:
    """The format that the name's suffix stands for."""
    suffix = Path(path).suffix.lower()
    return FORMATS[suffix]() if suffix in FORMATS else Format(suffix)


def format_in(path: Path, columns: Columns = None) -> Format:
    """The format of a file that exists. Under a text table's suffix, that may be a mesh."""
    if FORMATS.get(path.suffix.lower()) is not _text_table:
        return format_of(path)
    from inertia.formats.meshes import plates

    listing = plates.listing_in(path, has_columns=columns is not None)
    if listing == "counted":
        return Format("a plate model", "mesh", plates.move_plates, read=plates.read_plates)
    return _obj() if listing else _text_table()


def suffixes_where(test: Callable[[Format], object]) -> str:
    """A list for a message. It imports every format."""
    return ", ".join(suffix for suffix, row in FORMATS.items() if test(row()))


def listed(*suffixes: str) -> Callable[[Row], Row]:
    def add(row: Row) -> Row:
        FORMATS.update(dict.fromkeys(suffixes, row))
        return row

    return add


def _has_properties(job: Job, model: has.Model) -> None:
    """The survey of a format in which every point has more than a position."""
    model.has({has.PROPERTIES: True})


@listed(".stl")
def _stl() -> Format:
    from inertia.formats.meshes import stl

    return Format(
        "STL",
        "mesh",
        stl.move_stl,
        stl.survey_stl,
        stl.encode_stl,
        (has.FACES,),
        needs_faces=True,
        read=stl.read_stl,
    )


@listed(".obj")
def _obj() -> Format:
    from inertia.formats.meshes import obj

    carries = (has.FACES, has.POLYGONS, has.PARTS, has.COLOURS)
    room = (*_LOOKS, has.NORMALS, has.LINES)
    return Format("OBJ", "mesh", obj.move_obj, obj.survey_obj, obj.encode_obj, carries, room, read=obj.read_obj)


@listed(".ply")
def _ply() -> Format:
    from inertia.formats.meshes.ply import read, write

    carries = (has.FACES, has.POLYGONS, has.COLOURS, has.OPACITY, has.MASSES)
    room = (*_LOOKS, has.NORMALS, has.LINES, has.COLUMNS, has.PROPERTIES)
    return Format("PLY", "mesh", write.move_ply, write.survey_ply, write.encode_ply, carries, room, read=read.read_ply)


@listed(".off")
def _off() -> Format:
    from inertia.formats.meshes import off

    carries = (has.FACES, has.POLYGONS, has.COLOURS, has.OPACITY)
    room = (has.FACE_COLOURS, has.NORMALS, has.UVS, has.LINES, has.COMMENTS)
    return Format("OFF", "mesh", off.move_off, off.survey_off, off.encode_off, carries, room, read=off.read_off)


@listed(".glb", ".gltf")
def _gltf() -> Format:
    from inertia.formats.meshes.gltf import read, write

    carries = (has.FACES, has.PARTS, has.COLOURS, has.OPACITY)
    room = (*_LOOKS, has.NORMALS, has.LINES, has.ANIMATIONS, has.CAMERAS, has.PROPERTIES)
    writers = write.move_gltf, write.survey_gltf, write.encode_gltf
    return Format("glTF", "mesh", *writers, carries, room, declares_unit=True, needs_faces=True, read=read.read_gltf)


@listed(".3mf")
def _3mf() -> Format:
    from inertia.formats.meshes.threemf import read, write

    carries = (has.FACES, has.PARTS)
    room = (*_LOOKS, has.COLOURS, has.OPACITY, has.PRINT_SETTINGS)
    writers = write.move_3mf, write.survey_3mf, write.encode_3mf
    return Format("3MF", "mesh", *writers, carries, room, declares_unit=True, needs_faces=True, read=read.read_3mf)


@listed(".dae")
def _dae() -> Format:
    from inertia.formats.meshes.dae import read, write

    return Format("DAE", "mesh", write.move_dae, write.survey_dae, declares_unit=True, read=read.read_dae)


@listed(".step", ".stp")
def _step() -> Format:
    from inertia.formats.meshes import step

    return Format("STEP", "mesh", survey=step.survey_step, declares_unit=True, read=step.read_step)


@listed(".vtk", ".vtu", ".vtp")
def _vtk() -> Format:
    from inertia.formats.meshes import vtk

    return Format("VTK", "mesh", survey=_has_properties, read=vtk.read_vtk)


@listed(".csv", ".tsv", ".tab", ".txt", ".dat", ".asc")
def _text_table() -> Format:
    from inertia.formats.tables import points, write

    carries = (has.MASSES, has.ATOMS, has.COLUMNS)
    room = (has.COLOURS, has.OPACITY, has.NORMALS, has.PROPERTIES, has.COMMENTS)
    writers = write.move_table, write.survey_table, write.encode_table
    return Format(
        "a table", "points", *writers, carries, room, read_table=points.read_points, streamed_past=STREAMED_BYTES
    )


@listed(".npy")
def _npy() -> Format:
    from inertia.formats.tables.write import encode_array

    room = (has.COLUMNS, has.ATOMS, has.NORMALS, has.COLOURS, has.PROPERTIES)
    return replace(_text_table(), name="npy", encode=encode_array, carries=(has.MASSES,), could_hold=room)


@listed(".parquet")
def _parquet() -> Format:
    from inertia.formats.tables import points, write

    # A Parquet file's size says little of its rows.
    return Format("Parquet", "points", survey=write.survey_table, read_table=points.read_points, streamed_past=0)


@listed(".xlsx", ".xlsm")
def _workbook() -> Format:
    from inertia.formats.tables import points, write

    return Format("a workbook", "points", survey=write.survey_table, read_table=points.read_points)


@listed(".pts")
def _pts() -> Format:
    from inertia.formats.scans import pts

    return Format("PTS", "points", pts.move_pts, pts.survey_pts, read=pts.read_pts)


@listed(".pcd")
def _pcd() -> Format:
    from inertia.formats.scans import pcd

    return Format("PCD", "points", pcd.move_pcd, pcd.survey_pcd, read=pcd.read_pcd)


@listed(".las", ".laz")
def _las() -> Format:
    from inertia.formats.scans import las

    return Format("LAS", "points", las.move_las, _has_properties, read=las.read_las)


@listed(".pdb")
def _pdb() -> Format:
    from inertia.formats.molecules import pdb

    return Format("PDB", "points", pdb.move_pdb, _has_properties, read=pdb.read_pdb)


@listed(".xyz")
def _xyz() -> Format:
    from inertia.formats.molecules.xyz import read_xyz
    from inertia.formats.tables import write

    room = (has.COLUMNS, has.NORMALS, has.COLOURS, has.COMMENTS)
    return Format(
        "XYZ", "points", write.move_table, write.survey_table, write.encode_bare_points, (), room, read_table=read_xyz
    )


@listed(".extxyz")
def _extended_xyz() -> Format:
    return replace(_xyz(), encode=None)


GEOMETRY_SUFFIXES = tuple(FORMATS)  # those of meshes and points; `workflows/` then adds the robots'
