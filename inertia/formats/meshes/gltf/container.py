"""The glTF containers: a JSON document, alone (.gltf) or with a binary chunk (.glb)."""

import json
import struct
from typing import Any

from inertia.base.errors import InertiaError

Document = dict[str, Any]


def unpack_gltf(data: bytes) -> tuple[Document, memoryview | None]:
    """The document and the binary chunk, if any. The content tells the container, whatever the file's suffix."""
    chunks = _chunks(memoryview(data)) if data.startswith(b"glTF") else {b"JSON": memoryview(data)}
    try:
        document = json.loads(bytes(chunks.get(b"JSON", b"")).rstrip(b"\0") if data[:4] == b"glTF" else data)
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
    if len(data) < 20:
        raise InertiaError("the file is truncated within its header; export or download it again")
    version, length = struct.unpack_from("<II", data, 4)
    if version != 2:
        raise InertiaError(f"version {version} of GLB is not supported; export it as glTF 2.0")
    if length > len(data):
        raise InertiaError(
            f"the file is truncated: its header declares {length:,} bytes, and it has {len(data):,}; download it again"
        )
    chunks: dict[bytes, memoryview] = {}
    start = 12
    while start + 8 <= length and len(chunks) < 2:  # JSON, then binary; later chunks belong to extensions
        size, kind = struct.unpack_from("<I4s", data, start)
        if start + 8 + size > length or kind in chunks:
            raise InertiaError(f"the chunk at byte {start:,} is truncated or damaged; export the file again")
        chunks[kind] = data[start + 8 : start + 8 + size]
        start += 8 + size
    return chunks
