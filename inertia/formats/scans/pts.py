"""Leica's PTS: for each scan a count, then rows of x, y, z and perhaps intensity and colour."""

import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from inertia.base.arrays import Floats, Ints
from inertia.base.errors import InertiaError
from inertia.formats.cloud import Cloud
from inertia.formats.decoding import as_utf8, editable
from inertia.formats.meshes.editing import with_numbers
from inertia.formats.meshes.plates import spaced_words
from inertia.formats.meshes.words import Words
from inertia.formats.moving.job import Job
from inertia.formats.moving.model import PROPERTIES, Model
from inertia.formats.scans.points import require_points, truncated, valid_cloud

_AS_TABLE = "to read it as a table, end its name in .txt"


def read_pts(path: Path) -> Cloud:
    words = spaced_words(as_utf8(path.read_bytes()))
    rows = _rows(words)
    positions, valid = _positions(words, rows)
    notes = ["the columns after x, y and z were not used"] if words.sizes[rows[0]] > 3 else []
    return valid_cloud(positions, valid, "with NaN or heaped at 0 0 0", notes)


def _rows(words: Words) -> Ints:
    """The lines of the points, checked against the counts."""
    numeric = np.flatnonzero(words.keywords == 0)
    if not len(numeric):
        raise InertiaError("this is not a PTS scan, as it has no rows of numbers; check what it holds")
    lines = np.arange(numeric[0], len(words.sizes))
    for title in range(numeric[0]):
        names = re.findall(rb"[a-z]+", words.line(title).lower())
        if b"y" in names and (names[:3] != [b"x", b"y", b"z"] or b"mass" in names):
            raise words.error(title, f"a PTS scan has x, y and z first, and no masses; {_AS_TABLE}")
    is_count = words.sizes[lines] == 1
    rows, count_lines = lines[~is_count], lines[is_count]
    width = max(3, words.sizes[rows[0]]) if len(rows) else 3
    damaged = f"a point needs {width} values here; the file is truncated or damaged"
    words.refuse(rows[words.sizes[rows] != width if len(count_lines) < 2 else words.sizes[rows] < 3], damaged)
    held = np.diff(count_lines, append=len(words.sizes)) - 1
    for promised, found in zip(words.integers(words.firsts[count_lines]).tolist(), held.tolist(), strict=True):
        if promised != found:
            raise truncated(promised, found)
    require_points(len(rows))
    if width > 3 and not len(count_lines) and (np.diff(words.values[words.firsts[rows]]) == 1).all():
        raise InertiaError(f"its first column seems to number the rows, where a PTS scan has x; {_AS_TABLE}")
    return rows


def _positions(words: Words, rows: Ints) -> tuple[Floats, NDArray[np.bool_]]:
    """Every row's position, and whether it is valid. A scanner writes 0 0 0 for each ray that did not return."""
    positions = words.numbers_or_nan(words.firsts[rows, None] + (0, 1, 2))
    at_origin = ~positions.any(axis=1)
    return positions, np.isfinite(positions).all(axis=1) & ~(at_origin & (at_origin.sum() > 1))


def move_pts(job: Job) -> bytes:
    text, restore = editable(job.source.read_bytes())
    words = spaced_words(text)
    rows = _rows(words)
    places = words.firsts[rows[_positions(words, rows)[1]], None] + (0, 1, 2)
    if words.sizes[rows[0]] not in (3, 4, 7):
        job.notes.append("the columns after the positions were left as they are; any normals are in the old pose")
    return restore(with_numbers(words, [(places, job.moved)], text))


def survey_pts(job: Job, model: Model) -> None:
    model.has({PROPERTIES: spaced_words(as_utf8(job.source.read_bytes())).sizes[-1] > 3})
