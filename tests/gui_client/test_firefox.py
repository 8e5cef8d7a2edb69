"""The viewer's main journeys in Firefox, through Selenium, since Playwright needs its own build."""

import os
import shutil
import subprocess

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.gui_client.served_run import served_run
from tests.support.live_run import duels
from tests.support.paths import ROOT
from tests.support.services import missing
from tests.support.viewer_battles import field_battle
from vbattle_gui.export import write_page

pytestmark = [pytest.mark.services, pytest.mark.xdist_group("firefox")]

GECKODRIVER = ROOT / "build" / "geckodriver" / "bin" / "geckodriver"
PREFERENCES = {
    "webgl.force-enabled": True,  # Even with software rendering.
    "ui.prefersReducedMotion": 1,
    "network.proxy.type": 0,
}


@pytest.fixture(scope="module")
def display():
    """The name of a virtual X display. Without one, Firefox has no WebGL."""
    if not shutil.which("Xvfb"):
        missing("Xvfb is not installed. Install it with: sudo apt install xvfb libgl1-mesa-dri")
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x800x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def firefox(built_page, display):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    driver = shutil.which("geckodriver") or shutil.which(str(GECKODRIVER))
    if not program:
        missing("Firefox is not installed. Install it with: sudo apt install firefox-esr")
    if not driver:
        missing(
            "geckodriver is not installed. Install it with: "
            "micromamba create -p ./build/geckodriver -c conda-forge geckodriver"
        )
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    for name, value in PREFERENCES.items():
        options.set_preference(name, value)
    service = webdriver.FirefoxService(driver, env=os.environ | {"DISPLAY": display})
    with webdriver.Firefox(options=options, service=service) as browser:
        browser.set_window_size(1280, 800)
        browser.implicitly_wait(60)
        yield browser


def find(browser, selector):
    return browser.find_element(By.CSS_SELECTOR, selector)


def click(browser, name):
    """Click the button whose name starts with `name`."""
    browser.find_element(By.XPATH, f"//button[starts-with(., '{name}')]").click()


def wait_for_text(browser, selector, test):
    script = "return document.querySelector(arguments[0])?.textContent"
    WebDriverWait(browser, 60, 0.1).until(
        lambda _: (text := browser.execute_script(script, selector)) and test(text)
    )


def test_an_exported_replay_is_drawn_and_sought(firefox, fog_replay, tmp_path):
    last_tick = fog_replay.events[-1, 0]
    write_page(fog_replay, tmp_path / "battle.html")
    firefox.get((tmp_path / "battle.html").as_uri())
    find(firefox, "canvas[data-time]")  # Only a scene that WebGL has drawn has this.
    find(firefox, "input[aria-label=Time]").click()
    wait_for_text(firefox, ".clock b", lambda tick: abs(int(tick) - last_tick / 2) < 5)
    webdriver.ActionChains(firefox).send_keys(webdriver.Keys.END).perform()
    wait_for_text(firefox, ".clock b", lambda tick: int(tick) == last_tick)
    assert "by elimination" in find(firefox, ".result").text


def test_a_live_battle_is_watched_and_paused(firefox, tmp_path):
    with served_run(duels(), tmp_path) as (run, link):
        firefox.get(link)
        wait_for_text(firefox, ".clock b", lambda tick: int(tick) > 5)
        click(firefox, "Pause engine")
        wait_for_text(firefox, ".engine-bar .status", lambda text: text == "live · paused")
        assert run.broadcast.leases.paused


def test_an_order_is_aimed_on_the_field_and_given(firefox, tmp_path):
    tournament = field_battle()
    red = {"commander": "human", "mind": "soldier"}
    tournament["factions"]["red"] = tournament["factions"]["red"] | red
    with served_run(tournament, tmp_path) as (_, link):
        firefox.get(link)
        find(firefox, "canvas[data-time]")
        click(firefox, "move")
        find(firefox, "canvas.aiming").click()
        click(firefox, "Send orders")
        wait_for_text(firefox, ".log", lambda text: "orders: move (" in text)
