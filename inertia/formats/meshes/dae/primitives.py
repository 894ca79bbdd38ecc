"""The numbers, sources and primitives of a COLLADA document."""

from collections import defaultdict
from functools import cache
from typing import Any
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray

from inertia.base.arrays import Floats, Ints
from inertia.base.errors import InertiaError
from inertia.formats.meshes.scene_graph import fan, strip
from inertia.formats.source import quoted
from inertia.formats.xml_tree import Element, local_name
from inertia.geometry.polygons import clip_ears, triangulate

SURFACES = ("triangles", "polylist", "polygons", "tristrips", "trifans")
LINES = ("lines", "linestrips")
_PLAIN = str.maketrans(",\r\n", ".  ")  # some exporters write the locale's decimal comma


def fault(element: Element, problem: str, remedy: str = "export the file again") -> InertiaError:
    return InertiaError(f"line {element.sourceline}: <{local_name(element)}> {problem}; {remedy}")


def child(element: Element, name: str) -> Element:
    found = element.find("{*}" + name)
    if found is None:
        raise fault(element, f"has no <{name}>".replace("[@", " ").replace("]", ""))
    return found


def inputs(element: Element, semantic: str) -> Element:
    return child(element, f"input[@semantic='{semantic}']")


def whole_attribute(element: Element, attribute: str, default: int = 0) -> int:
    text = element.get(attribute, str(default)).strip()
    if not text.isdecimal() or len(text) > 12:
        raise fault(element, f"has {quoted(text)} as its {attribute}")
    return int(text)


def numbers_in(element: Element, kind: type = float, *, count: int | None = None) -> NDArray[Any]:
    text = (element.text or "").translate(_PLAIN).strip()
    try:
        if len(text) < 1000:  # loadtxt is the faster only on long lists
            values: NDArray[Any] = np.array([kind(word) for word in text.split()], kind)
        else:
            values = np.loadtxt([text], kind, comments=None, ndmin=1)
    except (ValueError, OverflowError) as error:
        raise fault(element, f"holds something that is not a {'whole ' * (kind is int)}number") from error
    if count not in (None, len(values)):
        raise fault(element, f"has {len(values):,} numbers, not {count}")
    return values


class Library:
    """Finds what a reference points to, and reads each array once."""

    def __init__(self, root: Element) -> None:
        self._elements: dict[tuple[str, str], list[Element]] = defaultdict(list)
        for element in root.iterfind(".//*[@id]"):
            self._elements[local_name(element), element.get("id")].append(element)
        self._numbers = cache(numbers_in)

    def find(self, url: str, *kinds: str) -> list[Element]:
        names = dict.fromkeys([url.removeprefix("#"), unquote(url.removeprefix("#"))])
        return [element for kind in kinds for name in names for element in self._elements.get((kind, name), [])]

    def follow(self, element: Element, attribute: str, *kinds: str) -> Element:
        url = element.get(attribute, "")
        found = self.find(url, *kinds)
        if not found and "#" in url[1:]:
            raise fault(element, f"refers to another file, {quoted(url)}, which is not supported", "export one file")
        if not found:
            raise fault(element, f"refers to the {kinds[0]} {quoted(url)}, which is not there")
        if len(found) > 1:  # some exporters repeat the ids inside each geometry
            scope = next(element.iterancestors("{*}geometry", "{*}controller"), None)
            found = [match for match in found if scope in match.iterancestors()]
        if len(found) != 1:
            raise fault(element, f"refers to {quoted(url)}, the id of several elements")
        return found[0]

    def rows(self, source: Element, width: int) -> Floats:
        accessor = child(child(source, "technique_common"), "accessor")
        own = source.find("{*}float_array")
        array = self.follow(accessor, "source", "float_array") if own is None else own
        values = self._numbers(array)[whole_attribute(accessor, "offset") :]
        count, stride = whole_attribute(accessor, "count"), whole_attribute(accessor, "stride", width)
        named = [place for place, param in enumerate(accessor.iterfind("{*}param")) if param.get("name")]
        columns = named[:width] if len(named) >= width else list(range(width))  # a param with no name is skipped
        if columns[-1] >= stride or (count - 1) * stride + columns[-1] >= len(values):
            raise fault(accessor, f"declares {count:,} rows of {width}, which its array does not hold")
        return values[np.arange(count)[:, None] * stride + columns]

    def positions(self, vertices: Element) -> Floats:
        return self.rows(self.follow(inputs(vertices, "POSITION"), "source", "source"), 3)


def indices(owner: Element, element: Element, semantic: str = "VERTEX") -> Ints:
    """One input's indices, from a list that interleaves those of all the owner's inputs."""
    offset = whole_attribute(inputs(owner, semantic), "offset")
    stride = 1 + max(whole_attribute(other, "offset") for other in owner.iterfind("{*}input"))
    values = numbers_in(element, int)
    if len(values) % stride:
        raise fault(element, f"is truncated: its {len(values):,} indices are no multiple of {stride}")
    return values[offset::stride]


def faces_of(primitive: Element, vertices: Floats) -> Ints:
    def corners(element: Element) -> Ints:
        values = indices(primitive, element)
        if len(values) and (values.min() < 0 or values.max() >= len(vertices)):
            raise fault(element, f"uses a vertex that is not there: the mesh has {len(vertices):,}")
        return values

    kind, none = local_name(primitive), np.zeros((0, 3), np.int64)
    lists = [corners(element) for element in primitive.iterfind("{*}p")]
    if kind in ("tristrips", "trifans"):
        return np.concatenate([none, *map(strip if kind == "tristrips" else fan, lists)])
    joined = np.concatenate([none.ravel(), *lists])
    holed = [[corners(child(ph, "p")), *map(corners, ph.iterfind("{*}h"))] for ph in primitive.iterfind("{*}ph")]
    if kind == "triangles":
        sizes = np.full(len(joined) // 3, 3)
    elif kind == "polylist" and len(joined):
        sizes = numbers_in(child(primitive, "vcount"), int)
    else:
        sizes = np.array([len(ring) for ring in lists if len(ring)], int)
    in_range = ((sizes >= 0) & (sizes <= len(joined))).all()
    if not in_range or sizes.sum() != len(joined) or len(sizes) + len(holed) < whole_attribute(primitive, "count"):
        raise fault(primitive, "is truncated or damaged: its indices do not match its counts")
    joined, sizes = joined[np.repeat(sizes > 2, sizes)], sizes[sizes > 2]  # the others have no area
    return np.concatenate([triangulate(vertices, joined, sizes)[0], *(_around_holes(vertices, r) for r in holed)])


def _around_holes(vertices: Floats, rings: list[Ints]) -> Ints:
    """Triangles between an outline and its holes, wound as the outline is."""
    if len(rings[0]) < 3:
        return np.zeros((0, 3), np.int64)
    rings = [ring for ring in rings if len(ring) > 2]
    corners = np.concatenate(rings)
    points = vertices[corners] - vertices[corners[0]]
    points /= np.abs(points).max() or 1
    if not np.isfinite(points).all():
        raise InertiaError("a vertex is not finite; export the file again")
    outline = points[: len(rings[0])]
    normal = np.cross(outline[:-1], outline[1:]).sum(axis=0)
    ears = clip_ears(points, normal, [len(ring) for ring in rings])
    a, b, c = points[ears.T]
    return corners[ears if np.cross(b - a, c - a).sum(axis=0) @ normal >= 0 else ears[:, ::-1]]
