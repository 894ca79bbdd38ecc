"""A page for each script in examples/, with the pictures and the output of a real run."""

import ast
import os
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

from docs._site.pages import ROOT, append, fenced, place


def write_example(script: Path) -> str:
    """Run the script and write its page. Return its entry in the gallery's index."""
    page, code = place(script), script.read_text(encoding="utf-8")
    folder = page.with_suffix("")
    folder.mkdir(parents=True)
    environment = {**os.environ, "MPLBACKEND": "Agg", "PYTHONUTF8": "1"}
    run = subprocess.run(
        [sys.executable, script], cwd=folder, env=environment, stdout=subprocess.PIPE, encoding="utf-8", check=True
    )
    description = ast.get_docstring(ast.parse(code)) or ""
    title = script.stem.replace("_", " ").capitalize()
    pictures = [f"{folder.name}/{file.name}" for file in sorted(folder.iterdir()) if file.suffix in (".png", ".gif")]
    if not pictures and not run.stdout:  # a module that other examples import
        append(page, f"---\norphan: true\n---\n# {script.name}\n\n{fenced('python', code)}")
        return ""
    parts = [f"# {title}", description, *(f"![{title}]({picture})" for picture in pictures)]
    if run.stdout:
        parts += ["## Output", fenced("text", run.stdout)]
    append(page, "\n\n".join([*parts, "## Code", f"This is `examples/{script.name}`.", fenced("python", code)]))
    preview = f"![{title}]({pictures[0]})" if pictures else fenced("text", "\n".join(run.stdout.splitlines()[:8]))
    summary = description.partition("\n")[0]
    return f":::{{container}}\n**[{title}]({page.name})**\n\n{summary}\n\n{preview}\n:::"


def write_index(entries: Iterable[str]) -> None:
    append(place(ROOT / "examples"), "\n".join(["::::{container} gallery", *entries, "::::"]))
