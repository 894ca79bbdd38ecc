import io
import os
import re
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy.integrate import solve_ivp

from inertia import InertiaError, Mesh, PointMasses, __version__, compare
from inertia.base.results import matrix
from inertia.plot import check_report, write_report
from tests.solids import TURN, centred_box, inside_out

HOSTILE = '</title></script><img src=x onerror="window.hacked=1">$script &amp;.stl'
FLAGS = ["--disable-gpu", "--enable-unsafe-swiftshader", "--disable-quic", "--disable-background-networking"]
# Whatever passes the page's edge, and numbers that are broken over two lines.
CUT_OFF = """[...document.querySelectorAll("h1, p, pre, img, th, td, td *")]
    .filter((e) => e.getBoundingClientRect().right > innerWidth + 0.5 || e.scrollWidth > e.clientWidth + 1
        || (e.matches(".number") && e.getClientRects().length > 1))
    .map((e) => e.textContent)"""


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
    body = Mesh(*inside_out(centred_box([1, 2, 3])), units="mm", mass=12).transformed(TURN)  # with long numbers
    write_report(compare(body), path, title=HOSTILE, about=body.about([0.0123, 0.0456, 0.0789]), source="long" * 40)
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text) if message.type == "error" else None)
    page.goto(path.as_uri())
    page.wait_for_selector("#clock:has-text('t = 0.00 s')")

    assert page.title() == page.inner_text("h1") == HOSTILE
    assert page.evaluate("window.hacked") is None
    text = page.inner_text("body")
    assert all(words in text for words in ("Side by side", "moment 1.3e-05", "1 inside-out shell", "unstable"))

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

    page.set_viewport_size({"width": 390, "height": 760})
    page.click("summary")
    page.wait_for_function("document.documentElement.scrollWidth <= 390")
    assert page.evaluate(CUT_OFF) == []
    page.wait_for_function(
        """() => chart.clientWidth <= 390 && chart._fullLayout.width <= 390 &&
        chart.querySelector(".legend").getBoundingClientRect().bottom
        <= chart.getBoundingClientRect().top + chart._fullLayout._size.t""",
        timeout=10_000,
    )  # the legend wraps, and stays above the plot
    assert page.locator(".matrix").count() == 7  # C, I, the tensor about the point, and two rows of working
    assert not page.locator("#spin figure").is_visible()

    page.emulate_media(media="print")
    page.set_viewport_size({"width": int((210 - 2 * 20) / 25.4 * 96), "height": 760})  # A4, less its margins
    assert page.evaluate(CUT_OFF) == []
    assert page.locator("#spin figure").is_visible()

    assert [url for url in requests if not url.startswith(("data:", "blob:"))] == [path.as_uri()]
    assert errors == []


@pytest.mark.parametrize(("points", "words"), [([[1, 2, 3]], "no spin"), ([[0, 0, 0], [1, 1, 1]], "tumbles")])
def test_bodies_that_lack_a_moment_still_get_a_report(tmp_path, points, words):
    write_report(compare(PointMasses(points)), tmp_path / "r.html", title="points")
    assert words in (tmp_path / "r.html").read_text(encoding="utf-8")


def words_of(body, folder):
    write_report(compare(body), folder / "r.html", title="part")
    return re.sub(r"(<[^>]*>|\s)+", " ", (folder / "r.html").read_text(encoding="utf-8").partition("<script")[0])


def test_a_slender_and_nearly_symmetric_bar_is_explained(tmp_path):
    sides = np.array([10, 10.004, 200])
    text = words_of(Mesh(*centred_box(sides), units="mm", density="steel"), tmp_path)
    for words in ("input unit mm", "material steel", "density 7850 kg/m³", "volume 2.0008e-05 m³", __version__):
        assert words in text
    assert "largest moment is so near the middle one" in text
    moments = np.sort(np.sum(sides**2) - sides**2)
    assert f"ω lies {np.degrees(np.arctan(0.02 * moments[2] / moments[0]) - np.arctan(0.02)):.0f}° from L" in text


def test_a_flip_after_the_clip_is_timed(tmp_path):
    sides = np.array([1, 1.004, 1.006])
    text = words_of(Mesh(*centred_box(sides)), tmp_path)
    moments = np.sort(np.sum(sides**2) - sides**2)

    def euler(_, omega):
        return np.cross(moments * omega, omega) / moments

    flip = solve_ivp(euler, (0, 600), [0, 4, 0.08], rtol=1e-9, events=lambda _, omega: omega[1]).t_events[0][0]
    assert f"first flips at {flip:.0f} s" in text


def test_the_command_takes_a_title_and_a_point_and_keeps_a_names_spaces(cli):
    name = "部品\u3000A\xa01.csv"
    Path(name).write_text("x,y,z,mass\n1,0,0,2\n")
    assert cli("analyze", name, "--title", "Lab 3")[0] == 2
    assert cli("analyze", name, "--title", "Lab\x1b 3", "--about", 0, 0, 0, "--report", "r.html")[0] == 0
    page = Path("r.html").read_text(encoding="utf-8")
    assert all(words in page for words in (r"<h1>Lab\x1b 3</h1>", name, "About the point (0, 0, 0)"))


def test_rounding_in_a_flat_bodys_matrix_prints_as_zero():
    assert matrix([[0.02, 0, -1.7e-18], [0, 1e-9, 0], [-1.7e-18, 0, 1e-34]]).split() == [
        "0.02",
        *"000",
        "1e-09",
        *"0000",
    ]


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
