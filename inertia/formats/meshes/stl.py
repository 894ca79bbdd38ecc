"""Reading and writing STL, binary and text."""

import os
import re
from pathlib import Path

import numpy as np

from inertia.base.arrays import Floats, Ints
from inertia.base.errors import InertiaError
from inertia.base.results import counted
from inertia.base.threads import map_blocks
from inertia.formats.decoding import as_utf8, editable
from inertia.formats.meshes.editing import mapped_rows, with_numbers
from inertia.formats.meshes.words import (
    NUMBER,
    WORD,
    Words,
    are_among,
    error_at,
    line_at,
    map_words,
    packed,
    read_words,
)
from inertia.formats.moving.job import Job
from inertia.formats.moving.model import FACE_COLOURS, Model
from inertia.formats.moving.move import narrowed
from inertia.geometry.surface import Surface
from inertia.geometry.triangles import weld

HEADER_BYTES = 84
RECORD = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("attribute", "<u2")])

_FACET = ("facet", "vertex", "vertex", "vertex", "endfacet")
_SPACED_END = re.compile(rb"\s*endfacet\s+end\s+solid", re.I)


def read_stl(path: Path) -> Surface:
    """A binary file's vertices are a view of shape (n, 3, 3) on the file, and are not yet known to be finite."""
    size = path.stat().st_size
    with path.open("rb") as file:
        head = file.read(1024)
    count = int.from_bytes(head[80:HEADER_BYTES], "little")
    # Many binary files start with "solid" too, so that word decides nothing.
    is_text = b"\0" not in head or re.search(rb"facet\s+normal", head.replace(b"\0", b""), re.I)
    if is_text and size != HEADER_BYTES + count * RECORD.itemsize:
        return _read_text(as_utf8(path.read_bytes()))
    return _read_binary(path, size, count)


def _read_binary(path: Path, size: int, count: int) -> Surface:
    if size < HEADER_BYTES:
        raise InertiaError("the file is truncated within its STL header; export or download it again")
    held, spare = divmod(size - HEADER_BYTES, RECORD.itemsize)
    if count == 0 and not spare:  # a program that writes to a stream cannot go back to fill in the count
        count = held
    if count > held:
        raise InertiaError(
            f"the header promises {counted(count, 'triangle')} but the file holds {held:,}, "
            "so it is truncated or is not STL; export or download it again"
        )
    # Windows lets nobody replace a file while it is mapped.
    data = np.fromfile(path, np.uint8) if os.name == "nt" else np.asarray(np.memmap(path, mode="r"))
    end = HEADER_BYTES + count * RECORD.itemsize
    if count < held and data[end:].max() > ord(" "):
        raise InertiaError(
            f"the header promises {counted(count, 'triangle')} but the file has data for {held:,}; export it again"
        )
    return Surface(data[HEADER_BYTES:end].view(RECORD)["corners"], _own_corners(count))


def _own_corners(count: int) -> Ints:
    index: type[np.integer] = np.int32 if 3 * count < 2**31 else np.int64
    return np.arange(3 * count, dtype=index).reshape(count, 3)


def _read_text(text: bytes) -> Surface:
    vertices, keywords, offsets = map(np.concatenate, zip(*map_words(text, _read_block), strict=True))
    bounds = are_among(keywords, "solid", "endsolid")
    if not len(keywords):
        raise InertiaError("this is not an STL file: it is text with no 'solid' or 'facet'; check what it holds")
    found = keywords[~bounds]
    wrong = found != np.tile([packed(word) for word in _FACET], len(found) // 5 + 1)[: len(found)]
    if wrong.any():
        first = int(wrong.argmax())
        problem = f"expected '{_FACET[first % 5]}', as each facet has three vertices; export the file again"
        raise error_at(text, offsets[~bounds][first], problem)
    ended = keywords[-1] == packed("endsolid") or _SPACED_END.match(text, offsets[-1])
    if len(found) % 5 or (keywords[0] == packed("solid") and not ended):
        raise error_at(text, offsets[-1], "the file is truncated before its 'endsolid'; export or download it again")
    solids = keywords == packed("solid")
    names = [line_at(text, offset)[5:].strip().decode(errors="replace") for offset in offsets[solids]]
    faces = _own_corners(len(found) // 5)
    if not any(names) or not len(faces):
        return Surface(vertices, faces)
    used, part_of_face = np.unique(np.cumsum(solids)[~bounds][::5], return_inverse=True)
    parts = [(), *((name,) if name else () for name in names)]
    return Surface(vertices, faces, None, tuple(parts[index] for index in used), part_of_face)


def _read_block(words: Words) -> tuple[Floats, Floats, Ints]:
    """The vertices, and the keywords that give the file its structure with the offsets of their lines."""
    bounds = are_among(words.keywords, "solid", "endsolid")
    wanted = are_among(words.values, *set(_FACET)) & (words.kinds == WORD)
    wanted &= ~np.repeat(bounds, words.sizes)  # a solid's name may be any word
    wanted[words.firsts[bounds]] = True
    places = np.flatnonzero(wanted)
    keywords, lines = words.values[places], np.repeat(np.arange(len(bounds)), words.sizes)[places]
    is_vertex = keywords == packed("vertex")
    corners, corner_lines = places[is_vertex], lines[is_vertex]
    left = (words.firsts + words.sizes)[corner_lines] - corners - 1
    wrong = (left < 3) | ((left > 3) & (words.kinds.take(corners + 4, mode="clip") == NUMBER))
    words.refuse(corner_lines[wrong], "a vertex needs three numbers; the file is truncated or damaged")
    return words.numbers(corners[:, None] + (1, 2, 3)), keywords, words.offsets[lines]


def move_stl(job: Job) -> bytes | memoryview:
    if job.vertices.dtype != np.float32:  # only text is read in double precision
        return _move_text(job, job.source.read_bytes())
    moved = np.fromfile(job.source, np.uint8).data
    records = np.frombuffer(moved, RECORD, len(job.vertices) // 3, HEADER_BYTES)

    @np.errstate(all="ignore")
    def move_block(rows: slice) -> Floats:
        block, corners = records[rows], job.move.points(records["corners"][rows])
        block["corners"], block["normal"] = corners, job.move.directions(block["normal"])
        columns = corners.reshape(-1, 3).T.copy()
        worst = np.abs(columns - columns.astype(np.float32)).argmax(axis=1)
        return columns.T[[*columns.argmin(axis=1), *columns.argmax(axis=1), *worst]]

    # The outermost corners and the most rounded ones say what the rounding did to the shape.
    narrowed(np.vstack(map_blocks(move_block, len(records), 1 << 14)), np.float32, job.notes)
    return moved


def _move_text(job: Job, data: bytes) -> bytes:
    text, restore = editable(data)
    words = read_words(text)
    names = np.repeat(are_among(words.keywords, "solid", "endsolid"), words.sizes)
    keywords = np.where((words.kinds == WORD) & ~names, words.values, 0)[:-3]
    changes = [
        mapped_rows(words, np.flatnonzero(keywords == packed(word))[:, None] + (1, 2, 3), function)
        for word, function in (("vertex", job.move.points), ("normal", job.move.directions))
    ]
    return restore(with_numbers(words, changes))


def survey_stl(job: Job, model: Model) -> None:
    if job.source.stat().st_size == HEADER_BYTES + len(model.faces) * RECORD.itemsize:
        attributes = np.fromfile(job.source, RECORD, offset=HEADER_BYTES)["attribute"]
        model.has({FACE_COLOURS: attributes.any()})
    # STL repeats each vertex for every triangle; in a format with indices, that would read as loose triangles.
    model.vertices, model.faces = weld(model.vertices, model.faces)


def encode_stl(job: Job, model: Model) -> bytes:
    import trimesh

    narrowed(model.vertices[model.faces], np.float32, job.notes)
    return trimesh.exchange.stl.export_stl(trimesh.Trimesh(model.vertices, model.faces, process=False))
