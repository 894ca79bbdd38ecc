"""Writing a chemist's XYZ."""

import re

import numpy as np
from numpy.typing import NDArray

from inertia.formats.decoding import editable
from inertia.formats.molecules.extended import ITEM, entries, lattice, properties, vectors
from inertia.formats.molecules.xyz import layout_of, one_frame
from inertia.formats.moving.job import Job
from inertia.formats.moving.text import spliced
from inertia.formats.tables.cells import Notation

_VECTOR_NAMES = {
    "force",
    "forces",
    "vel",
    "velo",
    "velocity",
    "velocities",
    "momenta",
    "dipole",
    "dipoles",
    "normal",
}


def move_molecule(job: Job, positions: NDArray[np.floating]) -> bytes:
    text, restore = editable(job.source.read_bytes())
    lines = [line.decode(errors="surrogateescape") for line in text.splitlines(keepends=True)]
    comment, numbers = one_frame([line.rstrip("\r\n") for line in lines])
    first = layout_of(comment, lines, numbers).position
    directions = _direction_columns(job, comment)
    if not directions and not properties(comment) and len(lines[numbers[0] - 1].split()) > 6:
        job.notes.append("the columns after the positions were left as they are; any directions are in the old pose")
    for number, position in zip(numbers, job.move.points(positions).tolist(), strict=True):
        words = list(re.finditer(r"\S+", lines[number - 1]))
        values = dict(enumerate(position, first))
        for start in directions:
            values |= enumerate(_turned(job, [word[0] for word in words[start : start + 3]]), start)
        edits = [(*words[index].span(), _written(value, words[index][0])) for index, value in values.items()]
        lines[number - 1] = spliced(lines[number - 1], edits)

    lines[: numbers[0] - 1] = [_moved_comment(job, line) for line in lines[: numbers[0] - 1]]
    if entries(comment).keys() & {"stress", "virial"}:
        job.notes.append("the stress or virial in the comment was left in the old pose")
    return restore("".join(lines).encode(errors="surrogateescape"))


def _moved_comment(job: Job, comment: str) -> str:
    """With the cell, its origin and the dipole in the new pose, each spelt as it was."""
    edits = []
    for key, entry in entries(comment).items():
        rows = vectors(entry[2]) if key in ("lattice", "dipole", "origin") else None
        if rows is None or not len(rows):
            continue
        rows = lattice(entry[2]) if key == "lattice" else rows
        new = list(map(repr, (job.move.points if key == "origin" else job.move.directions)(rows).ravel().tolist()))
        old = list(ITEM.finditer(comment, *entry.span(2)))
        if len(old) == len(new):
            edits += [(*item.span(), number) for item, number in zip(old, new, strict=True)]
        else:  # a box's three edges became nine numbers
            edits.append((*entry.span(2), f'"{" ".join(new)}"'))
    return spliced(comment, edits)


def _written(value: float, old: str) -> str:
    return repr(value).replace(".", ",") + "0" * (repr(value)[-4:-3] == ".") if "," in old else repr(value)


def _turned(job: Job, words: list[str]) -> list[float]:
    """Vectors one after another, or nothing if the words do not come in threes."""
    values = [] if len(words) % 3 else [Notation("").read(word) for word in words]
    return job.move.directions(np.reshape(values, (-1, 3))).ravel().tolist()


def _direction_columns(job: Job, comment: str) -> list[int]:
    starts = []
    for name, kind, columns in properties(comment):
        if (kind, len(columns)) == ("r", 3) and name.rpartition("_")[2] in _VECTOR_NAMES:
            starts.append(columns.start)
        elif kind == "r" and len(columns) > 2 and name not in ("pos", "positions"):
            job.notes.append(f"{name!r} was left as it is; if it holds directions, they are in the old pose")
    return starts
