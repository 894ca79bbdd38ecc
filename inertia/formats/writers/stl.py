"""Writing STL."""

import numpy as np

from inertia.bodies.surface import Surface
from inertia.formats.stl import HEADER_BYTES, RECORD
from inertia.formats.words import packed, read_words
from inertia.formats.writers.job import Job
from inertia.formats.writers.move import narrowed
from inertia.formats.writers.text import editable, numeric_rows, with_numbers
from inertia.kernels.words import WORD


def move_stl(job: Job, surface: Surface) -> bytes:
    data = job.source.read_bytes()
    if surface.vertices.dtype != np.float32:  # only text is read in double precision
        return _move_text(job, data)
    moved = bytearray(data)
    records = np.frombuffer(moved, RECORD, len(surface.faces), HEADER_BYTES)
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
