"""Files that move with another, such as a collision mesh with its visual one: finding, naming and scaling them."""

import os
from collections.abc import Collection, Iterable
from pathlib import Path

from inertia.base.errors import InertiaError
from inertia.base.units import parse_units
from inertia.formats.catalogue import SUFFIXES, Content
from inertia.formats.files import StrPath

STEM = "{stem}"


def companions_of(file: Path, also: Iterable[StrPath], below: Path | None = None) -> list[Path]:
    """Each of `also` is a file; or a name with {stem}, from the file's folder; or a folder with namesakes of the file.

    `below` is the subfolder in which the file was found, and so where its namesakes are. A namesake that is missing is
    given as `name.*`, so that it fails when it is read.
    """
    found = []
    for entry in map(Path, also):
        if STEM in str(entry):
            found.append(Path(os.path.normpath(file.parent / str(entry).replace(STEM, file.stem))))
        elif entry.is_dir():
            folder = entry / (below or "")
            names = (folder / (file.stem + case) for suffix in SUFFIXES for case in (suffix, suffix.upper()))
            namesakes = {name.stat().st_ino or name: name for name in names if name.is_file()}
            found += list(namesakes.values()) or [folder / f"{file.stem}.*"]
        else:
            found.append(entry)
    itself = os.path.realpath(file)
    return list({real: each for each in found if (real := os.path.realpath(each)) != itself}.values())


def name_beside(target: Path, companion: Path, suffix: str, taken: Collection[Path]) -> Path:
    """The companion's own name in the target's folder or, if that is taken, one that starts with the target's."""
    distinct = companion.resolve().parent.name if companion.stem == target.stem else companion.stem
    used = {os.path.realpath(path).casefold() for path in taken}
    stems = [companion.stem, f"{target.stem}-{distinct}"]
    stems += [f"{stems[1]}-{number}" for number in range(2, len(used) + 2)]
    names = (target.with_name(stem + suffix) for stem in stems)
    return next(name for name in names if os.path.realpath(name).casefold() not in used)


def companion_units(content: Content, leader: Content, units: str | None, also_units: str | None) -> str | None:
    """The `units` with which to read a companion, where its `leader` was read with `units`."""
    own, leaders = content.metres_per_unit, leader.metres_per_unit
    chosen = also_units or (units if own in (None, leaders) else None)
    is_known, leader_is_known = bool(parse_units(chosen)[0] or own), bool(parse_units(units)[0] or leaders)
    if is_known and not leader_is_known:
        raise InertiaError('it has a length unit, and the file that it follows has none; give that as in `units="mm"`')
    if leader_is_known and not is_known:
        raise InertiaError('it has no length unit, and the file that it follows has; give it, as in `also_units="mm"`')
    return chosen
