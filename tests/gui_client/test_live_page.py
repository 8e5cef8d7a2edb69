"""The page of a running battle, in Chromium: watching, pacing and playing."""

import json
import os
import re
import time
import urllib.request

import pytest
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosedError
from websockets.sync.client import connect as open_socket

import vbattle
from tests.gui_client.helpers import button
from tests.support.commands import started, stop, write
from tests.support.live_run import broadcasting, duels
from tests.support.services import route_url
from tests.support.viewer_battles import NOTE_MIND, SWORDSMAN, field_battle
from vbattle_broker.transport.local import LocalTopics
from vbattle_gui.access import Access
from vbattle_gui.server import Viewer as Server
from vbattle_launch.servers import free_port
from vbattle_recorder.store import Store
from vbattle_schemas import codes
from vbattle_schemas.messages import live

# This mind is slow until a file appears, so that the run is still going when the browser is ready.
SLOW_MIND = """
import pathlib, time, vbattle

class SlowMind(vbattle.Mind):
    def decide(self, view):
        if not pathlib.Path(__file__).with_name("hurry").exists():
            time.sleep(0.2)
        return "bash"
"""


def last_tick(page):
    return int(page.locator(".clock").inner_text().split()[-1])


def wait_for_tick(page, beyond):
    deadline = time.monotonic() + 30
    while last_tick(page) <= beyond:
        assert time.monotonic() < deadline
        page.wait_for_timeout(100)
    return last_tick(page)


def reports_to(page):
    """Everything that the server's WebSockets send to the page from now on."""
    reports = []
    page.on("websocket", lambda s: s.on("framereceived", lambda t: reports.append(json.loads(t))))
    return reports


def test_attach_in_mid_battle_then_slow_pause_step_and_leave(page, tmp_path, broker):
    url = route_url(broker("activemq"), "activemq")
    (tmp_path / "slow_mind.py").write_text(SLOW_MIND)
    tournament = duels({"use": "slow_mind.py"}, battles=200, replays=0)
    for faction in tournament["factions"].values():
        faction["warriors"] = [SWORDSMAN | {"hp": 400}]
    file = write(tournament, tmp_path)
    reports = reports_to(page)
    with started(tmp_path, "view", "--broker", url, "--port", 0) as view:
        page.goto(view.stdout.readline())
        expect(page.get_by_text("No battle is running.")).to_be_visible()
        with started(tmp_path, "run", file, "--broker", url, "--db", "vbattle.db", "--json") as run:
            page.get_by_role("link", name="Watch live").click()
            expect(page.get_by_text("live · 8 ticks/s")).to_be_visible()
            wait_for_tick(page, 0)
            (tmp_path / "hurry").touch()
            snapshot = next(report for report in reports if report["type"] == "snapshot")
            assert snapshot["events"][0] > 0

            page.get_by_label("Engine speed").select_option(label="2 ticks/s")
            expect(page.get_by_text("live · 2 ticks/s")).to_be_visible()
            button(page, "Pause engine").click()
            expect(page.get_by_text("live · paused")).to_be_visible()
            page.wait_for_timeout(500)
            paused_at = last_tick(page)
            page.wait_for_timeout(1500)
            assert last_tick(page) == paused_at
            button(page, "Step").click()
            stepped_to = wait_for_tick(page, paused_at)
            assert stepped_to <= paused_at + 8  # No action takes longer.

            page.keyboard.press("Home")
            expect(page.locator(".clock b")).to_have_text(str(snapshot["events"][0]))
            button(page, "Back to live").click()
            expect(page.locator(".clock b")).to_have_text(str(stepped_to))

            assert run.poll() is None
            page.get_by_role("link", name="Standings and replays").click()
            results = json.loads(run.stdout.readline())
        assert results["digest"] == vbattle.run(file).digest
        expect(page.get_by_text("200 battles")).to_be_visible()
        stop(view)


def test_a_person_wins_a_duel_by_clicking(page, tmp_path):
    tournament = duels("human", battles=1)
    tournament["factions"]["blue"]["mind"] = {"use": "script", "actions": ["rest"]}
    with started(tmp_path, "run", write(tournament, tmp_path), "--view", "--db", "none") as run:
        page.goto(run.stdout.readline())
        page.get_by_label("Engine speed").select_option(label="64 ticks/s")
        bash, result = button(page, "bash"), page.locator(".result")
        expect(bash).to_be_visible()
        expect(page.get_by_label("Point of view")).to_have_count(0)
        while not result.count():
            bash.click()
            expect(bash.or_(result)).to_be_visible()
        expect(result).to_have_text("red wins by elimination")
        page.get_by_role("link", name="Standings and replays").click()
        page.get_by_role("link", name="Watch 0:0").click()
        expect(page.get_by_label("Point of view")).to_be_visible()
        stop(run)


def test_a_person_commands_a_unit_and_the_page_is_sent_only_what_its_side_knows(page, tmp_path):
    tournament = field_battle(fog=True, sight=2)
    tournament["factions"]["red"] = tournament["factions"]["red"] | {
        "commander": "human",
        "mind": "soldier",
    }
    reports = reports_to(page)
    with started(tmp_path, "run", write(tournament, tmp_path), "--view") as run:
        page.goto(run.stdout.readline())
        button(page, "move").click()
        page.get_by_label("The battlefield").click()
        expect(page.locator(".queued")).to_have_text(re.compile(r"move \(\d+,\s\d+\)"))
        snapshot = next(report for report in reports if report["type"] == "snapshot")
        assert set(snapshot["events"][2 :: codes.EVENT_WIDTH]) == {0, 1, 2, 3}
        button(page, "Send orders").click()
        expect(page.locator(".sidebar").get_by_text(re.compile(r"orders: move \("))).to_be_visible()
        authors = {note["actor"] for report in reports for note in report.get("notes", ())}
        assert not authors & {4, 5, 6, 7}  # Blue's mind notes each of its decisions.

        run.kill()
        expect(page.get_by_role("alert")).to_contain_text("The connection to the viewer is lost.")


@pytest.fixture
def paused_run(built_page, tmp_path, monkeypatch):
    """A viewer with a token, and a run that another viewer has paused."""
    monkeypatch.setattr(live, "LEASE_SECONDS", 120)
    topics = LocalTopics()
    with (
        Store(tmp_path / "results.db") as store,
        broadcasting(duels({"use": NOTE_MIND}), topics) as show,
    ):
        store.start(show.runner.record)
        controller = show.viewer()
        controller.send(live.Pace, speed=8, paused=True)
        with Server(store, Access(token="sesame"), 0, transport=topics) as server:
            show.start()
            controller.until(live.Snapshot)
            yield server, show, controller
        controller.subscriber.leave()
        show.finish()


def test_without_the_token_a_battle_shows_only_once_it_is_over(page, paused_run):
    server, show, controller = paused_run
    reports = reports_to(page)
    page.goto(f"http://127.0.0.1:{server.port}/#/live")
    expect(page.get_by_text("Each battle shows here once it is over.")).to_be_visible()
    page.wait_for_timeout(1000)
    assert {report["type"] for report in reports} == {"link", "status"}
    assert {r["controllers"] for r in reports if r["type"] == "status"} == {1}
    expect(button(page, "Step")).to_have_count(0)

    controller.send(live.Pace, speed=200)
    expect(page.locator(".clock")).to_be_visible()
    controller.send(live.Pace, speed=8, paused=True)
    page.goto(server.link(show.runner.record.key, live=True))
    expect(button(page, "Step")).to_be_visible()


def test_without_the_token_there_is_no_control_and_no_seed(paused_run):
    server, show, _ = paused_run
    run = show.runner.record.key
    with open_socket(f"ws://127.0.0.1:{server.port}/api/live/{run}", proxy=None) as socket:
        socket.send(live.Pace(viewer="stranger", speed=None).model_dump_json())
        with pytest.raises(ConnectionClosedError, match="control needs the token"):
            list(socket)
    assert show.broadcast.leases.paused

    fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
    address = f"http://127.0.0.1:{server.port}/api/runs/{run}"
    assert json.load(fetch(address))["seed"] is None
    assert json.load(fetch(f"{address}?token=sesame"))["seed"] == "8675309123"


def test_the_link_has_the_public_address_and_the_token_while_the_broker_is_away(page, tmp_path):
    port, nowhere = free_port(), f"stomp://127.0.0.1:{free_port()}"
    flags = ["--broker", nowhere, "--port", port, "--public-url", f"http://localhost:{port}"]
    with started(tmp_path, "view", *flags, env=os.environ | {"VBATTLE_VIEW_TOKEN": "ab"}) as view:
        link = view.stdout.readline().strip()
        assert link == f"http://localhost:{port}/?token=ab"
        page.goto(link)
        expect(page.get_by_text("Waiting for the broker…")).to_be_visible()
        stop(view)
