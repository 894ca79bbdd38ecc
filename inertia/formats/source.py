"""What every reader needs: a first look at the file, a way to quote it, and a way to refuse it."""

import re
import stat
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from inertia.base.errors import InertiaError

BLOCK_BYTES = 1 << 20  # of text that one thread scans at a time

Columns = Sequence[str] | str | None  # the option that names a table's columns


def refuse_impostors(path: Path) -> None:
    """Refuse what a failed download or checkout leaves under a file's name."""
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise InertiaError("this is a folder, a pipe or a device; give a file's name")
    with path.open("rb") as file:
        head = file.read(1024).lstrip()
    if not head and status.st_size <= 1024:
        raise InertiaError("the file is empty; export or download it again")
    if head.startswith(b"version https://git-lfs"):
        raise InertiaError("this is a Git LFS pointer, not the data; run `git lfs pull` in its repository")
    if re.match(rb"(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)?<(!doctype\s+html|html|head|body)\b", head, re.I | re.S):
        raise InertiaError("this is a web page saved under the file's name; download the raw file instead")
    if head.startswith(b"\x1f\x8b\x08"):
        raise InertiaError("this file is compressed with gzip; unpack it first")


@contextmanager
def refusing(message: str, *failures: type[Exception]) -> Iterator[None]:
    """Turn these failures of a parser into one refusal. Our own refusals and a lack of permission pass through."""
    try:
        yield
    except (InertiaError, PermissionError):
        raise
    except failures as error:
        raise InertiaError(message) from error


def quoted(text: str | bytes) -> str:
    """Text from a file, short and safe enough for a message."""
    text = text.decode(errors="replace") if isinstance(text, bytes) else text
    return repr(text if len(text) <= 40 else text[:40] + "…")
