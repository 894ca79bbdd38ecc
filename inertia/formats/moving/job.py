"""One write: what is asked, and the side files and notes that gather as it is done."""

import os
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from inertia.base.arrays import Floats
from inertia.formats.files import atomic_path, numbered, path_from
from inertia.formats.moving.move import Move
from inertia.formats.side_files import find_file
from inertia.formats.source import Columns, quoted

# A model from a stranger may name any file, so only these kinds are ever copied. Others are pointed at.
ASSET_SUFFIXES = {
    ".mtl", ".bin", ".glbin", ".glbuf", ".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tga", ".tif", ".tiff", ".webp",
    ".avif", ".dds", ".ktx", ".ktx2", ".exr", ".hdr", ".ppm", ".pgm", ".psd", ".rgb",
}  # fmt: skip


@dataclass
class Job:
    source: Path
    target: Path
    move: Move
    vertices: NDArray[Any]  # the source's, in its own type
    units: str | None = None
    columns: Columns = None
    notes: list[str] = field(default_factory=list)
    inputs: list[Path] = field(default_factory=list)  # the source's side files
    side_files: dict[Path, bytes] = field(default_factory=dict)

    @property
    def moved(self) -> Floats:
        return self.move.points(self.vertices)

    @property
    def changes_folder(self) -> bool:
        return self.source.parent.resolve() != self.target.parent.resolve()

    def locate(self, name: str, folder: Path | None = None) -> Path | None:
        """A side file of the source, named from `folder`."""
        path = find_file(name, folder or self.source.parent)
        if path:
            self.inputs.append(path)
        elif self.changes_folder:
            self.notes.append(f"{quoted(name)}, which the source names, was not found, so it was not copied")
        return path

    def carry(self, name: str, folder: Path | None = None, *, size: int | None = None) -> str:
        """Bring a side file along, and return the name by which the target finds it."""
        path = self.locate(name, folder)
        if not path or not self.changes_folder or (path == Path(name) and path.is_absolute()):
            return name
        if not self.may_copy(path, size):
            return path_from(self.target.parent, path.resolve())
        return self.add_side_file(Path(path.name), path.read_bytes())

    def may_copy(self, path: Path, size: int | None = None) -> bool:
        """Whether it is of a kind that models use, or is a buffer in the model's folder with the declared size."""
        path = path.resolve()
        is_buffer = path.is_relative_to(self.source.parent.resolve()) and path.stat().st_size == size
        return is_buffer or path.suffix.lower() in ASSET_SUFFIXES

    def add_side_file(self, name: Path, data: bytes) -> str:
        """The name that this gets beside the target: numbered, if another file has its own."""
        return next(free.name for free in numbered(name) if self._claim(self.target.parent / free, data))

    def _claim(self, path: Path, data: bytes) -> bool:
        if path.name == self.target.name:
            return False
        if os.path.lexists(path):
            return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data
        for other, held in self.side_files.items():
            if other.name.casefold() == path.name.casefold():  # one file, on some systems
                return other.name == path.name and held == data
        self.side_files[path] = data
        return True

    def write_side_files(self) -> tuple[str, ...]:
        """Write them all under scratch names, then put them in place. The result is the job's notes."""
        with ExitStack() as stack:
            for path, content in self.side_files.items():
                stack.enter_context(atomic_path(path, only_new=True)).write_bytes(content)
        if self.side_files:
            names = [quoted(path.name) for path in self.side_files]
            more = f" and {len(names) - 5:,} more" if names[5:] else ""
            self.notes.append(f"written beside it: {', '.join(names[:5])}{more}")
        return tuple(dict.fromkeys(self.notes))
