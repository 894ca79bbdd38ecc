"""Build the site in build/site. `make docs` runs this."""

import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from sphinx.cmd.build import main as sphinx

from docs._site import gallery, notebooks, reference
from docs._site.pages import ROOT, SOURCE, add_contents, write_page
from inertia import plot

SITE = ROOT / "build/site"
SECTIONS = {
    "docs/tutorials": "Tutorials",
    "docs/how-to": "How-to",
    "docs/explanation": "Explanation",
    "docs/reference": "Reference",
    "examples": "Gallery",
    "notebooks": "Course",
}


def write_lab() -> None:
    plot.lab().save(SITE / "lab-page.html")
    frame = '<iframe class="lab" src="lab-page.html" title="The spin lab"></iframe>'
    (SOURCE / "lab.md").write_text(
        "---\nhtml_theme.sidebar_secondary.remove: true\n---\n# Lab\n\n"
        f'You can also <a href="lab-page.html">open the lab in the whole window</a>.\n\n{frame}\n'
    )


def main() -> int:
    for folder in (SOURCE, SITE):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
    with ThreadPoolExecutor(2) as pool:
        examples = pool.map(gallery.write_example, sorted(ROOT.glob("examples/*.py")))
        for page in [*ROOT.glob("*.md"), *(page for name in SECTIONS for page in ROOT.glob(f"{name}/**/*.md"))]:
            write_page(page, page.read_text(encoding="utf-8"))
        for notebook in ROOT.glob("notebooks/*.ipynb"):
            write_page(notebook, notebooks.as_markdown(notebook))
        reference.write_library()
        reference.write_commands()
        write_lab()
        gallery.write_index(examples)
    sections = [f"{title} <{folder}/index>" for folder, title in SECTIONS.items()]
    add_contents([*sections, "lab", "CHANGELOG", "CONTRIBUTING"])
    options = ["--fail-on-warning", "--quiet", "--jobs=auto", f"--conf-dir={Path(__file__).parent}"]
    status = sphinx([*options, f"--doctree-dir={SOURCE / '.doctrees'}", str(SOURCE), str(SITE)])
    print("Mend the warnings above." if status else f"Open {SITE / 'index.html'}")
    return status


if __name__ == "__main__":
    sys.exit(main())
