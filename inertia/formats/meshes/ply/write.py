"""Writing PLY."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inertia.base.arrays import Floats, Ints
from inertia.formats.decoding import encoding_of
from inertia.formats.meshes.editing import mapped_rows, with_numbers
from inertia.formats.meshes.ply.layout import CORNER_LISTS, MASS_NAMES, Element, PlyFile, at_every_byte
from inertia.formats.moving.job import Job
from inertia.formats.moving.model import (
    COMMENTS,
    FACE_COLOURS,
    LINES,
    NORMALS,
    PROPERTIES,
    TEXTURES,
    UVS,
    Model,
    unit_colours,
)
from inertia.formats.moving.move import narrowed, vector_columns
from inertia.formats.side_files import PLY_TEXTURE
from inertia.formats.source import quoted

_AXES = ["x", "y", "z"]
_MEANINGS = {
    "nx|ny|nz|normal_[xyz]": NORMALS,
    "[stuv]|texture_[stuv]|texcoord|texnumber": UVS,
    "(diffuse_)?(red|green|blue|alpha)": FACE_COLOURS,
}


def move_ply(job: Job) -> bytes:
    source = ply = PlyFile(job.source.read_bytes())
    positions = job.moved
    if not _holds(ply.elements["vertex"], positions):
        ply = _with_double_positions(ply)
        job.notes.append("x, y and z are now stored as double, as their type would have rounded the moved positions")
    vertex = ply.elements["vertex"]
    if ply.words is None:
        moved = bytearray(ply.data)
        kind = np.float32 if any(vertex.properties[axis].dtype.char == "f" for axis in _AXES) else float
        _store(moved, vertex, _AXES, narrowed(positions, kind, job.notes))
        for element, names in _directions(job, ply):
            with np.errstate(all="ignore"):
                vectors = ply.columns(element, names)
                _store(moved, element, names, _typed(job.move.directions(vectors), element, names))
        data = bytes(moved)
    else:
        changes = [(_places(vertex, _AXES), _typed(positions, vertex, _AXES))]
        for element, names in _directions(job, ply):
            places, vectors = mapped_rows(ply.words, _places(element, names), job.move.directions)
            changes.append((places, _typed(vectors, element, names)))
        data = with_numbers(ply.words, changes)
    header = data[: ply.header_bytes]
    encoding = encoding_of(header)

    def carry_texture(line: re.Match[bytes]) -> bytes:
        return line[1] + job.carry(line[2].decode(encoding, "surrogateescape")).encode(encoding, "surrogateescape")

    return source.restore(PLY_TEXTURE.sub(carry_texture, header) + data[ply.header_bytes :])


def _directions(job: Job, ply: PlyFile) -> Iterator[tuple[Element, list[str]]]:
    for element in ply.elements.values():
        scalars = element.scalars
        triples = vector_columns(scalars, job.notes)
        if "rot_0" in scalars:
            job.notes.append("the splats' own rotations (rot_0 to rot_3) and shading were left in the old pose")
        if element.name != "vertex" and set(_AXES) <= set(scalars):
            job.notes.append(f"x, y and z of the element {quoted(element.name)} were left in the old pose")
        for names in triples:
            if any(element.properties[name].dtype.kind == "u" for name in names):
                job.notes.append(f"{', '.join(names)} were left in the old pose, as the code for their sign is unknown")
            else:
                yield element, names


def _places(element: Element, names: list[str]) -> Ints:
    return np.stack([np.asarray(element.properties[name].places) for name in names], axis=1)


def _typed(values: Floats, element: Element, names: list[str]) -> NDArray[Any]:
    """Whole numbers within range, if the properties hold only those."""
    dtype = element.properties[names[0]].dtype
    return values if dtype.kind == "f" else np.rint(values).clip(np.iinfo(dtype).min, np.iinfo(dtype).max).astype(int)


def _holds(vertex: Element, positions: Floats) -> bool:
    dtypes = {vertex.properties[axis].dtype for axis in _AXES}
    if all(dtype.char in "fd" for dtype in dtypes):
        return True
    return len(dtypes) == 1 and dtypes.pop().kind != "f" and np.array_equal(_typed(positions, vertex, _AXES), positions)


def _with_double_positions(ply: PlyFile) -> PlyFile:
    """The file with room for x, y and z as doubles, which are still to be filled in."""
    lines, in_vertex = ply.data[: ply.header_bytes].splitlines(keepends=True), False
    for index, line in enumerate(lines):
        match line.lower().split():
            case [b"element", name, _]:
                in_vertex = name == b"vertex"
            case [b"property", _, b"x" | b"y" | b"z"] if in_vertex:
                lines[index] = re.sub(rb"(\s*\w+\s+)\w+", rb"\1double", line, count=1)
    body = np.frombuffer(ply.data, np.uint8, offset=ply.header_bytes)
    if ply.words is None:
        items = [ply.elements["vertex"].properties[axis] for axis in _AXES]
        gaps = np.concatenate([np.repeat(item.places, 8 - item.dtype.itemsize) for item in items])
        body = np.insert(body, gaps - ply.header_bytes, 0)
    return PlyFile(b"".join(lines) + body.tobytes())


def _store(data: bytearray, element: Element, names: list[str], values: NDArray[Any]) -> None:
    for name, column in zip(names, values.T, strict=True):
        item = element.properties[name]
        places = item.places
        index = slice(places.start, places.stop, places.step) if isinstance(places, range) else places
        at_every_byte(data, item.dtype)[index] = column


def survey_ply(job: Job, model: Model) -> None:
    ply = PlyFile(job.source.read_bytes())
    scalars = ply.elements["vertex"].scalars
    used = {*_AXES, *(MASS_NAMES if model.masses is not None else ())}
    for names in (["red", "green", "blue", "alpha"], ["diffuse_red", "diffuse_green", "diffuse_blue", "diffuse_alpha"]):
        if set(names[:3]) <= set(scalars):
            values = ply.columns(ply.elements["vertex"], filter(scalars.get, names))
            model.colours = unit_colours(values, whole=scalars[names[0]].dtype.kind != "f")
            used.update(names)
    for element in ply.elements.values():
        for name, item in element.properties.items():
            if name in CORNER_LISTS and element.name == "face":
                if item.sizes.max() > 3:
                    model.polygons = ply.values(item, whole=True).astype(np.int64), np.array(item.sizes)
            elif element.name == "edge":
                model.has({LINES: True})
            elif name not in CORNER_LISTS and (element.name != "vertex" or name not in used):
                model.has({next((_MEANINGS[key] for key in _MEANINGS if re.fullmatch(key, name)), PROPERTIES): True})
    header = ply.data[: ply.header_bytes]
    model.has({TEXTURES: PLY_TEXTURE.search(header), COMMENTS: re.search(rb"\n(comment|obj_info)", header)})


def encode_ply(job: Job, model: Model) -> bytes:
    columns: dict[str, NDArray[Any]] = dict(zip(_AXES, model.vertices.T, strict=True))
    if model.colours is not None:
        columns |= zip(("red", "green", "blue", "alpha"), model.colour_bytes().T, strict=False)
    if model.masses is not None:
        columns["mass"] = model.masses.astype(float)
    records = np.rec.fromarrays(
        list(columns.values()), [(name, c.dtype.newbyteorder("<")) for name, c in columns.items()]
    )
    header = ["ply", "format binary_little_endian 1.0", f"element vertex {len(records)}"]
    header += [f"property {'double' if c.dtype.kind == 'f' else 'uchar'} {name}" for name, c in columns.items()]
    corners, sizes = model.outlines()
    body = b""
    if len(sizes):
        is_small = sizes.max() < 256
        header += [f"element face {len(sizes)}", f"property list {'uchar' if is_small else 'int'} int vertex_indices"]
        starts, corners = np.cumsum(sizes) - sizes, corners.astype("<i4")
        lists = np.insert(corners.view(np.uint8), 4 * starts, sizes) if is_small else np.insert(corners, starts, sizes)
        body = lists.tobytes()
    return "\n".join([*header, "end_header\n"]).encode() + records.tobytes() + body
