"""XML as a tree, with no entity expanded and nothing fetched."""

from typing import Any

from lxml import etree

from inertia.base.errors import InertiaError

Element = Any  # lxml's, which keeps prefixes and line numbers. Find children in any namespace as "{*}name".


def parse_xml(data: bytes, *, keep_comments: bool = True) -> Element:
    """The root element.

    >>> local_name(parse_xml(b'<model xmlns="urn:example"/>'))
    'model'
    """
    parser = etree.XMLParser(
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        huge_tree=True,  # an array of numbers is one text node, often over the default of 10 MB
        remove_comments=not keep_comments,
        remove_pis=not keep_comments,
    )
    try:
        root = etree.fromstring(data.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise not_xml(error.lineno, error.msg.split(", line ")[0]) from error
    declarations = root.getroottree().docinfo.internalDTD
    if declarations is not None and (declarations.entities() or next(root.iter(etree.Entity), None) is not None):
        raise InertiaError("XML entities are not supported; export the file again without its DOCTYPE")
    return root


def not_xml(line: int | None, cause: str) -> InertiaError:
    cause = "".join(filter(str.isprintable, cause))[:100]
    return InertiaError(f"line {line}: this is not XML, or is truncated or damaged ({cause}); export it again")


def local_name(element: Element) -> str:
    """The tag without its namespace, or "" for a comment."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""
