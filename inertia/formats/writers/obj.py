"""Writing OBJ."""

import re
from pathlib import Path

import numpy as np

from inertia.bodies.surface import Surface
from inertia.formats.obj import _CONTINUED
from inertia.formats.words import Words, packed, read_words
from inertia.formats.writers.job import Job, find_file
from inertia.formats.writers.text import editable, name_encoding, numeric_rows, with_numbers

_LIBRARY = re.compile(rb"(?<![^\r\n])([ \t]*mtllib[ \t]+)([^\r\n]*[^\s])", re.I)
_MAP = re.compile(rb"(?<![^\r\n])([ \t]*(?:map_\w+|bump|disp|decal|refl|norm)[ \t]+)([^\r\n]*[^\s])", re.I)
_MAP_OPTIONS = re.compile(r"(?:-(?:imfchan|type)\s+\w+\s+|-\w+(?:\s+(?:on|off|[-+.\d][-+.\de]*)(?=\s))+\s+)*", re.I)


def obj_words(text: bytes) -> Words:
    """The words, with continued lines joined and every offset as in the text."""
    if b"\\" in text:
        text = _CONTINUED.sub(lambda match: re.sub(rb"[\\\r\n]", b" ", match[0]), text)
    return read_words(text)


def move_obj(job: Job, surface: Surface) -> bytes:
    text, restore = editable(job.source.read_bytes())
    words = obj_words(text)
    keywords = words.keywords()
    vertices, normals = (
        numeric_rows(words, words.firsts[(keywords == packed(word)) & (words.sizes > 3), None] + (1, 2, 3))
        for word in ("v", "vn")
    )
    changes = [(vertices, job.move.points(surface.vertices)), (normals, job.move.directions(words.values[normals]))]
    moved = with_numbers(words, changes, text)
    libraries = np.flatnonzero(keywords == packed("mtllib"))
    if len(libraries):
        encoding = name_encoding(b"\n".join(words.line(line) for line in libraries))
        moved = _LIBRARY.sub(lambda line: line[1] + _carry_libraries(job, line[2], encoding), moved)
    return restore(moved)


def _name_and_rest(text: str, folder: Path) -> tuple[str, str]:
    """A file's name without its quotes, and any comment after it."""
    name = text if find_file(text, folder) else re.split(r"\s+#", text)[0]
    return name.strip('"') if name.count('"') == 2 else name, text[len(name) :]


def _carry_libraries(job: Job, written: bytes, encoding: str) -> bytes:
    line = written.decode(encoding, "replace")
    whole, _ = _name_and_rest(line, job.source.parent)
    # The specification lists several names with spaces between them; most programs write one with spaces in it.
    several = [name.strip('" \t') for name in re.findall(r".+?(?:\.mtl\b\"?|$)", whole, re.I)]
    done, rest = "", line
    for name in [whole] if find_file(whole, job.source.parent) else several:
        before, _, rest = rest.partition(name)
        done += before + _carry_library(job, name)
    return written if done + rest == line else (done + rest).encode(encoding, "replace")


def _carry_library(job: Job, name: str) -> str:
    path = job.locate(name)
    if not path or path.resolve().suffix.lower() != ".mtl":
        return job.carry(name)
    text, restore = editable(path.read_bytes())
    encoding = name_encoding(text)

    def carry_texture(line: re.Match[bytes]) -> bytes:
        written = line[2].decode(encoding, "replace")
        options = _MAP_OPTIONS.match(written)
        start = options.end() if options else 0
        texture, _ = _name_and_rest(written[start:], path.parent)
        if texture.lower() in ("on", "off"):  # map_aat is a switch
            return line[0]
        # Programs differ on whether a texture is named from the library's folder or the model's.
        carried = job.carry(texture, path.parent if find_file(texture, path.parent) else None)
        new = written[:start] + written[start:].replace(texture, carried, 1)
        return line[0] if carried == texture else line[1] + new.encode(encoding, "replace")

    library = restore(_MAP.sub(carry_texture, text))
    return job.add_side_file(Path(path.name), library) if job.changes_folder else name
