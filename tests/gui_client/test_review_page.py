"""The after-action review, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.gui_client.helpers import MARKUP, button
from tests.support.live_run import broadcasting
from tests.support.viewer_battles import plan_commander, platoons, replay_of
from vbattle_analysis.review.summary import review
from vbattle_broker.transport.local import LocalTopics
from vbattle_gui.access import Access
from vbattle_gui.export import write_page
from vbattle_gui.server import Viewer
from vbattle_recorder.store import Store
from vbattle_schemas.messages import live

MOVE = {"unit": 13, "verb": "move", "place": MARKUP, "cells": [[8, 0], [9, 0]]}
SHOOT = {"unit": "bows", "verb": "support by fire", "route": [[2, 2], [6, 2]]}
FIRST_PLAN = {
    "made": 0,
    "groups": {"bows": [3, 4]},
    "phases": [
        {"name": "approach", "started": 0, "tasks": [MOVE | {"outcome": "done", "ended": 15}]},
        {"name": "assault", "signal": "all are there", "started": 20, "tasks": [SHOOT]},
        {"name": "secure"},
    ],
}
SCRIPT = (20, FIRST_PLAN), (90, {"made": 90, "cause": MARKUP})


@pytest.fixture(scope="module")
def replay(tmp_path_factory):
    return replay_of(platoons(plan_commander(*SCRIPT)), tmp_path_factory.mktemp("plans"))


def test_the_review_follows_playback_and_agrees_with_the_report(page, replay, tmp_path):
    write_page(replay, tmp_path / "battle.html")
    page.goto(f"{(tmp_path / 'battle.html').as_uri()}#?t=3")
    matrix, clock = page.get_by_label("Execution matrix"), page.locator(".clock b")
    expect(matrix.locator("td.current").first).to_have_text(f"move: {MARKUP} under way")
    expect(button(page, "1.3 secure never started")).to_be_disabled()

    button(page, "1.2 assault").click()
    expect(clock).to_have_text("20")
    expect(matrix.locator("[aria-current=true]")).to_contain_text("all are there")
    expect(matrix.locator(".done")).to_have_text("done at 15")
    button(page, "Fall-back").click()
    expect(clock).to_have_text("90")
    expect(page.locator(".plans [aria-current=true]")).to_contain_text(MARKUP)
    expect(matrix).to_have_count(0)

    button(page, "losses").click()
    page.keyboard.press("End")
    for index, side in enumerate(review(replay).sides):
        page.get_by_label("Whose losses").select_option(index=index)
        page.get_by_label("Whose losses").blur()
        rows = [
            [unit.name, f"{unit.lost} of {unit.warriors}", "", *(n or "" for n in unit.by_period)]
            for unit in side.losses
        ]
        rows += [["its enemies", sum(side.enemy_losses), "", *(n or "" for n in side.enemy_losses)]]
        cells = page.locator(".losses tbody :is(th, td)")
        expect(cells).to_have_text([str(cell) for row in rows for cell in row])

    page.get_by_label("Point of view").select_option(label="See as blue")
    expect(button(page, "plans")).to_have_count(0)
    page.get_by_label("Whose losses").select_option(label="red")
    expect(page.locator(".losses")).not_to_contain_text(re.compile("assault|bows"))


def test_a_viewer_who_joins_in_mid_battle_has_the_plan(page, tmp_path, monkeypatch):
    monkeypatch.setattr(live, "LEASE_SECONDS", 120)
    topics, tournament = (
        LocalTopics(),
        platoons(plan_commander((0, FIRST_PLAN), (4, {"made": 4, "cause": "rain"}))),
    )
    with Store(tmp_path / "results.db") as store, broadcasting(tournament, topics) as show:
        store.start(show.runner.record)
        controller = show.viewer()
        controller.send(live.Pace, speed=8, paused=True)
        with Viewer(store, Access(), 0, transport=topics) as server:
            show.start()
            controller.until(live.Snapshot)
            while not any(note.plan for report in controller.streamed for note in report.notes):
                controller.send(live.Step)
                controller.until(live.Events, lambda update: update.events or update.notes)
            page.goto(server.link(show.runner.record.key, live=True))
            expect(page.get_by_label("Execution matrix")).to_contain_text("approach")
            button(page, "Resume engine").click()
            expect(button(page, "Fall-back at tick 4 rain")).to_have_attribute(
                "aria-current", "true"
            )
            page.goto("about:blank")
        controller.subscriber.leave()
        show.finish()
