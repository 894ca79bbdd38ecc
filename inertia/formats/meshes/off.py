"""Reading and writing the Object File Format, OFF."""

import re
from pathlib import Path

import numpy as np

from inertia.base.arrays import Floats, Ints
from inertia.base.errors import InertiaError
from inertia.base.ranges import runs
from inertia.formats.cloud import Cloud
from inertia.formats.decoding import as_utf8, editable
from inertia.formats.meshes.editing import mapped_rows, with_numbers
from inertia.formats.meshes.words import Words, read_words
from inertia.formats.moving.job import Job
from inertia.formats.moving.model import COMMENTS, FACE_COLOURS, LINES, NORMALS, UVS, Model, unit_colours
from inertia.formats.moving.text import polygons_text, rows_text
from inertia.geometry.polygons import triangulate
from inertia.geometry.surface import Surface

# The keyword is optional, and ModelNet's files run the counts on to it: "OFF490 518 0".
_KEYWORD = re.compile(rb"(?:\s|#[^\r\n]*+)*+((?:ST)?C?N?)(4?n?)OFF([ \t]+BINARY)?", re.I)


def read_off(path: Path) -> Surface | Cloud:
    """The vertices and faces. Colours, normals and texture coordinates are passed over."""
    words = _words(as_utf8(path.read_bytes()))[1]
    if not len(words.sizes) or words.sizes[0] not in (2, 3) or words.keywords[0]:
        raise InertiaError("this is not an OFF file: it does not start with the numbers of vertices and faces")
    vertex_count, face_count = words.integers(np.arange(2)).tolist()
    held = len(words.sizes) - 1
    if min(vertex_count, face_count) < 0 or vertex_count + face_count != held:
        raise InertiaError(
            f"the header promises {vertex_count:,} vertices and {face_count:,} faces, one on each line, but "
            f"{held:,} lines follow; the file is truncated or damaged, so export or download it again"
        )
    vertex_lines, face_lines = np.split(np.arange(1, held + 1), [vertex_count])
    words.refuse(vertex_lines[words.sizes[vertex_lines] < 3], "a vertex needs three numbers; export the file again")
    vertices = words.numbers(words.firsts[vertex_lines, None] + (0, 1, 2))
    if not face_count:
        return Cloud(vertices)
    return Surface(vertices, triangulate(vertices, *_polygons(words, face_lines, vertex_count))[0])


def _words(text: bytes) -> tuple[bytes, Words]:
    """The letters before OFF, which say what follows each position, and the words after it."""
    keyword = _KEYWORD.match(text)
    if not keyword:
        return b"", read_words(text)
    if keyword[2] or keyword[3]:
        raise InertiaError("binary OFF, 4OFF and nOFF are not supported; export it as text in three dimensions")
    return keyword[1].upper(), read_words(text, keyword.end())


def _polygons(words: Words, face_lines: Ints, vertex_count: int) -> tuple[Ints, Ints]:
    """The corners of one polygon after another, and their sizes."""
    sizes = words.integers(words.firsts[face_lines])
    short = (sizes < 1) | (sizes >= words.sizes[face_lines])
    words.refuse(face_lines[short], "this face lacks corners; the file is truncated or damaged")
    face_lines, sizes = face_lines[sizes > 2], sizes[sizes > 2]  # OFF writes points and edges as faces too
    if not len(sizes):
        raise InertiaError("the file has only points and edges, which have no area; export it with faces")
    places = runs(words.firsts[face_lines] + 1, sizes)
    corners = words.integers(places)
    words.require_vertices(places, corners, vertex_count, 0)
    return corners, sizes


def move_off(job: Job) -> bytes:
    text, restore = editable(job.source.read_bytes())
    letters, words = _words(text)
    lines = np.arange(1, len(job.vertices) + 1)
    changes: list[tuple[Ints, Floats]] = [(words.firsts[lines, None] + (0, 1, 2), job.moved)]
    if b"N" in letters:
        normals = words.firsts[lines[words.sizes[lines] > 5], None] + (3, 4, 5)
        changes.append(mapped_rows(words, normals, job.move.directions))
    return restore(with_numbers(words, changes))


def survey_off(job: Job, model: Model) -> None:
    text = as_utf8(job.source.read_bytes())
    letters, words = _words(text)
    vertex_lines, face_lines = np.split(np.arange(1, len(words.sizes)), [len(model.vertices)])
    first = 6 if b"N" in letters else 3
    width = words.sizes[vertex_lines].min() - first - 2 * (b"ST" in letters)
    if b"C" in letters and width in (3, 4):
        places = words.firsts[vertex_lines, None] + first + np.arange(width)
        model.colours = unit_colours(words.numbers(places), whole=False)
    sizes = words.integers(words.firsts[face_lines])
    if (sizes > 3).any():
        model.polygons = _polygons(words, face_lines, len(vertex_lines))
    model.has(
        {
            FACE_COLOURS: (words.sizes[face_lines] > sizes + 1).any(),
            NORMALS: b"N" in letters,
            UVS: b"ST" in letters,
            LINES: (sizes < 3).any(),
            COMMENTS: b"#" in text,
        }
    )


def encode_off(job: Job, model: Model) -> bytes:
    corners, sizes = model.outlines()
    rows = model.vertices
    if model.colours is not None:
        rows = np.hstack([rows, model.colour_bytes(), np.full((len(rows), 4 - model.colours.shape[1]), 255)])
    header = f"{'' if model.colours is None else 'C'}OFF\n{len(rows)} {len(sizes)} 0\n".encode()
    return (
        header + rows_text("%r %r %r" + " %d" * (rows.shape[1] - 3) + "\n", rows) + polygons_text(corners, sizes, "{}")
    )
