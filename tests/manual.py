"""The manual's pages, and the Python in them."""

import re
from pathlib import Path

ROOT = Path(__file__).parent.parent
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/**/*.md"))]


def draw_few_frames(patch=setattr):
    """Draw and save about eight frames, spread over each animation. The tests in plot/ draw whole ones."""
    from inertia.plot import Animation

    draw = Animation._images
    patch(Animation, "_images", lambda self, dpi, frames: draw(self, dpi, frames[:: len(frames) // 8 + 1]))


def python_source(page):
    """A page's Python blocks as one script, in which each line keeps its number."""
    text, source = page.read_text(encoding="utf-8"), ""
    for block in re.finditer(r"^```python\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
        source += "\n" * (text.count("\n", 0, block.start(1)) - source.count("\n")) + block[1]
    return source
