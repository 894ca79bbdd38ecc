"""Writing OFF."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inertia.base.arrays import Floats, Ints
from inertia.formats.decoding import editable
from inertia.formats.meshes.editing import numeric_rows, with_numbers
from inertia.formats.meshes.off.read import KEYWORD
from inertia.formats.meshes.words import Words, read_words, runs
from inertia.formats.moving.job import Job
from inertia.formats.moving.model import COMMENTS, FACE_COLOURS, LINES, NORMALS, UVS, Model, unit_colours
from inertia.formats.moving.text import polygons_text, rows_text


def _read(text: bytes) -> tuple[bytes, Words]:
    """The letters before OFF, which say what follows each position, and the words after it."""
    keyword = KEYWORD.match(text)
    letters = re.split(rb"\s", keyword[0])[-1].upper().removesuffix(b"OFF") if keyword else b""
    return letters, read_words(text, keyword.end() if keyword else 0)


def move_off(job: Job, vertices: NDArray[Any]) -> bytes:
    text, restore = editable(job.source.read_bytes())
    letters, words = _read(text)
    lines = np.arange(1, len(vertices) + 1)
    changes: list[tuple[Ints, Floats]] = [(words.firsts[lines, None] + (0, 1, 2), job.move.points(vertices))]
    if b"N" in letters:
        normals = numeric_rows(words, words.firsts[lines[words.sizes[lines] > 5], None] + (3, 4, 5))
        changes.append((normals, job.move.directions(words.values[normals])))
    return restore(with_numbers(words, changes))


def survey_off(job: Job, model: Model) -> None:
    text = editable(job.source.read_bytes())[0]
    letters, words = _read(text)
    vertex_lines, face_lines = np.split(np.arange(1, len(words.sizes)), [len(model.vertices)])
    first = 6 if b"N" in letters else 3
    width = words.sizes[vertex_lines].min() - first - 2 * (b"ST" in letters)
    if b"C" in letters and width in (3, 4):
        places = words.firsts[vertex_lines, None] + first + np.arange(width)
        model.colours = unit_colours(words.numbers(places), whole=False)
    sizes = words.integers(words.firsts[face_lines])
    if (sizes > 3).any():
        model.polygons = (
            words.integers(runs(words.firsts[face_lines[sizes > 2]] + 1, sizes[sizes > 2])),
            sizes[sizes > 2],
        )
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
