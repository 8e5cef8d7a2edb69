"""Minds on other people's STOMP libraries cannot tell the embedded endpoint from a broker."""

import functools
import http.server
import shutil
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest

import vbattle
from tests.support.manual import Page
from tests.support.paths import ROOT
from tests.support.services import missing
from tests.support.waiting import eventually
from vbattle_broker.connection_file import read_connection
from vbattle_runner.conformance.runner import check_conformance

HERE = Path(__file__).parent
STOMPJS = ROOT / "gui_client/web/node_modules/@stomp/stompjs"


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def ruby():
    probe = ["ruby", "-e", "require 'stomp'"]
    if not shutil.which("ruby") or subprocess.run(probe, capture_output=True).returncode:
        missing("Ruby's stomp is not installed. Install it with: sudo apt install ruby-stomp")
    return f"ruby {HERE / 'mind.rb'}"


@pytest.fixture
def stompjs():
    if not STOMPJS.exists():
        missing("stompjs is not installed. Install it with: python gui_client/build_page.py")
    shutil.copy(HERE / "mind.mjs", ".")
    shutil.copy(STOMPJS / "bundles/stomp.umd.js", "stomp.js")
    Path("main.mjs").write_text(
        'import stomp from "./stomp.js"; import { play } from "./mind.mjs";\n'
        "play(stomp.Client, process.env);"
    )
    return "node --experimental-websocket main.mjs"


def digest(mind, broker=None):
    results = vbattle.run("duel", battles=6, set={"factions.red.mind": mind}, broker=broker)
    assert not results.faults
    return results.digest


@pytest.mark.parametrize("client", ["ruby", "stompjs"])
def test_it_passes_every_case(client, request):
    results = list(check_conformance(request.getfixturevalue(client)))
    assert [(each.case, each.problem) for each in results if each.outcome != "passed"] == []
    assert len(results) > 10


def test_the_battles_are_those_on_each_broker(ruby, stompjs, broker_url):
    on_the_broker = digest({"command": ruby}, broker_url)
    assert digest({"command": ruby}) == digest({"command": stompjs}) == on_the_broker


@contextmanager
def run_awaiting(page, name):
    """Opens a page of this folder, and starts a run. Gives its connection file, and its digest."""
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=Path.cwd())
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        page.goto(f"http://127.0.0.1:{site.server_port}/{name}")
        with ThreadPoolExecutor() as threads:
            playing = threads.submit(digest, {"remote": "alice"})
            file = Path("vbattle-logs/alice.env")
            eventually(lambda: file.exists() and "REPLIES" in file.read_text())
            yield file, playing.result
        site.shutdown()


def test_stompjs_plays_from_a_browsers_page(stompjs, page):
    Path("index.html").write_text('<link rel="icon" href="data:,"><script src="stomp.js"></script>')
    with run_awaiting(page, "index.html") as (file, played):
        start = "async (env) => (await import('./mind.mjs')).play(StompJs.Client, env)"
        page.evaluate(start, read_connection(file))
        assert played() == digest({"command": stompjs})


def test_the_manuals_page_plays_when_it_is_given_the_connection_file(stompjs, page):
    [name] = Page("docs/reference/protocol.md").write_files()
    with run_awaiting(page, name) as (file, played):
        page.fill("textarea", file.read_text())
        page.click("button")
        assert played() == digest({"command": stompjs})
