"""The one place where a file's bytes become text."""

from collections.abc import Callable
from pathlib import Path
from typing import TextIO

from inertia.base.errors import InertiaError
from inertia.formats.source import refusing

# Left to choose among all the encodings it knows, a detector has too little to go on in a table's one "µ".
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be", "cp1252"]
SAMPLE_BYTES = 1 << 18  # of a file that is read piece by piece


def encoding_of(data: bytes) -> str:
    """The encoding of text that starts with these bytes."""
    import chardet

    encoding = chardet.detect(data, include_encodings=ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    if not encoding:
        raise InertiaError(
            "this is not text: it may be a workbook, an archive or a damaged file; give it the suffix of its format, "
            "or save it again as text in UTF-8"
        )
    return encoding


def open_text(path: Path) -> TextIO:
    """The file, to read in bounded memory."""
    with path.open("rb") as file:
        sample = file.read(SAMPLE_BYTES) + file.readline(SAMPLE_BYTES)  # so that it ends between characters
    return path.open(encoding=encoding_of(sample), errors="replace")


def editable(data: bytes) -> tuple[bytes, Callable[[bytes], bytes]]:
    """The text as UTF-8, and the way back to the file's own encoding.

    >>> text, restore = editable("1 µm".encode("cp1252"))
    >>> text.decode(), restore(text.replace(b"1", b"2")).decode("cp1252")
    ('1 µm', '2 µm')
    """
    encoding = encoding_of(data)
    return _recoded(data, encoding, "utf-8"), lambda new: _recoded(new, "utf-8", encoding)


def as_utf8(data: bytes) -> bytes:
    return editable(data)[0]


def _recoded(data: bytes, old: str, new: str) -> bytes:
    with refusing(f"the text is damaged, or needs a letter that {new} lacks; save it as UTF-8", UnicodeError):
        return data if old == new else data.decode(old, "surrogateescape").encode(new, "surrogateescape")
