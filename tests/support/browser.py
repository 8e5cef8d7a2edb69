"""Fixtures for tests of pages in Chromium."""

import shutil
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest

from tests.support.services import missing
from tests.support.viewer_battles import duel, field_battle, replay_of
from vbattle_gui.page import SCRIPT

CHROMIUM_FLAGS = [
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--disable-gpu-compositing",  # Through SwiftShader, compositing takes most of a frame.
    "--disable-background-networking",
    "--disable-component-update",
]


@pytest.fixture(scope="session")
def built_page():
    if not SCRIPT.exists():
        missing("The viewer's page is not built. Build it with: python gui_client/build_page.py")


# Not for the session: while Playwright runs, its event loop would break other tests' asyncio.run.
@pytest.fixture(scope="module")
def browser(built_page):
    from playwright.sync_api import expect, sync_playwright

    names = ("chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if not program:
        missing("Chromium is not installed. Install it with: sudo apt install chromium")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=CHROMIUM_FLAGS)


@pytest.fixture
def page(browser):
    with checked_tab(browser) as tab:
        yield tab


@contextmanager
def checked_tab(browser):
    """A tab, whose test fails if the page throws, breaks its policy or calls another server."""
    context = browser.new_context(viewport={"width": 1000, "height": 700}, reduced_motion="reduce")
    tab = context.new_page()
    problems = []

    def check_request(request):
        address = urlsplit(request.url)
        home = urlsplit(request.url if request.is_navigation_request() else tab.url)
        if address.scheme != "data" and address[:2] != home[:2]:
            problems.append(request.url)

    def check_message(message):
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            problems.append(message.text)

    tab.on("request", check_request)
    tab.on("console", check_message)
    tab.on("pageerror", lambda error: problems.append(error))
    yield tab
    context.close()
    assert problems == []


@pytest.fixture(scope="session")
def duel_replay(tmp_path_factory):
    return replay_of(duel(), tmp_path_factory.mktemp("duel"))


@pytest.fixture(scope="session")
def fog_replay(tmp_path_factory):
    return replay_of(field_battle(fog=True, sight=4), tmp_path_factory.mktemp("fog"))
