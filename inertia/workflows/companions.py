"""Files that move with another, such as a collision mesh with its visual one: finding, naming and scaling them."""

import os
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from inertia.base.errors import InertiaError
from inertia.base.units import parse_units
from inertia.formats.catalogue import GEOMETRY_SUFFIXES, format_of
from inertia.formats.files import InFolder, StrPath
from inertia.workflows.inputs import as_paths

STEM = "{stem}"
Also = StrPath | Iterable[StrPath] | Mapping[StrPath, StrPath | None]


def companion_targets(source: StrPath, target: StrPath | None, also: Also) -> dict[StrPath, StrPath | None]:
    """The files that move with the source, and where each is written."""
    if isinstance(also, Mapping):
        return dict(also)
    files = companions_of(Path(source), as_paths(also))
    if target is None:
        return dict.fromkeys(files)
    names: list[Path] = []
    for file in files:
        taken = [Path(source), Path(target), *files, *names]
        names.append(_name_beside(Path(target), file, taken))
    return {file: InFolder(name) for file, name in zip(files, names, strict=True)}


def added_suffix(file: Path) -> str:
    """A format that is only read is written as another."""
    kind = format_of(file)
    return "" if kind.move else ".glb" if kind.holds == "mesh" else ".csv" if kind.holds == "points" else ""


def companions_of(file: Path, also: Iterable[Path], below: Path | None = None) -> list[Path]:
    """Each of `also` is a file; or a name with {stem}, from the file's folder; or a folder with namesakes of the file.

    `below` is the subfolder in which the file was found, and so where its namesakes are. A namesake that is missing is
    given as `name.*`, so that it fails when it is read.
    """
    found = []
    for entry in also:
        if STEM in str(entry):
            found.append(Path(os.path.normpath(file.parent / str(entry).replace(STEM, file.stem))))
        elif entry.is_dir():
            folder = entry / (below or "")
            names = (folder / (file.stem + case) for suffix in GEOMETRY_SUFFIXES for case in (suffix, suffix.upper()))
            namesakes = {name.stat().st_ino or name: name for name in names if name.is_file()}
            found += list(namesakes.values()) or [folder / f"{file.stem}.*"]
        else:
            found.append(entry)
    itself = os.path.realpath(file)
    return list({real: each for each in found if (real := os.path.realpath(each)) != itself}.values())


def _name_beside(target: Path, companion: Path, taken: Collection[Path]) -> Path:
    """The companion's own name in the target's folder or, if that is taken, one that starts with the target's."""
    distinct = companion.resolve().parent.name if companion.stem == target.stem else companion.stem
    used = {os.path.realpath(path).casefold() for path in taken}
    stems = [companion.stem, f"{target.stem}-{distinct}"]
    stems += [f"{stems[1]}-{number}" for number in range(2, len(used) + 2)]
    names = (target.with_name(stem + companion.suffix + added_suffix(companion)) for stem in stems)
    return next(name for name in names if os.path.realpath(name).casefold() not in used)


def companion_units(own: float | None, leaders: float | None, units: str | None, also_units: str | None) -> str | None:
    """The `units` with which to read a companion, given the metres in the unit that it and its leader declare."""
    chosen = also_units or (units if own in (None, leaders) else None)
    is_known, leader_is_known = bool(parse_units(chosen)[0] or own), bool(parse_units(units)[0] or leaders)
    if is_known and not leader_is_known:
        raise InertiaError('it has a length unit, and the file that it follows has none; give that as in `units="mm"`')
    if leader_is_known and not is_known:
        raise InertiaError('it has no length unit, and the file that it follows has; give it, as in `also_units="mm"`')
    return chosen
