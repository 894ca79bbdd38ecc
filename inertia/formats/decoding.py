"""The one place where a file's bytes become text."""

from collections.abc import Callable
from pathlib import Path
from typing import AnyStr, TextIO

from inertia.base.errors import InertiaError

# Left to choose among all the encodings it knows, a detector has too little to go on in a table's one "µ".
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be", "cp1252"]
SAMPLE_BYTES = 1 << 18  # of a file that is read piece by piece


def encoding_of(data: bytes) -> str:
    """The encoding of text that starts with these bytes."""
    import chardet

    found = chardet.detect(without_end_mark(data), include_encodings=ENCODINGS, max_bytes=len(data) + 1)
    return found["encoding"] or "utf-8"  # none for binary data, which its reader then refuses


def without_end_mark(text: AnyStr) -> AnyStr:
    """DOS programs end a file with Ctrl-Z, and some C programs with a zero."""
    return text[:-1] if text[-1:] in ("\x1a", "\0", b"\x1a", b"\0") else text


def open_text(path: Path) -> TextIO:
    """The file, to read in bounded memory. A byte-order mark may come as its first character."""
    with path.open("rb") as file:
        sample = file.read(SAMPLE_BYTES) + file.readline(SAMPLE_BYTES)  # so that it ends between characters
    return path.open(encoding=encoding_of(sample), errors="replace")


def editable(data: bytes) -> tuple[bytes, Callable[[bytes], bytes]]:
    """The text as UTF-8 without the marks at its ends, and the way back to the file's own form.

    >>> text, restore = editable("1 µm".encode("cp1252"))
    >>> text.decode(), restore(text.replace(b"1", b"2")).decode("cp1252")
    ('1 µm', '2 µm')
    """
    encoding = encoding_of(data)
    whole = _recoded(data, encoding, "utf-8")
    marked = without_end_mark(whole)
    text = marked.removeprefix("\ufeff".encode())
    start, end = marked[: len(marked) - len(text)], whole[len(marked) :]
    return text, lambda new: _recoded(start + new + end, "utf-8", encoding)


def as_utf8(data: bytes) -> bytes:
    return editable(data)[0]


def _recoded(data: bytes, old: str, new: str) -> bytes:
    try:
        return data if old == new else data.decode(old, "surrogateescape").encode(new, "surrogateescape")
    except UnicodeError as error:
        raise InertiaError(f"the text is damaged, or needs a letter that {new} lacks; save it as UTF-8") from error
