"""Lists of vertices and faces under a table's suffix, such as the plate models of asteroids."""

import re
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from inertia.base.arrays import Ints
from inertia.base.errors import InertiaError
from inertia.base.ranges import runs
from inertia.formats.decoding import as_utf8, editable, open_text
from inertia.formats.meshes.editing import with_numbers
from inertia.formats.meshes.words import Words, read_words
from inertia.formats.moving.job import Job
from inertia.geometry.surface import Surface

SAMPLE = 1 << 16  # of the file's start and end, which tell most tables from a listing
_REMEDY = "save it as OBJ, with `v x y z` and `f i j k` rows"
_VERTEX = re.compile(r'^[ \t]*"?v"?([ \t,;]+)[-+]?\.?\d.*', re.M | re.I)
_FACE = re.compile(r'[ \t]*"?f"?(?:[ \t,;]+-?\d[-\d/]*){3}', re.I)
_OTHER_MESH = re.compile(r"\s*(?:(ply)\s+format\s|[cn]?(off)\s+\d+\s+\d+\s|solid\b.*\s+facet\s+normal\s)", re.I)
_NUMBERS = re.compile(r"^[ \t]*[-+]?\.?\d.*", re.M)


def listing_in(path: Path, *, has_columns: bool) -> Literal["obj", "counted"] | None:
    """Which kind of listing the text is, or None for a table. One that cannot be read rightly is refused."""
    with open_text(path) as file:
        head = file.read(SAMPLE)
        if other := _OTHER_MESH.match(head):
            suffix = (other[1] or other[2] or "stl").lower()
            raise InertiaError(f"this is a mesh in {suffix.upper()} format, not a table; end its name in .{suffix}")
        vertices = list(_VERTEX.finditer(head))
        if len(vertices) > 2 and (any(map(_FACE.match, head.split("\n"))) or any(map(_FACE.match, file))):
            if any(row[1].strip() for row in vertices[:3]) or len(vertices[0][0].partition("#")[0].split()) == 5:
                raise InertiaError(f"it lists vertices and faces, with row numbers or separators; {_REMEDY}")
            return "obj"
        file.buffer.seek(0)
        start = file.buffer.read(SAMPLE)
        file.buffer.seek(max(SAMPLE, path.stat().st_size - SAMPLE) // 4 * 4)
        tail = (start + file.buffer.read()).decode(file.encoding, "replace")[-4096:].replace("\r", "\n")
    first, last = _NUMBERS.findall(head)[:50], _NUMBERS.findall(tail)[-4:]
    if not (first and last):
        return None
    counts = [int(word) for word in first[0].split()] if re.fullmatch(r"(\s*[0-9]{1,12}\b){1,3}\s*", first[0]) else []
    if not _is_closed(counts):
        is_whole_throughout = len(head) >= SAMPLE - 1 and all(map(_could_be_face, first))
        if all(map(_could_be_face, last)):
            if is_whole_throughout:
                return None
        elif not all(_could_be_face(row) and len(set(re.findall(r"\d+", row))) > 2 for row in first[1:4]):
            return None
    words = spaced_words(as_utf8(path.read_bytes()))
    if _sections(words):
        return "counted"
    for end, rest, step in (("last", "before", 1), ("first", "after", -1)):
        if not has_columns and _ends_in_faces(words, _rows(words)[::step]):
            raise InertiaError(
                f"its {end} rows seem to be faces, which join the rows {rest} them; {_REMEDY}, "
                "or give `columns=` if every row is a point"
            )
    return None


def _could_be_face(line: str) -> bool:
    try:
        values = [float(word) for word in re.findall(r"[^\s,;]+", line.partition("#")[0])]
    except ValueError:
        return False
    return len(values) > 2 and all(value >= 0 and value.is_integer() for value in values)


def spaced_words(text: bytes) -> Words:
    """The words between spaces, semicolons or commas, at their own offsets. Beside the others, a comma is decimal."""
    row = text[-4096:].rstrip(b" \t\r\n,;").splitlines()[-1:]
    by_commas = row and len(re.split(rb"(?<=[^,\s])[\s;]+(?!,)", row[0].strip())) < 3
    return read_words(text.translate(bytes.maketrans(b";,", b"  " if by_commas else b" ,")))


def _is_closed(counts: list[int]) -> bool:
    """Whether these are the numbers of vertices and triangles of a closed surface without handles (Euler)."""
    return len(counts) == 2 and counts[0] > 4 and counts[1] == 2 * counts[0] - 4


def _rows(words: Words) -> Ints:
    return np.flatnonzero((words.keywords == 0) & (words.sizes > 2))


def _are_indices(words: Words) -> NDArray[np.bool_]:
    """Whether each line has only whole numbers, none negative."""
    return np.logical_and.reduceat((words.values >= 0) & (words.values == np.rint(words.values)), words.firsts)


def _sections(words: Words) -> tuple[Ints, Ints] | None:
    """The lines of the vertices and of the faces, if the file counts them: both at the top, or each above its rows."""
    rows, whole = _rows(words), _are_indices(words)
    short = np.flatnonzero((words.keywords == 0) & (words.sizes < 3) & whole)[:3]
    counts = [int(count) for count in words.values[runs(words.firsts[short], words.sizes[short])].clip(0, 1e18)]
    if not counts and len(rows) and whole[rows[0]] and words.sizes[rows[0]] == 3:  # the third counts the edges
        vertices, faces, edges = (int(count) for count in words.values[words.firsts[rows[0]] :][:3].clip(0, 1e18))
        if edges in (0, 1.5 * faces) and vertices + faces == len(rows) - 1 and _ends_in_faces(words, rows):
            counts, rows = [vertices, faces], rows[1:]
    if len(counts) < 2 or counts[0] < 4 or not len(rows):
        return None
    if sum(counts[:2]) == len(rows) and counts[1] and whole[rows[counts[0] :]].all():
        return rows[: counts[0]], rows[counts[0] :]
    if _is_closed(counts[:2]):
        raise InertiaError(
            f"it promises {counts[0]:,} vertices and {counts[1]:,} faces, and its {len(rows):,} rows are not those; "
            "the file is truncated or damaged, so download it again"
        )
    return None


def _ends_in_faces(words: Words, rows: Ints) -> bool:
    """Whether the last rows name just the rows before them, and most of their edges pair up."""
    earliest = np.flatnonzero(~_are_indices(words)[rows]).max(initial=3) + 1
    for skipped in (0, 1):  # a row's number, or its count of corners
        sizes = words.sizes[rows] - skipped
        starts = np.cumsum(sizes) - sizes
        values = words.values[runs(words.firsts[rows] + skipped, sizes)]
        if len(rows) < earliest + 4 or sizes[-1] < 3:
            continue
        largest = np.maximum.accumulate(values[::-1])[::-1][starts]
        splits = np.flatnonzero(np.isin(np.arange(len(rows)) - largest, (0, 1, 2)))
        for split in splits[(splits >= earliest) & (splits <= len(rows) - 4)]:
            corners = values[starts[split] :].astype(np.int64)
            following = np.roll(values, -1)
            following[starts + sizes - 1] = values[starts]
            low, high = np.sort([corners, following[starts[split] :].astype(np.int64)], axis=0)
            uses = np.unique(low * len(rows) + high, return_counts=True)[1]
            if (low < high).all() and len(np.unique(corners)) >= split - 1 and 3 * (uses == 2).sum() >= len(corners):
                return True
    return False


def _triples(words: Words, lines: Ints, what: str) -> Ints:
    """The places of three values on each line, which may follow the row's number or a face's count of corners."""
    width, leading = words.sizes[lines[0]], words.values[words.firsts[lines]]
    is_led = (np.diff(leading) == 1).all() or (what == "face" and (leading == 3).all())
    odd = words.sizes[lines] != (4 if width == 4 and is_led else 3)
    words.refuse(lines[odd], f"the counts make this a {what}, but it is not three numbers; {_REMEDY}")
    return words.firsts[lines, None] + np.arange(width - 3, width)


def _places(text: bytes) -> tuple[Words, Ints, Ints]:
    words = spaced_words(text)
    sections = _sections(words)
    assert sections
    return words, _triples(words, sections[0], "vertex"), _triples(words, sections[1], "face")


def read_plates(path: Path) -> Surface:
    words, vertex_places, face_places = _places(as_utf8(path.read_bytes()))
    vertices, faces = words.numbers(vertex_places), words.integers(face_places)
    first = min(int(faces.min()), 1)
    words.require_vertices(face_places, faces - first, len(vertices), first)
    if first and faces.max() < len(vertices):
        raise InertiaError(f"its faces do not show whether they count the vertices from 0 or from 1; {_REMEDY}")
    return Surface(vertices, faces - first)


def move_plates(job: Job) -> bytes:
    text, restore = editable(job.source.read_bytes())
    words, places, _ = _places(text)
    return restore(with_numbers(words, [(places, job.moved)], text))
