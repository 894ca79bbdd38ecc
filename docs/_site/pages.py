"""Copy the repository's Markdown to Sphinx's source folder, so that the pages themselves need no Sphinx markup."""

import os
import re
import shutil
from collections.abc import Iterable
from pathlib import Path

ROOT = Path(__file__).parents[2]
SOURCE = ROOT / "build/site-source"
# A fenced block is matched too, so that nothing inside one is taken for a link.
LINK = re.compile(r"^```.*?^```|\[(?P<label>[^\[\]]*)\]\((?!\w+:)(?P<path>[^)#\s]+)(?P<anchor>#[^)]*)?\)", re.M | re.S)


def place(path: Path) -> Path:
    """Where a file of the repository goes. A folder's README is its index; notebooks and examples become pages."""
    copy = SOURCE / path.relative_to(ROOT)
    if path.is_dir():
        return copy / "index.md"
    if path.name == "README.md":
        return copy.with_name("index.md")
    is_page = path.suffix == ".ipynb" or (path.suffix == ".py" and path.parent.name == "examples")
    return copy.with_suffix(".md") if is_page else copy


def write_page(origin: Path, text: str) -> None:
    page = place(origin)

    def relink(link: re.Match[str]) -> str:
        target = (origin.parent / (link["path"] or "")).resolve()
        if not link["path"] or not target.exists():
            return link[0]  # Sphinx reports a broken one
        if target.is_dir() and not (target / "README.md").exists():
            return link["label"]
        copy = place(target)
        if copy.suffix != ".md":  # a picture, or a file to download
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(target, copy)
        return f"[{link['label']}]({Path(os.path.relpath(copy, page.parent)).as_posix()}{link['anchor'] or ''})"

    append(page, LINK.sub(relink, text))


def append(page: Path, text: str) -> None:
    page.parent.mkdir(parents=True, exist_ok=True)
    with page.open("a", encoding="utf-8") as file:
        file.write(text + "\n\n")


def fenced(language: str, text: str) -> str:
    return f"````{language}\n{text.rstrip()}\n````"


def toctree(entries: Iterable[str], option: str = ":maxdepth: 2") -> str:
    return fenced("{toctree}", "\n".join([option, ":titlesonly:", "", *entries]))


def add_contents(sections: list[str]) -> None:
    """Order each folder's pages as its index links to them, and list them if it leaves some out."""
    append(SOURCE / "index.md", toctree(sections, ":hidden:"))
    for index in SOURCE.glob("*/**/index.md"):
        folder, text = index.parent, index.read_text(encoding="utf-8")
        pages = sorted({*folder.glob("*/index.md"), *folder.glob("*.md")} - {index})
        names = [page.relative_to(folder).as_posix() for page in pages if "orphan: true" not in page.read_text("utf-8")]
        names.sort(key=lambda name: len(text.partition(f"]({name})")[0]))
        is_listed = all(f"]({name})" in text for name in names)
        append(index, toctree(names, ":hidden:") if is_listed else toctree(names))
