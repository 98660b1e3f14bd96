"""One server and one browser for all the tests of the demo."""

import os
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from playwright.sync_api import Error, expect, sync_playwright

sys.path.append(str(Path(__file__).parents[2]))  # for the benchmark and the screenshot script

PATIENCE = 40_000  # The first search may have to compile its kernels.


@dataclass
class Server:
    url: str
    temporary: Path

    def files(self, pattern="*"):
        return [path for path in self.temporary.glob(f"copiale-demo-*/**/{pattern}") if path.is_file()]


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    from benchmarks.demo import running_demo

    temporary = tmp_path_factory.mktemp("server")
    # With the second, Gradio forgets a closed tab after a second instead of an hour.
    with running_demo({"TMPDIR": str(temporary), "GRADIO_IS_E2E_TEST": "1"}) as url:
        yield Server(url, temporary)
    assert not list(temporary.glob("copiale-demo-*")), "the server left its uploads behind"


@pytest.fixture(scope="module")
def browser():
    from scripts.screenshot_demo import open_chromium

    with sync_playwright() as playwright:
        try:
            chromium = open_chromium(playwright)
        except Error:
            give_up = pytest.fail if os.environ.get("CI") else pytest.skip
            give_up("no browser could be started; install Chromium to run the browser tests")
        expect.set_options(timeout=PATIENCE)
        yield chromium


@pytest.fixture
def open_tab(browser, server):
    """Opens a tab of the demo as a new visitor, whose page may neither fail nor ask another host for anything."""
    pages, faults = [], []

    def note_stranger(request):
        if not request.url.startswith((server.url, "data:", "blob:")):
            faults.append(request.url)

    def open_(name, **options):
        page = browser.new_page(reduced_motion="reduce", **options)
        pages.append(page)
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", note_stranger)
        page.goto(server.url)
        page.get_by_role("tab", name=name).click()
        return page

    yield open_
    for page in pages:
        page.close()
    assert not faults
