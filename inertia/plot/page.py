"""What the web pages share. Their templates, styles and scripts are in the folder `web`."""

import base64
import json
import re
from html import escape
from importlib import resources
from typing import Any

from matplotlib.figure import Figure

from inertia.base.results import html_text
from inertia.formats.files import Kind
from inertia.plot.style import as_png

_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w.]+)";\n', re.MULTILINE)


def page_file(name: str) -> str:
    return resources.files("inertia.plot").joinpath("web", name).read_text(encoding="utf-8")


def script_html(module: str, data: dict[str, Any]) -> str:
    """The data as JSON, and a JavaScript module joined with all that it imports into one script.

    The modules then share one scope, so no two may declare the same name.
    """
    sources: dict[str, str] = {}

    def include(name: str) -> None:
        if name not in sources:
            source = page_file(name)
            for imported in _IMPORT.findall(source):
                include(imported)
            sources[name] = re.sub(r"^export ", "", _IMPORT.sub("", source), flags=re.MULTILINE)

    include(module)
    text = json.dumps(data, separators=(",", ":"), allow_nan=False).replace("<", r"\u003c")  # no name can end the tag
    script = "\n".join(sources.values())
    return f'<script id="data" type="application/json">{text}</script>\n<script>\n"use strict";\n{script}</script>'


def page_kind(name: str, template: str) -> Kind:
    """A page is known by its template's opening lines, up to the first blank that is filled in."""
    return Kind.headed(name, r"\s+".join(map(re.escape, template.partition("$")[0].split())), ".html", ".htm")


def figure_html(figure: Figure, description: str, caption: str = "") -> str:
    """The figure as an image within the page, over its description and any more of a caption."""
    source = f"data:image/png;base64,{base64.b64encode(as_png(figure, 120)).decode()}"
    words = f"<b>{html_text(description)}.</b> {html_text(caption)}"
    return f'<figure><img alt="{escape(description)}" src="{source}"><figcaption>{words}</figcaption></figure>'
