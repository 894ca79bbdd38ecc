"""Writing files so that none is lost, and no reader sees half of one. The manual states the rule, in "Writing files".

Whatever writes a user's file does so inside `writing`. A command also calls `check_outputs` before its work.
"""

import filecmp
import hashlib
import os
import re
import stat
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from inertia.base.errors import InertiaError, naming
from inertia.formats.side_files import side_files

StrPath = str | os.PathLike[str]

_INSPECTED_BYTES = 1 << 20


def as_path(path: StrPath, caller: str) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise InertiaError(f"{caller} needs the name of a file, as a str or a Path, not this {type(path).__name__}")
    return Path(path)


class NameTaken(Exception):
    """Another process has made a file of this name."""


@dataclass(frozen=True)
class Kind:
    """A kind of output, and which files it may replace unasked."""

    name: str  # completes "this file exists, and is not ..."
    replaces: Callable[[Path], bool]
    # Whether `replaces` is true of every output of this kind. If not, a refusal has to wait for the new bytes.
    knows_its_own: bool = True
    suffixes: tuple[str, ...] = ()  # if there are any, its name must end in one

    @classmethod
    def headed(cls, name: str, header: str, *suffixes: str) -> "Kind":
        """An output whose text starts with this regular expression, as nobody else's does."""

        def has_header(path: Path) -> bool:
            with path.open("rb") as file:
                return re.match(header.encode(), file.read(_INSPECTED_BYTES)) is not None

        return cls(name, has_header, suffixes=suffixes)


def _is_figure(path: Path) -> bool:
    if path.suffix.lower() == ".pdf":  # most are documents
        data = path.read_bytes()
        return not data.startswith(b"%PDF") or (b"/Producer (Matplotlib" in data and b"/Count 1 " in data)
    return path.suffix.lower() in FIGURE.suffixes + ANIMATION.suffixes  # the name may be a link to another kind of file


FIGURE: Kind = Kind("a figure", _is_figure, suffixes=(".png", ".pdf", ".svg", ".jpg", ".jpeg"))
ANIMATION: Kind = Kind("a figure", _is_figure, suffixes=(".gif", ".mp4"))
# For a user's own file written again, such as a moved table or a fixed robot, where nothing shows who wrote it.
UNMARKED = Kind("the same as the new one", lambda path: False, knows_its_own=False)


@dataclass(frozen=True)
class InFolder:
    """A name that we chose in an output folder. Whatever the kind, it replaces only a file with a recorded digest."""

    path: Path
    recorded: Collection[str] = ()

    def __fspath__(self) -> str:
        return str(self.path)

    __str__ = __fspath__

    @property
    def kind(self) -> Kind:
        return Kind(UNMARKED.name, lambda path: digest(path) in self.recorded, knows_its_own=False)


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def writing(path: StrPath, kind: Kind, *, inputs: Iterable[StrPath], overwrite: bool) -> Iterator[Path]:
    """Yield a scratch path with the same suffix, and move it to `path` if the block succeeds and no file is lost.

    `inputs` and the files that they name are never replaced. Any other file is, if it is of this `kind`, is empty, or
    holds the same bytes; and with `overwrite`.
    """
    check_outputs((path, kind), inputs=inputs, overwrite=overwrite)
    with atomic_path(path) as scratch:
        yield scratch
        if not overwrite:
            check_replaceable(path, kind, scratch)


def check_outputs(
    *outputs: StrPath | tuple[StrPath | None, Kind] | None, inputs: Iterable[StrPath], overwrite: bool = False
) -> None:
    """Refuse what `writing` would, as far as is known yet, and outputs that would replace each other.

    Each output is a path and its kind; of a bare path only the name is checked, and None is passed over. Call it
    before long work, so that one bad name wastes no time and leaves no other file written.
    """
    seen: set[Path] = set()
    protected = None
    for output in outputs:
        path, kind = output if isinstance(output, tuple) else (output, UNMARKED)
        if path is None:
            continue
        with naming(path):
            if kind.suffixes and Path(path).suffix.lower() not in kind.suffixes:
                raise InertiaError(f"end the name in {' or '.join(filter(None, kind.suffixes))}")
            target = Path(os.path.realpath(path))
            if target in seen:
                raise InertiaError("two outputs name the same file; give each its own")
            seen.add(target)
            if Path(path).exists() or target.is_symlink():  # the latter is a loop
                if not target.is_file():
                    raise InertiaError("this is a folder or a device; give a file's name")
                protected = _protected(inputs) if protected is None else protected
                if role := protected.get(_identity(target)):
                    raise InertiaError(f"{role}; choose another name for the output")
            if not (target.parent.is_dir() and os.access(target.parent, os.W_OK)):
                raise InertiaError("its folder does not exist or cannot be written to; choose another")
            if not overwrite:
                check_replaceable(path, kind)


def _identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino


def _protected(inputs: Iterable[StrPath]) -> dict[tuple[int, int], str]:
    roles = {}
    for source in map(Path, inputs):
        with suppress(OSError):  # a missing input has nothing to lose
            roles[_identity(source)] = "this is an input file"
            for file in side_files(source):
                roles.setdefault(_identity(file), f"the input file {source} refers to this one")
    return roles


def check_replaceable(path: StrPath, kind: Kind, new: Path | None = None) -> None:
    """Refuse if a file at `path` would be lost to an output of this kind. `new` holds that output, once it is made."""
    kind = path.kind if isinstance(path, InFolder) else kind
    with naming(path):
        old = Path(path).resolve()
        if not old.exists() or not old.stat().st_size or (new is None and not kind.knows_its_own):
            return
        if not (kind.replaces(old) or (new is not None and filecmp.cmp(old, new, shallow=False))):
            raise InertiaError(
                f"this file exists, and is not {kind.name}; choose another name, "
                "or replace it with --force (overwrite=True in Python)"
            )


@contextmanager
def atomic_path(path: StrPath, *, only_new: bool = False) -> Iterator[Path]:
    """`writing` without its rule, so for a cache; or with `only_new`, which raises `NameTaken` if a file is there."""
    with naming(path):
        target = Path(path).resolve()
        scratch = target.with_name(f"{_scratch_prefix(target)}{os.urandom(6).hex()}{Path(path).suffix}")
        old = target.stat() if target.exists() else None
        scratch.touch(0o600 if old else 0o666, exist_ok=False)
        try:
            yield scratch
            if only_new:
                try:
                    target.touch(exist_ok=False)
                except FileExistsError:
                    raise NameTaken(path) from None
            if old:
                _take_permissions(scratch, old)
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)


def _take_permissions(path: Path, old: os.stat_result) -> None:
    # Only root may give a file away, and some systems have no owners or modes.
    for owner in ((-1, old.st_gid), (old.st_uid, -1)):
        with suppress(OSError, AttributeError):
            os.chown(path, *owner)
    with suppress(OSError):
        path.chmod(stat.S_IMODE(old.st_mode))


def _scratch_prefix(target: Path) -> str:
    return f".partial-{zlib.crc32(os.fsencode(target.name)):08x}-"


def remove_leftovers(targets: Iterable[Path]) -> None:
    """Delete the scratch files that killed writers of these files left behind."""
    prefixes = {(target.parent, _scratch_prefix(target)) for target in map(Path.resolve, targets)}
    for folder in {folder for folder, _ in prefixes}:
        for scratch in folder.glob(".partial-*"):
            if (folder, scratch.name[: scratch.name.rfind("-") + 1]) in prefixes:
                scratch.unlink(missing_ok=True)


def numbered(path: Path) -> Iterator[Path]:
    """The path and then, for when that is taken, name-2, name-3 and so on."""
    yield path
    for number in count(2):
        yield path.with_stem(f"{path.stem}-{number}")


def path_from(folder: StrPath | None, file: Path) -> str:
    """The file's path from the folder, or its absolute path if there is no folder or no way from it."""
    target = file.parent.resolve() / file.name
    if folder is None or Path(folder).resolve().drive != target.drive:
        return target.as_posix()
    return Path(os.path.relpath(target, Path(folder).resolve())).as_posix()


def spreadsheet_text(text: str) -> str:
    """A CSV cell that a spreadsheet shows as text, where it would otherwise run it as a formula."""
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r")) else text
