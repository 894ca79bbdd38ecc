"""Run mypy on the manual's Python examples, as a reader would on a copy. `make lint` runs this."""

import sys
import tempfile
from pathlib import Path

from mypy import api

from tests.manual import PAGES, ROOT, python_source

# What users ask of a file whose kind they know. The last line shows that a misspelt name is still caught.
LOADED = """
import inertia

print(inertia.load("part.stl").to_trimesh(), inertia.load("part.stl").volume, inertia.load("part.stl").repairs)
print(inertia.load("table.csv").positions, inertia.load("table.csv").masses, inertia.load("water.xyz").formula)
print(inertia.load("arm.urdf").joints, inertia.load("arm.urdf").parts)
print(inertia.load("part.stl").volum)  # type: ignore[attr-defined]
"""


def main():
    with tempfile.TemporaryDirectory() as folder:
        pages = {Path(folder, f"page_{index}.py"): page for index, page in enumerate(PAGES)}
        for script, page in pages.items():
            script.write_text(python_source(page), encoding="utf-8")
        options = ["--allow-untyped-defs", "--check-untyped-defs", "--warn-unused-ignores"]
        (loaded := Path(folder, "loaded.py")).write_text(LOADED, encoding="utf-8")
        output, errors, status = api.run([*options, *map(str, [*pages, loaded])])
    for script, page in pages.items():
        output = output.replace(str(script), str(page.relative_to(ROOT)))
    print(output + errors, end="")
    return status


if __name__ == "__main__":
    sys.exit(main())
