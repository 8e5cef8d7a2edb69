"""A run's live stream, and the viewers that watch it, pace it and play in it."""

import json
import threading
import time

import jsonschema
import pytest

import vbattle
from tests.support.live_run import broadcasting, duels
from tests.support.paths import ROOT
from tests.support.viewer_battles import NOTE_MIND, field_battle
from vbattle_broker import live as wire
from vbattle_broker.transport import Inbox
from vbattle_broker.transport.local import LocalTopics
from vbattle_runner.live.viewer_leases import ViewerLeases
from vbattle_schemas import codes
from vbattle_schemas.errors import InputError
from vbattle_schemas.messages import live

SCHEMAS = ROOT / "schemas" / "json"


class RecordingTopics(LocalTopics):
    """Local topics that record every message, and drop those for which `loses` is true."""

    def __init__(self):
        super().__init__()
        self.sent = []
        self.loses = lambda message: False

    def send(self, destination, body, *rest, **options):
        message = json.loads(body)
        self.sent.append(message)
        return not self.loses(message) and super().send(destination, body, *rest, **options)


def paused_viewer(run):
    """Starts the run with a viewer that holds it at its first decision."""
    viewer = run.viewer()
    viewer.send(live.Pace, speed=1000, paused=True)
    run.start()
    return viewer, viewer.until(live.Snapshot)


def last_tick(report):
    return report.events[-codes.EVENT_WIDTH]


@pytest.mark.parametrize(
    "tournament",
    [duels(), duels(lanes=5, series=2), field_battle(fog=True, sight=4, battles=6, replays=0)],
    ids=["learner", "lanes", "fog"],
)
def test_watching_changes_no_result(tournament):
    with broadcasting(tournament, LocalTopics()) as run:
        viewer, first = paused_viewer(run)
        viewer.send(live.Step)
        viewer.until(live.Events, lambda update: update.events)
        viewer.send(live.AskSnapshot)
        viewer.send(live.Pace, speed=2000)
        viewer.until_the_end()
        assert viewer.until(live.Snapshot).number != first.number
        viewer.subscriber.leave()
        assert run.finish().digest == vbattle.run(tournament).digest


def test_the_stream_is_the_record_from_the_snapshot_on():
    with broadcasting(duels({"use": NOTE_MIND}, battles=1), LocalTopics()) as run:
        viewer, snapshot = paused_viewer(run)
        viewer.send(live.Pace, speed=None)
        viewer.until_the_end()
        run.finish()
    replay = run.replay(0)
    assert snapshot.setup == replay.setup
    assert [n for each in viewer.streamed for n in each.events] == replay.events.ravel().tolist()
    assert [note for each in viewer.streamed for note in each.notes] == replay.notes != []


def test_a_late_viewer_starts_from_the_present_and_gets_notes_of_an_unrecorded_battle():
    with broadcasting(duels({"use": NOTE_MIND}, battles=1, replays=0), LocalTopics()) as run:
        early, _ = paused_viewer(run)
        for _ in range(3):
            early.send(live.Step)
            tick = last_tick(early.until(live.Events, lambda update: update.events))
        late = run.viewer(control=False)
        snapshot = late.until(live.Snapshot)
        assert set(snapshot.events[:: codes.EVENT_WIDTH]) == {tick} != {0}
        early.send(live.Pace, speed=None)
        late.until_the_end(), early.until_the_end()
        run.finish()
    assert any(each.notes for each in late.streamed)
    assert sum(isinstance(each, live.Snapshot) for each in early.streamed) == 1


def test_a_step_in_real_time_goes_on_until_there_is_something_to_see():
    tournament = duels({"use": "script", "actions": ["bash"]}, battles=1, clock=1000)
    tournament["factions"]["blue"]["mind"] = {"use": "script", "actions": ["wait"]}
    with broadcasting(tournament, LocalTopics()) as run:
        viewer, _ = paused_viewer(run)
        for kind in (codes.DECLARE, codes.ATTACK):
            viewer.send(live.Step)
            viewer.until(live.Events, lambda update, kind=kind: kind in update.events[1::16])
        viewer.subscriber.leave()
        run.finish()


def test_speed_is_in_ticks_a_second():
    with broadcasting(duels(battles=1, stop={"ticks": 30}), LocalTopics()) as run:
        viewer, _ = paused_viewer(run)
        started = time.monotonic()
        viewer.send(live.Pace, speed=60)
        run.finish()
    assert time.monotonic() - started >= 30 / 60


def test_a_pause_does_not_count_against_the_wall_clock_of_any_lane():
    tournament = duels(battles=3, lanes=3, stop={"seconds": 1})
    with broadcasting(tournament, LocalTopics()) as run:
        viewer, _ = paused_viewer(run)
        time.sleep(1.2)
        viewer.subscriber.leave()
        assert run.finish().digest == vbattle.run(duels(battles=3, lanes=3)).digest


def test_a_controller_that_dies_releases_the_engine(monkeypatch):
    monkeypatch.setattr(live, "LEASE_SECONDS", 0.8)
    with broadcasting(duels(), LocalTopics()) as run:
        paused_viewer(run)
        assert run.finish().battles == 300


def test_the_pace_holds_until_the_last_controller_has_gone():
    now = [0.0]
    leases = ViewerLeases(lambda: now[0])
    leases.apply(live.Watch(viewer="onlooker"))
    assert not leases.is_paced
    leases.apply(live.Watch(viewer="a", control=True))
    assert leases.speed == live.WATCHABLE_SPEED
    leases.apply(live.Pace(viewer="b", speed=2, paused=True))
    leases.apply(live.Leave(viewer="b"))
    assert (leases.speed, leases.paused) == (2, True)
    now[0] = live.LEASE_SECONDS
    leases.apply(live.Watch(viewer="onlooker"))
    assert (leases.speed, leases.paused, leases.viewers) == (None, False, 1)


def test_a_viewer_can_turn_to_another_lane():
    with broadcasting(duels(lanes=4), LocalTopics()) as run:
        viewer, first = paused_viewer(run)
        viewer.send(live.Step)
        status = viewer.until(live.Status, lambda status: len(status.battles) == 4)
        assert status.battles[0].number == first.number
        viewer.send(live.AskSnapshot, number=2)
        assert viewer.until(live.Snapshot).number == 2
        viewer.subscriber.leave()
        run.finish()


def test_an_unwatched_run_sends_only_statuses_and_has_no_watcher():
    topics, drivers = RecordingTopics(), []
    with broadcasting(duels(), topics) as run:
        run.runner.on_series = lambda s: (run.broadcast.watch(s), drivers.append(s.driver))
        directory = wire.RunDirectory(topics)
        run.start()
        run.finish()
    assert {message["type"] for message in topics.sent} == {"list", "status"}
    assert topics.sent[-1]["phase"] == "over"
    assert directory.runs() == []
    assert [driver.watcher for driver in drivers] == [None]


def test_a_lost_message_is_fixed_by_a_snapshot():
    topics = RecordingTopics()
    with broadcasting(duels(battles=1), topics) as run:
        viewer, _ = paused_viewer(run)
        lost = []
        topics.loses = lambda m: m["type"] == "events" and m["events"] and not lost.append(m)
        viewer.send(live.Step)
        fresh = viewer.until(live.Snapshot)
        assert last_tick(fresh) == lost[0]["events"][-codes.EVENT_WIDTH] > 0
        viewer.subscriber.leave()
        run.finish()


def test_long_messages_come_in_parts_and_all_fit_their_schemas(monkeypatch):
    monkeypatch.setattr(wire, "PART_CHARACTERS", 1000)
    topics, lost = RecordingTopics(), []
    topics.loses = lambda m: m.get("index") == 1 and not lost and not lost.append(m)
    with broadcasting(field_battle(seed=8675309123), topics) as run:
        viewer, snapshot = paused_viewer(run)
        viewer.send(live.Step)
        viewer.subscriber.leave()
        run.finish()
    assert lost
    assert snapshot.setup == run.replay(0).setup
    assert "8675309123" not in json.dumps(topics.sent) + snapshot.model_dump_json()
    for message in [*topics.sent, snapshot.model_dump(mode="json")]:
        kind = "report" if "seq" in message or "phase" in message else "request"
        schema = json.loads((SCHEMAS / f"live-{kind}.schema.json").read_text())
        jsonschema.Draft202012Validator(schema).validate(message)


def test_a_broker_that_takes_nothing_holds_up_no_battle():
    topics, unblocked = RecordingTopics(), threading.Event()
    topics.loses = lambda message: "run" in message and unblocked.wait()
    with broadcasting(duels(battles=40), topics) as run:
        run.viewer().send(live.Pace, speed=1e6)
        run.start()
        assert run.finish().battles == 40
        unblocked.set()


@pytest.mark.parametrize(
    "body",
    [b"\xff", b"[]", b'{"type":"new"}', b'{"type":"pace","viewer":"v","speed":0,"paused":true}'],
)
def test_a_bad_request_is_ignored(body):
    topics, heard = LocalTopics(), Inbox()
    with broadcasting(duels(), topics) as run:
        topics.subscribe(topics.destinations.live("stream", None), heard)
        topics.send(topics.destinations.live("requests", run.runner.record.key), body)
        run.start()
        run.finish()
    assert heard.get(0) is None


def test_a_person_answers_like_any_mind():
    scripted = duels({"use": "script", "actions": ["bash"]}, battles=1)
    with broadcasting(duels("human", battles=1), LocalTopics()) as run:
        viewer = run.viewer()
        viewer.send(live.Pace, speed=None)
        run.start()
        while codes.END not in (update := viewer.until(live.Streamed)).events[1::16]:
            if prompt := update.prompt:
                assert live.Option(verb="bash", targets=[1]) in prompt.options
                viewer.send(live.Answer, prompt=prompt.id + 1, orders=[{"verb": "guard"}])
                viewer.send(live.Answer, prompt=prompt.id, orders=[{"verb": "bash", "target": 1}])
        assert run.finish().digest == vbattle.run(scripted).digest


def test_a_person_needs_the_viewer():
    with pytest.raises(InputError, match="--view"):
        vbattle.run(duels("human"))
