"""Writing STL."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from inertia.formats.decoding import editable
from inertia.formats.meshes.editing import numeric_rows, with_numbers
from inertia.formats.meshes.stl.read import HEADER_BYTES, RECORD
from inertia.formats.meshes.words import packed, read_words
from inertia.formats.moving.job import Job
from inertia.formats.moving.model import FACE_COLOURS, Model
from inertia.formats.moving.move import narrowed
from inertia.geometry.triangles import weld
from inertia.kernels.words import WORD


def move_stl(job: Job, vertices: NDArray[Any]) -> bytes:
    data = job.source.read_bytes()
    if vertices.dtype != np.float32:  # only text is read in double precision
        return _move_text(job, data)
    moved = bytearray(data)
    records = np.frombuffer(moved, RECORD, len(vertices) // 3, HEADER_BYTES)
    records["corners"] = narrowed(job.move.points(records["corners"]), np.float32, job.notes)
    with np.errstate(all="ignore"):
        records["normal"] = job.move.directions(records["normal"])
    return bytes(moved)


def _move_text(job: Job, data: bytes) -> bytes:
    text, restore = editable(data)
    words = read_words(text)
    names = np.repeat(np.isin(words.keywords(), [packed("solid"), packed("endsolid")]), words.sizes)
    keywords = np.where((words.kinds == WORD) & ~names, words.values, 0)[:-3]
    corners, normals = (
        numeric_rows(words, np.flatnonzero(keywords == packed(word))[:, None] + (1, 2, 3))
        for word in ("vertex", "normal")
    )
    changes = [(corners, job.move.points(words.values[corners])), (normals, job.move.directions(words.values[normals]))]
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
