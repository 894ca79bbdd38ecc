"""Looking at a page as a reader does."""

import base64
import io

import numpy as np
from PIL import Image

MARKUP = '</title></script><img src=x onerror="window.ran=1">$script &amp;.stl'
PHONE = {"width": 390, "height": 700}
A4 = {"width": int((210 - 2 * 20) / 25.4 * 96), "height": 760}  # less its margins
NO_WEBGL = "HTMLCanvasElement.prototype.getContext = () => null"


def cut_off(page):
    """Whatever passes the page's edge, and numbers that are broken over two lines."""
    return page.evaluate(
        """[...document.querySelectorAll("h1, p, pre, img, th, td, td *, button, label, section")]
        .filter((e) => e.getBoundingClientRect().right > innerWidth + 0.5 || e.scrollWidth > e.clientWidth + 1
            || (e.matches(".number") && e.getClientRects().length > 1))
        .map((e) => e.textContent)"""
    )


def picture(page):
    """The pixels of the 3-D view. They can be read only in the task that draws them."""
    page.wait_for_function("player.view.width === player.view.canvas.clientWidth")
    address = page.evaluate("player.draw(), player.view.canvas.toDataURL()")
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2]))), int)


def differ(first, second):
    return (np.abs(first - second).max(axis=2) > 30).mean() > 0.005


def drag(page, selector, right, down):
    box = page.locator(selector).bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + right, y + down, steps=2)
