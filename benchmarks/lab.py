"""The script time of the lab's frames in Chromium, beside the browser's own budget at 60 frames a second."""

import shutil
import tempfile
from pathlib import Path

import trimesh

from benchmarks.timing import duration, print_header, print_row
from inertia import Mesh, plot

FRAME = 1 / 60
COUNT = 100
IN_EACH_FRAME = """(job, count) => new Promise((done) => {
    const frame = () => (count-- ? (job(count), requestAnimationFrame(frame)) : done());
    requestAnimationFrame(frame);
})"""
JOBS = {
    "A frame of the spin": ("spin", "(k) => { player.time = 5 + k / 60; player.draw(); }"),
    "A frame of dragging a mass": ("build", "(k) => { held = settings.masses[0]; held[0] = k / 100; refresh(); }"),
    "A new motion of ten flips": ("spin", "() => motionOfSettings()"),
}


def print_lab() -> None:
    from playwright.sync_api import sync_playwright

    ring = trimesh.creation.torus(1, 0.3, major_sections=100, minor_sections=60).apply_scale([1, 0.7, 1])
    print_header(f"The lab, with {len(ring.faces):,} triangles", "Script time", "Share of a frame at 60 Hz")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as driver:
        path = Path(folder, "lab.html")
        plot.lab(Mesh(ring.vertices, ring.faces)).save(path)
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=["--enable-unsafe-swiftshader"])
        page = browser.new_context(offline=True, reduced_motion="reduce").new_page()
        # Chromium counts the processor time of the scripts. Filling the pixels is the graphics card's work.
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})

        def script_seconds() -> float:
            metrics = session.send("Performance.getMetrics")["metrics"]
            return next(metric["value"] for metric in metrics if metric["name"] == "ScriptDuration")

        for name, (tab, job) in JOBS.items():
            page.goto(f"{path.as_uri()}#masses=1,0.5,0.5,0.1&tab={tab}")
            start = script_seconds()
            page.evaluate(f"({IN_EACH_FRAME})({job}, {COUNT})")
            seconds = (script_seconds() - start) / COUNT
            print_row(name, duration(seconds), f"{seconds / FRAME:.0%}")
