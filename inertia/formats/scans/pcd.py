"""The Point Cloud Library's PCD: text, binary and compressed."""

import re
import struct
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from inertia.base.arrays import Floats, Ints
from inertia.base.errors import InertiaError, require_extra
from inertia.formats.cloud import Cloud
from inertia.formats.decoding import editable
from inertia.formats.meshes.editing import with_numbers
from inertia.formats.meshes.words import read_words
from inertia.formats.moving.job import Job
from inertia.formats.moving.model import PROPERTIES, Model
from inertia.formats.moving.move import narrowed, vector_columns
from inertia.formats.scans.points import require_points, truncated, valid_cloud
from inertia.formats.source import quoted, refusing

AXES = ["x", "y", "z"]
LZF_MOST = 88  # three bytes stand for at most 264
_DATA = re.compile(rb"(?<![^\r\n])[ \t]*DATA[ \t]+(\w+)[ \t]*(?:\r?\n|\r|\Z)", re.I)
_VIEWPOINT = re.compile(rb"(?<![^\r\n])(VIEWPOINT)((?:[ \t]+[-+]?\d+(?:\.\d*)?(?:e[-+]?\d+)?){7})", re.I)
_FIELD_TYPES = {"f4", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8"}


class _Field(NamedTuple):
    dtype: np.dtype[Any]
    word: int  # its place in a row of text
    byte: int  # and in a binary record


class _PcdFile:
    """A file whose header has been checked against its data."""

    def __init__(self, data: bytes) -> None:
        end = _DATA.search(data, 0, 1 << 20)
        self.restore: Any = bytes
        if not end or end[1].lower() == b"ascii":
            data, self.restore = editable(data)
            end = _DATA.search(data, 0, 1 << 20)
        if not end:
            raise InertiaError("it has no DATA line, so it is truncated or is not PCD; export or download it again")
        self.header, self.storage = data[: end.end()], end[1].lower()
        width, self.record_bytes = self._read_header()
        self.words = read_words(data, end.end()) if self.storage == b"ascii" else None
        if self.words is None:
            self.records = bytearray(self._unpacked(data[end.end() :]))
        elif len(self.words.sizes) != self.count:
            raise truncated(self.count, len(self.words.sizes))
        elif (odd := self.words.sizes != width).any():
            raise self.words.error(odd.argmax(), f"a point needs {width} values here; the file is truncated or damaged")

    def _read_header(self) -> tuple[int, int]:
        """The words and the bytes of one point."""
        lines = (line.partition("#")[0].split() for line in self.header.decode(errors="replace").lower().splitlines())
        entries = {line[0]: line[1:] for line in lines if line}
        names = entries.get("fields") or entries.get("columns", [])
        self.fields: dict[str, _Field] = {}
        word = byte = 0
        damaged = "its header's FIELDS, SIZE, TYPE, COUNT or POINTS are damaged; export it again"
        with refusing(damaged, LookupError, ValueError):
            grid = int(entries["width"][0]) * int(entries.get("height", "1")[0]) if "width" in entries else None
            self.count = int(entries["points"][0]) if "points" in entries or grid is None else grid
            defaults = {"type": "f", "size": "4", "count": "1"}
            columns = (entries.get(key, [default] * len(names)) for key, default in defaults.items())
            for name, kind, size, count in zip(names, *columns, strict=True):
                if kind + size not in _FIELD_TYPES or int(count) < 0:
                    raise ValueError(name)
                if name != "_" and (int(count) == 1 or name not in (*AXES, "mass")):
                    self.fields[name] = _Field(np.dtype(f"<{kind}{size}"), word, byte)
                word, byte = word + int(count), byte + int(size) * int(count)
        require_points(self.count)
        if grid not in (None, self.count):
            raise InertiaError("its header's WIDTH times HEIGHT is not its POINTS; export it again")
        if not self.fields.keys() >= set(AXES):
            raise InertiaError("it has no fields named x, y and z; export it with its positions")
        return word, byte

    def _unpacked(self, body: bytes) -> bytes:
        size = self.count * self.record_bytes
        if self.storage == b"binary":
            if len(body) < size or body[size:].strip(b"\0\r\n"):  # PCL pads a file to a whole page
                raise truncated(self.count, len(body) // self.record_bytes)
            return body[:size]
        if self.storage != b"binary_compressed":
            raise InertiaError(f"DATA {quoted(self.storage)} is not supported; export it as ascii or binary")
        require_extra("lzf", "scans", "reading compressed PCD")
        import lzf

        packed, unpacked = struct.unpack("<II", body[:8].ljust(8, b"\0"))
        with refusing("its compressed points are truncated or damaged; export or download it again", ValueError):
            fits = packed <= len(body) - 8 and size == unpacked <= LZF_MOST * packed
            records: bytes = fits and lzf.decompress(body[8 : 8 + packed], size)
            if not records or len(records) != size:
                raise ValueError(size)
        return records

    def places(self, names: list[str]) -> Ints:
        assert self.words
        return np.add.outer(self.words.firsts, [self.fields[name].word for name in names])

    def column(self, name: str) -> NDArray[Any]:
        """A view on binary data. Compressed, they hold one field after another."""
        dtype, _, byte = self.fields[name]
        if self.storage == b"binary":
            return np.ndarray(self.count, dtype, self.records, byte, (self.record_bytes,))
        return np.ndarray(self.count, dtype, self.records, byte * self.count)

    def values(self, names: list[str]) -> NDArray[Any]:
        if self.words:
            return self.words.numbers_or_nan(self.places(names))
        values = np.stack([self.column(name) for name in names], axis=1)
        return values if values.dtype.kind == "f" else values.astype(float)


def read_pcd(path: Path) -> Cloud:
    """The points as they are stored. As in PCL, the VIEWPOINT does not move them."""
    pcd = _PcdFile(path.read_bytes())
    positions = pcd.values(AXES)
    unused = [quoted(name) for name in pcd.fields if name not in (*AXES, "mass")]
    notes = [f"fields not used: {', '.join(unused)}"] if unused else []
    masses = pcd.values(["mass"])[:, 0] if "mass" in pcd.fields else None
    return valid_cloud(positions, np.isfinite(positions).all(axis=1), "with NaN", notes, masses=masses)


def move_pcd(job: Job) -> bytes:
    pcd = _PcdFile(job.source.read_bytes())
    directions = vector_columns(pcd.fields, job.notes)
    changes = []
    for names in [AXES, *directions]:
        if any(pcd.fields[name].dtype.kind != "f" for name in names):
            raise InertiaError(
                f"{', '.join(names)} are whole numbers, which cannot hold a new pose; write .ply instead"
            )
        old = pcd.values(names)
        valid = np.isfinite(old).all(axis=1)
        new: Floats = job.move.points(old[valid]) if names is AXES else job.move.directions(old[valid])
        if pcd.words:
            changes.append((pcd.places(names)[valid], new))
            continue
        for name, values in zip(names, (narrowed(new, old.dtype, job.notes) if names is AXES else new).T, strict=True):
            pcd.column(name)[valid] = values
    if pcd.words:
        body = with_numbers(pcd.words, changes)[len(pcd.header) :]
    elif pcd.storage == b"binary":
        body = bytes(pcd.records)
    else:
        import lzf

        packed = lzf.compress(bytes(pcd.records), 2 * len(pcd.records) + 16)
        body = struct.pack("<II", len(packed), len(pcd.records)) + packed
    return pcd.restore(_VIEWPOINT.sub(lambda line: _moved_viewpoint(job, line), pcd.header) + body)


def _moved_viewpoint(job: Job, line: re.Match[bytes]) -> bytes:
    """The sensor's place, and its quaternion with the scalar first."""
    from scipy.spatial.transform import Rotation

    place, turn = np.split(np.array(line[2].split(), float), [3])
    if turn.any():
        turned = Rotation.from_matrix(job.move.rotation) * Rotation.from_quat(turn, scalar_first=True)
        turn = turned.as_quat(scalar_first=True)
    return line[1] + b" %a" * 7 % (*job.move.points(place[None])[0].tolist(), *turn.tolist())


def survey_pcd(job: Job, model: Model) -> None:
    model.has({PROPERTIES: _PcdFile(job.source.read_bytes()).fields.keys() - {*AXES, "mass"}})
