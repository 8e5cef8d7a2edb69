"""`vbattle run` with --view, --exhibition and viewers on a broker."""

import json
import re
import shutil
import subprocess
import time

import pytest

import vbattle
from tests.support.commands import started, stop, write
from tests.support.live_run import Viewer, duels
from tests.support.paths import ROOT
from tests.support.services import missing, route_url
from tests.support.viewer_battles import vbattle as command
from vbattle_broker.transport import Inbox, connect
from vbattle_recorder.store import Store
from vbattle_schemas import codes
from vbattle_schemas.messages import live

TEXT_VIEWER = ROOT / "gui_client" / "examples" / "text-viewer.mjs"


@pytest.mark.parametrize(
    ("tournament", "flags", "cause"),
    [
        (duels("human"), [], "factions.red.mind: a person plays in the viewer"),
        (duels("human", lanes=2), ["--view"], "one battle at a time"),
        (duels(), ["--exhibition"], "add --view or --broker"),
        (duels(), ["--view", "--jobs", 2], "leave out --jobs"),
    ],
)
def test_what_cannot_be_watched_is_refused(tmp_path, tournament, flags, cause):
    arguments = command("run", write(tournament, tmp_path), "--db", "none", *flags)
    done = subprocess.run(arguments, capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == 2
    assert cause in done.stderr


def test_check_accepts_a_person(tmp_path):
    assert subprocess.run(command("check", write(duels("human"), tmp_path))).returncode == 0


def test_the_text_viewer_follows_an_exhibition(tmp_path, broker_url):
    if not shutil.which("node"):
        missing("Node.js is not installed. Install it with: sudo apt install nodejs")
    flags = ["--broker", broker_url, "--db", "results.db", "--exhibition", "--json"]
    with started(tmp_path, "run", write(duels(), tmp_path), *flags) as run:
        results = json.loads(run.stdout.readline())
        assert results["digest"] == vbattle.run(duels()).digest
        text = ["node", TEXT_VIEWER, broker_url, "500"]
        with subprocess.Popen(text, stdout=subprocess.PIPE, text=True) as node:
            try:
                story = ""
                while story.count("won by") < 2:
                    line = node.stdout.readline()
                    assert line, story
                    story += line
            finally:
                node.kill()
        assert re.search(
            r"Battle 1:\d+\n(\d+: \w+'s swordsman hits \w+'s swordsman for \d+\n)+", story
        )

        with connect(broker_url) as transport:
            onlooker = Viewer(transport, results["run"], control=False)
            idle = onlooker.until(live.Status, lambda status: status.controllers == 0)
        assert (idle.phase, idle.speed) == ("exhibition", live.WATCHABLE_SPEED)
        stop(run)
    with Store(tmp_path / "results.db") as store:
        assert store.battles_done(results["run"]) == 300


def test_a_remote_mind_loses_no_time_to_a_pause_and_stays_for_the_exhibition(tmp_path, broker):
    url = route_url(broker("rabbitmq-stomp"), "rabbitmq-stomp")
    limits = {"turn": 2, "request": 0, "bank": 0, "misses": 1}
    file = write(duels({"remote": "alice"}, battles=4, lanes=2, time=limits), tmp_path)
    flags = ["--broker", url, "--db", "none", "--exhibition", "--strict", "--json"]
    with connect(url) as transport, started(tmp_path, "run", file, *flags) as run:
        statuses = Inbox()
        transport.subscribe(transport.destinations.live("status", None), statuses)
        viewer = Viewer(transport, json.loads(statuses.get(60).body)["run"])
        viewer.send(live.Pace, speed=1000, paused=True)
        with started(tmp_path, "mind", "random", "--as", "alice", "--broker", url):
            viewer.until(live.Snapshot)
            viewer.send(live.Step)
            viewer.until(live.Events, lambda update: update.events)
            time.sleep(2.5)
            viewer.send(live.Pace, speed=1000)
            viewer.until(live.Snapshot, lambda snapshot: snapshot.series == 1)
            viewer.until_the_end()
            assert json.loads(run.stdout.readline())["battles"] == 4
            stop(run)
    assert not any(codes.REFUSE in each.events[1::16] for each in viewer.streamed)
