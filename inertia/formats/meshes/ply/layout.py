"""Where each value of a PLY file is, whatever its elements mean."""

import re
import struct
from array import array
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inertia.base.arrays import Ints
from inertia.base.errors import InertiaError
from inertia.base.ranges import runs
from inertia.formats.decoding import editable
from inertia.formats.meshes.words import Words, read_words
from inertia.formats.source import quoted

_TYPES = {
    "char": "i1", "uchar": "u1", "short": "i2", "ushort": "u2", "int": "i4", "uint": "u4", "float": "f4",
    "double": "f8", "int8": "i1", "uint8": "u1", "int16": "i2", "uint16": "u2", "int32": "i4", "uint32": "u4",
    "int64": "i8", "uint64": "u8", "float16": "f2", "float32": "f4", "float64": "f8",
}  # fmt: skip
_BYTE_ORDERS = {"ascii": "=", "binary_little_endian": "<", "binary_big_endian": ">"}
_START = re.compile(rb"\s*ply", re.I)
CORNER_LISTS, MASS_NAMES = ("vertex_indices", "vertex_index"), ("mass", "masses", "m")
_END_HEADER = re.compile(rb"[\r\n][ \t]*end_header[ \t]*(\r?\n|\r|\Z)", re.I)


@dataclass
class Property:
    """One value of each record, or a list of them. A place is a byte's offset, or in text a word's index."""

    dtype: np.dtype[Any]
    size_dtype: np.dtype[Any] | None = None  # of a list's length
    places: range | Ints = range(0)  # of each record's first value
    sizes: Ints = field(default_factory=lambda: np.zeros(0, int))  # of each record's list


@dataclass
class Element:
    name: str
    count: int
    properties: dict[str, Property] = field(default_factory=dict)

    @property
    def scalars(self) -> dict[str, Property]:
        """The properties that are no lists."""
        return {name: item for name, item in self.properties.items() if item.size_dtype is None}


class PlyFile:
    """A PLY file whose header has been read and checked against its data. Names are in lower case."""

    def __init__(self, data: bytes) -> None:
        # Only the header of a binary file is text, so a file that starts in ASCII is left as it is.
        self.data, self.restore = (data, bytes) if _START.match(data) else editable(data)
        end = _END_HEADER.search(self.data)
        if not _START.match(self.data):
            raise InertiaError("this is not a PLY file: it does not start with 'ply'; check what it holds")
        if not end:
            raise InertiaError("the file is truncated before its 'end_header'; export or download it again")
        self.header_bytes = end.end()
        is_text, self.elements = _parse_header(self.data[: end.start()])
        self.words = read_words(self.data, end.end()) if is_text else None
        if self.words is None:
            self._locate_bytes()
        else:
            self._locate_words(self.words)

    def values(self, item: Property, *, whole: bool = False) -> NDArray[Any]:
        """A property's values, lists one after another. From a binary file, they may be a view on `data`."""
        places, is_list = item.places, item.size_dtype is not None
        if self.words is not None:
            words = runs(np.asarray(places), item.sizes) if is_list else np.asarray(places)
            return self.words.integers(words) if whole else self.words.numbers(words)
        if whole and item.dtype.kind == "f":
            raise InertiaError("the faces' vertex indices are not stored as whole numbers; export the file again")
        step = item.dtype.itemsize
        if isinstance(places, range):
            shape = (len(places), int(item.sizes[0]) if is_list else 1)
            return np.ndarray(shape, item.dtype, self.data, places.start, (places.step, step)).reshape(-1)
        return at_every_byte(self.data, item.dtype)[runs(places, item.sizes, step) if is_list else places]

    def columns(self, element: Element, names: Iterable[str]) -> NDArray[Any]:
        return np.stack([self.values(element.properties[name]) for name in names], axis=1)

    def _locate_words(self, words: Words) -> None:
        line = 0
        for element in self.elements.values():
            if line + element.count > len(words.firsts):
                raise _truncated(element)
            places = words.firsts[line : line + element.count]
            ends = places + words.sizes[line : line + element.count]
            wrong = np.zeros(element.count, bool)
            for item in element.properties.values():
                if item.size_dtype is None:
                    item.places, places = places, places + 1
                else:
                    item.sizes = words.integers(np.clip(places, 0, ends - 1))
                    wrong |= item.sizes < 0
                    item.places, places = places + 1, places + 1 + item.sizes
            # Some programs follow a face's corners with a colour that they do not declare.
            wrong |= places > ends if element.name == "face" else places != ends
            words.refuse(
                line + np.flatnonzero(wrong),
                f"this is not one {quoted(element.name)} as the header describes it; the file is truncated or damaged",
            )
            line += element.count
        # After the faces, only what could be one more shows that their count is wrong.
        corners = words.values[words.firsts[line:]]
        if ((corners >= 3) & (corners < words.sizes[line:])).any() if "face" in self.elements else len(corners):
            raise words.error(line, "there is more data than the header declares; export the file again")

    def _locate_bytes(self) -> None:
        at = self.header_bytes
        for element in self.elements.values():
            items = element.properties.values()
            least = sum((item.size_dtype or item.dtype).itemsize for item in items)
            if at + element.count * least > len(self.data):
                raise _truncated(element)
            at = self._locate_equal_records(element, at) or self._walk(element, at, element.count)
        if self.data[at:].strip(b"\0 \t\r\n"):
            raise InertiaError("there is more data than the header declares; export or download the file again")

    def _locate_equal_records(self, element: Element, start: int) -> int | None:
        """The end of the element, if all its records are laid out as the first is."""
        stride = self._walk(element, start, 1) - start
        end = start + stride * element.count
        if end > len(self.data):
            return None
        for item in element.properties.values():
            first = int(item.places[0])
            item.places = range(first, first + stride * element.count, stride)
            if item.size_dtype is not None:
                sizes = at_every_byte(self.data, item.size_dtype)[first - item.size_dtype.itemsize : end : stride]
                if (sizes != item.sizes[0]).any():
                    return None
                item.sizes = np.broadcast_to(item.sizes, element.count)
        return end

    def _walk(self, element: Element, at: int, count: int) -> int:
        """Locate records one after another, and return the end of the last."""
        items = list(element.properties.values())
        steps = [
            (item.dtype.itemsize, struct.Struct(_struct_code(item.size_dtype)) if item.size_dtype else None)
            for item in items
        ]
        data, starts = self.data, array("q")
        try:
            for _ in range(count):
                for width, length in steps:
                    starts.append(at)
                    at += length.size + width * length.unpack_from(data, at)[0] if length else width
            starts.append(at)
        except (struct.error, OverflowError):
            raise _truncated(element) from None
        if at > len(data):
            raise _truncated(element)
        bounds = np.asarray(starts)
        for index, item in enumerate(items):
            item.places = bounds[index : -1 : len(items)]
            if item.size_dtype is not None:
                item.places = item.places + item.size_dtype.itemsize
                item.sizes = (bounds[index + 1 :: len(items)] - item.places) // item.dtype.itemsize
        return at


def at_every_byte(data: bytes | bytearray, dtype: np.dtype[Any]) -> NDArray[Any]:
    """A view of the value that starts at each byte."""
    return np.ndarray(len(data) - dtype.itemsize + 1, dtype, data, 0, (1,))


def _struct_code(dtype: np.dtype[Any]) -> str:
    """Unsigned, so that a negative length runs past the end of the file and not backwards."""
    return dtype.str[0].replace("|", "<") + {1: "B", 2: "H", 4: "I", 8: "Q"}[dtype.itemsize]


def _truncated(element: Element) -> InertiaError:
    return InertiaError(
        f"the header promises {element.count:,} of {quoted(element.name)} but the file is truncated before their "
        "end; export or download it again"
    )


def _parse_header(header: bytes) -> tuple[bool, dict[str, Element]]:
    """Whether the data is text, and in order the elements that have any records."""
    order, elements = "", {}
    properties: dict[str, Property] = {}
    for number, line in enumerate(header.splitlines(), 1):
        match line.decode(errors="replace").lower().split():
            case ["format", name, *_] if name in _BYTE_ORDERS and not order:
                order = _BYTE_ORDERS[name]
            case ["element", name, count] if order and name not in elements and re.fullmatch("[0-9]{1,18}", count):
                elements[name] = Element(name, int(count))
                properties = elements[name].properties
            case ["property", kind, name] if elements and name not in properties and kind in _TYPES:
                properties[name] = Property(np.dtype(order + _TYPES[kind]))
            case ["property", "list", size, kind, name] if (
                elements and name not in properties and kind in _TYPES and _TYPES.get(size, "f")[0] != "f"
            ):
                properties[name] = Property(np.dtype(order + _TYPES[kind]), np.dtype(order + _TYPES[size]))
            case ["format" | "element" | "property", *_]:
                raise InertiaError(f"line {number}: {quoted(line)} is not valid at this place in a PLY header")
    elements = {name: element for name, element in elements.items() if element.count}
    for element in elements.values():
        if not element.properties:
            raise InertiaError(f"the header gives {quoted(element.name)} no properties; export the file again")
    return order == "=", elements
