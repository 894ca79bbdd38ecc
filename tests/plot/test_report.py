import io
import os
import shutil
import sys

import numpy as np
import pytest
from PIL import Image

from inertia import InertiaError, Mesh, PointMasses, compare
from inertia.plot import check_report, write_report
from tests.solids import centred_box, inside_out

HOSTILE = '</title></script><img src=x onerror="window.hacked=1">$script &amp;.stl'
FLAGS = ["--disable-gpu", "--enable-unsafe-swiftshader", "--disable-quic", "--disable-background-networking"]


@pytest.fixture
def page():
    """A page with no network, and WebGL in software. Playwright turns the sandbox off unless told otherwise."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None and not os.environ.get("CI"):
        pytest.skip("there is no chromium on PATH")
    assert chromium, "CI must install chromium"
    from playwright.sync_api import sync_playwright

    root = hasattr(os, "geteuid") and os.geteuid() == 0
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium, args=FLAGS, chromium_sandbox=not root)
        context = browser.new_context(offline=True, viewport={"width": 900, "height": 760})
        context.set_default_timeout(120_000)
        yield context.new_page()
        browser.close()


def test_the_report_works_offline_in_a_browser(page, tmp_path):
    path, requests, errors = tmp_path / "report.html", [], []
    write_report(compare(Mesh(*inside_out(centred_box([1, 2, 3])), units="m", mass=12)), path, title=HOSTILE)
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text) if message.type == "error" else None)
    page.goto(path.as_uri())
    page.wait_for_selector("#clock:has-text('t = 0.00 s')")

    assert page.title() == page.inner_text("h1") == HOSTILE
    assert page.evaluate("window.hacked") is None
    text = page.inner_text("body")
    assert all(words in text for words in ("Side by side", "moment 13", "1 inside-out shell", "unstable"))

    box = page.locator("#view").bounding_box()

    def picture():
        return np.asarray(Image.open(io.BytesIO(page.screenshot(clip=box))).convert("RGB"), int)

    def drag():
        page.mouse.move(box["x"] + 100, box["y"] + 200)
        page.mouse.down()
        page.mouse.move(box["x"] + 200, box["y"] + 240)
        page.mouse.up()
        return page.evaluate("view._fullLayout.scene.camera.eye.z")

    def differ(first, second):
        return (np.abs(first - second).max(axis=2) > 30).mean() > 0.01

    start = picture()
    assert not differ(start, picture())
    height = drag()
    turned = picture()
    assert differ(start, turned)

    page.click("#play")
    page.wait_for_selector("#clock:not(:has-text('t = 0.0'))")
    assert drag() > height  # the view turns while it plays, too
    page.click("#play")
    played = page.evaluate("view.data[2].x")
    page.locator("#frame").fill("0")
    first_frame = picture()
    assert not np.allclose(played, page.evaluate("view.data[2].x"))
    page.get_by_label("largest moment: stable").check()
    assert differ(first_frame, picture())

    assert [url for url in requests if not url.startswith(("data:", "blob:"))] == [path.as_uri()]
    assert errors == []


@pytest.mark.parametrize(("points", "words"), [([[1, 2, 3]], "no spin"), ([[0, 0, 0], [1, 1, 1]], "tumbles")])
def test_bodies_that_lack_a_moment_still_get_a_report(tmp_path, points, words):
    write_report(compare(PointMasses(points)), tmp_path / "r.html", title="points")
    assert words in (tmp_path / "r.html").read_text(encoding="utf-8")


def test_an_input_is_kept(tmp_path):
    source = tmp_path / "points.html"
    source.write_text("1 2 3")
    with pytest.raises(InertiaError, match="input file"):
        write_report(compare(PointMasses([[1, 2, 3]])), source, title="", inputs=[source])
    assert source.read_text() == "1 2 3"


@pytest.mark.parametrize(("name", "words"), [("r.pdf", r"in \.html"), ("r.html", r'pip install "\.\[report\]"')])
def test_the_check_names_the_remedy(monkeypatch, name, words):
    monkeypatch.setitem(sys.modules, "plotly", None)
    with pytest.raises(InertiaError, match=words):
        check_report(name)
