"""What a STEP file's text says that the tessellator does not: its unit, and what would be lost without a word."""

import re
from collections import Counter, defaultdict

from inertia.base.errors import InertiaError
from inertia.formats.meshes.scene_graph import LazyTriangles, SceneNode, measure
from inertia.formats.source import quoted

PREFIXES = {
    b"$": 1.0,
    b".KILO.": 1e3,
    b".DECI.": 0.1,
    b".CENTI.": 0.01,
    b".MILLI.": 1e-3,
    b".MICRO.": 1e-6,
    b".NANO.": 1e-9,
}
_STRING_OR_COMMENT = re.compile(rb"'[^']*'|/\*.*?(?:\*/|\Z)", re.S)
_REFERENCE = re.compile(rb"#0*(\d+)")


class StepText:
    """The records by number, without their strings, comments and spaces."""

    def __init__(self, data: bytes) -> None:
        text = _STRING_OR_COMMENT.sub(b"", data).translate(None, b" \t\r\n").upper()
        if b"ISO-10303-21;" not in text[:100]:
            raise InertiaError("this is not a STEP file, which starts with ISO-10303-21; export it again")
        if b"END-ISO-10303-21" not in text:
            raise InertiaError("the file is truncated: it has no END-ISO-10303-21; export or download it again")
        self.records: dict[bytes, bytes] = dict(re.findall(rb";#0*(\d+)=([^;]*)", text))
        for number in _REFERENCE.finditer(text, max(text.find(b"DATA;"), 0)):
            if number[1] not in self.records and number[1] != b"0":
                raise InertiaError(f"the record {quoted(b'#' + number[1])} is used but is not there; export it again")
        self._refuse_bad_assemblies()

    def starting(self, *kinds: bytes) -> list[bytes]:
        openings = tuple(kind + b"(" for kind in kinds)
        return [record for record in self.records.values() if record.startswith(openings)]

    def metres_per_unit(self) -> float | None:
        """The length unit of most of its shapes. The tessellator converts the others."""
        contexts = [record for record in self.records.values() if b"GLOBAL_UNIT_ASSIGNED_CONTEXT(" in record]
        units = [number for record in contexts for number in _REFERENCE.findall(record)]
        lengths = [self._metres(unit) for unit in units if b"LENGTH_UNIT(" in self.records.get(unit, b"")]
        return Counter(lengths).most_common(1)[0][0] if lengths else None

    def _metres(self, unit: bytes) -> float:
        factor = 1.0
        for _ in range(8):  # a foot may be given in inches, and those in millimetres
            record = self.records.get(unit, b"")
            if (si := re.search(rb"SI_UNIT\(([^,]*),\.METRE\.", record)) and si[1] in PREFIXES and 0 < factor < 1e30:
                return factor * PREFIXES[si[1]]
            link = re.search(rb"CONVERSION_BASED_UNIT\(,#0*(\d+)", record)
            size = link and re.search(rb"\((\d+\.?\d*(?:E[-+]?\d+)?)\)?,#0*(\d+)", self.records.get(link[1], b""))
            if not size:
                break
            factor, unit = factor * float(size[1]), size[2]
        raise InertiaError("its length unit is damaged or unknown; export it again in millimetres")

    def _refuse_bad_assemblies(self) -> None:
        children = defaultdict(list)
        for record in self.starting(b"NEXT_ASSEMBLY_USAGE_OCCURRENCE"):
            if len(links := _REFERENCE.findall(record)) > 1:
                children[links[0]].append(links[1])
        if children and self.starting(b"DOCUMENT_FILE") and self.starting(b"APPLIED_DOCUMENT_REFERENCE"):
            raise InertiaError("assemblies that refer to other files are not supported; export it as one STEP file")
        part = LazyTriangles(1, NotImplemented)  # only counted, never built
        measure(children, lambda key: SceneNode(children=children.get(key, ())))  # a cycle may have no top
        tops = children.keys() - {child for group in children.values() for child in group}
        measure(tops, lambda key: SceneNode(children=children[key]) if key in children else SceneNode(shapes=[part]))
