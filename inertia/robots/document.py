"""An XML file whose elements know their place, so that values can change while every other byte stays."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from xml.parsers import expat
from xml.sax.saxutils import escape

import numpy as np

from inertia.base.arrays import Floats
from inertia.base.errors import InertiaError
from inertia.formats.decoding import editable
from inertia.formats.source import quoted, refuse_impostors

MOST_BYTES = 64 << 20
LARGEST_VALUE = 1e30  # so that products of values stay finite
# Simulators' parsers let anything stand in a comment, and the declaration stand anywhere. Real files rely on both.
_UNREAD = re.compile(rb"<!\[CDATA\[.*?(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)|<\?.*?(?:\?>|\Z)|\0+\Z", re.S)
_ATTRIBUTE = re.compile(rb"""\s+([^\s=]+)\s*=\s*("[^"]*"|'[^']*')""")
_OPENING = re.compile(rb"""<(?:"[^"]*"|'[^']*'|[^>])*>""")


class Attributes(dict[str, str | None]):
    """An element's attributes. One that is None is removed, and an empty one stays as it is."""


Content = str | Attributes | Mapping[str, "Content"]  # an element's text, its attributes, or its children by their tags


@dataclass(eq=False)
class Node:
    tag: str
    attributes: dict[str, str]
    start: int
    line: int
    children: list["Node"] = field(default_factory=list, repr=False)
    text: str = ""
    closing: int = 0  # where its end tag starts

    def get(self, attribute: str) -> str:
        """Its text, which is empty if there is no such attribute."""
        return self.attributes.get(attribute, "")

    def all(self, tag: str) -> list["Node"]:
        return [child for child in self.children if child.tag == tag]

    def first(self, tag: str) -> "Node | None":
        return next(iter(self.all(tag)), None)

    def walk(self) -> Iterator["Node"]:
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.children)

    def child(self, tag: str) -> "Node":
        """The first with this tag, or else an empty one, in which every value takes its default."""
        return self.first(tag) or Node(tag, {}, self.start, self.line)

    def numbers(self, attribute: str | None, count: int, default: str | None = None) -> Floats:
        """Those in an attribute, or for None, those between the tags."""
        text = self.attributes.get(attribute, default) if attribute else self.text.strip() or default
        if text is None:
            raise InertiaError(f"line {self.line}: <{self.tag}> has no {attribute or 'value'}")
        try:
            values = np.array([float(word) for word in text.split()])
        except ValueError:
            values = np.empty(0)
        if len(values) != count or not (np.abs(values) < LARGEST_VALUE).all():
            place = f"{attribute} of <{self.tag}>" if attribute else f"<{self.tag}>"
            wanted = "a finite number" if count == 1 else f"{count} finite numbers with spaces between them"
            hint = "; write decimals with a point, and use no commas" if "," in text else ""
            raise InertiaError(f"line {self.line}: {place} is {quoted(text)}, not {wanted}{hint}")
        return values

    def number(self, attribute: str | None, default: str | None = None) -> float:
        return float(self.numbers(attribute, 1, default)[0])


class Document:
    """Entities are refused, and nothing outside the file is opened. `data` stands in for the file's bytes."""

    def __init__(self, path: Path, data: bytes | None = None) -> None:
        refuse_impostors(path)
        if path.stat().st_size > MOST_BYTES:
            raise InertiaError(f"this is over {MOST_BYTES >> 20} MB, which no robot's file is; check its name")
        self.path = path
        self._text, self._restore = editable(path.read_bytes() if data is None else data)
        self._bare = _UNREAD.sub(lambda match: re.sub(rb"[^\r\n]", b" ", match[0]), self._text)
        self.root = _parse(self._bare)
        self._edits: list[tuple[int, int, bytes]] = []

    def set(self, node: Node, values: Mapping[str, str | None]) -> None:
        """Change these attributes where they stand, add those that are missing, and remove those that are None.

        An empty value changes nothing.
        """
        missing = {name: value for name, value in values.items() if value != ""}
        end = node.start + 1 + len(node.tag.encode())
        while match := _ATTRIBUTE.match(self._text, end):
            end = match.end()
            if (name := match[1].decode()) in missing:
                value = missing.pop(name)
                edit = (match.start(), end, b"") if value is None else (match.start(2) + 1, end - 1, _escaped(value))
                self._edits.append(edit)
        added = [b' %s="%s"' % (name.encode(), _escaped(value)) for name, value in missing.items() if value is not None]
        self._edits.append((end, end, b"".join(added)))

    def set_text(self, node: Node, text: str) -> None:
        """Change what stands between the tags, but for the spaces and comments around it."""
        start = self._inside(node)
        old = self._bare[start : node.closing]
        if not old.strip():
            return self._prepend(node, _escaped(text))
        return self._edits.append((node.closing - len(old.lstrip()), start + len(old.rstrip()), _escaped(text)))

    def update(self, parent: Node, children: Mapping[str, Content]) -> None:
        """Give each child, by its tag, this content. Missing ones go first, indented as the others are.

        Call it once for each parent.
        """
        lines = []
        for tag, content in children.items():
            if (child := parent.first(tag)) is None:
                lines += _lines(tag, content)
            elif isinstance(content, str):
                self.set_text(child, content)
            elif isinstance(content, Attributes):
                self.set(child, content)
            else:
                self.update(child, content)
        if lines:
            before = self._text[parent.start : parent.children[0].start] if parent.children else b""
            spacing = match[0] if (match := re.search(rb"\r?\n[ \t]*\Z", before)) else b""
            self._prepend(parent, b"".join(spacing + (line if spacing else line.strip()).encode() for line in lines))

    def inline(self, node: Node, other: "Document") -> None:
        """Put all that is within the other's root, with its edits, in place of this element."""
        end = self._inside(node)
        if not self._text.endswith(b"/>", 0, end):
            end = self._text.index(b">", node.closing) + 1
        self._edits.append((node.start, end, other._applied(other._inside(other.root), other.root.closing)))

    def _inside(self, node: Node) -> int:
        opening = _OPENING.match(self._text, node.start)
        assert opening is not None
        return opening.end()

    def _prepend(self, node: Node, content: bytes) -> None:
        start = self._inside(node)
        if self._text.endswith(b"/>", 0, start):
            self._edits.append((start - 2, start, b">%s</%s>" % (content, node.tag.encode())))
        else:
            self._edits.append((start, start, content))

    def edited(self) -> bytes:
        return self._restore(self._applied(0, len(self._text)))

    def _applied(self, done: int, stop: int) -> bytes:
        pieces = []
        for start, end, text in sorted(self._edits, key=lambda edit: edit[:2]):
            pieces += [self._text[done:start], text]
            done = end
        return b"".join([*pieces, self._text[done:stop]])


def _lines(tag: str, content: Content) -> list[str]:
    """A new element, or no lines if it would be empty."""
    if isinstance(content, str):
        return [f"<{tag}>{content}</{tag}>"]
    if isinstance(content, Attributes):
        attributes = " ".join(f'{name}="{value}"' for name, value in content.items() if value)
        return [f"<{tag} {attributes}/>"] if attributes else []
    inner = [f"  {line}" for child in content.items() for line in _lines(*child)]
    return [f"<{tag}>", *inner, f"</{tag}>"] if inner else []


def _escaped(text: str) -> bytes:
    return escape(text, {'"': "&quot;", "'": "&apos;"}).encode("ascii", "xmlcharrefreplace")


def _parse(text: bytes) -> Node:
    parser = expat.ParserCreate("utf-8")
    open_nodes = [Node("", {}, 0, 0)]

    def start(tag: str, attributes: dict[str, str]) -> None:
        node = Node(tag, attributes, parser.CurrentByteIndex, parser.CurrentLineNumber)
        open_nodes[-1].children.append(node)
        open_nodes.append(node)

    def end(_: str) -> None:
        open_nodes.pop().closing = parser.CurrentByteIndex

    def characters(text: str) -> None:
        open_nodes[-1].text += text

    def refuse_entity(*_: object) -> None:
        raise InertiaError(f"line {parser.CurrentLineNumber}: XML entities are not expanded; write their values in")

    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.CharacterDataHandler = characters
    parser.buffer_text = True
    parser.EntityDeclHandler = refuse_entity
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        raise InertiaError(
            f"line {error.lineno}: this is not well-formed XML ({expat.ErrorString(error.code)}); "
            "mend that line, or give the robot's own file"
        ) from error
    return open_nodes[0].children[0]
