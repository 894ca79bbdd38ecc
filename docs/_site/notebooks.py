"""A notebook as Markdown, with the outputs that are saved in it."""

import json
from pathlib import Path
from typing import Any

from docs._site.pages import fenced


def as_markdown(notebook: Path) -> str:
    parts = []
    for cell in json.loads(notebook.read_text(encoding="utf-8"))["cells"]:
        source = "".join(cell["source"])
        parts += [fenced("python", source), *map(shown, cell["outputs"])] if "outputs" in cell else [source]
    return "\n\n".join(parts)


def shown(output: dict[str, Any]) -> str:
    data = output.get("data") or {"text/plain": output["text"]}
    for kind in ("image/gif", "image/png", "image/jpeg"):
        if kind in data:
            return f"![The figure that this code draws](data:{kind};base64,{''.join(''.join(data[kind]).split())})"
    return fenced("text", "".join(data["text/plain"]))
