"""The data of glTF: its containers (.gltf and .glb), and its buffers, views, accessors and Draco."""

import base64
import json
import struct
from contextlib import AbstractContextManager
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray

from inertia.base.errors import InertiaError, naming, require_extra
from inertia.formats.source import quoted, refuse_impostors, refusing

Document = dict[str, Any]

COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC3": 3, "VEC4": 4, "MAT4": 16}


def unpack_gltf(data: bytes) -> tuple[Document, memoryview | None]:
    """The document and the binary chunk, if any. The content tells the container, whatever the file's suffix."""
    chunks = _chunks(memoryview(data)) if data.startswith(b"glTF") else {}
    try:
        document = json.loads(bytes(chunks.get(b"JSON", b"")).rstrip(b"\0") if chunks else data)
    except (ValueError, RecursionError) as error:
        raise InertiaError(f"this is not glTF, or is truncated or damaged ({error}); export it again") from error
    if not isinstance(document, dict) or not isinstance(document.get("asset"), dict):
        raise InertiaError("this JSON is not glTF, as it has no 'asset'; export it again")
    if str(document["asset"].get("version")).split(".")[0] != "2":
        raise InertiaError("only version 2 of glTF is supported; export it as glTF 2.0")
    return document, chunks.get(b"BIN\0")


def pack_glb(document: Document, binary: bytes | memoryview | None) -> bytes:
    """A GLB file.

    >>> unpack_gltf(pack_glb({"asset": {"version": "2.0"}}, None))
    ({'asset': {'version': '2.0'}}, None)
    """
    chunks = [(b"JSON", json.dumps(document, separators=(",", ":")).encode(), b" ")]
    if binary is not None:
        chunks.append((b"BIN\0", bytes(binary), b"\0"))
    body = b"".join(
        struct.pack("<I4s", len(data) + -len(data) % 4, kind) + data + filler * (-len(data) % 4)
        for kind, data, filler in chunks
    )
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


def _chunks(data: memoryview) -> dict[bytes, memoryview]:
    version, length = int.from_bytes(data[4:8], "little"), int.from_bytes(data[8:12], "little")
    if len(data) < max(length, 20):
        raise InertiaError(f"the file is truncated after {len(data):,} bytes; export or download it again")
    if version != 2:
        raise InertiaError(f"version {version} of GLB is not supported; export it as glTF 2.0")
    chunks: dict[bytes, memoryview] = {}
    rest = data[12:length]
    while len(rest) >= 8 and len(chunks) < 2:  # JSON, then binary; later chunks belong to extensions
        size, kind = struct.unpack_from("<I4s", rest)
        if 8 + size > len(rest) or kind in chunks:
            raise InertiaError("a chunk of the file is truncated or damaged; export it again")
        chunks[kind], rest = rest[8 : 8 + size], rest[8 + size :]
    return chunks


def add_missing_nodes(document: Document) -> None:
    """A file that has only meshes stands for a scene with each of them once."""
    if not document.get("nodes"):
        meshes = list(range(len(document.get("meshes", ()))))
        document.update(nodes=[{"mesh": mesh} for mesh in meshes], scenes=[{"nodes": meshes}], scene=0)


def reading(place: str) -> AbstractContextManager[None]:
    """Refuse JSON whose structure is not glTF's, so that the code inside can take the structure for granted."""
    failures = ArithmeticError, AttributeError, LookupError, TypeError, ValueError
    return refusing(f"{place} is damaged: a field is missing or has a wrong value; export it again", *failures)


def whole(value: Any) -> int:
    if value != int(value) or value < 0:
        raise ValueError(value)
    return int(value)


class GltfData:
    """`folder` is where the buffers that are files lie. They are read only when needed."""

    def __init__(self, document: Document, binary: memoryview | None, folder: Path) -> None:
        self.document, self._folder = document, folder
        self._buffers: dict[str | None, memoryview] = {} if binary is None else {None: binary}

    def item(self, kind: str, index: Any) -> Any:
        items = self.document.get(kind, [])
        if whole(index) >= len(items):
            raise InertiaError(f"{kind}[{index}] is used but is not there; export the file again")
        return items[whole(index)]

    def count(self, accessor: Any) -> int:
        return whole(self.item("accessors", accessor)["count"])

    def array(self, index: Any, kind: str, *, rows: int | None = None) -> NDArray[Any]:
        """An accessor's rows, with normalised integers as fractions. `rows` is how many it must have."""
        accessor = self.item("accessors", index)
        with reading(f"accessors[{index}]"):
            count, component = self.count(index), COMPONENTS[accessor["componentType"]]
            if accessor["type"] != kind or rows not in (None, count):
                raise ValueError(kind)
            if "bufferView" in accessor:
                values = self._rows(accessor, component, count, WIDTHS[kind])
            elif rows is not None or whole(accessor["sparse"]["count"]) * 64 >= count:  # no size taken on trust
                values = np.broadcast_to(np.zeros(WIDTHS[kind], component), (count, WIDTHS[kind]))
            else:
                raise KeyError("bufferView")
            if sparse := accessor.get("sparse"):
                changed = whole(sparse["count"])
                places = self._rows(sparse["indices"], COMPONENTS[sparse["indices"]["componentType"]], changed, 1)
                values = values.copy()
                values[places[:, 0]] = self._rows(sparse["values"], component, changed, WIDTHS[kind])
            return _normalised(values, accessor)

    def draco(self, primitive: Any) -> tuple[dict[str, NDArray[Any]], NDArray[Any]]:
        """A compressed primitive's attributes and faces."""
        require_extra("DracoPy", "draco", "Draco-compressed glTF")
        import DracoPy

        extension = primitive["extensions"]["KHR_draco_mesh_compression"]
        packed = bytes(self._view(extension["bufferView"]))
        # It raises its own classes, and whatever C++ throws.
        with refusing("its Draco-compressed data is truncated or damaged; export it again", Exception):
            mesh = DracoPy.decode(packed)
        attributes = {
            name: _normalised(
                mesh.get_attribute_by_unique_id(number)["data"], self.item("accessors", primitive["attributes"][name])
            )
            for name, number in extension["attributes"].items()
            if name.startswith(("POSITION", "JOINTS", "WEIGHTS"))
        }
        return attributes, np.asarray(getattr(mesh, "faces", np.zeros(0, int))).reshape(-1, 3)

    def _rows(self, source: Any, component: str, count: int, width: int) -> NDArray[Any]:
        view, size = self._view(source["bufferView"]), np.dtype(component).itemsize
        stride = whole(self.item("bufferViews", source["bufferView"]).get("byteStride") or size * width)
        start = whole(source.get("byteOffset", 0))
        if stride < size * width:
            raise ValueError(stride)
        if start + (count - 1) * stride + size * width > len(view):
            raise InertiaError(
                f"an accessor declares {count:,} values, more than bufferViews[{source['bufferView']}] holds; "
                "the file is truncated or damaged, so export it again"
            )
        return np.ndarray((count, width), component, view, start, (stride, size))

    def _view(self, index: Any) -> memoryview:
        view = self.item("bufferViews", index)
        start, length = whole(view.get("byteOffset", 0)), whole(view["byteLength"])
        buffer = self.item("buffers", view["buffer"])
        uri = buffer.get("uri")
        if uri not in self._buffers:
            self._buffers[uri] = memoryview(self._fetch(uri, whole(buffer["byteLength"])))
        return self._buffers[uri][start : start + length]  # whoever reads it finds out if it is too short

    def _fetch(self, uri: str | None, length: int) -> bytes:
        if uri is None:
            raise InertiaError("its binary chunk is missing, so it is truncated or damaged; export it again")
        if uri.startswith("data:"):
            return base64.b64decode(uri.partition(";base64,")[2])
        name = PurePosixPath(unquote(uri).replace("\\", "/"))
        if name.is_absolute() or ".." in name.parts or ":" in str(name) or not str(name).isprintable():
            raise InertiaError(
                f"the buffer {quoted(uri)} is not a file in the model's folder, and nothing else is read; "
                "put it there under a relative name, or export a .glb"
            )
        path = self._folder / name
        if not path.is_file():
            raise InertiaError(f"its buffer {quoted(str(name))} is missing; put that file beside it, or export a .glb")
        with naming(str(name)):
            if path.stat().st_size < length:
                refuse_impostors(path)
                raise InertiaError(f"it is truncated, short of the {length:,} bytes declared; download it again")
            with path.open("rb") as file:
                return file.read(length)


def _normalised(values: NDArray[Any], accessor: Any) -> NDArray[Any]:
    if accessor.get("normalized") and values.dtype.kind in "iu":
        return np.maximum(values / np.iinfo(values.dtype).max, -1)
    return values
