"""What the HTML reports share. page.css lays them out, to be read on a telephone or printed on A4."""

import base64
import re
from html import escape
from importlib import resources

from matplotlib.figure import Figure

from inertia.base.results import html_text
from inertia.formats.files import Kind
from inertia.plot.style import as_png


def page_file(name: str) -> str:
    return resources.files("inertia.plot").joinpath(name).read_text(encoding="utf-8")


def page_kind(name: str, template: str) -> Kind:
    """A page is known by its template's opening lines, up to the first blank that is filled in."""
    return Kind.headed(name, r"\s+".join(map(re.escape, template.partition("$")[0].split())), ".html", ".htm")


def figure_html(figure: Figure, description: str, caption: str = "") -> str:
    """The figure as an image within the page, over its description and any more of a caption."""
    source = f"data:image/png;base64,{base64.b64encode(as_png(figure, 120)).decode()}"
    words = f"<b>{html_text(description)}.</b> {html_text(caption)}"
    return f'<figure><img alt="{escape(description)}" src="{source}"><figcaption>{words}</figcaption></figure>'
