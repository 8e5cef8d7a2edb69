"""The page of a running battle, in Chromium: watching it and pacing it."""

import json
import os
import signal
import time
import urllib.request
from itertools import pairwise

import pytest
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosedError
from websockets.sync.client import connect as open_socket

import vbattle
from tests.gui_client.helpers import button, looks, reports_to
from tests.gui_client.served_run import served_run
from tests.support.commands import started, stop, write
from tests.support.live_run import broadcasting, duels
from tests.support.services import route_url
from tests.support.viewer_battles import NOTE_MIND, SWORDSMAN
from tests.support.waiting import eventually
from vbattle_broker.transport.local import LocalTopics
from vbattle_gui import backlog
from vbattle_gui.access import Access
from vbattle_gui.server import Viewer as Server
from vbattle_launch.servers import free_port
from vbattle_recorder.store import Store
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


def test_a_view_link_through_a_frozen_viewer_the_standings_and_a_reload(page, tmp_path):
    with started(tmp_path, "run", write(duels(battles=30), tmp_path), "--view") as run:
        link = run.stdout.readline().strip()
        page.goto(link)
        state = page.locator(".engine-bar .status")
        button(page, "Pause engine").click()
        expect(state).to_have_text("live · paused")
        run.send_signal(signal.SIGSTOP)
        expect(page.get_by_role("alert")).to_contain_text("The connection to the viewer is lost.")
        expect(state).to_have_text("disconnected")
        run.send_signal(signal.SIGCONT)
        expect(state).to_contain_text("live")

        note = page.get_by_text("With no live page open, the run goes on at full speed.")
        expect(note).to_be_visible()
        page.get_by_role("link", name="Standings and replays").click()
        expect(page.locator(".in-progress").locator(note)).to_be_visible()
        expect(page.locator(".progress")).to_contain_text("finished")
        page.goto(link)
        page.reload()
        expect(page.get_by_label("Standings")).to_be_visible()
        stop(run)


def test_a_stopped_broker_is_not_the_end_and_a_lapsed_pause_is_told(page, tmp_path, monkeypatch):
    monkeypatch.setattr(live, "PULSE_SECONDS", 0.2)
    with served_run(duels(battles=2), tmp_path) as (run, link):
        page.goto(link)
        state, leases = page.locator(".engine-bar .status"), run.broadcast.leases
        button(page, "Pause engine").click()
        expect(state).to_have_text("live · paused")
        run.transport.is_up, leases.idle_speed = False, 1
        expect(page.get_by_role("alert")).to_contain_text("The viewer cannot reach the broker.")
        expect(state).to_have_text("disconnected")
        eventually(lambda: not leases.paused)
        run.transport.is_up = True
        expect(page.get_by_role("alert")).to_contain_text("The pause lapsed")
        button(page, "Dismiss").click()
        expect(page.get_by_role("alert")).to_have_count(0)


def test_a_match_can_be_followed_and_paused_on_a_result(page, tmp_path, monkeypatch):
    monkeypatch.setattr(live, "LEASE_SECONDS", 120)
    rules = {"clock": 60, "rounds": 2, "swap_sides": True, "stop": {"ticks": 60}, "battles": 40}
    tournament = duels("random", **rules)
    tournament["factions"] = dict(zip(("zed", "ann"), tournament["factions"].values(), strict=True))
    with served_run(tournament, tmp_path) as (run, link):
        other = run.viewer()
        other.send(live.Pace, speed=None, paused=True)
        page.goto(link)
        state, match = page.locator(".engine-bar .status"), page.get_by_label("Match", exact=True)
        expect(match).to_contain_text("Round 1 of 2")
        expect(match).to_contain_text("0:01 left")
        first_looks = looks(match)

        button(page, "Resume engine").click()
        expect(state).to_have_text("live · real time")
        other.until_the_end(), other.until(live.Snapshot)
        scores = other.until_the_end().match.scores
        other.send(live.Pace, speed=None, paused=True)
        totals = list(map(sum, zip(*scores, strict=True)))
        winner = f"{'zed' if totals[0] > totals[1] else 'ann'} wins the match"
        expect(match).to_contain_text(winner)
        expect(match.locator(".total b")).to_have_text([f"{total:.1f}" for total in totals])
        expect(state).to_have_text("live · paused")
        page.reload()
        expect(match).to_contain_text(winner)

        button(page, "Resume engine").click()
        expect(match.locator(".name-tag")).to_have_text(["ann", "zed"])
        expect(state).to_have_text("live · real time")
        assert looks(match) == first_looks
        page.get_by_role("link", name="Runs").click()
        assert looks(page.get_by_label("duels, running")) == first_looks


def test_a_slow_page_skips_to_a_snapshot_on_the_same_socket(page, tmp_path, monkeypatch):
    monkeypatch.setattr(live, "PULSE_SECONDS", 0.2)
    monkeypatch.setattr(backlog, "MOST_CHARACTERS", 1000)
    tournament, reports, sockets = duels(battles=1, stop={"ticks": 100_000}), reports_to(page), []
    for faction in tournament["factions"].values():
        faction["warriors"] = [SWORDSMAN | {"hp": 100_000}]
    page.on("websocket", lambda socket: sockets.append(socket))
    with served_run(tournament, tmp_path) as (_, link):
        page.goto(link)
        page.get_by_label("Engine speed").select_option(label="64 ticks/s")
        before = wait_for_tick(page, 20)
        page.evaluate("() => { for (const end = Date.now() + 3000; Date.now() < end; ); }")
        wait_for_tick(page, before + 3 * 64)
        page.close()
    streamed = [report for report in reports if "seq" in report]
    after_gaps = [now for last, now in pairwise(streamed) if now["seq"] != last["seq"] + 1]
    assert {report["type"] for report in after_gaps} == {"snapshot"}
    assert len(sockets) == 1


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
