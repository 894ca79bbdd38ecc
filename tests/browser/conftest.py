import os
import shutil

import pytest

FLAGS = ["--disable-gpu", "--enable-unsafe-swiftshader", "--disable-quic", "--disable-background-networking"]


@pytest.fixture(scope="module")
def browser():
    """With WebGL in software. Playwright turns the sandbox off unless told otherwise."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None and not os.environ.get("CI"):
        pytest.skip("there is no chromium on PATH")
    assert chromium, "CI must install chromium"
    from playwright.sync_api import sync_playwright

    root = hasattr(os, "geteuid") and os.geteuid() == 0
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium, args=FLAGS, chromium_sandbox=not root)
        yield browser
        browser.close()


@pytest.fixture(scope="module")
def watched_page(browser):
    """One page with no network, since each new one takes a second. Reduced motion keeps it from playing unasked."""
    context = browser.new_context(offline=True, reduced_motion="reduce")
    context.set_default_timeout(60_000)
    page, faults = context.new_page(), []
    page.on("request", lambda request: request.url.startswith(("file:", "data:", "blob:")) or faults.append(request))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    return page, faults


@pytest.fixture
def page(watched_page):
    """The test fails if the page reports an error or asks the network for anything."""
    page, faults = watched_page
    faults.clear()
    page.emulate_media(media="screen")
    page.set_viewport_size({"width": 860, "height": 640})
    yield page
    assert faults == []
