"""The manual's pages, the code in them, and the files that their reader is supposed to have."""

import re
from pathlib import Path

ROOT = Path(__file__).parent.parent
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/**/*.md"))]
BLOCK = re.compile(
    r"^(?:<!-- file: (?P<file>\S+) -->\s+)?```(?P<language>\w*)\n(?P<text>.*?)^```", re.DOTALL | re.MULTILINE
)
# What is typed, with its continuation lines, and then what is printed up to the next prompt.
EXCHANGE = {
    "pycon": re.compile(r"^(?P<typed>>>> .*\n(?:\.\.\. .*\n)*)(?P<shown>(?:(?!>>> ).*\n)*)", re.MULTILINE),
    "console": re.compile(r"^(?P<typed>\$ (?:.*\\\n)*.*\n)(?P<shown>(?:(?!\$ ).*\n)*)", re.MULTILINE),
}


def draw_few_frames(patch=setattr):
    """Draw and save about eight frames, spread over each animation. The tests in plot/ draw whole ones."""
    from inertia.plot import Animation

    draw = Animation._images
    patch(Animation, "_images", lambda self, dpi, frames: draw(self, dpi, frames[:: len(frames) // 8 + 1]))


def write_readers_files():
    """Put in the current folder the files that any page may use. The meshes are a T-handle in millimetres."""
    import numpy as np
    import trimesh

    import inertia

    for name in ("part.stl", "scan.ply", "parts/a.stl", "parts/b.obj", "bracket/raw.stl"):
        handle = inertia.t_handle(tilted=name != "part.stl")
        Path(name).parent.mkdir(exist_ok=True)
        trimesh.Trimesh(handle.vertices * 1000, handle.faces).export(name)
    Path("robot.urdf").write_text(inertia.to_urdf(inertia.t_handle(), whole=True, mesh="part.stl", mesh_scale=0.001))
    Path("toss.csv").write_bytes((ROOT / "examples/simulated_toss.csv").read_bytes())
    samples = np.column_stack([np.arange(20) % 2, np.random.default_rng(0).normal(size=(20, 4))])
    np.savetxt("samples.csv", samples, "%g", ",", header="batch,a,b,c,d", comments="")


def without_prompts(typed):
    return re.sub(r"^(>>>|\.\.\.) ", "", typed, flags=re.MULTILINE)


def python_source(page):
    """A page's Python as one script, in which each line keeps its number."""
    text, pieces, source = page.read_text(encoding="utf-8"), [], ""
    for block in BLOCK.finditer(text):
        if block["language"] == "python":
            pieces.append((block.start("text"), block["text"]))
        elif block["language"] == "pycon":
            exchanges = EXCHANGE["pycon"].finditer(text, *block.span("text"))
            pieces += [(each.start(), without_prompts(each["typed"])) for each in exchanges]
    for start, code in pieces:
        source += "\n" * (text.count("\n", 0, start) - source.count("\n")) + code
    return source
