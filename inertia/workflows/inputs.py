"""Finding the files of a batch or an audit."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from inertia.base.errors import InertiaError
from inertia.formats.catalogue import GEOMETRY_SUFFIXES
from inertia.formats.files import StrPath
from inertia.workflows.catalogue import looks_like_a_robot
from inertia.workflows.options import FOR_GEOMETRY, LoadOptions


def as_paths(paths: StrPath | Iterable[StrPath]) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else list(map(Path, paths))


def find_bodies(
    paths: StrPath | Iterable[StrPath], options: LoadOptions, *, outputs: Iterable[Path] = (), robots: bool = True
) -> list[Path]:
    """The files of a batch. A folder's robots count unless an option is for meshes or points.

    A xacro file counts only if it is named, because reading it runs its code.
    """
    robots = robots and not options.given(FOR_GEOMETRY)

    def is_body(file: Path) -> bool:
        suffix = file.suffix.lower()
        return suffix in GEOMETRY_SUFFIXES or (robots and suffix != ".xacro" and looks_like_a_robot(file))

    return find_files(as_paths(paths), is_body, "there are no meshes or tables here", outputs)


def find_files(
    paths: Sequence[Path], wanted: Callable[[Path], bool], if_none: str, outputs: Iterable[Path] = ()
) -> list[Path]:
    """The files that are named, and the `wanted` ones in the folders, each once.

    Hidden entries in a folder are passed over, and so are `outputs` and what is under them.
    """
    skipped = {path.resolve() for path in outputs}
    found: dict[str, Path] = {}
    for path in paths:
        for file in _files_under(path, wanted, skipped) if path.is_dir() else [path]:
            found.setdefault(os.path.realpath(file), file)
    if not found:
        raise InertiaError(f"{', '.join(map(str, paths)) or 'the list'}: {if_none}")
    return list(found.values())


def _files_under(folder: Path, wanted: Callable[[Path], bool], skipped: set[Path]) -> Iterator[Path]:
    try:
        entries = sorted(folder.iterdir())
    except OSError:
        yield folder  # it gets a row that says so
        return
    for entry in entries:
        if entry.name.startswith(".") or Path(os.path.realpath(entry)) in skipped:
            continue
        if entry.is_dir():
            yield from _files_under(entry, wanted, skipped | {folder.resolve()})  # a link back up is not followed
        elif wanted(entry):
            yield entry
