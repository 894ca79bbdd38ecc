"""Tables and figures for a page that is read on a telephone or printed on A4. page.css lays them out."""

import base64
import io
import re
from collections.abc import Iterable, Sequence
from html import escape
from importlib import resources
from itertools import zip_longest

from matplotlib.figure import Figure

from inertia.base.results import Table, printable

STYLE = resources.files("inertia.plot").joinpath("page.css").read_text(encoding="utf-8")
_NUMBER = r"-?\d+(?:\.\d+)?(?:e[+-]\d+)?"
_MATRIX = re.compile("\n".join([rf" *{_NUMBER} +{_NUMBER} +{_NUMBER}"] * 3))
_MOST_COLUMNS = 4  # that fit across A4, with matrices among them
_LONGEST_WORD = 24  # letters; a longer one may be broken


def tables_html(tables: Iterable[Table]) -> str:
    """A section for each table, with brackets round its matrices."""
    sections = []
    for table in tables:
        parts = [f"<h2>{_text(table.title)}</h2>"] if table.title else []
        if table.rows:
            head = "".join(f"<th>{_text(name)}</th>" for name in table.header)
            rows = "".join(_row(cells, table.header) for cells in table.rows if any(cells))
            has_matrices = any(_MATRIX.fullmatch(cell) for cell in table.rows[0])
            kind = ' class="wide"' if has_matrices and len(table.header) > _MOST_COLUMNS else ""
            parts.append(f"<table{kind}>{head and f'<thead><tr>{head}</tr></thead>'}<tbody>{rows}</tbody></table>")
        if table.note:
            parts.append(f"<p>{_text(table.note)}</p>")
        sections.append(f"<section>{''.join(parts)}</section>")
    return "\n".join(sections)


def figure_html(figure: Figure, description: str, caption: str = "") -> str:
    """The figure as an image within the page, over its description and any more of a caption."""
    png = io.BytesIO()
    figure.savefig(png, format="png", dpi=120)
    source = f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
    words = f"<b>{_text(description)}.</b> {_text(caption)}"
    return f'<figure><img alt="{escape(description)}" src="{source}"><figcaption>{words}</figcaption></figure>'


def _row(cells: Sequence[str], header: Sequence[str]) -> str:
    shown = []
    for column, (cell, heading) in enumerate(zip_longest(cells, header, fillvalue="")):
        content = _text(cell)
        if _MATRIX.fullmatch(cell):
            content = '<span class="matrix">' + " ".join(f"<span>{entry}</span>" for entry in cell.split()) + "</span>"
        label = f' data-heading="{escape(heading)}"' if heading and (column or cell[:1].isdigit()) else ""
        shown.append(f"<td{label}>{content}</td>")
    return f"<tr>{''.join(shown)}</tr>"


def _text(text: str) -> str:
    """Escaped. A browser would otherwise break 5e-05 at its hyphen, and let a long name push a column off the page."""

    def word(match: re.Match[str]) -> str:
        kind = "word" if len(match[0]) > _LONGEST_WORD else "number" if re.search(r"-\d", match[0]) else ""
        return f'<span class="{kind}">{escape(match[0])}</span>' if kind else escape(match[0])

    return re.sub(r"\S+", word, printable(text).replace("( ", "("))
