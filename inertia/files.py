"""Writing files so that no reader sees half of one, and no input is lost."""

import os
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from inertia.errors import InertiaError, naming

StrPath = str | os.PathLike[str]


FIGURE_SUFFIXES = (".png", ".pdf", ".svg", ".jpg", ".jpeg")


class NameTaken(Exception):
    """Another process has made a file of this name."""


def check_outputs(*paths: StrPath | None, inputs: Iterable[StrPath] = ()) -> None:
    """Refuse outputs that cannot be written, or that would replace an input or each other. None is passed over.

    Call it before long work, so that one bad name wastes no time and leaves no other file written.
    """
    sources, seen = [Path(source) for source in inputs], set()
    for path in filter(None, paths):
        with naming(path):
            target = Path(path).resolve()
            if target in seen:
                raise InertiaError("two outputs name the same file; give each its own")
            seen.add(target)
            if target.exists() and not target.is_file():
                raise InertiaError("this is a folder or a device; give a file's name")
            if target.exists() and any(source.exists() and target.samefile(source) for source in sources):
                raise InertiaError("this is an input file; choose another name for the output")
            if not (target.parent.is_dir() and os.access(target.parent, os.W_OK)):
                raise InertiaError("its folder does not exist or cannot be written to; choose another")


def check_figure_name(path: StrPath | None) -> None:
    if path is not None and Path(path).suffix.lower() not in FIGURE_SUFFIXES:
        raise InertiaError(f"{path}: end the figure's name in .png, .pdf, .svg or .jpg")


@contextmanager
def atomic_path(path: StrPath, *, inputs: Iterable[StrPath] = (), only_new: bool = False) -> Iterator[Path]:
    """Yield a scratch path with the same suffix, and move it to `path` if the block succeeds.

    With `only_new`, it raises `NameTaken` where another writer got there first.
    """
    check_outputs(path, inputs=inputs)
    target = Path(path).resolve()
    scratch = target.with_name(f"{_scratch_prefix(target)}{os.urandom(6).hex()}{Path(path).suffix}")
    with naming(path):
        scratch.touch(exist_ok=False)
        try:
            yield scratch
            if only_new:
                try:
                    target.touch(exist_ok=False)
                except FileExistsError:
                    raise NameTaken(path) from None
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)


def _scratch_prefix(target: Path) -> str:
    return f".partial-{zlib.crc32(os.fsencode(target.name)):08x}-"


def remove_leftovers(targets: Iterable[Path]) -> None:
    """Delete the scratch files that killed writers of these files left behind."""
    prefixes = {(target.parent, _scratch_prefix(target)) for target in map(Path.resolve, targets)}
    for folder in {folder for folder, _ in prefixes}:
        for scratch in folder.glob(".partial-*"):
            if (folder, scratch.name[: scratch.name.rfind("-") + 1]) in prefixes:
                scratch.unlink(missing_ok=True)


def spreadsheet_text(text: str) -> str:
    """A CSV cell that a spreadsheet shows as text, where it would otherwise run it as a formula."""
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r")) else text
