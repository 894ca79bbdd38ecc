"""Reading and writing Wavefront OBJ."""

import re
from pathlib import Path

import numpy as np

from inertia.base.arrays import Ints
from inertia.base.ranges import runs
from inertia.formats.decoding import as_utf8, editable
from inertia.formats.meshes.editing import mapped_rows, with_numbers
from inertia.formats.meshes.words import Words, are_among, packed, read_words
from inertia.formats.moving.job import Job
from inertia.formats.moving.model import COMMENTS, LINES, MATERIALS, NORMALS, TEXTURES, UVS, Model, unit_colours
from inertia.formats.moving.text import polygons_text, rows_text
from inertia.formats.side_files import MTL_MAP, OBJ_LIBRARY, find_file
from inertia.formats.source import quoted
from inertia.geometry.polygons import triangulate
from inertia.geometry.surface import Surface

_UNSUPPORTED = {"surf": "free-form (NURBS) surfaces", "call": "calls to other files"}
_CONTINUED = re.compile(rb"^[ \t]*(?!mtllib|usemtl|[og]\s)[a-z](?:[^\n#]*\\[ \t]*\r?\n)+[^\n]*", re.M)

_MAP_OPTIONS = re.compile(r"(?:-(?:imfchan|type)\s+\w+\s+|-\w+(?:\s+(?:on|off|[-+.\d][-+.\de]*)(?=\s))+\s+)*", re.I)


def read_obj(path: Path) -> Surface:
    """The faces, with their group, object and material names. Lines and points have no mass, and are passed over."""
    words = _words(as_utf8(path.read_bytes()))
    _refuse_strange_lines(words)
    vertex_lines, face_lines = words.starting("v"), _face_lines(words)
    for lines, need in ((vertex_lines, "a vertex needs three numbers"), (face_lines, "a face needs three corners")):
        words.refuse(lines[words.sizes[lines] < 4], f"{need}; the file is truncated or damaged")
    vertices = words.numbers(words.firsts[vertex_lines, None] + (1, 2, 3))
    words.numbers_or_nan(runs(words.firsts[vertex_lines] + 4, words.sizes[vertex_lines] - 4))  # colours, not a vertex
    faces, polygon_of_face = triangulate(vertices, *_polygons(words, vertex_lines, face_lines))
    names, part_of_polygon = _parts(words, face_lines)
    return Surface(vertices, faces, None, names, part_of_polygon[polygon_of_face] if names else None)


def _words(text: bytes) -> Words:
    """The words at their own offsets, with a line that ends in a backslash joined to the next."""
    if b"\\" in text:
        text = _CONTINUED.sub(lambda match: match[0].translate(bytes.maketrans(b"\\\r\n", b"  \v")), text)
    return read_words(text)


def _face_lines(words: Words) -> Ints:
    """Some exporters write a loose edge as a face of two corners. A lone one on the last line is truncated."""
    lines = words.starting("f", "fo")
    loose = words.sizes[lines] == 3
    return lines[~loose] if (lines[loose] < len(words.sizes) - 1).any() else lines


def _polygons(words: Words, vertex_lines: Ints, face_lines: Ints) -> tuple[Ints, Ints]:
    """The corners of one polygon after another, from 0, and their sizes."""
    sizes = words.sizes[face_lines] - 1
    places = runs(words.firsts[face_lines] + 1, sizes)
    written = words.integers(places, slashed=True)
    corners = written - 1
    if (written < 0).any():  # these count back from the last vertex so far
        corners = np.where(written < 0, written + np.repeat(np.searchsorted(vertex_lines, face_lines), sizes), corners)
    words.require_vertices(places, corners, len(vertex_lines), 1)
    return corners, sizes


def _refuse_strange_lines(words: Words) -> None:
    others = np.flatnonzero(~are_among(words.keywords, "v", "f", "vt", "vn"))
    for line in np.sort(others[np.unique(words.keywords[others], return_index=True)[1]]):
        keyword = words.line(line).split()[0].decode(errors="replace").lower()
        if keyword in _UNSUPPORTED:
            raise words.error(line, f"OBJ's {_UNSUPPORTED[keyword]} are not supported; export the model as polygons")
        if not re.fullmatch(r"[a-z]([a-z_]\w*)?", keyword):
            raise words.error(line, f"{quoted(keyword)} is not an OBJ statement; the file is damaged or is not OBJ")


def _parts(words: Words, face_lines: Ints) -> tuple[tuple[tuple[str, ...], ...], Ints]:
    """The names of each part that has faces, and the part of each polygon."""
    name_lines = words.starting("o", "g", "usemtl")
    stretches: list[tuple[str, ...]] = [()]
    group = owner = material = ""
    for line in name_lines.tolist():
        name = b"".join(words.line(line).split(None, 1)[1:]).strip().decode(errors="replace")
        if words.keywords[line] == packed("o"):
            group, owner = "", name
        elif words.keywords[line] == packed("g"):
            group = name
        else:
            material = name
        # "g left arm" is two groups by the specification, and one to most programs.
        stretches.append(tuple(dict.fromkeys(filter(None, [group, *group.split(), owner, material]))))
    counts = np.diff(np.searchsorted(face_lines, name_lines), prepend=0, append=len(face_lines))
    parts: dict[tuple[str, ...], int] = {}
    indices = [parts.setdefault(stretches[stretch], len(parts)) for stretch in np.flatnonzero(counts)]
    return tuple(parts) if any(parts) else (), np.repeat(np.array(indices, int), counts[counts > 0])


def move_obj(job: Job) -> bytes:
    text, restore = editable(job.source.read_bytes())
    words = _words(text)
    changes = [
        mapped_rows(
            words, words.firsts[are_among(words.keywords, word) & (words.sizes > 3), None] + (1, 2, 3), function
        )
        for word, function in (("v", job.move.points), ("vn", job.move.directions))
    ]
    moved = with_numbers(words, changes, text)
    if len(words.starting("mtllib")):
        moved = OBJ_LIBRARY.sub(lambda line: line[1] + _carry_libraries(job, line[2]), moved)
    return restore(moved)


def _file_name(text: str, folder: Path) -> str:
    """A file's name without its quotes, and without any comment after it."""
    name = text if find_file(text, folder) else re.split(r"\s+#", text)[0]
    return name.strip('"') if name.count('"') == 2 else name


def _carry_libraries(job: Job, written: bytes) -> bytes:
    line = written.decode(errors="surrogateescape")
    whole = _file_name(line, job.source.parent)
    # The specification lists several names with spaces between them; most programs write one with spaces in it.
    several = [name.strip('" \t') for name in re.findall(r".+?(?:\.mtl\b\"?|$)", whole, re.I)]
    done, rest = "", line
    for name in [whole] if find_file(whole, job.source.parent) else several:
        before, _, rest = rest.partition(name)
        done += before + _carry_library(job, name)
    return (done + rest).encode(errors="surrogateescape")


def _carry_library(job: Job, name: str) -> str:
    path = job.locate(name)
    if not path or path.resolve().suffix.lower() != ".mtl":
        return job.carry(name)
    text, restore = editable(path.read_bytes())

    def carry_texture(line: re.Match[bytes]) -> bytes:
        written = line[2].decode(errors="surrogateescape")
        options = _MAP_OPTIONS.match(written)
        start = options.end() if options else 0
        texture = _file_name(written[start:], path.parent)
        if texture.lower() in ("on", "off"):  # map_aat is a switch
            return line[0]
        # Programs differ on whether a texture is named from the library's folder or the model's.
        carried = job.carry(texture, path.parent if find_file(texture, path.parent) else None)
        new = written[:start] + written[start:].replace(texture, carried, 1)
        return line[1] + new.encode(errors="surrogateescape")

    library = restore(MTL_MAP.sub(carry_texture, text))
    return job.add_side_file(Path(path.name), library) if job.changes_folder else name


def survey_obj(job: Job, model: Model) -> None:
    text = as_utf8(job.source.read_bytes())
    words = _words(text)
    vertex_lines, face_lines = words.starting("v"), _face_lines(words)
    if (words.sizes[face_lines] > 4).any():
        model.polygons = _polygons(words, vertex_lines, face_lines)
    coloured = words.sizes[vertex_lines] >= 7
    if coloured.any():
        model.colours = np.ones((len(vertex_lines), 3))
        values = words.numbers_or_nan(words.firsts[vertex_lines[coloured], None] + (4, 5, 6))
        model.colours[coloured] = unit_colours(values, whole=False)
    names = (words.line(line)[6:].strip().decode(errors="replace") for line in words.starting("mtllib"))
    libraries = filter(None, (find_file(name, job.source.parent) for name in names))
    model.has(
        {
            MATERIALS: len(words.starting("usemtl")),
            TEXTURES: any(MTL_MAP.search(path.read_bytes()) for path in libraries if path.suffix.lower() == ".mtl"),
            UVS: len(words.starting("vt")),
            NORMALS: len(words.starting("vn")),
            LINES: len(words.starting("l", "p")),
            COMMENTS: b"#" in text,
        }
    )


def encode_obj(job: Job, model: Model) -> bytes:
    rows = model.vertices if model.colours is None else np.hstack([model.vertices, model.colours[:, :3]])
    pieces = [rows_text("v %r %r %r" + " %.7g" * (rows.shape[1] - 3) + "\n", rows)]
    if model.polygons:
        return pieces[0] + polygons_text(model.polygons[0] + 1, model.polygons[1], "f")
    parts = model.parts()
    for number, (name, faces) in enumerate(parts, 1):
        if name or len(parts) > 1:  # a backslash at its end would join the next line to it
            pieces.append(f"o {name or f'part {number}'}\n".replace("\\", "/").encode())
        pieces.append(rows_text("f %d %d %d\n", faces + 1))
    return b"".join(pieces)
