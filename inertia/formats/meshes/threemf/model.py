"""One model part of a 3MF, parsed as a stream: as a tree it would take about a kilobyte for each triangle."""

import re
from array import array
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from xml.parsers import expat

import numpy as np

from inertia.base.arrays import Floats
from inertia.base.errors import InertiaError
from inertia.base.units import METRES_PER_UNIT, unit_size
from inertia.formats.meshes.scene_graph import MAX_PLACINGS, affine
from inertia.formats.source import quoted, refusing
from inertia.formats.xml_tree import not_xml

# By a word of the extension's namespace, or the name of its element or attribute.
UNSUPPORTED = {
    "beamlattice": "beam lattices",
    **dict.fromkeys(("slice", "slicestackid"), "slices"),
    **dict.fromkeys(("booleanoperations", "booleanshape"), "boolean operations"),
    **dict.fromkeys(("displacement", "displacementmesh"), "displacement meshes"),
    **dict.fromkeys(("volumetric", "implicit", "levelset"), "volumetric and implicit shapes"),
    **dict.fromkeys(("mirroring", "mirrormesh"), "mirrored meshes"),
    "securecontent": "encrypted parts",
}
KNOWN_NAMESPACES = {"core", "production", "material", "trianglesets"}

# Long runs of plainly written rows are read in bulk, since a call from the XML parser for each is slow.
_VERTEX_TAG = rb'<vertex x="%s" y="%s" z="%s" ?/>' % ((rb"[-+.0-9eE]++",) * 3)
_TRIANGLE_TAG = rb'<triangle v1="%s" v2="%s" v3="%s" ?/>' % ((rb"[0-9]{1,9}+",) * 3)
# Group 1 or 2 is the run's second element. The first makes the parser finish any tag that a block's end has split.
_RUN = rb"%s[ \t\r\n]*+(%s)(?:[ \t\r\n]*+%s){31,}+"
TAG_RUN = re.compile(b"|".join(_RUN % (tag, tag, tag) for tag in (_VERTEX_TAG, _TRIANGLE_TAG)))


class Placing(NamedTuple):
    """An item of the build, or a component of an object."""

    target: str
    path: str | None
    name: str | None
    printable: bool
    transform: str | None


def matrix_of(transform: str | None) -> Floats:
    """3MF multiplies row vectors, so it lists the columns."""
    with refusing(f"the transform {quoted(transform or '')} is not 12 numbers; export it again", ValueError):
        columns = np.array(transform.split(), float).reshape(4, 3) if transform else np.eye(4, 3)
    return affine(np.vstack([columns.T, (0, 0, 0, 1)]))


@dataclass
class ModelObject:
    attributes: dict[str, str]
    coordinates: "array[float]" = field(default_factory=lambda: array("d"))
    corners: "array[int]" = field(default_factory=lambda: array("i"))
    components: list[Placing] = field(default_factory=list)
    metadata: dict[str, str] = field(default_factory=dict)
    unsupported: str | None = None


def unsupported(feature: str) -> InertiaError:
    return InertiaError(f"3MF {feature} are not supported; export the model as a plain triangle mesh")


class ModelPart:
    def __init__(self, blocks: Iterable[bytes]) -> None:
        self.metres_per_unit = 0.0
        self.objects: dict[str, ModelObject] = {}
        self.items: list[Placing] = []
        self.materials: dict[str, list[str]] = {}
        self._namespaces: dict[str, str] = {}
        self._object, self._group, self._records = ModelObject({}), list[str](), 0
        self._bytes_fed = self._lines_skipped = 0
        self._parser = parser = expat.ParserCreate(namespace_separator=" ")
        parser.StartElementHandler = self._start_model
        parser.StartNamespaceDeclHandler = self._namespaces.__setitem__
        parser.StartDoctypeDeclHandler = _refuse_doctype
        try:
            for block in blocks:
                self._feed(block)
            parser.Parse(b"", True)
        except expat.ExpatError as error:
            raise not_xml(error.lineno + self._lines_skipped, expat.ErrorString(error.code)) from error
        except InertiaError:
            raise
        except (LookupError, OverflowError, ValueError) as error:
            raise InertiaError(
                f"line {parser.CurrentLineNumber + self._lines_skipped}: an attribute is missing or is not a number; "
                "export the file again"
            ) from error

    def _feed(self, block: bytes) -> None:
        at = 0
        for run in TAG_RUN.finditer(block):
            first, rest = run.span(run.lastindex or 0)
            self._parse(block[at:first])
            has_caught_up = self._parser.CurrentByteIndex == self._bytes_fed
            values: array[Any] = self._object.coordinates if run[1] else self._object.corners
            add = _add_vertices if run[1] else _add_triangles
            held, rows, at = len(values), block[rest : run.end()], rest
            # The parser reads one element itself. That adds nothing in a comment, or in another namespace.
            self._parse(block[first:rest])
            if has_caught_up and len(values) > held and add(rows, values):
                self._lines_skipped += rows.count(b"\n")
                at = run.end()
        self._parse(block[at:])

    def _parse(self, data: bytes) -> None:
        self._bytes_fed += len(data)
        self._parser.Parse(data)

    def _start_model(self, tag: str, attributes: dict[str, str]) -> None:
        core, separator, name = tag.rpartition(" ")
        if name != "model":
            raise InertiaError("this is not a 3MF model; export it again")
        for prefix in attributes.get("requiredextensions", "").split():
            namespace = self._namespaces.get(prefix) or prefix
            words = set(namespace.split("/"))
            for word in sorted(words & UNSUPPORTED.keys()):
                raise unsupported(UNSUPPORTED[word])
            if not words & KNOWN_NAMESPACES:
                raise InertiaError(f"the 3MF extension {namespace[:100]!r} is not supported; export a plain mesh")
        unit = attributes.get("unit", "millimeter")
        self.metres_per_unit = unit_size(unit, METRES_PER_UNIT) or 0.0
        if not self.metres_per_unit:
            raise InertiaError(f"its unit {quoted(unit)} is unknown; export it in millimetres")
        self._core = core + separator
        self._vertex, self._triangle = self._core + "vertex", self._core + "triangle"
        self._parser.StartElementHandler = self._start

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == self._triangle:
            self._object.corners.extend((int(attributes["v1"]), int(attributes["v2"]), int(attributes["v3"])))
        elif tag == self._vertex:
            self._object.coordinates.extend((float(attributes["x"]), float(attributes["y"]), float(attributes["z"])))
        elif tag.startswith(self._core):
            self._start_record(
                tag.removeprefix(self._core), {key.split()[-1]: text for key, text in attributes.items()}
            )
        elif (name := tag.rpartition(" ")[2]) in UNSUPPORTED:
            self._object.unsupported = UNSUPPORTED[name]

    def _start_record(self, name: str, attributes: dict[str, str]) -> None:
        self._records += 1
        if self._records > 4 * MAX_PLACINGS:
            raise InertiaError(f"its objects are past the limit of {MAX_PLACINGS:,}; join the parts on export")
        if name == "object":
            if identifier(attributes["id"]) in self.objects:
                raise InertiaError(f"two objects have the id {quoted(attributes['id'])}; export the file again")
            self._object = self.objects[identifier(attributes["id"])] = ModelObject(attributes)
            if "slicestackid" in attributes:
                self._object.unsupported = UNSUPPORTED["slicestackid"]
            if attributes.get("modelresolution", "fullres") != "fullres":
                self._object.unsupported = "low-resolution and obfuscated stand-ins"
        elif name in ("item", "component"):
            (self.items if name == "item" else self._object.components).append(
                Placing(
                    identifier(attributes["objectid"]),
                    attributes.get("path"),
                    attributes.get("partnumber"),
                    attributes.get("printable") not in ("0", "false"),
                    attributes.get("transform"),
                )
            )
        elif name == "basematerials":
            self._group = self.materials[identifier(attributes["id"])] = []
        elif name == "base":
            self._group.append(attributes.get("name", ""))
        elif name == "build":
            self._object = ModelObject({})
        elif name == "metadata" and attributes.get("name", "").startswith("cura:"):
            self._read_text(attributes["name"])

    def _read_text(self, key: str) -> None:
        def add(text: str) -> None:
            self._object.metadata[key] = (self._object.metadata.get(key, "") + text.strip())[:100]

        def stop(_: str) -> None:
            self._parser.CharacterDataHandler = self._parser.EndElementHandler = None

        self._parser.CharacterDataHandler, self._parser.EndElementHandler = add, stop


def identifier(text: str) -> str:
    """The same text for every spelling of a whole number."""
    return text.strip().lstrip("+0") or "0"


def _refuse_doctype(*_: object) -> None:
    raise InertiaError("3MF allows no DOCTYPE or XML entities; export the file again")


def _add_vertices(run: bytes, coordinates: "array[float]") -> bool:
    """Whether they were all numbers. If not, nothing was added."""
    try:
        values = np.array(run.split(b'"')[1::2], float)
    except ValueError:
        return False
    coordinates.frombytes(values.tobytes())
    return True


def _add_triangles(run: bytes, corners: "array[int]") -> bool:
    text = np.frombuffer(run, np.uint8)
    opens, closes = np.flatnonzero(text == ord('"')).reshape(-1, 2).T
    digits = closes - opens - 1
    values = np.zeros(len(digits), np.intc)
    for place in range(digits.max(), 0, -1):
        values *= 10
        values += (text[closes - place] - ord("0")) * (place <= digits)
    corners.frombytes(values.tobytes())
    return True
