"""The 3MF container: a zip archive of named parts, one of which is the root model."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from urllib.parse import unquote

from inertia.base.errors import InertiaError, naming
from inertia.formats.source import quoted, refusing
from inertia.formats.xml_tree import Element, parse_xml

UNPACKED_LIMIT = 4 << 30
RATIO_LIMIT, RATIO_APPLIES_FROM = 200, 64 << 20  # the XML of a mesh packs about 6 to 1
SETTINGS_LIMIT = 32 << 20  # for the parts that are read as a tree, which takes many times their size


class Package:
    """Parts are named as in the model, with or without the first slash, in any letter case."""

    def __init__(self, archive: zipfile.ZipFile, packed_size: int) -> None:
        self.archive = archive
        self._entries = {part_key(entry.filename): entry for entry in archive.infolist()}
        size = sum(entry.file_size for entry in archive.infolist())
        if size > min(UNPACKED_LIMIT, max(RATIO_APPLIES_FROM, RATIO_LIMIT * packed_size)):
            raise InertiaError(
                f"it unpacks to {size:,} bytes, past the limit of {UNPACKED_LIMIT >> 30} GiB or {RATIO_LIMIT} times "
                "its size; export its objects one by one, or as STL"
            )

    def __contains__(self, name: str) -> bool:
        return part_key(name) in self._entries

    def entry(self, name: str) -> zipfile.ZipInfo:
        if name not in self:
            raise InertiaError(f"the part {quoted(name)} is missing, so this is damaged or is not 3MF; export it again")
        entry = self._entries[part_key(name)]
        if entry.flag_bits & 1:
            raise InertiaError("the archive is encrypted with a password; export it without one")
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InertiaError("3MF allows only Deflate compression, and this has another; export it again")
        return entry

    def blocks(self, name: str) -> Iterator[bytes]:
        """A part's bytes, a little at a time."""
        entry = self.entry(name)
        with _refusing_damage(), self.archive.open(entry) as file:
            while block := file.read(1 << 20):
                yield block

    def read(self, name: str) -> bytes:
        return b"".join(self.blocks(name))

    def settings(self, name: str) -> Element:
        """A small XML part as a tree."""
        if self.entry(name).file_size > SETTINGS_LIMIT:
            raise InertiaError(f"{name} is past the limit of {SETTINGS_LIMIT >> 20} MiB; export the model as STL")
        with naming(name):
            # PrusaSlicer and Orca describe embossed text with a prefix that they never declare.
            return parse_xml(re.sub(rb"(</?slic3rpe):", rb"\1_", self.read(name)))

    def root_model(self) -> str:
        """The name of the part that holds the build."""
        links = self.settings("_rels/.rels").iterfind("{*}Relationship") if "_rels/.rels" in self else ()
        targets = {link.get("Type", "").rpartition("/")[2]: link.get("Target", "") for link in links}
        if "keystore" in targets:
            raise InertiaError("encrypted 3MF content (the secure content extension) is not supported; export it plain")
        return targets.get("3dmodel", "3D/3dmodel.model")


@contextmanager
def open_package(path: Path) -> Iterator[Package]:
    with path.open("rb") as file:
        with _refusing_damage():
            archive = zipfile.ZipFile(file)
        with archive:
            yield Package(archive, path.stat().st_size)


def part_key(name: str) -> str:
    """The same text for every spelling of a part's name."""
    return unquote(name).replace("\\", "/").removeprefix("./").lstrip("/").casefold()


def _refusing_damage() -> AbstractContextManager[None]:
    failures = zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, OverflowError, ValueError
    return refusing("this is not a 3MF archive, or is truncated or damaged; export or download it again", *failures)
