"""Expanding xacro with no ROS installed. This runs the expressions in the file."""

import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

from inertia.base.errors import InertiaError, require_extra
from inertia.formats.decoding import as_utf8
from inertia.formats.source import refuse_impostors
from inertia.robots.meshes import Meshes

# An argument is declared in a tag, or just used, as in $(arg NAME) or ${xacro.arg('NAME')}.
_ARGUMENT = re.compile(r"""(?::arg\s[^>]*?\bname\s*=\s*["']|\$\(\s*arg\s+|\barg\(\s*["'])([^\s"')]+)""")


def argument_names(files: Iterable[Path]) -> set[str]:
    return {name for file in files for name in _ARGUMENT.findall(as_utf8(file.read_bytes()).decode(errors="replace"))}


def expand_macros(path: Path, meshes: Meshes, arguments: Mapping[str, object]) -> tuple[bytes, list[Path]]:
    """The XML that the file stands for, and the files that it includes."""
    require_extra("xacro", "xacro", "reading xacro")
    import xacro

    refuse_impostors(path)
    earlier = len(xacro.all_includes)  # the list lasts as long as the process
    try:
        with _packages_from(meshes):
            document = xacro.process_file(str(path), mappings={name: str(value) for name, value in arguments.items()})
    except Exception as error:  # an expression can raise anything
        reason = " ".join(str(error).replace(str(InertiaError) + ":", "").split())
        remedy = "; give it as in --arg NAME=VALUE" if "Undefined substitution argument" in reason else ""
        raise InertiaError(f"xacro cannot expand this: {reason}{remedy}") from error
    return document.toprettyxml(indent="  ").encode(), list(map(Path, xacro.all_includes[earlier:]))


@contextmanager
def _packages_from(meshes: Meshes) -> Iterator[None]:
    """For $(find NAME), xacro asks ROS's package index. This answers in its place."""

    def folder_of(package: str) -> str:
        if (folder := next(filter(os.path.isdir, meshes.package_folders(package)), None)) is None:
            raise InertiaError(f"the package {package} was not found; give it as in --package {package}=FOLDER")
        return folder.resolve().as_posix()

    index = ModuleType("ament_index_python.packages")
    vars(index)["get_package_share_directory"] = folder_of
    installed = sys.modules.get(index.__name__)
    sys.modules[index.__name__] = index
    try:
        yield
    finally:
        del sys.modules[index.__name__]
        if installed:
            sys.modules[index.__name__] = installed
