"""Every format: its suffixes, its reader and writers, and what it can hold.

To add a format, add one function here. It imports its own code, so a run pays only for the formats that it meets.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, TypeVar

from numpy.typing import NDArray

from inertia.base.errors import InertiaError
from inertia.formats.cloud import Cloud
from inertia.formats.moving import model as has
from inertia.formats.moving.job import Job
from inertia.geometry.surface import Surface

Columns = Sequence[str] | str | None
Content = Surface | Cloud  # a mesh file that says it has no faces gives a Cloud too
Entry = TypeVar("Entry")


@dataclass(eq=False, repr=False)
class Format:
    name: str
    move: Callable[[Job, NDArray[Any]], bytes] | None = None  # the same file in a new pose, given its vertices as read
    survey: Callable[[Job, has.Model], None] | None = None  # adds what else the source has, before a conversion
    encode: Callable[[Job, has.Model], bytes] | None = None  # a new file, converted from another format
    carries: tuple[str, ...] = ()  # what `encode` writes, if the model has it
    could_hold: tuple[str, ...] = ()  # what else the format has room for
    declares_unit: bool = False
    needs_faces: bool = False


@dataclass(eq=False, repr=False, kw_only=True)
class MeshFormat(Format):
    read: Callable[[Path], Content]


@dataclass(eq=False, repr=False, kw_only=True)
class TableFormat(Format):
    read: Callable[[Path, Columns, str | None], Cloud]  # given `columns` and `units`
    streams: Literal["never", "if large", "always"] = "never"  # whether `load` sums it chunk by chunk


MESHES: dict[str, Callable[[], MeshFormat]] = {}
TABLES: dict[str, Callable[[], TableFormat]] = {}

_LOOKS = (has.FACE_COLOURS, has.MATERIALS, has.TEXTURES, has.UVS, has.COMMENTS)


def format_of(suffix: str) -> MeshFormat | TableFormat | None:
    """The format with this lower-case suffix, if there is one."""
    entry = MESHES.get(suffix) or TABLES.get(suffix)
    return entry() if entry else None


def format_in(path: Path, columns: Columns = None) -> MeshFormat | TableFormat | None:
    """The format of a file that exists. Under a text table's suffix, that may be a mesh."""
    suffix = path.suffix.lower()
    if TABLES.get(suffix) is not _text_table:
        return format_of(suffix)
    from inertia.formats.meshes import plates

    listing = plates.listing_in(path, has_columns=columns is not None)
    if listing == "counted":
        return MeshFormat("a plate model", plates.move_plates, read=plates.read_plates)
    return _obj() if listing else _text_table()


def _without_columns(read: Callable[[Path], Cloud]) -> Callable[[Path, Columns, str | None], Cloud]:
    def read_fixed(path: Path, columns: Columns, units: str | None) -> Cloud:
        if columns is not None:
            raise InertiaError("`columns=` is for tables, and this format fixes its own; leave it out")
        return read(path)

    return read_fixed


def _listed(catalogue: dict[str, Entry], *suffixes: str) -> Callable[[Entry], Entry]:
    def add(entry: Entry) -> Entry:
        catalogue.update(dict.fromkeys(suffixes, entry))
        return entry

    return add


@_listed(MESHES, ".stl")
def _stl() -> MeshFormat:
    from inertia.formats.meshes.stl import read, write

    return MeshFormat(
        "STL", write.move_stl, write.survey_stl, write.encode_stl, (has.FACES,), needs_faces=True, read=read.read_stl
    )


@_listed(MESHES, ".obj")
def _obj() -> MeshFormat:
    from inertia.formats.meshes.obj import read, write

    carries = (has.FACES, has.POLYGONS, has.PARTS, has.COLOURS)
    room = (*_LOOKS, has.NORMALS, has.LINES)
    return MeshFormat("OBJ", write.move_obj, write.survey_obj, write.encode_obj, carries, room, read=read.read_obj)


@_listed(MESHES, ".ply")
def _ply() -> MeshFormat:
    from inertia.formats.meshes.ply import read, write

    carries = (has.FACES, has.POLYGONS, has.COLOURS, has.OPACITY, has.MASSES)
    room = (*_LOOKS, has.NORMALS, has.LINES, has.COLUMNS, has.PROPERTIES)
    return MeshFormat("PLY", write.move_ply, write.survey_ply, write.encode_ply, carries, room, read=read.read_ply)


@_listed(MESHES, ".off")
def _off() -> MeshFormat:
    from inertia.formats.meshes.off import read, write

    carries = (has.FACES, has.POLYGONS, has.COLOURS, has.OPACITY)
    room = (has.FACE_COLOURS, has.NORMALS, has.UVS, has.LINES, has.COMMENTS)
    return MeshFormat("OFF", write.move_off, write.survey_off, write.encode_off, carries, room, read=read.read_off)


@_listed(MESHES, ".glb", ".gltf")
def _gltf() -> MeshFormat:
    from inertia.formats.meshes.gltf import read, write

    carries = (has.FACES, has.PARTS, has.COLOURS, has.OPACITY)
    room = (*_LOOKS, has.NORMALS, has.LINES, has.ANIMATIONS, has.CAMERAS, has.PROPERTIES)
    writers = write.move_gltf, write.survey_gltf, write.encode_gltf
    return MeshFormat("glTF", *writers, carries, room, declares_unit=True, needs_faces=True, read=read.read_gltf)


@_listed(MESHES, ".3mf")
def _3mf() -> MeshFormat:
    from inertia.formats.meshes.threemf import read, write

    carries = (has.FACES, has.PARTS)
    room = (*_LOOKS, has.COLOURS, has.OPACITY, has.PRINT_SETTINGS)
    writers = write.move_3mf, write.survey_3mf, write.encode_3mf
    return MeshFormat("3MF", *writers, carries, room, declares_unit=True, needs_faces=True, read=read.read_3mf)


@_listed(MESHES, ".dae")
def _dae() -> MeshFormat:
    from inertia.formats.meshes.dae import read, write

    return MeshFormat("DAE", write.move_dae, write.survey_dae, declares_unit=True, read=read.read_dae)


@_listed(MESHES, ".step", ".stp")
def _step() -> MeshFormat:
    from inertia.formats.meshes.step import read, write

    return MeshFormat("STEP", survey=write.survey_step, declares_unit=True, read=read.read_step)


@_listed(TABLES, ".csv", ".tsv", ".tab", ".txt", ".dat", ".asc")
def _text_table() -> TableFormat:
    from inertia.formats.tables import points, write

    carries = (has.MASSES, has.ATOMS, has.COLUMNS)
    room = (has.COLOURS, has.OPACITY, has.NORMALS, has.PROPERTIES, has.COMMENTS)
    writers = write.move_table, write.survey_table, write.encode_table
    return TableFormat("a table", *writers, carries, room, read=points.read_points, streams="if large")


@_listed(TABLES, ".npy")
def _npy() -> TableFormat:
    from inertia.formats.tables.write import encode_array

    room = (has.COLUMNS, has.ATOMS, has.NORMALS, has.COLOURS, has.PROPERTIES)
    return replace(_text_table(), name="npy", encode=encode_array, carries=(has.MASSES,), could_hold=room)


@_listed(TABLES, ".parquet")
def _parquet() -> TableFormat:
    from inertia.formats.tables import points, write

    # A Parquet file's size says little of its rows.
    return TableFormat("Parquet", survey=write.survey_table, read=points.read_points, streams="always")


@_listed(TABLES, ".xlsx", ".xlsm")
def _workbook() -> TableFormat:
    from inertia.formats.tables import points, write

    return TableFormat("a workbook", survey=write.survey_table, read=points.read_points)


@_listed(TABLES, ".pts")
def _pts() -> TableFormat:
    from inertia.formats.scans import pts

    return TableFormat("PTS", pts.move_pts, pts.survey_pts, read=_without_columns(pts.read_pts))


@_listed(TABLES, ".pcd")
def _pcd() -> TableFormat:
    from inertia.formats.scans import pcd

    return TableFormat("PCD", pcd.move_pcd, pcd.survey_pcd, read=_without_columns(pcd.read_pcd))


@_listed(TABLES, ".las", ".laz")
def _las() -> TableFormat:
    from inertia.formats.scans import las

    return TableFormat("LAS", las.move_las, las.survey_las, read=_without_columns(las.read_las))


@_listed(TABLES, ".pdb")
def _pdb() -> TableFormat:
    from inertia.formats.molecules import pdb

    return TableFormat("PDB", pdb.move_pdb, pdb.survey_pdb, read=_without_columns(pdb.read_pdb))


@_listed(TABLES, ".xyz")
def _xyz() -> TableFormat:
    from inertia.formats.molecules.xyz import read_xyz
    from inertia.formats.tables import write

    room = (has.COLUMNS, has.NORMALS, has.COLOURS, has.COMMENTS)
    return TableFormat("XYZ", write.move_table, write.survey_table, write.encode_bare_points, (), room, read=read_xyz)


@_listed(TABLES, ".extxyz")
def _extended_xyz() -> TableFormat:
    return replace(_xyz(), encode=None)


def molecule_format() -> Format:
    """A chemist's XYZ, which shares its suffix with a table of points."""
    from inertia.formats.molecules.xyz_write import move_molecule

    return Format("XYZ", move_molecule)


SUFFIXES = (*MESHES, *TABLES)
