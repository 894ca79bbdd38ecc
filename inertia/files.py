"""Writing files so that no reader sees half of one, and no input is lost."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from inertia.errors import InertiaError, naming

StrPath = str | os.PathLike[str]


def refuse_overwriting(path: StrPath, inputs: Iterable[StrPath]) -> None:
    target = Path(path)
    if target.exists() and any(Path(source).exists() and target.samefile(source) for source in inputs):
        raise InertiaError(f"{path}: this is an input file; choose another name for the output")


@contextmanager
def atomic_path(path: StrPath, *, inputs: Iterable[StrPath] = ()) -> Iterator[Path]:
    """Yield a scratch path with the same suffix, and move it to `path` if the block succeeds."""
    refuse_overwriting(path, inputs)
    target = Path(path).resolve()
    scratch = target.with_name(f".partial-{os.urandom(6).hex()}{Path(path).suffix}")
    with naming(path):
        if target.exists() and not target.is_file():
            raise InertiaError("this is a folder or a device; give a file's name")
        scratch.touch(exist_ok=False)
        try:
            yield scratch
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)


def spreadsheet_text(text: str) -> str:
    """A CSV cell that a spreadsheet shows as text, where it would otherwise run it as a formula."""
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r")) else text
