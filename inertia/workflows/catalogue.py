"""The robots' rows in the table of formats. They are added here, because `formats/` knows nothing of robots."""

import re
from pathlib import Path

from inertia.base.errors import InertiaError
from inertia.formats.catalogue import Format, format_of, listed
from inertia.formats.decoding import as_utf8
from inertia.formats.files import StrPath

_ROOT = re.compile(rb"<(robot|sdf|mujoco)[\s>]")
_LINK = re.compile(rb"<(link|body|include)\b")


@listed(".urdf", ".xacro", ".mjcf", ".xml", ".sdf")
def _robot() -> Format:
    return Format("a robot's file", "robot")  # the first tag tells `robots/` which kind it is


def is_robot(path: StrPath) -> bool:
    """Whether the file is read as a robot, which its suffix decides."""
    return format_of(path).holds == "robot"


def looks_like_a_robot(file: Path) -> bool:
    """For a file found in a folder. Other things also end in .xml and .sdf, such as manifests, worlds and molecules."""
    if not (is_robot(file) and file.is_file()):
        return False
    if file.suffix.lower() not in (".xml", ".sdf"):
        return True
    try:
        text = as_utf8(file.read_bytes())
    except (OSError, InertiaError):
        return True  # it gets a result that says so
    return bool(_ROOT.search(text) and _LINK.search(text) and b"<world " not in text)
