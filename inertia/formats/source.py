"""What every reader needs: a first look at the file, and its text."""

import re
import stat
from pathlib import Path

from inertia.errors import InertiaError

# Left to choose among all the encodings it knows, the detector reads a short table's one "µ" as Chinese.
# The first that fits is taken, since its own ranking reads a UTF-8 minus sign as three Windows letters.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
SAMPLE_BYTES = 1 << 16


def refuse_impostors(path: Path) -> None:
    """Refuse what a failed download or checkout leaves under a file's name."""
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise InertiaError("this is a folder, a pipe or a device; give a file's name")
    with path.open("rb") as file:
        head = file.read(1024).removeprefix(b"\xef\xbb\xbf").lstrip()
    if not head and status.st_size <= 1024:
        raise InertiaError("the file is empty; export or download it again")
    if head.startswith(b"version https://git-lfs"):
        raise InertiaError("this is a Git LFS pointer, not the data; run `git lfs pull` in its repository")
    if re.match(rb"(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)?<(!doctype\s+html|html|head|body)\b", head, re.I | re.S):
        raise InertiaError("this is a web page saved under the file's name; download the raw file instead")
    if head.startswith(b"\x1f\x8b\x08"):
        raise InertiaError("this file is compressed with gzip; unpack it first")


def encoding_of(data: bytes) -> str:
    """The encoding of text that starts with these bytes."""
    import charset_normalizer

    end = min(len(data), SAMPLE_BYTES)
    while 0 < end < len(data) and data[end - 1] > 127:  # cut between characters
        end -= 4
    matches = charset_normalizer.from_bytes(data[:end], cp_isolation=ENCODINGS, threshold=10, enable_fallback=True)
    return min((match.encoding for match in matches), key=ENCODINGS.index, default="utf_8")


def as_utf8(data: bytes) -> bytes:
    """Text in any usual encoding as UTF-8, without the marks that some programs put at its ends."""
    if not data.isascii():
        data = data.decode(encoding_of(data), "replace").lstrip("\ufeff").encode()
    return data.removesuffix(b"\x1a").removesuffix(b"\0")


def quoted(text: str | bytes) -> str:
    """Text from a file, short and safe enough for a message."""
    text = text.decode(errors="replace") if isinstance(text, bytes) else text
    return repr(text if len(text) <= 40 else text[:40] + "…")
