"""The folder into which a batch writes a file for each input."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from inertia.base.errors import InertiaError, naming
from inertia.formats.catalogue import format_of
from inertia.formats.files import check_outputs, numbered
from inertia.workflows.batch.rows import earlier_rows

# Marks an output folder inside an input folder, so that the next run does not take its files for inputs.
MARKER = ".inertia-output"


def earlier_outputs(folder: Path | None, rows: Path | None) -> list[Path]:
    """What an earlier run wrote, for a folder's scan to pass over."""
    return earlier_rows(rows) + ([folder] if folder and (folder / MARKER).exists() else [])


def targets_in(
    folder: Path, given: Sequence[Path], files: Sequence[Path], rows: Path | None, name_of: Callable[[Path], str]
) -> dict[Path, Path]:
    """Where each file goes: under its path below the inputs' common folder, with a number if that name is taken."""
    root = os.path.commonpath([os.path.normpath((path if path.is_dir() else path.parent).absolute()) for path in given])
    plain = {file: (folder / os.path.relpath(file, root)).with_name(name_of(file)) for file in files}

    def key(path: Path) -> str:
        return os.path.realpath(path).casefold()  # some file systems ignore letter case

    taken, wanted = {key(rows)} if rows else set(), set(map(key, plain.values()))
    targets = {}
    for file, own in plain.items():
        free = (name for name in numbered(own) if key(name) not in taken and (name == own or key(name) not in wanted))
        targets[file] = next(free)
        taken.add(key(targets[file]))
    # Each task knows only of its own input.
    check_outputs(*(target for target in targets.values() if target.is_file()), inputs=files, overwrite=True)
    return targets


def prepare(folder: Path, given: Sequence[Path], files: Sequence[Path]) -> None:
    """Make the folder, unless that would mix the outputs with the inputs."""
    place = folder.resolve()
    with naming(folder):
        names_a_file = format_of(folder).holds or folder.suffix.lower() in (".usd", ".usda")
        if folder.is_file() or (names_a_file and not folder.exists()):
            raise InertiaError("a batch needs a folder for its output, and this names a file")
        is_searched = any(place.is_relative_to(path.resolve()) for path in given)
        if is_searched and any(file.resolve().is_relative_to(place) for file in files):
            raise InertiaError("this folder holds input files; choose another for the output")
        folder.mkdir(parents=True, exist_ok=True)
        if is_searched:
            (folder / MARKER).touch()
