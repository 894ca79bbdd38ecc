"""Writing OBJ."""

import re
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inertia.base.arrays import Ints
from inertia.formats.decoding import editable
from inertia.formats.meshes.editing import numeric_rows, with_numbers
from inertia.formats.meshes.obj.read import CONTINUED
from inertia.formats.meshes.values import numbers_or_nan
from inertia.formats.meshes.words import Words, packed, read_words, runs
from inertia.formats.moving.job import Job
from inertia.formats.moving.model import COMMENTS, LINES, MATERIALS, NORMALS, TEXTURES, UVS, Model, unit_colours
from inertia.formats.moving.text import polygons_text, rows_text
from inertia.formats.side_files import MTL_MAP, OBJ_LIBRARY, find_file

_MAP_OPTIONS = re.compile(r"(?:-(?:imfchan|type)\s+\w+\s+|-\w+(?:\s+(?:on|off|[-+.\d][-+.\de]*)(?=\s))+\s+)*", re.I)


def obj_words(text: bytes) -> Words:
    """The words, with continued lines joined and every offset as in the text."""
    if b"\\" in text:
        text = CONTINUED.sub(lambda match: re.sub(rb"[\\\r\n]", b" ", match[0]), text)
    return read_words(text)


def move_obj(job: Job, vertices: NDArray[Any]) -> bytes:
    text, restore = editable(job.source.read_bytes())
    words = obj_words(text)
    keywords = words.keywords()
    positions, normals = (
        numeric_rows(words, words.firsts[(keywords == packed(word)) & (words.sizes > 3), None] + (1, 2, 3))
        for word in ("v", "vn")
    )
    changes = [(positions, job.move.points(vertices)), (normals, job.move.directions(words.values[normals]))]
    moved = with_numbers(words, changes, text)
    if (keywords == packed("mtllib")).any():
        moved = OBJ_LIBRARY.sub(lambda line: line[1] + _carry_libraries(job, line[2]), moved)
    return restore(moved)


def _name_and_rest(text: str, folder: Path) -> tuple[str, str]:
    """A file's name without its quotes, and any comment after it."""
    name = text if find_file(text, folder) else re.split(r"\s+#", text)[0]
    return name.strip('"') if name.count('"') == 2 else name, text[len(name) :]


def _carry_libraries(job: Job, written: bytes) -> bytes:
    line = written.decode(errors="surrogateescape")
    whole, _ = _name_and_rest(line, job.source.parent)
    # The specification lists several names with spaces between them; most programs write one with spaces in it.
    several = [name.strip('" \t') for name in re.findall(r".+?(?:\.mtl\b\"?|$)", whole, re.I)]
    done, rest = "", line
    for name in [whole] if find_file(whole, job.source.parent) else several:
        before, _, rest = rest.partition(name)
        done += before + _carry_library(job, name)
    return written if done + rest == line else (done + rest).encode(errors="surrogateescape")


def _carry_library(job: Job, name: str) -> str:
    path = job.locate(name)
    if not path or path.resolve().suffix.lower() != ".mtl":
        return job.carry(name)
    text, restore = editable(path.read_bytes())

    def carry_texture(line: re.Match[bytes]) -> bytes:
        written = line[2].decode(errors="surrogateescape")
        options = _MAP_OPTIONS.match(written)
        start = options.end() if options else 0
        texture, _ = _name_and_rest(written[start:], path.parent)
        if texture.lower() in ("on", "off"):  # map_aat is a switch
            return line[0]
        # Programs differ on whether a texture is named from the library's folder or the model's.
        carried = job.carry(texture, path.parent if find_file(texture, path.parent) else None)
        new = written[:start] + written[start:].replace(texture, carried, 1)
        return line[0] if carried == texture else line[1] + new.encode(errors="surrogateescape")

    library = restore(MTL_MAP.sub(carry_texture, text))
    return job.add_side_file(Path(path.name), library) if job.changes_folder else name


def survey_obj(job: Job, model: Model) -> None:
    text = editable(job.source.read_bytes())[0]
    words = obj_words(text)
    keywords = words.keywords()

    def lines(*names: str) -> Ints:
        return np.flatnonzero(np.isin(keywords, [packed(name) for name in names]))

    vertex_lines, face_lines = lines("v"), lines("f", "fo")
    face_lines = face_lines[words.sizes[face_lines] > 3]
    sizes = words.sizes[face_lines] - 1
    if (sizes > 3).any():
        written = words.integers(runs(words.firsts[face_lines] + 1, sizes), slashed=True)
        before = np.repeat(np.searchsorted(vertex_lines, face_lines), sizes)
        model.polygons = np.where(written < 0, written + before, written - 1), sizes
    coloured = words.sizes[vertex_lines] >= 7
    if coloured.any():
        model.colours = np.ones((len(vertex_lines), 3))
        values = numbers_or_nan(words, words.firsts[vertex_lines[coloured], None] + (4, 5, 6))
        model.colours[coloured] = unit_colours(values, whole=False)
    names = (words.line(line)[6:].strip().decode(errors="replace") for line in lines("mtllib"))
    libraries = filter(None, (find_file(name, job.source.parent) for name in names))
    model.has(
        {
            MATERIALS: len(lines("usemtl")),
            TEXTURES: any(MTL_MAP.search(path.read_bytes()) for path in libraries if path.suffix.lower() == ".mtl"),
            UVS: len(lines("vt")),
            NORMALS: len(lines("vn")),
            LINES: len(lines("l", "p")),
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
