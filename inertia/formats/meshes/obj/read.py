"""Wavefront OBJ."""

import re
from pathlib import Path

import numpy as np

from inertia.base.arrays import Floats, Ints
from inertia.formats.decoding import as_utf8
from inertia.formats.meshes.values import numbers_or_nan
from inertia.formats.meshes.words import Words, packed, read_words, runs
from inertia.formats.source import quoted
from inertia.geometry.polygons import triangulate
from inertia.geometry.surface import Surface

_UNSUPPORTED = {"surf": "free-form (NURBS) surfaces", "call": "calls to other files"}
CONTINUED = re.compile(rb"^[ \t]*(?!mtllib|usemtl|[og]\s)[a-z](?:[^\n#]*\\[ \t]*\r?\n)+[^\n]*", re.M)


def read_obj(path: Path) -> Surface:
    """The faces, with their group, object and material names. Lines and points have no mass, and are passed over."""
    words = read_words(_join_continued(as_utf8(path.read_bytes())))
    keywords = words.keywords()
    _refuse_strange_lines(words, keywords)
    is_vertex = keywords == packed("v")
    vertex_lines = np.flatnonzero(is_vertex)
    face_lines = np.flatnonzero((keywords == packed("f")) | (keywords == packed("fo")))
    # Some exporters write a loose edge as a face of two corners. A lone one on the last line is truncated.
    loose = words.sizes[face_lines] == 3
    if (face_lines[loose] < len(keywords) - 1).any():
        face_lines = face_lines[~loose]
    for lines, need in ((vertex_lines, "a vertex needs three numbers"), (face_lines, "a face needs three corners")):
        short = words.sizes[lines] < 4
        if short.any():
            raise words.error(lines[short.argmax()], f"{need}; the file is truncated or damaged")
    vertices = words.numbers(words.firsts[vertex_lines, None] + (1, 2, 3))
    numbers_or_nan(words, runs(words.firsts[vertex_lines] + 4, words.sizes[vertex_lines] - 4))  # colours, not a vertex

    sizes = words.sizes[face_lines] - 1
    places = runs(words.firsts[face_lines] + 1, sizes)
    written = words.integers(places, slashed=True)
    corners = written - 1
    if (written < 0).any():
        corners = np.where(written < 0, written + np.repeat(np.cumsum(is_vertex)[face_lines], sizes), corners)
    missing = (corners < 0) | (corners >= len(vertices))
    if missing.any():
        first = missing.argmax()
        raise words.error(
            words.line_of(places[first]),
            f"a face uses vertex {written[first]}, which is not there: the file has {len(vertices):,}, "
            "counted from 1; export it again",
        )
    faces, polygon_of_face = triangulate(vertices, corners, sizes)
    names, part_of_polygon = _parts(words, keywords, face_lines)
    return Surface(vertices, faces, None, names, part_of_polygon[polygon_of_face] if names else None)


def _join_continued(text: bytes) -> bytes:
    """Join lines that end in a backslash, and keep the numbers of the later lines."""
    if b"\\" not in text:
        return text
    return CONTINUED.sub(lambda match: re.sub(rb"[\\\r\n]", b" ", match[0]) + b"\n" * match[0].count(b"\n"), text)


def _refuse_strange_lines(words: Words, keywords: Floats) -> None:
    others = np.flatnonzero(~np.isin(keywords, [packed(word) for word in ("v", "f", "vt", "vn")]))
    for line in np.sort(others[np.unique(keywords[others], return_index=True)[1]]):
        keyword = words.line(line).split()[0].decode(errors="replace").lower()
        if keyword in _UNSUPPORTED:
            raise words.error(line, f"OBJ's {_UNSUPPORTED[keyword]} are not supported; export the model as polygons")
        if not re.fullmatch(r"[a-z]([a-z_]\w*)?", keyword):
            raise words.error(line, f"{quoted(keyword)} is not an OBJ statement; the file is damaged or is not OBJ")


def _parts(words: Words, keywords: Floats, face_lines: Ints) -> tuple[tuple[tuple[str, ...], ...], Ints]:
    """The names of each part that has faces, and the part of each polygon."""
    name_lines = np.flatnonzero(np.isin(keywords, [packed(word) for word in ("o", "g", "usemtl")]))
    stretches: list[tuple[str, ...]] = [()]
    group = owner = material = ""
    for line in name_lines.tolist():
        name = b"".join(words.line(line).split(None, 1)[1:]).strip().decode(errors="replace")
        if keywords[line] == packed("o"):
            group, owner = "", name
        elif keywords[line] == packed("g"):
            group = name
        else:
            material = name
        # "g left arm" is two groups by the specification, and one to most programs.
        stretches.append(tuple(dict.fromkeys(filter(None, [group, *group.split(), owner, material]))))
    counts = np.diff(np.searchsorted(face_lines, name_lines), prepend=0, append=len(face_lines))
    parts: dict[tuple[str, ...], int] = {}
    indices = [parts.setdefault(stretches[stretch], len(parts)) for stretch in np.flatnonzero(counts)]
    return tuple(parts) if any(parts) else (), np.repeat(np.array(indices, int), counts[counts > 0])
