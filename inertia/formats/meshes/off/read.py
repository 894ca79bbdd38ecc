"""The Object File Format, OFF."""

import re
from pathlib import Path

import numpy as np

from inertia.base.errors import InertiaError
from inertia.formats.cloud import Cloud
from inertia.formats.decoding import as_utf8
from inertia.formats.meshes.words import read_words, runs
from inertia.geometry.polygons import triangulate
from inertia.geometry.surface import Surface

# The keyword is optional, and ModelNet's files run the counts on to it: "OFF490 518 0".
KEYWORD = re.compile(rb"(?:\s|#[^\r\n]*+)*+(?:ST)?C?N?(4?n?)OFF([ \t]+BINARY)?", re.I)


def read_off(path: Path) -> Surface | Cloud:
    """The vertices and faces. Colours, normals and texture coordinates are passed over."""
    text = as_utf8(path.read_bytes())
    keyword = KEYWORD.match(text)
    if keyword and (keyword[1] or keyword[2]):
        raise InertiaError("binary OFF, 4OFF and nOFF are not supported; export it as text in three dimensions")
    words = read_words(text, keyword.end() if keyword else 0)
    if not len(words.sizes) or words.sizes[0] not in (2, 3) or words.keywords()[0]:
        raise InertiaError("this is not an OFF file: it does not start with the numbers of vertices and faces")
    vertex_count, face_count = words.integers(np.arange(2)).tolist()
    held = len(words.sizes) - 1
    if min(vertex_count, face_count) < 0 or vertex_count + face_count != held:
        raise InertiaError(
            f"the header promises {vertex_count:,} vertices and {face_count:,} faces, one on each line, but "
            f"{held:,} lines follow; the file is truncated or damaged, so export or download it again"
        )
    vertex_lines, face_lines = np.split(np.arange(1, held + 1), [vertex_count])
    short = words.sizes[vertex_lines] < 3
    if short.any():
        raise words.error(vertex_lines[short.argmax()], "a vertex needs three numbers; export the file again")
    vertices = words.numbers(words.firsts[vertex_lines, None] + (0, 1, 2))
    if not face_count:
        return Cloud(vertices)
    sizes = words.integers(words.firsts[face_lines])
    short = (sizes < 1) | (sizes >= words.sizes[face_lines])
    if short.any():
        raise words.error(face_lines[short.argmax()], "this face lacks corners; the file is truncated or damaged")
    face_lines, sizes = face_lines[sizes > 2], sizes[sizes > 2]  # OFF writes points and edges as faces too
    if not len(sizes):
        raise InertiaError("the file has only points and edges, which have no area; export it with faces")
    places = runs(words.firsts[face_lines] + 1, sizes)
    corners = words.integers(places)
    missing = (corners < 0) | (corners >= vertex_count)
    if missing.any():
        raise words.error(
            words.line_of(places[missing.argmax()]),
            f"a face uses vertex {corners[missing.argmax()]}, which is not there: the file has {vertex_count:,}, "
            "counted from 0; export it again",
        )
    return Surface(vertices, triangulate(vertices, corners, sizes)[0])
