"""Finding the files of a batch."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from inertia.base.errors import InertiaError
from inertia.formats.catalogue import SUFFIXES
from inertia.formats.files import StrPath


def as_paths(paths: StrPath | Iterable[StrPath]) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else list(map(Path, paths))


def find_inputs(paths: StrPath | Iterable[StrPath], *, outputs: Iterable[Path] = ()) -> list[Path]:
    """The files that are named, and those of a known format in the folders, each once.

    Hidden entries in a folder are passed over, and so are `outputs` and what is under them.
    """
    given = as_paths(paths)
    skipped = {path.resolve() for path in outputs}
    found: dict[str, Path] = {}
    for path in given:
        for file in _files_under(path, skipped) if path.is_dir() else [path]:
            found.setdefault(os.path.realpath(file), file)
    if not found:
        raise InertiaError(f"{', '.join(map(str, given)) or 'the list'}: there are no meshes or tables here")
    return list(found.values())


def _files_under(folder: Path, skipped: set[Path]) -> Iterator[Path]:
    try:
        entries = sorted(folder.iterdir())
    except OSError:
        yield folder  # it gets a row that says so
        return
    for entry in entries:
        if entry.name.startswith(".") or Path(os.path.realpath(entry)) in skipped:
            continue
        if entry.is_dir():
            yield from _files_under(entry, skipped | {folder.resolve()})  # a link back up is not followed
        elif entry.suffix.lower() in SUFFIXES:
            yield entry
