"""Retake docs/images/demo.png: `python -m scripts.screenshot_demo`, from the project's folder."""

import shutil
from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import Browser, Playwright, sync_playwright

from benchmarks.demo import running_demo

PICTURE = Path(__file__).parents[1] / "docs" / "images" / "demo.png"
OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


def open_chromium(playwright: Playwright) -> Browser:
    """The one on the PATH, or else Playwright's own."""
    found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    return playwright.chromium.launch(executable_path=found, args=OFFLINE)


def take(browser: Browser, url: str) -> None:
    page = browser.new_page(viewport={"width": 1280, "height": 1500})
    page.set_default_timeout(120_000)
    page.goto(url)
    page.get_by_role("button", name="A stained page").click()
    page.locator(".methods").wait_for()
    doubtful = page.get_by_role("button", name="Next doubtful symbol")
    if doubtful.count():
        doubtful.click()
        page.locator(".editor").wait_for()
    page.mouse.move(0, 0)
    box = page.locator(".bench").bounding_box()
    shot = page.screenshot(clip={"x": 0, "y": 0, "width": 1280, "height": box["y"] + box["height"] + 10})
    PICTURE.parent.mkdir(exist_ok=True)
    picture = Image.open(BytesIO(shot)).convert("RGB").quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=2)
    picture.save(PICTURE, optimize=True)
    print(f"{PICTURE}: {PICTURE.stat().st_size // 1000} kB")


if __name__ == "__main__":
    with running_demo() as address, sync_playwright() as started:
        take(open_chromium(started), address)
