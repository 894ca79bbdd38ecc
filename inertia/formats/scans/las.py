"""LAS and its compressed form LAZ, through laspy."""

import io
import struct
from pathlib import Path
from typing import Any

import numpy as np

from inertia.base.arrays import Floats
from inertia.base.errors import InertiaError, require_extra
from inertia.base.results import counted
from inertia.formats.cloud import Cloud
from inertia.formats.moving.job import Job
from inertia.formats.moving.move import vector_columns
from inertia.formats.scans.points import require_points, truncated, valid_cloud
from inertia.formats.source import refusing

CHUNK_POINTS = 1 << 20
NOISE_CLASSES = (7, 18)
# GeoTIFF's keys. The values of all but the first are EPSG codes.
MODEL_KEY, PLANE_KEY, PLANE_UNIT_KEY, HEIGHT_KEY, HEIGHT_UNIT_KEY = 1024, 3072, 3076, 4096, 4099
GEOGRAPHIC_MODEL, WKT_RECORD = 2, 2112
_DAMAGED = "its header or compressed points are truncated or damaged; export or download it again"


def read_las(path: Path) -> Cloud:
    las = _read(path)
    metres, height_scale = _units(las.header)
    valid = ~np.asarray(las.withheld, bool)
    noise = int(np.isin(np.asarray(las.classification)[valid], NOISE_CLASSES).sum())
    notes = [f"kept, though classed as noise: {counted(noise, 'point')}"] if noise else []
    return valid_cloud(_positions(las, height_scale), valid, "flagged as withheld", notes, metres_per_unit=metres)


def _read(path: Path) -> Any:
    require_extra("laspy", "scans", "reading LAS and LAZ")
    import laspy

    size = path.stat().st_size
    with path.open("rb") as file:
        head = file.read(247).ljust(247, b"\0")
    if head[:4] != b"LASF":
        raise InertiaError("this is not a LAS point cloud, as it does not start with 'LASF'; check what it holds")
    # laspy trusts the numbers of records, each of which takes over 50 bytes.
    start, records = struct.unpack_from("<II", head, 96)
    extended = struct.unpack_from("<I", head, 243)[0] if head[25] >= 4 else 0
    if start + 50 * extended > size or 50 * records > start:
        raise InertiaError(_DAMAGED)
    if head[104] & 0x80:
        require_extra("lazrs", "scans", "reading LAZ")
    with refusing(_DAMAGED, Exception), laspy.open(path, laz_backend=laspy.LazBackend.Lazrs) as reader:
        header, count = reader.header, reader.header.point_count
        require_points(count)
        end = header.start_of_first_evlr if extended else size
        held = (min(end, size) - start) // header.point_format.size
        has_waves = header.global_encoding.waveform_data_packets_internal
        after = np.memmap(path, mode="r")[start:][count * header.point_format.size : held * header.point_format.size]
        has_more = len(after) and not has_waves and after.min() < after.max()  # padding repeats one byte
        if not header.are_points_compressed and (held < count or has_more):
            raise truncated(count, held)
        if header.are_points_compressed and not _has_chunk_table(path, header):
            raise InertiaError(_DAMAGED)
        points = np.concatenate([chunk.array for chunk in reader.chunk_iterator(CHUNK_POINTS)])
    if len(points) != count or not (np.isfinite([header.scales, header.offsets]).all() and header.scales.all()):
        raise InertiaError(_DAMAGED)
    return laspy.LasData(header, laspy.PackedPointRecord(points, header.point_format))


def _has_chunk_table(path: Path, header: Any) -> bool:
    """Whether a LAZ file's index is sound. The decompressor ends the process on one that is not."""
    compressor, chunk_size = struct.unpack_from("<H10xI", header.vlrs.get("LasZipVlr")[0].record_data)
    if compressor < 2:  # the oldest files have no chunks
        return True
    data = np.memmap(path, mode="r").data
    (table,) = struct.unpack_from("<q", data, header.offset_to_point_data)
    if table == -1:  # written to a stream, so the place comes last
        (table,) = struct.unpack_from("<q", data, len(data) - 8)
    if not (chunk_size and header.offset_to_point_data < table <= len(data) - 8):
        return False
    version, chunks = struct.unpack_from("<II", data, table)
    return version == 0 and chunks <= header.point_count + 1


def _positions(las: Any, height_scale: float) -> Floats:
    with np.errstate(over="ignore"):
        return np.column_stack([las.x, las.y, np.asarray(las.z) * height_scale])


def _units(header: Any) -> tuple[float | None, float]:
    """The metres in a unit of x and y, if the file names it, and how many of those make a unit of z."""
    records = [*header.vlrs, *(header.evlrs or ())]
    keys = {key.id: key.value_offset for record in records for key in getattr(record, "geo_keys", ())}
    wkt = "".join(getattr(record, "string", "") for record in records if record.record_id == WKT_RECORD)
    wkt = wkt.strip("\0'\" \n")
    if not (wkt or keys):
        return None, 1.0
    require_extra("pyproj", "scans", "reading the map projection of LAS and LAZ")
    from pyproj.database import get_units_map

    described, plane, height = _system(wkt), _system(keys.get(PLANE_KEY)), _system(keys.get(HEIGHT_KEY))
    in_degrees = keys.get(MODEL_KEY) == GEOGRAPHIC_MODEL and np.abs([header.mins, header.maxs])[:, :2].max() <= 360
    if (described or plane).is_geographic if described or plane else in_degrees:
        raise InertiaError("its x and y are longitude and latitude, which are not lengths; project it, as to UTM")
    sizes = {int(unit.code): unit.conv_factor for unit in get_units_map("EPSG", "linear").values()}
    # A unit's own key wins over its system's, as surveys in feet often name a system in metres.
    across = _axis_unit(described, upright=False) or sizes.get(keys.get(PLANE_UNIT_KEY, 0))
    up = _axis_unit(described, upright=True) or sizes.get(keys.get(HEIGHT_UNIT_KEY, 0))
    across = across or _axis_unit(plane, upright=False)
    up = up or _axis_unit(height, upright=True) or _axis_unit(plane, upright=True)
    has_heights = up or keys.get(HEIGHT_KEY) or keys.get(HEIGHT_UNIT_KEY)
    if (wkt and not (described or across)) or (has_heights and not (up and across)):
        raise InertiaError(
            f"its coordinate system does not give a known unit for {'z' if across else 'x and y'}; export it again "
            "with the EPSG codes of its projection and its heights, or with no coordinate system and give `units=`"
        )
    return across, up / across if up and across else 1.0


def _system(description: str | int | None) -> Any:
    """The coordinate system with this WKT or EPSG code, or None. PROJ looks it up in its own files."""
    from pyproj import CRS
    from pyproj.exceptions import CRSError

    try:
        return CRS.from_epsg(description) if isinstance(description, int) else CRS.from_wkt(description or "")
    except CRSError:
        return None


def _axis_unit(system: Any, *, upright: bool) -> float | None:
    """The metres in a unit of its vertical axis, or of the others."""
    axes = system.axis_info if system else ()
    return next((axis.unit_conversion_factor for axis in axes if (axis.direction in ("up", "down")) == upright), None)


def move_las(job: Job) -> bytes:
    las = _read(job.source)
    header = las.header
    metres, height_scale = _units(header)
    moved = job.move.points(_positions(las, height_scale))
    low, high = moved.min(axis=0), moved.max(axis=0)
    # Coordinates are 32-bit multiples of a step. A finer one keeps the rounding from adding to the survey's own.
    step = max(np.abs(header.scales).min() / 100, 10 ** np.ceil(np.log10((high - low).max() / 4e9 + 1e-300)))
    header.scales = las.points.scales = np.full(3, step)
    header.offsets = las.points.offsets = np.round((low + high) / 2 / step) * step
    las.x, las.y, las.z = moved.T
    _turn_directions(job, las)
    for records in (header.vlrs, header.evlrs or []):
        if any(record.user_id == "LASF_Projection" for record in records):
            unit = f"; the numbers are in units of {metres:g} m" if metres else ""
            job.notes.append(f"its map projection does not hold in the new pose, and was left out{unit}")
        records[:] = [record for record in records if record.user_id not in ("LASF_Projection", "liblas", "copc")]
    file = io.BytesIO()
    compressed = job.target.suffix.lower() == ".laz"
    if compressed:
        require_extra("lazrs", "scans", "writing LAZ")
    las.write(file, do_compress=compressed)
    return file.getvalue()


def _turn_directions(job: Job, las: Any) -> None:
    """Normals are extra fields: three of one number each, or one of three."""
    fields = {field.name: field for field in las.point_format.extra_dimensions}
    places: dict[str, tuple[str, Any]] = {}
    for name, field in fields.items():
        if field.num_elements == 1:
            places[name] = name, slice(None)
        elif field.num_elements == 3:
            places |= {f"{name} {axis}": (name, (slice(None), index)) for index, axis in enumerate("xyz")}
    triples = vector_columns(places, job.notes)
    for triple in triples:
        parts = [places[name] for name in triple]
        turned = job.move.directions(np.column_stack([np.asarray(las[name], float)[part] for name, part in parts]))
        for axis, ((name, part), values) in enumerate(zip(parts, turned.T, strict=True)):
            field, stored = fields[name], las.points.array[name]
            element = axis % field.num_elements
            values = values - (0 if field.offsets is None else field.offsets[element])
            values = values / (1 if field.scales is None else field.scales[element])
            if stored.dtype.kind in "iu":
                values, limits = np.rint(values), np.iinfo(stored.dtype)
                if not limits.min - 1 <= values.min() <= values.max() <= limits.max + 1:
                    raise InertiaError(f"its field {name!r} cannot hold the turned directions; save it as floats")
                values = values.clip(limits.min, limits.max)
            stored[part] = values
