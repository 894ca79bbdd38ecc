"""The files that a model refers to: buffers, material libraries and textures."""

import html
import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote

from inertia.base.errors import InertiaError
from inertia.formats.decoding import as_utf8

OBJ_LIBRARY = re.compile(rb"(?<![^\r\n])([ \t]*mtllib[ \t]+)([^\r\n]*[^\s])", re.I)
MTL_MAP = re.compile(rb"(?<![^\r\n])([ \t]*(?:map_\w+|bump|disp|decal|refl|norm)[ \t]+)([^\r\n]*[^\s])", re.I)
PLY_TEXTURE = re.compile(rb"(?<=[\r\n])([ \t]*comment[ \t]+TextureFile[ \t]+)([^\r\n]*[^\s])", re.I)
_LINES = {".obj": re.compile(rb"(mtllib[ \t]+)([^\r\n]*)", re.I), ".mtl": MTL_MAP, ".ply": PLY_TEXTURE}
_GLTF_URI = re.compile(rb'"uri"\s*:\s*("(?!data:)(?:[^"\\]|\\.)*")')
_DAE_LINK = re.compile(rb"<(?:\w+:)?(?:init_from|ref)\b[^>]*>\s*(?:<!\[CDATA\[)?([^<]+?)(?:\]\]>)?\s*<")
_PLY_HEADER_BYTES = 1 << 16
_MOST_WORDS = 32  # in a line that names a file


def find_file(name: str, folder: Path) -> Path | None:
    """The file that a model names. As viewers do, look beside the model for one whose folder is gone."""
    for candidate in (name, name.replace("\\", "/"), PureWindowsPath(name).name):
        if os.path.isfile(folder / candidate):  # noqa: PTH113, as Path.is_file raises on a name that is too long
            return folder / candidate
    return None


def side_files(model: Path) -> list[Path]:
    """The files that this one names and that exist. It errs towards too many, and also reads a damaged model."""
    found = _named_by(model, model.parent)
    for library in [path for path in found if path.suffix.lower() == ".mtl"]:
        found += _named_by(library, library.parent, model.parent)
    return list(dict.fromkeys(found))


def _named_by(path: Path, *folders: Path) -> list[Path]:
    with suppress(OSError, InertiaError):  # whoever reads the file says what is wrong with it
        names = dict.fromkeys(_names(path))
        return [file for name in names for folder in folders if (file := find_file(name, folder))]
    return []


def _names(path: Path) -> Iterator[str]:
    suffix = path.suffix.lower()
    if suffix not in (*_LINES, ".gltf", ".glb", ".dae") or not path.is_file():
        return
    with path.open("rb") as file:
        data = file.read(_PLY_HEADER_BYTES).partition(b"end_header")[0] if suffix == ".ply" else file.read()
    data = data if data.startswith(b"glTF") else as_utf8(data)
    if suffix in _LINES:
        for _, line in _LINES[suffix].findall(data):
            yield from _runs_of_words(line)
    elif suffix == ".dae":
        for link in _DAE_LINK.findall(data):
            yield unquote(html.unescape(link.decode(errors="replace"))).removeprefix("file://")
    else:
        for uri in _GLTF_URI.findall(data):
            with suppress(ValueError):
                yield unquote(json.loads(uri))


def _runs_of_words(line: bytes) -> Iterator[str]:
    """A name may hold spaces, and stand among options, other names and a comment."""
    words = list(re.finditer(rb'[^\s"]+', line))[:_MOST_WORDS]
    for index, first in enumerate(words):
        for last in words[index:]:
            yield line[first.start() : last.end()].decode(errors="surrogateescape")
